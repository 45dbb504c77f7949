//! The jobs on documents. Each is a request that holds every choice, and gives a result.
//!
//! Documents go in as readers and come out through writers. Nothing here reads a clock or opens a
//! connection: the time and the network are arguments.

pub use crate::format::{Digests, Failure, Refusal, Source};
