//! Parameter values.

use super::ParameterMask;
use std::ops::{Deref, DerefMut};

/// One value for each of a model's parameters, in their order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Params(Vec<f64>);

impl Params {
    pub fn from_zeros(count: usize) -> Params {
        Params(vec![0.0; count])
    }

    /// A copy with `value` at `index`. If `index` is past the end, the gap is filled with zeros.
    pub fn with_value(&self, index: usize, value: f64) -> Params {
        let mut params = self.clone();
        if index >= self.len() {
            params.0.resize(index + 1, 0.0);
        }
        params[index] = value;
        params
    }

    /// A copy with `values` at the indices in `mask`, in order.
    pub fn with_values(&self, mask: ParameterMask, values: &[f64]) -> Params {
        let mut params = self.clone();
        mask.zip(values).for_each(|(index, &value)| params[index] = value);
        params
    }
}

impl Deref for Params {
    type Target = [f64];

    #[inline(always)]
    fn deref(&self) -> &[f64] {
        &self.0
    }
}

impl DerefMut for Params {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [f64] {
        &mut self.0
    }
}

impl From<Vec<f64>> for Params {
    fn from(values: Vec<f64>) -> Params {
        Params(values)
    }
}

impl FromIterator<f64> for Params {
    fn from_iter<I: IntoIterator<Item = f64>>(values: I) -> Params {
        Params(values.into_iter().collect())
    }
}
