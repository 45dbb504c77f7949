//! The tables of times.

use std::sync::Arc;

use super::{CURVES, power, printed};
use crate::base::clock::{Stopwatch, Timing, Workload, rotating};
use crate::base::error::Result;
use crate::base::method::Method;
use crate::binary::{BinaryCurve, Primitive};
use crate::facade::Field;
use crate::family::{AnyCurve, AnyField};
use crate::papers::table::Table;
use crate::prime::curve::{Curve, built_in};
use crate::prime::field::operation::Domain;
use crate::prime::field::{TUNED, p224};

/// The paper's window size. The same digits are a NAF of width 5.
const WINDOW: u32 = 4;
const BINARY_CURVE: &str = "sect163r2";
const BINARY_LABEL: &str = "GF(2^163)";
const BINARY_NOTE: &str = "The binary row is printed for GF(2^162), and measured on B-163 with the carry-less multiplier.";

fn curves(names: &[&str]) -> Result<Vec<Arc<Curve<TUNED>>>> {
    names.iter().map(|name| built_in(name)).collect()
}

fn label(curve: &Curve<TUNED>) -> String {
    match curve.field.parameters.n {
        1 => "GF(p)".into(),
        n => format!("GF(p^{n})"),
    }
}

/// The nanoseconds of every cell and the times behind them, all taken in one alternation so that
/// the rows compare.
fn time<const N: usize>(
    stopwatch: &mut Stopwatch,
    rows: Vec<[Option<Workload<'_>>; N]>,
) -> Result<Vec<([f64; N], [Timing; N])>> {
    let timings = stopwatch.time_some(rows.into_iter().flatten().collect())?;
    let row = |row: &[Timing; N]| (row.map(|timing| timing.ns_per_op), *row);
    Ok(timings.as_chunks().0.iter().map(row).collect())
}

/// Adds the same columns for each of the paper's two machines.
fn printed_for_both(table: &mut Table, titles: &[&str]) {
    for machine in ["PII", "Alpha"] {
        for title in titles {
            table.printed(&[&format!("{machine} {title}")]);
        }
    }
    table.note("Printed: a Pentium II at 266 MHz (PII) and an Alpha 21164 at 533 MHz.");
}

/// A field method's workload, if it suits the field and this CPU.
fn field_method<'a>(field: &'a dyn AnyField, name: &str) -> Option<Workload<'a>> {
    let method = Method::named(name)
        .ok()
        .filter(|method| field.suits(method).is_ok())?;
    field.workload(method, 0, 0).ok()
}

fn multiplication<'a>(
    curve: &'a dyn AnyCurve,
    name: &str,
    window: u32,
) -> Result<Option<Workload<'a>>> {
    curve.workload(Method::named(name)?, window).map(Some)
}

pub fn fong_3(table: &mut Table, stopwatch: &mut Stopwatch) -> Result<()> {
    let curve = built_in("P-224")?;
    let method = |name| field_method(&*curve.field, name);
    let bare_limbs = curve
        .field
        .arithmetic_workload(Domain::Any, |f, a, b| f.mul(a, b));
    let rows = [
        ("Operand scanning", "-", method("p224-mul-operand-scanning")),
        (
            "Product scanning",
            "0.62",
            method("p224-mul-product-scanning"),
        ),
        ("Karatsuba, depth 2", "0.82", method("p224-mul-karatsuba")),
        (
            "28-bit fragments, SSE2",
            "0.27",
            method("p224-mul-fragments"),
        ),
        ("Moore, SSE2", "-", method("p224-mul-moore")),
        ("Floating point", "-", method("p224-mul-float")),
        (
            "Floating point, no conversion",
            "0.20",
            Some(p224::float_workload()),
        ),
        ("64-bit limbs", "-", method("p224-mul-limbs")),
        ("64-bit limbs, no conversion", "-", Some(bare_limbs)),
    ];
    let (heads, workloads): (Vec<_>, _) = rows
        .into_iter()
        .map(|(label, printed, w)| ((label, printed), [w]))
        .unzip();
    table.printed(&["Pentium 4, us"]).measured(&["ns"]);
    for ((label, printed), ([ns], timings)) in heads.into_iter().zip(time(stopwatch, workloads)?) {
        table.row(label, printed, [ns]);
        table.rests_on(&timings);
    }
    table.note("Every time includes reduction. Without conversion it is partial, and operands stay in the method's own form.");
    table.note("The paper's floating point has 64-bit mantissas and eight limbs; here it has 53 bits and ten.");
    Ok(())
}

pub fn lim_7(table: &mut Table, stopwatch: &mut Stopwatch) -> Result<()> {
    let methods = [
        "oef-inv-ie",
        "oef-inv-ip",
        "oef-inv-im",
        "oef-inv-bailey-paar",
        "oef-inv-matrix",
    ];
    let curves = curves(&CURVES[..printed::INVERSIONS.len()])?;
    let rows = curves
        .iter()
        .map(|curve| methods.map(|name| field_method(&*curve.field, name)));
    let times = time(stopwatch, rows.collect())?;
    printed_for_both(
        table,
        &["IE us", "IP us", "IM us", "IP/IE", "IM/IE", "IM/IP"],
    );
    table.measured(&[
        "IE ns",
        "IP ns",
        "IM ns",
        "IP/IE",
        "IM/IE",
        "IM/IP",
        "BP ns",
        "matrix ns",
    ]);
    for ((curve, printed), ([ie, ip, im, bp, matrix], timings)) in
        curves.iter().zip(printed::INVERSIONS).zip(times)
    {
        table.row(
            label(curve),
            printed,
            [ie, ip, im, ip / ie, im / ie, im / ip, bp, matrix],
        );
        table.rests_on(&timings);
    }
    table.note(
        "For n > 7 subfield inversion is by table, there and here. BP is Bailey and Paar's method.",
    );
    Ok(())
}

/// The labels of the tables that begin with the binary row.
fn labels(curves: &[Arc<Curve<TUNED>>]) -> impl Iterator<Item = String> {
    std::iter::once(BINARY_LABEL.into()).chain(curves.iter().map(|curve| label(curve)))
}

pub fn lim_9(table: &mut Table, stopwatch: &mut Stopwatch) -> Result<()> {
    let (binary, curves) = (BinaryCurve::named(BINARY_CURVE)?, curves(&CURVES)?);
    let primitives = [
        None,
        Some(Primitive::Add),
        Some(Primitive::Sqr),
        Some(Primitive::Mul),
        Some(Primitive::Invert),
    ];
    let mut rows = vec![primitives.map(|primitive| primitive.map(|p| binary.primitive(p)))];
    for field in curves.iter().map(|curve| &*curve.field) {
        let subfield = field_method(field, "oef-inv-subfield-table")
            .or_else(|| field_method(field, "oef-inv-subfield-euclid"));
        rows.push([
            subfield.filter(|_| field.parameters.n > 1),
            Some(field.arithmetic_workload(Domain::Any, |f, a, b| f.add(a, b))),
            Some(field.arithmetic_workload(Domain::Any, |f, a, _| f.sqr(a))),
            Some(field.arithmetic_workload(Domain::Any, |f, a, b| f.mul(a, b))),
            Some(field.arithmetic_workload(Domain::Nonzero, |f, a, _| f.invert(a))),
        ]);
    }
    printed_for_both(
        table,
        &[
            "sub-I us", "A us", "S us", "M us", "I us", "A/M", "S/M", "I/M",
        ],
    );
    table.measured(&[
        "sub-I ns", "A ns", "S ns", "M ns", "I ns", "A/M", "S/M", "I/M",
    ]);
    for ((label, printed), ([sub, a, s, m, i], timings)) in labels(&curves)
        .zip(printed::FIELD_OPERATIONS)
        .zip(time(stopwatch, rows)?)
    {
        table.row(label, printed, [sub, a, s, m, i, a / m, s / m, i / m]);
        table.rests_on(&timings);
    }
    table.note("sub-I is an inversion in GF(p). Each field uses its fastest methods, and each measured time includes a call.");
    table.note(BINARY_NOTE);
    Ok(())
}

/// A doubling, an addition and kP in affine coordinates, then the same in mixed ones.
fn curve_operations(curve: &Curve<TUNED>) -> Result<[Option<Workload<'_>>; 6]> {
    let group = curve.group();
    let affine: Vec<_> = curve
        .inputs()
        .windows(2)
        .map(|pair| [pair[0].1, pair[1].1])
        .collect();
    let mut mixed: Vec<_> = affine
        .iter()
        .map(|pair| pair.map(|p| group.lift(&p)))
        .collect();
    for [_, later] in &mut mixed {
        group.double(later, curve.doubling, 1);
    }
    Ok([
        Some(rotating(affine.clone(), move |[p, _]| group.add(p, p))),
        Some(rotating(affine, move |[p, q]| group.add(p, q))),
        multiplication(curve, "oef-window-affine", WINDOW)?,
        Some(rotating(mixed.clone(), move |&[_, mut p]| {
            group.double(&mut p, curve.doubling, 1);
            p
        })),
        Some(rotating(mixed, move |&[ref q, mut p]| {
            group.add_projective(&mut p, q, true);
            p
        })),
        multiplication(curve, "oef-window", WINDOW)?,
    ])
}

pub fn lim_11(table: &mut Table, stopwatch: &mut Stopwatch) -> Result<()> {
    // The paper's scalars for n = 7, 11 and 13 are as long as the orders of the subfield curves.
    let mut names = CURVES;
    [names[0], names[2], names[4]] = SUBFIELD_CURVES;
    let (binary, curves) = (BinaryCurve::named(BINARY_CURVE)?, curves(&names)?);
    let mut rows = vec![[
        Some(binary.primitive(Primitive::AffineDouble)),
        Some(binary.primitive(Primitive::AffineAdd)),
        multiplication(&binary, "wnaf-affine", WINDOW + 1)?,
        Some(binary.primitive(Primitive::Double)),
        Some(binary.primitive(Primitive::AddMixed)),
        multiplication(&binary, "wnaf", WINDOW + 1)?,
    ]];
    let mut lengths = vec![binary.order().bits()];
    for curve in &curves {
        rows.push(curve_operations(curve)?);
        lengths.push(curve.order().bits());
    }
    let titles = ["bits", "A 2P", "A P+Q", "A kP", "P 2P", "P P+Q", "P kP"];
    printed_for_both(table.printed(&titles[..1]), &titles[1..]);
    table.measured(&titles);
    let measured = lengths.into_iter().zip(time(stopwatch, rows)?);
    for ((label, printed), (bits, (ns, timings))) in
        labels(&curves).zip(printed::CURVE_OPERATIONS).zip(measured)
    {
        table.row(
            label,
            printed,
            [&[bits as f64][..], &ns.map(|ns| ns / 1e3)].concat(),
        );
        table.rests_on(&timings);
    }
    table.note("Microseconds. A is affine and P projective with affine addends. kP is the signed window with w = 4.");
    table.note(BINARY_NOTE);
    Ok(())
}

const SUBFIELD_CURVES: [&str; 3] = [
    "oef-14-13-subfield",
    "oef-16-11-subfield",
    "oef-28-7-subfield",
];

pub fn lim_13(table: &mut Table, stopwatch: &mut Stopwatch) -> Result<()> {
    let (curves, mut rows) = (curves(&SUBFIELD_CURVES)?, vec![]);
    for curve in &curves {
        rows.push([
            multiplication(&**curve, "oef-frobenius-affine", 0)?,
            multiplication(&**curve, "oef-frobenius", 0)?,
            multiplication(&**curve, "oef-window", WINDOW)?,
        ]);
    }
    let titles = [
        "A ms",
        "P ms",
        "LL A ms",
        "LL P ms",
        "LL-SI A ms",
        "LL-SI P ms",
    ];
    printed_for_both(table.printed(&["bits"]), &titles);
    table.measured(&["bits", "A us", "P us", "gain on window"]);
    for ((curve, printed), ([affine, mixed, window], timings)) in curves
        .iter()
        .zip(printed::FROBENIUS)
        .zip(time(stopwatch, rows)?)
    {
        let measured = [
            curve.order().bits() as f64,
            affine / 1e3,
            mixed / 1e3,
            window / mixed,
        ];
        table.row(label(curve), printed, measured);
        table.rests_on(&timings);
    }
    table.note("A is affine and P projective, with signed binary digits. The gain is that of P over `oef-window` on the same curve.");
    table.note("The paper only names the algorithms LL and LL-SI, and cites a preprint for them, so they are not measured.");
    Ok(())
}

pub fn exponentiation(table: &mut Table, stopwatch: &mut Stopwatch) -> Result<()> {
    let curves = curves(&CURVES[5..])?;
    let mut rows = vec![[Some(power::workload())]];
    for curve in &curves {
        rows.push([multiplication(&**curve, "oef-window", WINDOW)?]);
    }
    let times = time(stopwatch, rows)?;
    table
        .printed(&["times as fast"])
        .measured(&["bits of k", "us", "times as fast"]);
    let ([power_ns], [power]) = times[0];
    table.row("1024-bit modulus", "-", [160.0, power_ns / 1e3, 1.0]);
    table.rests_on([&power]);
    for (curve, ([ns], [timing])) in curves.iter().zip(&times[1..]) {
        table.row_of(
            label(curve),
            &["more than 5"],
            [curve.order().bits() as f64, ns / 1e3, power_ns / ns],
        );
        table.rests_on([timing, &power]);
    }
    table.note("The paper gives that one ratio, with no field, size or time. Here the exponent has 160 bits, as in DSA.");
    table.note("The exponentiation is Montgomery's multiplication on 64-bit words in straight-line code, with a sliding window of 4 bits.");
    Ok(())
}

pub fn primes(table: &mut Table, stopwatch: &mut Stopwatch) -> Result<()> {
    const ROWS: [(&str, &str); 8] = [
        ("p=2^28-165,n=6,omega=2", "chosen"),
        ("p=2^31-1,n=6,omega=5", "-"),
        ("p=2^57-13,n=3,omega=2", "chosen"),
        ("p=2^61-1,n=3,omega=37", "-"),
        ("p=2^89-1,n=2,omega=3", "chosen"),
        ("p=2^84-35,n=2,omega=2", "-"),
        ("p=2^160-2933", "chosen"),
        ("p=2^166-5", "-"),
    ];
    let fields = ROWS
        .iter()
        .map(|(name, _)| Field::open(name))
        .collect::<Result<Vec<_>>>()?;
    let methods = ["oef-mul-accumulate", "oef-sqr", "oef-mul-vector"];
    let rows = fields
        .iter()
        .map(|field| methods.map(|name| field_method(&*field.inner, name)));
    table
        .printed(&["in Table 2"])
        .measured(&["M ns", "S ns", "vector M ns"]);
    for ((name, printed), (ns, timings)) in ROWS.into_iter().zip(time(stopwatch, rows.collect())?) {
        table.row(name, printed, ns);
        table.rests_on(&timings);
    }
    table.note("Each field of Table 2 is followed by another that the paper names. Of those only 2^31 - 1 is compiled in, so only");
    table.note("the first two rows compare fields alone. The others also show what it costs to give a field at run time.");
    Ok(())
}
