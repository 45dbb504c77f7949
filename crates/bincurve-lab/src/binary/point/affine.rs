//! Affine arithmetic, and the ways to share its inversions.

use super::{ADD, Affine, DOUBLE, Ec, Xy};
use crate::binary::lab_field::{LabField, Operation};

impl<F: LabField> Ec<'_, F> {
    /// P plus the point with abscissa `x2` on the line of slope λ through P: M + S.
    #[inline(never)]
    fn along(&self, operation: Operation, lambda: F::El, p: &Xy<F::El>, x2: F::El) -> Affine<F> {
        let f = self.f;
        f.kernel(
            #[inline(always)]
            || {
                let x = self.plus_a(self.sum([f.sqr(lambda), lambda, p.x, x2]));
                self.traced_affine(
                    operation,
                    x,
                    self.sum([f.mul(lambda, f.add(p.x, x)), x, p.y]),
                )
            },
        )
    }

    /// P + Q, given 1/(x₁ + x₂): 2M + S.
    #[inline(never)]
    fn chord(&self, p: &Xy<F::El>, q: &Xy<F::El>, inverse: F::El) -> Affine<F> {
        self.along(ADD, self.gf.mul(self.f.add(p.y, q.y), inverse), p, q.x)
    }

    /// x₁ + x₂, if the chord formula applies.
    fn denominator(&self, p: &Affine<F>, q: &Affine<F>) -> Option<F::El> {
        Some(self.f.add((*p)?.x, (*q)?.x)).filter(|&sum| !self.f.vanishes(sum))
    }

    /// V + M + S, where a division V is I + M unless the inverter divides.
    #[inline(never)]
    pub fn double_affine(&self, p: &Affine<F>) -> Affine<F> {
        let p = p.as_ref()?;
        self.along(DOUBLE, self.f.add(p.x, self.gf.divide(p.y, p.x)), p, p.x)
    }

    /// V + M + S.
    #[inline(never)]
    pub fn add_affine(&self, p: &Affine<F>, q: &Affine<F>) -> Affine<F> {
        let (Some(first), Some(second)) = (p, q) else {
            return p.or(*q);
        };
        match self.denominator(p, q) {
            Some(denominator) => {
                let slope = self.gf.divide(self.f.add(first.y, second.y), denominator);
                self.along(ADD, slope, first, second.x)
            }
            None if self.f.vanishes(self.f.add(first.y, second.y)) => self.double_affine(p),
            None => self.cancelled(),
        }
    }

    /// The sums of several pairs with one inversion. A run of pairs with the same two abscissas,
    /// such as P + Q and P − Q, shares its denominator: those two cost I + 4M + 2S.
    #[inline(never)]
    pub fn add_all(&self, pairs: &[[Affine<F>; 2]]) -> Vec<Affine<F>> {
        let mut inverses: Vec<F::El> = Vec::with_capacity(pairs.len());
        let mut place = |denominator| {
            if inverses
                .last()
                .is_none_or(|&last| !self.f.vanishes(self.f.add(last, denominator)))
            {
                inverses.push(denominator);
            }
            inverses.len() - 1
        };
        let places: Vec<_> = pairs
            .iter()
            .map(|[p, q]| self.denominator(p, q).map(&mut place))
            .collect();
        self.gf.invert_all(&mut inverses);
        let sum = |([p, q], place): (&[Affine<F>; 2], Option<usize>)| match (p, q, place) {
            (Some(p), Some(q), Some(place)) => self.chord(p, q, inverses[place]),
            _ => self.add_affine(p, q),
        };
        pairs.iter().zip(places).map(sum).collect()
    }

    /// P, 3P, …, (2t − 1)P by a doubling and t − 1 additions, each with its own inversion.
    #[inline(never)]
    pub fn odd_multiples(&self, p: &Affine<F>, t: usize) -> Vec<Affine<F>> {
        let twice = if t > 1 { self.double_affine(p) } else { None };
        let mut table = vec![*p];
        for i in 1..t {
            table.push(self.add_affine(&table[i - 1], &twice));
        }
        table
    }

    /// 3P without 2P, for P of order above 3: I + 5M + 3S (Doche 2013, §4, less M + S).
    fn triple(&self, &Xy { x, y }: &Xy<F::El>) -> Affine<F> {
        let (f, gf) = (self.f, self.gf);
        let s = gf.square_times(x, 1);
        let b = f.load(self.curve.group.b());
        let v = gf.mul(
            s,
            gf.invert(self.sum([gf.square_times(s, 1), gf.mul(s, x), b])),
        );
        let u = gf.mul(v, x);
        let g = f.add(gf.square_times(u, 1), u);
        let x3 = f.add(x, g);
        let y3 = gf.mul(f.add(gf.mul(f.add(s, y), v), g), f.add(u, f.one()));
        self.traced_affine(("triple", "triplings"), x3, self.sum([y3, x3, y]))
    }

    /// P, 3P, …, (2t − 1)P with one inversion, for P of order above 2t − 1 (Doche 2013, §4, after
    /// Dahmen et al. 2007): I + (9t − 9)M + (3t − 2)S, or 2tS if a = 0.
    ///
    /// The slope for 2P is r₀/e₀, and the slope from (2i − 1)P to 2P is rᵢ/eᵢ. Each denominator
    /// eᵢ = eᵢ₋₁·dᵢ divides the next, so the last one's inverse gives all the others.
    #[inline(never)]
    pub fn odd_multiples_sharing(&self, p: &Affine<F>, t: usize) -> Vec<Affine<F>> {
        let (f, gf) = (self.f, self.gf);
        let (Some(first @ Xy { x, y }), 2..) = (*p, t) else {
            return vec![*p; t];
        };
        if t == 2 {
            return vec![*p, self.triple(&first)];
        }
        let sqr = |value| gf.square_times(value, 1);
        let s = sqr(x);
        let mut big_a = f.add(sqr(s), f.load(self.curve.group.b()));
        let mut d = vec![x, f.add(big_a, gf.mul(s, x))];
        let mut r = vec![f.add(s, y)];
        r.push(f.add(gf.mul(r[0], d[1]), gf.mul(big_a, x)));
        let mut e = gf.mul(x, d[1]);
        for i in 1..t - 1 {
            let q = sqr(d[i]);
            big_a = gf.mul(big_a, q);
            let a_term = if matches!(self.a, super::Constant::Zero) {
                f.zero()
            } else {
                self.times_a(sqr(e))
            };
            let n = self.sum([gf.mul(r[i], f.add(r[i], e)), a_term, gf.mul(q, d[i])]);
            d.push(f.add(n, big_a));
            r.push(f.add(gf.mul(r[i], d[i + 1]), gf.mul(n, e)));
            e = gf.mul(e, d[i + 1]);
        }
        let mut inverse = gf.invert(e);
        for i in (0..t).rev() {
            r[i] = gf.mul(r[i], inverse);
            if i > 0 {
                inverse = gf.mul(inverse, d[i]);
            }
        }
        let twice = self.along(DOUBLE, r[0], &first, x);
        let mut table = vec![*p];
        for i in 1..t {
            table.push(
                twice
                    .zip(table[i - 1])
                    .and_then(|(twice, last)| self.along(ADD, r[i], &twice, last.x)),
            );
        }
        table
    }

    /// τP = (x², y²) so many `times`, on a Koblitz curve: 2S each.
    pub fn frobenius_affine(&self, p: &mut Affine<F>, times: usize) {
        let (f, Some(p)) = (self.f, p) else { return };
        f.kernel(
            #[inline(always)]
            || {
                let (mut x, mut y) = (p.x, p.y);
                for _ in 0..times {
                    (x, y) = (f.sqr(x), f.sqr(y));
                    f.step(super::projective::FROBENIUS, &[("x", x), ("y", y)]);
                }
                (p.x, p.y) = (x, y);
            },
        );
    }
}
