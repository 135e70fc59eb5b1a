//! The likelihood of logistic regression on one predictor.

use super::order_statistics::Batch;
use super::sorted::{LogSum, SortedSample};
use super::{FitOptions, Information, Likelihood, Maximization, Precision};
use crate::data::Observations;
use crate::model::{Covariance, FitError, LinearPredictor, ParameterMask, Params};
use crate::numeric::Interval;
use crate::numeric::derivatives::BivariateDerivatives;
use crate::numeric::special::logit;
use crate::optimize::{Newton, Optimizer, Resumable, StepControl, Yielder, maximize_nested, run_optimizer};
use std::ops::Range;

#[derive(Default)]
pub struct LogisticLikelihood {
    /// The values of x, indexed by y.
    classes: [SortedSample; 2],
    row_count: usize,
    /// A typical x and a typical distance from it. Standardising by these keeps the digits when x is near 1e9.
    center: f64,
    scale: f64,
}

/// The range of a class without the fraction `1 / divisor` of it at each end.
fn get_trimmed_range(class: &SortedSample, divisor: usize) -> Interval {
    let last_rank = class.order.count_observations().checked_sub(1);
    last_rank.map_or(Interval::EMPTY, |last_rank| class.order.get_trimmed_interval(last_rank / divisor))
}

impl LogisticLikelihood {
    fn count_classes(&self) -> [usize; 2] {
        self.classes.each_ref().map(|class| class.order.count_observations())
    }

    fn get_class_ranges(&self) -> [Interval; 2] {
        self.classes.each_ref().map(|class| get_trimmed_range(class, usize::MAX))
    }

    /// In `scaled_slope`, the change of the log-odds over one scale, and `log_odds`, their value at `center`.
    fn compute_scaled_derivatives(
        &self,
        center: f64,
        log_odds: f64,
        scaled_slope: f64,
        precision: Precision,
    ) -> BivariateDerivatives {
        let (mut sums, mut losses) = (BivariateDerivatives::default(), LogSum::default());
        for (class, sign) in self.classes.iter().zip([-1.0, 1.0]) {
            class.for_each_node(precision, &|_| 2.0 * self.scale / scaled_slope.abs(), |x, weight| {
                let position = (x - center) / self.scale;
                let margin = sign * (log_odds + scaled_slope * position);
                let odds = (-margin.abs()).exp();
                let max_probability = 1.0 / (1.0 + odds);
                let residual = weight * sign * if margin > 0.0 { odds * max_probability } else { max_probability };
                let variance = weight * odds * max_probability * max_probability;
                sums.value += if margin < 0.0 { weight * margin } else { 0.0 };
                losses.add_one_plus(odds, weight);
                sums.gradient = [sums.gradient[0] + residual * position, sums.gradient[1] + residual];
                sums.curvature = [sums.curvature[0] - variance * position * position, sums.curvature[1] - variance];
                sums.mixed -= variance * position;
            });
        }
        BivariateDerivatives { value: sums.value - losses.get_total(), ..sums }
    }

    fn check_maximum_exists(&self, free: ParameterMask) -> Result<(), FitError> {
        let [zeros, ones] = self.get_class_ranges();
        let range = zeros.union(ones);
        let has_overlap = match free.contains(0) {
            true => zeros.high > ones.low && ones.high > zeros.low,
            false => (ones.high > 0.0 || zeros.low < 0.0) && (ones.low < 0.0 || zeros.high > 0.0),
        };
        if free.contains(0) && self.count_classes().contains(&0) {
            Err(FitError::ConstantResponse)
        } else if !free.contains(1) {
            Ok(())
        } else if range.get_width() == 0.0 && (free.contains(0) || range.low == 0.0) {
            Err(FitError::ConstantPredictor)
        } else if has_overlap {
            Ok(())
        } else {
            Err(FitError::CompleteSeparation)
        }
    }

    async fn maximize_in_stages(&self, params: &mut Params, options: &FitOptions<'_>) -> Result<f64, FitError> {
        let FitOptions { free, yielder, .. } = *options;
        self.check_maximum_exists(free)?;
        let [zero_count, one_count] = self.count_classes().map(|count| count as f64);
        let overall_log_odds = logit((one_count + 0.5) / (zero_count + one_count + 1.0));
        // With the intercept fixed, the log-odds at the centre change with the slope.
        let offset = if free.contains(0) { 0.0 } else { self.center / self.scale };
        let (is_free, max_steps) = ([free.contains(1), free.contains(0)], [4.0 / (1.0 + offset.abs()), 2.0]);
        let mut point = match is_free {
            [true, true] => [0.0, overall_log_odds],
            [false, true] => [params[1] * self.scale, overall_log_odds],
            _ => [(overall_log_odds - params[0]) * offset / (1.0 + offset * offset), params[0]],
        };
        let mut value = f64::NAN;
        for &precision in options.precision.list_stages(self.has_approximation()) {
            let differentiate = |[scaled_slope, base]: [f64; 2]| {
                let mut derivatives =
                    self.compute_scaled_derivatives(self.center, base + offset * scaled_slope, scaled_slope, precision);
                derivatives.gradient[0] += offset * derivatives.gradient[1];
                derivatives.curvature[0] += offset * (2.0 * derivatives.mixed + offset * derivatives.curvature[1]);
                derivatives
            };
            let work = self.classes[0].count_nodes(precision) + self.classes[1].count_nodes(precision);
            if is_free == [true, true] {
                let function = |point: &[f64]| differentiate([point[0], point[1]]).into();
                let mut newton =
                    Newton::new(&function, &point, StepControl::LineSearch { max_steps: &[f64::INFINITY; 2] });
                if run_optimizer(&mut newton, work, yielder).await.is_ok() {
                    point.copy_from_slice(newton.get_point());
                    value = newton.get_value();
                    continue;
                }
            }
            // This needs only slopes, so it also converges where an extreme x makes a line search's values noisy.
            value = maximize_nested(&differentiate, &mut point, is_free, max_steps, work, yielder).await?;
        }
        if free.contains(1) {
            params[1] = point[0] / self.scale;
        }
        if free.contains(0) {
            params[0] = point[1] - params[1] * self.center;
        }
        Ok(value)
    }
}

impl Likelihood for LogisticLikelihood {
    fn add_observations<'a>(&'a mut self, data: Observations<'a>, yielder: Yielder<'a>) -> Resumable<'a, ()> {
        Resumable::from_future(async move {
            let mut batches: [Batch; 2] = Default::default();
            let mut split_rows = |rows: Range<usize>| {
                for row in rows {
                    let batch = &mut batches[data.values[row] as usize];
                    batch.values.push(data.predictors[row]);
                    if let Some(&count) = data.counts.get(row) {
                        batch.counts.push(count);
                    }
                }
            };
            yielder.run_in_chunks(self.row_count..data.values.len(), 1, &mut split_rows).await;
            self.row_count = data.values.len();
            let mut quartiles = Interval::EMPTY;
            for (class, batch) in self.classes.iter_mut().zip(batches) {
                class.add_batch(batch, yielder).await;
                quartiles = quartiles.union(get_trimmed_range(class, 4));
            }
            let [zeros, ones] = self.get_class_ranges();
            let widths = [quartiles.get_width(), zeros.union(ones).get_width()];
            self.center = quartiles.get_midpoint();
            self.scale = widths.into_iter().find(|&width| width > 0.0).unwrap_or(1.0);
        })
    }

    fn compute_log_likelihood(&self, params: &Params, precision: Precision) -> f64 {
        let (intercept, slope) = (params[0], params[1]);
        self.compute_scaled_derivatives(self.center, intercept + slope * self.center, slope * self.scale, precision)
            .value
    }

    fn find_maximum<'a>(&'a self, params: &'a mut Params, options: &'a FitOptions) -> Maximization<'a> {
        Resumable::from_future(self.maximize_in_stages(params, options))
    }

    fn compute_covariance(&self, params: &Params, options: &FitOptions) -> Covariance {
        let (intercept, slope) = (params[0], params[1]);
        let differentiate_at = |center: f64| {
            let derivatives = self.compute_scaled_derivatives(
                center,
                intercept + slope * center,
                slope * self.scale,
                options.precision,
            );
            let information = Information::from_derivatives(&derivatives, [1.0; 2]);
            (center + information.coupling * self.scale, information)
        };
        // The second pass is about the weighted mean of x, where the weighted sum of squares does not cancel.
        let (weighted_mean, centered) = differentiate_at(differentiate_at(self.center).0);
        let (weight, square_sum, offset) = (centered.conditional, centered.profile, weighted_mean / self.scale);
        // weight · (u + offset · v)² + square_sum · v², for changes u in the intercept and v in the scaled slope.
        let conditional = weight * offset * offset + square_sum;
        let (profile, coupling) = match conditional {
            0.0 => (weight, 0.0),
            _ => (weight * (square_sum / conditional), weight * offset / conditional),
        };
        Information { units: [1.0, 1.0 / self.scale], profile, conditional, coupling }.to_covariance(options.free)
    }

    fn create_linear_predictor(&self, params: &Params) -> LinearPredictor {
        LinearPredictor::from_coefficients(params)
    }

    fn has_approximation(&self) -> bool {
        self.classes.iter().any(SortedSample::has_approximation)
    }

    fn refine_approximation(&mut self) {
        self.classes.iter_mut().for_each(SortedSample::refine_sketch);
    }
}
