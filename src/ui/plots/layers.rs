//! What the two kinds of data plot share: the distributions to draw, and the names of the axes.

use crate::inference::prior::Priors;
use crate::model::{LinearPredictor, Params};
use crate::plot::{MEDIUM, Role, THICK, THIN, Ticks};
use crate::session::ScoredParams;
use crate::state::Part;
use crate::ui::context::ViewContext;

pub struct Layer {
    pub role: Role,
    pub label: String,
    pub params: Params,
    pub linear_predictor: LinearPredictor,
}

impl Layer {
    pub fn get_line_width(&self) -> f64 {
        match self.role {
            Role::Guess => THICK,
            Role::Candidate => THIN,
            _ => MEDIUM,
        }
    }
}

/// Back to front.
pub fn list_layers(context: &ViewContext) -> Vec<Layer> {
    let from_scored = |role, label, scored: &ScoredParams| Layer {
        role,
        label,
        params: scored.params.clone(),
        linear_predictor: scored.linear_predictor,
    };
    let candidates = context.candidates.iter().enumerate();
    let mut layers: Vec<Layer> = candidates
        .map(|(index, scored)| from_scored(Role::Candidate, context.format_candidate_name(index), scored))
        .collect();
    if let Some(session) = context.revealed {
        layers.extend(context.get_truth().map(|truth| {
            let linear_predictor = session.scenario.model.create_true_predictor(truth);
            Layer { role: Role::Truth, label: "truth".into(), params: truth.clone(), linear_predictor }
        }));
        let trace = context.overlay.trace.filter(|(trace, _)| trace.iterates.len() > 1);
        let has_prior = context.scenario.priors != Priors::default();
        let (fixed_noise_role, fixed_noise_label) =
            if has_prior { (Role::Posterior, "penalised") } else { (Role::Estimate, "exact fit") };
        for (role, label, params) in [
            (
                Role::Estimate,
                "fitted",
                session
                    .get_estimate()
                    .filter(|_| context.is_shown(Part::Estimate))
                    .map(|estimate| estimate.params.clone()),
            ),
            (fixed_noise_role, fixed_noise_label, session.fit_with_fixed_noise()),
            (Role::Posterior, "MAP", session.compute_map_estimate()),
            (Role::Text, "climb", trace.map(|(trace, method)| trace.get_current_iterate(method).params)),
        ] {
            layers.extend(
                params.map(|params| from_scored(role, label.into(), &session.attach_predictor(params, f64::NAN))),
            );
        }
    }
    layers.extend(
        context
            .guess
            .filter(|_| context.is_shown(Part::Guess))
            .map(|guess| from_scored(Role::Guess, "guess".into(), guess)),
    );
    layers
}

pub fn format_axis_title(name: &str, default_title: &str) -> String {
    if name.is_empty() { default_title.into() } else { name.chars().take(40).collect() }
}

/// Ticks at 0 and 1, in the user's words if there are any.
pub fn create_outcome_ticks(context: &ViewContext) -> Ticks {
    Ticks::Named(vec![(0.0, context.format_outcome(0)), (1.0, context.format_outcome(1))])
}
