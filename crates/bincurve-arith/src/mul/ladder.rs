//! kP on any curve: the Montgomery ladder of López and Dahab (1999). With two lanes, its products
//! are paired across them.
//!
//! The ladder holds the abscissas X/Z of jP and (j + 1)P, from j = 1. For x ≠ 0 no step has an
//! exceptional case: the two points differ by P, so they are not both infinite and do not share an
//! abscissa unless their sum is infinite, which the formula gives as Z = 0 and X ≠ 0.
//!
//! A secret k is first padded to a fixed length by adding n or 2n. Starting from infinity instead would
//! be as right, but each leading zero would then be a step on zero operands, which some CPUs multiply
//! measurably faster.

use super::Secrecy;
use crate::{
    Affine, Words,
    ct::{Mask, wipe},
    field::{Field, Paired, Ring, RingJob, TwoLanes},
    params::Coefficient,
    point::{Curve, Point},
    words,
};

/// One of two abscissas.
#[inline(always)]
pub fn select_x<R: Ring>(f: R, mask: Mask, if_set: [R::El; 2], if_clear: [R::El; 2]) -> [R::El; 2] {
    [
        f.select(mask, if_set[0], if_clear[0]),
        f.select(mask, if_set[1], if_clear[1]),
    ]
}

/// Replaces P by the double of `chosen`, and Q by P + Q. It takes 5M + 4S, and 1M more for a c other
/// than 1.
#[inline(always)]
pub fn ladder_step<R: Ring>(
    f: R,
    [p, q]: [&mut [R::El; 2]; 2],
    chosen: &[R::El; 2],
    x: &R::El,
    c: Option<&R::El>,
) {
    // Each operation comes well after those that it waits for.
    let (u, v) = (f.mul(p[0], q[1]), f.mul(p[1], q[0]));
    let scaled = match c {
        Some(c) => f.mul(chosen[1], *c),
        None => chosen[1],
    };
    let own = f.mul(chosen[0], chosen[1]);
    let (z, half) = (f.sqr(f.add(u, v)), f.sqr(f.add(chosen[0], scaled)));
    *q = [f.dot([u, *x], [v, z]), z];
    *p = [f.sqr(half), f.sqr(own)];
}

/// The steps, from x and c. A sum does not care about order, so the two points are never swapped: the
/// bits only choose which of them is doubled next.
struct Climb<'a> {
    k: &'a Words,
    steps: usize,
    c_is_one: bool,
}

impl RingJob for Climb<'_> {
    #[inline(always)]
    fn run<F: Paired>(self, f: F, [x, c]: [F::El; 2]) -> [[F::El; 2]; 2] {
        f.kernel(
            #[inline(always)]
            move || {
                if const { F::FREE_LANES } {
                    let pair = f.pair();
                    self.in_lanes(pair, pair.join([x; 2]), pair.join([c; 2]))
                } else {
                    self.in_one_lane(f, x, c)
                }
            },
        )
    }
}

impl Climb<'_> {
    #[inline(always)]
    fn in_one_lane<F: Field>(self, f: F, x: F::El, c: F::El) -> [[F::El; 2]; 2] {
        let mut doubled = [f.sqr_n(f.add(x, c), 2), f.sqr_n(x, 1)];
        let (mut sum, mut previous) = ([x, f.one()], 1);
        for i in (0..self.steps).rev() {
            let bit = words::bit(self.k, i);
            let chosen = select_x(f, Mask::from_bit(bit ^ previous), sum, doubled);
            previous = bit;
            let c = (!self.c_is_one).then_some(&c);
            ladder_step(f, [&mut doubled, &mut sum], &chosen, &x, c);
        }
        let odd = Mask::from_bit(previous);
        [
            select_x(f, odd, sum, doubled),
            select_x(f, odd, doubled, sum),
        ]
    }

    /// A bit takes 3M + 2S, each in both lanes. Each value is (Z, X).
    #[inline(always)]
    fn in_lanes<L: TwoLanes>(self, f: L, x: L::El, c: L::El) -> [[<L::Single as Ring>::El; 2]; 2] {
        let squares = f.sqr(f.blend(x, f.add(x, c)));
        let mut doubled = f.blend(squares, f.sqr(squares));
        let (mut sum, mut previous) = (f.blend(f.one(), x), 1);
        for i in (0..self.steps).rev() {
            let bit = words::bit(self.k, i);
            let chosen = f.select(Mask::from_bit(bit ^ previous), sum, doubled);
            previous = bit;
            // (U, V) = (X₁Z₂, Z₁X₂), which need not wait for the choice, and (XZ, cZ) of the chosen
            // point.
            let uv = f.mul(f.swap(doubled), sum);
            let own = f.mul(f.swap(chosen), f.blend(chosen, c));
            let vu = f.swap(uv);
            // ((U + V)², (X + cZ)²): the first is Z of the sum.
            let squares = f.sqr(f.add(f.blend(uv, chosen), f.blend(vu, own)));
            // X of the sum is x(U + V)² + UV. The double is ((XZ)², (X + cZ)⁴).
            let terms = f.mul(f.blend(squares, uv), f.blend(x, vu));
            doubled = f.sqr(f.blend(own, squares));
            sum = f.blend(squares, f.add(terms, f.swap(terms)));
        }
        let odd = Mask::from_bit(previous);
        let [z1, x1] = f.split(f.select(odd, sum, doubled));
        let [z2, x2] = f.split(f.select(odd, doubled, sum));
        [[x1, z1], [x2, z2]]
    }
}

impl<R: Ring> Curve<'_, R> {
    /// kP, from [X, Z] of kP and of (k + 1)P, and P = (x, y). All three must be finite.
    #[inline(always)]
    pub(crate) fn recover(self, multiples: &[[R::El; 2]; 2], x: R::El, y: R::El) -> Point<R::El> {
        let (f, [[x1, z1], [x2, z2]]) = (self.f, *multiples);
        // y₁ = (x₁ + x)((x₁ + x)(x₂ + x) + x² + y)/x + y. Scaling the point by l = xZ₁Z₂ clears
        // every denominator.
        let w = f.mul_cold(x, z2);
        let (l, z) = (f.mul_cold(w, z1), f.mul_cold(w, x1));
        let gap = f.add(x1, f.mul_cold(x, z1));
        let tilt = f.mul_cold(f.add(f.mul_cold(x, x), y), f.mul_cold(z1, z2));
        let inner = f.add(f.mul_cold(gap, f.add(x2, w)), tilt);
        let y1 = f.add(
            f.mul_cold(f.mul_cold(w, gap), inner),
            f.mul_cold(f.mul_cold(y, l), l),
        );
        let a1 = f.add(f.load(&self.group.a), f.one());
        let s = f.add(y1, f.mul_cold(z, f.add(z, f.mul_cold(a1, l))));
        Point {
            x: self.times_c(l),
            s: self.times_c(s),
            z,
        }
    }
}

impl<F: Paired> Curve<'_, F> {
    /// [X, Z] of kP and of (k + 1)P, for a finite point of the subgroup.
    #[inline(always)]
    pub(super) fn ladder(self, k: &Words, x: &Words, secrecy: Secrecy) -> [[F::El; 2]; 2] {
        let order = &self.group.order;
        let mut padded = order.padded(k);
        // The public scalars of MQV and ECQV are 1, or about half as long as n.
        let short = match secrecy {
            Secrecy::Public => words::bit_length_vartime(k).checked_sub(1),
            Secrecy::Secret => None,
        };
        let short = short.filter(|&steps| 8 * steps < 7 * order.bits);
        let conjugates = match short {
            Some(_) => None,
            None => self.climb_conjugates(&padded, x),
        };
        let multiples = match conjugates {
            Some(multiples) => multiples,
            None => {
                let (k, steps) = short.map_or((&padded, order.bits), |steps| (k, steps));
                self.climb(k, steps, x)
            }
        };
        wipe(&mut padded, 0);
        multiples
    }

    /// [X, Z] of jP and of (j + 1)P, for any point with x ≠ 0. The bits of j are a one and then the
    /// lowest `steps` bits of `k`.
    #[inline(always)]
    pub fn climb(self, k: &Words, steps: usize, x: &Words) -> [[F::El; 2]; 2] {
        let f = self.f;
        let job = Climb {
            k,
            steps,
            c_is_one: self.group.b_kind == Coefficient::One,
        };
        f.run_long([f.load(x), f.load(&self.group.c)], job)
    }

    /// kP, with y recovered and no inversion.
    #[inline(always)]
    pub(super) fn mul_ladder(self, k: &Words, p: &Affine, secrecy: Secrecy) -> Point<F::El> {
        let f = self.f;
        f.kernel(
            #[inline(always)]
            move || {
                let multiples @ [[_, z1], [_, z2]] = self.ladder(k, &p.x, secrecy);
                let (x, y) = (f.load(&p.x), f.load(&p.y));

                let product = self.recover(&multiples, x, y);
                let product = self.select(f.is_zero(z2), self.load(&p.neg()), product);
                self.select(f.is_zero(z1) | p.is_infinity(), self.neutral(), product)
            },
        )
    }
}
