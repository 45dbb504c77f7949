//! Any odd prime of up to 32 bits, given at run time.

use std::marker::PhantomData;

use super::Subfield;
use super::word::{Accumulator, InverseTable, Narrow, euclid};
use crate::base::limbs::Residue;
use crate::prime::parameters::Parameters;

/// GF(p) with residues of type `E` and sums of products of type `A`.
pub struct Short<E, A> {
    p: u64,
    degree: usize,
    omega: u64,
    /// Two less than the length of p.
    shift: u32,
    /// ⌊2^(64 + shift)/p⌋.
    reciprocal: u64,
    inverses: InverseTable,
    types: PhantomData<(E, A)>,
}

impl<E, A> Short<E, A> {
    pub fn new(parameters: &Parameters) -> Self {
        let p = u64::from_big(&parameters.p);
        let shift = p.ilog2() - 1;
        Self {
            p,
            degree: parameters.n,
            omega: u64::from_big(&parameters.omega),
            shift,
            reciprocal: ((1 << (64 + shift)) / u128::from(p)) as u64,
            inverses: InverseTable::new(p),
            types: PhantomData,
        }
    }
}

impl<E: Narrow, A: Accumulator + Into<u128>> Subfield for Short<E, A> {
    type El = E;
    type Wide = A;

    #[inline(always)]
    fn degree(&self) -> usize {
        self.degree
    }

    fn one(&self) -> E {
        E::cut(1)
    }

    fn omega(&self) -> E {
        E::cut(self.omega)
    }

    #[inline(always)]
    fn add(&self, a: E, b: E) -> E {
        self.sub(a, E::cut(self.p - b.into()))
    }

    #[inline(always)]
    fn sub(&self, a: E, b: E) -> E {
        E::sub_mod(a, b, E::cut(self.p))
    }

    #[inline(always)]
    fn widen(&self, a: E) -> A {
        A::from(a.into())
    }

    fn join(&self, high: E, low: E) -> A {
        self.widen(high)
            .times(4 << self.shift)
            .plus(self.widen(low))
    }

    #[inline(always)]
    fn mul_wide(&self, a: E, b: E) -> A {
        A::from(a.into() * b.into())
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
        // A long ω would leave too long a quotient.
        let fits = size_of::<E>() == 2 || self.omega < 1 << 20;
        if fits { a } else { self.widen(self.reduce(a)) }.times(self.omega)
    }

    fn headroom(&self, count: usize) -> A {
        A::from(self.p * self.p).times(count as u64)
    }

    #[inline(never)]
    fn reduce(&self, a: A) -> E {
        self.reduce_in_line(a)
    }

    /// Barrett's method. The estimate of the quotient is short by at most one.
    #[inline(always)]
    fn reduce_in_line(&self, a: A) -> E {
        let a: u128 = a.into();
        let high = (a >> (self.shift % 32)) as u64;
        let quotient = ((u128::from(high) * u128::from(self.reciprocal)) >> 64) as u64;
        let rest = (a as u64).wrapping_sub(quotient.wrapping_mul(self.p));
        E::cut(rest.min(rest.wrapping_sub(self.p)))
    }

    fn invert_by_euclid(&self, a: E) -> E {
        E::cut(euclid(a.into(), self.p))
    }

    fn invert(&self, a: E) -> E {
        self.inverses
            .get(a.into())
            .map_or_else(|| self.invert_by_euclid(a), E::cut)
    }
}
