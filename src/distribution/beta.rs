//! The Beta distribution of a proportion.

use super::{Description, Distribution, Domain, Lesson, Moments, Parameter, Rng, fill_from_sampler};
use crate::data::Support;
use crate::numeric::special::{
    compute_ratio_divergence, compute_regularized_beta, compute_stirling_remainder, compute_xlogy,
};

#[derive(Clone, Copy)]
pub struct Beta;

impl Distribution for Beta {
    fn get_description(&self) -> Description {
        Description {
            name: "beta",
            title: "Beta",
            density: "x^(alpha - 1) (1 - x)^(beta - 1) / B(alpha, beta)",
            parameters: vec![
                Parameter::new("alpha", "α", "shape", Domain::Positive, 2.0),
                Parameter::new("beta", "β", "shape", Domain::Positive, 5.0),
            ],
            estimator: "The MLE has no closed form; it matches the averages of log x and log(1 − x).",
            loss_name: "negative log-likelihood",
            lesson: Lesson::None,
        }
    }

    fn get_support(&self, _: &[f64]) -> Support {
        Support::Unit
    }

    fn compute_log_density(&self, params: &[f64], x: f64) -> f64 {
        let (alpha, beta) = (params[0], params[1]);
        match x {
            0.0 => beta.ln() + compute_xlogy(alpha - 1.0, 0.0),
            1.0 => alpha.ln() + compute_xlogy(beta - 1.0, 0.0),
            _ => {
                compute_stirling_remainder(alpha) + compute_stirling_remainder(beta)
                    - compute_stirling_remainder(alpha + beta)
                    - (x * (1.0 - x)).ln()
                    - compute_divergence(alpha, beta, x)
            }
        }
    }

    fn compute_cdf(&self, params: &[f64], x: f64) -> f64 {
        let (alpha, beta) = (params[0], params[1]);
        compute_regularized_beta(alpha, beta, x)
    }

    fn compute_moments(&self, params: &[f64]) -> Moments {
        let (alpha, beta) = (params[0], params[1]);
        let total = alpha + beta;
        Moments { center: alpha / total, spread: (alpha / total * (beta / total) / (total + 1.0)).sqrt() }
    }

    fn sample_into(&self, params: &[f64], rng: &mut Rng, values: &mut [f64]) {
        let (alpha, beta) = (params[0], params[1]);
        fill_from_sampler(values, rng, rand_distr::Beta::new(alpha, beta));
    }

    fn get_stable_kernel(&self, params: &[f64]) -> Option<&'static str> {
        let (alpha, beta) = (params[0], params[1]);
        // Stirling's series, with the large terms cancelled algebraically.
        (alpha.min(beta) > 1e6).then_some(
            "sqrt(alpha beta/(alpha + beta)) \
             exp(-alpha (x (alpha + beta)/alpha - 1 - log(x (alpha + beta)/alpha))) \
             exp(-beta ((1 - x) (alpha + beta)/beta - 1 - log((1 - x) (alpha + beta)/beta)))",
        )
    }
}

/// How far `α ln x + β ln(1 − x)` is below its maximum over x.
pub fn compute_divergence(alpha: f64, beta: f64, x: f64) -> f64 {
    alpha * compute_ratio_divergence(x, alpha / (alpha + beta))
        + beta * compute_ratio_divergence(1.0 - x, beta / (alpha + beta))
}
