//! Finds the parameters that put a distribution or a regression curve where the learner drags it.

use crate::distribution;
use crate::model::{LinearPredictor, Model, Moments, ParameterMask, Params};

/// Moves the free parameters of a distribution towards this centre and spread.
pub fn match_moments(model: &dyn Model, start: &Params, free: ParameterMask, center: f64, spread: f64) -> Params {
    let compute_moments = |params: &Params| model.compute_moments(params, 0.0);
    distribution::match_moments(&compute_moments, model.get_parameters(), start, free, Moments { center, spread }, 12)
}

/// Adds `offset` to a linear predictor at `x`, by a rotation about the x of `pivot` if there is one, or else a translation.
pub fn shift_linear_predictor(start: &Params, free: ParameterMask, x: f64, offset: f64, pivot: Option<f64>) -> Params {
    let change = match (free.contains(0), free.contains(1), pivot) {
        (true, true, Some(pivot)) => {
            LinearPredictor { center: pivot, scale: x - pivot, ..LinearPredictor::from_coefficients(&[0.0, offset]) }
                .change_basis(0.0, 1.0)
        }
        (true, ..) => LinearPredictor::from_coefficients(&[offset]),
        (_, true, _) => LinearPredictor::from_coefficients(&[0.0, offset / x]),
        _ => LinearPredictor::from_coefficients(&[]),
    };
    let mut params = start.clone();
    params.iter_mut().zip(change.coefficients).for_each(|(value, change)| *value += change);
    params
}
