//! The tables of times.

use std::sync::Arc;

use super::CURVES;
use crate::binary::{BinaryCurve, Primitive};
use crate::clock::{Stopwatch, Workload, rotating};
use crate::error::Result;
use crate::family::{AnyCurve, AnyField};
use crate::prime::curve::{Curve, built_in};
use crate::prime::field::{TUNED, p224};
use crate::registry::Method;
use crate::table::Table;

const BLANK: f64 = f64::NAN;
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

/// The nanoseconds of every cell, all timed in one alternation so that the rows compare.
fn time<const N: usize>(
    stopwatch: &mut Stopwatch,
    rows: Vec<[Option<Workload<'_>>; N]>,
) -> Vec<[f64; N]> {
    let filled: Vec<_> = rows
        .iter()
        .map(|row| row.each_ref().map(Option::is_some))
        .collect();
    let mut workloads: Vec<_> = rows.into_iter().flatten().flatten().collect();
    let mut timings = stopwatch.time(&mut workloads).into_iter();
    let mut cell = |filled: bool| {
        filled
            .then(|| timings.next())
            .flatten()
            .map_or(BLANK, |t| t.ns_per_op)
    };
    filled.into_iter().map(|row| row.map(&mut cell)).collect()
}

/// A field method's workload, if it suits the field and this CPU.
fn field_method<'a>(field: &'a dyn AnyField, name: &str) -> Option<Workload<'a>> {
    let method = Method::named(name)
        .ok()
        .filter(|method| field.suits(method).is_ok())?;
    field.workload(method, 0).ok()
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
    let bare_limbs = curve.field.arithmetic_workload(|f, a, b| f.mul(a, b));
    let rows = [
        (
            "Operand scanning",
            BLANK,
            method("p224-mul-operand-scanning"),
        ),
        (
            "Product scanning",
            0.62,
            method("p224-mul-product-scanning"),
        ),
        ("Karatsuba, depth 2", 0.82, method("p224-mul-karatsuba")),
        ("28-bit fragments, SSE2", 0.27, method("p224-mul-fragments")),
        ("Moore, SSE2", BLANK, method("p224-mul-moore")),
        ("Floating point", BLANK, method("p224-mul-float")),
        (
            "Floating point, no conversion",
            0.20,
            Some(p224::float_workload()),
        ),
        ("64-bit limbs", BLANK, method("p224-mul-limbs")),
        ("64-bit limbs, no conversion", BLANK, Some(bare_limbs)),
    ];
    let (heads, workloads): (Vec<_>, _) = rows
        .into_iter()
        .map(|(label, printed, w)| ((label, printed), [w]))
        .unzip();
    table.printed(&["Pentium 4, us"]).measured(&["ns"]);
    for ((label, printed), [ns]) in heads.into_iter().zip(time(stopwatch, workloads)) {
        table.row(label, [printed, ns]);
    }
    table.note("Every time includes reduction. Without conversion it is partial, and operands stay in the method's own form.");
    table.note("The paper's floating point has 64-bit mantissas and eight limbs; here it has 53 bits and ten.");
    Ok(())
}

pub fn lim_7(table: &mut Table, stopwatch: &mut Stopwatch) -> Result<()> {
    const PRINTED: [[f64; 6]; 8] = [
        [28.71, 15.82, 15.54, 0.55, 0.54, 0.98],
        [24.96, 14.28, 13.79, 0.57, 0.55, 0.97],
        [32.44, 20.25, 22.44, 0.62, 0.69, 1.12],
        [27.64, 16.79, 19.18, 0.61, 0.69, 1.14],
        [35.90, 21.79, 12.13, 0.61, 0.34, 0.56],
        [29.16, 17.54, 9.48, 0.60, 0.33, 0.54],
        [25.10, 15.02, 7.20, 0.60, 0.29, 0.48],
        [38.64, 26.14, 9.69, 0.68, 0.25, 0.37],
    ];
    let methods = [
        "oef-inv-ie",
        "oef-inv-ip",
        "oef-inv-im",
        "oef-inv-bailey-paar",
        "oef-inv-matrix",
    ];
    let curves = curves(&CURVES[..PRINTED.len()])?;
    let rows = curves
        .iter()
        .map(|curve| methods.map(|name| field_method(&*curve.field, name)));
    let times = time(stopwatch, rows.collect());
    table.printed(&["IE us", "IP us", "IM us", "IP/IE", "IM/IE", "IM/IP"]);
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
    for ((curve, printed), [ie, ip, im, bp, matrix]) in curves.iter().zip(PRINTED).zip(times) {
        table.row(
            label(curve),
            [
                &printed[..],
                &[ie, ip, im, ip / ie, im / ie, im / ip, bp, matrix],
            ]
            .concat(),
        );
    }
    table.note("Printed for a 266 MHz Pentium II. For n > 7 subfield inversion is by table, there and here. BP is Bailey and Paar's method.");
    Ok(())
}

/// The labels of the tables that begin with the binary row.
fn labels(curves: &[Arc<Curve<TUNED>>]) -> impl Iterator<Item = String> {
    std::iter::once(BINARY_LABEL.into()).chain(curves.iter().map(|curve| label(curve)))
}

pub fn lim_9(table: &mut Table, stopwatch: &mut Stopwatch) -> Result<()> {
    const PRINTED: [[f64; 8]; 11] = [
        [BLANK, 0.119, 0.558, 3.917, 54.92, 0.03, 0.14, 14.0],
        [0.072, 0.343, 1.517, 2.042, 15.79, 0.17, 0.74, 7.73],
        [0.071, 0.326, 1.364, 1.816, 13.94, 0.18, 0.75, 7.68],
        [0.072, 0.310, 1.966, 2.530, 20.54, 0.12, 0.78, 8.12],
        [0.073, 0.290, 1.647, 2.100, 17.14, 0.14, 0.78, 8.16],
        [1.718, 0.158, 1.131, 1.426, 12.25, 0.11, 0.79, 8.59],
        [1.700, 0.142, 0.917, 1.119, 9.595, 0.13, 0.82, 8.57],
        [2.075, 0.174, 0.787, 0.956, 7.311, 0.18, 0.82, 7.65],
        [6.255, 0.235, 1.042, 1.264, 9.723, 0.19, 0.82, 7.69],
        [17.62, 0.157, 0.857, 1.004, 19.83, 0.16, 0.85, 19.8],
        [BLANK, 0.151, 0.885, 1.012, 43.25, 0.15, 0.87, 42.7],
    ];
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
            Some(field.arithmetic_workload(|f, a, b| f.add(a, b))),
            Some(field.arithmetic_workload(|f, a, _| f.sqr(a))),
            Some(field.arithmetic_workload(|f, a, b| f.mul(a, b))),
            Some(field.arithmetic_workload(|f, a, _| f.invert(a))),
        ]);
    }
    table.printed(&[
        "sub-I us", "A us", "S us", "M us", "I us", "A/M", "S/M", "I/M",
    ]);
    table.measured(&[
        "sub-I ns", "A ns", "S ns", "M ns", "I ns", "A/M", "S/M", "I/M",
    ]);
    for ((label, printed), [sub, a, s, m, i]) in
        labels(&curves).zip(PRINTED).zip(time(stopwatch, rows))
    {
        table.row(
            label,
            [printed, [sub, a, s, m, i, a / m, s / m, i / m]].concat(),
        );
    }
    table.note("Printed for a 266 MHz Pentium II. sub-I is an inversion in GF(p). Each field uses its fastest methods, and each measured time includes a call.");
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
    const PRINTED: [[f64; 7]; 11] = [
        [162., 63.8, 64.2, 12147., 16.8, 34.9, 3978.],
        [178., 25.8, 22.9, 5034., 16.7, 23.2, 3528.],
        [178., 22.9, 20.4, 4530., 15.0, 20.9, 3206.],
        [160., 32.1, 29.1, 5991., 20.2, 27.8, 4104.],
        [160., 27.0, 24.3, 5075., 17.0, 22.0, 3446.],
        [168., 19.2, 17.4, 3780., 11.6, 16.0, 2457.],
        [168., 15.3, 13.8, 3016., 9.52, 13.0, 1997.],
        [160., 12.5, 10.9, 2341., 8.53, 11.6, 1693.],
        [171., 16.6, 14.7, 3316., 11.2, 15.0, 2397.],
        [178., 25.3, 23.7, 5285., 9.15, 12.3, 2070.],
        [160., 49.2, 47.4, 9137., 9.04, 12.1, 1983.],
    ];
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
    table.printed(&titles).measured(&titles);
    let measured = lengths.into_iter().zip(time(stopwatch, rows));
    for ((label, printed), (bits, ns)) in labels(&curves).zip(PRINTED).zip(measured) {
        table.row(
            label,
            [&printed[..], &[bits as f64], &ns.map(|ns| ns / 1e3)].concat(),
        );
    }
    table.note("Microseconds; printed for a 266 MHz Pentium II. A is affine and P projective with affine addends. kP is the signed window with w = 4.");
    table.note(BINARY_NOTE);
    Ok(())
}

const SUBFIELD_CURVES: [&str; 3] = [
    "oef-14-13-subfield",
    "oef-16-11-subfield",
    "oef-28-7-subfield",
];

pub fn lim_13(table: &mut Table, stopwatch: &mut Stopwatch) -> Result<()> {
    const PRINTED: [[f64; 5]; 3] = [
        [178., 1960., 1850., 1570., 1400.],
        [160., 2340., 2110., 1500., 1250.],
        [168., 1710., 1440., 930., 800.],
    ];
    let (curves, mut rows) = (curves(&SUBFIELD_CURVES)?, vec![]);
    for curve in &curves {
        rows.push([
            multiplication(&**curve, "oef-frobenius-affine", 0)?,
            multiplication(&**curve, "oef-frobenius", 0)?,
            multiplication(&**curve, "oef-window", WINDOW)?,
        ]);
    }
    table.printed(&["bits", "Pentium II A", "Pentium II P", "Alpha A", "Alpha P"]);
    table.measured(&["bits", "A", "P", "gain on window"]);
    for ((curve, printed), [affine, mixed, window]) in
        curves.iter().zip(PRINTED).zip(time(stopwatch, rows))
    {
        let measured = [
            curve.order().bits() as f64,
            affine / 1e3,
            mixed / 1e3,
            window / mixed,
        ];
        table.row(label(curve), [&printed[..], &measured].concat());
    }
    table.note("Microseconds, with signed binary digits. A is affine and P projective. The gain is that of P over `oef-window` on the same curve.");
    Ok(())
}
