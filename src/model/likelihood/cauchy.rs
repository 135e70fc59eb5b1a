//! The Cauchy likelihood. With both parameters free it has one maximum; with the scale fixed it can have a local
//! maximum near every observation.

mod global_search;

use super::order_statistics::Batch;
use super::sorted::{LogSum, SortedSample};
use super::{FastPath, FitOptions, Information, Likelihood, Maximization, Penalty, Precision};
use crate::data::Observations;
use crate::distribution::cauchy::{Cauchy, compute_loss};
use crate::model::{Covariance, FitError, Params};
use crate::numeric::Interval;
use crate::numeric::derivatives::BivariateDerivatives;
use crate::numeric::solve::Point;
use crate::optimize::{Resumable, Yielder, maximize_nested};
use global_search::GlobalSearch;
use std::f64::consts::PI;

/// Local maxima this far below the global one still matter to a 99.9% interval.
const NOTABLE_DROP: f64 = 6.0;
/// Posterior maxima this far below the global one still move the ends of a credible interval.
const NOTABLE_POSTERIOR_DROP: f64 = 12.0;

#[derive(Default)]
struct CauchyLikelihood {
    sample: SortedSample,
    row_count: usize,
}

impl FastPath for Cauchy {
    fn create_likelihood(&self, _: &Params) -> Box<dyn Likelihood> {
        Box::new(CauchyLikelihood::default())
    }

    fn compute_information(&self, params: &Params) -> Information {
        Information::from_standard_errors([params[1] * 2_f64.sqrt(); 2])
    }
}

impl CauchyLikelihood {
    fn get_sample_size(&self) -> f64 {
        self.sample.order.count_observations() as f64
    }

    /// In the location, measured in scales, and the log of the scale.
    fn compute_scaled_derivatives(&self, location: f64, scale: f64, precision: Precision) -> BivariateDerivatives {
        let (mut near_loss, mut far_loss) = (LogSum::default(), 0.0);
        let (mut location_sum, mut scale_sum, mut square_sum, mut product_sum) = (0.0, 0.0, 0.0, 0.0);
        self.sample.for_each_node(precision, &|x| (x - location).abs().max(scale), |x, weight| {
            let z = (x - location) / scale;
            let influence = 2.0 / (1.0 + z * z);
            // The score of one observation is a unit vector.
            let (location_score, scale_score) = (if influence > 0.0 { z * influence } else { 0.0 }, 1.0 - influence);
            if influence > 1e-140 {
                near_loss.add_one_plus(z * z, weight)
            } else {
                far_loss += weight * compute_loss(x - location, scale)
            }
            location_sum += weight * location_score;
            scale_sum += weight * scale_score;
            square_sum += weight * location_score * location_score;
            product_sum += weight * location_score * scale_score;
        });
        BivariateDerivatives {
            value: -self.get_sample_size() * (PI * scale).ln() - far_loss - near_loss.get_total(),
            gradient: [location_sum, scale_sum],
            curvature: [scale_sum - self.get_sample_size() + square_sum, -square_sum],
            mixed: product_sum - location_sum,
        }
    }

    /// Starts the free parameters from the median and the quartiles, unless there is no unique maximum.
    fn choose_start(&self, params: &mut Params, is_free: [bool; 2]) -> Result<(), FitError> {
        let (order, sample_size) = (&self.sample.order, self.sample.order.count_observations());
        let centers = if is_free[0] { order.get_median_interval() } else { Interval::from_center(params[0], 0.0) };
        if is_free[0] {
            params[0] = order.get_median();
        }
        if is_free[1] {
            match order.count_equal(centers.low).max(order.count_equal(centers.high)) {
                tie_count if tie_count == sample_size => return Err(FitError::ZeroVariance),
                1 if sample_size == 2 && is_free[0] => return Err(FitError::TwoObservations),
                tie_count if 2 * tie_count >= sample_size => return Err(FitError::MajorityTied),
                _ => {}
            }
            let quartiles = order.get_trimmed_interval(sample_size / 4);
            params[1] = (params[0] - quartiles.low).abs().max((quartiles.high - params[0]).abs());
        }
        Ok(())
    }

    async fn maximize_globally(&self, params: &mut Params, options: &FitOptions<'_>) -> Result<f64, FitError> {
        let is_free = [options.free.contains(0), options.free.contains(1)];
        self.choose_start(params, is_free)?;
        let mut value = f64::NAN;
        for &precision in options.precision.list_stages(self.has_approximation()) {
            let (location, scale) = (params[0], params[1]);
            let differentiate = |[offset, log_ratio]: [f64; 2]| {
                let factor = (-log_ratio).exp();
                let mut derivatives =
                    self.compute_scaled_derivatives(location + offset * scale, scale / factor, precision);
                derivatives.gradient[0] *= factor;
                derivatives.curvature[0] *= factor * factor;
                derivatives.mixed *= factor;
                derivatives
            };
            let (mut point, work) = ([0.0; 2], self.sample.count_nodes(precision));
            value = maximize_nested(&differentiate, &mut point, is_free, [0.25, 1.0], work, options.yielder).await?;
            (params[0], params[1]) = (location + point[0] * scale, scale * point[1].exp());
        }
        if is_free == [true, false] && !self.is_global_maximum(params, options.precision) {
            let search = GlobalSearch { likelihood: self, scale: params[1], penalty: None, options };
            for (location, other_value) in search.find_maxima(Some((params[0], value)), 0.0).await? {
                if other_value > value {
                    (params[0], value) = (location, other_value);
                }
            }
        }
        Ok(value)
    }

    /// Whether a maximum in the location is certainly the global one. The log-likelihood is concave in the hyperbolic
    /// plane of locations and scales, so this holds if the scale's score is negative or the joint maximum is very near.
    fn is_global_maximum(&self, params: &Params, precision: Precision) -> bool {
        let BivariateDerivatives { gradient, curvature, mixed, .. } =
            self.compute_scaled_derivatives(params[0], params[1], precision);
        let half_size = self.get_sample_size() / 2.0;
        let min_curvature = half_size - (curvature[1] + half_size).hypot(mixed + gradient[0]);
        curvature[0] < 0.0 && gradient[1] < 0.4 * min_curvature
    }
}

impl Likelihood for CauchyLikelihood {
    fn add_observations<'a>(&'a mut self, data: Observations<'a>, yielder: Yielder<'a>) -> Resumable<'a, ()> {
        let batch = Batch::from_rows(data, std::mem::replace(&mut self.row_count, data.values.len()));
        Resumable::from_future(self.sample.add_batch(batch, yielder))
    }

    fn compute_log_likelihood(&self, params: &Params, precision: Precision) -> f64 {
        self.compute_scaled_derivatives(params[0], params[1], precision).value
    }

    fn find_maximum<'a>(&'a self, params: &'a mut Params, options: &'a FitOptions) -> Maximization<'a> {
        Resumable::from_future(self.maximize_globally(params, options))
    }

    fn compute_covariance(&self, params: &Params, options: &FitOptions) -> Covariance {
        let derivatives = self.compute_scaled_derivatives(params[0], params[1], options.precision);
        Information::from_derivatives(&derivatives, [params[1]; 2]).to_covariance(options.free)
    }

    fn find_local_maxima<'a>(
        &'a self,
        params: &'a Params,
        penalty: Option<Penalty>,
        options: &'a FitOptions,
    ) -> Resumable<'a, Result<Vec<Point>, FitError>> {
        let (known_maximum, max_drop) = match penalty {
            Some(_) => (None, NOTABLE_POSTERIOR_DROP),
            None if self.get_sample_size() > 200.0 && self.is_global_maximum(params, Precision::Approximate) => {
                return Resumable::Ready(Ok(Vec::new()));
            }
            None => (Some((params[0], self.compute_log_likelihood(params, options.precision))), NOTABLE_DROP),
        };
        let search = GlobalSearch { likelihood: self, scale: params[1], penalty, options };
        Resumable::from_future(search.find_maxima(known_maximum, max_drop))
    }

    fn has_approximation(&self) -> bool {
        self.sample.has_approximation()
    }

    fn refine_approximation(&mut self) {
        self.sample.refine_sketch();
    }
}
