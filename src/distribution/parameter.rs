//! Parameters: their names, the values that they may take, and sets of them.

use crate::numeric::special::{logit, sigmoid};
use crate::numeric::{Interval, MIN_MAGNITUDE, format};

#[derive(Clone)]
pub struct Parameter {
    pub name: String,
    pub symbol: String,
    /// Its role, such as "mean".
    pub meaning: String,
    pub domain: Domain,
    pub default: f64,
    pub regularity: Regularity,
    /// Held at its true value unless the data are the user's own.
    pub known_when_sampled: bool,
}

/// How the likelihood behaves at its maximum. Standard errors need it to be smooth.
#[derive(Clone, Copy, PartialEq)]
pub enum Regularity {
    Smooth,
    NonDifferentiable,
    /// The parameter is the upper end of a support that starts at 0.
    SupportBoundary,
}

impl Regularity {
    /// Of the χ² distribution that twice the log-likelihood ratio follows. At a support boundary the ratio's logarithm is
    /// exponentially distributed, which gives exactly 2.
    pub fn get_degrees_of_freedom(self) -> usize {
        if self == Regularity::SupportBoundary { 2 } else { 1 }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Domain {
    Real,
    Positive,
    NonNegative,
    Probability,
    PositiveProbability,
    Whole(Interval),
}

impl Parameter {
    pub fn new(name: &str, symbol: &str, meaning: &str, domain: Domain, default: f64) -> Self {
        Parameter {
            name: name.into(),
            symbol: symbol.into(),
            meaning: meaning.into(),
            domain,
            default,
            regularity: Regularity::Smooth,
            known_when_sampled: false,
        }
    }

    pub fn validate_value(&self, value: f64) -> Result<f64, String> {
        let allowed = match self.domain {
            domain if domain.contains(value) => return Ok(value),
            Domain::Real => "between −1e300 and 1e300".into(),
            Domain::Positive => "greater than 0".into(),
            Domain::NonNegative => "0 or more".into(),
            Domain::Probability => "between 0 and 1".into(),
            Domain::PositiveProbability => "greater than 0 and at most 1".into(),
            Domain::Whole(range) => {
                format!("a whole number from {} to {}", range.low, format::format_integer(range.high as usize))
            }
        };
        Err(format!("{} must be {allowed}.", self.name))
    }
}

impl Domain {
    /// The allowed values with their ends, whether or not the ends are allowed.
    #[inline(always)]
    pub fn get_closure(self) -> Interval {
        match self {
            Domain::Real => Interval::ALL,
            Domain::Positive | Domain::NonNegative => Interval::new(0.0, Interval::ALL.high),
            Domain::Probability | Domain::PositiveProbability => Interval::UNIT,
            Domain::Whole(range) => range,
        }
    }

    #[inline(always)]
    pub fn get_allowed_interval(self) -> Interval {
        let is_open = matches!(self, Domain::Positive | Domain::PositiveProbability);
        if is_open { Interval::new(MIN_MAGNITUDE, self.get_closure().high) } else { self.get_closure() }
    }

    pub fn contains(self, value: f64) -> bool {
        self.get_allowed_interval().contains(value) && (!matches!(self, Domain::Whole(_)) || value == value.trunc())
    }

    pub fn is_boundary(self, value: f64) -> bool {
        value == self.get_closure().low || value == self.get_closure().high
    }

    pub fn is_probability(self) -> bool {
        self.get_closure() == Interval::UNIT
    }

    /// Maps the domain onto the whole line, where a search cannot step outside it.
    pub fn to_unconstrained(self, value: f64) -> f64 {
        match self {
            Domain::Real => value,
            _ if self.is_probability() => logit(value),
            _ => value.ln(),
        }
    }

    pub fn to_constrained(self, coordinate: f64) -> f64 {
        match self {
            Domain::Real => coordinate,
            _ if self.is_probability() => sigmoid(coordinate),
            _ => coordinate.exp(),
        }
    }

    /// The derivative with which [`Domain::to_constrained`] moves at `value`.
    pub fn compute_jacobian(self, value: f64) -> f64 {
        match self {
            Domain::Real => 1.0,
            _ if self.is_probability() => value * (1.0 - value),
            _ => value,
        }
    }

    /// The derivative of [`Domain::compute_jacobian`] in `value`.
    pub fn compute_jacobian_slope(self, value: f64) -> f64 {
        match self {
            Domain::Real => 0.0,
            _ if self.is_probability() => 1.0 - 2.0 * value,
            _ => 1.0,
        }
    }

    /// Moves a value off the boundary, where it has no unconstrained coordinate.
    pub fn move_inside(self, value: f64) -> f64 {
        if self.is_boundary(value) { value.clamp(0.001, 0.999) } else { value }
    }
}

/// A set of parameter indices, each less than 64.
#[derive(Clone, Copy, Default, Debug, PartialEq)]
pub struct ParameterMask(u64);

impl ParameterMask {
    pub const NONE: ParameterMask = ParameterMask(0);

    pub fn from_predicate(count: usize, predicate: &dyn Fn(usize) -> bool) -> ParameterMask {
        (0..count).filter(|&index| predicate(index)).fold(ParameterMask::NONE, ParameterMask::with_index)
    }

    #[inline(always)]
    pub fn contains(self, index: usize) -> bool {
        self.0 >> index & 1 == 1
    }

    pub fn with_index(self, index: usize) -> ParameterMask {
        ParameterMask(self.0 | 1 << index)
    }

    pub fn without_index(self, index: usize) -> ParameterMask {
        ParameterMask(self.0 & !(1 << index))
    }

    pub fn without_mask(self, other: ParameterMask) -> ParameterMask {
        ParameterMask(self.0 & !other.0)
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn get_first(self) -> Option<usize> {
        (self.0 != 0).then(|| self.0.trailing_zeros() as usize)
    }
}

impl Iterator for ParameterMask {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let first = self.get_first()?;
        *self = self.without_index(first);
        Some(first)
    }
}
