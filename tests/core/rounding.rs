//! Rounded numbers on screen keep every comparison that the exact ones make.

use crate::support::Widget;
use mle_explorer::ui::node::NodeKind;

fn list_chips(widget: &mut Widget) -> Vec<String> {
    widget.list_nodes().into_iter().filter(|item| item.kind == NodeKind::Chip).map(|item| item.label).collect()
}

/// The estimate and the ends of its interval, as the headline shows them.
fn parse_headline(widget: &mut Widget) -> [f64; 3] {
    let nodes = widget.list_nodes();
    let reading = nodes.iter().find(|node| node.kind == NodeKind::Reading).unwrap();
    let note = &nodes.iter().find(|node| node.class_name == "note").unwrap().label;
    let (low, high) = note.split_once(": ").unwrap().1.split_once(" to ").unwrap();
    [&reading.value, low, high].map(|text| text.parse().unwrap())
}

#[test]
fn a_probability_near_one_is_not_shown_as_one() {
    let mut widget = Widget::new(&[("data", &"HHHTTTTTTT".repeat(2)), ("guess", "p=0.9996"), ("scale", "likelihood")]);
    widget.assert_shows_text("L=p6(1−p)14 ≈");
    assert_eq!(list_chips(&mut widget), ["(0.9996)⁶", "(0.0004)¹⁴"]);
    widget.use_control("tab", "climb").assert_shows_text("6/0.9996");
}

#[test]
fn rounded_factors_are_marked_and_keep_their_powers() {
    let mut widget = Widget::new(&[("data", &"HTT".repeat(1000)), ("scale", "likelihood")]);
    widget.assert_shows_text("2000 ≈ (0.333333)");
    assert_eq!(list_chips(&mut widget), ["(0.333333)¹⁰⁰⁰", "(0.666667)²⁰⁰⁰"]);
}

#[test]
fn a_uniform_likelihood_is_shown_at_a_possible_value() {
    let mut widget = Widget::new(&[("model", "uniform"), ("data", "1 4.33207212")]);
    assert_eq!(parse_headline(&mut widget)[0], 4.33208);
    widget.use_control("guess:theta", "4.332072").assert_shows_text("x₂ = 4.33207212");
    assert_eq!(parse_headline(widget.use_control("guess:theta", "4.332075"))[1], 4.332_073);
}

#[test]
fn an_interval_holds_the_guess_exactly_if_its_rounded_ends_do() {
    // For 8 of 10, SciPy gives the profile interval 0.500560 to 0.963637.
    let mut widget = Widget::new(&[("data", "HHHHHHHHTT")]);
    assert_eq!(parse_headline(&mut widget), [0.8, 0.501, 0.96]);
    for guess in [0.5, 0.5005, 0.5006, 0.501, 0.96, 0.9635, 0.9637, 0.964] {
        let [_, low, high] = parse_headline(widget.use_control("guess:p", &guess.to_string()));
        assert_eq!((low <= guess, guess <= high), (0.500_560 <= guess, guess <= 0.963_637), "{guess}");
    }
    // The p-value of 0.50055 is 0.049993.
    widget.use_control("tab", "tests").use_control("null-value", "0.50055").assert_shows_text(" 0.04999 ");
}

#[test]
fn an_estimate_differs_from_a_guess_that_it_beats() {
    let mut widget = Widget::new(&[("data", "HHT"), ("guess", "p=0.667")]);
    assert_eq!(parse_headline(&mut widget)[0], 0.6667);
}
