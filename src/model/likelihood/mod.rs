//! Likelihoods: a generic one for any distribution, and one tuned to each built-in model.

mod bernoulli;
mod beta;
mod binomial;
mod cauchy;
mod exponential;
mod gamma;
pub(super) mod generic;
pub mod generic_fit;
mod geometric;
mod information;
mod laplace;
pub(super) mod least_squares;
pub(super) mod logistic;
mod normal;
mod order_statistics;
mod poisson;
mod sorted;
mod sufficient;
mod uniform;
mod weibull;

use super::{Covariance, FitError, LinearPredictor, Parameter, ParameterMask, Params};
use crate::data::Observations;
use crate::numeric::Interval;
use crate::numeric::derivatives::Derivatives;
use crate::numeric::solve::Point;
use crate::optimize::{Resumable, Yielder};
use information::Information;

#[derive(Clone, Copy, PartialEq)]
pub enum Precision {
    /// From every observation.
    Exact,
    /// Accurate to a pixel, at a cost that does not grow with the sample.
    Approximate,
}

impl Precision {
    /// The precisions at which a search runs in turn. An approximation gives the exact search a close start.
    fn list_stages(self, has_approximation: bool) -> &'static [Precision] {
        match self {
            Precision::Exact if has_approximation => &[Precision::Approximate, Precision::Exact],
            Precision::Exact => &[Precision::Exact],
            Precision::Approximate => &[Precision::Approximate],
        }
    }
}

/// Which parameters vary, and how the likelihood is evaluated.
#[derive(Clone, Copy)]
pub struct FitOptions<'a> {
    pub parameters: &'a [Parameter],
    pub free: ParameterMask,
    pub precision: Precision,
    pub yielder: Yielder<'a>,
}

/// The maximum log-likelihood.
pub type Maximization<'a> = Resumable<'a, Result<f64, FitError>>;

/// A penalty on the parameter b at `index`: `((b − center) / scale)² / 2`, or `|b − center| / scale`.
#[derive(Clone, Copy)]
pub struct Penalty {
    pub index: usize,
    pub center: f64,
    pub scale: f64,
    pub is_absolute: bool,
}

impl Penalty {
    /// The negated penalty, which is a concave log-density up to a constant.
    pub fn compute_log_density(&self, value: f64) -> f64 {
        let z = (value - self.center) / self.scale;
        if self.is_absolute { -z.abs() } else { -0.5 * z * z }
    }

    /// The derivative of [`Penalty::compute_log_density`].
    pub fn compute_slope(&self, value: f64) -> f64 {
        let z = (value - self.center) / self.scale;
        -(if self.is_absolute { z.signum() } else { z }) / self.scale
    }
}

/// What a model keeps of a sample. Only the first two methods are required; the others have generic defaults.
pub trait Likelihood {
    /// Takes in the rows that it has not yet seen; `data` starts with those that it has. Dropping the result before
    /// it is ready leaves the likelihood unusable.
    fn add_observations<'a>(&'a mut self, data: Observations<'a>, yielder: Yielder<'a>) -> Resumable<'a, ()>;

    /// With all constants.
    fn compute_log_likelihood(&self, params: &Params, precision: Precision) -> f64;

    /// Of the log-likelihood in the free parameters, in their order.
    fn compute_derivatives(&self, params: &Params, options: &FitOptions) -> Derivatives {
        generic_fit::approximate_derivatives(
            &|params| self.compute_log_likelihood(params, options.precision),
            params,
            options,
        )
    }

    /// Moves the free parameters to the global maximum. One that approaches the supremum without limit becomes NaN.
    /// The default finds the local maximum uphill of `params`.
    fn find_maximum<'a>(&'a self, params: &'a mut Params, options: &'a FitOptions) -> Maximization<'a> {
        Resumable::from_future(generic_fit::maximize_locally(self, params, options))
    }

    /// Whether `find_maximum` can end at a maximum that is not the highest.
    fn has_local_search(&self) -> bool {
        false
    }

    /// The inverse of the observed information about the free parameters, at their maximum `params`. For the
    /// coefficients of a regression it equals the expected information, and `params` may be any values.
    fn compute_covariance(&self, params: &Params, options: &FitOptions) -> Covariance {
        generic_fit::invert_hessian(self, params, options)
    }

    /// As `find_maximum`, less `penalties`, if there is a direct method. Only coefficients are free.
    fn maximize_penalized(
        &self,
        _params: &mut Params,
        _free: ParameterMask,
        _penalties: &[Penalty],
    ) -> Option<Result<f64, FitError>> {
        None
    }

    /// Every notable local maximum of the log-likelihood less `penalty` in the first parameter, the others fixed, if
    /// there can be more than one. Without a penalty, `params` is the global maximum.
    fn find_local_maxima<'a>(
        &'a self,
        _params: &'a Params,
        _penalty: Option<Penalty>,
        _options: &'a FitOptions,
    ) -> Resumable<'a, Result<Vec<Point>, FitError>> {
        Resumable::Ready(Ok(Vec::new()))
    }

    /// The maximisers of the first parameter, if they form an interval.
    fn find_flat_maximum(&self) -> Option<Interval> {
        None
    }

    fn create_linear_predictor(&self, _params: &Params) -> LinearPredictor {
        LinearPredictor::from_coefficients(&[])
    }

    /// Whether [`Precision::Approximate`] differs from [`Precision::Exact`].
    fn has_approximation(&self) -> bool {
        false
    }

    /// Makes [`Precision::Approximate`] finer.
    fn refine_approximation(&mut self) {}
}

/// The parts of an iid model that have a generic form and tuned ones.
pub(super) trait LikelihoodFactory {
    fn create_likelihood(&self, params: &Params) -> Box<dyn Likelihood>;

    fn compute_asymptotic_covariance(&self, params: &Params, free: ParameterMask, sample_size: f64) -> Covariance;
}

/// A tuned likelihood for a distribution with at most two estimable parameters.
pub(super) trait FastPath {
    fn create_likelihood(&self, params: &Params) -> Box<dyn Likelihood>;

    /// The expected information in one observation.
    fn compute_information(&self, params: &Params) -> Information;
}

impl<T: FastPath> LikelihoodFactory for T {
    fn create_likelihood(&self, params: &Params) -> Box<dyn Likelihood> {
        FastPath::create_likelihood(self, params)
    }

    fn compute_asymptotic_covariance(&self, params: &Params, free: ParameterMask, sample_size: f64) -> Covariance {
        self.compute_information(params).multiply_by(sample_size).to_covariance(free)
    }
}
