//! Failures before the first success.

use super::{Description, Distribution, Domain, Lesson, Moments, Parameter, Rng};
use crate::data::Support;
use rand::RngExt;
use rand_distr::Exp1;

#[derive(Clone, Copy)]
pub struct Geometric;

impl Distribution for Geometric {
    fn get_description(&self) -> Description {
        Description {
            name: "geometric",
            title: "Geometric",
            density: "p (1 - p)^x",
            parameters: vec![Parameter::new("p", "p", "probability", Domain::PositiveProbability, 0.3)],
            estimator: "The MLE is 1 / (1 + the mean number of failures).",
            loss_name: "negative log-likelihood",
            lesson: Lesson::None,
        }
    }

    fn get_support(&self, _: &[f64]) -> Support {
        Support::COUNTS
    }

    fn compute_log_density(&self, params: &[f64], x: f64) -> f64 {
        let p = params[0];
        p.ln() + if x == 0.0 { 0.0 } else { x * (-p).ln_1p() }
    }

    fn compute_cdf(&self, params: &[f64], x: f64) -> f64 {
        let p = params[0];
        -((x + 1.0) * (-p).ln_1p()).exp_m1()
    }

    fn compute_moments(&self, params: &[f64]) -> Moments {
        let p = params[0];
        Moments { center: (1.0 - p) / p, spread: (1.0 - p).sqrt() / p }
    }

    fn sample_into(&self, params: &[f64], rng: &mut Rng, values: &mut [f64]) {
        let p = params[0];
        let rate = -(-p).ln_1p();
        values.fill_with(|| (rng.sample::<f64, _>(Exp1) / rate).floor());
    }
}
