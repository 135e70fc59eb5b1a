//! Divides a table's rows into titles, a header, the body and footnotes.

use super::cell::CellKind;
use super::delimiter::{COMMA, Delimiter};
use super::error::{Answer, Cause, ParseError};
use super::first_row::check_first_row;
use super::lexicon::{
    is_common_heading, is_frequency_name, is_one_of, is_unit_annotation, is_year, looks_numeric, parse_embedded_number,
};
use super::options::{HeaderChoice, ParseOptions};
use super::outcome::Vocabularies;
use super::shape::RowShape;
use super::table::{Row, Table, count_rows_before, find_row_by_line};
use std::ops::Range;

/// A header with rows of units and descriptions under it.
const MAX_HEADER_ROWS: usize = 3;
const EARLY_CELL_COUNT: usize = 10;

pub struct RowLayout {
    pub header: Option<Row>,
    /// One per column, if the header can be aligned with the body.
    pub names: Option<Vec<String>>,
    /// Indexes into the table's rows.
    pub body: Range<usize>,
    pub width: usize,
    /// Set if the first row of the body could be a header.
    pub question: Option<ParseError>,
}

impl RowLayout {
    /// A transposed table has two columns, with their names in its first row.
    pub fn from_transposed(table: &Table) -> RowLayout {
        let names = table.iter_cells(table.rows[0]).map(|cell| cell.text.into()).collect();
        RowLayout {
            header: Some(table.rows[0]),
            names: Some(names),
            body: 1..table.rows.len(),
            width: 2,
            question: None,
        }
    }
}

struct HeaderDetector<'a> {
    table: &'a Table,
    rows: &'a [Row],
    shape: RowShape<'a>,
    options: ParseOptions<'a>,
    /// The index of the first row that matches the shape.
    first_match: usize,
    /// The numbers among the first key cells from that row on.
    early_values: Vec<f64>,
}

pub async fn infer_row_layout(
    table: &Table,
    vocabularies: &Vocabularies<'_>,
    options: ParseOptions<'_>,
) -> Result<RowLayout, ParseError> {
    let chosen_header = options.choices.get_header_line().map(|line| find_chosen_header(table, line)).transpose()?;
    let offset = chosen_header.map_or(0, |header| count_rows_before(&table.rows, header.line + 1));
    let rows = &table.rows[offset..];
    let shape = RowShape::infer_from(table, rows, vocabularies).await;
    let mut detector = HeaderDetector { table, rows, shape, options, first_match: 0, early_values: Vec::new() };
    detector.first_match = detector.find_first_match().await;
    detector.early_values = detector.list_early_values().await;
    let (header, start) = match options.choices.header {
        Some(HeaderChoice::Line(_)) => (chosen_header, detector.skip_annotations(0)),
        Some(HeaderChoice::Absent) => (None, detector.skip_titles().await),
        None => detector.find_header().await,
    };
    let end = detector.find_footer_start(start).await;
    let (body, width) = (&rows[start..end], detector.shape.width);
    let names = if let Some(header) = header { detector.align_names(header, body).await } else { None };
    let is_undecided = options.choices.header.is_none() && (names.is_none() || width == 1) && !table.is_flat_list;
    let question = if is_undecided { check_first_row(&detector.shape, header, body).await.err() } else { None };
    Ok(RowLayout { header, names, body: offset + start..offset + end, width, question })
}

fn find_chosen_header(table: &Table, line: usize) -> Result<Row, ParseError> {
    find_row_by_line(&table.rows, line).or(find_row_by_line(&table.comment_rows, line)).ok_or_else(|| {
        let answers = vec![Answer::new("Detect the header".into(), "header", String::new())];
        ParseError::new(Cause::EmptyHeaderLine { line }, answers)
    })
}

impl HeaderDetector<'_> {
    fn is_whitespace_delimited(&self) -> bool {
        self.table.delimiter == Delimiter::Whitespace
    }

    /// The difference between the line numbers of row `index` and the next row.
    fn get_gap(&self, index: usize) -> usize {
        self.rows.get(index + 1).map_or(1, |next| next.line - self.rows[index].line)
    }

    /// Whether more blank lines follow row `index` than follow a row of data.
    fn is_set_apart(&self, index: usize) -> bool {
        self.get_gap(index) > self.get_gap(self.rows.len().saturating_sub(2).min(self.first_match.max(index + 1)))
    }

    /// "Survey 2026" and "Rows,3" can match the shape by accident, above the real header.
    fn is_matching_title(&self, index: usize) -> bool {
        let (row, last) = (self.rows[index], self.rows[self.rows.len() - 1]);
        let has_label = || self.table.iter_text_cells(row, 0).any(|cell| !looks_numeric(cell.text));
        index + 2 < self.rows.len()
            && self.is_all_text(self.rows[index + 1])
            && (index == 0
                || self.table.format_row(self.rows[index - 1]) != self.table.format_row(self.rows[index + 1]))
            && (self.shape.has_year_labels(row, last) || (self.is_set_apart(index) && has_label()))
    }

    async fn find_first_match(&self) -> usize {
        let mut first_with_value = None;
        let is_match = |index: usize| {
            let (row, result) = (self.rows[index], self.shape.match_row(self.rows[index]));
            if result.value_count == 0 {
                return false;
            }
            first_with_value.get_or_insert(index);
            result.text_count == 0 && row.width <= self.shape.width && !self.is_matching_title(index)
        };
        let first_match = self.table.context.find_index(0..self.rows.len(), is_match).await;
        first_match.or(first_with_value).unwrap_or(usize::from(self.rows.len() > 1))
    }

    async fn list_early_values(&self) -> Vec<f64> {
        let (mut values, mut cell_count) = (Vec::new(), 0);
        let add_row = |index: usize| {
            for (_, cell) in self.shape.iter_key_cells(self.rows[index]).take(EARLY_CELL_COUNT - cell_count) {
                values.extend(cell.estimate_value());
                cell_count += 1;
            }
            cell_count == EARLY_CELL_COUNT
        };
        self.table.context.find_index(self.first_match..self.rows.len(), add_row).await;
        values
    }

    fn is_all_text(&self, row: Row) -> bool {
        let result = self.shape.match_row(row);
        result.value_count == 0 && result.text_count > 0
    }

    /// Whether `text` holds a number within a factor of 10 of an early observation, as `about 170` might.
    fn resembles_value(&self, text: &str) -> bool {
        let Some(value) = parse_embedded_number(text) else { return false };
        // A title often holds a year, so a year must be closer.
        let tolerance = if text.split(' ').any(is_year) { 1.5 } else { 10.0 };
        self.early_values.iter().any(|other| (1.0 / tolerance..tolerance).contains(&(value / other).abs()))
    }

    /// A row such as `Ann Lee 170`, `Al,,170` or `Bo165`, in which a delimiter too many or too few displaced the value.
    fn has_displaced_value(&self, index: usize) -> bool {
        let row = self.rows[index];
        if row.width == self.shape.width || self.is_set_apart(index) {
            return false;
        }
        let words = || self.table.iter_cells(row).flat_map(|cell| cell.text.split(' '));
        let label_count = self.shape.width - self.shape.key_columns.len();
        let has_only_labels = words().filter(|word| word.contains(char::is_alphabetic)).nth(label_count).is_none();
        let is_value = |word: &str| looks_numeric(word) && self.resembles_value(word);
        (has_only_labels && words().any(|word| self.resembles_value(word)))
            || (!self.shape.is_key_column(0) && words().next_back().is_some_and(is_value))
    }

    fn is_heading(&self, index: usize) -> bool {
        let (row, result) = (self.rows[index], self.shape.match_row(self.rows[index]));
        if self.shape.key_columns.is_empty() {
            return true;
        } else if result.text_count == 0 || self.has_displaced_value(index) {
            return false;
        } else if result.value_count == 0 {
            return self.is_whitespace_delimited() || row.width >= self.shape.width.min(2);
        }
        // Spaces split "km/s above 299000" into cells, one of them a number.
        let is_phrase = self.is_whitespace_delimited()
            && (0..2).all(|column| {
                self.shape.is_key_column(column) && self.table.get_cell(row, column).kind == CellKind::Text
            });
        is_phrase
            || self.shape.has_year_labels(row, self.rows[self.first_match])
            || self.table.iter_cells(row).any(|cell| self.options.choices.is_chosen_name(cell.text))
    }

    /// Whether row `index` gives units or descriptions for the headings above it.
    fn is_annotation(&self, index: usize) -> bool {
        let iter_key_cells = || self.shape.iter_key_cells(self.rows[index]);
        let is_description = |text: &str| text.split(' ').count() > 2;
        // Above outcomes, `M` is a label and not metres.
        (self.shape.has_numbers() && iter_key_cells().any(|(_, cell)| is_unit_annotation(cell.text)))
            || (self.shape.width > 1 && iter_key_cells().any(|(_, cell)| is_description(cell.text)))
    }

    /// The first row from `start` that is not an annotation. A lone odd cell is left in, to be reported as a typo.
    fn skip_annotations(&self, start: usize) -> usize {
        let is_skipped = |&index: &usize| {
            let row = self.rows[index];
            // In a row of units, a dash marks a column that has none.
            let is_all_dashes =
                self.shape.width > 1 && self.table.iter_cells(row).all(|cell| matches!(cell.text, "" | "-"));
            let text_count = self.shape.match_row(row).text_count;
            let is_unlabelled = self.table.iter_cells(row).filter(|cell| !cell.is_absent()).count() == text_count
                && self.table.get_cell(row, 0).is_absent();
            let has_units = self.is_annotation(index) || is_unlabelled || (text_count > 1 && self.is_heading(index));
            is_all_dashes || (self.is_all_text(row) && has_units && !self.has_displaced_value(index))
        };
        start + (start..self.first_match).take(MAX_HEADER_ROWS).take_while(is_skipped).count()
    }

    /// The first row that is not a title, in a table with no header.
    async fn skip_titles(&self) -> usize {
        let is_title = |index: usize| {
            let (row, result) = (self.rows[index], self.shape.match_row(self.rows[index]));
            let first_cell = self.table.get_cell(row, 0);
            // "Al,," could be a row of missing values.
            let is_prose =
                row.cell_count != self.shape.cell_count || result.text_count > 0 || first_cell.text.contains(' ');
            let is_other_width = row.width != self.shape.width;
            (first_cell.is_text() && self.is_set_apart(index) && (is_other_width || result.value_count > 0))
                || (result.value_count == 0
                    && first_cell.is_text()
                    && is_other_width
                    && is_prose
                    && !self.has_displaced_value(index))
        };
        self.table.context.find_index(0..self.first_match, |index| !is_title(index)).await.unwrap_or(self.first_match)
    }

    /// The header, and the index of the first row of the body.
    async fn find_header(&self) -> (Option<Row>, usize) {
        let Some(&first_row) = self.rows.get(self.first_match) else { return (None, 0) };
        if self.is_value_like_header(first_row).await {
            return (Some(first_row), self.first_match + 1);
        }
        let mut title_end = None;
        for index in (0..self.first_match).rev() {
            self.table.context.yield_if_expired(1).await;
            if self.is_heading(index) {
                let header_index = self.select_header_row(index);
                return (Some(self.rows[header_index]), self.skip_annotations(header_index + 1));
            }
            let result = self.shape.match_row(self.rows[index]);
            if result.text_count > 0 && result.value_count > 0 && self.is_set_apart(index) {
                title_end = Some(index + 1);
                break;
            }
        }
        let start = if let Some(end) = title_end { end } else { self.skip_titles().await };
        (self.find_comment_header(start).await, start)
    }

    /// Headers whose cells are valid values: the `,0` of pandas, and `y` above `yes` and `no`.
    async fn is_value_like_header(&self, row: Row) -> bool {
        let (table, later_rows) = (self.table, &self.rows[self.first_match + 1..]);
        let Some(&next_row) = later_rows.first() else { return false };
        let has_pandas_index =
            table.get_cell(row, 0).kind == CellKind::Empty && table.get_cell(next_row, 0).text == "0";
        if has_pandas_index && self.shape.has_sequence_labels(row, 1).await {
            return true;
        }
        for (column, cell) in self.shape.iter_key_cells(row) {
            let is_word = |index: usize| table.get_cell(later_rows[index], column).text.len() > 1;
            let is_leading_y = self.first_match == 0 && is_one_of(cell.text, "y");
            if is_leading_y && table.context.test_all(0..later_rows.len(), is_word).await {
                return true;
            }
        }
        false
    }

    /// Positive if `text` is a known name of a column.
    fn score_name(&self, text: &str) -> usize {
        usize::from(is_common_heading(text)) + 10 * usize::from(self.options.choices.is_chosen_name(text))
    }

    fn count_known_names(&self, row: Row) -> usize {
        self.table.iter_cells(row).map(|cell| self.score_name(cell.text)).sum()
    }

    /// Of the adjacent heading rows that end at `last_index`, the one that holds the names.
    fn select_header_row(&self, last_index: usize) -> usize {
        let mut selected = last_index;
        for index in (0..last_index).rev().take(MAX_HEADER_ROWS - 1) {
            let (upper, lower) = (self.rows[index], self.rows[selected]);
            if !self.is_heading(index) || self.is_set_apart(index) {
                break;
            }
            let is_aligned = upper.width == self.shape.width;
            // Under a header, `Ann,oops` and `about 170` are observations with typos.
            let has_labels =
                self.shape.width > 1 && !self.is_whitespace_delimited() && self.shape.key_columns.len() == 1;
            let lower_text = self.table.format_row(lower);
            let is_letter_label = lower_text.len() == 1 && !self.shape.has_numbers();
            let is_typo = is_aligned
                && !self.table.format_row(upper).split([' ', ',']).any(is_year)
                && (has_labels || is_letter_label || self.resembles_value(&lower_text));
            let (upper_score, lower_score) = (self.count_known_names(upper), self.count_known_names(lower));
            let is_annotated = (is_aligned || self.shape.width == 1) && self.is_annotation(selected);
            if (is_aligned && upper_score > lower_score) || (upper_score == lower_score && (is_typo || is_annotated)) {
                selected = index;
            }
        }
        selected
    }

    /// A comment such as `# y x` directly above the body.
    async fn find_comment_header(&self, start: usize) -> Option<Row> {
        let comments = &self.table.comment_rows;
        let comment = *comments[..count_rows_before(comments, self.rows.get(start)?.line)].last()?;
        let mut is_named = !self.is_whitespace_delimited() && self.shape.width > 1;
        let is_unknown = |column| self.score_name(self.table.get_cell(comment, column).text) == 0;
        is_named = is_named || !self.table.context.test_all(0..comment.width, is_unknown).await;
        if !is_named || !self.is_all_text(comment) {
            return None;
        }
        (self.align_names(comment, &self.rows[start..]).await?.len() == self.shape.width).then_some(comment)
    }

    /// Notes under the table are prose after a blank line.
    async fn find_footer_start(&self, start: usize) -> usize {
        let is_note = |index: usize| {
            let (row, text) = (self.rows[index], self.table.format_row(self.rows[index]));
            let first_word = text.split(' ').next().unwrap_or_default();
            let is_other_shape = || row.width != self.shape.width || self.is_all_text(row);
            let has_no_value = || self.shape.match_row(row).value_count == 0 && !self.has_displaced_value(index);
            let is_prose = text.split(' ').nth(3).is_some() || is_one_of(first_word, "source note notes * †");
            is_one_of(first_word, "source: note: notes:") || (is_prose && is_other_shape() && has_no_value())
        };
        let mut footer_start = self.rows.len();
        for index in (start + 1..self.rows.len()).rev() {
            self.table.context.yield_if_expired(1).await;
            if !is_note(index) {
                break;
            } else if self.get_gap(index - 1) > 1 {
                footer_start = index;
            }
        }
        footer_start
    }

    async fn align_names(&self, header: Row, body: &[Row]) -> Option<Vec<String>> {
        let width = self.shape.width;
        let mut names: Vec<String> = self.table.iter_cells(header).map(|cell| cell.text.into()).collect();
        if self.is_whitespace_delimited() && names.len() != width {
            names = merge_heading_words(names, width);
        }
        // R omits the column of row names from its header. Unquoted in CSV, the extra cell may be a decimal part.
        let can_have_row_names = body.len() > 1 && (self.table.delimiter != COMMA || body[0].is_quoted);
        let is_pair = width == 2 && self.options.has_predictors;
        if names.len() + 1 == width && can_have_row_names && !is_pair && self.has_row_names(body).await {
            names.insert(0, String::new());
        }
        let is_aligned = if self.is_whitespace_delimited() {
            names.len() == width && !(body.len() == 1 && names.iter().any(|name| looks_numeric(name)))
        } else {
            header.cell_count.max(names.len()) > 1
        };
        names.resize(names.len().max(header.cell_count.min(width)), String::new());
        is_aligned.then_some(names)
    }

    /// Whether the first column is text or increasing row numbers.
    async fn has_row_names(&self, body: &[Row]) -> bool {
        let parse_number = |index: usize| self.table.get_cell(body[index], 0).text.parse::<usize>().ok();
        let is_in_order = |index: usize| match index {
            0 => matches!(parse_number(0), Some(0 | 1)),
            _ => parse_number(index - 1) < parse_number(index),
        };
        !self.shape.is_key_column(0)
            || body[0].is_quoted
            || self.table.context.test_all(0..body.len(), is_in_order).await
    }
}

/// Joins or drops the words of a header that whitespace split into more cells than the table has columns.
fn merge_heading_words(words: Vec<String>, width: usize) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    // A label such as "Data:" names no column.
    let start = words.iter().rposition(|word| word.ends_with(':')).filter(|&index| index + 1 + width == words.len());
    for word in words.into_iter().skip(start.map_or(0, |index| index + 1)) {
        match names.last_mut() {
            Some(name) if word.starts_with(['(', '[']) || name.contains('(') != name.contains(')') => {
                *name += &format!(" {word}");
            }
            _ => names.push(word),
        }
    }
    if width == 2 && names.len() > 2 {
        let axes: Vec<String> = names.iter().filter(|name| is_one_of(name, "x y")).cloned().collect();
        if axes.len() == 2 {
            return axes;
        } else if let Some(last) = names.pop_if(|last| is_frequency_name(last)) {
            return vec![names.join(" "), last];
        }
    }
    names
}
