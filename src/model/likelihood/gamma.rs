//! The Gamma likelihood, from the mean and the mean logarithm.

use super::Information;
use super::sufficient::{Divergences, SufficientFamily, SufficientStatistics};
use crate::distribution::Distribution;
use crate::distribution::gamma::Gamma;
use crate::model::{FitError, ParameterMask, Params};
use crate::numeric::solve::find_decreasing_root;
use crate::numeric::special::{
    compute_log_ratio, compute_ratio_divergence, compute_stirling_derivative, compute_trigamma_excess,
};

impl SufficientFamily for Gamma {
    fn compute_information(&self, params: &Params) -> Information {
        let (shape, rate) = (params[0], params[1]);
        Information {
            units: [shape, rate],
            profile: compute_trigamma_excess(shape),
            conditional: shape,
            coupling: -1.0,
        }
    }

    fn compute_log_likelihood(&self, statistics: &SufficientStatistics, params: &Params) -> f64 {
        let shape = params[0];
        statistics.sample_size * self.compute_log_density(params, statistics.get_mean())
            - if shape == 1.0 { 0.0 } else { (shape - 1.0) * statistics.divergences.of_value }
    }

    fn find_maximum(
        &self,
        statistics: &SufficientStatistics,
        params: &mut Params,
        free: ParameterMask,
    ) -> Result<(), FitError> {
        let (shape, rate) = (params[0], params[1]);
        // The log of the mean less the mean of the logs.
        let (mean, jensen_gap) = (statistics.get_mean(), statistics.divergences.of_value / statistics.sample_size);
        if statistics.minimum == 0.0 && (free.contains(0) || shape != 1.0 || mean == 0.0) {
            return Err(FitError::ObservationAtZero);
        } else if free.len() == 2 && !statistics.has_variance() {
            return Err(FitError::ZeroVariance);
        }
        if free.contains(0) {
            let mut compute_score = |log_shape: f64| {
                let shape = log_shape.exp();
                compute_stirling_derivative(shape)
                    - jensen_gap
                    - if free.contains(1) { 0.0 } else { compute_log_ratio(shape / rate, mean) }
            };
            let start = if free.contains(1) { 0.5 / jensen_gap } else { rate * mean + 0.5 };
            params[0] = find_decreasing_root(&mut compute_score, start.ln(), 0.5).ok_or(FitError::NotConverged)?.exp();
        }
        if free.contains(1) {
            params[1] = params[0] / mean;
        }
        Ok(())
    }

    fn compute_divergences(&self, value: f64, mean: f64) -> Option<Divergences> {
        Some(Divergences::from_value(compute_ratio_divergence(value, mean)))
    }
}
