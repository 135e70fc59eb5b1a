//! A constant density from 0 to θ.

use super::{Description, Distribution, Domain, Lesson, Moments, Parameter, Regularity, Rng};
use crate::data::Support;
use rand::RngExt;

#[derive(Clone, Copy)]
pub struct Uniform;

impl Distribution for Uniform {
    fn get_description(&self) -> Description {
        Description {
            name: "uniform",
            title: "Uniform",
            density: "1/theta",
            parameters: vec![Parameter {
                regularity: Regularity::SupportBoundary,
                ..Parameter::new("theta", "θ", "upper end", Domain::Positive, 5.0)
            }],
            estimator: "The MLE is the largest value: any smaller θ makes that value impossible.",
            loss_name: "negative log-likelihood",
            lesson: Lesson::None,
        }
    }

    fn get_support(&self, _: &[f64]) -> Support {
        Support::NonNegative
    }

    fn compute_log_density(&self, params: &[f64], x: f64) -> f64 {
        let theta = params[0];
        if x <= theta { -theta.ln() } else { f64::NEG_INFINITY }
    }

    fn compute_cdf(&self, params: &[f64], x: f64) -> f64 {
        let theta = params[0];
        (x / theta).min(1.0)
    }

    fn compute_moments(&self, params: &[f64]) -> Moments {
        let theta = params[0];
        Moments { center: theta / 2.0, spread: theta / 12_f64.sqrt() }
    }

    fn sample_into(&self, params: &[f64], rng: &mut Rng, values: &mut [f64]) {
        let theta = params[0];
        values.fill_with(|| theta * rng.random::<f64>());
    }
}
