//! Primes p = 2^m − c of one word, fixed at compile time.

use super::Subfield;
use crate::base::limbs::Residue;
use crate::cpu::prime::PseudoMersenne;
use crate::cpu::unrolled;
use bytemuck::Zeroable;
use num_bigint::BigUint;
use std::marker::PhantomData;

/// The narrowest integer type that holds p. Sums stay in it, so that they vectorise.
pub trait Narrow: Residue + Into<u64> {
    fn cut(value: u64) -> Self;
    /// a − b, plus p if that is negative.
    fn sub_mod(a: Self, b: Self, p: Self) -> Self;
}

macro_rules! narrow {
    ($($int:ty),*) => {$(
        impl Residue for $int {
            fn from_big(value: &BigUint) -> Self {
                Self::cut(value.iter_u64_digits().next().unwrap_or(0))
            }

            fn to_big(self) -> BigUint {
                self.into()
            }
        }

        impl Narrow for $int {
            #[inline(always)]
            fn cut(value: u64) -> Self {
                value as $int
            }

            #[inline(always)]
            fn sub_mod(a: Self, b: Self, p: Self) -> Self {
                let back = std::hint::select_unpredictable(a < b, p, 0);
                a.wrapping_sub(b).wrapping_add(back)
            }
        }
    )*};
}
narrow!(u16, u32, u64);

/// An integer type that holds 4nωp².
pub trait Accumulator: Copy + Zeroable + From<u64> {
    /// How many folds `fold_to_word` makes.
    const FOLDS: u32;
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    fn times(self, factor: u64) -> Self;
    fn fold_to_word(self, form: PseudoMersenne) -> u64;
}

macro_rules! accumulator {
    ($int:ty, $folds:expr, |$x:ident, $form:ident| $fold:expr) => {
        impl Accumulator for $int {
            const FOLDS: u32 = $folds;

            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }

            #[inline(always)]
            fn minus(self, other: Self) -> Self {
                self.wrapping_sub(other)
            }

            #[inline(always)]
            fn times(self, factor: u64) -> Self {
                self * Self::from(factor)
            }

            #[inline(always)]
            fn fold_to_word(self, $form: PseudoMersenne) -> u64 {
                let $x = self;
                $fold
            }
        }
    };
}
accumulator!(u64, 1, |x, form| (x >> form.m) * form.c + (x & form.mask()));
accumulator!(u128, 2, |x, form| {
    let high = u128::from((x >> form.m) as u64);
    let x = high * u128::from(form.c) + u128::from(x as u64 & form.mask());
    (x >> form.m) as u64 * form.c + (x as u64 & form.mask())
});

/// GF(`P`) under GF(`P`^`N`), with residues of type `E` and sums of products of type `A`.
pub struct Word<E, A, const P: u64, const N: usize, const OMEGA: u64> {
    inverses: InverseTable,
    types: PhantomData<(E, A)>,
}

impl<E, A, const P: u64, const N: usize, const OMEGA: u64> Word<E, A, P, N, OMEGA> {
    const FORM: PseudoMersenne = PseudoMersenne::of(P);
    const FOLDS: u32 = Self::FORM.folds(4 * N as u128 * OMEGA as u128 * (P as u128).pow(2));

    pub fn new() -> Self {
        Word {
            inverses: InverseTable::new(P),
            types: PhantomData,
        }
    }
}

impl<E: Narrow, A: Accumulator, const P: u64, const N: usize, const OMEGA: u64> Subfield
    for Word<E, A, P, N, OMEGA>
{
    type El = E;
    type Wide = A;
    const CONSTANT: bool = true;

    #[inline(always)]
    fn degree(&self) -> usize {
        N
    }

    #[inline(always)]
    fn for_each_index(&self, body: impl FnMut(usize)) {
        unrolled::<N>(body);
    }

    fn one(&self) -> E {
        E::cut(1)
    }

    fn omega(&self) -> E {
        E::cut(OMEGA)
    }

    #[inline(always)]
    fn add(&self, a: E, b: E) -> E {
        self.sub(a, E::cut(P - b.into()))
    }

    #[inline(always)]
    fn sub(&self, a: E, b: E) -> E {
        E::sub_mod(a, b, E::cut(P))
    }

    #[inline(always)]
    fn widen(&self, a: E) -> A {
        A::from(a.into())
    }

    #[inline(always)]
    fn join(&self, high: E, low: E) -> A {
        self.widen(high)
            .times(1 << Self::FORM.m)
            .plus(self.widen(low))
    }

    #[inline(always)]
    fn mul_wide(&self, a: E, b: E) -> A {
        self.widen(a).times(b.into())
    }

    #[inline(always)]
    fn add_wide(&self, a: A, b: A) -> A {
        a.plus(b)
    }

    #[inline(always)]
    fn sub_wide(&self, a: A, b: A) -> A {
        a.minus(b)
    }

    #[inline(always)]
    fn times_omega(&self, a: A) -> A {
        a.times(OMEGA)
    }

    #[inline(always)]
    fn headroom(&self, count: usize) -> A {
        A::from(P).times(P).times(count as u64)
    }

    #[inline(always)]
    fn reduce(&self, a: A) -> E {
        let mut x = a.fold_to_word(Self::FORM);
        for _ in A::FOLDS..Self::FOLDS {
            x = x.fold_to_word(Self::FORM);
        }
        debug_assert!(x < 2 * P);
        E::cut(x.min(x.wrapping_sub(P)))
    }

    fn invert_by_euclid(&self, a: E) -> E {
        E::cut(euclid(a.into(), P))
    }

    #[inline]
    fn invert(&self, a: E) -> E {
        E::cut(
            self.inverses
                .get(a.into())
                .unwrap_or_else(|| euclid(a.into(), P)),
        )
    }
}

/// The inverse of every residue of a prime below 2^16; empty for a larger one.
pub struct InverseTable(Vec<u16>);

impl InverseTable {
    pub fn new(p: u64) -> Self {
        let Ok(p) = u16::try_from(p).map(usize::from) else {
            return InverseTable(Vec::new());
        };
        // From p = qi + r follows 1/i = −q/r, and r < i.
        let mut table = vec![1; p];
        for i in 2..p {
            table[i] = ((p - p / i) * usize::from(table[p % i]) % p) as u16;
        }
        InverseTable(table)
    }

    #[inline(always)]
    pub fn get(&self, a: u64) -> Option<u64> {
        self.0
            .get(usize::try_from(a).ok()?)
            .map(|&inverse| inverse.into())
    }
}

/// 1/a modulo p by the extended Euclidean algorithm, for 0 < a < p.
pub fn euclid(a: u64, p: u64) -> u64 {
    // The cofactors alternate in sign, so only their sizes are kept: u = −s·a and v = t·a.
    let (mut u, mut s, mut v, mut t) = (p, 0, a, 1);
    while v > 1 {
        (u, s) = (u % v, s + u / v * t);
        if u <= 1 {
            return p - s;
        }
        (v, t) = (v % u, t + v / u * s);
    }
    t
}
