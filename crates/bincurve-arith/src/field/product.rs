//! Products of polynomials of up to nine words.
//!
//! A register holds an even word and the odd word after it. Karatsuba's trick applies first to that
//! split: with a = e + z⁶⁴o, the three products ee′, oo′ and (e + o)(e′ + o′) each take one word from
//! every register, so the multiplier's own word selection does all the shuffling. Each of the three
//! is then a Karatsuba product of up to five terms. For 2 to 9 words that is 3, 6, 9, 14, 18, 23,
//! 27 and 36 carry-less multiplications.

use super::packed::{El, Limbs, Shape, Wide};
use crate::{cpu::Simd, params::tuned_exponents};

#[inline(always)]
fn xor3<S: Simd>(s: S, a: S::V, b: S::V, c: S::V) -> S::V {
    s.xor(a, s.xor(b, c))
}

/// (aᵢ + aⱼ)(bᵢ + bⱼ).
#[inline(always)]
fn cross<S: Simd, const HIGH: bool>(s: S, a: [S::V; 2], b: [S::V; 2]) -> S::V {
    s.clmul::<HIGH>(s.xor(a[0], a[1]), s.xor(b[0], b[1]))
}

#[inline(always)]
pub(super) fn two<S: Simd, const HIGH: bool>(s: S, a: [S::V; 2], b: [S::V; 2]) -> [S::V; 3] {
    let (low, high) = (s.clmul::<HIGH>(a[0], b[0]), s.clmul::<HIGH>(a[1], b[1]));
    [low, xor3(s, cross::<S, HIGH>(s, a, b), low, high), high]
}

#[inline(always)]
pub(super) fn three<S: Simd, const HIGH: bool>(s: S, a: [S::V; 3], b: [S::V; 3]) -> [S::V; 5] {
    let d0 = s.clmul::<HIGH>(a[0], b[0]);
    let d1 = s.clmul::<HIGH>(a[1], b[1]);
    let d2 = s.clmul::<HIGH>(a[2], b[2]);
    let d01 = s.xor(d0, d1);
    [
        d0,
        s.xor(cross::<S, HIGH>(s, [a[0], a[1]], [b[0], b[1]]), d01),
        xor3(s, cross::<S, HIGH>(s, [a[0], a[2]], [b[0], b[2]]), d01, d2),
        xor3(s, cross::<S, HIGH>(s, [a[1], a[2]], [b[1], b[2]]), d1, d2),
        d2,
    ]
}

#[inline(always)]
pub(super) fn four<S: Simd, const HIGH: bool>(s: S, a: [S::V; 4], b: [S::V; 4]) -> [S::V; 7] {
    let low = two::<S, HIGH>(s, [a[0], a[1]], [b[0], b[1]]);
    let high = two::<S, HIGH>(s, [a[2], a[3]], [b[2], b[3]]);
    let mid = two::<S, HIGH>(
        s,
        [s.xor(a[0], a[2]), s.xor(a[1], a[3])],
        [s.xor(b[0], b[2]), s.xor(b[1], b[3])],
    );
    let overlap = s.xor(low[2], high[0]);
    [
        low[0],
        low[1],
        xor3(s, mid[0], low[0], overlap),
        xor3(s, mid[1], low[1], high[1]),
        xor3(s, mid[2], high[2], overlap),
        high[1],
        high[2],
    ]
}

/// Splits as 2 + 3. The product of the top terms is in both `high` and `mid`, and is made once.
#[inline(always)]
pub(super) fn five<S: Simd, const HIGH: bool>(s: S, a: [S::V; 5], b: [S::V; 5]) -> [S::V; 9] {
    let low = two::<S, HIGH>(s, [a[0], a[1]], [b[0], b[1]]);
    let high = three::<S, HIGH>(s, [a[2], a[3], a[4]], [b[2], b[3], b[4]]);
    let mid = three::<S, HIGH>(
        s,
        [s.xor(a[0], a[2]), s.xor(a[1], a[3]), a[4]],
        [s.xor(b[0], b[2]), s.xor(b[1], b[3]), b[4]],
    );
    let overlap = s.xor(low[2], high[0]);
    [
        low[0],
        low[1],
        xor3(s, mid[0], low[0], overlap),
        xor3(s, mid[1], low[1], high[1]),
        xor3(s, mid[2], high[2], overlap),
        xor3(s, mid[3], high[3], high[1]),
        high[2],
        high[3],
        high[4],
    ]
}

/// The product of the low or the high words of `a` and `b`, as polynomials in z¹²⁸.
#[inline(always)]
fn terms<S: Simd, M: Shape, const HIGH: bool>(s: S, a: El<S, M>, b: El<S, M>) -> [S::V; 9] {
    // With an odd number of words, the last register has no high word.
    macro_rules! count {
        () => {
            if HIGH {
                M::FACTOR_WORDS / 2
            } else {
                M::FACTOR_WORDS.div_ceil(2)
            }
        };
    }
    let o = s.zero();
    if const { count!() == 1 } {
        [s.clmul::<HIGH>(a[0], b[0]), o, o, o, o, o, o, o, o]
    } else if const { count!() == 2 } {
        let c = two::<S, HIGH>(s, [a[0], a[1]], [b[0], b[1]]);
        [c[0], c[1], c[2], o, o, o, o, o, o]
    } else if const { count!() == 3 } {
        let c = three::<S, HIGH>(s, [a[0], a[1], a[2]], [b[0], b[1], b[2]]);
        [c[0], c[1], c[2], c[3], c[4], o, o, o, o]
    } else if const { count!() == 4 } {
        let c = four::<S, HIGH>(s, [a[0], a[1], a[2], a[3]], [b[0], b[1], b[2], b[3]]);
        [c[0], c[1], c[2], c[3], c[4], c[5], c[6], o, o]
    } else {
        five::<S, HIGH>(
            s,
            [a[0], a[1], a[2], a[3], a[4]],
            [b[0], b[1], b[2], b[3], b[4]],
        )
    }
}

/// Adds each odd word to the even word before it.
#[inline(always)]
fn fold<S: Simd, M: Shape>(s: S, mut a: El<S, M>) -> El<S, M> {
    unroll!(i < M::WORDS / 2 => a[i] = s.xor(a[i], s.middle(a[i], a[i])));
    a
}

/// The product of two registers, as three overlapping terms.
#[inline(always)]
fn schoolbook<S: Simd>(s: S, a: S::V, b: S::V) -> [S::V; 3] {
    let across = s.xor(s.clmul_across(a, b), s.clmul_across(b, a));
    [s.clmul::<false>(a, b), across, s.clmul::<true>(a, b)]
}

/// Four words, with Karatsuba's trick on whole registers only. That takes 12 carry-less products in
/// place of 9, but 24 instructions in place of 37.
#[inline(always)]
fn two_registers<S: Simd, M: Shape>(s: S, a: El<S, M>, b: El<S, M>) -> Wide<S, M> {
    let (low, high) = (schoolbook(s, a[0], b[0]), schoolbook(s, a[1], b[1]));
    let mid = schoolbook(s, s.xor(a[0], a[1]), s.xor(b[0], b[1]));
    let overlap = s.xor(low[2], high[0]);
    let mut out = Wide::<S, M>::filled([s.zero(); 2]);
    out[0] = [low[0], low[1]];
    out[1] = [
        xor3(s, mid[0], low[0], overlap),
        xor3(s, mid[1], low[1], high[1]),
    ];
    out[2] = [xor3(s, mid[2], high[2], overlap), high[1]];
    out[3][0] = high[2];
    out
}

#[inline(always)]
pub fn product<S: Simd, M: Shape>(s: S, a: El<S, M>, b: El<S, M>) -> Wide<S, M> {
    let mut out = if const { S::CHEAP_CLMUL && M::FACTOR_WORDS == 4 } {
        two_registers::<S, M>(s, a, b)
    } else {
        karatsuba::<S, M>(s, a, b)
    };
    if const { M::TOP_BIT } {
        let (p, q) = (top_mask::<S, M>(s, a), top_mask::<S, M>(s, b));
        unroll!(i < 2 => out[2 + i][0] = xor3(s, out[2 + i][0], s.and(p, b[i]), s.and(q, a[i])));
        add_top_square::<S, M>(s, &mut out, s.and(p, q));
    }
    out
}

/// All ones if the bit at z²⁵⁶ is set.
#[inline(always)]
fn top_mask<S: Simd, M: Shape>(s: S, a: El<S, M>) -> S::V {
    s.eq(s.low_twice(a[2]), s.splat([1; 2]))
}

/// Adds z⁵¹² under a mask. Modulo z²⁵⁷ + zᵉ + 1 it is z²⁵⁵ + z^(255 + e).
#[inline(always)]
fn add_top_square<S: Simd, M: Shape>(s: S, wide: &mut Wide<S, M>, mask: S::V) {
    let words = const {
        if M::TOP_BIT {
            [1 << 63, 1 << (tuned_exponents(M::DEGREE)[0] - 1)]
        } else {
            [0; 2]
        }
    };
    add_at::<S, M>(s, wide, 3, s.and(mask, s.splat(words)));
}

#[inline(always)]
fn karatsuba<S: Simd, M: Shape>(s: S, a: El<S, M>, b: El<S, M>) -> Wide<S, M> {
    let even = terms::<S, M, false>(s, a, b);
    let odd = terms::<S, M, true>(s, a, b);
    let both = terms::<S, M, false>(s, fold::<S, M>(s, a), fold::<S, M>(s, b));
    let mut out = Wide::<S, M>::filled([s.zero(); 2]);
    let mut carry = s.zero();
    unroll!(i < M::WORDS => out[i] = [
        s.xor(even[i], core::mem::replace(&mut carry, odd[i])),
        xor3(s, both[i], even[i], odd[i]),
    ]);
    out
}

#[inline(always)]
pub fn square<S: Simd, M: Shape>(s: S, a: El<S, M>) -> Wide<S, M> {
    let mut out = Wide::<S, M>::filled([s.zero(); 2]);
    unroll!(i < M::FACTOR_WORDS.div_ceil(2) => out[2 * i][0] = s.clsqr::<false>(a[i]));
    unroll!(i < M::WORDS / 2 => out[2 * i + 1][0] = s.clsqr::<true>(a[i]));
    if const { M::TOP_BIT } {
        add_top_square::<S, M>(s, &mut out, top_mask::<S, M>(s, a));
    }
    out
}

/// Adds `value` to words `at` and `at + 1` of a product.
#[inline(always)]
pub fn add_at<S: Simd, M: Shape>(s: S, wide: &mut Wide<S, M>, at: usize, value: S::V) {
    wide[at / 2][at % 2] = s.xor(wide[at / 2][at % 2], value);
}

/// Words `at` and `at + 1` of a product.
#[inline(always)]
pub fn words_at<S: Simd, M: Shape>(s: S, wide: &Wide<S, M>, at: usize) -> S::V {
    let before = if at > 0 {
        wide[(at - 1) / 2][(at - 1) % 2]
    } else {
        s.zero()
    };
    let after = if at + 1 < 2 * M::WORDS {
        wide[at.div_ceil(2)][(at + 1) % 2]
    } else {
        s.zero()
    };
    s.xor(wide[at / 2][at % 2], s.middle(before, after))
}

/// The W words of a product from word `from` up.
#[inline(always)]
pub fn half<S: Simd, M: Shape>(s: S, wide: &Wide<S, M>, from: usize) -> El<S, M> {
    let mut out = El::<S, M>::filled(s.zero());
    unroll!(i < M::VECTORS => out[i] = words_at::<S, M>(s, wide, from + 2 * i));
    out
}
