//! The stated cost of each formula, by counting.

use crate::base::counts::{Counter, STORED};
use crate::binary::field_methods::choice;
use crate::binary::point::Ec;
use crate::binary::{BinaryCurve, Primitive};
use crate::family::AnyField;

/// M, S, I, H and R.
fn cost(curve: &str, primitive: Primitive) -> [u64; 5] {
    BinaryCurve::named(curve)
        .unwrap()
        .primitive_counts(primitive)
        .lettered()
        .map(|(count, _)| count)
}

#[test]
fn point_operations() {
    assert_eq!(cost("B-163", Primitive::AffineDouble), [2, 1, 1, 0, 0]);
    assert_eq!(cost("B-163", Primitive::AffineAdd), [2, 1, 1, 0, 0]);
    assert_eq!(cost("B-163", Primitive::Double), [4, 5, 0, 0, 0]);
    assert_eq!(cost("K-163", Primitive::Double), [3, 5, 0, 0, 0]);
    assert_eq!(cost("B-163", Primitive::DoubleByConstants), [4, 5, 0, 0, 0]);
    assert_eq!(cost("B-163", Primitive::AddMixed), [8, 5, 0, 0, 0]);
    assert_eq!(cost("B-163", Primitive::AddMerged), [8, 5, 0, 0, 0]);
    assert_eq!(cost("B-163", Primitive::AddGeneral), [13, 4, 0, 0, 0]);
    assert_eq!(cost("B-163", Primitive::Halve), [1, 0, 0, 1, 1]);
    assert_eq!(cost("K-233", Primitive::Halve)[..4], [2, 0, 0, 2]);
}

#[test]
fn the_merged_addition_saves_two_reductions() {
    let curve = BinaryCurve::named("B-233").unwrap();
    let reductions = |primitive| curve.primitive_counts(primitive).get("reductions");
    assert_eq!(
        [Primitive::AddMixed, Primitive::AddMerged].map(reductions),
        [13, 11]
    );
}

#[test]
fn tables_with_one_inversion() {
    assert_eq!(cost("B-163", Primitive::OddMultiples(3)), [5, 3, 1, 0, 0]);
    for w in 4..=7 {
        let t = 1 << (w - 2);
        assert_eq!(
            cost("B-163", Primitive::OddMultiples(w)),
            [9 * t - 9, 3 * t - 2, 1, 0, 0]
        );
        assert_eq!(
            cost("K-233", Primitive::OddMultiples(w)),
            [9 * t - 9, 2 * t, 1, 0, 0]
        );
    }
}

#[test]
fn later_coordinates() {
    // A product by b^(1/4) is an M on B-163, and is free on a Koblitz curve.
    for (name, double_xs, add_xs) in [("B-163", 3 + 2, 8 + 2), ("K-163", 3, 8), ("K-233", 3, 7)] {
        let (curve, counter) = (BinaryCurve::named(name).unwrap(), Counter::default());
        let ec = Ec::new(curve.general(Some(&counter)), &curve);
        let points = curve.samples()[0].points.map(|p| ec.load(&p));
        let [p, q] = points.map(|p| ec.lift_lambda(&p));
        let affine = ec.normalise_all_lambda(&[q])[0];
        let [r, s] = points.map(|p| ec.lift_xs(&p.unwrap()));
        let cost = |operation: &dyn Fn()| {
            counter.take();
            operation();
            let counts = counter.take().online();
            [counts.multiplications, counts.squarings]
        };
        assert_eq!(cost(&|| _ = ec.double_lambda(&p)), [4, 4]);
        assert_eq!(cost(&|| _ = ec.add_lambda(&p, &q)), [11, 2]);
        assert_eq!(cost(&|| _ = ec.add_lambda_mixed(&p, &affine)), [8, 2]);
        assert_eq!(cost(&|| _ = ec.double_and_add_lambda(&p, &affine)), [10, 6]);
        assert_eq!(cost(&|| _ = ec.double_xs(&r)), [double_xs, 5]);
        assert_eq!(cost(&|| _ = ec.add_xs(&r, &s)), [add_xs, 2]);
    }
}

#[test]
fn the_doubling_by_constants_doubles_for_any_a() {
    for name in ["B-163", "K-233", "sect113r1"] {
        let curve = BinaryCurve::named(name).unwrap();
        let ec = Ec::new(curve.general(None), &curve);
        let p = ec
            .double(&ec.lift(&ec.load(&curve.samples()[0].points[0])))
            .unwrap();
        let once = ec.double_by_constants(&(p, ec.gf.square_times(p.z, 1)));
        let [ours, expected] = [
            Some(ec.double_by_constants(&once).0),
            ec.double(&ec.double(&Some(p))),
        ];
        assert!(
            ec.store(&ec.normalise(&ours)) == ec.store(&ec.normalise(&expected)),
            "{name}"
        );
    }
}

#[test]
fn tavernes_solver_and_multipliers_have_their_sizes() {
    let field = BinaryCurve::named("K-409").unwrap().field;
    let count = |name, key| {
        field
            .runs(choice(name).method, 0, 0)
            .map(|mut runs| runs.next().unwrap().get(key))
    };
    assert_eq!(count("solve-taverne", STORED), Ok(16 * 52));
    for (name, products) in [
        ("mul-clmul", 27),
        ("mul-clmul-terms", 22),
        ("mul-clmul-toom", 30),
    ] {
        assert!(
            count(name, "carry_less_products")
                .into_iter()
                .all(|count| count == products)
        );
    }
}
