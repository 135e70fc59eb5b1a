//! The replicates' confidence intervals, and how often they hold the truth.

use crate::inference::simulation::{Coverage, RECENT_INTERVAL_COUNT, Simulation};
use crate::model::Regularity;
use crate::numeric::Interval;
use crate::numeric::format::format_percent;
use crate::numeric::solve::Point;
use crate::plot::{Figure, MEDIUM, Role, THICK, THIN, Ticks};
use crate::ui::context::ViewContext;
use crate::ui::views::Pane;

fn build_intervals_figure(context: &ViewContext, simulation: &Simulation, index: usize) -> Figure {
    let summary = &simulation.summaries[index];
    let frame = summary
        .recent_intervals
        .iter()
        .flatten()
        .flat_map(|replicate| &replicate.confidence_set)
        .fold(summary.histogram.interval, |frame, interval| frame.union(*interval));
    let frame = frame.clamp_to(summary.histogram.interval.with_padding(0.35));
    let mut figure = Figure::new(
        frame,
        &context.format_parameter_label(index),
        Interval::new(-0.7, RECENT_INTERVAL_COUNT as f64 + 1.5),
        "latest intervals; a miss is thick and hollow",
    );
    figure.y.ticks = Ticks::Named(Vec::new());
    for (replicate, height) in summary.recent_intervals.iter().rev().zip((0..RECENT_INTERVAL_COUNT).rev()) {
        let (height, Some(replicate)) = (height as f64, replicate) else { continue };
        let role = if replicate.covers_truth { Role::Muted } else { Role::Miss };
        for interval in &replicate.confidence_set {
            figure.add_line(
                role,
                if replicate.covers_truth { THIN } else { THICK },
                &[(interval.low, height), (interval.high, height)],
            );
        }
        if replicate.covers_truth {
            figure.add_dot(role, 2.0, (replicate.estimate, height))
        } else {
            figure.add_ring(role, 3.5, (replicate.estimate, height))
        };
    }
    figure.add_marker(Role::Truth, simulation.experiment.true_params[index], "truth");
    figure
}

/// Gives the caption.
pub fn add_coverage(context: &ViewContext, pane: &mut Pane, simulation: &Simulation, index: usize) -> String {
    pane.add_plot("ladder", build_intervals_figure(context, simulation, index));
    let (level, coverage) = (simulation.experiment.level, simulation.get_coverage(index));
    let max_power = (simulation.replicate_count.max(100) as f64).log10();
    let baseline = (coverage.wald.min(coverage.profile).min(level) - 0.2).max(0.0);
    let mut figure = Figure::new(
        Interval::new(0.0, max_power),
        "number of samples (log scale)",
        Interval::new(100.0 * baseline - 2.0, 103.0),
        "intervals that hold the truth, %",
    );
    figure.x.ticks = Ticks::from_powers_of_ten(max_power);
    figure.add_horizontal_line(Role::Truth, THIN, 100.0 * level);
    for (is_wald, role, radius, name) in [(false, Role::Likelihood, 4.0, "profile"), (true, Role::Prior, 2.5, "Wald")]
        .into_iter()
        .filter(|_| simulation.replicate_count > 0)
    {
        let to_percent = |coverage: Coverage| 100.0 * if is_wald { coverage.wald } else { coverage.profile };
        let mut line: Vec<Point> = simulation.summaries[index]
            .coverage_history
            .iter()
            .map(|record| ((record.replicate_count as f64).log10(), to_percent(record.coverage)))
            .collect();
        line.push(((simulation.replicate_count as f64).log10(), to_percent(coverage)));
        figure.add_line(role, MEDIUM, &line);
        figure.add_dot(role, radius, line[line.len() - 1]);
        figure.add_curve_label(role, &line, 0.93, name);
    }
    let mut caption = format!("Both kinds of interval aim at {}. ", format_percent(level));
    if simulation.model.get_parameters()[index].regularity != Regularity::Smooth {
        caption += "This peak is not smooth, so there is never a Wald interval. ";
    }
    if simulation.replicate_count > 0 {
        caption +=
            &format!("So far: profile {}, Wald {}. ", format_percent(coverage.profile), format_percent(coverage.wald));
    }
    pane.add_plot("coverage", figure);
    caption + "A sample with no interval counts as a miss."
}
