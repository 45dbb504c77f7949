//! b/a by the extended and the binary Euclidean algorithm (Fong 2003, §3). Inversion is b = 1.
//!
//! Both keep a·g₁ ≡ b·u and a·g₂ ≡ b·v modulo f, and end at u = 1. They need a ≠ 0.

use std::mem::swap;

use super::{Polynomial, Wide, add_shifted, resize};

/// A polynomial as Algorithm 3.1 uses it.
pub(in crate::binary) trait Register: Copy {
    /// The degree of a nonzero polynomial.
    fn degree(&self) -> usize;
    /// self ← self + z^j·other.
    fn add_shifted(&mut self, other: &Self, j: usize);
}

impl<const N: usize> Register for [u64; N] {
    #[inline(always)]
    fn degree(&self) -> usize {
        let top = (1..N).rev().find(|&i| self[i] != 0).unwrap_or(0);
        64 * top + (self[top] | 1).ilog2() as usize
    }

    #[inline(always)]
    fn add_shifted(&mut self, other: &Self, j: usize) {
        // The usual case on its own, so that it compiles to straight-line code.
        if j < 64 {
            add_shifted(self, other, j % 64)
        } else {
            add_shifted(self, other, j)
        }
    }
}

/// Algorithm 3.1, from (u, v) = (a, f) and (g₁, g₂) = (b, 0). Returns g₁ and the number of steps.
/// Nothing is reduced, so g₁ has up to m more bits than b.
#[inline(always)]
pub(in crate::binary) fn extended<U: Register, G: Register>(
    [mut u, mut v]: [U; 2],
    [mut g1, mut g2]: [G; 2],
) -> (G, u64) {
    let (mut du, mut dv, mut steps) = (u.degree(), v.degree(), 0);
    while du != 0 {
        if du < dv {
            swap(&mut u, &mut v);
            swap(&mut g1, &mut g2);
            swap(&mut du, &mut dv);
        }
        u.add_shifted(&v, du - dv);
        g1.add_shifted(&g2, du - dv);
        du = u.degree();
        steps += 1;
    }
    (g1, steps)
}

/// Algorithm 3.1 with G words for each g: N to invert, 2N to divide.
pub(in crate::binary) fn extended_in_words<const N: usize, const G: usize>(
    f: &Polynomial,
    b: &Wide,
    a: &Wide,
) -> (Wide, u64) {
    let (g, steps) = extended([resize::<N>(a), f.to_words()], [resize::<G>(b), [0; G]]);
    (resize(&g), steps)
}

/// a ← a/z^bits, for fewer than 64 bits.
#[inline(always)]
pub(super) fn shift_right(a: &mut [u64], bits: usize) {
    let mut carry = 0;
    for word in a.iter_mut().rev() {
        (*word, carry) = (*word >> bits | carry, *word << 1 << (63 - bits));
    }
}

#[inline(always)]
pub(super) fn is_one(a: &[u64]) -> bool {
    a[0] == 1 && a[1..].iter().all(|word| *word == 0)
}

/// Steps 4 and 5 of Algorithms 3.2 and 3.3. Comparing as integers stands in for the degrees.
#[inline(always)]
pub(super) fn add_smaller<const N: usize, const G: usize>(
    [u, v]: &mut [[u64; N]; 2],
    [g1, g2]: &mut [[u64; G]; 2],
) {
    if u.iter().rev().lt(v.iter().rev()) {
        swap(u, v);
        swap(g1, g2);
    }
    Register::add_shifted(u, v, 0);
    Register::add_shifted(g1, g2, 0);
}

/// Algorithm 3.2. Returns g₁, which is reduced, and the number of additions.
pub(in crate::binary) fn binary<const N: usize>(f: &Polynomial, b: &Wide, a: &Wide) -> (Wide, u64) {
    let f = f.to_words::<N>();
    let (mut uv, mut g, mut steps) = ([resize(a), f], [resize(b), [0; N]], 0);
    loop {
        while uv[0][0] & 1 == 0 {
            shift_right(&mut uv[0], 1);
            let odd = (g[0][0] & 1).wrapping_neg();
            g[0] = std::array::from_fn(|i| g[0][i] ^ (f[i] & odd));
            shift_right(&mut g[0], 1);
        }
        if is_one(&uv[0]) {
            return (resize(&g[0]), steps);
        }
        add_smaller(&mut uv, &mut g);
        steps += 1;
    }
}
