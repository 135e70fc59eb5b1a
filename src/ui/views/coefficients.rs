//! For polynomials: the coefficients of the MLE, and what ridge or lasso makes of them.

use super::prior_controls::list_penalty_controls;
use super::{Pane, View, ViewInfo};
use crate::inference::prior::{PriorFamily, Priors};
use crate::model::Params;
use crate::numeric::Interval;
use crate::numeric::format::{format_quantity, format_significant};
use crate::plot::{Figure, Role, THIN, Ticks};
use crate::ui::context::ViewContext;

pub const INFO: ViewInfo = ViewInfo { name: "coefficients", label: "Coefficients", title: "The coefficients" };

#[derive(Default)]
pub struct CoefficientsView;

impl View for CoefficientsView {
    fn is_offered(context: &ViewContext, _: &str) -> bool {
        context.scenario.model.find_degree_parameter().is_some()
    }

    fn is_applicable(&self, context: &ViewContext) -> bool {
        context.revealed.is_some() && !context.free.is_empty()
    }

    fn build_pane(&self, context: &ViewContext, pane: &mut Pane) -> Option<()> {
        let (scenario, session, degree_index) =
            (context.scenario, context.revealed?, context.scenario.model.find_degree_parameter()?);
        let (degree, penalty) = (scenario.params[degree_index] as usize, scenario.priors.get_prior(None));
        let map = context.compute_map_estimate().or_else(|| penalty.and_then(|_| session.fit_with_fixed_noise()));
        let exact_fit = session.fitted_model.fit_with_fixed_noise(&Priors::default(), session.get_fallback_noise());
        let predictor_scale = session.get_predictor_scale();
        let y_title = match predictor_scale {
            1.0 => "value (compressed scale)".into(),
            _ => format!("term at x = {} (compressed scale)", format_significant(predictor_scale, 2)),
        };
        // Sizes differ by thousands, so heights are compressed beyond ±1.
        let list_bars = |params: &Params| -> Vec<_> {
            (0..=degree)
                .map(|index| {
                    (
                        Interval::from_center(index as f64, 0.5),
                        (params[index] * predictor_scale.powi(index as i32)).asinh(),
                    )
                })
                .collect()
        };
        let mle_bars = context
            .get_estimate()
            .map(|estimate| &estimate.params)
            .or(exact_fit.as_ref())
            .map(list_bars)
            .unwrap_or_default();
        let map_bars = map.as_ref().map(list_bars).unwrap_or_default();
        let max_height =
            1.1 * mle_bars.iter().chain(&map_bars).fold(1.0, |maximum: f64, (_, height)| maximum.max(height.abs()));
        let mut figure =
            Figure::new(Interval::new(-0.6, 9.6), "coefficient", Interval::from_center(0.0, max_height), &y_title);
        figure.x.ticks = Ticks::Named((0..=degree).map(|index| (index as f64, context.get_symbol(index))).collect());
        figure.y.ticks = create_asinh_ticks(max_height);
        figure.add_horizontal_line(Role::Muted, THIN, 0.0).with_opacity(0.6);
        figure.add_bars(Role::Estimate, 0.3, &mle_bars, 0.1);
        figure.add_bars(Role::Posterior, 0.9, &map_bars, 0.3);
        let caption = match (penalty.map(|prior| prior.family), map) {
            (Some(PriorFamily::Laplace), Some(params)) => &format!(
                "Wide bars are the MLE; narrow ones the MAP. A Laplace prior adds Σ|b| to the loss, and has set {} to exactly 0.",
                format_quantity(params[1..=degree].iter().filter(|&&value| value == 0.0).count(), "coefficient")
            ),
            (Some(_), Some(_)) => {
                "Wide bars are the MLE; narrow ones the MAP. A Normal prior adds Σb² to the loss, and shrinks every coefficient but b₀."
            }
            _ => "The MLE’s coefficients. An overfitted curve needs huge ones that cancel; a penalty discourages them.",
        };
        pane.sentence = caption.into();
        pane.add_plot("coefficients", figure);
        // Beside the validation view, it shares that view's controls.
        if !pane.shown_names.contains(&super::validation::INFO.name) {
            pane.add_controls(list_penalty_controls(context, degree_index)?);
        }
        Some(())
    }
}

fn create_asinh_ticks(max_height: f64) -> Ticks {
    let sizes = (0..300)
        .step_by(1 + max_height as usize / 6)
        .map(|power| 10_f64.powi(power))
        .take_while(|size| size.asinh() < max_height);
    let values =
        sizes.flat_map(|size| [size, -size]).chain([0.0]).filter(|value| max_height < 6.0 || value.abs() != 1.0);
    Ticks::Named(values.map(|value| (value.asinh(), format_significant(value, 1))).collect())
}
