//! Derivatives, a maximum and a covariance matrix for any smooth likelihood.

use super::{FitOptions, Likelihood};
use crate::model::{Covariance, Domain, FitError, Params};
use crate::numeric::derivatives::{Derivatives, choose_difference_step};
use crate::optimize::{Newton, Optimizer, OptimizerStatus, StepControl};

/// The largest step in a logarithm or a logit.
const MAX_BOUNDED_STEP: f64 = 2.0;
/// A step of this size in a logarithm or a logit that gains less than [`PLATEAU_GAIN`] is on a plateau.
const PLATEAU_STEP: f64 = 0.4;
/// Relative to the log-likelihood. Further along a plateau, rounding error would make false maxima.
const PLATEAU_GAIN: f64 = 2e-7;
/// Of a logarithm or a logit. Further out, the squares in the Hessian overflow.
const MAX_COORDINATE: f64 = 300.0;

/// Central differences of `log_likelihood` in the free parameters, inside their domains.
pub fn approximate_derivatives(
    log_likelihood: &dyn Fn(&Params) -> f64,
    params: &Params,
    options: &FitOptions,
) -> Derivatives {
    let value = log_likelihood(params);
    let (mut point, mut steps) = (Vec::new(), Vec::new());
    for index in options.free {
        let (center, limits) = (params[index], options.parameters[index].domain.get_closure());
        let mut evaluate_offset = |offset: f64| log_likelihood(&params.with_value(index, center + offset));
        let max_step = 1e-3 * (center - limits.low).min(limits.high - center);
        let initial_step = if center == 0.0 { 1e-4 } else { 1e-4 * center.abs() };
        steps.push(choose_difference_step(&mut evaluate_offset, value, initial_step, max_step));
        point.push(center);
    }
    Derivatives::from_differences(
        &|point| log_likelihood(&params.with_values(options.free, point)),
        &point,
        value,
        &steps,
    )
}

/// The inverse of the observed information.
pub fn invert_hessian(likelihood: &(impl Likelihood + ?Sized), params: &Params, options: &FitOptions) -> Covariance {
    let information = likelihood.compute_derivatives(params, options).hessian.to_negated();
    Covariance::from_information(&information, options.free, params.len())
}

/// Applies the chain rule for [`Domain::to_constrained`] to `derivatives`, which were taken at `values`.
fn convert_to_unconstrained(mut derivatives: Derivatives, domains: &[Domain], values: &[f64]) -> Derivatives {
    let jacobians: Vec<f64> =
        domains.iter().zip(values).map(|(domain, &value)| domain.compute_jacobian(value)).collect();
    for (row, &jacobian) in jacobians.iter().enumerate() {
        derivatives.gradient[row] *= jacobian;
        derivatives.hessian[row].iter_mut().zip(&jacobians).for_each(|(entry, other)| *entry *= jacobian * other);
        derivatives.hessian[row][row] += derivatives.gradient[row] * domains[row].compute_jacobian_slope(values[row]);
    }
    derivatives
}

/// Newton's method from `params`, in coordinates that map each domain onto the real line.
pub async fn maximize_locally(
    likelihood: &(impl Likelihood + ?Sized),
    params: &mut Params,
    options: &FitOptions<'_>,
) -> Result<f64, FitError> {
    let (start, free) = (params.clone(), options.free);
    let domains: Vec<Domain> = free.map(|index| options.parameters[index].domain).collect();
    let to_values = |point: &[f64]| -> Vec<f64> {
        domains.iter().zip(point).map(|(domain, &coordinate)| domain.to_constrained(coordinate)).collect()
    };
    let differentiate = |point: &[f64]| {
        let values = to_values(point);
        convert_to_unconstrained(
            likelihood.compute_derivatives(&start.with_values(free, &values), options),
            &domains,
            &values,
        )
    };
    let max_steps: Vec<f64> =
        domains.iter().map(|&domain| if domain == Domain::Real { f64::INFINITY } else { MAX_BOUNDED_STEP }).collect();
    let mut accepted_point: Vec<f64> =
        free.zip(&domains).map(|(index, domain)| domain.to_unconstrained(domain.move_inside(start[index]))).collect();
    let mut newton = Newton::new(&differentiate, &accepted_point, StepControl::LineSearch { max_steps: &max_steps });
    let (axis, is_upper_end) = loop {
        let (trial_point, previous_value) = (newton.get_point().to_vec(), newton.get_value());
        if newton.run_iteration()? == OptimizerStatus::Finished {
            *params = start.with_values(free, &to_values(newton.get_point()));
            return Ok(newton.get_value());
        }
        let gain = newton.get_value() - previous_value;
        if gain > 0.0 {
            let has_moved_far = |&axis: &usize| {
                domains[axis] != Domain::Real && (trial_point[axis] - accepted_point[axis]).abs() > PLATEAU_STEP
            };
            let is_at_limit = |&axis: &usize| domains[axis] != Domain::Real && trial_point[axis].abs() > MAX_COORDINATE;
            let is_plateau = gain < PLATEAU_GAIN * (50.0 + previous_value.abs());
            if let Some(axis) = (0..domains.len()).find(|axis| is_at_limit(axis) || (is_plateau && has_moved_far(axis)))
            {
                *params = start.with_values(free, &to_values(&trial_point));
                break (axis, trial_point[axis] > accepted_point[axis]);
            }
            accepted_point = trial_point;
        }
        options.yielder.record_work(usize::MAX).await;
    };
    // The supremum is at an end of the domain, which may or may not be an allowed value.
    let (index, domain) = ({ free }.nth(axis).unwrap_or_default(), domains[axis]);
    let end = domain.to_constrained(if is_upper_end { f64::INFINITY } else { f64::NEG_INFINITY });
    params[index] = if domain.contains(end) { end } else { f64::NAN };
    Ok(if domain.contains(end) {
        likelihood.compute_log_likelihood(params, options.precision)
    } else {
        newton.get_value()
    })
}
