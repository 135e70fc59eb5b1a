//! One replicate of an experiment: a sample, its fit, and whether its intervals contain the true values.

use super::Objective;
use super::simulation::{Experiment, ReplicateInterval};
use crate::data::Dataset;
use crate::model::{Model, Precision, Rng};
use crate::optimize::Yielder;
use std::ops::Range;
use std::rc::Rc;

/// The inputs and the reused buffers of successive replicates.
#[derive(Clone)]
pub struct ReplicateRunner {
    pub model: Rc<dyn Model>,
    pub experiment: Rc<Experiment>,
    pub rng: Rng,
    /// The latest replicate's.
    pub sample: Dataset,
    pub has_estimate: bool,
    /// The latest replicate's, for each free parameter in order; empty if it had no estimate.
    pub outcomes: Vec<ParameterOutcome>,
    /// As `outcomes`, if they were asked for.
    pub intervals: Option<Vec<ReplicateInterval>>,
    /// How far below its maximum the profile log-likelihood is at the ends of an interval, by parameter.
    pub critical_drops: Vec<f64>,
    /// The latest standard error of each parameter, as a first step towards the ends of its interval.
    pub error_scales: Vec<f64>,
}

#[derive(Clone, Copy)]
pub struct ParameterOutcome {
    pub estimate: f64,
    pub standard_error: Option<f64>,
    pub is_in_profile_interval: bool,
}

impl ReplicateRunner {
    pub async fn draw_sample(&mut self, sample_size: usize, yielder: Yielder<'_>) {
        let ReplicateRunner { model, experiment, rng, sample, .. } = self;
        sample.truncate(0);
        sample.values.reserve(sample_size);
        let mut draw_rows = |rows: Range<usize>| match &experiment.design {
            Some(design) => {
                sample.predictors.extend_from_slice(&design.predictors[rows.clone()]);
                sample.values.extend_from_slice(&design.values[rows.clone()]);
                model.sample_into(&experiment.true_params, rng, &mut sample.values[rows]);
            }
            None => model.sample_dataset(&experiment.true_params, rng, sample, rows.len()),
        };
        yielder.run_in_chunks(0..sample_size, 1, &mut draw_rows).await;
    }

    /// Coverage needs only the profile at the true value, so the ends of an interval are found only if it is needed.
    pub async fn run_replicate(&mut self, needs_interval: bool, yielder: Yielder<'_>) {
        self.draw_sample(self.experiment.sample_size, yielder).await;
        let Experiment { ref true_params, free, sample_size, .. } = *self.experiment;
        let mut likelihood = self.model.create_likelihood(true_params);
        likelihood.add_observations(self.sample.get_observations(), yielder.begin_stage(0.2, 0.5)).await;
        let objective = Objective {
            model: &*self.model,
            likelihood: &*likelihood,
            sample_size,
            free,
            precision: Precision::Exact,
            log: None,
        };
        self.outcomes.clear();
        self.intervals = needs_interval.then(Vec::new);
        let fit = objective.fit_async(true_params, yielder.begin_stage(0.5, 0.7)).await;
        self.has_estimate = fit.is_ok();
        let Ok(estimate) = fit else { return };
        let covariance = objective.compute_covariance(&estimate);
        for index in free {
            let standard_error = objective.get_standard_error(&estimate, &covariance, index);
            let profile = match free.len() {
                1 => objective.compute_log_likelihood(true_params),
                _ => objective.advance_profile(&mut estimate.params.clone(), index, true_params[index], yielder).await,
            };
            let critical_drop = self.critical_drops[index];
            let covers_truth = estimate.log_likelihood - profile <= critical_drop;
            self.outcomes.push(ParameterOutcome {
                estimate: estimate.params[index],
                standard_error,
                is_in_profile_interval: covers_truth,
            });
            if let Some(intervals) = &mut self.intervals {
                let error_scale = &mut self.error_scales[index];
                *error_scale = standard_error.unwrap_or(*error_scale);
                let search = objective.compute_profile_set(
                    &estimate,
                    index,
                    critical_drop,
                    *error_scale,
                    yielder.begin_stage(0.7, 1.0),
                );
                // Boxed, so that the far more frequent replicates without an interval have a small state.
                let confidence_set = Box::pin(search).await.unwrap_or_default();
                intervals.push(ReplicateInterval { estimate: estimate.params[index], confidence_set, covers_truth });
            }
        }
    }
}
