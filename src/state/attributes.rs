//! The element's attributes and its link. Each attribute is a setting, laid over the example or the state.

use super::codec::decode_state;
use super::examples::open_example;
use super::{ActionError, Scenario};
use crate::data::DataOptions;

/// In the order of application.
pub const ATTRIBUTES: [&str; 36] = [
    "state",
    "example",
    "model",
    "params",
    "known",
    "seed",
    "sample-size",
    "column",
    "x-column",
    "count-column",
    "event-column",
    "header",
    "decimal",
    "missing",
    "exclude",
    "labels",
    "data",
    "guess",
    "candidates",
    "prior",
    "scale",
    "mode",
    "panels",
    "tab",
    "views",
    "hide",
    "symbols",
    "animate",
    "theme",
    "keep-sampling",
    "prompt",
    "level",
    "focus",
    "null-value",
    "method",
    "replicates",
];

/// These name parameters, so they are read again for a new model.
const PARAMETER_ATTRIBUTES: [&str; 7] = ["params", "known", "guess", "candidates", "prior", "focus", "null-value"];
/// These describe one text, so the user's choices of them end when the page replaces the text.
const TEXT_ATTRIBUTES: [&str; 8] =
    ["column", "x-column", "count-column", "event-column", "header", "decimal", "missing", "exclude"];

type AttributeMask = [bool; ATTRIBUTES.len()];

pub struct AttributeOutcome {
    pub name: &'static str,
    pub result: Result<(), ActionError>,
}

pub struct Attributes {
    values: [Option<String>; ATTRIBUTES.len()],
    changed: AttributeMask,
    /// A widget with no attributes.
    blank: Scenario,
    /// What a setting returns to when its attribute is removed.
    baseline: Scenario,
    /// The view that the author gave: the link's, or else that of the attributes. None until it is needed.
    start: Option<Scenario>,
    has_link: bool,
}

fn find_attribute(name: &str) -> Option<usize> {
    ATTRIBUTES.iter().position(|known| *known == name)
}

impl Attributes {
    pub fn new(blank: Scenario) -> Attributes {
        let (values, changed) = ([const { None }; ATTRIBUTES.len()], [false; ATTRIBUTES.len()]);
        Attributes { values, changed, baseline: blank.clone(), blank, start: None, has_link: false }
    }

    /// Notes a change, for [`Attributes::apply_pending`]. None is removal.
    pub fn set_value(&mut self, name: &str, value: Option<String>) {
        if let Some(index) = find_attribute(name) {
            (self.values[index], self.changed[index]) = (value, true);
        }
    }

    pub fn has_value(&self, name: &str) -> bool {
        find_attribute(name).is_some_and(|index| self.values[index].is_some())
    }

    /// `present` with the attributes that have changed since the last call, and the outcome of each.
    pub fn apply_pending(&mut self, present: &Scenario) -> (Scenario, Vec<AttributeOutcome>) {
        let (mut next, mut baseline, changed) =
            (present.clone(), self.baseline.clone(), std::mem::replace(&mut self.changed, [false; ATTRIBUTES.len()]));
        let outcomes = self.apply_changes(changed, &mut baseline, &mut next);
        if let Some(mut linked) = self.start.take().filter(|_| self.has_link) {
            self.apply_changes(changed, &mut self.baseline.clone(), &mut linked);
            self.start = Some(linked);
        }
        self.baseline = baseline;
        (next, outcomes)
    }

    /// Makes the view of `link` the starting view. An empty `link` returns to the view of the attributes.
    pub fn set_link(&mut self, link: &str) -> Result<(), ActionError> {
        self.start = if link.is_empty() { None } else { Some(decode_state(link, &self.blank)?) };
        self.has_link = self.start.is_some();
        Ok(())
    }

    pub fn get_start_scenario(&mut self) -> &Scenario {
        let start = self.start.take().unwrap_or_else(|| {
            let (mut start, is_present) = (self.blank.clone(), self.values.each_ref().map(Option::is_some));
            self.apply_changes(is_present, &mut start.clone(), &mut start);
            start
        });
        self.start.insert(start)
    }

    /// Whether the page or its link starts from data or an example.
    pub fn has_authored_view(&mut self) -> bool {
        (!self.has_link && self.baseline.is_example()) || {
            let start = self.get_start_scenario();
            !start.get_text().is_empty() || start.is_example()
        }
    }

    /// The options for text that the user enters. Beside the author's own text, only names can apply to another.
    pub fn get_default_options(&mut self) -> DataOptions {
        let start = self.get_start_scenario();
        let options = start.input.options.clone();
        if start.get_text().is_empty() {
            return options;
        }
        let DataOptions { column, x_column, count_column, event_column, .. } = options;
        DataOptions { column, x_column, count_column, event_column, ..DataOptions::default() }
    }

    /// Applies the `changed` attributes, and those that depend on them, to `next`.
    fn apply_changes(
        &self,
        changed: AttributeMask,
        baseline: &mut Scenario,
        next: &mut Scenario,
    ) -> Vec<AttributeOutcome> {
        let has_changed = |name| find_attribute(name).is_some_and(|index| changed[index]);
        let (mut outcomes, mut reapplies_all, old_model) = (Vec::new(), false, next.model.clone());
        let replaces_text = has_changed("data") && !next.get_text().is_empty();
        for (name, value) in ATTRIBUTES.into_iter().zip(&self.values) {
            let is_for_new_model =
                PARAMETER_ATTRIBUTES.contains(&name) && !has_changed("state") && !next.model.is_same_model(&*old_model);
            let is_reapplied = value.is_some() && (reapplies_all || is_for_new_model);
            if !(has_changed(name) || is_reapplied || (replaces_text && TEXT_ATTRIBUTES.contains(&name))) {
                continue;
            }
            let opened = match (name, value.as_deref().filter(|text| !text.is_empty())) {
                ("state", Some(text)) => decode_state(text, next).map(Some),
                ("example", Some(text)) => open_example(text, next).map(Some),
                ("example", None) if baseline.is_example() => Ok(Some(next.to_blank())),
                ("state" | "example", None) => Ok(None),
                _ => apply_attribute(name, value.as_deref(), baseline, next).map(|()| None),
            };
            if let Ok(Some(opened)) = &opened {
                (*baseline, *next) = (opened.clone(), opened.clone());
                reapplies_all |= name == "example";
            }
            // A page that chooses tabs overrides an example that stands alone.
            if matches!(name, "tab" | "panels") && value.is_some() && baseline.is_example() && !self.has_value("views")
            {
                next.presentation.views.clear();
                if !self.has_value("hide") {
                    next.presentation.hidden_parts.clear();
                }
            }
            outcomes.push(AttributeOutcome { name, result: opened.map(drop) });
        }
        // The sample that a seed gives is a stored format, so a seed keeps the default truth.
        let is_truth_given = ["params", "seed", "state", "example"].into_iter().any(|name| self.has_value(name));
        if (has_changed("mode") || has_changed("model")) && next.is_hidden() && !is_truth_given {
            next.randomize_hidden_truth();
        }
        outcomes
    }
}

fn apply_attribute(
    name: &str,
    value: Option<&str>,
    baseline: &Scenario,
    next: &mut Scenario,
) -> Result<(), ActionError> {
    let mut baseline = baseline.clone();
    if name != "model" {
        baseline.set_model(next.model.clone());
    }
    match (name, value) {
        // Parameters that the attribute leaves out have their usual values, whatever it said before.
        ("params", Some(text)) => baseline.apply_setting(name, text).map(|()| next.set_params(baseline.params)),
        ("data", _) => next.replace_text(value.map_or_else(|| baseline.input.data.unwrap_or_default(), Into::into)),
        // An example that starts with draws needs them under any seed.
        ("seed", Some(text)) if baseline.is_example() => {
            next.apply_setting(name, text).map(|()| next.sampling.draw_count = baseline.sampling.draw_count)
        }
        ("tab", None) => next.apply_setting(name, baseline.presentation.view.unwrap_or(&baseline.format_setting(name))),
        (_, Some(text)) => next.apply_setting(name, text),
        (_, None) => next.apply_setting(name, &baseline.format_setting(name)),
    }
}
