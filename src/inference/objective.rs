//! A likelihood together with the choice of which parameters are free.

use crate::model::{Domain, FitError, FitOptions, Likelihood, Model, ParameterMask, Params, Precision};
use crate::optimize::{Resumable, Yielder};
use crate::task::{ReplayLog, ReplayMemo};

/// The outcome of one call to [`Objective::find_maximum`].
#[derive(Clone)]
pub struct SearchStep {
    params: Params,
    log_likelihood: Result<f64, FitError>,
}

pub type SearchLog = ReplayLog<SearchStep>;
/// For a value that takes many maximisations, by an objective [`Objective::with_log`].
pub type SearchMemo<K, V> = ReplayMemo<K, V, SearchStep>;

#[derive(Clone, Copy)]
pub struct Objective<'a> {
    pub model: &'a dyn Model,
    pub likelihood: &'a dyn Likelihood,
    pub sample_size: usize,
    pub free: ParameterMask,
    pub precision: Precision,
    pub log: Option<&'a SearchLog>,
}

/// Infinities of both signs meet only where the data are impossible, so NaN becomes −∞.
fn replace_nan(log_likelihood: f64) -> f64 {
    log_likelihood.max(f64::NEG_INFINITY)
}

impl<'a> Objective<'a> {
    #[inline(always)]
    pub fn get_fit_options<'b>(&self, yielder: Yielder<'b>) -> FitOptions<'b>
    where
        'a: 'b,
    {
        FitOptions { parameters: self.model.get_parameters(), free: self.free, precision: self.precision, yielder }
    }

    pub fn to_approximate(self) -> Self {
        Objective { precision: Precision::Approximate, ..self }
    }

    pub fn with_log(self, log: &'a SearchLog) -> Self {
        Objective { log: Some(log), ..self }
    }

    pub fn with_fixed_parameter(self, index: usize) -> Self {
        Objective { free: self.free.without_index(index), ..self }
    }

    pub fn get_domain(&self, index: usize) -> Domain {
        self.model.get_parameters()[index].domain
    }

    pub fn compute_log_likelihood(&self, params: &Params) -> f64 {
        if self.sample_size == 0 {
            0.0
        } else {
            replace_nan(self.likelihood.compute_log_likelihood(params, self.precision))
        }
    }

    #[inline(always)]
    fn start_maximization<'b>(
        &'b self,
        params: &'b mut Params,
        options: &'b FitOptions,
    ) -> Resumable<'b, Result<f64, FitError>> {
        if self.free == ParameterMask::NONE || self.sample_size == 0 {
            return Resumable::Ready(Ok(self.compute_log_likelihood(params)));
        }
        self.likelihood.find_maximum(params, options)
    }

    /// Moves the free parameters to the global maximum, and gives the log-likelihood there.
    pub fn find_maximum(&self, params: &mut Params) -> Result<f64, FitError> {
        let options = self.get_fit_options(Yielder::NEVER);
        let search = |params: &mut Params| self.start_maximization(params, &options).wait_for_result().map(replace_nan);
        let Some(log) = self.log.filter(|_| !self.free.is_empty()) else { return search(params) };
        let step = log.run_step(self.likelihood.has_local_search(), || SearchStep {
            log_likelihood: search(params),
            params: params.clone(),
        });
        let SearchStep { params: maximizer, log_likelihood } = step.ok_or(FitError::NotConverged)?;
        *params = maximizer;
        log_likelihood
    }

    pub(super) async fn maximize_async(&self, params: &mut Params, yielder: Yielder<'_>) -> Result<f64, FitError> {
        self.start_maximization(params, &self.get_fit_options(yielder)).await.map(replace_nan)
    }

    /// The maximum log-likelihood with one parameter at `value`; NaN where there is no maximum.
    pub fn compute_profile(&self, start: &Params, index: usize, value: f64) -> f64 {
        self.with_fixed_parameter(index)
            .find_maximum(&mut self.clamp_parameter(start, index, value))
            .unwrap_or(f64::NAN)
    }

    /// As [`Objective::compute_profile`]. It moves `start` to the maximiser, if that is finite.
    pub(super) async fn advance_profile(
        &self,
        start: &mut Params,
        index: usize,
        value: f64,
        yielder: Yielder<'_>,
    ) -> f64 {
        yielder.record_work(self.sample_size).await;
        let mut params = self.clamp_parameter(start, index, value);
        let profile = self.with_fixed_parameter(index).maximize_async(&mut params, yielder).await.unwrap_or(f64::NAN);
        if profile.is_finite() && params.iter().all(|value| value.is_finite()) {
            *start = params;
        }
        profile
    }

    /// `params` with the allowed value nearest to `value` at `index`.
    pub fn clamp_parameter(&self, params: &Params, index: usize, value: f64) -> Params {
        params.with_value(index, self.get_domain(index).get_allowed_interval().clamp(value))
    }

    /// The large-sample standard error at `params`. None for a regression coefficient.
    pub fn compute_asymptotic_error(&self, params: &Params, index: usize) -> Option<f64> {
        let sample_size = self.sample_size.max(1) as f64;
        self.model
            .compute_asymptotic_covariance(params, self.free.with_index(index), sample_size)
            .get_standard_error(index)
    }

    /// A factor for finite-difference steps, which must grow with the rounding error of a huge log-likelihood.
    pub fn compute_step_factor(&self) -> f64 {
        (self.sample_size as f64 / 1e6).sqrt().max(1.0)
    }

    /// A positive step of about one standard error, to start a search with.
    pub fn estimate_error_scale(&self, params: &Params, index: usize) -> f64 {
        let root_size = (self.sample_size.max(1) as f64).sqrt();
        let magnitude = if params[index] == 0.0 || self.get_domain(index).is_probability() {
            1.0 / root_size
        } else {
            params[index].abs()
        };
        self.compute_asymptotic_error(params, index).unwrap_or(magnitude / root_size)
    }
}
