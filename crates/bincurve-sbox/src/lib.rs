//! The rounds of Ukraine's ciphers and hashes, whose S-boxes take keys and passwords.
//!
//! | S-boxes | `avx512` | Other vectors | `portable` | Public data |
//! |---|---|---|---|---|
//! | GOST's, of 4 bits | Permutations | Shuffles | Boolean logic | Tables |
//! | Kalyna's and Kupyna's, of 8 | Permutations | Shuffles | Bit-sliced logic | Tables, but on `avx512` |
//!
//! Only a function named `vartime` lets an address depend on data. Padding, buffering and most modes are left
//! to `bincurve`. This is a crate of its own so that `bincurve` can forbid `unsafe`, and so that a
//! debug build can optimise it.

#![no_std]
// A vector's instructions are inlined only in a function that has their CPU features. So kernels
// call no iterator or array method with a closure.
#![allow(clippy::needless_range_loop)]

#[allow(unsafe_code)]
mod cpu;
pub mod gost28147;
pub mod gost34311;
pub mod kalyna;
pub mod kupyna;
mod s_boxes;
mod sheet;

/// Little-endian words from bytes.
#[inline(always)]
fn words<const N: usize>(bytes: &[u8]) -> [u64; N] {
    core::array::from_fn(|i| u64::from_le_bytes(bytes.as_chunks().0[i]))
}

/// Writes as many little-endian words as fit.
#[inline(always)]
fn write_words(words: &[u64], bytes: &mut [u8]) {
    for (bytes, word) in bytes.as_chunks_mut().0.iter_mut().zip(words) {
        *bytes = word.to_le_bytes();
    }
}

#[inline(always)]
fn xor<const N: usize>(a: [u64; N], b: [u64; N]) -> [u64; N] {
    core::array::from_fn(|i| a[i] ^ b[i])
}

/// Gives `work` the data in batches as long as `spare`, where a short last one is filled up.
#[inline(always)]
fn in_batches(data: &mut [u8], spare: &mut [u8], mut work: impl FnMut(&mut [u8])) {
    let len = spare.len();
    for batch in data.chunks_mut(len) {
        let is_short = batch.len() < len;
        if is_short {
            spare[..batch.len()].copy_from_slice(batch);
        }
        work(&mut (if is_short { &mut *spare } else { &mut *batch })[..len]);
        if is_short {
            batch.copy_from_slice(&spare[..batch.len()]);
        }
    }
}

/// A constant array, each of whose items is an expression of its index.
macro_rules! table {
    ($zero:expr; $len:expr; |$i:ident| $item:expr) => {{
        let (mut table, mut $i) = ([$zero; $len], 0);
        while $i < $len {
            table[$i] = $item;
            $i += 1;
        }
        table
    }};
}
use table;

/// A loop from 0 to 7 that is sure to be unrolled.
macro_rules! eight_times {
    (|$i:ident| $body:expr) => {
        $crate::eight_times!($i, $body, 0 1 2 3 4 5 6 7)
    };
    ($i:ident, $body:expr, $($value:literal)*) => {{
        $({
            let $i: usize = $value;
            $body;
        })*
    }};
}
use eight_times;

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
