//! A Q-Q plot, which shows when the best fit is still a bad one.

use super::{Activity, Frame, Pane, View, ViewInfo};
use crate::data::Support;
use crate::inference::quantiles::{MAX_SORTED_COUNT, QuantilePoint, compute_quantile_points};
use crate::numeric::Interval;
use crate::numeric::format::{format_integer, format_quantity};
use crate::numeric::solve::Point;
use crate::plot::{Figure, Kind, MEDIUM, Role};
use crate::session::SampleVersion;
use crate::state::Action;
use crate::task::Memo;
use crate::ui::context::ViewContext;

pub const INFO: ViewInfo = ViewInfo { name: "quantiles", label: "Fit check", title: "Is the best fit a good one?" };

#[derive(Default)]
pub struct QuantilesView {
    points: Memo<SampleVersion, Vec<QuantilePoint>>,
}

impl View for QuantilesView {
    fn is_offered(context: &ViewContext, _: &str) -> bool {
        context.scenario.get_parse_options().support != Support::Binary
    }

    fn poll_tasks(&mut self, context: &ViewContext, _: &Frame, _: &mut Vec<Action>) -> Activity {
        if let Some(fit) = context.revealed.and_then(|session| session.score_estimate()) {
            let compute_points = || {
                compute_quantile_points(&*context.scenario.model, &fit.params, &fit.linear_predictor, context.sample)
            };
            self.points.get_or_compute(context.version, compute_points);
        }
        Activity::Idle
    }

    fn build_pane(&self, context: &ViewContext, pane: &mut Pane) -> Option<()> {
        let points = self.points.get_value()?;
        let list_points = |get_height: fn(&QuantilePoint) -> f64| -> Vec<Point> {
            points.iter().map(|point| (point.expected, get_height(point))).collect()
        };
        let x_range = points.iter().fold(Interval::EMPTY, |range, point| range.with_value(point.expected));
        let y_range = points.iter().fold(x_range, |range, point| range.with_value(point.observed));
        let [x_frame, y_frame] = [x_range, y_range].map(|range| range.to_drawable().with_padding(0.08));
        let noun = if context.scenario.model.has_predictors() { "residual" } else { "value" };
        let mut figure =
            Figure::new(x_frame, &format!("{noun} that the fit expects"), y_frame, &format!("observed {noun}, sorted"));
        let mut band = list_points(|point| point.band.low);
        band.extend(list_points(|point| point.band.high).iter().rev());
        figure.add_fill(Role::Muted, 0.14, &band);
        let diagonal: Vec<Point> = x_frame.list_steps(10).into_iter().map(|value| (value, value)).collect();
        figure.add_line(Role::Estimate, MEDIUM, &diagonal);
        let mut outside_count = 0;
        for point in points {
            let position = (point.expected, point.observed);
            if point.observed < point.band.low || point.observed > point.band.high {
                outside_count += 1;
                figure.add_ring(Role::Miss, 4.0, position);
            } else {
                figure.add_mark(Role::Data, Kind::dot(4.0), &[position]);
            }
        }
        figure.add_curve_label(Role::Estimate, &diagonal, 0.8, "perfect fit");
        pane.add_plot("quantiles", figure);
        // Neighbouring points stray together, so far more than 5% can be outside by chance.
        let verdict = match points.iter().any(|point| point.is_extreme) || 3 * outside_count > points.len().max(9) {
            _ if context.sample_size < 3 => "So few points cannot show anything.",
            true => "That is too many, or too far: this is the best fit of a model that does not suit the data.",
            false if context.sample_size < 10 => "So few points cannot show much.",
            false => "That is no sign of a bad fit.",
        };
        pane.sentence = format!(
            "If the model suits the data, about 95% of the points lie in the grey band. Outside it: {outside_count} of {}. {verdict}",
            format_quantity(points.len(), "point")
        );
        if context.sample_size > MAX_SORTED_COUNT {
            pane.sentence +=
                &format!(" The points summarise {} evenly spaced observations.", format_integer(MAX_SORTED_COUNT));
        }
        Some(())
    }
}
