//! Point halving (Fong 2003, §4.1), for odd m and a cofactor that 8 does not divide.
//!
//! Q has two halves, which differ by the point of order 2, and just one has odd order.

use super::{Affine, Ec, Xy};
use crate::binary::lab_field::LabField;

/// A half, as x and λ = x + y/x.
///
/// Its own halving needs a root of λ² + λ = x + a. That is x + g for a root g of g² + g = x² + a,
/// and x² is known before x is. So the solver need not wait for the square root.
#[derive(Clone, Copy)]
pub(crate) struct Half<E> {
    pub x: E,
    pub lambda: E,
    /// g is the solver's result for `seed`, plus `offset`.
    seed: E,
    offset: E,
}

/// A point in one of the two forms that halving accepts.
#[derive(Clone, Copy)]
pub(crate) enum Halving<E> {
    Affine(Option<Xy<E>>),
    Lambda(Half<E>),
}

impl<F: LabField> Ec<'_, F> {
    /// Algorithm 4.3, so many `times`: M + H + R for each.
    ///
    /// If Tr(a) = 0, both halves can be halved again and Tr(t) says nothing. The right one can be
    /// halved twice more, and that test costs another M + H, and half of the time another R.
    #[inline(never)]
    pub fn halve(&self, q: &mut Halving<F::El>, mut times: usize) {
        let (f, gf) = (self.f, self.gf);
        if let (Halving::Affine(Some(Xy { x, y })), 1..) = (*q, times) {
            let lambda = gf.solve(self.plus_a(x));
            *q = Halving::Lambda(self.choose_by_calls(&[x, lambda, f.add(gf.mul(x, lambda), y)]));
            times -= 1;
        }
        let Halving::Lambda(half) = q else { return };
        let Some(table) = gf.table_of_bytes().filter(|_| self.curve.trace_a == 1) else {
            for _ in 0..times {
                let [lambda, factor] = self.slope(half, gf.solve(half.seed));
                *half = self.choose_by_calls(&[half.x, lambda, gf.mul(half.x, factor)]);
            }
            return;
        };
        // The same steps, in one loop without a call.
        f.kernel(
            #[inline(always)]
            move || {
                let mut own = Half {
                    x: half.x,
                    lambda: half.lambda,
                    seed: half.seed,
                    offset: half.offset,
                };
                for _ in 0..times {
                    let [lambda, factor] = self.slope(&own, gf.solve_by_bytes(table, own.seed));
                    own = self.choose_by_trace([own.x, lambda, f.mul(own.x, factor)]);
                }
                *half = own;
            },
        );
    }

    /// The λ of one of the next halves, and the factor that turns x into t.
    #[inline(always)]
    fn slope(&self, half: &Half<F::El>, root: F::El) -> [F::El; 2] {
        let f = self.f;
        [
            f.add(root, f.add(half.offset, half.x)),
            f.add(root, f.add(half.offset, half.lambda)),
        ]
    }

    #[inline(always)]
    fn traced_half(&self, half: Half<F::El>) -> Half<F::El> {
        self.f.step(
            ("halve", "halvings"),
            &[("x", half.x), ("lambda", half.lambda)],
        );
        half
    }

    /// The solver is linear, so it can start on t without waiting for Tr(t).
    #[inline(always)]
    fn choose_by_trace(&self, [u, lambda, t]: [F::El; 3]) -> Half<F::El> {
        let f = self.f;
        let choices = [[f.one(), f.zero()], [self.root_of_a, lambda]];
        let [x, flip, offset] = f.pick_by_trace([t, u], choices);
        self.traced_half(Half {
            x,
            lambda: f.add(lambda, flip),
            seed: t,
            offset,
        })
    }

    /// The half of odd order, from u, one root λ, and t.
    #[inline(never)]
    fn choose_by_calls(&self, values: &[F::El; 3]) -> Half<F::El> {
        if self.curve.trace_a == 1 {
            self.f.kernel(
                #[inline(always)]
                || self.choose_by_trace(*values),
            )
        } else {
            self.traced_half(self.choose_by_halving_again(values))
        }
    }

    fn choose_by_halving_again(&self, &[u, lambda, t]: &[F::El; 3]) -> Half<F::El> {
        let (f, gf) = (self.f, self.gf);
        let half = |square, lambda| Half {
            x: self.sqrt_by_call(square),
            lambda,
            seed: self.plus_a(square),
            offset: f.zero(),
        };
        let first = half(f.add(t, u), lambda);
        let mu = f.add(gf.solve(first.seed), first.x);
        if f.trace(gf.mul(first.x, f.add(lambda, mu))) == 0 {
            first
        } else {
            half(t, f.add(lambda, f.one()))
        }
    }

    /// y = x(x + λ): one M, unless the point is affine already.
    pub fn recover_affine(&self, p: &Halving<F::El>) -> Affine<F> {
        match *p {
            Halving::Affine(p) => p,
            Halving::Lambda(Half { x, lambda, .. }) => Some(Xy {
                x,
                y: self.gf.mul(x, self.f.add(x, lambda)),
            }),
        }
    }
}
