//! The Bernoulli likelihood, from the number of successes.

use super::Information;
use super::sufficient::{SufficientFamily, SufficientStatistics};
use crate::distribution::bernoulli::Bernoulli;
use crate::model::{FitError, ParameterMask, Params};
use crate::numeric::special::compute_xlogy;

impl SufficientFamily for Bernoulli {
    fn compute_information(&self, params: &Params) -> Information {
        Information::from_standard_error((params[0] * (1.0 - params[0])).sqrt())
    }

    fn compute_log_likelihood(&self, statistics: &SufficientStatistics, params: &Params) -> f64 {
        let success_count = (statistics.sample_size * statistics.get_mean()).round();
        compute_xlogy(success_count, params[0]) + compute_xlogy(statistics.sample_size - success_count, 1.0 - params[0])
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
}
