//! Everything that a link restores, the actions that change it, and the one reducer that applies them.

mod action;
pub mod attributes;
mod choice;
pub mod codec;
mod error;
pub mod examples;
pub mod history;
mod presentation;
mod reducer;
mod scenario;
mod settings;
mod text;
mod truth;
mod values;
mod view_settings;

pub use action::{Action, TextSource};
pub use choice::{Choice, Mode, Scale, Tab, Theme};
pub use error::ActionError;
pub use presentation::{Part, Presentation, Symbols};
pub use reducer::reduce_action;
pub use scenario::{DataInput, RandomStream, Sampling, Scenario};
pub use values::{Candidate, PartialParams, parse_whole_number};
pub use view_settings::{ResetTrigger, ValueFormat, ViewName, ViewSetting, ViewSettings};
