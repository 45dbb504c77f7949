//! Affine steps of many points at a time, each cut at its inversion.
//!
//! A step that needs an inverse leaves the denominator in its [`Item`]. [`Curve::pass`] inverts the
//! denominators of all items together, at 3M each, and calls the step that goes on from there.
//!
//! Steps take a block of items and do one product on each before the next. Neighbouring products
//! are then independent, so the multiplier never waits for a reduction.

use core::ops::Range;

use crate::{
    Words,
    field::{Paired, Ring, TwoLanes},
    point::{Curve, Two},
};

/// The items of a block, which stays in the first-level cache.
const BLOCK: usize = 16;

/// The running state of two multiplications.
#[derive(Clone, Copy)]
pub struct Item<E> {
    pub x: E,
    /// y, or λ = x + y/x in the middle of a run of doublings.
    pub y: E,
    /// What is to be inverted: never zero.
    denominator: E,
    /// The product of the denominators before this one in its chain; during a step, the inverse.
    factor: E,
    /// The sum of the two ordinates of an addition under way.
    dy: E,
    /// 0 in the lanes where the addition under way counts.
    idle: [u64; 2],
}

/// The shared inversion between passes. Items take turns in two chains of products, which hides the
/// latency of each.
pub struct Chains<E> {
    /// The chain of the item visited last, then the other.
    products: [E; 2],
    backward: bool,
}

/// Runs a statement on each item, in a kernel of its own.
macro_rules! each {
    ($f:expr, $item:ident in $items:expr => $body:expr) => {
        $f.kernel(
            #[inline(always)]
            || {
                for $item in $items.iter_mut() {
                    $body
                }
            },
        )
    };
}

/// What a pass does with a block, given its positions.
pub type Step<'a, E> = dyn FnMut(Range<usize>, &mut [Item<E>]) + 'a;

impl<F: Paired> Curve<'_, F> {
    /// An item at (x, y), and the chains of any number of them.
    #[inline(always)]
    pub(super) fn fresh(self, [x, y]: [Two<F>; 2]) -> (Item<Two<F>>, Chains<Two<F>>) {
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
            Chains {
                products: [one; 2],
                backward: false,
            },
        )
    }

    /// Gives each item `numerator` over its denominator, runs `step`, and collects the next
    /// denominators in the same sweep. Each sweep runs against the one before.
    #[inline(always)]
    pub(super) fn pass(
        self,
        chains: &mut Chains<Two<F>>,
        items: &mut [Item<Two<F>>],
        numerator: &Words,
        step: &mut Step<Two<F>>,
    ) {
        let f = self.f.pair();
        f.kernel(
            #[inline(always)]
            move || {
                let Chains {
                    products: [a, b],
                    backward,
                } = *chains;
                let both = f.mul_cold(self.invert_lanes(f.mul_cold(a, b)), f.load(numerator));
                let mut inverses = [f.mul_cold(both, b), f.mul_cold(both, a)];
                let mut products = [f.one(); 2];
                let order = |turn, count| if backward { count - 1 - turn } else { turn };
                let blocks = items.len().div_ceil(BLOCK);
                for turn in 0..blocks {
                    let start = BLOCK * order(turn, blocks);
                    let range = start..items.len().min(start + BLOCK);
                    let block = &mut items[range.clone()];
                    for turn in 0..block.len() {
                        let item = &mut block[order(turn, block.len())];
                        item.factor = f.mul(inverses[0], item.factor);
                        inverses = [inverses[1], f.mul(inverses[0], item.denominator)];
                    }
                    step(range, block);
                    for turn in 0..block.len() {
                        let item = &mut block[order(turn, block.len())];
                        item.factor = products[1];
                        products = [f.mul(products[1], item.denominator), products[0]];
                    }
                }
                *chains = Chains {
                    products,
                    backward: !backward,
                };
            },
        );
    }
}

impl<L: TwoLanes> Curve<'_, L> {
    /// Starts to add Q in the lanes where `idle` is 0. There, the two abscissas must differ. The other
    /// lanes add (0, 0) and discard the sum, which keeps zero operands away from the multiplier.
    #[inline(always)]
    pub(super) fn begin_add(self, item: &mut Item<L::El>, [x, y]: [L::El; 2], idle: [u64; 2]) {
        let f = self.f;
        let active = f.matches(idle, 0);
        item.denominator = f.add(item.x, f.keep(active, x));
        item.dy = f.add(item.y, f.keep(active, y));
        item.idle = idle;
    }

    /// Ends an addition, in 2M + S, and asks for what [`begin_doublings`](Self::begin_doublings) does.
    #[inline(always)]
    pub(super) fn end_add(self, items: &mut [Item<L::El>]) {
        let (f, a) = (self.f, &self.group.a);
        each!(f, item in items => item.dy = f.mul(item.dy, item.factor));
        each!(f, item in items => {
            let slope = item.dy;
            let x = f.add(f.add(f.sqr(slope), slope), f.add(item.denominator, f.load(a)));
            item.factor = f.add(item.x, x);
            item.x = f.add(item.x, f.keep(f.matches(item.idle, 0), item.factor));
        });
        each!(f, item in items => {
            let change = f.add(item.x, f.mul(item.dy, item.factor));
            item.y = f.add(item.y, f.keep(f.matches(item.idle, 0), change));
            item.denominator = item.x;
        });
    }

    /// Asks for 1/x, which starts a run of doublings.
    #[inline(always)]
    pub(super) fn begin_doublings(self, items: &mut [Item<L::El>]) {
        each!(self.f, item in items => item.denominator = item.x);
    }

    /// Replaces y by λ, in 1M, and asks for c/(x + c).
    #[inline(always)]
    pub(super) fn find_lambda(self, items: &mut [Item<L::El>]) {
        let (f, c) = (self.f, &self.group.c);
        each!(f, item in items => {
            item.y = f.add(item.x, f.mul(item.y, item.factor));
            item.denominator = f.add(item.x, f.load(c));
        });
    }

    /// Doubles (x, λ) in 3S: x′ = λ² + λ + a and λ′ = λ² + a + b/(x⁴ + b). The numerator is constant,
    /// so it comes free with the shared inversion. Only a point of order 4 has x = c.
    #[inline(always)]
    pub(super) fn double_lambda(self, items: &mut [Item<L::El>]) {
        let (f, a, c) = (self.f, &self.group.a, &self.group.c);
        each!(f, item in items => item.factor = f.sqr(item.factor));
        each!(f, item in items => {
            let common = f.add(f.sqr(item.y), f.load(a));
            item.x = f.add(common, item.y);
            item.y = f.add(common, f.sqr(item.factor));
            item.denominator = f.add(item.x, f.load(c));
        });
    }

    /// Doubles (x, λ) into (x′, x² + (λ + 1)x′), in M + 2S and with no inversion.
    #[inline(always)]
    pub(super) fn last_doubling(self, items: &mut [Item<L::El>]) {
        let (f, a) = (self.f, &self.group.a);
        each!(f, item in items => {
            let x = f.add(f.sqr(item.y), f.add(item.y, f.load(a)));
            (item.factor, item.x) = (f.add(f.sqr(item.x), x), x);
        });
        each!(f, item in items => item.y = f.add(item.factor, f.mul(item.y, item.x)));
    }

    /// σ to the power `count`, on a Koblitz curve.
    #[inline(always)]
    pub(super) fn affine_sigma(self, items: &mut [Item<L::El>], count: usize) {
        let f = self.f;
        for _ in 0..count {
            each!(f, item in items => (item.x, item.y) = (f.sqr(item.x), f.sqr(item.y)));
        }
        if count % 2 == 1 && matches!(&self.group.tau, Some(tau) if tau.negative) {
            self.negate(items);
        }
    }

    #[inline(always)]
    pub(super) fn negate(self, items: &mut [Item<L::El>]) {
        let f = self.f;
        each!(f, item in items => item.y = f.add(item.x, item.y));
    }
}
