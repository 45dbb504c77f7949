//! kP on a Koblitz curve in one lane: fixed τ-adic windows, from affine tables.
//!
//! The low half of the digits takes multiples of P, and the high half those of τ^(4h)P. Both go into
//! one sum, which halves its Frobenius maps. One inversion makes both tables, and each addition then
//! saves a product and half of its scan. Zero digits are handled as in [`koblitz`](super::koblitz).

use super::{DigitPair, Secrecy, koblitz::Started};
use crate::{
    Affine, Words,
    ct::{Mask, wipe},
    field::{Paired, Ring, TwoLanes},
    params::tau::Tau,
    point::{Curve, Entry, Point},
    scalar::recode::{TAU_POINTS, TAU_WINDOW},
};

impl<F: Ring> Curve<'_, F> {
    /// σ of a point, given as (x, y) or as an entry.
    #[inline(always)]
    pub(crate) fn affine_image(self, tau: &Tau, p: &[F::El; 2]) -> [F::El; 2] {
        let f = self.f;
        f.apart(
            #[inline(always)]
            move || {
                let (x, y) = (f.sqr(p[0]), f.sqr(p[1]));
                [x, if tau.negative { f.add(x, y) } else { y }]
            },
        )
    }

    /// The entry of P + Q, from their (x, y) and 1/(x₁ + x₂).
    #[inline(always)]
    fn chord(self, p: &[F::El; 2], q: &[F::El; 2], inverse: &F::El) -> Entry<F::El> {
        let f = self.f;
        f.apart(
            #[inline(always)]
            move || {
                let a = f.load(&self.group.a);
                let slope = f.mul_cold(f.add(p[1], q[1]), *inverse);
                let x = f.add(f.add(f.sqr(slope), slope), f.add(f.add(p[0], q[0]), a));
                // y is λ(x₁ + x) + x + y₁, and a is 0 or 1.
                let ax = if self.group.a[0] == 1 { x } else { f.zero() };
                let rise = f.mul_cold(slope, f.add(p[0], x));
                [x, f.add(f.add(rise, p[1]), f.add(f.sqr(x), ax))]
            },
        )
    }

    /// The multiples of `scalar::recode::ALPHA`, from (x, y) and 1/(x⁴ + x). That is finite for a
    /// finite point of the subgroup: m is odd, and the points over GF(2) have even order.
    #[inline(always)]
    pub(crate) fn tau_entries(
        self,
        tau: &Tau,
        p: &[F::El; 2],
        inverse: &F::El,
    ) -> [Entry<F::El>; TAU_POINTS] {
        let f = self.f;
        f.kernel(
            #[inline(always)]
            move || {
                let [x, y] = *p;
                let (minus, once) = ([x, f.add(x, y)], self.affine_image(tau, p));
                let twice = self.affine_image(tau, &once);
                // x⁴ + x is (x² + x)(x² + x + 1).
                let near = f.mul_cold(*inverse, f.add(f.add(once[0], x), f.one()));
                let below = self.chord(&once, &minus, &near);
                let minus_two = self.affine_image(tau, &below);
                let one = [x, f.add(y, self.offset(x))];
                let sigma = self.affine_image(tau, &one);
                let square = self.affine_image(tau, &sigma);
                [
                    one,
                    [minus_two[0], f.add(minus_two[0], minus_two[1])],
                    self.chord(&twice, &minus, inverse),
                    square,
                    below,
                    sigma,
                    self.chord(&once, p, &near),
                    self.affine_image(tau, &square),
                ]
            },
        )
    }
}

impl<F: Paired> Curve<'_, F> {
    /// The tables of P and of τ^`shift` P, side by side.
    #[inline(always)]
    fn tau_tables(
        self,
        tau: &Tau,
        p: &Affine,
        shift: usize,
    ) -> [Entry<<F::Mover as Ring>::El>; TAU_POINTS] {
        let (f, pair, mover) = (self.f, self.f.pair(), F::Mover::new(self.f));
        let low = [f.load(&p.x), f.load(&p.y)];
        let high = [f.sqr_n(low[0], shift), f.sqr_n(low[1], shift)];
        let inverses = pair.split(self.invert_lanes(pair.join([
            f.add(f.sqr_n(low[0], 2), low[0]),
            f.add(f.sqr_n(high[0], 2), high[0]),
        ])));
        let mut halves = [
            self.tau_entries(tau, &low, &inverses[0]),
            self.tau_entries(tau, &high, &inverses[1]),
        ];
        let mut table = [[mover.zero(); 2]; TAU_POINTS];
        for (i, both) in table.as_flattened_mut().iter_mut().enumerate() {
            *both = mover.join([halves[0][i / 2][i % 2], halves[1][i / 2][i % 2]]);
        }
        wipe(halves.as_flattened_mut(), [f.zero(); 2]);
        table
    }

    #[inline(always)]
    pub(super) fn mul_koblitz_affine(
        self,
        tau: &Tau,
        k: &Words,
        p: &Affine,
        secrecy: Secrecy,
    ) -> Point<F::El> {
        let (f, mover, order) = (self.f, F::Mover::new(self.f), &self.group.order);
        f.kernel(
            #[inline(always)]
            move || {
                let digits = tau.digits(order, k, true);
                let half = order.tau_digits(true).div_ceil(2);
                let mut table = self.tau_tables(tau, p, TAU_WINDOW * half);

                // With c = 1, a sum is its own scaled form.
                let (mut sum, mut started) = (self.neutral(), Started(0));
                for i in (0..half).rev() {
                    let next = DigitPair::new(digits.0[i], digits.0[half + i]);
                    let places = next.or_one();
                    let found = match secrecy {
                        Secrecy::Secret => places.scan(mover, &table),
                        Secrecy::Public => {
                            let a = &table[places.sizes[0] as usize - 1];
                            let b = &table[places.sizes[1] as usize - 1];
                            [mover.blend(a[0], b[0]), mover.blend(a[1], b[1])]
                        }
                    };
                    let entries = next.signed(mover, found);
                    if i + 1 < half {
                        self.frobenius(&mut sum, TAU_WINDOW);
                    }
                    for (lane, entry) in entries.iter().enumerate() {
                        let (undo, replace) = started.step(next.sizes[lane]);
                        let alone = self.unit_entry(*entry);
                        if secrecy == Secrecy::Public {
                            if next.sizes[lane] != 0 {
                                self.add_entry(&mut sum, entry);
                            }
                        } else if i + 1 == half && lane == 0 {
                            sum = alone;
                        } else {
                            let other = self.select(Mask::from_bit(replace), alone, sum);
                            self.add_entry(&mut sum, entry);
                            sum = self.select(Mask::from_bit(undo | replace), other, sum);
                        }
                    }
                }
                wipe(table.as_flattened_mut(), mover.zero());
                let empty = !Mask::from_bit(started.0) | p.is_infinity();
                self.select(empty, self.neutral(), sum)
            },
        )
    }
}
