//! López–Dahab coordinates.

use super::{ADD, Affine, DOUBLE, Ec, Projective, Xy, Xyz};
use crate::binary::lab_field::{LabField, Operation};
use crate::recode::Digit;

pub(super) const FROBENIUS: Operation = ("frobenius", "frobenius_maps");

/// The two formulas for adding an affine point, both 8M + 5S.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mixed {
    /// Fong 2003, appendix: thirteen reductions.
    LopezDahab,
    /// `madd-2005-dl` of the Explicit-Formulas Database, with two pairs of reductions merged: eleven.
    /// It has the cost that Taverne (2011, §3.1) gives for Kim and Kim's formula, but is not theirs.
    Merged,
}

impl<F: LabField> Ec<'_, F> {
    pub fn lift(&self, p: &Affine<F>) -> Projective<F> {
        p.map(|Xy { x, y }| Xyz {
            x,
            y,
            z: self.f.one(),
        })
    }

    /// 2M + S, given 1/Z.
    #[inline(never)]
    fn scale(&self, p: &Xyz<F::El>, inverse: F::El) -> Affine<F> {
        let (x, y) = (
            self.gf.mul(p.x, inverse),
            self.gf.mul(p.y, self.gf.square_times(inverse, 1)),
        );
        self.traced_affine(("to-affine", "conversions"), x, y)
    }

    /// I + 2M + S.
    #[inline(never)]
    pub fn normalise(&self, p: &Projective<F>) -> Affine<F> {
        self.scale(p.as_ref()?, self.gf.invert(p.as_ref()?.z))
    }

    /// I + (5n − 3)M + nS for n points.
    #[inline(never)]
    pub fn normalise_all(&self, points: &[Projective<F>]) -> Vec<Affine<F>> {
        let mut inverses: Vec<F::El> = points.iter().flatten().map(|p| p.z).collect();
        self.gf.invert_all(&mut inverses);
        let mut inverses = inverses.into_iter();
        points
            .iter()
            .map(|p| self.scale(p.as_ref()?, inverses.next()?))
            .collect()
    }

    /// −P = (X : XZ + Y : Z) if the digit is negative, else P. Fong's appendix omits the Z.
    #[inline(never)]
    pub fn signed_projective(&self, p: &Projective<F>, digit: Digit) -> Projective<F> {
        let p = (*p)?;
        Some(if digit < 0 {
            Xyz {
                y: self.f.add(self.gf.mul(p.x, p.z), p.y),
                ..p
            }
        } else {
            p
        })
    }

    /// Fong 2003, appendix: 4M + 5S.
    pub fn double(&self, p: &Projective<F>) -> Projective<F> {
        let (f, p) = (self.f, p.as_ref()?);
        f.kernel(
            #[inline(always)]
            || {
                let (xx, zz) = (f.sqr(p.x), f.sqr(p.z));
                let bz4 = self.times(&self.b, f.sqr(zz));
                let (z, x) = (f.mul(xx, zz), f.add(f.sqr(xx), bz4));
                let y = self.dot([bz4, z], [x, self.sum([self.times_a(z), f.sqr(p.y), bz4])]);
                self.traced(DOUBLE, x, y, z)
            },
        )
    }

    /// A doubling with two products by b, from a point and its Z² to the same: 4M + 5S if a = 1.
    ///
    /// It is the formula above with the square of the curve's equation put in, and has the cost that
    /// Taverne (2011, §3.1) gives for Kim and Kim's. Any other a takes more multiplications.
    pub fn double_by_constants(&self, (p, zz): &(Xyz<F::El>, F::El)) -> (Xyz<F::El>, F::El) {
        let (f, gf) = (self.f, self.gf);
        f.kernel(
            #[inline(always)]
            || {
                let (xx, yy, b) = (f.sqr(p.x), f.sqr(p.y), self.b.value(f));
                let z = f.mul(xx, *zz);
                let (x, zz) = (
                    f.reduce(f.add_wide(f.sqr_wide(xx), f.mul_wide(b, f.sqr(*zz)))),
                    f.sqr(z),
                );
                let mut y = self.dot(
                    [yy, self.sum([yy, x, z])],
                    [f.add(b, self.times_a(self.a.value(f))), zz],
                );
                if !matches!(self.a, super::Constant::One) {
                    y = f.add(y, gf.mul(self.plus_a(f.one()), gf.mul(x, z)));
                }
                (Xyz { x, y, z }, zz)
            },
        )
    }

    /// P + Q where the abscissas are equal, so that Q = ±P.
    #[cold]
    #[inline(never)]
    fn add_equal(&self, p: &Projective<F>, y_difference: F::El) -> Projective<F> {
        if self.f.vanishes(y_difference) {
            self.double(p)
        } else {
            self.cancelled()
        }
    }

    pub fn add_mixed(&self, formula: Mixed, p: &Projective<F>, q: &Affine<F>) -> Projective<F> {
        let f = self.f;
        let Some(p1) = p else { return self.lift(q) };
        let Some(q) = q else { return *p };
        match formula {
            Mixed::LopezDahab => f.kernel(
                #[inline(always)]
                || {
                    let zz = f.sqr(p1.z);
                    let (a, b) = (f.add(f.mul(q.y, zz), p1.y), f.add(f.mul(q.x, p1.z), p1.x));
                    if f.vanishes(b) {
                        return self.add_equal(p, a);
                    }
                    let c = f.mul(p1.z, b);
                    let d = f.mul(f.sqr(b), f.add(c, self.times_a(zz)));
                    let (z, e) = (f.sqr(c), f.mul(a, c));
                    let x = self.sum([f.sqr(a), d, e]);
                    let (big_f, g) = (f.add(x, f.mul(q.x, z)), f.mul(f.add(q.x, q.y), f.sqr(z)));
                    self.traced(ADD, x, f.add(f.mul(f.add(e, z), big_f), g), z)
                },
            ),
            Mixed::Merged => f.kernel(
                #[inline(always)]
                || {
                    let b = f.add(f.mul(q.x, p1.z), p1.x);
                    let a = f.add(f.mul(q.y, f.sqr(p1.z)), p1.y);
                    if f.vanishes(b) {
                        return self.add_equal(p, a);
                    }
                    let c = f.mul(b, p1.z);
                    let z = f.sqr(c);
                    let rest = f.mul_wide(c, self.sum([a, f.sqr(b), self.times_a(c)]));
                    let x = f.reduce(f.add_wide(f.sqr_wide(a), rest));
                    let y = self.dot(
                        [f.add(f.mul(q.x, z), x), f.add(f.mul(a, c), z)],
                        [f.add(q.x, q.y), f.sqr(z)],
                    );
                    self.traced(ADD, x, y, z)
                },
            ),
        }
    }

    /// The general addition: 13M + 4S.
    #[inline(never)]
    pub fn add(&self, p: &Projective<F>, q: &Projective<F>) -> Projective<F> {
        let f = self.f;
        let (Some(p1), Some(p2)) = (p, q) else {
            return p.or(*q);
        };
        f.kernel(
            #[inline(always)]
            || {
                let (a, b) = (f.mul(p1.x, p2.z), f.mul(p2.x, p1.z));
                let (g, k) = (f.mul(p1.y, f.sqr(p2.z)), f.mul(p2.y, f.sqr(p1.z)));
                if f.vanishes(f.add(a, b)) {
                    return self.add_equal(p, f.add(g, k));
                }
                let (aa, bb, j) = (f.sqr(a), f.sqr(b), f.mul(f.add(g, k), f.add(a, b)));
                let big_f = f.add(aa, bb);
                let z = f.mul(big_f, f.mul(p1.z, p2.z));
                let x = self.dot([a, f.add(k, bb)], [b, f.add(aa, g)]);
                let y = self.dot([self.dot([a, j], [big_f, g]), big_f], [f.add(j, z), x]);
                self.traced(ADD, x, y, z)
            },
        )
    }

    /// τP so many `times`, on a Koblitz curve: 3S each.
    pub fn frobenius(&self, p: &mut Projective<F>, times: usize) {
        let (f, Some(p)) = (self.f, p) else { return };
        f.kernel(
            #[inline(always)]
            || {
                let (mut x, mut y, mut z) = (p.x, p.y, p.z);
                for _ in 0..times {
                    (x, y, z) = (f.sqr(x), f.sqr(y), f.sqr(z));
                    self.traced(FROBENIUS, x, y, z);
                }
                (p.x, p.y, p.z) = (x, y, z);
            },
        );
    }

    /// τ⁻¹P so many `times`, on a Koblitz curve: 3R each.
    pub fn inverse_frobenius(&self, p: &mut Projective<F>, times: usize) {
        let (f, Some(p)) = (self.f, p) else { return };
        f.kernel(
            #[inline(always)]
            || {
                let (mut x, mut y, mut z) = (p.x, p.y, p.z);
                for _ in 0..times {
                    (x, y, z) = (f.sqrt(x), f.sqrt(y), f.sqrt(z));
                    self.traced(("inverse-frobenius", "inverse_frobenius_maps"), x, y, z);
                }
                (p.x, p.y, p.z) = (x, y, z);
            },
        );
    }

    /// τ^j·P, on a Koblitz curve, by three multi-squarings.
    #[inline(never)]
    pub fn frobenius_power(&self, p: &Projective<F>, j: usize) -> Projective<F> {
        let Xyz { x, y, z } = (*p)?;
        let [x, y, z] = [x, y, z].map(|coordinate| self.gf.multi_square(coordinate, j));
        self.traced(("frobenius-power", "frobenius_powers"), x, y, z)
    }
}
