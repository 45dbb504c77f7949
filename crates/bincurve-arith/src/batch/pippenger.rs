//! The sum of many kP for public scalars, by Pippenger's bucket method with signed digits.

use alloc::{vec, vec::Vec};
use core::ops::Range;

use super::buckets::{Aligned, Buckets};
use crate::{
    Affine, Words,
    field::{Paired, TwoLanes},
    point::{Curve, Point},
    scalar::recode::booth,
};

/// Wider windows have more buckets than the cache holds, and digits beyond `i16`.
const WIDEST: usize = 15;

/// The scalars and points of a sum.
pub type Terms<'a, 'b> = &'a mut dyn ExactSizeIterator<Item = (&'b Words, &'b Affine)>;

/// The window with the fewest additions. Each point takes one, but for the first in a bucket, and
/// weighing a bucket takes two.
fn best_width(count: usize, bits: usize) -> usize {
    let cost =
        |width: &usize| (bits + 1).div_ceil(*width) as u64 * (count as u64 + (3 << (width - 2)));
    (4..=WIDEST).min_by_key(cost).unwrap_or(WIDEST)
}

impl<F: Paired> Curve<'_, F> {
    /// 2^`doublings` times `total`, plus j times bucket j of `range`, which it empties.
    fn weigh(
        self,
        mut total: Point<F::El>,
        doublings: usize,
        buckets: &mut Buckets<F>,
        range: Range<usize>,
    ) -> Point<F::El> {
        for _ in 0..doublings {
            total = self.sum(total, total);
        }
        let mut running = self.neutral();
        for bucket in range.clone().rev() {
            let point = buckets.take(bucket);
            if bucket > range.start {
                if let Some(Aligned(point)) = point {
                    let [x, y] = self.f.pair().split(point);
                    running = self.sum(running, self.finite(x, y));
                }
                total = self.sum(total, running);
            }
        }
        total
    }

    /// Below this many points, Straus's method is faster.
    pub(super) fn fewest_in_buckets(self) -> usize {
        if self.group.tau.is_some() { 288 } else { 256 }
    }

    pub(super) fn pippenger(self, terms: Terms) -> Point<F::El> {
        let (f, pair, count) = (self.f, self.f.pair(), terms.len());

        // Compact copies, in the order in which each window reads them. An odd number of cache
        // lines between the windows keeps them out of each other's cache sets.
        let width = best_width(count, self.group.order.bits);
        let (windows, stride) = (
            self.group.order.windows(width),
            count.next_multiple_of(64) + 32,
        );
        let mut digits = vec![0; windows * stride];
        let mut points = Vec::with_capacity(count);
        f.kernel(
            #[inline(always)]
            || {
                for (k, p) in terms
                    .take(count)
                    .filter(|(_, p)| p.is_infinity().bit() == 0)
                {
                    let places = digits[points.len()..].iter_mut().step_by(stride);
                    places
                        .zip(booth(k, width))
                        .for_each(|(place, digit)| *place = digit as i16);
                    points.push(Aligned(pair.join([f.load(&p.x), f.load(&p.y)])));
                }
            },
        );

        // Running sums over all buckets would be serial. So bucket 2^low·r + c is added to row r and
        // to column c, in the same cheap way, and only those few get running sums.
        let (largest, low) = (1 << (width - 1), width / 2);
        let rows = largest + 1..largest + 2 + (largest >> low);
        let columns = rows.end..rows.end + (1 << low);
        let mut buckets = Buckets::new(self, columns.end);
        let (mut sums, mut in_rows, mut in_columns) = (Vec::new(), Vec::new(), Vec::new());
        let mut total = self.neutral();
        for digits in digits.chunks(stride).rev() {
            buckets.add(digits, &points);
            buckets.settle();
            for size in 1..=largest {
                if let Some(sum) = buckets.take(size) {
                    sums.push(sum);
                    in_rows.push((rows.start + (size >> low)) as i16);
                    in_columns.push((columns.start + size % (1 << low)) as i16);
                }
            }
            for places in [&mut in_rows, &mut in_columns] {
                buckets.add(places, &sums);
                places.clear();
            }
            sums.clear();
            buckets.settle();
            total = self.weigh(total, width - low, &mut buckets, rows.clone());
            total = self.weigh(total, low, &mut buckets, columns.clone());
        }
        total
    }
}
