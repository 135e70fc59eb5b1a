//! Iterative maximisation. An optimiser takes one iteration at a time, and its caller owns the loop.

mod gradient;
mod grid;
mod lasso;
mod newton;
mod resumable;
mod scalar_newton;

pub use gradient::GradientAscent;
pub use grid::GridSearch;
pub use lasso::{Lasso, LassoProblem};
pub use newton::{Newton, StepControl, compute_newton_step};
pub use resumable::{Resumable, StagedContext, Yielder, block_on};
pub use scalar_newton::{maximize_nested, maximize_newton};

use crate::numeric::derivatives::Derivatives;

pub type DifferentiableFunction<'a> = &'a dyn Fn(&[f64]) -> Derivatives;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OptimizerStatus {
    Running,
    /// The point is the result; no further iteration may be run.
    Finished,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OptimizerError {
    /// The derivatives give no finite step.
    UndefinedStep,
    IterationLimit,
}

pub trait Optimizer {
    /// Evaluates the objective function at most once, and moves the point.
    fn run_iteration(&mut self) -> Result<OptimizerStatus, OptimizerError>;

    fn get_point(&self) -> &[f64];
}

/// Runs `optimizer` until it finishes. One iteration costs `iteration_work` terms.
pub async fn run_optimizer(
    optimizer: &mut dyn Optimizer,
    iteration_work: usize,
    yielder: Yielder<'_>,
) -> Result<(), OptimizerError> {
    while optimizer.run_iteration()? == OptimizerStatus::Running {
        yielder.record_work(iteration_work).await;
    }
    Ok(())
}

/// Adds `factor · direction` to `point`, unless that step is not finite.
fn add_step(point: &mut [f64], direction: &[f64], factor: f64) -> Result<(), OptimizerError> {
    if !direction.iter().all(|component| (factor * component).is_finite()) {
        return Err(OptimizerError::UndefinedStep);
    }
    point.iter_mut().zip(direction).for_each(|(coordinate, component)| *coordinate += factor * component);
    Ok(())
}
