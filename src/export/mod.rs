//! Text to take away: links, embed code, CSV, Python and R.

mod csv;
mod markup;
pub mod program;

pub use csv::format_csv;
pub use markup::{Addresses, encode_shared_state, format_embed_code, format_iframe, format_link};

#[derive(Clone, Debug, PartialEq)]
pub enum ExportError {
    UnreadableText,
    StateTooLong,
    UnpublishedPage,
    HiddenAnswer,
    NoProgram(String),
}

impl ExportError {
    pub fn get_message(&self) -> &str {
        match self {
            Self::UnreadableText => {
                "The text in Your data cannot be used. Mend or clear it before you share this view."
            }
            Self::StateTooLong => {
                "These data are too large for that. Download the HTML file instead: it holds everything."
            }
            Self::UnpublishedPage => {
                "An iframe needs a published page, and this one is only on your computer. \
                 Copy it from the published page, or use Download HTML and upload that file."
            }
            Self::HiddenAnswer => "A program would give the answer away. Make a guess, then press Reveal.",
            Self::NoProgram(message) => message,
        }
    }
}
