//! The data plot for pairs: the points under the true, fitted and guessed regression curves.

use super::layers::{Layer, create_outcome_ticks, format_axis_title, list_layers};
use crate::model::Moments;
use crate::numeric::Interval;
use crate::numeric::curve::sample_curve;
use crate::numeric::format::format_integer;
use crate::numeric::solve::Point;
use crate::plot::{Figure, Kind, Role, THIN};
use crate::state::Scale;
use crate::ui::context::ViewContext;

const MAX_POINTS: usize = 400;
/// More points than this cannot be pointed at one by one.
const MAX_TARGETS: usize = 100;
const MAX_RESIDUALS: usize = 60;
const MAX_DENSITY_PROFILES: usize = 14;

/// The rows to draw: all of them, or an even selection that holds still as the sample grows.
fn select_rows(context: &ViewContext) -> Vec<usize> {
    let sample = context.sample;
    let stride = if context.scenario.is_sampled() { 1 } else { sample.len().div_ceil(MAX_POINTS).max(1) };
    let mut rows: Vec<usize> = (0..sample.len()).step_by(stride).take(MAX_POINTS).collect();
    // A row that holds more than 1% of a frequency table is never left out.
    let is_frequent =
        |row: &usize| !row.is_multiple_of(stride) && sample.counts[*row] as usize > context.sample_size / 100;
    rows.extend((0..sample.counts.len()).filter(is_frequent));
    rows.extend(context.highlighted_row.filter(|row| !rows.contains(row)));
    rows
}

pub fn build_figure(context: &ViewContext) -> Figure {
    let (model, sample, [x_frame, y_frame]) = (&context.scenario.model, context.sample, context.plot_cache.data_frames);
    let [y_name, x_name] = &context.report.names;
    let mut figure = Figure::new(x_frame, &format_axis_title(x_name, "x"), y_frame, &format_axis_title(y_name, "y"));
    if context.scenario.get_parse_options().support.is_discrete() {
        figure.y.title += ", and its probability";
        if context.get_labels().is_some_and(|labels| labels.iter().all(|label| label.len() < 7)) {
            figure.y.ticks = create_outcome_ticks(context);
        }
    }
    let (rows, layers) = (select_rows(context), list_layers(context));
    if let Some(layer) =
        layers.last().filter(|layer| matches!(layer.role, Role::Guess | Role::Estimate | Role::Posterior))
    {
        draw_residuals(context, &mut figure, layer, &rows);
    }
    let base_radius = match rows.len() {
        0..=30 => 5.0,
        31..=MAX_TARGETS => 3.5,
        _ => 2.0,
    };
    let to_point = |&row: &usize| (sample.predictors[row], sample.values[row]);
    let get_count = |row: usize| sample.get_observations().get_count(row) as f64;
    let max_count = rows.iter().fold(1.0, |max_count, &row| get_count(row).max(max_count));
    // A dot's area is proportional to its count, down to a radius that is still visible.
    let compute_radius =
        |row: usize| (base_radius * max_count.sqrt().min(2.2) * (get_count(row) / max_count).sqrt()).max(2.0);
    if max_count > 1.0 {
        figure.note = "larger dot: higher frequency";
    }
    if rows.len() > MAX_TARGETS {
        for run in rows.chunk_by(|&first, &second| compute_radius(first) == compute_radius(second)) {
            let points: Vec<Point> = run.iter().map(to_point).collect();
            figure.add_mark(Role::Data, Kind::dot(compute_radius(run[0])), &points).with_opacity(0.7);
        }
    }
    let mut curves = Vec::new();
    for layer in &layers {
        let mut compute_mean = |x| model.compute_moments(&layer.params, layer.linear_predictor.evaluate_at(x)).center;
        let curve =
            curves.push_mut(sample_curve(&mut compute_mean, x_frame, &[], &|height| [y_frame.get_fraction(height); 2]));
        figure.add_line(layer.role, layer.get_line_width(), curve);
    }
    for row in rows.iter().filter(|&&row| rows.len() <= MAX_TARGETS || Some(row) == context.highlighted_row) {
        let radius = compute_radius(*row) + if Some(*row) == context.highlighted_row { 2.5 } else { 0.0 };
        figure.add_mark(Role::Data, Kind::Dot { radius, offset: (0.0, 0.0), target: Some(*row) }, &[to_point(row)]);
    }
    for (index, layer) in layers.iter().enumerate().rev() {
        figure.add_distinct_curve_label(layer.role, &curves, index, &layer.label);
    }
    if rows.len() < sample.len() {
        let (shown_count, noun) =
            if sample.has_counts() { (rows.len(), "rows") } else { (MAX_POINTS.min(rows.len()), "points") };
        figure.y.title +=
            &format!(" ({} of {} {noun} shown)", format_integer(shown_count), format_integer(sample.len()));
    }
    figure
}

/// Each point's distance from the curve, with the density that scores it or, on the loss scale, its square.
fn draw_residuals(context: &ViewContext, figure: &mut Figure, layer: &Layer, rows: &[usize]) {
    let (model, [x_frame, y_frame]) = (&context.scenario.model, context.plot_cache.data_frames);
    let line_role = if layer.role == Role::Guess { Role::Guess } else { Role::Muted };
    let has_profiles = rows.len() <= MAX_DENSITY_PROFILES && model.find_degree_parameter().is_none();
    for &row in rows.iter().filter(|&&row| rows.len() <= MAX_RESIDUALS || Some(row) == context.highlighted_row) {
        let (x, y, is_highlighted) =
            (context.sample.predictors[row], context.sample.values[row], Some(row) == context.highlighted_row);
        let Moments { center, spread } = model.compute_moments(&layer.params, layer.linear_predictor.evaluate_at(x));
        if spread > 0.0 && context.scenario.presentation.scale == Scale::Loss {
            // About square in a plot of the usual proportions.
            let side = (y - center).abs() / y_frame.get_width() * x_frame.get_width() * 0.55;
            figure.add_rectangle(layer.role, 0.13, Interval::new(x, x + side), Interval::new(center, y));
        } else if spread > 0.0 && (is_highlighted || has_profiles) {
            let get_profile_x = |z: f64| x + 0.05 * x_frame.get_width() * (-0.5 * z * z).exp();
            let z_values = Interval::from_center(0.0, 3.0).list_steps(24);
            let profile: Vec<Point> = z_values.into_iter().map(|z| (get_profile_x(z), center + z * spread)).collect();
            figure.add_fill(layer.role, if is_highlighted { 0.3 } else { 0.13 }, &profile);
            figure.add_line(line_role, THIN, &[(x, y), (get_profile_x((y - center) / spread), y)]);
        }
        let (width, opacity) = if is_highlighted { (3.5, 1.0) } else { (THIN, 0.6) };
        figure.add_line(line_role, width, &[(x, center), (x, y)]).with_opacity(opacity);
    }
}
