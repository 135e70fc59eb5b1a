//! The likelihood-ratio, Wald and score tests of a null value, as a height, a distance and a slope.

use super::interval::{DEPTH, RelativeProfile, create_profile_figure};
use super::{Activity, Frame, Pane, View, ViewInfo, list_focus_controls};
use crate::inference::hypothesis::compute_tests;
use crate::model::{Precision, Regularity};
use crate::numeric::Interval;
use crate::numeric::format::{Rounded, format_entry, format_preserving_order, format_significant, round_to_resolution};
use crate::numeric::solve::Point;
use crate::numeric::special::compute_chi_square_tail;
use crate::plot::{MEDIUM, Role, THICK};
use crate::state::{Action, ActionError, PartialParams, ResetTrigger, ValueFormat, ViewSetting};
use crate::ui::context::ViewContext;
use crate::ui::controls::create_live_field;
use crate::ui::node::{NodeBuilder, create_plot, create_table};
use crate::ui::number_text::round_parameter;
use crate::ui::plots::create_tangent;

pub const INFO: ViewInfo = ViewInfo { name: "tests", label: "Tests", title: "Three tests of one value" };

pub const NULL_VALUE: ViewSetting = ViewSetting {
    name: "null-value",
    format: ValueFormat::Real(Interval::ALL),
    default: None,
    reset_triggers: &[ResetTrigger::ModelChange, ResetTrigger::FocusChange],
};

#[derive(Default)]
pub struct HypothesisView {
    profile: RelativeProfile,
}

impl View for HypothesisView {
    fn poll_tasks(&mut self, context: &ViewContext, frame: &Frame, _: &mut Vec<Action>) -> Activity {
        context
            .revealed
            .map_or(Activity::Idle, |session| self.profile.update_from(context, &session.fitted_model, &frame.deadline))
    }

    fn get_companion(&self, _: &ViewContext) -> Option<&'static str> {
        None
    }

    fn build_pane(&self, context: &ViewContext, pane: &mut Pane) -> Option<()> {
        let (session, estimate, index) = (context.revealed?, context.get_estimate()?, context.scenario.get_focus()?);
        let (center, parameter, symbol) =
            (estimate.params[index], &context.scenario.model.get_parameters()[index], context.get_symbol(index));
        let null_value = context.scenario.view_settings.get_optional(&NULL_VALUE);
        let field = create_live_field(
            NULL_VALUE.name,
            &format!("Null value of {symbol}"),
            &null_value.map(format_entry).unwrap_or_default(),
        );
        pane.add_controls(list_focus_controls(context).into_iter().chain([field.on_text(parse_null_value)]).collect());
        let Some(null) = null_value.filter(|&value| parameter.domain.contains(value)) else {
            let mut figure = create_profile_figure(context, index, DEPTH);
            figure.add_line(Role::Likelihood, THICK, self.profile.get_curve());
            pane.figures.push(create_plot("tests", "", figure).on_point(move_null_value));
            pane.details.push(build_table([None; 3], parameter.regularity, context.scenario.level));
            let refusal = null_value.and_then(|value| parameter.validate_value(value).err()).map(|reason| reason + " ");
            pane.sentence = format!(
                "{}Which value of {symbol} should be tested? Type one, or click the plot.",
                refusal.unwrap_or_default()
            );
            return Some(());
        };
        let tests = compute_tests(&session.fitted_model, session.get_objective(), index, null);
        let statistics @ [likelihood_ratio, wald, score] =
            tests.map_or([None; 3], |tests| [Some(tests.likelihood_ratio), tests.wald, tests.score]);
        let height = likelihood_ratio.map_or(f64::NEG_INFINITY, |statistic| -statistic / 2.0);
        // The axis must hold still under a drag, so it deepens only at rest.
        let is_far = height.is_finite() && context.precision == Precision::Exact;
        let depth = if is_far { (-1.3 * height).max(DEPTH) } else { DEPTH };
        let mut figure = create_profile_figure(context, index, depth);
        figure.add_line(Role::Likelihood, THICK, self.profile.get_curve());
        figure.add_line(Role::Candidate, THICK, &[(null, 0.0), (null, height)]);
        figure.add_label(Role::Candidate, &[0.5, 0.25].map(|fraction| (null, fraction * height.max(-depth))), "height");
        if wald.is_some() {
            figure.add_line(Role::Miss, THICK, &[(null, 0.0), (center, 0.0)]);
            figure.add_label(Role::Miss, &[(null.midpoint(center), 0.0)], "distance");
        }
        if score.is_some() {
            let objective = session.get_objective().to_approximate();
            let slope = objective.compute_profile_slope(
                &estimate.params.with_value(index, null),
                index,
                context.get_resolution_scale(index),
            );
            let tangent = create_tangent(&figure, (null, height), slope, 0.14, 0.5 / depth);
            figure.add_line(Role::Guess, MEDIUM, &tangent);
            figure.add_label(Role::Guess, &tangent, "slope");
        }
        figure.add_dot(Role::Estimate, 4.5, (center, 0.0));
        figure.add_dot(Role::Guess, 5.0, (null, height.max(-depth)));
        let caveat = if likelihood_ratio == Some(f64::INFINITY) {
            "Here they would be impossible."
        } else if parameter.regularity == Regularity::SupportBoundary {
            "At a cliff the likelihood ratio is exactly χ² with 2 degrees of freedom, and the other two tests fail."
        } else if statistics.contains(&None) {
            "A dash means that the test’s theory fails here; the rest are rough."
        } else {
            "All three are large-sample approximations."
        };
        let shown_null = Rounded::from_typed(null)
            .unwrap_or_else(|| round_parameter(context, index, null, figure.x.interval.get_width() / 3000.0, &[]));
        pane.sentence = format!(
            "Could {symbol} be {}? A small p-value says that these data would then be surprising. {caveat}",
            shown_null.format_text()
        );
        pane.figures.push(create_plot("tests", "", figure).on_point(move_null_value));
        pane.details.push(build_table(statistics, parameter.regularity, context.scenario.level));
        Some(())
    }
}

fn parse_null_value(context: &ViewContext, text: &str) -> Result<Action, ActionError> {
    if let Some(index) = context.scenario.get_focus().filter(|_| !text.trim().is_empty()) {
        PartialParams::default().with_parsed_value(&*context.scenario.model, index, text)?;
    }
    Ok(Action::ApplySetting { name: NULL_VALUE.name, text: text.into() })
}

fn move_null_value(context: &ViewContext, (value, _): Point) -> Action {
    let index = context.scenario.get_focus().unwrap_or(0);
    let rounded = round_to_resolution(value, context.plot_cache.get_frame(index).get_width() / 100.0);
    Action::SetViewSetting(
        &NULL_VALUE,
        context.scenario.model.get_parameters()[index].domain.get_allowed_interval().clamp(rounded),
    )
}

fn build_table(statistics: [Option<f64>; 3], regularity: Regularity, level: f64) -> NodeBuilder {
    // In floating point, 1 − 0.95 exceeds 0.05.
    let significance = round_to_resolution(1.0 - level, 1e-12);
    let format_cells = |statistic: f64| {
        let p_value = compute_chi_square_tail(statistic, regularity.get_degrees_of_freedom());
        let p_text = if p_value < 1e-299 && statistic.is_finite() {
            "< 10⁻²⁹⁹".into()
        } else {
            format_preserving_order(p_value, &[significance])
        };
        [format_significant(if statistic < 1e-12 { 0.0 } else { statistic }, 3), p_text]
    };
    let mut table = create_table("Three tests", &["Test", "Measures", "χ²", "p-value"]);
    for (statistic, [name, measure]) in
        statistics.into_iter().zip([["Likelihood ratio", "height"], ["Wald", "distance"], ["Score", "slope"]])
    {
        let [statistic, p_value] = statistic.map_or(["–".into(), "–".into()], format_cells);
        table.add_text_row(&[name, measure, &statistic, &p_value]);
    }
    table
}
