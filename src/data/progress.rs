//! The fraction of the reader's progress that each of its long stages covers.

use crate::task::TaskContext;

#[derive(Clone, Copy)]
pub enum Stage {
    SampleLines,
    Tokenize,
    ProfileColumns,
    Extract,
}

/// The progress at which each stage starts, and at which the last one ends.
const STAGE_BOUNDS: [f64; 5] = [0.0, 0.15, 0.55, 0.75, 1.0];

impl Stage {
    pub fn report_progress(self, context: &TaskContext, completed_count: usize, total_count: usize) {
        let (start, end) = (STAGE_BOUNDS[self as usize], STAGE_BOUNDS[self as usize + 1]);
        context.set_progress(start + (end - start) * completed_count as f64 / total_count as f64);
    }
}
