//! Places a figure's axes and marks in a box of pixels.

use super::clip::{Rectangle, simplify_polyline};
use super::labels::{LABEL_SIZE, LabelPlacer, estimate_text_width};
use super::ticks::compute_ticks;
use super::transform::{MARGIN_SIZE, PlotTransform};
use crate::numeric::Interval;
use crate::numeric::solve::Point;
use crate::plot::{Figure, Kind, MEDIUM, Mark, Role};
use plotters::style::text_anchor::HPos;

pub enum Shape {
    Path {
        points: Vec<Point>,
        width: f64,
        dashed: bool,
    },
    Polygon(Vec<Point>),
    /// Filled if `stroke` is zero.
    Circle {
        center: Point,
        radius: f64,
        stroke: f64,
    },
    Text {
        at: Point,
        text: String,
        anchor: HPos,
        size: f64,
        bold: bool,
    },
}

/// A shape with its role and its opacity.
pub type Layer = (Role, f64, Shape);

/// Shapes in pixels, back to front.
pub struct DisplayList {
    pub size: Point,
    pub shapes: Vec<Layer>,
    pub transform: PlotTransform,
}

pub fn layout_figure(figure: &Figure, size: Point) -> DisplayList {
    layout_figure_at(figure, (0.0, 0.0), (size.0.max(160.0), size.1.max(100.0)))
}

/// `first` and `others` side by side on a solid background, at a size for slides and handouts.
pub fn layout_side_by_side(first: &Figure, others: &[&Figure]) -> DisplayList {
    const FIGURE_SIZE: Point = (520.0, 340.0);
    const PADDING: f64 = 14.0;
    let mut combined = layout_figure_at(first, (PADDING, PADDING), FIGURE_SIZE);
    combined.size = (FIGURE_SIZE.0 + 2.0 * PADDING, FIGURE_SIZE.1 + 2.0 * PADDING);
    for figure in others {
        combined.shapes.append(&mut layout_figure_at(figure, (combined.size.0, PADDING), FIGURE_SIZE).shapes);
        combined.size.0 += FIGURE_SIZE.0 + PADDING;
    }
    combined.add_backdrop(
        Rectangle { x: Interval::new(0.0, combined.size.0), y: Interval::new(0.0, combined.size.1) },
        1.0,
    );
    let background = combined.shapes.remove(combined.shapes.len() - 1);
    combined.shapes.insert(0, background);
    combined
}

fn layout_figure_at(figure: &Figure, corner: Point, size: Point) -> DisplayList {
    let margin = if figure.margins { MARGIN_SIZE } else { 0.0 };
    let outer =
        Rectangle { x: Interval::new(corner.0, corner.0 + size.0), y: Interval::new(corner.1, corner.1 + size.1) };
    let plot = Rectangle {
        x: Interval::new(outer.x.low + 54.0, outer.x.high - 12.0 - margin),
        y: Interval::new(outer.y.low + 24.0 + margin, outer.y.high - 42.0),
    };
    let geometry = PlotTransform { plot, x: figure.x.interval, y: figure.y.interval, targets: Vec::new() };
    let mut display_list = DisplayList { size, shapes: Vec::new(), transform: geometry };
    let bounds = Rectangle {
        x: Interval::new(plot.x.low - 2.0, outer.x.high),
        y: Interval::new(outer.y.low + 16.0, plot.y.high),
    };
    let mut label_placer = LabelPlacer { bounds, lines: Vec::new(), dots: Vec::new(), occupied: Vec::new() };
    display_list.draw_axes(figure, outer);
    // Text goes on top, once the lines that it must avoid are known.
    for pass in 0..3 {
        let get_pass = |mark: &Mark| match mark.kind {
            Kind::Message => 1,
            Kind::Label => 2,
            _ => 0,
        };
        figure
            .marks
            .iter()
            .filter(|mark| get_pass(mark) == pass)
            .for_each(|mark| display_list.draw_mark(mark, &mut label_placer));
    }
    display_list
}

impl DisplayList {
    fn add_text(&mut self, role: Role, at: Point, text: &str, anchor: HPos, size: f64, bold: bool) {
        self.shapes.push((role, 1.0, Shape::Text { at, text: text.into(), anchor, size, bold }));
    }

    fn add_backdrop(&mut self, Rectangle { x, y }: Rectangle, opacity: f64) {
        let corners = vec![(x.low, y.low), (x.high, y.low), (x.high, y.high), (x.low, y.high)];
        self.shapes.push((Role::Background, opacity, Shape::Polygon(corners)));
    }

    fn add_rule(&mut self, role: Role, opacity: f64, y: f64) {
        // On a pixel's centre, a one-pixel line is sharp.
        let (x, y) = (self.transform.plot.x, y.floor() + 0.5);
        self.shapes.push((
            role,
            opacity,
            Shape::Path { points: vec![(x.low, y), (x.high, y)], width: 1.0, dashed: false },
        ));
    }

    fn draw_axes(&mut self, figure: &Figure, outer: Rectangle) {
        let plot = self.transform.plot;
        let (y_ticks, y_title) = compute_ticks(&figure.y, plot.y.get_width() / 44.0, 7);
        let (x_ticks, x_title) = compute_ticks(&figure.x, plot.x.get_width() / 62.0, 8);
        // The longest labels give up their gap before their minus sign.
        let right =
            y_ticks.iter().fold(plot.x.low - 7.0, |right, row| right.max(outer.x.low + estimate_text_width(&row.1)));
        for (value, label) in y_ticks {
            let y = self.transform.to_pixel((figure.x.interval.low, value)).1;
            self.add_rule(Role::Grid, 1.0, y);
            self.add_text(Role::Muted, (right.min(plot.x.low - 1.0), y), &label, HPos::Right, 12.0, false);
        }
        self.add_rule(Role::Muted, 0.6, plot.y.high);
        let mut next_free_x = f64::NEG_INFINITY;
        for (value, label) in x_ticks {
            let half_width = estimate_text_width(&label) / 2.0;
            let x = self.transform.to_pixel((value, figure.y.interval.low)).0.min(outer.x.high - half_width);
            if x - half_width >= next_free_x {
                self.add_text(Role::Muted, (x, plot.y.high + 15.0), &label, HPos::Center, 12.0, false);
                next_free_x = x + half_width + 2.0;
            }
        }
        self.add_text(Role::Muted, (outer.x.low, outer.y.low + 8.0), &y_title, HPos::Left, 12.0, false);
        if !figure.note.is_empty() && estimate_text_width(&y_title) + estimate_text_width(figure.note) < self.size.0 {
            self.add_text(Role::Muted, (outer.x.high, outer.y.low + 8.0), figure.note, HPos::Right, 12.0, false);
        }
        self.add_text(Role::Muted, (plot.x.get_midpoint(), plot.y.high + 33.0), &x_title, HPos::Center, 12.0, false);
    }

    fn draw_mark(&mut self, mark: &Mark, label_placer: &mut LabelPlacer) {
        let &Mark { role, opacity, zone, .. } = mark;
        let area = self.transform.get_zone_area(zone).with_margin(0.01);
        let mut points: Vec<Point> =
            mark.points.iter().map(|&point| self.transform.to_zone_pixel(zone, point)).collect();
        if !matches!(mark.kind, Kind::Line { .. } | Kind::Fill | Kind::Bracket) {
            points.retain(|&point| area.contains(point));
        }
        match mark.kind {
            Kind::Line { width } => {
                for piece in area.clip_polyline(&points) {
                    // A comb of stems has nothing to drop, and is the slowest case.
                    let points = if opacity < 0.65 { piece } else { simplify_polyline(&piece) };
                    if opacity >= 0.4 {
                        label_placer.lines.push(points.clone());
                    }
                    self.shapes.push((
                        role,
                        opacity,
                        Shape::Path { points, width, dashed: width < 4.0 && !role.get_dash_pattern().is_empty() },
                    ));
                }
            }
            Kind::Bracket => {
                let ticks = points.iter().map(|&(x, y)| vec![(x, y - 5.0), (x, y + 5.0)]);
                for line in ticks.chain([points.clone()]) {
                    for points in area.clip_polyline(&line) {
                        label_placer.lines.push(points.clone());
                        self.shapes.push((role, opacity, Shape::Path { points, width: MEDIUM, dashed: false }));
                    }
                }
            }
            Kind::Fill if points.len() > 2 => {
                self.shapes.push((role, opacity, Shape::Polygon(simplify_polyline(&area.clip_polygon(&points)))))
            }
            Kind::Fill => {}
            Kind::Dot { radius, offset, target } => {
                for center in points.into_iter().map(|point| (point.0 + offset.0, point.1 + offset.1)) {
                    self.shapes.push((role, opacity, Shape::Circle { center, radius, stroke: 0.0 }));
                    if let Some(index) = target {
                        self.shapes.push((Role::DataEdge, opacity, Shape::Circle { center, radius, stroke: 1.0 }));
                        self.transform.targets.push((index, center));
                    }
                    label_placer.dots.extend((radius > 2.0).then_some((center, radius)));
                }
            }
            Kind::Ring { radius } => {
                for center in points {
                    self.shapes.push((Role::Background, opacity, Shape::Circle { center, radius, stroke: 0.0 }));
                    self.shapes.push((
                        role,
                        opacity,
                        Shape::Circle { center, radius, stroke: (radius / 2.5).min(2.0) },
                    ));
                    label_placer.dots.push((center, radius));
                }
            }
            Kind::Label => {
                let Some((label_box, is_crossed)) = label_placer.place_label(&points, &mark.text) else { return };
                if is_crossed {
                    self.add_backdrop(label_box, 0.7);
                }
                // Aligned towards its anchor, so that a narrower font leaves the gap on the far side.
                let (x, anchor) = match points.first() {
                    Some(first) if points.iter().all(|point| point.0 == first.0) && first.0 <= label_box.x.low => {
                        (label_box.x.low + 1.0, HPos::Left)
                    }
                    Some(first) if points.iter().all(|point| point.0 == first.0) && first.0 >= label_box.x.high => {
                        (label_box.x.high - 1.0, HPos::Right)
                    }
                    _ => (label_box.x.get_midpoint(), HPos::Center),
                };
                let bold = !matches!(role, Role::Muted | Role::Truth);
                self.add_text(role, (x, label_box.y.get_midpoint()), &mark.text, anchor, LABEL_SIZE, bold);
            }
            Kind::Message => {
                for (row, line) in mark.text.split('\n').enumerate() {
                    let at = (area.x.get_midpoint(), area.y.interpolate_at(0.2) + 21.0 * row as f64);
                    let label_box = Rectangle {
                        x: Interval::from_center(at.0, 0.6 * estimate_text_width(line) + 4.0),
                        y: Interval::from_center(at.1, 11.0),
                    };
                    label_placer.occupied.push(label_box);
                    self.add_backdrop(label_box, 1.0);
                    self.add_text(role, at, line, HPos::Center, 15.0, false);
                }
            }
        }
    }
}
