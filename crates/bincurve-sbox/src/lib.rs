//! The rounds of Ukraine's ciphers and hashes, whose S-boxes take keys and passwords.
//!
//! | S-boxes | With [`Shuffles`] | Without |
//! |---|---|---|
//! | GOST's, of 4 bits | Byte shuffles | Boolean logic, or tables in a `vartime` function |
//! | Kalyna's and Kupyna's, of 8 bits | Byte shuffles | Tables, so **not constant-time** |
//!
//! Modes, padding and buffering are left to `bincurve`. This is a crate of its own so that
//! `bincurve` can forbid `unsafe`, and so that a debug build can optimise it.

#![no_std]

mod columns;
#[allow(unsafe_code)]
mod cpu;
pub mod gost28147;
pub mod gost34311;
pub mod kalyna;
pub mod kupyna;
mod s_boxes;

pub use self::cpu::Shuffles;

/// Little-endian words from bytes.
#[inline(always)]
fn words<const N: usize>(bytes: &[u8]) -> [u64; N] {
    core::array::from_fn(|i| u64::from_le_bytes(bytes.as_chunks().0[i]))
}

#[inline(always)]
fn xor<const N: usize>(a: [u64; N], b: [u64; N]) -> [u64; N] {
    core::array::from_fn(|i| a[i] ^ b[i])
}

/// Decodes a constant of a standard from lower-case hex.
const fn hex<const N: usize>(text: &str) -> [u8; N] {
    assert!(text.len() == 2 * N);
    let (mut bytes, mut i) = ([0; N], 0);
    while i < 2 * N {
        let digit = text.as_bytes()[i];
        bytes[i / 2] = bytes[i / 2] << 4 | ((digit & 15) + 9 * (digit >> 6));
        i += 1;
    }
    bytes
}
