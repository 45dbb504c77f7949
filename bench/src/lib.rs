//! What the benchmarks share.

mod race;

pub use race::{INPUTS, race};
