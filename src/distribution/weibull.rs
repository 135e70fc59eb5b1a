//! The Weibull distribution of a lifetime.

use super::{Description, Distribution, Domain, Lesson, Moments, Parameter, Rng, fill_from_sampler};
use crate::data::Support;
use crate::numeric::special::{compute_log_ratio, compute_xlogy};

#[derive(Clone, Copy)]
pub struct Weibull;

impl Distribution for Weibull {
    fn get_description(&self) -> Description {
        Description {
            name: "weibull",
            title: "Weibull",
            density: "(shape/scale) (x/scale)^(shape - 1) exp(-(x/scale)^shape)",
            parameters: vec![
                Parameter::new("shape", "k", "shape", Domain::Positive, 1.5),
                Parameter::new("scale", "s", "scale", Domain::Positive, 1.0),
            ],
            estimator: "The MLE has no closed form; it is found by climbing the likelihood.",
            loss_name: "negative log-likelihood",
            lesson: Lesson::None,
        }
    }

    fn get_support(&self, _: &[f64]) -> Support {
        Support::NonNegative
    }

    fn compute_log_density(&self, params: &[f64], x: f64) -> f64 {
        let (shape, scale) = (params[0], params[1]);
        (shape / scale).ln() + compute_xlogy(shape - 1.0, x / scale) - (shape * compute_log_ratio(x, scale)).exp()
    }

    fn compute_cdf(&self, params: &[f64], x: f64) -> f64 {
        let (shape, scale) = (params[0], params[1]);
        -(-(shape * compute_log_ratio(x, scale)).exp()).exp_m1()
    }

    fn compute_moments(&self, params: &[f64]) -> Moments {
        let (shape, scale) = (params[0], params[1]);
        let [log_first, log_second] = [1.0, 2.0].map(|order| libm::lgamma(1.0 + order / shape));
        let variation = if shape > 1e4 { 1.28 / shape } else { ((log_second - 2.0 * log_first).exp() - 1.0).sqrt() };
        let mean = scale * log_first.exp();
        Moments { center: mean, spread: mean * variation }
    }

    fn sample_into(&self, params: &[f64], rng: &mut Rng, values: &mut [f64]) {
        let (shape, scale) = (params[0], params[1]);
        fill_from_sampler(values, rng, rand_distr::Weibull::new(scale, shape));
    }
}
