//! The compression function for CPUs that have AVX2 but no SHA extensions.
//!
//! There, the nonce would be over half of a small signature. BMI2's rotations need no copies, and the
//! message schedule runs four words at a time in vector registers, beside the rounds.

use core::{arch::x86_64::*, hint::black_box, mem::transmute};

use super::CONSTANTS;

/// σ₁ of the words that fill each half of `doubled` twice, in the low word of each half. A shift
/// of such a half is a rotation.
#[inline]
#[target_feature(enable = "avx2")]
fn sigma1(doubled: __m128i) -> __m128i {
    let rotations = _mm_xor_si128(_mm_srli_epi64::<17>(doubled), _mm_srli_epi64::<19>(doubled));
    _mm_xor_si128(rotations, _mm_srli_epi32::<10>(doubled))
}

/// The four words of the schedule after these sixteen.
#[inline]
#[target_feature(enable = "avx2")]
fn next_words([a, b, c, d]: [__m128i; 4]) -> __m128i {
    let w = _mm_alignr_epi8::<4>(b, a);
    let right = _mm_xor_si128(_mm_srli_epi32::<7>(w), _mm_srli_epi32::<18>(w));
    let left = _mm_xor_si128(_mm_slli_epi32::<25>(w), _mm_slli_epi32::<14>(w));
    let sigma0 = _mm_xor_si128(_mm_xor_si128(right, left), _mm_srli_epi32::<3>(w));
    let sum = _mm_add_epi32(_mm_add_epi32(a, sigma0), _mm_alignr_epi8::<4>(d, c));
    // The last two words need σ₁ of the first two.
    const EVEN_WORDS: i64 = 0x0b0a_0908_0302_0100;
    let low = sigma1(_mm_shuffle_epi32::<0b11_11_10_10>(d));
    let sum = _mm_add_epi32(sum, _mm_shuffle_epi8(low, _mm_set_epi64x(-1, EVEN_WORDS)));
    let high = sigma1(_mm_shuffle_epi32::<0b01_01_00_00>(sum));
    _mm_add_epi32(sum, _mm_shuffle_epi8(high, _mm_set_epi64x(EVEN_WORDS, -1)))
}

/// One round, given the sum of its word and its constant.
#[inline(always)]
fn round([a, b, c, d, e, f, g, h]: [u32; 8], input: u32) -> [u32; 8] {
    let choice = (e & f) ^ (!e & g);
    let majority = ((a ^ b) & (b ^ c)) ^ b;
    let sum1 = e.rotate_right(6) ^ e.rotate_right(11) ^ e.rotate_right(25);
    let sum0 = a.rotate_right(2) ^ a.rotate_right(13) ^ a.rotate_right(22);
    let t = (h.wrapping_add(input).wrapping_add(choice)).wrapping_add(sum1);
    let next = t.wrapping_add(majority).wrapping_add(sum0);
    [next, a, b, c, d.wrapping_add(t), e, f, g]
}

#[inline(always)]
fn four_rounds(state: [u32; 8], words: __m128i, constants: [u32; 4]) -> [u32; 8] {
    // SAFETY: both types are 16 plain bytes, and SSE2 is part of the target.
    let mut inputs = unsafe {
        let constants = transmute::<[u32; 4], __m128i>(constants);
        transmute::<__m128i, [u32; 4]>(_mm_add_epi32(words, constants))
    };
    // Through memory, an input is part of an addition. Taken from a register, it costs two more.
    black_box(&mut inputs);
    let state = round(round(state, inputs[0]), inputs[1]);
    round(round(state, inputs[2]), inputs[3])
}

#[target_feature(enable = "avx2,bmi1,bmi2")]
pub fn compress(state: &mut [u32; 8], block: &[u8; 64]) {
    let big_endian = _mm_set_epi64x(0x0c0d_0e0f_0809_0a0b, 0x0405_0607_0001_0203);
    // SAFETY: both types are 64 plain bytes.
    let mut w = unsafe { transmute::<[u8; 64], [__m128i; 4]>(*block) };
    for words in &mut w {
        *words = _mm_shuffle_epi8(*words, big_endian);
    }
    let mut s = *state;
    // Eight rounds bring each variable back to its register.
    let (early, late) = CONSTANTS.as_chunks::<2>().0.split_at(6);
    for constants in early {
        let first = next_words(w);
        s = four_rounds(s, w[0], constants[0]);
        let second = next_words([w[1], w[2], w[3], first]);
        s = four_rounds(s, w[1], constants[1]);
        w = [w[2], w[3], first, second];
    }
    for (constants, words) in late.iter().zip(w.as_chunks::<2>().0) {
        s = four_rounds(s, words[0], constants[0]);
        s = four_rounds(s, words[1], constants[1]);
    }
    for (word, added) in state.iter_mut().zip(s) {
        *word = word.wrapping_add(added);
    }
}
