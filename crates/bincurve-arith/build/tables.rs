//! The matrices of a field and the tables of a curve, by plain arithmetic.

use std::iter::successors;

use crate::{
    multiples::{self, Arithmetic},
    params::{
        Group, Modulus,
        int::{self, ONE, Words, ZERO, xor},
    },
};

/// The runs of squarings in Itoh–Tsujii inversion that a matrix does faster, longest first.
pub fn matrix_counts(field: &Modulus) -> impl Iterator<Item = usize> {
    let (last, break_even) = (field.degree - 1, field.words().pow(2) / 2 + 4);
    (1..usize::BITS)
        .map(move |i| last >> i)
        .take_while(move |&count| count > break_even)
}

/// The images of z⁰, z¹, … under x ↦ x^(2^count).
fn squaring_rows(field: &Modulus, count: usize) -> Vec<Words> {
    let image_of_z = (0..count).fold(int::power(1), |x, _| field.plain_mul(&x, &x));
    successors(Some(ONE), |row| Some(field.plain_mul(row, &image_of_z)))
        .take(64 * field.words())
        .collect()
}

/// Rows in the order that `field::matrix` reads.
fn lay_out(field: &Modulus, rows: &[Words]) -> Vec<u64> {
    let mut out = Vec::new();
    for four in rows.chunks(4) {
        for word in 0..field.words() {
            out.extend(four.iter().map(|row| row[word]));
        }
    }
    out
}

/// The matrix of x ↦ x^(2^count).
pub fn matrix(field: &Modulus, count: usize) -> Vec<u64> {
    lay_out(field, &squaring_rows(field, count))
}

/// The matrix of the half-trace, for odd m: the chain of `field::power::half_trace`, on every row.
pub fn half_traces(field: &Modulus) -> Vec<u64> {
    let square_and_add = |rows: &[Words], count, others: &[Words]| -> Vec<Words> {
        let images = squaring_rows(field, count);
        let row = |(a, other): (&Words, &Words)| {
            let bits = (0..field.degree).filter(|&i| int::bit(a, i) == 1);
            bits.fold(*other, |sum, i| xor(&sum, &images[i]))
        };
        rows.iter().zip(others).map(row).collect()
    };
    let (terms, powers) = (field.degree.div_ceil(2), squaring_rows(field, 0));
    let mut sums = powers.clone();
    for i in (0..terms.ilog2()).rev() {
        sums = square_and_add(&sums, 2 * (terms >> (i + 1)), &sums);
        if terms >> i & 1 == 1 {
            sums = square_and_add(&sums, 2, &powers);
        }
    }
    lay_out(field, &sums)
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

impl Arithmetic for Modulus {
    fn product(&self, a: &Words, b: &Words) -> Words {
        self.plain_mul(a, b)
    }
    fn inverse(&self, a: &Words) -> Words {
        invert(self, a)
    }
    fn reduced(&self, a: &Words) -> Words {
        *a
    }
}

/// The generator's table for `mul::base`.
pub fn base_table(group: &Group, width: usize) -> Vec<u64> {
    multiples::table(&group.field, group, &group.generator, width)
}

/// The table of `mul::conjugate`: c^(2ⁱ) for i from 0 to the bits of n, and then 1/c.
pub fn conjugates(group: &Group) -> Vec<u64> {
    let field = &group.field;
    let mut values: Vec<Words> = successors(Some(group.c), |c| Some(field.plain_mul(c, c)))
        .take(group.order.bits + 1)
        .collect();
    values.extend([invert(field, &group.c), ZERO]);
    let pairs = values.as_chunks().0.iter();
    pairs
        .flat_map(|&pair| multiples::interleave(field.words(), pair))
        .collect()
}
