//! The inputs that both programs use, and how each reports on an operation.

use std::hint::black_box;

#[path = "../../src/race.rs"]
mod race;

pub use race::{INPUTS, race};

/// The rounds of one turn.
pub const ROUNDS: usize = 4;

/// The bytes of secret key number `i`.
pub fn secret(i: usize) -> [u8; 32] {
    let mut state = i as u64 + 1;
    let mut bytes: [u8; 32] = std::array::from_fn(|_| {
        state = (state.wrapping_mul(0x5851_f42d_4c95_7f2d)).wrapping_add(1);
        (state >> 56) as u8
    });
    bytes[31] &= 0x1f;
    bytes
}

/// Message number `i`.
pub fn message(i: usize) -> [u8; 32] {
    secret(2 * INPUTS + i)
}

/// A checksum of the results on every input.
pub fn checksum<T: AsRef<[u8]>>(operation: impl Fn(usize) -> T) -> u64 {
    let fold = |sum: u64, &byte: &u8| sum.wrapping_mul(257).wrapping_add(byte.into());
    (0..INPUTS).fold(0, |sum, i| operation(i).as_ref().iter().fold(sum, fold))
}

/// One turn: the best microseconds for a call, and the checksum.
pub fn turn<T: AsRef<[u8]>>(operation: impl Fn(usize) -> T) -> (f64, u64) {
    let checksum = checksum(&operation);
    let [time] = race(ROUNDS, [&mut |i| _ = black_box(operation(black_box(i)))]);
    (time, checksum)
}
