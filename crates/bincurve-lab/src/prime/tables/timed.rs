//! The tables of times.

use std::sync::Arc;

use super::CURVES;
use crate::clock::{Stopwatch, Workload};
use crate::error::Result;
use crate::family::{AnyCurve, AnyField};
use crate::prime::curve::{Curve, built_in};
use crate::prime::field::{TUNED, p224};
use crate::registry::Method;
use crate::table::Table;

const BLANK: f64 = f64::NAN;
/// The paper's window size. The same digits are a NAF of width 5.
const WINDOW: u32 = 4;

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
