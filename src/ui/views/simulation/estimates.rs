//! Histograms of the replicates' estimates.

use crate::inference::simulation::Simulation;
use crate::model::Regularity;
use crate::numeric::Interval;
use crate::numeric::format::{format_integer, format_short, format_significant, format_to_resolution};
use crate::numeric::solve::Point;
use crate::numeric::special::compute_normal_log_density;
use crate::plot::{Figure, MEDIUM, Role, Ticks};
use crate::ui::context::ViewContext;
use crate::ui::views::Pane;

pub fn find_max_height(bars: &[(Interval, f64)]) -> f64 {
    bars.iter().fold(0.0, |maximum, bar| bar.1.max(maximum))
}

/// `fall_progress` is how far the latest estimate has fallen into the histogram, from 0 to 1. Gives the caption.
pub fn add_estimates(
    context: &ViewContext,
    pane: &mut Pane,
    simulation: &Simulation,
    index: usize,
    fall_progress: Option<f64>,
) -> String {
    let (truth, summary, parameter) = (
        simulation.experiment.true_params[index],
        &simulation.summaries[index],
        &simulation.model.get_parameters()[index],
    );
    let mut histogram = summary.histogram.clone();
    let (frame, bin_count, total) = (histogram.interval, histogram.counts.len(), histogram.total);
    let latest = summary.recent_intervals.last().and_then(Option::as_ref).map(|replicate| replicate.estimate);
    let falling = latest.filter(|&estimate| frame.contains(estimate)).zip(fall_progress);
    if let Some((estimate, _)) = falling {
        let count =
            &mut histogram.counts[((frame.get_fraction(estimate) * bin_count as f64) as usize).min(bin_count - 1)];
        *count = count.saturating_sub(1);
    }
    let bars: Vec<(Interval, f64)> =
        histogram.list_fractions(1).into_iter().map(|(bin, fraction)| (bin, fraction * total as f64)).collect();
    let error = summary.expected_error.filter(|_| parameter.regularity != Regularity::SupportBoundary);
    let compute_expected_count = |x: f64, error: f64| {
        total as f64 * frame.get_width() / bin_count as f64 * compute_normal_log_density(x - truth, error).exp()
    };
    let max_height =
        find_max_height(&bars).max(error.map_or(0.0, |error| compute_expected_count(truth, error))).max(6.0) * 1.25;
    let mut figure = Figure::new(
        frame,
        &format!("MLE of {}", context.format_parameter_label(index)),
        Interval::new(0.0, max_height),
        "number of samples",
    );
    figure.y.ticks = Ticks::Whole;
    figure.add_bars(Role::Estimate, 0.4, &bars, 0.06);
    if let Some(error) = error.filter(|_| total >= 20) {
        let curve: Vec<Point> =
            frame.list_steps(90).into_iter().map(|x| (x, compute_expected_count(x, error))).collect();
        figure.add_line(Role::Likelihood, MEDIUM, &curve);
        figure.add_curve_label(Role::Likelihood, &curve, 0.9, "theory");
    }
    figure.add_marker(Role::Truth, truth, "truth");
    let Some(latest) = latest.or((total > 0).then_some(f64::NAN)) else {
        let caption = if simulation.replicate_count == 0 {
            "Press Repeat once to draw one and find its MLE."
        } else {
            "No sample has had an estimate. Try a larger sample size."
        };
        pane.add_plot("estimates", figure);
        return caption.into();
    };
    let scale = summary.estimates.get_standard_deviation().filter(|&sd| sd > 0.0).unwrap_or(frame.get_width() / 8.0);
    let mut caption = format!(
        "Mean ≈ {}; bias ≈ {}",
        format_to_resolution(summary.estimates.mean, scale / 100.0),
        format_significant(summary.estimates.mean - truth, 2)
    );
    if let Some(sd) = summary.estimates.get_standard_deviation() {
        caption += &format!(
            " (± {} from chance); standard deviation ≈ {}",
            format_significant(2.0 * sd / (total as f64).sqrt(), 1),
            format_short(sd)
        );
    }
    caption += &error.map_or(". The usual normal curve does not apply here.".into(), |error| {
        format!(". Large-sample theory gives ≈ {}.", format_short(error))
    });
    if histogram.outside_counts != [0, 0] {
        caption += &format!(
            " {} fell outside the plot.",
            format_integer(histogram.outside_counts[0] + histogram.outside_counts[1])
        );
    }
    if let Some((estimate, progress)) = falling {
        let point = (estimate, 0.85 * max_height * (1.0 - (1.6 * progress - 0.6).max(0.0).powi(2)));
        figure.add_dot(Role::Estimate, 6.0, point);
        figure.add_label(Role::Estimate, &[point], &format_to_resolution(estimate, scale / 10.0));
        let values: Vec<String> =
            simulation.latest_sample.values.iter().take(8).map(|&value| format_short(value)).collect();
        caption = format!(
            "This sample, {}{}, has its MLE at ≈ {}.",
            values.join(", "),
            if simulation.latest_sample.len() > 8 { ", …" } else { "" },
            format_to_resolution(latest, scale / 10.0)
        );
    } else {
        figure.add_marker(Role::Estimate, summary.estimates.mean, "mean");
    }
    pane.add_plot("estimates", figure);
    caption
}
