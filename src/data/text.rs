//! Removes what surrounds the data in a text: a byte order mark, line-end styles, code and a leading name.

use super::code::{find_code_list, unwrap_vector_pair};
use super::error::{Cause, ParseError};
use super::line::read_first_line;
use super::scan::{ByteCounts, count_bytes, trim_ends, trim_start, visit_chunks};
use crate::task::TaskContext;
use std::borrow::Cow;

pub struct NormalizedText<'a> {
    /// Every line ends in `\n` alone.
    pub text: Cow<'a, str>,
    /// Of `text`, with any byte order mark that was removed.
    pub byte_counts: ByteCounts,
    /// The text was in brackets, where a comma always separates values.
    pub is_code: bool,
    /// The brackets held values and no inner lists, so line breaks mean nothing.
    pub is_flat_list: bool,
}

pub async fn normalize_text<'a>(
    context: &TaskContext,
    text: &'a str,
    byte_counts: ByteCounts,
    has_predictors: bool,
) -> Result<NormalizedText<'a>, ParseError> {
    let text = trim_start(context, text, |symbol| symbol == '\u{feff}').await.into();
    let mut source = NormalizedText { text, byte_counts, is_code: false, is_flat_list: false };
    if source.byte_counts.get_count(b'\r') > 0 {
        source.text = replace_with_line_ends(context, &source.text, '\r').await.into();
    }
    if has_predictors && let Some(rows) = unwrap_vector_pair(context, &source.text).await {
        (source.text, source.is_code) = (rows.into(), true);
    } else if let Some(list) = find_code_list(context, &source.text).await {
        let mut rows = String::with_capacity(source.text.len());
        source.is_flat_list = list.write_rows(context, &mut rows).await == 1;
        if source.byte_counts.get_count(b':') > 0 && count_bytes(context, &rows).await.get_count(b':') > 0 {
            return Err(Cause::NamesInCode.into());
        }
        (source.text, source.is_code) = (rows.into(), true);
    } else if let Some(rows) = unwrap_single_line(context, &source, has_predictors).await {
        source.text = rows.into();
    }
    if let Cow::Owned(text) = &source.text {
        source.byte_counts = count_bytes(context, text).await;
    }
    Ok(source)
}

/// Replaces each `separator` by `\n`. A `\r\n` counts as one `\r`.
async fn replace_with_line_ends(context: &TaskContext, text: &str, separator: char) -> String {
    let (mut replaced, mut previous) = (String::with_capacity(text.len()), '\n');
    let mut write_symbol = |symbol: char| {
        if (previous, symbol) != ('\r', '\n') {
            replaced.push(if symbol == separator { '\n' } else { symbol });
        }
        previous = symbol;
    };
    visit_chunks(context, text, &mut |chunk| chunk.chars().for_each(&mut write_symbol)).await;
    replaced
}

/// The rows of a text of one line, if it starts with a name or holds pairs: `1, 2; 3, 4` or `1,2 3,4`.
async fn unwrap_single_line(
    context: &TaskContext,
    source: &NormalizedText<'_>,
    has_predictors: bool,
) -> Option<String> {
    let content = trim_ends(context, &source.text, char::is_whitespace).await;
    if read_first_line(context, content).await.text.len() < content.len() {
        return None;
    }
    // A name in front, as in "heights: 61, 72".
    let mut after_name = trim_start(context, &source.text, |symbol| symbol.is_alphabetic() || symbol == ' ').await;
    if content.starts_with(char::is_alphabetic) {
        after_name = trim_start(context, after_name, |symbol| symbol.is_ascii_digit()).await;
    }
    let named_list = after_name.strip_prefix([':', '=']);
    let list = named_list.unwrap_or(&source.text);
    let separator = if has_predictors && source.byte_counts.get_count(b';') > 0 {
        ';'
    } else if has_predictors && has_only_tight_pairs(context, list).await {
        ' '
    } else {
        // Replacing `\n` only copies the list.
        named_list.map(|_| '\n')?
    };
    Some(replace_with_line_ends(context, list, separator).await)
}

/// Whether every word has an inner comma, as in `1,2 3,4`.
async fn has_only_tight_pairs(context: &TaskContext, mut text: &str) -> bool {
    loop {
        let start = trim_start(context, text, char::is_whitespace).await;
        text = trim_start(context, start, |symbol| !symbol.is_whitespace()).await;
        let word = &start[..start.len() - text.len()];
        if !word.trim_matches(',').contains(',') {
            return word.is_empty();
        }
    }
}
