//! Many multiplications at once, in affine coordinates with shared inversions (Montgomery 1987).

mod affine;
mod buckets;
mod job;
mod lockstep;
mod pippenger;
mod straus;

use alloc::vec::Vec;

pub use job::{Bases, Batch, Sink};
use lockstep::Memory;
pub use pippenger::Terms;

use crate::{
    Affine, Words,
    ct::wipe,
    field::Paired,
    inverses::invert_all,
    mul::{Base, Secrecy},
    point::{Curve, Point},
};

/// The scalars and finite points of a batch.
pub type Products<'a, 'b> = &'a mut dyn ExactSizeIterator<Item = (Words, &'b Affine)>;

impl<F: Paired> Curve<'_, F> {
    /// The sum of all kP, for public scalars.
    pub fn sum_of_products(self, terms: Terms) -> Point<F::El> {
        if terms.len() >= self.fewest_in_buckets() {
            self.pippenger(terms)
        } else if terms.len() >= self.fewest_sharing_doublings() && self.group.order.bits > 7 {
            self.straus(terms)
        } else {
            let products = terms.map(|(k, p)| self.product(k, Base::Point(p), Secrecy::Public));
            products.fold(self.neutral(), |total, product| self.sum(total, product))
        }
    }

    /// Gives `sink` the points, with one inversion.
    #[inline(always)]
    fn finish(self, points: &[Point<F::El>], sink: &mut Sink) {
        let f = self.f;
        f.kernel(
            #[inline(always)]
            move || {
                // Infinity takes part as 1, so that it does not spoil the others.
                let mut inverses = Vec::with_capacity(points.len());
                for p in points {
                    inverses.push(f.select(f.is_zero(p.x), f.one(), p.x));
                }
                let mut scratch = inverses.clone();
                let alone = matches!(sink, Sink::Abscissas(_));
                invert_all(
                    &mut inverses,
                    &mut scratch,
                    |a, b| f.mul_cold(*a, *b),
                    |a| {
                        let inverse = f.invert(*a);
                        if alone {
                            self.times_c(inverse)
                        } else {
                            inverse
                        }
                    },
                );
                for (p, &inverse) in points.iter().zip(&inverses) {
                    let inverse = f.select(f.is_zero(p.x), f.zero(), inverse);
                    match sink {
                        Sink::Abscissas(out) => out(&f.store(f.mul_cold(p.z, inverse))),
                        Sink::Points(out) => {
                            let [x, y] = self.affine(p, inverse);
                            out(&Affine {
                                x: f.store(x),
                                y: f.store(y),
                            });
                        }
                    }
                }
                wipe(&mut inverses, f.zero());
                wipe(&mut scratch, f.zero());
            },
        );
    }

    pub fn run_batch(self, batch: Batch, sink: &mut Sink) {
        // Chunks are equal, and as small as the cost of their inversions allows: they reuse one
        // memory, because touching fresh pages would cost a tenth of the time.
        let fewest = self.fewest_in_lockstep(batch.secrecy());
        let chunks = batch.len().div_ceil(4 * fewest.unwrap_or(64)).max(1);
        let size = batch.len().div_ceil(chunks).next_multiple_of(2).max(2);
        let (mut memory, mut sums) = (Memory::default(), Vec::with_capacity(size));
        for start in (0..batch.len()).step_by(size) {
            let chunk = batch.part(start..batch.len().min(start + size));
            let (count, secrecy) = (chunk.len(), chunk.secrecy());
            let product = |column, i| {
                let (k, base) = chunk.term(column, i);
                self.product(k, base, secrecy)
            };
            match chunk.bases(0) {
                Bases::Each(points) if fewest.is_some_and(|fewest| count >= fewest) => {
                    let mut terms = (0..count).map(|i| (*chunk.scalar(0, i), points[i]));
                    self.lockstep(&mut terms, &mut memory, &mut sums);
                }
                _ => sums.extend((0..count).map(|i| product(0, i))),
            }
            for column in 1..chunk.columns() {
                for (i, sum) in sums[..count].iter_mut().enumerate() {
                    *sum = self.sum(*sum, product(column, i));
                }
            }
            self.finish(&sums[..count], sink);
            wipe(&mut sums, self.neutral());
            sums.clear();
        }
    }
}
