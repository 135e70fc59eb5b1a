//! Three searches that start from the guess, step by step.

mod progress;
mod sentence;

use super::{Activity, Frame, Pane, View, ViewInfo, explore};
use crate::inference::trace::{
    MAX_ITERATIONS, OptimizerMethod, OptimizerTrace, TraceProblem, TraceStatus, compute_natural_rate,
};
use crate::model::Params;
use crate::numeric::Interval;
use crate::numeric::format::{format_short, round_to_resolution};
use crate::session::SampleVersion;
use crate::state::{Action, PartialParams, ResetTrigger, Scenario, ValueFormat, ViewSetting};
use crate::task::Memo;
use crate::ui::action::Command;
use crate::ui::context::{Overlay, ViewContext};
use crate::ui::controls::{create_button, create_segments, create_slider};
use crate::ui::node::{NodeBuilder, SliderRange};
use std::cell::Cell;
use std::rc::Rc;

pub const INFO: ViewInfo = ViewInfo { name: "optimizer", label: "Climb", title: "Climb to the top" };

const METHODS: [OptimizerMethod; 3] = [OptimizerMethod::Grid, OptimizerMethod::Gradient, OptimizerMethod::Newton];
const METHOD_NAMES: &[&str] = &["grid", "gradient", "newton"];

pub const METHOD: ViewSetting =
    ViewSetting { name: "method", format: ValueFormat::Choice(METHOD_NAMES), default: Some(1.0), reset_triggers: &[] };
/// The learning rate, as a multiple of the rate that would reach the top of a parabola in one step.
pub const RELATIVE_RATE: ViewSetting = ViewSetting {
    name: "pace",
    format: ValueFormat::Real(Interval::new(0.01, 10.0)),
    default: Some(0.3),
    reset_triggers: &[],
};
pub const STEP_COUNT: ViewSetting = ViewSetting {
    name: "steps",
    format: ValueFormat::Whole { min: 0, max: MAX_ITERATIONS },
    default: Some(0.0),
    reset_triggers: &[ResetTrigger::ModelChange, ResetTrigger::GuessMove, ResetTrigger::Refresh],
};

pub const SETTINGS: &[&ViewSetting] = &[&METHOD, &RELATIVE_RATE, &STEP_COUNT];

#[derive(PartialEq)]
struct TraceKey {
    version: SampleVersion,
    start: Params,
    method: OptimizerMethod,
    relative_rate: f64,
}

#[derive(Default)]
pub struct OptimizerView {
    trace: Memo<TraceKey, OptimizerTrace>,
    learning_rate: f64,
    /// The time of the next step, during Play. The controls' handlers share it.
    next_step_time: Rc<Cell<Option<f64>>>,
    /// The number of steps at which Stop ended Play.
    stopped_step_count: Option<usize>,
}

fn get_method(scenario: &Scenario) -> OptimizerMethod {
    METHODS[scenario.view_settings.get_integer(&METHOD)]
}

/// The guess. Without one, a surface is climbed from near its ridge, where Newton's method has a fair chance.
fn compute_start(context: &ViewContext) -> PartialParams {
    let (None, Some(session), Some(estimate), &[x_index, y_index]) =
        (context.guess, context.revealed, context.get_estimate(), &context.plot_cache.indices[..])
    else {
        return context.get_guess_or_default();
    };
    let objective = session.fitted_model.get_objective().to_approximate();
    let round_to_allowed = |index: usize, value: f64, scale: f64| {
        objective.get_domain(index).get_allowed_interval().clamp(round_to_resolution(value, scale / 20.0))
    };
    let x_scale = context.get_resolution_scale(x_index);
    let start = PartialParams::default()
        .with_value(x_index, round_to_allowed(x_index, estimate.params[x_index] + 0.9 * x_scale, x_scale));
    let ridge = session.score_params(&start).params;
    let y_error = objective.with_fixed_parameter(x_index).compute_expected_error(&ridge, y_index);
    let y_scale = y_error.unwrap_or_else(|| context.get_resolution_scale(y_index));
    start.with_value(y_index, round_to_allowed(y_index, ridge[y_index] - 0.5 * y_scale, y_scale))
}

/// Sets the number of steps. The start becomes the guess, if there is none.
fn create_step_action(context: &ViewContext, step_count: usize) -> Action {
    let guess =
        context.guess.is_none().then(|| Action::MoveGuess { guess: Some(compute_start(context)), visited: Vec::new() });
    Action::Sequence(guess.into_iter().chain([Action::SetViewSetting(&STEP_COUNT, step_count as f64)]).collect())
}

impl OptimizerView {
    fn list_controls(&self, scenario: &Scenario, is_running: bool) -> Vec<NodeBuilder> {
        let (settings, play_state) = (&scenario.view_settings, self.next_step_time.clone());
        // Every control but Play ends Play.
        let pause_with = move |actions: Vec<Action>| {
            play_state.set(None);
            Action::Sequence(actions)
        };
        let rewind = || Action::SetViewSetting(&STEP_COUNT, 0.0);
        let (on_method, on_step, on_restart, on_rate) =
            (pause_with.clone(), pause_with.clone(), pause_with.clone(), pause_with);
        let labels = ["Grid", "Gradient", "Newton"];
        let method =
            create_segments(METHOD.name, "Method", METHOD_NAMES[settings.get_integer(&METHOD)], METHOD_NAMES, &labels)
                .with_class("unlabelled")
                .on_text(move |_, name| {
                    on_method(vec![Action::ApplySetting { name: METHOD.name, text: name.into() }, rewind()])
                });
        let get_step_count = |context: &ViewContext| context.scenario.view_settings.get_integer(&STEP_COUNT);
        let step = create_button("step", "Step")
            .with_class("plain")
            .with_disabled(!is_running)
            .on_press(move |context| on_step(vec![create_step_action(context, get_step_count(context) + 1)]));
        let play_state = self.next_step_time.clone();
        let play = match play_state.get() {
            Some(_) => create_button("play", "Pause").on_press(|_| Command::Stop),
            None => create_button("play", "Play").on_press(move |context| {
                play_state.set(Some(0.0));
                create_step_action(context, if is_running { get_step_count(context) } else { 0 })
            }),
        };
        let restart = create_button("restart", "Rewind")
            .with_class("plain")
            .with_disabled(settings.get_integer(&STEP_COUNT) == 0);
        let mut controls = vec![method, play, step];
        controls.push(restart.on_press(move |_| on_restart(vec![rewind()])));
        if get_method(scenario) == OptimizerMethod::Gradient {
            let range =
                SliderRange { value: settings.get_number(&RELATIVE_RATE).log10(), min: -2.0, max: 1.0, step: 0.05 };
            controls.push(
                create_slider("pace-power", "Learning rate", range, &format_short(self.learning_rate)).on_number(
                    move |_, power| {
                        let rate = round_to_resolution(10_f64.powf(power), 10_f64.powf(power - 1.0));
                        on_rate(vec![Action::SetViewSetting(&RELATIVE_RATE, rate), rewind()])
                    },
                ),
            );
        }
        controls
    }
}

impl View for OptimizerView {
    fn is_applicable(&self, context: &ViewContext) -> bool {
        let is_applicable = context.get_fitted_session().is_some();
        // Play must not resume by itself when data arrive.
        self.next_step_time.set(self.next_step_time.get().filter(|_| is_applicable));
        is_applicable
    }

    fn get_companion(&self, _: &ViewContext) -> Option<&'static str> {
        Some(explore::LIKELIHOOD.name)
    }

    fn poll_tasks(&mut self, context: &ViewContext, frame: &Frame, actions: &mut Vec<Action>) -> Activity {
        let Some(fitted_model) = context.revealed.map(|session| &session.fitted_model) else { return Activity::Idle };
        let (settings, method, indices) =
            (&context.scenario.view_settings, get_method(context.scenario), &context.plot_cache.indices);
        let (relative_rate, step_count) = (settings.get_number(&RELATIVE_RATE), settings.get_integer(&STEP_COUNT));
        let start = compute_start(context).apply_to(fitted_model.get_reference_params());
        self.learning_rate = relative_rate * compute_natural_rate(fitted_model, indices);
        let problem = TraceProblem {
            fitted_model,
            indices,
            bounds: context.plot_cache.frames,
            method,
            learning_rate: self.learning_rate,
        };
        self.trace.discard_if(|trace| trace.iterates.len() > step_count + 1);
        let key = TraceKey { version: context.version, start: start.clone(), method, relative_rate };
        let trace = self.trace.get_or_compute(key, || problem.create_trace(&start));
        self.stopped_step_count.take_if(|count| *count != step_count || self.next_step_time.get().is_some());
        let mut target_count = step_count;
        if self.next_step_time.get().is_some_and(|time| frame.now >= time) {
            target_count = if frame.is_animated { step_count + 1 } else { MAX_ITERATIONS };
            let delay = if method == OptimizerMethod::Grid { 0.0 } else { 2000.0 / (4.0 + step_count as f64) };
            self.next_step_time.set(Some(frame.now + delay));
        }
        while trace.iterates.len() <= target_count && trace.status == TraceStatus::Running {
            problem.run_iteration(trace);
        }
        if target_count > step_count {
            // A step that could not be taken still counts, so that a restored view ends the same way.
            let taken_count = trace.iterates.len() - usize::from(trace.status != TraceStatus::UndefinedStep);
            actions.push(Action::SetViewSetting(&STEP_COUNT, taken_count as f64));
        }
        if trace.status != TraceStatus::Running {
            self.next_step_time.set(None);
        }
        if self.next_step_time.get().is_some() { Activity::Stoppable } else { Activity::Idle }
    }

    fn stop_tasks(&mut self, scenario: &Scenario) -> Option<Action> {
        if self.next_step_time.take().is_some() {
            self.stopped_step_count = Some(scenario.view_settings.get_integer(&STEP_COUNT));
        }
        None
    }

    fn extend_overlay<'a>(&'a self, context: &ViewContext, overlay: &mut Overlay<'a>) {
        let is_current = |_: &&OptimizerTrace| self.trace.get_key().is_some_and(|key| key.version == context.version);
        overlay.trace = self.trace.get_value().filter(is_current).map(|trace| (trace, get_method(context.scenario)));
    }

    fn build_pane(&self, context: &ViewContext, pane: &mut Pane) -> Option<()> {
        let (session, (trace, method)) = (context.revealed?, context.overlay.trace?);
        // On a phone, the likelihood needs the room.
        if !context.is_narrow() || pane.shown_names.len() == 1 {
            pane.add_plot("progress", progress::build_figure(session, trace, method));
        }
        pane.add_controls(self.list_controls(context.scenario, trace.status == TraceStatus::Running));
        pane.sentence = sentence::format_sentence(context, session, trace, method, self.stopped_step_count.is_some());
        Some(())
    }
}
