//! Each line is `name=value`. The widget must draw, and its state must open again.
#![no_main]

use mle_explorer::state::codec;
use mle_explorer::ui::Explorer;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut explorer = Explorer::new(0, || 0.0);
    for (name, value) in text.lines().filter_map(|line| line.split_once('=')) {
        explorer.set_attribute(name, Some(value.replace("\\n", "\n")));
    }
    explorer.apply_attributes();
    explorer.advance_frame(0.0);
    explorer.build_view();
    assert_eq!(explorer.export_picture().is_some(), explorer.session.parse_failure.is_none());
    assert!(codec::decode_state(&codec::encode_state(&explorer.session.scenario), &explorer.session.scenario).is_ok());
});
