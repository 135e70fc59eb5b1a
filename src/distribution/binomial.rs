//! Successes in a known number of trials.
//!
//! They are two Poisson counts, of successes and of failures, given their total. That form is accurate for any total.

use super::poisson;
use super::{Description, Distribution, Domain, Lesson, Moments, Parameter, Rng, fill_from_sampler};
use crate::data::Support;
use crate::numeric::Interval;
use crate::numeric::special::compute_regularized_beta;
use rand_distr::Distribution as _;

#[derive(Clone, Copy)]
pub struct Binomial;

impl Distribution for Binomial {
    fn get_description(&self) -> Description {
        Description {
            name: "binomial",
            title: "Binomial",
            density: "choose(trials, x) p^x (1 - p)^(trials - x)",
            parameters: vec![
                Parameter::new("p", "p", "probability", Domain::Probability, 0.3),
                Parameter::new("trials", "m", "trials", Domain::Whole(Interval::new(1.0, 1e9)), 10.0),
            ],
            estimator: "The MLE is the share of all trials that succeeded.",
            loss_name: "log loss",
            lesson: Lesson::None,
        }
    }

    fn get_support(&self, params: &[f64]) -> Support {
        let trials = params[1];
        Support::Counts { most: trials }
    }

    fn compute_log_density(&self, params: &[f64], x: f64) -> f64 {
        let (p, trials) = (params[0], params[1]);
        compute_saturated_log_density(x, trials) - compute_divergence(x, trials * p, trials * (1.0 - p), trials)
    }

    fn compute_cdf(&self, params: &[f64], x: f64) -> f64 {
        let (p, trials) = (params[0], params[1]);
        if x < trials { compute_regularized_beta(trials - x, x + 1.0, 1.0 - p) } else { 1.0 }
    }

    fn compute_moments(&self, params: &[f64]) -> Moments {
        let (p, trials) = (params[0], params[1]);
        Moments { center: trials * p, spread: (trials * p * (1.0 - p)).sqrt() }
    }

    fn sample_into(&self, params: &[f64], rng: &mut Rng, values: &mut [f64]) {
        let (p, trials) = (params[0], params[1]);
        let sampler = rand_distr::Binomial::new(trials as u64, p).map(|sampler| sampler.map(|count| count as f64));
        fill_from_sampler(values, rng, sampler);
    }
}

/// The log-probability of `x` at p = x / trials.
pub fn compute_saturated_log_density(x: f64, trials: f64) -> f64 {
    poisson::compute_saturated_log_density(x) + poisson::compute_saturated_log_density(trials - x)
        - poisson::compute_saturated_log_density(trials)
}

/// How far the log-probability of `x` is below its saturated value.
pub fn compute_divergence(x: f64, expected_successes: f64, expected_failures: f64, trials: f64) -> f64 {
    poisson::compute_divergence(x, expected_successes) + poisson::compute_divergence(trials - x, expected_failures)
}
