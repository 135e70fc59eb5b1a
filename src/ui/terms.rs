//! The live formula: one chip for each observation, multiplied for L and added for log L.

use super::context::ViewContext;
use super::headline::list_headline_indices;
use super::node::{NodeBuilder, NodeKind, create_group, create_math, create_node, create_text};
use super::number_text::format_observation;
use crate::expr::mathml::typeset_template;
use crate::model::Lesson;
use crate::numeric::format::{
    format_factor, format_integer, format_log_value, format_significant, format_superscript, get_relation_symbol,
    get_rounding_relation, join_strings,
};
use crate::plot::Role;
use crate::session::{ScoredParams, VisibleResults};
use crate::state::{Part, PartialParams, Scale, Scenario};

/// Stands for `count` observations that equal the one in `row`.
#[derive(Clone, Copy)]
struct Chip {
    row: usize,
    count: usize,
}

/// The log-density of the observation in `row`.
pub fn compute_log_term(results: &VisibleResults, scored: &ScoredParams, row: usize) -> f64 {
    let linear_predictor = scored.linear_predictor.evaluate_at(results.sample.get_predictor(row));
    results
        .scenario
        .model
        .compute_log_density(&scored.params, results.sample.values[row], linear_predictor)
        .max(f64::NEG_INFINITY)
}

/// The row of an observation that is impossible under the guess. If any is, then so is the least or the greatest.
/// None while the answer is hidden, because that observation can be the estimate.
pub fn find_impossible_observation(results: &VisibleResults) -> Option<usize> {
    let (model, extent) = (&results.revealed?.scenario.model, results.extents.values);
    let guess = results.guess.filter(|guess| guess.log_likelihood == f64::NEG_INFINITY && !model.has_predictors())?;
    let is_impossible = |value: &f64| model.compute_log_density(&guess.params, *value, 0.0) == f64::NEG_INFINITY;
    let extreme = [extent.high, extent.low].into_iter().find(is_impossible)?;
    results.sample.values.iter().position(|&value| value == extreme)
}

/// The digits of a factor that keep its power within 5%.
fn count_factor_digits(exponent: usize) -> usize {
    3 + exponent.ilog10() as usize
}

/// One chip for each distinct value, if there are at most `max_count` of them.
fn group_equal_values(context: &ViewContext, max_count: usize) -> Option<Vec<Chip>> {
    let (values, options) = (&context.sample.values, context.scenario.get_parse_options());
    let histogram = context.plot_cache.get_histogram().filter(|_| !options.has_predictors)?;
    let has_bin_per_value =
        histogram.interval.get_width() == histogram.counts.len() as f64 && histogram.outside_counts == [0, 0];
    let mut chips: Vec<Chip> = Vec::new();
    if options.support.is_discrete() && has_bin_per_value {
        let filled_bins = histogram.counts.iter().enumerate().filter(|&(_, &count)| count > 0);
        for (bin, &count) in filled_bins.clone().rev().filter(|_| filled_bins.clone().count() <= max_count) {
            let row = values.iter().position(|&value| value == histogram.interval.low + 0.5 + bin as f64)?;
            chips.push(Chip { row, count: count as usize });
        }
    } else if values.len() <= 200 {
        for (row, &value) in values.iter().enumerate() {
            let count = context.sample.get_observations().get_count(row);
            match chips.iter_mut().find(|chip| values[chip.row] == value) {
                Some(chip) => chip.count += count,
                None => chips.push(Chip { row, count }),
            }
        }
    }
    Some(chips).filter(|chips| (1..=max_count).contains(&chips.len()))
}

/// The first rows, and the highlighted one.
fn list_leading_chips(context: &ViewContext, max_count: usize) -> Vec<Chip> {
    let create_chip = |row: usize| Chip { row, count: context.sample.get_observations().get_count(row) };
    let row_count = context.sample.len();
    let mut chips: Vec<Chip> =
        (0..if row_count > max_count { max_count - 1 } else { row_count }).map(create_chip).collect();
    if let Some(row) = context.highlighted_row.filter(|&row| row >= chips.len()) {
        chips.pop();
        chips.push(create_chip(row));
    }
    chips
}

/// The guess, or else the MAP estimate, or else the MLE.
fn select_params(context: &ViewContext) -> Option<(Role, ScoredParams)> {
    if let Some(guess) = context.guess.filter(|_| context.is_shown(Part::Guess)) {
        return Some((Role::Guess, guess.clone()));
    }
    let session = context.revealed?;
    if let Some(map) = session.compute_map_estimate() {
        return Some((Role::Posterior, session.score_params(&PartialParams::from_params(&map, context.free))));
    }
    Some((Role::Estimate, session.score_estimate()?))
}

/// None unless a free parameter has a prior.
fn compute_log_prior(context: &ViewContext, scored: &ScoredParams) -> Option<f64> {
    let Scenario { priors, model, .. } = context.scenario;
    let compute_term =
        |index: usize| Some(priors.find_for_parameter(&**model, index)?.compute_log_density(scored.params[index]));
    context.free.filter_map(compute_term).reduce(|sum, term| sum + term)
}

fn format_term(scale: Scale, log_term: f64, count: usize) -> String {
    let signed_term = if scale == Scale::Loss { -log_term } else { log_term };
    match (scale, count) {
        (Scale::Likelihood, 1) => format_factor(log_term, 3),
        (Scale::Likelihood, _) => {
            format!("({}){}", format_factor(log_term, count_factor_digits(count)), format_superscript(count as i64))
        }
        (_, 1) => format_log_value(signed_term),
        // The count would magnify any rounding.
        _ => format!("{} × {}", format_integer(count), format_significant(signed_term, 4)),
    }
}

/// L, log L or the loss in symbols: `8 log p + 2 log(1 − p)` for coins, and a product or a sum otherwise.
fn typeset_general_form(context: &ViewContext, scale: Scale) -> String {
    let model = &context.scenario.model;
    let histogram = context
        .plot_cache
        .get_histogram()
        .filter(|_| model.get_lesson() == Lesson::ScoreDecomposition && context.sample_size > 0);
    let Some(counts) = histogram.map(|histogram| &histogram.counts) else {
        let density = if model.get_support(&context.scenario.params).is_discrete() { "P" } else { "f" };
        let (operator, variable) =
            (["∏", "∑ log", "− ∑ log"][scale as usize], if model.has_predictors() { 'y' } else { 'x' });
        return context.typeset_text(&format!("{operator} {density}({variable}_i)"), &[]);
    };
    let format_factor = |(count, base): (u32, &str)| match (scale, count) {
        (Scale::Likelihood, 1) => base.into(),
        (Scale::Likelihood, _) => format!("{base} ^ {count}"),
        (_, 1) => format!("log {base}"),
        _ => format!("{count} log {base}"),
    };
    let mut factors =
        [(counts[1], "p"), (counts[0], "(1 − p)")].into_iter().filter(|&(count, _)| count > 0).map(format_factor);
    let template = join_strings(&mut factors, [" ", " + ", " − "][scale as usize]);
    context.typeset_text(&format!("{} {template}", if scale == Scale::Loss { "−" } else { "" }), &[])
}

pub fn build_terms(context: &ViewContext) -> NodeBuilder {
    let (scale, n) = (context.presentation.scale, context.sample_size);
    let (name, operator, prior_suffix) = match scale {
        Scale::Likelihood => ("L", "×", "× prior"),
        Scale::Log => ("log L", "+", "+ log prior"),
        Scale::Loss => ("loss", "+", "− log prior"),
    };
    let (mut formula, general_form) = (create_group("formula"), typeset_general_form(context, scale));
    let Some((role, scored)) = select_params(context).filter(|_| n > 0) else {
        return formula.with_child(create_math(&typeset_template(&format!("{name} = #"), &[&general_form])));
    };
    let log_prior = compute_log_prior(context, &scored);
    // A narrow widget has no room for the guess on the formula's line, and gives the numbers a line of their own.
    let used_width = match context.is_narrow() {
        true => 120.0,
        false => {
            410.0
                + 100.0 * list_headline_indices(context).len() as f64
                + if context.has_binary_outcomes() { 70.0 } else { 0.0 }
        }
    };
    let max_chips = (((context.width - used_width - 20.0 * f64::from(n.ilog10()) - log_prior.map_or(0.0, |_| 190.0))
        / 68.0) as usize)
        .clamp(2, 10);
    // A chip with a count is half as wide again.
    let max_counted_chips = (max_chips * 2 / 3).max(2);
    let grouped_chips = group_equal_values(context, max_counted_chips)
        .filter(|_| n > max_chips || (context.has_binary_outcomes() && n > 5));
    let is_grouped = grouped_chips.is_some();
    let chips = grouped_chips.unwrap_or_else(|| {
        list_leading_chips(context, if context.sample.has_counts() { max_counted_chips } else { max_chips })
    });

    let is_shown_exactly = |log: f64, digits: usize| {
        log == 0.0
            || log.is_infinite()
            || (scale == Scale::Likelihood && log.abs() < 700.0 && get_rounding_relation(log.exp(), digits) == "=")
    };
    let compute_term = |chip: &Chip| compute_log_term(context, &scored, chip.row);
    let are_terms_exact =
        chips.iter().all(|chip| is_shown_exactly(compute_term(chip), count_factor_digits(chip.count)))
            && log_prior.is_none_or(|log| is_shown_exactly(log, 3));
    let lead = match log_prior {
        Some(_) => typeset_template(&format!("{name} {prior_suffix}"), &[]),
        None => typeset_template(&format!("{name} = #"), &[&general_form]),
    };
    formula.add_child(create_math(&lead));
    formula.add_child(create_text(get_relation_symbol(are_terms_exact)));
    for (index, chip) in chips.iter().enumerate() {
        if index > 0 {
            formula.add_child(create_text(operator));
        }
        let values = &context.sample.values;
        let is_highlighted = context
            .highlighted_row
            .is_some_and(|row| row == chip.row || (is_grouped && values[row] == values[chip.row]));
        let node =
            create_node(NodeKind::Chip, "", &format_term(scale, compute_term(chip), chip.count), &chip.row.to_string());
        formula.add_child(node.with_note(&format_observation(context, chip.row)).with_active(is_highlighted));
    }
    let omitted_count = n - chips.iter().map(|chip| chip.count).sum::<usize>();
    if omitted_count > 0 {
        formula.add_child(create_text(&format!("{operator} {} more", format_integer(omitted_count))));
    }
    if let Some(log_prior) = log_prior {
        formula.add_child(create_text(operator));
        formula.add_child(create_text(&format!("prior {}", format_term(scale, log_prior, 1))).with_class("chip prior"));
    }
    let log_total = (scored.log_likelihood + log_prior.unwrap_or(0.0)).max(f64::NEG_INFINITY);
    let is_total_exact = log_total.is_infinite() || (are_terms_exact && is_shown_exactly(log_total, 4));
    let total = if scale == Scale::Likelihood { format_factor(log_total, 4) } else { format_term(scale, log_total, 1) };
    let (class_name, remark) = match role {
        Role::Guess => ("total guess", ""),
        Role::Posterior => ("total posterior", "at the MAP"),
        _ => ("total estimate", "at the MLE"),
    };
    formula
        .with_child(create_text(get_relation_symbol(is_total_exact)))
        .with_child(create_text(&total).with_class(class_name))
        .with_child(create_text(remark).with_class("note"))
}
