//! The profile log-likelihood of one parameter, as a curve to plot.

use super::{FittedModel, SearchLog};
use crate::numeric::Interval;
use crate::numeric::curve::sample_curve;
use crate::numeric::solve::Point;

/// The profile log-likelihood across `range`, accurate to a pixel down to `depth` below its maximum.
pub fn compute_profile_curve(
    fitted_model: &FittedModel,
    log: &SearchLog,
    index: usize,
    range: Interval,
    depth: f64,
) -> Vec<Point> {
    let (objective, reference_params) =
        (fitted_model.get_objective().to_approximate().with_log(log), fitted_model.get_reference_params());
    let mut function = |value: f64| objective.compute_profile(reference_params, index, value);
    let mut landmarks = vec![reference_params[index]];
    let maximum = match fitted_model.get_estimate() {
        Some(estimate) => {
            landmarks.extend(estimate.get_local_maxima().iter().map(|(location, _)| location));
            function(reference_params[index])
        }
        None => Interval::from_values(&range.list_steps(24).into_iter().map(&mut function).collect::<Vec<_>>()).high,
    };
    sample_curve(&mut function, range, &landmarks, &|log_likelihood| {
        [1.0 + (log_likelihood - maximum) / depth, (log_likelihood - maximum).exp()]
    })
}
