//! Tells one list that runs over several lines from a table with no header.

use super::cell::CellKind;
use super::delimiter::Delimiter;
use super::options::ParseOptions;
use super::shape::CellCountMode;
use super::table::{Row, Table};

const MAX_F_STATISTIC: f64 = 5.0;
const MAX_COMPARED_ROWS: usize = 200;

/// If the rows could be a table they are one, so that the user is asked.
pub async fn is_wrapped_list(table: &Table, body: &[Row], options: ParseOptions<'_>) -> bool {
    let [earlier_rows @ .., last_row] = body else { return false };
    let context = &table.context;
    let mut mode = CellCountMode::default();
    context.visit_indexes(0..body.len(), |index| mode.add_row(body[index])).await;
    let is_ragged = mode.frequency < body.len();
    if mode.cell_count == 1 && !is_ragged {
        return false;
    } else if table.is_flat_list || earlier_rows.is_empty() {
        return true;
    }
    let (mut has_only_outcomes, mut label_count, mut open_row_count) = (true, 0, 0);
    let add_row = |index: usize| {
        let (row, is_other) = (body[index], |kind| matches!(kind, CellKind::Number(_) | CellKind::Text));
        has_only_outcomes = has_only_outcomes && table.find_kind(row, 0, is_other).is_none();
        label_count += usize::from(table.get_cell(row, 0).is_text());
        open_row_count += usize::from(ends_with_delimiter(row));
    };
    context.visit_indexes(0..body.len(), add_row).await;
    let has_chosen_column = options.choices.column.parse().is_ok_and(|number: usize| number > 1);
    let is_table = 2 * label_count >= body.len() || has_chosen_column || table.delimiter == Delimiter::Byte(b'\t');
    let is_continued = open_row_count == earlier_rows.len() && !ends_with_delimiter(*last_row);
    let has_common_width = mode.frequency > 1 && 2 * mode.frequency >= body.len();
    match () {
        _ if has_only_outcomes => true,
        _ if is_table => false,
        _ if is_continued => last_row.width < earlier_rows[0].cell_count,
        _ if has_common_width => {
            is_ragged && mode.cell_count > 4 && has_exchangeable_columns(table, body, mode.cell_count).await
        }
        _ => true,
    }
}

fn ends_with_delimiter(row: Row) -> bool {
    row.width < row.cell_count
}

struct Moments {
    mean: f64,
    variance: f64,
}

fn compute_moments(values: &[f64]) -> Moments {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    let sum_of_squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    Moments { mean, variance: sum_of_squares / (values.len() as f64 - 1.0) }
}

/// Whether the columns have similar means, by the F statistic of a one-way analysis of variance. Wrapping a list
/// gives F near 1, and columns that measure different things give far more.
async fn has_exchangeable_columns(table: &Table, body: &[Row], cell_count: usize) -> bool {
    let mut rows = Vec::new();
    let collect_row = |index: usize| {
        if body[index].cell_count == cell_count {
            rows.push(body[index]);
        }
        rows.len() == MAX_COMPARED_ROWS
    };
    table.context.find_index(0..body.len(), collect_row).await;
    let (mut means, mut total_variance) = (Vec::with_capacity(cell_count), 0.0);
    let add_column = |column: usize| {
        let values: Vec<f64> = rows.iter().filter_map(|&row| table.get_cell(row, column).estimate_value()).collect();
        if values.len() > 1 {
            let moments = compute_moments(&values);
            means.push(moments.mean);
            total_variance += moments.variance;
        }
    };
    table.context.visit_indexes(0..cell_count, add_column).await;
    rows.len() as f64 * compute_moments(&means).variance <= MAX_F_STATISTIC * total_variance / means.len() as f64
}
