//! The text is tried as a state string, and as the settings inside one, which the checksum would otherwise shield.
#![no_main]

use mle_explorer::state::codec;
use mle_explorer::ui::Explorer;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut explorer = Explorer::new(0, || 0.0);
    let mut scenario = explorer.session.scenario.clone();
    let _ = codec::decode_state(text, &scenario);
    if scenario.apply_lines(text).is_err() {
        return;
    }
    let replicate_count: usize = scenario.format_setting("replicates").parse().unwrap();
    if scenario.sampling.draw_count > 300 || replicate_count * scenario.sampling.batch_size > 300 {
        return;
    }
    let state = codec::encode_state(&scenario);
    assert!(codec::decode_state(&state, &scenario).is_ok());
    explorer.restore_state(&state, true);
    explorer.advance_frame(0.0);
    explorer.build_view();
    explorer.export_picture();
});
