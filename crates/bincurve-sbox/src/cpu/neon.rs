//! The vectors of 64-bit Arm.

use core::arch::aarch64::*;

use super::{Vector, intrinsics};

#[derive(Clone, Copy)]
pub(super) struct Neon(uint8x16_t);

#[rustfmt::skip]
impl Neon {
    intrinsics! {
        fn of32(words: uint32x4_t) -> Self { Self(vreinterpretq_u8_u32(words)) }
        fn of64(words: uint64x2_t) -> Self { Self(vreinterpretq_u8_u64(words)) }
        fn as32(self) -> uint32x4_t { vreinterpretq_u32_u8(self.0) }
        fn as64(self) -> uint64x2_t { vreinterpretq_u64_u8(self.0) }
    }
}

#[rustfmt::skip]
impl Vector for Neon {
    const BYTES: usize = 16;

    intrinsics! {
        fn load(bytes: &[u8]) -> Self { Self(vld1q_u8(bytes[..16].as_ptr())) }
        fn store(self, bytes: &mut [u8]) { vst1q_u8(bytes[..16].as_mut_ptr(), self.0) }
        fn lanes(bytes: &[u8; 16]) -> Self { Self::load(bytes) }
        fn splat(word: u64) -> Self { Self::of64(vdupq_n_u64(word)) }
        fn xor(self, other: Self) -> Self { Self(veorq_u8(self.0, other.0)) }
        fn and(self, other: Self) -> Self { Self(vandq_u8(self.0, other.0)) }
        fn add8(self, other: Self) -> Self { Self(vaddq_u8(self.0, other.0)) }
        fn add32(self, other: Self) -> Self { Self::of32(vaddq_u32(self.as32(), other.as32())) }
        fn add64(self, other: Self) -> Self { Self::of64(vaddq_u64(self.as64(), other.as64())) }
        fn shl32(self, count: u32) -> Self { Self::of32(vshlq_u32(self.as32(), vdupq_n_s32(count as i32))) }
        fn shr32(self, count: u32) -> Self { Self::of32(vshlq_u32(self.as32(), vdupq_n_s32(-(count as i32)))) }
        fn shuffle(self, indices: Self) -> Self { Self(vqtbl1q_u8(self.0, indices.0)) }
        fn select(self, clear: Self, set: Self) -> Self {
            Self(vbslq_u8(vcltzq_s8(vreinterpretq_s8_u8(self.0)), set.0, clear.0))
        }
        fn zip32(self, other: Self) -> [Self; 2] {
            let (a, b) = (self.as32(), other.as32());
            [Self::of32(vzip1q_u32(a, b)), Self::of32(vzip2q_u32(a, b))]
        }
    }
}
