//! Asks about a first row that could be a header as well as an observation.

use super::cell::Cell;
use super::error::{Answer, Cause, ParseError};
use super::lexicon::{is_common_heading, is_one_of, is_year, looks_numeric};
use super::options::NONE;
use super::shape::RowShape;
use super::table::Row;
use crate::numeric::Interval;

/// With fewer later values, their range says little about what else is plausible.
const MIN_RELIABLE_COUNT: usize = 8;

struct FirstRow<'a> {
    shape: &'a RowShape<'a>,
    later_rows: &'a [Row],
    /// A cell of the row is a word such as `name`.
    has_heading_word: bool,
    has_year_labels: bool,
    /// The table has a column of labels, or the row is 0, 1, 2, …
    can_be_labels: bool,
}

/// `heading` is a row above `body` that could not be aligned with its columns.
pub async fn check_first_row(shape: &RowShape<'_>, heading: Option<Row>, body: &[Row]) -> Result<(), ParseError> {
    let (row, later_rows) = match (heading, body) {
        (Some(heading), _) if shape.width == 1 => (heading, body),
        (_, [row, later_rows @ ..]) => (*row, later_rows),
        _ => return Ok(()),
    };
    if later_rows.is_empty() || row.width > shape.width {
        return Ok(());
    }
    let (table, context) = (shape.table, &shape.table.context);
    let is_heading_word = |cell: Cell| cell.is_text() && cell.text.len() > 1 && is_common_heading(cell.text);
    let first_row = FirstRow {
        shape,
        later_rows,
        has_heading_word: !context.test_all(0..row.width, |column| !is_heading_word(table.get_cell(row, column))).await,
        has_year_labels: shape.has_year_labels(row, later_rows[0]),
        can_be_labels: shape.key_columns.len() < shape.width || shape.has_sequence_labels(row, 0).await,
    };
    for (column, cell) in shape.iter_key_cells(row) {
        let is_suspect = match cell.estimate_value() {
            _ if heading == Some(row) => first_row.could_be_outcome(column, cell),
            Some(value) => first_row.could_be_numeric_heading(column, cell, value).await,
            None => first_row.could_be_text_heading(column, cell).await,
        };
        if is_suspect {
            let keep_row = Answer::new(format!("Line {} is data", row.line), "header", NONE.into());
            let cause = Cause::AmbiguousHeader { line: row.line, cell: cell.text.into() };
            return Err(ParseError::new(cause, vec![Answer::choose_header(row.line), keep_row]));
        }
    }
    Ok(())
}

impl FirstRow<'_> {
    fn get_later_cell(&self, index: usize, column: usize) -> Cell<'_> {
        self.shape.table.get_cell(self.later_rows[index], column)
    }

    fn test_later_cells(&self, column: usize, predicate: fn(&str) -> bool) -> impl Future<Output = bool> {
        let test_cell = move |index| predicate(self.get_later_cell(index, column).text);
        self.shape.table.context.test_all(0..self.later_rows.len(), test_cell)
    }

    async fn is_outlier(&self, column: usize, value: f64) -> bool {
        let mut range = Interval::EMPTY;
        let add_value = |index| {
            range = self.get_later_cell(index, column).estimate_value().map_or(range, |value| range.with_value(value));
        };
        self.shape.table.context.visit_indexes(0..self.later_rows.len(), add_value).await;
        let ratio = if self.later_rows.len() < MIN_RELIABLE_COUNT { 1.6 } else { 1.3 };
        let scaled_range = range.with_value(range.low / ratio).with_value(range.high * ratio);
        !range.with_padding(1.0).contains(value) && !scaled_range.contains(value)
    }

    /// A year, the `0` of pandas, or another whole number that heads a column.
    async fn could_be_numeric_heading(&self, column: usize, cell: Cell<'_>, value: f64) -> bool {
        let has_fraction = |text: &str| text.contains(['.', ',']);
        let has_several_rows = self.later_rows.len() > 1;
        let is_only_whole =
            has_several_rows && !has_fraction(cell.text) && self.test_later_cells(column, has_fraction).await;
        let is_only_year = self.has_year_labels && self.test_later_cells(column, |text| !is_year(text)).await;
        let (is_suspect, is_suspect_if_outlier) = if is_only_year {
            (self.shape.width > 1 || is_only_whole, has_several_rows)
        } else {
            (self.has_heading_word, self.can_be_labels && is_only_whole)
        };
        is_suspect || (is_suspect_if_outlier && self.is_outlier(column, value).await)
    }

    async fn could_be_text_heading(&self, column: usize, cell: Cell<'_>) -> bool {
        if self.later_rows.len() < 2 {
            return false;
        } else if self.shape.has_numbers() {
            return self.shape.width > 1 && !looks_numeric(cell.text);
        }
        // "heads" above H and T is a word, where "HHT" is three outcomes.
        let is_word = cell.text.len() > 2 && cell.text.contains(['a', 'e', 'i', 'u', 'A', 'E', 'I', 'U']);
        is_word && self.shape.width == 1 && self.test_later_cells(column, |text| text.len() == 1).await
    }

    /// `M` above `F` could be the other outcome, and `J` above `H` a typo.
    fn could_be_outcome(&self, column: usize, heading: Cell) -> bool {
        let first_text = self.get_later_cell(0, column).text;
        !self.shape.has_numbers() && (heading.text.len(), first_text.len()) == (1, 1) && !is_one_of(heading.text, "x y")
    }
}
