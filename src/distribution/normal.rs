//! The Normal distribution, by its mean and standard deviation.

use super::{Description, Distribution, Domain, Lesson, Moments, Parameter, Rng};
use crate::data::Support;
use crate::numeric::special::{compute_normal_cdf, compute_normal_log_density};
use rand_distr::{Distribution as _, StandardNormal};

#[derive(Clone, Copy)]
pub struct Normal;

impl Distribution for Normal {
    fn get_description(&self) -> Description {
        Description {
            name: "normal",
            title: "Normal",
            density: "exp(-(x - mu)^2 / (2 sigma^2)) / (sigma sqrt(2 pi))",
            parameters: vec![
                Parameter::new("mu", "μ", "mean", Domain::Real, 0.0),
                Parameter {
                    known_when_sampled: true,
                    ..Parameter::new("sigma", "σ", "standard deviation", Domain::Positive, 1.0)
                },
            ],
            estimator: "The MLE of μ is the sample mean.",
            loss_name: "squared error",
            lesson: Lesson::BiasedVariance,
        }
    }

    fn get_support(&self, _: &[f64]) -> Support {
        Support::Real
    }

    fn compute_log_density(&self, params: &[f64], x: f64) -> f64 {
        let (mu, sigma) = (params[0], params[1]);
        compute_normal_log_density(x - mu, sigma)
    }

    fn compute_cdf(&self, params: &[f64], x: f64) -> f64 {
        let (mu, sigma) = (params[0], params[1]);
        compute_normal_cdf((x - mu) / sigma)
    }

    fn compute_moments(&self, params: &[f64]) -> Moments {
        let (mu, sigma) = (params[0], params[1]);
        Moments { center: mu, spread: sigma }
    }

    fn sample_into(&self, params: &[f64], rng: &mut Rng, values: &mut [f64]) {
        let (mu, sigma) = (params[0], params[1]);
        add_draws(mu, sigma, rng, values);
    }

    fn get_stable_kernel(&self, params: &[f64]) -> Option<&'static str> {
        let sigma = params[1];
        (!(1e-100..1e100).contains(&sigma)).then_some("exp(-((x - mu)/sigma)^2 / 2) / sigma")
    }
}

/// Adds a draw to each of `values`.
pub fn add_draws(mu: f64, sigma: f64, rng: &mut Rng, values: &mut [f64]) {
    // With a local generator of a type that no other caller passes, the sampler is inlined and
    // keeps its state in registers. That doubles its speed.
    let mut local_rng = rng.clone();
    for value in values {
        let z: f64 = StandardNormal.sample(&mut &mut local_rng);
        *value += mu + sigma * z;
    }
    *rng = local_rng;
}
