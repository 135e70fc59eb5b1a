//! The likelihood plot for two parameters, as contour bands.

use super::cache::Profiles;
use super::draw_trace;
use crate::inference::MaximumKind;
use crate::inference::contour::find_fixed_noise_parameter;
use crate::model::Params;
use crate::numeric::Interval;
use crate::numeric::format::format_percent;
use crate::numeric::solve::Point;
use crate::plot::{Figure, Role, THIN};
use crate::state::Part;
use crate::ui::context::ViewContext;

pub fn build_figure(context: &ViewContext) -> Figure {
    let (scenario, plot_cache) = (context.scenario, context.plot_cache);
    let ([x_frame, y_frame], x_index, y_index) = (plot_cache.frames, plot_cache.indices[0], plot_cache.indices[1]);
    let [x_title, y_title] = [x_index, y_index].map(|index| context.format_parameter_label(index));
    let mut figure = Figure::new(x_frame, &x_title, y_frame, &y_title);
    let to_point = |params: &Params| (params[x_index], params[y_index]);
    for &(point, drop) in &plot_cache.explored.surface_points {
        figure
            .add_dot(Role::Likelihood, 7.0, point)
            .with_opacity(0.06 + 0.8 * (-Interval::new(0.0, 50.0).clamp(drop).sqrt()).exp());
    }
    let outlines = plot_cache
        .get_profiles()
        .into_iter()
        .flat_map(|profiles| &profiles.confidence_region)
        .filter(|_| context.is_shown(Part::Interval));
    let contours: Vec<Vec<Point>> = outlines.flat_map(|outline| split_at_frame(outline, plot_cache.frames)).collect();
    if let Some(profiles) = plot_cache.get_profiles() {
        draw_profiles(context, &mut figure, profiles, &contours);
    }
    if let Some(point) = context.get_truth().map(to_point) {
        figure.add_line(Role::Truth, THIN, &[(x_frame.low, point.1), point, (point.0, y_frame.low)]);
        figure.add_dot(Role::Truth, 3.5, point);
    }
    if let Some(estimate) = context.get_estimate().filter(|_| context.is_shown(Part::Estimate)) {
        let point @ (_, y) = to_point(&estimate.params);
        if let MaximumKind::Flat(flat) = estimate.kind {
            figure.add_line(Role::Estimate, 5.0, &[(flat.low, y), (flat.high, y)]).with_opacity(0.5);
        }
        figure.add_dot(Role::Background, 6.5, point);
        figure.add_dot(Role::Estimate, 5.0, point);
        figure.add_label(Role::Estimate, &[point], "MLE");
    }
    if let Some(truth) = context.get_truth() {
        figure.add_label(Role::Truth, &[to_point(truth)], "truth");
    }
    if let Some(map) = context.compute_map_estimate() {
        figure.add_dot(Role::Posterior, 5.0, to_point(&map));
        figure.add_label(Role::Posterior, &[to_point(&map)], "MAP");
    }
    for (index, candidate) in context.candidates.iter().enumerate() {
        figure.add_ring(Role::Candidate, 4.5, to_point(&candidate.params));
        figure.add_label(Role::Candidate, &[to_point(&candidate.params)], &context.format_candidate_name(index));
    }
    draw_trace(context, &mut figure, &|iterate| to_point(&iterate.params));
    let has_guess = context.guess.is_some();
    if context.is_shown(Part::Guess) {
        figure.add_handle(
            to_point(&context.get_handle_position().params),
            has_guess,
            if has_guess { "guess" } else { "drag me" },
        );
    }
    // This label comes last, so that those of the points get the best positions.
    let anchors: Vec<Point> = contours.into_iter().flatten().rev().step_by(5).collect();
    figure.add_label(Role::Estimate, &anchors, &format!("{} region", format_percent(scenario.level)));
    figure
}

/// The parts of a region's outline that are contour: all but its segments along the edges of `frames`.
fn split_at_frame(outline: &[Point], frames: [Interval; 2]) -> Vec<Vec<Point>> {
    let is_along = |frame: Interval, from: f64, to: f64| from == to && (from == frame.low || from == frame.high);
    let is_contour =
        |from: &Point, to: &Point| !is_along(frames[0], from.0, to.0) && !is_along(frames[1], from.1, to.1);
    let closed = [outline, &outline[..1]].concat();
    closed.chunk_by(is_contour).filter(|piece| piece.len() > 1).map(<[Point]>::to_vec).collect()
}

fn draw_profiles(context: &ViewContext, figure: &mut Figure, profiles: &Profiles, contours: &[Vec<Point>]) {
    for outline in &profiles.bands {
        figure.add_fill(Role::Likelihood, 0.11, outline);
    }
    for contour in contours {
        figure.add_line(Role::Estimate, THIN, contour);
    }
    let has_fixed_noise = context.revealed.is_some_and(|session| {
        find_fixed_noise_parameter(&session.fitted_model, &context.plot_cache.indices).is_some()
    });
    if !profiles.bands.is_empty() {
        let notes = ["stronger blue: higher L", "stronger blue: higher log L", "stronger blue: lower loss"];
        figure.note = if has_fixed_noise {
            "stronger blue fits better; σ is held"
        } else {
            notes[context.scenario.presentation.scale as usize]
        };
    } else if !context.sample.is_empty() {
        figure.add_message("These data leave\nno surface to draw");
    }
}
