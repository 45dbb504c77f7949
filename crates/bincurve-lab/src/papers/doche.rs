//! Doche and Sutantyo (2013).

use super::binary::{NONE, at_edge, curves, fastest, note_arithmetic, plan, saving};
use super::table::Table;
use crate::base::clock::{Stopwatch, Timing};
use crate::base::error::Result;
use crate::base::value::Value;
use crate::binary::{Algorithm, Inversions, Plan};
use crate::binary::{BinaryCurve, Primitive, SAMPLES};

/// A method, its window, and the printed #P, I, H, M, S, milliseconds and speed-up.
type Row = (&'static str, u32, &'static str);

#[rustfmt::skip]
const TABLE_1: [[Row; 7]; 3] = [[
    ("ladder", 0, "1 2 0 1402 928 1.102 0"),
    ("wnaf", 5, "8 10 0 1253 1360 1.221 -10.81"),
    ("wnaf-one-inversion", 5, "8 3 0 1312 1368 1.241 -12.66"),
    ("x-jsf", 0, "4 3 2 1181 1229 1.118 -1.51"),
    ("x-jsf2", 0, "8 4 4 1094 1126 1.053 4.43"),
    ("w-w-w", 4, "12 14 3 1043 1108 1.079 2.05"),
    ("w-w-w-one-inversion", 3, "6 5 3 1143 1165 1.083 1.70"),
], [
    ("ladder", 0, "1 2 0 2457 1631 4.289 -0.68"),
    ("wnaf", 5, "8 10 0 2192 2386 4.267 -0.16"),
    ("wnaf-one-inversion", 5, "8 3 0 2251 2394 4.260 0"),
    ("x-jsf", 0, "4 3 2 2061 2153 3.928 7.79"),
    ("x-jsf2", 0, "8 4 4 1885 1962 3.650 14.33"),
    ("w-w-w", 4, "12 14 3 1793 1929 3.667 13.94"),
    ("w-w-w-one-inversion", 4, "12 5 3 1862 1941 3.752 11.94"),
], [
    ("ladder", 0, "1 2 0 3430 2280 10.986 0"),
    ("wnaf", 6, "16 18 0 2961 3269 12.154 -10.64"),
    ("wnaf-one-inversion", 6, "16 3 0 3092 3285 12.464 -13.46"),
    ("x-jsf", 0, "4 3 2 2871 3004 10.153 7.58"),
    ("x-jsf2", 0, "8 4 4 2618 2735 9.014 17.94"),
    ("w-w-w", 5, "24 26 3 2355 2601 8.843 19.51"),
    ("w-w-w-one-inversion", 5, "24 5 3 2532 2625 8.810 19.81"),
]];

/// How many more M and S the method takes if each table with one inversion costs what §4 states.
fn at_the_papers_cost(curve: &BinaryCurve, plan: &Plan) -> [f64; 2] {
    let tables = match plan.algorithm {
        Algorithm::WnafOneInversion => 1.0,
        Algorithm::Www(Inversions::One) => 3.0,
        _ => return [NONE; 2],
    };
    let t = f64::from(1 << (plan.w - 2));
    let (m, s) = if plan.w == 3 {
        (6.0, 4.0)
    } else {
        (11.0 * t - 13.0, 2.0 * t)
    };
    let own = curve.primitive_counts(Primitive::OddMultiples(plan.w));
    [
        tables * (m - own.multiplications as f64),
        tables * (s - own.squarings as f64),
    ]
}

pub(super) fn table_1(table: &mut Table, stopwatch: &mut Stopwatch) -> Result<()> {
    table
        .printed(&["points", "I", "H", "M", "S", "ms", "speed-up %"])
        .measured(&["points", "I", "H", "M", "S", "µs", "speed-up %"])
        .computed(&["M by §4", "S by §4"]);
    let curves = curves(["B-233", "B-409", "B-571"])?;
    for (curve, rows) in curves.iter().zip(&TABLE_1) {
        let compressed = |&(name, w, _): &Row| Ok(plan(curve, name, w)?.compressed());
        let plans = rows.iter().map(compressed).collect::<Result<Vec<Plan>>>()?;
        let timings = stopwatch.time(
            &mut plans
                .iter()
                .map(|plan| curve.timed(*plan))
                .collect::<Vec<_>>(),
        )?;
        let best_without_hints = timings[..3]
            .iter()
            .fold(f64::INFINITY, |best, timing| best.min(timing.ns_per_op));
        for (((name, w, printed), plan), timing) in rows.iter().zip(&plans).zip(&timings) {
            stopwatch.check()?;
            let (counts, ns) = (curve.counted(plan, SAMPLES / 2), timing.ns_per_op);
            let (m, s, [more_m, more_s]) = (
                counts.multiplications,
                counts.squarings,
                at_the_papers_cost(curve, plan),
            );
            let window = if *w == 0 {
                String::new()
            } else {
                format!(", w = {w}")
            };
            let points = plan.stored_points(curve) as f64;
            table.row(
                format!("m = {}, {name}{window}", curve.degree()),
                printed,
                [
                    points,
                    counts.inversions,
                    counts.half_traces,
                    m,
                    s,
                    ns / 1e3,
                    saving(best_without_hints, ns),
                    m + more_m,
                    s + more_s,
                ],
            );
            table.rests_on(timings[..3].iter().chain([timing]));
        }
    }
    table.note("Printed: random curves, with NTL on a Core i7-2620 at 2.7 GHz. Here: B-233, B-409 and B-571.");
    table.note(
        "Every method starts from a compressed point; the paper lists no H for the first three.",
    );
    table.note("The speed-up is over the fastest of those three.");
    table.note("A table of t points with one inversion takes (9t − 9)M + (3t − 2)S here, and 5M + 3S for t = 2.");
    table.note(
        "The columns by §4 charge the paper's (11t − 13)M + 2tS, and 6M + 4S, in their place.",
    );
    note_arithmetic(table, &curves[0]);
    Ok(())
}

/// The times of some methods from a compressed point.
fn compressed(
    curve: &BinaryCurve,
    methods: &[(&str, u32)],
    stopwatch: &mut Stopwatch,
) -> Result<Vec<Timing>> {
    let workloads = methods
        .iter()
        .map(|&(name, w)| Ok(curve.timed(plan(curve, name, w)?.compressed())));
    stopwatch.time(&mut workloads.collect::<Result<Vec<_>>>()?)
}

/// Each method of §3.3, the parameters that are tried, and the paper's verdict against the ladder.
const SHARES: [(&str, &[u32], &str); 3] = [
    ("x-jsf-t", &[1, 2, 3, 4, 5], "-"),
    ("bos-coster", &[8, 12, 16, 24, 32, 48, 64], "slower"),
    ("yao", &[3, 4, 5, 6, 7, 8], "slower"),
];

pub(super) fn shares(table: &mut Table, stopwatch: &mut Stopwatch) -> Result<()> {
    table.printed(&["against the ladder"]).measured(&[
        "best parameter",
        "M",
        "S",
        "µs",
        "speed-up %",
    ]);
    for curve in &curves(["B-233", "B-409"])? {
        for (name, parameters, printed) in SHARES {
            let methods: Vec<_> = parameters
                .iter()
                .map(|&w| (name, w))
                .chain([("ladder", 0)])
                .collect();
            let timings = compressed(curve, &methods, stopwatch)?;
            let (best, ladder) = (
                fastest(&timings[..parameters.len()]),
                &timings[parameters.len()],
            );
            let counts = curve.counted(&plan(curve, name, parameters[best])?, 8);
            let ns = timings[best].ns_per_op;
            let figures = [
                counts.multiplications,
                counts.squarings,
                ns / 1e3,
                saving(ladder.ns_per_op, ns),
            ];
            let parameter = at_edge(parameters[best].into(), best, parameters.len());
            table.row(
                format!("m = {}, {name}", curve.degree()),
                printed,
                [parameter].into_iter().chain(figures.map(Value::from)),
            );
            table.rests_on([&timings[best], ladder]);
        }
    }
    table.note("The parameter is t of the 2^t shares, or the bits in a share. The speed-up is over the ladder.");
    Ok(())
}

pub(super) fn remark_1(table: &mut Table, stopwatch: &mut Stopwatch) -> Result<()> {
    const METHOD: &str = "w-w-w-one-inversion";
    table.printed(&["faster w"]).measured(&[
        "faster w",
        "w = 3, M",
        "w = 4, M",
        "w = 3, µs",
        "w = 4, µs",
    ]);
    for (curve, printed) in curves(["B-163", "B-233", "B-283", "B-409", "B-571"])?
        .iter()
        .zip(["3", "3", "3", "4", "4"])
    {
        let timings = compressed(curve, &[(METHOD, 3), (METHOD, 4)], stopwatch)?;
        let products = |w| Ok(curve.counted(&plan(curve, METHOD, w)?, 8).multiplications);
        let [three, four] = [0, 1].map(|i| timings[i].ns_per_op / 1e3);
        let measured = [
            3.0 + fastest(&timings) as f64,
            products(3)?,
            products(4)?,
            three,
            four,
        ];
        table.row(format!("m = {}", curve.degree()), printed, measured);
        table.rests_on(&timings);
    }
    table.note("The paper found w = 3 faster in the smaller fields, though it counts more, and blames its library's variables.");
    Ok(())
}
