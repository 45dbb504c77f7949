//! kP on a Koblitz curve in two lanes: fixed τ-adic windows, with half of the digits in each.
//!
//! Lane 0 works on P and the low digits; lane 1 on τ^(4h)P and the high ones. Addition is complete,
//! so equal points need no care. The table stays projective: the inversion that would
//! make it affine costs more than the multiplication that it saves in each addition.
//!
//! The neutral point has zero coordinates, which some CPUs multiply measurably faster, so no sum rests
//! there. A zero digit adds P and discards the result. Until its first other digit, which replaces
//! it, a sum runs on with those results. The scalar is padded so that a short one has as many digits.

use super::{DigitPair, Secrecy};
use crate::{
    Affine, Words,
    ct::Mask,
    field::{Paired, Ring, TwoLanes},
    params::tau::Tau,
    point::{Addend, Curve, Point, Two},
    scalar::recode::{TAU_POINTS, TAU_WINDOW},
};

/// Whether a sum has met a digit other than 0.
#[derive(Clone, Copy)]
pub(super) struct Started(pub u64);

impl Started {
    /// Notes a digit of this size. Returns 1 if the addition is to be undone, and 1 if the addend is
    /// to replace the sum.
    #[inline(always)]
    pub(super) fn step(&mut self, size: u64) -> (u64, u64) {
        let (before, present) = (self.0, (!Mask::is_zero(size)).bit());
        self.0 |= present;
        (before & !present, present & !before)
    }
}

/// X, Z, S and S + T of each digit times the point.
type Table<E> = [[E; 4]; TAU_POINTS];

#[inline(always)]
fn entry<E: Copy>(q: Addend<E>) -> [E; 4] {
    [q.point.x, q.point.z, q.point.s, q.st]
}

impl<L: TwoLanes> Curve<'_, L> {
    #[inline(always)]
    fn sigma(self, tau: &Tau, q: &Addend<L::El>) -> Addend<L::El> {
        let f = self.f;
        f.kernel(
            #[inline(always)]
            move || {
                let mut image = *q;
                self.frobenius(&mut image.point, 1);
                image.st = f.sqr(q.st);
                if tau.negative { image.neg() } else { image }
            },
        )
    }

    #[inline(always)]
    fn plus(self, p: &Addend<L::El>, q: &Addend<L::El>) -> Addend<L::El> {
        let mut sum = p.point;
        self.add(&mut sum, q);
        self.addend(sum)
    }

    /// The multiples of `scalar::recode::ALPHA`. Note that 2 = −σ(σ − 1).
    #[inline(always)]
    fn tau_table(self, tau: &Tau, p: Point<L::El>) -> Table<L::El> {
        let one = self.addend(p);
        let sigma = self.sigma(tau, &one);
        let square = self.sigma(tau, &sigma);
        let below = self.plus(&sigma, &one.neg());
        [
            entry(one),
            entry(self.sigma(tau, &below).neg()),
            entry(self.plus(&square, &one.neg())),
            entry(square),
            entry(below),
            entry(sigma),
            entry(self.plus(&sigma, &one)),
            entry(self.sigma(tau, &square)),
        ]
    }

    /// Each digit times the point, or the point itself for a zero digit.
    #[inline(always)]
    fn tau_lookup(
        self,
        table: &Table<L::El>,
        digits: DigitPair,
        secrecy: Secrecy,
    ) -> Addend<L::El> {
        let f = self.f;
        f.kernel(
            #[inline(always)]
            move || {
                let digits = digits.or_one();
                let [x, z, s, st] = match secrecy {
                    Secrecy::Secret => digits.scan(f, table),
                    Secrecy::Public => {
                        let a = &table[digits.sizes[0] as usize - 1];
                        let b = &table[digits.sizes[1] as usize - 1];
                        [
                            f.blend(a[0], b[0]),
                            f.blend(a[1], b[1]),
                            f.blend(a[2], b[2]),
                            f.blend(a[3], b[3]),
                        ]
                    }
                };
                let turn = f.keep(digits.negative(f), f.add(s, st));
                Addend {
                    point: Point {
                        x,
                        z,
                        s: f.add(s, turn),
                    },
                    st: f.add(st, turn),
                }
            },
        )
    }
}

impl<F: Paired> Curve<'_, F> {
    #[inline(always)]
    pub(super) fn mul_koblitz(
        self,
        tau: &Tau,
        k: &Words,
        p: &Affine,
        secrecy: Secrecy,
    ) -> Point<F::El> {
        let (f, order) = (self.f, &self.group.order);
        f.kernel(
            #[inline(always)]
            move || {
                let digits = tau.digits(order, k, true);
                let half = order.tau_digits(true).div_ceil(2);

                // X is 0 or 1, which squaring leaves as it is.
                let low = self.load(p);
                let shift = TAU_WINDOW * half;
                let high = Point {
                    x: low.x,
                    s: f.sqr_n(low.s, shift),
                    z: f.sqr_n(low.z, shift),
                };
                let pair = self.pair();
                let mut table: Table<Two<F>> = pair.tau_table(tau, self.join([low, high]));

                let top = DigitPair::new(digits.0[half - 1], digits.0[2 * half - 1]);
                let mut sum = pair.tau_lookup(&table, top, secrecy).point;
                let mut started = [Started(0); 2];
                started[0].step(top.sizes[0]);
                started[1].step(top.sizes[1]);
                for i in (0..half - 1).rev() {
                    let next = DigitPair::new(digits.0[i], digits.0[half + i]);
                    let addend = pair.tau_lookup(&table, next, secrecy);
                    pair.frobenius(&mut sum, TAU_WINDOW);
                    let (low, high) = (
                        started[0].step(next.sizes[0]),
                        started[1].step(next.sizes[1]),
                    );
                    // This choice does not wait for the addition.
                    let other = pair.choose(pair.f.matches([low.1, high.1], 1), addend.point, sum);
                    pair.add(&mut sum, &addend);
                    let added = pair.f.matches([low.0 | low.1, high.0 | high.1], 0);
                    sum = pair.choose(added, sum, other);
                }
                let empty = pair.f.matches([started[0].0, started[1].0], 0);
                sum = pair.choose(empty, pair.neutral(), sum);
                crate::ct::wipe(table.as_flattened_mut(), pair.f.zero());
                self.sum_lanes(&sum)
            },
        )
    }
}
