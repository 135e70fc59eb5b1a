//! The two estimators of a Normal's variance, one above the other.

use super::estimates::find_max_height;
use crate::inference::simulation::{EstimatorSummary, Simulation};
use crate::numeric::format::format_percent;
use crate::numeric::{Histogram, Interval};
use crate::plot::{Figure, Role, THICK, Ticks};
use crate::ui::context::ViewContext;
use crate::ui::views::Pane;

/// The bars of a histogram as a density.
fn list_density_bars(histogram: &Histogram) -> Vec<(Interval, f64)> {
    histogram.list_fractions(1).into_iter().map(|(bin, fraction)| (bin, fraction / bin.get_width())).collect()
}

/// Gives the caption.
pub fn add_variances(context: &ViewContext, pane: &mut Pane, simulation: &Simulation) -> String {
    let Some(variances) = &simulation.variances else {
        return context.translate_symbols("To compare estimates of σ², each sample needs two draws or more, and σ must not be marked known in Settings.");
    };
    let is_mean_known = !context.free.contains(0);
    let (truth, n) = (simulation.experiment.true_params[1].powi(2), simulation.experiment.sample_size as f64);
    let mut figure = Figure::new(
        variances.biased.histogram.interval,
        &context.translate_symbols("estimate of the variance σ²"),
        Interval::new(0.0, 2.0),
        "fraction of samples",
    );
    figure.y.ticks = Ticks::Named(vec![(1.4, "÷ n".into()), (0.4, "÷ (n−1)".into())]);
    let theories = if is_mean_known { [1.0, n / (n - 1.0)] } else { [(n - 1.0) / n, 1.0] };
    let max_height = 1.25 * find_max_height(&list_density_bars(&variances.biased.histogram));
    for (EstimatorSummary { histogram, moments }, (baseline, role, theory)) in [&variances.biased, &variances.unbiased]
        .into_iter()
        .zip([(1.0, Role::Estimate, theories[0]), (0.0, Role::Candidate, theories[1])])
    {
        if moments.count > 0 {
            let bars = figure.add_bars(role, 0.4, &list_density_bars(histogram), 0.06);
            bars.points.iter_mut().for_each(|point| point.1 = baseline + point.1 / max_height);
            figure.add_line(role, THICK, &[(moments.mean, baseline), (moments.mean, baseline + 0.9)]);
            let mut label = format!("mean: {}", format_percent(moments.mean / truth));
            if !context.is_narrow() {
                label += &format!(" of the truth (theory {})", format_percent(theory));
            }
            figure.add_label(role, &[moments.mean, truth].map(|x| (x, baseline + 0.8)), &label);
        }
    }
    figure.add_marker(Role::Truth, truth, "truth");
    pane.add_plot("variances", figure);
    let fraction = format_percent(variances.biased.moments.mean / truth);
    let lesson = context.translate_symbols(match is_mean_known {
        _ if variances.biased.moments.count == 0 => {
            return context.translate_symbols("Each gives two estimates of σ².");
        }
        true => "With μ known it is unbiased, and dividing by n − 1 overshoots.",
        false => "It falls short in the long run, because points lie nearer their own mean than the true one.",
    });
    format!("The MLE, which divides by n, averages ≈ {fraction} of the truth. {lesson}")
}
