//! Finds rows that summarise the others, such as a total, and asks whether to leave them out.

use super::cell::CellKind;
use super::error::{Answer, Cause, ParseError};
use super::number::{DecimalMark, parse_with_mark};
use super::options::ParseOptions;
use super::profile::ColumnType;
use super::schema::Schema;
use super::table::{Row, find_row_by_line};
use crate::numeric::Interval;

const MAX_LABEL_LENGTH: usize = 40;
const MAX_SUMMARY_ROWS: usize = 6;
const MAX_REPORTED_ROWS: usize = 1000;

#[derive(Clone, Copy, PartialEq)]
enum LabelKind {
    /// `Total`: a summary wherever it stands.
    Total,
    /// `Class average`, which could also be a category or a title.
    Statistic,
    /// `Max`, which could also be a person.
    Extreme,
}

/// Runs on every text cell, so it compares words in place.
fn classify_label(text: &str) -> Option<LabelKind> {
    const STATISTICS: [&str; 12] = [
        "total",
        "totals",
        "sum",
        "mean",
        "average",
        "avg",
        "median",
        "stdev",
        "variance",
        "deviation",
        "minimum",
        "maximum",
    ];
    let is_among = |word: &[u8], names: &[&str]| names.iter().any(|name| word.eq_ignore_ascii_case(name.as_bytes()));
    let label = Some(text.as_bytes()).filter(|label| label.len() <= MAX_LABEL_LENGTH)?;
    let (mut last_word, mut word_count, mut has_statistic) = (label, 0, false);
    for word in label.split(|byte| byte.is_ascii() && !byte.is_ascii_alphanumeric()).filter(|word| !word.is_empty()) {
        (last_word, word_count, has_statistic) = (word, word_count + 1, has_statistic || is_among(word, &STATISTICS));
    }
    let is_only_word = |names| word_count == 1 && is_among(last_word, names);
    let is_subtotal = label.get(..8).is_some_and(|start| is_among(start, &["subtotal"]));
    if is_subtotal || is_among(last_word, &["total", "totals", "subtotal"]) || is_only_word(&["sum"]) {
        Some(LabelKind::Total)
    } else if has_statistic || is_only_word(&["sd", "std", "count", "overall"]) {
        Some(LabelKind::Statistic)
    } else {
        is_only_word(&["min", "max"]).then_some(LabelKind::Extreme)
    }
}

fn count_decimals(text: &str) -> usize {
    text.bytes().rev().position(|byte| matches!(byte, b'.' | b',')).unwrap_or(0)
}

/// Whether `value`, with the decimals of its `text`, is `exact_value` rounded.
fn is_rounded(exact_value: f64, value: f64, text: &str) -> bool {
    (value - exact_value).abs() <= 0.501 * 0.1_f64.powi(count_decimals(text) as i32) + 1e-12 * value.abs()
}

#[derive(Clone, Copy)]
struct Totals {
    count: usize,
    sum: f64,
    sum_of_squares: f64,
    range: Interval,
}

impl Totals {
    const EMPTY: Totals = Totals { count: 0, sum: 0.0, sum_of_squares: 0.0, range: Interval::EMPTY };

    fn with_value(self, value: f64) -> Totals {
        let (sum, sum_of_squares) = (self.sum + value, self.sum_of_squares + value * value);
        Totals { count: self.count + 1, sum, sum_of_squares, range: self.range.with_value(value) }
    }

    fn is_sum(self, value: f64) -> bool {
        self.count > 1 && (value - self.sum).abs() <= 1e-9 * self.sum.abs()
    }

    /// Small counts add up by chance: 1, 2, 3, 6.
    fn is_improbable_sum(self) -> bool {
        self.range.low >= 0.0 && self.sum > 1.5 * self.range.high && (self.sum >= 20.0 || self.sum.fract() != 0.0)
    }

    fn is_mean(self, value: f64, text: &str) -> bool {
        self.count > 1 && is_rounded(self.sum / self.count as f64, value, text)
    }

    /// The standard deviation that divides by the count less `lost_count`.
    fn compute_deviation(self, lost_count: u8) -> f64 {
        let count = self.count as f64;
        ((self.sum_of_squares - self.sum * self.sum / count) / (count - f64::from(lost_count))).sqrt()
    }
}

struct SummaryFinder<'a> {
    schema: &'a Schema<'a>,
    /// Holds the numbers that a summary would add up.
    column: usize,
    mark: DecimalMark,
}

struct LabelledRow<'a> {
    /// Into the schema's records.
    index: usize,
    label: &'a str,
    kind: LabelKind,
}

/// A labelled row that may be a summary.
struct Suspect<'a> {
    line: usize,
    label: &'a str,
    /// It is a summary whatever the other rows are.
    is_certain: bool,
}

/// A row whose value is a statistic of the rows above it.
struct StatisticMatch {
    row: Row,
    statistic: &'static str,
}

struct Summaries {
    /// Names the first summary row.
    cause: Cause,
    lines: Vec<usize>,
}

pub async fn check_summary_rows(
    schema: &Schema<'_>,
    column: usize,
    mark: DecimalMark,
    options: ParseOptions<'_>,
) -> Result<(), ParseError> {
    if options.choices.exclude.is_exhaustive || schema.is_list || !schema.table.column_lines.is_empty() {
        return Ok(());
    }
    let finder = SummaryFinder { schema, column, mark };
    let mut summaries = finder.find_labelled_summaries().await;
    if summaries.is_none() {
        summaries = finder.find_unlabelled_summaries().await;
    }
    let Some(Summaries { cause, lines }) = summaries else { return Ok(()) };
    let label = if lines.len() == 1 { "It is an observation" } else { "They are observations" };
    let keep = Answer::new(label.into(), "exclude", options.choices.exclude.to_exhaustive().format_list());
    Err(ParseError::new(cause, vec![Answer::exclude_lines(options.choices, &lines), keep]))
}

impl SummaryFinder<'_> {
    fn get_text(&self, row: Row) -> &str {
        self.schema.table.get_cell(row, self.column).text
    }

    fn parse_value(&self, row: Row) -> Option<f64> {
        let cell = Some(self.schema.table.get_cell(row, self.column)).filter(|cell| cell.is_number())?;
        parse_with_mark(cell.text, self.mark)
    }

    fn add_row(&self, totals: Totals, row: Row) -> Totals {
        self.parse_value(row).map_or(totals, |value| totals.with_value(value))
    }

    async fn sum_rows(&self, rows: &[Row]) -> Totals {
        let mut totals = Totals::EMPTY;
        self.schema
            .table
            .context
            .visit_indexes(0..rows.len(), |index| totals = self.add_row(totals, rows[index]))
            .await;
        totals
    }

    async fn find_labelled_summaries(&self) -> Option<Summaries> {
        let (table, records) = (self.schema.table, &*self.schema.records);
        // Only labelled rows follow `data_end`.
        let (mut labelled_rows, mut labelled_count, mut data_end) = (Vec::new(), 0, 0);
        let add_record = |index: usize| {
            let mut cells = table.iter_text_cells(records[index], 0);
            match cells.find_map(|cell| Some(LabelledRow { index, label: cell.text, kind: classify_label(cell.text)? }))
            {
                Some(row) => {
                    labelled_count += 1;
                    labelled_rows.extend((labelled_count <= MAX_REPORTED_ROWS).then_some(row));
                }
                None => data_end = index + 1,
            }
        };
        table.context.visit_indexes(0..records.len(), add_record).await;
        let inner_count = labelled_count - (records.len() - data_end);
        let inner_rows = &labelled_rows[..inner_count.min(labelled_rows.len())];
        let mut suspects = Vec::new();
        let (mut group, mut group_start, mut subtotal_count) = (Totals::EMPTY, 0, 0);
        for &LabelledRow { index, label, kind } in &labelled_rows {
            let (row, is_trailing) = (records[index], index >= data_end);
            // The trailing rows share the last group.
            if index <= data_end {
                group = self.sum_rows(&records[group_start..index]).await;
                group_start = index + 1;
            }
            table.context.yield_if_expired(inner_rows.len()).await;
            let is_confirmed = self.parse_value(row).is_some_and(|value| match kind {
                LabelKind::Extreme => is_trailing && (value == group.range.low || value == group.range.high),
                _ => group.is_sum(value) || group.is_mean(value, self.get_text(row)),
            });
            let is_category = inner_rows.iter().any(|inner| inner.label == label);
            let is_total = kind == LabelKind::Total && 2 * labelled_count <= records.len() + 1;
            let is_final_statistic = is_trailing && data_end > 0 && kind == LabelKind::Statistic;
            let is_certain = is_total || (!is_category && (is_final_statistic || is_confirmed));
            if is_certain || is_confirmed {
                suspects.push(Suspect { line: row.line, label, is_certain });
                subtotal_count += usize::from(!is_certain && !is_trailing);
            }
        }
        // A label on many rows is a category, unless most of those rows are subtotals.
        suspects.retain(|suspect| suspect.is_certain || 2 * subtotal_count > inner_count);
        let cause = suspects.first().map(|first| Cause::SummaryLabel { line: first.line, cell: first.label.into() })?;
        Some(Summaries { cause, lines: suspects.iter().map(|suspect| suspect.line).collect() })
    }

    /// Whether the rows of `block` stand apart from `body`: after its only blank line, or with no labels.
    async fn is_set_apart(&self, block: &[Row], body: &[Row]) -> bool {
        let table = self.schema.table;
        let (first_line, last_line) = (body[0].line, body[body.len() - 1].line);
        let has_next_line = |rows| find_row_by_line(rows, last_line + 1).is_some();
        let has_gap = block[0].line > last_line + 1
            && !has_next_line(&table.comment_rows)
            && !has_next_line(&table.excluded_rows);
        if has_gap && last_line - first_line < body.len() && block.len() < body.len() {
            return true;
        }
        for (index, column) in self.schema.columns.iter().enumerate() {
            let is_empty = |row: &Row| table.get_cell(*row, index).kind == CellKind::Empty;
            if (index == 0 || column.column_type == ColumnType::Text)
                && block.iter().all(is_empty)
                && table.context.test_all(0..body.len(), |row_index| !is_empty(&body[row_index])).await
            {
                return true;
            }
        }
        false
    }

    /// The name of the statistic of `totals` that `row` holds.
    fn find_statistic(&self, row: Row, totals: Totals) -> Option<&'static str> {
        let (value, text) = (self.parse_value(row)?, self.get_text(row));
        let is_deviation = |lost_count| is_rounded(totals.compute_deviation(lost_count), value, text);
        match () {
            _ if totals.is_sum(value) => Some("sum"),
            _ if totals.is_mean(value, text) => Some("mean"),
            _ => (is_deviation(0) || is_deviation(1)).then_some("standard deviation"),
        }
    }

    /// Whether some row of `matches` is unlikely to hold its statistic of `body` by chance.
    async fn has_improbable_match(&self, matches: &[StatisticMatch], body: &[Row], totals: Totals) -> bool {
        for &StatisticMatch { row, statistic } in matches {
            let decimal_count = count_decimals(self.get_text(row));
            let has_fewer_decimals = |index: usize| count_decimals(self.get_text(body[index])) < decimal_count;
            let is_improbable = match statistic {
                "sum" => totals.is_improbable_sum(),
                _ => self.schema.table.context.test_all(0..body.len(), has_fewer_decimals).await,
            };
            if is_improbable {
                return totals.count > 2;
            }
        }
        false
    }

    /// Rows at either end that hold statistics of the others, under no label or an unknown one.
    async fn find_unlabelled_summaries(&self) -> Option<Summaries> {
        let records = &*self.schema.records;
        let report_rows = |row: Row, statistic, block: &[Row]| {
            let cause = Cause::SummaryValue { line: row.line, cell: self.get_text(row).into(), statistic };
            Some(Summaries { cause, lines: block.iter().map(|row| row.line).collect() })
        };
        let first_split = records.len().saturating_sub(MAX_SUMMARY_ROWS).max(2);
        let mut totals = self.sum_rows(records.get(..first_split)?).await;
        for split in first_split..records.len() {
            let (body, block) = records.split_at(split);
            let matches: Vec<_> = block
                .iter()
                .filter_map(|&row| Some(StatisticMatch { row, statistic: self.find_statistic(row, totals)? }))
                .collect();
            if let Some(&StatisticMatch { row, statistic }) = matches.first() {
                let is_all_statistics =
                    matches.len() == block.len() && self.has_improbable_match(&matches, body, totals).await;
                if is_all_statistics || (row == block[0] && self.is_set_apart(block, body).await) {
                    return report_rows(row, statistic, block);
                }
            }
            totals = self.add_row(totals, block[0]);
        }
        // A total in the first row is half of the sum of all rows.
        let first_value = self.parse_value(records[0]).filter(|&value| totals.is_sum(2.0 * value))?;
        let rest = self.sum_rows(&records[1..]).await;
        let has_label = self.schema.table.iter_text_cells(records[0], 0).next().is_some();
        report_rows(records[0], "sum", &records[..1])
            .filter(|_| has_label && rest.count > 2 && rest.is_sum(first_value) && rest.is_improbable_sum())
    }
}
