//! The controls that choose a prior: on one parameter, or as a penalty on a polynomial's coefficients.

use super::list_focus_controls;
use crate::data::parse_number;
use crate::inference::Objective;
use crate::inference::prior::{Prior, PriorFamily};
use crate::numeric::format::{format_entry, format_short, round_to_resolution};
use crate::session::Session;
use crate::state::{Action, ActionError};
use crate::ui::context::ViewContext;
use crate::ui::controls::{create_live_field, create_segments, create_slider};
use crate::ui::node::{NodeBuilder, SliderRange};

/// The error of one observation, which a prior's strength is measured against. For a penalty it is the noise, which
/// makes a Normal prior's strength ridge regression's λ. `target` is as in [`Prior`].
fn compute_unit_error(session: &Session, target: Option<usize>) -> f64 {
    let (fitted_model, truth) = (&session.fitted_model, session.get_truth());
    let Some(index) = target else {
        let sigma_index = session.scenario.model.count_coefficients();
        let has_no_sigma = fitted_model.fit.is_err() && fitted_model.free.contains(sigma_index);
        return if has_no_sigma {
            session.get_fallback_noise()
        } else {
            truth.unwrap_or(fitted_model.get_reference_params())[sigma_index]
        };
    };
    let at_truth = truth.and_then(|truth| {
        Objective { sample_size: 1, ..fitted_model.get_objective() }.compute_asymptotic_error(truth, index)
    });
    let measured = fitted_model
        .get_estimate()
        .map(|_| fitted_model.get_resolution_scale(index) * (fitted_model.sample_size as f64).sqrt());
    at_truth.or(measured).unwrap_or(2.0)
}

/// The same for a prior with this `mode`. Beta and Gamma priors are measured there, which gives the conjugate counts.
fn compute_prior_unit(session: &Session, target: Option<usize>, family: PriorFamily, mode: f64) -> f64 {
    let objective = Objective { sample_size: 1, ..session.fitted_model.get_objective() };
    let compute_at_mode = |index: usize| {
        objective.compute_asymptotic_error(&session.fitted_model.get_reference_params().with_value(index, mode), index)
    };
    let at_mode = target.filter(|_| matches!(family, PriorFamily::Beta | PriorFamily::Gamma)).and_then(compute_at_mode);
    at_mode.unwrap_or_else(|| compute_unit_error(session, target))
}

fn create_prior(session: &Session, target: Option<usize>, family: PriorFamily, center: f64, strength: f64) -> Prior {
    let prior =
        Prior::from_strength(target, family, center, strength, compute_prior_unit(session, target, family, center));
    // Unscaled, a high power of x needs so small a coefficient that no penalty would reach it.
    Prior { predictor_scale: if target.is_some() { 1.0 } else { session.get_predictor_scale() }, ..prior }
}

fn create_default_prior(session: &Session, target: Option<usize>, family: PriorFamily) -> Prior {
    let (scenario, unit) = (&session.scenario, compute_unit_error(session, target));
    let domain = scenario.model.get_parameters()[target.unwrap_or(0)].domain;
    let (is_signed, reference) = (
        domain.get_closure().low < 0.0,
        session.fitted_model.get_reference_params()[scenario.get_focus().unwrap_or(0)],
    );
    let center = match () {
        _ if domain.is_probability() => 0.5,
        _ if is_signed && (scenario.model.has_predictors() || scenario.is_sampled()) => 0.0,
        _ => round_to_resolution(
            if is_signed { reference } else { reference.max(1e-3 * unit) },
            3.0 * unit.min(reference.abs() / 3.0 + 1e-3 * unit),
        ),
    };
    let strength = if target.is_some() {
        2.0
    } else {
        scenario.priors.get_prior(None).map_or(0.03, |penalty| penalty.compute_strength(unit))
    };
    create_prior(session, target, family, center, strength)
}

fn create_action(context: &ViewContext, target: Option<usize>, prior: Option<Prior>) -> Result<Action, ActionError> {
    Ok(Action::SetPrior {
        target,
        prior: prior.map(|prior| prior.validate_for_model(&*context.scenario.model)).transpose()?,
    })
}

/// The empty value of `segments` means no prior.
fn attach_family_handler(segments: NodeBuilder, target: Option<usize>) -> NodeBuilder {
    segments.on_text(move |context, name| {
        let family = Some(name).filter(|name| !name.is_empty()).map(PriorFamily::from_name).transpose()?;
        create_action(
            context,
            target,
            context.revealed.zip(family).map(|(session, family)| create_default_prior(session, target, family)),
        )
    })
}

/// The slider's number is the strength's power of ten.
fn attach_strength_handler(slider: NodeBuilder, target: Option<usize>) -> NodeBuilder {
    slider.on_number(move |context, power| {
        let (session, previous) = (context.revealed?, context.scenario.priors.get_prior(target)?);
        Some(create_action(
            context,
            target,
            Some(create_prior(session, target, previous.family, previous.get_center(), 10_f64.powf(power))),
        ))
    })
}

fn create_strength_range(strength: f64, min: f64) -> SliderRange {
    SliderRange { value: strength.log10().clamp(min, 3.0), min, max: 3.0, step: 0.05 }
}

pub fn list_penalty_controls(context: &ViewContext, degree_index: usize) -> Option<Vec<NodeBuilder>> {
    let (degree, penalty) = (context.scenario.params[degree_index], context.scenario.priors.get_prior(None));
    let degree_slider = create_slider(
        "degree",
        "Degree",
        SliderRange { value: degree, min: 0.0, max: 9.0, step: 1.0 },
        &format_short(degree),
    )
    .on_number(move |_, degree| Action::SetFixedValue { index: degree_index, value: degree.round() });
    let chosen = penalty.map_or("", |penalty| penalty.family.get_name());
    let families =
        create_segments("family:all", "Penalty", chosen, &["", "normal", "laplace"], &["No penalty", "Ridge", "Lasso"])
            .with_class("unlabelled");
    let mut controls = vec![degree_slider, attach_family_handler(families, None)];
    if let Some(penalty) = penalty {
        let strength = penalty.compute_strength(compute_unit_error(context.revealed?, None));
        let slider = create_slider(
            "strength:all",
            "Penalty strength",
            create_strength_range(strength, -8.0),
            &format_short(round_to_resolution(strength, strength / 10.0)),
        );
        controls.push(attach_strength_handler(slider, None));
    }
    Some(controls)
}

pub fn list_prior_controls(context: &ViewContext, index: usize) -> Option<Vec<NodeBuilder>> {
    let (scenario, target, mut controls) = (context.scenario, Some(index), list_focus_controls(context));
    let (parameter, prior) = (&scenario.model.get_parameters()[index], scenario.priors.get_prior(target));
    let has_only_penalty = prior.is_none() && scenario.priors.find_for_parameter(&*scenario.model, index).is_some();
    let (label, chosen) =
        (format!("Prior on {}", context.get_symbol(index)), prior.map_or("", |prior| prior.family.get_name()));
    let mut families =
        create_segments("family", &label, chosen, &[""], &[if has_only_penalty { "Penalty" } else { "Flat" }]);
    for family in PriorFamily::ALL.into_iter().filter(|family| family.supports_domain(parameter.domain)) {
        families.add_option(family.get_name(), family.get_title());
    }
    controls.push(attach_family_handler(families.with_class("unlabelled"), target));
    let Some(prior) = prior else { return Some(controls) };
    for (position, label) in prior.family.get_hyperparameter_names().into_iter().enumerate() {
        // Refused text belongs to one prior, so each has its own fields.
        let name = format!("prior:{}:{chosen}:{position}", parameter.name);
        controls.push(create_live_field(&name, label, &format_entry(prior.hyperparameters[position])).on_text(
            move |context, text| {
                let (value, mut prior) = (parse_number(text)?, context.scenario.priors.get_prior(target).copied());
                prior.iter_mut().for_each(|prior| prior.hyperparameters[position] = value);
                create_action(context, target, prior)
            },
        ));
    }
    let strength =
        prior.compute_strength(compute_prior_unit(context.revealed?, target, prior.family, prior.get_interior_mode()));
    // A mode at an end of the domain leaves a remainder of the order of its offset from that end.
    let strength = if strength > 1e-9 { strength } else { 0.0 };
    let note = format!("≈ {} observations", format_short(round_to_resolution(strength, strength / 10.0)));
    controls.push(attach_strength_handler(
        create_slider("strength", "Strength", create_strength_range(strength, -1.0), &note),
        target,
    ));
    Some(controls)
}
