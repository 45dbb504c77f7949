//! The hooks by which the same code runs on the counting field and on the timed ones.

use bincurve_arith::Words;
use bincurve_arith::ct::Mask;
use bincurve_arith::field::Field;

use super::hex;
use crate::base::counts::{Counter, Op, Phase};
use crate::base::element::Step;
use crate::cpu::unit::Unit;
use crate::recode::Digit;

/// How many words an element of degree m fills before its last reduction.
pub(crate) const fn span(m: usize) -> usize {
    if m <= 128 { 2 } else { m.div_ceil(64) }
}

/// A field that may be counting. On one that never is, all of this compiles to nothing.
pub(crate) trait LabField: Field<El: Send + Sync> + Send + Sync {
    /// What its kernels may use for look-ups.
    type Unit: Unit;

    fn unit(self) -> Self::Unit;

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
            counter.step(|| Step::new(op, coordinates.iter().map(text).collect()));
        }
    }

    /// The words of some polynomial that is congruent to a, with no more of them than [`span`].
    #[inline(always)]
    fn raw(self, a: Self::El) -> Words {
        self.store(a)
    }

    /// If Tr(t) = 1, √t and the first of each pair, and else √(t + u) and the second. It takes no
    /// branch, since the trace is as likely 0 as 1.
    #[inline(always)]
    fn pick_by_trace(self, [t, u]: [Self::El; 2], [a, b]: [[Self::El; 2]; 2]) -> [Self::El; 3] {
        let odd = Mask::from_bit(self.trace(t));
        let root = self.sqrt(self.select(odd, t, self.add(t, u)));
        [
            root,
            self.select(odd, a[0], a[1]),
            self.select(odd, b[0], b[1]),
        ]
    }

    /// Shows a recoded scalar in the trace.
    #[inline(always)]
    fn show(self, rows: impl FnOnce() -> Vec<Vec<Digit>>) {
        if let Some(counter) = self.counter() {
            counter.digits(rows);
        }
    }

    #[inline(always)]
    fn vanishes(self, a: Self::El) -> bool {
        self.store(a).iter().fold(0, |any, word| any | word) == 0
    }
}

/// A point operation's name in a trace, and in the counts.
pub(crate) type Operation = (&'static str, &'static str);
