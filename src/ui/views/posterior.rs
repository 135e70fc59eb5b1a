//! A prior on one parameter, and what the data make of it.

use super::prior_controls::list_prior_controls;
use super::{Activity, Frame, Pane, View, ViewInfo};
use crate::inference::posterior::{Posterior, SearchScope};
use crate::inference::prior::{Prior, Priors};
use crate::inference::{SearchLog, SearchMemo};
use crate::numeric::Interval;
use crate::numeric::curve::sample_curve;
use crate::numeric::format::format_percent;
use crate::numeric::solve::{Function, Point};
use crate::plot::{Figure, MEDIUM, Role, THICK, interpolate_height, map_heights};
use crate::session::{SampleVersion, Session};
use crate::state::Action;
use crate::ui::context::ViewContext;
use crate::ui::number_text::{format_interval, format_parameter};

pub const INFO: ViewInfo =
    ViewInfo { name: "posterior", label: "Posterior", title: "Prior × likelihood ∝ posterior" };

#[derive(PartialEq)]
struct CurvesKey {
    version: SampleVersion,
    index: usize,
    frame: Interval,
    level: f64,
    priors: Priors,
}

/// Each curve has its maximum at 1.
#[derive(Default)]
struct Curves {
    frame: Interval,
    prior: Vec<Point>,
    likelihood: Vec<Point>,
    posterior: Vec<Point>,
    credible_interval: Option<Interval>,
}

#[derive(Default)]
pub struct PosteriorView {
    curves: SearchMemo<CurvesKey, Curves>,
}

fn compute_relative_curve(function: Function, frame: Interval, landmarks: &[f64]) -> Vec<Point> {
    let positions = [&frame.with_padding(-0.01).list_steps(12), landmarks].concat();
    let maximum = Interval::from_values(&positions.into_iter().map(&mut *function).collect::<Vec<_>>()).high;
    let curve = sample_curve(function, frame, landmarks, &|log| [(log - maximum).exp(); 2]);
    let maximum = curve.iter().fold(maximum, |maximum, point| maximum.max(point.1));
    map_heights(&curve, &|log| (log - maximum).exp())
}

fn compute_curves(session: &Session, log: &SearchLog, index: usize, likelihood_frame: Interval) -> Curves {
    let Session { fitted_model, scenario, .. } = session;
    let (objective, priors, reference) = (
        fitted_model.get_objective().to_approximate().with_log(log),
        &scenario.priors,
        fitted_model.get_reference_params(),
    );
    let (prior, mode, domain) = (
        priors.find_for_parameter(&*scenario.model, index),
        session.compute_map_estimate(),
        objective.get_domain(index),
    );
    // The prior's centre is in view, but a weak prior's tails would leave no room for the likelihood.
    let get_prior_frame = |prior: Prior| {
        Interval::from_center(prior.get_center(), (3.0 * prior.get_spread()).min(likelihood_frame.get_width() / 2.0))
    };
    let credible_interval = fitted_model.compute_credible_interval(priors, scenario.level);
    let frame = likelihood_frame
        .union(prior.map_or(Interval::EMPTY, get_prior_frame))
        .clamp_to(domain.get_closure())
        .to_drawable();
    let frame =
        frame.union(credible_interval.unwrap_or(Interval::EMPTY).with_padding(0.03)).clamp_to(domain.get_closure());
    let (start, posterior, has_data) =
        (mode.as_ref().unwrap_or(reference), Posterior { objective, priors }, fitted_model.sample_size > 0);
    let mut landmarks = vec![start[index], reference[index], prior.map_or(f64::NAN, |prior| prior.get_center())];
    if index == 0 && has_data {
        landmarks.extend(posterior.find_local_maxima(start).unwrap_or_default());
    }
    landmarks.iter_mut().for_each(|value| *value = frame.clamp(*value));
    // A regression's noise stays at its MAP value, which spares a search at every point.
    let noise_index = if scenario.model.has_predictors() { scenario.model.count_coefficients() } else { index };
    let profiled = fitted_model.free.without_index(index).without_index(noise_index);
    let mut compute_log_posterior = |value: f64| {
        let mut params = start.with_value(index, domain.get_allowed_interval().clamp(value));
        posterior.find_maximum(&mut params, profiled, SearchScope::Local).unwrap_or(f64::NAN)
    };
    let mut curves = Curves { frame, credible_interval, ..Curves::default() };
    curves.prior = compute_relative_curve(
        &mut |value| prior.map_or(0.0, |prior| prior.compute_log_density(value)),
        frame,
        &landmarks,
    );
    if has_data {
        curves.likelihood =
            compute_relative_curve(&mut |value| objective.compute_profile(reference, index, value), frame, &landmarks);
    }
    if has_data && mode.is_some() {
        curves.posterior = compute_relative_curve(&mut compute_log_posterior, frame, &landmarks);
    }
    curves
}

fn build_figure(context: &ViewContext, index: usize, curves: &Curves) -> Figure {
    let label = context.format_parameter_label(index);
    let mut figure = Figure::new(curves.frame, &label, Interval::new(0.0, 1.25), "each curve scaled to a peak of 1");
    if let Some(interval) = curves.credible_interval {
        figure.add_shading(Role::Posterior, 0.13, &curves.posterior, interval, 0.0);
    }
    let lines = [
        (&curves.prior, Role::Prior, MEDIUM, 0.08, "prior"),
        (&curves.likelihood, Role::Likelihood, THICK, 0.92, "likelihood"),
        (&curves.posterior, Role::Posterior, THICK, 0.15, "posterior"),
    ];
    for (curve, role, width, ..) in lines {
        figure.add_line(role, width, curve);
    }
    for (curve, role, name, value) in [
        (&curves.likelihood, Role::Estimate, "MLE", context.get_estimate().map(|estimate| estimate.params[index])),
        (&curves.posterior, Role::Posterior, "MAP", context.compute_map_estimate().map(|params| params[index])),
    ] {
        if let Some(value) = value.filter(|_| !curve.is_empty()) {
            let peak = (value, interpolate_height(curve, value).min(1.2));
            figure.add_vertical_line(role, 1.25, peak);
            figure.add_dot(role, 4.5, peak);
            figure.add_label(role, &[peak], &format!("{name} {}", format_parameter(context, index, value)));
        }
    }
    for (curve, role, _, label_position, name) in lines {
        figure.add_curve_label(role, curve, label_position, name);
    }
    figure
}

fn format_caption(context: &ViewContext, index: usize, credible_interval: Option<Interval>) -> Option<String> {
    let (mode, has_data) =
        (context.revealed?.fitted_model.compute_posterior_mode(&context.scenario.priors), context.sample_size > 0);
    let summary = match &mode {
        None if has_data && context.fit_error.is_some() => {
            "These data alone give no single peak. Choose a prior, which may give one."
        }
        None => {
            "Without a prior every value starts out equally plausible, and the posterior’s peak is the MLE. Choose a prior."
        }
        _ if !has_data => "This is the belief before any data. Press Estimate MLE to see the data change it.",
        Some(Err(error)) => &error.to_string(),
        Some(Ok(_)) => {
            "The posterior is the prior times the likelihood, and the MAP is its peak. Add data and the prior washes out."
        }
    };
    Some(match (credible_interval, &mode) {
        (Some(interval), Some(Ok(mode))) => format!(
            "{summary} Shaded: the {} credible interval, {}.",
            format_percent(context.scenario.level),
            format_interval(context, index, interval, mode[index], f64::NAN)
        ),
        _ if context.free.len() > 1 && has_data => format!("{summary} The other parameters are at their best."),
        _ => summary.into(),
    })
}

impl View for PosteriorView {
    fn is_applicable(&self, context: &ViewContext) -> bool {
        context.revealed.is_some() && !context.free.is_empty()
    }

    fn poll_tasks(&mut self, context: &ViewContext, frame: &Frame, _: &mut Vec<Action>) -> Activity {
        if let (Some(session), Some(index)) = (context.revealed, context.scenario.get_focus()) {
            let key = CurvesKey {
                version: context.version,
                index,
                frame: context.plot_cache.get_frame(index),
                level: context.scenario.level,
                priors: context.scenario.priors.clone(),
            };
            self.curves.poll_until(key, &frame.deadline, |log| {
                compute_curves(session, log, index, context.plot_cache.get_frame(index))
            });
        }
        Activity::from_pending(self.curves.is_pending())
    }

    fn get_companion(&self, _: &ViewContext) -> Option<&'static str> {
        None
    }

    fn build_pane(&self, context: &ViewContext, pane: &mut Pane) -> Option<()> {
        let (index, curves) = (context.scenario.get_focus()?, self.curves.get_latest_value()?);
        pane.sentence = format_caption(context, index, curves.credible_interval)?;
        pane.add_plot("posterior", build_figure(context, index, curves));
        pane.add_controls(list_prior_controls(context, index)?);
        Some(())
    }
}
