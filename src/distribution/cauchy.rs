//! The Cauchy distribution, whose tails are too heavy for a mean.

use super::{Description, Distribution, Domain, Lesson, Moments, Parameter, Rng};
use crate::data::Support;
use rand::RngExt;
use rand_distr::StandardNormal;
use std::f64::consts::PI;

#[derive(Clone, Copy)]
pub struct Cauchy;

impl Distribution for Cauchy {
    fn get_description(&self) -> Description {
        Description {
            name: "cauchy",
            title: "Cauchy",
            density: "1 / (pi scale (1 + ((x - location)/scale)^2))",
            parameters: vec![
                Parameter::new("location", "m", "location", Domain::Real, 0.0),
                Parameter::new("scale", "s", "scale", Domain::Positive, 1.0),
            ],
            estimator: "The MLE has no closed form; it is the highest of what may be several peaks.",
            loss_name: "Cauchy loss",
            lesson: Lesson::None,
        }
    }

    fn get_support(&self, _: &[f64]) -> Support {
        Support::Real
    }

    fn compute_log_density(&self, params: &[f64], x: f64) -> f64 {
        let (location, scale) = (params[0], params[1]);
        -(PI * scale).ln() - compute_loss(x - location, scale)
    }

    fn compute_cdf(&self, params: &[f64], x: f64) -> f64 {
        let (location, scale) = (params[0], params[1]);
        scale.atan2(location - x) / PI
    }

    fn compute_moments(&self, params: &[f64]) -> Moments {
        let (location, scale) = (params[0], params[1]);
        Moments { center: location, spread: 2.5 * scale }
    }

    fn sample_into(&self, params: &[f64], rng: &mut Rng, values: &mut [f64]) {
        let (location, scale) = (params[0], params[1]);
        // The ratio of two independent standard Normal draws is standard Cauchy.
        let mut sample_normal = || rng.sample::<f64, _>(StandardNormal);
        values.fill_with(|| location + scale * (sample_normal() / sample_normal()));
    }
}

/// ln(1 + z²) for z = distance / scale, even where z² overflows.
pub fn compute_loss(distance: f64, scale: f64) -> f64 {
    let square = (distance / scale).powi(2);
    if square < 1e300 { (1.0 + square).ln() } else { 2.0 * (distance.abs().ln() - scale.ln()) }
}
