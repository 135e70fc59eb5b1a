//! Cuts lines and fills at the edges of a box, so that what lies outside draws no false slopes or floors.

use crate::numeric::Interval;
use crate::numeric::solve::Point;

/// Drops the points that lie within a tenth of a pixel of the line through their neighbours (Douglas and Peucker).
pub fn simplify_polyline(points: &[Point]) -> Vec<Point> {
    let mut kept = points[..points.len().min(1)].to_vec();
    let (mut start, mut ends) = (0, vec![points.len().saturating_sub(1)]);
    while let Some(&end) = ends.last().filter(|&&end| end > start) {
        let (from, dx, dy) = (points[start], points[end].0 - points[start].0, points[end].1 - points[start].1);
        let (length, mut farthest) = (dx * dx + dy * dy + 1e-12, (0.01, end));
        for (index, point) in points[..end].iter().enumerate().skip(start + 1) {
            let (x, y) = (point.0 - from.0, point.1 - from.1);
            let fraction = Interval::UNIT.clamp((x * dx + y * dy) / length);
            let squared_distance = (x - fraction * dx).powi(2) + (y - fraction * dy).powi(2);
            if squared_distance > farthest.0 {
                farthest = (squared_distance, index);
            }
        }
        if farthest.1 == end {
            kept.push(points[end]);
            start = ends.pop().unwrap_or(end);
        } else {
            ends.push(farthest.1);
        }
    }
    kept
}

#[derive(Clone, Copy, PartialEq)]
pub struct Rectangle {
    pub x: Interval,
    pub y: Interval,
}

impl Rectangle {
    pub fn contains(self, point: Point) -> bool {
        self.x.contains(point.0) && self.y.contains(point.1)
    }

    pub fn with_margin(self, margin: f64) -> Rectangle {
        Rectangle {
            x: Interval::new(self.x.low - margin, self.x.high + margin),
            y: Interval::new(self.y.low - margin, self.y.high + margin),
        }
    }

    pub fn overlaps(self, other: Rectangle) -> bool {
        self.x.low < other.x.high && other.x.low < self.x.high && self.y.low < other.y.high && other.y.low < self.y.high
    }

    /// The part of a segment that is inside (Liang and Barsky's method).
    pub fn clip_segment(self, from: Point, to: Point) -> Option<[Point; 2]> {
        if self.contains(from) && self.contains(to) {
            return Some([from, to]);
        }
        let mut inside = Interval::UNIT;
        for (limits, start, delta) in [(self.x, from.0, to.0 - from.0), (self.y, from.1, to.1 - from.1)] {
            if (start < limits.low && start + delta < limits.low)
                || (start > limits.high && start + delta > limits.high)
                || delta.is_nan()
            {
                return None;
            } else if delta != 0.0 {
                let (first, second) = ((limits.low - start) / delta, (limits.high - start) / delta);
                inside = Interval::new(inside.low.max(first.min(second)), inside.high.min(first.max(second)));
            }
        }
        let get_point = |fraction: f64| {
            (Interval::new(from.0, to.0).interpolate_at(fraction), Interval::new(from.1, to.1).interpolate_at(fraction))
        };
        (inside.low <= inside.high).then(|| [get_point(inside.low), get_point(inside.high)])
    }

    /// The visible pieces of a line.
    pub fn clip_polyline(self, line: &[Point]) -> Vec<Vec<Point>> {
        let mut pieces: Vec<Vec<Point>> = Vec::new();
        for [start, end] in line.windows(2).filter_map(|pair| self.clip_segment(pair[0], pair[1])) {
            match pieces.last_mut() {
                Some(piece) if piece.last() == Some(&start) => piece.push(end),
                _ => pieces.push(vec![start, end]),
            }
        }
        pieces
    }

    /// An outline with its hidden parts projected onto the edges.
    pub fn clip_polygon(self, outline: &[Point]) -> Vec<Point> {
        let mut points = Vec::new();
        for (index, &point) in outline.iter().enumerate().filter(|(_, point)| !(point.0 + point.1).is_nan()) {
            points.push((self.x.clamp(point.0), self.y.clamp(point.1)));
            let next = outline[(index + 1) % outline.len()];
            if !(self.contains(point) && self.contains(next)) {
                points.extend(self.clip_segment(point, next).into_iter().flatten());
            }
        }
        points
    }
}
