//! Whether a curve has the number of points that its definition claims.
//!
//! Halving and the test of a point's order both rely on the cofactor.

use num_bigint::BigUint;

use super::curve::BinaryCurve;
use super::lab_field::LabField;
use super::point::Ec;
use super::to_words;
use crate::base::point_count::{self, Abscissas};
use crate::family::AnyCurve;

impl<F: LabField> Abscissas for Ec<'_, F> {
    fn field_size(&self) -> BigUint {
        BigUint::from(1u8) << self.curve.degree()
    }

    fn points_with(&self, x: &BigUint) -> u32 {
        if *x == BigUint::ZERO {
            return 1;
        }
        // With y = xu, the curve's equation is u² + u = x + a + b/x².
        let (f, x) = (self.f, self.f.load(&to_words(x)));
        let quotient = self
            .gf
            .divide(f.load(self.curve.group.b()), self.gf.square_times(x, 1));
        if f.trace(f.add(x, quotient)) == self.curve.trace_a {
            2
        } else {
            0
        }
    }

    fn annihilates(&self, k: &BigUint, x: &BigUint) -> bool {
        // The ladder does not use a, so it serves the twist too.
        let x = self.f.load(&to_words(x));
        let pair = self.ladder_pair(&to_words(k), x, Self::x_double);
        pair.is_none_or(|[product, _]| self.f.vanishes(product.z))
    }
}

impl BinaryCurve {
    pub(super) fn has_its_cofactor(&self) -> bool {
        let ec = Ec::new(self.general(None), self);
        point_count::is_right(&ec, &self.order(), &self.group.cofactor().into())
    }
}
