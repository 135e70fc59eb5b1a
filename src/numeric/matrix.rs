//! Small dense square matrices.

use std::ops::{Index, IndexMut};

/// Indexed by row, then by column.
#[derive(Clone, Debug)]
pub struct Matrix {
    size: usize,
    entries: Vec<f64>,
}

/// The lower triangular L of a positive definite matrix L Lᵀ.
pub struct Cholesky(Matrix);

pub fn compute_dot_product(first: &[f64], second: &[f64]) -> f64 {
    first.iter().zip(second).map(|(first, second)| first * second).sum()
}

impl Index<usize> for Matrix {
    type Output = [f64];

    fn index(&self, row: usize) -> &[f64] {
        &self.entries[row * self.size..][..self.size]
    }
}

impl IndexMut<usize> for Matrix {
    fn index_mut(&mut self, row: usize) -> &mut [f64] {
        &mut self.entries[row * self.size..][..self.size]
    }
}

impl Matrix {
    pub fn from_zeros(size: usize) -> Matrix {
        Matrix { size, entries: vec![0.0; size * size] }
    }

    pub fn to_negated(&self) -> Matrix {
        Matrix { size: self.size, entries: self.entries.iter().map(|entry| -entry).collect() }
    }

    /// `vectorᵀ · self · vector`.
    pub fn compute_quadratic_form(&self, vector: &[f64]) -> f64 {
        (0..self.size).map(|row| vector[row] * compute_dot_product(&self[row], vector)).sum()
    }

    /// Gaussian elimination with partial pivoting. The solution is not finite if the matrix is singular.
    pub fn solve_system(mut self, right_side: &[f64]) -> Vec<f64> {
        let (size, mut solution) = (self.size, right_side.to_vec());
        for pivot in 0..size {
            let largest = (pivot..size)
                .fold(pivot, |best, row| if self[row][pivot].abs() > self[best][pivot].abs() { row } else { best });
            (0..size).for_each(|column| self.entries.swap(pivot * size + column, largest * size + column));
            solution.swap(pivot, largest);
            for row in pivot + 1..size {
                let factor = self[row][pivot] / self[pivot][pivot];
                (pivot..size).for_each(|column| self[row][column] -= factor * self[pivot][column]);
                solution[row] -= factor * solution[pivot];
            }
        }
        for row in (0..size).rev() {
            let solved_part = compute_dot_product(&self[row][row + 1..], &solution[row + 1..]);
            solution[row] = (solution[row] - solved_part) / self[row][row];
        }
        solution
    }

    /// None unless the matrix, which must be symmetric, is positive definite.
    pub fn compute_cholesky(&self) -> Option<Cholesky> {
        let mut factor = Matrix::from_zeros(self.size);
        for row in 0..self.size {
            for column in 0..=row {
                let remainder = self[row][column] - compute_dot_product(&factor[row][..column], &factor[column]);
                factor[row][column] = if row == column { remainder.sqrt() } else { remainder / factor[column][column] };
            }
            if !factor[row][row].is_normal() {
                return None;
            }
        }
        Some(Cholesky(factor))
    }
}

impl Cholesky {
    /// Column `index` of L⁻ᵀ. The outer products of these columns sum to the inverse of L Lᵀ.
    pub fn compute_inverse_column(&self, index: usize) -> Vec<f64> {
        let Cholesky(factor) = self;
        let mut column = vec![0.0; factor.size];
        column[index] = 1.0;
        for row in (0..=index).rev() {
            column[row] /= factor[row][row];
            (0..row).for_each(|earlier| column[earlier] -= factor[row][earlier] * column[row]);
        }
        column
    }
}
