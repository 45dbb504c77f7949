//! Hex for secrets: no branch or memory address depends on the value of a digit.

#[cfg(feature = "alloc")]
use {alloc::vec::Vec, zeroize::Zeroizing};

use crate::text::chars;
use crate::{Error, Result};

fn digits(byte: u8) -> [u8; 2] {
    [byte >> 4, byte & 15].map(|value| {
        let gap = chars::within(value, 10, 15) & (b'a' - b'0' - 10);
        value.wrapping_add(b'0').wrapping_add(gap)
    })
}

/// Writes lower-case hex at the start of `out`, and returns that part.
pub fn encode_into<'a>(bytes: &[u8], out: &'a mut [u8]) -> Result<&'a [u8]> {
    let len = 2 * bytes.len();
    Error::check_length("the buffer for hex", len, out.len().min(len))?;
    for (pair, &byte) in out.as_chunks_mut().0.iter_mut().zip(bytes) {
        *pair = digits(byte);
    }
    Ok(&out[..len])
}

/// Lower-case hex, as ASCII bytes.
#[cfg(feature = "alloc")]
pub fn encode(bytes: &[u8]) -> Zeroizing<Vec<u8>> {
    // One spare byte lets the caller add a newline without leaving a copy behind.
    let mut out = Zeroizing::new(Vec::with_capacity(2 * bytes.len() + 1));
    out.extend(bytes.iter().flat_map(|&byte| digits(byte)));
    out
}

pub(crate) const NOT_HEX: Error =
    Error::malformed("hex", "it has a character that is not a hex digit");
pub(crate) const ODD: Error = Error::malformed("hex", "it has an odd number of digits");

fn is_separator(byte: u8) -> u8 {
    chars::is_space(byte) | chars::is(byte, b':')
}

/// Whether a text has only the characters that hex may have.
pub(crate) fn is_hex(text: &[u8]) -> bool {
    chars::all(text, |byte| {
        chars::hex_value(byte).1 | is_separator(byte) | chars::is(byte | 0x20, b'x')
    })
}

/// Decodes ASCII hex of whole bytes.
#[cfg(feature = "alloc")]
pub(crate) fn decode_bytes(text: &[u8]) -> Result<Zeroizing<Vec<u8>>> {
    match decode_number(text)? {
        (bytes, false) => Ok(bytes),
        (_, true) => Err(ODD),
    }
}

/// Decodes hex that may lack its first zero, and says whether it did.
#[cfg(feature = "alloc")]
pub(crate) fn decode_number(text: &[u8]) -> Result<(Zeroizing<Vec<u8>>, bool)> {
    let mut values = Zeroizing::new(Vec::with_capacity(text.len() + 1));
    values.push(0);
    // Lines may break anywhere, but groups marked by colons or by their own `0x` must be whole
    // bytes: `1:2` does not mean 0x12.
    let mut marked = !chars::all(text, |byte| !chars::is(byte, b':'));
    let mut split_byte = false;
    for group in text.split(|&byte| chars::layout(is_separator(byte))) {
        let bare = chars::strip_0x(group);
        marked |= bare.is_some() && values.len() > 1;
        let group = bare.unwrap_or(group);
        if !chars::all(group, |byte| chars::hex_value(byte).1) {
            return Err(NOT_HEX);
        }
        values.extend(group.iter().map(|&byte| chars::hex_value(byte).0));
        split_byte |= group.len() % 2 == 1;
    }
    if marked && split_byte {
        return Err(Error::malformed(
            "hex",
            "a group has an odd number of digits",
        ));
    }
    let odd = values.len() % 2 == 0;
    let pairs = values[usize::from(!odd)..].as_chunks().0.iter();
    let bytes = pairs.map(|[high, low]| high << 4 | low).collect();
    Ok((Zeroizing::new(bytes), odd))
}
