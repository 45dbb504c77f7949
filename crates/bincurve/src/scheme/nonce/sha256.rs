//! HMAC-DRBG on the bare SHA-256 compression function.
//!
//! A nonce takes at least 16 compressions, and 8 more for each rejected candidate, each waiting for the
//! last. With hardware SHA-256, a general hasher's buffering costs as much as they do. Here every
//! message is laid out, with its padding, in the block that will be compressed.

use bincurve_arith::cpu::sha256::try_compress;

use super::Drbg;
use crate::base::bytes::{MAX_LEN, wipe};

type State = [u32; 8];

/// The first 32 bits of the fractions of the square roots of the first eight primes.
const INITIAL: State = {
    let mut state = [2, 3, 5, 7, 11, 13, 17, 19];
    let mut i = 0;
    while i < state.len() {
        state[i] = ((state[i] as u128) << 64).isqrt() as u32;
        i += 1;
    }
    state
};

/// V, the round, the longest seed and the shortest padding.
const MESSAGE_BLOCKS: usize = (32 + 1 + 2 * MAX_LEN + 9).div_ceil(64);

pub(super) struct Generator {
    /// The states that have taken K's inner and outer pads.
    keyed: [State; 2],
    /// V, padded as a message that follows a pad. An inner digest has the same length, so it
    /// takes V's place on its way to the outer hash.
    block: [u8; 64],
}

#[inline(always)]
fn compress256(state: &mut State, blocks: &[[u8; 64]]) {
    if !try_compress(state, blocks) {
        sha2::block_api::compress256(state, blocks);
    }
}

/// Pads `len` bytes that follow `before` others, in a buffer that is zero after them. Returns the
/// blocks.
#[inline(always)]
fn pad(buffer: &mut [u8], before: usize, len: usize) -> &[[u8; 64]] {
    let end = (len + 9).next_multiple_of(64);
    buffer[len] = 0x80;
    buffer[end - 8..end].copy_from_slice(&(8 * (before + len) as u64).to_be_bytes());
    buffer[..end].as_chunks().0
}

/// Hashes `blocks` on from `state`, and returns the digest.
#[inline(always)]
fn digest(mut state: State, blocks: &[[u8; 64]]) -> [u8; 32] {
    compress256(&mut state, blocks);
    let mut digest = [0; 32];
    (digest.as_chunks_mut().0).copy_from_slice(&state.map(u32::to_be_bytes));
    digest
}

/// The states that have taken a key's two pads. Inlined, this is compiled a byte at a time.
#[inline(never)]
fn keyed(key: &[u8; 32]) -> [State; 2] {
    let mut pads = [[0x36; 64], [0x5c; 64]];
    for pad in &mut pads {
        pad.iter_mut().zip(key).for_each(|(pad, key)| *pad ^= key);
    }
    let mut states = [INITIAL; 2];
    for (state, pad) in states.iter_mut().zip(&pads) {
        compress256(state, core::slice::from_ref(pad));
    }
    wipe(pads.as_flattened_mut());
    states
}

/// Every nonce starts from the key of zeros.
fn keyed_by_zeros() -> [State; 2] {
    #[cfg(feature = "std")]
    {
        static STATES: std::sync::OnceLock<[State; 2]> = std::sync::OnceLock::new();
        *STATES.get_or_init(|| keyed(&[0; 32]))
    }
    #[cfg(not(feature = "std"))]
    keyed(&[0; 32])
}

impl Generator {
    /// Hashes the block after one of K's pads.
    #[inline(always)]
    fn hash_block(&self, pad: usize) -> [u8; 32] {
        digest(self.keyed[pad], core::slice::from_ref(&self.block))
    }

    #[inline(always)]
    fn fill_block(&mut self, bytes: &[u8; 32]) {
        self.block[..32].copy_from_slice(bytes);
    }
}

impl Drbg for Generator {
    const OUTPUT_LEN: usize = 32;

    fn new() -> Self {
        let mut generator = Self {
            keyed: keyed_by_zeros(),
            block: [0; 64],
        };
        generator.fill_block(&[1; 32]);
        pad(&mut generator.block, 64, 32);
        generator
    }

    fn step(&mut self) -> &[u8] {
        self.fill_block(&self.hash_block(0));
        self.fill_block(&self.hash_block(1));
        &self.block[..32]
    }

    fn reseed(&mut self, round: u8, seed: &[u8], extra: &[&[u8]]) {
        let mut value = [0; 32];
        value.copy_from_slice(&self.block[..32]);
        let mut message = [0; 64 * MESSAGE_BLOCKS];
        message[..32].copy_from_slice(&value);
        message[32] = round;
        message[33..33 + seed.len()].copy_from_slice(seed);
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
        self.fill_block(&digest(state, pad(&mut message, before, len)));
        let mut key = self.hash_block(1);
        self.keyed = keyed(&key);
        self.fill_block(&value);
        self.step();
        wipe(&mut key);
        wipe(&mut value);
        wipe(&mut message);
    }
}

impl Drop for Generator {
    fn drop(&mut self) {
        (self.keyed, self.block) = ([[0; 8]; 2], [0; 64]);
        zeroize::optimization_barrier(self);
    }
}
