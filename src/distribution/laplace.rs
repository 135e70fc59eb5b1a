//! The double exponential distribution.

use super::{Description, Distribution, Domain, Lesson, Moments, Parameter, Regularity, Rng};
use crate::data::Support;
use rand::RngExt;
use rand_distr::Exp1;

#[derive(Clone, Copy)]
pub struct Laplace;

impl Distribution for Laplace {
    fn get_description(&self) -> Description {
        Description {
            name: "laplace",
            title: "Laplace",
            density: "exp(-abs(x - location) / scale) / (2 scale)",
            parameters: vec![
                Parameter {
                    regularity: Regularity::NonDifferentiable,
                    ..Parameter::new("location", "m", "location", Domain::Real, 0.0)
                },
                Parameter::new("scale", "s", "scale", Domain::Positive, 1.0),
            ],
            estimator: "The MLE of the location is the median, which an outlier hardly moves.",
            loss_name: "absolute error",
            lesson: Lesson::None,
        }
    }

    fn get_support(&self, _: &[f64]) -> Support {
        Support::Real
    }

    fn compute_log_density(&self, params: &[f64], x: f64) -> f64 {
        let (location, scale) = (params[0], params[1]);
        -(2.0 * scale).ln() - (x - location).abs() / scale
    }

    fn compute_cdf(&self, params: &[f64], x: f64) -> f64 {
        let (location, scale) = (params[0], params[1]);
        let tail = 0.5 * (-(x - location).abs() / scale).exp();
        if x < location { tail } else { 1.0 - tail }
    }

    fn compute_moments(&self, params: &[f64]) -> Moments {
        let (location, scale) = (params[0], params[1]);
        Moments { center: location, spread: scale * 2_f64.sqrt() }
    }

    fn sample_into(&self, params: &[f64], rng: &mut Rng, values: &mut [f64]) {
        let (location, scale) = (params[0], params[1]);
        values.fill_with(|| location + rng.sample::<f64, _>(Exp1) * if rng.random() { scale } else { -scale });
    }
}
