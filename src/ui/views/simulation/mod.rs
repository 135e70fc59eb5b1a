//! The same experiment, many times over.

mod coverage;
mod estimates;
mod variances;

use super::{Activity, Frame, Pane, View, ViewInfo, list_focus_controls};
use crate::data::{Dataset, MAX_OBSERVATIONS};
use crate::inference::expansion::iterate_observation_rows;
use crate::inference::simulation::{Experiment, MAX_REPLICATES, Simulation};
use crate::model::{Lesson, Precision};
use crate::numeric::format::{format_integer, format_quantity};
use crate::session::api;
use crate::state::{Action, ResetTrigger, Scenario, ValueFormat, ViewSetting};
use crate::ui::action::Command;
use crate::ui::context::ViewContext;
use crate::ui::controls::create_button;
use crate::ui::node::{NodeBuilder, NodeKind, create_node};
use std::cell::Cell;
use std::rc::Rc;

pub const INFOS: &[ViewInfo] = &[
    ViewInfo { name: "estimates", label: "Estimates", title: "Where the estimates fall" },
    ViewInfo { name: "coverage", label: "Coverage", title: "Do the intervals keep their promise?" },
    ViewInfo { name: "estimators", label: "Estimators", title: "Divide by n, or by n − 1?" },
];
pub const SETTINGS: &[&ViewSetting] = &[&REPLICATE_COUNT, &CLEAR_COUNT];

/// Each Clear starts other samples.
const CLEAR_COUNT: ViewSetting = ViewSetting { name: "repeat-round", ..REPLICATE_COUNT };
const REPLICATE_COUNT: ViewSetting = ViewSetting {
    name: "replicates",
    format: ValueFormat::Whole { min: 0, max: MAX_REPLICATES },
    default: Some(0.0),
    reset_triggers: &[ResetTrigger::ModelChange, ResetTrigger::Refresh],
};

/// Milliseconds that one estimate takes to fall into the histogram.
const FALL_DURATION: f64 = 1100.0;
/// A changed experiment is run again unasked only if it takes no more draws than this.
const MAX_AUTOMATIC_DRAWS: usize = 2_000_000;

/// What an experiment is built from. Comparing it is cheaper than building the experiment.
#[derive(Clone, Copy, Default, PartialEq)]
struct ExperimentKey {
    generation: u32,
    is_approximate: bool,
    batch_size: usize,
    round: usize,
    clear_count: usize,
    level: f64,
}

#[derive(Clone, Copy, Default)]
struct FallAnimation {
    start_time: Option<f64>,
    progress: f64,
}

#[derive(Default)]
pub struct SimulationView {
    key: ExperimentKey,
    simulation: Option<Simulation>,
    /// Shared with the buttons' handlers.
    animation: Rc<Cell<Option<FallAnimation>>>,
}

/// Each replicate draws and stores every observation, which a frequency table can have too many of.
fn is_too_large(context: &ViewContext) -> bool {
    !context.scenario.is_sampled() && context.sample_size > MAX_OBSERVATIONS
}

fn create_experiment(context: &ViewContext) -> Option<Experiment> {
    let mut experiment = Some(api::create_experiment(context.scenario)).filter(|_| !is_too_large(context))?;
    experiment.keeps_intervals = true;
    experiment.seed ^= (context.scenario.view_settings.get_integer(&CLEAR_COUNT) as u64) << 40;
    if !context.scenario.is_sampled() {
        let (fitted, sample) = (context.revealed?.score_estimate()?, context.sample);
        (experiment.true_params, experiment.sample_size) = (fitted.params, context.sample_size);
        experiment.design = context.scenario.model.has_predictors().then(|| {
            let predictors: Vec<f64> =
                iterate_observation_rows(sample.get_observations()).map(|row| sample.predictors[row]).collect();
            Rc::new(Dataset {
                values: predictors.iter().map(|&x| fitted.linear_predictor.evaluate_at(x)).collect(),
                predictors,
                counts: Vec::new(),
            })
        });
    }
    Some(experiment)
}

impl SimulationView {
    /// Keeps the replicates so far if the experiment is unchanged. Gives the number of replicates to aim for.
    fn update_experiment(&mut self, context: &ViewContext) -> usize {
        let Scenario { model, sampling, level, view_settings, .. } = context.scenario;
        let target_count = view_settings.get_integer(&REPLICATE_COUNT);
        let key = ExperimentKey {
            generation: context.version.generation,
            is_approximate: context.version.is_approximate,
            batch_size: sampling.batch_size,
            round: sampling.round,
            clear_count: view_settings.get_integer(&CLEAR_COUNT),
            level: *level,
        };
        let done_count = self.simulation.as_ref().map_or(0, |simulation| simulation.replicate_count);
        if std::mem::replace(&mut self.key, key) == key && done_count <= target_count {
            return target_count;
        }
        let experiment = create_experiment(context);
        let is_unchanged = |simulation: &Simulation| {
            simulation.model.is_same_model(&**model) && Some(&simulation.experiment) == experiment.as_ref()
        };
        if done_count <= target_count && self.simulation.as_ref().is_some_and(is_unchanged) {
            return target_count;
        }
        let draw_count =
            experiment.as_ref().map_or(0, |experiment| experiment.sample_size.saturating_mul(target_count));
        let design_fit =
            context.revealed.filter(|_| !context.scenario.is_sampled()).map(|session| &session.fitted_model);
        self.simulation =
            experiment.map(|experiment| Simulation::with_design_fit(model.clone(), experiment, design_fit));
        if done_count > 0 && draw_count > MAX_AUTOMATIC_DRAWS { 0 } else { target_count }
    }

    fn list_controls(&self, target_count: usize, is_running: bool) -> Vec<NodeBuilder> {
        let create_repeat_button = |(increment, label): (usize, &str)| {
            let animation = self.animation.clone();
            let button = create_node(NodeKind::Button, "repeat", label, &increment.to_string());
            button
                .with_class(if increment == 1 { "primary" } else { "" })
                .with_disabled(target_count == MAX_REPLICATES)
                .on_press(move |context| {
                    animation.set((increment == 1).then(FallAnimation::default));
                    Action::SetViewSetting(
                        &REPLICATE_COUNT,
                        (context.scenario.view_settings.get_integer(&REPLICATE_COUNT) + increment) as f64,
                    )
                })
        };
        let increments = [(1, "Repeat once"), (100, "100 times"), (10_000, "10,000"), (1_000_000, "1,000,000")];
        let mut controls: Vec<NodeBuilder> = increments.into_iter().map(create_repeat_button).collect();
        controls.push(
            create_button("pause", "Pause").with_class("plain").with_disabled(!is_running).on_press(|_| Command::Stop),
        );
        controls.push(
            create_button("clear-repeats", "Clear").with_class("plain").with_disabled(target_count == 0).on_press(
                |context| {
                    let clear_count = (context.scenario.view_settings.get_integer(&CLEAR_COUNT) + 1) % MAX_REPLICATES;
                    Action::Sequence(vec![
                        Action::SetViewSetting(&REPLICATE_COUNT, 0.0),
                        Action::SetViewSetting(&CLEAR_COUNT, clear_count as f64),
                    ])
                },
            ),
        );
        controls
    }
}

impl View for SimulationView {
    fn is_offered(context: &ViewContext, name: &str) -> bool {
        name != "estimators" || context.scenario.model.get_lesson() == Lesson::BiasedVariance
    }

    fn is_applicable(&self, context: &ViewContext) -> bool {
        context.revealed.is_some()
            && !context.free.is_empty()
            && (context.scenario.is_sampled() || context.get_estimate().is_some())
    }

    fn get_companion(&self, _: &ViewContext) -> Option<&'static str> {
        None
    }

    fn poll_tasks(&mut self, context: &ViewContext, frame: &Frame, actions: &mut Vec<Action>) -> Activity {
        let target_count = self.update_experiment(context);
        if target_count != context.scenario.view_settings.get_integer(&REPLICATE_COUNT) {
            actions.push(Action::SetViewSetting(&REPLICATE_COUNT, target_count as f64));
        }
        let Some(simulation) = &mut self.simulation else { return Activity::Idle };
        if context.precision == Precision::Exact || context.scenario.is_sampled() {
            // A hundred replicates take no time at all, so they are spread over frames to be seen.
            let stride =
                if frame.is_animated && target_count - simulation.replicate_count <= 100 { 2 } else { MAX_REPLICATES };
            simulation.run_until(target_count.min(simulation.replicate_count + stride), &frame.deadline);
        }
        let advance_animation = |animation: FallAnimation| {
            let start_time = animation.start_time.unwrap_or(frame.now);
            FallAnimation { start_time: Some(start_time), progress: (frame.now - start_time) / FALL_DURATION }
        };
        self.animation.set(
            self.animation
                .get()
                .map(advance_animation)
                .filter(|animation| animation.progress < 1.0 && frame.is_animated),
        );
        if simulation.replicate_count < target_count || self.animation.get().is_some() {
            Activity::Stoppable
        } else {
            Activity::Idle
        }
    }

    fn stop_tasks(&mut self, scenario: &Scenario) -> Option<Action> {
        self.animation.set(None);
        let done_count = self.simulation.as_ref()?.replicate_count;
        (done_count < scenario.view_settings.get_integer(&REPLICATE_COUNT))
            .then_some(Action::SetViewSetting(&REPLICATE_COUNT, done_count as f64))
    }

    fn build_pane(&self, context: &ViewContext, pane: &mut Pane) -> Option<()> {
        if is_too_large(context) {
            let [limit, n] = [MAX_OBSERVATIONS, context.sample_size].map(format_integer);
            pane.sentence =
                format!("Repeat draws samples of at most {limit} observations, and these data have n = {n}.");
            return Some(());
        }
        let (simulation, index) = (self.simulation.as_ref()?, context.scenario.get_focus()?);
        let target_count = context.scenario.view_settings.get_integer(&REPLICATE_COUNT);
        let mut controls = self.list_controls(target_count, simulation.replicate_count < target_count);
        let caption = match pane.name {
            "estimators" => variances::add_variances(context, pane, simulation),
            "coverage" => coverage::add_coverage(context, pane, simulation, index),
            _ => estimates::add_estimates(
                context,
                pane,
                simulation,
                index,
                self.animation.get().map(|animation| animation.progress),
            ),
        };
        if pane.name != "estimators" {
            controls.extend(list_focus_controls(context));
        }
        // Views that are side by side share one set of controls.
        if pane.shown_names.iter().find(|&&name| INFOS.iter().any(|info| info.name == name)) == Some(&pane.name) {
            pane.add_controls(controls);
            pane.sentence = format_progress(context, simulation) + " ";
        }
        pane.sentence += &caption;
        Some(())
    }
}

fn format_progress(context: &ViewContext, simulation: &Simulation) -> String {
    let source = if context.scenario.is_sampled() {
        "the true distribution"
    } else {
        "the model fitted to your data, whose MLE stands in for the truth"
    };
    let draws = format_quantity(simulation.experiment.sample_size, "draw");
    let mut progress = match simulation.replicate_count {
        0 => format!("Each sample will be {draws} from {source}."),
        count => format!("{} of {draws} from {source}.", format_quantity(count, "sample")),
    };
    if simulation.failure_count > 0 {
        progress += &format!(" {} had no estimate.", format_integer(simulation.failure_count));
    }
    if simulation.is_underfitting() {
        progress += " The degree is too low for the true curve, so the estimates need not centre on the truth.";
    }
    progress
}
