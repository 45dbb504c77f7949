//! Taverne, Faz-Hernández, Aranha, Rodríguez-Henríquez, Hankerson and López (2011).
//!
//! Tables 7 to 10 repeat Tables 2 to 5 on Sandy Bridge, and appear as further columns of them.

use super::binary::{NONE, at_edge, curves, fastest, note_arithmetic, plan};
use super::table::Table;
use crate::base::clock::Stopwatch;
use crate::base::error::Result;
use crate::binary::Plan;
use crate::binary::{BinaryCurve, Primitive};
use crate::facade::Curve;
use crate::family::Choice;

/// Where the paper has no row for a curve.
pub(super) const GAP: &str = "";
pub(super) const MACHINES: &str =
    "Printed: Westmere at 3.3 GHz (W) and Sandy Bridge at 3.4 GHz (SB), with two compilers.";
pub(super) const CLOCK: &str =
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
    ("Algorithm 4, precomputation", "B-233", Primitive::OddMultiples, ["14M + 11S + I", "38M + 15S + I", "-"]),
    ("Algorithm 4, postcomputation", "B-233", Primitive::WeighOdd, ["43M + 26S", "116M + 79S", "-"]),
    ("Algorithm 5, precomputation", "K-233", Primitive::TauTable, ["2M + 3S + I", "9M + 9S + I", "23M + 19S + 2I"]),
    ("Algorithm 6, postcomputation", "K-233", Primitive::WeighTau, ["26M + 13S", "79M + 45S", "200M + 117S"]),
];

const SPLITS: [(&str, &str, &str); 4] = [
    ("B-233", "parallel-double-halve", "128 132 -"),
    ("B-409", "parallel-double-halve", "242 240 -"),
    ("K-233", "parallel-tau-inverse", "131 135 136"),
    ("K-409", "parallel-tau-inverse", "207 210 213"),
];

pub(super) fn table_1(table: &mut Table, stopwatch: &mut Stopwatch) -> Result<()> {
    let titles = ["ω = 3", "ω = 4", "ω = 5"];
    table.printed(&titles).measured(&titles);
    for (label, curve, primitive, printed) in COSTS {
        let curve = BinaryCurve::named(curve)?;
        let cost = |w| {
            let mut counts = curve.primitive_counts(primitive(w));
            counts.other.clear();
            counts.to_string()
        };
        table.row_of(label, &printed, [3, 4, 5].map(cost));
    }
    for (name, method, printed) in SPLITS {
        let curve = BinaryCurve::named(name)?;
        let (mut cells, mut winners) = (vec![], vec![]);
        for w in 3..=5 {
            let (plan, m) = (plan(&curve, method, w)?, curve.degree());
            let plans: Vec<Plan> = (5..=95)
                .step_by(5)
                .map(|percent| plan.split_at(&curve, m * percent / 100))
                .collect();
            let timings = stopwatch.time(
                &mut plans
                    .iter()
                    .map(|plan| curve.timed(*plan))
                    .collect::<Vec<_>>(),
            )?;
            let best = fastest(&timings);
            cells.push(at_edge(plans[best].split as f64, best, plans.len()));
            winners.push(timings[best]);
        }
        table.row(format!("best n, {name}, {method}"), printed, cells);
        table.rests_on(&winners);
    }
    table.note("The paper gives no formulas for Algorithm 4's costs, so those here are of others: the odd multiples with");
    table.note(
        "one inversion of `wnaf-one-inversion`, and Knuth's running sums with general additions.",
    );
    table.note(
        "n digits go to halving, or to τ and not τ⁻¹. Here it is the fastest from 5% to 95% of m in steps of 5%,",
    );
    table.note("which means something only while two cores are free. `--split` sets it.");
    Ok(())
}

/// A method, its window, and thousands of cycles on each of the table's curves.
type Multiplication<const N: usize> = (&'static str, u32, [&'static str; N]);

#[rustfmt::skip]
const TABLE_4: [Multiplication<3>; 7] = [
    ("wnaf-one-inversion", 3, ["240 238 189 185", "984 989 771 768", GAP]),
    ("halve-and-add", 3, ["196 192 165 163", "755 756 596 610", GAP]),
    ("parallel-double-halve", 3, ["122 118 102 102", "465 466 364 373", GAP]),
    ("wnaf-one-inversion", 4, ["231 229 182 178", "941 944 738 738", GAP]),
    ("halve-and-add", 4, ["188 182 160 157", "706 705 557 574", GAP]),
    ("parallel-double-halve", 4, ["122 116 102 100", "444 445 349 358", GAP]),
    ("ladder-short-b", 0, [GAP, GAP, "296 282 245 225"]),
];

#[rustfmt::skip]
const TABLE_5: [Multiplication<2>; 12] = [
    ("tnaf", 3, ["111 110 83.8 84.0", "413 416 325.9 325.5"]),
    ("tnaf-right", 3, ["98 98 75.0 74.9", "381 389 299.8 301.5"]),
    ("parallel-tau-tau", 3, ["73 74 59.5 58.6", "248 248 195.0 191.6"]),
    ("parallel-tau-inverse", 3, ["80 78 64.6 63.3", "253 248 196.3 194.5"]),
    ("tnaf", 4, ["97 95 72.9 73.1", "353 355 277.0 277.1"]),
    ("tnaf-right", 4, ["90 89 69.3 67.8", "332 339 261.5 262.4"]),
    ("parallel-tau-tau", 4, ["68 65 53.3 50.8", "216 214 167.5 165.2"]),
    ("parallel-tau-inverse", 4, ["73 69 57.9 55.7", "218 214 168.2 166.3"]),
    ("tnaf", 5, ["92 90 69.4 69.9", "326 328 255.6 256.2"]),
    ("tnaf-right", 5, ["95 93 73.0 72.4", "321 332 255.7 257.1"]),
    ("parallel-tau-tau", 5, ["63 58 48.2 46.5", "197 191 154.1 148.8"]),
    ("parallel-tau-inverse", 5, ["68 63 54.9 51.0", "197 194 154.0 150.3"]),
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
            .filter(|(.., printed)| printed[i] != GAP)
            .collect();
        let workloads = rows
            .iter()
            .map(|(method, w, _)| Ok(curve.timed(plan(curve, method, *w)?)));
        let timings = stopwatch.time(&mut workloads.collect::<Result<Vec<_>>>()?)?;
        for ((method, w, printed), timing) in rows.into_iter().zip(timings) {
            let (printed, thousands) = (printed[i], timing.cycles / 1e3);
            let window = if *w == 0 {
                String::new()
            } else {
                format!(", ω = {w}")
            };
            let measured = [
                thousands,
                thousands
                    / printed
                        .split(' ')
                        .skip(2)
                        .flat_map(str::parse)
                        .fold(NONE, f64::min),
                timing.ns_per_op / 1e3,
            ];
            table.row(format!("{name}, {method}{window}"), printed, measured);
            table.rests_on([&timing]);
        }
    }
    table.note(format!("{MACHINES} In thousands of cycles."));
    table.note(format!("{CLOCK} They include recoding,"));
    table.note("tables and the affine result. The parallel methods need two free cores, and split at their defaults.");
    note_arithmetic(table, &curves[0]);
    Ok(())
}

pub(super) fn table_4(table: &mut Table, stopwatch: &mut Stopwatch) -> Result<()> {
    multiplications(table, stopwatch, ["B-233", "B-409", "CURVE2251"], &TABLE_4)
}

pub(super) fn table_5(table: &mut Table, stopwatch: &mut Stopwatch) -> Result<()> {
    multiplications(table, stopwatch, ["K-233", "K-409"], &TABLE_5)
}

/// The question that the paper closes with.
pub(super) fn k_283(table: &mut Table, stopwatch: &mut Stopwatch) -> Result<()> {
    const ROWS: [(&str, &str, &str); 7] = [
        ("K-233", "tnaf-right:4", "67.8"),
        ("K-283", "tnaf:5", "-"),
        ("K-283", "tnaf-right:4", "-"),
        ("K-283", "tnaf-lambda:4", "-"),
        ("K-283", "parallel-tau-tau:5", "-"),
        ("K-283", "parallel-tau-many:4", "-"),
        ("P-224", "oef-window:4", "-"),
    ];
    table.printed(&["kcycles"]).measured(&["kcycles", "µs"]);
    let curves = ROWS
        .iter()
        .map(|(name, ..)| Curve::named(name))
        .collect::<Result<Vec<_>>>()?;
    let workloads = curves.iter().zip(ROWS).map(|(curve, (_, method, _))| {
        let Choice { method, window } = Choice::parse(method)?;
        curve.inner.workload(method, window)
    });
    let timings = stopwatch.time(&mut workloads.collect::<Result<Vec<_>>>()?)?;
    for ((name, method, printed), timing) in ROWS.into_iter().zip(timings) {
        table.row(
            format!("{name}, {method}"),
            printed,
            [timing.cycles / 1e3, timing.ns_per_op / 1e3],
        );
        table.rests_on([&timing]);
    }
    table.row(
        "GLS curve over a prime field, 4-dimensional GLV",
        "122",
        [NONE; 2],
    );
    table.note("The paper asks whether K-283 can match the best curve over a prime field, whose record it gives. Both printed");
    table.note(
        "figures are for Sandy Bridge. P-224, the lab's largest such curve, is weaker than K-283.",
    );
    Ok(())
}

/// The curve and the design, and the printed security, microseconds and Mbit/s.
#[rustfmt::skip]
const FPGAS: [(&str, &str); 5] = [
    ("K-163, Järvinen and Skyttä, Stratix II, 23346 ALMs", "80 28.95 5.63"),
    ("K-163, Järvinen and Skyttä, Stratix II, 13472 ALMs", "80 20.28 8.04"),
    ("K-163, Järvinen and Skyttä, Stratix II, 26148 ALMs", "80 4.91 33.20"),
    ("K-163, Lutz and Hasan, Virtex E, 10017 LUTs", "80 75.00 2.17"),
    ("K-233, Ahmadi and others, Virtex 2, 15916 slices", "112 7.22 32.27"),
];

/// The curve, the paper's fastest method on it with its window, and the same figures.
const SOFTWARE: [(&str, &str, u32, &str); 3] = [
    ("K-233", "parallel-tau-tau", 5, "112 17.50 13.32"),
    ("CURVE2251", "ladder-short-b", 0, "128 79.40 3.16"),
    ("K-409", "parallel-tau-tau", 5, "192 57.37 7.13"),
];

pub(super) fn table_6(table: &mut Table, stopwatch: &mut Stopwatch) -> Result<()> {
    table
        .printed(&["security", "µs", "Mbit/s"])
        .measured(&["µs", "Mbit/s"]);
    for (design, printed) in FPGAS {
        table.row(design, printed, [NONE; 2]);
    }
    let curves = curves(SOFTWARE.map(|(name, ..)| name))?;
    let rows = || curves.iter().zip(SOFTWARE);
    let workloads =
        rows().map(|(curve, (_, method, w, _))| Ok(curve.timed(plan(curve, method, w)?)));
    let timings = stopwatch.time(&mut workloads.collect::<Result<Vec<_>>>()?)?;
    for ((curve, (name, method, _, printed)), timing) in rows().zip(timings) {
        let microseconds = timing.ns_per_op / 1e3;
        table.row(
            format!("{name}, {method}"),
            printed,
            [microseconds, curve.degree() as f64 / microseconds],
        );
        table.rests_on([&timing]);
    }
    table.note("Mbit/s is m over the time. The FPGA rows are other authors' hardware, and cannot be measured here.");
    table.note("Ahmadi's leaves out the recoding. The software is printed for Westmere, on two cores but for CURVE2251.");
    table.note("The printed 79.40 µs disagrees with Table 4, whose 282,000 cycles are 84.8 µs.");
    note_arithmetic(table, &curves[0]);
    Ok(())
}
