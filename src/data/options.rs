//! The choices that settle how a text is read. Each is an attribute of the element and a key of `fit`.

use super::Support;
use super::number::{DecimalMark, is_number};
use crate::numeric::format::{format_integer, join_strings, quote_text};

/// In place of a column, takes every cell as an observation.
pub const ALL_COLUMNS: &str = "all";
pub const NONE: &str = "none";
/// Ends a list that is exhaustive.
const ONLY: &str = "only";
const MAX_EXCLUDED_LINES: usize = 5000;
const MAX_MISSING_CODES: usize = 50;

/// What the model needs from a text, and what the user chose.
#[derive(Clone, Copy, PartialEq)]
pub struct ParseOptions<'a> {
    pub model_title: &'a str,
    pub support: Support,
    pub has_predictors: bool,
    pub choices: &'a DataOptions,
}

/// An empty or `None` field leaves the choice to the reader. A column is a name or a number from 1.
#[derive(Clone, Default, PartialEq)]
pub struct DataOptions {
    pub column: String,
    pub x_column: String,
    pub count_column: String,
    pub event_column: String,
    /// The words for 1 and for 0.
    pub labels: Option<[String; 2]>,
    pub header: Option<HeaderChoice>,
    pub decimal: Option<DecimalMark>,
    pub missing: Selection<String>,
    /// Line numbers, in increasing order.
    pub exclude: Selection<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum HeaderChoice {
    Absent,
    Line(usize),
}

#[derive(Clone, Default, PartialEq)]
pub struct Selection<T> {
    pub items: Vec<T>,
    /// The user has confirmed that there are no others, so the reader does not ask.
    pub is_exhaustive: bool,
}

impl<T: Clone + Ord + ToString> Selection<T> {
    pub fn format_list(&self) -> String {
        let suffix = self.is_exhaustive.then(|| if self.items.is_empty() { NONE } else { ONLY }.to_string());
        join_strings(&mut self.items.iter().map(T::to_string).chain(suffix), ", ")
    }

    pub fn insert_item(&mut self, item: T) {
        if let Err(index) = self.items.binary_search(&item) {
            self.items.insert(index, item);
        }
    }

    pub fn with_items(&self, items: &[T]) -> Selection<T> {
        let mut selection = self.clone();
        items.iter().for_each(|item| selection.insert_item(item.clone()));
        selection
    }

    pub fn to_exhaustive(&self) -> Selection<T> {
        Selection { items: self.items.clone(), is_exhaustive: true }
    }
}

fn is_terminator(word: &str) -> bool {
    word.eq_ignore_ascii_case(NONE) || word.eq_ignore_ascii_case(ONLY)
}

fn parse_line_number(text: &str) -> Result<usize, String> {
    let line = text.trim().parse().ok().filter(|&line| line > 0);
    line.ok_or_else(|| format!("{} is not a line number. Use a whole number from 1, or none.", quote_text(text)))
}

impl HeaderChoice {
    pub fn parse_text(text: &str) -> Result<HeaderChoice, String> {
        if text.trim().eq_ignore_ascii_case(NONE) {
            return Ok(HeaderChoice::Absent);
        }
        parse_line_number(text).map(HeaderChoice::Line)
    }

    pub fn format_text(self) -> String {
        match self {
            HeaderChoice::Absent => NONE.into(),
            HeaderChoice::Line(line) => line.to_string(),
        }
    }
}

pub fn parse_excluded_lines(text: &str) -> Result<Selection<usize>, String> {
    let mut selection = Selection::default();
    for word in text.split([' ', ',', ';', '\n']).filter(|word| !word.is_empty()) {
        if is_terminator(word) {
            selection.is_exhaustive = true;
            continue;
        }
        let (first, last) = word.split_once('-').filter(|range| !range.0.is_empty()).unwrap_or((word, word));
        let (first, last) = (parse_line_number(first)?, parse_line_number(last)?);
        if selection.items.len().saturating_add(first.abs_diff(last)) >= MAX_EXCLUDED_LINES {
            return Err(format!("The limit is {} excluded lines.", format_integer(MAX_EXCLUDED_LINES)));
        }
        (first.min(last)..=first.max(last)).for_each(|line| selection.insert_item(line));
    }
    Ok(selection)
}

pub fn parse_missing_codes(text: &str) -> Result<Selection<String>, String> {
    let mut selection = Selection::default();
    for part in text.split([',', ';', '\n']) {
        // Spaces separate numbers, but belong to a code such as "no answer".
        let is_numeric_list = part.split(' ').any(is_number);
        for code in part.split(if is_numeric_list { ' ' } else { ',' }).map(str::trim).filter(|code| !code.is_empty()) {
            if is_terminator(code) {
                selection.is_exhaustive = true;
            } else {
                selection.insert_item(code.to_string());
            }
        }
    }
    if selection.items.len() > MAX_MISSING_CODES {
        return Err(format!("The limit is {MAX_MISSING_CODES} missing-value codes."));
    }
    Ok(selection)
}

pub fn parse_labels(text: &str) -> Result<[String; 2], String> {
    match text.split_once(',').map(|(one, zero)| [one.trim(), zero.trim()]) {
        Some([one, zero])
            if !one.is_empty() && !zero.is_empty() && !one.eq_ignore_ascii_case(zero) && text.len() < 200 =>
        {
            Ok([one.into(), zero.into()])
        }
        _ => Err("Give two short, different words with a comma between: first the one that counts as 1.".into()),
    }
}

impl DataOptions {
    pub fn is_excluded(&self, line: usize) -> bool {
        self.exclude.items.binary_search(&line).is_ok()
    }

    pub fn get_header_line(&self) -> Option<usize> {
        if let Some(HeaderChoice::Line(line)) = self.header { Some(line) } else { None }
    }

    pub fn is_pooled(&self) -> bool {
        self.column.eq_ignore_ascii_case(ALL_COLUMNS)
    }

    /// Whether `text` is the name of a column that the user chose.
    pub fn is_chosen_name(&self, text: &str) -> bool {
        let choices = [&self.column, &self.x_column, &self.count_column, &self.event_column];
        !text.is_empty() && !is_number(text) && choices.iter().any(|choice| choice.eq_ignore_ascii_case(text))
    }

    /// Keeps line numbers on the rows that they named, after `old_text` was edited into `new_text`.
    pub fn follow_edit(&mut self, old_text: &str, new_text: &str) {
        let count_equal =
            |pairs: &mut dyn Iterator<Item = (&str, &str)>| pairs.take_while(|(old, new)| old == new).count();
        let (old_count, new_count) = (old_text.lines().count(), new_text.lines().count());
        let prefix = count_equal(&mut old_text.lines().zip(new_text.lines()));
        let suffix = count_equal(&mut old_text.lines().rev().zip(new_text.lines().rev()));
        let suffix = suffix.min(old_count.min(new_count) - prefix);
        let (removed, inserted) = (old_count - prefix - suffix, new_count - prefix - suffix);
        let map_line = |line: usize| match line {
            _ if line <= prefix || (line == prefix + 1 && removed == 1 && inserted == 1) => Some(line),
            _ if line > prefix + removed && line <= old_count => Some(line + inserted - removed),
            _ => None,
        };
        self.exclude.items = self.exclude.items.iter().filter_map(|&line| map_line(line)).collect();
        if let Some(HeaderChoice::Line(line)) = self.header {
            self.header = map_line(line).map(HeaderChoice::Line);
        }
        // The user's confirmations were about the rows that are gone.
        if removed > 1 && inserted > 1 {
            (self.exclude.is_exhaustive, self.missing.is_exhaustive, self.decimal) = (false, false, None);
        }
    }

    /// Returns what was chosen for other data to `defaults`, less any column that `new_text` does not name. The
    /// labels stay.
    pub fn reset_for_text(&mut self, new_text: &str, defaults: &DataOptions) {
        let start = &new_text[..new_text.floor_char_boundary(100_000)];
        let keep_name = |choice: &String| {
            let has_name = start.split([',', ';', '\t', '|', '\n', '\r', '"']).any(|cell| {
                cell.trim_matches([' ', '\u{feff}']).eq_ignore_ascii_case(choice)
                    || cell.split(' ').any(|word| word.eq_ignore_ascii_case(choice))
            });
            let is_keyword = choice.eq_ignore_ascii_case(NONE) || choice.eq_ignore_ascii_case(ALL_COLUMNS);
            let is_kept = (has_name || new_text.is_empty()) && !is_keyword && !is_number(choice);
            if is_kept { choice.clone() } else { String::new() }
        };
        *self = DataOptions {
            column: keep_name(&defaults.column),
            x_column: keep_name(&defaults.x_column),
            count_column: keep_name(&defaults.count_column),
            event_column: keep_name(&defaults.event_column),
            labels: self.labels.take(),
            ..defaults.clone()
        };
    }
}
