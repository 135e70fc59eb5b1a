//! Fits computed at 50 digits by `tests/reference/reference.py`, and data as people write it.

use crate::support::{Widget, fit_data, get_number_at};
use mle_explorer::session::api::Data;
use serde_json::Value;

pub fn assert_matches_case(case: &Value, result: &Value) {
    let (name, expected) = (&case["name"], &case["expect"]);
    if expected["noEstimate"].is_string() {
        assert!(result["estimate"].is_null() && result["noEstimate"].is_string(), "{name}: {result}");
        return;
    }
    let compare = |path: &str, tolerance: f64| {
        let (actual, expected_value) = (get_number_at(result, path), get_number_at(expected, path));
        assert!((actual - expected_value).abs() <= tolerance, "{name} {path}: {actual}, not {expected_value}");
    };
    for path in ["/logLikelihood", "/aic"] {
        compare(path, 1e-6 * get_number_at(expected, path).abs());
    }
    for parameter in expected["estimate"].as_object().unwrap().keys() {
        let ends = [0, 1].map(|end| format!("/profileInterval/{parameter}/{end}"));
        let width = get_number_at(expected, &ends[1]) - get_number_at(expected, &ends[0]);
        compare(&format!("/estimate/{parameter}"), 1e-6 * width);
        ends.iter().for_each(|end| compare(end, 1e-4 * width));
        match expected["standardError"][parameter].as_f64() {
            Some(error) => compare(&format!("/standardError/{parameter}"), 1e-7 * error),
            None => assert!(result["standardError"][parameter].is_null(), "{name}"),
        }
    }
}

#[test]
fn fit_and_the_widget_match_every_reference_fit() {
    let cases: Vec<Value> = serde_json::from_str(include_str!("../reference/fits.json")).unwrap();
    assert_eq!(cases.len(), 51);
    for case in cases {
        let (model, known, data) =
            (case["model"].as_str().unwrap(), case["known"].as_object().unwrap(), case["data"].as_array().unwrap());
        let values: String = known.iter().map(|(name, value)| format!("{name}={value} ")).collect();
        let cells = data.iter().flat_map(|row| row.as_array().cloned().unwrap_or_else(|| vec![row.clone()]));
        let numbers: Vec<f64> = cells.map(|cell| cell.as_f64().unwrap()).collect();
        assert_matches_case(
            &case,
            &fit_data(model, &values, "", Data::Numbers { numbers: &numbers, is_paired: data[0].is_array() }).unwrap(),
        );
        let names = known.keys().cloned().collect::<Vec<_>>().join(" ");
        let attributes =
            [("model", model), ("params", &values), ("known", &names), ("data", &case["data"].to_string())];
        assert_matches_case(&case, &Widget::new(&attributes).get_result());
    }
}

#[test]
fn every_reference_input_reads_as_it_should() {
    let cases: Vec<Value> = serde_json::from_str(include_str!("../reference/inputs.json")).unwrap();
    for case in cases {
        let (name, expected) = (&case["name"], &case["expect"]);
        let outcome = fit_data(case["model"].as_str().unwrap(), "", "", Data::Text(case["text"].as_str().unwrap()));
        if let Some(mentions) = expected["errorMentions"].as_array() {
            let message = outcome.expect_err(&name.to_string());
            assert!(mentions.iter().all(|words| message.contains(words.as_str().unwrap())), "{name}: {message}");
            continue;
        }
        let result = outcome.unwrap_or_else(|message| panic!("{name}: {message}"));
        assert_eq!((&result["n"], &result["skipped"]), (&expected["n"], &expected["skipped"]), "{name}");
        for (parameter, value) in expected["estimate"].as_object().unwrap() {
            assert!(
                (get_number_at(&result, &format!("/estimate/{parameter}")) / value.as_f64().unwrap() - 1.0).abs()
                    < 1e-12,
                "{name}"
            );
        }
    }
}
