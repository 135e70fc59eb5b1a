//! Observations, and the one reader that turns typed, pasted and saved text into them.
//!
//! `reader` runs the stages: `text`, `delimiter` and `tokenizer` prepare a `table`; `header`, `schema` and `roles`
//! describe it; and `extract` converts it to a `dataset`, after the checks of `decimal`, `summary` and `sentinel`.
//!
//! The reader is a task. A function is `async` if it passes over the text (through `scan`) or over a table's rows or
//! columns (through the loops of `TaskContext`). The others decide from one row or from what such a pass collected.

mod cell;
mod code;
mod dataset;
mod decimal;
mod delimiter;
mod error;
mod extract;
mod first_row;
mod header;
mod lexicon;
mod line;
mod number;
pub mod options;
mod outcome;
pub mod preview;
mod profile;
mod progress;
mod reader;
mod roles;
mod scan;
mod schema;
mod sentinel;
mod shape;
mod summary;
mod support;
mod table;
mod text;
mod tokenizer;
mod transpose;
mod values;
mod wrapped_list;
mod write;

pub use dataset::{Dataset, MAX_TOTAL_COUNT, Observations};
pub use error::{Answer, Cause, ParseError};
pub use number::{DecimalMark, parse_number};
pub use options::{DataOptions, ParseOptions};
pub use reader::{ParseOutput, ParseReport, check_text, check_text_size, create_parse_task, parse_dataset};
pub use support::Support;
pub use write::write_dataset;

pub const MAX_OBSERVATIONS: usize = 1_000_000;
const MAX_TEXT_BYTES: usize = 64 << 20;
const MAX_LINES: usize = 5_000_000;
const MAX_CELLS: usize = 20_000_000;
const MAX_COLUMNS: usize = 10_000;

pub fn format_observation_limit() -> String {
    format!("The limit is {} observations.", crate::numeric::format::format_integer(MAX_OBSERVATIONS))
}
