//! The back end for any CPU. It uses no tables, so it is constant-time wherever integer
//! multiplication is.

use super::Simd;
use crate::ct::Mask;

/// The token of the portable back end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Portable;

/// A carry-less product from integer products of spaced-out bits.
///
/// With three zeros after each bit, a column can sum 15 terms before its carry reaches the next
/// column that counts. So the top four bits of `a` go apart; being adjacent, they meet each spaced
/// part of `b` without any carry.
#[inline(never)]
fn clmul(a: u64, b: u64) -> [u64; 2] {
    const SPACED: u128 = u128::MAX / 15;
    let part = |word: u64, i: usize| u128::from(word & (SPACED as u64) << (i % 4));
    let (low, top) = (a & u64::MAX >> 4, u128::from(a & !(u64::MAX >> 4)));
    let mut product = 0;
    for column in 0..4 {
        let sum = (0..4).fold(0, |sum, i| {
            sum ^ part(low, i).wrapping_mul(part(b, 4 + column - i))
        });
        product ^= (sum & SPACED << column) ^ top.wrapping_mul(part(b, column));
    }
    [product as u64, (product >> 64) as u64]
}

/// Puts a zero after each bit.
#[inline]
fn spread(half: u32) -> u64 {
    [16, 8, 4, 2, 1].iter().fold(u64::from(half), |x, &gap| {
        (x | x << gap) & (u64::MAX / ((1 << gap) + 1))
    })
}

impl Simd for Portable {
    type V = [u64; 2];
    const LANES: usize = 1;
    const INLINE_WORDS: usize = 0;

    #[inline(never)]
    fn kernel<T>(self, body: impl FnOnce() -> T) -> T {
        body()
    }
    #[inline(always)]
    fn apart<T>(self, body: impl FnOnce() -> T) -> T {
        self.kernel(body)
    }
    #[inline(always)]
    fn splat(self, words: [u64; 2]) -> Self::V {
        words
    }
    #[inline(always)]
    fn read(self, bytes: &[u8]) -> Self::V {
        let words = bytes[..16].as_chunks().0;
        [u64::from_le_bytes(words[0]), u64::from_le_bytes(words[1])]
    }
    #[inline(always)]
    fn words(self, a: Self::V) -> [u64; 2] {
        a
    }
    #[inline(always)]
    fn xor(self, a: Self::V, b: Self::V) -> Self::V {
        [a[0] ^ b[0], a[1] ^ b[1]]
    }
    #[inline(always)]
    fn and(self, a: Self::V, b: Self::V) -> Self::V {
        [a[0] & b[0], a[1] & b[1]]
    }
    #[inline(always)]
    fn eq(self, a: Self::V, b: Self::V) -> Self::V {
        [
            Mask::is_zero(a[0] ^ b[0]).word(),
            Mask::is_zero(a[1] ^ b[1]).word(),
        ]
    }
    #[inline(always)]
    fn shl(self, a: Self::V, count: usize) -> Self::V {
        [a[0] << count, a[1] << count]
    }
    #[inline(always)]
    fn shr(self, a: Self::V, count: usize) -> Self::V {
        [a[0] >> count, a[1] >> count]
    }
    #[inline(always)]
    fn middle(self, low: Self::V, high: Self::V) -> Self::V {
        [low[1], high[0]]
    }
    #[inline(always)]
    fn clmul<const HIGH: bool>(self, a: Self::V, b: Self::V) -> Self::V {
        clmul(a[usize::from(HIGH)], b[usize::from(HIGH)])
    }
    #[inline(always)]
    fn clsqr<const HIGH: bool>(self, a: Self::V) -> Self::V {
        let word = a[usize::from(HIGH)];
        [spread(word as u32), spread((word >> 32) as u32)]
    }
}
