//! The first byte picks a model; the rest is a prior, which must read back the same once written out.
#![no_main]

use mle_explorer::inference::prior::Priors;
use mle_explorer::model::list_models;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((model, text)) = bytes.split_first() else { return };
    let models = list_models();
    let model = &*models[usize::from(*model) % models.len()];
    if let Ok(priors) = Priors::parse_text(&String::from_utf8_lossy(text), model) {
        assert!(Priors::parse_text(&priors.format_text(model), model) == Ok(priors));
    }
});
