//! The counting field.

use bincurve_arith::Words;
use bincurve_arith::ct::Mask;
use bincurve_arith::field::{Dynamic, Field, Ring};

use super::chosen::Multiplier;
use super::lab_field::LabField;
use super::poly::resize;
use super::poly::roots::trace;
use crate::base::counts::{Counter, Op};
use crate::cpu::unit::Basic;

/// Any field, with every operation counted if there is a counter.
#[derive(Clone, Copy)]
pub(crate) struct Counting<'a> {
    pub field: Dynamic<'a>,
    /// Takes the place of the back end, and keeps every element fully reduced.
    pub multiplier: Option<&'a Multiplier>,
    pub counter: Option<&'a Counter>,
}

impl LabField for Counting<'_> {
    type Unit = Basic;

    fn unit(self) -> Basic {
        Basic
    }

    fn counter(&self) -> Option<&Counter> {
        self.counter
    }

    fn uncounted(self) -> Self {
        Self {
            counter: None,
            ..self
        }
    }
}

impl Ring for Counting<'_> {
    type El = Words;
    /// Products are reduced at once, whatever is counted.
    type Wide = Words;

    fn kernel<T>(self, body: impl FnOnce() -> T) -> T {
        self.field.kernel(body)
    }

    fn load(self, a: &Words) -> Words {
        self.field.load(a)
    }

    fn add(self, a: Words, b: Words) -> Words {
        self.field.add(a, b)
    }

    fn mul_wide(self, a: Words, b: Words) -> Self::Wide {
        self.count(Op::Mul);
        match self.multiplier {
            Some(multiplier) => multiplier.mul.binary(&a, &b),
            None => self.field.mul(a, b),
        }
    }

    fn sqr_wide(self, a: Words) -> Self::Wide {
        self.count(Op::Sqr);
        match self.multiplier {
            Some(multiplier) => multiplier.sqr.unary(&a),
            None => self.field.sqr(a),
        }
    }

    fn mul_word(self, a: Words, word: u64) -> Words {
        self.count(Op::Other("short_multiplications"));
        self.reduce(self.uncounted().mul_wide(resize(&[word]), a))
    }

    fn add_wide(self, a: Self::Wide, b: Self::Wide) -> Self::Wide {
        self.field.add(a, b)
    }

    fn reduce(self, a: Self::Wide) -> Words {
        self.count(Op::Other("reductions"));
        a
    }

    fn select(self, mask: Mask, if_set: Words, if_clear: Words) -> Words {
        self.field.select(mask, if_set, if_clear)
    }
}

impl Field for Counting<'_> {
    fn degree(self) -> usize {
        self.field.degree()
    }

    fn store(self, a: Words) -> Words {
        if self.multiplier.is_some() {
            a
        } else {
            self.field.store(a)
        }
    }

    fn sqrt(self, a: Words) -> Words {
        self.count(Op::Sqrt);
        match self.multiplier {
            Some(multiplier) => multiplier.sqrt.unary(&a),
            None => self.field.sqrt(a),
        }
    }

    fn trace(self, a: Words) -> u64 {
        match self.multiplier {
            Some(multiplier) => trace(&multiplier.trace_mask, &a),
            None => self.field.trace(a),
        }
    }
}
