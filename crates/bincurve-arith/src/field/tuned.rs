//! The tuned tier: fields whose modulus is a compile-time constant.
//!
//! Modulo F, z^(64W) equals the short polynomial r = (f − zᵐ)·z^(64W − m). The high words of a product
//! are folded down two at a time from the top, so what one fold spills is taken by a later one. A
//! trinomial's r needs only shifts. A pentanomial's fits a word and goes through the multiplier, except
//! in part of a large square, where that is the scarcer unit.

use super::{
    packed::{El, Packed, Shape, Token, Wide},
    product::{add_at, half, words_at},
};
use crate::{Modulus, Words, cpu::Simd, params::tuned_exponents};

/// A tuned field, such as `Tuned<Pclmul, F233>`.
pub type Tuned<B, M> = Packed<B, M>;

impl<B: Token, M: Shape + Default> Tuned<B, M> {
    /// The field on this back end.
    #[inline(always)]
    pub fn new(token: B) -> Self {
        Self {
            simd: token,
            shape: M::default(),
        }
    }
}

struct Tables {
    modulus: Modulus,
    matrices: &'static [(usize, &'static [u8])],
    byte_matrices: &'static [(usize, &'static [u8])],
    half_traces: &'static [u8],
}

mod generated {
    use super::Tables;
    include!(concat!(env!("OUT_DIR"), "/fields.rs"));
}

/// The exponent of a term of r, or 0 past the last term.
pub(super) const fn raised(degree: usize, term: usize) -> usize {
    let exponents = tuned_exponents(degree);
    if term < exponents.len() {
        exponents[term] + degree.next_multiple_of(64) - degree
    } else {
        0
    }
}

/// The lowest word of r.
const fn word_of_r(degree: usize) -> u64 {
    let (mut word, mut term) = (0, 0);
    while term < tuned_exponents(degree).len() {
        word |= 1u64.unbounded_shl(raised(degree, term) as u32);
        term += 1;
    }
    word
}

/// Whether fold number `k` from the top goes by shifts.
const fn by_shifts(degree: usize, square: bool, k: usize) -> bool {
    let shares_load = square && k % 2 == 1 && degree > 256;
    tuned_exponents(degree).len() == 2 || shares_load
}

#[inline(always)]
fn reduce<S: Simd, M: Shape, const DEGREE: usize, const SQUARE: bool>(
    s: S,
    mut wide: Wide<S, M>,
) -> El<S, M> {
    if const { M::TOP_BIT } {
        return reduce_to_top_bit::<S, M>(s, wide);
    }
    unroll!(k < M::VECTORS => {
        let to = 2 * (M::VECTORS - 1 - k);
        let high = words_at::<S, M>(s, &wide, M::WORDS + to);
        if const { by_shifts(DEGREE, SQUARE, k) } {
            shift_down::<S, M, DEGREE>(s, &mut wide, to, high);
        } else {
            let r = s.splat([const { word_of_r(DEGREE) }; 2]);
            add_at::<S, M>(s, &mut wide, to, s.clmul::<false>(high, r));
            if to + 1 < M::WORDS {
                add_at::<S, M>(s, &mut wide, to + 1, s.clmul::<true>(high, r));
            }
        }
    });
    half::<S, M>(s, &wide, 0)
}

/// Reduces fully modulo z²⁵⁷ + zᵉ + 1. The words H from z²⁵⁶ up, less their lowest bit, come down as
/// H/z + H·zᵉ⁻¹.
#[inline(always)]
fn reduce_to_top_bit<S: Simd, M: Shape>(s: S, mut wide: Wide<S, M>) -> El<S, M> {
    let up = const {
        if M::TOP_BIT {
            tuned_exponents(M::DEGREE)[0] - 1
        } else {
            0
        }
    };
    let high = words_at::<S, M>(s, &wide, 6);
    add_at::<S, M>(s, &mut wide, 1, s.shl(high, 63));
    add_at::<S, M>(s, &mut wide, 2, s.xor(s.shr(high, 1), s.shl(high, up)));
    add_at::<S, M>(s, &mut wide, 3, s.shr(high, 64 - up));
    let top = words_at::<S, M>(s, &wide, 4);
    let rest = s.and(top, s.splat([!1, !0]));
    add_at::<S, M>(s, &mut wide, 0, s.xor(s.shr(top, 1), s.shl(rest, up)));
    add_at::<S, M>(s, &mut wide, 1, s.shr(top, 64 - up));
    let mut out = half::<S, M>(s, &wide, 0);
    out[0] = s.xor(wide[0][0], s.middle(s.shl(top, 63), wide[0][1]));
    out[2] = s.xor(top, rest);
    out
}

/// Adds r times the two words `high` at word `to`.
#[inline(always)]
fn shift_down<S: Simd, M: Shape, const DEGREE: usize>(
    s: S,
    wide: &mut Wide<S, M>,
    to: usize,
    high: S::V,
) {
    unroll!(term < tuned_exponents(DEGREE).len() => {
        let e = const { raised(DEGREE, term) };
        add_at::<S, M>(s, wide, to + e / 64, s.shl(high, e % 64));
        add_at::<S, M>(s, wide, to + e / 64 + 1, s.shr(high, 64 - e % 64));
    });
}

/// Folds down the bits of the last word from zᵐ up. They land far below zᵐ, so once is enough.
#[inline(always)]
fn canonical<const DEGREE: usize>(mut a: Words) -> Words {
    let over = a[DEGREE / 64] >> (DEGREE % 64);
    a[DEGREE / 64] ^= over << (DEGREE % 64);
    for e in const { tuned_exponents(DEGREE) } {
        let term = u128::from(over) << (e % 64);
        a[e / 64] ^= term as u64;
        a[e / 64 + 1] ^= (term >> 64) as u64;
    }
    a
}

macro_rules! tuned {
    ($($built:ident $name:ident $degree:literal $lower:tt),*) => {$(
        #[doc = concat!("The tuned field of degree ", $degree, ".")]
        #[cfg($built)]
        #[derive(Clone, Copy, Default)]
        pub struct $name;

        #[cfg($built)]
        impl Shape for $name {
            const WORDS: usize = usize::div_ceil($degree, 64);
            const DEGREE: usize = $degree;
            type El<V: Copy> = [V; usize::div_ceil($degree, 128)];
            type Wide<V: Copy> = [[V; 2]; usize::div_ceil($degree, 64)];
            type Sliced<V: Copy> = [V; usize::div_ceil($degree, 64)];

            #[inline(always)]
            fn modulus(&self) -> &Modulus {
                &generated::$name.modulus
            }
            #[inline(always)]
            fn matrices(self) -> &'static [(usize, &'static [u8])] {
                generated::$name.matrices
            }
            #[inline(always)]
            fn byte_matrices(self) -> &'static [(usize, &'static [u8])] {
                generated::$name.byte_matrices
            }
            #[inline(always)]
            fn half_traces(self) -> &'static [u8] {
                generated::$name.half_traces
            }
            #[inline(always)]
            fn reduce<S: Simd, const SQUARE: bool>(self, s: S, wide: Wide<S, Self>) -> El<S, Self> {
                reduce::<S, Self, $degree, SQUARE>(s, wide)
            }
            #[inline(always)]
            fn store<S: Simd>(f: Packed<S, Self>, a: El<S, Self>) -> Words {
                canonical::<$degree>(f.raw(a))
            }
        }
    )*};
}

crate::params::tuned_fields!([tuned]);
