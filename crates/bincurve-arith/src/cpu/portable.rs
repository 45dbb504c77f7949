//! The back end for any CPU. It uses no tables, so it is constant-time wherever integer
//! multiplication is.

use super::{Simd, limb};
use crate::ct::Mask;

/// The token of the portable back end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Portable;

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
        limb::word_product(a[usize::from(HIGH)], b[usize::from(HIGH)])
    }
    #[inline(always)]
    fn clsqr<const HIGH: bool>(self, a: Self::V) -> Self::V {
        let word = a[usize::from(HIGH)];
        [limb::square(word as u32), limb::square((word >> 32) as u32)]
    }
}
