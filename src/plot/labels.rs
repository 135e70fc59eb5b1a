//! Finds each label a position that is clear of other labels and, where it can be, of lines and dots.

use super::clip::Rectangle;
use crate::numeric::Interval;
use crate::numeric::solve::Point;

pub const LABEL_SIZE: f64 = 12.5;

/// Measuring text would force the browser to lay out the page, so this is a slight overestimate for common fonts.
pub fn estimate_text_width(text: &str) -> f64 {
    text.chars()
        .map(|symbol| {
            if " .,:iljtfr".contains(symbol) {
                4.2
            } else if "MmWw%".contains(symbol) {
                11.5
            } else {
                7.9
            }
        })
        .sum()
}

pub struct LabelPlacer {
    pub bounds: Rectangle,
    pub lines: Vec<Vec<Point>>,
    /// Centres and radii.
    pub dots: Vec<(Point, f64)>,
    pub occupied: Vec<Rectangle>,
}

impl LabelPlacer {
    fn compute_overlap_cost(&self, area: Rectangle, anchor: Point, max_cost: f64) -> f64 {
        let mut overlap_cost = 100.0 * self.occupied.iter().filter(|occupied| occupied.overlaps(area)).count() as f64;
        overlap_cost += 6.0
            * self
                .dots
                .iter()
                .filter(|(center, radius)| *center != anchor && area.with_margin(radius - 2.0).contains(*center))
                .count() as f64;
        for line in &self.lines {
            // Nearly every segment is wholly to one side, which is far quicker to test than to clip it.
            let is_crossing = |pair: &[Point]| {
                let (from, to) = (pair[0], pair[1]);
                (from.0 >= area.x.low || to.0 >= area.x.low)
                    && (from.0 <= area.x.high || to.0 <= area.x.high)
                    && area.clip_segment(from, to).is_some()
            };
            if overlap_cost < max_cost && line.windows(2).any(is_crossing) {
                overlap_cost += 3.0;
            }
        }
        overlap_cost
    }

    /// The best box beside one of the anchors, and whether a line runs through it. None if every position is occupied.
    pub fn place_label(&mut self, anchors: &[Point], text: &str) -> Option<(Rectangle, bool)> {
        const DIRECTIONS: [Point; 8] =
            [(1.0, -1.0), (-1.0, -1.0), (0.0, -1.0), (1.0, 0.0), (-1.0, 0.0), (1.0, 1.0), (-1.0, 1.0), (0.0, 1.0)];
        let half_size = (estimate_text_width(text) / 2.0 + 1.0, 7.0);
        let mut best: (f64, Option<(Rectangle, bool)>) = (100.0, None);
        for (rank, anchor) in anchors.iter().enumerate() {
            let radius =
                self.dots.iter().filter(|dot| dot.0 == *anchor).fold(2.0, |max_radius: f64, dot| max_radius.max(dot.1));
            for (order, (dx, dy)) in DIRECTIONS.into_iter().enumerate() {
                let position_penalty = 0.3 * rank as f64 + 0.05 * order as f64;
                let gap = if dx * dy == 0.0 { radius + 2.0 } else { 0.6 * radius + 1.0 };
                let x = Interval::from_center(anchor.0 + dx * (half_size.0 + gap), half_size.0);
                let area = Rectangle { x, y: Interval::from_center(anchor.1 + dy * (half_size.1 + gap), half_size.1) };
                if position_penalty < best.0
                    && self.bounds.x.contains_interval(area.x)
                    && self.bounds.y.contains_interval(area.y)
                {
                    let overlap_cost = self.compute_overlap_cost(area, *anchor, best.0 - position_penalty);
                    if overlap_cost + position_penalty < best.0 {
                        best = (overlap_cost + position_penalty, Some((area, overlap_cost > 0.0)));
                    }
                }
            }
        }
        self.occupied.extend(best.1.map(|(area, _)| area.with_margin(2.0)));
        best.1
    }
}
