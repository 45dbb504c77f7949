//! What every layer shares: errors, numbers as text, counts, times, reports and their layout.

pub(crate) mod clock;
pub(crate) mod counts;
pub(crate) mod element;
pub(crate) mod error;
pub(crate) mod hints;
pub(crate) mod limbs;
pub(crate) mod method;
pub(crate) mod parse;
pub(crate) mod point_count;
pub(crate) mod primality;
pub(crate) mod random;
pub(crate) mod render;
pub(crate) mod report;
pub(crate) mod value;
