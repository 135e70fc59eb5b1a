//! Three tests that one parameter has a given value, the others being free.

use super::{FittedModel, Objective};
use crate::model::{Params, Regularity};
use crate::numeric::Interval;
use crate::numeric::derivatives::compute_difference_quotient;

/// Each statistic is χ² in large samples, with the degrees of freedom of the parameter's regularity. None where its
/// theory does not hold.
pub struct TestStatistics {
    /// The profile log-likelihood at the null value.
    pub null_log_likelihood: f64,
    pub likelihood_ratio: f64,
    pub wald: Option<f64>,
    pub score: Option<f64>,
}

impl Objective<'_> {
    /// The slope of the profile at `params`, by a central difference that stays inside the domain.
    pub fn compute_profile_slope(&self, params: &Params, index: usize, error_scale: f64) -> f64 {
        let (value, limits) = (params[index], self.get_domain(index).get_allowed_interval());
        let boundary_distance = (value - limits.low).min(limits.high - value);
        let error_scale = error_scale * self.compute_step_factor();
        let step = (1e-4
            * if boundary_distance > 0.0 { error_scale.min(boundary_distance) } else { 1e-3 * error_scale })
        .max(4.0 * f64::EPSILON * value.abs());
        let interval = Interval::from_center(value, step).clamp_to(limits);
        compute_difference_quotient(&mut |value| self.compute_profile(params, index, value), interval)
    }
}

pub fn compute_tests(
    fitted_model: &FittedModel,
    objective: Objective,
    index: usize,
    null_value: f64,
) -> Option<TestStatistics> {
    let estimate = fitted_model.get_estimate()?;
    let mut params = estimate.params.clone();
    params[index] = null_value;
    let null_log_likelihood = objective.with_fixed_parameter(index).find_maximum(&mut params).ok()?;
    let error = fitted_model.get_standard_error(index);
    let is_smooth = fitted_model.model.get_parameters()[index].regularity == Regularity::Smooth;
    let expected_error = objective.compute_expected_error(&params, index).filter(|_| is_smooth);
    Some(TestStatistics {
        null_log_likelihood,
        likelihood_ratio: 2.0
            * (objective.compute_profile(&estimate.params, index, estimate.params[index]) - null_log_likelihood)
                .max(0.0),
        wald: error.map(|error| ((estimate.params[index] - null_value) / error).powi(2)),
        score: expected_error
            .map(|error| (objective.compute_profile_slope(&params, index, error) * error).powi(2))
            .filter(|score| score.is_finite()),
    })
}
