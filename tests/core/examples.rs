//! The numbers of each worked example, worked out here from the textbook formulas.

use crate::support::{Widget, assert_close};
use mle_explorer::state::examples;
use mle_explorer::ui::node::NodeKind;
use statrs::distribution::{Continuous, Normal};

fn compute_normal_likelihoods(points: &[f64], candidates: &[(f64, f64)]) -> Vec<f64> {
    candidates
        .iter()
        .map(|&(mu, sigma)| points.iter().map(|&x| Normal::new(mu, sigma).unwrap().pdf(x)).product())
        .collect()
}

#[test]
fn candidates_have_the_likelihoods_and_winners_of_the_lessons() {
    let coins = [0.7_f64, 0.5, 0.3].map(|p| p.powi(8) * (1.0 - p).powi(2)).to_vec();
    for (name, likelihoods, verdict) in [
        ("popcorn", vec![0.8, 0.3, 0.02], "is “A movie”"),
        ("three-coins", coins, "0.005188"),
        ("two-bells", compute_normal_likelihoods(&[1.0, -1.0], &[(10.0, 1.0), (2.0, 1.0)]), "B wins"),
        (
            "two-points-mean",
            compute_normal_likelihoods(&[1.0, -1.0], &[(-1.0, 1.0), (0.0, 1.0), (1.0, 1.0)]),
            "B wins. That is the MLE",
        ),
        (
            "two-points-spread",
            compute_normal_likelihoods(&[1.0, -1.0], &[(0.0, 0.5), (0.0, 1.0), (0.0, 2.0)]),
            "B wins. That is the MLE",
        ),
        (
            "four-points",
            compute_normal_likelihoods(&[-1.0, 0.0, 1.0, 2.0], &[(0.0, 1.0), (1.25, 0.71), (0.5, 1.11803)]),
            "C wins. That is the MLE",
        ),
        ("wide-or-near", compute_normal_likelihoods(&[-1.0, 2.0], &[(0.0, 2.0), (1.0, 1.0)]), "Wide wins"),
    ] {
        let mut widget = Widget::from_example(name);
        for (index, likelihood) in likelihoods.into_iter().enumerate() {
            assert_close(widget.get_number(&format!("/candidates/{index}/logLikelihood")), likelihood.ln(), 1e-10);
        }
        widget.assert_shows_text(verdict);
    }
    Widget::from_example("three-lines").assert_shows_text("Line 1 wins");
}

#[test]
fn estimates_are_those_of_the_lessons_and_the_literature() {
    for (name, n, parameter, expected) in [
        ("fifteen-of-twenty", 20, "p", 0.75),
        ("marbles", 5, "p", 0.8),
        ("five-flips", 5, "p", 0.8),
        ("six-flips", 6, "p", 4.0 / 6.0),
        ("underflow", 2, "p", 0.5),
        ("more-data", 100, "p", 0.8),
        ("heights", 10, "mu", 68.442),
        ("heights", 10, "sigma", 2.954),
        ("three-five-seven", 3, "sigma", (8.0_f64 / 3.0).sqrt()),
        ("outlier", 7, "mu", 42.1 / 7.0),
        ("two-peaks", 9, "location", 0.182),
        ("horse-kicks", 200, "lambda", 0.61),
        ("michelson", 100, "mu", 852.4),
        ("cars", 50, "slope", 3.9324),
        ("challenger", 23, "slope", -0.2322),
    ] {
        let mut widget = Widget::from_example(name);
        assert_eq!(widget.get_sample().len(), n, "{name}");
        assert_close(widget.get_number(&format!("/estimate/{parameter}")), expected, 5e-4);
    }
}

#[test]
fn every_example_opens_cleanly_with_a_prompt() {
    assert!(examples::list_examples().len() >= 30);
    for example in examples::list_examples() {
        let mut widget = Widget::from_example(example.name);
        assert_eq!(widget.get_alerts(), "", "{}", example.name);
        assert!(
            widget.list_nodes().iter().any(|item| item.kind == NodeKind::Prompt && !item.label.is_empty()),
            "{}",
            example.name
        );
    }
}

#[test]
fn degree_nine_overfits_and_both_penalties_tame_it() {
    let fresh_score = |name: &str| -> f64 {
        let text = Widget::from_example(name).use_control("tab", "validation").get_text();
        text.split("per training point, and ≈ ")
            .nth(1)
            .unwrap()
            .split(' ')
            .next()
            .unwrap()
            .replace('−', "-")
            .replace(',', "")
            .parse()
            .unwrap()
    };
    assert!(
        fresh_score("overfitting") < fresh_score("ridge") - 1.0
            && fresh_score("overfitting") < fresh_score("lasso") - 1.0
    );
}
