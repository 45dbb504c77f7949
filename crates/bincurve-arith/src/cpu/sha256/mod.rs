//! The parts of HMAC-SHA-256 that a nonce waits for, where x86-64 can do better than a general hasher.
//!
//! Each function does its work and returns true, or does nothing on a back end that it is not for.
//! [`Lanes`] hashes many messages side by side.

#![cfg_attr(not(x86_backends), allow(unused_variables))]

#[cfg(x86_backends)]
mod avx2;
#[cfg(x86_backends)]
mod extensions;
mod lanes;

pub use lanes::{LANES, Lanes, Rows};

use super::Backend;

/// A hash state, or a digest as big-endian words.
pub type State = [u32; 8];

/// The first 32 bits of the fractions of the square roots of the first eight primes.
pub const INITIAL: State = {
    let mut state = [2, 3, 5, 7, 11, 13, 17, 19];
    let mut i = 0;
    while i < state.len() {
        state[i] = ((state[i] as u128) << 64).isqrt() as u32;
        i += 1;
    }
    state
};

/// The first 32 bits of the fractions of the cube roots of the first 64 primes.
#[cfg(x86_backends)]
static CONSTANTS: [[u32; 4]; 16] = {
    let (mut constants, mut found, mut candidate) = ([[0; 4]; 16], 0, 2u128);
    while found < 64 {
        let mut divisor = 2;
        while candidate % divisor != 0 {
            divisor += 1;
        }
        if divisor == candidate {
            let (mut root, mut bit) = (0u128, 1 << 35);
            while bit > 0 {
                if (root | bit).pow(3) <= candidate << 96 {
                    root |= bit;
                }
                bit >>= 1;
            }
            constants[found / 4][found % 4] = root as u32;
            found += 1;
        }
        candidate += 1;
    }
    constants
};

/// Compresses the blocks into `state`.
#[must_use]
#[inline]
pub fn try_compress(backend: Backend, state: &mut State, blocks: &[[u8; 64]]) -> bool {
    #[cfg(x86_backends)]
    if backend.sha().is_none() && backend.avx2().is_some() {
        for block in blocks {
            // SAFETY: the back end has a token for the instructions.
            unsafe { avx2::compress(state, block) };
        }
        return true;
    }
    false
}

/// Replaces `value` by its HMAC. `keyed` are the states that have taken the key's two pads.
#[must_use]
#[inline]
pub fn try_mac(backend: Backend, keyed: &[State; 2], value: &mut State) -> bool {
    #[cfg(x86_backends)]
    if backend.sha().is_some() {
        // SAFETY: the back end has a token for the instructions.
        unsafe { extensions::mac(keyed, value) };
        return true;
    }
    false
}

/// Ends the HMAC whose inner digest is given, and makes the result the key.
#[must_use]
#[inline]
pub fn try_rekey(backend: Backend, keyed: &mut [State; 2], inner: &State) -> bool {
    #[cfg(x86_backends)]
    if backend.sha().is_some() {
        // SAFETY: the back end has a token for the instructions.
        unsafe { extensions::rekey(keyed, inner) };
        return true;
    }
    false
}
