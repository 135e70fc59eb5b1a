//! The two main plots. `cache` and the frames read the whole session; the figures read only what is visible.

mod cache;
mod curve;
mod data_frame;
mod distribution;
mod layers;
mod parameter_frame;
mod scatter;
mod surface;

pub use cache::{Motion, PlotCache};
pub use curve::{HeightScale, create_tangent};
pub use layers::list_layers;

use super::context::ViewContext;
use crate::inference::trace::{Iterate, OptimizerMethod};
use crate::numeric::Interval;
use crate::numeric::solve::Point;
use crate::plot::{Figure, Kind, Role, THICK, THIN};

pub fn build_likelihood_plot(context: &ViewContext) -> Figure {
    if context.sample_size == 0 && !context.free.is_empty() {
        return build_placeholder(context);
    }
    if context.plot_cache.indices.len() == 2 { surface::build_figure(context) } else { curve::build_figure(context) }
}

pub fn build_data_plot(context: &ViewContext) -> Figure {
    if context.scenario.model.has_predictors() {
        scatter::build_figure(context)
    } else {
        distribution::build_figure(context)
    }
}

/// A faint hill, where the likelihood will be.
fn build_placeholder(context: &ViewContext) -> Figure {
    let mut figure = Figure::without_axes();
    let hill: Vec<Point> =
        Interval::UNIT.list_steps(60).into_iter().map(|x| (x, 0.95 - 4.0 * (x - 0.48).powi(2))).collect();
    figure.add_line(Role::Likelihood, THICK, &hill).with_opacity(0.25);
    if !context.scenario.is_sampled() {
        figure.add_message("No observations\nto score yet");
    }
    figure
}

fn draw_trace(context: &ViewContext, figure: &mut Figure, to_point: &dyn Fn(&Iterate) -> Point) {
    let Some((trace, method)) = context.overlay.trace.filter(|(trace, _)| trace.iterates.len() > 1) else { return };
    let is_grid = method == OptimizerMethod::Grid;
    let points: Vec<Point> = trace.iterates[usize::from(is_grid)..].iter().map(to_point).collect();
    if !is_grid {
        figure.add_line(Role::Text, THIN, &points);
    }
    figure.add_mark(Role::Text, Kind::dot(2.0), &points);
    let current = to_point(&trace.get_current_iterate(method));
    figure.add_ring(Role::Text, 5.0, current);
    figure.add_label(
        Role::Text,
        &[current],
        &if is_grid { "best so far".into() } else { format!("step {}", trace.count_steps()) },
    );
}
