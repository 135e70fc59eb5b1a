//! Families of distributions, one to a file. Models and priors are built on them.

pub mod bernoulli;
pub mod beta;
pub mod binomial;
pub mod cauchy;
pub mod exponential;
pub mod gamma;
pub mod geometric;
pub mod laplace;
mod moment_matching;
pub mod normal;
mod parameter;
mod params;
pub mod poisson;
pub mod uniform;
pub mod weibull;

pub use moment_matching::match_moments;
pub use parameter::{Domain, Parameter, ParameterMask, Regularity};
pub use params::Params;

use crate::data::Support;

/// A generator whose output is fixed by its definition, so a seed gives the same sample in every release.
pub type Rng = rand::rngs::Xoshiro256PlusPlus;

/// A family of distributions of one value. `params` has one value in its domain for each parameter.
pub trait Distribution {
    fn get_description(&self) -> Description;

    fn get_support(&self, params: &[f64]) -> Support;

    /// The logarithm of [`Description::density`] at an `x` in the support. It must be accurate at extreme `params`.
    fn compute_log_density(&self, params: &[f64], x: f64) -> f64;

    /// The probability of a value of at most `x`, which is in the support.
    fn compute_cdf(&self, params: &[f64], x: f64) -> f64;

    fn compute_moments(&self, params: &[f64]) -> Moments;

    /// Fills `values`, which are 0 on entry, with draws that are the same however they are split between calls.
    /// The draws of a seed are a stored format.
    fn sample_into(&self, params: &[f64], rng: &mut Rng, values: &mut [f64]);

    /// A formula proportional to the density near `params`, for exported programs. It is needed only where the
    /// logarithm of [`Description::density`] would overflow or lose its digits.
    fn get_stable_kernel(&self, _params: &[f64]) -> Option<&'static str> {
        None
    }
}

pub struct Description {
    /// The identifier in attributes and states.
    pub name: &'static str,
    pub title: &'static str,
    /// The density or probability of `x`, in the formula language and the parameters' names. The screen formula,
    /// the exported code and the generic derivatives all come from it.
    pub density: &'static str,
    pub parameters: Vec<Parameter>,
    /// A sentence on what the MLE is.
    pub estimator: &'static str,
    /// The name of the negative log-likelihood in machine learning.
    pub loss_name: &'static str,
    pub lesson: Lesson,
}

/// The mean and the standard deviation, or a typical value and a typical distance from it where those do not exist.
#[derive(Clone, Copy, Debug)]
pub struct Moments {
    pub center: f64,
    pub spread: f64,
}

/// Something that the widget teaches for one family alone.
#[derive(Clone, Copy, PartialEq)]
pub enum Lesson {
    None,
    /// The score is k/p − (n − k)/(1 − p).
    ScoreDecomposition,
    /// The MLE of the variance divides by n, not n − 1.
    BiasedVariance,
}

/// Fills `values` from `sampler`, or with NaN if its parameters were rejected.
fn fill_from_sampler<E>(values: &mut [f64], rng: &mut Rng, sampler: Result<impl rand_distr::Distribution<f64>, E>) {
    match sampler {
        Ok(sampler) => values.fill_with(|| sampler.sample(rng)),
        Err(_) => values.fill(f64::NAN),
    }
}
