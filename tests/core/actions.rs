//! The buttons, fields, attributes and gestures, as a user meets them.

use crate::support::{Widget, assert_close};

#[test]
fn a_batch_arrives_over_about_a_second_and_a_second_press_adds_another() {
    let mut widget = Widget::new(&[("model", "normal")]);
    widget.dispatch_control("estimate", "");
    (0..28).for_each(|_| assert!(widget.advance_frame()));
    assert!((3..8).contains(&widget.get_sample().len()));
    widget.use_control("estimate", "");
    assert_eq!(
        widget.get_sample(),
        Widget::new(&[("model", "normal"), ("animate", "off"), ("sample-size", "20")])
            .use_control("estimate", "")
            .get_sample()
    );
}

#[test]
fn keep_sampling_speeds_up_until_stop_or_the_limit() {
    let mut widget = Widget::new(&[("keep-sampling", "on")]);
    widget.dispatch_control("estimate", "");
    let sizes = [100; 3].map(|frames| {
        assert!((0..frames).all(|_| widget.advance_frame()));
        widget.get_sample().len()
    });
    assert!(sizes[2] - sizes[1] > sizes[1] - sizes[0] && sizes[0] > 10);
    assert_eq!(widget.use_control("stop", "").get_sample().len(), sizes[2]);
    assert_eq!(widget.use_control("estimate", "").get_sample().len(), 1_000_000);
    assert!(widget.use_control("keep-sampling", "off").use_control("estimate", "").get_alerts().contains("1,000,000"));
}

#[test]
fn refresh_and_new_true_values_start_a_new_sample() {
    let mut widget = Widget::new(&[("model", "normal"), ("seed", "7")]);
    let first = widget.use_control("estimate", "").get_sample();
    assert_eq!(
        widget
            .use_control("sample-size", "3")
            .use_control("known:sigma", "off")
            .use_control("true:mu", "0.0")
            .get_sample(),
        first
    );
    assert!(widget.use_control("refresh", "").get_sample().is_empty());
    assert_ne!(widget.use_control("estimate", "").get_sample(), first[..3]);
    assert!(widget.use_control("true:mu", "5").get_sample().is_empty());
    assert!(widget.use_control("estimate", "").use_control("model", "poisson").get_sample().is_empty());
}

#[test]
fn a_bad_value_is_explained_beside_its_field_and_changes_nothing() {
    let mut widget = Widget::new(&[]);
    let sample = widget.use_control("estimate", "").get_sample();
    for (value, message) in [("1.5", "between 0 and 1"), ("", "Enter a number"), ("abc", "“abc”")] {
        assert!(
            widget
                .use_control("true:p", value)
                .list_nodes()
                .iter()
                .any(|item| item.name == "true:p" && item.error.contains(message))
        );
        assert_eq!(widget.use_control("estimate", "").get_sample(), sample);
    }
    assert_eq!(widget.use_control("true:p", "0,3").get_alerts(), "");
    assert_eq!(widget.get_sample(), sample);
}

#[test]
fn bad_attributes_are_named_and_clear_when_mended() {
    for (name, value) in [
        ("model", "gauss"),
        ("params", "p=2"),
        ("params", "p"),
        ("known", "mu"),
        ("sample-size", "1000001"),
        ("seed", "-1"),
        ("example", "x"),
        ("guess", "q=1"),
        ("candidates", "p=0.1; p"),
        ("scale", "big"),
        ("prior", "p ~ gamma(1, 1)"),
        ("panels", "x"),
        ("animate", "no"),
        ("theme", "blue"),
        ("state", "1.AAAA"),
    ] {
        let mut widget = Widget::new(&[("data", "H T")]);
        assert!(
            widget.set_attribute(name, Some(value)).get_alerts().starts_with(&format!("The {name} attribute")),
            "{name}"
        );
        assert_eq!(widget.get_sample(), [1.0, 0.0]);
        assert_eq!(widget.set_attribute(name, None).get_alerts(), "");
    }
}

#[test]
fn attributes_work_in_any_order_and_override_an_example() {
    let mut widget = Widget::new(&[("params", "mu=68,sigma=3")]);
    assert_eq!(widget.set_attribute("model", Some("Normal")).get_alerts(), "");
    assert_close(
        widget.set_attribute("sample-size", Some("10000")).use_control("estimate", "").get_number("/estimate/mu"),
        68.0,
        0.15,
    );
    let mut widget = Widget::new(&[("guess", "p=0.25"), ("example", "marbles")]);
    assert_eq!(widget.get_number("/guess/p"), 0.25);
    assert_eq!(widget.set_attribute("guess", None).get_number("/guess/p"), 0.5);
    assert!(widget.set_attribute("example", None).get_sample().is_empty());
}

#[test]
fn own_data_survive_typos_other_models_and_refresh() {
    let mut widget = Widget::new(&[("model", "normal"), ("tab", "data")]);
    assert!(widget.use_control("data", "-1 2 5").use_control("data", "-1 2 5x").get_alerts().contains("“5x”"));
    assert!(widget.get_sample().len() == 3 && widget.list_nodes().iter().any(|item| item.value == "-1 2 5x"));
    assert!(widget.use_control("data", "-1 2 6").use_control("model", "exponential").get_alerts().contains("“-1”"));
    assert_eq!(widget.use_control("model", "laplace").get_number("/estimate/location"), 2.0);
    assert!(widget.use_control("refresh", "").get_sample().is_empty());
    assert_eq!(widget.use_control("undo", "").get_sample(), [-1.0, 2.0, 6.0]);
    assert_eq!(widget.use_control("example", "marbles").use_control("undo", "").get_sample(), [-1.0, 2.0, 6.0]);
    widget
        .drag_pointer("data", &[(4.0, 0.1)])
        .drag_pointer("data", &[(0.5, 0.1)])
        .use_control("undo", "")
        .use_control("undo", "");
    assert_eq!(widget.explorer.session.scenario.format_setting("data"), "-1 2 6");
}

#[test]
fn an_example_keeps_its_credit_only_with_its_data_and_its_candidates_can_be_got_back() {
    assert!(
        !Widget::from_example("cars")
            .assert_shows_text("Ezekiel")
            .use_control("data", "1 2\n2 4\n3 5")
            .get_text()
            .contains("Ezekiel")
    );
    Widget::new(&[("prompt", "Paste yours")])
        .use_control("data", "H T")
        .use_control("refresh", "")
        .assert_shows_text("Paste yours");
    Widget::from_example("three-coins")
        .use_control("model", "poisson")
        .use_control("undo", "")
        .assert_shows_text("Coin 1 wins");
}

#[test]
fn points_can_be_added_dragged_removed_and_flipped() {
    let mut widget = Widget::from_example("outlier");
    assert_eq!(widget.drag_pointer("data", &[(12.0, 0.0), (10.0, 0.0)]).get_sample()[6], 10.0);
    assert_eq!(widget.drag_pointer("data", &[(8.0, 0.1)]).get_sample()[7], 8.0);
    assert_eq!(
        widget.use_control("adding", "off").drag_pointer("data", &[(10.0, 0.0)]).get_sample(),
        [4.1, 4.6, 4.9, 5.2, 5.4, 5.9, 8.0]
    );
    let mut widget = Widget::new(&[("data", "yes yes yes"), ("tab", "data")]);
    assert_eq!(widget.drag_pointer("data", &[(1.0, 0.04)]).get_sample(), [1.0, 1.0, 0.0]);
    assert!(widget.list_nodes().iter().any(|item| item.value == "yes yes no"));
    // Written out with its own labels, this would read as three tails.
    let mut widget = Widget::new(&[("data", "F T T"), ("tab", "data")]);
    assert_eq!(widget.drag_pointer("data", &[(-0.12, 0.04)]).get_sample(), [1.0; 3]);
    let mut widget = Widget::new(&[("example", "cars"), ("tab", "data")]);
    assert_eq!(widget.drag_pointer("data", &[(6.0, 100.0)]).get_sample()[50], 100.0);
    assert_eq!(widget.explorer.session.report.names, ["distance (ft)", "speed (mph)"]);
}

#[test]
fn the_guess_follows_the_pointer_and_the_keys_while_the_axes_hold_still() {
    let mut widget = Widget::from_example("heights");
    let axes = |widget: &mut Widget| {
        widget.list_nodes();
        ["likelihood", "data"].map(|name| widget.explorer.screen.get_figure(name).unwrap().x.interval)
    };
    let before = axes(&mut widget);
    assert_close(widget.drag_pointer("likelihood", &[(68.0, 3.0), (69.0, 4.0)]).get_number("/guess/mu"), 69.0, 0.02);
    assert_close(widget.drag_pointer("data", &[(69.0, 0.1), (67.5, 0.1)]).get_number("/guess/mu"), 67.5, 0.02);
    assert_close(widget.get_number("/guess/sigma"), 4.0, 0.02);
    widget.explorer.dispatch_action(mle_explorer::ui::UiAction::Nudge("likelihood".into(), 0.0, -1.0));
    assert!(widget.run_until_idle().get_number("/guess/sigma") < 4.0 && axes(&mut widget) == before);
    let mut widget = Widget::from_example("cars");
    assert_close(widget.drag_pointer("data", &[(15.0, 41.0), (15.0, 51.0)]).get_number("/guess/intercept"), -7.58, 0.1);
    assert!(widget.drag_pointer("data", &[(24.0, 80.0), (24.0, 100.0)]).get_number("/guess/slope") > 4.5);
}

#[test]
fn a_choice_of_column_and_a_guess_outlive_an_edit_but_not_other_data() {
    let mut widget = Widget::new(&[("model", "normal"), ("tab", "data")]);
    widget.use_control("data", "name,a,b\nAl,1,2\nBo,3,4").use_control("column", "2").use_control("guess", "mu=2");
    assert_eq!(widget.use_control("data", "name,a,b\nAl,1,2\nBo,3,4\nCy,8,9").get_sample(), [1.0, 3.0, 8.0]);
    assert_eq!(widget.get_number("/guess/mu"), 2.0);
    assert_eq!(widget.use_control("data", "170 180 175").get_sample(), [170.0, 180.0, 175.0]);
    assert!(widget.get_result()["guess"].is_null());
    assert!(
        Widget::new(&[]).use_control("example", "heights").use_control("refresh", "").get_result()["guess"].is_null()
    );
    let mut widget = Widget::new(&[("model", "normal"), ("column", "size")]);
    assert_eq!(widget.use_control("data", "age,size\n1,2\n3,4").get_sample(), [2.0, 4.0]);
}

#[test]
fn the_axes_close_in_once_an_outlier_is_removed() {
    let mut widget = Widget::new(&[("model", "normal"), ("data", "4.9 5 5.1 5.2 25"), ("tab", "data")]);
    widget.use_control("adding", "off").drag_pointer("data", &[(25.0, 0.0)]).use_control("tab", "").list_nodes();
    assert!(
        ["likelihood", "data"].iter().all(|plot| widget
            .explorer
            .screen
            .get_figure(plot)
            .unwrap()
            .x
            .interval
            .get_width()
            < 2.0)
    );
}

#[test]
fn a_blank_in_a_hidden_guess_is_not_solved_for() {
    let mut widget = Widget::new(&[("model", "normal"), ("data", "1 2 6"), ("mode", "guess")]);
    assert!((widget.use_control("guess:sigma", "2").get_number("/guess/mu") - 3.0).abs() > 0.1);
}

#[test]
fn a_guess_keeps_to_a_thin_ridge() {
    let mut widget = Widget::new(&[("model", "linear"), ("data", "2020,5; 2021,7; 2022,8; 2023,12; 2024,12")]);
    widget.assert_shows_text("thin ridge").drag_pointer("likelihood", &[(-3800.0, 1.5)]);
    // Every best line passes through the mean point.
    assert_close(widget.get_number("/guess/intercept") + 2022.0 * widget.get_number("/guess/slope"), 8.8, 1e-6);
    assert_eq!(
        widget.use_control("estimate", "").explorer.session.scenario.format_setting("guess"),
        "intercept=-3833 slope=1.9"
    );
}

#[test]
fn a_parameter_marked_known_starts_near_the_data() {
    let mut widget = Widget::new(&[("model", "normal"), ("data", "170 165 180 175")]);
    assert_close(widget.use_control("known:mu", "on").get_number("/estimate/sigma"), 31.25_f64.sqrt(), 1e-9);
}
