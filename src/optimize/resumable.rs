//! Lets one `async` implementation serve both a task, which yields, and a synchronous caller, which does not.

use crate::numeric::Interval;
use crate::task::{TaskContext, YieldPoint};
use std::cell::Cell;
use std::ops::Range;
use std::pin::{Pin, pin};
use std::task::{Context, Poll, Waker};

/// The work in one chunk of [`Yielder::run_in_chunks`], in terms of a sum.
const CHUNK_WORK: usize = 16_384;

/// The context of a task whose work has stages.
pub struct StagedContext {
    context: TaskContext,
    /// The part of the task's progress that the current stage accounts for.
    stage: Cell<Interval>,
}

/// The yield points and the progress of the enclosing task, if there is one. It is one pointer, so that it is cheap
/// to pass and to hold in a future.
#[derive(Clone, Copy)]
pub struct Yielder<'a>(Option<&'a StagedContext>);

impl StagedContext {
    pub fn new(context: TaskContext) -> StagedContext {
        StagedContext { context, stage: Cell::new(Interval::UNIT) }
    }

    pub fn get_yielder(&self) -> Yielder<'_> {
        Yielder(Some(self))
    }
}

impl Yielder<'_> {
    pub const NEVER: Yielder<'static> = Yielder(None);

    /// Reports the fraction `start` of the task as done, and begins a stage that lasts until `end`.
    #[inline(always)]
    pub fn begin_stage(self, start: f64, end: f64) -> Self {
        if let Some(staged) = self.0 {
            staged.stage.set(Interval::new(start, end));
            self.set_progress(0.0);
        }
        self
    }

    /// Reports `fraction` of the current stage as done.
    pub fn set_progress(self, fraction: f64) {
        if let Some(staged) = self.0 {
            staged.context.set_progress(staged.stage.get().interpolate_at(fraction));
        }
    }

    /// Counts `work` terms as done, and yields if the deadline has expired.
    #[inline(always)]
    pub fn record_work(self, work: usize) -> OptionalYield {
        OptionalYield(self.0.map(|staged| staged.context.yield_if_expired(work)))
    }

    /// Calls `process_chunk` on consecutive parts of `items`, each of which costs `item_work` terms.
    pub async fn run_in_chunks(
        self,
        mut items: Range<usize>,
        item_work: usize,
        process_chunk: &mut dyn FnMut(Range<usize>),
    ) {
        while !items.is_empty() {
            let count = items.len().min(CHUNK_WORK / item_work + 1);
            process_chunk(items.start..items.start + count);
            items.start += count;
            self.record_work(count * item_work).await;
        }
    }
}

#[must_use = "a yield point does nothing unless it is awaited"]
pub struct OptionalYield(Option<YieldPoint>);

impl Future for OptionalYield {
    type Output = ();

    #[inline(always)]
    fn poll(self: Pin<&mut Self>, context: &mut Context) -> Poll<()> {
        self.get_mut().0.as_mut().map_or(Poll::Ready(()), |point| Pin::new(point).poll(context))
    }
}

/// The result of a trait method that may yield. A closed form is ready at once, and allocates nothing.
#[must_use = "the computation may not have run until it is awaited"]
pub enum Resumable<'a, T> {
    Ready(T),
    Deferred(Pin<Box<dyn Future<Output = T> + 'a>>),
}

impl<'a, T> Resumable<'a, T> {
    pub fn from_future(future: impl Future<Output = T> + 'a) -> Self {
        Resumable::Deferred(Box::pin(future))
    }

    /// Runs to completion without yielding.
    pub fn wait_for_result(self) -> T {
        match self {
            Resumable::Ready(result) => result,
            Resumable::Deferred(future) => block_on(future),
        }
    }
}

impl<T: Clone + Unpin> Future for Resumable<'_, T> {
    type Output = T;

    fn poll(self: Pin<&mut Self>, context: &mut Context) -> Poll<T> {
        match self.get_mut() {
            Resumable::Ready(result) => Poll::Ready(result.clone()),
            Resumable::Deferred(future) => future.as_mut().poll(context),
        }
    }
}

/// Runs a future whose only suspensions are yield points.
#[inline(always)]
pub fn block_on<T>(future: impl Future<Output = T>) -> T {
    let mut future = pin!(future);
    loop {
        if let Poll::Ready(output) = future.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            return output;
        }
    }
}
