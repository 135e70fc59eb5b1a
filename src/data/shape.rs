//! What a typical row of data looks like, as a reference for telling titles and headers from observations.

use super::cell::{Cell, CellKind};
use super::lexicon::{is_mistyped_number, is_unit_name, is_year, looks_numeric};
use super::outcome::Vocabularies;
use super::profile::{ColumnProfile, ColumnType};
use super::table::{Row, Table};

/// A list on one line can hold a million cells, and its first ones are enough to recognise it.
const MAX_PROFILED_COLUMNS: usize = 1000;

pub struct RowShape<'a> {
    pub table: &'a Table,
    vocabularies: &'a Vocabularies<'a>,
    /// The most common number of cells, and the same without columns at the end that are always empty.
    pub cell_count: usize,
    pub width: usize,
    /// The columns whose type a heading would break: those of numbers, or else those of outcomes.
    pub key_columns: Vec<KeyColumn>,
}

pub struct KeyColumn {
    index: usize,
    column_type: ColumnType,
}

/// How a row's cells compare with the types of the key columns.
#[derive(Clone, Copy, Default)]
pub struct RowMatch {
    /// Includes mistyped values.
    pub value_count: usize,
    /// Includes text beyond the last column.
    pub text_count: usize,
}

/// The most common cell count of some rows; of equally common ones, the one that reaches its total last.
#[derive(Default)]
pub struct CellCountMode {
    pub cell_count: usize,
    pub frequency: usize,
    frequencies: Vec<usize>,
}

impl CellCountMode {
    pub fn add_row(&mut self, Row { cell_count, .. }: Row) {
        if cell_count >= self.frequencies.len() {
            self.frequencies.resize(cell_count + 1, 0);
        }
        self.frequencies[cell_count] += 1;
        if self.frequencies[cell_count] >= self.frequency {
            (self.cell_count, self.frequency) = (cell_count, self.frequencies[cell_count]);
        }
    }
}

fn select_key_columns(profiles: &[ColumnProfile]) -> Vec<KeyColumn> {
    let create_key = |(index, profile): (usize, &ColumnProfile)| KeyColumn { index, column_type: profile.infer_type() };
    let mut keys: Vec<KeyColumn> = profiles.iter().enumerate().map(create_key).collect();
    let has_numbers = keys.iter().any(|key| key.column_type == ColumnType::Number);
    keys.retain(|key| match key.column_type {
        ColumnType::Number => true,
        ColumnType::Outcome(_) => !has_numbers,
        ColumnType::Empty | ColumnType::Text => false,
    });
    keys
}

impl<'a> RowShape<'a> {
    pub async fn infer_from(table: &'a Table, rows: &[Row], vocabularies: &'a Vocabularies<'a>) -> RowShape<'a> {
        let context = &table.context;
        let has_no_values = context.test_all(0..rows.len(), |index| !rows[index].has_value).await;
        let is_candidate = |row: Row| row.has_value || has_no_values;
        let mut mode = CellCountMode::default();
        let count_row = |index: usize| {
            if is_candidate(rows[index]) {
                mode.add_row(rows[index]);
            }
        };
        context.visit_indexes(0..rows.len(), count_row).await;
        let mut profiles = vec![ColumnProfile::default(); mode.cell_count.min(MAX_PROFILED_COLUMNS)];
        let (mut width, mut typical_count) = (0, 0);
        let profile_row = |index: usize| {
            let row = rows[index];
            if is_candidate(row) && row.cell_count == mode.cell_count {
                (width, typical_count) = (width.max(row.width), typical_count + 1);
                // Titles and headers come first, so the later rows represent the data.
                if typical_count > mode.frequency / 2 {
                    profiles.iter_mut().zip(table.iter_cells(row)).for_each(|(profile, cell)| profile.add_cell(cell));
                }
            }
        };
        context.visit_indexes(0..rows.len(), profile_row).await;
        RowShape { table, vocabularies, cell_count: mode.cell_count, width, key_columns: select_key_columns(&profiles) }
    }

    pub fn has_numbers(&self) -> bool {
        // Key columns hold numbers or outcomes, never both.
        self.key_columns.first().is_some_and(|key| key.column_type == ColumnType::Number)
    }

    /// Whether the row's values are all years, unlike those of `reference`.
    pub fn has_year_labels(&self, row: Row, reference: Row) -> bool {
        let mut values = self.iter_key_cells(row).filter(|(_, cell)| looks_numeric(cell.text)).peekable();
        values.peek().is_some()
            && values.all(|(column, cell)| is_year(cell.text) && !is_year(self.table.get_cell(reference, column).text))
    }

    /// Whether the cells from `first_column` on are 0, 1, 2, …
    pub async fn has_sequence_labels(&self, row: Row, first_column: usize) -> bool {
        let is_label = |column| self.table.get_cell(row, column).text.parse() == Ok(column - first_column);
        self.table.context.test_all(first_column..row.width, is_label).await
    }

    pub fn is_key_column(&self, column: usize) -> bool {
        self.key_columns.iter().any(|key| key.index == column)
    }

    pub fn iter_key_cells(&self, row: Row) -> impl Iterator<Item = (usize, Cell<'a>)> {
        let columns = self.key_columns.iter().map(|key| key.index).take_while(move |&column| column < row.cell_count);
        columns.map(move |column| (column, self.table.get_cell(row, column))).filter(|(_, cell)| !cell.is_absent())
    }

    pub fn match_row(&self, row: Row) -> RowMatch {
        let (mut result, mut mistyped_count) = (RowMatch::default(), 0);
        for &KeyColumn { index: column, column_type } in
            self.key_columns.iter().take_while(|key| key.index < row.cell_count)
        {
            let cell = self.table.get_cell(row, column);
            match (cell.kind, column_type) {
                _ if cell.is_absent() => {}
                _ if cell.is_number() || looks_numeric(cell.text) => result.value_count += 1,
                (CellKind::Outcome(mask), ColumnType::Outcome(index)) if mask >> index & 1 == 1 => {
                    result.value_count += 1
                }
                (_, ColumnType::Outcome(index)) if self.vocabularies.is_misspelt(index, cell.text) => {
                    mistyped_count += 1
                }
                _ if is_mistyped_number(cell.text) => mistyped_count += 1,
                _ => result.text_count += 1,
            }
        }
        let is_word = |cell: &Cell| !is_unit_name(cell.text) && !looks_numeric(cell.text);
        result.text_count += self.table.iter_text_cells(row, self.width).filter(is_word).count();
        // Beside a plain heading, `O18` is a heading too.
        *(if result.text_count > 0 { &mut result.text_count } else { &mut result.value_count }) += mistyped_count;
        result
    }
}
