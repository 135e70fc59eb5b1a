//! Chooses where to evaluate a function so that straight segments between the points look like its graph.

use super::solve::{Function, Point};
use super::{Interval, sort_values};

/// About a fifth of a pixel, as a fraction of a plot's height.
const TOLERANCE: f64 = 0.0008;
const INITIAL_SEGMENT_COUNT: usize = 24;
const MAX_DEPTH: u32 = 9;

/// The graph over `range`, through each of the `landmarks` inside it. `to_heights` says where a value is drawn, from 0
/// to 1, on each of two scales; segments are halved until both are straight.
pub fn sample_curve(
    function: Function,
    range: Interval,
    landmarks: &[f64],
    to_heights: &dyn Fn(f64) -> [f64; 2],
) -> Vec<Point> {
    let mut arguments = range.list_steps(INITIAL_SEGMENT_COUNT);
    arguments.extend(landmarks.iter().filter(|&&argument| range.contains(argument)));
    sort_values(&mut arguments);
    let get_clamped_heights =
        |point: Point| to_heights(point.1).map(|height| Interval::UNIT.with_padding(0.05).clamp(height));
    let mut points = vec![(arguments[0], function(arguments[0]))];
    let mut pending = Vec::new();
    for &argument in &arguments[1..] {
        pending.push(((argument, function(argument)), 0));
        while let Some((right, depth)) = pending.pop() {
            let left = points[points.len() - 1];
            let x = left.0.midpoint(right.0);
            if depth < MAX_DEPTH && left.0 < x && x < right.0 {
                let middle = (x, function(x));
                let (a, b, c) = (get_clamped_heights(left), get_clamped_heights(middle), get_clamped_heights(right));
                if (0..2).any(|scale| (a[scale].midpoint(c[scale]) - b[scale]).abs() > 2.0 * TOLERANCE) {
                    pending.extend([(right, depth + 1), (middle, depth + 1)]);
                    continue;
                }
                points.push(middle);
            }
            points.push(right);
        }
    }
    points
}
