//! Grid search: every point of a regular grid in turn, with the first coordinate varying fastest.

use super::{Optimizer, OptimizerError, OptimizerStatus};
use crate::numeric::Interval;

/// Its point is the latest grid point. The caller evaluates each, and keeps the best.
pub struct GridSearch<'a> {
    bounds: &'a [Interval],
    visited_count: usize,
    point: Vec<f64>,
}

impl<'a> GridSearch<'a> {
    /// A search inside `bounds` that skips its first `visited_count` points.
    pub fn new(bounds: &'a [Interval], visited_count: usize) -> GridSearch<'a> {
        GridSearch { bounds, visited_count, point: Vec::new() }
    }
}

impl Optimizer for GridSearch<'_> {
    fn run_iteration(&mut self) -> Result<OptimizerStatus, OptimizerError> {
        // One axis takes the hundredths of its interval; several take the centres of 15 cells each.
        let (axis_size, margin) = if self.bounds.len() == 1 { (99, 1.0) } else { (15, 0.5) };
        let (mut quotient, mut is_last) = (self.visited_count, true);
        self.point.clear();
        for interval in self.bounds {
            let index = quotient % axis_size;
            self.point.push(interval.interpolate_at((index as f64 + margin) / ((axis_size - 1) as f64 + 2.0 * margin)));
            is_last &= index == axis_size - 1;
            quotient /= axis_size;
        }
        self.visited_count += 1;
        Ok(if is_last { OptimizerStatus::Finished } else { OptimizerStatus::Running })
    }

    fn get_point(&self) -> &[f64] {
        &self.point
    }
}
