//! Runs, counts and times published methods of elliptic-curve arithmetic.
//!
//! **Everything here runs in variable time. Give it no secret.** Keys belong in `bincurve`.
//!
//! [`methods`] lists what there is. A [`Curve`] runs point multiplications and compares them, a
//! [`Field`] runs single field operations, and [`table`] measures a paper's table again. Inputs
//! are text, as on the command line; every report prints itself and serialises with serde.
//! A [`CompareRequest`] chooses methods, windows, weights and the [`Arithmetic`] to run on, and
//! [`Curve::vectors`] makes vectors for a test bench.
//!
//! Names of curves, methods and tables, serialised keys and curve files keep working, and later
//! versions may add to them. Printed text, the rows and columns of a table, and the counts and
//! traces of a method that is corrected or improved may change.

mod binary;
mod clock;
mod compare;
mod counts;
mod cpu;
mod error;
mod facade;
mod family;
mod hints;
mod parse;
mod point_count;
mod primality;
mod prime;
mod random;
mod recode;
mod registry;
mod render;
mod report;
mod setup;
mod table;
mod vectors;

pub use clock::{Stopwatch, Timing};
pub use compare::{CompareRequest, Comparison, ComparisonRow, LibraryTime, Weights};
pub use counts::Counts;
pub use error::Error;
pub use facade::{Curve, Field, FieldRequest, MulRequest};
pub use hints::Hints;
pub use registry::{Kind, Method, Parameter, methods};
pub use report::{Element, FieldReport, MulReport, Step};
pub use setup::Arithmetic;
pub use table::{Column, Origin, Row, Table, TableInfo, Value, table, tables};
pub use vectors::{Vector, VectorRequest, Vectors};

/// Every family of curves that the lab knows, in the order in which they are listed.
static FAMILIES: &[&dyn family::Family] = &[&binary::Binary, &prime::Prime];
