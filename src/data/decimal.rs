//! Infers a column's decimal mark from the spelling of all of its numbers.

use super::cell::{Cell, CellKind};
use super::delimiter::{COMMA, Delimiter};
use super::error::{Answer, Cause, CellError, ParseError};
use super::number::{DecimalMark, Notation, is_group_space};
use super::options::ParseOptions;
use super::schema::Schema;
use super::table::Row;

const MARKS: [DecimalMark; 2] = [DecimalMark::Point, DecimalMark::Comma];

/// How many cells have some property, and the first of them.
#[derive(Clone, Copy, Default)]
struct Occurrences {
    count: usize,
    first: Option<Row>,
}

impl Occurrences {
    fn add_row(&mut self, row: Row) {
        self.count += 1;
        self.first.get_or_insert(row);
    }
}

/// The arrays are indexed by [`DecimalMark`].
#[derive(Default)]
struct MarkEvidence {
    /// Numbers that are valid with this mark only.
    certain: [Occurrences; 2],
    /// Numbers in which this mark could also separate thousands.
    ambiguous: [Occurrences; 2],
    has_grouping: bool,
    /// The most digits before the mark in an unambiguous number.
    max_integer_length: usize,
    /// The fewest digits before the mark in an ambiguous number.
    min_ambiguous_length: [Option<usize>; 2],
    /// Numbers with a space inside.
    spaced: Occurrences,
}

fn count_leading_digits(text: &str) -> usize {
    text.bytes().skip_while(|&byte| byte == b'-').take_while(u8::is_ascii_digit).count()
}

fn has_group_space(text: &str) -> bool {
    text.len() > 4 && text.bytes().any(|byte| byte == b' ' || !byte.is_ascii()) && text.contains(is_group_space)
}

impl MarkEvidence {
    async fn collect_from(schema: &Schema<'_>, column: usize) -> MarkEvidence {
        let mut evidence = MarkEvidence::default();
        schema.visit_column(column, &mut |row, cell| evidence.add_cell(row, cell)).await;
        evidence
    }

    fn add_cell(&mut self, row: Row, cell: Cell) {
        let CellKind::Number(notation) = cell.kind else { return };
        if has_group_space(cell.text) {
            self.spaced.add_row(row);
        }
        let length = count_leading_digits(cell.text);
        match notation {
            Notation::Neutral => {}
            Notation::Decimal(mark) | Notation::Grouped(mark) => self.certain[mark as usize].add_row(row),
            Notation::Ambiguous(mark) => {
                self.ambiguous[mark as usize].add_row(row);
                let min_length = &mut self.min_ambiguous_length[mark as usize];
                *min_length = Some(min_length.unwrap_or(length).min(length));
                return;
            }
        }
        self.has_grouping |= matches!(notation, Notation::Grouped(_));
        self.max_integer_length = self.max_integer_length.max(length);
    }

    /// The mark that most numbers require. The others are then faults.
    fn find_majority_mark(&self) -> Option<DecimalMark> {
        let [points, commas] = self.certain.map(|occurrences| occurrences.count);
        (points + commas > 0).then_some(MARKS[usize::from(commas > points)])
    }
}

/// The mark that the other columns agree on.
async fn find_table_mark(schema: &Schema<'_>, own_column: usize) -> Option<DecimalMark> {
    let mut table_mark = None;
    for column in (0..schema.columns.len()).filter(|&column| column != own_column) {
        if let Some(mark) = MarkEvidence::collect_from(schema, column).await.find_majority_mark()
            && *table_mark.get_or_insert(mark) != mark
        {
            return None;
        }
    }
    table_mark
}

pub async fn infer_decimal_mark(
    schema: &Schema<'_>,
    column: usize,
    is_whole: bool,
    options: ParseOptions<'_>,
) -> Result<DecimalMark, ParseError> {
    let evidence = MarkEvidence::collect_from(schema, column).await;
    check_spaces(schema, column, evidence.spaced).await?;
    if let Some(mark) = options.choices.decimal {
        return Ok(mark);
    }
    let own_mark = evidence.find_majority_mark();
    let [points, commas] = evidence.ambiguous;
    if points.count + commas.count == 0 {
        return Ok(own_mark.unwrap_or(DecimalMark::Point));
    }
    let is_semicolon_table = schema.table.delimiter == Delimiter::Byte(b';');
    let table_mark = if own_mark.is_some() { own_mark } else { find_table_mark(schema, column).await };
    let prefers_comma = is_semicolon_table && (commas.count > 0 || evidence.max_integer_length > 2 && points.count > 0);
    // As a count, `1.400` can only hold thousands; `5.000` could be 5.
    let is_fraction = |cell: Cell| cell.text.contains('.') && !cell.text.ends_with(".000");
    let mut has_grouped_counts = false;
    if is_whole && commas.count == 0 {
        schema.visit_column(column, &mut |_, cell| has_grouped_counts |= is_fraction(cell)).await;
    }
    let mark = table_mark.unwrap_or(MARKS[usize::from(prefers_comma || has_grouped_counts)]);
    let Some(grouped_row) = evidence.ambiguous[mark.get_opposite() as usize].first else { return Ok(mark) };
    let decimal_row = evidence.certain[mark as usize].first.or(evidence.ambiguous[mark as usize].first);
    // A wrong reading multiplies these values by 1,000, so something else must confirm it.
    let grouped_length = evidence.min_ambiguous_length[mark.get_opposite() as usize].map(|length| length + 3);
    let is_similar_size = grouped_length.is_some_and(|length| length <= evidence.max_integer_length + 1)
        && (table_mark.is_some() || mark == DecimalMark::Point);
    let is_only_reading = decimal_row.is_none()
        && (is_whole || (schema.table.delimiter == COMMA && table_mark == Some(DecimalMark::Point)));
    if evidence.has_grouping || is_similar_size || is_only_reading {
        return Ok(mark);
    }
    let locate_cell = |row| (schema.table.get_line(row, column), schema.table.get_cell(row, column).text.to_string());
    let (line, cell) = locate_cell(grouped_row);
    let answers = [mark.get_opposite(), mark].map(|mark| Answer::choose_mark(&cell, mark)).into();
    Err(ParseError::new(Cause::AmbiguousMark { line, cell, conflict: decimal_row.map(locate_cell) }, answers))
}

/// Refuses `180 175` as one number, unless the rest of its column agrees.
async fn check_spaces(schema: &Schema<'_>, column: usize, spaced: Occurrences) -> Result<(), ParseError> {
    let Some(row) = spaced.first else { return Ok(()) };
    let cell = schema.table.get_cell(row, column);
    let value = cell.estimate_value().unwrap_or(0.0).abs();
    let is_similar_size = |index: usize| {
        let other = schema.table.get_cell(schema.records[index], column);
        !has_group_space(other.text) && other.estimate_value().is_some_and(|other| 100.0 * other.abs() > value)
    };
    let is_accepted = match cell.text.contains(' ') {
        // Only software writes a no-break space, though a web page may put one between values.
        false => schema.records.len() > 1,
        true if schema.is_list && schema.table.delimiter == COMMA => false,
        true => {
            spaced.count > 1
                || schema.table.context.find_index(0..schema.records.len(), is_similar_size).await.is_some()
        }
    };
    if is_accepted {
        return Ok(());
    }
    Err(Cause::InvalidCell {
        line: schema.table.get_line(row, column),
        cell: cell.text.into(),
        error: CellError::InnerSpace,
    }
    .into())
}
