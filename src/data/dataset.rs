//! Observations, stored by column.

/// The largest sum of a count column. It fits the 32-bit `usize` of WebAssembly.
pub const MAX_TOTAL_COUNT: usize = 1_000_000_000;

/// Rows of observed values. A row of a frequency table stands for several observations.
#[derive(Clone, Default, Debug, PartialEq)]
pub struct Dataset {
    pub values: Vec<f64>,
    /// One x per row, or empty if the model has no predictor.
    pub predictors: Vec<f64>,
    /// How often each row occurred, at least 1; or empty if every row occurred once.
    pub counts: Vec<u32>,
}

/// The leading rows of a [`Dataset`].
#[derive(Clone, Copy)]
pub struct Observations<'a> {
    pub values: &'a [f64],
    pub predictors: &'a [f64],
    pub counts: &'a [u32],
}

impl Observations<'_> {
    pub fn get_count(&self, row_index: usize) -> usize {
        self.counts.get(row_index).map_or(1, |&count| count as usize)
    }

    /// The sample size n: the sum of the counts.
    pub fn count_observations(&self) -> usize {
        if self.counts.is_empty() { self.values.len() } else { self.counts.iter().sum::<u32>() as usize }
    }
}

impl Dataset {
    /// The number of rows, which is less than n in a frequency table.
    pub fn len(&self) -> usize {
        self.values.len()
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    pub fn has_counts(&self) -> bool {
        !self.counts.is_empty()
    }

    pub fn get_prefix(&self, row_count: usize) -> Observations<'_> {
        Observations {
            values: &self.values[..row_count.min(self.values.len())],
            predictors: &self.predictors[..row_count.min(self.predictors.len())],
            counts: &self.counts[..row_count.min(self.counts.len())],
        }
    }

    pub fn get_observations(&self) -> Observations<'_> {
        self.get_prefix(self.len())
    }

    pub fn get_predictor(&self, row_index: usize) -> f64 {
        self.predictors.get(row_index).copied().unwrap_or(0.0)
    }

    /// Each row as often as it occurred, with any predictor before its value. None past the limit on observations.
    pub fn expand_rows(&self) -> Option<Vec<f64>> {
        let rows = Some(self.get_observations()).filter(|rows| rows.count_observations() <= super::MAX_OBSERVATIONS)?;
        let mut numbers = Vec::with_capacity(rows.count_observations());
        for (index, &value) in rows.values.iter().enumerate() {
            for _ in 0..rows.get_count(index) {
                numbers.extend(rows.predictors.get(index));
                numbers.push(value);
            }
        }
        Some(numbers)
    }

    pub fn truncate(&mut self, row_count: usize) {
        self.values.truncate(row_count);
        self.predictors.truncate(row_count);
        self.counts.truncate(row_count);
    }
}
