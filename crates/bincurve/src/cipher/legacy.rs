//! DESX and SEED, which old key files may use and RustCrypto lacks.

use core::array::from_fn;

use cbc::cipher::{Array, KeyInit};
use zeroize::Zeroizing;

use super::block::{Keyed, block_cipher};
use super::modes::xor;

/// DES between two additions of more key.
pub(super) struct Desx {
    des: des::Des,
    masks: Zeroizing<[[u8; 8]; 2]>,
}

block_cipher!(Desx, U8);

impl Desx {
    /// The key of DES, then the masks of the input and of the output.
    pub fn new(keys: &[[u8; 8]]) -> Self {
        Self {
            des: des::Des::new(&Array(keys[0])),
            masks: Zeroizing::new([keys[1], keys[2]]),
        }
    }

    fn forward(&self, mut block: [u8; 8]) -> [u8; 8] {
        xor(&mut block, &self.masks[0]);
        self.des.encrypt_ecb(&mut block);
        xor(&mut block, &self.masks[1]);
        block
    }

    fn backward(&self, mut block: [u8; 8]) -> [u8; 8] {
        xor(&mut block, &self.masks[1]);
        self.des.decrypt_ecb(&mut block);
        xor(&mut block, &self.masks[0]);
        block
    }
}

/// SEED (RFC 4269), as its round keys.
pub(super) struct Seed(Zeroizing<[[u32; 2]; 16]>);

block_cipher!(Seed, U16);

/// x ↦ A x^`power` + `constant`, modulo x⁸ + x⁶ + x⁵ + x + 1. `matrix` has the columns of A.
const fn s_box(power: usize, matrix: [u8; 8], constant: u8) -> [u8; 256] {
    // x generates the field's non-zero elements.
    let (mut powers, mut i) = ([1u8; 255], 1);
    while i < 255 {
        powers[i] = powers[i - 1] << 1 ^ ((powers[i - 1] >> 7) * 0x63);
        i += 1;
    }
    let (mut table, mut i) = ([constant; 256], 0);
    while i < 255 * 8 {
        let (log, bit) = (i / 8, i % 8);
        table[powers[log] as usize] ^= (powers[log * power % 255] >> bit & 1) * matrix[bit];
        i += 1;
    }
    table
}

static S_BOXES: [[u8; 256]; 2] = [
    s_box(247, [0x2c, 0xd0, 0x69, 0xc2, 0x41, 0x44, 0x58, 0xe2], 169),
    s_box(251, [0xd0, 0x2a, 0xe1, 0x2c, 0x21, 0x30, 0xa2, 0x6c], 56),
];

/// The standard's G.
fn g(x: u32) -> u32 {
    (0..)
        .zip(x.to_le_bytes())
        .fold(0, |sum, (i, byte): (u32, u8)| {
            let y = S_BOXES[i as usize % 2][usize::from(byte)];
            sum ^ u32::from_le_bytes([y; 4]) & 0x3fcf_f3fc_u32.rotate_right(8 * i)
        })
}

fn halves(block: [u8; 16]) -> (u64, u64) {
    let whole = u128::from_be_bytes(block);
    ((whole >> 64) as u64, whole as u64)
}

impl Seed {
    pub fn new(key: &[u8; 16]) -> Self {
        let (mut ab, mut cd) = halves(*key);
        Self(Zeroizing::new(from_fn(|round| {
            let constant = 0x9e37_79b9_u32.rotate_left(round as u32);
            let first = ((ab >> 32) as u32).wrapping_add((cd >> 32) as u32);
            let second = (ab as u32).wrapping_sub(cd as u32);
            match round % 2 {
                0 => ab = ab.rotate_right(8),
                _ => cd = cd.rotate_left(8),
            }
            [
                g(first.wrapping_sub(constant)),
                g(second.wrapping_add(constant)),
            ]
        })))
    }

    fn rounds<'a>(keys: impl Iterator<Item = &'a [u32; 2]>, block: [u8; 16]) -> [u8; 16] {
        let (left, right) = keys.fold(halves(block), |(left, right), key| {
            let (c, d) = ((right >> 32) as u32 ^ key[0], right as u32 ^ key[1]);
            let d = g(c ^ d);
            let c = g(c.wrapping_add(d));
            let d = g(c.wrapping_add(d));
            (
                right,
                left ^ (u64::from(c.wrapping_add(d)) << 32 | u64::from(d)),
            )
        });
        (u128::from(right) << 64 | u128::from(left)).to_be_bytes()
    }

    fn forward(&self, block: [u8; 16]) -> [u8; 16] {
        Self::rounds(self.0.iter(), block)
    }

    fn backward(&self, block: [u8; 16]) -> [u8; 16] {
        Self::rounds(self.0.iter().rev(), block)
    }
}
