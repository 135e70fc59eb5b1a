//! The area under L is not 1, and a constant factor changes it but not the peak.

use super::{Activity, Frame, Pane, View, ViewInfo};
use crate::inference::SearchMemo;
use crate::numeric::Interval;
use crate::numeric::format::{
    format_from_log, format_integer, format_short, get_rounding_relation, round_to_resolution,
};
use crate::plot::{Figure, MEDIUM, Role, THICK, interpolate_height, map_heights};
use crate::session::SampleVersion;
use crate::state::{Action, Scale, ValueFormat, ViewSetting};
use crate::ui::context::ViewContext;
use crate::ui::controls::create_slider;
use crate::ui::node::SliderRange;
use crate::ui::number_text::format_parameter;
use crate::ui::plots::HeightScale;

pub const INFO: ViewInfo = ViewInfo { name: "area", label: "Area", title: "The area under L" };

pub const MULTIPLIER: ViewSetting = ViewSetting {
    name: "multiplier",
    format: ValueFormat::Real(Interval::new(1.0, 1e9)),
    default: Some(1.0),
    reset_triggers: &[],
};

#[derive(Default)]
pub struct AreaView {
    /// Relative to the maximum, by sample and parameter index.
    log_area: SearchMemo<(SampleVersion, usize), Option<f64>>,
}

impl View for AreaView {
    fn poll_tasks(&mut self, context: &ViewContext, frame: &Frame, _: &mut Vec<Action>) -> Activity {
        let index = context.plot_cache.indices[0];
        self.log_area.poll_until((context.version, index), &frame.deadline, |log| {
            context.revealed?.fitted_model.compute_relative_log_area(log, index)
        });
        Activity::from_pending(self.log_area.is_pending())
    }

    fn get_companion(&self, _: &ViewContext) -> Option<&'static str> {
        None
    }

    fn build_pane(&self, context: &ViewContext, pane: &mut Pane) -> Option<()> {
        let (estimate, index, frame) =
            (context.get_estimate()?, context.plot_cache.indices[0], context.plot_cache.frames[0]);
        let multiplier = context.scenario.view_settings.get_number(&MULTIPLIER);
        let Some(relative_log_area) = *self.log_area.get_latest_value()? else {
            pane.sentence = "The area was not found, because its integration did not converge.".into();
            return Some(());
        };
        let maximum = estimate.log_likelihood + multiplier.ln();
        let (heights, log_area) = (HeightScale::new(Scale::Likelihood, "", maximum, 0.0), relative_log_area + maximum);
        let factor = if multiplier == 1.0 { String::new() } else { format!("{} × ", format_short(multiplier)) };
        let mut figure = Figure::new(
            frame,
            &context.format_parameter_label(index),
            heights.interval,
            &format!("{factor}{}", heights.title),
        );
        let profile = &context.plot_cache.get_profiles()?.curve;
        let shift = maximum - interpolate_height(profile, estimate.params[index]);
        let curve = map_heights(profile, &|log| heights.to_height(log + shift));
        let peak = (estimate.params[index], heights.to_height(maximum));
        figure.add_shading(Role::Likelihood, 0.16, &curve, frame, 0.0);
        figure.add_line(Role::Likelihood, THICK, &curve);
        figure.add_vertical_line(Role::Estimate, MEDIUM, peak);
        figure.add_label(Role::Estimate, &[peak], &format!("MLE {}", format_parameter(context, index, peak.0)));
        pane.sentence = format!(
            "The area{} is {}. It need not be 1: L is not a distribution over {}. A multiplier changes the area, but not where the peak is.",
            if context.free.len() > 1 { ", with the other parameters at their best," } else { "" },
            format_area(log_area),
            context.get_symbol(index)
        );
        let range = SliderRange { value: multiplier.log10(), min: 0.0, max: 9.0, step: 0.1 };
        let slider = create_slider("multiplier-power", "Multiply L by", range, &format_short(multiplier)).on_number(
            |_, power| {
                let multiplier = 10_f64.powf(power);
                Action::SetViewSetting(&MULTIPLIER, round_to_resolution(multiplier, multiplier * 1.01))
            },
        );
        pane.add_plot("area", figure);
        pane.add_controls(vec![slider]);
        Some(())
    }
}

fn format_area(log_area: f64) -> String {
    let (reciprocal, decimal) = ((-log_area).exp(), format_from_log(log_area, 3));
    let denominator = reciprocal.round();
    if log_area == f64::INFINITY {
        "infinite".into()
    } else if (1.5..1e4).contains(&reciprocal) && (reciprocal / denominator - 1.0).abs() < 1e-8 {
        format!("1/{} {} {decimal}", format_integer(denominator as usize), get_rounding_relation(1.0 / denominator, 3))
    } else {
        format!("≈ {decimal}")
    }
}
