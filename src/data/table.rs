//! The cells of a text, tokenised once.

use super::MAX_OBSERVATIONS;
use super::cell::{Cell, CellKind};
use super::delimiter::Delimiter;
use super::lexicon::is_affixed_number;
use crate::task::TaskContext;

/// Leaves room for missing values and titles above the limit on observations.
pub const MAX_ROW_LENGTH: usize = 2 * MAX_OBSERVATIONS;
/// The units of work for reading a cell, besides one for each byte.
const WORK_PER_CELL: usize = 4;

/// A range of a table's cells.
#[derive(Clone, Copy, PartialEq)]
pub struct Row {
    pub line: usize,
    start: usize,
    /// Includes empty cells at the end.
    pub cell_count: usize,
    /// The number of cells up to the last one that is not empty.
    pub width: usize,
    /// Its first cell was in quotation marks.
    pub is_quoted: bool,
    /// Some cell is a number, with or without an affix, or an outcome.
    pub has_value: bool,
}

impl Row {
    /// A row that holds just one cell of this row.
    pub fn select_cell(self, column: usize) -> Row {
        Row { start: self.start + column, cell_count: 1, width: 1, ..self }
    }
}

/// `rows` must be in the order of their lines.
pub fn find_row_by_line(rows: &[Row], line: usize) -> Option<Row> {
    rows.get(count_rows_before(rows, line)).copied().filter(|row| row.line == line)
}

pub fn count_rows_before(rows: &[Row], line: usize) -> usize {
    rows.partition_point(|row| row.line < line)
}

#[derive(Clone, Copy)]
struct StoredCell {
    /// Where its text ends in the buffer.
    end: u32,
    kind: CellKind,
}

/// Every cell that is read counts as work of `context`, so a loop over rows or columns needs no estimate of its cost.
pub struct Table {
    pub context: TaskContext,
    pub delimiter: Delimiter,
    /// Rows with content, less the excluded ones.
    pub rows: Vec<Row>,
    /// Without their `#`.
    pub comment_rows: Vec<Row>,
    pub excluded_rows: Vec<Row>,
    /// The syntax says that line breaks only wrap one list.
    pub is_flat_list: bool,
    /// In a transposed table, the line that each column came from.
    pub column_lines: Vec<usize>,
    /// The text of every cell, end to end.
    buffer: String,
    cells: Vec<StoredCell>,
}

impl Table {
    pub fn new(context: TaskContext, delimiter: Delimiter) -> Table {
        let (rows, comment_rows, excluded_rows, column_lines, buffer, cells) = Default::default();
        Table {
            context,
            delimiter,
            rows,
            comment_rows,
            excluded_rows,
            is_flat_list: false,
            column_lines,
            buffer,
            cells,
        }
    }

    /// Growing a large vector later would copy it within one slice of the task.
    pub fn reserve_cells(&mut self, cell_count: usize, byte_count: usize) {
        self.cells.reserve_exact(cell_count);
        self.buffer.reserve_exact(byte_count);
    }

    pub fn count_cells(&self) -> usize {
        self.cells.len()
    }

    fn get_text_start(&self, index: usize) -> usize {
        if index == 0 { 0 } else { self.cells[index - 1].end as usize }
    }

    pub fn count_row_bytes(&self, row: Row) -> usize {
        self.get_text_start(row.start + row.width) - self.get_text_start(row.start)
    }

    pub fn get_cell(&self, row: Row, column: usize) -> Cell<'_> {
        let mut cell = Cell { text: "", kind: CellKind::Empty };
        if column < row.width {
            let StoredCell { end, kind } = self.cells[row.start + column];
            cell = Cell { text: &self.buffer[self.get_text_start(row.start + column)..end as usize], kind };
        }
        self.context.add_work(WORK_PER_CELL + cell.text.len());
        cell
    }

    pub fn iter_cells(&self, row: Row) -> impl DoubleEndedIterator<Item = Cell<'_>> + Clone {
        (0..row.width).map(move |column| self.get_cell(row, column))
    }

    /// The first cell from column `start` on whose kind satisfies `predicate`. It reads no text, so a row of a million
    /// cells needs no yield.
    pub fn find_kind(&self, row: Row, start: usize, predicate: impl Fn(CellKind) -> bool) -> Option<usize> {
        let mut column = start;
        while column < row.width && !predicate(self.cells[row.start + column].kind) {
            column += 1;
        }
        self.context.add_work(column - start);
        (column < row.width).then_some(column)
    }

    /// The cells of kind `Text`, from column `start` on.
    pub fn iter_text_cells(&self, row: Row, mut start: usize) -> impl Iterator<Item = Cell<'_>> {
        std::iter::from_fn(move || {
            start = self.find_kind(row, start, |kind| matches!(kind, CellKind::Text))? + 1;
            Some(self.get_cell(row, start - 1))
        })
    }

    pub fn has_only_numbers(&self, row: Row, start: usize) -> bool {
        self.find_kind(row, start, |kind| !matches!(kind, CellKind::Number(_))).is_none()
    }

    pub fn get_line(&self, row: Row, column: usize) -> usize {
        self.column_lines.get(column).copied().unwrap_or(row.line)
    }

    /// The start of the row as text, for a message or a name.
    pub fn format_row(&self, row: Row) -> String {
        let separator = if let Delimiter::Byte(byte @ (b',' | b';')) = self.delimiter { byte as char } else { ' ' };
        let mut text = String::new();
        for (index, cell) in self.iter_cells(row).take(40).enumerate() {
            text.extend((index > 0).then_some(separator));
            text += cell.text;
        }
        text.trim().into()
    }

    /// An empty row, which `push_cell` can extend until the next row starts.
    pub fn start_row(&self, line: usize, is_quoted: bool) -> Row {
        Row { line, start: self.cells.len(), cell_count: 0, width: 0, is_quoted, has_value: false }
    }

    pub fn push_cell(&mut self, row: &mut Row, cell: Cell) {
        self.buffer += cell.text;
        self.cells.push(StoredCell { end: self.buffer.len() as u32, kind: cell.kind });
        row.cell_count += 1;
        match cell.kind {
            CellKind::Empty => return,
            CellKind::Missing => {}
            CellKind::Text => row.has_value = row.has_value || is_affixed_number(cell.text),
            CellKind::Number(_) | CellKind::Outcome(_) => row.has_value = true,
        }
        row.width = row.cell_count;
    }
}
