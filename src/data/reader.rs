//! The pipeline from text to a dataset. Each stage runs once, and none is retried under another reading.

use super::cell::CellClassifier;
use super::delimiter::detect_delimiter;
use super::error::{Cause, ParseError};
use super::extract::extract_dataset;
use super::header::{RowLayout, infer_row_layout};
use super::options::ParseOptions;
use super::preview::{Preview, create_preview};
use super::roles::{ColumnRoles, assign_roles};
use super::scan::{ByteCounts, count_bytes};
use super::schema::infer_schema;
use super::text::normalize_text;
use super::tokenizer::tokenize_text;
use super::transpose::transpose_if_horizontal;
use super::{Dataset, MAX_LINES, MAX_TEXT_BYTES};
use crate::task::{AsyncTask, Task, TaskContext};
use std::rc::Rc;

/// What was learned about a text besides its observations.
#[derive(Clone, Default, Debug, PartialEq)]
pub struct ParseReport {
    /// Observations left out because a value is missing.
    pub skipped: usize,
    /// The names of the response and of the predictor.
    pub names: [String; 2],
    /// The user's words for 1 and for 0.
    pub labels: Option<[String; 2]>,
    pub preview: Preview,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ParseOutput {
    pub result: Result<Dataset, ParseError>,
    /// Filled as far as the reader got, so that the table can be shown beside an error.
    pub report: ParseReport,
}

/// Refuses text by its size alone, so that a caller can check before it reads a file.
pub fn check_text_size(byte_count: f64) -> Result<(), ParseError> {
    if byte_count > MAX_TEXT_BYTES as f64 { Err(Cause::TextTooLarge.into()) } else { Ok(()) }
}

/// Refuses what no option or edit could make readable.
pub fn check_text(text: &str) -> Result<(), ParseError> {
    AsyncTask::new(|context| async move { count_checked_bytes(&context, text).await.map(drop) }).run_to_completion()
}

async fn count_checked_bytes(context: &TaskContext, text: &str) -> Result<ByteCounts, ParseError> {
    check_text_size(text.len() as f64)?;
    let counts = count_bytes(context, text).await;
    if counts.get_count(0) > 0 || text.starts_with("%PDF-") {
        Err(Cause::BinaryFile.into())
    } else if counts.get_count(b'\n').max(counts.get_count(b'\r')) > MAX_LINES {
        Err(Cause::TooManyLines.into())
    } else {
        Ok(counts)
    }
}

/// The task keeps a copy of `options`.
pub fn create_parse_task(text: Rc<str>, options: ParseOptions) -> AsyncTask<'static, ParseOutput> {
    let ParseOptions { support, has_predictors, .. } = options;
    let (model_title, choices) = (options.model_title.to_string(), options.choices.clone());
    AsyncTask::new(|context| async move {
        let options = ParseOptions { model_title: &model_title, support, has_predictors, choices: &choices };
        let mut report = ParseReport::default();
        ParseOutput { result: run_stages(&context, &text, options, &mut report).await, report }
    })
}

/// Reads `text` in one call. Fills `report` as far as it gets, so that the table can be shown beside an error.
pub fn parse_dataset(text: &str, options: ParseOptions, report: &mut ParseReport) -> Result<Dataset, ParseError> {
    AsyncTask::new(|context| async move { run_stages(&context, text, options, report).await }).run_to_completion()
}

async fn run_stages(
    context: &TaskContext,
    text: &str,
    options: ParseOptions<'_>,
    report: &mut ParseReport,
) -> Result<Dataset, ParseError> {
    let byte_counts = count_checked_bytes(context, text).await?;
    let source = normalize_text(context, text, byte_counts, options.has_predictors).await?;
    let delimiter = detect_delimiter(context, &source, options).await?;
    let classifier = CellClassifier::new(options.choices);
    let mut table = tokenize_text(context, &source, delimiter, &classifier, options.choices).await?;
    drop(source);
    let mut layout = if transpose_if_horizontal(&mut table, options).await? {
        RowLayout::from_transposed(&table)
    } else {
        infer_row_layout(&table, &classifier.vocabularies, options).await?
    };
    let schema = infer_schema(&table, &layout, options).await?;
    let mut roles = ColumnRoles::default();
    let outcome = if schema.records.is_empty() {
        Ok(Dataset::default())
    } else {
        let role_outcome = assign_roles(&schema, options, &mut roles).await;
        match layout.question.take().map_or(role_outcome, Err) {
            Ok(()) => extract_dataset(&schema, roles, &classifier.vocabularies, options).await.map(|extraction| {
                (report.skipped, report.labels) = (extraction.missing_count, extraction.labels);
                extraction.dataset
            }),
            Err(error) => Err(error),
        }
    };
    let get_name = |column: Option<usize>| column.map(|index| schema.columns[index].name.clone()).unwrap_or_default();
    report.names = [roles.response, roles.predictor].map(get_name);
    let fault_line = outcome.as_ref().err().and_then(|error| error.cause.get_line());
    report.preview = create_preview(&schema, &layout, roles, fault_line).await;
    outcome
}
