//! Fixed-width unsigned integers as little-endian 64-bit words.

use bytemuck::Pod;
use num_bigint::BigUint;

/// A type that holds a residue modulo p.
pub trait Residue: Pod + Eq + Send + Sync {
    /// The low bits of `value`.
    fn from_big(value: &BigUint) -> Self;
    fn to_big(self) -> BigUint;
}

impl<const L: usize> Residue for [u64; L] {
    fn from_big(value: &BigUint) -> Self {
        resize(&value.to_u64_digits())
    }

    fn to_big(self) -> BigUint {
        let halves = self.iter().flat_map(|&w| [w as u32, (w >> 32) as u32]);
        BigUint::new(halves.collect())
    }
}

/// `words`, cut or padded to `L` words.
#[inline(always)]
pub fn resize<const L: usize>(words: &[u64]) -> [u64; L] {
    let mut out = [0; L];
    let len = L.min(words.len());
    out[..len].copy_from_slice(&words[..len]);
    out
}

/// The wrapping sum, and whether it wrapped.
#[inline(always)]
pub fn add<const L: usize>(mut a: [u64; L], b: [u64; L]) -> ([u64; L], bool) {
    let mut carry = false;
    for i in 0..L {
        let (sum, first) = a[i].overflowing_add(b[i]);
        let (sum, second) = sum.overflowing_add(carry.into());
        (a[i], carry) = (sum, first | second);
    }
    (a, carry)
}

/// The wrapping difference, and whether it wrapped.
#[inline(always)]
pub fn sub<const L: usize>(mut a: [u64; L], b: [u64; L]) -> ([u64; L], bool) {
    let mut borrow = false;
    for i in 0..L {
        let (difference, first) = a[i].overflowing_sub(b[i]);
        let (difference, second) = difference.overflowing_sub(borrow.into());
        (a[i], borrow) = (difference, first | second);
    }
    (a, borrow)
}

/// a − b, plus p if that is negative.
#[inline(always)]
pub fn sub_mod<const L: usize>(a: [u64; L], b: [u64; L], p: [u64; L]) -> [u64; L] {
    let (difference, borrow) = sub(a, b);
    let mut back = p;
    // A mask, since a branch here would be mispredicted half of the time.
    for word in &mut back {
        *word &= u64::from(borrow).wrapping_neg();
    }
    add(difference, back).0
}

/// a + b modulo p, as a − (p − b), which cannot overflow.
#[inline(always)]
pub fn add_mod<const L: usize>(a: [u64; L], b: [u64; L], p: [u64; L]) -> [u64; L] {
    sub_mod(a, sub(p, b).0, p)
}

/// Adds `a`·`factor` to the low words of `sum`, and returns the word that carries out of them.
#[inline(always)]
pub fn add_multiple(sum: &mut [u64], a: &[u64], factor: u64) -> u64 {
    let mut carry = 0;
    for (s, &a) in sum.iter_mut().zip(a) {
        let t = u128::from(a) * u128::from(factor) + u128::from(*s) + u128::from(carry);
        (*s, carry) = (t as u64, (t >> 64) as u64);
    }
    carry
}

/// The wrapping product by one word.
#[inline(always)]
pub fn scale<const L: usize>(a: [u64; L], factor: u64) -> [u64; L] {
    let mut out = [0; L];
    add_multiple(&mut out, &a, factor);
    out
}

/// The product, modulo 2^(64 D), for D ≥ 2L − 1.
#[inline(always)]
pub fn mul<const L: usize, const D: usize>(a: [u64; L], b: [u64; L]) -> [u64; D] {
    let mut out = [0; D];
    for i in 0..L {
        let carry = add_multiple(&mut out[i..], &a, b[i]);
        if i + L < D {
            out[i + L] = carry;
        }
    }
    out
}

/// The 64 bits of `words` from bit `start` on, which may lie before or beyond them.
#[inline(always)]
pub fn window(words: &[u64], start: isize) -> u64 {
    let word = |i: isize| words.get(i as usize).map_or(0, |&w| u128::from(w));
    let i = start >> 6;
    ((word(i) | word(i + 1) << 64) >> (start & 63)) as u64
}

/// `words`·2^−`shift`, rounded down and cut to `L` words.
#[inline(always)]
pub fn shifted<const L: usize>(words: &[u64], shift: isize) -> [u64; L] {
    let mut out = [0; L];
    for (i, word) in out.iter_mut().enumerate() {
        *word = window(words, shift + 64 * i as isize);
    }
    out
}

/// One step of pseudo-Mersenne reduction: h·2^m + l becomes h·c + l, which must fit `L` words.
#[inline(always)]
pub fn fold<const L: usize>(x: &[u64], m: usize, c: u64) -> [u64; L] {
    let mut low: [u64; L] = resize(x);
    for (i, word) in low.iter_mut().enumerate() {
        let kept = m.saturating_sub(64 * i);
        if kept < 64 {
            *word &= (1 << kept) - 1;
        }
    }
    add_multiple(&mut low, &shifted::<L>(x, m as isize), c);
    low
}
