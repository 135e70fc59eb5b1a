//! The reference tables, and the questions that the reader asks where a text has two plausible readings.

use crate::support::{Widget, assert_close, get_number_at};
use mle_explorer::session::api::{self, Data};
use mle_explorer::ui::node::NodeKind;
use serde_json::Value;

fn fit_request(request: &Value) -> Result<Value, String> {
    let mut scenario = api::create_scenario(request["model"].as_str().unwrap(), "", "", 0)?;
    for (key, value) in request.as_object().unwrap().iter().filter(|(key, _)| !matches!(&***key, "model" | "data")) {
        scenario.apply_setting(&key.replace('C', "-c"), value.as_str().unwrap()).map_err(|error| error.to_string())?;
    }
    api::finish_fit(&mut api::start_fit(scenario, Data::Text(request["data"].as_str().unwrap()))?)
        .map(|result| serde_json::to_value(result).unwrap())
}

#[test]
fn every_reference_table_gives_its_result_or_its_message() {
    let cases: Vec<Value> = serde_json::from_str(include_str!("../reference/tables.json")).unwrap();
    assert_eq!(cases.len(), 39);
    let mut failures = Vec::new();
    for case in cases {
        let (outcome, expected) = (fit_request(&case["request"]), &case["expected"]);
        let is_correct = match &outcome {
            Ok(result) => {
                result["n"] == expected["n"]
                    && expected["estimate"].as_object().unwrap().iter().all(|(name, value)| {
                        (get_number_at(result, &format!("/estimate/{name}")) / value.as_f64().unwrap() - 1.0).abs()
                            < 1e-10
                    })
            }
            Err(message) => case["errorMentions"]
                .as_array()
                .is_some_and(|mentions| mentions.iter().all(|mention| message.contains(mention.as_str().unwrap()))),
        };
        if !is_correct {
            failures.push(format!("{}: {outcome:?}", case["name"]));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// The attribute that an answer sets, its value, and the observations that follow.
type ExpectedAnswer<'a> = (&'a str, &'a str, &'a [f64]);

#[track_caller]
fn assert_question(model: &str, text: &str, expected_answers: &[ExpectedAnswer]) {
    let mut widget = Widget::new(&[("model", model), ("tab", "data")]);
    assert!(
        widget.use_control("paste", text).get_sample().is_empty(),
        "{text:?} was read as {:?}",
        widget.get_sample()
    );
    for &(attribute, value, observations) in expected_answers {
        let has_button = widget
            .list_nodes()
            .iter()
            .any(|item| (item.kind, &*item.name, &*item.value) == (NodeKind::Button, attribute, value));
        assert!(has_button, "{text:?} has no answer {attribute}={value}: {}", widget.get_text());
        assert_eq!(widget.use_control(attribute, value).get_alerts(), "", "{text:?}");
        assert_eq!(widget.explorer.session.sample.expand_rows().unwrap(), observations, "{text:?} {attribute}={value}");
        let from_attributes = Widget::new(&[("model", model), ("data", text), (attribute, value)]);
        assert_eq!(from_attributes.get_sample(), widget.get_sample());
        assert_eq!(Widget::new(&[("state", &widget.get_state())]).get_sample(), widget.get_sample());
        widget.use_control("undo", "");
    }
}

#[test]
fn each_answer_to_a_question_gives_its_own_reading() {
    assert_question(
        "normal",
        "Day 1,17\nDay 2,16",
        &[("decimal", "comma", &[1.17, 2.16]), ("column", "2", &[17.0, 16.0])],
    );
    assert_question("normal", "1 2\n3 5", &[("column", "2", &[2.0, 5.0]), ("column", "all", &[1.0, 2.0, 3.0, 5.0])]);
    assert_question(
        "normal",
        "x\n1,250\n2,500",
        &[("decimal", "comma", &[1.25, 2.5]), ("decimal", "point", &[1250.0, 2500.0])],
    );
    assert_question("normal", "1,5\n2,5", &[("decimal", "comma", &[1.5, 2.5]), ("column", "1", &[1.0, 2.0])]);
    assert_question(
        "normal",
        "town,2023\nA,12\nB,14",
        &[("header", "1", &[12.0, 14.0]), ("header", "none", &[2023.0, 12.0, 14.0])],
    );
    assert_question(
        "normal",
        "name,x\nA,1\nB,2\nTotal,3",
        &[("exclude", "4", &[1.0, 2.0]), ("exclude", "none", &[1.0, 2.0, 3.0])],
    );
    assert_question(
        "normal",
        "t\n12\n-999\n14",
        &[("missing", "-999", &[12.0, 14.0]), ("missing", "none", &[12.0, -999.0, 14.0])],
    );
    assert_question(
        "poisson",
        "goals,games\n0,2\n1,3\n2,1",
        &[
            ("count-column", "games", &[0.0, 0.0, 1.0, 1.0, 1.0, 2.0]),
            ("column", "all", &[0.0, 2.0, 1.0, 3.0, 2.0, 1.0]),
        ],
    );
    assert_question(
        "bernoulli",
        "cat dog cat",
        &[("labels", "cat, dog", &[1.0, 0.0, 1.0]), ("labels", "dog, cat", &[0.0, 1.0, 0.0])],
    );
    assert_question("exponential", "time,censored\n6,0\n11,0", &[("event-column", "none", &[6.0, 11.0])]);
    assert_question(
        "normal",
        "name,x\nA,1\nB,absent\nC,3",
        &[("exclude", "3", &[1.0, 3.0]), ("missing", "absent", &[1.0, 3.0])],
    );
}

#[test]
fn one_stray_decimal_comma_does_not_multiply_the_other_values() {
    let message = fit_request(&serde_json::json!({"model": "normal", "data": "mass\n1.250\n1.312\n1,27"})).unwrap_err();
    assert!(message.contains("Line 4") && message.contains("1,27"), "{message}");
}

#[test]
fn counts_can_have_thousands_separators() {
    for count in ["1400", "1400.0", "1.400", "1,400", "1 400"] {
        let widget = Widget::new(&[("model", "poisson"), ("data", &format!("x\tfreq\n0\t{count}\n1\t250\n2\t25"))]);
        assert_eq!(widget.explorer.session.sample.counts, [1400, 250, 25], "{count}");
    }
}

#[test]
fn a_large_count_is_not_expanded() {
    let mut widget = Widget::new(&[("model", "poisson"), ("data", "x,frequency\n0,500000000\n3,250000000")]);
    assert_eq!((widget.get_sample().len(), widget.get_number("/n")), (2, 7.5e8));
    assert_close(widget.get_number("/estimate/lambda"), 1.0, 1e-12);
    assert_eq!(widget.explorer.session.sample.expand_rows(), None);
}

#[test]
fn the_grid_changes_the_header_the_roles_and_the_rows() {
    let mut widget = Widget::new(&[("model", "linear"), ("tab", "data"), ("data", "a,b\n1,5\n2,7\n3,6")]);
    let get_pairs = |widget: &mut Widget| widget.explorer.session.sample.expand_rows().unwrap();
    assert_eq!(get_pairs(widget.use_control("role:0", "response")), [5.0, 1.0, 7.0, 2.0, 6.0, 3.0]);
    assert_eq!(get_pairs(widget.use_control("use-line:3", "off")), [5.0, 1.0, 6.0, 3.0]);
    assert_eq!(get_pairs(widget.use_control("data", "a,b\n0,9\n1,5\n2,7\n3,6")), [9.0, 0.0, 5.0, 1.0, 6.0, 3.0]);
    assert_eq!(get_pairs(widget.use_control("use-line:4", "on")).len(), 8);
    let mut widget = Widget::new(&[("model", "poisson"), ("tab", "data"), ("data", "x,freq\n4,2\n1,3")]);
    assert_eq!(widget.use_control("role:1", "unused").explorer.session.sample.expand_rows().unwrap(), [4.0, 1.0]);
    assert_eq!(widget.use_control("role:1", "response").get_sample(), [2.0, 3.0]);
    assert_eq!(widget.use_control("role:0", "count").explorer.session.sample.counts, [4, 1]);
    assert_eq!(widget.use_control("role:0", "all").get_sample(), [4.0, 2.0, 1.0, 3.0]);
    let mut widget = Widget::new(&[("model", "normal"), ("tab", "data"), ("data", "7\n8\n9")]);
    assert_eq!(widget.use_control("header-line:1", "1").get_sample(), [8.0, 9.0]);
    assert_eq!(widget.use_control("header-line:1", "none").get_sample(), [7.0, 8.0, 9.0]);
}

#[test]
fn the_grid_lists_draws_closely_enough_to_reproduce_the_estimate() {
    let mut widget = Widget::new(&[("model", "normal"), ("params", "mu=1000000 sigma=3"), ("tab", "data")]);
    let items = widget.use_control("estimate", "").list_nodes();
    let cells =
        items.iter().filter(|item| item.kind == NodeKind::Text).filter_map(|item| item.label.parse::<f64>().ok());
    let draws: Vec<f64> = cells.filter(|&value| value > 9e5).collect();
    assert_eq!(draws.len(), 10);
    assert_close(draws.iter().sum::<f64>() / 10.0, widget.get_number("/estimate/mu"), 0.005);
}

#[test]
fn choices_for_one_text_do_not_apply_to_the_next() {
    let mut widget = Widget::new(&[("model", "poisson")]);
    widget
        .use_control("paste", "day,count\n1,3\n2,5")
        .use_control("column", "count")
        .use_control("paste", "deaths,count\n0,109\n1,65");
    assert!(widget.get_sample().is_empty());
    let mut widget = Widget::new(&[("model", "normal"), ("tab", "data"), ("missing", "-1")]);
    widget
        .use_control("paste", "x\n1,250\n2,500\n3,000")
        .use_control("decimal", "point")
        .use_control("use-line:3", "off");
    assert_eq!(widget.get_sample(), [1250.0, 3000.0]);
    assert_eq!(widget.use_control("paste", "y\n1,5\n2,5\n-1").get_sample(), [1.5, 2.5]);
    assert_eq!(
        widget.use_control("use-line:2", "off").set_attribute("data", Some("5\n6\n7")).get_sample(),
        [5.0, 6.0, 7.0]
    );
}
