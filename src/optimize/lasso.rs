//! The lasso by an active-set method, which searches over the signs of the penalised coefficients.

use super::{Optimizer, OptimizerError, OptimizerStatus};

const MAX_ITERATIONS: usize = 1000;

/// A quadratic loss plus `Σ weightᵢ |offsetᵢ|`, where an offset is a coefficient less the centre of its penalty.
pub trait LassoProblem {
    /// The offsets that minimise the loss plus `Σ weightᵢ signᵢ offsetᵢ`, with those of sign 0 fixed at 0.
    fn solve_with_signs(&mut self, signs: &[f64]) -> Vec<f64>;

    /// The derivative of the loss in one offset at the latest solution, divided by that offset's weight.
    fn compute_relative_slope(&self, index: usize) -> f64;
}

/// Its point is the offsets. Those outside the active set are exactly 0.
pub struct Lasso<'a> {
    problem: &'a mut dyn LassoProblem,
    offsets: Vec<f64>,
    signs: Vec<f64>,
    /// Each activation lowers the loss, so only floating-point error can lead back to one of these.
    activations: Vec<Activation>,
    iteration_count: usize,
}

struct Activation {
    previous_signs: Vec<f64>,
    index: usize,
}

impl<'a> Lasso<'a> {
    pub fn new(problem: &'a mut dyn LassoProblem, penalty_count: usize) -> Lasso<'a> {
        let zeros = vec![0.0; penalty_count];
        Lasso { problem, offsets: zeros.clone(), signs: zeros, activations: Vec::new(), iteration_count: 0 }
    }

    /// −1, 0 or 1 for each offset.
    pub fn get_signs(&self) -> &[f64] {
        &self.signs
    }

    /// Moves towards `targets` until an offset would change sign, and gives the index of that offset.
    fn move_towards(&mut self, targets: &[f64]) -> Option<usize> {
        let (mut fraction, mut blocking_index) = (1.0, None);
        for (index, &target) in targets.iter().enumerate() {
            let crossing_fraction = self.offsets[index] / (self.offsets[index] - target);
            if target * self.signs[index] < 0.0 && crossing_fraction < fraction {
                (fraction, blocking_index) = (crossing_fraction, Some(index));
            }
        }
        for ((offset, target), sign) in self.offsets.iter_mut().zip(targets).zip(&self.signs) {
            *offset += fraction * (target * sign.abs() - *offset);
        }
        blocking_index
    }

    /// Activates the offset that violates the optimality conditions most, if any does.
    fn activate_offset(&mut self) -> OptimizerStatus {
        let (mut steepest_slope, mut steepest_index) = (1.0 + 1e-9_f64, None);
        for index in (0..self.signs.len()).filter(|&index| self.signs[index] == 0.0) {
            let slope = self.problem.compute_relative_slope(index);
            let is_repeat = |earlier: &Activation| earlier.index == index && earlier.previous_signs == self.signs;
            if slope.abs() > steepest_slope.abs() && !self.activations.iter().any(is_repeat) {
                (steepest_slope, steepest_index) = (slope, Some(index));
            }
        }
        let Some(index) = steepest_index else { return OptimizerStatus::Finished };
        self.activations.push(Activation { previous_signs: self.signs.clone(), index });
        self.signs[index] = -steepest_slope.signum();
        OptimizerStatus::Running
    }
}

impl Optimizer for Lasso<'_> {
    fn run_iteration(&mut self) -> Result<OptimizerStatus, OptimizerError> {
        self.iteration_count += 1;
        if self.iteration_count > MAX_ITERATIONS {
            return Err(OptimizerError::IterationLimit);
        }
        let targets = self.problem.solve_with_signs(&self.signs);
        let Some(index) = self.move_towards(&targets) else { return Ok(self.activate_offset()) };
        (self.signs[index], self.offsets[index]) = (0.0, 0.0);
        Ok(OptimizerStatus::Running)
    }

    fn get_point(&self) -> &[f64] {
        &self.offsets
    }
}
