//! Curves, fields, points and scalars.

pub(crate) mod curve;
pub(crate) mod field;
pub(crate) mod point;
pub(crate) mod scalar;
mod xs233;
