//! Taverne and others (2011): single field and point operations.

use super::binary::{at_edge, curves, field_method, note_arithmetic, plan};
use super::table::Table;
use super::taverne::{CLOCK, GAP, MACHINES};
use crate::base::clock::{Stopwatch, Workload, rotating};
use crate::base::error::Result;
use crate::base::method::Method;
use crate::base::value::Value;
use crate::binary::{BinaryCurve, Primitive};
use crate::family::AnyField;
use crate::recode;

#[derive(Clone, Copy)]
enum Subject {
    Operation(Primitive),
    Method(&'static str),
    Tnaf(u32),
    Naf(u32),
    /// The multiplication by a power of two that this method starts with.
    Scaling(&'static str),
}

const UNPRINTED: &str = "- - - - - -";

/// For each field: cycles on Westmere with GCC and ICC, on Sandy Bridge with each, and op/M on each.
#[rustfmt::skip]
const TABLE_2: [(&str, Subject, [&str; 3]); 15] = [
    ("multiplication", Subject::Operation(Primitive::Mul),
        ["128 128 100 100 1.00 1.00", "161 159 130 126 1.00 1.00", "345 348 270 273 1.00 1.00"]),
    ("López–Dahab multiplication", Subject::Method("mul-comb-vector"),
        ["256 367 210 320 2.87 3.20", "338 429 276 398 2.70 3.16", "637 761 491 660 2.19 2.42"]),
    ("square root", Subject::Operation(Primitive::Sqrt),
        ["67 60 63 56 0.47 0.56", "155 144 127 131 0.91 1.04", "59 56 52 49 0.16 0.18"]),
    ("squaring", Subject::Operation(Primitive::Sqr),
        ["30 35 22 24 0.27 0.24", "56 59 57 47 0.37 0.37", "44 49 35 34 0.14 0.12"]),
    ("half-trace", Subject::Operation(Primitive::HalfTrace),
        ["167 150 142 129 1.17 1.29", "219 212 156 148 1.33 1.17", "322 320 254 242 0.92 0.88"]),
    ("half-trace by Algorithm 1", Subject::Method("solve-taverne"), [UNPRINTED; 3]),
    ("multi-squaring", Subject::Operation(Primitive::MultiSqr),
        ["191 184 133 112 1.44 1.12", "195 209 141 120 1.31 0.95", "460 475 419 392 1.36 1.43"]),
    ("inversion", Subject::Operation(Primitive::Invert),
        ["2951 2914 2215 2110 22.77 21.10", "3710 3878 3202 3058 24.39 24.27", "9241 9350 7256 7858 26.87 28.78"]),
    ("3-τNAF", Subject::Tnaf(3),
        ["- - 6933 9572 - 95.72", GAP, "- - 16353 20272 - 74.26"]),
    ("4-τNAF", Subject::Tnaf(4),
        ["9074 11249 6550 9266 87.88 92.66", GAP, "23783 26633 15722 19758 76.53 72.37"]),
    ("5-τNAF", Subject::Tnaf(5),
        ["- - 6351 9033 - 90.33", GAP, "- - 15221 19363 - 70.93"]),
    ("3-NAF", Subject::Naf(3),
        ["5088 5059 2859 3245 39.52 32.45", GAP, "13329 14373 9151 9165 41.30 33.57"]),
    ("4-NAF", Subject::Naf(4),
        ["4280 4198 2402 2714 32.80 27.14", GAP, "11406 12128 7793 7803 34.85 25.58"]),
    ("recoding for halving", Subject::Scaling("halve-and-add"),
        ["1543 1509 1454 1465 11.79 14.65", GAP, "3382 3087 2765 2954 8.87 10.82"]),
    ("recoding for two cores", Subject::Scaling("parallel-double-halve"),
        ["999 1043 951 1011 8.15 10.11", GAP, "2272 2188 1839 1987 6.29 7.28"]),
];

#[rustfmt::skip]
const TABLE_3: [(&str, Subject, [&str; 3]); 6] = [
    ("doubling", Subject::Operation(Primitive::Double),
        ["690 710 540 540 5.55 5.40", GAP, "1641 1655 1283 1291 4.76 4.73"]),
    ("doubling, two products by b", Subject::Operation(Primitive::DoubleByConstants), [UNPRINTED, GAP, UNPRINTED]),
    ("addition, mixed, two reductions fewer", Subject::Operation(Primitive::AddMerged),
        ["1194 1171 953 932 9.15 9.32", GAP, "2987 3000 2362 2352 8.62 8.62"]),
    ("addition, López–Dahab mixed", Subject::Operation(Primitive::AddMixed),
        ["1243 1233 959 953 9.63 9.53", GAP, "3072 3079 2395 2413 8.85 8.84"]),
    ("addition, general", Subject::Operation(Primitive::AddGeneral),
        ["1954 1961 1530 1517 15.32 15.17", GAP, "4893 4922 3822 3848 14.14 14.10"]),
    ("halving", Subject::Operation(Primitive::Halve),
        ["439 417 391 387 3.26 3.87", GAP, "894 878 755 707 2.52 2.58"]),
];

fn workload(curve: &BinaryCurve, subject: Subject) -> Result<Option<Workload<'_>>> {
    let scalars = || curve.scalars().to_vec();
    Ok(Some(match subject {
        Subject::Operation(primitive) => curve.primitive(primitive),
        Subject::Method(name) => return field_method(curve, name),
        Subject::Tnaf(w) => rotating(scalars(), move |k| curve.tau().recode(k, w)),
        Subject::Naf(w) => rotating(scalars(), move |k| recode::wnaf(k, w)),
        Subject::Scaling(method) => {
            let plan = plan(curve, method, 4)?;
            rotating(scalars(), move |k| plan.scaled(curve, k))
        }
    }))
}

/// Rows of cycles, each also as a multiple of one multiplication.
fn operations(
    table: &mut Table,
    stopwatch: &mut Stopwatch,
    names: [&str; 3],
    rows: &[(&str, Subject, [&str; 3])],
) -> Result<()> {
    table
        .printed(&["W gcc", "W icc", "SB gcc", "SB icc", "W op/M", "SB op/M"])
        .measured(&["cycles", "op/M"]);
    let curves = curves(names)?;
    for (i, curve) in curves.iter().enumerate() {
        let rows: Vec<_> = rows
            .iter()
            .filter(|(.., printed)| printed[i] != GAP)
            .collect();
        let others = rows
            .iter()
            .skip_while(|row| row.0 == TABLE_2[0].0)
            .map(|row| row.1);
        let subjects = [Subject::Operation(Primitive::Mul)]
            .into_iter()
            .chain(others);
        let timings = stopwatch.time_some(
            subjects
                .map(|subject| workload(curve, subject))
                .collect::<Result<_>>()?,
        )?;
        for ((label, _, printed), timing) in rows.iter().zip(&timings[timings.len() - rows.len()..])
        {
            let measured = [timing.cycles, timing.cycles / timings[0].cycles];
            table.row(
                format!("m = {}, {label}", curve.degree()),
                printed[i],
                measured,
            );
            table.rests_on([timing, &timings[0]]);
        }
    }
    table.note(MACHINES);
    table.note(CLOCK);
    table.note("The inputs of successive operations are independent, so these are throughputs.");
    note_arithmetic(table, &curves[0]);
    Ok(())
}

pub(super) fn table_2(table: &mut Table, stopwatch: &mut Stopwatch) -> Result<()> {
    operations(table, stopwatch, ["K-233", "curve2251", "K-409"], &TABLE_2)?;
    table.note("The printed half-trace is by Algorithm 1. The one beside it here looks up whole bytes, as the point methods do.");
    table.note("The printed op/M of the 4-NAF for m = 409 on Sandy Bridge is a misprint of 28.58.");
    Ok(())
}

pub(super) fn table_3(table: &mut Table, stopwatch: &mut Stopwatch) -> Result<()> {
    operations(table, stopwatch, ["B-233", "curve2251", "B-409"], &TABLE_3)?;
    table.note("The paper's addition with two reductions fewer is Kim and Kim's, whose formula it does not give. The one");
    table.note("here is not theirs: it is madd-2005-dl of the Explicit-Formulas Database, merged to the same cost.");
    table.note("The doubling with two products by b is derived here, to the cost that the paper gives for theirs.");
    Ok(())
}

pub(super) fn squarings(table: &mut Table, stopwatch: &mut Stopwatch) -> Result<()> {
    const LONGEST: usize = 64;
    table.printed(&["threshold k", "M in an inversion"]);
    table.measured(&[
        "threshold k",
        "M in an inversion",
        "multi-squaring ns",
        "squaring ns",
    ]);
    let curves = curves(["K-233", "curve2251", "K-409"])?;
    for (curve, printed) in curves.iter().zip(["6 10", "- 10", "10 11"]) {
        let runs = (1..=LONGEST).map(Primitive::Squarings);
        let mut workloads: Vec<_> = [Primitive::MultiSqr]
            .into_iter()
            .chain(runs)
            .map(|p| curve.primitive(p))
            .collect();
        let timings = stopwatch.time(&mut workloads)?;
        let ns: Vec<f64> = timings.iter().map(|timing| timing.ns_per_op).collect();
        let threshold = (1..=LONGEST).find(|&k| ns[k..].iter().all(|&run| run > ns[0]));
        let inversion = stopwatch.mean(
            curve.field.runs(Method::named("inv-itoh-tsujii")?, 0, 0)?,
            1,
        )?;
        let k = threshold.unwrap_or(LONGEST);
        let figures = [
            inversion.multiplications,
            ns[0],
            ns[LONGEST] / LONGEST as f64,
        ]
        .map(Value::from);
        table.row(
            format!("m = {}", curve.degree()),
            printed,
            [at_edge(k as f64, k - 1, LONGEST)]
                .into_iter()
                .chain(figures),
        );
        table.rests_on([&timings[0], &timings[k]]);
    }
    table.note(format!("From the threshold on, one look-up is faster than k squarings in a row. Runs of up to {LONGEST} are tried."));
    note_arithmetic(table, &curves[0]);
    Ok(())
}

pub(super) fn multipliers(table: &mut Table, stopwatch: &mut Stopwatch) -> Result<()> {
    const ROWS: [(&str, &str); 3] = [
        ("mul-clmul", "fastest"),
        ("mul-clmul-terms", "slower"),
        ("mul-clmul-toom", "slower"),
    ];
    table
        .printed(&["verdict"])
        .measured(&["carry-less products", "cycles"]);
    for curve in &curves(["K-233", "curve2251", "K-409"])? {
        let workloads = ROWS.iter().map(|(name, _)| field_method(curve, name));
        for ((name, printed), timing) in ROWS
            .into_iter()
            .zip(stopwatch.time_some(workloads.collect::<Result<_>>()?)?)
        {
            let counts = curve
                .field
                .runs(Method::named(name)?, 0, 0)
                .ok()
                .and_then(|mut runs| runs.next());
            let products =
                counts.map_or(f64::NAN, |counts| counts.get("carry_less_products") as f64);
            table.row(
                format!("m = {}, {name}", curve.degree()),
                printed,
                [products, timing.cycles],
            );
            table.rests_on([&timing]);
        }
    }
    table.note("The paper gives neither formulas nor times for the two that it rejects. Each time includes a call and the same reduction.");
    Ok(())
}
