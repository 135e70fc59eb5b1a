//! The likelihood times the priors, and its mode: the MAP estimate, in the parameters as shown, with no Jacobian.

use super::Objective;
use super::prior::{Prior, PriorFamily, Priors};
use crate::model::{FitError, ParameterMask, Params};
use crate::numeric::solve::maximize_scalar;
use crate::numeric::{Interval, sort_values};
use crate::optimize::Yielder;

/// How many of the best local maxima on a grid are refined.
const MAX_STARTS: usize = 3;
const MAX_EXACT_SEARCH_SIZE: usize = 2000;

#[derive(Clone, Copy, PartialEq)]
pub enum SearchScope {
    /// For the maximum nearest to the starting values.
    Local,
    Global,
}

#[derive(Clone, Copy)]
pub struct Posterior<'a> {
    pub objective: Objective<'a>,
    pub priors: &'a Priors,
}

impl Posterior<'_> {
    pub(super) fn find_prior(&self, index: usize) -> Option<Prior> {
        self.priors.find_for_parameter(self.objective.model, index)
    }

    pub fn compute_log_prior(&self, params: &Params) -> f64 {
        self.objective
            .free
            .filter_map(|index| Some(self.find_prior(index)?.compute_log_density(params[index])))
            .fold(0.0, |sum, log_density| sum + log_density)
    }

    /// The sketch, unless the data themselves are quick to search. A sketch has false maxima where a known scale is
    /// smaller than the gaps between its points.
    pub fn to_global_search(self) -> Self {
        let is_small = self.objective.free.len() == 1 && self.objective.sample_size <= MAX_EXACT_SEARCH_SIZE;
        if is_small { self } else { Posterior { objective: self.objective.to_approximate(), ..self } }
    }

    pub fn find_mode(&self, start: &Params) -> Result<Params, FitError> {
        let (mut params, objective) = (start.clone(), self.objective);
        if objective.sample_size == 0 && { objective.free }.any(|index| self.find_prior(index).is_none()) {
            return Err(FitError::NoObservations);
        }
        let global = self.to_global_search();
        let mut log_posterior = global.find_maximum(&mut params, objective.free, SearchScope::Global)?;
        if objective.likelihood.has_approximation() && objective.precision != global.objective.precision {
            log_posterior = self.find_maximum(&mut params, objective.free, SearchScope::Local)?;
        }
        // A search that ran towards an open end of 0 has found a plateau or a pole, and not a mode.
        let is_unbounded_at_zero = |index: usize| {
            let (domain, mut lower) = (objective.get_domain(index), params.clone());
            lower[index] /= 2.0;
            let compute_log_posterior = |params: &Params| {
                objective.to_approximate().compute_log_likelihood(params) + self.compute_log_prior(params)
            };
            domain.get_allowed_interval() != domain.get_closure()
                && self.find_prior(index).is_some()
                && compute_log_posterior(&lower) > compute_log_posterior(&params) - 1e-9
        };
        let has_no_mode = |index: usize| params[index].is_nan() || is_unbounded_at_zero(index);
        if log_posterior > f64::NEG_INFINITY && { objective.free }.any(has_no_mode) {
            Err(FitError::NoPosteriorMode)
        } else if log_posterior == f64::NEG_INFINITY {
            Err(FitError::PriorExcludesData)
        } else {
            Ok(params)
        }
    }

    /// The maximum log-posterior, up to a constant, over `free`.
    pub fn find_maximum(&self, params: &mut Params, free: ParameterMask, scope: SearchScope) -> Result<f64, FitError> {
        let objective = Objective { free, ..self.objective };
        let sigma_index = objective.model.count_coefficients();
        if objective.sample_size == 0 {
            return self.maximize_priors(params, free);
        }
        let log_likelihood = match { free }.find(|&index| self.find_prior(index).is_some()) {
            None => objective.find_maximum(params)?,
            Some(_) if objective.likelihood.has_local_search() => {
                let has_corner =
                    |&index: &usize| self.find_prior(index).is_some_and(|prior| prior.family == PriorFamily::Laplace);
                return match { free }.find(has_corner) {
                    Some(index) => self.maximize_along(params, free, index, scope),
                    None => self.maximize_smoothly(params, free, scope),
                };
            }
            Some(first) if first >= sigma_index => return self.maximize_along(params, free, first, scope),
            // The weight of the penalties against the squared residuals depends on σ.
            Some(_) if free.contains(sigma_index) => return self.maximize_along(params, free, sigma_index, scope),
            Some(first) => {
                let penalty = |index| Some(self.find_prior(index)?.to_penalty(index));
                match objective.likelihood.maximize_penalized(
                    params,
                    free,
                    &free.filter_map(penalty).collect::<Vec<_>>(),
                ) {
                    Some(result) => result?,
                    None => return self.maximize_along(params, free, first, scope),
                }
            }
        };
        Ok((log_likelihood + self.compute_log_prior(params)).max(f64::NEG_INFINITY))
    }

    /// With no data the parameters are independent, so each takes one scalar search. Nested searches would cost
    /// time exponential in the size of `free`.
    fn maximize_priors(&self, params: &mut Params, free: ParameterMask) -> Result<f64, FitError> {
        for index in free.filter(|&index| self.find_prior(index).is_some()) {
            let free = ParameterMask::NONE.with_index(index);
            Posterior { objective: Objective { free, ..self.objective }, ..*self }.maximize_along(
                params,
                free,
                index,
                SearchScope::Global,
            )?;
        }
        Ok(self.compute_log_prior(params).max(f64::NEG_INFINITY))
    }

    /// The maximisers of the likelihood and of the prior. The posterior mode is at one of them or between them.
    fn list_landmarks(&self, params: &Params, free: ParameterMask, index: usize) -> Result<Vec<f64>, FitError> {
        let objective = Objective { free, ..self.objective };
        let mut mle = params.clone();
        let fit_result = objective.find_maximum(&mut mle);
        let mut landmarks = vec![mle[index]];
        if let Some(prior) = self.find_prior(index) {
            landmarks.push(prior.get_center());
        } else {
            // σ, without a prior of its own, lies between its values for free and for fully shrunk fits.
            let mut shrunk = objective;
            for (other, prior) in free.filter_map(|other| Some((other, self.find_prior(other)?))) {
                (mle[other], shrunk) = (prior.get_center(), shrunk.with_fixed_parameter(other));
            }
            shrunk.find_maximum(&mut mle)?;
            landmarks.push(mle[index]);
            if fit_result.is_err() {
                // Either the coefficients are not identified, which the prior remedies, or they fit exactly.
                landmarks[0] = 1e-3 * mle[index];
                let compute_log_posterior = |factor: f64| {
                    let mut params = mle.clone();
                    params[index] *= factor;
                    self.find_maximum(&mut params, free.without_index(index), SearchScope::Global)
                };
                if compute_log_posterior(1e-8)? > compute_log_posterior(1e-6)? {
                    return Err(FitError::NoPosteriorMode);
                }
            }
        }
        if index == 0 && objective.sample_size > 0 {
            landmarks.extend(self.find_local_maxima(&mle)?);
            // A prior on the second parameter can hold it where the first has other maxima.
            if let Some(prior) = self.find_prior(1).filter(|_| free.contains(1)) {
                mle[1] = objective.get_domain(1).get_allowed_interval().clamp(prior.get_center());
                landmarks.extend(self.find_local_maxima(&mle).unwrap_or_default());
            }
        }
        Ok(landmarks)
    }

    /// Where the posterior has its notable local maxima in the first parameter, with the others at `params`. Empty
    /// unless that parameter has a prior and its likelihood can have several maxima.
    pub fn find_local_maxima(&self, params: &Params) -> Result<Vec<f64>, FitError> {
        let Some(prior) = self.find_prior(0) else { return Ok(Vec::new()) };
        let (penalty, options) = (Some(prior.to_penalty(0)), self.objective.get_fit_options(Yielder::NEVER));
        let maxima = self.objective.likelihood.find_local_maxima(params, penalty, &options).wait_for_result()?;
        Ok(maxima.into_iter().map(|(location, _)| location).collect())
    }

    /// Searches along one parameter, maximising over the rest of `free` at each trial.
    fn maximize_along(
        &self,
        params: &mut Params,
        free: ParameterMask,
        index: usize,
        scope: SearchScope,
    ) -> Result<f64, FitError> {
        let domain = self.objective.get_domain(index);
        let landmarks =
            if scope == SearchScope::Local { vec![params[index]] } else { self.list_landmarks(params, free, index)? };
        let start = params.clone();
        let (mut best, mut failure) = (f64::NEG_INFINITY, None);
        let mut evaluate_trial = |value: f64, margin: f64| {
            let mut trial = self.objective.clamp_parameter(&start, index, value);
            let log_posterior = self.find_maximum(&mut trial, free.without_index(index), scope);
            let log_posterior = log_posterior.inspect_err(|error| failure = Some(*error)).unwrap_or(f64::NEG_INFINITY);
            if log_posterior > best || log_posterior >= best - margin * (1.0 + best.abs()) {
                (best, *params) = (log_posterior, trial);
            }
            log_posterior
        };
        let mut coordinates: Vec<f64> = landmarks
            .iter()
            .map(|&value| domain.to_unconstrained(domain.get_allowed_interval().clamp(value)))
            .collect();
        coordinates.retain(|coordinate| coordinate.is_finite());
        let range = Interval::from_values(&coordinates);
        let mut step = range.get_width() / 16.0;
        if step > 0.0 {
            coordinates.extend(range.list_steps(8));
        } else {
            coordinates.push(0.0);
            coordinates.truncate(1);
            let spread = self.find_prior(index).map_or(f64::INFINITY, |prior| prior.get_spread());
            step = spread.min(self.objective.estimate_error_scale(&start, index))
                / domain.compute_jacobian(domain.to_constrained(coordinates[0]));
        }
        let mut evaluate_coordinate = |coordinate: f64| evaluate_trial(domain.to_constrained(coordinate), 0.0);
        sort_values(&mut coordinates);
        coordinates.dedup();
        let values: Vec<f64> = coordinates.iter().map(|&coordinate| evaluate_coordinate(coordinate)).collect();
        // The likelihood and the prior can each make a maximum, and the grid does not show which is higher.
        let mut is_start: Vec<bool> = (0..values.len())
            .map(|node| {
                values[node.saturating_sub(1)..values.len().min(node + 2)].iter().all(|&value| value <= values[node])
            })
            .collect();
        for rank in 0..MAX_STARTS {
            let starts = (0..values.len()).filter(|&position| is_start[position]);
            let Some(position) =
                starts.reduce(|best, position| if values[position] > values[best] { position } else { best })
            else {
                break;
            };
            is_start[position] = false;
            if maximize_scalar(&mut evaluate_coordinate, coordinates[position], step).is_none() && rank == 0 {
                return Err(FitError::NoPosteriorMode);
            }
        }
        // A search only approaches a corner or a boundary, so those are evaluated exactly.
        let ends =
            [domain.get_closure().low, 1.0].into_iter().filter(|&end| domain.contains(end) && domain.is_boundary(end));
        for value in landmarks.into_iter().chain(ends.filter(|end| end.abs() <= 1.0)) {
            evaluate_trial(value, 1e-14);
        }
        failure.map_or(Ok(best), |error| {
            Err(if error == FitError::NotConverged { error } else { FitError::NoPosteriorMode })
        })
    }
}
