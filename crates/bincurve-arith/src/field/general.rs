//! The general tier: any modulus, given at run time, reduced by Barrett's method.

use super::{
    Ring,
    packed::{El, Packed, Shape, Token, Wide},
    product::half,
};
use crate::{Modulus, Words, cpu::Simd, params::int};

/// A field of `W` words, held in `N` = ⌈W/2⌉ registers.
pub type General<'a, B, const W: usize, const N: usize> = Packed<B, Barrett<'a, W, N>>;

/// The shape of a [`General`] field.
#[derive(Clone, Copy)]
pub struct Barrett<'a, const W: usize, const N: usize>(pub(crate) &'a Modulus);

impl<'a, B: Token, const W: usize, const N: usize> General<'a, B, W, N> {
    /// The field on this back end, if `W` is max(2, ⌈m/64⌉).
    #[inline(always)]
    pub fn with_modulus(token: B, modulus: &'a Modulus) -> Option<Self> {
        (modulus.words() == W).then_some(Self {
            simd: token,
            shape: Barrett(modulus),
        })
    }
}

impl<const W: usize, const N: usize> Shape for Barrett<'_, W, N> {
    const WORDS: usize = {
        assert!(W >= 2 && N == W.div_ceil(2));
        W
    };
    const DEGREE: usize = 0;
    type El<V: Copy> = [V; N];
    type Wide<V: Copy> = [[V; 2]; W];
    type Sliced<V: Copy> = [V; W];

    #[inline(always)]
    fn modulus(&self) -> &Modulus {
        self.0
    }
    /// Without carries, the estimate of the quotient is exact.
    #[inline(always)]
    fn reduce<S: Simd, const SQUARE: bool>(self, s: S, wide: Wide<S, Self>) -> El<S, Self> {
        let f = Packed {
            simd: s,
            shape: self,
        };
        let high = half::<S, Self>(s, &wide, W);
        let scaled = f.mul_wide(high, f.load(&self.0.reciprocal));
        let quotient = f.add(high, half::<S, Self>(s, &scaled, W));
        half::<S, Self>(
            s,
            &f.add_wide(wide, f.mul_wide(quotient, f.load(&self.0.raised))),
            0,
        )
    }
    /// With F = f·zˢ, (a·zˢ mod F) is (a mod f)·zˢ.
    #[inline(always)]
    fn store<S: Simd>(f: Packed<S, Self>, a: El<S, Self>) -> Words {
        let spare = 64 * W - f.shape.0.degree;
        int::shr(&f.raw(f.mul_cold(a, f.load(&int::power(spare)))), spare)
    }
}
