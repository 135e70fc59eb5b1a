//! Keeps a session's sample in step with its scenario, by parsing text or by drawing.

use super::{Extents, MAX_IMMEDIATE_INTAKE, Session};
use crate::data::{Dataset, ParseReport};
use crate::model::Rng;
use crate::numeric::{Interval, sums};
use crate::state::{Action, RandomStream, Scenario, reduce_action};
use rand::SeedableRng;
use std::rc::Rc;

fn is_same_allocation(first: &Option<Rc<str>>, second: &Option<Rc<str>>) -> bool {
    first.as_ref().map(Rc::as_ptr) == second.as_ref().map(Rc::as_ptr)
}

impl Session {
    /// Applies an action that records what parsing or drawing found.
    pub(super) fn record_outcome(&mut self, action: &Action) {
        if let Ok(next) = reduce_action(&self.scenario, action) {
            self.scenario = next;
        }
    }

    /// Gives whether the sample was replaced, and did not just grow.
    pub(super) fn update_sample(&mut self, previous: &Scenario) -> bool {
        let (input, has_new_options) =
            (self.scenario.input.clone(), self.scenario.get_parse_options() != previous.get_parse_options());
        let has_new_draft = has_new_options || !is_same_allocation(&input.draft, &previous.input.draft);
        let has_new_data = has_new_options || !is_same_allocation(&input.data, &previous.input.data);
        let is_stale = has_new_data && input.data.is_some();
        if is_stale {
            self.replace_sample(Dataset::default(), ParseReport::default());
        }
        if has_new_draft || has_new_data {
            self.parse_failure = None;
            self.start_parsing(input.draft.or_else(|| self.get_unread_data()));
            if self.parse_small_texts() {
                return true;
            }
        }
        if input.data.is_some() {
            return is_stale;
        }
        let is_restarted = !previous.is_sampled()
            || !self.scenario.has_same_draws(previous)
            || self.scenario.sampling.draw_count < self.sample.len();
        if is_restarted {
            (self.report, self.has_overflowed, self.extents) = (Default::default(), false, Extents::EMPTY);
            self.sample.truncate(0);
            self.rng = Rng::seed_from_u64(self.scenario.get_stream_seed(RandomStream::Sample));
        }
        self.draw_observations();
        is_restarted
    }

    pub(super) fn replace_sample(&mut self, sample: Dataset, report: ParseReport) {
        (self.sample, self.report, self.extents) = (sample, report, Extents::EMPTY);
        self.widen_extents(0);
    }

    pub(super) fn count_pending_draws(&self) -> usize {
        let is_drawing = self.scenario.is_sampled() && !self.has_overflowed;
        if is_drawing { self.scenario.sampling.draw_count.saturating_sub(self.sample.len()) } else { 0 }
    }

    /// Draws up to [`MAX_IMMEDIATE_INTAKE`] of the pending rows.
    pub(super) fn draw_observations(&mut self) {
        let (start_row, count) = (self.sample.len(), self.count_pending_draws().min(MAX_IMMEDIATE_INTAKE));
        if count > 0 {
            self.scenario.model.sample_dataset(&self.scenario.params, &mut self.rng, &mut self.sample, count);
            self.widen_extents(start_row);
        }
        if self.has_overflowed && self.scenario.sampling.draw_count != self.sample.len() {
            self.record_outcome(&Action::SetDrawCount(self.sample.len()));
        }
    }

    /// Takes in the rows from `start_row` on, and cuts the sample at any draw that overflowed.
    fn widen_extents(&mut self, start_row: usize) {
        let (support, added_values) = (self.scenario.get_parse_options().support, &self.sample.values[start_row..]);
        let (extent, sum) = sums::compute_extent_and_sum(added_values, 0.0);
        if !(sum.is_finite() && support.contains(extent.low) && support.contains(extent.high))
            && let Some(offset) = added_values.iter().position(|&value| !support.contains(value))
        {
            self.sample.truncate(start_row + offset);
            self.has_overflowed = true;
            return self.widen_extents(start_row);
        }
        let added_predictors = self.sample.predictors.get(start_row..).unwrap_or_default();
        self.extents.values = self.extents.values.union(extent);
        self.extents.predictors = self.extents.predictors.union(Interval::from_values(added_predictors));
    }
}
