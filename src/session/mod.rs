//! A scenario with the sample and the fit that follow from it, recomputing only what each action outdates.

pub mod api;
pub mod report;
mod sample;
mod scoring;
mod tasks;
mod visible;

pub use scoring::ScoredParams;
pub use tasks::{MAX_IMMEDIATE_INTAKE, ParseProgress};
pub use visible::VisibleResults;

use crate::data::{Dataset, ParseError, ParseReport};
use crate::inference::prior::PREDICTOR_SCALES;
use crate::inference::{Estimate, FittedModel, Objective};
use crate::model::{Params, Precision, Rng};
use crate::numeric::Interval;
use crate::numeric::format::round_to_resolution;
use crate::state::{Action, ActionError, RandomStream, Scenario, reduce_action};
use rand::SeedableRng;

/// Identifies a sample and its fit, as the key of a cached result.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct SampleVersion {
    /// Rises whenever the fit starts afresh, and not when the sample only grows.
    pub generation: u32,
    pub row_count: usize,
    pub is_approximate: bool,
}

/// The least and greatest values in each column of a sample.
#[derive(Clone, Copy)]
pub struct Extents {
    pub values: Interval,
    pub predictors: Interval,
}

impl Extents {
    const EMPTY: Extents = Extents { values: Interval::EMPTY, predictors: Interval::EMPTY };
}

/// Why the newest text cannot be read, with what was learned about it.
pub struct ParseFailure {
    pub error: ParseError,
    pub report: ParseReport,
}

pub struct Session {
    pub scenario: Scenario,
    pub sample: Dataset,
    pub extents: Extents,
    /// About the text that gave `sample`.
    pub report: ParseReport,
    pub parse_failure: Option<ParseFailure>,
    /// A draw was too large for floating point, so sampling stopped there.
    pub has_overflowed: bool,
    pub fitted_model: FittedModel,
    pub guess: Option<ScoredParams>,
    pub candidates: Vec<ScoredParams>,
    /// Approximate during sampling or dragging.
    pub precision: Precision,
    generation: u32,
    /// What the views get in place of `scenario` while the answer is hidden.
    redacted_scenario: Option<Scenario>,
    rng: Rng,
    tasks: tasks::Tasks,
}

impl Session {
    pub fn new(scenario: Scenario) -> Session {
        let blank = Scenario::new(scenario.sampling.seed);
        let mut session = Session {
            sample: Dataset::default(),
            extents: Extents::EMPTY,
            report: ParseReport::default(),
            parse_failure: None,
            has_overflowed: false,
            fitted_model: FittedModel::new(blank.model.clone(), &blank.params, blank.get_free_mask()),
            guess: None,
            candidates: Vec::new(),
            precision: Precision::Exact,
            generation: 1,
            redacted_scenario: None,
            rng: Rng::seed_from_u64(blank.get_stream_seed(RandomStream::Sample)),
            tasks: Default::default(),
            scenario: blank,
        };
        session.update_results(scenario);
        session
    }

    /// Fits observations that need no parsing, by a task. The session must not be changed again.
    pub fn with_sample(scenario: Scenario, sample: Dataset, missing_count: usize) -> Session {
        let mut session = Session::new(scenario.clone());
        (session.sample, session.report.skipped) = (sample, missing_count);
        session.tasks.exact_fit = Some(tasks::create_fit_task(&scenario, &session.sample));
        session
    }

    /// A refused action changes nothing.
    pub fn dispatch_action(&mut self, action: &Action) -> Result<(), ActionError> {
        reduce_action(&self.scenario, action).map(|next| self.update_results(next))
    }

    fn update_results(&mut self, next: Scenario) {
        let previous = std::mem::replace(&mut self.scenario, next);
        let is_replaced = self.update_sample(&previous);
        self.update_fit(&previous, is_replaced);
    }

    fn update_fit(&mut self, previous: &Scenario, is_replaced: bool) {
        let (Scenario { model, params, .. }, free) = (&self.scenario, self.scenario.get_free_mask());
        let is_restarted = is_replaced
            || !model.is_same_model(&*previous.model)
            || *params != self.fitted_model.fixed_params
            || free != self.fitted_model.free;
        if is_restarted {
            // The settings may have changed while the text was being read.
            let loaded_fit = self.tasks.loaded_fit.take().filter(|fit| fit.fixed_params == *params && fit.free == free);
            self.fitted_model = loaded_fit.unwrap_or_else(|| FittedModel::new(model.clone(), params, free));
            self.tasks.exact_fit = None;
            self.generation += 1;
        }
        let has_unfitted_rows = self.fitted_model.row_count != self.sample.len() || self.tasks.is_catching_up;
        let is_refitted = is_restarted || has_unfitted_rows;
        if has_unfitted_rows || (is_restarted && self.sample.is_empty()) {
            self.refit_sample();
        }
        if is_refitted || self.scenario.guess != previous.guess {
            self.score_guess();
        }
        if is_refitted || self.scenario.candidates != previous.candidates {
            self.score_candidates();
        }
        self.redacted_scenario = self.scenario.is_hidden().then(|| self.scenario.to_redacted());
    }

    /// A change to [`Precision::Exact`] recomputes every number from all the data.
    pub fn set_precision(&mut self, precision: Precision) {
        if std::mem::replace(&mut self.precision, precision) == precision || precision == Precision::Approximate {
            return;
        }
        if self.fitted_model.precision == Precision::Approximate && self.tasks.exact_fit.is_none() {
            self.refit_sample();
            self.score_candidates();
        }
        self.score_guess();
    }

    pub fn get_version(&self) -> SampleVersion {
        let is_approximate = self.fitted_model.precision == Precision::Approximate;
        SampleVersion { generation: self.generation, row_count: self.sample.len(), is_approximate }
    }

    pub fn get_objective(&self) -> Objective<'_> {
        let precision = if self.tasks.exact_fit.is_some() { Precision::Approximate } else { self.precision };
        Objective { precision, ..self.fitted_model.get_objective() }
    }

    pub fn get_truth(&self) -> Option<&Params> {
        self.scenario.is_sampled().then_some(&self.scenario.params)
    }

    pub fn get_estimate(&self) -> Option<&Estimate> {
        self.fitted_model.get_estimate()
    }

    /// A regression's σ for when the data cannot give one: the true value, or else a tenth of the range of y.
    pub fn get_fallback_noise(&self) -> f64 {
        let (truth, range) = (self.get_truth(), self.extents.values.to_drawable().get_width());
        let true_sigma = truth.and_then(|truth| truth.get(self.scenario.model.count_coefficients()).copied());
        true_sigma.unwrap_or_else(|| round_to_resolution(range / 10.0, range / 100.0))
    }

    /// About the largest |x| of the user's own data, and 1 for a drawn sample. Powers of x over it are of one size.
    pub fn get_predictor_scale(&self) -> f64 {
        let magnitude = self.extents.predictors.high.max(-self.extents.predictors.low);
        let has_scale = !self.scenario.is_sampled() && magnitude > 0.0;
        if has_scale { PREDICTOR_SCALES.clamp(round_to_resolution(magnitude, magnitude / 10.0)) } else { 1.0 }
    }

    /// See [`FittedModel::fit_with_fixed_noise`].
    pub fn fit_with_fixed_noise(&self) -> Option<Params> {
        self.fitted_model.fit_with_fixed_noise(&self.scenario.priors, self.get_fallback_noise())
    }

    pub fn compute_map_estimate(&self) -> Option<Params> {
        self.fitted_model.compute_posterior_mode(&self.scenario.priors)?.ok()
    }
}
