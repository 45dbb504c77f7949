//! Hex as people save it.

use alloc::vec::Vec;

use zeroize::Zeroizing;

use crate::Result;
use crate::text::hex::{NOT_HEX, decode_bytes, is_hex};
use crate::text::unicode::narrow;

/// Decodes hex. Case, `0x`, colons, white space, a byte-order mark and UTF-16 do not matter.
pub fn decode(text: &[u8]) -> Result<Zeroizing<Vec<u8>>> {
    decode_bytes(&narrow(text, is_hex).ok_or(NOT_HEX)?)
}

/// Reads a file that holds either hex, as [`decode`] takes it, or the bytes themselves.
#[doc(hidden)]
pub fn decode_or_binary(data: &[u8]) -> Result<Zeroizing<Vec<u8>>> {
    match narrow(data, is_hex) {
        Some(text) => decode(&text),
        None => Ok(Zeroizing::new(data.to_vec())),
    }
}
