//! Every way in which a scenario can change.

use super::{Candidate, PartialParams, Scale, Scenario, Tab, ViewSetting};
use crate::data::DataOptions;
use crate::inference::prior::Prior;
use crate::model::Model;
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq)]
pub enum TextSource {
    /// Typing or pasting, which may be an edit of the present text.
    TextBox,
    File,
}

/// Each `index` is that of a parameter, or of a candidate.
pub enum Action {
    /// Applies all of these, or none.
    Sequence(Vec<Action>),
    /// A scenario from the history, a link or storage.
    Replace(Box<Scenario>),
    /// A scenario that the page's attributes derived from the present one.
    Update(Box<Scenario>),
    /// Text for the setting with this name, as in an attribute.
    ApplySetting {
        name: &'static str,
        text: String,
    },
    OpenExample(String),
    SetModel(Rc<dyn Model>),
    /// As in the `params` attribute.
    SetTrueValues(PartialParams),
    /// One true or known value.
    SetFixedValue {
        index: usize,
        value: f64,
    },
    SetKnown {
        index: usize,
        is_known: bool,
    },
    SetBatchSize(usize),
    SetContinuousSampling(bool),
    SetDrawCount(usize),
    SetPrefixSize(usize),
    /// Returns to the author's view.
    Restart(Box<Scenario>),
    /// Drops the sample or the text. `is_truth_fixed` says that the page gave the true values.
    ClearSample {
        default_options: DataOptions,
        is_truth_fixed: bool,
    },
    /// Unless `text` is an edit of the present text, the data options return to `default_options`.
    EnterText {
        text: Rc<str>,
        source: TextSource,
        default_options: DataOptions,
    },
    /// The draft has been read, so it becomes the data.
    AcceptDraft,
    SetDataOptions(DataOptions),
    /// The text of a sample that was edited on the plot, and the options that read it.
    ReplaceSample {
        text: String,
        options: DataOptions,
    },
    /// `visited` are further points of a hidden curve that the move uncovers.
    MoveGuess {
        guess: Option<PartialParams>,
        visited: Vec<[f64; 2]>,
    },
    SetGuessFirst(bool),
    Reveal,
    AddCandidate(Candidate),
    SetCandidate {
        index: usize,
        candidate: Candidate,
    },
    RemoveCandidate(usize),
    /// `target` is as in [`Prior`].
    SetPrior {
        target: Option<usize>,
        prior: Option<Prior>,
    },
    SetScale(Scale),
    /// None is Explore, or the tab's first view.
    OpenView {
        tab: Option<Tab>,
        view: Option<&'static str>,
    },
    SetFocus(usize),
    SetLevel(f64),
    /// The value is clamped to the setting's range.
    SetViewSetting(&'static ViewSetting, f64),
}
