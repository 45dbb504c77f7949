//! The portable code of fields given at run time, compiled once for each number of words.

use super::{
    Code,
    polynomial::{self, Double},
    resized,
};
use crate::{MAX_WORDS, Modulus, Words, cpu::limb::Limb, params::int, words};

const LIMB_BITS: usize = Limb::BITS as usize;

/// The limbs in so many words.
pub const fn limbs(words: usize) -> usize {
    64 * words / LIMB_BITS
}

/// The code of the fields that fill at most `BITS` bits, which is `N` limbs.
pub const fn code<const BITS: usize, const N: usize, const W: usize>() -> Code<W> {
    Code {
        mul: |modulus, a, b| resized(reduce(modulus, &mut product::<N>(a, b), product::<N>)),
        sqr: |modulus, a| {
            let mut square = polynomial::square::<BITS>(a);
            resized(reduce(modulus, &mut square, product::<N>))
        },
    }
}

#[inline(never)]
fn product<const N: usize>(a: &[u64], b: &[u64]) -> Double {
    polynomial::product::<LIMB_BITS, N>(a, b)
}

type Product = fn(&[u64], &[u64]) -> Double;

/// Reduces in place, and returns the words that can hold an element.
#[inline(never)]
fn reduce<'a>(modulus: &Modulus, a: &'a mut Double, product: Product) -> &'a [u64] {
    match modulus.sparse {
        [k, 0, 0, 0] if k > 0 => by_shifts(modulus.degree, [k, 0], a),
        [k3, k2, k1, 0] if k1 > 0 => by_shifts(modulus.degree, [k3, k2, k1, 0], a),
        _ => by_barrett(modulus, a, product),
    }
    &a[..MAX_WORDS]
}

/// Folds the words down from the top. Each lands wholly below its own place, since every exponent is
/// at least 64 below the degree. The shifts and the indices depend on the modulus alone.
#[inline(always)]
fn by_shifts<const TERMS: usize>(degree: usize, exponents: [u16; TERMS], a: &mut Double) {
    let words = degree.div_ceil(64);
    let spare = 64 * words - degree;
    let add = |a: &mut Double, at: usize, value: u64| {
        let turned = value.rotate_left((at % 64) as u32);
        let low = turned & u64::MAX << (at % 64);
        a[at / 64] ^= low;
        a[at / 64 + 1] ^= turned ^ low;
    };
    for i in (0..words).rev() {
        let word = core::mem::take(&mut a[words + i]);
        for e in exponents {
            add(a, 64 * i + spare + usize::from(e), word);
        }
    }
    let over = a[words - 1].unbounded_shr(64 - spare as u32);
    a[words - 1] &= u64::MAX >> spare;
    for e in exponents {
        add(a, e.into(), over);
    }
}

/// For any modulus. Without carries, Barrett's estimate of the quotient is exact.
fn by_barrett(modulus: &Modulus, a: &mut Double, product: Product) {
    let degree = modulus.degree;
    let high = |a: &Double| -> Words { core::array::from_fn(|i| int::window(a, degree + 64 * i)) };
    let reciprocal = words::shr(&modulus.reciprocal, 64 * modulus.words() - degree);
    let quotient = words::xor(&high(a), &high(&product(&high(a), &reciprocal)));
    let rest = words::xor(&resized(a), &resized(&product(&quotient, &modulus.tail)));
    *a = resized(&words::low_bits(&rest, degree));
}
