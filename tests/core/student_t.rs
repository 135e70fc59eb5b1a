//! A three-parameter distribution that is not in the registry, written as any new one would be.

use mle_explorer::data::Support;
use mle_explorer::distribution::{Description, Distribution, Domain, Lesson, Moments, Parameter, Rng};
use mle_explorer::numeric::special::{HALF_LOG_TAU, compute_regularized_beta, compute_stirling_remainder};
use rand::RngExt;

#[derive(Clone, Copy)]
pub struct StudentT;

impl Distribution for StudentT {
    fn get_description(&self) -> Description {
        Description {
            name: "student",
            title: "Student’s t",
            density: "Gamma((df + 1)/2) / (Gamma(df/2) sqrt(pi df) scale) / (1 + ((x - location)/scale)^2/df)^((df + 1)/2)",
            parameters: vec![
                Parameter::new("location", "m", "location", Domain::Real, 0.0),
                Parameter::new("scale", "s", "scale", Domain::Positive, 1.0),
                Parameter::new("df", "ν", "degrees of freedom", Domain::Positive, 2.0),
            ],
            estimator: "The MLE has no closed form.",
            loss_name: "negative log-likelihood",
            lesson: Lesson::None,
        }
    }

    fn get_support(&self, _: &[f64]) -> Support {
        Support::Real
    }

    fn compute_log_density(&self, params: &[f64], x: f64) -> f64 {
        let (z, scale, df) = ((x - params[0]) / params[1], params[1], params[2]);
        // An interval's search can reach any df, so the large terms of the two log-gammas are cancelled algebraically.
        let remainder = compute_stirling_remainder(df / 2.0) - compute_stirling_remainder((df + 1.0) / 2.0);
        let log_normalizer = (df + 1.0) / 2.0 * df.recip().ln_1p() - 0.5 + remainder - HALF_LOG_TAU - scale.ln();
        log_normalizer - (df + 1.0) / 2.0 * (z * z / df).ln_1p()
    }

    fn compute_cdf(&self, params: &[f64], x: f64) -> f64 {
        let (z, df) = ((x - params[0]) / params[1], params[2]);
        let tail = compute_regularized_beta(df / 2.0, 0.5, df / (df + z * z)) / 2.0;
        if z < 0.0 { tail } else { 1.0 - tail }
    }

    fn compute_moments(&self, params: &[f64]) -> Moments {
        Moments { center: params[0], spread: params[1] * (1.0 + 1.0 / params[2]) }
    }

    fn sample_into(&self, params: &[f64], rng: &mut Rng, values: &mut [f64]) {
        let sampler = rand_distr::StudentT::new(params[2]).expect("df must be positive");
        values.fill_with(|| params[0] + params[1] * rng.sample(sampler));
    }
}
