//! Branch and bound over the Cauchy location, with the scale fixed.

use super::CauchyLikelihood;
use crate::distribution::cauchy::compute_loss;
use crate::model::FitError;
use crate::model::likelihood::{FitOptions, Penalty};
use crate::numeric::Interval;
use crate::numeric::derivatives::ScalarDerivatives;
use crate::numeric::solve::{Point, RootSearch};
use std::f64::consts::PI;
use std::ops::{ControlFlow, Range};

/// The most terms that one search may evaluate, which takes a few seconds.
const MAX_TERM_COUNT: usize = 150_000_000;

/// Its objective is the log-likelihood less `penalty`.
#[derive(Clone, Copy)]
pub struct GlobalSearch<'a> {
    pub likelihood: &'a CauchyLikelihood,
    pub scale: f64,
    pub penalty: Option<Penalty>,
    pub options: &'a FitOptions<'a>,
}

impl GlobalSearch<'_> {
    fn compute_log_prior(&self, location: f64) -> f64 {
        self.penalty.map_or(0.0, |penalty| penalty.compute_log_density(location))
    }

    /// The slope is per scale, and the curvature leaves out the penalty.
    fn evaluate_objective(&self, location: f64) -> ScalarDerivatives {
        let mut derivatives =
            self.likelihood.compute_scaled_derivatives(location, self.scale, self.options.precision).get_axis(0);
        derivatives.value += self.compute_log_prior(location);
        derivatives.slope += self.penalty.map_or(0.0, |penalty| penalty.compute_slope(location)) * self.scale;
        derivatives
    }

    /// An upper bound of the objective over `interval`, given its derivatives at the midpoint.
    async fn compute_upper_bound(&self, interval: Interval, midpoint: ScalarDerivatives) -> f64 {
        let (sample, scale, precision) = (&self.likelihood.sample, self.scale, self.options.precision);
        let log_prior = self.penalty.map_or(0.0, |penalty| penalty.compute_log_density(interval.clamp(penalty.center)));
        // One bound puts each term at its own maximum, and the other limits the curvature.
        let mut termwise_bound = log_prior - self.likelihood.get_sample_size() * (PI * scale).ln();
        let mut max_curvature = 0.0;
        let mut add_runs = |runs: Range<usize>| {
            // These terms are not smooth, so no Gauss rule applies.
            sample.for_each_node_in(runs, precision, &|_| 0.0, |x, weight| {
                let distance = x - interval.clamp(x);
                termwise_bound -= weight * compute_loss(distance, scale);
                max_curvature += weight * (2.0 / (1.0 + (distance / scale).powi(2))).min(0.25);
            });
        };
        let run_count = sample.order.values.len().div_ceil(sample.get_run_length(precision));
        self.options
            .yielder
            .run_in_chunks(0..run_count, sample.count_nodes(precision).div_ceil(run_count), &mut add_runs)
            .await;
        let radius = interval.get_width() / 2.0 / scale;
        termwise_bound.min(midpoint.value + radius * (midpoint.slope.abs() + 0.5 * max_curvature * radius))
    }

    /// The location where the slope falls through 0 in `interval`, if it does.
    async fn find_stationary_point(&self, interval: Interval) -> Result<Option<f64>, FitError> {
        // A coordinate from 1 to 2 bounds the bisections needed where a Laplace prior has its corner at 0.
        let compute_slope =
            |coordinate: f64| (coordinate, self.evaluate_objective(interval.interpolate_at(coordinate - 1.0)).slope);
        let low @ (_, 0.0..) = compute_slope(1.0) else { return Ok(None) };
        let high @ (_, ..=0.0) = compute_slope(2.0) else { return Ok(None) };
        let mut search = RootSearch::new(low, high, 1e-11);
        loop {
            self.options.yielder.record_work(self.likelihood.sample.count_nodes(self.options.precision)).await;
            match search.get_next_argument() {
                ControlFlow::Continue(coordinate) => search.add_point(compute_slope(coordinate)),
                ControlFlow::Break(root) => {
                    return Ok(Some(interval.interpolate_at(root.ok_or(FitError::NotConverged)? - 1.0)));
                }
            }
        }
    }

    /// Every local maximum within `max_drop` of the global one. `known_maximum` is one of them, if any has been found.
    pub async fn find_maxima(self, known_maximum: Option<Point>, max_drop: f64) -> Result<Vec<Point>, FitError> {
        let (sample, scale) = (&self.likelihood.sample, self.scale);
        let values = &sample.order.values;
        let center = self.penalty.map_or(values[0], |penalty| penalty.center);
        let mut best_value = match known_maximum {
            Some((_, value)) => value,
            None => self.evaluate_objective(center).value.max(self.evaluate_objective(sample.order.get_median()).value),
        };
        let (mut maxima, mut term_count) = (Vec::from_iter(known_maximum), 0);
        let mut pending_intervals = vec![Interval::new(values[0], values[values.len() - 1]).with_value(center)];
        while let Some(mut interval) = pending_intervals.pop() {
            let start = values.partition_point(|&x| x < interval.low - scale);
            let end = values.partition_point(|&x| x <= interval.high + scale);
            let mut smoothness_length = scale;
            if start == end {
                // Further than one scale from every point the likelihood is convex, so only a prior can make a maximum.
                if self.penalty.is_none() {
                    continue;
                }
                let neighbors = &values[start.saturating_sub(1)..values.len().min(start + 1)];
                smoothness_length =
                    neighbors.iter().fold(f64::INFINITY, |nearest, &x| nearest.min((x - interval.clamp(x)).abs()));
            } else if self.penalty.is_none() {
                interval = interval.clamp_to(Interval::new(values[start] - scale, values[end - 1] + scale));
            }
            term_count += sample.count_nodes(self.options.precision);
            if term_count > MAX_TERM_COUNT {
                return Err(FitError::TooManyMaxima);
            }
            let midpoint = interval.get_midpoint();
            let derivatives = self.evaluate_objective(midpoint);
            best_value = best_value.max(derivatives.value);
            if self.compute_upper_bound(interval, derivatives).await < best_value - max_drop - 1e-14 * best_value.abs()
            {
                continue;
            }
            if interval.get_width() > smoothness_length / 8.0 && interval.low < midpoint && midpoint < interval.high {
                pending_intervals.extend(interval.split_at_midpoint());
            } else if let Some(location) = self.find_stationary_point(interval).await?
                && maxima.iter().all(|(other, _)| (other - location).abs() > 0.01 * scale)
            {
                maxima.push((location, self.evaluate_objective(location).value));
            }
        }
        maxima.retain(|&(_, value)| value >= best_value - max_drop - 1e-6 * best_value.abs());
        Ok(maxima)
    }
}
