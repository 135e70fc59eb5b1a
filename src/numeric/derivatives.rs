//! Derivatives of a function at one point, and their approximation by finite differences.

use super::solve::Function;
use super::{Interval, Matrix};

/// Of a function of one variable.
#[derive(Clone, Copy, Default)]
pub struct ScalarDerivatives {
    pub value: f64,
    pub slope: f64,
    pub curvature: f64,
}

/// Of a function of two variables. Unlike [`Derivatives`] it needs no allocation.
#[derive(Clone, Copy, Default)]
pub struct BivariateDerivatives {
    pub value: f64,
    pub gradient: [f64; 2],
    /// The diagonal of the Hessian.
    pub curvature: [f64; 2],
    pub mixed: f64,
}

/// Of a function of any number of variables.
#[derive(Clone)]
pub struct Derivatives {
    pub value: f64,
    pub gradient: Vec<f64>,
    pub hessian: Matrix,
}

pub type MultivariateFunction<'a> = &'a dyn Fn(&[f64]) -> f64;

impl BivariateDerivatives {
    pub fn get_axis(&self, axis: usize) -> ScalarDerivatives {
        ScalarDerivatives { value: self.value, slope: self.gradient[axis], curvature: self.curvature[axis] }
    }
}

impl From<BivariateDerivatives> for Derivatives {
    fn from(source: BivariateDerivatives) -> Derivatives {
        let mut hessian = Matrix::from_zeros(2);
        hessian[0].copy_from_slice(&[source.curvature[0], source.mixed]);
        hessian[1].copy_from_slice(&[source.mixed, source.curvature[1]]);
        Derivatives { value: source.value, gradient: source.gradient.to_vec(), hessian }
    }
}

impl Derivatives {
    /// Central differences with one of `steps` for each coordinate. `value` is that of `function` at `point`.
    /// A second difference that is within rounding error of 0 gives exactly 0.
    pub fn from_differences(function: MultivariateFunction, point: &[f64], value: f64, steps: &[f64]) -> Derivatives {
        let size = point.len();
        let steps: Vec<f64> = (0..size).map(|axis| (point[axis] + steps[axis]) - point[axis]).collect();
        let evaluate_at = |axis: usize, sign: f64, other_axis: usize, other_sign: f64| {
            let mut shifted = point.to_vec();
            shifted[axis] += sign * steps[axis];
            shifted[other_axis] += other_sign * steps[other_axis];
            function(&shifted)
        };
        let (mut gradient, mut hessian) = (Vec::new(), Matrix::from_zeros(size));
        for (axis, &step) in steps.iter().enumerate() {
            let [below, above] = [-1.0, 1.0].map(|sign| evaluate_at(axis, sign, axis, 0.0));
            let second_difference = above - 2.0 * value + below;
            let is_rounding_error = second_difference.abs() < 1e-14 * value.abs();
            gradient.push((above - below) / (2.0 * step));
            hessian[axis][axis] = if is_rounding_error { 0.0 } else { second_difference / (step * step) };
            for other in 0..axis {
                let [below, above] =
                    [-1.0, 1.0].map(|sign| evaluate_at(axis, sign, other, 1.0) - evaluate_at(axis, sign, other, -1.0));
                hessian[axis][other] = (above - below) / (4.0 * step * steps[other]);
                hessian[other][axis] = hessian[axis][other];
            }
        }
        Derivatives { value, gradient, hessian }
    }
}

/// The slope of the secant of `function` over `interval`.
pub fn compute_difference_quotient(function: Function, interval: Interval) -> f64 {
    (function(interval.high) - function(interval.low)) / interval.get_width()
}

/// A step of at most `max_step` over which a log-likelihood's second difference is far above its rounding error and
/// far below 1. `function` takes an offset from the point, where its value is `value`.
pub fn choose_difference_step(function: Function, value: f64, initial_step: f64, max_step: f64) -> f64 {
    let target = 1e-6 * (1.0 + value.abs()).sqrt();
    let mut step = initial_step.min(max_step);
    for _ in 0..12 {
        let factor = (target / (function(step) - 2.0 * value + function(-step)).abs()).sqrt();
        if (0.5..2.0).contains(&factor) || (factor > 1.0 && step == max_step) {
            break;
        }
        step = max_step.min(step * Interval::new(1e-3, 1e3).clamp(factor));
    }
    step
}
