//! Fong, Hankerson, López and Menezes (2003): the times.

use super::binary::{NONE, curves, field_method, on_fongs_arithmetic, plan, saving};
use super::table::Table;
use crate::base::clock::Stopwatch;
use crate::base::counts::{DIVISIONS, STORED};
use crate::base::error::Result;
use crate::binary::{BinaryCurve, Primitive};
use crate::family::AnyField;
use crate::family::{Choice, Setup};

/// For each of the two fields, the six printed columns.
type Printed = [&'static str; 2];

#[rustfmt::skip]
const TABLE_4: [(&str, [&str; 2], Printed); 4] = [
    ("multiplication", ["mul-comb-window", "mul-comb-vector"],
        ["1.8 1.3 0.7 1.9 1.8 0.9", "3.0 2.3 - 4.0 2.9 1.7"]),
    ("Euclidean algorithm", ["inv-euclid", "inv-euclid-vector"],
        ["10.9 10.6 7.1 21.4 14.8 -", "18.3 18.8 - 45.5 25.7 -"]),
    ("binary Euclidean algorithm", ["inv-binary", ""],
        ["20.7 16.0 - 16.8 14.9 10.6", "36.2 28.9 - 42.0 34.0 16.9"]),
    ("almost inverse", ["inv-almost", ""],
        ["12.9 11.1 - 14.3 11.4 7.8", "22.7 20.1 - 36.8 24.7 12.9"]),
];

pub(super) fn table_4(table: &mut Table, stopwatch: &mut Stopwatch) -> Result<()> {
    const RATIOS: Printed = ["6.1 8.0 9.8 7.9 6.7 8.9", "6.1 8.2 - 9.2 8.5 7.7"];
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
        let timings = stopwatch.time_some(workloads)?;
        let times: Vec<f64> = timings
            .iter()
            .map(|timing| timing.ns_per_op / 1e3)
            .collect();
        for (((label, _, printed), times), timings) in
            TABLE_4.iter().zip(times.chunks(2)).zip(timings.chunks(2))
        {
            table.row(
                format!("m = {m}, {label}"),
                printed[i],
                times.iter().copied(),
            );
            table.rests_on(timings);
        }
        let ratio = |column: usize| {
            times[column + 2..]
                .iter()
                .step_by(2)
                .fold(NONE, |a, b| a.min(*b))
                / times[column]
        };
        table.row(format!("m = {m}, I/M"), RATIOS[i], [ratio(0), ratio(1)]);
        table.rests_on(&timings);
    }
    table.note("Printed: a Pentium III at 800 MHz and an UltraSPARC IIe at 500 MHz.");
    table.note("Multiplication is the width-4 comb. For m = 163 the almost inverse is scaled by z^2m, as in the paper.");
    Ok(())
}

enum Subject {
    Operation(Primitive),
    Multiplication(&'static str, u32),
}

#[rustfmt::skip]
const TABLE_6: [(&str, Subject, &str); 12] = [
    ("multiplication", Subject::Operation(Primitive::Mul), "1.32 2.28"),
    ("inversion", Subject::Operation(Primitive::Invert), "10.55 18.75"),
    ("square root", Subject::Operation(Primitive::Sqrt), "0.69 0.26"),
    ("solve x² + x = c", Subject::Operation(Primitive::HalfTrace), "0.89 1.17"),
    ("double, projective", Subject::Operation(Primitive::Double), "6.40 10.4"),
    ("halve", Subject::Operation(Primitive::Halve), "3.08 3.95"),
    ("kP, NAF, halving, mixed", Subject::Multiplication("halve-and-add-mixed", 2), "1262 2675"),
    ("kP, 4-NAF, halving, mixed", Subject::Multiplication("halve-and-add-mixed", 4), "1062 2150"),
    ("kP, 5-NAF, halving, affine", Subject::Multiplication("halve-and-add-left", 5), "1046 2200"),
    ("kP, 5-NAF, doubling, mixed", Subject::Multiplication("wnaf", 5), "1477 3375"),
    ("kP + lQ, halving, affine", Subject::Multiplication("interleave-halving", 5), "1431 3100"),
    ("kP + lQ, doubling, mixed", Subject::Multiplication("interleave", 5), "1769 4075"),
];

pub(super) fn table_6(table: &mut Table, stopwatch: &mut Stopwatch) -> Result<()> {
    let today = curves(["B-163", "B-233"])?;
    let fong = [
        on_fongs_arithmetic(&today[0])?,
        on_fongs_arithmetic(&today[1])?,
    ];
    let mut workloads = vec![];
    for (_, subject, _) in &TABLE_6 {
        for curve in fong.iter().chain(&today) {
            workloads.push(match *subject {
                Subject::Operation(primitive) => curve.primitive(primitive),
                Subject::Multiplication(name, w) => curve.timed(plan(curve, name, w)?),
            });
        }
    }
    let timings = stopwatch.time(&mut workloads)?;
    let times: Vec<f64> = timings
        .iter()
        .map(|timing| timing.ns_per_op / 1e3)
        .collect();
    let times = times.as_chunks::<4>().0;
    table.printed(&["B-163 µs", "B-233 µs"]);
    table.measured(&[
        "B-163 µs",
        "B-233 µs",
        "B-163 µs, today's",
        "B-233 µs, today's",
    ]);
    for (((label, _, printed), times), timings) in TABLE_6.iter().zip(times).zip(timings.chunks(4))
    {
        table.row(*label, printed, *times);
        table.rests_on(timings);
    }
    for (label, printed, halving, doubling) in
        [("kP", "29 36", 6..9, 9), ("kP + lQ", "19 24", 10..11, 11)]
    {
        let best = |i: usize| {
            times[halving.clone()]
                .iter()
                .fold(NONE, |best, row| best.min(row[i]))
        };
        let gains = (0..4).map(|i| saving(times[doubling][i], best(i)));
        table.row(format!("{label}, gain of halving in %"), printed, gains);
        table.rests_on(&timings[4 * halving.start..4 * (doubling + 1)]);
    }
    table.note("Printed: a Pentium III at 800 MHz. The gains are those of its conclusions.");
    table.note("The first two columns here run on the paper's arithmetic, with 30 and 39 elements for the solver:");
    for curve in &fong {
        table.note(format!(
            "m = {}: {}.",
            curve.degree(),
            curve.chosen.description(&curve.field)
        ));
    }
    table.note(format!(
        "The last two run on today's: {}.",
        today[0].chosen.description(&today[0].field)
    ));
    Ok(())
}

pub(super) fn division(table: &mut Table, stopwatch: &mut Stopwatch) -> Result<()> {
    let today = BinaryCurve::named("B-163")?;
    let with = |inverter| {
        let (multiplier, inverter) = (Choice::parse("mul-comb-window")?, Choice::parse(inverter)?);
        today.with(&Setup {
            multiplier: Some(multiplier),
            inverter: Some(inverter),
            ..Setup::default()
        })
    };
    let names = [
        "inv-binary",
        "div-binary",
        "inv-euclid",
        "div-euclid",
        "inv-almost-knudsen",
        "div-almost",
    ];
    let curves = names.into_iter().map(with).collect::<Result<Vec<_>>>()?;
    table
        .printed(&["saving %"])
        .measured(&["by inversion", "by division", "saving %"]);
    for (ratio, printed) in [(3, "20"), (7, "less than 12")] {
        let [inverting, dividing] = [&curves[0], &curves[1]].map(|curve| {
            let counts = curve.primitive_counts(Primitive::AffineAdd);
            (counts.multiplications + ratio * (counts.inversions + counts.get(DIVISIONS))) as f64
        });
        let label = format!("M, if V = I = {ratio}M");
        table.row_of(
            label,
            &[printed],
            [inverting, dividing, saving(inverting, dividing)],
        );
    }
    let mut workloads: Vec<_> = curves
        .iter()
        .map(|curve| curve.primitive(Primitive::AffineAdd))
        .collect();
    for (names, pair) in names
        .chunks(2)
        .zip(stopwatch.time(&mut workloads)?.chunks(2))
    {
        let (inverting, dividing) = (pair[0].ns_per_op, pair[1].ns_per_op);
        let label = format!("ns, {} or {}", names[0], names[1]);
        table.row(
            label,
            "-",
            [inverting, dividing, saving(inverting, dividing)],
        );
        table.rests_on(pair);
    }
    table.note("An affine addition on B-163 costs I + 2M, or V + M with a division. The times are on the width-4 comb.");
    table.note("The printed 12% is for an I/M above 7.");
    Ok(())
}

/// A method with its printed stored elements and multiplications, for m = 163 and for m = 233.
#[rustfmt::skip]
const SOLVERS: [&[(&str, &str)]; 2] = [&[
    ("solve-basic", "- -"), ("solve-reduced", "44 -"), ("solve-small-table:37", "37 -"),
    ("solve-small-table:30", "30 2/3"), ("solve-small-table:21", "21 2/3"), ("sqrt-split", "16 1/2"),
    ("mul-comb", "- 2–3"),
], &[
    ("solve-basic", "- -"), ("solve-reduced", "95 -"), ("solve-small-table:43", "43 -"),
    ("solve-small-table:39", "39 1/2"), ("sqrt-split", "- 1/2"), ("sqrt-trinomial", "- 1/8"),
    ("mul-comb", "- 2–3"),
]];

pub(super) fn solvers(table: &mut Table, stopwatch: &mut Stopwatch) -> Result<()> {
    table
        .printed(&["stored", "op/M"])
        .measured(&["stored", "op/M", "ns"]);
    for (curve, rows) in curves(["B-163", "B-233"])?.iter().zip(SOLVERS) {
        let names = ["mul-comb-window"]
            .into_iter()
            .chain(rows.iter().map(|(name, _)| *name));
        let timings = stopwatch.time_some(
            names
                .map(|name| field_method(curve, name))
                .collect::<Result<_>>()?,
        )?;
        for (&(name, printed), timing) in rows.iter().zip(&timings[1..]) {
            let (Choice { method, window }, ns) = (Choice::parse(name)?, timing.ns_per_op);
            let stored = stopwatch
                .mean(curve.field.runs(method, window, 0)?, 1)?
                .get(STORED);
            table.row(
                format!("m = {}, {name}", curve.degree()),
                printed,
                [stored, ns / timings[0].ns_per_op, ns],
            );
            table.rests_on([timing, &timings[0]]);
        }
    }
    table.note("M is the width-4 comb. The paper does not list its 30 exponents; those here include its 21.");
    Ok(())
}
