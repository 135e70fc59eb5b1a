//! Reads one line of a text, and tells content from comments and blank lines.

use super::lexicon::{is_missing_token, looks_numeric};
use super::number::is_number;
use super::scan::{CHUNK_SIZE, trim_ends};
use crate::task::TaskContext;

pub struct Line<'a> {
    /// Without its `\n`.
    pub text: &'a str,
    pub kind: LineKind,
    pub has_quote: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum LineKind {
    /// Also a Markdown ruler or code fence.
    Blank,
    Comment,
    Content,
}

/// Starts with `#`, but is not one of a spreadsheet's error values.
pub fn has_hash_prefix(text: &str) -> bool {
    text.starts_with('#') && {
        let first_cell = text.split([',', ';', '\t', ' ']).next().unwrap_or_default();
        !is_missing_token(first_cell) && !looks_numeric(first_cell)
    }
}

/// As in `#1001,25.5` or `#10 170`.
fn is_hashed_row(line: &str) -> bool {
    let is_numbered = line[1..].starts_with(|symbol: char| symbol.is_ascii_digit());
    let split_last = || line.rsplit_once([',', ';', '\t']).or_else(|| line.rsplit_once(' ').filter(|_| is_numbered));
    !line.starts_with("# ") && split_last().is_some_and(|(_, last)| is_numbered || is_number(last.trim()))
}

/// False for a negative number, which is far more common.
fn can_be_ruler(line: &str) -> bool {
    matches!(line.as_bytes(), [b'-' | b'|' | b'+' | b'=', second, ..] if !second.is_ascii_digit())
}

/// As in `|---|:--:|` or `=====`.
async fn is_ruler(context: &TaskContext, line: &str) -> bool {
    let bytes = line.as_bytes();
    let is_stroke = |index: usize| matches!(bytes[index..], [b'-', b'-', b'-', ..] | [b'=', b'=', b'=', ..]);
    context
        .test_all(0..bytes.len(), |index| matches!(bytes[index], b'-' | b'|' | b'+' | b':' | b'=' | b' ' | b'\t'))
        .await
        && context.find_index(0..bytes.len(), is_stroke).await.is_some()
}

/// `line` is trimmed, and is not a ruler.
fn classify_line(line: &str) -> LineKind {
    match line.as_bytes() {
        [] | [b'`', b'`', b'`', ..] => LineKind::Blank,
        // `#` also names a column of row numbers.
        [b'#', b',' | b';' | b'\t', ..] => LineKind::Content,
        [b'#', ..] if has_hash_prefix(line) && !is_hashed_row(line) => LineKind::Comment,
        _ => LineKind::Content,
    }
}

/// The number of bytes before the first `\n` of `chunk`. Sets `has_quote` if one of them is `"`.
// Inlined in a future, the loop would keep its variables in memory.
#[inline(never)]
fn measure_line(chunk: &[u8], has_quote: &mut bool) -> usize {
    let mut length = 0;
    while length < chunk.len() && chunk[length] != b'\n' {
        if chunk[length] == b'"' {
            *has_quote = true;
        }
        length += 1;
    }
    length
}

pub async fn read_first_line<'a>(context: &TaskContext, text: &'a str) -> Line<'a> {
    let (mut length, mut has_quote) = (0, false);
    loop {
        let chunk_length = measure_line(&text.as_bytes()[length..text.len().min(length + CHUNK_SIZE)], &mut has_quote);
        length += chunk_length;
        context.yield_if_expired(chunk_length + 1).await;
        if chunk_length < CHUNK_SIZE {
            break;
        }
    }
    let text = &text[..length];
    let is_padding = |symbol: char| symbol.is_ascii_whitespace();
    let content = if length > CHUNK_SIZE { trim_ends(context, text, is_padding).await } else { text.trim_ascii() };
    let kind = if can_be_ruler(content) && is_ruler(context, content).await {
        LineKind::Blank
    } else {
        classify_line(content)
    };
    Line { text, kind, has_quote }
}
