//! The quantiles of a sample beside those of the fitted distribution.

use crate::data::Dataset;
use crate::model::{LinearPredictor, Model, Moments, Params, Regularity};
use crate::numeric::solve::find_decreasing_root;
use crate::numeric::special::{logit, sigmoid};
use crate::numeric::{Interval, sort_values};

const MAX_POINTS: usize = 60;
const EXTREME_Z: f64 = 3.5;
/// A larger sample is represented by this many evenly spaced observations.
pub const MAX_SORTED_COUNT: usize = 10_000;

pub struct QuantilePoint {
    pub observed: f64,
    pub expected: f64,
    /// Holds about 95% of such order statistics, if the distribution is the true one.
    pub band: Interval,
    /// It is so far out that chance is unlikely to put any of the points there.
    pub is_extreme: bool,
}

/// The least value whose CDF reaches `probability`, at a linear predictor of 0. NaN if the search fails.
fn compute_quantile(model: &dyn Model, params: &Params, probability: f64) -> f64 {
    let (support, Moments { center, spread }) = (model.get_support(params), model.compute_moments(params, 0.0));
    let compute_cdf = |value: f64| match support.get_interval() {
        Interval { low, .. } if value < low => 0.0,
        Interval { high, .. } if value >= high => 1.0,
        _ => model.compute_cdf(params, value, 0.0),
    };
    // Joining the steps of a discrete CDF lets the search interpolate.
    let mut compute_shortfall = |value: f64| match support.is_discrete() {
        true => {
            probability
                - Interval::new(compute_cdf(value.floor()), compute_cdf(value.floor() + 1.0))
                    .interpolate_at(value - value.floor())
        }
        false => probability - compute_cdf(value),
    };
    let root = find_decreasing_root(&mut compute_shortfall, center, if spread > 0.0 { spread } else { 1.0 })
        .unwrap_or(f64::NAN);
    if support.is_discrete() { (root - 1e-9).ceil() + 0.0 } else { root }
}

/// For a regression, the values are the residuals from `predictor`.
pub fn compute_quantile_points(
    model: &dyn Model,
    params: &Params,
    predictor: &LinearPredictor,
    sample: &Dataset,
) -> Vec<QuantilePoint> {
    let observations = sample.get_observations();
    let total = observations.count_observations();
    let count = total.min(MAX_SORTED_COUNT);
    let (mut values, mut cumulative_count) = (Vec::new(), 0);
    for row in 0..sample.len() {
        cumulative_count += observations.get_count(row);
        while (values.len() as f64 + 0.5) * (total as f64 / count as f64) < cumulative_count as f64 {
            values.push(sample.values[row] - predictor.evaluate_at(sample.get_predictor(row)));
        }
    }
    sort_values(&mut values);
    // The largest value is then the estimate itself, and the others are a sample from the fit.
    let has_support_boundary =
        model.get_parameters().iter().any(|parameter| parameter.regularity == Regularity::SupportBoundary);
    let count = count - usize::from(has_support_boundary && count > 1 && values[count - 1] == params[0]);
    let point_count = count.min(MAX_POINTS);
    let create_point = |index: usize| {
        let rank = index * (count - 1) / (point_count - 1).max(1);
        let probability = (rank as f64 + 0.5) / count as f64;
        // The logit of a uniform order statistic is nearly Normal.
        let error = (count as f64 * probability * (1.0 - probability)).sqrt().recip();
        let [lowest, low, expected, high, highest] = [-EXTREME_Z, -1.96, 0.0, 1.96, EXTREME_Z]
            .map(|z| compute_quantile(model, params, sigmoid(logit(probability) + z * error)));
        let observed = values[rank];
        QuantilePoint {
            observed,
            expected,
            band: Interval::new(low, high),
            is_extreme: observed < lowest || observed > highest,
        }
    };
    (0..point_count).map(create_point).collect()
}
