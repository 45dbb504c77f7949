//! The hash GOST 34.311-95, with the default S-box and a start value of zero.
//!
//! The `gost94` crate, which gives the S-box and is the tests' reference, would take a fifth of a
//! verification's time. Here the S-box works on bytes, a step's four encryptions run side by side,
//! and ψ takes four steps at once. It indexes tables by its input, so it must never take a secret.

use core::array::from_fn;

use gost94::params::{GOST28147UAParam, Gost94Params};

use crate::hash::Engine;

const LEN: usize = 32;
/// 256 bits, little-endian.
type Block = [u64; 4];

/// The standard's constant C₃.
const C3: Block = [
    0xff00_ff00_ff00_ff00,
    0x00ff_00ff_00ff_00ff,
    0xff00_00ff_00ff_ff00,
    0xff00_ffff_0000_00ff,
];

/// What each byte of a word adds to GOST 28147's round function: two S-boxes and the rotation.
static ROUND: [[u32; 256]; 4] = {
    let (s_box, mut table, mut i) = (GOST28147UAParam::S_BOX, [[0; 256]; 4], 0);
    while i < 4 * 256 {
        let (place, byte) = (i / 256, i % 256);
        let value = s_box[2 * place][byte % 16] | s_box[2 * place + 1][byte / 16] << 4;
        table[place][byte] = (value as u32).rotate_left(8 * place as u32 + 11);
        i += 1;
    }
    table
};

fn xor(a: Block, b: Block) -> Block {
    from_fn(|i| a[i] ^ b[i])
}

/// The standard's A.
fn mix([a, b, c, d]: Block) -> Block {
    [b, c, d, a ^ b]
}

/// Encrypts each word of `block` with GOST 28147, under P of its own key.
fn encrypt(block: Block, keys: [Block; 4]) -> Block {
    let keys: [[u32; 4]; 8] =
        from_fn(|i| keys.map(|key| u32::from_le_bytes(key.map(|word| (word >> (8 * i)) as u8))));
    let (mut low, mut high) = (block.map(|w| w as u32), block.map(|w| (w >> 32) as u32));
    for round in 0..32 {
        let keys = &keys[if round < 24 { round % 8 } else { 31 - round }];
        for lane in 0..4 {
            let [a, b, c, d] = low[lane].wrapping_add(keys[lane]).to_le_bytes();
            let look_up = |place: usize, byte: u8| ROUND[place][usize::from(byte)];
            let sum = high[lane] ^ look_up(0, a) ^ look_up(1, b) ^ look_up(2, c) ^ look_up(3, d);
            (high[lane], low[lane]) = (low[lane], sum);
        }
    }
    from_fn(|lane| u64::from(low[lane]) << 32 | u64::from(high[lane]))
}

/// ψ shifts a register of 16-bit words y₀ to y₁₅ down, and feeds in y₀ + y₁ + y₂ + y₃ + y₁₂ + y₁₅.
/// These are the next four words fed in. Each is the y₁₅ of the one after it, hence a running sum.
fn feedback([a, b, _, d]: Block) -> u64 {
    let taps = |shift: u32| a >> shift | b << (64 - shift);
    let sum = a ^ taps(16) ^ taps(32) ^ taps(48) ^ d ^ d >> 48;
    let sum = sum ^ sum << 16;
    sum ^ sum << 32
}

/// ψ, `count` times.
fn psi(mut y: Block, count: usize) -> Block {
    for _ in 0..count / 4 {
        y = [y[1], y[2], y[3], feedback(y)];
    }
    for _ in 0..count % 4 {
        let next = [y[1], y[2], y[3], feedback(y)];
        y = from_fn(|i| y[i] >> 16 | next[i] << 48);
    }
    y
}

/// The step function.
fn step(h: Block, m: Block) -> Block {
    let (mut u, mut v, mut keys) = (h, m, [xor(h, m); 4]);
    for (key, constant) in keys[1..].iter_mut().zip([[0; 4], C3, [0; 4]]) {
        (u, v) = (xor(mix(u), constant), mix(mix(v)));
        *key = xor(u, v);
    }
    psi(xor(h, psi(xor(m, psi(encrypt(h, keys), 12)), 1)), 61)
}

#[derive(Clone, Default)]
pub(crate) struct Gost34311 {
    state: Block,
    /// Of the blocks, modulo 2^256.
    sum: Block,
    /// Bytes taken so far. The last `len % LEN` are in `pending`, which is otherwise zero.
    len: u64,
    pending: [u8; LEN],
}

impl Gost34311 {
    fn compress(&mut self) {
        let bytes = core::mem::take(&mut self.pending);
        let block: Block = from_fn(|i| u64::from_le_bytes(bytes.as_chunks().0[i]));
        let mut carry = 0;
        for (sum, word) in self.sum.iter_mut().zip(block) {
            let total = u128::from(*sum) + u128::from(word) + carry;
            (*sum, carry) = (total as u64, total >> 64);
        }
        self.state = step(self.state, block);
    }
}

impl Engine for Gost34311 {
    const BLOCK_LEN: usize = LEN;
    const OUTPUT_LEN: usize = LEN;

    fn update(&mut self, mut data: &[u8]) {
        while !data.is_empty() {
            let free = &mut self.pending[self.len as usize % LEN..];
            let count = free.len().min(data.len());
            free[..count].copy_from_slice(&data[..count]);
            (self.len, data) = (self.len + count as u64, &data[count..]);
            if count == free.len() {
                self.compress();
            }
        }
    }

    fn finish(mut self, out: &mut [u8]) {
        if !self.len.is_multiple_of(LEN as u64) {
            self.compress();
        }
        let bits = [self.len << 3, self.len >> 61, 0, 0];
        let digest = step(step(self.state, bits), self.sum);
        out.copy_from_slice(digest.map(u64::to_le_bytes).as_flattened());
    }
}

#[cfg(test)]
mod tests {
    use bincurve_testkit::SeededRng;
    use gost94::{Digest, Gost94UA};

    use crate::Hash;

    #[test]
    fn digests_are_those_of_the_gost94_crate() {
        let mut rng = SeededRng::new(34311);
        for len in 0..200 {
            // All ones carry through the whole sum.
            for message in [rng.bytes(len), std::vec![0xff; len]] {
                let mut hasher = Hash::Gost34311.hasher();
                (message.chunks(1 + len % 45)).for_each(|piece| hasher.update(piece));
                assert_eq!(
                    hasher.finalize().unwrap()[..],
                    Gost94UA::digest(&message)[..]
                );
            }
        }
    }
}
