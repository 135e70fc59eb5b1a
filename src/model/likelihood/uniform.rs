//! The Uniform likelihood, from the largest value.

use super::Information;
use super::sufficient::{SufficientFamily, SufficientStatistics};
use crate::distribution::Distribution;
use crate::distribution::uniform::Uniform;
use crate::model::{FitError, ParameterMask, Params};

impl SufficientFamily for Uniform {
    fn compute_information(&self, params: &Params) -> Information {
        // A support boundary has no Fisher information. This only sets the scale of searches and plots.
        Information::from_standard_error(params[0] / 3.0)
    }

    fn compute_log_likelihood(&self, statistics: &SufficientStatistics, params: &Params) -> f64 {
        statistics.sample_size * self.compute_log_density(params, statistics.maximum)
    }

    fn find_maximum(
        &self,
        statistics: &SufficientStatistics,
        params: &mut Params,
        _: ParameterMask,
    ) -> Result<(), FitError> {
        if statistics.maximum == 0.0 {
            return Err(FitError::VanishingUpperBound);
        }
        params[0] = statistics.maximum;
        Ok(())
    }
}
