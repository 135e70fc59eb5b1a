//! A covariance matrix in factored form, so that no variance overflows or cancels.

use super::ParameterMask;
use crate::numeric::Matrix;

/// The sum of `column · columnᵀ` over its columns, each of which is indexed like the parameters.
#[derive(Clone)]
pub struct Covariance {
    parameter_count: usize,
    /// The columns, one after another.
    entries: Vec<f64>,
}

impl Covariance {
    /// The zero matrix, which gives no standard errors.
    pub fn new(parameter_count: usize) -> Covariance {
        Covariance { parameter_count, entries: Vec::with_capacity(parameter_count * parameter_count) }
    }

    /// The inverse of `information`, whose rows are the `free` parameters. Zero unless that is positive definite.
    pub fn from_information(information: &Matrix, free: ParameterMask, parameter_count: usize) -> Covariance {
        let mut covariance = Covariance::new(parameter_count);
        if let Some(cholesky) = information.compute_cholesky() {
            for position in 0..free.len() {
                let column = covariance.add_column();
                free.zip(cholesky.compute_inverse_column(position)).for_each(|(index, entry)| column[index] = entry);
            }
        }
        covariance
    }

    /// Appends a column of zeros, for the caller to fill.
    pub fn add_column(&mut self) -> &mut [f64] {
        let start = self.entries.len();
        self.entries.resize(start + self.parameter_count, 0.0);
        &mut self.entries[start..]
    }

    pub fn iterate_columns(&self) -> impl Iterator<Item = &[f64]> {
        self.entries.chunks(self.parameter_count)
    }

    pub fn get_entry(&self, first_index: usize, second_index: usize) -> f64 {
        self.iterate_columns().map(|column| column[first_index] * column[second_index]).sum()
    }

    /// None unless the variance is positive and finite.
    pub fn get_standard_error(&self, index: usize) -> Option<f64> {
        let (mut norm, mut position) = (0.0_f64, index);
        while let Some(&entry) = self.entries.get(position) {
            // Most entries are 0, and `hypot` is slow.
            norm = if norm == 0.0 || entry == 0.0 { norm + entry.abs() } else { norm.hypot(entry) };
            position += self.parameter_count;
        }
        Some(norm).filter(|norm| norm.is_normal())
    }
}
