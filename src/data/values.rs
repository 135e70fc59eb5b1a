//! What the values of a column have in common, collected in one pass for the choice of roles and for messages.

use super::cell::Cell;

const MAX_DISTINCT_CELLS: usize = 4;
const EARLY_CELL_COUNT: usize = 3;

/// Each `is_` field holds for every number of the column, so also for a column with none.
#[derive(Clone)]
pub struct ValueProfile<'a> {
    /// The first few distinct cells that are present, ignoring case.
    pub distinct_cells: Vec<&'a str>,
    /// One of the first few cells that are present is a number.
    pub has_early_number: bool,
    pub starts_at_zero: bool,
    /// Whole and not negative.
    pub is_whole: bool,
    pub is_increasing: bool,
    /// 0, 1, 2, … in order.
    pub is_enumeration: bool,
    /// 0, 1 or one of the user's labels.
    pub is_binary: bool,
    /// 0, 1 or 2: some packages code censoring as 1 and 2, or add a code for a competing event.
    is_event_code: bool,
    present_count: usize,
    previous_value: Option<f64>,
}

impl<'a> ValueProfile<'a> {
    pub const EMPTY: ValueProfile<'a> = ValueProfile {
        distinct_cells: Vec::new(),
        has_early_number: false,
        starts_at_zero: false,
        is_whole: true,
        is_increasing: true,
        is_enumeration: true,
        is_binary: true,
        is_event_code: true,
        present_count: 0,
        previous_value: None,
    };

    pub fn is_indicator(&self) -> bool {
        self.distinct_cells.len() < MAX_DISTINCT_CELLS && self.is_event_code
    }

    pub fn add_cell(&mut self, cell: Cell<'a>, label_values: &[f64]) {
        if cell.is_absent() {
            return;
        }
        self.has_early_number |= self.present_count < EARLY_CELL_COUNT && cell.is_number();
        self.present_count += 1;
        let distinct = &mut self.distinct_cells;
        if distinct.len() < MAX_DISTINCT_CELLS && !distinct.iter().any(|seen| seen.eq_ignore_ascii_case(cell.text)) {
            distinct.push(cell.text);
        }
        // Most columns lose these properties within a few rows, and their numbers are then not converted.
        let is_plain_integer = || cell.text.len() < 16 && cell.text.as_bytes().iter().all(u8::is_ascii_digit);
        if (self.is_increasing || self.is_binary || self.is_event_code || (self.is_whole && !is_plain_integer()))
            && let Some(value) = cell.estimate_value()
        {
            self.add_value(value, label_values);
        }
    }

    fn add_value(&mut self, value: f64, label_values: &[f64]) {
        let previous_value = self.previous_value.replace(value);
        self.starts_at_zero |= previous_value.is_none() && value == 0.0;
        self.is_whole &= value >= 0.0 && value.fract() == 0.0;
        self.is_increasing &= previous_value.is_none_or(|previous| previous < value);
        self.is_enumeration &= value == previous_value.map_or(0.0, |previous| previous + 1.0);
        self.is_binary &= value == 0.0 || value == 1.0 || label_values.contains(&value);
        self.is_event_code &= value == 0.0 || value == 1.0 || value == 2.0;
    }
}
