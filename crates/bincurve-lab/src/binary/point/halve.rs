//! Point halving (Fong 2003, §4.1), for odd m and a cofactor that 8 does not divide.
//!
//! Q has two halves, which differ by the point of order 2, and just one has odd order.

use super::{Affine, Ec, Xy};
use crate::binary::counting::LabField;

/// A point in one of the two forms that halving accepts.
#[derive(Clone, Copy)]
pub(in crate::binary) enum Halving<E> {
    Affine(Option<Xy<E>>),
    /// x and λ = x + y/x.
    Lambda(E, E),
}

impl<F: LabField> Ec<'_, F> {
    /// Algorithm 4.3: M + H + R.
    ///
    /// If Tr(a) = 0, both halves can be halved again and Tr(t) says nothing. The right one can be
    /// halved twice more, and that test costs another M + H, and half of the time another R.
    pub fn halve(&self, q: &Halving<F::El>) -> Halving<F::El> {
        let f = self.f;
        let (Halving::Affine(Some(Xy { x: u, .. })) | Halving::Lambda(u, _)) = *q else {
            return *q;
        };
        f.kernel(
            #[inline(always)]
            || {
                let lambda = self.gf.solve(self.plus_a(u));
                let (factor, v) = match *q {
                    Halving::Lambda(_, lambda_q) => (self.sum([u, lambda_q, lambda]), f.zero()),
                    Halving::Affine(q) => (lambda, q.map_or(f.zero(), |q| q.y)),
                };
                let t = f.add(f.mul(u, factor), v);
                let (x, wrong) = if self.curve.trace_a == 1 {
                    // A table, not a branch: the trace is as likely 0 as 1.
                    let wrong = f.tr(t) as usize & 1;
                    (self.sqrt([f.add(t, u), t][wrong]), wrong)
                } else {
                    self.choose_by_halving_again(u, lambda, t)
                };
                let lambda = f.add(lambda, f.load(&[wrong as u64, 0, 0, 0, 0, 0, 0, 0, 0]));
                f.step(("halve", "halvings"), &[("x", x), ("lambda", lambda)]);
                Halving::Lambda(x, lambda)
            },
        )
    }

    /// The x of the half of odd order, and 1 if its λ is not the given one but λ + 1.
    fn choose_by_halving_again(&self, u: F::El, lambda: F::El, t: F::El) -> (F::El, usize) {
        let f = self.f;
        f.kernel(
            #[inline(always)]
            || {
                let x = self.sqrt(f.add(t, u));
                let mu = self.gf.solve(self.plus_a(x));
                if f.tr(f.mul(x, f.add(lambda, mu))) == 0 {
                    (x, 0)
                } else {
                    (self.sqrt(t), 1)
                }
            },
        )
    }

    /// y = x(x + λ): one M, unless the point is affine already.
    pub fn recover_affine(&self, p: &Halving<F::El>) -> Affine<F> {
        match *p {
            Halving::Affine(p) => p,
            Halving::Lambda(x, lambda) => Some(Xy {
                x,
                y: self.gf.mul(x, self.f.add(x, lambda)),
            }),
        }
    }
}
