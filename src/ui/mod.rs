//! One widget: actions go in; a tree of nodes and display lists come out.

mod action;
mod checkpoint;
mod context;
mod controls;
mod dispatch;
mod editing;
mod guess;
mod headline;
mod layout;
mod messages;
pub mod node;
mod notation;
mod number_text;
mod page;
mod plots;
mod pointer;
mod sampler;
mod screen;
mod sentence;
mod sharing;
mod tab_row;
mod terms;
mod toolbar;
mod views;

pub use action::{PointerPhase, UiAction};
pub use checkpoint::Checkpoint;
pub use views::list_views;

use crate::inference::prior::Priors;
use crate::model::Precision;
use crate::session::report::FitResult;
use crate::session::{SampleVersion, Session};
use crate::state::attributes::Attributes;
use crate::state::history::History;
use crate::state::{Action, ActionError, Candidate, PartialParams, Scenario, Tab};
use crate::task::Deadline;
use context::{Overlay, ViewContext};
use plots::Motion;
use views::{Activity, Frame, Views};

/// Milliseconds of each frame that tasks may take.
const TASK_BUDGET: f64 = 9.0;
/// The same for the likelihood plot. It is longer, because a plot that misses it stands still while draws arrive.
const PLOT_BUDGET: f64 = 25.0;

/// What an `mle-change` event depends on.
#[derive(PartialEq)]
struct ResultKey {
    version: SampleVersion,
    guess: Option<PartialParams>,
    candidates: Vec<Candidate>,
    priors: Priors,
}

pub struct Explorer {
    pub session: Session,
    pub screen: screen::Screen,
    attributes: Attributes,
    history: History,
    sampler: sampler::BatchSampler,
    plot_cache: plots::PlotCache,
    views: Views,
    pointer: pointer::PointerState,
    messages: messages::Messages,
    sharing: sharing::Sharing,
    /// The field that is being typed in, and the scenario before its first keystroke.
    typing_start: Option<(String, Scenario)>,
    deferred_actions: Vec<UiAction>,
    /// What the page was last given, by a [`Checkpoint`] and by an event.
    checkpointed: Option<Scenario>,
    reported: Option<ResultKey>,
    /// Gives the time in milliseconds.
    read_clock: fn() -> f64,
}

impl Explorer {
    pub fn new(seed: u64, read_clock: fn() -> f64) -> Explorer {
        let blank = Scenario { view_settings: views::create_view_settings(), ..Scenario::new(seed) };
        Explorer {
            session: Session::new(blank.clone()),
            screen: Default::default(),
            attributes: Attributes::new(blank),
            history: Default::default(),
            sampler: Default::default(),
            plot_cache: Default::default(),
            views: Default::default(),
            pointer: Default::default(),
            messages: Default::default(),
            sharing: Default::default(),
            typing_start: None,
            deferred_actions: Vec::new(),
            checkpointed: None,
            reported: None,
            read_clock,
        }
    }

    /// Every change of state passes through here.
    fn commit_action(&mut self, action: &Action) -> Result<(), ActionError> {
        let previous = self.session.scenario.clone();
        self.session.dispatch_action(action)?;
        let scenario = &self.session.scenario;
        self.pointer.drag.take_if(|_| !scenario.model.is_same_model(&*previous.model));
        // Draws that were still to come belong to the old sample.
        if !scenario.has_same_draws(&previous) {
            self.sampler.cancel_batches();
        }
        if scenario.presentation.tab == Some(Tab::Share) && previous.presentation.tab != Some(Tab::Share) {
            self.sharing.remember_presentation(&previous.presentation);
        }
        self.discard_stale_input();
        Ok(())
    }

    /// Drops what refers to a sample that has been replaced.
    fn discard_stale_input(&mut self) {
        self.pointer.highlighted_row.take_if(|row| *row >= self.session.sample.len());
        if !self.session.scenario.is_sampled() {
            self.sampler.cancel_batches();
        }
        self.update_precision();
    }

    /// Returns to `scenario`, but keeps the draws that have arrived since.
    fn revert_scenario(&mut self, mut scenario: Scenario) {
        if scenario.has_same_draws(&self.session.scenario) {
            scenario.sampling.draw_count = scenario.sampling.draw_count.max(self.session.scenario.sampling.draw_count);
        }
        self.commit_valid(Action::Replace(scenario.into()));
    }

    /// For an action that the reducer never refuses.
    fn commit_valid(&mut self, action: Action) {
        let outcome = self.commit_action(&action);
        debug_assert_eq!(outcome, Ok(()));
    }

    /// Selects [`Precision::Approximate`] during sampling or dragging; otherwise refits exactly.
    fn update_precision(&mut self) {
        let is_moving = self.sampler.is_running() || self.pointer.drag.is_some();
        self.session.set_precision(if is_moving { Precision::Approximate } else { Precision::Exact });
    }

    fn update_plot_cache(&mut self) {
        self.session.poll_intake(&Deadline::NEVER);
        let deadline = Deadline::from_duration(self.read_clock, PLOT_BUDGET);
        let motion = match () {
            _ if self.pointer.drag.is_some() => Motion::Dragging,
            _ if self.sampler.is_running() => Motion::Sampling,
            _ => Motion::AtRest,
        };
        self.plot_cache.update_from(&self.session, motion, &deadline);
    }

    fn is_animated(&self) -> bool {
        self.session.scenario.presentation.animate && !self.screen.prefers_reduced_motion
    }

    fn create_context(&self) -> ViewContext<'_> {
        let results = self.session.get_visible_results();
        let mut context = ViewContext {
            highlighted_row: self.pointer.highlighted_row.or_else(|| terms::find_impossible_observation(&results)),
            presentation: &results.scenario.presentation,
            width: self.screen.width,
            results,
            plot_cache: &self.plot_cache,
            sharing: &self.sharing,
            overlay: Overlay::default(),
        };
        context.overlay = self.views.create_overlay(&context);
        context
    }

    /// Advances whatever is under way to the time `now`, in milliseconds. True if another frame is needed.
    pub fn advance_frame(&mut self, now: f64) -> bool {
        self.advance_sampler(now);
        let deadline = Deadline::from_duration(self.read_clock, TASK_BUDGET);
        self.poll_session(&deadline);
        if self.session.is_catching_up() {
            return true;
        }
        self.update_plot_cache();
        self.complete_hidden_guess();
        let frame = Frame { now, deadline, is_animated: self.is_animated() };
        let (results, plot_cache, sharing) = (self.session.get_visible_results(), &self.plot_cache, &self.sharing);
        let (presentation, width, overlay) = (&results.scenario.presentation, self.screen.width, Overlay::default());
        let context = ViewContext { results, presentation, width, plot_cache, sharing, highlighted_row: None, overlay };
        for action in self.views.poll_tasks(&context, &frame) {
            self.commit_valid(action);
        }
        self.record_change();
        self.sharing.discard_stale_export(&self.session.scenario);
        self.is_working()
    }

    fn poll_session(&mut self, deadline: &Deadline) {
        self.session.poll_tasks(deadline);
        self.discard_stale_input();
        self.dispatch_deferred_actions();
    }

    fn is_working(&self) -> bool {
        self.sampler.is_running()
            || self.session.has_running_task()
            || self.plot_cache.is_pending()
            || self.views.activity != Activity::Idle
    }

    /// Finishes reading and fitting, for a caller that cannot wait for frames.
    pub fn finish_tasks(&mut self) {
        self.session.finish_tasks();
        self.discard_stale_input();
        if !self.deferred_actions.is_empty() {
            self.dispatch_deferred_actions();
            self.finish_tasks();
        }
    }

    /// None if the result is as last reported, or is approximate.
    fn get_pending_change(&self) -> Option<ResultKey> {
        let Scenario { guess, candidates, priors, .. } = &self.session.scenario;
        let key = ResultKey {
            version: self.session.get_version(),
            guess: guess.clone(),
            candidates: candidates.clone(),
            priors: priors.clone(),
        };
        Some(key).filter(|key| {
            !key.version.is_approximate
                && !self.session.is_catching_up()
                && self.session.get_parse_progress().is_none()
                && Some(key) != self.reported.as_ref()
        })
    }

    pub fn has_change(&self) -> bool {
        self.get_pending_change().is_some()
    }

    pub fn take_change(&mut self) -> bool {
        self.get_pending_change().map(|key| self.reported = Some(key)).is_some()
    }

    /// Every number in it comes from all the data, even while draws are arriving.
    pub fn compute_result(&mut self) -> FitResult {
        self.session.finish_tasks();
        if self.session.fitted_model.precision == Precision::Approximate {
            self.session.set_precision(Precision::Exact);
        }
        self.finish_tasks();
        FitResult::from_session(&self.session)
    }
}
