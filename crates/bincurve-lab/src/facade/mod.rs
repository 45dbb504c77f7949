//! Curves and fields chosen at run time, and the requests that they take.

mod curve;
mod field;
mod field_vectors;
mod multiples;
mod registry;
mod vectors;

pub use curve::{Curve, MulRequest};
pub use field::{Field, FieldRequest};
pub use field_vectors::{FieldVector, FieldVectors};
pub use registry::methods;
pub use vectors::{Vector, VectorRequest, Vectors};
