//! The tables of the four papers on binary fields. The printed figures are typed in; all others
//! are counted or timed in this run.

mod doche;
mod fong;
mod fong_counts;
mod han;
mod taverne;
mod taverne_operations;

#[cfg(test)]
pub(super) use fong::on_fongs_arithmetic;

use super::BinaryCurve;
use super::mul::Plan;
use crate::clock::Workload;
use crate::error::Result;
use crate::family::{AnyField, TableEntry};
use crate::registry::Method;
use crate::setup::Choice;
use crate::table::Table;

/// A gap among the measured figures.
const NONE: f64 = f64::NAN;

#[rustfmt::skip]
pub(super) static ENTRIES: &[TableEntry] = &[
    TableEntry::new("fong-4", &[], fong::table_4, "Multiplication and inversion"),
    TableEntry::new("fong-5", &[], fong_counts::table_5, "Operation counts for kP on B-163, by doubling and by halving"),
    TableEntry::new("fong-6", &[], fong::table_6, "Field and curve operations on B-163 and B-233"),
    TableEntry::new("fong-break-even", &[], fong_counts::break_even, "The I/M at which two methods cost the same on B-163 (§4.4)"),
    TableEntry::new("fong-division", &[], fong::division, "What a division saves in an affine operation (§3.2)"),
    TableEntry::new("fong-solvers", &[], fong::solvers, "Solvers and square roots, beside a multiplication (§4.2)"),
    TableEntry::new("taverne-1", &[], taverne::table_1, "Pre- and postcomputation, and how to share a scalar between two cores"),
    TableEntry::new("taverne-2", &["taverne-7"], taverne_operations::table_2, "Field operations and recodings (with Table 7)"),
    TableEntry::new("taverne-3", &["taverne-8"], taverne_operations::table_3, "Point operations (with Table 8)"),
    TableEntry::new("taverne-4", &["taverne-9"], taverne::table_4, "kP on random curves (with Table 9)"),
    TableEntry::new("taverne-5", &["taverne-10"], taverne::table_5, "kP on Koblitz curves (with Table 10)"),
    TableEntry::new("taverne-6", &[], taverne::table_6, "kP in software and on FPGAs"),
    TableEntry::new("taverne-squarings", &[], taverne_operations::squarings,
        "Where multi-squaring wins, and the multiplications in an inversion (§2.2, §2.3)"),
    TableEntry::new("doche-1", &[], doche::table_1, "kP from x-doublings and hints"),
    TableEntry::new("han-2", &["han-1"], han::table_2, "Shifts in one multiplication in GF(2^167) (with Table 1)"),
    TableEntry::new("han-3", &[], han::table_3, "Shifts and additions in one reduction in GF(2^167)"),
    TableEntry::new("han-4", &[], han::table_4, "Multiplication and reduction in GF(2^167) with 32-bit words"),
];

fn curves<const N: usize>(names: [&str; N]) -> Result<Vec<BinaryCurve>> {
    names.into_iter().map(BinaryCurve::named).collect()
}

/// A point method by its name. `window` is 0 if it has none.
fn plan(curve: &BinaryCurve, name: &str, window: u32) -> Result<Plan> {
    curve.plan(Method::named(name)?, window)
}

/// A field method, written as `NAME` or `NAME:W`, unless this CPU cannot run it.
fn field_method<'a>(curve: &'a BinaryCurve, name: &str) -> Result<Option<Workload<'a>>> {
    let Choice { method, window } = Choice::parse(name)?;
    Ok(curve.field.workload(method, window, 0).ok())
}

fn note_arithmetic(table: &mut Table, curve: &BinaryCurve) {
    table.note(format!(
        "Arithmetic here: {}.",
        curve.field.engine.description()
    ));
}

/// By how many percent `new` is less than `old`.
fn saving(old: f64, new: f64) -> f64 {
    100.0 * (old - new) / old
}
