//! Why an action or a setting is refused, and the text of each refusal.

use super::Candidate;
use crate::data::{ParseError, format_observation_limit};
use crate::numeric::Interval;
use crate::numeric::format::{format_integer, quote_text};
use std::fmt;

#[derive(Clone, Debug, PartialEq)]
pub enum ActionError {
    UnknownSetting(String),
    UnknownChoice {
        text: String,
        names: Vec<&'static str>,
    },
    UnknownExample {
        text: String,
        names: Vec<&'static str>,
    },
    /// A control outlived the parameter or the candidate that it names.
    IndexOutOfRange,
    NotWholeNumber {
        min: usize,
        max: usize,
    },
    OutsideInterval(Interval),
    InvalidSeed(String),
    TextTooLong {
        max_length: usize,
    },
    /// `example` is a valid assignment.
    IncompleteAssignment {
        word: String,
        example: String,
    },
    DuplicateParameter(String),
    AlwaysKnown(String),
    NoCoefficients,
    TooManyCandidates,
    EmptyCandidate(String),
    InvalidCandidateName,
    InvalidSymbol(String),
    DataNotOffered,
    EmptyFile,
    UnreadableFile(String),
    DamagedState,
    NewerState,
    RevealWithoutGuess,
    KnownWhileHidden,
    BatchTooLarge,
    ObservationLimit,
    Text(ParseError),
    /// From the parser of a number, a parameter's domain, a model's name or a prior.
    InvalidValue(String),
}

impl From<String> for ActionError {
    fn from(message: String) -> ActionError {
        ActionError::InvalidValue(message)
    }
}

impl From<ParseError> for ActionError {
    fn from(error: ParseError) -> ActionError {
        ActionError::Text(error)
    }
}

impl fmt::Display for ActionError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        use ActionError::*;
        let message = match self {
            UnknownSetting(name) => &format!("There is no setting {}.", quote_text(name)),
            UnknownChoice { text, names } => {
                &format!("{} is not allowed. Use one of {}.", quote_text(text), names.join(", "))
            }
            UnknownExample { text, names } => {
                &format!("{} is not an example. Use one of {}.", quote_text(text), names.join(", "))
            }
            IndexOutOfRange => "That item no longer exists.",
            NotWholeNumber { min, max } => &format!("Use a whole number from {min} to {}.", format_integer(*max)),
            OutsideInterval(Interval { low, high }) => &format!("Use a number from {low} to {high}."),
            InvalidSeed(text) => &format!("{} is not a seed. Use a whole number, 0 or more.", quote_text(text)),
            TextTooLong { max_length } => &format!("The limit is {} characters.", format_integer(*max_length)),
            IncompleteAssignment { word, example } => {
                &format!("{} needs a name and a value, as in {example}.", quote_text(word))
            }
            DuplicateParameter(name) => &format!("{} is given twice.", quote_text(name)),
            AlwaysKnown(name) => &format!("{name} is always known, so set it in params."),
            NoCoefficients => "Enter b₀, b₁, … with spaces between.",
            TooManyCandidates => &format!("The limit is {} candidates.", Candidate::MAX_COUNT),
            EmptyCandidate(text) => &format!("{} gives no parameter a value.", quote_text(text)),
            InvalidCandidateName => "A name must be short, with no semicolon.",
            InvalidSymbol(text) => {
                &format!("{} is not a symbol. Use a letter or a short word, as in theta or beta_0.", quote_text(text))
            }
            DataNotOffered => "This widget does not take data of your own.",
            EmptyFile => "This file is empty.",
            UnreadableFile(name) => &format!("{} could not be read.", quote_text(name)),
            DamagedState => "This saved view is damaged, perhaps cut short when it was copied. Copy it again.",
            NewerState => "This view was saved by a newer MLE Explorer. Update mle-explorer.js to open it.",
            RevealWithoutGuess => "Make a guess first: click the plot, or type a value under it.",
            KnownWhileHidden => "That would show a hidden true value. Press Reveal first.",
            BatchTooLarge => &format!("{} Use a smaller sample size, or press Refresh.", format_observation_limit()),
            ObservationLimit => &format_observation_limit(),
            Text(error) => &error.format_message(),
            InvalidValue(message) => message,
        };
        formatter.write_str(message)
    }
}
