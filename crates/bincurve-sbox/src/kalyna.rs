//! Kalyna (DSTU 7624:2014) with a block and a key of 256 bits.

use core::array::from_fn;

use crate::columns::{MIX, Substitute, TablesVartime, UNMIX, mix, shift_rows};
use crate::s_boxes::{FORWARD, INVERSE};
use crate::{Shuffles, words, xor};

const ROUNDS: usize = 14;
type State = [u64; 4];

/// The round keys.
pub type Schedule = [State; ROUNDS + 1];

#[inline(always)]
fn add(a: State, b: State) -> State {
    from_fn(|i| a[i].wrapping_add(b[i]))
}

#[inline(always)]
fn subtract(a: State, b: State) -> State {
    from_fn(|i| a[i].wrapping_sub(b[i]))
}

#[inline(always)]
fn round(how: impl Substitute, state: State) -> State {
    mix(
        shift_rows(how.substitute(&FORWARD, state), |row| row / 2),
        MIX,
    )
}

#[inline(always)]
fn inverse_round(how: impl Substitute, state: State) -> State {
    how.substitute(&INVERSE, shift_rows(mix(state, UNMIX), |row| 4 - row / 2))
}

fn schedule_by(how: impl Substitute, key: State) -> Schedule {
    // 9 is one more than the words of the block and the key together.
    let t = round(how, add([9, 0, 0, 0], key));
    let t = round(how, add(round(how, xor(t, key)), key));
    let mut keys = [[0; 4]; ROUNDS + 1];
    for half in 0..=ROUNDS / 2 {
        let c = add(t, [0x0001_0001_0001_0001 << half; 4]);
        let d = from_fn(|i| key[(i + half) % 4]);
        let even = add(round(how, xor(round(how, add(d, c)), c)), c);
        keys[2 * half] = even;
        if let Some(odd) = keys.get_mut(2 * half + 1) {
            // A rotation by 11 bytes.
            *odd = from_fn(|i| even[(i + 1) % 4] >> 24 | even[(i + 2) % 4] << 40);
        }
    }
    keys
}

#[inline(always)]
pub(crate) fn encrypt_by(how: impl Substitute, keys: &Schedule, block: State) -> State {
    let mut state = round(how, add(block, keys[0]));
    for &key in &keys[1..ROUNDS] {
        state = round(how, xor(state, key));
    }
    add(state, keys[ROUNDS])
}

#[inline(always)]
fn decrypt_by(how: impl Substitute, keys: &Schedule, block: State) -> State {
    let mut state = inverse_round(how, subtract(block, keys[ROUNDS]));
    for &key in keys[1..ROUNDS].iter().rev() {
        state = inverse_round(how, xor(state, key));
    }
    subtract(state, keys[0])
}

/// Expands a key.
pub fn schedule(shuffles: Option<Shuffles>, key: &[u8; 32]) -> Schedule {
    match shuffles {
        Some(shuffles) => schedule_by(shuffles, words(key)),
        None => schedule_by(TablesVartime, words(key)),
    }
}

/// Encrypts one block.
pub fn encrypt(shuffles: Option<Shuffles>, keys: &Schedule, block: &mut [u8; 32]) {
    let state = match shuffles {
        Some(shuffles) => shuffles.kalyna_encrypt(keys, words(block)),
        None => encrypt_by(TablesVartime, keys, words(block)),
    };
    block.copy_from_slice(state.map(u64::to_le_bytes).as_flattened());
}

/// Decrypts one block.
pub fn decrypt(shuffles: Option<Shuffles>, keys: &Schedule, block: &mut [u8; 32]) {
    let state = match shuffles {
        Some(shuffles) => decrypt_by(shuffles, keys, words(block)),
        None => decrypt_by(TablesVartime, keys, words(block)),
    };
    block.copy_from_slice(state.map(u64::to_le_bytes).as_flattened());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shuffles_and_tables_undo_each_other() {
        let mut rng = bincurve_testkit::SeededRng::new(7624);
        for (first, second) in [(Shuffles::detect(), None), (None, Shuffles::detect())] {
            for _ in 0..50 {
                let [key, plain] = [(); 2].map(|()| rng.bytes(32).try_into().unwrap());
                let mut block = plain;
                encrypt(first, &schedule(first, &key), &mut block);
                assert_ne!(block, plain);
                decrypt(second, &schedule(second, &key), &mut block);
                assert_eq!(block, plain);
            }
        }
    }
}
