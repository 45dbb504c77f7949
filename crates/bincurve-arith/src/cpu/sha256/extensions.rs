//! HMAC on the SHA extensions, where a digest goes on to the next compression in registers.

use core::{arch::x86_64::*, mem::transmute};

use super::{CONSTANTS, INITIAL, State};

/// Eight words, in order.
type Halves = [__m128i; 2];

#[inline(always)]
fn load(words: &State) -> Halves {
    // SAFETY: both types are 32 plain bytes.
    unsafe { transmute::<State, Halves>(*words) }
}

#[inline(always)]
fn store(halves: Halves) -> State {
    // SAFETY: both types are 32 plain bytes.
    unsafe { transmute::<Halves, State>(halves) }
}

/// Compresses N independent blocks side by side. The instructions hold a state as FEBA and HGDC.
#[inline]
#[target_feature(enable = "sha,sse4.1")]
fn compress<const N: usize>(start: Halves, mut blocks: [[__m128i; 4]; N]) -> [Halves; N] {
    let badc = _mm_shuffle_epi32::<0xb1>(start[0]);
    let fehg = _mm_shuffle_epi32::<0xb1>(start[1]);
    let start = [
        _mm_unpacklo_epi64(fehg, badc),
        _mm_unpackhi_epi64(fehg, badc),
    ];
    let mut states = [start; N];
    for (i, constants) in CONSTANTS.iter().enumerate() {
        // SAFETY: both types are 16 plain bytes.
        let constants = unsafe { transmute::<[u32; 4], __m128i>(*constants) };
        for ([feba, hgdc], block) in states.iter_mut().zip(&mut blocks) {
            let [a, b, c, d] = *block;
            let inputs = _mm_add_epi32(a, constants);
            *hgdc = _mm_sha256rnds2_epu32(*hgdc, *feba, inputs);
            *feba = _mm_sha256rnds2_epu32(*feba, *hgdc, _mm_shuffle_epi32::<0x0e>(inputs));
            *block = [b, c, d, a];
            if i < 12 {
                let sum = _mm_add_epi32(_mm_sha256msg1_epu32(a, b), _mm_alignr_epi8::<4>(d, c));
                block[3] = _mm_sha256msg2_epu32(sum, d);
            }
        }
    }
    for state in &mut states {
        let feba = _mm_add_epi32(state[0], start[0]);
        let hgdc = _mm_add_epi32(state[1], start[1]);
        *state = [
            _mm_shuffle_epi32::<0xb1>(_mm_unpackhi_epi64(feba, hgdc)),
            _mm_shuffle_epi32::<0xb1>(_mm_unpacklo_epi64(feba, hgdc)),
        ];
    }
    states
}

/// The digest of 32 bytes that follow the block that `state` has taken.
#[inline]
#[target_feature(enable = "sha,sse4.1")]
fn after_pad(state: &State, [low, high]: Halves) -> Halves {
    let [marker, length] = load(&[1 << 31, 0, 0, 0, 0, 0, 0, 8 * (64 + 32)]);
    compress(load(state), [[low, high, marker, length]])[0]
}

#[target_feature(enable = "sha,sse4.1")]
pub fn mac(keyed: &[State; 2], value: &mut State) {
    *value = store(after_pad(&keyed[1], after_pad(&keyed[0], load(value))));
}

#[target_feature(enable = "sha,sse4.1")]
pub fn rekey(keyed: &mut [State; 2], inner: &State) {
    let [low, high] = after_pad(&keyed[1], load(inner));
    let block = |byte| {
        let pad = _mm_set1_epi8(byte);
        [_mm_xor_si128(low, pad), _mm_xor_si128(high, pad), pad, pad]
    };
    *keyed = compress(load(&INITIAL), [block(0x36), block(0x5c)]).map(store);
}
