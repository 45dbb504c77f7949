//! What the benchmarks share.

mod peer;
mod race;

pub use peer::{derivers, openssl_keys};
pub use race::{INPUTS, race};
