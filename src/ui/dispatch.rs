//! Turns what the user did into commands, and runs them.

use super::action::{Command, PointerPhase, UiAction};
use super::node::ControlValue;
use super::views::EDITOR;
use super::{Explorer, messages};
use crate::data::check_text_size;
use crate::state::history::Direction;
use crate::state::{Action, ActionError, Tab, TextSource, reduce_action};

/// The name of the text box for data.
pub const TEXT_BOX: &str = "data";

impl Explorer {
    /// A refusal changes nothing, and appears beside the control.
    pub fn dispatch_action(&mut self, action: UiAction) {
        // Controls and plots act on the results, so they wait for a large intake rather than finish it in one go.
        let needs_results = !matches!(action, UiAction::Stop | UiAction::Refresh | UiAction::SetEnvironment(..));
        if !self.deferred_actions.is_empty() || (needs_results && self.session.is_catching_up()) {
            return self.deferred_actions.push(action);
        }
        self.typing_start.take_if(|(field, _)| match &action {
            UiAction::Type(name, _) => name != field,
            UiAction::EndInput | UiAction::Highlight(_) | UiAction::SetEnvironment(..) => false,
            UiAction::Pointer(_, phase, ..) => *phase == PointerPhase::Down,
            _ => true,
        });
        match action {
            UiAction::Submit(name, text) => self.use_control(&name, ControlValue::Text(&text), false),
            UiAction::Type(name, text) => self.apply_keystroke(name, &text),
            UiAction::Slide(name, value) => self.use_control(&name, ControlValue::Number(value), true),
            UiAction::Toggle(name, is_on) => self.use_control(&name, ControlValue::Flag(is_on), false),
            UiAction::Validate(name, text) => self.validate_input(&name, &text),
            UiAction::EndInput => self.history.end_group(),
            UiAction::Paste(text) => self.enter_whole_text(text, TextSource::TextBox),
            UiAction::Upload(text) => self.enter_file(text),
            UiAction::CheckUpload(size) => {
                self.messages.record_error(messages::UPLOAD, check_text_size(size).map_err(Into::into))
            }
            UiAction::FailUpload(name) => {
                self.messages.record_error(messages::UPLOAD, Err(ActionError::UnreadableFile(name)))
            }
            UiAction::Stop => self.run_command("", Ok(Command::Stop), false),
            UiAction::Refresh => self.refresh_sample(),
            UiAction::Undo => self.restore_history(Direction::Undo),
            UiAction::Redo => self.restore_history(Direction::Redo),
            UiAction::Highlight(row) => {
                self.pointer.highlighted_row = row.filter(|&row| row < self.session.sample.len())
            }
            UiAction::Pointer(plot, phase, x, y) => self.handle_pointer(&plot, phase, (x, y)),
            UiAction::Nudge(plot, right, up) => self.nudge_guess(&plot, right, up),
            UiAction::ReportCopy(is_copied) => {
                self.sharing.last_export.iter_mut().for_each(|export| export.is_copied = Some(is_copied));
            }
            UiAction::SetEnvironment(width, prefers_reduced_motion) => {
                (self.screen.width, self.screen.prefers_reduced_motion) = (width, prefers_reduced_motion);
            }
        }
    }

    pub(super) fn dispatch_deferred_actions(&mut self) {
        std::mem::take(&mut self.deferred_actions).into_iter().for_each(|action| self.dispatch_action(action));
    }

    /// Marks where Undo returns to. Consecutive changes with the same `group` are undone together.
    pub(super) fn begin_change(&mut self, group: Option<&str>) {
        self.history.begin_change(&self.session.scenario, group);
    }

    pub(super) fn record_change(&mut self) {
        // A drag can still be cancelled.
        if self.pointer.drag.is_none() {
            self.history.record_change(&self.session.scenario);
        }
    }

    /// Asks the handler that the last view gave to this control.
    pub(super) fn resolve_control(&mut self, name: &str, value: ControlValue) -> Result<Command, ActionError> {
        self.update_plot_cache();
        self.screen
            .find_handler(name, value)
            .map_or(Ok(Command::None), |handler| handler(&self.create_context(), value))
    }

    fn use_control(&mut self, name: &str, value: ControlValue, is_continuous: bool) {
        let command = self.resolve_control(name, value);
        self.run_command(name, command, is_continuous);
    }

    /// A refusal also takes back the earlier keystrokes, so that `1.5` does not leave a probability at 1.
    fn apply_keystroke(&mut self, name: String, text: &str) {
        let (name, start) = self.typing_start.take().unwrap_or_else(|| (name, self.session.scenario.clone()));
        self.use_control(&name, ControlValue::Text(text), true);
        if name != TEXT_BOX && !self.messages.format_error(&name).is_empty() {
            self.revert_scenario(start.clone());
            self.history.discard_empty_change(&self.session.scenario);
        }
        self.typing_start = Some((name, start));
    }

    /// A file can be dropped on any view. The editor then opens, to show what was read.
    fn enter_file(&mut self, text: String) {
        let presentation = &self.session.scenario.presentation;
        let has_tab = presentation.has_tab_row() && presentation.offered_tabs.contains(&Tab::Data);
        if !has_tab && !presentation.views.contains(&EDITOR) {
            return self.messages.record_error(messages::UPLOAD, Err(ActionError::DataNotOffered));
        } else if has_tab {
            self.dispatch_state_action("", Action::OpenView { tab: Some(Tab::Data), view: None });
        }
        self.enter_whole_text(text, TextSource::File);
    }

    fn validate_input(&mut self, name: &str, text: &str) {
        let outcome = self.resolve_control(name, ControlValue::Text(text)).and_then(|command| match command {
            Command::Reduce(action) => reduce_action(&self.session.scenario, &action).map(drop),
            _ => Ok(()),
        });
        self.messages.record_error(name, outcome);
    }

    fn run_command(&mut self, name: &str, command: Result<Command, ActionError>, is_continuous: bool) {
        let action = match command {
            Ok(Command::Reduce(action)) => Ok(*action),
            Ok(Command::EnterText(text, source)) => {
                Ok(Action::EnterText { text, source, default_options: self.attributes.get_default_options() })
            }
            Ok(Command::None) => return self.messages.record_error(name, Ok(())),
            Ok(Command::Share(change)) => {
                self.messages.record_error(name, Ok(()));
                return self.sharing.apply_change(change, &self.session.scenario);
            }
            Ok(Command::Estimate) => {
                self.start_estimate();
                return;
            }
            Ok(Command::Stop) => {
                self.session.pause_parsing(true);
                return self.stop_tasks();
            }
            Ok(Command::Refresh) => return self.refresh_sample(),
            Ok(Command::Undo) => return self.restore_history(Direction::Undo),
            Ok(Command::Redo) => return self.restore_history(Direction::Redo),
            Err(error) => Err(error),
        };
        self.begin_change(is_continuous.then_some(name));
        self.apply_user_action(name, action);
    }

    /// Applies `action` as one step of Undo, and shows any refusal under `name`.
    pub fn dispatch_state_action(&mut self, name: &str, action: Action) {
        self.run_command(name, Ok(Command::Reduce(action.into())), false);
    }

    fn apply_user_action(&mut self, name: &str, action: Result<Action, ActionError>) {
        self.messages.dismiss_transient();
        let outcome = action.and_then(|action| {
            self.commit_action(&action)?;
            match action {
                Action::SetModel(_) => self.messages.clear_errors(),
                Action::OpenExample(_) => {
                    self.sampler.cancel_batches();
                    self.update_precision();
                    self.messages.clear_errors();
                }
                Action::EnterText { .. } => self.messages.record_error(TEXT_BOX, Ok(())),
                // The rows move up, and their refused text must not stay behind.
                Action::RemoveCandidate(_) => {
                    self.messages.clear_errors_matching(|name| name.starts_with("candidate:"));
                    self.screen.resend_view();
                }
                Action::OpenView { .. } => self.history.end_change(&self.session.scenario),
                _ => {}
            }
            self.messages.record_attribute_error(name, Ok(()));
            Ok(())
        });
        self.messages.record_error(name, outcome);
        // The control may now show something that was not accepted.
        self.screen.resend_control(if name == messages::UPLOAD { TEXT_BOX } else { name });
    }

    fn enter_whole_text(&mut self, text: String, source: TextSource) {
        self.run_command(messages::UPLOAD, Ok(Command::EnterText(text.into(), source)), false);
        self.history.pin_present(&self.session.scenario);
    }

    fn restore_history(&mut self, direction: Direction) {
        // Refused input is the last change that the user sees, though it never reached the scenario.
        if direction == Direction::Redo || !self.messages.has_field_error() {
            self.pointer.drag = None;
            self.stop_tasks();
            if let Some(scenario) = self.history.restore_entry(direction, &self.session.scenario) {
                self.commit_valid(Action::Replace(scenario.into()));
            }
        }
        self.messages.clear_errors();
        self.screen.resend_view();
    }
}
