//! A model fitted to a sample. Everything beyond the fit is computed on first use, and cached.

use super::posterior::{Posterior, SearchScope};
use super::prior::Priors;
use super::quadrature::Integral;
use super::{Estimate, Fit, Objective, SearchLog};
use crate::data::{Dataset, Observations};
use crate::model::{Covariance, FitError, Likelihood, LinearPredictor, Model, ParameterMask, Params, Precision};
use crate::numeric::Interval;
use crate::optimize::{StagedContext, Yielder, block_on};
use crate::task::{AsyncTask, Deadline, Memo};
use std::cell::{OnceCell, RefCell, RefMut};
use std::rc::Rc;
use std::task::Poll;

/// Results and plot frames always use this level, so its confidence sets stay cached beside those of another.
const DEFAULT_LEVEL: f64 = 0.95;
/// Beyond this magnitude, rounding error hides a drop of 2 in a log-likelihood, which is then nearly quadratic.
const MAX_PROFILED_MAGNITUDE: f64 = 1e9;
/// The rows taken in between two readings of the clock.
const CHUNK_SIZE: usize = 20_000;
/// How much higher than at the exact estimate a sketch may peak. That is a shift of 0.02 standard errors.
const MAX_SKETCH_GAIN: f64 = 0.0002;
const MAX_REFINEMENTS: usize = 3;

pub struct FittedModel {
    pub model: Rc<dyn Model>,
    /// Holds the values of the known parameters.
    pub fixed_params: Params,
    pub free: ParameterMask,
    /// The sum of the counts of the `row_count` rows.
    pub sample_size: usize,
    pub row_count: usize,
    pub precision: Precision,
    pub fit: Fit,
    likelihood: Box<dyn Likelihood>,
    cache: FitCache,
}

/// Values that follow from one fit.
#[derive(Default)]
struct FitCache {
    covariance: OnceCell<Covariance>,
    /// By parameter.
    confidence_sets: RefCell<Vec<ConfidenceSets>>,
    posterior_mode: RefCell<Memo<Priors, Result<Params, FitError>>>,
}

/// Each is keyed by level, and holds None until its search has finished.
#[derive(Default)]
struct ConfidenceSets {
    default_level: Memo<f64, Option<Vec<Interval>>>,
    other_level: Memo<f64, Option<Vec<Interval>>>,
}

impl FitCache {
    fn get_confidence_set(&self, index: usize, level: f64) -> RefMut<'_, Option<Vec<Interval>>> {
        RefMut::map(self.confidence_sets.borrow_mut(), |sets| {
            sets.resize_with(sets.len().max(index + 1), ConfidenceSets::default);
            let ConfidenceSets { default_level, other_level } = &mut sets[index];
            (if level == DEFAULT_LEVEL { default_level } else { other_level }).get_or_compute(level, || None)
        })
    }
}

impl FittedModel {
    /// For an empty sample.
    pub fn new(model: Rc<dyn Model>, fixed_params: &Params, free: ParameterMask) -> FittedModel {
        FittedModel {
            likelihood: model.create_likelihood(fixed_params),
            model,
            fixed_params: fixed_params.clone(),
            free,
            sample_size: 0,
            row_count: 0,
            precision: Precision::Exact,
            fit: Err(FitError::NoObservations),
            cache: FitCache::default(),
        }
    }

    /// Takes in `data`, which starts with the rows that it has. The fit is stale until `fit_observations`.
    pub fn add_observations(&mut self, data: Observations) {
        block_on(self.add_observations_async(data, Yielder::NEVER));
    }

    async fn add_observations_async(&mut self, data: Observations<'_>, yielder: Yielder<'_>) {
        if data.values.len() > self.row_count {
            self.likelihood.add_observations(data, yielder).await;
        }
        (self.sample_size, self.row_count) = (data.count_observations(), data.values.len());
    }

    /// Takes in the first `row_count` rows of `sample` in chunks, until `deadline` expires.
    pub fn poll_observations(&mut self, sample: &Dataset, row_count: usize, deadline: &Deadline) -> Poll<()> {
        while row_count > self.row_count + CHUNK_SIZE {
            self.add_observations(sample.get_prefix(self.row_count + CHUNK_SIZE));
            if deadline.is_expired() {
                return Poll::Pending;
            }
        }
        self.add_observations(sample.get_prefix(row_count));
        Poll::Ready(())
    }

    /// Takes in `data` and refits.
    pub fn fit_observations(&mut self, data: Observations, precision: Precision) {
        self.add_observations(data);
        block_on(self.refit_async(precision, Yielder::NEVER));
    }

    async fn refit_async(&mut self, precision: Precision, yielder: Yielder<'_>) {
        self.precision = if self.likelihood.has_approximation() { precision } else { Precision::Exact };
        self.fit = self.get_objective().fit_async(&self.fixed_params, yielder).await;
        self.cache = FitCache::default();
    }

    /// Refines the approximation while its maximum is visibly far from the exact one.
    pub fn refine_approximation(&mut self) {
        block_on(self.refine_approximation_async(Yielder::NEVER));
    }

    async fn refine_approximation_async(&mut self, yielder: Yielder<'_>) {
        let is_comparable = self.likelihood.has_approximation() && self.precision == Precision::Exact;
        let Some(params) = self.get_estimate().filter(|_| is_comparable).map(|estimate| estimate.params.clone()) else {
            return;
        };
        for _ in 0..MAX_REFINEMENTS {
            let objective = self.get_objective().to_approximate();
            let maximum = objective.maximize_async(&mut params.clone(), yielder).await.unwrap_or(f64::INFINITY);
            if maximum - objective.compute_log_likelihood(&params) <= MAX_SKETCH_GAIN {
                break;
            }
            yielder.record_work(self.row_count).await;
            self.likelihood.refine_approximation();
        }
    }

    /// A task that fits the observations that it has taken in, exactly.
    pub fn into_refit_task(mut self) -> AsyncTask<'static, FittedModel> {
        AsyncTask::new(move |context| async move {
            self.refit_async(Precision::Exact, StagedContext::new(context).get_yielder()).await;
            self
        })
    }

    /// A task that takes in `data`, which starts with the rows that it has, fits exactly and refines the approximation.
    /// Its output has cached the covariance, and each free parameter's confidence sets at 95% and at `level`.
    pub fn into_fit_task(mut self, data: Rc<Dataset>, level: f64) -> AsyncTask<'static, FittedModel> {
        AsyncTask::new(move |context| async move {
            let context = StagedContext::new(context);
            let yielder = context.get_yielder();
            self.add_observations_async(data.get_observations(), yielder.begin_stage(0.0, 0.2)).await;
            self.refit_async(Precision::Exact, yielder.begin_stage(0.2, 0.3)).await;
            self.refine_approximation_async(yielder.begin_stage(0.3, 0.4)).await;
            yielder.record_work(self.row_count).await;
            self.get_covariance();
            let levels = if level == DEFAULT_LEVEL { &[level][..] } else { &[DEFAULT_LEVEL, level] };
            let (mut start, stage_length) = (0.4, 0.6 / (levels.len() * self.free.len()) as f64);
            for index in self.free {
                for &level in levels {
                    self.compute_confidence_set_async(index, level, yielder.begin_stage(start, start + stage_length))
                        .await;
                    start += stage_length;
                }
            }
            self
        })
    }

    pub fn get_objective(&self) -> Objective<'_> {
        Objective {
            model: &*self.model,
            likelihood: &*self.likelihood,
            sample_size: self.sample_size,
            free: self.free,
            precision: self.precision,
            log: None,
        }
    }

    pub fn get_estimate(&self) -> Option<&Estimate> {
        self.fit.as_ref().ok()
    }

    /// The estimate if there is one, else the known and true values.
    pub fn get_reference_params(&self) -> &Params {
        self.get_estimate().map_or(&self.fixed_params, |estimate| &estimate.params)
    }

    pub fn create_linear_predictor(&self, params: &Params) -> LinearPredictor {
        self.likelihood.create_linear_predictor(params)
    }

    pub fn compute_aic(&self) -> Option<f64> {
        self.get_estimate().map(|estimate| 2.0 * (self.free.len() as f64 - estimate.log_likelihood))
    }

    pub fn get_covariance(&self) -> Option<&Covariance> {
        let estimate = self.get_estimate()?;
        Some(self.cache.covariance.get_or_init(|| self.get_objective().compute_covariance(estimate)))
    }

    pub fn get_standard_error(&self, index: usize) -> Option<f64> {
        self.get_objective().get_standard_error(self.get_estimate()?, self.get_covariance()?, index)
    }

    /// A positive distance over which the likelihood changes noticeably.
    pub fn get_resolution_scale(&self, index: usize) -> f64 {
        self.get_standard_error(index).unwrap_or_else(|| match self.compute_interval(index, DEFAULT_LEVEL) {
            Some(interval) if interval.get_width() > 0.0 => interval.get_width() / 4.0,
            _ => self.get_objective().estimate_error_scale(self.get_reference_params(), index),
        })
    }

    /// The profile-likelihood confidence set: several intervals if it has gaps, and none without an estimate or if
    /// the search for an end fails.
    pub fn compute_confidence_set(&self, index: usize, level: f64) -> Vec<Interval> {
        block_on(self.compute_confidence_set_async(index, level, Yielder::NEVER))
    }

    async fn compute_confidence_set_async(&self, index: usize, level: f64, yielder: Yielder<'_>) -> Vec<Interval> {
        if let Some(set) = &*self.cache.get_confidence_set(index, level) {
            return set.clone();
        }
        let Some(estimate) = self.get_estimate() else { return Vec::new() };
        let (objective, standard_error) = (self.get_objective(), self.get_standard_error(index));
        let critical_drop = self.model.compute_critical_drop(&[index], level);
        let set = match standard_error {
            Some(standard_error) if estimate.log_likelihood.abs() > MAX_PROFILED_MAGNITUDE => {
                vec![Interval::from_center(estimate.params[index], (2.0 * critical_drop).sqrt() * standard_error)]
            }
            _ => {
                let error_scale =
                    standard_error.unwrap_or_else(|| objective.estimate_error_scale(&estimate.params, index));
                objective
                    .compute_profile_set(estimate, index, critical_drop, error_scale, yielder)
                    .await
                    .unwrap_or_default()
            }
        };
        self.cache.get_confidence_set(index, level).insert(set).clone()
    }

    /// The confidence set from its lowest value to its highest.
    pub fn compute_interval(&self, index: usize, level: f64) -> Option<Interval> {
        self.compute_confidence_set(index, level).into_iter().reduce(Interval::union)
    }

    /// The log of the area under the profile likelihood of one parameter, with its maximum scaled to 1.
    pub fn compute_relative_log_area(&self, log: &SearchLog, index: usize) -> Option<f64> {
        let (objective, estimate) = (self.get_objective().to_approximate().with_log(log), self.get_estimate()?);
        let mut profile = |value: f64| objective.compute_profile(&estimate.params, index, value);
        let maximum = profile(estimate.params[index]);
        let mut maximizers = vec![estimate.params[index]];
        maximizers.extend(estimate.get_local_maxima().iter().map(|(location, _)| location));
        let integral = Integral::integrate_function(
            &mut profile,
            objective.get_domain(index),
            &maximizers,
            self.get_resolution_scale(index),
        )?;
        Some(integral.log_value - maximum).filter(|log| !log.is_nan())
    }

    /// The equal-tailed credible interval of the only free parameter. None without data, a prior or a posterior mode.
    pub fn compute_credible_interval(&self, priors: &Priors, level: f64) -> Option<Interval> {
        let index = self.free.get_first().filter(|_| self.free.len() == 1 && self.sample_size > 0)?;
        let (mode, prior) =
            (self.compute_posterior_mode(priors)?.ok()?, priors.find_for_parameter(&*self.model, index)?);
        let posterior = Posterior { objective: self.get_objective(), priors }.to_global_search();
        let domain = posterior.objective.get_domain(index);
        let mut log_density = |value: f64| {
            let mut params = posterior.objective.clamp_parameter(&mode, index, value);
            posterior.find_maximum(&mut params, ParameterMask::NONE, SearchScope::Local).unwrap_or(f64::NAN)
        };
        let mut maximizers = if index == 0 { posterior.find_local_maxima(&mode).ok()? } else { Vec::new() };
        maximizers.push(mode[index]);
        Integral::integrate_function(
            &mut log_density,
            domain,
            &maximizers,
            self.get_resolution_scale(index).min(prior.get_spread()),
        )?
        .find_central_interval(level)
    }

    /// For a regression that has no maximum because its curve can fit exactly: the best parameters under `priors`, with
    /// σ held at `sigma`.
    pub fn fit_with_fixed_noise(&self, priors: &Priors, sigma: f64) -> Option<Params> {
        let is_exact =
            matches!(self.fit, Err(FitError::ExactLinearFit | FitError::ExactPolynomialFit | FitError::RankDeficient));
        let sigma_index = self.model.count_coefficients();
        if !is_exact || !self.free.contains(sigma_index) || matches!(self.compute_posterior_mode(priors), Some(Ok(_))) {
            return None;
        }
        let (objective, mut params) =
            (self.get_objective().with_fixed_parameter(sigma_index), self.fixed_params.with_value(sigma_index, sigma));
        Posterior { objective, priors }
            .find_maximum(&mut params, objective.free, SearchScope::Global)
            .ok()
            .map(|_| params)
    }

    /// The posterior mode, if any free parameter has a prior.
    pub fn compute_posterior_mode(&self, priors: &Priors) -> Option<Result<Params, FitError>> {
        { self.free }.find(|&index| priors.find_for_parameter(&*self.model, index).is_some())?;
        let posterior = Posterior { objective: self.get_objective(), priors };
        let mut memo = self.cache.posterior_mode.borrow_mut();
        Some(memo.get_or_compute(priors.clone(), || posterior.find_mode(self.get_reference_params())).clone())
    }
}
