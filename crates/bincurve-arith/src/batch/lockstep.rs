//! Many kP in step with each other, one in each lane, in constant time.
//!
//! Each runs fixed windows from the top: τ-adic ones on a Koblitz curve, and signed binary ones
//! elsewhere. Affine addition fails for infinity and for equal abscissas. Neither can occur:
//!
//! - A zero digit adds nothing, and the first other digit replaces the sum. Both are done by masks.
//!   Until then the lane holds a multiple of P by a power of the base, which is finite.
//! - Write B for the base (16 or σ⁴), and r ≠ 0 for the value of the digits above digit d. The sum is
//!   BrP, and Br ± d is not zero, since B divides no digit but 0. For every digit but the last it is
//!   also too small to vanish on the subgroup: at most n/16 + 17 as an integer, or 0.26√n + 7 in
//!   absolute value in ℤ\[σ\], where a multiple of δ is at least √n. Both need only n ≥ 2⁷.
//! - The last digit is added by the complete formula.

use alloc::vec::Vec;

use super::{
    Products,
    affine::{Chains, Item},
};
use crate::{
    Words,
    ct::{Mask, wipe},
    field::{Paired, Ring, TwoLanes},
    mul::{DigitPair, Secrecy},
    params::Tier,
    point::{Curve, Point, Two},
    scalar::recode::{Digits, TAU_POINTS, TAU_WINDOW},
    words::ONE,
};

/// The width of the binary windows. Wider ones save additions, but their tables leave the cache.
pub(super) const WINDOW: usize = 4;
/// The entries of a table, for either kind of window.
const POINTS: usize = 1 << (WINDOW - 1);
const _: () = assert!(POINTS == TAU_POINTS);

/// Affine coordinates in two lanes.
type Xy<F> = [Two<F>; 2];

/// What two multiplications keep beside their [`Item`].
pub(super) struct Inputs<'a, E> {
    pub table: &'a mut [[E; 2]; POINTS],
    pub digits: [Digits; 2],
    /// In each lane, whether a digit other than 0 has been seen.
    started: [u64; 2],
}

impl<L: TwoLanes> Curve<'_, L> {
    /// Digit `i` of both scalars, and those multiples of the points.
    #[inline(always)]
    fn pick(self, inputs: &Inputs<L::El>, i: usize) -> (DigitPair, [L::El; 2]) {
        let f = self.f;
        let digits = DigitPair::new(inputs.digits[0].0[i], inputs.digits[1].0[i]);
        let [x, y] = digits.scan(f, inputs.table);
        (digits, [x, f.add(y, f.keep(digits.negative(f), x))])
    }

    /// Starts to add digit `i`.
    #[inline(always)]
    fn begin_digit(self, items: &mut [Item<L::El>], inputs: &mut [Inputs<L::El>], i: usize) {
        let f = self.f;
        f.kernel(
            #[inline(always)]
            move || {
                for (item, inputs) in items.iter_mut().zip(inputs) {
                    let (digits, [x, y]) = self.pick(inputs, i);
                    let (mut first, mut idle) = ([0; 2], [0; 2]);
                    for lane in 0..2 {
                        let present = (!Mask::is_zero(digits.sizes[lane])).bit();
                        first[lane] = present & !inputs.started[lane];
                        idle[lane] = 1 ^ (present & inputs.started[lane]);
                        inputs.started[lane] |= present;
                    }
                    let first = f.matches(first, 1);
                    (item.x, item.y) = (f.choose(first, x, item.x), f.choose(first, y, item.y));
                    self.begin_add(item, [x, y], idle);
                }
            },
        );
    }

    /// Starts to add `sign` times P to a table entry.
    #[inline(always)]
    fn begin_entry(
        self,
        items: &mut [Item<L::El>],
        inputs: &[Inputs<L::El>],
        entry: usize,
        sign: i8,
    ) {
        let f = self.f;
        f.kernel(
            #[inline(always)]
            move || {
                for (item, Inputs { table, .. }) in items.iter_mut().zip(inputs) {
                    let [x, y] = table[0];
                    [item.x, item.y] = table[entry];
                    self.begin_add(item, [x, if sign < 0 { f.add(x, y) } else { y }], [0; 2]);
                }
            },
        );
    }

    /// (x, y), or the neutral point in the chosen lanes.
    #[inline(always)]
    fn lift(self, [x, y]: [L::El; 2], infinite: L::Choice) -> Point<L::El> {
        self.choose(infinite, self.neutral(), self.finite(x, y))
    }
}

/// Copies each item's point into its table.
fn save<E: Copy>(items: &[Item<E>], inputs: &mut [Inputs<E>], entry: usize) {
    for (item, inputs) in items.iter().zip(inputs) {
        inputs.table[entry] = [item.x, item.y];
    }
}

/// What one chunk of a batch leaves for the next to use again.
pub struct Memory<E> {
    tables: Vec<[[E; 2]; POINTS]>,
    items: Vec<Item<E>>,
}

impl<E> Default for Memory<E> {
    fn default() -> Self {
        Self {
            tables: Vec::new(),
            items: Vec::new(),
        }
    }
}

/// A batch under way.
pub(super) struct Run<'a, F: Paired> {
    curve: Curve<'a, F>,
    chains: Chains<Two<F>>,
    items: &'a mut [Item<Two<F>>],
    pub inputs: Vec<Inputs<'a, Two<F>>>,
}

impl<F: Paired> Run<'_, F> {
    fn pass(
        &mut self,
        numerator: &Words,
        step: impl Fn(&mut [Item<Two<F>>], &mut [Inputs<Two<F>>]),
    ) {
        let Self {
            curve,
            chains,
            items,
            inputs,
        } = self;
        curve.pass(chains, items, numerator, &mut |range, items| {
            step(items, &mut inputs[range])
        });
    }

    /// Fills the tables in the order of `scalar::recode::ALPHA`, and starts on digit `top`.
    fn tau_tables(&mut self, top: usize) {
        let pair = self.curve.pair();
        self.pass(&ONE, |items, inputs| {
            for power in [5, 3, 7] {
                pair.affine_sigma(items, 1);
                save(items, inputs, power);
            }
            pair.begin_entry(items, inputs, 5, -1);
        });
        for entry in [4, 2, 6] {
            self.pass(&ONE, |items, inputs| {
                pair.end_add(items);
                save(items, inputs, entry);
                match entry {
                    4 => {
                        pair.affine_sigma(items, 1);
                        pair.negate(items);
                        save(items, inputs, 1);
                        pair.begin_entry(items, inputs, 3, -1);
                    }
                    2 => pair.begin_entry(items, inputs, 5, 1),
                    _ => pair.begin_digit(items, inputs, top),
                }
            });
        }
    }

    /// Fills the tables with P to 8P, and starts on digit `top`.
    fn window_tables(&mut self, top: usize) {
        let pair = self.curve.pair();
        self.pass(&ONE, |items, _| pair.begin_doublings(items));
        for entry in 1..POINTS {
            self.pass(&ONE, |items, inputs| {
                if entry == 1 {
                    pair.find_lambda(items);
                    pair.last_doubling(items);
                } else {
                    pair.end_add(items);
                }
                save(items, inputs, entry);
                if entry + 1 < POINTS {
                    pair.begin_entry(items, inputs, entry, 1);
                } else {
                    pair.begin_digit(items, inputs, top);
                }
            });
        }
    }

    /// Ends the addition under way, multiplies by the base, and starts on digit `i` unless it is the
    /// last.
    fn advance(&mut self, i: usize) {
        let (pair, group) = (self.curve.pair(), self.curve.group);
        let begin = |items: &mut [_], inputs: &mut [Inputs<_>]| {
            if i > 0 {
                pair.begin_digit(items, inputs, i);
            }
        };
        if group.tau.is_some() {
            return self.pass(&ONE, |items, inputs| {
                pair.end_add(items);
                pair.affine_sigma(items, TAU_WINDOW);
                begin(items, inputs);
            });
        }
        self.pass(&ONE, |items, _| pair.end_add(items));
        self.pass(&ONE, |items, _| pair.find_lambda(items));
        for _ in 2..WINDOW {
            self.pass(&group.c, |items, _| pair.double_lambda(items));
        }
        self.pass(&group.c, |items, inputs| {
            pair.double_lambda(items);
            pair.last_doubling(items);
            begin(items, inputs);
        });
    }
}

impl<'a, F: Paired> Curve<'a, F> {
    /// How many items repay the inversions, of which binary windows need one for each bit. In one lane
    /// no number does on a tuned field, whose ladder is quick.
    pub(super) fn fewest_in_lockstep(self, secrecy: Secrecy) -> Option<usize> {
        let field = &self.group.field;
        match (self.group.tau.is_some(), F::FREE_LANES, field.tier) {
            (true, true, _) => Some(48),
            (true, false, _) => Some(if secrecy == Secrecy::Secret { 80 } else { 192 }),
            (false, true, Tier::Tuned) => Some(if field.words() < 9 { 128 } else { 384 }),
            (false, true, Tier::General) => Some(if field.words() < 3 { 128 } else { 256 }),
            (false, false, Tier::Tuned) => None,
            (false, false, Tier::General) => Some(384),
        }
        .filter(|_| self.group.order.bits > 7)
    }

    /// How many digits a scalar has.
    pub(super) fn digit_count(self) -> usize {
        match self.group.tau {
            Some(_) => self.group.order.tau_digits(false),
            None => self.group.order.windows(WINDOW),
        }
    }

    /// Recodes the scalars, fills the points' tables and starts on the top digit. An odd one out
    /// takes both lanes. n must be at least 2⁷.
    #[inline(never)]
    pub(super) fn prepare(self, terms: Products, memory: &'a mut Memory<Two<F>>) -> Run<'a, F> {
        let (f, pair, order) = (self.f, self.pair(), &self.group.order);
        let recode = |k: &Words| match &self.group.tau {
            Some(tau) => tau.digits(order, k, false),
            None => order.window_digits(k, WINDOW),
        };

        let blank: Xy<F> = [pair.f.zero(); 2];
        let (blank_item, chains) = self.fresh(blank);
        let (Memory { tables, items }, pairs) = (memory, terms.len().div_ceil(2));
        tables.resize(pairs, [blank; POINTS]);
        items.resize(pairs, blank_item);
        let mut inputs = Vec::with_capacity(pairs);
        for (item, table) in items.iter_mut().zip(tables) {
            let Some((j, p)) = terms.next() else { break };
            let (k, q) = terms.next().unwrap_or((j, p));
            table[0] = [
                pair.f.join([f.load(&p.x), f.load(&q.x)]),
                pair.f.join([f.load(&p.y), f.load(&q.y)]),
            ];
            *item = self.fresh(table[0]).0;
            inputs.push(Inputs {
                table,
                digits: [recode(&j), recode(&k)],
                started: [0; 2],
            });
        }
        let mut run = Run {
            curve: self,
            chains,
            items,
            inputs,
        };

        match self.group.tau {
            Some(_) => run.tau_tables(self.digit_count() - 1),
            None => run.window_tables(self.digit_count() - 1),
        }
        run
    }

    /// Appends each kP to `products`, and an odd one out twice. n must be at least 2⁷.
    pub(super) fn lockstep(
        self,
        terms: Products,
        memory: &mut Memory<Two<F>>,
        products: &mut Vec<Point<F::El>>,
    ) {
        let (f, pair) = (self.f, self.pair());
        let mut run = self.prepare(terms, memory);
        for i in (0..self.digit_count() - 1).rev() {
            run.advance(i);
        }

        for (item, inputs) in run.items.iter().zip(&run.inputs) {
            products.extend(f.kernel(
                #[inline(always)]
                || {
                    let (digits, last) = pair.pick(inputs, 0);
                    let mut sum = pair.lift([item.x, item.y], pair.f.matches(inputs.started, 0));
                    let last = pair.lift(last, digits.zero(pair.f));
                    if const { F::FREE_LANES } {
                        pair.add(&mut sum, &pair.addend(last));
                        self.split(sum)
                    } else {
                        let (p, q) = (self.split(sum), self.split(last));
                        [self.sum(p[0], q[0]), self.sum(p[1], q[1])]
                    }
                },
            ));
        }
        wipe(run.items, self.fresh([pair.f.zero(); 2]).0);
    }
}
