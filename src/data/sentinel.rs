//! Finds numbers such as −999 that probably stand for missing values, and asks.

use super::cell::Cell;
use super::error::{Answer, Cause, ParseError};
use super::number::{DecimalMark, parse_with_mark};
use super::options::ParseOptions;
use super::schema::Schema;
use crate::numeric::Interval;

const MAX_CANDIDATES: usize = 20;

/// A distinct cell that is spelt like a code for a missing value.
struct Candidate<'a> {
    cell: Cell<'a>,
    first_line: usize,
    count: usize,
}

/// The length of the integer part, if every significant digit is 9.
fn count_leading_nines(cell: Cell) -> Option<usize> {
    let digits = cell.text.trim_start_matches(['-', '−']);
    let (integer, fraction) =
        Some(digits).filter(|digits| digits.starts_with('9'))?.split_once(['.', ',']).unwrap_or((digits, ""));
    let is_all_nines = integer.bytes().chain(fraction.trim_end_matches('0').bytes()).all(|byte| byte == b'9');
    (is_all_nines && cell.is_number()).then_some(integer.len())
}

async fn list_candidates<'a>(schema: &Schema<'a>, column: usize) -> Vec<Candidate<'a>> {
    let mut candidates: Vec<Candidate> = Vec::new();
    schema
        .visit_column(column, &mut |row, cell| {
            // Most cells are rejected by their first byte. The minus sign U+2212 is not ASCII.
            if !matches!(cell.text.as_bytes(), [b'-' | b'9' | 0x80.., ..]) {
                return;
            }
            let is_nines = count_leading_nines(cell).is_some_and(|length| length > 1 || !cell.text.starts_with('9'));
            if cell.text != "-1" && !is_nines {
                return;
            }
            match candidates.iter().position(|candidate| candidate.cell.text == cell.text) {
                Some(index) => candidates[index].count += 1,
                None if candidates.len() < MAX_CANDIDATES => {
                    candidates.push(Candidate { cell, first_line: schema.table.get_line(row, column), count: 1 });
                }
                None => {}
            }
        })
        .await;
    // 99 is also a common value, so one occurrence is no evidence.
    candidates.retain(|candidate| {
        candidate.count > 1 || candidate.cell.estimate_value().is_some_and(|value| !(0.0..999.0).contains(&value))
    });
    candidates
}

pub async fn check_sentinels(
    schema: &Schema<'_>,
    column: usize,
    mark: DecimalMark,
    options: ParseOptions<'_>,
) -> Result<(), ParseError> {
    if options.choices.missing.is_exhaustive {
        return Ok(());
    }
    let candidates = list_candidates(schema, column).await;
    if candidates.is_empty() {
        return Ok(());
    }
    let (mut range, mut ordinary_count) = (Interval::EMPTY, 0);
    schema
        .visit_column(column, &mut |_, cell| {
            let is_ordinary = cell.is_number() && !candidates.iter().any(|candidate| candidate.cell.text == cell.text);
            if is_ordinary && let Some(value) = parse_with_mark(cell.text, mark) {
                (range, ordinary_count) = (range.with_value(value), ordinary_count + 1);
            }
        })
        .await;
    for Candidate { cell, first_line: line, count } in candidates {
        let Some(value) = parse_with_mark(cell.text, mark) else { continue };
        // −999 is hardly ever a measurement, so it need not be as far out.
        let padding = if value <= -999.0 { 0.5 } else { 3.0 };
        let is_far =
            !range.with_padding(padding).contains(value) && value.abs() > 2.0 * range.low.abs().min(range.high.abs());
        let is_only_negative = value < 0.0 && range.low >= 0.0;
        let is_suspect = if value == -1.0 || (value > -99.0 && count == 1 && value < 0.0) {
            // These are common values too, so they must be far below values that are all positive.
            is_only_negative && !range.with_padding(3.0).contains(value) && ordinary_count > 3
        } else {
            is_far || is_only_negative
        };
        if ordinary_count > 1 && is_suspect {
            let missing = &options.choices.missing;
            let keep =
                Answer::new(format!("{} is a real value", cell.text), "missing", missing.to_exhaustive().format_list());
            let code = if mark == DecimalMark::Comma { cell.text.replace(',', ".") } else { cell.text.into() };
            let answers = vec![Answer::add_missing_code(options.choices, &code), keep];
            return Err(ParseError::new(Cause::Sentinel { line, cell: cell.text.into() }, answers));
        }
    }
    Ok(())
}
