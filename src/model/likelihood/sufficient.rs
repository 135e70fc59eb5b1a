//! Likelihoods with sufficient statistics, which cost the same at any sample size.

use super::{FastPath, FitOptions, Information, Likelihood, Maximization, Precision};
use crate::data::Observations;
use crate::model::{Covariance, FitError, ParameterMask, Params};
use crate::numeric::{Interval, sums};
use crate::optimize::{Resumable, Yielder};
use std::ops::Range;

/// Statistics are merged in blocks that start at fixed rows, so rounding does not depend on the batches.
const BLOCK_SIZE: usize = 256;

/// Held as a mean and deviations from it, so that no two large numbers are subtracted.
#[derive(Clone, Copy, Default)]
pub struct SufficientStatistics {
    pub sample_size: f64,
    /// One observation.
    origin: f64,
    /// The sum of the observations' offsets from `origin`.
    offset_sum: f64,
    pub minimum: f64,
    pub maximum: f64,
    /// The square root of the sum of squared deviations from the mean.
    pub deviation_norm: f64,
    /// The sums of [`SufficientFamily::compute_divergences`] from the mean.
    pub divergences: Divergences,
    /// The sum of [`SufficientFamily::compute_constant`].
    pub constant: f64,
}

/// Bregman divergences of a value from a mean, which decompose over groups as squared deviations do.
#[derive(Clone, Copy, Default)]
pub struct Divergences {
    pub of_value: f64,
    /// Of one less the value from one less the mean.
    pub of_complement: f64,
}

pub trait SufficientFamily {
    /// The expected information in one observation. In an exponential family it is also the observed information.
    fn compute_information(&self, params: &Params) -> Information;

    fn compute_log_likelihood(&self, statistics: &SufficientStatistics, params: &Params) -> f64;

    fn find_maximum(
        &self,
        statistics: &SufficientStatistics,
        params: &mut Params,
        free: ParameterMask,
    ) -> Result<(), FitError>;

    /// None for every value if the family uses neither divergences nor a constant.
    fn compute_divergences(&self, _value: f64, _mean: f64) -> Option<Divergences> {
        None
    }

    /// A term of the log-density that has no parameter.
    fn compute_constant(&self, _value: f64) -> f64 {
        0.0
    }
}

impl<T: SufficientFamily + Copy + 'static> FastPath for T {
    fn create_likelihood(&self, _: &Params) -> Box<dyn Likelihood> {
        create_likelihood(Box::new(*self))
    }

    fn compute_information(&self, params: &Params) -> Information {
        SufficientFamily::compute_information(self, params)
    }
}

impl Divergences {
    pub fn from_value(of_value: f64) -> Divergences {
        Divergences { of_value, of_complement: 0.0 }
    }

    fn add_weighted(&mut self, other: Divergences, weight: f64) {
        self.of_value += weight * other.of_value;
        self.of_complement += weight * other.of_complement;
    }
}

impl SufficientStatistics {
    pub fn get_mean(&self) -> f64 {
        let mean = (self.sample_size * self.origin + self.offset_sum) / self.sample_size;
        Interval::new(self.minimum, self.maximum).clamp(mean)
    }

    /// The mean less `value`, with the digits that rounding the mean would lose.
    pub fn get_mean_offset(&self, value: f64) -> f64 {
        (self.origin - value) + self.offset_sum / self.sample_size
    }

    pub fn has_variance(&self) -> bool {
        self.minimum < self.maximum
    }
}

struct SufficientLikelihood {
    family: Box<dyn SufficientFamily>,
    has_divergences: bool,
    /// Of the first `full_row_count` rows.
    full_blocks: SufficientStatistics,
    full_row_count: usize,
    total: SufficientStatistics,
}

pub fn create_likelihood(family: Box<dyn SufficientFamily>) -> Box<dyn Likelihood> {
    let (has_divergences, empty) = (family.compute_divergences(0.5, 0.5).is_some(), SufficientStatistics::default());
    Box::new(SufficientLikelihood { family, has_divergences, full_blocks: empty, full_row_count: 0, total: empty })
}

impl SufficientLikelihood {
    fn summarize_values(&self, values: &[f64], origin: f64) -> SufficientStatistics {
        let (Interval { low: minimum, high: maximum }, offset_sum) = sums::compute_extent_and_sum(values, origin);
        let sample_size = values.len() as f64;
        let mut block =
            SufficientStatistics { sample_size, origin, offset_sum, minimum, maximum, ..Default::default() };
        let (mean, unit) = (block.get_mean(), (maximum - minimum).max(1e-300));
        let inverse_unit = 1.0 / unit;
        let square_sum = sums::sum_squares(values, mean, inverse_unit);
        let mean_error = if block.has_variance() { block.get_mean_offset(mean) * inverse_unit } else { 0.0 };
        block.deviation_norm = (square_sum - sample_size * mean_error * mean_error).max(0.0).sqrt() * unit;
        if self.has_divergences {
            let mut add_terms = |value: f64, weight: f64| {
                self.add_divergences(&mut block, value, weight, mean);
                block.constant += weight * self.family.compute_constant(value);
            };
            // Counts repeat, and each term costs several logarithms.
            let mut frequencies = [0_u16; 64];
            for &value in values {
                let offset = (value - minimum) as usize;
                match frequencies.get_mut(offset).filter(|_| minimum + offset as f64 == value) {
                    Some(frequency) => *frequency += 1,
                    None => add_terms(value, 1.0),
                }
            }
            for (offset, &frequency) in frequencies.iter().enumerate().filter(|(_, frequency)| **frequency > 0) {
                add_terms(minimum + offset as f64, f64::from(frequency));
            }
        }
        block
    }

    /// For rows of a frequency table, whose statistics are those of each row, merged.
    fn summarize_counted(&self, values: &[f64], counts: &[u32], origin: f64) -> SufficientStatistics {
        values.iter().zip(counts).fold(SufficientStatistics::default(), |total, (&value, &count)| {
            let sample_size = f64::from(count);
            let row = SufficientStatistics {
                sample_size,
                origin,
                offset_sum: sample_size * (value - origin),
                minimum: value,
                maximum: value,
                constant: sample_size * self.family.compute_constant(value),
                ..Default::default()
            };
            self.merge_statistics(total, row)
        })
    }

    fn add_divergences(&self, statistics: &mut SufficientStatistics, value: f64, weight: f64, mean: f64) {
        if let Some(divergences) = self.family.compute_divergences(value, mean) {
            statistics.divergences.add_weighted(divergences, weight);
        }
    }

    fn merge_statistics(&self, first: SufficientStatistics, second: SufficientStatistics) -> SufficientStatistics {
        if first.sample_size == 0.0 {
            return second;
        }
        let sample_size = first.sample_size + second.sample_size;
        let mean_difference = second.offset_sum / second.sample_size - first.offset_sum / first.sample_size;
        let between_norm = mean_difference * (first.sample_size * second.sample_size / sample_size).sqrt();
        let mut total = SufficientStatistics {
            sample_size,
            offset_sum: first.offset_sum + second.offset_sum,
            minimum: first.minimum.min(second.minimum),
            maximum: first.maximum.max(second.maximum),
            deviation_norm: first.deviation_norm.hypot(second.deviation_norm).hypot(between_norm),
            constant: first.constant + second.constant,
            ..first
        };
        if self.has_divergences {
            let mean = total.get_mean();
            total.divergences.add_weighted(second.divergences, 1.0);
            self.add_divergences(&mut total, first.get_mean(), first.sample_size, mean);
            self.add_divergences(&mut total, second.get_mean(), second.sample_size, mean);
        }
        total
    }

    fn add_blocks(&mut self, data: Observations, blocks: Range<usize>) {
        // The mean is rounded in proportion to its distance from the origin, so a frequent value serves best.
        let rows = 1..data.counts.len().min(BLOCK_SIZE);
        let origin =
            data.values[rows.fold(0, |best, row| if data.counts[row] > data.counts[best] { row } else { best })];
        for block_index in blocks {
            let rows = block_index * BLOCK_SIZE..data.values.len().min((block_index + 1) * BLOCK_SIZE);
            let block = match data.counts.get(rows.clone()) {
                Some(counts) => self.summarize_counted(&data.values[rows.clone()], counts, origin),
                None => self.summarize_values(&data.values[rows.clone()], origin),
            };
            self.total = self.merge_statistics(self.full_blocks, block);
            if rows.len() == BLOCK_SIZE {
                (self.full_blocks, self.full_row_count) = (self.total, rows.end);
            }
        }
    }
}

impl Likelihood for SufficientLikelihood {
    fn add_observations<'a>(&'a mut self, data: Observations<'a>, yielder: Yielder<'a>) -> Resumable<'a, ()> {
        let blocks = self.full_row_count / BLOCK_SIZE..data.values.len().div_ceil(BLOCK_SIZE);
        // Small replicates are too quick to be worth an allocation.
        if blocks.len() <= 16 {
            self.add_blocks(data, blocks);
            return Resumable::Ready(());
        }
        Resumable::from_future(async move {
            yielder.run_in_chunks(blocks, BLOCK_SIZE, &mut |blocks| self.add_blocks(data, blocks)).await;
        })
    }

    fn compute_log_likelihood(&self, params: &Params, _: Precision) -> f64 {
        self.family.compute_log_likelihood(&self.total, params)
    }

    fn find_maximum<'a>(&'a self, params: &'a mut Params, options: &'a FitOptions) -> Maximization<'a> {
        let result = self.family.find_maximum(&self.total, params, options.free);
        Resumable::Ready(result.map(|()| self.family.compute_log_likelihood(&self.total, params)))
    }

    fn compute_covariance(&self, params: &Params, options: &FitOptions) -> Covariance {
        self.family.compute_information(params).multiply_by(self.total.sample_size).to_covariance(options.free)
    }
}
