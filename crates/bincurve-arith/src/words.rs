//! Constant-time operations on [`Words`], read as a polynomial or as an integer.

pub use crate::params::int::{
    ONE, ZERO, bit, bit_length as bit_length_vartime, from_hex, low_bits, shr, xor,
};
use crate::{MAX_WORDS, Words, ct::Mask, params::int};

/// Reads a big-endian integer of at most 8·[`MAX_WORDS`] bytes.
#[inline]
pub fn from_be_bytes(bytes: &[u8]) -> Option<Words> {
    if bytes.len() > 8 * MAX_WORDS {
        return None;
    }
    let (head, chunks) = bytes.as_rchunks::<8>();
    let mut out = ZERO;
    for (word, chunk) in out.iter_mut().zip(chunks.iter().rev()) {
        *word = u64::from_be_bytes(*chunk);
    }
    if let Some(top) = out.get_mut(chunks.len()) {
        *top = (head.iter()).fold(0, |top, &byte| top << 8 | u64::from(byte));
    }
    Some(out)
}

/// Writes the low `out.len()` bytes of `a`, big-endian and padded with zeros.
#[inline]
pub fn to_be_bytes(a: &Words, out: &mut [u8]) {
    let (head, chunks) = out.as_rchunks_mut::<8>();
    let mut words = a.iter().copied();
    for chunk in chunks.iter_mut().rev() {
        *chunk = words.next().unwrap_or(0).to_be_bytes();
    }
    let mut top = words.next().unwrap_or(0);
    for byte in head.iter_mut().rev() {
        (*byte, top) = (top as u8, top >> 8);
    }
}

/// Whether `a` is zero.
#[inline]
pub fn is_zero(a: &Words) -> Mask {
    Mask::is_zero(a.iter().fold(0, |all, word| all | word))
}

/// Whether `a` equals `b`.
#[inline]
pub fn eq(a: &Words, b: &Words) -> Mask {
    is_zero(&xor(a, b))
}

/// Whether the integer `a` is below `b`.
#[inline]
pub fn less(a: &Words, b: &Words) -> Mask {
    Mask::from_bit(int::sub(a, b).1)
}

/// One of two values.
#[inline]
pub fn select(mask: Mask, if_set: &Words, if_clear: &Words) -> Words {
    core::array::from_fn(|i| mask.select(if_set[i], if_clear[i]))
}
