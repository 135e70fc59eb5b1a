//! Why logs: the plain floating-point product really reaches 0, while the sum of logs carries on.

use super::{Pane, View, ViewInfo};
use crate::inference::expansion::iterate_observation_rows;
use crate::numeric::Interval;
use crate::numeric::format::{format_from_log, format_integer, format_log_value, format_quantity, format_significant};
use crate::plot::{Figure, MEDIUM, Role, THIN, Ticks};
use crate::session::ScoredParams;
use crate::state::{ValueFormat, ViewSetting};
use crate::ui::context::ViewContext;
use crate::ui::controls::create_slider;
use crate::ui::node::SliderRange;
use crate::ui::terms::compute_log_term;

const MAX_FACTORS: usize = 5000;

pub const INFO: ViewInfo = ViewInfo { name: "underflow", label: "Why logs?", title: "Why take logs?" };

pub const FACTOR_COUNT: ViewSetting = ViewSetting {
    name: "factors",
    format: ValueFormat::Whole { min: 1, max: MAX_FACTORS },
    default: Some(100.0),
    reset_triggers: &[],
};

#[derive(Default)]
pub struct UnderflowView;

#[derive(Clone, Copy)]
struct Totals {
    log_sum: f64,
    product: f64,
}

/// The totals after each number of factors, and the first number at which the product is 1,000 times out.
fn accumulate_factors(
    context: &ViewContext,
    scored: &ScoredParams,
    min_count: usize,
) -> Option<(Vec<Totals>, Option<usize>)> {
    let (mut latest, mut failure_count) = (Totals { log_sum: 0.0, product: 1.0 }, None);
    let (mut totals, mut factors) = (vec![latest], Vec::<Totals>::new());
    // A short sample is used again and again.
    let mut rows = iterate_observation_rows(context.sample.get_observations()).cycle();
    while totals.len()
        <= failure_count.map_or(MAX_FACTORS, |count: usize| (count * 5 / 4).max(min_count).clamp(20, MAX_FACTORS))
    {
        let row = rows.next()?;
        if row == factors.len() {
            let log_sum = compute_log_term(context, scored, row);
            factors.push(Totals { log_sum, product: log_sum.exp() });
        }
        latest =
            Totals { log_sum: latest.log_sum + factors[row].log_sum, product: latest.product * factors[row].product };
        // Factors above a half cannot shrink the smallest numbers, so the product may stick short of 0.
        failure_count =
            failure_count.or(Some(totals.len()).filter(|_| (latest.product.ln() - latest.log_sum).abs() > 7.0));
        totals.push(latest);
    }
    latest.log_sum.is_finite().then_some((totals, failure_count))
}

fn build_figure(totals: &[Totals], failure_count: Option<usize>, factor_count: usize) -> Figure {
    let max_count = totals.len() - 1;
    let heights =
        totals.iter().fold(Interval::EMPTY, |heights, entry| heights.with_value(entry.log_sum)).with_padding(0.08);
    let mut figure =
        Figure::new(Interval::new(0.0, max_count as f64), "number of factors", heights, "log of the result");
    figure.x.ticks = Ticks::Whole;
    let mut counts: Vec<usize> = (0..=max_count).step_by(max_count / 100 + 1).chain([max_count]).collect();
    if let Some(failure_count) = failure_count {
        let index = counts.partition_point(|&count| count < failure_count);
        counts.splice(index..index, [failure_count - 1, failure_count]);
    }
    let sums: Vec<_> = counts.iter().map(|&count| (count as f64, totals[count].log_sum)).collect();
    let products: Vec<_> = counts.iter().map(|&count| (count as f64, totals[count].product.ln())).collect();
    figure.add_line(Role::Miss, 6.0, &products).with_opacity(0.45);
    figure.add_line(Role::Likelihood, MEDIUM, &sums);
    figure.add_vertical_line(Role::Muted, THIN, (factor_count as f64, f64::INFINITY));
    figure.add_curve_label(Role::Likelihood, &sums, 0.95, "sum of logs");
    figure.add_curve_label(Role::Miss, &products, 0.4, "plain product");
    figure
}

fn format_failure(count: usize, product: f64) -> String {
    let n = format_integer(count);
    match product {
        0.0 => format!("The product becomes exactly 0 at n = {n}."),
        f64::INFINITY => format!("The product becomes infinite at n = {n}."),
        _ => format!("The product sticks near {}: by n = {n} it is 1,000 times out.", format_significant(product, 3)),
    }
}

impl View for UnderflowView {
    fn is_applicable(&self, context: &ViewContext) -> bool {
        context.get_fitted_session().is_some()
    }

    fn get_companion(&self, _: &ViewContext) -> Option<&'static str> {
        None
    }

    fn build_pane(&self, context: &ViewContext, pane: &mut Pane) -> Option<()> {
        let factor_count = context.scenario.view_settings.get_integer(&FACTOR_COUNT);
        let scored = context.guess.cloned().or_else(|| context.revealed?.score_estimate());
        let Some((totals, failure_count)) =
            scored.and_then(|scored| accumulate_factors(context, &scored, factor_count))
        else {
            pane.sentence =
                "This view needs a guess under which every observation has a finite density above 0.".into();
            return Some(());
        };
        let Totals { log_sum, product } = totals[factor_count];
        pane.sentence = format!(
            "After {}{} the computer’s product is {}, and the sum of logs is ≈ {}, so L ≈ {}. {}",
            format_quantity(factor_count, "factor"),
            if factor_count > context.sample_size { " (your sample, over and over)" } else { "" },
            format_significant(product, 3),
            format_log_value(log_sum),
            format_from_log(log_sum, 3),
            failure_count.map_or("The product lasts for at least 5,000 factors here.".into(), |count| format_failure(
                count,
                totals[count].product
            )),
        );
        let range = SliderRange { value: factor_count as f64, min: 1.0, max: (totals.len() - 1) as f64, step: 1.0 };
        let slider = create_slider(FACTOR_COUNT.name, "Factors", range, &format_integer(factor_count))
            .on_view_setting(&FACTOR_COUNT);
        let figure = build_figure(&totals, failure_count, factor_count);
        pane.add_plot("underflow", figure);
        pane.add_controls(vec![slider]);
        Some(())
    }
}
