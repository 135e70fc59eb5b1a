//! Gradient ascent with a constant learning rate.

use super::{DifferentiableFunction, Optimizer, OptimizerError, OptimizerStatus, add_step};

pub struct GradientAscent<'a> {
    pub function: DifferentiableFunction<'a>,
    pub point: Vec<f64>,
    pub learning_rate: f64,
}

impl Optimizer for GradientAscent<'_> {
    /// Finishes once a step no longer changes the point.
    fn run_iteration(&mut self) -> Result<OptimizerStatus, OptimizerError> {
        let previous_point = self.point.clone();
        add_step(&mut self.point, &(self.function)(&previous_point).gradient, self.learning_rate)?;
        Ok(if self.point == previous_point { OptimizerStatus::Finished } else { OptimizerStatus::Running })
    }

    fn get_point(&self) -> &[f64] {
        &self.point
    }
}
