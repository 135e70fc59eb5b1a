//! Looks for a higher maximum than the one that a local search found.

use super::Objective;
use crate::model::{Domain, FitError, Params};
use crate::optimize::Yielder;

/// A walk ends where the profile log-likelihood is this far below the maximum.
const MAX_DROP: f64 = 6.0;
const MAX_WALK_STEPS: usize = 24;
/// In a logarithm or a logit.
const MAX_BOUNDED_STEP: f64 = 0.5;
const MAX_RESTARTS: usize = 4;

impl Objective<'_> {
    /// Restarts the search from any point of a profile that is higher than the local maximum at `params`.
    pub(super) async fn restart_search(
        &self,
        params: &mut Params,
        mut maximum: f64,
        yielder: Yielder<'_>,
    ) -> Result<f64, FitError> {
        for _ in 0..MAX_RESTARTS {
            let is_attained = maximum.is_finite() && params.iter().all(|value| value.is_finite());
            let start = if is_attained { self.to_approximate().find_higher_point(params, yielder).await } else { None };
            let Some(mut start) = start else { return Ok(maximum) };
            let other_maximum = self.maximize_async(&mut start, yielder).await?;
            if other_maximum <= maximum {
                return Ok(maximum);
            }
            (*params, maximum) = (start, other_maximum);
        }
        Err(FitError::NotConverged)
    }

    /// Walks along each parameter's profile, in both directions from `params`.
    async fn find_higher_point(&self, params: &Params, yielder: Yielder<'_>) -> Option<Params> {
        let maximum = self.compute_log_likelihood(params);
        let covariance = self.likelihood.compute_covariance(params, &self.get_fit_options(yielder));
        for index in self.free {
            let domain = self.get_domain(index);
            let Some(error) = covariance.get_standard_error(index) else { continue };
            let max_step = if domain == Domain::Real { f64::INFINITY } else { MAX_BOUNDED_STEP };
            let first_step = (4.0 * error / domain.compute_jacobian(params[index])).min(max_step);
            for mut step in [-first_step, first_step] {
                let (mut point, mut coordinate) = (params.clone(), domain.to_unconstrained(params[index]));
                for _ in 0..MAX_WALK_STEPS {
                    (coordinate, step) = (coordinate + step, 1.1 * step);
                    let profile =
                        self.advance_profile(&mut point, index, domain.to_constrained(coordinate), yielder).await;
                    if profile > maximum + 1e-3 {
                        return Some(point);
                    } else if profile < maximum - MAX_DROP || profile.is_nan() {
                        break;
                    }
                }
            }
        }
        None
    }
}
