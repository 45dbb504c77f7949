//! Arithmetic on x = X/Z alone, and the ways back to y.

use super::{Affine, Ec, Xy};
use crate::binary::lab_field::{LabField, Operation};

const X_DOUBLE: Operation = ("x-double", "x_doublings");

#[derive(Clone, Copy)]
pub(crate) struct Xz<E> {
    pub x: E,
    pub z: E,
}

impl<F: LabField> Ec<'_, F> {
    #[inline(always)]
    fn traced_x(&self, operation: Operation, x: F::El, z: F::El) -> Xz<F::El> {
        self.f.step(operation, &[("X", x), ("Z", z)]);
        Xz { x, z }
    }

    /// Doche 2013, §3: (X² + √b·Z²)² and X²Z², in 2M + 3S.
    pub fn x_double(&self, p: &Xz<F::El>) -> Xz<F::El> {
        self.f.kernel(
            #[inline(always)]
            || self.x_double_in_line(p.x, p.z),
        )
    }

    /// The same so many times, in one loop: each waits for the last, so a call between would count.
    pub fn x_double_times(&self, p: &Xz<F::El>, times: usize) -> Xz<F::El> {
        self.f.kernel(
            #[inline(always)]
            || {
                let (mut x, mut z) = (p.x, p.z);
                for _ in 0..times {
                    Xz { x, z } = self.x_double_in_line(x, z);
                }
                Xz { x, z }
            },
        )
    }

    #[inline(always)]
    fn x_double_in_line(&self, x: F::El, z: F::El) -> Xz<F::El> {
        let f = self.f;
        let (zz, xx) = (f.sqr(z), f.sqr(x));
        let z = f.mul(xx, zz);
        self.traced_x(X_DOUBLE, f.sqr(f.add(xx, self.times(&self.sqrt_b, zz))), z)
    }

    /// Taverne 2011, §3.3: X⁴ + bZ⁴ and X²Z² for a b of one word, in M + 4S and a short product.
    pub fn x_double_short(&self, p: &Xz<F::El>) -> Xz<F::El> {
        let (f, b) = (self.f, self.curve.group.b()[0]);
        f.kernel(
            #[inline(always)]
            || {
                let (xx, zz) = (f.sqr(p.x), f.sqr(p.z));
                self.traced_x(
                    X_DOUBLE,
                    f.add(f.sqr(xx), f.mul_word(f.sqr(zz), b)),
                    f.mul(xx, zz),
                )
            },
        )
    }

    /// P + Q, where `x` is the abscissa of P − Q: 4M + S.
    pub fn x_add(&self, p: &Xz<F::El>, q: &Xz<F::El>, x: &F::El) -> Xz<F::El> {
        let f = self.f;
        f.kernel(
            #[inline(always)]
            || {
                let (u, v) = (f.mul(p.x, q.z), f.mul(q.x, p.z));
                let z = f.sqr(f.add(u, v));
                self.traced_x(("x-add", "x_additions"), self.dot([*x, z], [u, v]), z)
            },
        )
    }

    /// kP ≠ ∞ from the abscissas of kP and (k + 1)P (López and Dahab 1999): I + 10M + S.
    #[inline(never)]
    pub fn recover_y(&self, p: &Xy<F::El>, [first, second]: &[Xz<F::El>; 2]) -> Affine<F> {
        let (f, gf) = (self.f, self.gf);
        if f.vanishes(second.z) {
            return self.signed(&Some(*p), -1);
        }
        let (xz1, xz2, zz) = (
            gf.mul(p.x, first.z),
            gf.mul(p.x, second.z),
            gf.mul(first.z, second.z),
        );
        let inverse = gf.invert(gf.mul(p.x, zz));
        let x = gf.mul(gf.mul(first.x, xz2), inverse);
        let gaps = gf.mul(f.add(first.x, xz1), f.add(second.x, xz2));
        let numerator = f.add(gaps, gf.mul(f.add(gf.square_times(p.x, 1), p.y), zz));
        let y = f.add(gf.mul(f.add(x, p.x), gf.mul(numerator, inverse)), p.y);
        self.traced_affine(("recover-y", "conversions"), x, y)
    }

    /// The point with this x, given 1/x and the low bit of y/x, which solves
    /// U² + U = x + a + b/x²: H + 2M + S.
    #[inline(never)]
    fn solve_for_y(&self, x: F::El, inverse: F::El, bit: bool) -> Affine<F> {
        let (f, gf) = (self.f, self.gf);
        let b_term = f.kernel(
            #[inline(always)]
            || self.times(&self.b, f.sqr(inverse)),
        );
        let root = gf.solve(self.plus_a(f.add(x, b_term)));
        let root = if (f.store(root)[0] & 1 == 1) == bit {
            root
        } else {
            f.add(root, f.one())
        };
        self.traced_affine(("decompress", "decompressions"), x, gf.mul(root, x))
    }

    /// Doche 2013, §2.2 and §3.1: the affine point with abscissa `x`, and then each of `others`,
    /// with one inversion in all. `bit(i)` is the low bit of y/x of the i-th result. For odd m.
    #[inline(never)]
    pub fn decompress(
        &self,
        x: F::El,
        others: &[Xz<F::El>],
        bit: impl Fn(usize) -> bool,
    ) -> Vec<Affine<F>> {
        let gf = self.gf;
        let mut inverses: Vec<F::El> = [x]
            .into_iter()
            .chain(others.iter().map(|p| gf.mul(p.x, p.z)))
            .collect();
        gf.invert_all(&mut inverses);
        let mut points = vec![self.solve_for_y(x, inverses[0], bit(0))];
        for (p, &alpha) in others.iter().zip(&inverses[1..]) {
            let [x, inverse] = [p.x, p.z].map(|part| gf.mul(alpha, gf.square_times(part, 1)));
            points.push(self.solve_for_y(x, inverse, bit(points.len())));
        }
        points
    }
}
