//! Makes a deterministic, synchronous algorithm yield, by recording its slow steps and replaying them.
//!
//! Once the deadline expires, every further step fails at once and the output is discarded. The next poll runs the
//! algorithm again, with the recorded steps at no cost. Unlike an `AsyncTask`, it can borrow its inputs.

use super::{Deadline, Memo};
use std::cell::{Cell, RefCell};

const QUICK_STEPS_PER_CLOCK_READ: usize = 8;

pub struct ReplayLog<S> {
    steps: RefCell<Vec<S>>,
    position: Cell<usize>,
    deadline: Deadline,
    is_expired: Cell<bool>,
}

impl<S: Clone> ReplayLog<S> {
    pub fn new(deadline: &Deadline) -> Self {
        ReplayLog { steps: Vec::new().into(), position: 0.into(), deadline: *deadline, is_expired: false.into() }
    }

    /// The recorded result of the next step, or else that of `compute_step`. None after the deadline.
    pub fn run_step(&self, is_slow: bool, compute_step: impl FnOnce() -> S) -> Option<S> {
        let position = self.position.replace(self.position.get() + 1);
        if position == self.steps.borrow().len() && !self.is_expired.get() {
            let step = compute_step();
            self.steps.borrow_mut().push(step);
            let is_read_due = is_slow || (position + 1).is_multiple_of(QUICK_STEPS_PER_CLOCK_READ);
            self.is_expired.set(is_read_due && self.deadline.is_expired());
        }
        self.steps.borrow().get(position).cloned()
    }
}

/// A [`Memo`] whose value may take several frames. Meanwhile it holds the value for an earlier key.
pub struct ReplayMemo<K, V, S> {
    /// The steps so far; None once the value is for this key.
    pending_steps: Memo<K, Option<Vec<S>>>,
    value: Option<V>,
}

impl<K, V, S> Default for ReplayMemo<K, V, S> {
    fn default() -> Self {
        ReplayMemo { pending_steps: Memo::default(), value: None }
    }
}

impl<K: PartialEq, V, S: Clone> ReplayMemo<K, V, S> {
    /// `compute_value` must take the same steps for the same `key`, and end soon once they fail.
    pub fn poll_until(&mut self, key: K, deadline: &Deadline, compute_value: impl FnOnce(&ReplayLog<S>) -> V) {
        let pending_steps = self.pending_steps.get_or_compute(key, || Some(Vec::new()));
        let Some(steps) = pending_steps.take() else { return };
        let log = ReplayLog { steps: steps.into(), ..ReplayLog::new(deadline) };
        let (value, steps) = (compute_value(&log), log.steps.into_inner());
        if log.position.get() > steps.len() {
            *pending_steps = Some(steps);
        } else {
            self.value = Some(value);
        }
    }

    pub fn is_pending(&self) -> bool {
        self.pending_steps.get_value().is_some_and(Option::is_some)
    }

    /// The latest finished value, which is outdated while another is pending.
    pub fn get_latest_value(&self) -> Option<&V> {
        self.value.as_ref()
    }
}
