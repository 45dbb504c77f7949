//! The sum of many kP for public scalars, by Pippenger's bucket method with signed digits.

use alloc::{vec, vec::Vec};
use core::ops::Range;

use super::buckets::Buckets;
use crate::{
    Affine, Words,
    ct::Mask,
    field::Paired,
    mul::Secrecy,
    point::{Curve, Point},
    scalar::recode::booth,
};

/// Below this many points, separate multiplications are faster.
const FEWEST: usize = 64;
/// Wider windows have more buckets than the cache holds.
const WIDEST: usize = 16;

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
                if let Some([x, y]) = point {
                    running = self.sum(running, self.finite(x, y));
                }
                total = self.sum(total, running);
            }
        }
        total
    }

    pub fn pippenger(self, ks: &[Words], ps: &[Affine]) -> Point<F::El> {
        let (f, count) = (self.f, ks.len());
        if count < FEWEST {
            let products = ks
                .iter()
                .zip(ps)
                .map(|(k, p)| self.product(k, Some(p), Secrecy::Public));
            return products.fold(self.neutral(), |total, product| self.sum(total, product));
        }

        // Compact copies, in the order in which each window reads them.
        let width = best_width(count, self.group.order.bits);
        let windows = (self.group.order.bits + 1).div_ceil(width);
        let mut digits = vec![0; windows * count];
        let mut points = Vec::with_capacity(count);
        for (i, (k, p)) in ks.iter().zip(ps).enumerate() {
            points.push([f.load(&p.x), f.load(&p.y)]);
            if p.is_infinity().bit() == 0 {
                for window in 0..windows {
                    digits[window * count + i] = booth(k, width, window) as i32;
                }
            }
        }

        // Running sums over all buckets would be serial. So bucket 2^low·r + c is added to row r and
        // to column c, in the same cheap way, and only those few get running sums.
        let (largest, low) = (1 << (width - 1), width / 2);
        let rows = largest + 1..largest + 2 + (largest >> low);
        let columns = rows.end..rows.end + (1 << low);
        let mut buckets = Buckets::new(self, columns.end);
        let mut total = self.neutral();
        for digits in digits.chunks(count).rev() {
            f.kernel(
                #[inline(always)]
                || {
                    for (&digit, &[x, y]) in digits.iter().zip(&points) {
                        if digit != 0 {
                            let turn = f.select(Mask::from_bit((digit >> 31) as u64), x, f.zero());
                            buckets.add(digit.unsigned_abs() as usize, [x, f.add(y, turn)]);
                        }
                    }
                    buckets.settle();
                    for size in 1..=largest {
                        if let Some(point) = buckets.take(size) {
                            buckets.add(rows.start + (size >> low), point);
                            buckets.add(columns.start + size % (1 << low), point);
                        }
                    }
                    buckets.settle();
                },
            );
            total = self.weigh(total, width - low, &mut buckets, rows.clone());
            total = self.weigh(total, low, &mut buckets, columns.clone());
        }
        total
    }
}
