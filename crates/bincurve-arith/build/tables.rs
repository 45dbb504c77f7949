//! The matrices of a field and the tables of a curve, by plain arithmetic.

use std::{collections::BTreeSet, iter::successors};

use crate::{
    multiples::{self, Arithmetic},
    params::{
        COVER_EXPONENT, Group, LARGEST_SMALL_DEGREE, Modulus,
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

/// The sum of the rows that the bits of `a` choose.
fn image(rows: &[Words], a: &Words) -> Words {
    let chosen = rows
        .iter()
        .enumerate()
        .filter(|&(i, _)| int::bit(a, i) == 1);
    chosen.fold(ZERO, |sum, (_, row)| xor(&sum, row))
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

/// The runs of squarings that eight lanes do by a matrix: those between lanes, and those of inversion.
pub fn byte_matrix_counts(field: &Modulus) -> BTreeSet<usize> {
    let small = field.degree <= LARGEST_SMALL_DEGREE;
    let inversion = (4..)
        .map(|i| 1 << i)
        .take_while(|&count| small && count < field.degree - 1);
    (0..3)
        .map(|level| field.stride() << level)
        .chain(inversion)
        .collect()
}

/// The matrix of x ↦ x^(2^count), in the blocks that `field::octet` reads.
pub fn byte_matrix(field: &Modulus, count: usize) -> Vec<u64> {
    let mut rows = squaring_rows(field, count);
    if field.degree % 64 == 1 {
        rows.truncate(field.degree.next_multiple_of(16));
    }
    let block = |rows: &[Words], byte: usize| {
        // Byte 7 − i of a block chooses the bits whose sum is bit i.
        let column = |i| {
            (0..8).fold(0, |bits, j| {
                bits | (int::bit(&rows[j], 8 * byte + i) as u8) << j
            })
        };
        u64::from_be_bytes(std::array::from_fn(column))
    };
    let blocks = |rows| (0..8 * field.words()).map(move |byte| block(rows, byte));
    rows.chunks(8).flat_map(blocks).collect()
}

/// The matrix of the half-trace, for odd m: the chain of `field::power::half_trace`, on every row.
pub fn half_traces(field: &Modulus) -> Vec<u64> {
    let square_and_add = |rows: &[Words], count, others: &[Words]| -> Vec<Words> {
        let images = squaring_rows(field, count);
        let row = |(a, other)| xor(&image(&images, a), other);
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

/// θ, the least root of the trinomial of `field::cover` in GF(2⁵⁷¹). Finding it takes too long for a
/// build, so it is only checked.
const COVER_ROOT: &str = "3353db6187f925db7fa8e2e8f96186f4aaf1d76159e124b5b6d883ef83dd86d7776babde\
    4374f8a6681e85e3c72089dc0c17a433be807433416bb598cc0c277032df529a65143";

/// The matrices of `field::cover`: from the field up to the ring, and down again.
pub fn cover(field: &Modulus) -> [Vec<u64>; 2] {
    let (theta, width) = (int::from_hex(COVER_ROOT), 64 * field.words());
    let powers: Vec<Words> = successors(Some(ONE), |power| Some(field.plain_mul(power, &theta)))
        .take(width + 1)
        .collect();
    assert_eq!(xor(&powers[width], &powers[COVER_EXPONENT]), ONE);

    // Gaussian elimination on pairs of an element and its preimage, until element i is zⁱ.
    let mut pairs: Vec<_> = (0..field.degree)
        .map(|i| [powers[i], int::power(i)])
        .collect();
    for i in 0..field.degree {
        let found = (i..field.degree).find(|&j| int::bit(&pairs[j][0], i) == 1);
        pairs.swap(i, found.expect("θ generates the field"));
        let pivot = pairs[i];
        for (j, pair) in pairs.iter_mut().enumerate() {
            if j != i && int::bit(&pair[0], i) == 1 {
                *pair = [xor(&pair[0], &pivot[0]), xor(&pair[1], &pivot[1])];
            }
        }
    }
    let preimages: Vec<Words> = pairs.iter().map(|pair| pair[1]).collect();
    let up = squaring_rows(field, 0).into_iter();
    let up: Vec<Words> = up.map(|a| image(&preimages, &a)).collect();
    [lay_out(field, &up), lay_out(field, &powers[..width])]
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

/// The generator's table for `mul::base`, or if `sliced` for `wide::base`.
pub fn base_table(group: &Group, width: usize, sliced: bool) -> Vec<u64> {
    multiples::table(&group.field, group, &group.generator, width, sliced)
}

/// Two elements of `words` words, taking turns to give 16 bytes.
fn interleave(words: usize, pair: [Words; 2]) -> impl Iterator<Item = u64> {
    let word = move |i: usize| int::window(&pair[i / 2 % 2], 64 * (2 * (i / 4) + i % 2));
    (0..4 * words.div_ceil(2)).map(word)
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
        .flat_map(|&pair| interleave(field.words(), pair))
        .collect()
}
