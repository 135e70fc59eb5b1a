//! The data plot for single values: the sample under the true, fitted and guessed distributions.

use super::data_frame::compute_bars;
use super::layers::{Layer, create_outcome_ticks, format_axis_title, list_layers};
use crate::data::Support;
use crate::inference::expansion::iterate_observation_rows;
use crate::model::{Lesson, Moments};
use crate::numeric::Interval;
use crate::numeric::curve::sample_curve;
use crate::numeric::format::format_integer;
use crate::numeric::solve::Point;
use crate::plot::{Figure, Kind, Role, THIN, Ticks};
use crate::ui::context::ViewContext;

/// Up to this many observations each get a dot; beyond it, this many get a tick.
const MAX_DOTS: usize = 100;
const MAX_DISCRETE_DOTS: usize = 60;

pub fn build_figure(context: &ViewContext) -> Figure {
    let (support, [x_frame, y_frame]) = (context.scenario.get_parse_options().support, context.plot_cache.data_frames);
    let (histogram, is_binary) = (context.plot_cache.get_histogram(), support == Support::Binary);
    let has_wide_bins =
        histogram.is_some_and(|histogram| histogram.interval.get_width() > histogram.counts.len() as f64);
    let (y_title, note, opacity, inset) = match support {
        Support::Binary => ("proportion, or probability", "stem: probability under your guess", 0.45, 0.22),
        _ if !support.is_discrete() => ("density", "stem: density under your guess", 0.26, 0.02),
        _ if has_wide_bins => {
            ("proportion, or probability, per value", "stem: probability under your guess", 0.45, 0.1)
        }
        _ => ("proportion, or probability", "stem: probability under your guess", 0.45, 0.1),
    };
    let x_title = format_axis_title(&context.report.names[0], if is_binary { "outcome" } else { "observation x" });
    let mut figure = Figure::new(x_frame, &x_title, y_frame, y_title);
    if support.is_discrete() {
        figure.x.ticks = if is_binary { create_outcome_ticks(context) } else { Ticks::Whole };
    }
    if context.guess.is_some() && context.can_move_guess() {
        figure.note = note;
    }
    let bars = histogram.map(compute_bars).unwrap_or_default();
    figure.add_bars(Role::Data, opacity, &bars, inset);
    let mut drawn_rows: Vec<usize> = (0..context.sample.len().min(MAX_DOTS)).collect();
    drawn_rows.extend(context.highlighted_row.filter(|&row| row >= MAX_DOTS));
    draw_stems(context, &mut figure, &drawn_rows);
    let layers = list_layers(context);
    let curves: Vec<Vec<Point>> = layers.iter().map(|layer| draw_layer(context, &mut figure, layer, &bars)).collect();
    if context.scenario.model.get_lesson() == Lesson::BiasedVariance
        && context.guess.is_none()
        && context.candidates.is_empty()
    {
        let find_layer = |role: Role| layers.iter().find(|layer| layer.role == role);
        find_layer(Role::Estimate)
            .or(find_layer(Role::Truth))
            .inspect(|layer| draw_spread(context, &mut figure, layer));
    }
    draw_observations(context, &mut figure, support, &drawn_rows);
    for (index, (layer, curve)) in layers.iter().zip(&curves).enumerate().rev() {
        if is_binary {
            figure.add_label(layer.role, curve, &layer.label);
        } else {
            figure.add_distinct_curve_label(layer.role, &curves, index, &layer.label);
        }
    }
    let outside_counts = histogram.map_or([0; 2], |histogram| histogram.outside_counts);
    for (count, (end, prefix, suffix)) in
        outside_counts.into_iter().zip([(0.0, "← ", ""), (1.0, "", " →")]).filter(|&(count, _)| count > 0)
    {
        let anchor = (figure.x.interval.interpolate_at(end), figure.y.interval.interpolate_at(0.1));
        figure.add_label(Role::Muted, &[anchor], &format!("{prefix}{} more{suffix}", format_integer(count)));
    }
    figure
}

/// Draws one distribution, and gives the points that its label could stand beside.
fn draw_layer(context: &ViewContext, figure: &mut Figure, layer: &Layer, bars: &[(Interval, f64)]) -> Vec<Point> {
    let (model, Layer { role, params, .. }) = (&context.scenario.model, layer);
    let support = model.get_support(params);
    let mut compute_density = |x: f64| model.compute_log_density(params, x, 0.0).exp();
    if support == Support::Binary {
        let half_width = if *role == Role::Truth { 0.28 } else { 0.32 };
        for (x, height) in [0.0, 1.0].map(|x| (x, compute_density(x))) {
            let outline =
                [(x - half_width, 0.0), (x - half_width, height), (x + half_width, height), (x + half_width, 0.0)];
            figure.add_line(
                *role,
                layer.get_line_width(),
                if *role == Role::Truth { &outline } else { &outline[1..3] },
            );
        }
        let corners = [(1.0, half_width), (0.0, -half_width), (1.0, -half_width), (0.0, half_width)];
        return corners.map(|(x, offset)| (x + offset, compute_density(x))).into();
    }
    let curve: Vec<Point> = if support.is_discrete() {
        bars.iter()
            .map(|(interval, _)| support.find_nearest(interval.get_midpoint()))
            .map(|x| (x, compute_density(x)))
            .collect()
    } else {
        let (Moments { center, spread }, top) = (model.compute_moments(params, 0.0), figure.y.interval.high);
        let landmarks = [center - 3.0 * spread, center, center + 3.0 * spread];
        sample_curve(&mut compute_density, figure.x.interval.clamp_to(support.get_interval()), &landmarks, &|height| {
            [height / top; 2]
        })
    };
    if support.is_discrete() && curve.len() <= 40 {
        // Only the dots of a discrete distribution are probabilities; the faint line just connects them.
        figure.add_line(*role, THIN, &curve).with_opacity(0.7);
        figure.add_mark(
            *role,
            if matches!(role, Role::Guess | Role::Estimate) { Kind::dot(3.0) } else { Kind::Ring { radius: 2.5 } },
            &curve,
        );
    } else {
        figure.add_line(*role, layer.get_line_width(), &curve);
    }
    curve
}

/// Marks μ ± σ.
fn draw_spread(context: &ViewContext, figure: &mut Figure, layer: &Layer) {
    let model = &context.scenario.model;
    let Moments { center, spread } = model.compute_moments(&layer.params, 0.0);
    let (height, tick_length) =
        (model.compute_log_density(&layer.params, center + spread, 0.0).exp(), 0.02 * figure.y.interval.high);
    let create_tick = |x: f64| [(x, height), (x, height - tick_length), (x, height + tick_length), (x, height)];
    figure.add_line(Role::Muted, THIN, &[center - spread, center, center + spread].map(create_tick).concat());
    figure.add_label(layer.role, &[(center, height - tick_length)], &context.translate_symbols("μ ± σ"));
}

/// Draws a stem from each of `rows` up to the guess's density.
fn draw_stems(context: &ViewContext, figure: &mut Figure, rows: &[usize]) {
    let Some(guess) = context.guess.filter(|_| context.can_move_guess()) else { return };
    let get_top = |row: usize| {
        let x = context.sample.values[row];
        (x, context.scenario.model.compute_log_density(&guess.params, x, 0.0).exp())
    };
    let stems: Vec<Point> =
        rows.iter().map(|&row| get_top(row)).flat_map(|(x, height)| [(x, 0.0), (x, height), (x, 0.0)]).collect();
    figure.add_line(Role::Guess, THIN, &stems).with_opacity(if rows.len() > 30 { 0.3 } else { 0.55 });
    if let Some(row) = context.highlighted_row {
        figure.add_vertical_line(Role::Guess, 3.5, get_top(row));
    }
}

fn draw_observations(context: &ViewContext, figure: &mut Figure, support: Support, rows: &[usize]) {
    let (values, n) = (&context.sample.values, context.sample_size);
    let has_dots = n <= if support.is_discrete() { MAX_DISCRETE_DOTS } else { MAX_DOTS };
    if !has_dots && !support.is_discrete() {
        let tick_length = 0.03 * figure.y.interval.high;
        let ticks: Vec<Point> =
            rows.iter().flat_map(|&row| [0.0, tick_length, 0.0].map(|height| (values[row], height))).collect();
        figure.add_line(Role::DataEdge, 1.0, &ticks).with_opacity(0.6);
    }
    let radius: f64 = if n > 30 { 3.5 } else { 5.0 };
    let pitch = 2.0 * radius + 2.5;
    let dot_rows: Vec<usize> = if has_dots {
        iterate_observation_rows(context.sample.get_observations()).collect()
    } else {
        Vec::from_iter(context.highlighted_row)
    };
    for (dot_index, &row) in dot_rows.iter().enumerate() {
        // Equal values stack, and coins sit in rows of five, so that each can be seen and pointed at.
        let rank = dot_rows[..dot_index].iter().filter(|&&other| values[other] == values[row]).count();
        let offset = match support {
            Support::Binary => (((rank % 5) as f64 - 2.0) * pitch, -((rank / 5) as f64 * pitch) - pitch * 0.7),
            _ => (0.0, -(rank as f64 * pitch.min(150.0 / n as f64).max(3.0))),
        };
        let radius = if Some(row) == context.highlighted_row { radius + 2.5 } else { radius };
        figure.add_mark(Role::Data, Kind::Dot { radius, offset, target: Some(row) }, &[(values[row], 0.0)]);
    }
}
