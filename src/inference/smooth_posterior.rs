//! The posterior mode by Newton's method, for a likelihood that has no faster way.

use super::Objective;
use super::posterior::{Posterior, SearchScope};
use crate::data::Observations;
use crate::model::{FitError, FitOptions, Likelihood, ParameterMask, Params, Precision};
use crate::numeric::derivatives::Derivatives;
use crate::optimize::{Resumable, Yielder};

/// The log-posterior in the role of a log-likelihood. The priors of the free parameters must be smooth.
struct SmoothPosterior<'a>(Posterior<'a>);

impl Likelihood for SmoothPosterior<'_> {
    fn add_observations<'a>(&'a mut self, _: Observations<'a>, _: Yielder<'a>) -> Resumable<'a, ()> {
        unreachable!("a SmoothPosterior borrows a likelihood that already has its observations")
    }

    fn compute_log_likelihood(&self, params: &Params, precision: Precision) -> f64 {
        self.0.objective.likelihood.compute_log_likelihood(params, precision) + self.0.compute_log_prior(params)
    }

    fn compute_derivatives(&self, params: &Params, options: &FitOptions) -> Derivatives {
        let mut derivatives = self.0.objective.likelihood.compute_derivatives(params, options);
        derivatives.value += self.0.compute_log_prior(params);
        for (axis, index) in options.free.enumerate() {
            let Some(prior) = self.0.find_prior(index) else { continue };
            let (slope, curvature) = prior.differentiate_log_density(params[index]);
            derivatives.gradient[axis] += slope;
            derivatives.hessian[axis][axis] += curvature;
        }
        derivatives
    }

    fn has_local_search(&self) -> bool {
        true
    }
}

impl Posterior<'_> {
    /// A global search starts from the MLE and from the priors' modes too.
    pub(super) fn maximize_smoothly(
        &self,
        params: &mut Params,
        free: ParameterMask,
        scope: SearchScope,
    ) -> Result<f64, FitError> {
        let mut starts = vec![params.clone()];
        if scope == SearchScope::Global {
            let mut mle = params.clone();
            if (Objective { free, ..self.objective }).find_maximum(&mut mle).is_ok()
                && mle.iter().all(|value| value.is_finite())
            {
                starts[0] = mle;
            }
            let get_mode = |index| self.find_prior(index).map_or(starts[0][index], |prior| prior.get_interior_mode());
            starts.push(params.with_values(free, &free.map(get_mode).collect::<Vec<_>>()));
        }
        let (likelihood, mut best) = (SmoothPosterior(*self), Err(FitError::NotConverged));
        for mut start in starts {
            let outcome = Objective { free, likelihood: &likelihood, ..self.objective }.find_maximum(&mut start);
            if outcome.is_ok_and(|value| !best.is_ok_and(|best| best >= value)) {
                (best, *params) = (outcome, start);
            }
        }
        best
    }
}
