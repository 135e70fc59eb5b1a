//! Guess first gives nothing away, for any model, tab or action.

use crate::support::Widget;
use mle_explorer::export::Addresses;
use mle_explorer::model::{Rng, list_models};
use mle_explorer::plot::{Figure, Role};
use mle_explorer::ui::list_views;
use mle_explorer::ui::node::{NodeKind, ViewNode};
use rand::SeedableRng;

fn list_figures(widget: &mut Widget) -> Vec<Figure> {
    let plots = widget.list_nodes().into_iter().filter(|node| node.kind == NodeKind::Plot);
    plots.map(|node| widget.explorer.screen.get_figure(&node.name).unwrap().clone()).collect()
}

fn is_hidden(widget: &Widget) -> bool {
    widget.explorer.session.scenario.is_hidden()
}

#[track_caller]
fn assert_nothing_is_shown(widget: &mut Widget, steps: &[String]) {
    let secret_roles = [Role::Estimate, Role::Truth, Role::Posterior];
    for figure in list_figures(widget) {
        assert!(
            figure.marks.iter().all(|mark| mark.points.is_empty() || !secret_roles.contains(&mark.role)),
            "{steps:?}"
        );
    }
    let scenario = widget.explorer.session.scenario.clone();
    for ViewNode { kind, name, value, class_name, .. } in widget.list_nodes() {
        let is_secret_reading =
            kind == NodeKind::Reading && secret_roles.iter().any(|role| role.get_name() == class_name);
        let is_free_truth = scenario
            .get_free_mask()
            .any(|index| name == format!("true:{}", scenario.model.get_parameters()[index].name));
        assert!(
            !((is_secret_reading || is_free_truth) && value.contains(|character: char| character.is_ascii_digit())),
            "{name} {value} {steps:?}"
        );
        assert!(!(is_free_truth && kind == NodeKind::Slider), "{name} {steps:?}");
    }
    assert_eq!(widget.explorer.export_text("python", Addresses::default()), None);
}

#[test]
fn no_sequence_of_controls_shows_the_estimate_or_the_truth() {
    let mut checked_count = 0;
    for (seed, model) in (0..).zip(list_models().iter().flat_map(|model| [model; 7])) {
        let (mut rng, tab) = (Rng::seed_from_u64(seed), list_views()[seed as usize % list_views().len()].1.name);
        let mut widget =
            Widget::new(&[("model", model.get_name()), ("mode", "guess"), ("animate", "off"), ("tab", tab)]);
        let mut steps = vec![format!("{} {tab}", model.get_name())];
        widget.use_control("estimate", "");
        while steps.len() < 12 && is_hidden(&widget) {
            assert_nothing_is_shown(&mut widget, &steps);
            steps.push(crate::random_actions::use_control(&mut rng, &mut widget));
            widget.advance_frame();
            checked_count += 1;
        }
    }
    assert!(checked_count > 300, "{checked_count}");
}

#[test]
fn before_any_draw_the_screen_does_not_depend_on_the_truth() {
    for model in list_models() {
        let name = &model.get_parameters()[0].name;
        for tab in list_views().into_iter().map(|(_, info)| info.name) {
            let [mut first, mut second] = ["0.2", "0.7"].map(|value| {
                let params = format!("{name}={value}");
                Widget::new(&[("model", model.get_name()), ("params", &params), ("mode", "guess"), ("tab", tab)])
            });
            assert!(first.list_nodes() == second.list_nodes(), "{} {tab}", model.get_name());
            assert!(list_figures(&mut first) == list_figures(&mut second), "{} {tab}", model.get_name());
        }
    }
}

#[test]
fn a_new_question_hides_its_answer_again() {
    for (name, value) in [("refresh", ""), ("model", "poisson"), ("paste", "H H T")] {
        let mut widget = Widget::new(&[("mode", "guess")]);
        assert!(is_hidden(widget.use_control("estimate", "").use_control("reveal", "")), "Reveal needs a guess");
        assert!(!is_hidden(widget.use_control("guess:p", "0.4").use_control("reveal", "")));
        assert!(is_hidden(widget.use_control(name, value)), "{name}");
    }
}

#[test]
fn a_hidden_parameter_cannot_be_marked_known() {
    let mut widget = Widget::new(&[("model", "normal"), ("known", ""), ("mode", "guess")]);
    widget.use_control("estimate", "").use_control("known:sigma", "on");
    assert_eq!(widget.explorer.session.scenario.get_free_mask().len(), 2);
}

#[test]
fn each_round_has_its_own_truth_unless_the_page_gives_one() {
    let list_truths = |attributes: &[(&str, &str)]| {
        let mut widget = Widget::new(attributes);
        let mut truths: Vec<f64> = (0..12)
            .map(|_| widget.use_control("estimate", "").use_control("refresh", "").explorer.session.scenario.params[0])
            .collect();
        truths.sort_by(f64::total_cmp);
        truths.dedup();
        truths
    };
    assert!(list_truths(&[("mode", "guess")]).len() >= 8);
    assert_eq!(list_truths(&[("mode", "guess"), ("params", "p=0.35")]), [0.35]);
}

#[test]
fn the_first_round_has_a_new_truth_unless_a_seed_fixes_its_sample() {
    let get_mean = |widget: &Widget| widget.explorer.session.scenario.params[0];
    assert_ne!(get_mean(&Widget::new(&[("model", "normal"), ("mode", "guess")])), 0.0);
    assert_eq!(get_mean(&Widget::new(&[("model", "normal"), ("mode", "guess"), ("seed", "7")])), 0.0);
    let mut widget = Widget::new(&[("model", "normal")]);
    let seen_sample = widget.use_control("estimate", "").get_sample();
    assert!(
        widget.use_control("guess-first", "on").get_sample() != seen_sample
            && widget.get_sample().len() == 10
            && get_mean(&widget) != 0.0
    );
    assert_eq!(widget.use_control("undo", "").get_sample(), seen_sample);
}

#[test]
fn the_axis_of_the_data_plot_does_not_depend_on_the_estimate() {
    let [first, second] = ["1 2 2 3 19", "1 15 17 18 19"].map(|data| {
        let mut widget = Widget::new(&[("model", "normal"), ("mode", "guess"), ("data", data)]);
        assert!(!widget.use_control("estimate", "").get_alerts().is_empty() && is_hidden(&widget));
        assert!((widget.drag_pointer("data", &[(11.0, 0.15)]).get_number("/guess/mu") - 11.0).abs() < 0.1);
        assert_eq!(widget.get_alerts(), "");
        widget.explorer.screen.get_figure("data").unwrap().x.interval
    });
    assert_eq!(first, second);
}
