//! The Beta likelihood, from the means of ln x and ln(1 − x).

use super::Information;
use super::sufficient::{Divergences, SufficientFamily, SufficientStatistics};
use crate::distribution::Distribution;
use crate::distribution::beta::{self, Beta};
use crate::model::{FitError, ParameterMask, Params};
use crate::numeric::solve::find_decreasing_root;
use crate::numeric::special::{
    compute_log_ratio, compute_ratio_divergence, compute_stirling_derivative, compute_trigamma_excess,
};

impl SufficientFamily for Beta {
    fn compute_information(&self, params: &Params) -> Information {
        // ψ′(α) u² + ψ′(β) v² − ψ′(α + β) (u + v)², with the 1/k part of each ψ′(k) cancelled algebraically.
        let (alpha, beta) = (params[0], params[1]);
        let [alpha_excess, beta_excess, total_excess] = [alpha, beta, alpha + beta].map(compute_trigamma_excess);
        let beta_fraction = beta / (alpha + beta);
        // In the relative change of both shapes together, and the further relative change of β.
        let conditional = beta_excess - beta_fraction * beta_fraction * total_excess + alpha * beta_fraction;
        let mixed = beta_excess - beta_fraction * total_excess;
        Information {
            units: [alpha, beta],
            profile: alpha_excess + beta_excess - total_excess - mixed * mixed / conditional,
            conditional,
            coupling: mixed / conditional - 1.0,
        }
    }

    fn compute_log_likelihood(&self, statistics: &SufficientStatistics, params: &Params) -> f64 {
        statistics.sample_size * self.compute_log_density(params, statistics.get_mean())
            - (params[0] - 1.0) * statistics.divergences.of_value
            - (params[1] - 1.0) * statistics.divergences.of_complement
    }

    fn find_maximum(
        &self,
        statistics: &SufficientStatistics,
        params: &mut Params,
        free: ParameterMask,
    ) -> Result<(), FitError> {
        if statistics.minimum == 0.0 || statistics.maximum == 1.0 {
            return Err(FitError::ObservationAtZeroOrOne);
        }
        let (mean, sample_size) = (statistics.get_mean(), statistics.sample_size);
        let alpha_side =
            ShapeStatistics { mean, complement: 1.0 - mean, jensen_gap: statistics.divergences.of_value / sample_size };
        let beta_side = ShapeStatistics {
            mean: 1.0 - mean,
            complement: mean,
            jensen_gap: statistics.divergences.of_complement / sample_size,
        };
        if free.len() == 2 {
            if !statistics.has_variance() {
                return Err(FitError::ZeroVariance);
            }
            // The derivative along the ridge, on which both shapes grow together.
            let mut compute_score = |log_alpha: f64| {
                let (alpha, beta) = (log_alpha.exp(), beta_side.maximize_shape(log_alpha.exp()));
                alpha * (compute_stirling_derivative(alpha) - alpha_side.jensen_gap)
                    + beta * (compute_stirling_derivative(beta) - beta_side.jensen_gap)
                    - (alpha + beta) * compute_stirling_derivative(alpha + beta)
                    - beta::compute_divergence(alpha, beta, mean)
            };
            let start = 0.5 * mean / (mean * alpha_side.jensen_gap + (1.0 - mean) * beta_side.jensen_gap);
            params[0] = find_decreasing_root(&mut compute_score, start.ln(), 0.3).ok_or(FitError::NotConverged)?.exp();
        }
        if free.contains(1) {
            params[1] = beta_side.maximize_shape(params[0]);
        } else {
            params[0] = alpha_side.maximize_shape(params[1]);
        }
        if (params[0] + params[1]).is_nan() { Err(FitError::NotConverged) } else { Ok(()) }
    }

    fn compute_divergences(&self, value: f64, mean: f64) -> Option<Divergences> {
        let excess = (mean - value) / (1.0 - mean);
        let of_complement = if excess.abs() < 1e-6 {
            excess * excess * (0.5 - excess / 3.0)
        } else {
            compute_ratio_divergence(1.0 - value, 1.0 - mean)
        };
        Some(Divergences { of_value: compute_ratio_divergence(value, mean), of_complement })
    }
}

/// The statistics of x for α, or of 1 − x for β.
struct ShapeStatistics {
    mean: f64,
    /// One less the mean.
    complement: f64,
    /// The log of the mean less the mean of the logs.
    jensen_gap: f64,
}

impl ShapeStatistics {
    /// The MLE of this shape given the other; NaN if the search fails.
    fn maximize_shape(&self, other_shape: f64) -> f64 {
        let ShapeStatistics { mean, complement, jensen_gap } = *self;
        let mut compute_score = |log_shape: f64| {
            let (shape, total) = (log_shape.exp(), log_shape.exp() + other_shape);
            // Whichever of the mean and its complement is smaller holds more digits.
            let log_mean_ratio = if mean < 0.5 {
                compute_log_ratio(mean, shape / total)
            } else {
                (-complement).ln_1p() + (other_shape / shape).ln_1p()
            };
            compute_stirling_derivative(shape) - compute_stirling_derivative(total) + log_mean_ratio - jensen_gap
        };
        find_decreasing_root(&mut compute_score, (other_shape * mean / complement).ln(), 0.3).map_or(f64::NAN, f64::exp)
    }
}
