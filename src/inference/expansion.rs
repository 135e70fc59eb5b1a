//! A dataset as the sequence of observations in which each row is repeated by its count, without storing that.

use super::FittedModel;
use crate::data::{Dataset, Observations};
use crate::model::Precision;
use crate::task::Deadline;
use std::task::{Poll, ready};

/// The row of each observation in turn.
pub fn iterate_observation_rows(data: Observations) -> impl Iterator<Item = usize> + Clone {
    (0..data.values.len()).flat_map(move |row| std::iter::repeat_n(row, data.get_count(row)))
}

/// Appends `count` observations of a row of `source`, which must be 1 or 0 unless `source` has counts.
fn append_row(target: &mut Dataset, source: &Dataset, row: usize, count: usize) {
    if count > 0 {
        target.values.push(source.values[row]);
        target.predictors.extend(source.predictors.get(row));
        target.counts.extend(source.has_counts().then_some(count as u32));
    }
}

pub struct HoldoutSplit {
    pub training: Dataset,
    pub held_out: Dataset,
}

/// Holds out the observations whose index is `offset` modulo `stride`.
pub fn split_holdout(sample: &Dataset, stride: usize, offset: usize) -> HoldoutSplit {
    let count_held_out_before = |index: usize| (index + stride - 1 - offset) / stride;
    let ([mut training, mut held_out], mut start) = (<[Dataset; 2]>::default(), 0);
    for row in 0..sample.len() {
        let count = sample.get_observations().get_count(row);
        let held_out_count = count_held_out_before(start + count) - count_held_out_before(start);
        append_row(&mut training, sample, row, count - held_out_count);
        append_row(&mut held_out, sample, row, held_out_count);
        start += count;
    }
    HoldoutSplit { training, held_out }
}

/// A fit to the first n observations of a sample, for growing n.
pub struct PrefixFit {
    pub fitted_model: FittedModel,
    /// The n of the last finished extension.
    pub fitted_size: usize,
    /// The prefix of a frequency table. A row that a prefix ended in appears in several parts.
    counted_prefix: Dataset,
    /// The row of the next observation, and how many of that row's are in the prefix.
    row: usize,
    used_count: usize,
}

impl PrefixFit {
    /// An empty prefix, with the model and the known values of `full_fit`.
    pub fn new(full_fit: &FittedModel) -> PrefixFit {
        let fitted_model = FittedModel::new(full_fit.model.clone(), &full_fit.fixed_params, full_fit.free);
        PrefixFit { fitted_model, fitted_size: 0, counted_prefix: Dataset::default(), row: 0, used_count: 0 }
    }

    /// Refits to the first `n` observations. `n` is at least the last one, and at most the size of `sample`.
    pub fn poll_extension(&mut self, sample: &Dataset, n: usize, deadline: &Deadline) -> Poll<()> {
        if self.fitted_size == n {
            return Poll::Ready(());
        }
        let source = if sample.has_counts() {
            self.extend_counted_prefix(sample, n);
            &self.counted_prefix
        } else {
            sample
        };
        let row_count = if sample.has_counts() { source.len() } else { n };
        ready!(self.fitted_model.poll_observations(source, row_count, deadline));
        self.fitted_model.fit_observations(source.get_prefix(row_count), Precision::Approximate);
        self.fitted_size = n;
        Poll::Ready(())
    }

    fn extend_counted_prefix(&mut self, sample: &Dataset, n: usize) {
        let mut remaining_count = n - self.counted_prefix.get_observations().count_observations();
        while remaining_count > 0 {
            let available_count = sample.get_observations().get_count(self.row) - self.used_count;
            let count = available_count.min(remaining_count);
            append_row(&mut self.counted_prefix, sample, self.row, count);
            remaining_count -= count;
            (self.row, self.used_count) =
                if count == available_count { (self.row + 1, 0) } else { (self.row, self.used_count + count) };
        }
    }
}
