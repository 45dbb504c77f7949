//! Fong, Hankerson, López and Menezes (2003).

use super::{NONE, curves, field_method, note_arithmetic, plan, time};
use crate::binary::{BinaryCurve, Primitive, SAMPLES};
use crate::clock::Stopwatch;
use crate::error::Result;
use crate::table::{Table, Value};

/// For each of the two fields, the six printed columns.
type Printed = [[f64; 6]; 2];

#[rustfmt::skip]
const TABLE_4: [(&str, [&str; 2], Printed); 4] = [
    ("multiplication", ["mul-comb-window", "mul-comb-vector"],
        [[1.8, 1.3, 0.7, 1.9, 1.8, 0.9], [3.0, 2.3, NONE, 4.0, 2.9, 1.7]]),
    ("Euclidean algorithm", ["inv-euclid", "inv-euclid-vector"],
        [[10.9, 10.6, 7.1, 21.4, 14.8, NONE], [18.3, 18.8, NONE, 45.5, 25.7, NONE]]),
    ("binary Euclidean algorithm", ["inv-binary", ""],
        [[20.7, 16.0, NONE, 16.8, 14.9, 10.6], [36.2, 28.9, NONE, 42.0, 34.0, 16.9]]),
    ("almost inverse", ["inv-almost", ""],
        [[12.9, 11.1, NONE, 14.3, 11.4, 7.8], [22.7, 20.1, NONE, 36.8, 24.7, 12.9]]),
];

pub(super) fn table_4(table: &mut Table, stopwatch: &mut Stopwatch) -> Result<()> {
    const RATIOS: Printed = [
        [6.1, 8.0, 9.8, 7.9, 6.7, 8.9],
        [6.1, 8.2, NONE, 9.2, 8.5, 7.7],
    ];
    table.printed(&[
        "P3 gcc µs",
        "P3 icc µs",
        "P3 mmx µs",
        "SPARC gcc µs",
        "SPARC cc µs",
        "SPARC 64 µs",
    ]);
    table.measured(&["64-bit µs", "vector µs"]);
    for (i, curve) in curves(["B-163", "B-233"])?.iter().enumerate() {
        let m = curve.degree();
        let workload = |name| match (name, m) {
            ("", _) => Ok(None),
            ("inv-almost", 163) => field_method(curve, "inv-almost-scaled"),
            _ => field_method(curve, name),
        };
        let workloads = TABLE_4
            .iter()
            .flat_map(|(_, names, _)| names.map(workload))
            .collect::<Result<_>>()?;
        let times: Vec<f64> = time(stopwatch, workloads)
            .iter()
            .map(|timing| timing.ns_per_op / 1e3)
            .collect();
        for ((label, _, printed), times) in TABLE_4.iter().zip(times.chunks(2)) {
            table.row(format!("m = {m}, {label}"), [&printed[i], times].concat());
        }
        let ratio = |column: usize| {
            times[column + 2..]
                .iter()
                .step_by(2)
                .fold(NONE, |a, b| a.min(*b))
                / times[column]
        };
        table.row(
            format!("m = {m}, I/M"),
            [&RATIOS[i][..], &[ratio(0), ratio(1)]].concat(),
        );
    }
    table.note("Printed: a Pentium III at 800 MHz and an UltraSPARC IIe at 500 MHz.");
    table.note("Multiplication is the width-4 comb. For m = 163 the almost inverse is scaled by z^2m, as in the paper.");
    Ok(())
}

/// The label, the window, the printed point operations, and each system's method and total.
type Row5 = (&'static str, u32, &'static str, [(&'static str, f64); 2]);

#[rustfmt::skip]
const TABLE_5: [Row5; 5] = [
    ("NAF, doubling", 2, "163D + 54A", [("wnaf-affine", 2173.), ("wnaf", 1097.)]),
    ("NAF, halving", 2, "163H + 54A", [("halve-and-add-affine", 924.), ("halve-and-add-mixed", 825.)]),
    ("5-NAF, doubling", 5, "164D + 34A", [("wnaf-affine", 1982.), ("wnaf", 959.)]),
    ("4-NAF, halving", 4, "2D + 163H + 36A", [("", NONE), ("halve-and-add-mixed", 687.)]),
    ("5-NAF, halving from the left", 5, "1D + 163H + 34A", [("halve-and-add-left", 705.), ("", NONE)]),
];

pub(super) fn table_5(table: &mut Table, _: &mut Stopwatch) -> Result<()> {
    let titles = ["point operations", "affine", "projective"];
    table.printed(&titles).measured(&titles);
    let curve = BinaryCurve::named("B-163")?;
    for (label, w, printed_operations, systems) in TABLE_5 {
        let (mut operations, mut totals) = (String::new(), [NONE; 2]);
        for ((name, _), total) in systems
            .iter()
            .zip(&mut totals)
            .filter(|((name, _), _)| !name.is_empty())
        {
            let counts = curve.counted(&plan(&curve, name, w)?, SAMPLES);
            // A halving is M + H + R, so H + R weighs one M.
            *total = counts.multiplications
                + (counts.half_traces + counts.square_roots) / 2.0
                + 8.0 * counts.inversions;
            let terms = [("doublings", 'D'), ("halvings", 'H'), ("additions", 'A')]
                .map(|(key, letter)| (counts.get(key), letter));
            let terms = terms
                .iter()
                .filter(|(count, _)| *count > 0.0)
                .map(|(count, letter)| format!("{count:.0}{letter}"));
            operations = terms.collect::<Vec<_>>().join(" + ");
        }
        let printed = [
            printed_operations.to_owned().into(),
            systems[0].1.into(),
            systems[1].1.into(),
        ];
        let measured: [Value; 3] = [operations.into(), totals[0].into(), totals[1].into()];
        table.row(label, [printed, measured].concat());
    }
    table.note("Totals are in multiplications: a halving is 2M, I = 8M, a division is I + M, and squarings are free.");
    table.note(format!("Here: the mean of {SAMPLES} random scalars. The paper assumes 163 bits, but n barely exceeds 2^162."));
    table.note("The paper prints 3D for the 4-NAF, but its text and its total have 2D.");
    Ok(())
}

enum Subject {
    /// A field method for each of the two fields.
    Field([&'static str; 2]),
    Operation(Primitive),
    Multiplication(&'static str, u32),
}

#[rustfmt::skip]
const TABLE_6: [(&str, Subject, [f64; 2]); 12] = [
    ("multiplication, width-4 comb", Subject::Field(["mul-comb-window"; 2]), [1.32, 2.28]),
    ("inversion, Algorithm 3.1", Subject::Field(["inv-euclid"; 2]), [10.55, 18.75]),
    ("square root", Subject::Field(["sqrt-split", "sqrt-trinomial"]), [0.69, 0.26]),
    ("solve x² + x = c, small table", Subject::Field(["solve-small-table"; 2]), [0.89, 1.17]),
    ("double, projective", Subject::Operation(Primitive::Double), [6.40, 10.4]),
    ("halve", Subject::Operation(Primitive::Halve), [3.08, 3.95]),
    ("kP, NAF, halving, mixed", Subject::Multiplication("halve-and-add-mixed", 2), [1262., 2675.]),
    ("kP, 4-NAF, halving, mixed", Subject::Multiplication("halve-and-add-mixed", 4), [1062., 2150.]),
    ("kP, 5-NAF, halving, affine", Subject::Multiplication("halve-and-add-left", 5), [1046., 2200.]),
    ("kP, 5-NAF, doubling, mixed", Subject::Multiplication("wnaf", 5), [1477., 3375.]),
    ("kP + lQ, halving, affine", Subject::Multiplication("interleave-halving", 5), [1431., 3100.]),
    ("kP + lQ, doubling, mixed", Subject::Multiplication("interleave", 5), [1769., 4075.]),
];

pub(super) fn table_6(table: &mut Table, stopwatch: &mut Stopwatch) -> Result<()> {
    let (curves, mut workloads) = (curves(["B-163", "B-233"])?, vec![]);
    for (_, subject, _) in &TABLE_6 {
        for (i, curve) in curves.iter().enumerate() {
            workloads.push(match *subject {
                Subject::Field(names) => field_method(curve, names[i])?,
                Subject::Operation(primitive) => Some(curve.primitive(primitive)),
                Subject::Multiplication(name, w) => Some(curve.timed(plan(curve, name, w)?)),
            });
        }
    }
    let titles = ["B-163 µs", "B-233 µs"];
    table.printed(&titles).measured(&titles);
    for ((label, _, printed), timings) in TABLE_6.iter().zip(time(stopwatch, workloads).chunks(2)) {
        table.row(
            *label,
            printed
                .iter()
                .copied()
                .chain(timings.iter().map(|timing| timing.ns_per_op / 1e3)),
        );
    }
    table.note("Printed: a Pentium III at 800 MHz. Here the first four rows time the paper's field methods. The others");
    table.note(
        "run on today's: the back end's multiplier, Itoh–Tsujii inversion and Taverne's solver.",
    );
    note_arithmetic(table, &curves[0]);
    Ok(())
}
