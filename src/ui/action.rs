//! What the page reports, and what a control asks for in return.

use super::sharing::SharingChange;
use crate::state::{Action, ActionError, TextSource};
use serde::Deserialize;
use std::rc::Rc;
use tsify::Tsify;

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum PointerPhase {
    Down,
    Move,
    Up,
    Cancel,
    Leave,
}

/// What the user did. A control is identified by its name, which is always the first item.
#[derive(Debug, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum UiAction {
    /// A button's value, a chosen option, or the finished text of a field.
    Submit(String, String),
    /// The text after a keystroke. Input up to `EndInput` is undone as one change.
    Type(String, String),
    /// Text that is only checked, until the user has finished.
    Validate(String, String),
    Slide(String, f64),
    Toggle(String, bool),
    EndInput,
    /// The whole text after a paste.
    Paste(String),
    Upload(String),
    /// The size of a file, before it is read.
    CheckUpload(f64),
    /// The name of a file that could not be read.
    FailUpload(String),
    Stop,
    Refresh,
    Undo,
    Redo,
    /// The row of an observation.
    Highlight(Option<usize>),
    /// The plot's name, the phase and the pixel.
    Pointer(String, PointerPhase, f64, f64),
    /// The plot's name, and steps of the guess to the right and upwards.
    Nudge(String, f64, f64),
    /// Whether the clipboard took the last export.
    ReportCopy(bool),
    /// The widget's width in pixels, and whether the device prefers reduced motion.
    SetEnvironment(f64, bool),
}

pub enum Command {
    None,
    Reduce(Box<Action>),
    EnterText(Rc<str>, TextSource),
    Share(SharingChange),
    Estimate,
    Stop,
    Refresh,
    Undo,
    Redo,
}

/// What the handler of a control may return.
pub trait IntoCommand {
    fn into_command(self) -> Result<Command, ActionError>;
}

impl IntoCommand for Command {
    fn into_command(self) -> Result<Command, ActionError> {
        Ok(self)
    }
}

impl IntoCommand for Action {
    fn into_command(self) -> Result<Command, ActionError> {
        Ok(Command::Reduce(self.into()))
    }
}

impl<T: IntoCommand> IntoCommand for Option<T> {
    fn into_command(self) -> Result<Command, ActionError> {
        self.map_or(Ok(Command::None), T::into_command)
    }
}

impl<T: IntoCommand, E: Into<ActionError>> IntoCommand for Result<T, E> {
    fn into_command(self) -> Result<Command, ActionError> {
        self.map_err(E::into)?.into_command()
    }
}
