//! The multi-squaring matrices and fixed-base tables, by plain affine arithmetic.

use std::iter::successors;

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
    let rows: Vec<Words> = successors(Some(ONE), |row| Some(field.plain_mul(row, &image_of_z)))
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

/// 1/b by the extended Euclidean algorithm. No tuned field fills its last word, so f fits.
fn invert(field: &Modulus, b: &Words) -> Words {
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
    u.1
}

/// Each numerator over its denominator, with one inversion.
fn divide_all(field: &Modulus, fractions: impl Iterator<Item = [Words; 2]>) -> Vec<Words> {
    let mut running = ONE;
    let mut scaled = Vec::new();
    for [numerator, denominator] in fractions {
        scaled.push([field.plain_mul(&numerator, &running), denominator]);
        running = field.plain_mul(&denominator, &running);
    }
    running = invert(field, &running);
    for [quotient, denominator] in scaled.iter_mut().rev() {
        *quotient = field.plain_mul(quotient, &running);
        running = field.plain_mul(denominator, &running);
    }
    scaled.into_iter().map(|[quotient, _]| quotient).collect()
}

/// Each P + Q, for finite points with finite sums.
fn add_all(group: &Group, ps: &[Affine], qs: &[Affine]) -> Vec<Affine> {
    let (field, pairs) = (&group.field, ps.iter().zip(qs));
    let slope = |(p, q): (&Affine, &Affine)| match p == q {
        true => [xor(&field.plain_mul(&p.x, &p.x), &p.y), p.x],
        false => [xor(&p.y, &q.y), xor(&p.x, &q.x)],
    };
    let sum = |((p, q), slope): ((&Affine, &Affine), Words)| {
        let offset = xor(&xor(&p.x, &q.x), &group.a);
        let x = xor(&xor(&field.plain_mul(&slope, &slope), &slope), &offset);
        Affine {
            x,
            y: xor(&field.plain_mul(&slope, &xor(&p.x, &x)), &xor(&x, &p.y)),
        }
    };
    pairs
        .clone()
        .zip(divide_all(field, pairs.map(slope)))
        .map(sum)
        .collect()
}

/// The coordinates (X, S) with Z = 1 that `point` describes.
fn to_xs(group: &Group, points: &[Affine]) -> Vec<[Words; 2]> {
    let field = &group.field;
    let convert = |(p, inverse): (&Affine, Words)| {
        let x = field.plain_mul(&group.c, &inverse);
        let ratio = xor(
            &field.plain_mul(&p.y, &inverse),
            &xor(&p.x, &xor(&group.a, &ONE)),
        );
        [x, field.plain_mul(&x, &ratio)]
    };
    points
        .iter()
        .zip(divide_all(field, points.iter().map(|p| [ONE, p.x])))
        .map(convert)
        .collect()
}

/// The table that `mul::base` reads. Its points must be finite, so n must exceed every digit.
pub fn base_table(group: &Group) -> Vec<u64> {
    let windows = group.order.base_windows();
    let doubles = successors(Some(group.generator), |&p| add_all(group, &[p], &[p]).pop());
    let bases: Vec<Affine> = doubles.step_by(WINDOW).take(windows).collect();
    let steps = add_all(group, &bases, &bases);
    let multiples: Vec<_> = successors(Some(bases), |ps| Some(add_all(group, ps, &steps)))
        .take(WINDOW_POINTS)
        .map(|points| to_xs(group, &points))
        .collect();

    let mut out = Vec::new();
    for window in (0..windows).step_by(2) {
        for (points, coordinate) in multiples
            .iter()
            .flat_map(|points| [(points, 0), (points, 1)])
        {
            for i in (0..group.field.words()).step_by(2) {
                for lane in points[window..window + 2]
                    .iter()
                    .map(|point| &point[coordinate])
                {
                    out.extend([lane[i], int::window(lane, 64 * (i + 1))]);
                }
            }
        }
    }
    out
}
