//! The log-likelihood after each step.

use crate::inference::trace::{OptimizerMethod, OptimizerTrace};
use crate::numeric::Interval;
use crate::plot::{Figure, Kind, MEDIUM, Role, THIN, Ticks};
use crate::session::Session;

pub fn build_figure(session: &Session, trace: &OptimizerTrace, method: OptimizerMethod) -> Figure {
    let (step_count, is_grid) = (trace.iterates.len() - 1, method == OptimizerMethod::Grid);
    let points: Vec<_> =
        (usize::from(is_grid)..=step_count).map(|step| (step as f64, trace.iterates[step].log_likelihood)).collect();
    let maximum = session
        .get_estimate()
        .map(|estimate| session.get_objective().to_approximate().compute_log_likelihood(&estimate.params));
    let heights = Interval::EMPTY.with_value(maximum.unwrap_or(f64::NAN));
    let heights = trace.iterates.iter().fold(heights, |heights, iterate| heights.with_value(iterate.log_likelihood));
    let steps = Interval::new(0.0, step_count.next_multiple_of(10).max(10) as f64);
    let mut figure = Figure::new(steps, "step", heights.to_drawable().with_padding(0.15), "log-likelihood");
    figure.x.ticks = Ticks::Whole;
    if let Some(maximum) = maximum {
        figure.add_horizontal_line(Role::Estimate, MEDIUM, maximum);
        figure.add_label(Role::Estimate, &[(steps.interpolate_at(0.8), maximum)], "the MLE");
    }
    figure.add_line(Role::Text, THIN, &points);
    figure.add_mark(Role::Text, Kind::dot(2.0), &points);
    figure
}
