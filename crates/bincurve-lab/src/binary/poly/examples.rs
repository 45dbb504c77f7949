//! Fong's Examples 4.8 and 4.9: x² + x = c with few stored elements, for m = 163 and m = 233.
//!
//! Adding b² + b to c and b to the root keeps the equation true. Each step here does so for a whole
//! run of terms at once, and together they leave c with terms only at the stored exponents. As in
//! the paper, the code is written for its field, so that every mask and shift is a constant.

#![allow(
    clippy::needless_range_loop,
    reason = "iterators hide the constant indices from the compiler"
)]

use bincurve_arith::Words;

use super::{Polynomial, flip, resize};
use crate::cpu::unit::{Basic, Unit};
use crate::cpu::unrolled;

/// The exponents i whose H(z^i) is stored, in the smallest of the paper's tables for this field that
/// has at least so many.
pub(super) fn example(f: &Polynomial, at_least: usize) -> Option<Vec<usize>> {
    let odd = |from: usize, to: usize| (from..=to).step_by(2);
    let of_37 = || {
        odd(1, 19)
            .chain(odd(23, 39))
            .chain(odd(53, 81))
            .chain(odd(157, 161))
    };
    Some(match (f.m, &f.r[..], at_least) {
        (163, [7, 6, 3, 0], ..=21) => odd(1, 17)
            .chain([27, 29, 33, 37, 39, 53, 57, 61, 65, 69, 73, 157])
            .collect(),
        // The paper does not list its 30. These include its 21.
        (163, [7, 6, 3, 0], ..=30) => of_37()
            .filter(|i| !(55..=79).contains(i) || i % 4 == 1)
            .collect(),
        (163, [7, 6, 3, 0], ..=37) => of_37().collect(),
        (233, [74, 0], ..=39) => odd(1, 73).chain([79, 159]).collect(),
        (233, [74, 0], ..=43) => odd(1, 79).chain(odd(155, 159)).collect(),
        _ => return None,
    })
}

const fn mask<const N: usize>(mut from: usize, to: usize, step: usize) -> [u64; N] {
    let mut mask = [0; N];
    while from <= to {
        mask[from / 64] |= 1 << (from % 64);
        from += step;
    }
    mask
}

/// One exponent; every second one of a range; or with `by`, those of a range that far apart.
macro_rules! at {
    ($i:literal) => { at!($i..=$i) };
    ($from:literal..=$to:literal) => { at!($from..=$to by 2) };
    ($from:literal..=$to:literal by $step:literal) => { const { mask($from, $to, $step) } };
}

#[inline(always)]
fn xor(a: u64, b: u64) -> u64 {
    a ^ b
}

/// Joins a·z^shift to c, which has room for it.
#[inline(always)]
fn shift_into<const N: usize, const D: usize>(
    c: &mut [u64; D],
    a: &[u64; N],
    shift: usize,
    join: impl Fn(u64, u64) -> u64,
) {
    for i in 0..N {
        let at = shift / 64 + i;
        c[at] = join(c[at], a[i] << (shift % 64));
        c[at + 1] = join(c[at + 1], a[i] >> 1 >> (63 - shift % 64));
    }
}

/// c and the root so far, modulo z^M + r(z) with K terms in r, in N words, where D = 2N.
///
/// Plain loops over whole arrays let the compiler drop every word that a mask makes zero.
struct Equation<U, const M: usize, const K: usize, const N: usize, const D: usize> {
    unit: U,
    r: [usize; K],
    c: [u64; N],
    root: [u64; N],
}

impl<U: Unit, const M: usize, const K: usize, const N: usize, const D: usize>
    Equation<U, M, K, N, D>
{
    /// Replaces z^M by r(z), once.
    #[inline(always)]
    fn fold(&self, a: &mut [u64; D], join: impl Fn(u64, u64) -> u64 + Copy) {
        let mut high = [0; N];
        for i in 0..N {
            high[i] = a[M / 64 + i] >> (M % 64) | a[M / 64 + i + 1] << (64 - M % 64);
        }
        a[M / 64] &= (1 << (M % 64)) - 1;
        a[N..].copy_from_slice(&[0; N]);
        for k in 0..K {
            shift_into(a, &high, self.r[k], join);
        }
    }

    #[inline(always)]
    fn reduce(&self, a: &mut [u64; D], join: impl Fn(u64, u64) -> u64 + Copy) {
        self.fold(a, join);
        self.fold(a, join);
    }

    /// Adds b² + b to c and b to the root, and returns b² mod f.
    #[inline(always)]
    fn relate(&mut self, b: [u64; N], mut square: [u64; D]) -> [u64; N] {
        self.reduce(&mut square, xor);
        for i in 0..N {
            self.c[i] ^= b[i] ^ square[i];
            self.root[i] ^= b[i];
        }
        resize(&square)
    }

    #[inline(always)]
    fn terms(&self, mut mask: [u64; N]) -> [u64; N] {
        for i in 0..N {
            mask[i] &= self.c[i];
        }
        mask
    }

    /// Replaces each of these terms z^i by z^(2^j·i) mod f: the paper's equation (5).
    #[inline(always)]
    fn raise(&mut self, j: usize, mut mask: [u64; N]) {
        let mut b = self.terms(mask);
        unrolled::<3>(
            #[inline(always)]
            |step| {
                if step >= j {
                    return;
                }
                // Which bits can be set at all is a constant, but one that the unit's instructions hide.
                let (mut square, mut possible) = ([0; D], [0; D]);
                for i in 0..N {
                    for half in 0..2 {
                        possible[2 * i + half] = Basic.spread(mask[i] >> (32 * half));
                        square[2 * i + half] =
                            self.unit.spread(b[i] >> (32 * half)) & possible[2 * i + half];
                    }
                }
                b = self.relate(b, square);
                self.reduce(&mut possible, |a, b| a | b);
                mask = resize(&possible);
            },
        );
    }

    /// Removes each of these terms z^n with b = z^((n + lift)/2). `lift` is 0, or m − e for a term
    /// z^e of f, so that z^n is a term of b² mod f.
    #[inline(always)]
    fn lower(&mut self, lift: usize, mask: [u64; N]) {
        let (mut b, mut square, mut possible) = ([0; N], [0; D], [0; D]);
        shift_into(&mut square, &self.terms(mask), lift, xor);
        shift_into(&mut possible, &mask, lift, xor);
        for i in 0..D {
            let bits = self.unit.even_bits(square[i]) & Basic.even_bits(possible[i]);
            b[i / 2] |= bits << (32 * (i % 2));
        }
        self.relate(b, square);
    }

    /// Halves the even exponents that are left, which are at most 40.
    #[inline(always)]
    fn finish(mut self) -> [Words; 2] {
        self.lower(0, at!(22..=40));
        self.lower(0, at!(12..=20));
        self.lower(0, at!(6..=10));
        self.lower(0, at!(4));
        let last = self.c[0] >> 2 & 1;
        flip(&mut self.c, 1, last);
        flip(&mut self.root, 1, last);
        [resize(&self.c), resize(&self.root)]
    }
}

/// From c and the size of the table, what is left of c and the root so far.
#[inline(always)]
pub(super) fn rewrite_163(unit: impl Unit, c: &Words, size: usize) -> [Words; 2] {
    let mut e = Equation::<_, 163, 4, 3, 6> {
        unit,
        r: [7, 6, 3, 0],
        c: resize(c),
        root: [0; 3],
    };
    if size == 21 {
        e.lower(157, at!(161));
        e.lower(157, at!(159));
    }
    // Algorithm 4.7, in runs whose terms all land below the run.
    e.raise(1, at!(155));
    e.raise(1, at!(151..=153));
    e.raise(1, at!(143..=149));
    e.raise(1, at!(127..=141));
    e.raise(1, at!(95..=125));
    e.raise(1, at!(83..=93));
    e.lower(0, at!(82..=162));
    if size == 21 {
        e.lower(163, at!(77..=81 by 4));
        e.raise(1, at!(83..=87 by 4));
        e.lower(0, at!(84..=122));
    }
    if size <= 30 {
        e.lower(157, at!(63..=79 by 4));
        e.lower(0, at!(110..=118));
        e.lower(157, at!(55..=59 by 4));
        e.lower(0, at!(106..=108));
    }
    e.raise(2, at!(51));
    e.raise(2, at!(41..=49));
    e.lower(0, at!(42..=80));
    if size == 21 {
        e.lower(157, at!(35));
        e.raise(3, at!(31));
        e.raise(1, at!(85..=91 by 6));
        e.lower(0, at!(88..=96));
        e.lower(0, at!(38..=48));
        e.raise(3, at!(23..=25));
        e.raise(2, at!(43));
        e.lower(157, at!(19));
        e.lower(0, at!(88));
        e.lower(0, at!(44));
    }
    e.raise(3, at!(21));
    e.finish()
}

#[inline(always)]
pub(super) fn rewrite_233(unit: impl Unit, c: &Words, size: usize) -> [Words; 2] {
    let mut e = Equation::<_, 233, 2, 4, 8> {
        unit,
        r: [74, 0],
        c: resize(c),
        root: [0; 4],
    };
    e.lower(159, at!(161..=229 by 4));
    e.lower(233, at!(163..=231 by 4));
    e.lower(0, at!(160..=232));
    // z^n = z^(n+159) + z^(n−74) takes an odd exponent half of the way to 159.
    e.lower(159, at!(81..=115));
    e.lower(159, at!(117..=137));
    e.lower(159, at!(139..=147));
    e.lower(159, at!(149..=153));
    e.lower(0, at!(82..=158));
    if size == 39 {
        e.lower(159, at!(155));
        e.lower(159, at!(157));
        e.lower(159, at!(75..=77));
        e.lower(159, at!(81..=83));
        e.lower(159, at!(117..=121 by 4));
        e.lower(0, at!(118..=158));
    }
    e.lower(0, at!(42..=80));
    e.finish()
}
