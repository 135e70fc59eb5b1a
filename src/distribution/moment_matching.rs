//! Finds the parameters that give a distribution a chosen centre and spread.

use super::{Moments, Parameter, ParameterMask, Params};
use crate::numeric::Interval;
use crate::numeric::derivatives::compute_difference_quotient;

/// Moves the first two `free` parameters towards `target` by damped Newton steps. With one free parameter it matches
/// the centre if that depends on it, and otherwise the spread.
pub fn match_moments(
    compute_moments: &dyn Fn(&Params) -> Moments,
    parameters: &[Parameter],
    start: &Params,
    free: ParameterMask,
    target: Moments,
    max_iterations: usize,
) -> Params {
    let compute_residuals = |params: &Params| {
        let Moments { center, spread } = compute_moments(params);
        [(center - target.center) / target.spread, (spread / target.spread).ln()]
    };
    let apply_step = |params: &Params, index: usize, step: f64| {
        let domain = parameters[index].domain;
        let step = if domain.get_closure().low < 0.0 { target.spread * step } else { step.clamp(-0.7, 0.7) };
        let value = domain.to_constrained(domain.to_unconstrained(domain.move_inside(params[index])) + step);
        params.with_value(index, domain.get_allowed_interval().clamp(value))
    };
    let Some(first_index) = free.get_first() else { return start.clone() };
    let mut params = apply_step(start, first_index, 0.0);
    for _ in 0..max_iterations {
        let residuals = compute_residuals(&params);
        let compute_slopes = |index: usize| {
            [0, 1].map(|row| {
                let mut compute_residual = |step| compute_residuals(&apply_step(&params, index, step))[row];
                compute_difference_quotient(&mut compute_residual, Interval::new(0.0, 1e-3))
            })
        };
        let first = compute_slopes(first_index);
        let steps = match free.without_index(first_index).get_first().map(compute_slopes) {
            Some(second) => {
                [second[0] * residuals[1] - second[1] * residuals[0], first[1] * residuals[0] - first[0] * residuals[1]]
                    .map(|minor| minor / (first[0] * second[1] - first[1] * second[0]))
            }
            None if first[0] == 0.0 => [-residuals[1] / first[1], 0.0],
            None => [-residuals[0] / first[0], 0.0],
        };
        let step_size = steps[0].abs() + steps[1].abs();
        if !step_size.is_finite() || step_size < 1e-12 {
            break;
        }
        params = free.zip(steps).fold(params, |params, (index, step)| apply_step(&params, index, step));
    }
    params
}
