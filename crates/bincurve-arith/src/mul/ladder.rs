//! kP on any curve: the Montgomery ladder of López and Dahab (1999), its products paired across the
//! lanes.
//!
//! The ladder holds the abscissas X/Z of jP and (j + 1)P, from j = 1. For x ≠ 0 no step has an
//! exceptional case: the two points differ by P, so they are not both infinite and do not share an
//! abscissa unless their sum is infinite, which the formula gives as Z = 0 and X ≠ 0.
//!
//! A secret k is first padded to a fixed length by adding n or 2n. Starting from infinity instead would
//! be as right, but each leading zero would then be a step on zero operands, which some CPUs multiply
//! measurably faster.

use crate::{
    Affine, Words,
    ct::{Mask, wipe},
    field::{Lanes, Paired, Ring},
    point::{Curve, Point},
    words,
};

impl<F: Paired> Curve<'_, F> {
    /// [X, Z] of kP and of (k + 1)P, for a finite point of the subgroup.
    #[inline(always)]
    pub(super) fn ladder(self, k: &Words, x: &Words) -> [[F::El; 2]; 2] {
        let order = &self.group.order;
        let mut padded = order.padded(k);
        let multiples = self.climb(&padded, order.bits, x);
        wipe(&mut padded, 0);
        multiples
    }

    /// [X, Z] of jP and of (j + 1)P, for any point with x ≠ 0. The bits of j are a one and then the
    /// lowest `steps` bits of `k`.
    #[inline(always)]
    pub fn climb(self, k: &Words, steps: usize, x: &Words) -> [[F::El; 2]; 2] {
        let (f, group) = (self.f.pair(), self.group);
        f.kernel(
            #[inline(always)]
            move || {
                let (x, c) = (f.load(x), f.load(&group.c));
                // Each value is (Z, X). A sum does not care about order, so the two points are never
                // swapped: the bits only choose which of them is doubled next.
                let squares = f.sqr(f.blend(x, f.add(x, c)));
                let mut doubled = f.blend(squares, f.sqr(squares));
                let (mut sum, mut previous) = (f.blend(f.one(), x), 1);
                for i in (0..steps).rev() {
                    let bit = words::bit(k, i);
                    let chosen = f.select(Mask::from_bit(bit ^ previous), sum, doubled);
                    previous = bit;
                    // (XZ, cZ) of the chosen point, and (U, V) = (X₁Z₂, Z₁X₂).
                    let own = f.mul(f.swap(chosen), f.blend(chosen, c));
                    let uv = f.mul(f.swap(doubled), sum);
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
            },
        )
    }

    /// kP, with y recovered and no inversion.
    #[inline(always)]
    pub(super) fn mul_ladder(self, k: &Words, p: &Affine) -> Point<F::El> {
        let f = self.f;
        f.kernel(
            #[inline(always)]
            move || {
                let [[x1, z1], [x2, z2]] = self.ladder(k, &p.x);
                let (x, y) = (f.load(&p.x), f.load(&p.y));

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
                let product = Point {
                    x: self.times_c(l),
                    s: self.times_c(s),
                    z,
                };

                // l is zero for k = n − 1, for k = 0 and for an infinite P.
                let product = self.select(f.is_zero(z2), self.load(&p.neg()), product);
                self.select(f.is_zero(z1) | p.is_infinity(), self.neutral(), product)
            },
        )
    }
}
