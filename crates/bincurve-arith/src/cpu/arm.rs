//! The PMULL back end of 64-bit Arm.

use core::arch::{aarch64::*, asm};

use super::{Simd, features::has};

/// Proof of PMULL.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pmull(());

impl Pmull {
    /// The token, if this CPU has the instructions.
    pub fn detect() -> Option<Self> {
        has::pmull().then_some(Self(()))
    }
}

#[target_feature(enable = "neon,aes")]
#[inline(never)]
fn with_pmull<T>(body: impl FnOnce() -> T) -> T {
    body()
}

/// Evaluates intrinsics inside a method of the token.
macro_rules! proven {
    ($intrinsics:expr) => {
        // SAFETY: `self` exists, so detection found these instructions. The only pointers are to
        // 16 bytes that the method holds, and the loads need no further alignment.
        unsafe { $intrinsics }
    };
}

impl Simd for Pmull {
    type V = uint64x2_t;
    const LANES: usize = 1;
    const INLINE_WORDS: usize = 4;

    #[inline(always)]
    fn kernel<T>(self, body: impl FnOnce() -> T) -> T {
        proven!(with_pmull(body))
    }
    #[inline(always)]
    fn splat(self, words: [u64; 2]) -> Self::V {
        proven!(vld1q_u64(words.as_ptr()))
    }
    #[inline(always)]
    fn read(self, bytes: &[u8]) -> Self::V {
        proven!(vreinterpretq_u64_u8(vld1q_u8(bytes[..16].as_ptr())))
    }
    #[inline(always)]
    fn words(self, a: Self::V) -> [u64; 2] {
        proven!([vgetq_lane_u64::<0>(a), vgetq_lane_u64::<1>(a)])
    }
    #[inline(always)]
    fn xor(self, a: Self::V, b: Self::V) -> Self::V {
        proven!(veorq_u64(a, b))
    }
    #[inline(always)]
    fn and(self, a: Self::V, b: Self::V) -> Self::V {
        proven!(vandq_u64(a, b))
    }
    #[inline(always)]
    fn eq(self, a: Self::V, b: Self::V) -> Self::V {
        let mut mask = proven!(vceqq_u64(a, b));
        // SAFETY: the template holds no instruction. It hides from the optimiser that this is a mask.
        unsafe {
            asm!("/* {0:v} */", inout(vreg) mask, options(pure, nomem, nostack, preserves_flags))
        };
        mask
    }
    #[inline(always)]
    fn shl(self, a: Self::V, count: usize) -> Self::V {
        proven!(vshlq_u64(a, vdupq_n_s64(count as i64)))
    }
    #[inline(always)]
    fn shr(self, a: Self::V, count: usize) -> Self::V {
        proven!(vshlq_u64(a, vdupq_n_s64(-(count as i64))))
    }
    #[inline(always)]
    fn middle(self, low: Self::V, high: Self::V) -> Self::V {
        proven!(vextq_u64::<1>(low, high))
    }
    #[inline(always)]
    fn clmul<const HIGH: bool>(self, a: Self::V, b: Self::V) -> Self::V {
        proven!(vreinterpretq_u64_p128(if HIGH {
            vmull_high_p64(vreinterpretq_p64_u64(a), vreinterpretq_p64_u64(b))
        } else {
            vmull_p64(vgetq_lane_u64::<0>(a), vgetq_lane_u64::<0>(b))
        }))
    }
}
