//! The counting field, and the hooks by which the same code runs on it and on the real back ends.

use bincurve_arith::Words;
use bincurve_arith::ct::Mask;
use bincurve_arith::field::{Dynamic, Field, Ring};

use super::chosen::Multiplier;
use super::hex;
use super::poly::resize;
use crate::counts::{Counter, Op, Phase};
use crate::report::Step;

/// A field that may be counting. On one that never is, all of this compiles to nothing.
pub(super) trait LabField: Field<El: Send + Sync> + Send + Sync {
    #[inline(always)]
    fn counter(&self) -> Option<&Counter> {
        None
    }

    /// The same field, for the insides of an operation that counts as one.
    #[inline(always)]
    fn uncounted(self) -> Self {
        self
    }

    #[inline(always)]
    fn count(self, op: Op) {
        if let Some(counter) = self.counter() {
            counter.count(op, 1);
        }
    }

    /// Books the work of `body` to `phase`.
    #[inline(always)]
    fn during<T>(self, phase: Phase, body: impl FnOnce() -> T) -> T {
        let outer = self
            .counter()
            .map(|counter| (counter, counter.enter(phase)));
        let result = body();
        if let Some((counter, phase)) = outer {
            counter.enter(phase);
        }
        result
    }

    /// Counts a point operation under `plural`, and traces its result.
    #[inline(always)]
    fn step(self, (op, plural): Operation, coordinates: &[(&'static str, Self::El)]) {
        if let Some(counter) = self.counter() {
            counter.count(Op::Other(plural), 1);
            let text = |&(name, value): &(_, _)| (name, hex(&self.store(value), self.degree()));
            counter.step(|| Step {
                op,
                coordinates: coordinates.iter().map(text).collect(),
            });
        }
    }

    /// m, as a constant where it is one, so that loops over words unroll.
    #[inline(always)]
    fn m(self) -> usize {
        self.degree()
    }

    /// Tr(a), by the fastest means that the field has.
    #[inline(always)]
    fn tr(self, a: Self::El) -> u64 {
        self.trace(a)
    }

    /// √a, by the fastest means that the field has.
    #[inline(always)]
    fn root(self, a: Self::El, _root_of_z: &Self::El) -> Self::El {
        self.sqrt(a)
    }

    #[inline(always)]
    fn vanishes(self, a: Self::El) -> bool {
        self.store(a).iter().fold(0, |any, word| any | word) == 0
    }
}

/// A point operation's name in a trace, and in the counts.
pub(super) type Operation = (&'static str, &'static str);

/// Any field, with every operation counted if there is a counter.
#[derive(Clone, Copy)]
pub(super) struct Counting<'a> {
    pub field: Dynamic<'a>,
    /// Takes the place of the back end, and keeps every element fully reduced.
    pub multiplier: Option<&'a Multiplier>,
    pub counter: Option<&'a Counter>,
}

impl LabField for Counting<'_> {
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
            Some(multiplier) => multiplier.trace(&a),
            None => self.field.trace(a),
        }
    }
}
