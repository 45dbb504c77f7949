//! The sum of some kP for public scalars, by Straus's method: each point has a table of its own, and
//! all share the doublings, or the Frobenius maps, of one sum.

use alloc::vec::Vec;

use super::{
    Terms,
    lockstep::{Inputs, Memory, WINDOW},
};
use crate::{
    ct::Mask,
    field::{Lanes, Paired, Ring},
    mul::DigitPair,
    point::{Curve, Point, Two},
    scalar::recode::TAU_WINDOW,
};

impl<R: Ring> Curve<'_, R> {
    /// Multiplies a scaled sum by the base of the digits.
    #[inline(always)]
    fn shift_window(self, sum: &mut Point<R::El>) {
        if self.group.tau.is_some() {
            return self.frobenius(sum, TAU_WINDOW);
        }
        let mut point = self.unscale(*sum);
        for _ in 0..WINDOW {
            let same = self.addend(point);
            self.add(&mut point, &same);
        }
        *sum = self.scale(point);
    }
}

impl<F: Paired> Curve<'_, F> {
    /// Below this many points, separate multiplications are faster.
    pub(super) fn fewest_sharing_doublings(self) -> usize {
        match (self.group.tau.is_some(), F::TWO_LANES) {
            (true, false) => 3,
            (false, false) => 5,
            (true, true) => 6,
            (false, true) => 8,
        }
    }

    /// n must be at least 2⁷.
    pub(super) fn straus(self, terms: Terms) -> Point<F::El> {
        let finite = terms.filter(|(_, p)| p.is_infinity().bit() == 0);
        let terms: Vec<_> = finite.collect();
        let mut memory = Memory::default();
        let mut terms = terms.iter().map(|&(k, p)| (*k, p));
        let odd = terms.len() % 2 == 1;
        let mut inputs = self.prepare(&mut terms, &mut memory).inputs;
        if let Some(last) = inputs.last_mut().filter(|_| odd) {
            last.digits[1].0.fill(0);
        }
        self.f.kernel(
            #[inline(always)]
            || {
                let pair = self.pair();
                for inputs in &mut inputs {
                    for [x, y] in inputs.table.iter_mut() {
                        *y = pair.f.add(*y, pair.offset(*x));
                    }
                }
                if const { F::TWO_LANES } {
                    self.interleave_in_lanes(&inputs)
                } else {
                    self.interleave(&inputs)
                }
            },
        )
    }

    #[inline(always)]
    fn interleave(self, inputs: &[Inputs<Two<F>>]) -> Point<F::El> {
        let (f, pair) = (self.f, self.f.pair());
        let mut sum = self.scale(self.neutral());
        for i in (0..self.digit_count()).rev() {
            self.shift_window(&mut sum);
            for Inputs { table, digits, .. } in inputs {
                for (lane, digits) in digits.iter().enumerate() {
                    let digit = digits.0[i];
                    if digit != 0 {
                        let [x, s] = &table[usize::from(digit.unsigned_abs()) - 1];
                        let (x, s) = (pair.lane(x, lane), pair.lane(s, lane));
                        let s = f.select(Mask::from_bit((digit < 0).into()), f.add(s, x), s);
                        self.add_entry(&mut sum, &[x, s]);
                    }
                }
            }
        }
        self.unscale(sum)
    }

    /// Each lane has its own sum.
    #[inline(always)]
    fn interleave_in_lanes(self, inputs: &[Inputs<Two<F>>]) -> Point<F::El> {
        let (f, pair) = (self.f.pair(), self.pair());
        let mut sum = pair.scale(pair.neutral());
        for i in (0..self.digit_count()).rev() {
            pair.shift_window(&mut sum);
            for Inputs { table, digits, .. } in inputs {
                let digits = DigitPair::new(digits[0].0[i], digits[1].0[i]);
                let [first, second] = digits.or_one().sizes;
                let (a, b) = (&table[first as usize - 1], &table[second as usize - 1]);
                let (x, s) = (f.blend(a[0], b[0]), f.blend(a[1], b[1]));
                let before = sum;
                pair.add_entry(&mut sum, &[x, f.add(s, f.keep(digits.negative(f), x))]);
                sum = pair.choose(digits.zero(f), before, sum);
            }
        }
        self.sum_lanes(&pair.unscale(sum))
    }
}
