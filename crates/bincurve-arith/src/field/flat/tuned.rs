//! The portable code of the tuned fields, whose reduction is a fixed sequence of shifts.

use super::{
    Code,
    polynomial::{self, Double, add_at},
};
use crate::{Modulus, params::tuned_exponents};

/// The code of the field of degree `DEGREE`, whose products take `N` limbs of `BITS` bits.
pub const fn code<const DEGREE: usize, const BITS: usize, const N: usize, const W: usize>()
-> Code<W> {
    Code {
        mul: mul::<DEGREE, BITS, N, W>,
        sqr: sqr::<DEGREE, W>,
    }
}

#[inline(never)]
fn mul<const DEGREE: usize, const BITS: usize, const N: usize, const W: usize>(
    _: &Modulus,
    a: &[u64; W],
    b: &[u64; W],
) -> [u64; W] {
    let mut product = polynomial::product::<BITS, N>(a, b);
    if const { BITS * N < DEGREE } {
        polynomial::add_top_bits(&mut product, a, b, DEGREE / 64);
    }
    reduce::<DEGREE, W>(product)
}

#[inline(never)]
fn sqr<const DEGREE: usize, const W: usize>(_: &Modulus, a: &[u64; W]) -> [u64; W] {
    reduce::<DEGREE, W>(polynomial::square::<DEGREE>(a))
}

/// Folds the words down from the top, and last the bits from zᵐ up in the element's own top word.
#[inline(always)]
fn reduce<const DEGREE: usize, const W: usize>(mut a: Double) -> [u64; W] {
    let (own, top) = (DEGREE / 64, (2 * DEGREE - 2) / 64);
    unroll!(i < (2 * DEGREE - 2) / 64 - DEGREE / 64 => {
        let (word, bits) = (a[top - i], (2 * DEGREE - 1 - 64 * (top - i)).min(64));
        fold::<DEGREE>(&mut a, 64 * (top - i) - DEGREE, word, bits);
    });
    let over = a[own] >> (DEGREE % 64);
    a[own] &= (1 << (DEGREE % 64)) - 1;
    fold::<DEGREE>(&mut a, 0, over, 64 - DEGREE % 64);
    let mut reduced = [0; W];
    unroll!(i < DEGREE.div_ceil(64) => reduced[i] = a[i]);
    reduced
}

/// Adds `value`, of `bits` bits, times (f − zᵐ)·z^`at`.
#[inline(always)]
fn fold<const DEGREE: usize>(a: &mut Double, at: usize, value: u64, bits: usize) {
    unroll!(term < tuned_exponents(DEGREE).len() => {
        add_at(a, at + const { tuned_exponents(DEGREE) }[term], value, bits);
    });
}
