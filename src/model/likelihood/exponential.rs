//! The Exponential likelihood, from the mean.

use super::Information;
use super::sufficient::{SufficientFamily, SufficientStatistics};
use crate::distribution::Distribution;
use crate::distribution::exponential::Exponential;
use crate::model::{FitError, ParameterMask, Params};

impl SufficientFamily for Exponential {
    fn compute_information(&self, params: &Params) -> Information {
        Information::from_standard_error(params[0])
    }

    fn compute_log_likelihood(&self, statistics: &SufficientStatistics, params: &Params) -> f64 {
        statistics.sample_size * self.compute_log_density(params, statistics.get_mean())
    }

    fn find_maximum(
        &self,
        statistics: &SufficientStatistics,
        params: &mut Params,
        _: ParameterMask,
    ) -> Result<(), FitError> {
        if statistics.maximum == 0.0 {
            return Err(FitError::UnboundedRate);
        }
        params[0] = 1.0 / statistics.get_mean();
        Ok(())
    }
}
