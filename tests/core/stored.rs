//! What users have stored must open whole in every release. Never regenerate these fixtures; add to them.

use crate::support::Widget;

#[test]
fn version_1_states_restore_everything() {
    let fixtures: Vec<serde_json::Value> = serde_json::from_str(include_str!("../fixtures/states-1.json")).unwrap();
    for fixture in fixtures {
        let mut widget = Widget::new(&[("state", fixture["state"].as_str().unwrap())]);
        assert_eq!(widget.get_alerts(), "");
        for (name, value) in fixture["settings"].as_object().unwrap() {
            assert_eq!(widget.explorer.session.scenario.format_setting(name), value.as_str().unwrap(), "{name}");
        }
        let expected: Vec<f64> = serde_json::from_value(fixture["sample"].clone()).unwrap();
        assert!(
            widget.get_sample().len() == expected.len()
                && widget.get_sample().iter().zip(expected).all(|(value, stored)| (value - stored).abs() < 1e-12)
        );
    }
}

#[test]
fn a_restored_sample_goes_on_as_the_original_would() {
    let mut original = Widget::new(&[("model", "gamma")]);
    original.use_control("estimate", "").use_control("refresh", "").use_control("estimate", "");
    let mut copy = Widget::new(&[("state", &original.get_state())]);
    assert_eq!(copy.use_control("estimate", "").get_sample(), original.use_control("estimate", "").get_sample());
}

#[test]
fn damaged_and_newer_states_are_explained() {
    let state = Widget::from_example("marbles").get_state();
    let altered = format!("{}{}{}", &state[..60], if &state[60..61] == "A" { "B" } else { "A" }, &state[61..]);
    for (text, mention) in [
        (&state[..state.len() - 8], "damaged"),
        (&altered, "damaged"),
        ("nonsense", "damaged"),
        (&state.replacen('1', "2", 1), "newer"),
    ] {
        assert!(Widget::new(&[("state", text)]).get_alerts().contains(mention));
    }
}

#[test]
fn a_guess_that_the_widget_computes_at_the_limit_of_numbers_can_be_reopened() {
    // The exponential's MLE is 1 / mean, and Cauchy's location for one point is that point.
    for (model, known, data, name) in [("exponential", "", "1e300", "rate"), ("cauchy", "scale", "1e-300", "location")]
    {
        let mut widget = Widget::new(&[("model", model), ("known", known), ("data", data)]);
        widget.use_control("estimate", "");
        let mut copy = Widget::new(&[("state", &widget.get_state())]);
        assert_eq!(copy.get_alerts(), "");
        assert_eq!(copy.get_result(), widget.get_result());
        assert!(copy.get_result()["guess"][name].as_f64().unwrap() <= 1e-300);
    }
}

#[test]
fn a_new_setting_is_left_out_of_a_state_while_it_has_its_default() {
    use mle_explorer::state::{Scenario, ValueFormat, ViewSetting, ViewSettings, codec};
    const BINS: ViewSetting = ViewSetting {
        name: "bins",
        format: ValueFormat::Whole { min: 1, max: 99 },
        default: Some(20.0),
        reset_triggers: &[],
    };
    let older = Scenario::new(7);
    let mut newer = Scenario { view_settings: ViewSettings::new([].into(), &mut [&BINS].into_iter()), ..older.clone() };
    assert_eq!(codec::encode_state(&newer), codec::encode_state(&older));
    newer.apply_setting("bins", "30").unwrap();
    let restored = codec::decode_state(&codec::encode_state(&newer), &newer.to_defaults(0)).unwrap();
    assert_eq!(restored.view_settings.get_integer(&BINS), 30);
}
