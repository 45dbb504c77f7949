//! The last step of a verification, without its inversion.
//!
//! A signature holds x modulo n, or modulo a power of two. Only about as many field elements as the
//! cofactor have that remainder, and trying each of them takes one product.

use crate::{
    Group, Words,
    cpu::Backend,
    engine::{self, Term},
    params::int,
    words,
};

/// Where x has more spare bits than this, an inversion is cheaper than trying their values.
#[cfg(feature = "table-code")]
const MOST_SPARE_BITS: usize = 4;

/// A public field element that has not been divided out: an abscissa, or 0 for infinity.
pub struct Fraction<'a> {
    group: &'a Group,
    backend: Backend,
    numerator: Words,
    /// A build without tables is built for size, and divides at once.
    #[cfg(feature = "table-code")]
    denominator: Words,
}

impl<'a> Fraction<'a> {
    pub(crate) fn of_sum(group: &'a Group, backend: Backend, terms: [Term; 2]) -> Self {
        #[cfg(feature = "table-code")]
        let [numerator, denominator] =
            match engine::run(group, backend, |engine| engine.mul_add_x_vartime(terms)) {
                [_, words::ZERO] => [words::ZERO, words::ONE],
                finite => finite,
            };
        #[cfg(not(feature = "table-code"))]
        let numerator = engine::run(group, backend, |engine| engine.mul_add_vartime(terms)).x;
        Self {
            group,
            backend,
            numerator,
            #[cfg(feature = "table-code")]
            denominator,
        }
    }

    /// The product by a reduced element.
    #[must_use]
    #[inline]
    pub fn times(mut self, factor: &Words) -> Self {
        self.numerator = self.group.field.mul(self.backend, &self.numerator, factor);
        self
    }

    /// Whether the element, read as an integer, is r modulo n, for an r below n.
    #[inline]
    pub fn is_modulo_n_vartime(&self, r: &Words) -> bool {
        let Group { order, field, .. } = self.group;
        self.has_remainder(r, &order.n, |x| order.reduce_short(x, field.degree))
    }

    /// Whether the lowest `count` bits of the element are r. `count` is below the bits of n.
    #[inline]
    pub fn has_low_bits_vartime(&self, r: &Words, count: usize) -> bool {
        let low_bits = |x: &Words| words::low_bits(x, count);
        low_bits(r) == *r && self.has_remainder(r, &int::power(count), low_bits)
    }

    #[cfg(feature = "table-code")]
    fn has_remainder(&self, r: &Words, modulus: &Words, reduce: impl Fn(&Words) -> Words) -> bool {
        let (field, backend) = (&self.group.field, self.backend);
        if field.degree >= int::bit_length(modulus) + MOST_SPARE_BITS {
            let inverse = field.invert(backend, &self.denominator);
            return reduce(&field.mul(backend, &self.numerator, &inverse)) == *r;
        }
        let next = |x: &Words| Some(int::add(x, modulus)).filter(|sum| sum.1 == 0);
        core::iter::successors(Some(*r), |x| next(x).map(|sum| sum.0))
            .take_while(|x| int::bit_length(x) <= field.degree)
            .any(|x| field.mul(backend, &x, &self.denominator) == self.numerator)
    }

    #[cfg(not(feature = "table-code"))]
    #[inline]
    fn has_remainder(&self, r: &Words, _: &Words, reduce: impl Fn(&Words) -> Words) -> bool {
        reduce(&self.numerator) == *r
    }
}
