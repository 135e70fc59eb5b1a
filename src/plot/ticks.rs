//! A few round, distinct, short labels for an axis, at any scale and any offset.

use crate::numeric::Interval;
use crate::numeric::format::{format_superscript, format_tick};
use crate::plot::{Axis, Ticks};

fn list_multiples(interval: Interval, step: f64) -> Vec<f64> {
    let first = (interval.low / step - 1e-9).ceil();
    (0..40)
        .map(|count| (first + f64::from(count)) * step)
        .take_while(|&value| value <= interval.high + 1e-9 * step)
        .collect()
}

/// The ticks with their labels, and the title, which takes over any offset or power that the labels leave out.
pub fn compute_ticks(axis: &Axis, max_count: f64, max_label_length: usize) -> (Vec<(f64, String)>, String) {
    let (interval, mut title) = (axis.interval, axis.title.clone());
    if let Ticks::Named(named) = &axis.ticks {
        return (named.clone(), title);
    }
    let min_step = if axis.ticks == Ticks::Whole { 1.0 } else { 0.0 };
    let target_step = (interval.get_width() / max_count.max(2.5)).max(min_step);
    let power = 10_f64.powf(target_step.log10().floor());
    let steps = [10.0, 5.0, 2.0, 1.0].map(|factor| factor * power);
    let step = steps.into_iter().rfind(|&step| step >= target_step * 0.999).unwrap_or(steps[0]);
    let step = if list_multiples(interval, step).len() < 2 && step / 2.0 >= min_step {
        steps.into_iter().find(|&finer| finer < step).unwrap_or(step / 2.0)
    } else {
        step
    };
    let values = list_multiples(interval, step);
    let format_labels = |offset: f64, unit: f64| -> Vec<(f64, String)> {
        values
            .iter()
            .map(|&value| (value, format_tick(((value - offset) / step).round() * step / unit, step / unit)))
            .collect()
    };
    let are_short = |labels: &[(f64, String)]| labels.iter().all(|label| label.1.chars().count() <= max_label_length);
    let (mut labels, mut offset) = (format_labels(0.0, 1.0), 0.0);
    if !are_short(&labels) && interval.get_midpoint().abs() > 20.0 * interval.get_width() {
        let rounding_unit = 10_f64.powf((2.0 * interval.get_width()).log10().ceil());
        offset = (interval.get_midpoint() / rounding_unit).round() * rounding_unit;
        title += &format!(" {} {}", if offset < 0.0 { "+" } else { "−" }, format_tick(offset.abs(), rounding_unit));
        labels = format_labels(offset, 1.0);
    }
    if !are_short(&labels) {
        title += &format!(" (×10{})", format_superscript(power.log10().round() as i64));
        labels = format_labels(offset, power);
    }
    (labels, title)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_are_few_short_and_distinct_at_any_scale() {
        for center in [0.0, 1.0, -1_418_940.0, 1e9, 1e-9, 1e300, -1e-290] {
            for width in [1e-300, 1e-9, 0.037, 1.0, 12.0, 7e9, 1e300] {
                let axis = Axis {
                    interval: Interval::from_center(center, width).to_drawable(),
                    title: String::new(),
                    ticks: Ticks::Numbers,
                };
                let labels: Vec<String> = compute_ticks(&axis, 5.0, 7).0.into_iter().map(|tick| tick.1).collect();
                assert!((2..=7).contains(&labels.len()), "{center} ± {width}: {labels:?}");
                assert!(labels.windows(2).all(|pair| pair[0] != pair[1]), "{labels:?}");
                assert!(labels.iter().all(|label| label.chars().count() <= 7), "{labels:?}");
            }
        }
    }
}
