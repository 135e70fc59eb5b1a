//! Tables that run across the page: a row of values above a row of counts, or a row of x and a row of y.

use super::cell::{Cell, CellKind};
use super::error::{Answer, Cause, ParseError};
use super::lexicon::{is_frequency_name, is_one_of, looks_numeric};
use super::options::ParseOptions;
use super::table::{Row, Table};
use crate::numeric::format::quote_text;

/// A row whose leading cells are a label, and whose other cells are values.
struct LabelledRow {
    row: Row,
    label: String,
    first_value_column: usize,
}

impl LabelledRow {
    fn new(table: &Table, row: Row, value_count: usize) -> LabelledRow {
        let first_value_column = row.width - value_count;
        let words: Vec<&str> = table.iter_cells(row).take(first_value_column).map(|cell| cell.text).collect();
        LabelledRow { row, label: words.join(" ").trim().trim_end_matches(':').into(), first_value_column }
    }

    fn count_values(&self) -> usize {
        self.row.width - self.first_value_column
    }

    fn get_value<'a>(&self, table: &'a Table, index: usize) -> Cell<'a> {
        table.get_cell(self.row, self.first_value_column + index)
    }
}

/// Transposes `table` if its last two rows are such a table, and gives whether it did.
pub async fn transpose_if_horizontal(table: &mut Table, options: ParseOptions<'_>) -> Result<bool, ParseError> {
    if options.choices.get_header_line().is_some() {
        return Ok(false);
    }
    let Some(rows) = find_labelled_rows(table).await else { return Ok(false) };
    let ([upper, lower], count_column) = (&rows, &options.choices.count_column);
    let is_numeric = rows.iter().all(|row| table.has_only_numbers(row.row, row.first_value_column));
    let is_frequency_table =
        (is_frequency_name(&lower.label) && count_column.is_empty()) || count_column.eq_ignore_ascii_case(&lower.label);
    let has_axis_labels = rows.iter().all(|row| is_one_of(&row.label, "x y"));
    let has_many_values = upper.count_values() > 2;
    if is_frequency_table || (is_numeric && (has_axis_labels || (options.has_predictors && has_many_values))) {
        transpose_rows(table, &rows).await;
        Ok(true)
    } else if is_numeric && has_many_values && count_column.is_empty() && could_be_counts(table, &rows).await {
        let name = quote_text(&lower.label);
        let answers = vec![Answer::choose_counts(&name, lower.label.clone()), Answer::decline_counts()];
        Err(ParseError::new(Cause::AmbiguousCounts { name }, answers))
    } else {
        Ok(false)
    }
}

/// The last two rows, if each is a label and the same number of values, and only titles precede them.
async fn find_labelled_rows(table: &Table) -> Option<[LabelledRow; 2]> {
    let &[ref titles @ .., upper, lower] = &table.rows[..] else { return None };
    let is_label = |row, column| {
        let cell = table.get_cell(row, column);
        cell.kind == CellKind::Empty || (cell.is_text() && !looks_numeric(cell.text))
    };
    let find_number = |row, start| table.find_kind(row, start, |kind| matches!(kind, CellKind::Number(_)));
    let is_title = |row| find_number(row, 0).and_then(|column| find_number(row, column + 1)).is_none();
    let context = &table.context;
    let value_count = lower.width - context.find_index(0..lower.width, |column| !is_label(lower, column)).await?;
    let is_labelled = value_count > 1
        && upper.width > value_count
        && context.test_all(0..upper.width - value_count, |column| is_label(upper, column)).await
        && context.test_all(0..titles.len(), |index| is_title(titles[index])).await;
    let rows = is_labelled.then(|| [upper, lower].map(|row| LabelledRow::new(table, row, value_count)));
    rows.filter(|[_, lower]| !lower.label.is_empty())
}

/// Whether increasing values stand above whole numbers.
async fn could_be_counts(table: &Table, [upper, lower]: &[LabelledRow; 2]) -> bool {
    let estimate_value = |index| upper.get_value(table, index).estimate_value();
    let is_frequency_pair = |index| {
        lower.get_value(table, index).text.parse::<usize>().is_ok()
            && (index == 0 || estimate_value(index - 1) < estimate_value(index))
    };
    table.context.test_all(0..upper.count_values(), is_frequency_pair).await
}

/// Replaces the table's rows by a row of the two labels, and a row for each pair of values.
async fn transpose_rows(table: &mut Table, sources: &[LabelledRow; 2]) {
    let (context, row_count) = (table.context.clone(), sources[0].count_values() + 1);
    let byte_count = sources.iter().map(|source| table.count_row_bytes(source.row) + source.label.len()).sum();
    context.yield_if_expired(usize::MAX).await;
    table.reserve_cells(2 * row_count, byte_count);
    table.rows = Vec::with_capacity(row_count);
    table.column_lines = sources.iter().map(|source| source.row.line).collect();
    let mut text = String::new();
    let push_pair = |index: usize| {
        let mut row = table.start_row(sources[0].row.line, false);
        for source in sources {
            let label = Cell { text: &source.label, kind: CellKind::Text };
            let cell = if index == 0 { label } else { source.get_value(table, index - 1) };
            let kind = cell.kind;
            cell.text.clone_into(&mut text);
            table.push_cell(&mut row, Cell { text: &text, kind });
        }
        table.rows.push(row);
    };
    context.visit_indexes(0..row_count, push_pair).await;
}
