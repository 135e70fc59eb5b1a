//! A large text is read and fitted over several frames.

use crate::support::{Widget, assert_close};
use mle_explorer::ui::node::NodeKind;

/// 0, 1, …, 60,000, whose mean, median and Cauchy location are 30,000.
fn create_large_text() -> String {
    (0..=60_000).map(|value| format!("{value}\n")).collect()
}

fn get_progress(widget: &mut Widget) -> Option<usize> {
    widget.list_nodes().iter().find(|node| node.kind == NodeKind::Meter).map(|node| node.value.parse().unwrap())
}

#[test]
fn reading_reports_progress_and_keeps_the_earlier_sample_until_it_ends() {
    let mut widget = Widget::new(&[("model", "cauchy"), ("data", "1 2 3")]);
    widget.dispatch_control("paste", &create_large_text());
    let mut progress = Vec::new();
    while let Some(per_mille) = get_progress(&mut widget) {
        assert_eq!((widget.get_sample(), widget.explorer.has_change()), (vec![1.0, 2.0, 3.0], false));
        progress.push(per_mille);
        widget.advance_frame();
    }
    assert!(progress.len() > 3 && progress.is_sorted(), "{progress:?}");
    assert!(widget.run_until_idle().explorer.has_change());
    assert_close(widget.get_number("/estimate/location"), 30_000.0, 1e-4);
    assert_eq!(widget.use_control("undo", "").get_sample(), [1.0, 2.0, 3.0]);
    assert_eq!(widget.use_control("redo", "").get_sample().len(), 60_001);
}

#[test]
fn stop_pauses_reading_and_estimate_resumes_it() {
    let mut widget = Widget::new(&[("model", "normal")]);
    widget.dispatch_control("paste", &create_large_text());
    widget.advance_frame();
    assert!(widget.use_control("stop", "").get_sample().is_empty());
    assert_eq!(widget.use_control("estimate", "").get_sample().len(), 60_001);
}

#[test]
fn a_result_that_is_read_at_once_is_complete() {
    for model in ["normal", "laplace", "cauchy"] {
        let mut widget = Widget::new(&[("model", model)]);
        widget.dispatch_control("paste", &create_large_text());
        assert_close(
            widget.get_number(if model == "normal" { "/estimate/mu" } else { "/estimate/location" }),
            30_000.0,
            1e-4,
        );
    }
}

#[test]
fn a_parameter_that_becomes_known_during_reading_is_not_estimated() {
    let mut widget = Widget::new(&[("model", "normal"), ("data", "-1 0 1")]);
    widget.dispatch_control("paste", &create_large_text());
    widget.advance_frame();
    widget.use_control("known:mu", "on");
    // With μ = 0, σ² is the mean of the squares of 0, …, N, which is N(2N + 1)/6.
    assert_close(widget.get_number("/estimate/sigma"), (60_000.0 * 120_001.0 / 6.0_f64).sqrt(), 1e-6);
}

#[test]
fn newer_input_cancels_reading() {
    let mut widget = Widget::new(&[("model", "normal")]);
    widget.dispatch_control("paste", &create_large_text());
    widget.advance_frame();
    assert_eq!(widget.use_control("paste", "4 5").get_sample(), [4.0, 5.0]);
    widget.dispatch_control("paste", &create_large_text());
    assert_eq!(widget.use_control("model", "poisson").get_number("/estimate/lambda"), 30_000.0);
    widget.use_control("paste", &(create_large_text() + "x\n")).use_control("model", "normal");
    assert_eq!((widget.get_sample().len(), widget.explorer.session.parse_failure.is_some()), (60_001, true));
}

#[test]
fn a_large_sample_is_drawn_over_frames_and_equals_one_drawn_at_once() {
    let attributes = [("model", "polynomial"), ("seed", "4"), ("animate", "off"), ("sample-size", "300000")];
    let [mut actual, mut expected] = [(); 2].map(|()| Widget::new(&attributes));
    for widget in [&mut actual, &mut expected] {
        widget.dispatch_control("estimate", "");
        assert!(widget.get_sample().len() < 300_000);
    }
    assert!(actual.advance_frame() && !actual.explorer.has_change());
    assert_eq!(actual.run_until_idle().get_result(), expected.get_result());
    assert_eq!(actual.get_number("/n"), 300_000.0);
}

#[test]
fn a_control_waits_for_a_large_batch_without_blocking() {
    let mut widget = Widget::new(&[("model", "cauchy"), ("animate", "off"), ("sample-size", "200000")]);
    widget.dispatch_control("estimate", "");
    widget.explorer.dispatch_action(mle_explorer::ui::UiAction::Submit("scale".into(), "loss".into()));
    assert!(widget.get_sample().len() < 200_000);
    assert_eq!(widget.run_until_idle().explorer.session.scenario.format_setting("scale"), "loss");
}
