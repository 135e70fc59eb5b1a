//! Special functions, in forms that lose no digits when their arguments are huge.

use super::Interval;
use super::solve::find_decreasing_root;

pub const HALF_LOG_TAU: f64 = 0.918_938_533_204_672_8;

/// From here up, the asymptotic series below are exact to rounding.
const MIN_SERIES_ARGUMENT: f64 = 16.0;
/// B₂ to B₁₀.
const BERNOULLI_NUMBERS: [f64; 5] = [1.0 / 6.0, -1.0 / 30.0, 1.0 / 42.0, -1.0 / 30.0, 5.0 / 66.0];
/// Above this shape the expansions in `statrs` converge too slowly, and Normal approximations are within 1e-5.
const MAX_EXPANSION_SHAPE: f64 = 1e4;

/// `weight · ln(value)`, and 0 if `weight` is 0.
pub fn compute_xlogy(weight: f64, value: f64) -> f64 {
    if weight == 0.0 { 0.0 } else { weight * value.ln() }
}

/// `ln(value / reference)`, accurate when the two are close and when the quotient would overflow.
pub fn compute_log_ratio(value: f64, reference: f64) -> f64 {
    let excess = (value - reference) / reference;
    if excess.abs() < 0.5 { excess.ln_1p() } else { value.ln() - reference.ln() }
}

/// `u − 1 − ln u` for `u = value / reference`: zero when they agree, and positive otherwise.
pub fn compute_ratio_divergence(value: f64, reference: f64) -> f64 {
    let excess = (value - reference) / reference;
    if excess.abs() < 1e-3 {
        excess * excess * (0.5 - excess * (1.0 / 3.0 - excess * (0.25 - excess * 0.2)))
    } else if excess.is_finite() {
        excess - compute_log_ratio(value, reference)
    } else {
        f64::INFINITY
    }
}

/// `k ln k − k − ln Γ(k)`: ln Γ without the terms that grow with k.
pub fn compute_stirling_remainder(k: f64) -> f64 {
    if k < MIN_SERIES_ARGUMENT {
        return k * k.ln() - k - libm::lgamma(k);
    }
    let square = 1.0 / (k * k);
    let series = 1.0 / 12.0 - square * (1.0 / 360.0 - square * (1.0 / 1260.0 - square / 1680.0));
    0.5 * k.ln() - HALF_LOG_TAU - series / k
}

/// `ln k − ψ(k)`, the derivative of [`compute_stirling_remainder`].
pub fn compute_stirling_derivative(k: f64) -> f64 {
    let (mut shifted, mut total) = (k, 0.0);
    while shifted < MIN_SERIES_ARGUMENT {
        total += 1.0 / shifted;
        shifted += 1.0;
    }
    let square = 1.0 / (shifted * shifted);
    let series = 1.0 / 12.0 - square * (1.0 / 120.0 - square * (1.0 / 252.0 - square / 240.0));
    total + (k / shifted).ln() + 0.5 / shifted + square * series
}

/// `k² (ψ′(k) − 1/k)`, which falls from 1 at k = 0 to ½.
pub fn compute_trigamma_excess(k: f64) -> f64 {
    let (mut shifted, mut total) = (k, 0.0);
    while shifted < MIN_SERIES_ARGUMENT {
        total += (k / shifted).powi(2) / (shifted + 1.0);
        shifted += 1.0;
    }
    let square = 1.0 / (shifted * shifted);

    let series = BERNOULLI_NUMBERS.iter().rev().fold(0.0, |sum, number| sum * square + number);
    total + (k / shifted).powi(2) * (0.5 + series / shifted)
}

pub fn compute_normal_log_density(residual: f64, sigma: f64) -> f64 {
    -sigma.ln() - HALF_LOG_TAU - 0.5 * (residual / sigma).powi(2)
}

pub fn compute_normal_cdf(z: f64) -> f64 {
    0.5 * libm::erfc(-z / std::f64::consts::SQRT_2)
}

/// The derivative of ψ of this `order`, which is ψ itself for 0. NaN unless `x` is positive.
pub fn compute_polygamma(order: i32, x: f64) -> f64 {
    if x <= 0.0 {
        return f64::NAN;
    } else if order == 0 {
        return x.ln() - compute_stirling_derivative(x);
    }
    // The Hurwitz zeta function ζ(order + 1, x), by the Euler–Maclaurin formula.
    let (mut shifted, mut zeta, exponent) = (x, 0.0, f64::from(order + 1));
    while shifted < MIN_SERIES_ARGUMENT {
        zeta += shifted.powi(-order - 1);
        shifted += 1.0;
    }
    let mut term = shifted.powi(-order - 1);
    zeta += term * (shifted / f64::from(order) + 0.5);
    term *= exponent / (2.0 * shifted);
    for (bernoulli_number, index) in BERNOULLI_NUMBERS.into_iter().zip([2.0, 4.0, 6.0, 8.0, 10.0]) {
        zeta += bernoulli_number * term;
        term *= (exponent + index - 1.0) * (exponent + index) / ((index + 1.0) * (index + 2.0) * shifted * shifted);
    }
    (-1.0_f64).powi(order + 1) * libm::tgamma(exponent) * zeta
}

/// The regularised lower incomplete gamma function P(shape, x).
pub fn compute_regularized_gamma(shape: f64, x: f64) -> f64 {
    if x == 0.0 || x == f64::INFINITY {
        x.min(1.0)
    } else if shape > MAX_EXPANSION_SHAPE {
        // Wilson and Hilferty: the cube root is nearly Normal.
        let variance = 1.0 / (9.0 * shape);
        compute_normal_cdf(((compute_log_ratio(x, shape) / 3.0).exp_m1() + variance) / variance.sqrt())
    } else {
        statrs::function::gamma::checked_gamma_lr(shape, x).unwrap_or(f64::NAN)
    }
}

/// The regularised incomplete beta function Iₓ(alpha, beta).
pub fn compute_regularized_beta(alpha: f64, beta: f64, x: f64) -> f64 {
    if alpha.min(beta) <= MAX_EXPANSION_SHAPE || x == 1.0 {
        return statrs::function::beta::checked_beta_reg(alpha, beta, x).unwrap_or(f64::NAN);
    }
    // Paulson: the cube root of an F ratio is the quotient of two nearly Normal variables.
    let root = (compute_log_ratio(x / alpha, (1.0 - x) / beta) / 3.0).exp();
    let [alpha_variance, beta_variance] = [alpha, beta].map(|shape| 1.0 / (9.0 * shape));
    let difference = root * (1.0 - beta_variance) - (1.0 - alpha_variance);
    compute_normal_cdf(difference / (alpha_variance + root * root * beta_variance).sqrt())
}

pub fn sigmoid(z: f64) -> f64 {
    1.0 / (1.0 + (-z).exp())
}

pub fn log_sigmoid(z: f64) -> f64 {
    z.min(0.0) - (-z.abs()).exp().ln_1p()
}

pub fn logit(p: f64) -> f64 {
    (p / (1.0 - p)).ln()
}

/// The probability that a χ² variable exceeds `statistic`.
pub fn compute_chi_square_tail(statistic: f64, degrees_of_freedom: usize) -> f64 {
    let half = Interval::new(0.0, f64::MAX).clamp(statistic / 2.0);
    let first = if degrees_of_freedom % 2 == 1 { libm::erfc(half.sqrt()) } else { 0.0 };
    // Q(a + 1, x) = Q(a, x) + xᵃ e⁻ˣ / Γ(a + 1), for the regularised upper incomplete gamma function Q.
    (degrees_of_freedom % 2..degrees_of_freedom).step_by(2).fold(first, |tail, degrees| {
        let shape = degrees as f64 / 2.0;
        tail + (compute_xlogy(shape, half) - half - libm::lgamma(shape + 1.0)).exp()
    })
}

/// The square root of the χ² quantile at `level`. With one degree of freedom it is the Normal z: 1.96 for 0.95.
pub fn compute_critical_radius(level: f64, degrees_of_freedom: usize) -> f64 {
    let mut excess = |radius: f64| compute_chi_square_tail(radius * radius.abs(), degrees_of_freedom) - (1.0 - level);
    find_decreasing_root(&mut excess, 2.0, 0.5).unwrap_or(f64::INFINITY)
}

#[cfg(test)]
mod tests {
    use super::*;
    use statrs::function::gamma::{digamma, ln_gamma};

    #[test]
    fn agrees_with_statrs() {
        for k in [0.01_f64, 0.5, 1.0, 7.3, 15.99, 16.0, 300.0] {
            assert!((compute_stirling_remainder(k) - (k * k.ln() - k - ln_gamma(k))).abs() < 1e-11, "{k}");
            assert!((compute_stirling_derivative(k) - (k.ln() - digamma(k))).abs() < 1e-11, "{k}");
        }
    }

    #[test]
    fn agrees_with_scipy() {
        for (actual, expected, tolerance) in [
            (compute_polygamma(0, 0.3), -3.502_524_222_200_133, 1e-12),
            (compute_polygamma(1, 0.3), 12.245_364_546_107_734, 1e-12),
            (compute_polygamma(2, 4.5), -0.061_556_821_321_027_695, 1e-14),
            (compute_polygamma(3, 20.0), 2.693_742_213_396_39e-4, 1e-16),
            (compute_regularized_gamma(2e5, 2.005e5), 0.868_184_223_254_723, 1e-7),
            (compute_regularized_beta(2e5, 3e5, 0.4005), 0.764_785_094_706_855, 1e-7),
            (compute_regularized_beta(1e5, 1e5, 0.5002), 0.570_986_086_260_916, 1e-7),
            (compute_regularized_beta(9e3, 1e9, 9e-6), 0.501742058, 1e-5),
            (compute_regularized_beta(1.1e4, 1e9, 1.11e-5), 0.830192433, 1e-5),
            (compute_regularized_gamma(1.1e4, 1.11e4), 0.829898530, 1e-5),
        ] {
            assert!((actual - expected).abs() < tolerance, "{actual}, not {expected}");
        }
    }

    #[test]
    fn agrees_with_tables() {
        assert!((compute_critical_radius(0.95, 1) - 1.959_963_984_540_054).abs() < 1e-12);
        for (degrees_of_freedom, quantile) in [(1, 6.634_896_601), (2, 9.210_340_372), (3, 11.344_866_73)] {
            assert!((compute_chi_square_tail(quantile, degrees_of_freedom) - 0.01).abs() < 1e-10);
        }
        // ψ′(1) = π²/6, ψ′(½) = π²/2, and ψ′(20) = π²/6 − Σ 1/j² over j < 20.
        let zeta = std::f64::consts::PI.powi(2) / 6.0;
        let partial_sum: f64 = (1..20).map(|j| f64::from(j).powi(-2)).sum();
        for (k, trigamma) in [(1.0, zeta), (0.5, 3.0 * zeta), (20.0, zeta - partial_sum)] {
            assert!((compute_trigamma_excess(k) / (k * k) + 1.0 / k - trigamma).abs() < 1e-14, "{k}");
        }
        assert!((compute_ratio_divergence(1e9 + 1.0, 1e9) / 5e-19 - 1.0).abs() < 1e-8);
    }
}
