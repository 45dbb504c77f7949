//! Sums of many multiples. Their working memory is on the stack, and does not grow with their number.

use super::{CHUNK, Gls254, Point, constants::B_INVERSE, digits::Digits, mul::BLANK};
use crate::{Words, params::int};

/// The scalar and the point of each term, by its number.
pub type Terms<'f, 'a> = &'f dyn Fn(usize) -> (&'a Words, &'a Point);

/// The widest digit of the bucket method, whose buckets then take 32 kB.
const MAX_WIDTH: usize = 9;
/// From this many terms, the bucket method takes fewer operations than shared doublings.
const BUCKETS_FROM: usize = 256;
/// The bits of a scalar, and one for the carry of signed digits.
const BITS: usize = 255;

/// Booth's digit of `width` bits at bit `start`: from −2^(width − 1) to 2^(width − 1).
fn signed_digit(k: &Words, start: usize, width: usize) -> isize {
    let carry = start.checked_sub(1).map_or(0, |below| int::bit(k, below));
    let group = (int::window(k, start) << (64 - width)) as i64 >> (64 - width);
    group as isize + carry as isize
}

impl Gls254 {
    /// Straus's method, a chunk at a time.
    fn interleaved(&self, count: usize, terms: Terms, secret: bool) -> Point {
        let f = self.kernels();
        let (mut points, mut tables) = ([Point::IDENTITY; CHUNK], [BLANK; CHUNK]);
        let mut digits: [Digits; CHUNK] = Default::default();
        let mut total = Point::IDENTITY;
        for start in (0..count).step_by(CHUNK) {
            let len = CHUNK.min(count - start);
            for i in 0..len {
                let (k, p) = terms(start + i);
                (digits[i], points[i]) = (Digits::of(k), *p);
            }
            self.tabulate(&points[..len], &mut tables);
            for value in tables[..len].as_flattened_mut().as_flattened_mut() {
                *value = f.mul(value, &B_INVERSE);
            }
            total = f.add(&total, &f.interleave(&tables[..len], &digits, secret));
        }
        total
    }

    /// Pippenger's method.
    fn bucketed_vartime(&self, count: usize, terms: Terms) -> Point {
        let f = self.kernels();
        let additions = |width: usize| BITS.div_ceil(width).saturating_mul(count + (1 << width));
        let width = (1..=MAX_WIDTH).min_by_key(|&width| additions(width));
        let width = width.unwrap_or(MAX_WIDTH);
        let buckets = &mut [Point::IDENTITY; 1 << (MAX_WIDTH - 1)][..1 << (width - 1)];
        let mut total = Point::IDENTITY;
        for start in (0..BITS).step_by(width).rev() {
            for _ in 0..width {
                total = f.add(&total, &total);
            }
            for (k, p) in (0..count).map(terms) {
                let digit = signed_digit(k, start, width);
                if let Some(index) = digit.unsigned_abs().checked_sub(1) {
                    let p = if digit < 0 { &p.neg() } else { p };
                    buckets[index] = f.add(&buckets[index], p);
                }
            }
            let mut running = Point::IDENTITY;
            for bucket in buckets.iter_mut().rev() {
                running = f.add(&running, bucket);
                total = f.add(&total, &running);
                *bucket = Point::IDENTITY;
            }
        }
        total
    }

    /// Σ kP over `count` terms.
    pub fn msm(&self, count: usize, terms: Terms) -> Point {
        self.interleaved(count, terms, true)
    }

    /// Σ kP over `count` terms with public scalars.
    pub fn msm_vartime(&self, count: usize, terms: Terms) -> Point {
        if count < BUCKETS_FROM {
            self.interleaved(count, terms, false)
        } else {
            self.bucketed_vartime(count, terms)
        }
    }
}
