//! The user's text in a scenario, and the options that say how to read it.

use super::{ActionError, Scenario, TextSource};
use crate::data::{DataOptions, check_text, check_text_size};
use std::rc::Rc;

/// None for blank text.
pub(super) fn validate_text(text: Rc<str>) -> Result<Option<Rc<str>>, ActionError> {
    check_text_size(text.len() as f64)?;
    Ok(Some(text).filter(|text| !text.trim_start().is_empty()))
}

impl Scenario {
    /// The newest text, whether or not it can be read.
    pub fn get_text(&self) -> &str {
        self.input.draft.as_deref().or(self.input.data.as_deref()).unwrap_or_default()
    }

    pub fn has_same_text(&self, other: &Scenario) -> bool {
        std::ptr::eq(self.get_text(), other.get_text()) || self.get_text() == other.get_text()
    }

    /// The present sample stays until `text` can be read; blank text clears both.
    pub(super) fn offer_data(&mut self, text: Rc<str>) -> Result<(), ActionError> {
        self.input.draft = validate_text(text)?;
        self.input.data.take_if(|_| self.input.draft.is_none());
        Ok(())
    }

    /// As `offer_data`, for text that does not come from the plot.
    pub(super) fn replace_text(&mut self, text: Rc<str>) -> Result<(), ActionError> {
        self.offer_data(text)?;
        if self.input.is_known_provisional {
            self.set_known(None);
        }
        Ok(())
    }

    pub(super) fn accept_draft(&mut self) {
        if self.input.draft.is_some() {
            self.input.data = self.input.draft.take();
            self.start_new_sample();
        }
    }

    pub(super) fn enter_text(
        &mut self,
        text: &Rc<str>,
        source: TextSource,
        default_options: &DataOptions,
    ) -> Result<(), ActionError> {
        check_text(text)?;
        if source == TextSource::File && text.trim_start().is_empty() {
            return Err(ActionError::EmptyFile);
        } else if **text == *self.get_text() {
            return Ok(());
        }
        let mut options = self.input.options.clone();
        if source == TextSource::TextBox && self.is_edited_into(text) {
            options.follow_edit(self.get_text(), text);
        } else {
            options.reset_for_text(text, default_options);
            self.guess = None;
        }
        self.replace_text(text.clone())?;
        self.set_data_options(options);
        self.clear_example_prompt();
        Ok(())
    }

    /// Options describe the newest text. Older text must not be read under them, so it is dropped.
    pub(super) fn set_data_options(&mut self, options: DataOptions) {
        if options != self.input.options && self.input.data.is_some() {
            self.accept_draft();
        }
        self.input.options = options;
    }

    /// Whether `text` is the present text with a change, and not other data in its place.
    fn is_edited_into(&self, text: &str) -> bool {
        let (old, new) = (self.get_text().trim(), text.trim());
        let is_kept = |end: fn(std::str::Lines) -> Option<&str>| end(old.lines()) == end(new.lines());
        // One line has no other end to compare.
        let is_retyped = !old.contains('\n') && !new.contains('\n') && old.len().abs_diff(new.len()) < 2;
        !new.is_empty() && (is_retyped || is_kept(|mut lines| lines.next()) || is_kept(|mut lines| lines.next_back()))
    }
}
