//! Multiplications in eight lanes, on the back end `avx512`.
//!
//! One multiplication spreads its digits over the lanes and then sums them, which leaves the result in
//! lane 0. Its steps are separate calls that work on one point in place, which keeps the stack
//! shallow and so quick to wipe. A batch has an item in each lane. Whatever gains nothing here goes to the two-lane code.

mod base;
#[cfg(feature = "alloc")]
mod batch;
#[cfg(feature = "alloc")]
mod digits;
mod koblitz;
mod ladder;

#[cfg(feature = "alloc")]
use crate::batch::{Batch, Sink, Terms};
use crate::{
    Affine, Group, Words,
    cpu::{Avx512, Backend},
    ct::Mask,
    engine::{Engine, Term},
    field::{
        Ring, Shape,
        octet::{El, Octet},
        with_shape,
    },
    mul::Base,
    params::Tier,
    point::{Addend, Curve, Point},
    words,
};

/// The formulas of a curve in eight lanes.
type Eight<'a, M> = Curve<'a, Octet<M>>;
/// A point in each lane.
type Points<M> = Point<El<M>>;

impl Group {
    /// Whether the field has code in eight lanes. Of the general tier only the smallest size has,
    /// which keeps the build short and lets the tests try every scalar of tiny curves.
    fn has_eight_lanes(&self) -> bool {
        self.field.tier == Tier::Tuned || self.field.words() == 2
    }

    /// Whether single multiplications run in eight lanes, and so want sliced tables.
    #[inline]
    pub(crate) fn is_sliced(&self, backend: Backend) -> bool {
        backend.avx512().is_some() && self.tables.is_some_and(|tables| !tables.sliced.is_empty())
    }
}

/// Calls `body` with the code for this group. `narrow` is its code in two lanes.
pub fn visit(simd: Avx512, group: &Group, narrow: &dyn Engine, body: &mut dyn FnMut(&dyn Engine)) {
    if !group.has_eight_lanes() {
        return body(narrow);
    }
    let sliced = group.is_sliced(Backend::Avx512(simd));
    with_shape!(simd, &group.field, [2 1], |f| {
        let f = Octet { simd: f.simd, shape: f.shape };
        body(&Wide { curve: Curve { f, group }, narrow, sliced })
    })
}

struct Wide<'a, M> {
    curve: Eight<'a, M>,
    narrow: &'a dyn Engine,
    sliced: bool,
}

impl<M: Shape> Wide<'_, M> {
    /// Whether the sum of these terms is better left to the two-lane code.
    #[inline]
    fn is_narrow(&self, terms: &[Term]) -> bool {
        let has_point = terms.iter().any(|(_, base)| matches!(base, Base::Point(_)));
        !self.sliced || has_point && self.curve.has_slow_ladder() && !terms.iter().any(is_sliced)
    }
}

fn is_sliced((_, base): &Term) -> bool {
    matches!(base, Base::Table(table) if table.sliced)
}

impl<M: Shape> Engine for Wide<'_, M> {
    fn add(&self, p: &Affine, q: &Affine) -> Affine {
        self.narrow.add(p, q)
    }

    fn mul(&self, term: Term) -> Affine {
        if self.is_narrow(&[term]) {
            return self.narrow.mul(term);
        }
        let curve = self.curve;
        curve.with_point(|p| {
            curve.product_first(p, term);
            curve.store_first(p)
        })
    }

    fn mul_x(&self, term @ (k, base): Term) -> Words {
        if self.is_narrow(&[term]) {
            return self.narrow.mul_x(term);
        }
        let curve = self.curve;
        curve.with_point(|p| {
            match base {
                Base::Point(q) if curve.group.tau.is_none() => curve.ladder_x_first(p, k, &q.x),
                _ => curve.product_first(p, term),
            }
            curve.abscissa_first(p)
        })
    }

    fn mul_add_vartime(&self, terms: [Term; 2]) -> Affine {
        // The two-lane ladder skips the leading zeros of a public scalar.
        let is_short = |(k, base): &Term| {
            let group = self.curve.group;
            matches!(base, Base::Point(_))
                && group.tau.is_none()
                && 3 * words::bit_length_vartime(k) < 2 * group.order.bits
        };
        if self.is_narrow(&terms) || terms.iter().any(is_short) && !terms.iter().any(is_sliced) {
            return self.narrow.mul_add_vartime(terms);
        }
        let curve = self.curve;
        curve.with_point(|p| {
            curve.sum_first(p, terms);
            curve.store_first(p)
        })
    }

    fn mul_add_x_vartime(&self, terms: [Term; 2]) -> [Words; 2] {
        if self.is_narrow(&terms) {
            return self.narrow.mul_add_x_vartime(terms);
        }
        let (curve, f) = (self.curve, self.curve.f);
        curve.with_point(|p| {
            curve.sum_first(p, terms);
            f.apart(
                #[inline(always)]
                || [f.store(&curve.half().times_c(p.z), 0), f.store(&p.x, 0)],
            )
        })
    }

    fn is_on_curve(&self, p: &Affine) -> Mask {
        self.narrow.is_on_curve(p)
    }

    fn has_order_n(&self, x: &Words) -> Mask {
        self.narrow.has_order_n(x)
    }

    #[cfg(feature = "alloc")]
    fn batch(&self, batch: Batch, sink: &mut Sink) {
        if batch.len() == 0 || !batch::reads_tables_of(batch) {
            return self.narrow.batch(batch, sink);
        }
        let in_lanes = self.curve.worth_lanes(batch);
        // Its items are all of one kind.
        let first = [0, batch.columns() - 1].map(|column| batch.term(column, 0));
        if batch.len() == 1 {
            batch.one_by_one(self, sink);
        } else if !self.is_narrow(&first) {
            self.curve.batch_in_lanes(batch, in_lanes, sink);
        } else {
            self.curve
                .batch_in_lanes(batch.part(0..in_lanes), in_lanes, sink);
            self.narrow.batch(batch.part(in_lanes..batch.len()), sink);
        }
    }

    #[cfg(feature = "alloc")]
    fn msm_vartime(&self, terms: Terms) -> Affine {
        self.narrow.msm_vartime(terms)
    }
}

impl<'a, M: Shape> Eight<'a, M> {
    /// Whether one kP takes the ladder, on a CPU where that of two lanes is the faster. Tiny curves
    /// keep this one, so that the tests reach it everywhere.
    #[inline]
    fn has_slow_ladder(self) -> bool {
        M::TUNED && self.group.tau.is_none() && self.f.simd.runs_in_halves()
    }

    /// The formulas for the even lanes.
    #[inline(always)]
    fn half(self) -> Curve<'a, Octet<M, true>> {
        Curve {
            f: self.f.half(),
            group: self.group,
        }
    }

    /// The lanes of `p` at these places.
    #[inline(always)]
    fn pick(self, places: crate::cpu::Zmm, p: &Points<M>) -> Points<M> {
        let f = self.f;
        Point {
            x: f.pick(places, p.x),
            s: f.pick(places, p.s),
            z: f.pick(places, p.z),
        }
    }

    /// P, but Q in the public set of `lanes`.
    #[inline(always)]
    fn with(self, p: &Points<M>, lanes: u8, q: &Points<M>) -> Points<M> {
        let f = self.f;
        Point {
            x: f.with(p.x, lanes, q.x),
            s: f.with(p.s, lanes, q.s),
            z: f.with(p.z, lanes, q.z),
        }
    }

    /// P += Q in the even lanes.
    #[inline(always)]
    fn add_even(self, p: &mut Points<M>, q: &Points<M>) {
        let (f, half) = (self.f, self.half());
        f.apart(
            #[inline(always)]
            move || {
                let st = f.add(q.s, half.mul(q.x, q.z));
                half.add(p, &Addend { point: *q, st });
            },
        );
    }

    /// Runs `steps` on a point of its own.
    #[inline(always)]
    fn with_point<T>(self, steps: impl FnOnce(&mut Points<M>) -> T) -> T {
        self.f.apart(
            #[inline(always)]
            move || steps(&mut self.neutral()),
        )
    }

    /// Puts kP in lane 0.
    #[inline(never)]
    fn product_first(self, out: &mut Points<M>, (k, base): Term) {
        match (base, &self.group.tau) {
            (Base::Table(table), _) => self.tables_first(out, false, &[(k, table)]),
            (Base::Point(p), Some(tau)) => self.koblitz_first(out, tau, k, p),
            (Base::Point(p), None) => self.whole_ladder_first(out, k, p),
        }
    }

    /// Puts uP + vQ in lane 0.
    #[inline(never)]
    fn sum_first(self, out: &mut Points<M>, [(u, p), (v, q)]: [Term; 2]) {
        if let (Base::Table(p), Base::Table(q)) = (p, q) {
            return self.tables_first(out, false, &[(u, p), (v, q)]);
        }
        self.product_first(out, (v, q));
        match p {
            Base::Table(p) => self.tables_first(out, true, &[(u, p)]),
            Base::Point(_) => self.with_point(|other| {
                self.product_first(other, (u, p));
                self.add_even(out, other);
            }),
        }
    }

    /// Replaces lane 0 by the sum of τ^(j·`stride`) of each lane j.
    #[inline(always)]
    fn sum_eight(self, p: &mut Points<M>, stride: usize) {
        let f = self.f;
        f.apart(
            #[inline(always)]
            move || {
                for level in 0..3 {
                    let (gap, count) = (f.simd.all(1 << level), stride << level);
                    let mut q = self.pick(f.numbers() | gap, p);
                    if stride > 0 {
                        // A matrix maps eight lanes, so the coordinates share it.
                        let places = f.simd.lanes([0, 8, 2, 10, 4, 12, 6, 14]);
                        let both = f.pick_of_two(places, q.x, q.z);
                        let both = if level == 0 {
                            q.s = f.sqr_n(&q.s, count);
                            f.sqr_n(&both, count)
                        } else {
                            let places = f.simd.lanes([0, 1, 8, 3, 4, 5, 12, 7]);
                            let all = f.sqr_n(&f.pick_of_two(places, both, q.s), count);
                            q.s = f.pick(f.numbers() | f.simd.all(2), all);
                            all
                        };
                        (q.x, q.z) = (both, f.pick(f.numbers() | f.simd.all(1), both));
                    }
                    self.add_even(p, &q);
                }
            },
        );
    }

    /// The abscissa of lane 0.
    #[inline(always)]
    fn abscissa_first(self, p: &Points<M>) -> Words {
        let (f, half) = (self.f, self.half());
        f.apart(
            #[inline(always)]
            move || f.store(&half.f.mul_cold(half.times_c(p.z), f.invert_first(&p.x)), 0),
        )
    }

    /// The affine form of lane 0.
    #[inline(always)]
    fn store_first(self, p: &Points<M>) -> Affine {
        let f = self.f;
        f.apart(
            #[inline(always)]
            move || {
                let [x, y] = self.half().affine(p, f.invert_first(&p.x));
                Affine {
                    x: f.store(&x, 0),
                    y: f.store(&y, 0),
                }
            },
        )
    }
}
