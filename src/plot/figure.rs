//! Plots as plain data: two axes and a few kinds of mark, each with a role that fixes its colour and line style.

use crate::numeric::Interval;
use crate::numeric::solve::Point;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Background,
    Text,
    Muted,
    Grid,
    Likelihood,
    Estimate,
    Truth,
    Guess,
    Data,
    DataEdge,
    Prior,
    Posterior,
    Candidate,
    Miss,
}

impl Role {
    /// In order; each is also the name of a CSS variable, after `--mle-`.
    pub const NAMES: [&str; 14] = [
        "background",
        "text",
        "muted",
        "grid",
        "likelihood",
        "estimate",
        "truth",
        "guess",
        "data",
        "data-edge",
        "prior",
        "posterior",
        "candidate",
        "miss",
    ];

    pub fn get_name(self) -> &'static str {
        Role::NAMES[self as usize]
    }

    /// Lengths of line and gap, so that colour is never the only signal.
    pub fn get_dash_pattern(self) -> &'static [f64] {
        match self {
            Role::Estimate => &[7.0, 4.0],
            Role::Truth => &[2.0, 4.0],
            Role::Prior => &[3.0, 3.0],
            Role::Posterior => &[12.0, 3.0, 3.0, 3.0],
            _ => &[],
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Line {
        width: f64,
    },
    Fill,
    /// A solid horizontal line between two points, with a tick at each end.
    Bracket,
    /// `offset` is in pixels. `target` is the observation that pointing at the dot means.
    Dot {
        radius: f64,
        offset: Point,
        target: Option<usize>,
    },
    Ring {
        radius: f64,
    },
    /// Text beside whichever of the mark's points has room, preferring the first.
    Label,
    /// Text in the middle of the plot.
    Message,
}

impl Kind {
    pub fn dot(radius: f64) -> Kind {
        Kind::Dot { radius, offset: (0.0, 0.0), target: None }
    }
}

/// Where a mark is drawn. In the two margins, the outward coordinate runs from 0 to 1.
#[derive(Clone, Copy, PartialEq)]
pub enum Zone {
    Plot,
    Above,
    Beside,
}

#[derive(Clone, PartialEq)]
pub struct Mark {
    pub role: Role,
    pub kind: Kind,
    pub zone: Zone,
    pub opacity: f64,
    pub points: Vec<Point>,
    pub text: String,
}

impl Mark {
    pub fn with_opacity(&mut self, opacity: f64) -> &mut Mark {
        self.opacity = opacity;
        self
    }

    pub fn with_zone(&mut self, zone: Zone) -> &mut Mark {
        self.zone = zone;
        self
    }
}

#[derive(Clone, PartialEq)]
pub enum Ticks {
    Numbers,
    Whole,
    Named(Vec<(f64, String)>),
}

impl Ticks {
    /// For an axis that holds the base-10 logarithm of a count.
    pub fn from_powers_of_ten(max_power: f64) -> Ticks {
        let create_tick = |power: u32| (f64::from(power), crate::numeric::format::format_integer(10_usize.pow(power)));
        Ticks::Named((0..=max_power as u32).map(create_tick).collect())
    }
}

#[derive(Clone, PartialEq)]
pub struct Axis {
    pub interval: Interval,
    pub title: String,
    pub ticks: Ticks,
}

#[derive(Clone, PartialEq)]
pub struct Figure {
    pub x: Axis,
    pub y: Axis,
    /// Whether there is room above and beside the plot for a curve along each axis.
    pub margins: bool,
    /// A hint on how to read the plot, shown at the top right if there is room.
    pub note: &'static str,
    pub marks: Vec<Mark>,
}

pub const THICK: f64 = 2.75;
pub const MEDIUM: f64 = 1.9;
pub const THIN: f64 = 1.25;

impl Figure {
    pub fn new(x: Interval, x_title: &str, y: Interval, y_title: &str) -> Figure {
        let axis = |span: Interval, title: &str| Axis {
            interval: span.to_drawable(),
            title: title.into(),
            ticks: Ticks::Numbers,
        };
        Figure { x: axis(x, x_title), y: axis(y, y_title), margins: false, note: "", marks: Vec::new() }
    }

    /// With no ticks or titles, over the unit square.
    pub fn without_axes() -> Figure {
        let mut figure = Figure::new(Interval::UNIT, "", Interval::UNIT, "");
        (figure.x.ticks, figure.y.ticks) = (Ticks::Named(Vec::new()), Ticks::Named(Vec::new()));
        figure
    }

    pub fn add_mark(&mut self, role: Role, kind: Kind, points: &[Point]) -> &mut Mark {
        self.marks.push_mut(Mark {
            role,
            kind,
            zone: Zone::Plot,
            opacity: 1.0,
            points: points.to_vec(),
            text: String::new(),
        })
    }

    /// A NaN breaks the line.
    pub fn add_line(&mut self, role: Role, width: f64, points: &[Point]) -> &mut Mark {
        self.add_mark(role, Kind::Line { width }, points)
    }

    pub fn add_fill(&mut self, role: Role, opacity: f64, outline: &[Point]) -> &mut Mark {
        self.add_mark(role, Kind::Fill, outline).with_opacity(opacity)
    }

    pub fn add_rectangle(&mut self, role: Role, opacity: f64, x: Interval, y: Interval) -> &mut Mark {
        self.add_fill(role, opacity, &[(x.low, y.low), (x.low, y.high), (x.high, y.high), (x.high, y.low)])
    }

    /// Shades between `floor` and the part of a curve that lies over `span`.
    pub fn add_shading(&mut self, role: Role, opacity: f64, curve: &[Point], span: Interval, floor: f64) -> &mut Mark {
        let mut outline = vec![(span.low, floor)];
        outline.extend(slice_curve(curve, span));
        outline.push((span.high, floor));
        self.add_fill(role, opacity, &outline)
    }

    /// Bars from zero, as one outline. `inset` is the fraction of each bar's width to leave clear on either side.
    pub fn add_bars(&mut self, role: Role, opacity: f64, bars: &[(Interval, f64)], inset: f64) -> &mut Mark {
        let corners = |&(span, height): &(Interval, f64)| {
            let Interval { low, high } = span.with_padding(-inset);
            [(low, 0.0), (low, height), (high, height), (high, 0.0)]
        };
        self.add_fill(role, opacity, &bars.iter().filter(|bar| bar.1 != 0.0).flat_map(corners).collect::<Vec<_>>())
    }

    /// A vertical line from the bottom of the plot to `top`.
    pub fn add_vertical_line(&mut self, role: Role, width: f64, top: Point) -> &mut Mark {
        self.add_line(role, width, &[(top.0, self.y.interval.low), (top.0, self.y.interval.clamp(top.1))])
    }

    /// A vertical line of full height, labelled at its top.
    pub fn add_marker(&mut self, role: Role, x: f64, text: &str) {
        self.add_vertical_line(role, MEDIUM, (x, self.y.interval.high));
        self.add_label(role, &[0.95, 0.87, 0.79, 0.1].map(|height| (x, self.y.interval.interpolate_at(height))), text);
    }

    /// Brackets each of `intervals` just above the x axis, with one label.
    pub fn add_brackets(&mut self, role: Role, intervals: &[Interval], text: &str) {
        let (y, mut anchors) = (self.y.interval.interpolate_at(0.04), Vec::new());
        for interval in intervals {
            self.add_mark(role, Kind::Bracket, &[(interval.low, y), (interval.high, y)]);
            anchors.extend(
                [0.0, 1.0, 0.25, 0.75, 0.5]
                    .map(|fraction| (interval.clamp_to(self.x.interval).interpolate_at(fraction), y)),
            );
        }
        self.add_label(role, &anchors, text);
    }

    pub fn add_horizontal_line(&mut self, role: Role, width: f64, y: f64) -> &mut Mark {
        self.add_line(role, width, &[(self.x.interval.low, y), (self.x.interval.high, y)])
    }

    pub fn add_dot(&mut self, role: Role, radius: f64, at: Point) -> &mut Mark {
        self.add_mark(role, Kind::dot(radius), &[at])
    }

    pub fn add_ring(&mut self, role: Role, radius: f64, at: Point) -> &mut Mark {
        self.add_mark(role, Kind::Ring { radius }, &[at])
    }

    /// The guess, kept inside the frame so that it can always be grabbed. It is hollow until there is a guess.
    pub fn add_handle(&mut self, at: Point, is_placed: bool, text: &str) {
        let arrow = if at.1 < self.y.interval.low {
            " ↓"
        } else if at.1 > self.y.interval.high {
            " ↑"
        } else {
            ""
        };
        let at = (self.x.interval.clamp(at.0), self.y.interval.clamp(at.1));
        self.add_dot(Role::Guess, 13.0, at).with_opacity(0.16);
        self.add_dot(Role::Background, 8.5, at);
        if is_placed {
            self.add_dot(Role::Guess, 6.5, at)
        } else {
            self.add_ring(Role::Guess, 5.5, at)
        };
        self.add_label(Role::Guess, &[at], &[text, arrow].concat());
    }

    pub fn add_label(&mut self, role: Role, anchors: &[Point], text: &str) -> &mut Mark {
        let mark = self.add_mark(role, Kind::Label, anchors);
        mark.text = text.into();
        mark
    }

    /// Labels a curve wherever there is room, starting at the fraction `from` of the way along its visible part.
    pub fn add_curve_label(&mut self, role: Role, curve: &[Point], from: f64, text: &str) {
        let raised = Interval::new(self.y.interval.interpolate_at(0.12), self.y.interval.high);
        let visible: Vec<Point> = curve.iter().copied().filter(|point| raised.contains(point.1)).collect();
        let visible = if visible.is_empty() { curve } else { &visible };
        let get_anchor =
            |shift: f64| visible.get(((from + shift).rem_euclid(1.0) * visible.len() as f64) as usize).copied();
        let anchors: Vec<Point> =
            [0.0, 0.08, -0.08, 0.2, -0.2, 0.35, -0.35].into_iter().filter_map(get_anchor).collect();
        self.add_label(role, &anchors, text);
    }

    /// Labels one of several curves where it stands clearest of the others, so that the label is plainly its own.
    pub fn add_distinct_curve_label(&mut self, role: Role, curves: &[Vec<Point>], index: usize, text: &str) {
        let (own, mut best) = (&curves[index], (f64::NEG_INFINITY, 0.5));
        let raised = Interval::new(self.y.interval.interpolate_at(0.12), self.y.interval.high);
        let visible: Vec<Point> = own.iter().copied().filter(|point| raised.contains(point.1)).collect();
        for (number, point) in visible.iter().enumerate() {
            let others = curves.iter().filter(|other| !std::ptr::eq(*other, own));
            let gaps = others.map(|other| (point.1 - interpolate_height(other, point.0)) / self.y.interval.get_width());
            // Being on top is better than being underneath; with nothing to choose, each curve has its own side.
            let along = number as f64 / visible.len() as f64;
            let usual = if role == Role::Truth { 0.2 } else { 0.8 };
            let clearance =
                gaps.fold(0.2, |least: f64, gap| least.min(gap.max(-0.4 * gap))) - 0.04 * (along - usual).abs();
            if clearance > best.0 {
                best = (clearance, along);
            }
        }
        self.add_curve_label(role, own, best.1, text);
    }

    pub fn add_message(&mut self, text: &str) {
        self.add_mark(Role::Muted, Kind::Message, &[]).text = text.into();
    }

    /// Whether drawing this in place of `other` would move nothing by as much as a fifth of a pixel.
    pub fn is_visually_equal(&self, other: &Figure) -> bool {
        let (across, up) = (self.x.interval.get_width() / 3000.0, self.y.interval.get_width() / 1500.0);
        let is_near =
            |(new, old): (&Point, &Point)| new == old || ((new.0 - old.0).abs() < across && (new.1 - old.1).abs() < up);
        let is_alike = |(new, old): (&Mark, &Mark)| {
            (new.role, new.kind, new.zone, new.opacity, &new.text, new.points.len())
                == (old.role, old.kind, old.zone, old.opacity, &old.text, old.points.len())
                && if new.zone == Zone::Plot {
                    new.points.iter().zip(&old.points).all(is_near)
                } else {
                    new.points == old.points
                }
        };
        (&self.x, &self.y, self.margins, self.note, self.marks.len())
            == (&other.x, &other.y, other.margins, other.note, other.marks.len())
            && self.marks.iter().zip(&other.marks).all(is_alike)
    }
}

/// The height of a curve at `x`, between its points.
pub fn interpolate_height(curve: &[Point], x: f64) -> f64 {
    let after = curve.partition_point(|point| point.0 < x).min(curve.len() - 1);
    let (left, right) = (curve[after.saturating_sub(1)], curve[after]);
    if right.0 <= x || after == 0 {
        right.1
    } else {
        Interval::new(left.1, right.1).interpolate_at(Interval::new(left.0, right.0).get_fraction(x))
    }
}

/// The part of a curve that lies over `span`.
pub fn slice_curve(curve: &[Point], span: Interval) -> Vec<Point> {
    let (Some(first), Some(last)) = (curve.first(), curve.last()) else { return Vec::new() };
    let span = span.clamp_to(Interval::new(first.0, last.0));
    let mut points = vec![(span.low, interpolate_height(curve, span.low))];
    points.extend(curve.iter().filter(|point| span.low < point.0 && point.0 < span.high));
    points.push((span.high, interpolate_height(curve, span.high)));
    points
}

pub fn map_heights(curve: &[Point], height: &dyn Fn(f64) -> f64) -> Vec<Point> {
    curve.iter().map(|point| (point.0, height(point.1))).collect()
}
