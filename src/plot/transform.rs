//! Maps between the data coordinates of a figure and its pixels.

use super::Zone;
use super::clip::Rectangle;
use crate::numeric::Interval;
use crate::numeric::solve::Point;

const MARGIN_GAP: f64 = 4.0;
/// The pixels that a marginal curve takes beside the plot, with its gap.
pub const MARGIN_SIZE: f64 = MARGIN_GAP + 30.0;

#[derive(Clone)]
pub struct PlotTransform {
    /// In pixels.
    pub(super) plot: Rectangle,
    pub(super) x: Interval,
    pub(super) y: Interval,
    /// Row indexes, and the pixel of each row's dot.
    pub(super) targets: Vec<(usize, Point)>,
}

impl PlotTransform {
    /// The data coordinates of `pixel`, clamped to the plot.
    pub fn to_value(&self, (pixel_x, pixel_y): Point) -> Point {
        let fractions = [self.plot.x.get_fraction(pixel_x), 1.0 - self.plot.y.get_fraction(pixel_y)];
        let [x_fraction, y_fraction] = fractions.map(|fraction| Interval::UNIT.clamp(fraction));
        (self.x.interpolate_at(x_fraction), self.y.interpolate_at(y_fraction))
    }

    pub fn to_pixel(&self, value: Point) -> Point {
        self.to_zone_pixel(Zone::Plot, value)
    }

    /// The row whose dot is nearest to `pixel`, if any is within `max_distance`.
    pub fn find_target(&self, pixel: Point, mut max_distance: f64) -> Option<usize> {
        let mut nearest_row = None;
        for &(row_index, center) in &self.targets {
            let distance = (center.0 - pixel.0).hypot(center.1 - pixel.1);
            if distance <= max_distance {
                (max_distance, nearest_row) = (distance, Some(row_index));
            }
        }
        nearest_row
    }

    pub(super) fn get_zone_area(&self, zone: Zone) -> Rectangle {
        let Rectangle { x, y } = self.plot;
        match zone {
            Zone::Plot => self.plot,
            Zone::Above => Rectangle { x, y: Interval::new(y.low - MARGIN_SIZE, y.low - MARGIN_GAP) },
            Zone::Beside => Rectangle { x: Interval::new(x.high + MARGIN_GAP, x.high + MARGIN_SIZE), y },
        }
    }

    /// Infinite values map far outside, so that a line to them runs straight off the plot.
    pub(super) fn to_zone_pixel(&self, zone: Zone, (x, y): Point) -> Point {
        let area = self.get_zone_area(zone);
        let get_fraction = |interval: Interval, value: f64| interval.get_fraction(value).clamp(-1e6, 1e6);
        let x_fraction = get_fraction(if zone == Zone::Beside { Interval::UNIT } else { self.x }, x);
        let y_fraction = get_fraction(if zone == Zone::Above { Interval::UNIT } else { self.y }, y);
        (area.x.interpolate_at(x_fraction), area.y.interpolate_at(1.0 - y_fraction))
    }
}
