//! Counts of independent events.

use super::{Description, Distribution, Domain, Lesson, Moments, Parameter, Rng, fill_from_sampler};
use crate::data::Support;
use crate::numeric::special::{compute_ratio_divergence, compute_regularized_gamma, compute_stirling_remainder};

#[derive(Clone, Copy)]
pub struct Poisson;

impl Distribution for Poisson {
    fn get_description(&self) -> Description {
        Description {
            name: "poisson",
            title: "Poisson",
            density: "lambda^x exp(-lambda) / x!",
            parameters: vec![Parameter::new("lambda", "λ", "rate", Domain::NonNegative, 3.0)],
            estimator: "The MLE is the sample mean.",
            loss_name: "Poisson loss",
            lesson: Lesson::None,
        }
    }

    fn get_support(&self, _: &[f64]) -> Support {
        Support::COUNTS
    }

    fn compute_log_density(&self, params: &[f64], x: f64) -> f64 {
        let lambda = params[0];
        compute_saturated_log_density(x) - compute_divergence(x, lambda)
    }

    fn compute_cdf(&self, params: &[f64], x: f64) -> f64 {
        let lambda = params[0];
        1.0 - compute_regularized_gamma(x + 1.0, lambda)
    }

    fn compute_moments(&self, params: &[f64]) -> Moments {
        let lambda = params[0];
        Moments { center: lambda, spread: lambda.sqrt() }
    }

    fn sample_into(&self, params: &[f64], rng: &mut Rng, values: &mut [f64]) {
        let lambda = params[0];
        if lambda == 0.0 { values.fill(0.0) } else { fill_from_sampler(values, rng, rand_distr::Poisson::new(lambda)) }
    }

    fn get_stable_kernel(&self, params: &[f64]) -> Option<&'static str> {
        let lambda = params[0];
        (lambda > 1e6).then_some("exp(x - lambda) / (1 + (x - lambda)/lambda)^x")
    }
}

/// The log-probability of `count` at a mean equal to itself.
pub fn compute_saturated_log_density(count: f64) -> f64 {
    if count == 0.0 { 0.0 } else { compute_stirling_remainder(count) - count.ln() }
}

/// How far the log-probability of `count` at `mean` is below its saturated value.
pub fn compute_divergence(count: f64, mean: f64) -> f64 {
    if count == 0.0 { mean } else { count * compute_ratio_divergence(mean, count) }
}
