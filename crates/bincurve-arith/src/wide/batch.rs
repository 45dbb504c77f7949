//! Batches, with an item in each lane. Sums are projective and complete, so eight items are enough.

use alloc::{vec, vec::Vec};

use super::{Eight, Points};
use crate::{
    Affine, Words,
    batch::{Bases, Batch, Sink},
    ct::wipe,
    field::{Lanes, Ring, Shape, octet::El},
    inverses::invert_all,
    mul::{Base, Secrecy},
};

/// The items that share an inversion.
const CHUNK: usize = 64;

/// Whether eight lanes can read the tables of a batch. Secret digits need sliced ones.
pub fn reads_tables_of(batch: Batch) -> bool {
    batch.secrecy() == Secrecy::Public
        || !matches!(batch.bases(0), Bases::Same(Base::Table(table)) if !table.sliced)
}

impl<M: Shape> Eight<'_, M> {
    /// How many of the items are faster with a lane each than with all eight.
    pub(super) fn worth_lanes(self, batch: Batch) -> usize {
        let climbs =
            self.group.tau.is_none() && !matches!(batch.bases(0), Bases::Same(Base::Table(_)));
        let fewest = match (climbs, M::WORDS) {
            (true, ..=5) => 4,
            (false, ..=5) if batch.columns() == 1 => 5,
            (_, ..=5) | (true, _) => 6,
            (false, _) => 7,
        } + usize::from(climbs && self.has_slow_ladder());
        match batch.len() % 8 {
            rest if rest < fewest => batch.len() - rest,
            _ => batch.len(),
        }
    }

    /// Inverts every lane of every value. None is zero.
    #[inline(always)]
    fn invert_each(self, values: &mut [El<M>]) {
        let (f, mut scratch) = (self.f, values.to_vec());
        invert_all(
            values,
            &mut scratch,
            |a, b| f.mul_cold(*a, *b),
            |a| f.invert(a),
        );
        wipe(&mut scratch, f.zero());
    }

    /// Appends each kP, for as many groups of eight as `count` says.
    #[inline(always)]
    fn products<'k>(
        self,
        count: usize,
        scalar: &dyn Fn(usize) -> &'k Words,
        point: &dyn Fn(usize) -> &'k Affine,
    ) -> Vec<Points<M>> {
        let f = self.f;
        f.apart(
            #[inline(always)]
            move || {
                let (mut points, mut inverses) =
                    (Vec::with_capacity(count), Vec::with_capacity(count));
                for i in 0..count {
                    let x = f.gather(|lane| &point(8 * i + lane).x);
                    points.push([x, f.gather(|lane| &point(8 * i + lane).y)]);
                    inverses.push(f.add(f.sqr_n(&x, 2), x));
                }
                if self.group.tau.is_some() {
                    self.invert_each(&mut inverses);
                }
                let mut products = Vec::with_capacity(count);
                for (i, (p, inverse)) in points.iter().zip(&inverses).enumerate() {
                    let ks = core::array::from_fn(|lane| scalar(8 * i + lane));
                    products.push(match &self.group.tau {
                        Some(tau) => self.koblitz_each(tau, ks, p, inverse),
                        None => self.ladder_each(ks, p),
                    });
                }
                products
            },
        )
    }

    /// P += Q, as the even lanes and then the odd ones. It is rare, and so has no code of its own.
    #[inline(always)]
    fn add_all(self, p: &mut Points<M>, q: &Points<M>) {
        let partners = self.f.numbers() ^ self.f.simd.all(1);
        let mut odd = self.pick(partners, p);
        self.add_even(&mut odd, &self.pick(partners, q));
        self.add_even(p, q);
        *p = self.with(p, 0xaa, &self.pick(partners, &odd));
    }

    /// Gives `sink` the first `count` lanes.
    #[inline(always)]
    fn finish(self, sums: &[Points<M>], count: usize, sink: &mut Sink) {
        let f = self.f;
        // Infinity takes part as 1, so that it does not spoil the others.
        let (mut inverses, mut finite) =
            (Vec::with_capacity(sums.len()), [f.simd.all(0); CHUNK / 8]);
        for (sum, finite) in sums.iter().zip(&mut finite) {
            *finite = !f.is_zero(sum.x);
            inverses.push(f.choose(*finite, sum.x, f.one()));
        }
        self.invert_each(&mut inverses);
        for (i, sum) in sums.iter().enumerate() {
            let (inverse, lanes) = (f.keep(finite[i], inverses[i]), 0..(count - 8 * i).min(8));
            let [x, y] = match sink {
                Sink::Abscissas(_) => [self.times_c(f.mul_cold(sum.z, inverse)); 2],
                Sink::Points(_) => self.affine(sum, inverse),
            };
            for lane in lanes {
                let x = f.store(&x, lane);
                match sink {
                    Sink::Abscissas(out) => out(&x),
                    Sink::Points(out) => out(&Affine {
                        x,
                        y: f.store(&y, lane),
                    }),
                }
            }
        }
        wipe(&mut inverses, f.zero());
    }

    /// Puts the results in the lanes of `sums`. Spare lanes repeat the last.
    #[inline(always)]
    fn side_by_side(self, batch: Batch, sums: &mut [Points<M>]) {
        let (last, count) = (batch.len() - 1, sums.len());
        for column in 0..batch.columns() {
            let (bases, scalar) = (batch.bases(column), |i: usize| {
                batch.scalar(column, i.min(last))
            });
            if let Bases::Same(Base::Table(table)) = bases {
                self.add_products(sums, column == 0, &scalar, table.for_many());
                continue;
            }
            let point = |i: usize| match bases.get(i.min(last)) {
                Base::Point(p) => p,
                Base::Table(_) => unreachable!("a table serves a whole column"),
            };
            let mut products = self.products(count, &scalar, &point);
            for (sum, product) in sums.iter_mut().zip(&mut products) {
                if column > 0 {
                    self.add_all(product, &self.unscale(*sum));
                }
                *sum = self.scale(*product);
            }
            wipe(&mut products, self.neutral());
        }
        for sum in sums {
            *sum = self.unscale(*sum);
        }
    }

    /// Puts the results of at most eight items in the lanes of `sum`, one after another.
    #[inline(always)]
    fn in_turn(self, batch: Batch, sum: &mut Points<M>) {
        let mut one = self.neutral();
        for i in 0..batch.len() {
            match batch {
                Batch::Secret(..) => self.product_first(&mut one, batch.term(0, i)),
                Batch::Public(..) => self.sum_first(&mut one, [batch.term(1, i), batch.term(0, i)]),
            }
            *sum = self.with(sum, 1 << i, &self.pick(self.f.simd.all(0), &one));
        }
    }

    /// Does a batch, whose first `in_lanes` items get a lane each.
    pub(super) fn batch_in_lanes(self, batch: Batch, in_lanes: usize, sink: &mut Sink) {
        let f = self.f;
        for start in (0..batch.len()).step_by(CHUNK) {
            let end = batch.len().min(start + CHUNK);
            let middle = in_lanes.min(end);
            let mut sums = f.apart(
                #[inline(always)]
                || vec![self.neutral(); (end - start).div_ceil(8)],
            );
            let (many, rest) = sums.split_at_mut((middle - start).div_ceil(8));
            if !many.is_empty() {
                f.apart(
                    #[inline(always)]
                    || self.side_by_side(batch.part(start..middle), many),
                );
            }
            if let [sum] = rest {
                f.apart(
                    #[inline(always)]
                    || self.in_turn(batch.part(middle..end), sum),
                );
            }
            f.apart(
                #[inline(always)]
                || {
                    self.finish(&sums, end - start, sink);
                    wipe(&mut sums, self.neutral());
                },
            );
        }
    }
}
