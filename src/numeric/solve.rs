//! Roots and maxima of functions of one variable.
//!
//! Log-likelihoods are −∞ in places and can cost a pass over a million points, so these solvers accept infinite
//! values and never evaluate a point twice. The root-finding crates do neither.

use std::ops::ControlFlow;

pub type Function<'a> = &'a mut dyn FnMut(f64) -> f64;
/// An argument and the function's value there.
pub type Point = (f64, f64);

pub const MAX_ITERATIONS: usize = 300;

/// Chandrupatla's method, for a caller that evaluates the function itself.
pub struct RootSearch {
    latest: Point,
    /// The other end of the bracket, where the function has the opposite sign.
    opposite: Point,
    /// The position of the next trial, from `latest` to `opposite`.
    fraction: f64,
    tolerance: f64,
    iteration_count: usize,
}

impl RootSearch {
    /// The points have opposite signs. The search ends at a value within `tolerance` of 0.
    pub fn new(first: Point, second: Point, tolerance: f64) -> RootSearch {
        let secant = first.1 / (first.1 - second.1);
        let fraction = if secant > 0.0 && secant < 1.0 { secant } else { 0.5 };
        RootSearch { latest: first, opposite: second, fraction, tolerance, iteration_count: 0 }
    }

    /// Continues with the next argument to evaluate, or breaks with the root. There is no root after a NaN value or
    /// at the iteration limit.
    pub fn get_next_argument(&self) -> ControlFlow<Option<f64>, f64> {
        let RootSearch { latest, opposite, .. } = *self;
        if latest.1.is_nan() || opposite.1.is_nan() || self.iteration_count == MAX_ITERATIONS {
            return ControlFlow::Break(None);
        }
        let best = if latest.1.abs() < opposite.1.abs() { latest } else { opposite };
        let min_fraction = (f64::EPSILON * best.0.abs()).max(1e-305) / (opposite.0 - latest.0).abs();
        if best.1.abs() <= self.tolerance || min_fraction >= 0.5 {
            return ControlFlow::Break(Some(best.0));
        }
        let fraction = self.fraction.max(min_fraction).min(1.0 - min_fraction);
        ControlFlow::Continue(latest.0 + fraction * (opposite.0 - latest.0))
    }

    pub fn add_point(&mut self, latest: Point) {
        let has_same_sign = (latest.1 > 0.0) == (self.latest.1 > 0.0);
        let dropped = if has_same_sign { self.latest } else { std::mem::replace(&mut self.opposite, self.latest) };
        let opposite = self.opposite;
        let xi = (latest.0 - opposite.0) / (dropped.0 - opposite.0);
        let phi = (latest.1 - opposite.1) / (dropped.1 - opposite.1);
        // Inverse quadratic interpolation where it is monotonic, and otherwise bisection.
        self.fraction = if phi * phi < xi && (1.0 - phi) * (1.0 - phi) < 1.0 - xi {
            latest.1 / (opposite.1 - latest.1) * dropped.1 / (opposite.1 - dropped.1)
                + (dropped.0 - latest.0) / (opposite.0 - latest.0) * latest.1 / (dropped.1 - latest.1) * opposite.1
                    / (dropped.1 - opposite.1)
        } else {
            0.5
        };
        self.latest = latest;
        self.iteration_count += 1;
    }
}

/// Runs a [`RootSearch`] to its end.
pub fn find_bracketed_root(function: Function, first: Point, second: Point, tolerance: f64) -> Option<f64> {
    let mut search = RootSearch::new(first, second, tolerance);
    loop {
        match search.get_next_argument() {
            ControlFlow::Continue(argument) => search.add_point((argument, function(argument))),
            ControlFlow::Break(root) => return root,
        }
    }
}

/// The root of a decreasing function, bracketed by doubling steps from `start`.
pub fn find_decreasing_root(function: Function, start: f64, step: f64) -> Option<f64> {
    let mut current = (start, function(start));
    let mut step = step.copysign(current.1);
    for _ in 0..64 {
        let next = (current.0 + step, function(current.0 + step));
        if next.1.is_nan() || current.1.is_nan() {
            break;
        }
        if (next.1 > 0.0) != (current.1 > 0.0) || current.1 == 0.0 {
            return find_bracketed_root(function, current, next, 0.0);
        }
        (current, step) = (next, step * 2.0);
    }
    None
}

/// The local maximum uphill of `start`, without derivatives. None if no bracket is found.
pub fn maximize_scalar(function: Function, start: f64, step: f64) -> Option<Point> {
    let mut evaluate_at = |x: f64| (x, function(x).max(f64::NEG_INFINITY));
    let (mut left, mut best, mut right) = (evaluate_at(start - step), evaluate_at(start), evaluate_at(start + step));
    for steps in 0.. {
        if steps == 80 {
            return None;
        } else if right.1 > best.1 {
            (left, best, right) = (best, right, evaluate_at(right.0 + 2.0 * (right.0 - best.0)));
        } else if left.1 > best.1 {
            (left, best, right) = (evaluate_at(left.0 - 2.0 * (best.0 - left.0)), left, best);
        } else {
            break;
        }
    }
    let rounding_error = 1e-14 * (1.0 + best.1.abs());
    let mut widths = [f64::INFINITY; 2];
    for _ in 0..MAX_ITERATIONS {
        let (left_width, right_width) = (best.0 - left.0, right.0 - best.0);
        let (rise, fall) = (best.1 - left.1, best.1 - right.1);
        if rise.max(fall) <= rounding_error || !best.1.is_finite() {
            break;
        }
        let vertex = 0.5 * (right_width * right_width * rise - left_width * left_width * fall)
            / (right_width * rise + left_width * fall);
        let wider_side = if right_width > left_width { right_width } else { -left_width };
        // The vertex of a parabola while that shrinks the bracket quickly; otherwise a golden section.
        let offset = match vertex.is_finite() && left_width + right_width < 0.5 * widths[0] {
            true if vertex.abs() < 1e-3 * wider_side.abs() => 1e-3 * wider_side,
            true => vertex,
            false => 0.382 * wider_side,
        };
        widths = [widths[1], left_width + right_width];
        let next = evaluate_at(best.0 + offset);
        if next.0 == best.0 {
            break;
        }
        match (next.1 > best.1, offset > 0.0) {
            (true, true) => (left, best) = (best, next),
            (true, false) => (right, best) = (best, next),
            (false, true) => right = next,
            (false, false) => left = next,
        }
    }
    Some(best)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_a_root_beside_an_infinite_value() {
        let root = find_bracketed_root(&mut |x| x.ln() + 1.0, (0.0, f64::NEG_INFINITY), (1.0, 1.0), 0.0);
        assert!((root.unwrap() - (-1.0_f64).exp()).abs() < 1e-15);
    }

    #[test]
    fn failed_searches_return_none() {
        let mut partial = |x: f64| if x < 0.9 { f64::NAN } else { 1.0 };
        assert_eq!(find_bracketed_root(&mut partial, (0.0, -1.0), (1.0, 1.0), 0.0), None);
    }

    #[test]
    fn finds_smooth_and_non_differentiable_maxima_from_distant_starts() {
        let gumbel = |x: f64| x - x.exp();
        for start in [-500.0, 600.0] {
            assert!(maximize_scalar(&mut |x| gumbel(x), start, 1.0).unwrap().0.abs() < 1e-6);
        }
        assert!((maximize_scalar(&mut |x| -(x - 3.3).abs(), 0.0, 1.0).unwrap().0 - 3.3).abs() < 1e-12);
        assert_eq!(maximize_scalar(&mut |x| x, 0.0, 1.0), None);
    }
}
