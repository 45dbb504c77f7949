//! The step of GOST 34.311 in AVX2.
//!
//! The four encryptions are the four words of a 128-bit register. Their 32 rounds are one chain,
//! so what counts is a round's latency. A shuffle's table holds two S-boxes, one in each nibble, so
//! a round takes four shuffles. ψ is linear, so its powers are sums of shuffles too.

use core::arch::x86_64::*;

use super::avx2::{from_bytes, from_words, to_words, transpose_bytes, transpose_words};
use crate::gost28147::{DKE_1, entry};
use crate::gost34311::{C3, State, psi};
use crate::words;

/// Two S-boxes, less their values at 0, so that an index that is masked away adds nothing.
const fn table(low_row: usize, high_row: usize) -> __m128i {
    let (mut table, mut i) = ([0; 16], 0);
    while i < 16 {
        let low = entry(&DKE_1, low_row, i) ^ entry(&DKE_1, low_row, 0);
        let high = entry(&DKE_1, high_row, i) ^ entry(&DKE_1, high_row, 0);
        table[i] = low | high << 4;
        i += 1;
    }
    from_bytes(table)
}

/// The round function of zero, which the tables leave out.
const AT_ZERO: u32 = {
    let (mut value, mut row) = (0, 0);
    while row < 8 {
        value |= (entry(&DKE_1, row, 0) as u32) << (4 * row);
        row += 1;
    }
    value.rotate_left(11)
};

/// `other` plus the round function of `half` plus `key`.
#[inline]
#[target_feature(enable = "avx2")]
fn round(other: __m128i, half: __m128i, key: __m128i) -> __m128i {
    let keep = |x, mask: u32| _mm_and_si128(x, _mm_set1_epi32(mask as i32));
    let look_up = |x, first, second| {
        let first = _mm_shuffle_epi8(first, keep(x, 0x000f_000f));
        _mm_xor_si128(first, _mm_shuffle_epi8(second, keep(x, 0x0f00_0f00)))
    };
    let x = _mm_add_epi32(half, key);
    // Rows 4 to 7 come out in their places. Rows 0 to 3 come out in the other nibble of their byte,
    // which their own shifts put right: the rotation carries none of them round the word's end.
    let even = look_up(x, const { table(4, 0) }, const { table(6, 2) });
    let odd = look_up(
        _mm_srli_epi32::<4>(x),
        const { table(1, 5) },
        const { table(3, 7) },
    );
    let upper = _mm_or_si128(keep(even, 0x0f0f_0000), keep(odd, 0xf0f0_0000));
    let mut sum = _mm_xor_si128(other, _mm_set1_epi32(AT_ZERO as i32));
    sum = _mm_xor_si128(sum, _mm_slli_epi32::<7>(keep(even, 0xf0f0)));
    sum = pin(_mm_xor_si128(
        pin(sum),
        _mm_slli_epi32::<15>(keep(odd, 0x0f0f)),
    ));
    sum = pin(_mm_xor_si128(sum, _mm_slli_epi32::<11>(upper)));
    _mm_xor_si128(sum, _mm_srli_epi32::<21>(upper))
}

/// Stops the compiler from reordering a sum, whose terms are added as they become ready.
#[inline]
#[target_feature(enable = "avx2")]
fn pin(mut x: __m128i) -> __m128i {
    // SAFETY: the block is empty.
    unsafe {
        core::arch::asm!("/* {0} */", inout(xmm_reg) x, options(pure, nomem, nostack, preserves_flags));
    }
    x
}

/// A power of ψ: for each of two registers of eight words, eight shuffles whose results add up.
type Linear = [[[[u8; 16]; 2]; 8]; 2];

/// ψ^`power`, where input word `places[i]` is the word at place i of the two registers.
const fn linear(power: usize, places: [u8; 16]) -> Linear {
    // Each word of the sequence that ψ makes, as a set of the input's words.
    let (mut y, mut i) = ([0u16; 16 + 74], 0);
    while i < 16 + power {
        y[i] = match i {
            0..16 => 1 << i,
            _ => y[i - 16] ^ y[i - 15] ^ y[i - 14] ^ y[i - 13] ^ y[i - 4] ^ y[i - 1],
        };
        i += 1;
    }
    let (mut shuffles, mut used, mut i) = ([[[[0x80; 16]; 2]; 8]; 2], [[0; 16]; 2], 0);
    while i < 16 * 16 {
        let (out, place) = (i / 16, i % 16);
        if y[power + out] >> places[place] & 1 == 1 {
            let indices = &mut shuffles[place / 8][used[place / 8][out]][out / 8];
            indices[out % 8 * 2] = (place % 8 * 2) as u8;
            indices[out % 8 * 2 + 1] = (place % 8 * 2 + 1) as u8;
            used[place / 8][out] += 1;
        }
        i += 1;
    }
    shuffles
}

const PSI_61: Linear = linear(61, [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]);
/// Its registers are the first and the second halves of the four encrypted words.
const PSI_74: Linear = linear(74, [0, 1, 4, 5, 8, 9, 12, 13, 2, 3, 6, 7, 10, 11, 14, 15]);

#[inline]
#[target_feature(enable = "avx2")]
fn apply(map: &Linear, registers: [__m128i; 2]) -> __m256i {
    let mut sum = _mm256_setzero_si256();
    for (shuffles, x) in map.iter().zip(registers) {
        let x = _mm256_broadcastsi128_si256(x);
        for &[low, high] in shuffles {
            let indices = _mm256_set_m128i(from_bytes(high), from_bytes(low));
            sum = _mm256_xor_si256(sum, _mm256_shuffle_epi8(x, indices));
        }
    }
    sum
}

#[inline]
#[target_feature(enable = "avx2")]
fn halves(x: __m256i) -> [__m128i; 2] {
    [_mm256_castsi256_si128(x), _mm256_extracti128_si256::<1>(x)]
}

/// Puts the low halves of the four 64-bit words before their high halves.
#[inline]
#[target_feature(enable = "avx2")]
fn split(x: __m256i) -> __m256i {
    _mm256_permutevar8x32_epi32(x, _mm256_setr_epi32(0, 2, 4, 6, 1, 3, 5, 7))
}

/// The standard's A, on words that are split: (a, b, c, d) becomes (b, c, d, a + b).
#[inline]
#[target_feature(enable = "avx2")]
fn mix(x: __m256i) -> __m256i {
    let last = _mm256_slli_si256::<12>(x);
    _mm256_xor_si256(_mm256_shuffle_epi32::<0b01_11_10_01>(x), last)
}

#[target_feature(enable = "avx2")]
pub fn steps(state: &mut State, blocks: &[[u8; 32]]) {
    let mut h = from_words(*state);
    for block in blocks {
        let m = words(block);
        let (mut u, mut v) = (split(h), split(from_words(m)));
        let [mut low, mut high] = halves(u);
        let mut keys = [transpose_bytes(_mm256_xor_si256(u, v)); 4];
        for (key, constant) in keys[1..].iter_mut().zip([[0; 4], C3, [0; 4]]) {
            (u, v) = (
                _mm256_xor_si256(mix(u), split(from_words(constant))),
                mix(mix(v)),
            );
            *key = transpose_bytes(_mm256_xor_si256(u, v));
        }
        let [a, b, c, d] = transpose_words(keys);
        let [[k0, k4], [k1, k5], [k2, k6], [k3, k7]] = [halves(a), halves(b), halves(c), halves(d)];

        // ψ⁶¹(h + ψ(m + ψ¹²(s))) is ψ⁶¹(h + ψ(m)), which need not wait for s, plus ψ⁷⁴(s).
        let rest = apply(&PSI_61, halves(_mm256_xor_si256(h, from_words(psi(m, 1)))));
        let forward = [[k0, k1], [k2, k3], [k4, k5], [k6, k7]];
        for order in [
            forward,
            forward,
            forward,
            [[k7, k6], [k5, k4], [k3, k2], [k1, k0]],
        ] {
            for [first, second] in order {
                high = round(high, low, first);
                low = round(low, high, second);
            }
        }
        h = _mm256_xor_si256(rest, apply(&PSI_74, [high, low]));
    }
    *state = to_words(h);
}
