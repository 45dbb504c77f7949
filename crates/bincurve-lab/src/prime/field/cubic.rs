//! GF(p³) for p = 2⁵⁷ − 13 and z³ = 2, whose spare bits let a point formula leave its sums unreduced.
//!
//! Between formulas an element is that of the [`Extension`]. Inside one, each coefficient is a signed
//! word: a product leaves it barely longer than p, and no formula adds up more than six products.

use num_bigint::BigUint;

use super::extension::Extension;
use super::formulas::{self, Doubling, Projective, XOnly};
use super::operation::Operation;
use super::subfield::Word;
use super::{El, Encoding, Field, Methods, Parameters};

const BITS: u32 = 57;
const C: i64 = 13;
const MASK: i64 = (1 << BITS) - 1;
const P: i64 = (1 << BITS) - C;

pub struct Cubic(Extension<Word<u64, u128, { P as u64 }, 3, 2>, 4, 4>);

impl Cubic {
    pub fn new(parameters: &Parameters) -> Self {
        Self(Extension::new(Word::new(), parameters, None))
    }
}

/// The same field on signed coefficients.
struct Lazy<'a>(&'a Cubic);

/// A word of about 57 bits that is congruent to this sum of products.
#[inline(always)]
fn fold(sum: i128) -> u64 {
    let sum =
        i128::from((sum >> 64) as i64) * i128::from(C << (64 - BITS)) + i128::from(sum as u64);
    ((sum >> BITS) as i64 * C + (sum as i64 & MASK)) as u64
}

#[inline(always)]
fn residue(coefficient: u64) -> u64 {
    let signed = coefficient as i64;
    let near = (signed >> BITS) * C + (signed & MASK);
    // It misses 0 to p − 1 once in 2⁵⁰ times, so this branch costs nothing.
    if (0..P).contains(&near) {
        near as u64
    } else {
        distant(near)
    }
}

#[cold]
fn distant(near: i64) -> u64 {
    near.rem_euclid(P) as u64
}

#[inline(always)]
fn settle<const K: usize>(elements: [&mut El<4>; K]) {
    for a in elements {
        *a = [residue(a[0]), residue(a[1]), residue(a[2]), 0];
    }
}

#[inline(always)]
fn times(a: u64, b: u64) -> i128 {
    i128::from(a as i64) * i128::from(b as i64)
}

impl Encoding<4> for Lazy<'_> {
    fn load(&self, coefficients: &[BigUint]) -> El<4> {
        self.0.load(coefficients)
    }

    fn store(&self, a: &El<4>) -> Vec<BigUint> {
        self.0.store(&a.map(residue))
    }
}

impl Field<4> for Lazy<'_> {
    fn one(&self) -> El<4> {
        self.0.one()
    }

    #[inline(always)]
    fn is_zero(&self, a: &El<4>) -> bool {
        residue(a[0]) == 0 && residue(a[1]) == 0 && residue(a[2]) == 0
    }

    #[inline(always)]
    fn add(&self, a: &El<4>, b: &El<4>) -> El<4> {
        [
            a[0].wrapping_add(b[0]),
            a[1].wrapping_add(b[1]),
            a[2].wrapping_add(b[2]),
            0,
        ]
    }

    #[inline(always)]
    fn sub(&self, a: &El<4>, b: &El<4>) -> El<4> {
        [
            a[0].wrapping_sub(b[0]),
            a[1].wrapping_sub(b[1]),
            a[2].wrapping_sub(b[2]),
            0,
        ]
    }

    #[inline(always)]
    fn mul(&self, a: &El<4>, b: &El<4>) -> El<4> {
        let (twice_1, twice_2) = (b[1] << 1, b[2] << 1);
        [
            fold(times(a[0], b[0]) + times(a[1], twice_2) + times(a[2], twice_1)),
            fold(times(a[0], b[1]) + times(a[1], b[0]) + times(a[2], twice_2)),
            fold(times(a[0], b[2]) + times(a[1], b[1]) + times(a[2], b[0])),
            0,
        ]
    }

    #[inline(always)]
    fn sqr(&self, a: &El<4>) -> El<4> {
        let (twice_1, twice_2) = (a[1] << 1, a[2] << 1);
        [
            fold(times(a[0], a[0]) + times(twice_1, twice_2)),
            fold(times(a[0], twice_1) + times(a[2], twice_2)),
            fold(times(a[0], twice_2) + times(a[1], a[1])),
            0,
        ]
    }

    fn invert(&self, a: &El<4>) -> El<4> {
        self.0.invert(&a.map(residue))
    }

    fn frobenius(&self, a: &El<4>) -> El<4> {
        self.0.frobenius(&a.map(residue))
    }
}

impl Encoding<4> for Cubic {
    fn load(&self, coefficients: &[BigUint]) -> El<4> {
        self.0.load(coefficients)
    }

    fn store(&self, a: &El<4>) -> Vec<BigUint> {
        self.0.store(a)
    }
}

impl Methods<4> for Cubic {
    fn apply(&self, operation: Operation, a: &El<4>, b: &El<4>) -> El<4> {
        self.0.apply(operation, a, b)
    }
}

macro_rules! forward {
    ($($name:ident($($operand:ident),*) -> $out:ty;)*) => {$(
        fn $name(&self $(, $operand: &El<4>)*) -> $out {
            self.0.$name($($operand),*)
        }
    )*};
}

impl Field<4> for Cubic {
    forward! {
        one() -> El<4>;
        is_zero(a) -> bool;
        add(a, b) -> El<4>;
        sub(a, b) -> El<4>;
        mul(a, b) -> El<4>;
        sqr(a) -> El<4>;
        invert(a) -> El<4>;
        frobenius(a) -> El<4>;
    }

    fn double(&self, p: &mut Projective<4>, doubling: &mut Doubling<4>, more_follow: bool) {
        formulas::double(&Lazy(self), p, doubling, more_follow);
        settle([&mut p.x, &mut p.y, &mut p.z]);
    }

    fn add_points(&self, p: &mut Projective<4>, q: &Projective<4>, mixed: bool) -> bool {
        let added = formulas::add(&Lazy(self), p, q, mixed);
        settle([&mut p.x, &mut p.y, &mut p.z]);
        added
    }

    fn ladder_step(&self, doubled: &mut XOnly<4>, summed: &mut XOnly<4>, u: &El<4>, a24: &El<4>) {
        formulas::ladder_step(&Lazy(self), doubled, summed, u, a24);
        settle([&mut doubled.x, &mut doubled.z, &mut summed.x, &mut summed.z]);
    }
}

#[cfg(test)]
mod tests {
    use super::{P, fold, residue};

    #[test]
    fn folds_keep_the_residue_at_the_ends_of_their_range() {
        let p = i128::from(P);
        for sum in [
            0,
            1,
            -1,
            p,
            -p,
            p - 1,
            1 << 57,
            1 << 64,
            320 * p * p,
            -320 * p * p - 1,
            (1 << 124) - 1,
        ] {
            assert_eq!(i128::from(residue(fold(sum))), sum.rem_euclid(p), "{sum}");
        }
    }
}
