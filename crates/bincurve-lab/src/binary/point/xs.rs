//! The (x, s) coordinates of Pornin (2022), whose formulas have no exceptional inputs.
//!
//! Moved up by √b, the curve is y² + xy = x³ + ax² + √b·x, and N = (0, 0) has order 2. A point P of
//! odd order is held as P + N, with s = y²/x, so infinity is a point like any other. With c = b^(1/4),
//! the extended coordinates are x = cX/Z, s = cS/Z² and T = XZ.

use super::{ADD, Affine, DOUBLE, Ec, Xy};
use crate::binary::lab_field::{LabField, Operation};
use crate::recode::Digit;

#[derive(Clone, Copy)]
pub(crate) struct Xszt<E> {
    x: E,
    s: E,
    z: E,
    t: E,
}

impl<F: LabField> Ec<'_, F> {
    #[inline(always)]
    fn times_c(&self, value: F::El) -> F::El {
        self.times(&self.fourth_root_b, value)
    }

    /// The same by a call, outside the inner loop.
    fn scaled_by_c(&self, value: F::El) -> F::El {
        self.f.kernel(
            #[inline(always)]
            || self.times_c(value),
        )
    }

    /// Completes a result with its T: one M.
    #[inline(always)]
    fn traced_xs(&self, operation: Operation, x: F::El, s: F::El, z: F::El) -> Xszt<F::El> {
        let t = self.f.mul(x, z);
        self.f
            .step(operation, &[("X", x), ("S", s), ("Z", z), ("T", t)]);
        Xszt { x, s, z, t }
    }

    /// x² + (a + 1)x, which parts y from S.
    fn offset(&self, x: F::El) -> F::El {
        self.sum([self.gf.square_times(x, 1), self.times_a(x), x])
    }

    /// P + N has the abscissa √b/x, so (X : Z) = (c : x), and no inversion is needed.
    pub fn lift_xs(&self, &Xy { x, y }: &Xy<F::El>) -> Xszt<F::El> {
        Xszt {
            x: self.fourth_root_b.value(self.f),
            s: self.scaled_by_c(self.f.add(y, self.offset(x))),
            z: x,
            t: self.scaled_by_c(x),
        }
    }

    /// Back on the curve: x = cZ/X and y = cS/X² + x² + (a + 1)x.
    pub fn normalise_xs(&self, p: &Xszt<F::El>) -> Affine<F> {
        let (f, gf) = (self.f, self.gf);
        if f.vanishes(p.x) {
            return None;
        }
        let inverse = gf.invert(p.x);
        let factor = self.scaled_by_c(inverse);
        let x = gf.mul(p.z, factor);
        let y = f.add(gf.mul(gf.mul(p.s, factor), inverse), self.offset(x));
        self.traced_affine(("to-affine", "conversions"), x, y)
    }

    /// −P = (X : S + T : Z : T) if the digit is negative, else P.
    #[inline(always)]
    pub fn signed_xs(&self, p: &Xszt<F::El>, digit: Digit) -> Xszt<F::El> {
        Xszt {
            s: if digit < 0 { self.f.add(p.s, p.t) } else { p.s },
            ..*p
        }
    }

    /// 3M + 5S, and two products by c.
    pub fn double_xs(&self, p: &Xszt<F::El>) -> Xszt<F::El> {
        let f = self.f;
        f.kernel(
            #[inline(always)]
            || {
                let (xx, sum) = (f.sqr(p.x), f.sqr(f.add(p.x, p.z)));
                let root = self.dot([sum, f.add(p.s, self.times_a(p.t))], [xx, p.t]);
                self.traced_xs(
                    DOUBLE,
                    f.sqr(p.t),
                    self.times_c(f.sqr(root)),
                    self.times_c(f.sqr(sum)),
                )
            },
        )
    }

    /// 8M + 2S, and two products by c. With a = 0 it is 7M.
    pub fn add_xs(&self, p: &Xszt<F::El>, q: &Xszt<F::El>) -> Xszt<F::El> {
        let f = self.f;
        f.kernel(
            #[inline(always)]
            || {
                let (ss, d) = (f.mul(p.s, q.s), f.mul(f.add(p.s, p.t), f.add(q.s, q.t)));
                let e = match self.a {
                    super::Constant::Zero => f.zero(),
                    _ => self.times_a(self.times_a(self.gf.mul(p.t, q.t))),
                };
                let (big_f, g) = (f.sqr(f.mul(p.x, q.x)), f.sqr(f.mul(p.z, q.z)));
                let s = self.dot([g, f.add(ss, e)], [big_f, f.add(d, e)]);
                self.traced_xs(
                    ADD,
                    f.add(d, ss),
                    self.times_c(s),
                    self.scaled_by_c(f.add(big_f, g)),
                )
            },
        )
    }
}
