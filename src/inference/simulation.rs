//! Repeats an experiment, to summarise the sampling distribution of the estimate and the coverage of its intervals.

use super::replicate::ReplicateRunner;
use super::{FittedModel, Objective};
use crate::data::Dataset;
use crate::model::{Lesson, Model, ParameterMask, Params, Precision, Regularity, Rng};
use crate::numeric::special::compute_critical_radius;
use crate::numeric::{Histogram, Interval, RunningMoments};
use crate::optimize::{StagedContext, Yielder, block_on};
use crate::task::{AsyncTask, Deadline, Task};
use rand::SeedableRng;
use std::rc::Rc;
use std::task::Poll;

pub const MAX_REPLICATES: usize = 1_000_000;
pub const RECENT_INTERVAL_COUNT: usize = 20;
const BIN_COUNT: usize = 48;
/// A replicate of up to this size runs without yielding.
const MAX_ATOMIC_SAMPLE_SIZE: usize = 1000;
/// A regression's information depends on x, so a pilot sample of this size stands in for every replicate's.
const PILOT_SIZE: usize = 2000;

#[derive(Clone, PartialEq)]
pub struct Experiment {
    pub true_params: Params,
    pub free: ParameterMask,
    pub sample_size: usize,
    /// Fixed values of x with the true linear predictor at each, in place of new ones for each replicate.
    pub design: Option<Rc<Dataset>>,
    pub level: f64,
    /// Whether to find the ends of the most recent intervals.
    pub keeps_intervals: bool,
    pub seed: u64,
}

#[derive(Clone)]
pub struct ParameterSummary {
    pub estimates: RunningMoments,
    pub histogram: Histogram,
    /// Oldest first; None for a replicate with no estimate.
    pub recent_intervals: Vec<Option<ReplicateInterval>>,
    /// At geometrically growing replicate counts.
    pub coverage_history: Vec<CoverageRecord>,
    /// The large-sample standard error at the true values, where the model has one.
    pub expected_error: Option<f64>,
    wald_cover_count: usize,
    profile_cover_count: usize,
}

#[derive(Clone)]
pub struct EstimatorSummary {
    pub histogram: Histogram,
    pub moments: RunningMoments,
}

pub struct VarianceEstimates {
    /// The MLE, which divides by n.
    pub biased: EstimatorSummary,
    /// Divides by n − 1.
    pub unbiased: EstimatorSummary,
}

/// The fractions of replicates whose intervals contain the true value.
#[derive(Clone, Copy)]
pub struct Coverage {
    pub wald: f64,
    pub profile: f64,
}

#[derive(Clone, Copy)]
pub struct CoverageRecord {
    pub replicate_count: usize,
    pub coverage: Coverage,
}

#[derive(Clone)]
pub struct ReplicateInterval {
    pub estimate: f64,
    pub confidence_set: Vec<Interval>,
    pub covers_truth: bool,
}

pub struct Simulation {
    pub model: Rc<dyn Model>,
    pub experiment: Experiment,
    pub replicate_count: usize,
    /// The replicates with no estimate.
    pub failure_count: usize,
    /// By parameter.
    pub summaries: Vec<ParameterSummary>,
    pub variances: Option<VarianceEstimates>,
    /// The data of the latest finished replicate.
    pub latest_sample: Dataset,
    /// The half-width of a Wald interval, in standard errors.
    wald_radius: f64,
    runner: ReplicateRunner,
    /// A replicate that has yielded. It works on a copy of `runner`.
    pending_replicate: Option<AsyncTask<'static, ReplicateRunner>>,
}

impl Simulation {
    pub fn new(model: Rc<dyn Model>, experiment: Experiment) -> Simulation {
        Simulation::with_design_fit(model, experiment, None)
    }

    /// `design_fit` is a fit to data with the experiment's fixed x, which spares a pilot sample of that size.
    pub fn with_design_fit(
        model: Rc<dyn Model>,
        experiment: Experiment,
        design_fit: Option<&FittedModel>,
    ) -> Simulation {
        let parameter_count = experiment.true_params.len();
        let runner = ReplicateRunner {
            model: model.clone(),
            experiment: Rc::new(experiment.clone()),
            rng: Rng::seed_from_u64(experiment.seed),
            sample: Dataset::default(),
            has_estimate: false,
            outcomes: Vec::new(),
            intervals: None,
            critical_drops: (0..parameter_count)
                .map(|index| model.compute_critical_drop(&[index], experiment.level))
                .collect(),
            error_scales: vec![1.0; parameter_count],
        };
        let (estimates, recent_intervals, coverage_history, expected_error, wald_cover_count, profile_cover_count) =
            Default::default();
        let histogram = Histogram::new(Interval::UNIT, 1);
        let summary = ParameterSummary {
            estimates,
            histogram,
            recent_intervals,
            coverage_history,
            expected_error,
            wald_cover_count,
            profile_cover_count,
        };
        let mut simulation = Simulation {
            replicate_count: 0,
            failure_count: 0,
            summaries: vec![summary; parameter_count],
            variances: create_variance_estimates(&*model, &experiment),
            latest_sample: Dataset::default(),
            wald_radius: compute_critical_radius(experiment.level, 1),
            runner,
            pending_replicate: None,
            model,
            experiment,
        };
        simulation.apply_asymptotic_theory(design_fit);
        simulation
    }

    /// Sets the expected errors, and the bins around the value that the estimates converge to.
    fn apply_asymptotic_theory(&mut self, design_fit: Option<&FittedModel>) {
        let Experiment { ref true_params, ref design, free, sample_size, .. } = self.experiment;
        let pilot_size = if self.model.has_predictors() && design.is_none() { PILOT_SIZE } else { sample_size };
        let mut likelihood = self.model.create_likelihood(true_params);
        if self.model.has_predictors() && design_fit.is_none() {
            block_on(self.runner.draw_sample(pilot_size, Yielder::NEVER));
            likelihood.add_observations(self.runner.sample.get_observations(), Yielder::NEVER).wait_for_result();
            self.runner.sample = Dataset::default();
        }
        let objective = Objective {
            model: &*self.model,
            likelihood: design_fit.map_or(&*likelihood, |fit| fit.get_objective().likelihood),
            sample_size: pilot_size,
            free,
            precision: Precision::Approximate,
            log: None,
        };
        let pilot_fit = self.is_underfitting().then(|| objective.compute_fit(true_params).ok()).flatten();
        let limit = pilot_fit.as_ref().map_or(true_params, |estimate| &estimate.params);
        for index in free {
            let size_factor = (pilot_size as f64 / sample_size as f64).sqrt();
            let standard_error = objective.compute_expected_error(limit, index).map(|error| error * size_factor);
            self.summaries[index].expected_error = standard_error.filter(|_| pilot_fit.is_none());
            self.runner.error_scales[index] =
                standard_error.unwrap_or_else(|| objective.estimate_error_scale(limit, index));
            self.summaries[index].histogram = self.create_histogram(index, limit[index]);
        }
    }

    /// Whether the model excludes the true distribution, so that its estimates converge to other values.
    pub fn is_underfitting(&self) -> bool {
        self.experiment.design.is_none() && self.model.is_underfitting(&self.experiment.true_params)
    }

    /// Bins that span the true value, and estimates around `center`.
    fn create_histogram(&self, index: usize, center: f64) -> Histogram {
        let Experiment { ref true_params, sample_size, .. } = self.experiment;
        let parameter = &self.model.get_parameters()[index];
        let (mut error_scale, mut limits) = (self.runner.error_scales[index], parameter.domain.get_closure());
        if parameter.regularity == Regularity::SupportBoundary {
            error_scale = 1.5 * center / sample_size as f64;
            limits.high = center + error_scale;
        }
        let skew = if limits.low == 0.0 && center > 0.0 { (error_scale / center).min(0.7) } else { 0.0 };
        let range = Interval::new(center - 4.2 * error_scale, center + 4.2 * error_scale * (1.0 + skew))
            .union(Interval::new(center, center).with_value(true_params[index]).with_padding(0.1))
            .clamp_to(limits)
            .to_drawable();
        // Where the estimate is a count over a constant, it falls on a lattice.
        let compute_mean = |value: f64| self.model.compute_moments(&true_params.with_value(index, value), 0.0).center;
        let is_count = self.model.get_support(true_params).is_discrete() && !self.model.has_predictors();
        if is_count && compute_mean(0.5) * 2.0 == compute_mean(1.0) {
            return Histogram::on_lattice(range, 1.0 / (compute_mean(1.0) * sample_size as f64), BIN_COUNT);
        }
        Histogram::new(range, BIN_COUNT)
    }

    /// Runs replicates until there are `target_count` or `deadline` expires. A large replicate may be left unfinished,
    /// and the next call resumes it. The summaries do not depend on where it yields.
    pub fn run_until(&mut self, target_count: usize, deadline: &Deadline) {
        let (start_count, mut work) = (self.replicate_count, 0);
        while self.replicate_count < target_count {
            let needs_interval = self.experiment.keeps_intervals
                && (self.replicate_count == start_count
                    || target_count - self.replicate_count <= RECENT_INTERVAL_COUNT);
            if self.experiment.sample_size <= MAX_ATOMIC_SAMPLE_SIZE {
                block_on(self.runner.run_replicate(needs_interval, Yielder::NEVER));
            } else if self.poll_replicate(needs_interval, deadline).is_pending() {
                return;
            }
            self.record_replicate();
            work += self.experiment.sample_size + 50;
            if work > 2000 {
                if deadline.is_expired() {
                    return;
                }
                work = 0;
            }
        }
    }

    /// The fraction of `target_count` replicates that is done, including part of an unfinished one.
    pub fn get_progress(&self, target_count: usize) -> f64 {
        let partial_count = self.pending_replicate.as_ref().map_or(0.0, Task::get_progress);
        ((self.replicate_count as f64 + partial_count) / target_count as f64).min(1.0)
    }

    fn poll_replicate(&mut self, needs_interval: bool, deadline: &Deadline) -> Poll<()> {
        let task = self.pending_replicate.get_or_insert_with(|| {
            let sample = std::mem::take(&mut self.runner.sample);
            let mut runner = ReplicateRunner { sample, ..self.runner.clone() };
            AsyncTask::new(move |context| async move {
                runner.run_replicate(needs_interval, StagedContext::new(context).get_yielder()).await;
                runner
            })
        });
        self.runner = std::task::ready!(task.poll_until(deadline));
        self.pending_replicate = None;
        Poll::Ready(())
    }

    fn record_replicate(&mut self) {
        let Experiment { ref true_params, free, sample_size, .. } = self.experiment;
        let outcomes = &self.runner.outcomes;
        self.replicate_count += 1;
        self.failure_count += usize::from(!self.runner.has_estimate);
        std::mem::swap(&mut self.latest_sample, &mut self.runner.sample);
        for (index, outcome) in free.zip(outcomes) {
            let (summary, error) = (&mut self.summaries[index], (outcome.estimate - true_params[index]).abs());
            summary.estimates.add_value(outcome.estimate);
            summary.wald_cover_count += usize::from(
                outcome.standard_error.is_some_and(|standard_error| error <= self.wald_radius * standard_error),
            );
            summary.profile_cover_count += usize::from(outcome.is_in_profile_interval);
            summary.histogram.add(&[outcome.estimate]);
        }
        if let (Some(variances), [.., sigma]) = (&mut self.variances, &outcomes[..]) {
            let square_sum = sigma.estimate.powi(2) * sample_size as f64;
            variances.biased.add_estimate(square_sum / sample_size as f64);
            variances.unbiased.add_estimate(square_sum / (sample_size - 1) as f64);
        }
        if let Some(intervals) = self.runner.intervals.take() {
            let mut intervals = intervals.into_iter();
            for index in free {
                let recent = &mut self.summaries[index].recent_intervals;
                recent.push(intervals.next());
                recent.drain(..recent.len().saturating_sub(RECENT_INTERVAL_COUNT));
            }
        }
        let replicate_count = self.replicate_count;
        for index in free {
            let last_record = self.summaries[index].coverage_history.last();
            if last_record.is_none_or(|last| replicate_count as f64 >= 1.04 * last.replicate_count as f64) {
                let coverage = self.get_coverage(index);
                self.summaries[index].coverage_history.push(CoverageRecord { replicate_count, coverage });
            }
        }
    }

    /// Over all replicates, so one with no interval counts as not covering.
    pub fn get_coverage(&self, index: usize) -> Coverage {
        let (summary, total) = (&self.summaries[index], self.replicate_count.max(1) as f64);
        Coverage { wald: summary.wald_cover_count as f64 / total, profile: summary.profile_cover_count as f64 / total }
    }
}

impl EstimatorSummary {
    fn add_estimate(&mut self, estimate: f64) {
        self.histogram.add(&[estimate]);
        self.moments.add_value(estimate);
    }
}

fn create_variance_estimates(model: &dyn Model, experiment: &Experiment) -> Option<VarianceEstimates> {
    let is_applicable =
        model.get_lesson() == Lesson::BiasedVariance && experiment.free.contains(1) && experiment.sample_size > 1;
    let sigma = is_applicable.then(|| experiment.true_params[1]).filter(|sigma| (1e-140..=1e140).contains(sigma))?;
    let ratios = Interval::from_center(1.0, 3.6 * (2.0 / experiment.sample_size as f64).sqrt())
        .clamp_to(Interval::new(0.0, 4.0));
    let range = Interval::new(ratios.low * sigma * sigma, ratios.high * sigma * sigma).to_drawable();
    let summary = EstimatorSummary { histogram: Histogram::new(range, BIN_COUNT), moments: RunningMoments::default() };
    Some(VarianceEstimates { biased: summary.clone(), unbiased: summary })
}
