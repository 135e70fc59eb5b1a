//! The Laplace likelihood, from cumulative distances to the median.

use super::order_statistics::{Batch, OrderStatistics};
use super::{FastPath, FitOptions, Information, Likelihood, Maximization, Precision};
use crate::data::Observations;
use crate::distribution::Distribution;
use crate::distribution::laplace::Laplace;
use crate::model::{Covariance, FitError, Params};
use crate::numeric::Interval;
use crate::optimize::{Resumable, Yielder};

#[derive(Default)]
struct LaplaceLikelihood {
    order: OrderStatistics,
    row_count: usize,
    median: f64,
    /// Entry i sums the distances to the median of the observations between row i and the median.
    partial_distances: Vec<f64>,
    total_distance: f64,
}

impl FastPath for Laplace {
    fn create_likelihood(&self, _: &Params) -> Box<dyn Likelihood> {
        Box::new(LaplaceLikelihood::default())
    }

    fn compute_information(&self, params: &Params) -> Information {
        Information::from_standard_errors([params[1]; 2])
    }
}

impl LaplaceLikelihood {
    fn compute_mean_distance(&self, location: f64) -> f64 {
        let (row, sample_size) = (self.order.values.partition_point(|&value| value < location), self.get_sample_size());
        let excess = (2.0 * self.order.count_before(row) as f64 - sample_size) * (location - self.median);
        (self.total_distance + excess - 2.0 * self.partial_distances[row]) / sample_size
    }

    fn get_sample_size(&self) -> f64 {
        self.order.count_observations() as f64
    }

    fn accumulate_distances(&mut self) {
        self.median = self.order.get_median();
        let (order, median, distances) = (&self.order, self.median, &mut self.partial_distances);
        let (end, median_row) = (order.values.len(), order.values.partition_point(|&value| value < median));
        distances.resize(end + 1, 0.0);
        distances[median_row] = 0.0;
        for row in median_row..end {
            distances[row + 1] = distances[row] + order.multiply_by_count(row, order.values[row] - median);
        }
        for row in (0..median_row).rev() {
            distances[row] = distances[row + 1] + order.multiply_by_count(row, median - order.values[row]);
        }
        self.total_distance = distances[0] + distances[end];
    }
}

impl Likelihood for LaplaceLikelihood {
    fn add_observations<'a>(&'a mut self, data: Observations<'a>, yielder: Yielder<'a>) -> Resumable<'a, ()> {
        Resumable::from_future(async move {
            self.order.add_batch(Batch::from_rows(data, self.row_count), yielder).await;
            self.row_count = data.values.len();
            self.accumulate_distances();
        })
    }

    fn compute_log_likelihood(&self, params: &Params, _: Precision) -> f64 {
        self.get_sample_size() * Laplace.compute_log_density(&[0.0, params[1]], self.compute_mean_distance(params[0]))
    }

    fn find_maximum<'a>(&'a self, params: &'a mut Params, options: &'a FitOptions) -> Maximization<'a> {
        if options.free.contains(0) {
            params[0] = self.median;
        }
        if options.free.contains(1) {
            params[1] = self.compute_mean_distance(params[0]);
        }
        Resumable::Ready(if params[1] > 0.0 {
            Ok(self.compute_log_likelihood(params, options.precision))
        } else {
            Err(FitError::ZeroVariance)
        })
    }

    /// The location has no observed information, so its entry is from the expected information.
    fn compute_covariance(&self, params: &Params, options: &FitOptions) -> Covariance {
        Laplace.compute_information(params).multiply_by(self.get_sample_size()).to_covariance(options.free)
    }

    fn find_flat_maximum(&self) -> Option<Interval> {
        Some(self.order.get_median_interval()).filter(|interval| interval.get_width() > 0.0)
    }
}
