//! The tables of Lim and Hwang (2000), and Table 3 of Fong and others (2003).

mod counted;
mod timed;

use crate::clock::Stopwatch;
use crate::error::Result;
use crate::family::TableEntry;
use crate::table::{Table, TableInfo};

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

pub static ALL: [TableEntry; 7] = [
    entry(
        "fong-3",
        "Multiplication in the field of P-224",
        timed::fong_3,
    ),
    entry(
        "lim-1",
        "Field operations in a doubling and an addition",
        counted::lim_1,
    ),
    entry(
        "lim-6",
        "Subfield operations in an inversion in GF(p^n)",
        counted::lim_6,
    ),
    entry("lim-7", "Times of the inversions in GF(p^n)", timed::lim_7),
    entry("lim-9", "Times of field operations", timed::lim_9),
    entry("lim-11", "Times of curve operations", timed::lim_11),
    entry(
        "lim-13",
        "Times of kP by Frobenius expansion",
        timed::lim_13,
    ),
];

/// A curve over each field of Table 2, in its order.
const CURVES: [&str; 10] = [
    "oef-14-13",
    "oef-14-12",
    "oef-16-11",
    "oef-16-10",
    "oef-28-7",
    "oef-28-6",
    "oef-32-5",
    "oef-57-3",
    "oef-89-2",
    "oef-160-1",
];
