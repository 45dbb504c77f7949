//! The point methods against the library proper, on every named curve.

use bincurve_arith::{Affine, curves};
use num_bigint::BigUint;

use super::windows;
use crate::base::counts::Counter;
use crate::binary::curve::Input;
use crate::binary::point_methods::ENTRIES;
use crate::binary::{BinaryCurve, to_words};
use crate::family::AnyCurve;

/// Random inputs, then edge scalars, then edge points.
pub(super) fn inputs(curve: &BinaryCurve) -> Vec<Input> {
    let (n, sample) = (curve.order(), curve.samples()[0]);
    let top = BigUint::from(1u8) << (n.bits() - 1);
    let edges = [
        BigUint::ZERO,
        1u8.into(),
        2u8.into(),
        &n - 1u8,
        &n - 2u8,
        &n >> 1,
        (&n + 1u8) >> 1,
        &top - 1u8,
        top,
    ];
    let mut inputs = curve.samples()[..2].to_vec();
    inputs.extend(edges.iter().map(|k| Input {
        scalars: [to_words(k); 2],
        ..sample
    }));
    let ([k, _], [p, q]) = (sample.scalars, sample.points);
    inputs.extend([[Affine::INFINITY, q], [p, p.neg()]].map(|points| Input {
        scalars: [k, k],
        points,
    }));
    inputs
}

fn check_curves(part: usize) {
    for (name, _) in curves::ALL.iter().skip(part).step_by(2) {
        let curve = BinaryCurve::named(name).unwrap();
        let inputs = inputs(&curve);
        for method in ENTRIES.iter().map(|entry| &entry.method) {
            let Ok(plan) = curve.plan(method, method.default_window()) else {
                continue;
            };
            for (i, input) in inputs.iter().enumerate() {
                let counter = (i == 0).then(Counter::default);
                let result = curve.multiply(&plan, input, None, counter.as_ref());
                assert!(
                    result == curve.reference(&plan, input),
                    "{} on {name}, input {i}",
                    method.name
                );
            }
        }
    }
}

#[test]
fn every_method_on_half_of_the_curves() {
    check_curves(0);
}

#[test]
fn every_method_on_the_other_half() {
    check_curves(1);
}

#[test]
fn every_window() {
    for name in ["K-163", "K-233", "sect113r1"] {
        let curve = BinaryCurve::named(name).unwrap();
        for method in ENTRIES
            .iter()
            .map(|entry| &entry.method)
            .filter(|method| curve.suits(method).is_ok())
        {
            for (window, input) in windows(method).into_iter().zip(curve.samples()) {
                let plan = curve.plan(method, window).unwrap();
                let result = curve.multiply(&plan, input, None, None);
                assert!(
                    result == curve.reference(&plan, input),
                    "{} on {name}, window {window}",
                    method.name
                );
            }
        }
    }
}
