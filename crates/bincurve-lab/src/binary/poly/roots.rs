//! The trace and square roots, by linearity (Fong 2003, §4.2.1 and §4.2.3).

use bincurve_arith::Words;
use bincurve_arith::words::ZERO;

use super::almost_inverse::correct_by_low_term;
use super::{Polynomial, Wide, add_shifted, flip, monomial, multiply, reduce, resize, terms};
use crate::cpu::unit::{Basic, Unit};

/// Bit i is Tr(z^i), to the end of the last word and for at least two.
/// These are the power sums of f's roots, so Newton's identities give them.
pub(crate) const fn trace_mask(exponents: &[usize]) -> Words {
    let (m, mut mask, mut i) = (exponents[0], ZERO, 1);
    mask[0] = m as u64 & 1;
    while i < m.next_multiple_of(64) || i < 128 {
        let mut term = 1;
        while term < exponents.len() && m - exponents[term] <= i {
            let earlier = i - (m - exponents[term]);
            let bit = if earlier == 0 {
                i as u64
            } else {
                mask[earlier / 64] >> (earlier % 64)
            };
            mask[i / 64] ^= (bit & 1) << (i % 64);
            term += 1;
        }
        i += 1;
    }
    mask
}

#[inline(always)]
pub(crate) fn trace(mask: &Words, c: &[u64]) -> u64 {
    let mut sum = 0;
    for i in 0..mask.len() {
        sum ^= mask[i] & c[i];
    }
    u64::from(sum.count_ones() & 1)
}

/// c = even² + z·odd², so √c = even + √z·odd. Returns `[even, odd]`.
#[inline(always)]
pub(crate) fn split(c: &[u64]) -> [Words; 2] {
    let mut halves = [ZERO; 2];
    for (i, &word) in c.iter().enumerate() {
        halves[0][i / 2] |= Basic.even_bits(word) << (32 * (i % 2));
        halves[1][i / 2] |= Basic.even_bits(word >> 1) << (32 * (i % 2));
    }
    halves
}

/// The exponents of √z modulo z^m + z^k + 1, which are few unless k is even and small.
pub(crate) fn root_of_z(f: &Polynomial) -> Vec<usize> {
    let (m, k) = (f.m, f.r[0]);
    let sum = |i: usize, j: usize| {
        let mut sum: Wide = monomial(i);
        flip(&mut sum, j, 1);
        f.reduce(sum)
    };
    let root = match (m % 2, k % 2) {
        // z = z^(m+1) + z^(k+1).
        (1, 1) => sum(m.div_ceil(2), k.div_ceil(2)),
        // z = (z^k + 1)/z^(m−1).
        (1, _) => correct_by_low_term(f, &sum(k / 2, 0), m / 2),
        // z = (z^m + 1)/z^(k−1).
        _ => correct_by_low_term(f, &sum(m / 2, 0), k / 2),
    };
    terms(&root).collect()
}

/// The square root by a width-4 comb over the odd bits, which are half as long as an element.
/// `multiples` are the comb's table for √z.
pub(crate) fn sqrt_by_comb<const N: usize>(
    f: &Polynomial,
    multiples: &[[u64; N]; 16],
    c: &Wide,
) -> Words {
    let [even, odd] = split(&c[..N]);
    let mut root = multiply::comb(&odd[..N.div_ceil(2)], multiples, 4);
    add_shifted(&mut root, &even[..N.div_ceil(2)], 0);
    f.reduce(root)
}

/// The square root with shifts in place of the multiplication by √z. For the fields of Examples
/// 4.10 and 4.11 the same code is compiled with constant shifts.
pub(crate) fn sqrt_trinomial(f: &Polynomial, root_of_z: &[usize], c: &Wide) -> Words {
    #[inline(always)]
    fn shifting(m: usize, r: &[usize], root_of_z: &[usize], c: &Wide) -> Words {
        let s = m.div_ceil(64);
        let [even, odd] = split(&c[..s]);
        let mut root: Wide = resize(&even);
        for &e in root_of_z {
            add_shifted(&mut root, &odd[..s.div_ceil(2)], e);
        }
        reduce::by_words(m, r, &mut root[..2 * s]);
        resize(&root[..s])
    }
    match (f.m, &f.r[..]) {
        // (z^32 + z^117 + z^191)(z^37 + 1).
        (233, [74, 0]) => shifting(233, &[74, 0], &[32, 69, 117, 154, 191, 228], c),
        (409, [87, 0]) => shifting(409, &[87, 0], &[44, 205], c),
        (m, r) => shifting(m, r, root_of_z, c),
    }
}
