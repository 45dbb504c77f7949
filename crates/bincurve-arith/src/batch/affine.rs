//! Affine steps of two points at a time, each cut at its inversion.
//!
//! A step that needs an inverse leaves the denominator in its [`Item`]. [`Curve::pass`] inverts the
//! denominators of all items together, at 3M each, and calls the step that goes on from there.

use crate::{
    Words,
    field::{Lanes, Paired, Ring},
    point::{Curve, Two},
};

/// The running state of two multiplications.
#[derive(Clone, Copy)]
pub struct Item<E> {
    pub x: E,
    /// y, or λ = x + y/x in the middle of a run of doublings.
    pub y: E,
    /// The sum of the two ordinates of an addition under way.
    dy: E,
    /// What is to be inverted: never zero.
    denominator: E,
    /// The product of the denominators before this one; during a step, the inverse.
    factor: E,
    /// 0 in the lanes where the addition under way counts.
    idle: [u64; 2],
}

/// The state of the shared inversion between passes.
pub struct Chain<E> {
    product: E,
    backward: bool,
}

impl<F: Paired> Curve<'_, F> {
    /// An item at (x, y), and the chain of any number of them.
    #[inline(always)]
    pub(super) fn fresh(self, [x, y]: [Two<F>; 2]) -> (Item<Two<F>>, Chain<Two<F>>) {
        let one = self.f.pair().one();
        let item = Item {
            x,
            y,
            dy: one,
            denominator: one,
            factor: one,
            idle: [0; 2],
        };
        (
            item,
            Chain {
                product: one,
                backward: false,
            },
        )
    }

    /// Gives each item `numerator` over its denominator, runs `step` on it, and collects the next
    /// denominator in the same sweep. Each sweep runs against the one before.
    #[inline(always)]
    pub(super) fn pass(
        self,
        chain: &mut Chain<Two<F>>,
        items: &mut [Item<Two<F>>],
        numerator: &Words,
        step: &mut dyn FnMut(usize, &mut Item<Two<F>>),
    ) {
        let f = self.f.pair();
        f.kernel(
            #[inline(always)]
            move || {
                let mut inverse = f.mul_cold(self.invert_lanes(chain.product), f.load(numerator));
                let mut product = f.one();
                for turn in 0..items.len() {
                    let i = if chain.backward {
                        items.len() - 1 - turn
                    } else {
                        turn
                    };
                    let item = &mut items[i];
                    item.factor = f.mul(inverse, item.factor);
                    inverse = f.mul(inverse, item.denominator);
                    step(i, item);
                    item.factor = product;
                    product = f.mul(product, item.denominator);
                }
                *chain = Chain {
                    product,
                    backward: !chain.backward,
                };
            },
        );
    }
}

impl<L: Lanes> Curve<'_, L> {
    /// Starts to add Q in the lanes where `idle` is 0. There, the two abscissas must differ.
    #[inline(always)]
    pub(super) fn begin_add(self, item: &mut Item<L::El>, [x, y]: [L::El; 2], idle: [u64; 2]) {
        let f = self.f;
        item.denominator = f.choose(f.matches(idle, 0), f.add(item.x, x), f.one());
        item.dy = f.add(item.y, y);
        item.idle = idle;
    }

    /// Ends an addition, in 2M + S, and asks for 1/x.
    #[inline(always)]
    pub(super) fn end_add(self, item: &mut Item<L::El>) {
        let f = self.f;
        f.kernel(
            #[inline(always)]
            move || {
                let slope = f.mul(item.dy, item.factor);
                let offset = f.add(item.denominator, f.load(&self.group.a));
                let x = f.add(f.sqr(slope), f.add(slope, offset));
                let dx = f.add(item.x, x);
                let active = f.matches(item.idle, 0);
                item.y = f.add(item.y, f.keep(active, f.add(f.mul(slope, dx), x)));
                item.x = f.add(item.x, f.keep(active, dx));
                item.denominator = item.x;
            },
        );
    }

    /// Asks for 1/x, which starts a run of doublings.
    #[inline(always)]
    pub(super) fn begin_doublings(self, item: &mut Item<L::El>) {
        item.denominator = item.x;
    }

    /// Replaces y by λ, in 1M, and asks for c/(x + c).
    #[inline(always)]
    pub(super) fn find_lambda(self, item: &mut Item<L::El>) {
        let f = self.f;
        f.kernel(
            #[inline(always)]
            move || {
                item.y = f.add(item.x, f.mul(item.y, item.factor));
                item.denominator = f.add(item.x, f.load(&self.group.c));
            },
        );
    }

    /// Doubles (x, λ) in 3S: x′ = λ² + λ + a and λ′ = λ² + a + b/(x⁴ + b). The numerator is constant,
    /// so it comes free with the shared inversion. Only a point of order 4 has x = c.
    #[inline(always)]
    pub(super) fn double_lambda(self, item: &mut Item<L::El>) {
        let f = self.f;
        f.kernel(
            #[inline(always)]
            move || {
                let common = f.add(f.sqr(item.y), f.load(&self.group.a));
                item.x = f.add(common, item.y);
                item.y = f.add(common, f.sqr(f.sqr(item.factor)));
                item.denominator = f.add(item.x, f.load(&self.group.c));
            },
        );
    }

    /// Doubles (x, λ) into (x, y), in M + 2S and with no inversion.
    #[inline(always)]
    pub(super) fn last_doubling(self, item: &mut Item<L::El>) {
        let f = self.f;
        f.kernel(
            #[inline(always)]
            move || {
                let x = f.add(f.sqr(item.y), f.add(item.y, f.load(&self.group.a)));
                item.y = f.add(f.add(f.sqr(item.x), x), f.mul_cold(item.y, x));
                item.x = x;
            },
        );
    }

    /// σ to the power `count` of (x, y), on a Koblitz curve.
    #[inline(always)]
    pub(super) fn affine_sigma(self, [x, y]: [L::El; 2], count: usize) -> [L::El; 2] {
        let f = self.f;
        f.kernel(
            #[inline(always)]
            move || {
                let (mut x, mut y) = (x, y);
                for _ in 0..count {
                    (x, y) = (f.sqr(x), f.sqr(y));
                }
                let negate = count % 2 == 1 && matches!(&self.group.tau, Some(tau) if tau.negative);
                [x, if negate { f.add(x, y) } else { y }]
            },
        )
    }
}
