//! The Binomial likelihood, from the mean.

use super::Information;
use super::sufficient::{Divergences, SufficientFamily, SufficientStatistics};
use super::{FastPath, Likelihood, sufficient};
use crate::distribution::binomial::{self, Binomial};
use crate::model::{FitError, ParameterMask, Params};

struct KnownTrials {
    trials: f64,
}

impl FastPath for Binomial {
    fn create_likelihood(&self, params: &Params) -> Box<dyn Likelihood> {
        sufficient::create_likelihood(Box::new(KnownTrials { trials: params[1] }))
    }

    fn compute_information(&self, params: &Params) -> Information {
        KnownTrials { trials: params[1] }.compute_information(params)
    }
}

impl SufficientFamily for KnownTrials {
    fn compute_information(&self, params: &Params) -> Information {
        Information::from_standard_error((params[0] * (1.0 - params[0]) / self.trials).sqrt())
    }

    fn compute_log_likelihood(&self, statistics: &SufficientStatistics, params: &Params) -> f64 {
        let (p, trials) = (params[0], params[1]);
        let mean_divergence =
            binomial::compute_divergence(statistics.get_mean(), trials * p, trials * (1.0 - p), trials);
        statistics.constant - statistics.divergences.of_value - statistics.sample_size * mean_divergence
    }

    fn find_maximum(
        &self,
        statistics: &SufficientStatistics,
        params: &mut Params,
        _: ParameterMask,
    ) -> Result<(), FitError> {
        params[0] = statistics.get_mean() / self.trials;
        Ok(())
    }

    fn compute_divergences(&self, value: f64, mean: f64) -> Option<Divergences> {
        Some(Divergences::from_value(binomial::compute_divergence(value, mean, self.trials - mean, self.trials)))
    }

    fn compute_constant(&self, value: f64) -> f64 {
        binomial::compute_saturated_log_density(value, self.trials)
    }
}
