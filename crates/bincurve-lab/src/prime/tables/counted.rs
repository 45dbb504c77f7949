//! The tables of operation counts.

use super::CURVES;
use crate::clock::Stopwatch;
use crate::counts::{Counter, Counts};
use crate::error::Result;
use crate::family::AnyField;
use crate::prime::curve::{DoublingKind, Group, built_in};
use crate::prime::field::{Counting, SUBFIELD_COUNTS, TUNED};
use crate::registry::Method;
use crate::table::{Table, Value};

/// As the paper writes a cost: `1I + 2M + 2S + 7A`.
fn formula(counts: &Counts) -> String {
    let terms = [
        (counts.inversions, "I"),
        (counts.multiplications, "M"),
        (counts.squarings, "S"),
        (counts.get(Counting::<TUNED>::ADDITIONS), "A"),
    ];
    let terms = terms.iter().filter(|(count, _)| *count > 0);
    terms
        .map(|(count, letter)| format!("{count}{letter}"))
        .collect::<Vec<_>>()
        .join(" + ")
}

pub fn lim_1(table: &mut Table, _: &mut Stopwatch) -> Result<()> {
    #[rustfmt::skip]
    let cases = [
        ("random a", "oef-57-3-montgomery", DoublingKind::General, [
            "1I + 2M + 2S + 7A", "4M + 4S + 7A", "1I + 2M + 1S + 6A", "12M + 4S + 9A", "8M + 5S + 9A",
        ]),
        ("a = -3", "oef-57-3", DoublingKind::MinusThree, [
            "1I + 2M + 2S + 6A", "4M + 4S + 9A", "1I + 2M + 1S + 6A", "12M + 4S + 9A", "8M + 3S + 9A",
        ]),
    ];
    let operations = [
        "affine doubling",
        "projective doubling",
        "affine addition",
        "general addition",
        "mixed addition",
    ];
    table.printed(&["cost"]).measured(&["cost"]);
    for (case, name, kind, printed) in cases {
        let curve = built_in(name)?;
        let (p, q) = (&curve.inputs()[0].1, &curve.inputs()[2].1);
        let (lifted_p, lifted_q) = (curve.group().lift(p), curve.group().lift(q));
        let cost = |operation: &dyn Fn(Group<'_, TUNED>)| {
            let counter = Counter::default();
            curve.counted(&counter, operation);
            formula(&counter.take().online())
        };
        let counted = [
            cost(&|group| _ = group.add(p, p)),
            cost(&|group| group.double(&mut { lifted_p }, kind, 1)),
            cost(&|group| _ = group.add(p, q)),
            cost(&|group| group.add_projective(&mut { lifted_p }, &lifted_q, false)),
            cost(&|group| group.add_projective(&mut { lifted_p }, &lifted_q, true)),
        ];
        for ((operation, printed), counted) in operations.iter().zip(printed).zip(counted) {
            table.row(
                format!("{case}, {operation}"),
                [printed.to_owned(), counted],
            );
        }
        if kind == DoublingKind::General {
            let run = cost(&|group| group.double(&mut { lifted_p }, DoublingKind::Repeated, 4));
            table.row(
                format!("{case}, 4 repeated doublings"),
                [Value::Blank, run.into()],
            );
        }
    }
    table.note("For random a the printed doubling lacks 2S and the mixed addition has 2S too many; the paper's text has both right.");
    table.note(
        "A counts each addition, subtraction and doubling in the field, and a tripling as two.",
    );
    Ok(())
}

pub fn lim_6(table: &mut Table, _: &mut Stopwatch) -> Result<()> {
    let titles = ["multiplications", "reductions", "inversions"];
    table.printed(&titles).measured(&titles);
    for name in &CURVES[..8] {
        let field = &built_in(name)?.field;
        let degree = field.parameters.n;
        let (n, t) = (
            degree as f64,
            f64::from((degree - 1).ilog2() + (degree - 1).count_ones() - 1),
        );
        #[rustfmt::skip]
        let algorithms = [
            ("IE", "oef-inv-ie", [2. * n * n + n - 4., 2. * n * n + n - 4., 2. * n - 1.]),
            ("IP", "oef-inv-ip", [2. * n * n + n - 4., n * n - n - 2., n + 1.]),
            ("IM", "oef-inv-im", [3. * n * n - 5., n * n + 4. * n - 6., 1.]),
            ("BP", "oef-inv-bailey-paar", [t * (n * n + 2. * n - 2.) + 3. * n - 1., t * (3. * n - 2.) + 2. * n, 1.]),
        ];
        for (label, method, printed) in algorithms {
            let counts = field.mean_counts(Method::named(method)?, 0, 8)?;
            let counted = SUBFIELD_COUNTS.map(|name| counts.get(name));
            table.row(format!("n = {n}, {label}"), [printed, counted].concat());
        }
    }
    table.note("The printed figures are the paper's formulas at each n; for IM, those for any modulus. Products by omega are free.");
    table.note(
        "IP needs n subfield inversions, not the printed n + 1, and as many reductions as IM.",
    );
    Ok(())
}
