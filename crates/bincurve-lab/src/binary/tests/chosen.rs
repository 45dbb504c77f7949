//! The point methods on chosen field methods, and at chosen splits.

use super::named::inputs;
use crate::base::counts::{DIVISIONS, Op};
use crate::base::method::Method;
use crate::binary::field_methods::{self, Domain};
use crate::binary::{BinaryCurve, Primitive, point_methods};
use crate::family::AnyField;
use crate::family::{Choice, Setup};

fn check(curve: &BinaryCurve, method: &Method, count: usize) {
    let Ok(plan) = curve.plan(method, method.default_window()) else {
        return;
    };
    for (i, input) in inputs(curve).iter().enumerate().take(count) {
        assert!(
            curve.multiply(&plan, input, None, None) == curve.reference(&plan, input),
            "{} on {} with {}, input {i}",
            method.name,
            curve.name,
            curve.chosen.description(&curve.field)
        );
    }
}

#[test]
fn every_point_method_on_fongs_arithmetic() {
    let setup = Setup {
        multiplier: Choice::parse("mul-comb-window").ok(),
        inverter: Choice::parse("inv-euclid").ok(),
        solver: Choice::parse("solve-small-table:30").ok(),
        ..Setup::default()
    };
    for name in ["K-163", "B-233"] {
        let curve = BinaryCurve::named(name).unwrap().with(&setup).unwrap();
        for entry in point_methods::ENTRIES {
            check(&curve, &entry.method, usize::MAX);
        }
    }
}

#[test]
fn every_field_method_in_its_role() {
    for name in ["B-163", "K-233", "sect113r1"] {
        let curve = BinaryCurve::named(name).unwrap();
        for entry in field_methods::ENTRIES
            .iter()
            .filter(|entry| curve.field.suits(&entry.method).is_ok())
        {
            let choice = Some(Choice::new(entry.method.name, None).unwrap());
            let roles = [
                (
                    Setup {
                        multiplier: choice,
                        ..Setup::default()
                    },
                    matches!(entry.counts_as(), Some(Op::Mul)),
                ),
                (
                    Setup {
                        inverter: choice,
                        ..Setup::default()
                    },
                    entry.domain == Domain::Quotient,
                ),
                (
                    Setup {
                        solver: choice,
                        ..Setup::default()
                    },
                    entry.domain == Domain::TraceZero,
                ),
            ];
            for (setup, fits) in roles {
                let chosen = curve.with(&setup);
                assert_eq!(chosen.is_ok(), fits, "{setup:?}");
                for (chosen, method) in chosen
                    .iter()
                    .flat_map(|chosen| ["halve-and-add-left", "halve-and-add"].map(|m| (chosen, m)))
                {
                    check(
                        chosen,
                        &point_methods::ENTRIES
                            .iter()
                            .find(|entry| entry.method.name == method)
                            .unwrap()
                            .method,
                        1,
                    );
                }
            }
        }
    }
}

#[test]
fn with_a_division_an_affine_operation_costs_m_and_v() {
    let setup = Setup {
        inverter: Choice::parse("div-binary").ok(),
        ..Setup::default()
    };
    let curve = BinaryCurve::named("B-163").unwrap().with(&setup).unwrap();
    for primitive in [Primitive::AffineAdd, Primitive::AffineDouble] {
        let counts = curve.primitive_counts(primitive);
        assert_eq!(["M", "I", DIVISIONS].map(|key| counts.get(key)), [1, 0, 1]);
    }
}

#[test]
fn a_scalar_may_be_split_anywhere() {
    let curve = BinaryCurve::named("K-163").unwrap();
    for entry in point_methods::ENTRIES {
        let Some((_, most)) = entry.algorithm.splits(&curve) else {
            continue;
        };
        let at = |split| {
            curve
                .with(&Setup {
                    split: Some(split),
                    ..Setup::default()
                })
                .unwrap()
        };
        for split in [0, 1, 100, most - 1, most] {
            assert!(
                at(split)
                    .plan(&entry.method, 3)
                    .is_ok_and(|plan| plan.split == split)
            );
            check(&at(split), &entry.method, usize::MAX);
        }
        assert!(at(most + 1).plan(&entry.method, 3).is_err());
    }
}
