//! The multi-squaring matrices and fixed-base tables, by plain affine arithmetic.

use crate::params::{
    Affine, Group, Modulus, WINDOW, WINDOW_POINTS,
    int::{self, ONE, Words, ZERO, xor},
};

/// The runs of squarings in Itoh–Tsujii inversion that a matrix does faster, longest first.
pub fn matrix_counts(field: &Modulus) -> impl Iterator<Item = usize> {
    let (last, break_even) = (field.degree - 1, field.words().pow(2) / 2 + 4);
    (1..usize::BITS)
        .map(move |i| last >> i)
        .take_while(move |&count| count > break_even)
}

/// The matrix of x ↦ x^(2^count), in the order that `field::matrix` reads.
pub fn matrix(field: &Modulus, count: usize) -> Vec<u64> {
    let image_of_z = (0..count).fold(int::power(1), |x, _| field.plain_mul(&x, &x));
    let rows: Vec<Words> =
        std::iter::successors(Some(ONE), |row| Some(field.plain_mul(row, &image_of_z)))
            .take(64 * field.words())
            .collect();
    let mut out = Vec::new();
    for four in rows.chunks(4) {
        for word in 0..field.words() {
            out.extend(four.iter().map(|row| row[word]));
        }
    }
    out
}

/// a/b by the extended Euclidean algorithm. No tuned field fills its last word, so f fits.
fn divide(field: &Modulus, a: &Words, b: &Words) -> Words {
    let (mut u, mut v) = (
        (*b, ONE),
        (xor(&field.tail, &int::power(field.degree)), ZERO),
    );
    while u.0 != ONE {
        if int::bit_length(&u.0) < int::bit_length(&v.0) {
            (u, v) = (v, u);
        }
        let gap = int::bit_length(&u.0) - int::bit_length(&v.0);
        u = (
            xor(&u.0, &int::shl(&v.0, gap)),
            xor(&u.1, &int::shl(&v.1, gap)),
        );
    }
    field.plain_mul(&u.1, a)
}

/// P + Q for finite points with a finite sum.
fn add(group: &Group, p: &Affine, q: &Affine) -> Affine {
    let (field, dx) = (&group.field, xor(&p.x, &q.x));
    let slope = if p == q {
        xor(&p.x, &divide(field, &p.y, &p.x))
    } else {
        divide(field, &xor(&p.y, &q.y), &dx)
    };
    let x = xor(
        &xor(&field.plain_mul(&slope, &slope), &slope),
        &xor(&dx, &group.a),
    );
    Affine {
        x,
        y: xor(&field.plain_mul(&slope, &xor(&p.x, &x)), &xor(&x, &p.y)),
    }
}

/// The coordinates (X, S) with Z = 1 that `point` describes.
fn to_xs(group: &Group, p: &Affine) -> [Words; 2] {
    let field = &group.field;
    let x = divide(field, &group.c, &p.x);
    let s = xor(
        &p.y,
        &field.plain_mul(&xor(&p.x, &xor(&group.a, &ONE)), &p.x),
    );
    [
        x,
        divide(
            field,
            &field.plain_mul(&s, &field.plain_mul(&x, &x)),
            &group.c,
        ),
    ]
}

/// The table that `mul::base` reads.
pub fn base_table(group: &Group) -> Vec<u64> {
    let mut base = group.generator;
    let mut next_window = || {
        let multiples: Vec<Affine> =
            std::iter::successors(Some(base), |p| Some(add(group, p, &base)))
                .take(WINDOW_POINTS)
                .collect();
        base = add(
            group,
            &multiples[WINDOW_POINTS - 1],
            &multiples[WINDOW_POINTS - 1],
        );
        multiples
            .iter()
            .map(|p| to_xs(group, p))
            .collect::<Vec<_>>()
    };
    let mut out = Vec::new();
    for _ in 0..group.order.windows(WINDOW).div_ceil(2) {
        for (even, odd) in next_window().iter().zip(&next_window()) {
            for coordinate in [[even[0], odd[0]], [even[1], odd[1]]] {
                for i in (0..group.field.words()).step_by(2) {
                    for lane in &coordinate {
                        out.extend([lane[i], int::window(lane, 64 * (i + 1))]);
                    }
                }
            }
        }
    }
    out
}
