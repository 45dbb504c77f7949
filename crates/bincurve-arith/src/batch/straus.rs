//! The sum of some kP for public scalars, by Straus's method: each point has a table of its own, and
//! all share the doublings, or the Frobenius maps, of one sum.

use alloc::{vec, vec::Vec};

use super::{
    Terms,
    lockstep::{Inputs, Memory, WINDOW},
};
use crate::{
    field::{Paired, Ring, TwoLanes},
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
        match (self.group.tau.is_some(), F::FREE_LANES) {
            (true, false) => 3,
            (false, false) => 5,
            (true, true) => 4,
            (false, true) => 5 + self.group.order.bits / 128,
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
                self.interleave(&inputs)
            },
        )
    }

    /// With two lanes, each has its own sum, and they take turns at the digits that are not zero.
    #[inline(always)]
    fn interleave(self, inputs: &[Inputs<Two<F>>]) -> Point<F::El> {
        let (f, pair) = (self.f, self.pair());
        let (mut one, mut two) = (self.scale(self.neutral()), pair.scale(pair.neutral()));
        let mut entries = vec![[f.zero(); 2]; 2 * inputs.len()];
        for i in (0..self.digit_count()).rev() {
            let mut count = 0;
            for Inputs { table, digits, .. } in inputs {
                let digits = DigitPair::new(digits[0].0[i], digits[1].0[i]);
                // A zero digit names any entry, which the next one overwrites.
                let [a, b] = digits
                    .sizes
                    .map(|size| (size as usize).wrapping_sub(1) % table.len());
                let (a, b) = (&table[a], &table[b]);
                let both = [pair.f.blend(a[0], b[0]), pair.f.blend(a[1], b[1])];
                for (entry, size) in digits.signed(pair.f, both).into_iter().zip(digits.sizes) {
                    entries[count] = entry;
                    count += usize::from(size != 0);
                }
            }
            if const { F::FREE_LANES } {
                pair.shift_window(&mut two);
                let (pairs, odd) = entries[..count].as_chunks();
                for &entries in pairs {
                    pair.add_entry(&mut two, &self.join_entries(entries));
                }
                for &entry in odd {
                    let before = two;
                    pair.add_entry(&mut two, &self.join_entries([entry; 2]));
                    two = pair.choose(pair.f.matches([0, 1], 0), two, before);
                }
            } else {
                self.shift_window(&mut one);
                for entry in &entries[..count] {
                    self.add_entry(&mut one, entry);
                }
            }
        }
        if const { F::FREE_LANES } {
            self.sum_lanes(&pair.unscale(two))
        } else {
            self.unscale(one)
        }
    }
}
