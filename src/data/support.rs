//! The values that a model can produce.

use crate::numeric::{Interval, format};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Support {
    Binary,
    Counts { most: f64 },
    Real,
    NonNegative,
    Unit,
}

impl Support {
    /// Larger whole numbers are not all exact in floating point.
    pub const COUNTS: Support = Support::Counts { most: 1e15 };

    pub fn is_discrete(self) -> bool {
        matches!(self, Support::Binary | Support::Counts { .. })
    }

    pub fn get_interval(self) -> Interval {
        match self {
            Support::Binary | Support::Unit => Interval::UNIT,
            Support::Counts { most } => Interval::new(0.0, most),
            Support::Real => Interval::ALL,
            Support::NonNegative => Interval::new(0.0, Interval::ALL.high),
        }
    }

    pub fn contains(self, value: f64) -> bool {
        self.get_interval().contains(value) && (!self.is_discrete() || value == value.trunc())
    }

    pub fn find_nearest(self, value: f64) -> f64 {
        self.get_interval().clamp(if self.is_discrete() { value.round() } else { value }) + 0.0
    }

    pub fn format_description(self) -> String {
        match self {
            Support::Binary => "0 or 1, or two words such as H and T".into(),
            Support::Counts { most } => format!("whole numbers from 0 to {}", format::format_significant(most, 10)),
            Support::Real => "numbers between −1e300 and 1e300".into(),
            Support::NonNegative => "numbers from 0 to 1e300".into(),
            Support::Unit => "numbers from 0 to 1".into(),
        }
    }
}
