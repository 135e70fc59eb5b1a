//! Passes over many values, two at a time and without branches.

use super::Interval;
use wide::f64x2;

/// The least and greatest value, and the sum of the distances above `origin`. That is finite only if every value is.
pub fn compute_extent_and_sum(values: &[f64], origin: f64) -> (Interval, f64) {
    let (pairs, rest) = values.as_chunks();
    let (mut low, mut high, mut sums) = (f64x2::INFINITY, f64x2::NEG_INFINITY, f64x2::ZERO);
    let origins = f64x2::splat(origin);
    for &pair in pairs {
        let pair = f64x2::from_array(pair);
        (low, high, sums) = (low.fast_min(pair), high.fast_max(pair), sums + (pair - origins));
    }
    let (extent, sum) = (Interval::new(low.reduce_min(), high.reduce_max()), sums.reduce_add());
    rest.first().map_or((extent, sum), |&odd| (extent.with_value(odd), sum + (odd - origin)))
}

/// The sum of `((value − center) · factor)²`.
pub fn sum_squares(values: &[f64], center: f64, factor: f64) -> f64 {
    let (pairs, rest) = values.as_chunks();
    let square = |value: f64| ((value - center) * factor).powi(2);
    let mut sum = rest.first().map_or(0.0, |&odd| square(odd));
    for &[first, second] in pairs {
        sum += square(first) + square(second);
    }
    sum
}
