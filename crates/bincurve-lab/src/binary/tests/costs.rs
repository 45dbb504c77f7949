//! The stated cost of each formula, by counting.

use crate::binary::{BinaryCurve, Primitive};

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
    assert_eq!(cost("B-163", Primitive::AddMixed), [8, 5, 0, 0, 0]);
    assert_eq!(cost("B-163", Primitive::AddMerged), [8, 5, 0, 0, 0]);
    assert_eq!(cost("B-163", Primitive::AddGeneral), [13, 4, 0, 0, 0]);
    assert_eq!(cost("B-163", Primitive::Halve), [1, 0, 0, 1, 1]);
    assert_eq!(cost("K-233", Primitive::Halve)[..4], [2, 0, 0, 2]);
}

#[test]
fn kim_and_kim_save_two_reductions() {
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
