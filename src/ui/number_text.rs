//! Parameters and observations as text, rounded so that no comparison that the widget shows becomes false.

use super::context::ViewContext;
use crate::model::{ParameterMask, Params, Regularity};
use crate::numeric::Interval;
use crate::numeric::format::{Rounded, Rounding, flush_to_zero, get_rounding_relation, round_to_resolution};
use crate::numeric::format::{format_subscript, get_relation_symbol, join_strings};

/// Searches are accurate to well within this fraction of the resolution that their results are shown at.
const SEARCH_TOLERANCE: f64 = 1e-4;

fn get_guess(context: &ViewContext, index: usize) -> Option<f64> {
    context.scenario.get_free_guess().filter(|guess| guess.named.contains(index)).map(|guess| guess.params[index])
}

/// Rounds a value of the parameter `index` to about `resolution`. It stays on its side of the ends of the domain, of
/// the least value that the data allow, of the guess, and of the `comparands`.
pub fn round_parameter(
    context: &ViewContext,
    index: usize,
    value: f64,
    resolution: f64,
    comparands: &[f64],
) -> Rounded {
    let (parameter, guess) = (&context.scenario.model.get_parameters()[index], get_guess(context, index));
    let support_limit = context
        .get_estimate()
        .filter(|_| parameter.regularity == Regularity::SupportBoundary)
        .map(|estimate| estimate.params[index]);
    let mut thresholds: Vec<f64> = comparands.iter().copied().chain(guess).collect();
    thresholds
        .retain(|threshold| support_limit == Some(value) || (threshold - value).abs() > SEARCH_TOLERANCE * resolution);
    let Interval { low, high } = parameter.domain.get_closure();
    thresholds.extend([low, high].into_iter().chain(support_limit));
    if let Some(typed) = Rounded::from_typed(value).filter(|_| guess == Some(value)) {
        typed
    } else if support_limit == Some(value) {
        // Any smaller value makes the data impossible, and the likelihood falls steeply above it.
        let resolution = (context.get_resolution_scale(index) / 100.0).min(1e-5 * value);
        Rounded::with_resolution(value, resolution, &thresholds, Rounding::Up)
    } else {
        let value = if low < 0.0 { flush_to_zero(value, resolution) } else { value };
        Rounded::with_resolution(value, resolution, &thresholds, Rounding::Nearest)
    }
}

/// A parameter's value to the precision that the data support.
pub fn format_parameter(context: &ViewContext, index: usize, value: f64) -> String {
    round_parameter(context, index, value, context.get_resolution_scale(index) / 10.0, &[]).format_text()
}

/// "0.501 to 0.96". Each end is on its true side of `center`, of the `tested` value and of the nearest round number.
pub fn format_interval(context: &ViewContext, index: usize, interval: Interval, center: f64, tested: f64) -> String {
    let format_end = |end: f64| {
        // An end close to the centre needs as many digits as the centre.
        let finest = context.get_resolution_scale(index) / 100.0;
        let resolution = match (end - center).abs() {
            0.0 => finest,
            distance => distance.max(finest).min(interval.get_width() / 20.0).min(10.0 * finest),
        };
        let round_number = Some(round_to_resolution(end, 10.0 * resolution))
            .filter(|&number| end != center && get_rounding_relation(number, 2) == "=");
        let comparands = [center, tested, round_number.unwrap_or(end)];
        if end >= 1e300 {
            "∞".into()
        } else {
            round_parameter(context, index, end, resolution, &comparands).format_text()
        }
    };
    format!("{} to {}", format_end(interval.low), format_end(interval.high))
}

/// Rounds an observation to about `resolution` unless it was typed. It stays on its side of the ends of the support
/// and of a guess at one.
pub fn round_observation(context: &ViewContext, value: f64, resolution: f64) -> Rounded {
    let model = context.scenario.model.clone();
    let Interval { low, high } = model.get_support(&context.scenario.params).get_interval();
    let guess = get_guess(context, 0).filter(|_| model.get_parameters()[0].regularity == Regularity::SupportBoundary);
    let thresholds = [low, high, guess.unwrap_or(low)];
    Rounded::from_typed(value)
        .unwrap_or_else(|| Rounded::with_resolution(value, resolution, &thresholds, Rounding::Nearest))
}

/// "μ ≈ 0.38, σ ≈ 1.2".
pub fn format_parameters(context: &ViewContext, params: &Params, mask: ParameterMask) -> String {
    let format_one =
        |index: usize| format!("{} ≈ {}", context.get_symbol(index), format_parameter(context, index, params[index]));
    join_strings(&mut mask.map(format_one), ", ")
}

/// The confidence set in words, with its gaps. Empty while it is hidden.
pub fn format_confidence_set(context: &ViewContext, index: usize) -> String {
    let Some(fitted_model) = context.revealed.map(|session| &session.fitted_model) else { return String::new() };
    let intervals = fitted_model.compute_confidence_set(index, context.scenario.level);
    if intervals.is_empty() {
        return "not found, because its search did not converge".into();
    }
    let (center, tested) = (fitted_model.get_reference_params()[index], context.get_tested_value(index));
    join_strings(
        &mut intervals.iter().map(|&interval| format_interval(context, index, interval, center, tested)),
        ", and ",
    )
}

/// An observation in the user's terms: "x₃ = 1.2", or "x₃ = H".
pub fn format_observation(context: &ViewContext, row: usize) -> String {
    let value = context.sample.values[row];
    let label =
        context.get_labels().filter(|_| value == 0.0 || value == 1.0).map(|labels| labels[1 - value as usize].clone());
    let symbol = if context.scenario.model.has_predictors() { 'y' } else { 'x' };
    // About five significant digits, and more if the data share their leading ones.
    let rounded = round_observation(context, value, 1e-4 * value.abs().min(context.extents.values.get_width()));
    // A row of a frequency table is not one numbered observation.
    let subscript = if context.sample.has_counts() { String::new() } else { format_subscript(row + 1) };
    format!(
        "{symbol}{subscript} {} {}",
        get_relation_symbol(rounded.is_exact),
        label.unwrap_or_else(|| rounded.format_text())
    )
}
