//! A sample in ascending order, indexed by row or by rank.

use crate::data::Observations;
use crate::numeric::{Interval, sort_values};
use crate::optimize::Yielder;
use std::cmp::Ordering;
use std::ops::Range;

/// The most values that are sorted without a yield point.
const MAX_SORT_LENGTH: usize = 65_536;

/// Values to add, and how often each occurred; `counts` is empty if each occurred once.
#[derive(Default)]
pub struct Batch {
    pub values: Vec<f64>,
    pub counts: Vec<u32>,
}

#[derive(Default)]
pub struct OrderStatistics {
    /// One for each row. With counts they are distinct.
    pub values: Vec<f64>,
    /// The number of observations in the rows before each row, and then the total. Empty without counts.
    cumulative_counts: Vec<u32>,
}

impl Batch {
    /// The rows of `data` from `start_row` on.
    pub fn from_rows(data: Observations, start_row: usize) -> Batch {
        Batch {
            values: data.values[start_row..].to_vec(),
            counts: data.counts.get(start_row..).unwrap_or_default().to_vec(),
        }
    }

    /// Adds each observation to `sum` in order, so that rounding does not depend on the batches.
    pub fn add_to_sum(&self, sum: f64) -> f64 {
        match self.counts.is_empty() {
            true => self.values.iter().fold(sum, |sum, value| sum + value),
            false => {
                self.values.iter().zip(&self.counts).fold(sum, |sum, (value, &count)| sum + value * f64::from(count))
            }
        }
    }
}

/// Splits `values` around pivots until each part is quick to sort.
async fn sort_in_parts(values: &mut [f64], yielder: Yielder<'_>) {
    let mut pending_parts = vec![values];
    while let Some(part) = pending_parts.pop() {
        let length = part.len();
        if length <= MAX_SORT_LENGTH {
            sort_values(part);
        } else {
            let mut pivots: Vec<f64> = part.iter().step_by(length / 61).copied().collect();
            sort_values(&mut pivots);
            let pivot = pivots[pivots.len() / 2];
            let (lower, upper) = partition_values(part, pivot, Ordering::Equal);
            // With nothing below the pivot, removing its ties is what makes progress.
            let upper = if lower.is_empty() { partition_values(upper, pivot, Ordering::Greater).1 } else { upper };
            pending_parts.extend([upper, lower]);
        }
        yielder.record_work(length).await;
    }
}

/// Separates the values whose ordering against `pivot` is less than `limit` from the rest, without branching.
fn partition_values(values: &mut [f64], pivot: f64, limit: Ordering) -> (&mut [f64], &mut [f64]) {
    let mut lower_count = 0;
    for index in 0..values.len() {
        let value = values[index];
        (values[index], values[lower_count]) = (values[lower_count], value);
        lower_count += usize::from((value.total_cmp(&pivot) as i8) < limit as i8);
    }
    values.split_at_mut(lower_count)
}

/// Merges from the back, so adding a few values to many moves each at most once.
async fn merge_values(values: &mut Vec<f64>, mut added: Vec<f64>, yielder: Yielder<'_>) {
    sort_in_parts(&mut added, yielder).await;
    if values.is_empty() {
        return *values = added;
    }
    let mut end = values.len();
    values.resize(end + added.len(), 0.0);
    let mut merge_chunk = |ranks: Range<usize>| {
        for added_index in ranks.map(|rank| added.len() - 1 - rank) {
            let value = added[added_index];
            let index = values[..end].partition_point(|&old| old <= value);
            values.copy_within(index..end, index + added_index + 1);
            values[index + added_index] = value;
            end = index;
        }
    };
    yielder.run_in_chunks(0..added.len(), 4, &mut merge_chunk).await;
}

impl OrderStatistics {
    /// Either every non-empty batch has counts, or none has.
    pub async fn add_batch(&mut self, batch: Batch, yielder: Yielder<'_>) {
        let Batch { values: added, counts } = batch;
        let has_counts = !counts.is_empty();
        let (old_values, counted_values) =
            if has_counts { (self.values.clone(), added.clone()) } else { Default::default() };
        merge_values(&mut self.values, added, yielder).await;
        if !has_counts {
            return;
        }
        self.values.dedup();
        let (mut cumulative_counts, mut old_row) = (vec![0; self.values.len() + 1], 0);
        let mut add_counts = |rows: Range<usize>| {
            for row in rows {
                cumulative_counts[self.values.partition_point(|&value| value <= counted_values[row])] += counts[row];
            }
        };
        yielder.run_in_chunks(0..counts.len(), 4, &mut add_counts).await;
        for (row, value) in self.values.iter().enumerate() {
            cumulative_counts[row + 1] += cumulative_counts[row];
            if old_values.get(old_row) == Some(value) {
                cumulative_counts[row + 1] += self.get_count(old_row) as u32;
                old_row += 1;
            }
        }
        self.cumulative_counts = cumulative_counts;
    }

    /// `term` times the count of `row`. It is called for each row, so it is inlined even in a build for size.
    #[inline(always)]
    pub fn multiply_by_count(&self, row: usize, term: f64) -> f64 {
        if self.cumulative_counts.is_empty() { term } else { self.get_count(row) as f64 * term }
    }

    pub fn has_counts(&self) -> bool {
        !self.cumulative_counts.is_empty()
    }

    /// The number of observations in the rows before `row`, which may be one past the last.
    pub fn count_before(&self, row: usize) -> usize {
        self.cumulative_counts.get(row).map_or(row, |&count| count as usize)
    }

    pub fn get_count(&self, row: usize) -> usize {
        self.count_before(row + 1) - self.count_before(row)
    }

    pub fn count_observations(&self) -> usize {
        self.count_before(self.values.len())
    }

    pub fn count_equal(&self, value: f64) -> usize {
        self.count_before(self.values.partition_point(|&x| x <= value))
            - self.count_before(self.values.partition_point(|&x| x < value))
    }

    /// The observation with `rank` others before it.
    pub fn get_by_rank(&self, rank: usize) -> f64 {
        let row = if self.has_counts() {
            self.cumulative_counts.partition_point(|&count| count as usize <= rank) - 1
        } else {
            rank
        };
        self.values[row]
    }

    /// From the lower to the upper of the middle observations, which coincide if their number is odd.
    pub fn get_median_interval(&self) -> Interval {
        self.get_trimmed_interval((self.count_observations() - 1) / 2)
    }

    pub fn get_median(&self) -> f64 {
        let Interval { low, high } = self.get_median_interval();
        low.midpoint(high)
    }

    /// The range that is left without the `outside_count` least and the `outside_count` greatest observations.
    pub fn get_trimmed_interval(&self, outside_count: usize) -> Interval {
        Interval::new(self.get_by_rank(outside_count), self.get_by_rank(self.count_observations() - 1 - outside_count))
    }
}
