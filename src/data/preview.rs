//! The first and last rows of a table, with how each row and column was read.

use super::header::RowLayout;
use super::profile::ColumnType;
use super::roles::ColumnRoles;
use super::schema::Schema;
use super::table::{Row, Table};

const LEADING_ROW_COUNT: usize = 4;
const TRAILING_ROW_COUNT: usize = 2;
const MAX_EXCLUDED_ROWS: usize = 20;
const MAX_COLUMNS: usize = 40;
const MAX_CELL_LENGTH: usize = 24;
const MAX_ANNOTATION_LENGTH: usize = 80;
/// How many values show at each end of a long line of a list.
const LIST_EDGE_LENGTH: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RowRole {
    Header,
    Data,
    /// A value that the model needs is missing.
    Incomplete,
    /// Left out by the `exclude` attribute.
    Excluded,
    /// A title, a row of units or a footnote.
    Annotation,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ColumnRole {
    Response,
    Predictor,
    Count,
    Unused,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PreviewRow {
    pub line: usize,
    pub role: RowRole,
    pub cells: Vec<String>,
    /// How many rows of the body are hidden between the previous row and this one.
    pub hidden_count: usize,
    pub can_be_header: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PreviewColumn {
    /// The value of a column attribute that selects it.
    pub selector: String,
    pub description: String,
    pub role: ColumnRole,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Preview {
    pub columns: Vec<PreviewColumn>,
    pub rows: Vec<PreviewRow>,
    pub hidden_column_count: usize,
    /// Rows do not correspond to lines, so they cannot be excluded.
    pub is_transposed: bool,
}

impl Preview {
    pub fn has_unused_cells(&self) -> bool {
        self.columns.iter().any(|column| column.role == ColumnRole::Unused)
            || self.rows.iter().any(|row| matches!(row.role, RowRole::Excluded | RowRole::Annotation))
    }
}

fn truncate_cell(text: &str) -> String {
    let start: String = text.chars().take(MAX_CELL_LENGTH).collect();
    if start.len() < text.len() { start + "…" } else { start }
}

fn format_list_row(table: &Table, row: Row) -> String {
    let width = row.width;
    let mut cells = Vec::new();
    for column in (0..width.min(LIST_EDGE_LENGTH + 1))
        .chain(width.saturating_sub(LIST_EDGE_LENGTH).max(LIST_EDGE_LENGTH + 1)..width)
    {
        let is_elided = column == LIST_EDGE_LENGTH && width > 2 * LIST_EDGE_LENGTH + 1;
        cells.push(if is_elided { "…".into() } else { truncate_cell(table.get_cell(row, column).text) });
    }
    cells.join("\u{2003}")
}

struct RowPreviewer<'a> {
    schema: &'a Schema<'a>,
    layout: &'a RowLayout,
    roles: ColumnRoles,
    shown_columns: &'a [usize],
}

impl RowPreviewer<'_> {
    fn create_row(&self, row: Row, role: RowRole, hidden_count: usize, can_be_header: bool) -> PreviewRow {
        let Schema { table, columns, has_names, is_list, .. } = self.schema;
        let shown = self.shown_columns.iter();
        let cells = match role {
            RowRole::Header if *has_names => shown.map(|&index| truncate_cell(&columns[index].name)).collect(),
            RowRole::Header | RowRole::Annotation => {
                vec![table.format_row(row).chars().take(MAX_ANNOTATION_LENGTH).collect()]
            }
            _ if *is_list || row.width > columns.len() => vec![format_list_row(table, row)],
            _ => shown.map(|&index| truncate_cell(table.get_cell(row, index).text)).collect(),
        };
        PreviewRow { line: row.line, role, cells, hidden_count, can_be_header }
    }

    /// `index` is into the table's rows.
    fn classify_row(&self, index: usize) -> RowRole {
        let (table, row) = (self.schema.table, self.schema.table.rows[index]);
        let is_missing = |&column: &usize| self.roles.has_role(column) && table.get_cell(row, column).is_absent();
        match () {
            _ if Some(row) == self.layout.header => RowRole::Header,
            _ if !self.layout.body.contains(&index) => RowRole::Annotation,
            _ if !self.schema.is_list && self.shown_columns.iter().any(is_missing) => RowRole::Incomplete,
            _ => RowRole::Data,
        }
    }

    async fn list_rows(&self, fault_line: Option<usize>) -> Vec<PreviewRow> {
        let (table, body) = (self.schema.table, &self.layout.body);
        let is_elided = body.len() > LEADING_ROW_COUNT + TRAILING_ROW_COUNT + 1;
        let (mut rows, mut hidden_count) = (Vec::new(), 0);
        let add_row = |index: usize| {
            let is_edge = index < body.start + LEADING_ROW_COUNT || index + TRAILING_ROW_COUNT >= body.end;
            if is_elided && !is_edge && Some(table.rows[index].line) != fault_line {
                hidden_count += 1;
                return;
            }
            let role = self.classify_row(index);
            let can_be_header = index <= body.start && (index + 1 < body.end || role == RowRole::Header);
            rows.push(self.create_row(table.rows[index], role, std::mem::take(&mut hidden_count), can_be_header));
        };
        table.context.visit_indexes(body.start.saturating_sub(3)..table.rows.len().min(body.end + 1), add_row).await;
        let header = self.layout.header.filter(|_| !rows.iter().any(|row| row.role == RowRole::Header));
        let excluded = table.excluded_rows.iter().take(MAX_EXCLUDED_ROWS);
        let excluded = excluded.map(|&row| self.create_row(row, RowRole::Excluded, 0, false));
        for row in excluded.chain(header.map(|row| self.create_row(row, RowRole::Header, 0, true))) {
            rows.insert(rows.partition_point(|earlier| earlier.line < row.line), row);
        }
        rows
    }
}

/// `fault_line` is always among the rows shown.
pub async fn create_preview(
    schema: &Schema<'_>,
    layout: &RowLayout,
    roles: ColumnRoles,
    fault_line: Option<usize>,
) -> Preview {
    let is_filled = |&index: &usize| {
        roles.has_role(index)
            || schema.columns[index].column_type != ColumnType::Empty
            || !schema.columns[index].name.is_empty()
    };
    let mut shown: Vec<usize> = (0..schema.columns.len()).filter(is_filled).collect();
    let filled_count = shown.len();
    shown.retain(|&index| index < MAX_COLUMNS || roles.has_role(index));
    let rows = RowPreviewer { schema, layout, roles, shown_columns: &shown }.list_rows(fault_line).await;
    let create_column = |&index: &usize| PreviewColumn {
        selector: schema.get_selector(index),
        description: schema.describe_column(index),
        role: match Some(index) {
            column if column == roles.response => ColumnRole::Response,
            column if column == roles.predictor => ColumnRole::Predictor,
            column if column == roles.count => ColumnRole::Count,
            _ => ColumnRole::Unused,
        },
    };
    Preview {
        columns: shown.iter().map(create_column).collect(),
        rows,
        hidden_column_count: filled_count - shown.len(),
        is_transposed: !schema.table.column_lines.is_empty(),
    }
}
