//! One trial with two outcomes.

use super::{Description, Distribution, Domain, Lesson, Moments, Parameter, Rng};
use crate::data::Support;
use rand::RngExt;

#[derive(Clone, Copy)]
pub struct Bernoulli;

impl Distribution for Bernoulli {
    fn get_description(&self) -> Description {
        Description {
            name: "bernoulli",
            title: "Bernoulli",
            density: "p^x (1 - p)^(1 - x)",
            parameters: vec![Parameter::new("p", "p", "probability", Domain::Probability, 0.3)],
            estimator: "The MLE is the fraction of successes, k/n.",
            loss_name: "log loss",
            lesson: Lesson::ScoreDecomposition,
        }
    }

    fn get_support(&self, _: &[f64]) -> Support {
        Support::Binary
    }

    fn compute_log_density(&self, params: &[f64], x: f64) -> f64 {
        let p = params[0];
        if x == 1.0 { p.ln() } else { (-p).ln_1p() }
    }

    fn compute_cdf(&self, params: &[f64], x: f64) -> f64 {
        let p = params[0];
        if x < 1.0 { 1.0 - p } else { 1.0 }
    }

    fn compute_moments(&self, params: &[f64]) -> Moments {
        let p = params[0];
        Moments { center: p, spread: (p * (1.0 - p)).sqrt() }
    }

    fn sample_into(&self, params: &[f64], rng: &mut Rng, values: &mut [f64]) {
        let p = params[0];
        values.fill_with(|| sample_trial(p, rng));
    }
}

pub fn sample_trial(p: f64, rng: &mut Rng) -> f64 {
    f64::from(rng.random::<f64>() < p)
}
