//! Fong, Hankerson, López and Menezes (2003): the counts.

use std::cell::Cell;

use super::binary::{NONE, on_fongs_arithmetic, plan};
use super::table::Table;
use crate::base::clock::Stopwatch;
use crate::base::counts::Counts;
use crate::base::error::Result;
use crate::base::value::Value;
use crate::binary::{BinaryCurve, SAMPLES};
use crate::cpu::scanning::{Lane, by_columns, by_rows};

const WEIGHTS: &str = "A halving is 2M, a division V is I + M, and squarings are free.";

/// The multiplications besides those in inversions. A halving is M + H + R, so H + R weighs one M.
fn multiplications(counts: &Counts<f64>) -> f64 {
    counts.multiplications + (counts.half_traces + counts.square_roots) / 2.0
}

/// The label, the window, the method in affine and in projective coordinates, and the printed cells.
type Row = (&'static str, u32, [&'static str; 2], [&'static str; 6]);

#[rustfmt::skip]
const TABLE_5: [Row; 5] = [
    ("NAF, doubling", 2, ["wnaf-affine", "wnaf"],
        ["0", "163D + 54A", "217(M + V)", "2173", "1089M + I", "1097"]),
    ("NAF, halving", 2, ["halve-and-add-affine", "halve-and-add-mixed"],
        ["46", "163H + 54A′", "435M + 54V", "924", "817M + I", "825"]),
    ("5-NAF, doubling", 5, ["wnaf-affine", "wnaf"],
        ["14", "[D + 7A] + 163D + 27A", "198(M + V)", "1982", "879M + 8V + I", "959"]),
    ("4-NAF, halving", 4, ["", "halve-and-add-mixed"],
        ["55", "[3D + 6A] + 163H + 30A′", "-", "-", "671M + 2I", "687"]),
    ("5-NAF, halving from the left", 5, ["halve-and-add-left", ""],
        ["60", "[D + 7A] + 163H + 27A′", "388M + 35V", "705", "-", "-"]),
];

fn point_operations(counts: &Counts<f64>) -> String {
    let terms = [("doublings", 'D'), ("halvings", 'H'), ("additions", 'A')];
    let terms = terms.iter().filter(|(key, _)| counts.get(key) > 0.0);
    terms
        .map(|(key, letter)| format!("{:.0}{letter}", counts.get(key)))
        .collect::<Vec<_>>()
        .join(" + ")
}

pub(super) fn table_5(table: &mut Table, stopwatch: &mut Stopwatch) -> Result<()> {
    table.printed(&[
        "storage",
        "point operations",
        "affine terms",
        "affine",
        "projective terms",
        "projective",
    ]);
    table.measured(&["storage", "point operations", "affine", "projective"]);
    // Counts are the same on any arithmetic, but storage is not.
    let curve = BinaryCurve::named("B-163")?;
    let fong = on_fongs_arithmetic(&curve)?;
    for (label, w, names, printed) in TABLE_5 {
        let (mut storage, mut operations, mut totals) = (NONE, String::new(), [NONE; 2]);
        for (name, total) in names
            .iter()
            .zip(&mut totals)
            .filter(|(name, _)| !name.is_empty())
        {
            stopwatch.check()?;
            let plan = plan(&curve, name, w)?;
            let counts = curve.counted(&plan, SAMPLES);
            *total = multiplications(&counts) + 8.0 * counts.inversions;
            (storage, operations) = (
                plan.footprint(&fong).storage as f64,
                point_operations(&counts),
            );
        }
        let measured: [Value; 4] = [
            storage.into(),
            operations.into(),
            totals[0].into(),
            totals[1].into(),
        ];
        table.row_of(label, &printed, measured);
    }
    table.note(format!(
        "Totals are in multiplications, with I = 8M. {WEIGHTS}"
    ));
    table.note("Brackets hold the pre- or postcomputation, and A′ = A + M. The counts here merge them with the rest.");
    table.note("Storage is in field elements. Halving stores 30 for the solver and 16 for the square root.");
    table.note(format!("Here: the mean of {SAMPLES} random scalars. The paper assumes 163 bits, but n barely exceeds 2^162."));
    table.note("The 4-NAF's 3D is right, but its printed 671M adds up only with 2D. `fong-break-even` varies I/M.");
    Ok(())
}

/// The label, the printed ratio, and the method with fewer inversions and the one with more.
type Pair = (&'static str, &'static str, [(&'static str, u32); 2]);

#[rustfmt::skip]
const PAIRS: [Pair; 3] = [
    ("Algorithm 4.14 (w = 2) against 4.15 (w = 5)", "11", [("halve-and-add-mixed", 2), ("halve-and-add-left", 5)]),
    ("comb (w = 4), doubling against halving", "7.4", [("comb", 4), ("comb-halving", 4)]),
    ("kP + lQ, doubling against halving", "11.7", [("interleave", 5), ("interleave-halving", 5)]),
];

pub(super) fn break_even(table: &mut Table, stopwatch: &mut Stopwatch) -> Result<()> {
    table
        .printed(&["I/M"])
        .measured(&["I/M", "first M", "first I", "second M", "second I"]);
    let curve = BinaryCurve::named("B-163")?;
    for (label, printed, methods) in PAIRS {
        stopwatch.check()?;
        let [first, second] = methods.map(|(name, w)| {
            let counts = curve.counted(&plan(&curve, name, w)?, SAMPLES);
            Ok([multiplications(&counts), counts.inversions])
        });
        let ([m1, i1], [m2, i2]) = (first?, second?);
        table.row(label, printed, [(m1 - m2) / (i2 - i1), m1, i1, m2, i2]);
    }
    table.note(format!(
        "The first method wins when I/M is above the ratio. {WEIGHTS}"
    ));
    table.note(format!("Here: solved from the mean counts of {SAMPLES} random scalars. The paper's own formulas give 11.6, 7.38 and 11.7."));
    Ok(())
}

pub(super) fn tau(table: &mut Table, stopwatch: &mut Stopwatch) -> Result<()> {
    table
        .printed(&["total"])
        .measured(&["total", "M", "S", "I"]);
    for (name, method, w, printed, squaring) in [
        ("K-163", "tnaf", 5, "379", 1.0 / 6.0),
        ("B-163", "halve-and-add-mixed", 4, "687", 0.0),
    ] {
        stopwatch.check()?;
        let curve = BinaryCurve::named(name)?;
        let counts = curve.counted(&plan(&curve, method, w)?, SAMPLES);
        let (m, i) = (multiplications(&counts), counts.inversions);
        // The paper's 8M for an addition takes in its squarings.
        let total = m + 8.0 * i + squaring * 3.0 * counts.get("frobenius_maps");
        table.row(
            format!("{name}, {method}, w = {w}"),
            printed,
            [total, m, counts.squarings, i],
        );
    }
    table.note("Totals are in multiplications, with I = 8M and a halving as 2M. As in the paper, τ is three squarings of M/6");
    table.note("each, and other squarings are free. The paper's table takes 7 additions with an inversion each; the one here shares two.");
    Ok(())
}

/// A lane that holds nothing, and counts its multiplications, additions and shifts.
#[derive(Clone, Copy)]
struct Counting<'a>(&'a [Cell<u32>; 3]);

impl Counting<'_> {
    fn count(self, kind: usize) -> Self {
        self.0[kind].update(|count| count + 1);
        self
    }
}

impl Lane for Counting<'_> {
    fn times(self, _: Self) -> Self {
        self.count(0)
    }

    fn plus(self, _: Self) -> Self {
        self.count(1)
    }

    fn shifted<const BITS: i32>(self) -> Self {
        self.count(2)
    }

    fn low(self) -> Self {
        self
    }
}

pub(super) fn scanning(table: &mut Table, _: &mut Stopwatch) -> Result<()> {
    let (titles, counts) = (
        ["multiplications", "additions", "shifts"],
        Default::default(),
    );
    let lane = Counting(&counts);
    let take = || counts.each_ref().map(|count| f64::from(count.take()));
    table.printed(&titles).measured(&titles);
    by_rows(&[lane; 7], &[lane; 7]);
    table.row("operand scanning, 32-bit words", "49 84 49", take());
    by_columns(&[lane; 8], &[lane; 8]);
    table.row("product scanning, 28-bit fragments", "64 63 15", take());
    table.note("These are the loops of `p224-mul-operand-scanning` and `p224-mul-fragments`, without conversions and reduction.");
    Ok(())
}
