//! b/a by the extended and the binary Euclidean algorithm (Fong 2003, §3). Inversion is b = 1.
//!
//! Both keep a·g₁ ≡ b·u and a·g₂ ≡ b·v modulo f, and end at u = 1. They need a ≠ 0.
//!
//! As in the paper (§3.3), the lengths of u and v are tracked, and words above them are left alone.

use std::mem::swap;

use super::{Polynomial, Wide, add_shifted, resize};

/// Repeats a block for each constant `$length` from `$most`, at most 10, down to 1: the paper's
/// fragments of code, one for each length of u and v.
macro_rules! for_each_length {
    ($length:ident <= $most:ident => $body:block) => {
        for_each_length!(@ $length, $most, $body, 10 9 8 7 6 5 4 3 2 1)
    };
    (@ $length:ident, $most:ident, $body:block, $($words:literal)*) => {
        $(if const { $words <= $most } {
            let $length: usize = $words;
            $body
        })*
    };
}
pub(super) use for_each_length;

/// Whether u or v has a top word among `length`. Neither is ever zero.
#[inline(always)]
pub(super) fn fills<const N: usize>([u, v]: &[[u64; N]; 2], length: usize) -> bool {
    length == 1 || u[length - 1] | v[length - 1] != 0
}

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
        if u[..length].iter().rev().lt(v[..length].iter().rev()) {
            swap(u, v);
            swap(g1, g2);
        }
        self.on_words::<N>(length, |i| u[i] ^= v[i]);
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
    let f = f.to_words::<N>();
    let (mut uv, mut g, mut work) = ([resize(a), f], [resize(b), [0; N]], Work::default());
    for_each_length!(length <= N => {
        while fills(&uv, length) {
            while uv[0][0] & 1 == 0 {
                work.shift_right(&mut uv[0], length, 1);
                let odd = (g[0][0] & 1).wrapping_neg();
                work.on_words::<N>(N, |i| g[0][i] ^= f[i] & odd);
                work.shift_right(&mut g[0], N, 1);
            }
            if is_one(&uv[0][..length]) {
                return (resize(&g[0]), work);
            }
            work.add_smaller(&mut uv, &mut g, length, N);
        }
    });
    unreachable!("the last fragment ends only at u = 1")
}
