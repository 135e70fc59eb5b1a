//! The linear predictor of a regression.

use crate::numeric::qr::Coefficients;

/// A polynomial in `(x − center) / scale`, which stays accurate where the plain powers of x would cancel.
#[derive(Clone, Copy, Default)]
pub struct LinearPredictor {
    pub center: f64,
    pub scale: f64,
    pub coefficients: Coefficients,
    pub count: usize,
}

impl LinearPredictor {
    pub fn from_coefficients(values: &[f64]) -> LinearPredictor {
        let mut coefficients = Coefficients::default();
        coefficients[..values.len()].copy_from_slice(values);
        LinearPredictor { center: 0.0, scale: 1.0, coefficients, count: values.len() }
    }

    pub fn evaluate_at(&self, x: f64) -> f64 {
        let position = (x - self.center) / self.scale;
        self.coefficients[..self.count].iter().rev().fold(0.0, |total, coefficient| total * position + coefficient)
    }

    /// The same polynomial in `(x − center) / scale`.
    pub fn change_basis(mut self, center: f64, scale: f64) -> LinearPredictor {
        let (shift, scale_ratio) = ((center - self.center) / self.scale, scale / self.scale);
        for start in 1..self.count {
            for index in (start..self.count).rev() {
                self.coefficients[index - 1] += shift * self.coefficients[index];
            }
        }
        for start in 1..self.count {
            self.coefficients[start..self.count].iter_mut().for_each(|coefficient| *coefficient *= scale_ratio);
        }
        LinearPredictor { center, scale, ..self }
    }
}
