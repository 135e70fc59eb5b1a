//! MLE Explorer: an interactive widget for learning maximum likelihood estimation.
//!
//! `docs/architecture.md` gives the order of these modules: each uses only those before it. All but `wasm` run natively.

pub mod data;
pub mod distribution;
pub mod export;
pub mod expr;
pub mod inference;
pub mod model;
pub mod numeric;
pub mod optimize;
pub mod plot;
pub mod session;
pub mod state;
pub mod task;
pub mod ui;
#[cfg(target_arch = "wasm32")]
mod wasm;
