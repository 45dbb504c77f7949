//! kP on any curve: the Montgomery ladder of López and Dahab (1999), its products paired across the
//! lanes.
//!
//! The ladder holds the abscissas X/Z of jP and (j + 1)P. It starts from j = 0, with infinity as
//! (1 : 0), and takes as many steps as n has bits. For x ≠ 0 no step has an exceptional case: the two
//! points differ by P, so they are not both infinite and do not share an abscissa unless their sum is
//! infinite, which the formula gives as Z = 0 and X ≠ 0.

use crate::{
    Affine, Words,
    ct::Mask,
    field::{Lanes, Paired, Ring},
    point::{Curve, Point},
    words,
};

impl<F: Paired> Curve<'_, F> {
    /// [X, Z] of kP and of (k + 1)P, for any point with x ≠ 0 and any k no longer than n.
    #[inline(always)]
    pub fn ladder(self, k: &Words, x: &Words) -> [[F::El; 2]; 2] {
        let (f, group) = (self.f.pair(), self.group);
        f.kernel(
            #[inline(always)]
            move || {
                let (x, c) = (f.load(x), f.load(&group.c));
                // Each value is (Z, X). A sum does not care about order, so the two points are never
                // swapped: the bits only choose which of them is doubled next.
                let (mut doubled, mut sum) = (f.blend(f.zero(), f.one()), f.blend(f.one(), x));
                let mut previous = 0;
                for i in (0..group.order.bits).rev() {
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
