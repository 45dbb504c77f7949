//! Base64 in which no branch or address depends on the value of a digit.
//!
//! `base64ct` and `pem-rfc7468` refuse the loose layouts that saved files have, and branch on a
//! validity flag that cannot be declassified from outside.

use alloc::vec::Vec;

use crate::base::bytes::{Buffer, wipe};
use crate::text::chars::{is, is_space, layout, strip_prefix, within};
use crate::{Error, Result};

/// The alphabet as runs: first character, its value, and the number of characters after it.
const RUNS: [(u8, u8, u8); 5] = [
    (b'A', 0, 25),
    (b'a', 26, 25),
    (b'0', 52, 9),
    (b'+', 62, 0),
    (b'/', 63, 0),
];

fn digit(value: u8) -> u8 {
    RUNS.iter().fold(0, |digit, &(first, base, more)| {
        digit | within(value, base, base + more) & value.wrapping_sub(base).wrapping_add(first)
    })
}

/// The value of a digit, and whether it is one.
fn value(byte: u8) -> (u8, u8) {
    RUNS.iter()
        .fold((0, 0), |(value, valid), &(first, base, more)| {
            let mask = within(byte, first, first + more);
            let candidate = byte.wrapping_sub(first).wrapping_add(base);
            (value | mask & candidate, valid | mask)
        })
}

/// Appends the padded encoding of `bytes`.
pub(crate) fn encode(bytes: &[u8], out: &mut Vec<u8>) {
    for group in bytes.chunks(3) {
        let [a, b, c] = core::array::from_fn(|i| group.get(i).copied().unwrap_or(0));
        let values = [a >> 2, a << 4 | b >> 4, b << 2 | c >> 6, c];
        out.extend(values[..=group.len()].iter().map(|value| digit(value & 63)));
        out.extend(&b"=="[..3 - group.len()]);
    }
}

/// Decodes, whatever the white space and with or without padding.
pub(crate) fn decode(mut text: &[u8]) -> Result<Buffer> {
    let mut out = Buffer::new(Vec::with_capacity(text.len()));
    let (mut pending, mut bits, mut padded) = (0u16, 0, false);
    while let Some((&byte, rest)) = text.split_first() {
        if bits == 0
            && !padded
            && let Some(rest) = decode_run(text, &mut out)
        {
            text = rest;
            continue;
        }
        text = rest;
        let (value, valid) = value(byte);
        if layout(valid) {
            if padded {
                return Err(Error::malformed("base64", "it goes on after its padding"));
            }
            (pending, bits) = (pending << 6 | u16::from(value), bits + 6);
            if bits >= 8 {
                bits -= 8;
                out.push((pending >> bits) as u8);
            }
        } else if layout(is(byte, b'=')) {
            padded = true;
        } else if let Some(rest) = escaped_line_end(byte, text) {
            text = rest;
        // A web page indents with no-break spaces: c2 a0 in UTF-8.
        } else if !layout(is_space(byte) | is(byte, 0xc2) | is(byte, 0xa0)) {
            let reason = "it has a character that is not a base64 digit";
            return Err(Error::malformed("base64", reason));
        }
    }
    if bits == 6 {
        return Err(Error::malformed("base64", "it is cut short"));
    }
    Ok(out)
}

/// Decodes the first 32 characters at once, if all are digits, and returns the rest.
fn decode_run<'a>(text: &'a [u8], out: &mut Vec<u8>) -> Option<&'a [u8]> {
    let (run, rest) = text.split_first_chunk::<32>()?;
    let (mut values, mut valid) = ([0; 32], 0xff);
    for (slot, &byte) in values.iter_mut().zip(run) {
        let (value, is_digit) = value(byte);
        (*slot, valid) = (value, valid & is_digit);
    }
    let rest = layout(valid).then(|| {
        for [a, b, c, d] in values.as_chunks().0 {
            out.extend_from_slice(&[a << 2 | b >> 4, b << 4 | c >> 2, c << 6 | d]);
        }
        rest
    });
    wipe(&mut values);
    rest
}

/// What follows `\n` or `\r` written as two characters, as in JSON and environment files.
fn escaped_line_end(byte: u8, rest: &[u8]) -> Option<&[u8]> {
    layout(is(byte, b'\\'))
        .then(|| strip_prefix(rest, b"n").or_else(|| strip_prefix(rest, b"r")))?
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_alphabet_is_that_of_rfc_4648() {
        let alphabet = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
        for byte in 0..=255 {
            let position = alphabet.iter().position(|&known| known == byte);
            assert_eq!(value(byte), position.map_or((0, 0), |i| (i as u8, 0xff)));
            assert!(position.is_none_or(|i| digit(i as u8) == byte));
        }
    }
}
