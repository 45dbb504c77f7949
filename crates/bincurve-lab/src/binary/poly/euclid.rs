//! b/a by the extended and the binary Euclidean algorithm (Fong 2003, §3). Inversion is b = 1.
//!
//! Both keep a·g₁ ≡ b·u and a·g₂ ≡ b·v modulo f, and end at u = 1. They need a ≠ 0.
//!
//! As in the paper (§3.3), the lengths of u and v are tracked, and words above them are left alone.

use std::hint::select_unpredictable;

use super::multiply::comb_table;
use super::{Polynomial, Wide, resize};

/// Repeats a block for each constant `$length` from `$most`, at most 10, down to 1: the paper's
/// fragments of code, one for each length of u and v. Above four words it skips some, to keep the
/// build short.
macro_rules! for_each_length {
    ($length:ident <= $most:ident => $body:block) => {
        for_each_length!(@ $length, $most, $body, 10 8 7 4 3 2 1)
    };
    (@ $length:ident, $most:ident, $body:block, $($words:literal)*) => {
        $(if const { $words == $most || ($words < $most && ($words <= 4 || ($words == 7 && $most > 8))) } {
            let $length: usize = $words;
            $body
        })*
    };
}
pub(super) use for_each_length;

/// The length of the fragment after this one.
#[inline(always)]
fn next_length(length: usize) -> usize {
    match length {
        10 => 7,
        7 | 8 => 4,
        _ => length - 1,
    }
}

/// Whether u or v is too long for the next fragment. Neither is ever zero.
#[inline(always)]
pub(super) fn fills<const N: usize>([u, v]: &[[u64; N]; 2], length: usize) -> bool {
    length == 1 || (next_length(length)..length).any(|i| u[i] | v[i] != 0)
}

/// What an inversion took.
#[derive(Clone, Copy, Default)]
pub(crate) struct Work {
    /// Additions of v to u.
    pub steps: u64,
    /// Words, or vectors, that were shifted or added to, in all four variables.
    pub word_operations: u64,
}

impl Work {
    /// Runs `body` on each index below `length`, which is at most N.
    #[inline(always)]
    pub(super) fn on_words<const N: usize>(&mut self, length: usize, mut body: impl FnMut(usize)) {
        self.word_operations += length as u64;
        for i in 0..N {
            if i == 0 || i < length {
                body(i);
            }
        }
    }

    /// a ← a/z^bits, for fewer than 64 bits and an a of `length` words.
    #[inline(always)]
    pub(super) fn shift_right<const N: usize>(
        &mut self,
        a: &mut [u64; N],
        length: usize,
        bits: usize,
    ) {
        self.on_words::<N>(length, |i| {
            let above = if i + 1 < length { a[i + 1] } else { 0 };
            a[i] = a[i] >> bits | above << 1 << (63 - bits);
        });
    }

    /// a ← a·z^bits, for 1 to 63 bits and an a of `length` words. Returns its new length.
    #[inline(always)]
    pub(super) fn shift_left<const N: usize>(
        &mut self,
        a: &mut [u64; N],
        length: usize,
        bits: usize,
    ) -> usize {
        self.word_operations += length as u64;
        let mut carry = 0;
        for (i, word) in a.iter_mut().enumerate() {
            if i >= length.max(1) {
                *word = carry;
                return length + usize::from(carry != 0);
            }
            (*word, carry) = (*word << bits | carry, *word >> (64 - bits));
        }
        length
    }

    /// Steps 4 and 5 of Algorithms 3.2 and 3.3, where u and v have at most `length` words and the
    /// g at most `g_length`. Comparing as integers stands in for the degrees.
    #[inline(always)]
    pub(super) fn add_smaller<const N: usize, const G: usize>(
        &mut self,
        [u, v]: &mut [[u64; N]; 2],
        [g1, g2]: &mut [[u64; G]; 2],
        length: usize,
        g_length: usize,
    ) {
        let mut smaller = false;
        for i in 0..length {
            smaller = (u[i] < v[i]) | ((u[i] == v[i]) & smaller);
        }
        exchange_first(smaller, u, v, length);
        Register::exchange_if(smaller, g1, g2);
        self.on_words::<N>(length, |i| u[i] ^= v[i]);
        self.on_words::<G>(g_length, |i| g1[i] ^= g2[i]);
        self.steps += 1;
    }
}

/// A polynomial as Algorithm 3.1 uses it.
pub(crate) trait Register: Copy {
    /// Without a branch, which would be mispredicted half of the time.
    fn exchange_if(condition: bool, a: &mut Self, b: &mut Self);
    /// self ← self + z^j·other, for j < 64.
    fn add_shifted(&mut self, other: &Self, j: usize, work: &mut Work);
    /// self ← z^64·self.
    fn raise(&mut self);
}

/// [`Register::add_shifted`] on the first words.
#[inline(always)]
fn add_short_shift<const N: usize>(
    a: &mut [u64; N],
    b: &[u64; N],
    j: usize,
    length: usize,
    work: &mut Work,
) {
    work.on_words::<N>(length, |i| {
        let below = if i == 0 { 0 } else { b[i - 1] };
        a[i] ^= ((u128::from(b[i]) << 64 | u128::from(below)) << (j % 64) >> 64) as u64;
    });
}

impl<const N: usize> Register for [u64; N] {
    #[inline(always)]
    fn exchange_if(condition: bool, a: &mut Self, b: &mut Self) {
        exchange_first(condition, a, b, N);
    }

    #[inline(always)]
    fn add_shifted(&mut self, other: &Self, j: usize, work: &mut Work) {
        add_short_shift(self, other, j, N, work);
    }

    #[inline(always)]
    fn raise(&mut self) {
        *self = std::array::from_fn(|i| if i == 0 { 0 } else { self[i - 1] });
    }
}

#[inline(always)]
fn exchange_first<const N: usize>(
    condition: bool,
    a: &mut [u64; N],
    b: &mut [u64; N],
    length: usize,
) {
    for i in 0..length {
        (a[i], b[i]) = (
            select_unpredictable(condition, b[i], a[i]),
            select_unpredictable(condition, a[i], b[i]),
        );
    }
}

/// The degree of a nonzero polynomial of at most `length` words.
#[inline(always)]
fn degree<const N: usize>(a: &[u64; N], length: usize) -> usize {
    for i in (1..length).rev() {
        if a[i] != 0 {
            return 64 * i + a[i].ilog2() as usize;
        }
    }
    (a[0] | 1).ilog2() as usize
}

/// Algorithm 3.1, from (u, v) = (a, f) and (g₁, g₂) = (b, 0). Returns g₁. Nothing is reduced, so it
/// has up to m more bits than b.
#[inline(always)]
pub(crate) fn extended<const N: usize, G: Register>(
    [mut u, mut v]: [[u64; N]; 2],
    [mut g1, mut g2]: [G; 2],
) -> (G, Work) {
    let (mut du, mut dv, mut work) = (degree(&u, N), degree(&v, N), Work::default());
    for_each_length!(length <= N => {
        while du != 0 && du.max(dv) >= 64 * next_length(length) {
            exchange_first(du < dv, &mut u, &mut v, length);
            G::exchange_if(du < dv, &mut g1, &mut g2);
            let j = du.abs_diff(dv);
            dv = du.min(dv);
            // A shift by whole words is rare.
            let (mut addend, mut g) = (v, g2);
            for _ in 0..j / 64 {
                addend.raise();
                g.raise();
            }
            add_short_shift(&mut u, &addend, j % 64, length, &mut work);
            g1.add_shifted(&g, j % 64, &mut work);
            du = degree(&u, length);
            work.steps += 1;
        }
    });
    (g1, work)
}

/// Algorithm 3.1 with room for G words in each g: N to invert, 2N to divide.
pub(crate) fn extended_in_words<const N: usize, const G: usize>(
    f: &Polynomial,
    b: &Wide,
    a: &Wide,
) -> (Wide, Work) {
    let (g, work) = extended([resize::<N>(a), f.to_words()], [resize::<G>(b), [0; G]]);
    (resize(&g), work)
}

#[inline(always)]
pub(super) fn is_one(a: &[u64]) -> bool {
    a[0] == 1 && a[1..].iter().all(|word| *word == 0)
}

/// Algorithm 3.2. Returns g₁, which is reduced, and is of full length after a few steps.
///
/// It divides by up to z³ at once, with the multiple of f that has the same low bits as g₁.
pub(crate) fn binary<const N: usize>(f: &Polynomial, b: &Wide, a: &Wide) -> (Wide, Work) {
    let f = f.to_words::<N>();
    let mut multiples = [[0; N]; 8];
    for multiple in &comb_table::<N>(&f, 3)[..8] {
        multiples[multiple[0] as usize & 7] = *multiple;
    }
    let (mut uv, mut g, mut work) = ([resize(a), f], [resize(b), [0; N]], Work::default());
    for_each_length!(length <= N => {
        while fills(&uv, length) {
            while uv[0][0] & 1 == 0 {
                let zeros = (uv[0][0] | 8).trailing_zeros() as usize;
                work.shift_right(&mut uv[0], length, zeros);
                let multiple = &multiples[g[0][0] as usize & ((1 << zeros) - 1) & 7];
                work.on_words::<N>(N, |i| g[0][i] ^= multiple[i]);
                work.shift_right(&mut g[0], N, zeros);
            }
            if is_one(&uv[0][..length]) {
                return (resize(&g[0]), work);
            }
            work.add_smaller(&mut uv, &mut g, length, N);
        }
    });
    unreachable!("the last fragment ends only at u = 1")
}
