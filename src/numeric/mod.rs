//! Numerical tools that know nothing of statistics or of the screen.

pub mod curve;
pub mod derivatives;
pub mod format;
mod histogram;
mod interval;
mod matrix;
pub mod qr;
mod running_moments;
pub mod solve;
pub mod special;
pub mod sums;

pub use histogram::Histogram;
pub use interval::{Interval, MIN_MAGNITUDE, clamp_to_accepted};
pub use matrix::{Cholesky, Matrix, compute_dot_product};
pub use running_moments::RunningMoments;

/// Every sort goes through here, so the download holds one copy of the algorithm.
pub fn sort_values(values: &mut [f64]) {
    values.sort_unstable_by(f64::total_cmp);
}
