//! Runs, counts and times published methods of elliptic-curve arithmetic.
//!
//! **Everything here runs in variable time. Give it no secret.** Keys belong in `bincurve`.
//!
//! [`methods`] lists what there is. A [`Curve`] runs point multiplications and compares them, a
//! [`Field`] runs single field operations, and [`table`] measures a paper's table again. Inputs
//! are text, as on the command line; every report prints itself and serialises with serde.
//! A [`CompareRequest`] chooses methods, windows, weights and the [`Arithmetic`] to run on, and
//! [`Curve::vectors`] makes vectors for a test bench. [`conclusions`] judges the papers' claims,
//! [`Field::curve`] counts a curve's points, and [`Curve::formula`] checks a formula of your own.
//!
//! Names of curves, methods and tables, serialised keys and curve files keep working, and later
//! versions may add to them. Printed text, the rows and columns of a table, and the counts and
//! traces of a method that is corrected or improved may change.

mod base;
mod binary;
mod compare;
mod cpu;
mod facade;
mod family;
mod formula;
mod papers;
mod prime;
mod recode;

pub use self::base::clock::{Stopwatch, Timing};
pub use self::base::counts::Counts;
pub use self::base::element::{Element, Step};
pub use self::base::error::Error;
pub use self::base::hints::Hints;
pub use self::base::method::{Kind, Method, Parameter};
pub use self::base::report::{FieldReport, MulReport};
pub use self::base::value::Value;
pub use self::compare::{CompareRequest, Comparison, ComparisonRow, LibraryTime, Plotted, Weights};
pub use self::facade::{
    Curve, Field, FieldRequest, FieldVector, FieldVectors, MulRequest, Vector, VectorRequest,
    Vectors, methods,
};
pub use self::family::{Arithmetic, Definition, Operator};
pub use self::formula::{FormulaCost, FormulaReport};
pub use self::papers::{
    Column, Conclusion, Conclusions, Figure, Origin, Row, Table, TableInfo, Verdict, conclusions,
    table, tables,
};
