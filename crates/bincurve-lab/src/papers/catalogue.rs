//! Every table, by name.

use super::table::{Table, TableInfo};
use super::{doche, fong, fong_counts, han, lim, taverne, taverne_operations};
use crate::base::clock::Stopwatch;
use crate::base::error::{Error, Result};

/// One of a paper's tables.
struct TableEntry {
    info: TableInfo,
    /// The paper's other tables that appear as columns of this one.
    also: &'static [&'static str],
    /// Fills in the columns, rows and notes of a table that already has its name and title.
    measure: fn(&mut Table, &mut Stopwatch) -> Result<()>,
}

impl TableEntry {
    const fn new(
        name: &'static str,
        also: &'static [&'static str],
        measure: fn(&mut Table, &mut Stopwatch) -> Result<()>,
        title: &'static str,
    ) -> Self {
        Self {
            info: TableInfo { name, title },
            also,
            measure,
        }
    }
}

#[rustfmt::skip]
static ENTRIES: &[TableEntry] = &[
    TableEntry::new("fong-4", &[], fong::table_4, "Multiplication and inversion"),
    TableEntry::new("fong-5", &[], fong_counts::table_5, "Operation counts for kP on B-163, by doubling and by halving"),
    TableEntry::new("fong-6", &[], fong::table_6, "Field and curve operations on B-163 and B-233"),
    TableEntry::new("fong-break-even", &[], fong_counts::break_even, "The I/M at which two methods cost the same on B-163 (§4.4)"),
    TableEntry::new("fong-division", &[], fong::division, "What a division saves in an affine operation (§3.2)"),
    TableEntry::new("fong-solvers", &[], fong::solvers, "Solvers, square roots and the right-to-left comb, beside a multiplication (§4.2, §4.4)"),
    TableEntry::new("fong-scanning", &[], fong_counts::scanning, "Operations in a product of 224-bit integers (Example 2.2)"),
    TableEntry::new("fong-tau", &[], fong_counts::tau, "Operation counts for a τ-adic method and for halving (§4.4)"),
    TableEntry::new("taverne-1", &[], taverne::table_1, "Pre- and postcomputation, and how to share a scalar between two cores"),
    TableEntry::new("taverne-2", &["taverne-7"], taverne_operations::table_2, "Field operations and recodings (with Table 7)"),
    TableEntry::new("taverne-3", &["taverne-8"], taverne_operations::table_3, "Point operations (with Table 8)"),
    TableEntry::new("taverne-4", &["taverne-9"], taverne::table_4, "kP on random curves (with Table 9)"),
    TableEntry::new("taverne-5", &["taverne-10"], taverne::table_5, "kP on Koblitz curves (with Table 10)"),
    TableEntry::new("taverne-6", &[], taverne::table_6, "kP in software and on FPGAs"),
    TableEntry::new("taverne-squarings", &[], taverne_operations::squarings,
        "Where multi-squaring wins, and the multiplications in an inversion (§2.2, §2.3)"),
    TableEntry::new("taverne-multipliers", &[], taverne_operations::multipliers, "Karatsuba against Toom–Cook and formulas of many terms (§2.1)"),
    TableEntry::new("taverne-k-283", &[], taverne::k_283, "K-283 against curves over prime fields (§6)"),
    TableEntry::new("doche-1", &[], doche::table_1, "kP from x-doublings and hints"),
    TableEntry::new("doche-shares", &[], doche::shares, "Many shares, Bos–Coster and Yao against the ladder (§3.3)"),
    TableEntry::new("doche-remark-1", &[], doche::remark_1, "Three NAFs of width 3 or 4, with one inversion for each table (Remark 1)"),
    TableEntry::new("han-2", &["han-1"], han::table_2, "Shifts in one multiplication in GF(2^167) (with Table 1)"),
    TableEntry::new("han-3", &[], han::table_3, "Shifts and additions in one reduction in GF(2^167)"),
    TableEntry::new("han-4", &[], han::table_4, "Multiplication and reduction in GF(2^167) with 32-bit words"),
    TableEntry::new("fong-3", &[], lim::timed::fong_3, "Multiplication in the field of P-224"),
    TableEntry::new("lim-1", &[], lim::counted::lim_1, "Field operations in a doubling and an addition"),
    TableEntry::new("lim-6", &[], lim::counted::lim_6, "Subfield operations in an inversion in GF(p^n)"),
    TableEntry::new("lim-7", &["lim-8"], lim::timed::lim_7, "Times of the inversions in GF(p^n) (with Table 8)"),
    TableEntry::new("lim-9", &["lim-10"], lim::timed::lim_9, "Times of field operations (with Table 10)"),
    TableEntry::new("lim-11", &["lim-12"], lim::timed::lim_11, "Times of curve operations (with Table 12)"),
    TableEntry::new("lim-13", &[], lim::timed::lim_13, "Times of kP by Frobenius expansion"),
    TableEntry::new("lim-break-even", &[], lim::counted::break_even,
        "Affine against mixed coordinates, and the window against the ladder (§2.3, §2.4)"),
    TableEntry::new("lim-primes", &[], lim::timed::primes, "The fields of Table 2 against the others that the paper names (§3.1)"),
    TableEntry::new("lim-exponentiation", &[], lim::timed::exponentiation, "kP against a modular exponentiation (§1)"),
];

fn entries() -> impl Iterator<Item = &'static TableEntry> {
    ENTRIES.iter()
}

/// The tables that [`table`] knows.
pub fn tables() -> Vec<TableInfo> {
    entries().map(|entry| entry.info).collect()
}

/// Measures one of the papers' tables, such as `fong-5`. One that repeats another on a second
/// machine, such as `lim-8`, gives that other, in which it appears as columns.
pub fn table(name: &str, stopwatch: &mut Stopwatch<'_>) -> Result<Table> {
    let matches = |known: &&str| known.eq_ignore_ascii_case(name);
    let entry = entries().find(|entry| matches(&entry.info.name) || entry.also.iter().any(matches));
    let entry =
        entry.ok_or_else(|| Error::unknown("table", name, entries().map(|e| e.info.name)))?;
    let TableInfo { name, title } = entry.info;
    let mut table = Table {
        name,
        title,
        columns: vec![],
        rows: vec![],
        notes: vec![],
    };
    stopwatch.check()?;
    (entry.measure)(&mut table, stopwatch)?;
    Ok(table)
}

impl Table {
    /// Measures every table that [`tables`] lists.
    pub fn all(stopwatch: &mut Stopwatch<'_>) -> Result<Vec<Self>> {
        entries()
            .map(|entry| table(entry.info.name, stopwatch))
            .collect()
    }
}
