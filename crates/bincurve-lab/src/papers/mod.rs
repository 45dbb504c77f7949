//! The papers' tables and conclusions. The printed figures are typed in; all others are counted or
//! timed in this run.

mod binary;
mod catalogue;
mod conclusions;
mod doche;
mod fong;
mod fong_counts;
mod han;
mod lim;
mod table;
mod taverne;
mod taverne_operations;

pub use catalogue::{table, tables};
pub use conclusions::{Conclusion, Conclusions, Figure, Verdict, conclusions};
pub use table::{Column, Origin, Row, Table, TableInfo};
