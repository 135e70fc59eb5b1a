//! The Normal likelihood, from the mean and the sum of squared deviations.

use super::Information;
use super::sufficient::{SufficientFamily, SufficientStatistics};
use crate::distribution::normal::Normal;
use crate::model::{FitError, ParameterMask, Params};
use crate::numeric::special::compute_normal_log_density;

impl SufficientFamily for Normal {
    fn compute_information(&self, params: &Params) -> Information {
        Information::from_standard_errors([params[1], params[1] / 2_f64.sqrt()])
    }

    fn compute_log_likelihood(&self, statistics: &SufficientStatistics, params: &Params) -> f64 {
        let (mu, sigma) = (params[0], params[1]);
        statistics.sample_size * compute_normal_log_density(statistics.get_mean_offset(mu), sigma)
            - 0.5 * (statistics.deviation_norm / sigma).powi(2)
    }

    fn find_maximum(
        &self,
        statistics: &SufficientStatistics,
        params: &mut Params,
        free: ParameterMask,
    ) -> Result<(), FitError> {
        if free.contains(0) {
            params[0] = statistics.get_mean();
        }
        if free.contains(1) {
            let standard_deviation = statistics.deviation_norm / statistics.sample_size.sqrt();
            params[1] = standard_deviation.hypot(statistics.get_mean_offset(params[0]));
        }
        if params[1] == 0.0 { Err(FitError::ZeroVariance) } else { Ok(()) }
    }
}
