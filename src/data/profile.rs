//! Counts what a column holds.

use super::cell::{Cell, CellKind};
use super::lexicon::is_affixed_number;
use super::outcome::VOCABULARY_COUNT;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ColumnType {
    Empty,
    Number,
    /// Holds the index of its vocabulary.
    Outcome(usize),
    Text,
}

#[derive(Clone, Default)]
pub struct ColumnProfile {
    present_count: usize,
    number_count: usize,
    outcome_counts: [usize; VOCABULARY_COUNT],
}

impl ColumnProfile {
    pub fn add_cell(&mut self, cell: Cell) {
        match cell.kind {
            CellKind::Empty | CellKind::Missing => return,
            CellKind::Number(_) => self.number_count += 1,
            // The leaves of a stem-and-leaf plot are data, though not one number.
            CellKind::Text if cell.text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b' ')) => {
                self.number_count += 1
            }
            CellKind::Text => self.number_count += usize::from(is_affixed_number(cell.text)),
            CellKind::Outcome(mask) => {
                for (index, count) in self.outcome_counts.iter_mut().enumerate() {
                    *count += usize::from(mask >> index & 1);
                }
            }
        }
        self.present_count += 1;
    }

    /// The type of at least half of the cells. The others are then faults.
    pub fn infer_type(&self) -> ColumnType {
        // `max_by_key` gives the last maximum, and the first vocabulary must win a tie.
        let vocabulary = (0..VOCABULARY_COUNT).rev().max_by_key(|&index| self.outcome_counts[index]).unwrap_or(0);
        let outcome_count = self.outcome_counts[vocabulary];
        if self.present_count == 0 {
            ColumnType::Empty
        } else if outcome_count > self.number_count && 2 * (outcome_count + self.number_count) >= self.present_count {
            ColumnType::Outcome(vocabulary)
        } else if 2 * self.number_count >= self.present_count {
            ColumnType::Number
        } else {
            ColumnType::Text
        }
    }
}
