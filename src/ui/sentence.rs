//! What the plots show now, in plain words: under the formula, and for those who cannot see them.

use super::context::ViewContext;
use super::number_text::{format_confidence_set, format_observation, format_parameters, round_observation};
use super::plots::list_layers;
use super::terms::find_impossible_observation;
use crate::inference::{Estimate, MaximumKind};
use crate::model::{Lesson, ParameterMask, Params};
use crate::numeric::Interval;
use crate::numeric::format::{
    format_from_log, format_integer, format_percent, format_preserving_order, format_quantity, format_significant,
    join_strings,
};
use crate::numeric::special::HALF_LOG_TAU;
use crate::session::Session;
use crate::state::{Mode, Scale};

/// "from 1.5 to 4", for two observations.
fn format_range(context: &ViewContext, range: Interval, resolution: f64) -> String {
    let [low, high] = [range.low, range.high].map(|end| round_observation(context, end, resolution));
    format!(
        "from {}{} to {}",
        if low.is_exact && high.is_exact { "" } else { "≈ " },
        low.format_text(),
        high.format_text()
    )
}

pub fn format_sentence(context: &ViewContext) -> String {
    let scenario = context.scenario;
    if context.sample_size == 0 && !scenario.is_sampled() {
        return "There are no observations to fit. Mend the data, or press Refresh to draw some.".into();
    } else if context.sample_size == 0 {
        let source = if context.get_truth().is_none() { "a hidden distribution" } else { "the true distribution" };
        return format!(
            "Each observation is drawn at random from {source}. The MLE is what makes the sample likeliest."
        );
    } else if let Some(reason) = context.fit_error {
        let map_remark = context.compute_map_estimate().map_or("", |_| " The prior still gives a MAP.");
        return format!("There is no MLE. {}{map_remark}", context.translate_symbols(reason.get_message()));
    } else if context.revealed.is_none() && context.free.is_empty() {
        return "Every parameter is marked known, so there is nothing to guess.".into();
    }
    let Some((session, estimate)) = context.revealed.zip(context.get_estimate()) else {
        let is_impossible = context.guess.is_some_and(|guess| guess.log_likelihood == f64::NEG_INFINITY);
        let hint = if is_impossible {
            "Your guess makes an observation impossible, so its likelihood is 0."
        } else {
            "The curve appears only where your guess has been."
        };
        return format!("{hint} Hunt for the top, then press Reveal.");
    };
    if let Some(row) = find_impossible_observation(context) {
        let score = if scenario.mode == Mode::Revealed { "Your guess scores 0% of the peak likelihood. " } else { "" };
        let observation = format_observation(context, row);
        return format!(
            "{score}{observation} is impossible under your guess, and one factor of 0 makes the whole likelihood 0."
        );
    }
    let comparison =
        context.guess.map(|guess| format_comparison(context, estimate, estimate.log_likelihood - guess.log_likelihood));
    comparison.unwrap_or_default()
        + &format_lesson(context, session, estimate)
        + &format_regression_remark(context, estimate)
}

/// `drop` is how far the guess's log-likelihood is below the maximum.
fn format_comparison(context: &ViewContext, estimate: &Estimate, drop: f64) -> String {
    let scenario = context.scenario;
    if drop < 1e-9 * (1.0 + 1e-3 * estimate.log_likelihood.abs()) {
        "Your guess is at the top: nothing explains the data better. ".into()
    } else if scenario.mode == Mode::Revealed {
        let percentage = if drop < 1.0 {
            format_preserving_order(100.0 * (-drop).exp(), &[100.0])
        } else {
            format_from_log(100_f64.ln() - drop, 3)
        };
        let is_inside = drop <= scenario.model.compute_critical_drop(&context.plot_cache.indices, scenario.level);
        let side = if is_inside { "inside" } else { "outside" };
        format!(
            "Your guess scores ≈ {percentage}% of the peak likelihood, {side} the {} range. ",
            format_percent(scenario.level)
        )
    } else if drop < 0.05 {
        format!(
            "The likelihood is only ≈ {}% higher at the MLE than at your guess. ",
            format_significant(100.0 * drop.exp_m1(), 2)
        )
    } else {
        format!("The likelihood is ≈ {} times as high at the MLE as at your guess. ", format_from_log(drop, 2))
    }
}

/// What a regression's surface leaves out, or cannot show.
fn format_regression_remark(context: &ViewContext, estimate: &Estimate) -> String {
    let coefficients = ParameterMask::from_predicate(context.scenario.model.count_coefficients(), &|index| {
        context.free.contains(index)
    });
    let (unplotted, mut remark) = (coefficients.without_mask(context.scenario.get_plotted_mask()), String::new());
    if !unplotted.is_empty() {
        let (name, params) =
            context.compute_map_estimate().map_or(("MLE", estimate.params.clone()), |map| ("MAP", map));
        remark = format!(" The {name} also has {}.", format_parameters(context, &params, unplotted));
    }
    if context.has_thin_ridge() {
        remark += " With x so far from 0, only a thin ridge of pairs fits. Subtract a round number from x to widen it.";
    }
    remark
}

fn format_lesson(context: &ViewContext, session: &Session, estimate: &Estimate) -> String {
    let (model, free) = (&context.scenario.model, context.free);
    let format_symbols = |mask: ParameterMask| join_strings(&mut mask.map(|index| context.get_symbol(index)), " and ");
    let known = model.get_estimable_mask(&estimate.params).without_mask(free);
    match &estimate.kind {
        _ if free == ParameterMask::NONE => {
            "Every parameter is marked known; untick one in Settings to estimate it.".into()
        }
        _ if context.compute_map_estimate().is_some() => {
            "The MLE heeds only the data. The MAP is the peak of the likelihood times the prior.".into()
        }
        MaximumKind::Boundary => format!(
            "{}, so the likelihood rises all the way to the edge: the MLE treats anything else as impossible.",
            if context.sample_size == 1 { "There is just one observation" } else { "Every observation is the same" }
        ),
        MaximumKind::Flat(top) => format!(
            "With an even n the top is flat {}; the MLE shown is its midpoint, the median.",
            format_range(context, *top, top.get_width().min(context.get_resolution_scale(0)) / 10.0)
        ),
        MaximumKind::Multiple(maxima) => {
            format!("This curve has {} peaks. The MLE is the highest, which a climb can miss.", maxima.len())
        }
        MaximumKind::Unique if context.scenario.presentation.scale == Scale::Loss => {
            format_loss_lesson(session, estimate)
        }
        MaximumKind::Unique if model.get_lesson() == Lesson::BiasedVariance && free.contains(1) => {
            let mean_remark = if free.contains(0) { "The MLE of μ is the sample mean. " } else { "" };
            context.translate_symbols(&format!(
                "{mean_remark}The MLE of σ² is the mean squared distance from μ: it divides by n, not n − 1."
            ))
        }
        MaximumKind::Unique if !free.contains(0) && !model.has_predictors() => {
            let verb = if free.len() == 1 { "is" } else { "are" };
            format!("With {} known, only {} {verb} estimated.", format_symbols(known), format_symbols(free))
        }
        MaximumKind::Unique => context.translate_symbols(model.get_estimator_description()),
    }
}

fn format_loss_lesson(session: &Session, estimate: &Estimate) -> String {
    let (model, n) = (&session.scenario.model, session.fitted_model.sample_size as f64);
    if !model.has_predictors() || model.get_support(&estimate.params).is_discrete() {
        let loss_name = session.scenario.get_loss_name();
        return format!(
            "The least loss is at the same place as the greatest likelihood: to minimise {loss_name} is to find the MLE."
        );
    }
    // The sum of squares is what is left of a Normal log-likelihood once its constants are taken away.
    let (noise_index, objective) = (model.count_coefficients(), session.get_objective());
    let sigma = estimate.params[noise_index];
    let format_squares = |params: &Params| {
        let log_likelihood = objective.compute_log_likelihood(&params.with_value(noise_index, sigma));
        format_significant((-2.0 * (log_likelihood + n * (sigma.ln() + HALF_LOG_TAU))).max(0.0) * sigma * sigma, 4)
    };
    let guess_remark =
        session.guess.as_ref().map(|guess| format!(", against ≈ {} for yours", format_squares(&guess.params)));
    format!(
        "The squares add up to ≈ {} for the MLE{}. {}",
        format_squares(&estimate.params),
        guess_remark.unwrap_or_default(),
        model.get_estimator_description()
    )
}

/// "n = 10. MLE: p ≈ 0.8."
pub fn format_result(context: &ViewContext) -> String {
    let estimate = context
        .get_estimate()
        .map(|estimate| format!(" MLE: {}.", format_parameters(context, &estimate.params, context.free)));
    format!("n = {}.{}", format_integer(context.sample_size), estimate.unwrap_or_default())
}

pub fn describe_likelihood_plot(context: &ViewContext) -> String {
    let (scenario, indices) = (context.scenario, &context.plot_cache.indices);
    let axes = join_strings(&mut indices.iter().map(|&index| context.format_parameter_label(index)), " and ");
    let quantity = ["Likelihood", "Log-likelihood", "Loss"][scenario.presentation.scale as usize];
    let mut description = format!("{quantity} over {axes}. {}", format_result(context));
    if let (Some(_), &[index]) = (context.get_estimate(), &indices[..]) {
        description +=
            &format!(" {} interval: {}.", format_percent(scenario.level), format_confidence_set(context, index));
    }
    if let Some(guess) = context.guess {
        let values = format_parameters(context, &guess.params, scenario.get_plotted_mask());
        description +=
            &format!(" Your guess: {values}, with log-likelihood ≈ {}.", format_significant(guess.log_likelihood, 5));
    }
    description + " Arrow keys move your guess."
}

pub fn describe_data_plot(context: &ViewContext) -> String {
    let (mut description, extent) = (format_quantity(context.sample_size, "observation"), context.extents.values);
    // An end of the range can be the estimate.
    if !context.sample.is_empty() && context.revealed.is_some() {
        let magnitude = if extent.get_width() > 0.0 { extent.get_width() } else { extent.low.abs() };
        description += &format!(" {}", format_range(context, extent, magnitude / 100.0));
    }
    let labels = join_strings(&mut list_layers(context).into_iter().map(|layer| layer.label), ", ");
    format!(
        "{description}. {} curves shown: {}.",
        context.scenario.model.get_title(),
        if labels.is_empty() { "none" } else { &labels }
    )
}
