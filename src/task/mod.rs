//! Work that can outlast a frame, and values that are cached by their inputs.

mod async_task;
mod deadline;
mod memo;
mod replay;

pub use async_task::{AsyncTask, TaskContext, YieldPoint};
pub use deadline::Deadline;
pub use memo::Memo;
pub use replay::{ReplayLog, ReplayMemo};

use std::task::Poll;

/// A computation that its caller advances in slices, and cancels by dropping it.
pub trait Task {
    type Output;

    /// Works until it is done or `deadline` expires. Each call makes progress, and none may follow `Poll::Ready`.
    fn poll_until(&mut self, deadline: &Deadline) -> Poll<Self::Output>;

    /// The estimated fraction of the work that is done, from 0 to 1.
    fn get_progress(&self) -> f64;

    fn run_to_completion(&mut self) -> Self::Output {
        loop {
            if let Poll::Ready(output) = self.poll_until(&Deadline::NEVER) {
                return output;
            }
        }
    }
}
