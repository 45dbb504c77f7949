//! The tables of operation counts.

use num_bigint::BigUint;

use super::CURVES;
use crate::base::clock::Stopwatch;
use crate::base::counts::{Counter, Counts};
use crate::base::error::Result;
use crate::base::method::Method;
use crate::base::random::Random;
use crate::family::{AnyCurve, AnyField, Job, Term};
use crate::papers::table::Table;
use crate::prime::curve::{Curve, DoublingKind, Group, built_in};
use crate::prime::field::{AnyModulus, Counting, SUBFIELD_COUNTS, TUNED};

/// As the paper writes a cost: `1I + 2M + S + 6A`.
fn formula(counts: &Counts) -> String {
    let terms = [
        (counts.inversions, "I"),
        (counts.multiplications, "M"),
        (counts.squarings, "S"),
        (counts.get(Counting::<TUNED>::ADDITIONS), "A"),
    ];
    let terms = terms.iter().filter(|(count, _)| *count > 0);
    terms
        .map(|term| match term {
            (1, "S") => "S".into(),
            (count, letter) => format!("{count}{letter}"),
        })
        .collect::<Vec<_>>()
        .join(" + ")
}

fn count(curve: &Curve<TUNED>, operation: &dyn Fn(Group<'_, TUNED>)) -> Counts {
    let counter = Counter::default();
    curve.counted(&counter, operation);
    counter.take().online()
}

/// Affine and projective doubling, then affine, general and mixed addition.
fn operation_counts(curve: &Curve<TUNED>, kind: DoublingKind) -> [Counts; 5] {
    let (p, q) = (&curve.inputs()[0].1, &curve.inputs()[2].1);
    let (lifted_p, lifted_q) = (curve.group().lift(p), curve.group().lift(q));
    [
        count(curve, &|group| _ = group.add(p, p)),
        count(curve, &|group| group.double(&mut { lifted_p }, kind, 1)),
        count(curve, &|group| _ = group.add(p, q)),
        count(curve, &|group| {
            group.add_projective(&mut { lifted_p }, &lifted_q, false)
        }),
        count(curve, &|group| {
            group.add_projective(&mut { lifted_p }, &lifted_q, true)
        }),
    ]
}

pub fn lim_1(table: &mut Table, _: &mut Stopwatch) -> Result<()> {
    #[rustfmt::skip]
    let cases = [
        ("random a", "oef-57-3-montgomery", DoublingKind::General, [
            "1I + 2M + 2S + 7A", "4M + 4S + 7A", "1I + 2M + S + 6A", "12M + 4S + 9A", "8M + 5S + 9A",
        ]),
        ("a = -3", "oef-57-3", DoublingKind::MinusThree, [
            "1I + 2M + 2S + 6A", "4M + 4S + 9A", "1I + 2M + S + 6A", "12M + 4S + 9A", "8M + 3S + 9A",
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
        let counted = operation_counts(&*built_in(name)?, kind);
        for ((operation, printed), counts) in operations.iter().zip(printed).zip(&counted) {
            table.row_of(
                format!("{case}, {operation}"),
                &[printed],
                [formula(counts)],
            );
        }
        if kind == DoublingKind::General {
            let curve = built_in(name)?;
            let p = curve.group().lift(&curve.inputs()[0].1);
            let run = count(&curve, &|group| {
                group.double(&mut { p }, DoublingKind::Repeated, 4)
            });
            table.row(
                format!("{case}, 4 repeated doublings"),
                "-",
                [formula(&run)],
            );
        }
    }
    table.note("For random a the printed doubling lacks 2S and the mixed addition has 2S too many; the paper's text has both right.");
    table.note(
        "A counts each addition, subtraction and doubling in the field, and a tripling as two.",
    );
    Ok(())
}

pub fn lim_6(table: &mut Table, stopwatch: &mut Stopwatch) -> Result<()> {
    let titles = ["multiplications", "reductions", "inversions"];
    table.printed(&titles).measured(&titles);
    for name in &CURVES[..8] {
        let binomial = &*built_in(name)?.field;
        let (dense, n) = (
            &AnyModulus::dense(&binomial.parameters),
            binomial.parameters.n,
        );
        let t = ((n - 1).ilog2() + (n - 1).count_ones() - 1) as usize;
        #[rustfmt::skip]
        let algorithms: [(_, &dyn AnyField, _, _); 5] = [
            ("IE", binomial, "oef-inv-ie", [2 * n * n + n - 4, 2 * n * n + n - 4, 2 * n - 1]),
            ("IP", binomial, "oef-inv-ip", [2 * n * n + n - 4, n * n - n - 2, n + 1]),
            ("IM", dense, "oef-inv-im", [3 * n * n - 5, n * n + 4 * n - 6, 1]),
            ("IM, binomial", binomial, "oef-inv-im", [3 * n * n - n - 7, n * n + 4 * n - 8, 1]),
            ("BP", binomial, "oef-inv-bailey-paar", [t * (n * n + 2 * n - 2) + 3 * n - 1, t * (3 * n - 2) + 2 * n, 1]),
        ];
        for (label, field, method, printed) in algorithms {
            let counts = stopwatch.mean(field.runs(Method::named(method)?, 0, 0)?, 8)?;
            let printed = printed.map(|count| count.to_string()).join(" ");
            table.row(
                format!("n = {n}, {label}"),
                &printed,
                SUBFIELD_COUNTS.map(|name| counts.get(name)),
            );
        }
    }
    table.note(
        "The printed figures are the paper's formulas at each n. Products by omega are free.",
    );
    table.note("The first IM is modulo a polynomial with every term. It skips the products by 1, which the formulas partly count.");
    table.note("IP needs n subfield inversions, not the printed n + 1, and about as many reductions as IM.");
    Ok(())
}

/// I, and M with a squaring as 0.8M.
type Cost = (f64, f64);

fn cost(counts: &Counts<f64>) -> Cost {
    (
        counts.inversions,
        counts.multiplications + 0.8 * counts.squarings,
    )
}

/// The mean cost of kP for a k of exactly 160 bits, with the affine result.
fn multiplication(curve: &dyn AnyCurve, name: &str, window: u32) -> Result<Cost> {
    let (method, mut random, top) = (
        Method::named(name)?,
        Random::new(1),
        BigUint::from(1u8) << 159u8,
    );
    let run = |_| {
        let terms = vec![Term {
            scalar: random.below(&top) + &top,
            point: None,
        }];
        let counter = Counter::default();
        curve.mul(
            &Job {
                method,
                window,
                terms,
                hints: None,
            },
            &counter,
        )?;
        Ok(counter.take().online())
    };
    Ok(cost(&Counts::mean(
        (0..64).map(run).collect::<Result<Vec<_>>>()?,
    )))
}

pub fn break_even(table: &mut Table, _: &mut Stopwatch) -> Result<()> {
    let (curve, montgomery) = (built_in("oef-57-3")?, built_in("oef-57-3-montgomery")?);
    let operations = operation_counts(&curve, DoublingKind::MinusThree)
        .map(|counts| cost(&Counts::mean([counts])));
    let [affine_double, double, affine_add, _, mixed_add] = operations;
    let window = multiplication(&*curve, "oef-window", 4)?;
    table
        .printed(&["I/M", "I", "M"])
        .measured(&["I/M", "I", "M"]);
    for (label, printed, affine, mixed) in [
        ("doubling", "3.6 - -", affine_double, double),
        ("addition", "7.6 - -", affine_add, mixed_add),
        (
            "kP, w = 4",
            "4.4 - -",
            multiplication(&*curve, "oef-window-affine", 4)?,
            window,
        ),
    ] {
        let ratio = (mixed.1 - affine.1) / (affine.0 - mixed.0);
        table.row(
            format!("break-even, {label}"),
            printed,
            [ratio, f64::NAN, f64::NAN],
        );
    }
    for (label, printed, (i, m)) in [
        ("cost of the window, w = 4", "- 4 1445", window),
        (
            "cost of the ladder",
            "- - 1463",
            multiplication(&*montgomery, "oef-ladder", 0)?,
        ),
    ] {
        table.row(label, printed, [f64::NAN, i, m]);
    }
    table.note("Mixed coordinates beat affine ones when I/M is above the break-even. a = -3, S = 0.8M, and k has 160 bits.");
    table.note("The paper's own equation (1) gives 4.2 for kP, not the printed 4.4.");
    table.note("Here the costs include the affine result, and for the ladder its y. The printed ones do not.");
    Ok(())
}
