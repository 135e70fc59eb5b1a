//! Classifies the text of one cell.

use super::lexicon::is_missing_token;
use super::number::{Notation, classify_notation, parse_with_any_mark};
use super::options::DataOptions;
use super::outcome::{Vocabularies, VocabularyMask};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CellKind {
    Empty,
    Missing,
    Number(Notation),
    Outcome(VocabularyMask),
    Text,
}

#[derive(Clone, Copy)]
pub struct Cell<'a> {
    pub text: &'a str,
    pub kind: CellKind,
}

impl Cell<'_> {
    pub fn is_number(self) -> bool {
        matches!(self.kind, CellKind::Number(_))
    }

    /// Empty or missing.
    pub fn is_absent(self) -> bool {
        matches!(self.kind, CellKind::Empty | CellKind::Missing)
    }

    /// Present, and not a number.
    pub fn is_text(self) -> bool {
        matches!(self.kind, CellKind::Outcome(_) | CellKind::Text)
    }

    /// The value before the decimal mark is known: good enough to compare magnitudes.
    pub fn estimate_value(self) -> Option<f64> {
        if self.is_number() { parse_with_any_mark(self.text) } else { None }
    }
}

pub struct CellClassifier<'a> {
    pub vocabularies: Vocabularies<'a>,
    missing_codes: &'a [String],
    /// So that the code `-999` also matches `-999.0`.
    missing_values: Vec<f64>,
}

impl<'a> CellClassifier<'a> {
    pub fn new(options: &'a DataOptions) -> CellClassifier<'a> {
        let missing_codes = &options.missing.items;
        let missing_values = missing_codes.iter().filter_map(|code| parse_with_any_mark(code)).collect();
        CellClassifier { vocabularies: Vocabularies::new(options.labels.as_ref()), missing_codes, missing_values }
    }

    pub fn classify_text(&self, text: &str) -> CellKind {
        if text.is_empty() {
            return CellKind::Empty;
        }
        if let Some(notation) = classify_notation(text) {
            let is_code = !self.missing_values.is_empty()
                && parse_with_any_mark(text).is_some_and(|value| self.missing_values.contains(&value));
            return if is_code { CellKind::Missing } else { CellKind::Number(notation) };
        }
        if self.missing_codes.iter().any(|code| code.eq_ignore_ascii_case(text)) {
            return CellKind::Missing;
        }
        // A label such as "none" outranks the built-in missing tokens.
        match self.vocabularies.match_cell(text) {
            mask if mask & 1 == 0 && is_missing_token(text) => CellKind::Missing,
            0 => CellKind::Text,
            mask => CellKind::Outcome(mask),
        }
    }
}
