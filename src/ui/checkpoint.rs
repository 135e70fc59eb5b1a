//! Copies of the user's work, which the page keeps against a reload or a trap.

use super::Explorer;
use crate::state::{Action, codec};
use serde::Serialize;
use tsify::Tsify;

/// No browser's session storage holds more, so a longer text is not worth encoding.
const MAX_ENCODED_TEXT_BYTES: usize = 5 << 20;

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Checkpoint {
    /// Empty if the text is too large to store.
    pub state: String,
    /// None if the page already has it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// There is a text, and the view differs from the starting one.
    pub needs_storage: bool,
    /// The text is not the author's.
    pub has_own_text: bool,
}

impl Explorer {
    /// None if the user has changed nothing, or nothing since the previous checkpoint.
    pub fn take_checkpoint(&mut self) -> Option<Checkpoint> {
        self.record_change();
        let (present, previous) = (&self.session.scenario, self.checkpointed.as_ref());
        let is_unchanged = previous.is_some_and(|previous| previous.has_same_view(present));
        if is_unchanged || !self.history.is_modified {
            return None;
        }
        let (text, start) = (present.get_text(), self.attributes.get_start_scenario());
        let checkpoint = Checkpoint {
            state: if text.len() > MAX_ENCODED_TEXT_BYTES { String::new() } else { codec::encode_state(present) },
            text: previous.is_none_or(|previous| !previous.has_same_text(present)).then(|| text.into()),
            needs_storage: !text.is_empty() && !start.has_same_work(present),
            has_own_text: !text.is_empty() && text != start.get_text(),
        };
        self.checkpointed = Some(present.clone());
        Some(checkpoint)
    }

    /// Shows a saved view, without forgetting the starting one. `is_modified` says that it holds the user's work.
    pub fn restore_state(&mut self, saved_state: &str, is_modified: bool) {
        let outcome = codec::decode_state(saved_state, &self.session.scenario).map(|scenario| {
            self.commit_valid(Action::Replace(scenario.into()));
            self.history.pin_present(&self.session.scenario);
            self.history.is_modified |= is_modified;
        });
        self.messages.record_error("state", outcome);
    }
}
