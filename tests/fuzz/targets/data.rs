//! The first byte picks a model; the rest is data text. Whatever is read must lie in the model's support, and
//! must read the same after it is written out for sharing.
#![no_main]

use mle_explorer::data::{ParseOptions, ParseReport, parse_dataset, write_dataset};
use mle_explorer::model::list_models;
use mle_explorer::state::Scenario;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((model, text)) = bytes.split_first() else { return };
    let mut scenario = Scenario::new(0);
    scenario.apply_setting("model", list_models()[usize::from(*model) % list_models().len()].get_name()).unwrap();
    let (options, mut report) = (scenario.get_parse_options(), ParseReport::default());
    if let Ok(dataset) = parse_dataset(&String::from_utf8_lossy(text), options, &mut report) {
        assert!(dataset.values.iter().all(|&value| options.support.contains(value)));
        assert_eq!(dataset.predictors.len(), if options.has_predictors { dataset.len() } else { 0 });
        if !dataset.is_empty() {
            let (shared_text, choices) = write_dataset(&dataset, &report, options);
            let shared_options = ParseOptions { choices: &choices, ..options };
            assert_eq!(parse_dataset(&shared_text, shared_options, &mut ParseReport::default()), Ok(dataset));
        }
    }
});
