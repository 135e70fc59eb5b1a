//! For polynomials: the fit of each degree on the data that it saw, and on data that it did not.

use super::prior_controls::list_penalty_controls;
use super::{Activity, Frame, Pane, View, ViewInfo};
use crate::data::Dataset;
use crate::inference::FittedModel;
use crate::inference::expansion::{HoldoutSplit, split_holdout};
use crate::inference::prior::Priors;
use crate::model::{Precision, Rng};
use crate::numeric::Interval;
use crate::numeric::format::{format_integer, format_log_value, format_quantity, format_short};
use crate::plot::{Figure, Kind, MEDIUM, Role, Ticks};
use crate::session::SampleVersion;
use crate::state::{Action, RandomStream};
use crate::task::{Deadline, Memo};
use crate::ui::context::ViewContext;
use rand::SeedableRng;
use std::task::Poll;

pub const INFO: ViewInfo = ViewInfo { name: "validation", label: "New data", title: "Training data against new data" };

const MAX_VALIDATION_SIZE: usize = 500;

struct Split {
    /// None if it is the whole sample.
    training: Option<Dataset>,
    validation: Dataset,
    /// By degree.
    fitted_models: Vec<FittedModel>,
}

/// Mean log-likelihoods per observation.
#[derive(Clone, Copy)]
struct Scores {
    training: f64,
    validation: f64,
}

#[derive(Default)]
pub struct ValidationView {
    /// By generation, and by whether the sample is small enough for a curve to fit it exactly.
    split: Memo<(u32, bool), Split>,
    /// The scores of the degrees so far; None where a degree cannot be fitted.
    scores: Memo<(SampleVersion, Priors), Vec<Option<Scores>>>,
}

fn create_split(context: &ViewContext) -> Split {
    let (scenario, mut split) =
        (context.scenario, Split { training: None, validation: Dataset::default(), fitted_models: Vec::new() });
    if scenario.is_sampled() {
        let mut rng = Rng::seed_from_u64(scenario.get_stream_seed(RandomStream::Validation));
        scenario.model.sample_dataset(&scenario.params, &mut rng, &mut split.validation, MAX_VALIDATION_SIZE);
    } else {
        let HoldoutSplit { training, held_out } =
            split_holdout(context.sample, (context.sample_size / MAX_VALIDATION_SIZE).max(4), 2);
        (split.training, split.validation) = (Some(training), held_out);
    }
    split
}

/// With so few points, some degree fits exactly and has no σ. Every degree then shares one, so that their scores compare.
fn find_held_noise(context: &ViewContext, split: &Split) -> Option<f64> {
    let (coefficient_count, session) = (context.scenario.model.count_coefficients(), context.revealed?);
    let has_exact_fit = split.training.as_ref().unwrap_or(context.sample).len() <= coefficient_count;
    (has_exact_fit && context.free.contains(coefficient_count)).then(|| session.get_fallback_noise())
}

fn poll_training(context: &ViewContext, split: &mut Split, degree: usize, deadline: &Deadline) -> Poll<()> {
    let (scenario, model) = (context.scenario, &context.scenario.model);
    if let Some(degree_index) = model.find_degree_parameter().filter(|_| split.fitted_models.len() == degree) {
        let mut params = scenario.params.with_value(degree_index, degree as f64);
        let mut free = model.get_estimable_mask(&params).without_mask(scenario.get_known_mask());
        if let Some(sigma) = find_held_noise(context, split) {
            (params[model.count_coefficients()], free) = (sigma, free.without_index(model.count_coefficients()));
        }
        split.fitted_models.push(FittedModel::new(model.clone(), &params, free));
    }
    let training = split.training.as_ref().unwrap_or(context.sample);
    split.fitted_models[degree].poll_observations(training, training.len(), deadline)
}

fn score_degree(context: &ViewContext, split: &mut Split, degree: usize) -> Option<Scores> {
    let (scenario, model, fitted_model) = (context.scenario, &context.scenario.model, &mut split.fitted_models[degree]);
    fitted_model
        .fit_observations(split.training.as_ref().unwrap_or(context.sample).get_observations(), Precision::Exact);
    let params = fitted_model
        .compute_posterior_mode(&scenario.priors)
        .unwrap_or(fitted_model.fit.clone().map(|estimate| estimate.params))
        .ok()
        .or_else(|| fitted_model.fit_with_fixed_noise(&scenario.priors, context.revealed?.get_fallback_noise()))?;
    let (predictor, observations) =
        (fitted_model.create_linear_predictor(&params), split.validation.get_observations());
    let compute_term = |row: usize| {
        let log_density = model.compute_log_density(
            &params,
            observations.values[row],
            predictor.evaluate_at(observations.predictors[row]),
        );
        observations.get_count(row) as f64 * log_density
    };
    let training = fitted_model.get_objective().compute_log_likelihood(&params) / fitted_model.sample_size as f64;
    let validation =
        (0..observations.values.len()).map(compute_term).sum::<f64>() / observations.count_observations() as f64;
    (!(training + validation).is_nan()).then_some(Scores { training, validation })
}

impl View for ValidationView {
    fn is_offered(context: &ViewContext, _: &str) -> bool {
        context.scenario.model.find_degree_parameter().is_some()
    }

    fn is_applicable(&self, context: &ViewContext) -> bool {
        context.revealed.is_some() && !context.free.is_empty()
    }

    fn poll_tasks(&mut self, context: &ViewContext, frame: &Frame, _: &mut Vec<Action>) -> Activity {
        let is_small = context.sample.len() <= context.scenario.model.count_coefficients();
        let split = self.split.get_or_compute((context.version.generation, is_small), || create_split(context));
        let scores = self.scores.get_or_compute((context.version, context.scenario.priors.clone()), Vec::new);
        while scores.len() < context.scenario.model.count_coefficients() {
            if poll_training(context, split, scores.len(), &frame.deadline).is_pending() {
                return Activity::Background;
            }
            scores.push(score_degree(context, split, scores.len()));
            // A small sample is finished at once, so that the plot does not flicker while a slider moves.
            if frame.deadline.is_expired() && context.sample.len() > 2000 {
                return Activity::Background;
            }
        }
        Activity::Idle
    }

    fn build_pane(&self, context: &ViewContext, pane: &mut Pane) -> Option<()> {
        let degree_index = context.scenario.model.find_degree_parameter()?;
        let (degree, scores) = (context.scenario.params[degree_index] as usize, self.scores.get_value()?);
        let list_points = |get_score: fn(Scores) -> f64| -> Vec<_> {
            scores
                .iter()
                .enumerate()
                .map(|(degree, scores)| (degree as f64, scores.map_or(f64::NAN, get_score)))
                .collect()
        };
        let (training, validation) = (list_points(|scores| scores.training), list_points(|scores| scores.validation));
        let heights =
            training.iter().chain(&validation).fold(Interval::EMPTY, |heights, point| heights.with_value(point.1));
        let y_frame = Interval::new(heights.low.max(heights.high - 6.0), heights.high).to_drawable().with_padding(0.12);
        let mut figure = Figure::new(Interval::new(-0.4, 9.4), "degree", y_frame, "log-likelihood per point");
        figure.x.ticks = Ticks::Named((0..10).map(|degree| (degree as f64, format_integer(degree))).collect());
        figure.add_rectangle(Role::Muted, 0.12, Interval::from_center(degree as f64, 0.4), y_frame);
        let validation_name = if context.scenario.is_sampled() { "fresh" } else { "held-out" };
        for (points, role, mark, name) in [
            (&training, Role::Likelihood, Kind::dot(3.5), "training"),
            (&validation, Role::Miss, Kind::Ring { radius: 3.5 }, validation_name),
        ] {
            figure.add_line(role, MEDIUM, points);
            figure.add_mark(role, mark, points);
            figure.add_curve_label(role, points, 0.75, name);
        }
        pane.sentence = match scores.get(degree) {
            Some(Some(Scores { training, validation })) => format!(
                "Degree {degree} scores ≈ {} per training point, and ≈ {} on {}. High on the first alone is overfitting.",
                format_log_value(*training),
                format_log_value(*validation),
                format_quantity(
                    self.split.get_value()?.validation.get_observations().count_observations(),
                    &format!("{validation_name} point")
                )
            ),
            Some(None) => "There are too few points to fit and test this degree.".into(),
            None => "Fitting each degree…".into(),
        };
        if find_held_noise(context, self.split.get_value()?).is_some()
            || context.revealed?.fit_with_fixed_noise().is_some()
        {
            let sigma = format_short(context.revealed?.get_fallback_noise());
            pane.sentence +=
                &context.translate_symbols(&format!(" An exact fit would make σ 0, so σ is held at {sigma}."));
        }
        pane.add_plot("degrees", figure);
        pane.add_controls(list_penalty_controls(context, degree_index)?);
        Some(())
    }
}
