//! Splits a text into the rows and cells of a table.

use super::MAX_CELLS;
use super::cell::{Cell, CellClassifier, CellKind};
use super::delimiter::Delimiter;
use super::error::{Answer, Cause, ParseError};
use super::line::{LineKind, read_first_line};
use super::options::DataOptions;
use super::progress::Stage;
use super::scan::CHUNK_SIZE;
use super::table::{MAX_ROW_LENGTH, Row, Table};
use super::text::NormalizedText;
use crate::task::TaskContext;
use csv_core::{ReadFieldResult, Reader, ReaderBuilder};
use std::ops::Range;

const MAX_QUOTED_FIELD_BYTES: usize = 1 << 20;

struct Tokenizer<'a> {
    table: Table,
    row: Row,
    classifier: &'a CellClassifier<'a>,
    /// The bytes that end a cell of a line with no quotation mark. csv-core gets the first.
    separators: [u8; 2],
    csv_reader: Reader,
    field_buffer: Vec<u8>,
}

/// The part of the text that a row takes, without its last `\n`.
struct RecordExtent {
    byte_count: usize,
    line_count: usize,
}

pub async fn tokenize_text(
    context: &TaskContext,
    source: &NormalizedText<'_>,
    delimiter: Delimiter,
    classifier: &CellClassifier<'_>,
    options: &DataOptions,
) -> Result<Table, ParseError> {
    let mut tokenizer = Tokenizer::new(context, source, delimiter, classifier);
    let header_line = options.get_header_line().unwrap_or(0);
    let (mut rest, mut line_number) = (&*source.text, 1);
    while !rest.is_empty() {
        let line = read_first_line(context, rest).await;
        let is_excluded = options.is_excluded(line_number) && line_number != header_line;
        let mut extent = RecordExtent { byte_count: line.text.len(), line_count: 1 };
        tokenizer.row = tokenizer.table.start_row(line_number, line.text.as_bytes().first() == Some(&b'"'));
        match line.kind {
            LineKind::Blank => {}
            LineKind::Content if line.has_quote => match tokenizer.split_quoted_record(rest).await {
                Ok(record_extent) => extent = record_extent,
                Err(_) if is_excluded || line_number < header_line => tokenizer.push_field(line.text)?,
                Err(cause) => return Err(ParseError::new(cause, vec![Answer::exclude_lines(options, &[line_number])])),
            },
            LineKind::Content => tokenizer.split_plain_line(line.text).await?,
            LineKind::Comment => tokenizer.split_plain_line(line.text.trim_start_matches(['#', ' '])).await?,
        }
        tokenizer.finish_row(line.kind, is_excluded)?;
        rest = rest.get(extent.byte_count + 1..).unwrap_or_default();
        line_number += extent.line_count;
        Stage::Tokenize.report_progress(context, source.text.len() - rest.len(), source.text.len());
    }
    Ok(tokenizer.table)
}

impl<'a> Tokenizer<'a> {
    fn new(
        context: &TaskContext,
        source: &NormalizedText,
        delimiter: Delimiter,
        classifier: &'a CellClassifier,
    ) -> Self {
        let get_count = |byte| source.byte_counts.get_count(byte);
        let (separators, separator_count) = match delimiter {
            Delimiter::Byte(byte) => ([byte; 2], get_count(byte)),
            Delimiter::Whitespace => (*b" \t", get_count(b' ') + get_count(b'\t')),
            Delimiter::Newline => ([0; 2], 0),
        };
        let line_count = get_count(b'\n') + 1;
        let mut table = Table::new(context.clone(), delimiter);
        table.is_flat_list = source.is_flat_list;
        table.reserve_cells(MAX_CELLS.min(line_count + separator_count), source.text.len());
        table.rows.reserve_exact(line_count.min(MAX_ROW_LENGTH));
        table.comment_rows.reserve_exact(line_count.min(get_count(b'#')));
        let csv_reader = ReaderBuilder::new().delimiter(separators[0]).build();
        Tokenizer {
            row: table.start_row(0, false),
            table,
            classifier,
            separators,
            csv_reader,
            field_buffer: Vec::new(),
        }
    }

    fn finish_row(&mut self, kind: LineKind, is_excluded: bool) -> Result<(), Cause> {
        let Tokenizer { table, row, .. } = self;
        match kind {
            _ if row.width == 0 => {}
            LineKind::Comment => table.comment_rows.push(*row),
            _ if is_excluded => table.excluded_rows.push(*row),
            _ if table.rows.len() == MAX_ROW_LENGTH => return Err(Cause::TooManyObservations),
            _ => table.rows.push(*row),
        }
        Ok(())
    }

    fn push_field(&mut self, field: &str) -> Result<(), Cause> {
        let column = self.row.cell_count;
        // Trimming by Unicode is slow, and most cells need none.
        let is_trimmed = matches!(field.as_bytes(), [] | [b'!'..=b'~'] | [b'!'..=b'~', .., b'!'..=b'~']);
        let mut text = if is_trimmed { field } else { field.trim_ascii().trim() };
        if column > MAX_ROW_LENGTH || text.len() > MAX_ROW_LENGTH {
            return Err(Cause::TooManyObservations);
        } else if self.table.count_cells() == MAX_CELLS {
            return Err(Cause::TooManyCells);
        }
        if let [b'\'', .., b'\''] = text.as_bytes() {
            text = &text[1..text.len() - 1];
        }
        if self.table.delimiter == Delimiter::Whitespace {
            // R prints `[12]` before each line of a long vector.
            let is_offset = column == 0
                && matches!(text.as_bytes(), [b'[', digits @ .., b']'] if digits.iter().all(u8::is_ascii_digit));
            self.table.is_flat_list |= is_offset;
            if is_offset || text.is_empty() {
                return Ok(());
            }
        }
        self.table.push_cell(&mut self.row, Cell { text, kind: self.classifier.classify_text(text) });
        Ok(())
    }

    async fn split_plain_line(&mut self, line: &str) -> Result<(), Cause> {
        let (mut field_start, mut chunk_start) = (0, 0);
        while chunk_start < line.len() {
            let chunk = chunk_start..line.len().min(chunk_start + CHUNK_SIZE);
            chunk_start = chunk.end;
            field_start = self.split_chunk(line, field_start, chunk.clone())?;
            self.table.context.yield_if_expired(chunk.len()).await;
        }
        self.push_field(&line[field_start..])
    }

    /// Pushes the fields of `line` that end within `chunk`, and returns the start of the next field.
    // Inlined in a future, the loop would keep its variables in memory.
    #[inline(never)]
    fn split_chunk(&mut self, line: &str, mut field_start: usize, chunk: Range<usize>) -> Result<usize, Cause> {
        let [first_separator, second_separator] = self.separators;
        for index in chunk {
            let byte = line.as_bytes()[index];
            if byte == first_separator || byte == second_separator {
                self.push_field(&line[field_start..index])?;
                field_start = index + 1;
            }
        }
        Ok(field_start)
    }

    /// Reads the record at the start of `text`, whose quoted cells may span lines.
    async fn split_quoted_record(&mut self, text: &str) -> Result<RecordExtent, Cause> {
        self.field_buffer.resize(text.len().min(MAX_QUOTED_FIELD_BYTES) + 1, 0);
        let mut extent = RecordExtent { byte_count: 0, line_count: 1 };
        while self.read_quoted_field(text, &mut extent)? {
            self.table.context.yield_if_expired(1).await;
        }
        Ok(extent)
    }

    /// Reads the field that follows `extent` and adds it to `extent`. Returns whether the record continues.
    fn read_quoted_field(&mut self, text: &str, extent: &mut RecordExtent) -> Result<bool, Cause> {
        // A quotation mark after ", " opens a cell too.
        let start = text.len() - text[extent.byte_count..].trim_start_matches(' ').len();
        if matches!(text.as_bytes().get(start), None | Some(b'\n')) {
            extent.byte_count = start;
            return self.push_field("").map(|()| false);
        }
        self.csv_reader.reset();
        let (result, read_count, written_count) =
            self.csv_reader.read_field(&text.as_bytes()[start..], &mut self.field_buffer);
        let end = start + read_count;
        self.table.context.add_work(end - extent.byte_count);
        let raw = text.get(start..end - usize::from(result != ReadFieldResult::InputEmpty)).unwrap_or_default();
        let field = String::from_utf8_lossy(&self.field_buffer[..written_count]).into_owned();
        // csv-core accepts any quoting, and a stray mark would swallow the rows up to the next one.
        let is_closed = raw.trim_end().ends_with('"') && !field.starts_with('\n');
        if result == ReadFieldResult::OutputFull || (!is_closed && field.trim_end().contains('\n')) {
            return Err(Cause::UnclosedQuote { line: self.row.line });
        }
        if self.table.delimiter == Delimiter::Whitespace && raw.trim() == "\"\"" {
            // pandas writes this for a missing value in a single column.
            self.table.push_cell(&mut self.row, Cell { text: "", kind: CellKind::Missing });
        } else {
            self.push_field(&field)?;
        }
        let is_continued = result == ReadFieldResult::Field { record_end: false };
        let terminator_length = usize::from(text.as_bytes()[..end].ends_with(b"\n"));
        extent.byte_count = end - terminator_length;
        extent.line_count += self.csv_reader.line() as usize - 1 - terminator_length;
        Ok(is_continued)
    }
}
