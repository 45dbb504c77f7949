//! λ-coordinates (Oliveira, López, Aranha and Rodríguez-Henríquez 2013): x and λ = x + y/x.

use bincurve_arith::field::Ring;

use super::projective::FROBENIUS;
use super::{ADD, Affine, DOUBLE, Ec, Half, Halving, Xy};
use crate::binary::lab_field::{LabField, Operation};
use crate::recode::Digit;

#[derive(Clone, Copy)]
pub(crate) struct Xl<E> {
    x: E,
    l: E,
}

/// x = X/Z and λ = L/Z, with Z ≠ 0.
#[derive(Clone, Copy)]
pub(crate) struct Xlz<E> {
    x: E,
    l: E,
    z: E,
}

pub(crate) type LambdaAffine<F> = Option<Xl<<F as Ring>::El>>;
pub(crate) type Lambda<F> = Option<Xlz<<F as Ring>::El>>;

impl<F: LabField> Ec<'_, F> {
    #[inline(always)]
    fn traced_lambda(&self, operation: Operation, x: F::El, l: F::El, z: F::El) -> Lambda<F> {
        self.f.step(operation, &[("X", x), ("L", l), ("Z", z)]);
        Some(Xlz { x, l, z })
    }

    /// (x² : x² + y : x), in one S.
    #[inline(never)]
    pub fn lift_lambda(&self, p: &Affine<F>) -> Lambda<F> {
        let Xy { x, y } = (*p)?;
        let xx = self.gf.square_times(x, 1);
        Some(Xlz {
            x: xx,
            l: self.f.add(xx, y),
            z: x,
        })
    }

    /// Free after a halving, and else a division.
    pub fn lambda_of_half(&self, p: &Halving<F::El>) -> LambdaAffine<F> {
        match *p {
            Halving::Lambda(Half { x, lambda, .. }) => Some(Xl { x, l: lambda }),
            Halving::Affine(p) => p.map(|Xy { x, y }| Xl {
                x,
                l: self.f.add(x, self.gf.divide(y, x)),
            }),
        }
    }

    /// x and λ of n points: I + (5n − 3)M.
    #[inline(never)]
    pub fn normalise_all_lambda(&self, points: &[Lambda<F>]) -> Vec<LambdaAffine<F>> {
        let mut inverses: Vec<F::El> = points.iter().flatten().map(|p| p.z).collect();
        self.gf.invert_all(&mut inverses);
        let mut inverses = inverses.into_iter();
        let scale = |p: &Lambda<F>| {
            let (p, inverse) = (p.as_ref()?, inverses.next()?);
            let (x, l) = (self.gf.mul(p.x, inverse), self.gf.mul(p.l, inverse));
            self.f
                .step(("to-affine", "conversions"), &[("x", x), ("lambda", l)]);
            Some(Xl { x, l })
        };
        points.iter().map(scale).collect()
    }

    /// x and y = x(x + λ): I + 3M.
    #[inline(never)]
    pub fn normalise_lambda(&self, p: &Lambda<F>) -> Affine<F> {
        let (gf, p) = (self.gf, p.as_ref()?);
        let inverse = gf.invert(p.z);
        let x = gf.mul(p.x, inverse);
        let y = gf.mul(x, self.f.add(x, gf.mul(p.l, inverse)));
        self.traced_affine(("to-affine", "conversions"), x, y)
    }

    /// −P = (x, λ + 1) if the digit is negative, else P.
    #[inline(always)]
    pub fn signed_lambda(&self, p: &LambdaAffine<F>, digit: Digit) -> LambdaAffine<F> {
        let Xl { x, l } = (*p)?;
        Some(Xl {
            x,
            l: if digit < 0 {
                self.f.add(l, self.f.one())
            } else {
                l
            },
        })
    }

    /// 4M + 4S.
    pub fn double_lambda(&self, p: &Lambda<F>) -> Lambda<F> {
        let (f, p) = (self.f, p.as_ref()?);
        f.kernel(
            #[inline(always)]
            || {
                let (lz, zz) = (f.mul(p.l, p.z), f.sqr(p.z));
                let t = self.sum([f.sqr(p.l), lz, self.times_a(zz)]);
                let (x, z) = (f.sqr(t), f.mul(t, zz));
                let rest = f.reduce(f.add_wide(f.sqr_wide(f.mul(p.x, p.z)), f.mul_wide(t, lz)));
                self.traced_lambda(DOUBLE, x, self.sum([rest, x, z]), z)
            },
        )
    }

    /// P + Q, from U = X_P·Z_Q, V = X_Q·Z_P and A = L_P·Z_Q + L_Q·Z_P, and from Z_Q unless it is 1.
    #[inline(always)]
    fn join_lambda(&self, p: &Xlz<F::El>, [u, v, a]: [F::El; 3], z_q: Option<&F::El>) -> Lambda<F> {
        let f = self.f;
        if f.vanishes(f.add(u, v)) {
            return if f.vanishes(a) {
                self.double_lambda(&Some(*p))
            } else {
                self.cancelled()
            };
        }
        let (b, av) = (f.sqr(f.add(u, v)), f.mul(a, v));
        let mut ab = f.mul(a, b);
        if let Some(&z_q) = z_q {
            ab = self.gf.mul(ab, z_q);
        }
        let l = f.reduce(f.add_wide(f.sqr_wide(f.add(av, b)), f.mul_wide(ab, f.add(p.l, p.z))));
        self.traced_lambda(ADD, f.mul(f.mul(a, u), av), l, f.mul(ab, p.z))
    }

    /// 11M + 2S.
    #[inline(never)]
    pub fn add_lambda(&self, p: &Lambda<F>, q: &Lambda<F>) -> Lambda<F> {
        let (gf, Some(p), Some(q)) = (self.gf, p, q) else {
            return p.or(*q);
        };
        let a = self.f.add(gf.mul(p.l, q.z), gf.mul(q.l, p.z));
        let scaled = [gf.mul(p.x, q.z), gf.mul(q.x, p.z), a];
        self.f.kernel(
            #[inline(always)]
            || self.join_lambda(p, scaled, Some(&q.z)),
        )
    }

    /// 8M + 2S.
    pub fn add_lambda_mixed(&self, p: &Lambda<F>, q: &LambdaAffine<F>) -> Lambda<F> {
        let (f, Some(q)) = (self.f, q) else { return *p };
        let Some(p) = p else {
            return Some(Xlz {
                x: q.x,
                l: q.l,
                z: f.one(),
            });
        };
        f.kernel(
            #[inline(always)]
            || self.join_lambda(p, [p.x, f.mul(q.x, p.z), f.add(p.l, f.mul(q.l, p.z))], None),
        )
    }

    /// 2Q + P in one formula: 10M + 6S, where a doubling and an addition take 12M + 6S.
    pub fn double_and_add_lambda(&self, q: &Lambda<F>, p: &LambdaAffine<F>) -> Lambda<F> {
        let (f, apart) = (self.f, || self.add_lambda_mixed(&self.double_lambda(q), p));
        let (Some(q), Some(p)) = (q, p) else {
            return apart();
        };
        f.kernel(
            #[inline(always)]
            || {
                let (ll, zz, minus) = (f.sqr(q.l), f.sqr(q.z), f.add(p.l, f.one()));
                let t = self.sum([ll, f.mul(q.l, q.z), self.times_a(zz)]);
                let xzz = f.mul(p.x, zz);
                if f.vanishes(f.add(xzz, t)) {
                    return apart();
                }
                let slope = f.add(ll, f.mul(self.plus_a(minus), zz));
                let a = f.reduce(f.add_wide(f.sqr_wide(f.mul(q.x, q.z)), f.mul_wide(t, slope)));
                let b = f.sqr(f.add(xzz, t));
                let z = f.mul(f.mul(a, b), zz);
                let l = self.dot([t, f.sqr(f.add(a, b))], [minus, z]);
                self.traced_lambda(
                    ("double-and-add", "doublings_with_additions"),
                    f.mul(xzz, f.sqr(a)),
                    l,
                    z,
                )
            },
        )
    }

    /// τP so many `times`, on a Koblitz curve: 3S each.
    pub fn frobenius_lambda(&self, p: &mut Lambda<F>, times: usize) {
        let (f, Some(p)) = (self.f, p) else { return };
        f.kernel(
            #[inline(always)]
            || {
                let (mut x, mut l, mut z) = (p.x, p.l, p.z);
                for _ in 0..times {
                    (x, l, z) = (f.sqr(x), f.sqr(l), f.sqr(z));
                    self.traced_lambda(FROBENIUS, x, l, z);
                }
                (p.x, p.l, p.z) = (x, l, z);
            },
        );
    }
}
