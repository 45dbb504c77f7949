//! The block cipher GOST 28147-89, with any S-box and no table in memory.

mod halves;
mod s_box;

use core::array::from_fn;

use bincurve_arith::cpu::Backend;

pub(crate) use self::halves::Halves;
pub(crate) use self::s_box::entry;
pub use self::s_box::{DKE_1, SBox};
use crate::cpu::{self, Job, Kit};
use crate::{in_batches, table};

/// A block. Its halves are little-endian, and the low one is first.
pub type Block = [u8; 8];
/// The subkeys.
pub type Key = [u32; 8];

/// Splits a key into its subkeys.
pub fn key(bytes: &[u8; 32]) -> Key {
    from_fn(|i| u32::from_le_bytes(bytes.as_chunks().0[i]))
}

/// The subkey that each round takes.
pub(crate) const ENCRYPTION: [u8; 32] =
    table![0; 32; |i| (if i < 24 { i % 8 } else { 31 - i }) as u8];
const DECRYPTION: [u8; 32] = table![0; 32; |i| ENCRYPTION[31 - i]];

/// A round for each subkey, on low and high halves. `round` adds to its first argument the round
/// function of the second. The halves come out as the next round would take them.
#[inline(always)]
pub(crate) fn rounds<T, K>(
    [low, high]: &mut [T; 2],
    subkeys: &[K],
    round: impl Fn(&mut T, &T, &K),
) {
    for [first, second] in subkeys.as_chunks().0 {
        round(high, low, first);
        round(low, high, second);
    }
}

#[inline(never)]
fn rounds_of_one(s_box: &SBox, key: &Key, order: &[u8], block: u64) -> u64 {
    let mut halves = [block as u32, (block >> 32) as u32];
    rounds(
        &mut halves,
        order,
        #[inline(always)]
        |other, half, i| *other ^= s_box.round_soon(half.wrapping_add(key[usize::from(i % 8)])),
    );
    u64::from(halves[1]) << 32 | u64::from(halves[0])
}

/// Blocks that do not depend on each other.
struct Each<'a>(&'a SBox, &'a Key, &'a [u8; 32], &'a mut [Block]);

impl Job for Each<'_> {
    #[inline(always)]
    fn run<K: Kit>(self) {
        let Self(s_box, key, order, blocks) = self;
        if let [_] | [_, _] = blocks {
            for block in blocks {
                let halves = rounds_of_one(s_box, key, order, u64::from_le_bytes(*block));
                *block = halves.rotate_left(32).to_le_bytes();
            }
            return;
        }
        let len = 8 * K::Halves::BLOCKS;
        in_batches(
            blocks.as_flattened_mut(),
            &mut [0; 6 * 128][..K::HALVES * len],
            #[inline(always)]
            |batch| {
                let mut halves = [[K::Halves::split(batch)[0]; 6]; 2];
                for i in 0..K::HALVES {
                    [halves[0][i], halves[1][i]] = Halves::split(&batch[len * i..]);
                }
                rounds(
                    &mut halves,
                    order,
                    #[inline(always)]
                    |other, half, subkey| {
                        for i in 0..K::HALVES {
                            other[i] = half[i]
                                .add_key(key[usize::from(subkey % 8)])
                                .round(other[i], s_box);
                        }
                    },
                );
                for i in 0..K::HALVES {
                    Halves::join([halves[1][i], halves[0][i]], &mut batch[len * i..]);
                }
            },
        );
    }
}

/// Encrypts each block.
pub fn encrypt(backend: Backend, s_box: &SBox, key: &Key, blocks: &mut [Block]) {
    cpu::run(backend, Each(s_box, key, &ENCRYPTION, blocks));
}

/// Decrypts each block.
pub fn decrypt(backend: Backend, s_box: &SBox, key: &Key, blocks: &mut [Block]) {
    cpu::run(backend, Each(s_box, key, &DECRYPTION, blocks));
}

/// Encrypts in CFB. `register` is the IV, and becomes the last block of the ciphertext.
pub fn encrypt_cfb(s_box: &SBox, key: &Key, register: &mut Block, blocks: &mut [Block]) {
    let mut last = u64::from_le_bytes(*register);
    for block in blocks {
        let mask = rounds_of_one(s_box, key, &ENCRYPTION, last).rotate_left(32);
        last = mask ^ u64::from_le_bytes(*block);
        *block = last.to_le_bytes();
    }
    *register = last.to_le_bytes();
}

/// The 16 rounds that the MAC gives each block, which is read as a little-endian word.
pub fn mac_rounds(s_box: &SBox, key: &Key, block: u64) -> u64 {
    rounds_of_one(s_box, key, &ENCRYPTION[..16], block)
}
