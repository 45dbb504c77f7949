//! Many kP in step with each other, one in each lane, in constant time.
//!
//! Each runs fixed windows from the top: τ-adic ones on a Koblitz curve, and signed binary ones
//! elsewhere. Affine addition fails for infinity and for equal abscissas. Neither can occur:
//!
//! - A zero digit adds nothing, and the first other digit replaces the sum. Both are done by masks.
//!   Until then the lane holds a multiple of P by a power of the base, which is finite.
//! - Write B for the base (32 or σ⁴), and r ≠ 0 for the value of the digits above digit d. The sum is
//!   BrP, and Br ± d is not zero, since B divides no digit but 0. For every digit but the last it is
//!   also too small to vanish on the subgroup: at most n/32 + 33 as an integer, or 0.26√n + 7 in
//!   absolute value in ℤ\[σ\], where a multiple of δ is at least √n. Both need only n ≥ 2⁷.
//! - The last digit is added by the complete formula.

use alloc::{vec, vec::Vec};

use super::affine::{Chain, Item};
use crate::{
    Affine, Words,
    ct::{Mask, wipe},
    field::{Lanes, Paired, Ring},
    mul::DigitPair,
    params::{WINDOW, WINDOW_POINTS},
    point::{Curve, Point, Two},
    scalar::recode::{Digits, TAU_POINTS, TAU_WINDOW},
    words::ONE,
};

/// Affine coordinates in two lanes.
type Xy<F> = [Two<F>; 2];

/// What two multiplications keep beside their [`Item`].
struct Inputs<'a, E> {
    table: &'a mut [[E; 2]],
    digits: [Digits; 2],
    /// In each lane, whether a digit other than 0 has been seen.
    started: [u64; 2],
}

impl<L: Lanes> Curve<'_, L> {
    /// Digit `i` of both scalars, and those multiples of the points.
    #[inline(always)]
    fn pick(self, inputs: &Inputs<L::El>, i: usize) -> (DigitPair, [L::El; 2]) {
        let f = self.f;
        let digits = DigitPair::new(inputs.digits[0].0[i], inputs.digits[1].0[i]);
        let [x, y] = digits.scan(f, inputs.table);
        (digits, [x, f.add(y, f.keep(digits.negative(f), x))])
    }

    #[inline(always)]
    fn begin_digit(self, item: &mut Item<L::El>, inputs: &mut Inputs<L::El>, i: usize) {
        let f = self.f;
        f.kernel(
            #[inline(always)]
            move || {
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
            },
        );
    }

    /// Starts the sum of a table entry and `sign` times P.
    #[inline(always)]
    fn begin_entry(self, item: &mut Item<L::El>, table: &[[L::El; 2]], entry: usize, sign: i8) {
        let f = self.f;
        f.kernel(
            #[inline(always)]
            move || {
                let [x, y] = table[0];
                [item.x, item.y] = table[entry];
                self.begin_add(item, [x, if sign < 0 { f.add(x, y) } else { y }], [0; 2]);
            },
        );
    }

    /// (x, y), or the neutral point in the chosen lanes.
    #[inline(always)]
    fn lift(self, [x, y]: [L::El; 2], infinite: L::Choice) -> Point<L::El> {
        let (f, neutral, p) = (self.f, self.neutral(), self.finite(x, y));
        let (x, s) = (
            f.choose(infinite, neutral.x, p.x),
            f.choose(infinite, neutral.s, p.s),
        );
        Point {
            x,
            s,
            z: f.choose(infinite, neutral.z, p.z),
        }
    }
}

/// A batch under way.
struct Run<'a, F: Paired> {
    curve: Curve<'a, F>,
    chain: Chain<Two<F>>,
    items: Vec<Item<Two<F>>>,
    inputs: Vec<Inputs<'a, Two<F>>>,
}

impl<F: Paired> Run<'_, F> {
    fn pass(&mut self, numerator: &Words, step: impl Fn(&mut Item<Two<F>>, &mut Inputs<Two<F>>)) {
        let Self {
            curve,
            chain,
            items,
            inputs,
        } = self;
        curve.pass(chain, items, numerator, &mut |i, item| {
            step(item, &mut inputs[i])
        });
    }

    /// Fills the tables in the order of `scalar::recode::ALPHA`, and starts on digit `top`.
    fn tau_tables(&mut self, top: usize) {
        let pair = self.curve.pair();
        self.pass(&ONE, |item, Inputs { table, .. }| {
            for (power, before) in [(5, 0), (3, 5), (7, 3)] {
                table[power] = pair.affine_sigma(table[before], 1);
            }
            pair.begin_entry(item, table, 5, -1);
        });
        for (entry, next, sign) in [(4, 3, -1), (2, 5, 1)] {
            self.pass(&ONE, |item, Inputs { table, .. }| {
                pair.end_add(item);
                table[entry] = [item.x, item.y];
                pair.begin_entry(item, table, next, sign);
            });
        }
        self.pass(&ONE, |item, inputs| {
            pair.end_add(item);
            inputs.table[6] = [item.x, item.y];
            let [x, y] = pair.affine_sigma(inputs.table[4], 1);
            inputs.table[1] = [x, pair.f.add(x, y)];
            pair.begin_digit(item, inputs, top);
        });
    }

    /// Fills the tables with P to 16P, and starts on digit `top`.
    fn window_tables(&mut self, top: usize) {
        let pair = self.curve.pair();
        self.pass(&ONE, |item, _| pair.begin_doublings(item));
        for entry in 1..WINDOW_POINTS {
            self.pass(&ONE, |item, inputs| {
                if entry == 1 {
                    pair.find_lambda(item);
                    pair.last_doubling(item);
                } else {
                    pair.end_add(item);
                }
                inputs.table[entry] = [item.x, item.y];
                if entry + 1 < WINDOW_POINTS {
                    pair.begin_entry(item, inputs.table, entry, 1);
                } else {
                    pair.begin_digit(item, inputs, top);
                }
            });
        }
    }

    /// Ends the addition under way, multiplies by the base, and starts on digit `i` unless it is the last.
    fn advance(&mut self, i: usize) {
        let (pair, group) = (self.curve.pair(), self.curve.group);
        let begin = |item: &mut _, inputs: &mut Inputs<_>| {
            if i > 0 {
                pair.begin_digit(item, inputs, i);
            }
        };
        if group.tau.is_some() {
            return self.pass(&ONE, |item, inputs| {
                pair.end_add(item);
                [item.x, item.y] = pair.affine_sigma([item.x, item.y], TAU_WINDOW);
                begin(item, inputs);
            });
        }
        self.pass(&ONE, |item, _| pair.end_add(item));
        self.pass(&ONE, |item, _| pair.find_lambda(item));
        for _ in 2..WINDOW {
            self.pass(&group.c, |item, _| pair.double_lambda(item));
        }
        self.pass(&group.c, |item, inputs| {
            pair.double_lambda(item);
            pair.last_doubling(item);
            begin(item, inputs);
        });
    }
}

impl<F: Paired> Curve<'_, F> {
    /// Whether `count` items repay the inversions, of which binary windows need one for each bit.
    pub(super) fn suits_lockstep(self, count: usize) -> bool {
        self.group.order.bits > 7 && count >= if self.group.tau.is_some() { 48 } else { 128 }
    }

    /// Each kP, for finite P.
    pub(super) fn lockstep(self, ks: &[Words], ps: &[Affine]) -> Vec<Point<F::El>> {
        let (f, pair, order) = (self.f, self.pair(), &self.group.order);
        let (points, digits) = match self.group.tau {
            Some(_) => (TAU_POINTS, order.tau_digits()),
            None => (WINDOW_POINTS, order.windows()),
        };
        let recode = |k| match &self.group.tau {
            Some(tau) => tau.digits(order, k),
            None => order.window_digits(k),
        };

        let blank: Xy<F> = [pair.f.zero(); 2];
        let (blank_item, chain) = self.fresh(blank);
        let pairs = ks.len().div_ceil(2);
        let mut tables = vec![blank; points * pairs];
        let (items, inputs) = (Vec::with_capacity(pairs), Vec::with_capacity(pairs));
        let mut run = Run {
            curve: self,
            chain,
            items,
            inputs,
        };
        for ((ks, ps), table) in ks
            .chunks(2)
            .zip(ps.chunks(2))
            .zip(tables.chunks_mut(points))
        {
            // An odd item out runs in both lanes.
            let other = ks.len() - 1;
            table[0] = [
                pair.f.join([f.load(&ps[0].x), f.load(&ps[other].x)]),
                pair.f.join([f.load(&ps[0].y), f.load(&ps[other].y)]),
            ];
            run.items.push(self.fresh(table[0]).0);
            run.inputs.push(Inputs {
                table,
                digits: [recode(&ks[0]), recode(&ks[other])],
                started: [0; 2],
            });
        }

        match self.group.tau {
            Some(_) => run.tau_tables(digits - 1),
            None => run.window_tables(digits - 1),
        }
        for i in (0..digits - 1).rev() {
            run.advance(i);
        }

        let mut products = Vec::with_capacity(2 * pairs);
        for (item, inputs) in run.items.iter().zip(&run.inputs) {
            products.extend(f.kernel(
                #[inline(always)]
                || {
                    let (digits, last) = pair.pick(inputs, 0);
                    let mut sum = pair.lift([item.x, item.y], pair.f.matches(inputs.started, 0));
                    pair.add::<false>(&mut sum, &pair.addend(pair.lift(last, digits.zero(pair.f))));
                    self.split(sum)
                },
            ));
        }
        wipe(&mut run.items, blank_item);
        wipe(&mut products[ks.len()..], self.neutral());
        products.truncate(ks.len());
        products
    }
}
