//! The fields on which point methods are timed.

pub(super) mod called;
pub(super) mod fixed;
mod parting;
