//! Taverne, Faz-Hernández, Aranha, Rodríguez-Henríquez, Hankerson and López (2011).
//!
//! Tables 7 to 10 repeat Tables 2 to 5 on Sandy Bridge, and appear as further columns of them.

use super::{NONE, curves, field_method, note_arithmetic, plan, time};
use crate::binary::mul::{Input, Plan};
use crate::binary::{BinaryCurve, Primitive};
use crate::clock::{Stopwatch, Workload, rotating};
use crate::error::Result;
use crate::recode;
use crate::table::{Table, Value};

const MACHINES: &str =
    "Printed: Westmere at 3.3 GHz (W) and Sandy Bridge at 3.4 GHz (SB), with two compilers.";
const CLOCK: &str =
    "Cycles here are time over the length of a cycle, calibrated in the same rounds.";

/// The printed costs for ω = 3, 4 and 5.
type Costs = (
    &'static str,
    &'static str,
    fn(u32) -> Primitive,
    [&'static str; 3],
);

#[rustfmt::skip]
const COSTS: [Costs; 4] = [
    ("Algorithm 4, precomputation", "B-233", Primitive::OddMultiples, ["14M + 11S + 1I", "38M + 15S + 1I", ""]),
    ("Algorithm 4, postcomputation", "B-233", Primitive::WeighOdd, ["43M + 26S", "116M + 79S", ""]),
    ("Algorithm 5, precomputation", "K-233", Primitive::TauTable, ["2M + 3S + 1I", "9M + 9S + 1I", "23M + 19S + 2I"]),
    ("Algorithm 6, postcomputation", "K-233", Primitive::WeighTau, ["26M + 13S", "79M + 45S", "200M + 117S"]),
];

const SPLITS: [(&str, &str, [f64; 3]); 4] = [
    ("B-233", "parallel-double-halve", [128., 132., NONE]),
    ("B-409", "parallel-double-halve", [242., 240., NONE]),
    ("K-233", "parallel-tau-inverse", [131., 135., 136.]),
    ("K-409", "parallel-tau-inverse", [207., 210., 213.]),
];

pub(super) fn table_1(table: &mut Table, stopwatch: &mut Stopwatch) -> Result<()> {
    let titles = ["ω = 3", "ω = 4", "ω = 5"];
    table.printed(&titles).measured(&titles);
    for (label, curve, primitive, printed) in COSTS {
        let curve = BinaryCurve::named(curve)?;
        let cost = |w| {
            let mut counts = curve.primitive_counts(primitive(w));
            counts.other.clear();
            Value::from(counts.to_string())
        };
        let printed = printed.map(|cost| {
            if cost.is_empty() {
                Value::Blank
            } else {
                cost.to_owned().into()
            }
        });
        table.row(label, [printed, [3, 4, 5].map(cost)].concat());
    }
    for (name, method, printed) in SPLITS {
        let curve = BinaryCurve::named(name)?;
        let mut best = |w| {
            let (plan, m) = (plan(&curve, method, w)?, curve.degree());
            let plans: Vec<Plan> = (40..=80)
                .step_by(4)
                .map(|percent| plan.split_at(&curve, m * percent / 100))
                .collect();
            let timings = stopwatch.time(
                &mut plans
                    .iter()
                    .map(|plan| curve.timed(*plan))
                    .collect::<Vec<_>>(),
            );
            let fastest = plans
                .iter()
                .zip(timings)
                .min_by(|a, b| a.1.ns_per_op.total_cmp(&b.1.ns_per_op));
            Ok(fastest.map_or(NONE, |(plan, _)| plan.split as f64))
        };
        table.row(
            format!("best n, {name}, {method}"),
            [printed, [best(3)?, best(4)?, best(5)?]].concat(),
        );
    }
    table.note(
        "n digits go to halving, or to τ and not τ⁻¹. Here it is the fastest in steps of 4% of m,",
    );
    table.note("which means something only while two cores are free.");
    Ok(())
}

#[derive(Clone, Copy)]
enum Subject {
    Operation(Primitive),
    VectorComb,
    Tnaf(u32),
    Naf(u32),
    /// The multiplication by a power of two that this method starts with.
    Scaling(&'static str),
}

/// Westmere with GCC and ICC, then Sandy Bridge with each.
type Cycles = [f64; 4];
const GAP: Cycles = [NONE; 4];

#[rustfmt::skip]
const TABLE_2: [(&str, Subject, [Cycles; 3]); 14] = [
    ("multiplication", Subject::Operation(Primitive::Mul),
        [[128., 128., 100., 100.], [161., 159., 130., 126.], [345., 348., 270., 273.]]),
    ("López–Dahab multiplication", Subject::VectorComb,
        [[256., 367., 210., 320.], [338., 429., 276., 398.], [637., 761., 491., 660.]]),
    ("square root", Subject::Operation(Primitive::Sqrt),
        [[67., 60., 63., 56.], [155., 144., 127., 131.], [59., 56., 52., 49.]]),
    ("squaring", Subject::Operation(Primitive::Sqr),
        [[30., 35., 22., 24.], [56., 59., 57., 47.], [44., 49., 35., 34.]]),
    ("half-trace", Subject::Operation(Primitive::HalfTrace),
        [[167., 150., 142., 129.], [219., 212., 156., 148.], [322., 320., 254., 242.]]),
    ("multi-squaring", Subject::Operation(Primitive::MultiSqr),
        [[191., 184., 133., 112.], [195., 209., 141., 120.], [460., 475., 419., 392.]]),
    ("inversion", Subject::Operation(Primitive::Invert),
        [[2951., 2914., 2215., 2110.], [3710., 3878., 3202., 3058.], [9241., 9350., 7256., 7858.]]),
    ("3-τNAF", Subject::Tnaf(3), [[NONE, NONE, 6933., 9572.], GAP, [NONE, NONE, 16353., 20272.]]),
    ("4-τNAF", Subject::Tnaf(4), [[9074., 11249., 6550., 9266.], GAP, [23783., 26633., 15722., 19758.]]),
    ("5-τNAF", Subject::Tnaf(5), [[NONE, NONE, 6351., 9033.], GAP, [NONE, NONE, 15221., 19363.]]),
    ("3-NAF", Subject::Naf(3), [[5088., 5059., 2859., 3245.], GAP, [13329., 14373., 9151., 9165.]]),
    ("4-NAF", Subject::Naf(4), [[4280., 4198., 2402., 2714.], GAP, [11406., 12128., 7793., 7803.]]),
    ("recoding for halving", Subject::Scaling("halve-and-add"),
        [[1543., 1509., 1454., 1465.], GAP, [3382., 3087., 2765., 2954.]]),
    ("recoding for two cores", Subject::Scaling("parallel-double-halve"),
        [[999., 1043., 951., 1011.], GAP, [2272., 2188., 1839., 1987.]]),
];

#[rustfmt::skip]
const TABLE_3: [(&str, Subject, [Cycles; 3]); 5] = [
    ("doubling", Subject::Operation(Primitive::Double),
        [[690., 710., 540., 540.], GAP, [1641., 1655., 1283., 1291.]]),
    ("addition, Kim–Kim mixed", Subject::Operation(Primitive::AddKimKim),
        [[1194., 1171., 953., 932.], GAP, [2987., 3000., 2362., 2352.]]),
    ("addition, López–Dahab mixed", Subject::Operation(Primitive::AddMixed),
        [[1243., 1233., 959., 953.], GAP, [3072., 3079., 2395., 2413.]]),
    ("addition, general", Subject::Operation(Primitive::AddGeneral),
        [[1954., 1961., 1530., 1517.], GAP, [4893., 4922., 3822., 3848.]]),
    ("halving", Subject::Operation(Primitive::Halve),
        [[439., 417., 391., 387.], GAP, [894., 878., 755., 707.]]),
];

fn workload(curve: &BinaryCurve, subject: Subject) -> Result<Option<Workload<'_>>> {
    let scalars = || {
        curve
            .samples()
            .iter()
            .map(|sample: &Input| sample.scalars[0])
            .collect()
    };
    Ok(Some(match subject {
        Subject::Operation(primitive) => curve.primitive(primitive),
        Subject::VectorComb => return field_method(curve, "mul-comb-vector"),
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
    rows: &[(&str, Subject, [Cycles; 3])],
) -> Result<()> {
    table
        .printed(&["W gcc", "W icc", "SB gcc", "SB icc", "W op/M", "SB op/M"])
        .measured(&["cycles", "op/M"]);
    let curves = curves(names)?;
    for (i, curve) in curves.iter().enumerate() {
        let rows: Vec<_> = rows
            .iter()
            .filter(|(.., printed)| !printed[i][3].is_nan())
            .collect();
        let subjects = [Subject::Operation(Primitive::Mul)].into_iter().chain(
            rows.iter()
                .skip_while(|row| row.0 == TABLE_2[0].0)
                .map(|row| row.1),
        );
        let timings = time(
            stopwatch,
            subjects
                .map(|subject| workload(curve, subject))
                .collect::<Result<_>>()?,
        );
        let unit = TABLE_2[0].2[i];
        for ((label, _, printed), timing) in rows.iter().zip(&timings[timings.len() - rows.len()..])
        {
            let (printed, cycles) = (printed[i], timing.cycles);
            let rest = [
                printed[1] / unit[1],
                printed[3] / unit[3],
                cycles,
                cycles / timings[0].cycles,
            ];
            table.row(
                format!("m = {}, {label}", curve.degree()),
                [printed, rest].concat(),
            );
        }
    }
    table.note(MACHINES);
    table.note(CLOCK);
    table.note("The inputs of successive operations are independent, so these are throughputs.");
    note_arithmetic(table, &curves[0]);
    Ok(())
}

pub(super) fn table_2(table: &mut Table, stopwatch: &mut Stopwatch) -> Result<()> {
    operations(table, stopwatch, ["K-233", "curve2251", "K-409"], &TABLE_2)
}

pub(super) fn table_3(table: &mut Table, stopwatch: &mut Stopwatch) -> Result<()> {
    operations(table, stopwatch, ["B-233", "curve2251", "B-409"], &TABLE_3)
}

/// A method, its window, and thousands of cycles on each of the table's curves.
type Multiplication<const N: usize> = (&'static str, u32, [Cycles; N]);

#[rustfmt::skip]
const TABLE_4: [Multiplication<3>; 7] = [
    ("wnaf-one-inversion", 3, [[240., 238., 189., 185.], [984., 989., 771., 768.], GAP]),
    ("halve-and-add", 3, [[196., 192., 165., 163.], [755., 756., 596., 610.], GAP]),
    ("parallel-double-halve", 3, [[122., 118., 102., 102.], [465., 466., 364., 373.], GAP]),
    ("wnaf-one-inversion", 4, [[231., 229., 182., 178.], [941., 944., 738., 738.], GAP]),
    ("halve-and-add", 4, [[188., 182., 160., 157.], [706., 705., 557., 574.], GAP]),
    ("parallel-double-halve", 4, [[122., 116., 102., 100.], [444., 445., 349., 358.], GAP]),
    ("ladder-short-b", 0, [GAP, GAP, [296., 282., 245., 225.]]),
];

#[rustfmt::skip]
const TABLE_5: [Multiplication<2>; 12] = [
    ("tnaf", 3, [[111., 110., 83.8, 84.0], [413., 416., 325.9, 325.5]]),
    ("tnaf-right", 3, [[98., 98., 75.0, 74.9], [381., 389., 299.8, 301.5]]),
    ("parallel-tau-tau", 3, [[73., 74., 59.5, 58.6], [248., 248., 195.0, 191.6]]),
    ("parallel-tau-inverse", 3, [[80., 78., 64.6, 63.3], [253., 248., 196.3, 194.5]]),
    ("tnaf", 4, [[97., 95., 72.9, 73.1], [353., 355., 277.0, 277.1]]),
    ("tnaf-right", 4, [[90., 89., 69.3, 67.8], [332., 339., 261.5, 262.4]]),
    ("parallel-tau-tau", 4, [[68., 65., 53.3, 50.8], [216., 214., 167.5, 165.2]]),
    ("parallel-tau-inverse", 4, [[73., 69., 57.9, 55.7], [218., 214., 168.2, 166.3]]),
    ("tnaf", 5, [[92., 90., 69.4, 69.9], [326., 328., 255.6, 256.2]]),
    ("tnaf-right", 5, [[95., 93., 73.0, 72.4], [321., 332., 255.7, 257.1]]),
    ("parallel-tau-tau", 5, [[63., 58., 48.2, 46.5], [197., 191., 154.1, 148.8]]),
    ("parallel-tau-inverse", 5, [[68., 63., 54.9, 51.0], [197., 194., 154.0, 150.3]]),
];

fn multiplications<const N: usize>(
    table: &mut Table,
    stopwatch: &mut Stopwatch,
    names: [&str; N],
    rows: &[Multiplication<N>],
) -> Result<()> {
    table
        .printed(&["W gcc", "W icc", "SB gcc", "SB icc"])
        .measured(&["kcycles", "of best SB", "µs"]);
    let curves = curves(names)?;
    for (i, (curve, name)) in curves.iter().zip(names).enumerate() {
        let rows: Vec<_> = rows
            .iter()
            .filter(|(.., printed)| !printed[i][3].is_nan())
            .collect();
        let workloads = rows
            .iter()
            .map(|(method, w, _)| Ok(curve.timed(plan(curve, method, *w)?)));
        let timings = stopwatch.time(&mut workloads.collect::<Result<Vec<_>>>()?);
        for ((method, w, printed), timing) in rows.into_iter().zip(timings) {
            let (printed, thousands) = (printed[i], timing.cycles / 1e3);
            let window = if *w == 0 {
                String::new()
            } else {
                format!(", ω = {w}")
            };
            let measured = [
                thousands,
                thousands / printed[2].min(printed[3]),
                timing.ns_per_op / 1e3,
            ];
            table.row(
                format!("{name}, {method}{window}"),
                [&printed[..], &measured].concat(),
            );
        }
    }
    table.note(format!("{MACHINES} In thousands of cycles."));
    table.note(format!("{CLOCK} They include recoding,"));
    table.note("tables and the affine result. The parallel methods need two free cores.");
    note_arithmetic(table, &curves[0]);
    Ok(())
}

pub(super) fn table_4(table: &mut Table, stopwatch: &mut Stopwatch) -> Result<()> {
    multiplications(table, stopwatch, ["B-233", "B-409", "CURVE2251"], &TABLE_4)
}

pub(super) fn table_5(table: &mut Table, stopwatch: &mut Stopwatch) -> Result<()> {
    multiplications(table, stopwatch, ["K-233", "K-409"], &TABLE_5)
}
