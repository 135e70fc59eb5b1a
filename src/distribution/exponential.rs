//! Waiting times at a constant rate.

use super::{Description, Distribution, Domain, Lesson, Moments, Parameter, Rng, fill_from_sampler};
use crate::data::Support;

#[derive(Clone, Copy)]
pub struct Exponential;

impl Distribution for Exponential {
    fn get_description(&self) -> Description {
        Description {
            name: "exponential",
            title: "Exponential",
            density: "rate exp(-rate x)",
            parameters: vec![Parameter::new("rate", "λ", "rate", Domain::Positive, 1.0)],
            estimator: "The MLE is 1 / the sample mean.",
            loss_name: "negative log-likelihood",
            lesson: Lesson::None,
        }
    }

    fn get_support(&self, _: &[f64]) -> Support {
        Support::NonNegative
    }

    fn compute_log_density(&self, params: &[f64], x: f64) -> f64 {
        let rate = params[0];
        rate.ln() - rate * x
    }

    fn compute_cdf(&self, params: &[f64], x: f64) -> f64 {
        let rate = params[0];
        -(-rate * x).exp_m1()
    }

    fn compute_moments(&self, params: &[f64]) -> Moments {
        let rate = params[0];
        Moments { center: 1.0 / rate, spread: 1.0 / rate }
    }

    fn sample_into(&self, params: &[f64], rng: &mut Rng, values: &mut [f64]) {
        let rate = params[0];
        fill_from_sampler(values, rng, rand_distr::Exp::new(rate));
    }
}
