//! A field that counts the operations of another.

use num_bigint::BigUint;

use super::{El, Encoding, Field};
use crate::base::counts::{Counter, Op};

pub struct Counting<'a, const W: usize> {
    pub field: &'a dyn Field<W>,
    pub counter: &'a Counter,
}

impl<const W: usize> Counting<'_, W> {
    /// Additions and subtractions in the field, Lim and Hwang's A.
    pub const ADDITIONS: &'static str = "field_additions";

    fn counted(&self, op: Op) -> &dyn Field<W> {
        self.counter.count(op, 1);
        self.field
    }
}

impl<const W: usize> Encoding<W> for Counting<'_, W> {
    fn load(&self, coefficients: &[BigUint]) -> El<W> {
        self.field.load(coefficients)
    }

    fn store(&self, a: &El<W>) -> Vec<BigUint> {
        self.field.store(a)
    }
}

impl<const W: usize> Field<W> for Counting<'_, W> {
    fn one(&self) -> El<W> {
        self.field.one()
    }

    fn is_zero(&self, a: &El<W>) -> bool {
        self.field.is_zero(a)
    }

    fn add(&self, a: &El<W>, b: &El<W>) -> El<W> {
        self.counted(Op::Other(Self::ADDITIONS)).add(a, b)
    }

    fn sub(&self, a: &El<W>, b: &El<W>) -> El<W> {
        self.counted(Op::Other(Self::ADDITIONS)).sub(a, b)
    }

    fn mul(&self, a: &El<W>, b: &El<W>) -> El<W> {
        self.counted(Op::Mul).mul(a, b)
    }

    fn sqr(&self, a: &El<W>) -> El<W> {
        self.counted(Op::Sqr).sqr(a)
    }

    fn invert(&self, a: &El<W>) -> El<W> {
        self.counted(Op::Invert).invert(a)
    }

    fn frobenius(&self, a: &El<W>) -> El<W> {
        self.counted(Op::Other("frobenius_maps")).frobenius(a)
    }
}
