//! The work on a large text or sample, which continues over several frames.

use super::{ParseFailure, Session};
use crate::data::{Dataset, ParseOutput, create_parse_task};
use crate::inference::FittedModel;
use crate::model::Precision;
use crate::state::{Action, Scenario, reduce_action};
use crate::task::{AsyncTask, Deadline, Task};
use std::rc::Rc;
use std::task::Poll;

/// Up to these sizes, the work is finished within the action that asks for it.
const MAX_IMMEDIATE_BYTES: usize = 100_000;
const MAX_IMMEDIATE_ROWS: usize = 2000;
/// The most rows that an action draws, or adds to the fit.
pub const MAX_IMMEDIATE_INTAKE: usize = 25_000;

#[derive(Default)]
pub(super) struct Tasks {
    parse: Option<ParseTask>,
    /// Rows are still to be drawn or added to the fit, so the results are not yet those of the scenario.
    pub is_catching_up: bool,
    /// Until it ends, the session holds an approximate fit.
    pub exact_fit: Option<AsyncTask<'static, FittedModel>>,
    /// The fit that came with a large text, until the session takes it.
    pub loaded_fit: Option<FittedModel>,
}

struct ParseTask {
    task: AsyncTask<'static, (ParseOutput, Option<FittedModel>)>,
    text: Rc<str>,
    is_paused: bool,
}

#[derive(Clone, Copy)]
pub struct ParseProgress {
    pub fraction: f64,
    pub is_paused: bool,
}

pub(super) fn create_fit_task(scenario: &Scenario, sample: &Dataset) -> AsyncTask<'static, FittedModel> {
    FittedModel::new(scenario.model.clone(), &scenario.params, scenario.get_free_mask())
        .into_fit_task(Rc::new(sample.clone()), scenario.level)
}

impl Session {
    /// The accepted text, if it is not the sample.
    pub(super) fn get_unread_data(&self) -> Option<Rc<str>> {
        self.scenario.input.data.clone().filter(|_| self.sample.is_empty())
    }

    /// Cancels any earlier text.
    pub(super) fn start_parsing(&mut self, text: Option<Rc<str>>) {
        self.tasks.parse =
            text.map(|text| ParseTask { task: self.create_load_task(text.clone()), text, is_paused: false });
    }

    /// Reads `text`, and fits it too if it is large.
    fn create_load_task(&self, text: Rc<str>) -> AsyncTask<'static, (ParseOutput, Option<FittedModel>)> {
        // Which parameters are known can depend on whether there is a text.
        let accepted =
            reduce_action(&self.scenario, &Action::AcceptDraft).ok().filter(|_| text.len() > MAX_IMMEDIATE_BYTES);
        let parse_task = create_parse_task(text, self.scenario.get_parse_options());
        AsyncTask::new(|context| async move {
            let output = context.run_subtask(parse_task, 0.0..0.8).await;
            let fit_task =
                accepted.zip(output.result.as_ref().ok()).map(|(scenario, sample)| create_fit_task(&scenario, sample));
            let Some(fit_task) = fit_task else { return (output, None) };
            (output, Some(context.run_subtask(fit_task, 0.8..1.0).await))
        })
    }

    /// Gives whether the sample was replaced.
    pub(super) fn parse_small_texts(&mut self) -> bool {
        let mut is_replaced = false;
        while self.tasks.parse.as_ref().is_some_and(|parse| parse.text.len() <= MAX_IMMEDIATE_BYTES) {
            is_replaced = self.poll_parsing(&Deadline::NEVER);
        }
        is_replaced
    }

    /// Gives whether the sample was replaced.
    fn poll_parsing(&mut self, deadline: &Deadline) -> bool {
        let Some(parse) = self.tasks.parse.as_mut().filter(|parse| !parse.is_paused) else { return false };
        let Poll::Ready((ParseOutput { result, report }, fitted_model)) = parse.task.poll_until(deadline) else {
            return false;
        };
        let is_draft = self.scenario.input.draft.as_ref().is_some_and(|draft| Rc::ptr_eq(draft, &parse.text));
        self.tasks.parse = None;
        match result {
            Ok(sample) => {
                self.replace_sample(sample, report);
                self.tasks.loaded_fit = fitted_model;
                if is_draft {
                    self.record_outcome(&Action::AcceptDraft);
                }
                true
            }
            Err(error) => {
                self.parse_failure.get_or_insert(ParseFailure { error, report });
                self.start_parsing(self.get_unread_data().filter(|_| is_draft));
                false
            }
        }
    }

    /// Fits the whole sample. If that needs a task, the fit is approximate until the task ends.
    pub(super) fn refit_sample(&mut self) {
        self.tasks.is_catching_up =
            self.count_pending_draws() > 0 || self.sample.len() > self.fitted_model.row_count + MAX_IMMEDIATE_INTAKE;
        if self.tasks.is_catching_up {
            return self.tasks.exact_fit = None;
        }
        let is_deferred = self.precision == Precision::Exact && self.sample.len() > MAX_IMMEDIATE_ROWS;
        let (fitted_model, precision) =
            (&mut self.fitted_model, if is_deferred { Precision::Approximate } else { self.precision });
        fitted_model.fit_observations(self.sample.get_observations(), precision);
        fitted_model.refine_approximation();
        let needs_task = is_deferred && fitted_model.precision == Precision::Approximate;
        self.tasks.exact_fit = needs_task.then(|| create_fit_task(&self.scenario, &self.sample));
    }

    /// Draws the pending rows and adds them to the fit, until `deadline` expires.
    pub fn poll_intake(&mut self, deadline: &Deadline) {
        if !self.tasks.is_catching_up {
            return;
        }
        while self.count_pending_draws() > 0 {
            self.draw_observations();
            if deadline.is_expired() {
                return;
            }
        }
        if self.fitted_model.poll_observations(&self.sample, self.sample.len(), deadline).is_ready() {
            self.update_fit(&self.scenario.clone(), false);
        }
    }

    /// If so, nothing may be shown until `poll_intake` has finished.
    pub fn is_catching_up(&self) -> bool {
        self.tasks.is_catching_up
    }

    pub fn poll_tasks(&mut self, deadline: &Deadline) {
        self.poll_intake(deadline);
        if self.poll_parsing(deadline) {
            self.update_fit(&self.scenario.clone(), true);
        } else if let Some(Poll::Ready(fitted_model)) =
            self.tasks.exact_fit.as_mut().map(|task| task.poll_until(deadline))
        {
            (self.fitted_model, self.tasks.exact_fit) = (fitted_model, None);
            self.score_guess();
            self.score_candidates();
        }
    }

    /// False while the reading is paused.
    pub fn is_parsing(&self) -> bool {
        self.tasks.parse.as_ref().is_some_and(|parse| !parse.is_paused)
    }

    pub fn has_running_task(&self) -> bool {
        self.tasks.exact_fit.is_some() || self.tasks.is_catching_up || self.is_parsing()
    }

    /// For a caller that needs the final numbers now.
    pub fn finish_tasks(&mut self) {
        self.pause_parsing(false);
        while self.has_running_task() {
            self.poll_tasks(&Deadline::NEVER);
        }
    }

    /// A paused text is kept, and so is the work on it.
    pub fn pause_parsing(&mut self, is_paused: bool) {
        self.tasks.parse.iter_mut().for_each(|parse| parse.is_paused = is_paused);
    }

    pub fn get_parse_progress(&self) -> Option<ParseProgress> {
        self.tasks
            .parse
            .as_ref()
            .map(|parse| ParseProgress { fraction: parse.task.get_progress(), is_paused: parse.is_paused })
    }
}
