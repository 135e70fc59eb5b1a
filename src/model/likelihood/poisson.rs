//! The Poisson likelihood, from the mean.

use super::Information;
use super::sufficient::{Divergences, SufficientFamily, SufficientStatistics};
use crate::distribution::poisson::{self, Poisson};
use crate::model::{FitError, ParameterMask, Params};

impl SufficientFamily for Poisson {
    fn compute_information(&self, params: &Params) -> Information {
        Information::from_standard_error(params[0].sqrt())
    }

    fn compute_log_likelihood(&self, statistics: &SufficientStatistics, params: &Params) -> f64 {
        let mean_divergence = poisson::compute_divergence(statistics.get_mean(), params[0]);
        statistics.constant - statistics.divergences.of_value - statistics.sample_size * mean_divergence
    }

    fn find_maximum(
        &self,
        statistics: &SufficientStatistics,
        params: &mut Params,
        _: ParameterMask,
    ) -> Result<(), FitError> {
        params[0] = statistics.get_mean();
        Ok(())
    }

    fn compute_divergences(&self, value: f64, mean: f64) -> Option<Divergences> {
        Some(Divergences::from_value(poisson::compute_divergence(value, mean)))
    }

    fn compute_constant(&self, value: f64) -> f64 {
        poisson::compute_saturated_log_density(value)
    }
}
