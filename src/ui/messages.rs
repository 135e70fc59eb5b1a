//! Refusals that are on screen, each under the name of the control or attribute that caused it.

use crate::state::ActionError;

/// Refusals of a file or a paste, which appear beside the file input.
pub const UPLOAD: &str = "file";

type NamedErrors = Vec<(String, ActionError)>;

#[derive(Default)]
pub struct Messages {
    errors: NamedErrors,
    attribute_errors: NamedErrors,
    /// The fields of the last view, whose errors stay until they are mended.
    field_names: Vec<String>,
}

fn replace_entry(entries: &mut NamedErrors, name: &str, outcome: Result<(), ActionError>) {
    entries.retain(|(other, _)| other != name);
    entries.extend(outcome.err().map(|error| (name.into(), error)));
}

impl Messages {
    pub fn record_error(&mut self, name: &str, outcome: Result<(), ActionError>) {
        replace_entry(&mut self.errors, name, outcome);
    }

    pub fn record_attribute_error(&mut self, name: &str, outcome: Result<(), ActionError>) {
        replace_entry(&mut self.attribute_errors, name, outcome);
    }

    pub fn has_error_matching(&self, is_match: fn(&str) -> bool) -> bool {
        self.errors.iter().any(|(name, _)| is_match(name))
    }

    pub fn has_field_error(&self) -> bool {
        self.errors.iter().any(|(name, _)| self.field_names.contains(name))
    }

    pub fn clear_errors(&mut self) {
        self.errors.clear();
    }

    pub fn clear_errors_matching(&mut self, is_match: fn(&str) -> bool) {
        self.errors.retain(|(name, _)| !is_match(name));
    }

    /// An error that is not beside a field lasts until the user's next action.
    pub fn dismiss_transient(&mut self) {
        self.errors.retain(|(name, _)| self.field_names.contains(name));
    }

    /// The error of a field goes with the field.
    pub fn set_field_names(&mut self, field_names: Vec<String>) {
        self.errors.retain(|(name, _)| field_names.contains(name) || !self.field_names.contains(name));
        self.field_names = field_names;
    }

    /// Empty if there is none.
    pub fn format_error(&self, name: &str) -> String {
        self.errors.iter().find(|(other, _)| other == name).map(|(_, error)| error.to_string()).unwrap_or_default()
    }

    /// The messages that have no control to stand beside.
    pub fn list_unplaced(&self, has_file_input: bool) -> Vec<String> {
        let is_placed = |name: &String| self.field_names.contains(name) || (has_file_input && name == UPLOAD);
        let attribute_messages =
            self.attribute_errors.iter().map(|(name, error)| format!("The {name} attribute: {error}"));
        let other_messages =
            self.errors.iter().filter(|(name, _)| !is_placed(name)).map(|(_, error)| error.to_string());
        attribute_messages.chain(other_messages).collect()
    }
}
