/// No number that the widget accepts is closer to 0, except 0 itself.
pub const MIN_MAGNITUDE: f64 = 1e-300;

/// The closest number that the widget would take as input, and so can read back from a state.
pub fn clamp_to_accepted(value: f64) -> f64 {
    if value.abs() < MIN_MAGNITUDE {
        (value / MIN_MAGNITUDE).round() * MIN_MAGNITUDE + 0.0
    } else {
        Interval::ALL.clamp(value)
    }
}

/// A closed interval of numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

impl Interval {
    pub const UNIT: Interval = Interval::new(0.0, 1.0);
    /// Holds nothing, so that including a value gives just that value.
    pub const EMPTY: Interval = Interval::new(f64::INFINITY, f64::NEG_INFINITY);
    /// Every number that the widget accepts. The margin keeps sums and differences finite.
    pub const ALL: Interval = Interval::new(-1e300, 1e300);

    pub const fn new(low: f64, high: f64) -> Interval {
        Interval { low, high }
    }

    pub fn from_center(center: f64, radius: f64) -> Interval {
        Interval::new(center - radius, center + radius)
    }

    pub fn from_values(values: &[f64]) -> Interval {
        let mut interval = Interval::EMPTY;
        for &value in values {
            // Rarely true, which matters over a million values.
            if value < interval.low || value > interval.high {
                interval = interval.with_value(value);
            }
        }
        interval
    }

    pub fn get_width(self) -> f64 {
        self.high - self.low
    }

    pub fn get_midpoint(self) -> f64 {
        self.interpolate_at(0.5)
    }

    pub fn interpolate_at(self, fraction: f64) -> f64 {
        if fraction == 1.0 { self.high } else { self.low + fraction * self.get_width() }
    }

    pub fn split_at_midpoint(self) -> [Interval; 2] {
        [Interval::new(self.low, self.get_midpoint()), Interval::new(self.get_midpoint(), self.high)]
    }

    pub fn get_fraction(self, value: f64) -> f64 {
        (value - self.low) / self.get_width()
    }

    /// `count + 1` evenly spaced values, from one end to the other.
    pub fn list_steps(self, count: usize) -> Vec<f64> {
        (0..=count).map(|index| self.interpolate_at(index as f64 / count as f64)).collect()
    }

    pub fn contains(self, value: f64) -> bool {
        self.low <= value && value <= self.high
    }

    pub fn contains_interval(self, other: Interval) -> bool {
        self.low <= other.low && other.high <= self.high
    }

    /// The nearest value inside; NaN gives the low end.
    pub fn clamp(self, value: f64) -> f64 {
        if value > self.high {
            self.high
        } else if value > self.low {
            value
        } else {
            self.low
        }
    }

    /// Widened to hold `value`, unless that is infinite or NaN.
    pub fn with_value(self, value: f64) -> Interval {
        if value.is_finite() { Interval::new(self.low.min(value), self.high.max(value)) } else { self }
    }

    pub fn union(self, other: Interval) -> Interval {
        self.with_value(other.low).with_value(other.high)
    }

    pub fn clamp_to(self, limits: Interval) -> Interval {
        if self == Interval::EMPTY { self } else { Interval::new(limits.clamp(self.low), limits.clamp(self.high)) }
    }

    pub fn with_padding(self, fraction: f64) -> Interval {
        let margin = if self == Interval::EMPTY { 0.0 } else { fraction * self.get_width() };
        Interval::new(self.low - margin, self.high + margin)
    }

    /// Finite, and wide enough for distinct ticks, whatever it was before.
    pub fn to_drawable(self) -> Interval {
        if self.low.is_nan() || self.high.is_nan() || self.low > self.high {
            return Interval::UNIT;
        }
        let interval = self.clamp_to(Interval::ALL.with_padding(2.0));
        let size = interval.low.abs().max(interval.high.abs());
        match interval.get_width() {
            0.0 => Interval::from_center(interval.low, if size > 1e-290 { size / 2.0 } else { 1.0 }),
            width if width < (size * 1e-13).max(1e-300) => {
                Interval::from_center(interval.get_midpoint(), (size * 1e-13).max(1e-300))
            }
            _ => interval,
        }
    }
}
