//! Each setting as text, both ways. Attributes, examples and states all pass through this one table.

use super::text::validate_text;
use super::values::parse_number_in;
use super::{
    ActionError, Candidate, Choice, Part, PartialParams, Scenario, Symbols, Tab, ViewSetting, parse_whole_number,
};
use crate::data::options::{HeaderChoice, parse_excluded_lines, parse_labels, parse_missing_codes};
use crate::data::{DecimalMark, MAX_OBSERVATIONS, parse_number};
use crate::inference::prior::Priors;
use crate::model::{ParameterMask, find_model};
use crate::numeric::Interval;
use crate::numeric::format::{format_round_trip, join_strings};

pub(super) const LEVEL_RANGE: Interval = Interval::new(0.5, 0.999);
const MAX_SETTING_LENGTH: usize = 50_000;
const MAX_PLAIN_TEXT_LENGTH: usize = 2000;
const MAX_VISITED_COORDINATES: usize = 2000;
/// The value of `known` that leaves it to the model.
const AUTOMATIC: &str = "auto";

fn split_words(text: &str) -> impl Iterator<Item = &str> {
    text.split([' ', ',', ';', '\n', '\t']).filter(|word| !word.is_empty())
}

/// None for blank text.
fn parse_optional<T, E>(text: &str, parse_value: impl FnOnce(&str) -> Result<T, E>) -> Result<Option<T>, E> {
    if text.trim().is_empty() { Ok(None) } else { parse_value(text).map(Some) }
}

fn parse_plain_text(text: &str) -> Result<String, ActionError> {
    if text.len() > MAX_PLAIN_TEXT_LENGTH {
        return Err(ActionError::TextTooLong { max_length: MAX_PLAIN_TEXT_LENGTH });
    }
    Ok(text.trim().into())
}

fn format_known(scenario: &Scenario) -> String {
    let get_name = |index: usize| scenario.model.get_parameters()[index].name.clone();
    scenario.known.map_or(AUTOMATIC.into(), |known| join_strings(&mut known.map(get_name), " "))
}

fn apply_known(scenario: &mut Scenario, text: &str) -> Result<(), ActionError> {
    let mut known = ParameterMask::NONE;
    for name in split_words(text).filter(|_| text != AUTOMATIC) {
        known = known.with_index(scenario.model.find_parameter(name)?);
    }
    scenario.set_known((text != AUTOMATIC).then_some(known));
    Ok(())
}

fn apply_seed(scenario: &mut Scenario, text: &str) -> Result<(), ActionError> {
    let seed = text.trim().parse().map_err(|_| ActionError::InvalidSeed(text.into()))?;
    if seed != scenario.sampling.seed {
        scenario.start_new_sample();
        (scenario.sampling.seed, scenario.sampling.round) = (seed, 0);
    }
    Ok(())
}

fn parse_candidates(scenario: &Scenario, text: &str) -> Result<Vec<Candidate>, ActionError> {
    let mut candidates = Vec::new();
    for part in text.split(';').filter(|part| !part.trim().is_empty()) {
        if candidates.len() == Candidate::MAX_COUNT {
            return Err(ActionError::TooManyCandidates);
        }
        candidates.push(Candidate::parse_text(part, &*scenario.model)?);
    }
    Ok(candidates)
}

fn parse_offered_tabs(text: &str) -> Result<Vec<Tab>, ActionError> {
    let mut named_tabs = Vec::new();
    // The first tab's title is "Your data".
    for word in split_words(text).filter(|word| !word.eq_ignore_ascii_case("your")) {
        if word == "all" { named_tabs.extend(Tab::ALL) } else { named_tabs.push(Tab::parse_name(word)?) }
    }
    Ok(Tab::ALL.iter().copied().filter(|tab| named_tabs.contains(tab)).collect())
}

/// `text` names a tab, or a view of one. `data` is the tab.
fn apply_tab(scenario: &mut Scenario, text: &str) -> Result<(), ActionError> {
    let is_explore = text.trim().is_empty() || text.trim().eq_ignore_ascii_case("explore");
    let (tab, view) = match (Tab::parse_name(text), scenario.view_settings.find_view(text)) {
        _ if is_explore => (None, None),
        (Ok(tab), _) => (Some(tab), None),
        (_, Ok(view)) => (view.tab, view.tab.and(Some(view.name))),
        (Err(error), _) => return Err(error),
    };
    (scenario.presentation.tab, scenario.presentation.view) = (tab, view);
    Ok(())
}

/// Each distinct word of `text`, in order.
fn parse_distinct<T: PartialEq>(
    text: &str,
    parse_word: &dyn Fn(&str) -> Result<T, ActionError>,
) -> Result<Vec<T>, ActionError> {
    let mut items = Vec::new();
    for word in split_words(text) {
        items.extend(Some(parse_word(word)?).filter(|item| !items.contains(item)));
    }
    Ok(items)
}

fn parse_visited(text: &str) -> Result<Vec<[f64; 2]>, ActionError> {
    let coordinates =
        split_words(text).take(MAX_VISITED_COORDINATES).map(parse_number).collect::<Result<Vec<_>, _>>()?;
    Ok(coordinates.as_chunks().0.to_vec())
}

struct Setting {
    name: &'static str,
    format_value: fn(&Scenario) -> String,
    apply_text: fn(&mut Scenario, &str) -> Result<(), ActionError>,
}

/// A setting that is one field: its name, the field's path, and how the field is formatted and parsed.
macro_rules! field_setting {
    ($name:literal, $($field:ident).+, choice) => {
        field_setting!($name, $($field).+, |value, _| value.get_name().into(), |text, _| Choice::parse_name(text))
    };
    ($name:literal, $($field:ident).+, $min:literal..=$max:expr) => {
        field_setting!($name, $($field).+, |value, _| value.to_string(), |text, _| parse_whole_number(text, $min, $max))
    };
    ($name:literal, $($field:ident).+, |$value:ident, $source:pat_param| $format:expr, |$text:ident, $target:pat_param| $parse:expr) => {
        Setting {
            name: $name,
            format_value: |scenario| {
                let ($value, $source) = (&scenario$(.$field)+, scenario);
                $format
            },
            apply_text: |scenario, $text| {
                let $target = &*scenario;
                scenario$(.$field)+ = $parse?;
                Ok(())
            },
        }
    };
}

/// A setting that is one field of the data options.
macro_rules! data_setting {
    ($name:literal, $field:ident => $format:expr, $parse:expr) => {
        Setting {
            name: $name,
            format_value: |scenario| {
                let $field = &scenario.input.options.$field;
                $format
            },
            apply_text: |scenario, text| {
                let mut options = scenario.input.options.clone();
                options.$field = $parse(text)?;
                scenario.set_data_options(options);
                Ok(())
            },
        }
    };
}

/// In the order of application: a setting can clear only those below it. View settings follow.
static SETTINGS: &[Setting] = &[
    Setting {
        name: "model",
        format_value: |scenario| scenario.model.get_name().into(),
        apply_text: |scenario, text| Ok(find_model(text).map(|model| scenario.set_model(model))?),
    },
    Setting {
        name: "params",
        format_value: |scenario| {
            PartialParams::from_params(&scenario.params, scenario.get_full_mask()).format_text(&*scenario.model)
        },
        apply_text: |scenario, text| {
            PartialParams::parse_text(text, &*scenario.model)
                .map(|values| scenario.set_params(scenario.merge_params(&values)))
        },
    },
    field_setting!("random-truth", sampling.is_truth_random, choice),
    Setting { name: "known", format_value: format_known, apply_text: apply_known },
    field_setting!("known-provisional", input.is_known_provisional, choice),
    Setting { name: "seed", format_value: |scenario| scenario.sampling.seed.to_string(), apply_text: apply_seed },
    field_setting!("round", sampling.round, 0..=1_000_000_000),
    field_setting!("drawn", sampling.draw_count, 0..=MAX_OBSERVATIONS),
    field_setting!("sample-size", sampling.batch_size, 1..=MAX_OBSERVATIONS),
    data_setting!("column", column => column.clone(), parse_plain_text),
    data_setting!("x-column", x_column => x_column.clone(), parse_plain_text),
    data_setting!("labels", labels => labels.as_ref().map(|labels| labels.join(", ")).unwrap_or_default(),
        |text| parse_optional(text, parse_labels)),
    data_setting!("count-column", count_column => count_column.clone(), parse_plain_text),
    data_setting!("event-column", event_column => event_column.clone(), parse_plain_text),
    data_setting!("header", header => header.map(HeaderChoice::format_text).unwrap_or_default(),
        |text| parse_optional(text, HeaderChoice::parse_text)),
    data_setting!("decimal", decimal => decimal.map_or("", DecimalMark::get_name).into(),
        |text| parse_optional(text, DecimalMark::parse_name)),
    data_setting!("missing", missing => missing.format_list(), parse_missing_codes),
    data_setting!("exclude", exclude => exclude.format_list(), parse_excluded_lines),
    field_setting!("data", input.data, |data, _| data.as_deref().unwrap_or_default().into(), |text, _| validate_text(
        text.into()
    )),
    field_setting!("draft", input.draft, |draft, _| draft.as_deref().unwrap_or_default().into(), |text, _| {
        validate_text(text.into())
    }),
    field_setting!(
        "guess",
        guess,
        |guess, scenario| guess.as_ref().map(|guess| guess.format_text(&*scenario.model)).unwrap_or_default(),
        |text, scenario| PartialParams::parse_estimable(text, &*scenario.model)
            .map(|guess| guess.without_mask(ParameterMask::NONE))
    ),
    field_setting!(
        "candidates",
        candidates,
        |list, scenario| join_strings(&mut list.iter().map(|candidate| candidate.format_text(&*scenario.model)), "; "),
        |text, scenario| parse_candidates(scenario, text)
    ),
    field_setting!("prior", priors, |priors, scenario| priors.format_text(&*scenario.model), |text, scenario| {
        Priors::parse_text(text, &*scenario.model)
    }),
    field_setting!("scale", presentation.scale, choice),
    field_setting!("mode", mode, choice),
    field_setting!(
        "visited",
        visited,
        |points, _| join_strings(&mut points.as_flattened().iter().map(|&value| format_round_trip(value)), " "),
        |text, _| parse_visited(text)
    ),
    field_setting!(
        "panels",
        presentation.offered_tabs,
        |tabs, _| join_strings(&mut tabs.iter().map(|tab| tab.get_name().into()), " "),
        |text, _| parse_offered_tabs(text)
    ),
    Setting {
        name: "tab",
        format_value: |scenario| scenario.presentation.tab.map_or("", Tab::get_name).into(),
        apply_text: apply_tab,
    },
    field_setting!("view", presentation.view, |view, _| view.unwrap_or_default().into(), |text, scenario| {
        parse_optional(text, |name| scenario.view_settings.find_view(name).map(|view| view.name))
    }),
    field_setting!("views", presentation.views, |views, _| views.join(" "), |text, scenario| {
        parse_distinct(text, &|name| scenario.view_settings.find_view(name).map(|view| view.name))
    }),
    field_setting!("keep-tab-row", presentation.keeps_tab_row, choice),
    field_setting!(
        "hide",
        presentation.hidden_parts,
        |parts, _| join_strings(&mut parts.iter().map(|part| part.get_name().into()), " "),
        |text, _| parse_distinct(text, &Part::parse_name)
    ),
    field_setting!("symbols", presentation.symbols, |symbols, _| symbols.format_text(), |text, scenario| {
        Symbols::parse_text(text, &*scenario.model)
    }),
    field_setting!("animate", presentation.animate, choice),
    field_setting!("theme", presentation.theme, choice),
    field_setting!("keep-sampling", sampling.is_continuous, choice),
    field_setting!("prompt", presentation.prompt, |prompt, _| prompt.clone(), |text, _| parse_plain_text(text)),
    field_setting!(
        "focus",
        focus,
        |focus, scenario| focus.map_or("", |index| &scenario.model.get_parameters()[index].name).into(),
        |text, scenario| parse_optional(text, |name| scenario.model.find_parameter(name))
    ),
    field_setting!("level", level, |level, _| format_round_trip(*level), |text, _| parse_number_in(text, LEVEL_RANGE)),
    field_setting!("earlier", sampling.prefix_size, 0..=MAX_OBSERVATIONS),
];

impl Scenario {
    fn find_view_setting(&self, name: &str) -> Option<&'static ViewSetting> {
        self.view_settings.iter_definitions().find(|setting| setting.name == name)
    }

    /// In the order of application.
    pub(super) fn iter_setting_names(&self) -> impl Iterator<Item = &'static str> {
        SETTINGS
            .iter()
            .map(|setting| setting.name)
            .chain(self.view_settings.iter_definitions().map(|setting| setting.name))
    }

    /// Changes nothing if `text` is refused.
    pub fn apply_setting(&mut self, name: &str, text: &str) -> Result<(), ActionError> {
        if !matches!(name, "data" | "draft") && text.len() > MAX_SETTING_LENGTH {
            return Err(ActionError::TextTooLong { max_length: MAX_SETTING_LENGTH });
        } else if let Some(setting) = SETTINGS.iter().find(|setting| setting.name == name) {
            return (setting.apply_text)(self, text);
        }
        let setting = self.find_view_setting(name).ok_or_else(|| ActionError::UnknownSetting(name.into()))?;
        self.view_settings.set_value(setting, setting.parse_value(text)?);
        Ok(())
    }

    /// Empty if there is no such setting.
    pub fn format_setting(&self, name: &str) -> String {
        let format_view_setting =
            |setting: &ViewSetting| setting.format_value(self.view_settings.get_optional(setting));
        match SETTINGS.iter().find(|setting| setting.name == name) {
            Some(setting) => (setting.format_value)(self),
            None => self.find_view_setting(name).map(format_view_setting).unwrap_or_default(),
        }
    }

    /// Whether every setting is the same.
    pub fn has_same_view(&self, other: &Scenario) -> bool {
        self.has_same_tab(other) && self.has_same_work(other)
    }

    pub(super) fn has_same_tab(&self, other: &Scenario) -> bool {
        let [own, other] = [self, other].map(|scenario| &scenario.presentation);
        (own.tab, own.view, &own.views) == (other.tab, other.view, &other.views)
    }

    /// Whether every setting but the open tab is the same.
    pub fn has_same_work(&self, other: &Scenario) -> bool {
        // Text can be 64 MB, so it is compared in place.
        let mut names = self
            .iter_setting_names()
            .filter(|name| !matches!(*name, "data" | "draft" | "tab" | "view" | "views" | "keep-tab-row"));
        self.sampling.draw_count == other.sampling.draw_count
            && self.has_same_text(other)
            && names.all(|name| self.format_setting(name) == other.format_setting(name))
    }
}
