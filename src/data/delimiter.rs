//! Finds what separates the cells of a text.

use super::error::{Answer, Cause, ParseError};
use super::lexicon::is_missing_token;
use super::line::{LineKind, read_first_line};
use super::number::{DecimalMark, is_number, parse_with_mark};
use super::options::{ALL_COLUMNS, NONE, ParseOptions};
use super::progress::Stage;
use super::text::NormalizedText;
use crate::task::TaskContext;

/// How many lines vote, spread evenly over the text. Every row is then checked against the result.
const MAX_VOTING_LINES: usize = 2000;
const MAX_INSPECTED_BYTES: usize = 4000;
/// Delimiters that are never part of a number, in order of precedence.
const UNAMBIGUOUS_DELIMITERS: [u8; 3] = *b"\t;|";

#[derive(Clone, Copy, PartialEq)]
pub enum Delimiter {
    Byte(u8),
    Whitespace,
    /// A single column, so each line is one cell.
    Newline,
}

pub const COMMA: Delimiter = Delimiter::Byte(b',');

/// The start of a line and what it holds. The vote reads only these fields, so its cost does not grow with the text.
struct Line {
    number: usize,
    /// Trimmed, with each quoted cell replaced by a letter.
    text: String,
    /// For each of `UNAMBIGUOUS_DELIMITERS`: whether the line has it, and whether it has it after trimming.
    has_delimiter: [bool; 3],
    has_inner_delimiter: [bool; 3],
    has_digit: bool,
    /// It has digits, and no letter but `e`.
    is_numeric: bool,
    /// The whole line is one number.
    is_number: bool,
    /// It is one number with a leading zero after a space, as in `12 050`.
    has_spaced_thousands: bool,
    has_space: bool,
    has_comma: bool,
    /// A space follows some comma.
    has_spaced_comma: bool,
    /// It has a comma that cannot be part of a number.
    has_separating_comma: bool,
    /// A cell such as `12,500` among numbers that `, ` separates.
    mixed_comma_cell: Option<String>,
    token_count: usize,
    first_comma_token: Option<String>,
    /// Every token has a comma or is a missing value.
    is_split: bool,
    /// Every token with a comma is a number, if its commas separate thousands; and if they mark decimals.
    can_be_thousands: bool,
    can_be_decimal: bool,
}

/// A quotation mark opens a cell only at its start; elsewhere it means inches.
fn mask_quoted_cells(text: &str) -> String {
    let (mut masked, mut is_quoted, mut previous) = (String::new(), false, ' ');
    for symbol in text.chars() {
        if symbol == '"' && (is_quoted || " ,;|\t\"".contains(previous)) {
            is_quoted = !is_quoted;
            masked.push('x');
        } else if !is_quoted {
            masked.push(symbol);
        }
        previous = symbol;
    }
    masked
}

impl Line {
    fn new(number: usize, text: &str) -> Line {
        let mut start = &text[..text.floor_char_boundary(MAX_INSPECTED_BYTES)];
        if start.len() < text.len() {
            // A cell that is cut short would not look like its neighbours.
            let whole_cells = start.trim_start().rsplit_once([' ', '\t', ';']).or(start.rsplit_once(','));
            start = whole_cells.map_or(start, |(whole_cells, _)| whole_cells);
        }
        // In ",\t" the tab only aligns the cells.
        let text = mask_quoted_cells(start).replace(",\t", ", ").replace(";\t", "; ");
        let trimmed = text.trim();
        let tokens: Vec<&str> = text.split_ascii_whitespace().collect();
        let comma_tokens: Vec<&str> = tokens.iter().copied().filter(|token| token.contains(',')).collect();
        let is_separated = |token: &&str| token.starts_with(',') || token.ends_with(',') || !is_number(token);
        let is_valid_with = |mark| comma_tokens.iter().all(|token| parse_with_mark(token, mark).is_some());
        let has_digit = text.bytes().any(|byte| byte.is_ascii_digit());
        let is_number = is_number(trimmed);
        let has_delimiter = UNAMBIGUOUS_DELIMITERS.map(|byte| text.contains(byte as char));
        Line {
            number,
            text: trimmed.into(),
            has_delimiter,
            has_inner_delimiter: [0, 1, 2]
                .map(|index| has_delimiter[index] && trimmed.contains(UNAMBIGUOUS_DELIMITERS[index] as char)),
            has_digit,
            is_numeric: has_digit && !text.bytes().any(|byte| byte.is_ascii_alphabetic() && byte | 32 != b'e'),
            is_number,
            has_spaced_thousands: is_number && trimmed.contains(" 0"),
            has_space: trimmed.contains(' '),
            has_comma: !comma_tokens.is_empty(),
            has_separating_comma: comma_tokens.iter().any(is_separated),
            has_spaced_comma: text.contains(", "),
            mixed_comma_cell: find_mixed_comma_cell(&text),
            token_count: tokens.len(),
            first_comma_token: comma_tokens.first().map(|&token| token.into()),
            is_split: tokens.iter().all(|token| token.contains(',') || is_missing_token(token)),
            can_be_thousands: is_valid_with(DecimalMark::Point),
            can_be_decimal: is_valid_with(DecimalMark::Comma),
        }
    }

    /// As in `1,5 2,5`.
    fn has_spaced_comma_numbers(&self) -> bool {
        self.has_space && self.has_comma && !self.has_separating_comma
    }
}

/// In `12,500, 13,250`, some commas look like separators and others do not.
fn find_mixed_comma_cell(text: &str) -> Option<String> {
    if !text.trim().contains(", ") {
        return None;
    }
    let iter_cells = || text.split(", ").map(|cell| cell.trim_matches([' ', ',']));
    iter_cells().find(|cell| cell.contains(',')).filter(|_| iter_cells().all(is_number)).map(String::from)
}

async fn sample_lines(context: &TaskContext, source: &NormalizedText<'_>, options: ParseOptions<'_>) -> Vec<Line> {
    let first_line = options.choices.get_header_line().unwrap_or(1);
    let stride = source.byte_counts.get_count(b'\n') / MAX_VOTING_LINES + 1;
    let (mut lines, mut content_count) = (Vec::new(), 0);
    let (mut rest, mut number) = (&*source.text, 1);
    while !rest.is_empty() {
        let line = read_first_line(context, rest).await;
        if number >= first_line && line.kind == LineKind::Content && !options.choices.is_excluded(number) {
            // The first lines are all kept, because the header is among them.
            if content_count < 100 || content_count % stride == 0 {
                lines.push(Line::new(number, line.text));
                Stage::SampleLines.report_progress(context, source.text.len() - rest.len(), source.text.len());
            }
            content_count += 1;
        }
        (rest, number) = (rest.get(line.text.len() + 1..).unwrap_or_default(), number + 1);
    }
    lines
}

pub async fn detect_delimiter(
    context: &TaskContext,
    source: &NormalizedText<'_>,
    options: ParseOptions<'_>,
) -> Result<Delimiter, ParseError> {
    choose_delimiter(&sample_lines(context, source, options).await, source.is_code, options)
}

fn choose_delimiter(lines: &[Line], is_code: bool, options: ParseOptions) -> Result<Delimiter, ParseError> {
    let mut voters: Vec<&Line> = lines.iter().filter(|line| line.is_numeric).collect();
    let is_numeric = 3 * voters.len() > lines.len();
    if !is_numeric {
        // Titles come first, so the later lines represent the data.
        voters = lines[lines.len().saturating_sub(1) / 2..].iter().collect();
    }
    let is_majority =
        |test: &dyn Fn(&Line) -> bool| 2 * voters.iter().filter(|line| test(line)).count() >= voters.len();
    let is_text_csv = !is_numeric && lines.iter().all(|line| line.has_comma);
    for (index, byte) in UNAMBIGUOUS_DELIMITERS.into_iter().enumerate() {
        // A CSV file can hold semicolons in its text cells, but not in its header.
        let is_csv_header = |line: &Line| !line.has_delimiter[index] && line.has_separating_comma;
        if lines.iter().any(|line| line.has_inner_delimiter[index])
            && is_majority(&|line| line.has_delimiter[index])
            && !(is_text_csv && lines.first().is_some_and(is_csv_header))
        {
            return Ok(Delimiter::Byte(byte));
        }
    }
    if !voters.iter().any(|line| line.has_comma) || !(is_numeric || is_majority(&|line| line.has_comma)) {
        let is_single_column = has_phrase_line(lines, options) || has_spaced_thousands(&voters);
        return Ok(if is_single_column { Delimiter::Newline } else { Delimiter::Whitespace });
    }
    let is_separated = if is_numeric {
        voters.iter().any(|line| line.has_separating_comma) && !is_majority(&Line::has_spaced_comma_numbers)
    } else {
        is_majority(&|line| line.has_separating_comma)
    };
    if is_code || is_separated {
        let report_mixed =
            |line: &&Line| Some(Cause::AmbiguousComma { line: line.number, cell: line.mixed_comma_cell.clone()? });
        return voters.iter().find_map(report_mixed).map_or(Ok(COMMA), |cause| Err(cause.into()));
    }
    if !is_numeric {
        return resolve_labelled_commas(lines, options);
    }
    let header = lines.iter().rev().find(|line| line.number < voters[0].number && !line.is_numeric);
    resolve_numeric_commas(&voters, header, options)
}

/// Whether a line is a label or a missing-value code of several words.
fn has_phrase_line(lines: &[Line], options: ParseOptions) -> bool {
    let mut words = options.choices.labels.iter().flatten().chain(&options.choices.missing.items);
    words.any(|word| word.contains(' ') && lines.iter().any(|line| line.text.eq_ignore_ascii_case(word)))
}

/// Each line is one number, and a leading zero shows that its spaces separate thousands.
fn has_spaced_thousands(lines: &[&Line]) -> bool {
    lines.len() > 1 && lines.iter().all(|line| line.is_number) && lines.iter().any(|line| line.has_spaced_thousands)
}

/// Decides whether `Day 1,17` is a label and 17, or a label and 1.17.
fn resolve_labelled_commas(lines: &[Line], options: ParseOptions) -> Result<Delimiter, ParseError> {
    let last_line = &lines[lines.len() - 1];
    let header = lines.iter().rfind(|line| !line.has_digit);
    let Some(cell) = &last_line.first_comma_token else { return Ok(Delimiter::Whitespace) };
    match (header, options.choices) {
        (Some(header), _) if header.has_separating_comma => Ok(COMMA),
        (Some(header), _) if header.has_space => Ok(Delimiter::Whitespace),
        (_, choices) if choices.decimal.is_some() || !is_number(cell) => Ok(Delimiter::Whitespace),
        (_, choices) if !choices.column.is_empty() => Ok(COMMA),
        _ => {
            let answers = vec![Answer::choose_mark(cell, DecimalMark::Comma), Answer::choose_separate_column(2)];
            Err(ParseError::new(Cause::AmbiguousComma { line: last_line.number, cell: cell.into() }, answers))
        }
    }
}

/// Decides between separators and parts of numbers, where every comma has a digit on each side.
fn resolve_numeric_commas(
    lines: &[&Line],
    header: Option<&Line>,
    options: ParseOptions,
) -> Result<Delimiter, ParseError> {
    let choices = options.choices;
    if lines.iter().map(|line| line.token_count).sum::<usize>() > lines.len() {
        return Ok(Delimiter::Whitespace);
    }
    let is_all_split = lines.iter().all(|line| line.is_split);
    let header_commas = header.filter(|header| header.has_comma);
    let has_count_column = !choices.count_column.is_empty() && choices.count_column != NONE;
    // "Height, cm" can head one column of decimal commas.
    let has_csv_header = header_commas.is_some_and(|header| !header.has_spaced_comma || options.support.is_discrete());
    let has_chosen_column = !choices.column.is_empty() && is_all_split && (header.is_none() || header_commas.is_some());
    if options.has_predictors || has_count_column || has_csv_header || has_chosen_column {
        return Ok(COMMA);
    }
    let can_be_thousands = lines.iter().all(|line| line.can_be_thousands);
    let can_be_decimal = lines.iter().all(|line| line.can_be_decimal) && !options.support.is_discrete();
    let is_single_column = !is_all_split || (header.is_some() && header_commas.is_none() && lines.len() > 1);
    match choices.decimal {
        Some(DecimalMark::Comma) => return Ok(Delimiter::Newline),
        Some(DecimalMark::Point) if can_be_thousands => return Ok(Delimiter::Newline),
        _ if !can_be_thousands && !can_be_decimal => return Ok(if is_all_split { COMMA } else { Delimiter::Newline }),
        _ if is_single_column => return Ok(Delimiter::Newline),
        Some(DecimalMark::Point) => return Ok(COMMA),
        None => {}
    }
    let line = lines.iter().find(|line| line.has_comma).unwrap_or(&lines[0]);
    let cell = line.text.as_str();
    let marks = [(can_be_decimal, DecimalMark::Comma), (can_be_thousands, DecimalMark::Point)];
    let mut answers: Vec<Answer> =
        marks.into_iter().filter(|mark| mark.0).map(|(_, mark)| Answer::choose_mark(cell, mark)).collect();
    if lines.len() > 1 {
        answers.extend((1..=cell.split(',').count().min(4)).map(Answer::choose_separate_column));
    }
    answers.push(Answer::new("Separate values in one list".into(), "column", ALL_COLUMNS.into()));
    Err(ParseError::new(Cause::AmbiguousComma { line: line.number, cell: cell.into() }, answers))
}
