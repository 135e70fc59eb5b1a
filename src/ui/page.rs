//! Changes that come from the page: its attributes and its link.

use super::Explorer;
use crate::state::attributes::AttributeOutcome;
use crate::state::{Action, Mode};

impl Explorer {
    /// Notes a change, for [`Explorer::apply_attributes`]. None is removal.
    pub fn set_attribute(&mut self, name: &str, value: Option<String>) {
        self.attributes.set_value(name, value);
    }

    pub fn apply_attributes(&mut self) {
        self.typing_start = None;
        self.begin_page_change(Some("attributes"));
        let (next, outcomes) = self.attributes.apply_pending(&self.session.scenario);
        for AttributeOutcome { name, result } in outcomes {
            match name {
                "state" | "example" if result.is_ok() => {
                    self.sampler.cancel_batches();
                    self.messages.clear_errors();
                }
                // The name of a parameter's field holds a colon.
                "model" | "params" => self.messages.clear_errors_matching(|name| name.contains(':')),
                _ => {}
            }
            self.messages.record_error(name, Ok(()));
            self.messages.record_attribute_error(name, result);
        }
        let is_revealed_by_page =
            next.mode == Mode::Revealed && self.attributes.get_start_scenario().mode == Mode::Revealed;
        self.commit_valid(if is_revealed_by_page { Action::Replace(next.into()) } else { Action::Update(next.into()) });
    }

    /// Shows the view of a link, which becomes the starting view. An empty `link` returns to the attributes' view.
    pub fn open_link(&mut self, link: &str) {
        let outcome = self.attributes.set_link(link).map(|()| {
            self.typing_start = None;
            self.stop_tasks();
            self.begin_page_change(None);
            self.messages.clear_errors();
            let start = self.attributes.get_start_scenario().clone();
            self.commit_valid(Action::Replace(start.into()));
        });
        self.messages.record_error("link", outcome);
    }

    /// A change that the page makes can be undone only once there is work of the user's for it to replace.
    fn begin_page_change(&mut self, group: Option<&str>) {
        self.history.record_change(&self.session.scenario);
        if self.history.is_modified {
            self.begin_change(group);
        } else {
            self.history.end_change(&self.session.scenario);
        }
    }
}
