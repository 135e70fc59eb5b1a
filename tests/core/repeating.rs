//! Repeated experiments against exact theory, to within four Monte Carlo standard errors.

use crate::support::{Widget, assert_close, get_number_at};
use mle_explorer::inference::simulation::Simulation;
use mle_explorer::model::list_models;
use mle_explorer::session::api;
use mle_explorer::session::report::RepeatResult;
use mle_explorer::task::Deadline;
use statrs::distribution::{Binomial, Discrete};

fn run_simulation(model: &str, params: &str, size: usize, replicates: usize) -> (Simulation, serde_json::Value) {
    let scenario = api::create_scenario(model, params, "", 7).unwrap();
    let (mut simulation, target) =
        api::create_simulation(scenario, &size.to_string(), &replicates.to_string()).unwrap();
    simulation.run_until(target, &Deadline::NEVER);
    let result = serde_json::to_value(RepeatResult::from_simulation(&simulation)).unwrap();
    (simulation, result)
}

#[test]
fn the_variance_of_five_averages_four_fifths_of_the_truth() {
    let (simulation, result) = run_simulation("normal", "sigma=3", 5, 40_000);
    assert_close(
        get_number_at(&result, "/mean/sigma").powi(2) + get_number_at(&result, "/sd/sigma").powi(2),
        0.8 * 9.0,
        0.11,
    );
    assert_close(simulation.variances.as_ref().unwrap().biased.moments.mean, 0.8 * 9.0, 0.11);
    assert_close(simulation.variances.as_ref().unwrap().unbiased.moments.mean, 9.0, 0.13);
}

#[test]
fn the_largest_of_four_averages_four_fifths_of_theta() {
    let (_, result) = run_simulation("uniform", "theta=5", 4, 40_000);
    assert_close(get_number_at(&result, "/mean/theta"), 4.0, 0.017);
    assert_eq!(get_number_at(&result, "/coverage/wald/theta"), 0.0);
    assert_close(get_number_at(&result, "/coverage/profile/theta"), 0.95, 0.0044);
}

#[test]
fn coin_coverage_matches_enumeration() {
    for (p, n) in [(0.03_f64, 30), (0.3, 10)] {
        let (_, result) = run_simulation("bernoulli", &format!("p={p}"), n, 40_000);
        let log = |p: f64, k: u64| Binomial::new(p, n as u64).unwrap().ln_pmf(k);
        let fraction = |covers: &dyn Fn(f64, u64) -> bool| -> f64 {
            (0..=n as u64).filter(|&k| covers(k as f64 / n as f64, k)).map(|k| log(p, k).exp()).sum()
        };
        let wald = fraction(&|estimate, _| {
            (estimate - p).abs() <= 1.959_964 * (estimate * (1.0 - estimate) / n as f64).sqrt()
        });
        assert_close(get_number_at(&result, "/coverage/wald/p"), wald, 0.01);
        assert_close(
            get_number_at(&result, "/coverage/profile/p"),
            fraction(&|estimate, k| log(estimate, k) - log(p, k) <= 1.920_729),
            0.006,
        );
    }
}

#[test]
fn every_model_covers_about_95_percent_in_large_samples() {
    for model in list_models() {
        for coverage in
            run_simulation(model.get_name(), "", 150, 600).1["coverage"]["profile"].as_object().unwrap().values()
        {
            assert_close(coverage.as_f64().unwrap(), 0.95, 0.04);
        }
    }
}

#[test]
fn replicates_with_no_estimate_are_counted() {
    let (_, result) = run_simulation("normal", "", 1, 50);
    assert!(
        result["withoutEstimate"] == 50 && result["mean"]["mu"].is_null() && result["coverage"]["profile"]["mu"] == 0.0
    );
}

#[test]
fn the_tab_samples_from_the_fit_of_own_data_and_obeys_stop() {
    let mut widget = Widget::new(&[("example", "cars"), ("tab", "repeat")]);
    widget.dispatch_control("repeat", "100");
    assert!(widget.advance_frame() && widget.advance_frame());
    widget.use_control("stop", "").assert_shows_text("4 samples of 50 draws from the model fitted to your data");
    widget.use_control("repeat", "1").assert_shows_text("5 samples");
}

#[test]
fn a_finished_run_outlives_a_change_of_parameter_and_clear_starts_other_samples() {
    let mut widget = Widget::new(&[
        ("model", "normal"),
        ("known", ""),
        ("sample-size", "300"),
        ("animate", "off"),
        ("tab", "repeat"),
    ]);
    widget.use_control("repeat", "10000").dispatch_control("focus", "sigma");
    assert!(!widget.advance_frame());
    let first = widget.assert_shows_text("10,000 samples").get_text();
    assert_ne!(widget.use_control("clear-repeats", "").use_control("repeat", "10000").get_text(), first);
}

#[test]
fn with_a_known_mean_the_mle_of_the_variance_is_unbiased() {
    let scenario = api::create_scenario("normal", "sigma=3", "mu=0", 7).unwrap();
    let (mut simulation, target) = api::create_simulation(scenario, "5", "40000").unwrap();
    simulation.run_until(target, &Deadline::NEVER);
    assert_close(simulation.variances.as_ref().unwrap().biased.moments.mean, 9.0, 0.12);
    assert_close(simulation.variances.as_ref().unwrap().unbiased.moments.mean, 9.0 * 5.0 / 4.0, 0.15);
}
