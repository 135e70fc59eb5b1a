//! Settings that take one of a few named options.

use super::{ActionError, Part};
use crate::data::DecimalMark;

pub trait Choice: Copy + PartialEq + 'static {
    const ALL: &[Self];
    /// In the order of `ALL`.
    const NAMES: &[&str];

    fn get_index(self) -> usize {
        Self::ALL.iter().position(|option| *option == self).unwrap_or(0)
    }

    fn get_name(self) -> &'static str {
        Self::NAMES[self.get_index()]
    }

    fn parse_name(text: &str) -> Result<Self, ActionError> {
        Ok(Self::ALL[find_name_index(Self::NAMES, text)?])
    }
}

pub fn find_name_index(names: &[&'static str], text: &str) -> Result<usize, ActionError> {
    let index = names.iter().position(|name| name.eq_ignore_ascii_case(text.trim()));
    index.ok_or_else(|| ActionError::UnknownChoice { text: text.into(), names: names.into() })
}

#[derive(Clone, Copy, PartialEq)]
pub enum Scale {
    Likelihood,
    Log,
    Loss,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Tab {
    Data,
    Compare,
    Climb,
    Uncertainty,
    Repeat,
    Prior,
    Share,
}

impl Tab {
    pub fn get_title(self) -> &'static str {
        ["Your data", "Compare", "Climb", "Uncertainty", "Repeat", "Prior", "Share"][self as usize]
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Theme {
    Auto,
    Light,
    Dark,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    Explore,
    /// The curve, the estimate and the truth are hidden.
    Guess,
    /// They are shown again, and the guess is scored.
    Revealed,
}

macro_rules! implement_choice {
    ($type:ty { $($option:expr => $name:literal),* }) => {
        impl Choice for $type {
            const ALL: &[Self] = &[$($option),*];
            const NAMES: &[&str] = &[$($name),*];
        }
    };
}

implement_choice!(bool { true => "on", false => "off" });
implement_choice!(Scale { Self::Likelihood => "likelihood", Self::Log => "log", Self::Loss => "loss" });
implement_choice!(Theme { Self::Auto => "auto", Self::Light => "light", Self::Dark => "dark" });
implement_choice!(Mode { Self::Explore => "explore", Self::Guess => "guess", Self::Revealed => "revealed" });
implement_choice!(DecimalMark { Self::Point => "point", Self::Comma => "comma" });
implement_choice!(Part {
    Self::Toolbar => "toolbar", Self::Model => "model", Self::Params => "params", Self::SampleSize => "sample-size",
    Self::Buttons => "buttons", Self::Scale => "scale", Self::Guess => "guess", Self::Estimate => "estimate",
    Self::Truth => "truth", Self::Interval => "interval", Self::Terms => "terms", Self::Sentence => "sentence"
});
implement_choice!(Tab {
    Self::Data => "data", Self::Compare => "compare", Self::Climb => "climb", Self::Uncertainty => "uncertainty",
    Self::Repeat => "repeat", Self::Prior => "prior", Self::Share => "share"
});
