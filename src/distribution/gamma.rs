//! The Gamma distribution, by its shape and rate.

use super::{Description, Distribution, Domain, Lesson, Moments, Parameter, Rng, fill_from_sampler};
use crate::data::Support;
use crate::numeric::special::{
    compute_ratio_divergence, compute_regularized_gamma, compute_stirling_remainder, compute_xlogy,
};

#[derive(Clone, Copy)]
pub struct Gamma;

impl Distribution for Gamma {
    fn get_description(&self) -> Description {
        Description {
            name: "gamma",
            title: "Gamma",
            density: "rate^shape x^(shape - 1) exp(-rate x) / Gamma(shape)",
            parameters: vec![
                Parameter::new("shape", "k", "shape", Domain::Positive, 2.0),
                Parameter::new("rate", "λ", "rate", Domain::Positive, 1.0),
            ],
            estimator: "The MLE has no closed form, but its k/λ equals the sample mean.",
            loss_name: "negative log-likelihood",
            lesson: Lesson::None,
        }
    }

    fn get_support(&self, _: &[f64]) -> Support {
        Support::NonNegative
    }

    fn compute_log_density(&self, params: &[f64], x: f64) -> f64 {
        let (shape, rate) = (params[0], params[1]);
        if x == 0.0 {
            rate.ln() + compute_xlogy(shape - 1.0, 0.0)
        } else {
            compute_stirling_remainder(shape) - x.ln() - shape * compute_ratio_divergence(x, shape / rate)
        }
    }

    fn compute_cdf(&self, params: &[f64], x: f64) -> f64 {
        let (shape, rate) = (params[0], params[1]);
        compute_regularized_gamma(shape, rate * x)
    }

    fn compute_moments(&self, params: &[f64]) -> Moments {
        let (shape, rate) = (params[0], params[1]);
        Moments { center: shape / rate, spread: shape.sqrt() / rate }
    }

    fn sample_into(&self, params: &[f64], rng: &mut Rng, values: &mut [f64]) {
        let (shape, rate) = (params[0], params[1]);
        fill_from_sampler(values, rng, rand_distr::Gamma::new(shape, 1.0 / rate));
    }

    fn get_stable_kernel(&self, params: &[f64]) -> Option<&'static str> {
        let shape = params[0];
        // Stirling's series, with the large terms cancelled algebraically.
        (shape > 1e6).then_some("sqrt(shape) exp(-1/(12 shape) - shape (x rate/shape - 1 - log(x rate/shape)))")
    }
}
