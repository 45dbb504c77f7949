//! The tables of the four papers on binary fields. The printed figures are typed in; all others
//! are counted or timed in this run.

mod doche;
mod fong;
mod han;
mod taverne;

use super::BinaryCurve;
use super::mul::Plan;
use crate::clock::{Stopwatch, Timing, Workload};
use crate::error::Result;
use crate::family::{AnyField, TableEntry};
use crate::registry::Method;
use crate::table::{Table, TableInfo};

/// A gap in a printed table.
const NONE: f64 = f64::NAN;

const fn entry(
    name: &'static str,
    title: &'static str,
    measure: fn(&mut Table, &mut Stopwatch) -> Result<()>,
) -> TableEntry {
    TableEntry {
        info: TableInfo { name, title },
        measure,
    }
}

pub(super) static ENTRIES: [TableEntry; 12] = [
    entry("fong-4", "Multiplication and inversion", fong::table_4),
    entry(
        "fong-5",
        "Operation counts for kP on B-163, by doubling and by halving",
        fong::table_5,
    ),
    entry(
        "fong-6",
        "Field and curve operations on B-163 and B-233",
        fong::table_6,
    ),
    entry(
        "taverne-1",
        "Pre- and postcomputation, and how to share a scalar between two cores",
        taverne::table_1,
    ),
    entry(
        "taverne-2",
        "Field operations and recodings (with Table 7)",
        taverne::table_2,
    ),
    entry(
        "taverne-3",
        "Point operations (with Table 8)",
        taverne::table_3,
    ),
    entry(
        "taverne-4",
        "kP on random curves (with Table 9)",
        taverne::table_4,
    ),
    entry(
        "taverne-5",
        "kP on Koblitz curves (with Table 10)",
        taverne::table_5,
    ),
    entry("doche-1", "kP from x-doublings and hints", doche::table_1),
    entry(
        "han-2",
        "Shifts in one multiplication in GF(2^167)",
        han::table_2,
    ),
    entry(
        "han-3",
        "Shifts and additions in one reduction in GF(2^167)",
        han::table_3,
    ),
    entry(
        "han-4",
        "Multiplication and reduction in GF(2^167) with 32-bit words",
        han::table_4,
    ),
];

fn curves<const N: usize>(names: [&str; N]) -> Result<Vec<BinaryCurve>> {
    names.into_iter().map(BinaryCurve::named).collect()
}

/// A point method by its name. `window` is 0 if it has none.
fn plan(curve: &BinaryCurve, name: &str, window: u32) -> Result<Plan> {
    curve.plan(Method::named(name)?, window)
}

/// A field method with its default window, unless this CPU cannot run it.
fn field_method<'a>(curve: &'a BinaryCurve, name: &str) -> Result<Option<Workload<'a>>> {
    let method = Method::named(name)?;
    Ok(curve.field.workload(method, method.default_window()).ok())
}

/// Times whatever there is to time, all in the same rounds.
fn time(stopwatch: &mut Stopwatch, workloads: Vec<Option<Workload>>) -> Vec<Timing> {
    let present: Vec<bool> = workloads.iter().map(Option::is_some).collect();
    let mut timings = stopwatch
        .time(&mut workloads.into_iter().flatten().collect::<Vec<_>>())
        .into_iter();
    let gap = Timing {
        ns_per_op: NONE,
        cycles: NONE,
    };
    present
        .into_iter()
        .map(|present| present.then(|| timings.next()).flatten().unwrap_or(gap))
        .collect()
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
