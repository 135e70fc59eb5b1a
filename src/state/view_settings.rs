//! Settings that belong to one view. The view declares them, and the scenario stores them with the rest.

use super::choice::find_name_index;
use super::values::{parse_number_in, parse_whole_number};
use super::{ActionError, Tab};
use crate::numeric::Interval;
use crate::numeric::format::format_round_trip;
use std::rc::Rc;

pub struct ViewSetting {
    /// Its name in a state, which is a stored format.
    pub name: &'static str,
    pub format: ValueFormat,
    /// None if the setting is optional.
    pub default: Option<f64>,
    /// What returns it to its default.
    pub reset_triggers: &'static [ResetTrigger],
}

pub enum ValueFormat {
    Whole {
        min: usize,
        max: usize,
    },
    Real(Interval),
    /// The value is an index into these names.
    Choice(&'static [&'static str]),
}

#[derive(Clone, Copy, PartialEq)]
pub enum ResetTrigger {
    ModelChange,
    FocusChange,
    GuessMove,
    Refresh,
}

impl ViewSetting {
    pub fn parse_value(&self, text: &str) -> Result<Option<f64>, ActionError> {
        let value = match self.format {
            _ if self.default.is_none() && text.trim().is_empty() => return Ok(None),
            ValueFormat::Whole { min, max } => parse_whole_number(text, min, max)? as f64,
            ValueFormat::Real(interval) => parse_number_in(text, interval)?,
            ValueFormat::Choice(names) => find_name_index(names, text)? as f64,
        };
        Ok(Some(value))
    }

    pub fn format_value(&self, value: Option<f64>) -> String {
        match (value, &self.format) {
            (None, _) => String::new(),
            (Some(index), ValueFormat::Choice(names)) => names[index as usize].into(),
            (Some(value), _) => format_round_trip(value),
        }
    }

    fn clamp_value(&self, value: f64) -> f64 {
        match self.format {
            ValueFormat::Whole { min, max } => Interval::new(min as f64, max as f64).clamp(value.round()),
            ValueFormat::Real(interval) => interval.clamp(value),
            ValueFormat::Choice(names) => Interval::new(0.0, names.len() as f64 - 1.0).clamp(value.round()),
        }
    }
}

#[derive(Clone, Copy)]
pub struct ViewName {
    pub name: &'static str,
    /// None is Explore.
    pub tab: Option<Tab>,
}

/// The views that a scenario can name, and the values of their settings.
#[derive(Clone, Default)]
pub struct ViewSettings {
    views: Rc<[ViewName]>,
    values: Vec<(&'static ViewSetting, Option<f64>)>,
}

impl ViewSettings {
    pub fn new(views: Rc<[ViewName]>, definitions: &mut dyn Iterator<Item = &'static ViewSetting>) -> ViewSettings {
        ViewSettings { views, values: definitions.map(|setting| (setting, setting.default)).collect() }
    }

    pub fn to_defaults(&self) -> ViewSettings {
        ViewSettings::new(self.views.clone(), &mut self.iter_definitions())
    }

    pub fn find_view(&self, text: &str) -> Result<ViewName, ActionError> {
        let names: Vec<&str> = self.views.iter().map(|view| view.name).collect();
        Ok(self.views[find_name_index(&names, text)?])
    }

    pub fn iter_definitions(&self) -> impl Iterator<Item = &'static ViewSetting> {
        self.values.iter().map(|&(setting, _)| setting)
    }

    pub fn get_optional(&self, setting: &ViewSetting) -> Option<f64> {
        self.values.iter().find(|(other, _)| other.name == setting.name).map_or(setting.default, |&(_, value)| value)
    }

    pub fn get_number(&self, setting: &ViewSetting) -> f64 {
        self.get_optional(setting).unwrap_or_default()
    }

    pub fn get_integer(&self, setting: &ViewSetting) -> usize {
        self.get_number(setting) as usize
    }

    pub(super) fn set_value(&mut self, setting: &ViewSetting, value: Option<f64>) {
        if let Some((_, stored)) = self.values.iter_mut().find(|(other, _)| other.name == setting.name) {
            *stored = value.map(|value| setting.clamp_value(value));
        }
    }

    pub(super) fn reset_values(&mut self, trigger: ResetTrigger) {
        for (setting, value) in self.values.iter_mut().filter(|(setting, _)| setting.reset_triggers.contains(&trigger))
        {
            *value = setting.default;
        }
    }
}
