//! Points in (x, s) coordinates, whose addition has no exceptional case (Pornin 2022).
//!
//! Let N be the point of order two. A point P of the odd-order subgroup is represented by P + N, and
//! the sum of two such points is P₁ + P₂ + N. The chord through two of them never meets infinity or N
//! after the shift, so one formula serves addition, doubling and the neutral point, which is N itself.
//!
//! With c the fourth root of b, the point (x, y) is
//!
//! ```text
//! (X : S : Z) = (c : c·(y + (a + 1)x + x²) : x),    (X : S : Z) ~ (λX : λ²S : λZ),
//! ```
//!
//! and infinity is (0 : c : 1). With T = XZ, the negative has S + T in place of S.
//!
//! Tables hold a finite point as an [`Entry`]. A sum of entries is kept *scaled*, as (X, S/c, Z/c):
//! the addition formula then holds with no product by c, on every curve.

use crate::{
    Affine, Group,
    field::{Field, Lanes, Paired, Ring, TwoLanes},
    params::Coefficient,
};

/// The values of a field's two-lane form.
pub type Two<F> = <<F as Paired>::Pair as Ring>::El;

/// (X : S : Z), in each lane of `E`.
#[derive(Clone, Copy)]
pub struct Point<E> {
    pub x: E,
    pub s: E,
    pub z: E,
}

/// A point made ready to be added: with S + T, so that negating is a swap.
#[derive(Clone, Copy)]
pub struct Addend<E> {
    pub point: Point<E>,
    pub st: E,
}

/// A finite point as x and s = y + (a + 1)x + x². The negative has s + x.
pub type Entry<E> = [E; 2];

/// The formulas of a curve over any number of lanes.
#[derive(Clone, Copy)]
pub struct Curve<'a, R> {
    pub f: R,
    pub group: &'a Group,
}

impl<R: Ring> Curve<'_, R> {
    #[inline(always)]
    pub fn neutral(self) -> Point<R::El> {
        Point {
            x: self.f.zero(),
            s: self.f.load(&self.group.c),
            z: self.f.one(),
        }
    }

    #[inline(always)]
    pub fn times_c(self, a: R::El) -> R::El {
        match self.group.b_kind {
            Coefficient::One => a,
            _ => self.f.mul_cold(a, self.f.load(&self.group.c)),
        }
    }

    /// (a + 1)x + x²: what S/c adds to y.
    #[inline(always)]
    pub fn offset(self, x: R::El) -> R::El {
        let f = self.f;
        f.mul_cold(x, f.add(x, f.add(f.load(&self.group.a), f.one())))
    }

    /// The point with the affine coordinates (x, y). It must be finite.
    #[inline(always)]
    pub fn finite(self, x: R::El, y: R::El) -> Point<R::El> {
        let f = self.f;
        Point {
            x: f.load(&self.group.c),
            s: self.times_c(f.add(y, self.offset(x))),
            z: x,
        }
    }

    #[inline(always)]
    pub fn addend(self, p: Point<R::El>) -> Addend<R::El> {
        Addend {
            point: p,
            st: self.f.add(p.s, self.f.mul_cold(p.x, p.z)),
        }
    }

    /// A product of [`add`](Self::add), which only the algorithms with free lanes have in an inner loop.
    #[inline(always)]
    pub fn mul(self, a: R::El, b: R::El) -> R::El {
        if const { R::FREE_LANES } {
            self.f.mul(a, b)
        } else {
            self.f.mul_cold(a, b)
        }
    }

    /// P += Q, in 7M + 2S on a Koblitz curve with a = 0. Each of a ≠ 0 and a ≠ 1 adds 1M, and b ≠ 1
    /// adds 2M.
    #[inline(always)]
    pub fn add(self, p: &mut Point<R::El>, q: &Addend<R::El>) {
        self.add_on::<false>(p, q);
    }

    /// [`add`](Self::add), with no code for other curves if `KOBLITZ` promises such a curve.
    #[inline(always)]
    pub fn add_on<const KOBLITZ: bool>(self, p: &mut Point<R::El>, q: &Addend<R::El>) {
        let Self { f, group } = self;
        f.kernel(
            #[inline(always)]
            move || {
                let t = self.mul(p.x, p.z);
                let xx = f.sqr(self.mul(p.x, q.point.x));
                let z = self.mul(p.z, q.point.z);
                let mut ss = self.mul(p.s, q.point.s);
                let zz = f.sqr(z);
                let mut d = self.mul(f.add(p.s, t), q.st);
                p.x = f.add(d, ss);
                if group.a_kind != Coefficient::Zero {
                    let e = self.times_a_squared::<KOBLITZ>(f.mul_cold(t, f.add(q.point.s, q.st)));
                    (ss, d) = (f.add(ss, e), f.add(d, e));
                }
                p.z = f.add(xx, zz);
                p.s = if const { R::FREE_LANES } {
                    f.dot([zz, xx], [ss, d])
                } else {
                    f.add(f.mul_cold(zz, ss), f.mul_cold(xx, d))
                };
                if !KOBLITZ {
                    (p.z, p.s) = (self.times_c(p.z), self.times_c(p.s));
                }
            },
        );
    }

    /// The product by a², for a ≠ 0.
    #[inline(always)]
    fn times_a_squared<const KOBLITZ: bool>(self, e: R::El) -> R::El {
        match self.group.a_kind {
            Coefficient::Other if !KOBLITZ => {
                self.f.mul_cold(e, self.f.load(&self.group.a_squared))
            }
            _ => e,
        }
    }

    /// Adds an entry to a scaled sum, in 6M + 2S. Each of a ≠ 0 and a ≠ 1 adds 1M.
    #[inline(always)]
    pub fn add_entry(self, p: &mut Point<R::El>, q: &Entry<R::El>) {
        self.add_entry_on::<false>(p, q, |_| {});
    }

    /// [`add_entry`](Self::add_entry), with `KOBLITZ` as in [`add_on`](Self::add_on). It calls
    /// `meanwhile` with 0 to 3, spread between its products.
    #[inline(always)]
    pub fn add_entry_on<const KOBLITZ: bool>(
        self,
        p: &mut Point<R::El>,
        q: &Entry<R::El>,
        meanwhile: impl Fn(usize),
    ) {
        let Self { f, group } = self;
        f.kernel(
            #[inline(always)]
            move || {
                meanwhile(0);
                let z = f.mul(p.z, q[0]);
                let t = f.mul(p.x, p.z);
                meanwhile(1);
                let xx = f.sqr(p.x);
                let mut d = f.mul(f.add(p.s, t), f.add(q[0], q[1]));
                meanwhile(2);
                let zz = f.sqr(z);
                let mut ss = f.mul(p.s, q[1]);
                meanwhile(3);
                p.x = f.add(d, ss);
                p.z = f.add(xx, zz);
                if group.a_kind != Coefficient::Zero {
                    let e = self.times_a_squared::<KOBLITZ>(f.mul(t, q[0]));
                    (ss, d) = (f.add(ss, e), f.add(d, e));
                }
                p.s = f.dot([zz, xx], [ss, d]);
            },
        );
    }

    /// The scaled form of a point.
    #[inline(always)]
    pub fn scale(self, p: Point<R::El>) -> Point<R::El> {
        Point {
            x: self.times_c(p.x),
            s: self.times_c(p.s),
            z: p.z,
        }
    }

    /// The scaled form of an entry.
    #[inline(always)]
    pub fn scale_entry(self, [x, s]: Entry<R::El>) -> Point<R::El> {
        let square = self.f.load(&self.group.c_squared);
        Point {
            x: square,
            s: match self.group.b_kind {
                Coefficient::One => s,
                _ => self.f.mul_cold(s, square),
            },
            z: x,
        }
    }

    /// The point that has this scaled form.
    #[inline(always)]
    pub fn unscale(self, p: Point<R::El>) -> Point<R::El> {
        Point {
            x: p.x,
            s: self.times_c(p.s),
            z: self.times_c(p.z),
        }
    }

    #[inline(always)]
    pub fn select(self, mask: crate::ct::Mask, p: Point<R::El>, q: Point<R::El>) -> Point<R::El> {
        let f = self.f;
        Point {
            x: f.select(mask, p.x, q.x),
            s: f.select(mask, p.s, q.s),
            z: f.select(mask, p.z, q.z),
        }
    }

    /// An entry as a point, on a Koblitz curve.
    #[inline(always)]
    pub fn unit_entry(self, [x, s]: Entry<R::El>) -> Point<R::El> {
        Point {
            x: self.f.one(),
            s,
            z: x,
        }
    }

    /// (x, y), from 1/X. With 0 for that, infinity gives (0, 0).
    #[inline(always)]
    pub fn affine(self, p: &Point<R::El>, inverse: R::El) -> [R::El; 2] {
        let (f, scaled) = (self.f, self.times_c(inverse));
        let x = f.mul_cold(p.z, scaled);
        [
            x,
            f.add(f.mul_cold(f.mul_cold(p.s, inverse), scaled), self.offset(x)),
        ]
    }

    /// Squares each coordinate `count` times: τ to that power, on a Koblitz curve.
    #[inline(always)]
    pub fn frobenius(self, p: &mut Point<R::El>, count: usize) {
        let f = self.f;
        f.kernel(
            #[inline(always)]
            move || {
                let Point {
                    mut x,
                    mut s,
                    mut z,
                } = *p;
                for _ in 0..count {
                    (x, z, s) = (f.sqr(x), f.sqr(z), f.sqr(s));
                }
                *p = Point { x, s, z };
            },
        );
    }
}

impl<L: Lanes> Curve<'_, L> {
    /// P in the chosen lanes, and Q in the others.
    #[inline(always)]
    pub fn choose(self, lanes: L::Choice, p: Point<L::El>, q: Point<L::El>) -> Point<L::El> {
        let f = self.f;
        Point {
            x: f.choose(lanes, p.x, q.x),
            s: f.choose(lanes, p.s, q.s),
            z: f.choose(lanes, p.z, q.z),
        }
    }
}

impl<E: Copy> Addend<E> {
    #[inline(always)]
    pub fn neg(self) -> Self {
        Self {
            point: Point {
                s: self.st,
                ..self.point
            },
            st: self.point.s,
        }
    }
}

impl<'a, F: Paired> Curve<'a, F> {
    #[inline(always)]
    pub fn pair(self) -> Curve<'a, F::Pair> {
        Curve {
            f: self.f.pair(),
            group: self.group,
        }
    }

    #[inline(always)]
    pub fn join(self, [p, q]: [Point<F::El>; 2]) -> Point<Two<F>> {
        let pair = self.f.pair();
        Point {
            x: pair.join([p.x, q.x]),
            s: pair.join([p.s, q.s]),
            z: pair.join([p.z, q.z]),
        }
    }

    #[inline(always)]
    pub fn split(self, p: Point<Two<F>>) -> [Point<F::El>; 2] {
        let pair = self.f.pair();
        let (x, s, z) = (pair.split(p.x), pair.split(p.s), pair.split(p.z));
        [
            Point {
                x: x[0],
                s: s[0],
                z: z[0],
            },
            Point {
                x: x[1],
                s: s[1],
                z: z[1],
            },
        ]
    }

    /// The sum of the two lanes.
    #[inline(always)]
    pub fn sum_lanes(self, p: &Point<Two<F>>) -> Point<F::El> {
        self.f.kernel(
            #[inline(always)]
            move || {
                let (pair, mut sum) = (self.pair(), *p);
                let other = Point {
                    x: pair.f.swap(p.x),
                    s: pair.f.swap(p.s),
                    z: pair.f.swap(p.z),
                };
                pair.add(&mut sum, &pair.addend(other));
                self.split(sum)[0]
            },
        )
    }

    /// P + Q.
    #[inline(always)]
    pub fn sum(self, p: Point<F::El>, q: Point<F::El>) -> Point<F::El> {
        if const { F::FREE_LANES } {
            self.sum_lanes(&self.join([p, q]))
        } else {
            self.f.kernel(
                #[inline(always)]
                move || {
                    let mut sum = p;
                    self.add(&mut sum, &self.addend(q));
                    sum
                },
            )
        }
    }

    /// An entry for each lane, side by side.
    #[inline(always)]
    pub fn join_entries(self, [p, q]: [Entry<F::El>; 2]) -> Entry<Two<F>> {
        let pair = self.f.pair();
        [pair.join([p[0], q[0]]), pair.join([p[1], q[1]])]
    }

    /// The inverses of both lanes, neither of them zero, with one inversion.
    #[inline(always)]
    pub fn invert_lanes(self, a: Two<F>) -> Two<F> {
        let (f, pair) = (self.f, self.f.pair());
        f.kernel(
            #[inline(always)]
            move || {
                let [first, second] = pair.split(a);
                pair.mul_cold(
                    pair.swap(a),
                    pair.join([f.invert(f.mul_cold(first, second)); 2]),
                )
            },
        )
    }
}

impl<F: Field> Curve<'_, F> {
    #[inline(always)]
    pub fn load(self, p: &Affine) -> Point<F::El> {
        self.f.kernel(
            #[inline(always)]
            move || {
                let finite = self.finite(self.f.load(&p.x), self.f.load(&p.y));
                self.select(p.is_infinity(), self.neutral(), finite)
            },
        )
    }

    /// The affine form.
    #[inline(always)]
    pub fn store(self, p: &Point<F::El>) -> Affine {
        let f = self.f;
        f.kernel(
            #[inline(always)]
            move || {
                let [x, y] = self.affine(p, f.invert(p.x));
                Affine {
                    x: f.store(x),
                    y: f.store(y),
                }
            },
        )
    }
}
