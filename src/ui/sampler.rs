//! Estimate, Stop and Refresh, and when the draws of each batch arrive.

use super::Explorer;
use super::toolbar::is_sampling_field;
use crate::data::MAX_OBSERVATIONS;
use crate::model::Regularity;
use crate::numeric::format::round_to_resolution;
use crate::session::{MAX_IMMEDIATE_INTAKE, Session};
use crate::state::{Action, ActionError, PartialParams, Sampling};

/// Milliseconds over which a batch arrives, and over which continuous sampling doubles its speed.
const BATCH_DURATION: f64 = 900.0;
const DOUBLING_TIME: f64 = 1500.0;
/// Draws per millisecond, which keeps each frame's part of a million draws affordable.
const MAX_CONTINUOUS_RATE: f64 = 300.0;
const ESTIMATE_BUTTON: &str = "estimate";

#[derive(Default)]
pub struct BatchSampler {
    /// The sample size at which the requested batches are complete; 0 when idle.
    target_size: usize,
    /// Draws per millisecond.
    rate: f64,
    /// Draws that are due but not yet made, with their fraction.
    due_count: f64,
    last_time: Option<f64>,
}

impl BatchSampler {
    pub fn is_running(&self) -> bool {
        self.target_size > 0
    }

    pub fn cancel_batches(&mut self) {
        *self = BatchSampler::default();
    }

    /// How many draws are due at the time `now`, in multiples of `unit`.
    fn take_due_count(&mut self, now: f64, unit: usize, is_continuous: bool) -> usize {
        let elapsed = (now - self.last_time.replace(now).unwrap_or(now)).clamp(0.0, 1000.0);
        if is_continuous {
            self.rate = (self.rate * (elapsed / DOUBLING_TIME).exp2()).min(self.rate.max(MAX_CONTINUOUS_RATE));
        }
        self.due_count += self.rate * elapsed;
        // A frame that draws more is not shown. Those of a background tab are far apart, and unseen anyway.
        let max_count = if elapsed < 200.0 { MAX_IMMEDIATE_INTAKE.max(unit) } else { usize::MAX };
        let count = max_count.min(self.due_count as usize) / unit * unit;
        self.due_count -= count as f64;
        count
    }
}

/// The plotted part of the estimate, without the digits that are rounding error.
fn create_guess_at_estimate(session: &Session) -> Option<PartialParams> {
    let (estimate, indices) = (session.get_estimate()?, session.scenario.list_plotted_indices());
    let add_value = |guess: PartialParams, &index: &usize| {
        let value = estimate.params[index];
        let resolution = 1e-13 * session.fitted_model.get_resolution_scale(index).max(value.abs());
        // At a corner or a support boundary, the estimate is an observation.
        let is_smooth = session.scenario.model.get_parameters()[index].regularity == Regularity::Smooth;
        guess.with_value(index, if is_smooth { round_to_resolution(value, resolution) } else { value })
    };
    (!indices.is_empty()).then(|| indices.iter().fold(PartialParams::default(), add_value))
}

impl Explorer {
    /// Starts one batch, and gives the sample size at which it is complete. With own data, it shows the answer.
    pub fn start_estimate(&mut self) -> usize {
        if self.session.get_parse_progress().is_some() {
            self.session.pause_parsing(false);
            return 0;
        }
        self.typing_start = None;
        self.begin_change(None);
        self.messages.dismiss_transient();
        if self.session.scenario.is_sampled() {
            return self.start_batch();
        }
        self.finish_tasks();
        let action = match self.session.get_visible_results().revealed {
            None => Some(Action::Reveal),
            Some(session) => create_guess_at_estimate(session)
                .map(|guess| Action::MoveGuess { guess: Some(guess), visited: Vec::new() }),
        };
        let outcome = action.map_or(Ok(()), |action| self.commit_action(&action));
        self.messages.record_error(ESTIMATE_BUTTON, outcome);
        0
    }

    fn start_batch(&mut self) -> usize {
        let Sampling { draw_count, batch_size, is_continuous, .. } = self.session.scenario.sampling;
        let target_size = self.sampler.target_size.max(draw_count) + batch_size;
        if self.messages.has_error_matching(is_sampling_field) {
            return 0;
        } else if target_size > MAX_OBSERVATIONS && (!is_continuous || draw_count == MAX_OBSERVATIONS) {
            self.messages.record_error(ESTIMATE_BUTTON, Err(ActionError::BatchTooLarge));
            return 0;
        }
        if !self.sampler.is_running() {
            self.commit_valid(Action::SetPrefixSize(draw_count));
        }
        let target_size = target_size.min(MAX_OBSERVATIONS);
        self.sampler.target_size = target_size;
        self.sampler.rate = self.sampler.rate.max((target_size - draw_count) as f64 / BATCH_DURATION);
        self.sampler.due_count = self.sampler.due_count.max(1.0);
        if !self.is_animated() {
            self.draw_up_to(target_size);
        }
        target_size
    }

    pub fn is_batch_complete(&self, target_size: usize) -> bool {
        !self.session.is_parsing()
            && !self.session.is_catching_up()
            && (!self.sampler.is_running() || self.session.sample.len() >= target_size)
    }

    pub(super) fn stop_tasks(&mut self) {
        self.sampler.cancel_batches();
        for action in self.views.stop_tasks(&self.session.scenario) {
            self.commit_valid(action);
        }
        self.update_precision();
    }

    /// Returns to the author's starting view, if that has data or an example; otherwise to an empty sample.
    pub(super) fn refresh_sample(&mut self) {
        self.stop_tasks();
        self.begin_change(None);
        self.messages.dismiss_transient();
        let start = self.attributes.get_start_scenario().clone();
        if self.attributes.has_authored_view() {
            self.messages.clear_errors();
            self.screen.resend_view();
            self.commit_valid(Action::Restart(start.into()));
        } else {
            let is_truth_fixed = self.attributes.has_value("params");
            self.commit_valid(Action::ClearSample { default_options: start.input.options, is_truth_fixed });
        }
    }

    fn draw_up_to(&mut self, sample_size: usize) {
        let Sampling { batch_size, is_continuous, .. } = self.session.scenario.sampling;
        let sample_size = sample_size.min(MAX_OBSERVATIONS);
        if is_continuous && sample_size >= self.sampler.target_size {
            self.sampler.target_size = ((sample_size / batch_size + 1) * batch_size).min(MAX_OBSERVATIONS);
        }
        if sample_size >= self.sampler.target_size {
            self.sampler.cancel_batches();
        }
        self.update_precision();
        self.commit_valid(Action::SetDrawCount(sample_size));
        if self.session.has_overflowed {
            self.stop_tasks();
        } else if sample_size == MAX_OBSERVATIONS && is_continuous {
            self.messages.record_error(ESTIMATE_BUTTON, Err(ActionError::ObservationLimit));
        }
    }

    pub(super) fn advance_sampler(&mut self, now: f64) {
        if !self.sampler.is_running() {
            return;
        }
        let Sampling { draw_count, batch_size, is_continuous, .. } = self.session.scenario.sampling;
        let due_count =
            self.sampler.take_due_count(now, if self.is_animated() { 1 } else { batch_size }, is_continuous);
        let max_size = if is_continuous { MAX_OBSERVATIONS } else { self.sampler.target_size };
        if due_count > 0 {
            self.draw_up_to(max_size.min(draw_count + due_count));
        }
    }
}
