//! A `Task` written as an `async` block, so that the compiler builds its state machine.

use super::{Deadline, Task};
use std::cell::Cell;
use std::future::{Future, poll_fn};
use std::ops::Range;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

/// The work between two readings of the clock. A unit is the cost of one byte or one term of a sum: 5 to 50 ns.
const WORK_PER_CLOCK_READ: usize = 8192;

pub struct AsyncTask<'a, T> {
    future: Pin<Box<dyn Future<Output = T> + 'a>>,
    context: TaskContext,
}

impl<'a, T> AsyncTask<'a, T> {
    /// Nothing runs before the first poll. The future may await only the yield points of its context.
    pub fn new<F: Future<Output = T> + 'a>(create_future: impl FnOnce(TaskContext) -> F) -> Self {
        let context = TaskContext(Rc::new(SharedState {
            deadline: Cell::new(Deadline::NEVER),
            work_since_clock_read: Cell::new(0),
            progress: Cell::new(0.0),
        }));
        AsyncTask { future: Box::pin(create_future(context.clone())), context }
    }
}

impl<T> Task for AsyncTask<'_, T> {
    type Output = T;

    fn poll_until(&mut self, deadline: &Deadline) -> Poll<T> {
        self.context.0.deadline.set(*deadline);
        let poll = self.future.as_mut().poll(&mut Context::from_waker(Waker::noop()));
        if poll.is_ready() {
            self.context.set_progress(1.0);
        }
        poll
    }

    fn get_progress(&self) -> f64 {
        self.context.0.progress.get()
    }
}

/// The handle through which the future of an `AsyncTask` yields and reports progress.
#[derive(Clone)]
pub struct TaskContext(Rc<SharedState>);

struct SharedState {
    deadline: Cell<Deadline>,
    work_since_clock_read: Cell<usize>,
    progress: Cell<f64>,
}

impl TaskContext {
    /// Records `work` units as done, and yields if they make a reading of the clock due and the deadline has expired.
    /// A unit is the cost of one byte or one term of a sum. `usize::MAX` always reads the clock.
    pub fn yield_if_expired(&self, work: usize) -> YieldPoint {
        YieldPoint { should_yield: self.should_yield(work) }
    }

    /// Records `work` units from synchronous code. They count at the next yield point.
    pub fn add_work(&self, work: usize) {
        self.0.work_since_clock_read.update(|total_work| total_work.saturating_add(work));
    }

    fn should_yield(&self, work: usize) -> bool {
        self.add_work(work);
        if self.0.work_since_clock_read.get() < WORK_PER_CLOCK_READ {
            return false;
        }
        self.0.work_since_clock_read.set(0);
        self.0.deadline.get().is_expired()
    }

    /// The first of `indexes` that satisfies `predicate`. Each call counts as one unit, besides any that it adds.
    pub fn find_index(
        &self,
        mut indexes: Range<usize>,
        mut predicate: impl FnMut(usize) -> bool,
    ) -> impl Future<Output = Option<usize>> {
        poll_fn(move |_| self.poll_search(&mut indexes, &mut predicate))
    }

    /// As `find_index`, for whether every index satisfies `predicate`.
    pub fn test_all(
        &self,
        mut indexes: Range<usize>,
        mut predicate: impl FnMut(usize) -> bool,
    ) -> impl Future<Output = bool> {
        poll_fn(move |_| self.poll_search(&mut indexes, &mut |index| !predicate(index)).map(|found| found.is_none()))
    }

    /// As `find_index`, for a loop with no early exit.
    pub fn visit_indexes(&self, mut indexes: Range<usize>, mut visit: impl FnMut(usize)) -> impl Future<Output = ()> {
        let mut predicate = move |index| {
            visit(index);
            false
        };
        poll_fn(move |_| self.poll_search(&mut indexes, &mut predicate).map(drop))
    }

    /// Not generic, so that every loop shares one copy of the code.
    fn poll_search(&self, indexes: &mut Range<usize>, predicate: &mut dyn FnMut(usize) -> bool) -> Poll<Option<usize>> {
        while indexes.start < indexes.end {
            if self.should_yield(1) {
                return Poll::Pending;
            } else if predicate(indexes.start) {
                return Poll::Ready(Some(indexes.start));
            }
            indexes.start += 1;
        }
        Poll::Ready(None)
    }

    /// Sets the completed fraction of the task, from 0 to 1. It never decreases.
    pub fn set_progress(&self, fraction: f64) {
        if fraction > self.0.progress.get() {
            self.0.progress.set(if fraction < 1.0 { fraction } else { 1.0 });
        }
    }

    /// Runs `task` under the deadline of this context. Its progress is mapped to `progress_range`.
    pub async fn run_subtask<T: Task>(&self, mut task: T, progress_range: Range<f64>) -> T::Output {
        loop {
            let poll = task.poll_until(&self.0.deadline.get());
            let fraction = if poll.is_ready() { 1.0 } else { task.get_progress() };
            self.set_progress(progress_range.start + fraction * (progress_range.end - progress_range.start));
            match poll {
                Poll::Ready(output) => return output,
                Poll::Pending => YieldPoint { should_yield: true }.await,
            }
        }
    }
}

/// A future that is pending at most once.
#[must_use = "a yield point does nothing unless it is awaited"]
pub struct YieldPoint {
    should_yield: bool,
}

impl Future for YieldPoint {
    type Output = ();

    fn poll(mut self: Pin<&mut Self>, _: &mut Context) -> Poll<()> {
        if std::mem::take(&mut self.should_yield) { Poll::Pending } else { Poll::Ready(()) }
    }
}
