//! The estimate in large type, with a line on where it comes from.

use super::context::ViewContext;
use super::controls::create_button;
use super::node::{NodeBuilder, create_group, create_reading, create_text};
use super::number_text::{format_confidence_set, format_parameters, round_parameter};
use crate::expr::mathml::{typeset_estimate, typeset_template};
use crate::model::Lesson;
use crate::numeric::format::{Rounded, Rounding, format_integer, format_percent, format_quantity, get_relation_symbol};
use crate::plot::Role;
use crate::state::{Action, Part};

fn build_reading(mathml: &str, rounded: Rounded) -> NodeBuilder {
    create_reading(Role::Estimate, mathml, get_relation_symbol(rounded.is_exact), &rounded.format_text())
}

/// Every free parameter; or of a polynomial's, those that are plotted and σ.
pub fn list_headline_indices(context: &ViewContext) -> Vec<usize> {
    let is_listed = |index: &usize| {
        context.free.len() <= 3
            || context.plot_cache.indices.contains(index)
            || *index >= context.scenario.model.count_coefficients()
    };
    context.free.filter(is_listed).collect()
}

/// The MLE of a Normal's σ², times `factor`.
fn round_variance(context: &ViewContext, factor: f64) -> Option<Rounded> {
    let has_variance = context.scenario.model.get_lesson() == Lesson::BiasedVariance && context.free.contains(1);
    let sigma = context.get_estimate().filter(|_| has_variance)?.params[1];
    let resolution = sigma * context.get_resolution_scale(1) / 10.0;
    Some(Rounded::with_resolution(factor * sigma * sigma, resolution, &[], Rounding::Nearest))
        .filter(|_| resolution.is_normal())
}

fn list_readings(context: &ViewContext) -> Vec<NodeBuilder> {
    let indices = list_headline_indices(context);
    let create_for_index = |&index: &usize| {
        let symbol = typeset_estimate(&context.get_symbol(index));
        let Some(estimate) = context.get_estimate() else { return create_reading(Role::Estimate, &symbol, "=", "?") };
        let resolution = context.get_resolution_scale(index) / if indices.len() == 1 { 100.0 } else { 20.0 };
        build_reading(&symbol, round_parameter(context, index, estimate.params[index], resolution, &[]))
    };
    let mut readings: Vec<NodeBuilder> = indices.iter().map(create_for_index).collect();
    readings.extend(round_variance(context, 1.0).map(|variance| {
        build_reading(&typeset_template("#^2", &[&typeset_estimate(&context.get_symbol(1))]), variance)
            .with_class("estimate minor")
    }));
    readings.extend((indices.len() < context.free.len()).then(|| create_text("…")));
    readings
}

fn format_source(context: &ViewContext, has_room: bool) -> String {
    let n = context.sample_size;
    let histogram = context.plot_cache.get_histogram().filter(|_| context.has_binary_outcomes());
    let mut source = match histogram {
        _ if n == 0 => return "no observations yet".into(),
        Some(histogram) if !context.scenario.is_hidden() => {
            let count = histogram.counts[1] as usize;
            let outcomes = match context.get_labels() {
                Some([label, _]) if label.eq_ignore_ascii_case("h") => format_quantity(count, "head"),
                Some(_) => format!("{} “{}”", format_integer(count), context.format_outcome(1)),
                None => format!("{} success{}", format_integer(count), if count == 1 { "" } else { "es" }),
            };
            format!("from {outcomes} in {}", format_integer(n))
        }
        _ => format!("from {}", format_quantity(n, "observation")),
    };
    if context.report.skipped > 0 {
        source += &format!(" ({} missing left out)", format_integer(context.report.skipped));
    }
    if !has_room {
        return source;
    } else if let Some(map) = context.compute_map_estimate() {
        source += &format!("; MAP {}", format_parameters(context, &map, context.scenario.get_plotted_mask()));
    } else if let Some(unbiased) = round_variance(context, n as f64 / (n as f64 - 1.0))
        .filter(|_| context.free.len() == 2 && context.is_shown(Part::Estimate))
    {
        source += &format!("; with n − 1, {}² ≈ {}", context.get_symbol(1), unbiased.format_text());
    } else if let (Some(_), &[index], true) =
        (context.get_estimate(), &context.plot_cache.indices[..], context.is_shown(Part::Interval))
    {
        // A longer interval is left to the Uncertainty tab.
        let interval =
            format!("; {}: {}", format_percent(context.scenario.level), format_confidence_set(context, index));
        let max_length = if context.width < 900.0 { 54 } else { 76 };
        source
            .extend(Some(interval).filter(|interval| source.chars().count() + interval.chars().count() <= max_length));
    }
    source
}

/// `has_room` says that the note can be as wide as the pane.
pub fn build_headline(context: &ViewContext, has_room: bool) -> NodeBuilder {
    let mut readings = match context.fit_error {
        _ if !context.is_shown(Part::Estimate) => Vec::new(),
        Some(_) if context.sample_size > 0 => vec![create_text("No MLE").with_class("estimate")],
        _ => list_readings(context),
    };
    let class_name = match readings.iter().map(|reading| reading.0.value.chars().count() + 5).sum::<usize>() {
        _ if context.free.len() == 1 && readings.len() < 2 => "readings",
        ..=33 => "readings several",
        34..=42 => "readings several long",
        _ => "readings several longest",
    };
    if context.scenario.is_hidden() {
        let reveal = create_button("reveal", "Reveal").with_class("primary").with_disabled(context.guess.is_none());
        readings.push(reveal.on_press(|_| Action::Reveal));
    }
    create_group("headline")
        .with_child(create_group(class_name).with_children(readings))
        .with_child(create_text(&format_source(context, has_room)).with_class("note"))
}
