//! Newton's method in any number of variables.

use super::scalar_newton::{DECREMENT_TOLERANCE, ScalarNewton};
use super::{DifferentiableFunction, Optimizer, OptimizerError, OptimizerStatus, add_step};
use crate::numeric::compute_dot_product;
use crate::numeric::derivatives::{Derivatives, ScalarDerivatives};

const MAX_EVALUATIONS: usize = 2000;
/// A line search ends once the slope has fallen to this fraction: the strong Wolfe curvature condition.
const SLOPE_REDUCTION: f64 = 0.5;

#[derive(Clone, Copy)]
pub enum StepControl<'a> {
    /// Every step goes to the stationary point of the local quadratic, even if that is downhill.
    FullStep,
    /// Every step goes uphill, and changes no coordinate by much more than its entry in `max_steps`.
    LineSearch { max_steps: &'a [f64] },
}

pub struct Newton<'a> {
    function: DifferentiableFunction<'a>,
    step_control: StepControl<'a>,
    point: Vec<f64>,
    /// At the latest accepted point; once finished, at the maximum.
    value: f64,
    line_search: Option<LineSearch>,
    evaluation_count: usize,
}

struct LineSearch {
    origin: Vec<f64>,
    direction: Vec<f64>,
    initial_slope: f64,
    /// The multiple of `direction` that reaches the limit on steps.
    max_factor: f64,
    /// Over the multiple of `direction`.
    search: ScalarNewton,
}

/// The step to the stationary point of the quadratic with these derivatives.
pub fn compute_newton_step(derivatives: &Derivatives) -> Vec<f64> {
    derivatives.hessian.to_negated().solve_system(&derivatives.gradient)
}

impl<'a> Newton<'a> {
    pub fn new(function: DifferentiableFunction<'a>, start: &[f64], step_control: StepControl<'a>) -> Newton<'a> {
        let (point, value) = (start.to_vec(), f64::NEG_INFINITY);
        Newton { function, step_control, point, value, line_search: None, evaluation_count: 0 }
    }

    pub fn get_value(&self) -> f64 {
        self.value
    }

    /// Whether the line search goes on, in which case the point is its next trial.
    fn continue_line_search(&mut self, derivatives: &Derivatives) -> Result<bool, OptimizerError> {
        let Some(line) = &mut self.line_search else { return Ok(false) };
        let slope = compute_dot_product(&derivatives.gradient, &line.direction);
        let is_uphill = derivatives.value >= self.value - 1e-13 * self.value.abs() && slope.is_finite();
        let is_at_limit = slope > 0.0 && 2.0 * line.search.argument > line.max_factor;
        if is_uphill && (is_at_limit || slope.abs() <= SLOPE_REDUCTION * line.initial_slope) {
            return Ok(false);
        }
        let curvature = derivatives.hessian.compute_quadratic_form(&line.direction);
        let along_line = match is_uphill {
            true => ScalarDerivatives { value: derivatives.value, slope, curvature },
            // A maximum lies before a lower trial whatever the slope there, so the search bisects.
            false => ScalarDerivatives { value: derivatives.value, slope: -1.0, curvature: 0.0 },
        };
        if line.search.update_argument(along_line)?.is_some() {
            return if is_uphill { Ok(false) } else { Err(OptimizerError::UndefinedStep) };
        }
        self.point.clone_from(&line.origin);
        add_step(&mut self.point, &line.direction, line.search.argument).map(|()| true)
    }

    fn start_line_search(
        &mut self,
        derivatives: &Derivatives,
        max_steps: &[f64],
    ) -> Result<OptimizerStatus, OptimizerError> {
        // Marquardt's damping of the diagonal makes the direction an ascent direction at any scale.
        let (mut information, mut damping) = (derivatives.hessian.to_negated(), 0.0);
        while information.compute_cholesky().is_none() {
            damping = f64::max(1e-6, 4.0 * damping);
            if damping > 1e12 {
                return Err(OptimizerError::UndefinedStep);
            }
            for axis in 0..self.point.len() {
                let curvature = derivatives.hessian[axis][axis].abs();
                information[axis][axis] = curvature + damping * curvature.max(max_steps[axis].powi(-2));
            }
        }
        let direction = information.solve_system(&derivatives.gradient);
        let initial_slope = compute_dot_product(&derivatives.gradient, &direction);
        if damping == 0.0 && initial_slope < DECREMENT_TOLERANCE {
            self.value += 0.5 * initial_slope;
            return add_step(&mut self.point, &direction, 1.0).map(|()| OptimizerStatus::Finished);
        }
        let max_factor =
            direction.iter().zip(max_steps).map(|(step, max)| max / step.abs()).fold(f64::INFINITY, f64::min);
        let factor = max_factor.min(1.0);
        let mut search = ScalarNewton::new(factor, factor);
        search.lower_bound = 0.0;
        let origin = self.point.clone();
        add_step(&mut self.point, &direction, factor)?;
        self.line_search = Some(LineSearch { origin, direction, initial_slope, max_factor, search });
        Ok(OptimizerStatus::Running)
    }
}

impl Optimizer for Newton<'_> {
    fn run_iteration(&mut self) -> Result<OptimizerStatus, OptimizerError> {
        self.evaluation_count += 1;
        if self.evaluation_count > MAX_EVALUATIONS {
            return Err(OptimizerError::IterationLimit);
        }
        let derivatives = (self.function)(&self.point);
        if self.continue_line_search(&derivatives)? {
            return Ok(OptimizerStatus::Running);
        }
        self.value = derivatives.value;
        match self.step_control {
            StepControl::LineSearch { max_steps } => self.start_line_search(&derivatives, max_steps),
            StepControl::FullStep => {
                let step = compute_newton_step(&derivatives);
                add_step(&mut self.point, &step, 1.0)?;
                let is_stationary = compute_dot_product(&derivatives.gradient, &step).abs() < DECREMENT_TOLERANCE;
                Ok(if is_stationary { OptimizerStatus::Finished } else { OptimizerStatus::Running })
            }
        }
    }

    fn get_point(&self) -> &[f64] {
        &self.point
    }
}
