//! What can be learned from a likelihood: the estimate, its uncertainty, and the ways of finding both.

pub mod contour;
pub mod expansion;
mod fit;
mod fitted_model;
pub mod hypothesis;
pub mod moment_matching;
mod objective;
pub mod posterior;
pub mod prior;
pub mod profile;
pub mod quadrature;
pub mod quantiles;
mod replicate;
mod restart;
pub mod simulation;
mod smooth_posterior;
pub mod trace;
mod uncertainty;

pub use fit::{Estimate, Fit, Irregularity, MaximumKind};
pub use fitted_model::FittedModel;
pub use objective::{Objective, SearchLog, SearchMemo};
