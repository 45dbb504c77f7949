//! Kalyna (DSTU 7624:2014) with a block and a key of 256 bits.

use core::array::from_fn;

use bincurve_arith::cpu::Backend;

use crate::cpu::{self, Job, Kit};
use crate::sheet::{INVERSE, Sheet, Shift};
use crate::{in_batches, words, write_words, xor};

const ROUNDS: usize = 14;
const SHIFT: &Shift = &Shift::new(4, [0, 0, 1, 1, 2, 2, 3, 3]);
const UNSHIFT: &Shift = &Shift::new(4, [0, 0, 3, 3, 2, 2, 1, 1]);

/// A block.
pub type Block = [u8; 32];
/// The round keys.
pub type Schedule = [Block; ROUNDS + 1];

/// One round without a key.
struct Round<'a>(&'a mut Block);

impl Job for Round<'_> {
    #[inline(always)]
    fn run<K: Kit>(self) {
        let mut sheets = [K::Sheet::load(self.0)];
        Sheet::round(&mut sheets, SHIFT, &[Sheet::splat(0)]);
        sheets[0].store(self.0);
    }
}

/// Expands a key.
pub fn schedule(backend: Backend, key: &[u8; 32], keys: &mut Schedule) {
    let add = |a: [u64; 4], b: [u64; 4]| from_fn(|i| a[i].wrapping_add(b[i]));
    let round = |state: [u64; 4]| {
        let mut block = [0; 32];
        write_words(&state, &mut block);
        cpu::run(backend, Round(&mut block));
        words(&block)
    };
    let key = words(key);
    // 9 is one more than the words of the block and the key together.
    let t = round(add([9, 0, 0, 0], key));
    let t = round(add(round(xor(t, key)), key));
    for (half, pair) in keys.chunks_mut(2).enumerate() {
        let c = add(t, [0x0001_0001_0001_0001 << half; 4]);
        let d = from_fn(|i| key[(i + half) % 4]);
        write_words(&add(round(xor(round(add(d, c)), c)), c), &mut pair[0]);
        if let [even, odd] = pair {
            *odd = *even;
            odd.rotate_left(11);
        }
    }
}

#[inline(always)]
fn encrypt_sheets<S: Sheet>(keys: &Schedule, sheets: &mut [S]) {
    for sheet in &mut *sheets {
        *sheet = sheet.add(S::load(&keys[0]));
    }
    for round in 1..ROUNDS + 1 {
        let key = S::load(if round < ROUNDS {
            &keys[round]
        } else {
            &[0; 32]
        });
        S::round(sheets, SHIFT, &[key; 4]);
    }
    for sheet in sheets {
        *sheet = sheet.add(S::load(&keys[ROUNDS]));
    }
}

#[inline(always)]
fn decrypt_sheets<S: Sheet>(keys: &Schedule, sheets: &mut [S]) {
    #[inline(always)]
    fn subtract<S: Sheet>(sheets: &mut [S], key: &Block) {
        let negative = S::load(key).xor(S::splat(u64::MAX)).add(S::splat(1));
        for sheet in sheets {
            *sheet = sheet.add(negative);
        }
    }
    subtract(sheets, &keys[ROUNDS]);
    for round in (1..ROUNDS + 1).rev() {
        let key = S::load(if round < ROUNDS {
            &keys[round]
        } else {
            &[0; 32]
        });
        for sheet in &mut *sheets {
            *sheet = sheet.xor(key).unmix();
        }
        S::substitute(sheets, &INVERSE, UNSHIFT);
    }
    subtract(sheets, &keys[0]);
}

/// Blocks that do not depend on each other.
struct Each<'a, const DECRYPT: bool>(&'a Schedule, &'a mut [Block]);

impl<const DECRYPT: bool> Job for Each<'_, DECRYPT> {
    #[inline(always)]
    fn run<K: Kit>(self) {
        in_batches(
            self.1.as_flattened_mut(),
            &mut [0; 4 * 64][..K::SHEETS * 64],
            #[inline(always)]
            |batch| {
                let sheets = &mut [K::Sheet::splat(0); 4][..K::SHEETS];
                for i in 0..K::SHEETS {
                    sheets[i] = Sheet::load(&batch[64 * i..][..64]);
                }
                match DECRYPT {
                    true => decrypt_sheets(self.0, sheets),
                    false => encrypt_sheets(self.0, sheets),
                }
                for i in 0..K::SHEETS {
                    sheets[i].store(&mut batch[64 * i..][..64]);
                }
            },
        );
    }
}

/// Encrypts each block.
pub fn encrypt(backend: Backend, keys: &Schedule, blocks: &mut [Block]) {
    cpu::run(backend, Each::<false>(keys, blocks));
}

/// Decrypts each block.
pub fn decrypt(backend: Backend, keys: &Schedule, blocks: &mut [Block]) {
    cpu::run(backend, Each::<true>(keys, blocks));
}

struct Feedback<'a>(&'a Schedule, &'a mut Block, &'a mut [Block]);

impl Job for Feedback<'_> {
    #[inline(always)]
    fn run<K: Kit>(self) {
        let Self(keys, register, blocks) = self;
        let mut sheets = [K::Sheet::load(register)];
        for block in blocks {
            encrypt_sheets(keys, &mut sheets);
            sheets[0] = sheets[0].xor(Sheet::load(block));
            sheets[0].store(block);
        }
        sheets[0].store(register);
    }
}

/// Encrypts in CFB. `register` is the IV, and becomes the last block of the ciphertext.
pub fn encrypt_cfb(backend: Backend, keys: &Schedule, register: &mut Block, blocks: &mut [Block]) {
    cpu::run(backend, Feedback(keys, register, blocks));
}
