//! Making a [`Modulus`], and single operations on reduced elements.

use super::{Dynamic, Field, Ring};
use crate::{
    MAX_DEGREE, Modulus, ParamError, Words,
    cpu::Backend,
    ct::Mask,
    curves,
    params::{Tier, int},
    words,
};

impl Modulus {
    /// The field of the polynomial with these exponents, from m down to 0. Variable-time.
    pub fn new(exponents: &[usize]) -> Result<Self, ParamError> {
        if !exponents
            .first()
            .is_some_and(|degree| (2..=MAX_DEGREE).contains(degree))
        {
            return Err(ParamError::Degree);
        }
        if !exponents.is_sorted_by(|a, b| a > b) || exponents.last() != Some(&0) {
            return Err(ParamError::Exponents);
        }
        let mut named = curves::ALL.iter().map(|(_, group)| &group.field);
        if let Some(known) = named.find(|field| field.exponents().eq(exponents.iter().copied())) {
            return Ok(known.clone());
        }
        if !cfg!(feature = "general") {
            return Err(ParamError::NotBuilt);
        }
        let modulus = Self::derive(exponents, Tier::General);
        if modulus.is_irreducible() {
            Ok(modulus)
        } else {
            Err(ParamError::Reducible)
        }
    }

    /// Rabin's test. If z^(2ᵐ) = z, the ring is a product of fields whose degrees divide m. Then the
    /// inversion chain inverts every unit, which stands in for the greatest common divisors.
    fn is_irreducible(&self) -> bool {
        let (f, z, m) = (
            Dynamic::new(Backend::best(), self),
            int::power(1),
            self.degree,
        );
        let is_unit = |a| f.store(f.mul(a, f.invert(a))) == words::ONE;
        let is_prime = |p: usize| (2..p).all(|d| !p.is_multiple_of(d));
        let mut primes = (2..=m).filter(|&p| m.is_multiple_of(p) && is_prime(p));
        f.store(f.sqr_n(z, m)) == z && primes.all(|p| is_unit(f.add(f.sqr_n(z, m / p), z)))
    }

    /// m.
    #[inline]
    pub fn degree(&self) -> usize {
        self.degree
    }

    /// The exponents of the polynomial, from m down to 0.
    pub fn exponents(&self) -> impl Iterator<Item = usize> {
        (0..=self.degree)
            .rev()
            .filter(|&i| i == self.degree || int::bit(&self.tail, i) == 1)
    }

    /// Whether `a` has at most m bits.
    pub fn contains(&self, a: &Words) -> Mask {
        let above = a.get(self.degree / 64 + 1..).unwrap_or_default();
        let first = int::window(a, self.degree);
        Mask::is_zero(above.iter().fold(first, |all, word| all | word))
    }

    /// The trace of `a`: 0 or 1.
    #[inline(always)]
    pub fn trace(&self, a: &Words) -> u64 {
        let mut sum = 0;
        for (word, traces) in a.iter().zip(&self.traces) {
            sum ^= word & traces;
        }
        u64::from(sum.count_ones() & 1)
    }

    /// ab.
    pub fn mul(&self, backend: Backend, a: &Words, b: &Words) -> Words {
        let f = Dynamic::new(backend, self);
        f.store(f.mul(*a, *b))
    }

    /// a².
    pub fn sqr(&self, backend: Backend, a: &Words) -> Words {
        let f = Dynamic::new(backend, self);
        f.store(f.sqr(*a))
    }

    /// 1/a, or 0 for 0.
    pub fn invert(&self, backend: Backend, a: &Words) -> Words {
        let f = Dynamic::new(backend, self);
        f.store(f.invert(*a))
    }

    /// √a.
    pub fn sqrt(&self, backend: Backend, a: &Words) -> Words {
        let f = Dynamic::new(backend, self);
        f.store(f.sqrt(*a))
    }

    /// A z with z² + z = c, and whether there is one. For odd m it is the half-trace.
    pub fn solve_quadratic(&self, backend: Backend, c: &Words) -> (Words, Mask) {
        let f = Dynamic::new(backend, self);
        (
            f.store(self.quadratic_root(f, c)),
            !Mask::from_bit(self.trace(c)),
        )
    }

    /// The z of [`solve_quadratic`](Self::solve_quadratic), not reduced.
    #[inline]
    pub(crate) fn quadratic_root(&self, f: Dynamic, c: &Words) -> Words {
        // Every tuned field has odd degree.
        if self.degree % 2 == 1 || !cfg!(feature = "general") {
            f.half_trace(*c)
        } else {
            // IEEE 1363, A.4.7, with a fixed element of trace 1 in place of a random one.
            let unit_trace = int::power(int::bit_length(&self.traces) - 1);
            let (mut z, mut w) = (words::ZERO, *c);
            for _ in 1..self.degree {
                w = f.sqr(w);
                z = f.add(f.sqr(z), f.mul(w, unit_trace));
                w = f.add(w, *c);
            }
            z
        }
    }
}
