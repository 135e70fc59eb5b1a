//! The Weibull likelihood, in the logarithms of the values.

use super::order_statistics::Batch;
use super::sorted::SortedSample;
use super::{FastPath, FitOptions, Information, Likelihood, Maximization, Precision};
use crate::data::Observations;
use crate::distribution::weibull::Weibull;
use crate::model::{Covariance, FitError, Params};
use crate::numeric::derivatives::ScalarDerivatives;
use crate::numeric::special::{compute_log_ratio, compute_xlogy};
use crate::optimize::{Resumable, Yielder, maximize_newton};
use std::f64::consts::{EULER_GAMMA, PI};
use std::ops::Range;

#[derive(Default)]
struct WeibullLikelihood {
    /// The first value. Logarithms are of ratios to it, so that neither a huge scale nor a tiny variance costs digits.
    origin: f64,
    logs: SortedSample,
    log_sum: f64,
    row_count: usize,
    sample_size: f64,
    has_zero: bool,
    /// With a shape of 1 the model is an exponential, which allows zeros.
    value_sum: f64,
}

/// The sum of eᶻ over the sample for z = shape · ln(x / the largest x), and the moments of z under those weights.
struct PowerMoments {
    total: f64,
    mean: f64,
    variance: f64,
}

struct ShapeProfile {
    /// Of the log-likelihood in the log of the shape.
    derivatives: ScalarDerivatives,
    log_scale: f64,
}

impl FastPath for Weibull {
    fn create_likelihood(&self, _: &Params) -> Box<dyn Likelihood> {
        Box::new(WeibullLikelihood::default())
    }

    fn compute_information(&self, params: &Params) -> Information {
        let (shape, scale) = (params[0], params[1]);
        Information {
            units: [shape, scale / shape],
            profile: PI * PI / 6.0,
            conditional: 1.0,
            coupling: EULER_GAMMA - 1.0,
        }
    }
}

impl WeibullLikelihood {
    fn get_max_log(&self) -> f64 {
        self.logs.order.values[self.logs.order.values.len() - 1]
    }

    fn compute_power_moments(&self, shape: f64, precision: Precision) -> PowerMoments {
        let (max_log, mut total, mut first, mut second) = (self.get_max_log(), 0.0, 0.0, 0.0);
        self.logs.for_each_node(precision, &|_| 1.0 / shape, |log, weight| {
            let z = shape * (log - max_log);
            let power = weight * z.exp();
            total += power;
            first += power * z;
            second += power * z * z;
        });
        PowerMoments { total, mean: first / total, variance: second / total - (first / total).powi(2) }
    }

    /// Without a `log_scale`, the scale takes its MLE for this shape.
    fn compute_profile(&self, shape: f64, log_scale: Option<f64>, precision: Precision) -> ShapeProfile {
        let (sample_size, max_log) = (self.sample_size, self.get_max_log());
        let PowerMoments { total, mean, variance } = self.compute_power_moments(shape, precision);
        let max_exponent = log_scale.map_or((sample_size / total).ln(), |log_scale| shape * (max_log - log_scale));
        let power_sum = total * max_exponent.exp();
        let exponent_sum = shape * (self.log_sum - sample_size * max_log) + sample_size * max_exponent;
        let slope = exponent_sum - power_sum * (mean + max_exponent);
        let second_moment = variance + if log_scale.is_some() { (mean + max_exponent).powi(2) } else { 0.0 };
        let value = sample_size * (shape.ln() - self.origin.ln()) - self.log_sum + exponent_sum - power_sum;
        ShapeProfile {
            derivatives: ScalarDerivatives {
                value,
                slope: sample_size + slope,
                curvature: slope - power_sum * second_moment,
            },
            log_scale: max_log - max_exponent / shape,
        }
    }

    fn maximize_scale(&self, params: &mut Params, precision: Precision) -> f64 {
        let profile = self.compute_profile(params[0], None, precision);
        params[1] = self.origin * profile.log_scale.exp();
        profile.derivatives.value
    }

    /// Maximises over the scale too, if that is free.
    async fn maximize_shape(&self, params: &mut Params, options: &FitOptions<'_>) -> Result<f64, FitError> {
        let log_scale = (!options.free.contains(1)).then(|| compute_log_ratio(params[1], self.origin));
        let (low, high) = (self.logs.order.values[0], self.get_max_log());
        let width = log_scale.map_or(high - low, |center| (high - center).max(center - low));
        if width == 0.0 {
            return Err(FitError::ZeroVariance);
        }
        let (mut log_shape, mut value) = ((4.0 / width).ln(), f64::NAN);
        for &precision in options.precision.list_stages(self.has_approximation()) {
            let mut differentiate =
                |log_shape: f64| self.compute_profile(log_shape.exp(), log_scale, precision).derivatives;
            let work = self.logs.count_nodes(precision);
            (log_shape, value) = maximize_newton(&mut differentiate, log_shape, 1.0, work, options.yielder).await?;
        }
        params[0] = log_shape.exp();
        Ok(if log_scale.is_some() { value } else { self.maximize_scale(params, options.precision) })
    }
}

impl Likelihood for WeibullLikelihood {
    fn add_observations<'a>(&'a mut self, data: Observations<'a>, yielder: Yielder<'a>) -> Resumable<'a, ()> {
        Resumable::from_future(async move {
            self.origin = data.values[0];
            let mut batch = Batch::from_rows(data, self.row_count);
            yielder.record_work(batch.values.len()).await;
            self.value_sum = batch.add_to_sum(self.value_sum);
            self.has_zero |= batch.values.contains(&0.0);
            (self.row_count, self.sample_size) = (data.values.len(), data.count_observations() as f64);
            if !self.has_zero {
                let rows = 0..batch.values.len();
                let mut take_logs = |rows: Range<usize>| {
                    batch.values[rows].iter_mut().for_each(|value| *value = compute_log_ratio(*value, self.origin));
                };
                yielder.run_in_chunks(rows, 1, &mut take_logs).await;
                self.log_sum = batch.add_to_sum(self.log_sum);
                self.logs.add_batch(batch, yielder).await;
            }
        })
    }

    fn compute_log_likelihood(&self, params: &Params, precision: Precision) -> f64 {
        let (shape, scale) = (params[0], params[1]);
        if self.has_zero {
            compute_xlogy(shape - 1.0, 0.0) - self.sample_size * scale.ln() - self.value_sum / scale
        } else {
            self.compute_profile(shape, Some(compute_log_ratio(scale, self.origin)), precision).derivatives.value
        }
    }

    fn find_maximum<'a>(&'a self, params: &'a mut Params, options: &'a FitOptions) -> Maximization<'a> {
        if self.has_zero {
            params[1] = self.value_sum / self.sample_size;
            let is_exponential = !options.free.contains(0) && params[0] == 1.0 && params[1] > 0.0;
            let value = -self.sample_size * (params[1].ln() + 1.0);
            Resumable::Ready(if is_exponential { Ok(value) } else { Err(FitError::ObservationAtZero) })
        } else if options.free.contains(0) {
            Resumable::from_future(self.maximize_shape(params, options))
        } else {
            Resumable::Ready(Ok(self.maximize_scale(params, options.precision)))
        }
    }

    fn compute_covariance(&self, params: &Params, options: &FitOptions) -> Covariance {
        let (shape, scale, free) = (params[0], params[1], options.free);
        let (sample_size, expected) = (self.sample_size, Weibull.compute_information(params));
        if !free.contains(0) {
            return expected.multiply_by(sample_size).to_covariance(free);
        }
        let PowerMoments { total, mean, variance } = self.compute_power_moments(shape, options.precision);
        let offset = shape * (self.get_max_log() - compute_log_ratio(scale, self.origin));
        // With the scale free, its score equation makes this sum n, which avoids the rounding error of the scale.
        let conditional = if free.contains(1) { sample_size } else { total * offset.exp() };
        Information {
            profile: sample_size + conditional * variance,
            conditional,
            coupling: -(mean + offset),
            ..expected
        }
        .to_covariance(free)
    }

    fn has_approximation(&self) -> bool {
        self.logs.has_approximation()
    }

    fn refine_approximation(&mut self) {
        self.logs.refine_sketch();
    }
}
