//! b/a by the extended and the binary Euclidean algorithm (Fong 2003, §3). Inversion is b = 1.
//!
//! Both keep a·g₁ ≡ b·u and a·g₂ ≡ b·v modulo f, and end at u = 1. They need a ≠ 0.
//!
//! As in the paper (§3.3), the lengths of u and v are tracked, and words above them are left alone.
//! Where it has a fragment of code for each length, an unrolled loop here leaves early.

use std::mem::swap;

use super::{Polynomial, Wide, add_shifted, resize};

/// What an inversion took.
#[derive(Clone, Copy, Default)]
pub(in crate::binary) struct Work {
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
            a[i] = a[i] >> bits | a.get(i + 1).map_or(0, |above| above << 1 << (63 - bits));
        });
    }

    /// Steps 4 and 5 of Algorithms 3.2 and 3.3, where u and v have at most `length` words and the
    /// g at most `g_length`. Comparing as integers stands in for the degrees.
    #[inline(always)]
    pub(super) fn add_smaller<const N: usize, const G: usize>(
        &mut self,
        [u, v]: &mut [[u64; N]; 2],
        [g1, g2]: &mut [[u64; G]; 2],
        length: &mut usize,
        g_length: usize,
    ) {
        *length = (1..N)
            .rev()
            .find(|&i| i < *length && u[i] | v[i] != 0)
            .unwrap_or(0)
            + 1;
        if u.iter().rev().lt(v.iter().rev()) {
            swap(u, v);
            swap(g1, g2);
        }
        self.on_words::<N>(*length, |i| u[i] ^= v[i]);
        self.on_words::<G>(g_length, |i| g1[i] ^= g2[i]);
        self.steps += 1;
    }
}

/// A polynomial as Algorithm 3.1 uses it.
pub(in crate::binary) trait Register: Copy {
    /// The degree of a nonzero polynomial.
    fn degree(&self) -> usize;
    /// self ← self + z^j·other, where z^j·other has at most `words` words.
    fn add_shifted(&mut self, other: &Self, j: usize, words: usize, work: &mut Work);
}

impl<const N: usize> Register for [u64; N] {
    #[inline(always)]
    fn degree(&self) -> usize {
        let top = (1..N).rev().find(|&i| self[i] != 0).unwrap_or(0);
        64 * top + (self[top] | 1).ilog2() as usize
    }

    #[inline(always)]
    fn add_shifted(&mut self, other: &Self, j: usize, words: usize, work: &mut Work) {
        // The usual case on its own, so that it compiles to straight-line code.
        if j < 64 {
            let mut carry = 0;
            work.on_words::<N>(words.min(N), |i| {
                self[i] ^= other[i] << j | carry;
                carry = other[i] >> 1 >> (63 - j);
            });
        } else {
            work.word_operations += (N - j / 64) as u64;
            add_shifted(self, other, j);
        }
    }
}

/// Algorithm 3.1, from (u, v) = (a, f) and (g₁, g₂) = (b, 0), each g of at most `g_words` words.
/// Returns g₁. Nothing is reduced, so it has up to m more bits than b.
#[inline(always)]
pub(in crate::binary) fn extended<U: Register, G: Register>(
    [mut u, mut v]: [U; 2],
    [mut g1, mut g2]: [G; 2],
    g_words: usize,
) -> (G, Work) {
    let (mut du, mut dv, mut work) = (u.degree(), v.degree(), Work::default());
    while du != 0 {
        if du < dv {
            swap(&mut u, &mut v);
            swap(&mut g1, &mut g2);
            swap(&mut du, &mut dv);
        }
        u.add_shifted(&v, du - dv, du / 64 + 1, &mut work);
        g1.add_shifted(&g2, du - dv, g_words, &mut work);
        du = u.degree();
        work.steps += 1;
    }
    (g1, work)
}

/// Algorithm 3.1 with room for G words in each g: N to invert, 2N to divide.
pub(in crate::binary) fn extended_in_words<const N: usize, const G: usize>(
    f: &Polynomial,
    b: &Wide,
    a: &Wide,
) -> (Wide, Work) {
    let g_words = (G / N * f.m) / 64 + 1;
    let (g, work) = extended(
        [resize::<N>(a), f.to_words()],
        [resize::<G>(b), [0; G]],
        g_words,
    );
    (resize(&g), work)
}

#[inline(always)]
pub(super) fn is_one(a: &[u64]) -> bool {
    a[0] == 1 && a[1..].iter().all(|word| *word == 0)
}

/// Algorithm 3.2. Returns g₁, which is reduced, and is of full length after a few steps.
pub(in crate::binary) fn binary<const N: usize>(
    f: &Polynomial,
    b: &Wide,
    a: &Wide,
) -> (Wide, Work) {
    let (full, f) = (f.m / 64 + 1, f.to_words::<N>());
    let (mut uv, mut g) = ([resize(a), f], [resize(b), [0; N]]);
    let (mut length, mut work) = (full, Work::default());
    loop {
        while uv[0][0] & 1 == 0 {
            work.shift_right(&mut uv[0], length, 1);
            let odd = (g[0][0] & 1).wrapping_neg();
            work.on_words::<N>(full, |i| g[0][i] ^= f[i] & odd);
            work.shift_right(&mut g[0], full, 1);
        }
        if is_one(&uv[0]) {
            return (resize(&g[0]), work);
        }
        work.add_smaller(&mut uv, &mut g, &mut length, full);
    }
}
