//! Where the search is, what the slope says there, and how it ended.

use crate::inference::trace::{OptimizerMethod, OptimizerTrace, TraceStatus};
use crate::inference::{Irregularity, Objective};
use crate::model::{Lesson, Params};
use crate::numeric::format::{
    Rounded, Rounding, format_integer, format_quantity, format_short, get_relation_symbol, join_strings,
};
use crate::session::Session;
use crate::ui::context::ViewContext;
use crate::ui::number_text::format_parameters;

/// Above this ratio of curvatures, gradient ascent needs about a hundred steps.
const RIDGE_CONDITION_NUMBER: f64 = 15.0;

/// The greatest curvature of the plotted surface at its maximum, over the least.
fn compute_condition_number(context: &ViewContext, session: &Session) -> Option<f64> {
    let (covariance, &[x, y]) = (session.fitted_model.get_covariance()?, &context.plot_cache.indices[..]) else {
        return None;
    };
    let (x_variance, y_variance) = (covariance.get_entry(x, x), covariance.get_entry(y, y));
    let (mean, radius) =
        (x_variance.midpoint(y_variance), ((x_variance - y_variance) / 2.0).hypot(covariance.get_entry(x, y)));
    Some((mean + radius) / (mean - radius)).filter(|&ratio| ratio > 0.0)
}

/// The two terms of a Bernoulli score at `p`.
fn format_score_terms(context: &ViewContext, p: f64) -> Option<String> {
    let counts = &context
        .plot_cache
        .get_histogram()
        .filter(|_| context.scenario.model.get_lesson() == Lesson::ScoreDecomposition)?
        .counts;
    let [up, down] = [(1, p), (0, 1.0 - p)].map(|(outcome, probability)| {
        let (count, denominator) = (counts[outcome], Rounded::new(probability, 3, &[1.0], Rounding::Nearest));
        let term =
            Rounded::new(if count == 0 { 0.0 } else { f64::from(count) / probability }, 3, &[], Rounding::Nearest);
        let relation = get_relation_symbol(denominator.is_exact && term.is_exact);
        (
            format!("{} “{}”", format_integer(count as usize), context.format_outcome(outcome)),
            format!("{count}/{} {relation} {}", denominator.format_text(), term.format_text()),
        )
    });
    Some(format!(" Together, the {} pull up by {}, and the {} down by {}.", up.0, up.1, down.0, down.1))
}

fn format_slopes(context: &ViewContext, objective: Objective, params: &Params) -> String {
    let objective = context.scenario.get_plotted_mask().fold(objective, Objective::with_fixed_parameter);
    let slopes: Vec<(String, f64)> = (context.plot_cache.indices.iter())
        .map(|&index| {
            (
                context.get_symbol(index),
                objective.compute_profile_slope(params, index, context.get_resolution_scale(index)),
            )
        })
        .collect();
    match &slopes[..] {
        _ if slopes.iter().any(|(_, slope)| !slope.is_finite()) => {
            "The likelihood is 0 here or right beside here, so log L has no slope to follow.".into()
        }
        [(symbol, slope)] => {
            let (direction, terms) =
                (if *slope > 0.0 { "larger" } else { "smaller" }, format_score_terms(context, params[0]));
            format!(
                "The slope is ≈ {}, so uphill is a {direction} {symbol}.{}",
                format_short(*slope),
                terms.unwrap_or_default()
            )
        }
        _ => {
            let mut parts = slopes.iter().map(|(symbol, slope)| format!("{} along {symbol}", format_short(*slope)));
            format!("The slope is ≈ {}.", join_strings(&mut parts, " and "))
        }
    }
}

fn format_verdict(context: &ViewContext, session: &Session, trace: &OptimizerTrace, method: OptimizerMethod) -> String {
    let (objective, estimate) = (session.get_objective().to_approximate(), session.get_estimate());
    let is_on_edge = estimate.zip(context.plot_cache.indices.first()).is_some_and(|(estimate, &index)| {
        matches!(
            objective.find_irregularity(estimate, index),
            Some(Irregularity::DomainBoundary | Irregularity::SupportBoundary)
        )
    });
    let has_decreased =
        matches!(&trace.iterates[..], [.., previous, last] if last.log_likelihood < previous.log_likelihood);
    let is_crawling = method == OptimizerMethod::Gradient && trace.iterates.len() > 10 && !has_decreased;
    let ridge =
        compute_condition_number(context, session).filter(|&ratio| is_crawling && ratio > RIDGE_CONDITION_NUMBER);
    String::from(match trace.status {
        TraceStatus::Running | TraceStatus::IterationLimit if let Some(ratio) = ridge => {
            return format!(
                "It crawls along a ridge. The surface curves ≈ {} times as much across it as along it, so a rate that is safe across is tiny along. Newton’s method allows for that.",
                format_short(ratio)
            );
        }
        TraceStatus::Running if method == OptimizerMethod::Grid => {
            "Grid search tries evenly spaced values and keeps the best. It needs no slope."
        }
        TraceStatus::Running if has_decreased => "That step overshot: it ended lower than it began.",
        TraceStatus::Running => return format_slopes(context, objective, &trace.get_current_iterate(method).params),
        TraceStatus::Diverged | TraceStatus::IterationLimit | TraceStatus::GridExhausted if estimate.is_none() => {
            "There is no MLE for it to reach."
        }
        TraceStatus::LeftDomain | TraceStatus::IterationLimit if is_on_edge => {
            "The MLE is on a boundary, where the slope is not 0, so the next step would go over the edge."
        }
        TraceStatus::Converged if is_on_edge => "It has reached the MLE, which is on a boundary.",
        TraceStatus::Converged => "It has reached the MLE.",
        TraceStatus::LocalMaximum => "It is stuck on a lesser peak: the slope is 0 here, but the MLE is higher.",
        TraceStatus::SaddleOrMinimum => {
            "It found level ground that is not a peak. Newton’s method seeks a slope of 0 of any kind."
        }
        TraceStatus::LeftDomain => {
            "The next step would overshoot to a value that is not allowed, or that makes the data impossible."
        }
        TraceStatus::Diverged => "It has run far away from the peak.",
        TraceStatus::UndefinedStep => "It cannot move: there is no slope, or no curvature, to go by here.",
        TraceStatus::IterationLimit => "It has not settled in 200 steps.",
        TraceStatus::GridExhausted => "That is the best point of the grid; the MLE may lie between two points.",
    })
}

pub fn format_sentence(
    context: &ViewContext,
    session: &Session,
    trace: &OptimizerTrace,
    method: OptimizerMethod,
    is_stopped: bool,
) -> String {
    let position =
        format_parameters(context, &trace.get_current_iterate(method).params, context.scenario.get_plotted_mask());
    let (steps, verdict) =
        (format_quantity(trace.count_steps(), "step"), format_verdict(context, session, trace, method));
    match (trace.iterates.len(), method) {
        _ if is_stopped => format!("Stopped after {steps}: {position}. {verdict}"),
        (1, OptimizerMethod::Grid) => verdict,
        (1, OptimizerMethod::Gradient) => {
            format!("Each step is the learning rate times the slope. Start: {position}. {verdict}")
        }
        (1, OptimizerMethod::Newton) => {
            format!("Each step goes to the top of the matching parabola. Start: {position}. {verdict}")
        }
        _ => format!("After {steps}: {position}. {verdict}"),
    }
}
