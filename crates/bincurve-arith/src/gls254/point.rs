//! Points, and formulas without exceptional cases (after Pornin 2022 and 2023).
//!
//! The curve is y² + xy = x³ + ux² + b², with b = 1 + z⁵⁴, and N = (0, b) has order two. A point P of
//! the odd-order subgroup is described by the abscissa b/x of P + N, and by ω = x + y/x + u², which
//! is the square of its encoding:
//!
//! ```text
//! b/x = V/U,    ω = R/T,    T = UV,    (U : V : R : T) ~ (λU : λV : λ²R : λ²T).
//! ```
//!
//! Infinity is (1 : 0 : b : 0), and U is never zero. Negation adds 1 to ω. The endomorphism ψ
//! conjugates everything, and adds u² to ω.
//!
//! Pornin's addition has two products by √b. Here they are absorbed by the scale of the table entries
//! and by the choice between P and P + N as the input of a doubling, which gives 2P from either.

use super::{
    digits::Digit,
    field::{Tower, Wide},
};
use crate::{
    cpu::tower::{Block, Lanes, Quad},
    ct::Mask,
};

/// (U : V : R : T), in memory or in registers.
#[derive(Clone, Copy)]
pub struct Point<E = Block> {
    pub(super) u: E,
    pub(super) v: E,
    pub(super) r: E,
    pub(super) t: E,
}

/// V and R of a point with U = 1. In a *divided* entry, both are divided by b.
pub type Entry<E = Block> = [E; 2];

/// López–Dahab coordinates of any point of the curve, in which doubling is cheapest:
/// x = X/Z, T = XZ and W = (y + κx)Z². Each doubling changes the constant κ to κ² + u².
#[derive(Clone, Copy)]
pub struct Doubling<E> {
    x: E,
    z: E,
    w: E,
    t: E,
}

/// What makes the unreduced products of the addition law.
pub trait Multiplier<V> {
    fn of(&mut self, a: V, b: V) -> Wide<V>;
}

impl<L: Lanes> Multiplier<L::V> for Tower<L> {
    #[inline(always)]
    fn of(&mut self, a: L::V, b: L::V) -> Wide<L::V> {
        self.product(a, b)
    }
}

impl Point {
    /// Infinity.
    pub const IDENTITY: Self = Self::affine([Block::ZERO, Block::B]);

    pub(super) const fn affine([v, r]: Entry) -> Self {
        let u = Block::ONE;
        Self { u, v, r, t: v }
    }

    /// Whether this is infinity.
    #[inline]
    pub fn is_identity(&self) -> Mask {
        self.v.is_zero()
    }

    /// −P.
    #[inline]
    pub fn neg(&self) -> Self {
        let r = self.r + self.t;
        Self { r, ..*self }
    }
}

impl<L: Lanes> Tower<L> {
    #[inline(always)]
    pub fn load(self, p: &Point) -> Point<L::V> {
        let l = self.0;
        Point {
            u: l.load(&p.u),
            v: l.load(&p.v),
            r: l.load(&p.r),
            t: l.load(&p.t),
        }
    }

    #[inline(always)]
    pub fn store(self, p: Point<L::V>) -> Point {
        let l = self.0;
        Point {
            u: l.store(p.u),
            v: l.store(p.v),
            r: l.store(p.r),
            t: l.store(p.t),
        }
    }

    /// ψ(P), which is μP.
    #[inline(always)]
    pub fn endomorphism(self, p: Point<L::V>) -> Point<L::V> {
        let l = self.0;
        Point {
            u: l.swap(p.u),
            v: l.swap(p.v),
            // u²T̄ is the conjugate of uT.
            r: l.swap(self.add(p.r, self.times_u(p.t))),
            t: l.swap(p.t),
        }
    }

    /// The addition law, given α = (U₁U₂)², β = (V₁V₂)², and R and T of both points. It takes 6M.
    ///
    /// ```text
    /// U = α + β,    V = R₁T₂ + T₁R₂ + T₁T₂,    R = U(R₁R₂ + u²T₁T₂) + βV.
    /// ```
    ///
    /// This is right when the first point has x = U₁/V₁ and the second is an entry, or when the first
    /// is a [`Point`] and the second a divided entry. With `FOR_DOUBLING`, V² is added to R.
    ///
    /// `product` multiplies. A caller may do other work in it, to fill the gaps of a long chain.
    #[inline(always)]
    pub fn law<const FOR_DOUBLING: bool>(
        self,
        [alpha, beta]: [L::V; 2],
        [r1, t1]: [L::V; 2],
        [r2, t2]: [L::V; 2],
        product: &mut impl Multiplier<L::V>,
    ) -> Point<L::V> {
        let u = self.add(alpha, beta);
        let rr = product.of(r1, r2);
        let v = self.reduce(self.join(rr, product.of(self.add(r1, t1), self.add(r2, t2))));
        let norm = self.reduce(self.join(rr, product.of(t1, self.times_u2(t2))));
        let t = self.reduce(product.of(u, v));
        let factor = if FOR_DOUBLING {
            self.add(beta, v)
        } else {
            beta
        };
        let r = self.reduce(self.join(product.of(u, norm), product.of(v, factor)));
        Point { u, v, r, t }
    }

    /// P + Q, in 8M + 2S. Q is divided by b by multiplying its other coordinates.
    #[inline(always)]
    pub fn sum(self, p: Point<L::V>, q: Point<L::V>) -> Point<L::V> {
        let alpha = self.sqr(self.mul(p.u, self.times_b(q.u)));
        let beta = self.sqr(self.mul(p.v, q.v));
        let second = [self.times_b(q.r), self.times_b(q.t)];
        self.law::<false>([alpha, beta], [p.r, p.t], second, &mut { self })
    }

    /// 2P, in 3M + 5S: the addition law, in which V is T².
    #[inline(always)]
    pub fn twice(self, p: Point<L::V>) -> Point<L::V> {
        let (tt, beta) = (self.sqr(p.t), self.sqr(self.sqr(p.v)));
        let u = self.add(self.sqr(self.times_b(self.sqr(p.u))), beta);
        let (v, norm) = (self.times_b(tt), self.add(self.sqr(p.r), self.times_u2(tt)));
        let r = self.join(self.product(u, self.times_b(norm)), self.product(v, beta));
        let (t, r) = (self.mul(u, v), self.reduce(r));
        Point { u, v, r, t }
    }

    /// P, 2P + ψP, 2P − ψP and 3P: the multiples that the digits name.
    #[inline(always)]
    pub fn named_multiples(self, p: Point<L::V>) -> [Point<L::V>; 4] {
        let turned = self.endomorphism(p);
        let r = self.add(turned.r, turned.t);
        let (mut points, twice) = ([p, turned, Point { r, ..turned }, p], self.twice(p));
        for q in &mut points[1..] {
            *q = self.sum(*q, twice);
        }
        points
    }

    /// The entry of a point with this V and R, given 1/U.
    #[inline(always)]
    pub fn normalise(self, [v, r]: Entry<L::V>, inverse: L::V) -> Entry<L::V> {
        [self.mul(v, inverse), self.mul(r, self.sqr(inverse))]
    }

    /// P plus a divided entry, in 7M + 2S.
    #[inline(always)]
    pub fn add_divided(self, p: Point<L::V>, [v, r]: Entry<L::V>) -> Point<L::V> {
        let squares = [self.sqr(p.u), self.sqr(self.mul(p.v, v))];
        self.law::<false>(squares, [p.r, p.t], [r, v], &mut { self })
    }

    /// The point that a divided entry stands for.
    #[inline(always)]
    pub fn undivide(self, [v, r]: Entry<L::V>) -> Point<L::V> {
        let (u, v, r) = (self.0.load(&Block::ONE), self.times_b(v), self.times_b(r));
        Point { u, v, r, t: v }
    }

    /// P + N, with κ = u.
    #[inline(always)]
    pub fn enter(self, p: Point<L::V>) -> Doubling<L::V> {
        let (x, z, w, t) = (p.v, p.u, self.add(p.r, self.sqr(p.v)), p.t);
        Doubling { x, z, w, t }
    }

    /// Undoes [`enter`](Self::enter).
    #[inline(always)]
    pub fn leave(self, p: Doubling<L::V>) -> Point<L::V> {
        let (u, v, r, t) = (p.z, p.x, self.add(p.w, self.sqr(p.x)), p.t);
        Point { u, v, r, t }
    }

    /// D = (X + √b·Z)², with which a doubling starts.
    #[inline(always)]
    pub fn lead(self, x: L::V, z: L::V) -> L::V {
        self.sqr(self.reduce(self.shifted(z, 27, self.add(x, z))))
    }

    /// X, Z and √W of 2P, given D. In all a doubling takes 2M + 4S. `FIRST` takes κ from u to 0;
    /// otherwise it goes from 0 to u².
    ///
    /// ```text
    /// X′ = D²,    Z′ = T²,    W′ = (W(W + T + D) + (u + b + κ² + κ)Z′)².
    /// ```
    #[inline(always)]
    fn double<const FIRST: bool>(self, d: L::V, t: L::V, w: L::V) -> [L::V; 3] {
        let (z, x) = (self.sqr(t), self.sqr(d));
        [x, z, self.root::<FIRST>(w, self.add(self.add(w, t), d), z)]
    }

    /// √W′ of a doubling, given W, W + T + D and Z′.
    #[inline(always)]
    pub fn root<const FIRST: bool>(self, w: L::V, sum: L::V, z: L::V) -> L::V {
        let turned = if FIRST {
            self.times_u(z)
        } else {
            self.times_u2(z)
        };
        self.reduce(self.join(self.product(w, sum), self.shifted(z, 54, turned)))
    }

    /// X, Z and W of 4P.
    #[inline(always)]
    fn double_twice(self, p: Doubling<L::V>) -> [L::V; 3] {
        let [x, z, root] = self.double::<true>(self.lead(p.x, p.z), p.t, p.w);
        let [x, z, root] = self.double::<false>(self.lead(x, z), self.mul(x, z), self.sqr(root));
        [x, z, self.sqr(root)]
    }

    /// 4P plus an entry, in 11M + 10S. Both P and the result are as `enter` gives them.
    #[inline(always)]
    pub fn step(self, p: Doubling<L::V>, [v, r]: Entry<L::V>) -> Doubling<L::V> {
        let [x, z, w] = self.double_twice(p);
        let (alpha, zv, t) = (self.sqr(x), self.mul(z, v), self.mul(x, z));
        // With κ = u², ωT is W + X².
        let sum = self.law::<true>(
            [alpha, self.sqr(zv)],
            [self.add(w, alpha), t],
            [r, v],
            &mut { self },
        );
        let (x, z, w, t) = (sum.v, sum.u, sum.r, sum.t);
        Doubling { x, z, w, t }
    }

    /// 4P.
    #[inline(always)]
    pub fn quadruple(self, p: Point<L::V>) -> Point<L::V> {
        let [x, z, w] = self.double_twice(self.enter(p));
        Point {
            u: x,
            v: self.times_b(z),
            r: self.times_b(self.add(w, self.sqr(x))),
            t: self.times_b(self.mul(x, z)),
        }
    }

    /// The entry that a digit names, turned by ψ and negated as it says. A secret digit reads them all.
    #[inline(always)]
    pub fn pick<const N: usize>(
        self,
        table: &[Entry; N],
        digit: Digit,
        secret: bool,
    ) -> Entry<L::V> {
        let (l, reader) = (self.0, self.0.reader());
        let mut sums = [reader.repeat(0); 2];
        if secret {
            let index = reader.repeat(digit.index);
            for (i, entry) in table.iter().enumerate() {
                let mask = reader.eq(index, reader.repeat(i as u64));
                sums[0] = reader.xor(sums[0], reader.and(mask, reader.load(&entry[0])));
                sums[1] = reader.xor(sums[1], reader.and(mask, reader.load(&entry[1])));
            }
        } else {
            let entry = &table[digit.index as usize];
            sums = [reader.load(&entry[0]), reader.load(&entry[1])];
        }
        let (v, r) = (
            l.load(&reader.store(sums[0])),
            l.load(&reader.store(sums[1])),
        );
        self.orient(
            [v, r],
            l.repeat(digit.turn.word()),
            l.repeat(digit.negate.word()),
        )
    }

    /// An entry, turned by ψ and negated where the masks say.
    #[inline(always)]
    pub fn orient(self, [v, r]: Entry<L::V>, turn: L::V, negate: L::V) -> Entry<L::V> {
        let l = self.0;
        let change = self.add(self.plus_conjugate(r), self.times_u2(l.swap(v)));
        let v = self.add(v, l.and(turn, self.plus_conjugate(v)));
        let r = self.add(r, l.and(turn, change));
        [v, self.add(r, l.and(negate, v))]
    }
}
