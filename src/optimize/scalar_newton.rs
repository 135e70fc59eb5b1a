//! Newton's method in one variable, safeguarded by a bracket. It is also the line search of [`super::Newton`].

use super::{OptimizerError, Yielder};
use crate::numeric::derivatives::{BivariateDerivatives, ScalarDerivatives};
use crate::numeric::solve::{MAX_ITERATIONS, Point};

/// The squared Newton decrement at convergence. Within 1e-4 standard errors of the maximum, one more step lands
/// within about 1e-8 of one.
pub const DECREMENT_TOLERANCE: f64 = 1e-8;

/// The caller evaluates the function at `argument`, and passes the result to [`ScalarNewton::update_argument`].
pub struct ScalarNewton {
    pub argument: f64,
    /// The maximum lies between these.
    pub lower_bound: f64,
    upper_bound: f64,
    /// Limits steps until both bounds are finite, and doubles whenever it does.
    max_step: f64,
    previous_step: f64,
    iteration_count: usize,
}

impl ScalarNewton {
    pub fn new(start: f64, max_step: f64) -> ScalarNewton {
        ScalarNewton {
            argument: start,
            lower_bound: f64::NEG_INFINITY,
            upper_bound: f64::INFINITY,
            max_step,
            previous_step: f64::INFINITY,
            iteration_count: 0,
        }
    }

    /// Gives the maximum value once `argument` is the maximiser.
    pub fn update_argument(&mut self, derivatives: ScalarDerivatives) -> Result<Option<f64>, OptimizerError> {
        let (ScalarDerivatives { value, slope, curvature }, argument) = (derivatives, self.argument);
        let step = -slope / curvature;
        if curvature < 0.0 && curvature.is_finite() && slope * step < DECREMENT_TOLERANCE {
            self.argument += step;
            return Ok(Some(value + 0.5 * slope * step));
        }
        *(if slope > 0.0 { &mut self.lower_bound } else { &mut self.upper_bound }) = argument;
        let is_converging = curvature < 0.0 && step.abs() < 0.7 * self.previous_step && step != 0.0;
        let (low, high) = (self.lower_bound, self.upper_bound);
        let next = if (high - low).is_finite() {
            let is_inside = low < argument + step && argument + step < high;
            if is_converging && is_inside { argument + step } else { 0.5 * (low + high) }
        } else if is_converging && step.abs() < self.max_step {
            argument + step
        } else {
            self.max_step *= 2.0;
            argument + if slope > 0.0 { 0.5 * self.max_step } else { -0.5 * self.max_step }
        };
        self.iteration_count += 1;
        if next == argument {
            return Ok(Some(value));
        } else if !next.is_finite() {
            return Err(OptimizerError::UndefinedStep);
        } else if self.iteration_count == MAX_ITERATIONS {
            return Err(OptimizerError::IterationLimit);
        }
        (self.previous_step, self.argument) = ((next - argument).abs(), next);
        Ok(None)
    }
}

/// The local maximum uphill of `start`. `max_step` limits the first step, and an evaluation costs `evaluation_work`.
pub async fn maximize_newton(
    function: &mut dyn FnMut(f64) -> ScalarDerivatives,
    start: f64,
    max_step: f64,
    evaluation_work: usize,
    yielder: Yielder<'_>,
) -> Result<Point, OptimizerError> {
    let mut newton = ScalarNewton::new(start, max_step);
    loop {
        let maximum = newton.update_argument(function(newton.argument))?;
        yielder.record_work(evaluation_work).await;
        if let Some(value) = maximum {
            return Ok((newton.argument, value));
        }
    }
}

/// Moves the coordinates of `point` that are free to a local maximum, and gives its value. The second is maximised
/// at each trial of the first, which follows a narrow curved ridge that straight line searches would cross.
pub async fn maximize_nested(
    function: &dyn Fn([f64; 2]) -> BivariateDerivatives,
    point: &mut [f64; 2],
    is_free: [bool; 2],
    max_steps: [f64; 2],
    evaluation_work: usize,
    yielder: Yielder<'_>,
) -> Result<f64, OptimizerError> {
    let mut outer = ScalarNewton::new(point[0], max_steps[0]);
    // With the first coordinate final, one more inner search gives the second.
    let mut is_first_final = !is_free[0];
    loop {
        let first = outer.argument;
        let profile = if is_free[1] {
            let mut latest = BivariateDerivatives::default();
            let mut differentiate = |second: f64| {
                latest = function([first, second]);
                latest.get_axis(1)
            };
            let value;
            (point[1], value) =
                maximize_newton(&mut differentiate, point[1], max_steps[1], evaluation_work, yielder).await?;
            let hessian_ratio = if latest.curvature[1] < 0.0 { latest.mixed / latest.curvature[1] } else { 0.0 };
            ScalarDerivatives {
                value,
                slope: latest.gradient[0] - hessian_ratio * latest.gradient[1],
                curvature: latest.curvature[0] - hessian_ratio * latest.mixed,
            }
        } else {
            yielder.record_work(evaluation_work).await;
            function([first, point[1]]).get_axis(0)
        };
        if is_first_final {
            return Ok(profile.value);
        }
        if let Some(value) = outer.update_argument(profile)? {
            (point[0], is_first_final) = (outer.argument, true);
            if !is_free[1] {
                return Ok(value);
            }
        }
    }
}
