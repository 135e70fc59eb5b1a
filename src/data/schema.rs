//! One description of a table, inferred from all of its rows: the records, and the name and type of each column.

use super::MAX_COLUMNS;
use super::cell::{Cell, CellKind};
use super::error::{Answer, Cause, ParseError};
use super::header::RowLayout;
use super::options::ParseOptions;
use super::profile::{ColumnProfile, ColumnType};
use super::progress::Stage;
use super::table::{MAX_ROW_LENGTH, Row, Table};
use super::values::ValueProfile;
use super::wrapped_list::is_wrapped_list;
use crate::numeric::format::quote_text;
use std::borrow::Cow;

const MAX_NAME_LENGTH: usize = 60;

pub struct Column<'a> {
    /// Empty if there is no header.
    pub name: String,
    pub column_type: ColumnType,
    pub values: ValueProfile<'a>,
}

pub struct Schema<'a> {
    pub table: &'a Table,
    pub columns: Vec<Column<'a>>,
    /// The rows of the body; in a list, one row for each cell.
    pub records: Cow<'a, [Row]>,
    /// The cells are one sequence of values, several to a line.
    pub is_list: bool,
    /// The header gives each column its name.
    pub has_names: bool,
}

pub async fn infer_schema<'a>(
    table: &'a Table,
    layout: &RowLayout,
    options: ParseOptions<'_>,
) -> Result<Schema<'a>, ParseError> {
    let body = &table.rows[layout.body.clone()];
    let is_pooled = options.choices.is_pooled() && !options.has_predictors;
    let names = layout.names.as_ref().filter(|names| names.len() > 1);
    let is_list =
        is_pooled || (names.is_none() && !options.has_predictors && is_wrapped_list(table, body, options).await);
    let column_count = if is_list { 1 } else { names.map_or(layout.width, Vec::len) };
    if column_count > MAX_COLUMNS {
        return Err(ParseError::new(Cause::TooManyColumns, vec![Answer::pool_columns()]));
    }
    let records: Cow<[Row]> = if is_list { flatten_rows(table, body).await?.into() } else { body.into() };
    let mut columns = profile_columns(table, &records, column_count, options).await;
    let name_column = |index: usize| {
        let name = match (names, layout.header) {
            (Some(names), _) if !is_list => names[index].clone(),
            // The headings of pooled columns, which may be people's names, do not describe the list.
            (None, Some(header)) if column_count == 1 && !(is_pooled && header.width > 1) => table.format_row(header),
            _ => String::new(),
        };
        table.context.add_work(name.len());
        columns[index].name =
            name.chars().take(MAX_NAME_LENGTH).map(|symbol| if symbol < ' ' { ' ' } else { symbol }).collect();
    };
    table.context.visit_indexes(0..column_count, name_column).await;
    Ok(Schema { table, columns, records, is_list, has_names: names.is_some() && !is_list })
}

/// The columns of `records`, without their names.
async fn profile_columns<'a>(
    table: &'a Table,
    records: &[Row],
    column_count: usize,
    options: ParseOptions<'_>,
) -> Vec<Column<'a>> {
    let labels = options.choices.labels.iter().flatten();
    let label_values: Vec<f64> = labels.filter_map(|label| label.parse::<i32>().ok().map(f64::from)).collect();
    let mut profiles = vec![(ColumnProfile::default(), ValueProfile::EMPTY); column_count];
    for (index, &row) in records.iter().enumerate() {
        for (column, (types, values)) in profiles.iter_mut().enumerate().take(row.width) {
            let cell = table.get_cell(row, column);
            types.add_cell(cell);
            values.add_cell(cell, &label_values);
        }
        Stage::ProfileColumns.report_progress(&table.context, index, records.len());
        table.context.yield_if_expired(1).await;
    }
    let create_column =
        |(types, values): (ColumnProfile, _)| Column { name: String::new(), column_type: types.infer_type(), values };
    profiles.into_iter().map(create_column).collect()
}

/// An empty cell is a missing value only between two others.
async fn flatten_rows(table: &Table, rows: &[Row]) -> Result<Vec<Row>, ParseError> {
    let mut records = Vec::with_capacity(table.count_cells().min(MAX_ROW_LENGTH));
    for &row in rows {
        let start = table.find_kind(row, 0, |kind| !matches!(kind, CellKind::Empty)).unwrap_or(row.width);
        if records.len() + row.width - start > MAX_ROW_LENGTH {
            return Err(Cause::TooManyObservations.into());
        }
        table.context.visit_indexes(start..row.width, |column| records.push(row.select_cell(column))).await;
    }
    Ok(records)
}

impl<'a> Schema<'a> {
    /// Calls `visit` with each record and its cell in `column`.
    pub async fn visit_column(&self, column: usize, visit: &mut dyn FnMut(Row, Cell<'a>)) {
        let records = &*self.records;
        let visit_record = |index: usize| visit(records[index], self.table.get_cell(records[index], column));
        self.table.context.visit_indexes(0..records.len(), visit_record).await;
    }

    /// Finds a column by its name, or else by its number from 1.
    pub fn find_column(&self, selector: &str) -> Option<usize> {
        let is_named = |column: &Column| !selector.is_empty() && column.name.eq_ignore_ascii_case(selector);
        let numbered = selector.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
        self.columns.iter().position(is_named).or(numbered.filter(|&index| index < self.columns.len()))
    }

    /// The value of a column attribute that selects this column.
    pub fn get_selector(&self, index: usize) -> String {
        let name = &self.columns[index].name;
        let is_usable = self.find_column(name) == Some(index) && !super::lexicon::is_one_of(name, "all none");
        if is_usable { name.clone() } else { (index + 1).to_string() }
    }

    /// The column as a message names it.
    pub fn describe_column(&self, index: usize) -> String {
        match self.columns[index].name.as_str() {
            "" => format!("column {}", index + 1),
            name => quote_text(name),
        }
    }
}
