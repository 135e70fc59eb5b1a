//! The likelihood plot for one free parameter.

use super::draw_trace;
use crate::inference::MaximumKind;
use crate::numeric::Interval;
use crate::numeric::format::{format_percent, format_superscript};
use crate::numeric::solve::Point;
use crate::plot::{Figure, MEDIUM, Role, THICK, THIN, map_heights};
use crate::session::ScoredParams;
use crate::state::{Part, Scale};
use crate::ui::context::ViewContext;
use crate::ui::number_text::round_parameter;
use std::f64::consts::LN_10;

/// How a log-likelihood becomes a height on the chosen scale.
pub struct HeightScale {
    scale: Scale,
    /// The likelihood is drawn in units of ten to this power, however small that is.
    power: f64,
    pub interval: Interval,
    pub title: String,
}

impl HeightScale {
    /// The axis reaches from `depth` below the log-likelihood `maximum` to a little above it.
    pub fn new(scale: Scale, loss_name: &str, maximum: f64, depth: f64) -> HeightScale {
        let maximum = if maximum.is_finite() { maximum } else { 0.0 };
        let power = Some((maximum / LN_10).floor()).filter(|power| power.abs() > 3.0).unwrap_or(0.0);
        let (interval, title) = match scale {
            Scale::Log => (Interval::new(maximum - depth, maximum + 0.2 * depth), "log-likelihood".into()),
            Scale::Loss => {
                (Interval::new(-maximum - 0.2 * depth, depth - maximum), format!("loss, −log L: {loss_name}"))
            }
            Scale::Likelihood => {
                let unit =
                    if power == 0.0 { String::new() } else { format!(" (×10{})", format_superscript(power as i64)) };
                (Interval::new(0.0, 1.2 * (maximum - power * LN_10).exp()), format!("likelihood{unit}"))
            }
        };
        HeightScale { scale, power, interval, title }
    }

    pub fn to_height(&self, log_likelihood: f64) -> f64 {
        match self.scale {
            Scale::Log => log_likelihood,
            Scale::Loss => -log_likelihood,
            Scale::Likelihood => (log_likelihood - self.power * LN_10).exp(),
        }
    }
}

/// A segment through `point` with this `slope`. `length` is its half-length, as a fraction of the plot's width.
/// `aspect` is the plot's height over its width, per unit of its y axis.
pub fn create_tangent(figure: &Figure, point: Point, slope: f64, length: f64, aspect: f64) -> [Point; 2] {
    let run = length / figure.x.interval.get_width().recip().hypot(aspect * slope);
    [-run, run].map(|run| (point.0 + run, point.1 + slope * run))
}

fn draw_optimizer(context: &ViewContext, figure: &mut Figure, heights: &HeightScale, index: usize) -> Option<()> {
    let ((trace, method), offset) = (context.overlay.trace?, context.plot_cache.get_profiles()?.offset);
    let (current, objective) = (trace.get_current_iterate(method), context.revealed?.get_objective().to_approximate());
    let log_slope = objective.compute_profile_slope(&current.params, index, context.get_resolution_scale(index));
    let height = heights.to_height(current.log_likelihood + offset);
    let slope = match heights.scale {
        Scale::Log => log_slope,
        Scale::Loss => -log_slope,
        Scale::Likelihood => log_slope * height,
    };
    let tangent =
        create_tangent(figure, (current.params[index], height), slope, 0.16, 0.55 / heights.interval.get_width());
    figure.add_line(Role::Guess, MEDIUM, &tangent);
    draw_trace(context, figure, &|iterate| {
        (iterate.params[index], heights.to_height(iterate.log_likelihood.max(f64::NEG_INFINITY) + offset))
    });
    Some(())
}

pub fn build_figure(context: &ViewContext) -> Figure {
    let (scenario, plot_cache) = (context.scenario, context.plot_cache);
    let Some(&index) = plot_cache.indices.first() else {
        let mut figure = Figure::without_axes();
        figure.add_message("Every parameter is known,\nso there is nothing to estimate");
        return figure;
    };
    let (frame, scale) = (plot_cache.frames[0], scenario.presentation.scale);
    let heights =
        HeightScale::new(scale, scenario.get_loss_name(), plot_cache.get_max_log_likelihood(), plot_cache.depth);
    let mut figure = Figure::new(frame, &context.format_parameter_label(index), heights.interval, &heights.title);
    let to_heights = |curve: &Vec<Point>| map_heights(curve, &|log_likelihood| heights.to_height(log_likelihood));
    let curve = plot_cache.get_profiles().map(|profiles| to_heights(&profiles.curve));
    if let Some(truth) = context.get_truth() {
        figure.add_vertical_line(Role::Truth, MEDIUM, (truth[index], f64::INFINITY));
    }
    for segment in plot_cache.explored.curve_segments.iter().map(to_heights).chain(curve) {
        figure.add_line(Role::Likelihood, THICK, &segment);
    }
    if let Some(estimate) = context.get_estimate().filter(|_| context.is_shown(Part::Estimate)) {
        let peak = (estimate.params[index], heights.to_height(estimate.log_likelihood));
        figure.add_vertical_line(Role::Estimate, MEDIUM, peak);
        if let MaximumKind::Flat(flat) = estimate.kind {
            figure.add_line(Role::Estimate, 5.0, &[(flat.low, peak.1), (flat.high, peak.1)]).with_opacity(0.5);
        }
        figure.add_dot(Role::Estimate, 5.0, peak);
        figure.add_label(Role::Estimate, &[peak], "MLE");
    }
    if let Some(map) = context.compute_map_estimate() {
        figure.add_marker(Role::Posterior, map[index], "MAP");
    }
    if let Some(truth) = context.get_truth() {
        let anchors = [0.95, 0.3, 0.12].map(|fraction| (truth[index], figure.y.interval.interpolate_at(fraction)));
        figure.add_label(Role::Truth, &anchors, "truth");
    }
    let to_point = |scored: &ScoredParams| (scored.params[index], heights.to_height(scored.log_likelihood));
    for (candidate_index, (x, height)) in context.candidates.iter().map(to_point).enumerate() {
        let top = (x, figure.y.interval.clamp(height));
        figure.add_vertical_line(Role::Candidate, THIN, top);
        figure.add_ring(Role::Candidate, 4.5, top);
        figure.add_label(
            Role::Candidate,
            &[top, (x, top.1.midpoint(figure.y.interval.low))],
            &context.format_candidate_name(candidate_index),
        );
    }
    if let Some(session) = context.revealed.filter(|_| context.is_shown(Part::Interval)) {
        let intervals = session.fitted_model.compute_confidence_set(index, scenario.level);
        figure.add_brackets(Role::Estimate, &intervals, &format!("{} interval", format_percent(scenario.level)));
    }
    draw_optimizer(context, &mut figure, &heights, index);
    if !context.is_shown(Part::Guess) {
        return figure;
    } else if let Some(point) = context.guess.map(to_point) {
        let value = round_parameter(context, index, point.0, frame.get_width() / 300.0, &[]).format_text();
        figure.add_vertical_line(Role::Guess, MEDIUM, point);
        figure.add_handle(point, true, &format!("guess {value}"));
    } else {
        figure.add_handle(
            (plot_cache.default_guess.params[index], heights.to_height(plot_cache.default_guess_height)),
            false,
            "drag me",
        );
    }
    figure
}
