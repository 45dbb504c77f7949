//! The token for AVX2, and S-boxes of 8 bits.

use core::arch::x86_64::*;
use core::mem::transmute;

use crate::columns::Substitute;
use crate::s_boxes::SBoxes;
use crate::{gost34311, kalyna, kupyna};

/// Proof that the CPU has AVX2. Only [`detect`](Self::detect) makes one.
#[derive(Clone, Copy)]
pub struct Shuffles(());

impl Shuffles {
    /// `Some` if the CPU has AVX2.
    pub fn detect() -> Option<Self> {
        cpufeatures::new!(avx2, "avx2");
        avx2::get().then_some(Self(()))
    }

    pub(crate) fn gost_steps(self, state: &mut gost34311::State, blocks: &[[u8; 32]]) {
        // SAFETY: `self` proves AVX2.
        unsafe { super::gost_avx2::steps(state, blocks) }
    }

    pub(crate) fn kalyna_encrypt(self, keys: &kalyna::Schedule, block: [u64; 4]) -> [u64; 4] {
        #[target_feature(enable = "avx2")]
        fn kernel(how: Shuffles, keys: &kalyna::Schedule, block: [u64; 4]) -> [u64; 4] {
            kalyna::encrypt_by(how, keys, block)
        }
        // SAFETY: `self` proves AVX2.
        unsafe { kernel(self, keys, block) }
    }

    pub(crate) fn kupyna_permute(
        self,
        p: kupyna::State,
        q: kupyna::State,
    ) -> (kupyna::State, kupyna::State) {
        #[target_feature(enable = "avx2")]
        fn kernel(
            how: Shuffles,
            p: kupyna::State,
            q: kupyna::State,
        ) -> (kupyna::State, kupyna::State) {
            kupyna::permute_by(how, p, q)
        }
        // SAFETY: `self` proves AVX2.
        unsafe { kernel(self, p, q) }
    }
}

impl Substitute for Shuffles {
    #[inline(always)]
    fn substitute<const N: usize>(self, boxes: &SBoxes, mut columns: [u64; N]) -> [u64; N] {
        let mut all = [[0; 4]; 4];
        all.as_flattened_mut()[..N].copy_from_slice(&columns);
        // SAFETY: `self` proves AVX2.
        let all = unsafe { substitute(boxes, all.map(from_words)) }.map(to_words);
        columns.copy_from_slice(&all.as_flattened()[..N]);
        columns
    }
}

pub(super) const fn from_words(words: [u64; 4]) -> __m256i {
    // SAFETY: both types are 32 bytes of plain data.
    unsafe { transmute(words) }
}

pub(super) const fn to_words(vector: __m256i) -> [u64; 4] {
    // SAFETY: both types are 32 bytes of plain data.
    unsafe { transmute(vector) }
}

pub(super) const fn from_bytes(bytes: [u8; 16]) -> __m128i {
    // SAFETY: both types are 16 bytes of plain data.
    unsafe { transmute(bytes) }
}

/// Transposes the four 4-byte words in each half of a register.
#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn transpose_bytes(x: __m256i) -> __m256i {
    let order = from_bytes([0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15]);
    _mm256_shuffle_epi8(x, _mm256_broadcastsi128_si256(order))
}

/// Transposes the 32-bit words of four registers, within each half.
#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn transpose_words([a, b, c, d]: [__m256i; 4]) -> [__m256i; 4] {
    let (ab_low, ab_high) = (_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b));
    let (cd_low, cd_high) = (_mm256_unpacklo_epi32(c, d), _mm256_unpackhi_epi32(c, d));
    [
        _mm256_unpacklo_epi64(ab_low, cd_low),
        _mm256_unpackhi_epi64(ab_low, cd_low),
        _mm256_unpacklo_epi64(ab_high, cd_high),
        _mm256_unpackhi_epi64(ab_high, cd_high),
    ]
}

/// Gathers the 32 bytes that go through each S-box in a register, and scans the S-box whole.
#[inline]
#[target_feature(enable = "avx2")]
fn substitute(boxes: &SBoxes, mut columns: [__m256i; 4]) -> [__m256i; 4] {
    for x in &mut columns {
        *x = transpose_bytes(*x);
    }
    let mut rows = transpose_words(columns);
    for (x, s_box) in rows.iter_mut().zip(boxes) {
        let mut found = _mm256_setzero_si256();
        for &part in s_box.as_chunks().0 {
            // An index of 16 or more gains its top bit, for which the shuffle gives zero.
            let index = _mm256_adds_epu8(*x, _mm256_set1_epi8(0x70));
            let part = _mm256_broadcastsi128_si256(from_bytes(part));
            found = _mm256_or_si256(found, _mm256_shuffle_epi8(part, index));
            *x = _mm256_sub_epi8(*x, _mm256_set1_epi8(16));
        }
        *x = found;
    }
    columns = transpose_words(rows);
    for x in &mut columns {
        *x = transpose_bytes(*x);
    }
    columns
}
