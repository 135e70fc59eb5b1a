//! Standard errors from the information, and intervals from the profile log-likelihood.

use super::{Estimate, Objective};
use crate::model::{Covariance, FitOptions, Params, Regularity};
use crate::numeric::solve::{Point, RootSearch};
use crate::numeric::{Interval, sort_values};
use crate::optimize::Yielder;
use std::ops::ControlFlow;

/// Of an interval's end, in standard errors.
const TOLERANCE: f64 = 1e-7;

impl Objective<'_> {
    /// The inverse of the observed information.
    pub fn compute_covariance(&self, estimate: &Estimate) -> Covariance {
        self.likelihood.compute_covariance(&estimate.params, &self.get_fit_options(Yielder::NEVER))
    }

    /// From the `covariance` of `estimate`. None where the maximum has no curvature.
    pub fn get_standard_error(&self, estimate: &Estimate, covariance: &Covariance, index: usize) -> Option<f64> {
        covariance.get_standard_error(index).filter(|_| self.find_irregularity(estimate, index).is_none())
    }

    /// From the expected information at `params`.
    pub fn compute_expected_error(&self, params: &Params, index: usize) -> Option<f64> {
        if index >= self.model.count_coefficients() || self.sample_size == 0 {
            return self.compute_asymptotic_error(params, index);
        }
        let options = FitOptions { free: self.free.with_index(index), ..self.get_fit_options(Yielder::NEVER) };
        self.likelihood.compute_covariance(params, &options).get_standard_error(index)
    }

    /// The values whose profile log-likelihood is within `critical_drop` of the maximum, in order. `error_scale` is
    /// about one standard error. None if a search fails.
    pub(super) async fn compute_profile_set(
        &self,
        estimate: &Estimate,
        index: usize,
        critical_drop: f64,
        error_scale: f64,
        yielder: Yielder<'_>,
    ) -> Option<Vec<Interval>> {
        let radius = (2.0 * critical_drop).sqrt();
        ProfileSearch {
            objective: self,
            estimate,
            start: estimate.params.clone(),
            index,
            radius,
            error_scale,
            yielder,
            evaluation_count: 0.0,
        }
        .find_set()
        .await
    }
}

/// Finds the roots of the excess: the square root of the deviance, less `radius`. That is nearly linear in the
/// parameter, so few evaluations are needed.
struct ProfileSearch<'a> {
    objective: &'a Objective<'a>,
    estimate: &'a Estimate,
    /// The maximiser at the latest value inside the set, from which a local search follows a ridge.
    start: Params,
    index: usize,
    radius: f64,
    error_scale: f64,
    yielder: Yielder<'a>,
    evaluation_count: f64,
}

impl ProfileSearch<'_> {
    fn to_excess(&self, log_likelihood: f64) -> f64 {
        (2.0 * (self.estimate.log_likelihood - log_likelihood).clamp(0.0, f64::INFINITY)).sqrt() - self.radius
    }

    async fn evaluate_excess(&mut self, value: f64) -> Point {
        // The number of evaluations is unknown, and typically about 10.
        self.yielder.set_progress(self.evaluation_count / (self.evaluation_count + 10.0));
        self.evaluation_count += 1.0;
        let mut params = self.start.clone();
        let profile = self.objective.advance_profile(&mut params, self.index, value, self.yielder).await;
        let excess = self.to_excess(profile);
        if excess < 0.0 {
            self.start = params;
        }
        (value, excess)
    }

    async fn find_root(&mut self, inside: Point, outside: Point) -> Option<f64> {
        let mut search = RootSearch::new(inside, outside, TOLERANCE);
        loop {
            match search.get_next_argument() {
                ControlFlow::Continue(value) => search.add_point(self.evaluate_excess(value).await),
                ControlFlow::Break(root) => return root,
            }
        }
    }

    /// The end of the set that lies in `direction`, −1 or 1, from the outermost local maximum `inside`.
    async fn find_outer_end(&mut self, mut inside: Point, direction: f64) -> Option<f64> {
        let (domain, start) = (self.objective.get_domain(self.index), inside.0);
        let limits = domain.get_allowed_interval();
        self.start.clone_from(&self.estimate.params);
        let mut distance = (self.radius * self.error_scale).max(2.0 * f64::EPSILON * start.abs());
        for attempt in 0..120 {
            let mut value = limits.clamp(start + direction * distance);
            // The other parameters may have no computable maximum at a limit of 1e-300, so it is reached in stages.
            if limits.low > 0.0 && self.objective.free.len() > 1 {
                value = value.max(inside.0 * 0.25_f64.powi(attempt.max(1)));
            }
            let (_, excess) = self.evaluate_excess(value).await;
            if excess > -TOLERANCE || excess.is_nan() {
                return self.find_root(inside, (value, excess)).await;
            } else if value == limits.low || value == limits.high {
                return Some(if value == limits.low { domain.get_closure().low } else { value });
            }
            let extrapolation_factor = 1.0 - 2.0 * excess / (excess + self.radius);
            distance *= if attempt < 3 { extrapolation_factor.min(8.0) } else { f64::from(attempt * attempt) / 4.0 };
            inside = (value, excess);
        }
        None
    }

    async fn find_set(&mut self) -> Option<Vec<Interval>> {
        let center = self.estimate.params[self.index];
        let mut maximizers = vec![center];
        let local_maxima = self.estimate.get_local_maxima().iter();
        maximizers.extend(local_maxima.filter(|(_, value)| self.to_excess(*value) < 0.0).map(|(location, _)| location));
        sort_values(&mut maximizers);
        let mut maxima = Vec::new();
        for value in maximizers {
            maxima.push(if value == center { (value, -self.radius) } else { self.evaluate_excess(value).await });
        }
        let is_support_boundary =
            self.objective.model.get_parameters()[self.index].regularity == Regularity::SupportBoundary;
        let mut ends =
            vec![if is_support_boundary { maxima[0].0 } else { self.find_outer_end(maxima[0], -1.0).await? }];
        for pair in maxima.windows(2) {
            let mut minimum = pair[0];
            for value in Interval::new(pair[0].0, pair[1].0).list_steps(64) {
                let point = self.evaluate_excess(value).await;
                if point.1 > minimum.1 {
                    minimum = point;
                }
            }
            for &maximum in pair.iter().filter(|_| minimum.1 > 0.0) {
                ends.push(self.find_root(maximum, minimum).await?);
            }
        }
        ends.push(self.find_outer_end(maxima[maxima.len() - 1], 1.0).await?);
        Some(ends.chunks(2).map(|ends| Interval::new(ends[0], ends[1])).collect())
    }
}
