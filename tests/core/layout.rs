//! Which views and parts are on screen, and what stays still.

use crate::support::{Widget, assert_close};
use mle_explorer::export::Addresses;
use mle_explorer::numeric::Interval;
use mle_explorer::plot::{Kind, Role};
use mle_explorer::state::examples::list_examples;
use mle_explorer::ui::node::NodeKind;
use mle_explorer::ui::{UiAction, list_views};

fn list_names(widget: &mut Widget, kind: NodeKind) -> Vec<String> {
    widget.list_nodes().into_iter().filter(|node| node.kind == kind).map(|node| node.name).collect()
}

fn list_frames(widget: &mut Widget) -> Vec<[Interval; 2]> {
    let names = list_names(widget, NodeKind::Plot);
    let figures = names.iter().map(|name| widget.explorer.screen.get_figure(name).unwrap());
    figures.map(|figure| [figure.x.interval, figure.y.interval]).collect()
}

fn type_text(widget: &mut Widget, name: &str, text: &str) {
    for length in 1..=text.len() {
        widget.explorer.dispatch_action(UiAction::Type(name.into(), text[..length].into()));
        widget.run_until_idle().list_nodes();
    }
    widget.use_control(name, text);
}

#[test]
fn a_tab_shows_one_view_with_at_most_its_companion() {
    for example in list_examples() {
        for (_, info) in list_views().into_iter().filter(|(_, info)| info.name != "export") {
            let mut widget = Widget::new(&[("example", example.name), ("tab", info.name)]);
            assert!((1..=2).contains(&list_names(&mut widget, NodeKind::Pane).len()), "{} {}", example.name, info.name);
            assert!(!widget.get_text().contains("Computing"), "{} {}", example.name, info.name);
        }
    }
    for (example, tab, expected) in [
        ("heights", "climb", ["likelihood", "optimizer"]),
        ("ridge", "prior", ["data", "validation"]),
        ("heights", "data", ["data", "editor"]),
    ] {
        assert_eq!(list_names(&mut Widget::new(&[("example", example), ("tab", tab)]), NodeKind::Pane), expected);
    }
}

#[test]
fn views_and_hide_leave_exactly_one_figure() {
    let hidden = "toolbar scale guess estimate truth interval terms sentence";
    let mut widget = Widget::new(&[("data", "HHHT"), ("guess", "p=0.4"), ("views", "likelihood"), ("hide", hidden)]);
    assert_eq!(list_names(&mut widget, NodeKind::Pane), ["likelihood"]);
    for kind in
        [NodeKind::Tab, NodeKind::Button, NodeKind::Field, NodeKind::Segments, NodeKind::Chip, NodeKind::Reading]
    {
        assert!(list_names(&mut widget, kind).is_empty(), "{kind:?}");
    }
    assert!(
        widget.explorer.screen.get_figure("likelihood").unwrap().marks.iter().all(|mark| mark.role == Role::Likelihood)
    );
    assert_eq!(widget.drag_pointer("likelihood", &[(0.9, -3.0)]).get_number("/guess/p"), 0.4);
    assert_eq!(
        list_names(widget.set_attribute("views", Some("tests, likelihood")), NodeKind::Pane),
        ["tests", "likelihood"]
    );
    assert!(widget.set_attribute("views", Some("curve")).get_alerts().contains("“curve”"));
}

#[test]
fn symbols_change_the_screen_and_not_the_result() {
    let mut widget = Widget::new(&[("data", "HHHHHHHHTT"), ("symbols", "p=theta")]);
    widget.assert_shows_text("θˆ = 0.8").assert_shows_text("logL=8logθ+2log(1−θ)");
    assert_eq!(widget.get_number("/estimate/p"), 0.8);
    for (_, info) in list_views().into_iter().filter(|(_, info)| info.name != "export") {
        let mut text = widget.use_control("tab", info.name).get_text().replace("p-value", "");
        for name in list_names(&mut widget, NodeKind::Plot) {
            let figure = widget.explorer.screen.get_figure(&name).unwrap();
            text += &format!(" {} {}", figure.x.title, figure.y.title);
        }
        assert!(!text.split(|character: char| !character.is_alphabetic()).any(|word| word == "p"), "{text}");
    }
    assert!(widget.set_attribute("symbols", Some("p=<b>")).get_alerts().contains("not a symbol"));
}

#[test]
fn a_lone_example_keeps_the_tabs_when_it_comes_from_the_menu() {
    assert!(list_names(&mut Widget::from_example("popcorn"), NodeKind::Tab).is_empty());
    let mut widget = Widget::new(&[]);
    assert_eq!(list_names(widget.use_control("example", "popcorn"), NodeKind::Pane), ["candidates"]);
    assert_eq!(widget.use_control("candidate:2:bar", "0.9").get_number("/candidates/2/params/p"), 0.9);
    widget.assert_shows_text("is “A nap”").explorer.dispatch_action(UiAction::Submit("tab".into(), String::new()));
    assert_eq!(list_names(widget.run_until_idle(), NodeKind::Pane), ["likelihood", "data"]);
}

#[test]
fn the_interval_is_a_bracket_and_nothing_is_shaded_under_the_likelihood() {
    let mut widget = Widget::new(&[("data", "HHHHHHHHTT"), ("views", "likelihood interval")]);
    for name in list_names(&mut widget, NodeKind::Plot) {
        let marks = &widget.explorer.screen.get_figure(&name).unwrap().marks;
        assert!(marks.iter().all(|mark| mark.kind != Kind::Fill));
        // SciPy gives the profile interval 0.500560 to 0.963637.
        let ends = &marks.iter().find(|mark| mark.kind == Kind::Bracket).unwrap().points;
        assert_close(ends[0].0, 0.500_560, 1e-6);
        assert_close(ends[1].0, 0.963_637, 1e-6);
    }
}

#[test]
fn axes_at_rest_depend_only_on_the_state() {
    let mut widget = Widget::new(&[("example", "michelson"), ("tab", ""), ("null-value", "")]);
    let before = list_frames(&mut widget);
    type_text(&mut widget, "guess:mu", "850");
    assert_eq!(list_frames(&mut widget), before);
    for model in ["normal", "poisson", "uniform", "cauchy", "linear", "polynomial"] {
        let mut widget = Widget::new(&[("model", model)]);
        for size in ["3", "40", "1", "900"] {
            widget
                .use_control("sample-size", size)
                .use_control("estimate", "")
                .drag_pointer("likelihood", &[(-1e9, 0.0), (1.0, 1.0)]);
            assert_eq!(
                list_frames(&mut Widget::new(&[("state", &widget.get_state())])),
                list_frames(&mut widget),
                "{model} {size}"
            );
        }
    }
}

#[test]
fn a_fitted_density_stays_inside_the_data_plot() {
    for (model, seed) in ["normal", "exponential", "gamma", "cauchy", "weibull"]
        .into_iter()
        .flat_map(|model| (0..10).map(move |seed| (model, seed)))
    {
        let mut widget =
            Widget::new(&[("model", model), ("known", ""), ("seed", &seed.to_string()), ("sample-size", "5")]);
        widget.use_control("estimate", "").list_nodes();
        let is_unbounded = widget.get_result()["estimate"]["shape"].as_f64().is_some_and(|shape| shape < 1.0);
        let figure = widget.explorer.screen.get_figure("data").unwrap();
        let mut points = figure.marks.iter().filter(|mark| mark.role == Role::Estimate).flat_map(|mark| &mark.points);
        assert!(is_unbounded || points.all(|point| point.1 <= figure.y.interval.high), "{model} {seed}");
    }
}

#[test]
fn a_refused_entry_keeps_the_earlier_value_and_a_fraction_is_accepted() {
    let mut widget = Widget::new(&[("data", "HHT"), ("guess", "p=0.4")]);
    type_text(&mut widget, "guess:p", "1.5");
    assert!(widget.get_number("/guess/p") == 0.4 && !widget.get_alerts().is_empty());
    type_text(&mut widget, "guess:p", "5/13");
    assert_eq!((widget.get_number("/guess/p"), widget.get_alerts()), (5.0 / 13.0, String::new()));
    assert_eq!(
        Widget::new(&[("data", "H"), ("prior", "p ~ beta(3/2, sqrt(4))"), ("candidates", "p=1/8")])
            .get_number("/candidates/0/params/p"),
        0.125
    );
    let mut widget = Widget::new(&[("model", "normal"), ("data", "1 2")]);
    for text in ["1 1/2", "3e", "1/0", "2x"] {
        assert!(!widget.use_control("guess:mu", text).get_alerts().is_empty(), "{text}");
    }
}

#[test]
fn refused_text_goes_with_its_candidate_or_its_prior() {
    let mut widget = Widget::from_example("three-coins");
    assert!(!widget.use_control("candidate:0:0", "7").get_alerts().is_empty());
    assert_eq!(widget.use_control("unpin:0", "").get_alerts(), "");
    let mut widget = Widget::from_example("coin-prior");
    assert!(!widget.use_control("prior:p:beta:0", "-1").get_alerts().is_empty());
    assert_eq!(widget.use_control("family", "normal").get_alerts(), "");
}

#[test]
fn the_level_slider_lands_on_round_levels_and_the_tests_wait_for_a_null_value() {
    let mut widget = Widget::new(&[("data", "HHHT"), ("guess", "p=0.5"), ("tab", "interval")]);
    let levels =
        ["5", "6", "8"].map(|position| widget.use_control("level-position", position).explorer.session.scenario.level);
    assert_eq!(levels, [0.9, 0.95, 0.99]);
    widget.use_control("view", "tests").assert_shows_text("height – –");
    // 2(3 ln 1.5 + ln 0.5).
    widget.drag_pointer("tests", &[(0.3, -1.0), (0.5, -1.0)]).assert_shows_text("height 1.05");
}

#[test]
fn share_gives_the_ticked_views_parts_and_symbols() {
    let mut widget = Widget::new(&[("data", "HHHT")]);
    widget
        .use_control("tab", "share")
        .use_control("show-view:area", "on")
        .use_control("show-part:toolbar", "off")
        .use_control("symbol:p", "theta");
    assert_eq!(list_names(&mut widget, NodeKind::Pane), ["area", "export"]);
    let mut copy = Widget::new(&[("state", &widget.explorer.export_text("html", Addresses::default()).unwrap())]);
    assert_eq!(list_names(copy.assert_shows_text("over θ"), NodeKind::Pane), ["area"]);
    assert!(list_names(&mut copy, NodeKind::Button).is_empty());
}

#[test]
fn a_dropped_file_opens_the_editor_unless_the_page_withholds_it() {
    let mut widget = Widget::new(&[("model", "normal")]);
    assert_eq!(widget.use_control("file", "1 2 6").get_sample(), [1.0, 2.0, 6.0]);
    assert_eq!(list_names(&mut widget, NodeKind::Pane), ["data", "editor"]);
    let mut widget = Widget::new(&[("data", "HT"), ("panels", "climb")]);
    assert!(!widget.use_control("file", "H H H").get_alerts().is_empty() && widget.get_sample().len() == 2);
}

#[test]
fn up_narrows_a_bell_on_the_data_plot_and_raises_sigma_on_the_surface() {
    let mut widget = Widget::from_example("heights");
    let sigmas = ["data", "likelihood", "likelihood"].map(|plot| {
        widget.explorer.dispatch_action(UiAction::Nudge(plot.into(), 0.0, 1.0));
        widget.run_until_idle().get_number("/guess/sigma")
    });
    assert!(sigmas[0] < 4.5 && sigmas[2] > 4.5, "{sigmas:?}");
}

#[test]
fn a_refused_entry_leaves_no_step_to_undo() {
    let mut widget = Widget::new(&[("data", "HHT"), ("guess", "p=0.4")]);
    for text in ["0.7x", "0.25", "1.5"] {
        type_text(&mut widget, "guess:p", text);
        widget.use_control("end-input", "");
    }
    // The first Undo clears the refused text.
    assert_eq!([(); 2].map(|()| widget.use_control("undo", "").get_number("/guess/p")), [0.25, 0.4]);
    assert!(widget.list_nodes().iter().any(|node| node.name == "undo" && node.disabled));
}

#[test]
fn an_example_keeps_its_draws_under_another_seed() {
    let [own, other] = ["9", "3"].map(|seed| Widget::new(&[("example", "ridge"), ("seed", seed)]).get_sample());
    assert!(own == Widget::from_example("ridge").get_sample() && other.len() == 14 && other != own);
}

#[test]
fn measurements_dropped_on_a_coin_offer_the_normal_model() {
    let mut widget = Widget::new(&[]);
    widget.use_control("file", "height\n170.5\n165\n180.5").use_control("suggested-model", "normal");
    assert_eq!(widget.get_number("/estimate/mu"), 172.0);
}
