//! A confidence interval as a cut through the curve, beside the Wald parabola and an earlier sample's curve.

use super::{Activity, Frame, Pane, View, ViewInfo, list_focus_controls};
use crate::inference::expansion::PrefixFit;
use crate::inference::profile::compute_profile_curve;
use crate::inference::{Estimate, FittedModel, Irregularity, SearchMemo};
use crate::model::Regularity;
use crate::numeric::Interval;
use crate::numeric::format::{format_integer, format_percent, format_short};
use crate::numeric::solve::Point;
use crate::numeric::special::compute_critical_radius;
use crate::plot::{Figure, MEDIUM, Role, THICK, map_heights};
use crate::session::SampleVersion;
use crate::state::Action;
use crate::task::{Deadline, Memo};
use crate::ui::context::ViewContext;
use crate::ui::controls::{create_live_field, create_slider};
use crate::ui::node::{NodeBuilder, SliderRange};
use crate::ui::number_text::{format_confidence_set, format_interval};

pub const INFO: ViewInfo =
    ViewInfo { name: "interval", label: "Interval", title: "An interval is a cut through the curve" };

/// How far below its maximum the log-likelihood is drawn.
pub const DEPTH: f64 = 7.0;
/// The positions of the slider.
const LEVELS: [f64; 10] = [0.5, 0.6, 0.68, 0.8, 0.85, 0.9, 0.95, 0.98, 0.99, 0.999];

#[derive(PartialEq)]
struct ProfileKey {
    version: SampleVersion,
    index: usize,
    frame: Interval,
}

/// The profile log-likelihood of the focused parameter, less its maximum.
#[derive(Default)]
pub struct RelativeProfile(SearchMemo<ProfileKey, Vec<Point>>);

impl RelativeProfile {
    /// `fitted_model` is of the context's sample, or of a prefix.
    pub fn update_from(&mut self, context: &ViewContext, fitted_model: &FittedModel, deadline: &Deadline) -> Activity {
        let Some(index) = context.scenario.get_focus() else { return Activity::Idle };
        let (version, frame) = (
            SampleVersion { row_count: fitted_model.sample_size, ..context.version },
            context.plot_cache.get_frame(index),
        );
        self.0.poll_until(ProfileKey { version, index, frame }, deadline, |log| {
            let Some(Estimate { params, .. }) = fitted_model.get_estimate() else { return Vec::new() };
            let maximum = fitted_model.get_objective().to_approximate().compute_profile(params, index, params[index]);
            map_heights(&compute_profile_curve(fitted_model, log, index, frame, DEPTH), &|height| height - maximum)
        });
        Activity::from_pending(self.0.is_pending())
    }

    pub fn get_curve(&self) -> &[Point] {
        self.0.get_latest_value().map_or(&[], Vec::as_slice)
    }
}

pub fn create_profile_figure(context: &ViewContext, index: usize, depth: f64) -> Figure {
    let label = context.format_parameter_label(index);
    Figure::new(
        context.plot_cache.get_frame(index),
        &label,
        Interval::new(-depth, 0.17 * depth),
        "log-likelihood, from its peak",
    )
}

#[derive(Default)]
pub struct IntervalView {
    profile: RelativeProfile,
    /// By generation and size.
    prefix_fit: Memo<(u32, usize), PrefixFit>,
    prefix_profile: RelativeProfile,
}

impl View for IntervalView {
    fn poll_tasks(&mut self, context: &ViewContext, frame: &Frame, _: &mut Vec<Action>) -> Activity {
        let (Some(session), prefix_size) = (context.revealed, context.scenario.sampling.prefix_size) else {
            return Activity::Idle;
        };
        let mut activity = self.profile.update_from(context, &session.fitted_model, &frame.deadline);
        if prefix_size < context.sample_size {
            let prefix = self
                .prefix_fit
                .get_or_compute((context.version.generation, prefix_size), || PrefixFit::new(&session.fitted_model));
            if prefix.poll_extension(context.sample, prefix_size, &frame.deadline).is_pending() {
                return Activity::Background;
            }
            activity = activity.max(self.prefix_profile.update_from(context, &prefix.fitted_model, &frame.deadline));
        } else {
            self.prefix_profile = RelativeProfile::default();
        }
        activity
    }

    fn get_companion(&self, _: &ViewContext) -> Option<&'static str> {
        None
    }

    fn build_pane(&self, context: &ViewContext, pane: &mut Pane) -> Option<()> {
        let (scenario, fitted_model, index) =
            (context.scenario, &context.revealed?.fitted_model, context.scenario.get_focus()?);
        let (level, cut) =
            (format_percent(scenario.level), -scenario.model.compute_critical_drop(&[index], scenario.level));
        let (curve, prefix_curve) = (self.profile.get_curve(), self.prefix_profile.get_curve());
        let mut figure = create_profile_figure(context, index, DEPTH);
        let intervals = fitted_model.compute_confidence_set(index, scenario.level);
        for end in intervals.iter().flat_map(|interval| [interval.low, interval.high]) {
            figure.add_vertical_line(Role::Muted, 1.0, (end, cut));
        }
        figure.add_brackets(Role::Estimate, &intervals, &format!("{level} interval"));
        figure.add_horizontal_line(Role::Muted, 1.0, cut);
        figure.add_line(Role::Muted, THICK, prefix_curve).with_opacity(0.4);
        figure.add_line(Role::Likelihood, THICK, curve);
        pane.sentence = format!(
            "Cutting ≈ {} below the peak gives the {level} interval: {}. {}",
            format_short(-cut),
            format_confidence_set(context, index),
            draw_wald_interval(context, &mut figure, fitted_model, index)?
        );
        figure.add_label(
            Role::Muted,
            &[0.02, 0.98].map(|fraction| (figure.x.interval.interpolate_at(fraction), cut)),
            &format!("{level} cut"),
        );
        let above_cut: Vec<Point> = prefix_curve.iter().copied().filter(|&(_, height)| height > 0.6 * cut).collect();
        figure.add_curve_label(
            Role::Muted,
            &above_cut,
            0.9,
            &format!("first {}", format_integer(scenario.sampling.prefix_size)),
        );
        pane.add_plot("interval", figure);
        pane.add_controls(list_controls(context));
        Some(())
    }
}

fn list_controls(context: &ViewContext) -> Vec<NodeBuilder> {
    let (scenario, mut controls) = (context.scenario, list_focus_controls(context));
    let position = LEVELS.partition_point(|&level| level < scenario.level) as f64;
    let range = SliderRange { value: position, min: 0.0, max: LEVELS.len() as f64 - 1.0, step: 1.0 };
    let level = create_slider("level-position", "Confidence level", range, &format_percent(scenario.level));
    controls.push(level.on_number(|_, position| LEVELS.get(position as usize).copied().map(Action::SetLevel)));
    let prefix_size = create_live_field("earlier", "Compare with n =", &scenario.sampling.prefix_size.to_string());
    controls.push(prefix_size.with_class("count").on_setting("earlier"));
    controls
}

/// Draws the parabola, if there is a standard error. Gives the sentence about it.
fn draw_wald_interval(
    context: &ViewContext,
    figure: &mut Figure,
    fitted_model: &FittedModel,
    index: usize,
) -> Option<String> {
    let (estimate, objective) = (fitted_model.get_estimate()?, fitted_model.get_objective());
    let Some(error) = fitted_model.get_standard_error(index) else {
        let reason = objective
            .find_irregularity(estimate, index)
            .map_or("the peak is too flat to measure", Irregularity::get_message);
        let accuracy = match context.scenario.model.get_parameters()[index].regularity {
            Regularity::SupportBoundary => {
                "The cut is from χ² with 2 degrees of freedom, which makes its level exact here."
            }
            _ => "The cut assumes a smooth peak too, so its level is only approximate: Repeat measures it.",
        };
        return Some(format!("There is no standard error, because {reason}. {accuracy}"));
    };
    let center = estimate.params[index];
    let parabola: Vec<Point> = Interval::from_center(0.0, 4.0)
        .list_steps(64)
        .into_iter()
        .map(|z| (center + z * error, -z * z / 2.0))
        .collect();
    figure.add_line(Role::Prior, MEDIUM, &parabola);
    figure.add_curve_label(Role::Prior, &parabola, 0.9, "Wald parabola");
    let wald = Interval::from_center(center, compute_critical_radius(context.scenario.level, 1) * error);
    Some(format!(
        "The peak’s curvature gives a standard error ≈ {} and the Wald interval {}{}.",
        format_short(error),
        format_interval(context, index, wald, center, context.get_tested_value(index)),
        if objective.get_domain(index).get_closure().contains_interval(wald) {
            ""
        } else {
            ", which includes impossible values"
        }
    ))
}
