//! HMAC-DRBG on the bare SHA-256 compression function.
//!
//! A nonce takes at least 16 compressions, and 8 more for each rejected candidate, each waiting for the
//! last. With hardware SHA-256, a general hasher's buffering costs as much as they do. Here every
//! message is laid out, with its padding, in the block that will be compressed.

use bincurve_arith::cpu::sha256::{INITIAL, State, try_compress, try_mac, try_rekey};
use bincurve_arith::cpu::{Backend, Portable};

use super::Drbg;
use crate::base::bytes::{MAX_LEN, wipe};

/// V, the round, the longest seed and the shortest padding.
const MESSAGE_BLOCKS: usize = (32 + 1 + 2 * MAX_LEN + 9).div_ceil(64);

pub(super) struct Generator {
    /// The states that have taken K's inner and outer pads.
    pub(super) keyed: [State; 2],
    pub(super) value: State,
}

/// A key exists, so the back end is usable.
#[inline(always)]
fn backend() -> Backend {
    crate::base::backend::current().unwrap_or(Backend::Portable(Portable))
}

#[inline(always)]
fn compress256(state: &mut State, blocks: &[[u8; 64]]) {
    if !try_compress(backend(), state, blocks) {
        sha2::block_api::compress256(state, blocks);
    }
}

/// Pads `len` bytes that follow `before` others, in a buffer that is zero after them. Returns the
/// blocks.
#[inline(always)]
pub(super) fn pad(buffer: &mut [u8], before: usize, len: usize) -> &[[u8; 64]] {
    let end = (len + 9).next_multiple_of(64);
    buffer[len] = 0x80;
    buffer[end - 8..end].copy_from_slice(&(8 * (before + len) as u64).to_be_bytes());
    buffer[..end].as_chunks().0
}

#[inline(always)]
fn write(words: &State, out: &mut [u8]) {
    for (bytes, word) in out.as_chunks_mut().0.iter_mut().zip(words) {
        *bytes = word.to_be_bytes();
    }
}

/// The digest of 32 bytes that follow the block that `state` has taken.
#[inline(never)]
fn after_pad(mut state: State, words: &State) -> State {
    let mut block = [0; 64];
    write(words, &mut block);
    compress256(&mut state, pad(&mut block, 64, 32));
    wipe(&mut block);
    state
}

/// The states that have taken a key's two pads.
#[inline(never)]
fn keyed(key: &State) -> [State; 2] {
    let mut pads = [[0x36; 64], [0x5c; 64]];
    for pad in &mut pads {
        let mask = u32::from_be_bytes([pad[0]; 4]);
        write(&key.map(|word| word ^ mask), pad);
    }
    let mut states = [INITIAL; 2];
    for (state, pad) in states.iter_mut().zip(&pads) {
        compress256(state, core::slice::from_ref(pad));
    }
    wipe(pads.as_flattened_mut());
    states
}

/// Every nonce starts from the key of zeros.
pub(super) fn keyed_by_zeros() -> [State; 2] {
    #[cfg(feature = "std")]
    {
        static STATES: std::sync::OnceLock<[State; 2]> = std::sync::OnceLock::new();
        *STATES.get_or_init(|| keyed(&[0; 8]))
    }
    #[cfg(not(feature = "std"))]
    keyed(&[0; 8])
}

impl Generator {
    /// V = HMAC_K(V).
    #[inline(always)]
    fn advance(&mut self) {
        if !try_mac(backend(), &self.keyed, &mut self.value) {
            self.value = after_pad(self.keyed[1], &after_pad(self.keyed[0], &self.value));
        }
    }
}

impl Drbg for Generator {
    const OUTPUT_LEN: usize = 32;

    fn new() -> Self {
        Self {
            keyed: keyed_by_zeros(),
            value: [0x0101_0101; 8],
        }
    }

    fn step(&mut self, out: &mut [u8]) {
        self.advance();
        write(&self.value, out);
    }

    fn reseed(&mut self, round: u8, seed: &[u8], extra: &[&[u8]]) {
        let mut message = [0; 64 * MESSAGE_BLOCKS];
        message[32] = round;
        message[33..33 + seed.len()].copy_from_slice(seed);
        write(&self.value, &mut message);
        let (mut state, mut before, mut len) = (self.keyed[0], 64, 33 + seed.len());
        for piece in extra.iter().flat_map(|part| part.chunks(32)) {
            if len + piece.len() + 9 > message.len() {
                let whole = len - len % 64;
                compress256(&mut state, message[..whole].as_chunks().0);
                message.copy_within(whole..len, 0);
                (before, len) = (before + whole, len - whole);
                message[len..].fill(0);
            }
            message[len..][..piece.len()].copy_from_slice(piece);
            len += piece.len();
        }
        compress256(&mut state, pad(&mut message, before, len));
        if !try_rekey(backend(), &mut self.keyed, &state) {
            state = after_pad(self.keyed[1], &state);
            self.keyed = keyed(&state);
        }
        self.advance();
        state = [0; 8];
        zeroize::optimization_barrier(&state);
        wipe(&mut message);
    }
}

impl Drop for Generator {
    fn drop(&mut self) {
        (self.keyed, self.value) = Default::default();
        zeroize::optimization_barrier(self);
    }
}
