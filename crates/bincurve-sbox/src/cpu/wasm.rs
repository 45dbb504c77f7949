//! The vectors of WebAssembly.

use core::arch::wasm32::*;

use super::{Vector, intrinsics};

#[derive(Clone, Copy)]
pub(super) struct V128(v128);

#[rustfmt::skip]
impl Vector for V128 {
    const BYTES: usize = 16;

    intrinsics! {
        fn load(bytes: &[u8]) -> Self { Self(v128_load(bytes[..16].as_ptr().cast())) }
        fn store(self, bytes: &mut [u8]) { v128_store(bytes[..16].as_mut_ptr().cast(), self.0) }
        fn lanes(bytes: &[u8; 16]) -> Self { Self::load(bytes) }
        fn splat(word: u64) -> Self { Self(u64x2_splat(word)) }
        fn xor(self, other: Self) -> Self { Self(v128_xor(self.0, other.0)) }
        fn and(self, other: Self) -> Self { Self(v128_and(self.0, other.0)) }
        fn add8(self, other: Self) -> Self { Self(u8x16_add(self.0, other.0)) }
        fn add32(self, other: Self) -> Self { Self(u32x4_add(self.0, other.0)) }
        fn add64(self, other: Self) -> Self { Self(u64x2_add(self.0, other.0)) }
        fn shl32(self, count: u32) -> Self { Self(u32x4_shl(self.0, count)) }
        fn shr32(self, count: u32) -> Self { Self(u32x4_shr(self.0, count)) }
        fn shuffle(self, indices: Self) -> Self { Self(u8x16_swizzle(self.0, indices.0)) }
        fn select(self, clear: Self, set: Self) -> Self {
            Self(v128_bitselect(set.0, clear.0, i8x16_lt(self.0, i8x16_splat(0))))
        }
        fn zip32(self, other: Self) -> [Self; 2] {
            let (a, b) = (self.0, other.0);
            [Self(u32x4_shuffle::<0, 4, 1, 5>(a, b)), Self(u32x4_shuffle::<2, 6, 3, 7>(a, b))]
        }
    }
}
