//! The log-likelihood of the guess and of the candidates.

use super::Session;
use crate::inference::Objective;
use crate::model::{LinearPredictor, Params};
use crate::state::PartialParams;

#[derive(Clone)]
pub struct ScoredParams {
    pub params: Params,
    pub log_likelihood: f64,
    pub linear_predictor: LinearPredictor,
}

impl Session {
    pub(super) fn score_guess(&mut self) {
        self.guess = self.scenario.get_free_guess().map(|guess| self.score_params(&guess));
    }

    pub(super) fn score_candidates(&mut self) {
        self.candidates =
            self.scenario.candidates.iter().map(|candidate| self.score_params(&candidate.values)).collect();
    }

    pub fn score_estimate(&self) -> Option<ScoredParams> {
        self.get_estimate().map(|estimate| self.attach_predictor(estimate.params.clone(), estimate.log_likelihood))
    }

    pub fn attach_predictor(&self, params: Params, log_likelihood: f64) -> ScoredParams {
        ScoredParams { linear_predictor: self.fitted_model.create_linear_predictor(&params), params, log_likelihood }
    }

    /// A free parameter that `values` leaves out takes its best value for those that it names.
    pub fn score_params(&self, values: &PartialParams) -> ScoredParams {
        let (objective, given_params) =
            (self.get_objective(), values.apply_to(self.fitted_model.get_reference_params()));
        let mut params = given_params.clone();
        let unnamed = Objective { free: objective.free.without_mask(values.named), ..objective };
        let (params, log_likelihood) = match unnamed.find_maximum(&mut params) {
            Ok(log_likelihood) if params.iter().all(|value| value.is_finite()) => (params, log_likelihood),
            _ => (given_params.clone(), objective.compute_log_likelihood(&given_params)),
        };
        // An approximation gets differences right, so it is measured from the exact maximum.
        let is_approximated =
            objective.precision != self.fitted_model.precision && objective.likelihood.has_approximation();
        let offset = self
            .get_estimate()
            .filter(|_| is_approximated)
            .map_or(0.0, |estimate| estimate.log_likelihood - objective.compute_log_likelihood(&estimate.params));
        self.attach_predictor(params, log_likelihood + offset)
    }
}
