//! The vectors of SSE4.1 and AVX2.

use core::arch::x86_64::*;

use super::{Vector, intrinsics};

#[derive(Clone, Copy)]
pub(super) struct Xmm(pub __m128i);

#[derive(Clone, Copy)]
pub(super) struct Ymm(__m256i);

#[rustfmt::skip]
impl Vector for Xmm {
    const BYTES: usize = 16;

    intrinsics! {
        fn load(bytes: &[u8]) -> Self { Self(_mm_loadu_si128(bytes[..16].as_ptr().cast())) }
        fn store(self, bytes: &mut [u8]) { _mm_storeu_si128(bytes[..16].as_mut_ptr().cast(), self.0) }
        fn lanes(bytes: &[u8; 16]) -> Self { Self::load(bytes) }
        fn splat(word: u64) -> Self { Self(_mm_set1_epi64x(word as i64)) }
        fn xor(self, other: Self) -> Self { Self(_mm_xor_si128(self.0, other.0)) }
        fn and(self, other: Self) -> Self { Self(_mm_and_si128(self.0, other.0)) }
        fn add8(self, other: Self) -> Self { Self(_mm_add_epi8(self.0, other.0)) }
        fn add32(self, other: Self) -> Self { Self(_mm_add_epi32(self.0, other.0)) }
        fn add64(self, other: Self) -> Self { Self(_mm_add_epi64(self.0, other.0)) }
        fn shl32(self, count: u32) -> Self { Self(_mm_sll_epi32(self.0, _mm_cvtsi32_si128(count as i32))) }
        fn shr32(self, count: u32) -> Self { Self(_mm_srl_epi32(self.0, _mm_cvtsi32_si128(count as i32))) }
        fn shuffle(self, indices: Self) -> Self { Self(_mm_shuffle_epi8(self.0, indices.0)) }
        fn select(self, clear: Self, set: Self) -> Self { Self(_mm_blendv_epi8(clear.0, set.0, self.0)) }
        fn zip32(self, other: Self) -> [Self; 2] {
            [Self(_mm_unpacklo_epi32(self.0, other.0)), Self(_mm_unpackhi_epi32(self.0, other.0))]
        }
        fn pin(self) -> Self {
            let mut x = self.0;
            core::arch::asm!("/* {0} */", inout(xmm_reg) x, options(pure, nomem, nostack, preserves_flags));
            Self(x)
        }
    }
}

#[rustfmt::skip]
impl Vector for Ymm {
    const BYTES: usize = 32;

    intrinsics! {
        fn load(bytes: &[u8]) -> Self { Self(_mm256_loadu_si256(bytes[..32].as_ptr().cast())) }
        fn store(self, bytes: &mut [u8]) { _mm256_storeu_si256(bytes[..32].as_mut_ptr().cast(), self.0) }
        fn lanes(bytes: &[u8; 16]) -> Self { Self(_mm256_broadcastsi128_si256(Xmm::load(bytes).0)) }
        fn splat(word: u64) -> Self { Self(_mm256_set1_epi64x(word as i64)) }
        fn xor(self, other: Self) -> Self { Self(_mm256_xor_si256(self.0, other.0)) }
        fn and(self, other: Self) -> Self { Self(_mm256_and_si256(self.0, other.0)) }
        fn add8(self, other: Self) -> Self { Self(_mm256_add_epi8(self.0, other.0)) }
        fn add32(self, other: Self) -> Self { Self(_mm256_add_epi32(self.0, other.0)) }
        fn add64(self, other: Self) -> Self { Self(_mm256_add_epi64(self.0, other.0)) }
        fn shl32(self, count: u32) -> Self { Self(_mm256_sll_epi32(self.0, _mm_cvtsi32_si128(count as i32))) }
        fn shr32(self, count: u32) -> Self { Self(_mm256_srl_epi32(self.0, _mm_cvtsi32_si128(count as i32))) }
        fn shuffle(self, indices: Self) -> Self { Self(_mm256_shuffle_epi8(self.0, indices.0)) }
        fn select(self, clear: Self, set: Self) -> Self { Self(_mm256_blendv_epi8(clear.0, set.0, self.0)) }
        fn zip32(self, other: Self) -> [Self; 2] {
            [Self(_mm256_unpacklo_epi32(self.0, other.0)), Self(_mm256_unpackhi_epi32(self.0, other.0))]
        }
        fn transpose(registers: &mut [Self]) {
            let [low, high] = registers[0].zip32(registers[1]);
            let order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
            registers[0] = Self(_mm256_permutevar8x32_epi32(low.0, order));
            registers[1] = Self(_mm256_permutevar8x32_epi32(high.0, order));
        }
    }
}
