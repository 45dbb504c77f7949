//! Passwords in UTF-16, as PKCS#12 and JKS hash them.

use alloc::vec::Vec;

use super::chars::{is, layout, within};
use crate::base::bytes::Buffer;

/// The password in UTF-16BE. One that is not UTF-8 is taken as Latin-1, as OpenSSL takes it.
///
/// Only that choice and the length of each character in UTF-8 are revealed.
pub(crate) fn password(password: &[u8]) -> Buffer {
    from_utf8(password).unwrap_or_else(|| from_latin1(password))
}

/// Each byte as one character.
pub(crate) fn from_latin1(password: &[u8]) -> Buffer {
    let mut units = Buffer::new(Vec::with_capacity(2 * password.len()));
    units.extend(password.iter().flat_map(|&byte| [0, byte]));
    units
}

fn from_utf8(mut text: &[u8]) -> Option<Buffer> {
    let mut units = Buffer::new(Vec::with_capacity(2 * text.len()));
    while let [first, rest @ ..] = text {
        let ranges = [(0, 0x7f), (0xc2, 0xdf), (0xe0, 0xef), (0xf0, 0xf4)];
        let extra = (ranges.iter()).position(|&(low, high)| layout(within(*first, low, high)))?;
        let (tail, rest) = rest.split_at_checked(extra)?;
        let (mut code, mut valid) = (u32::from(first & [0x7f, 0x1f, 0x0f, 0x07][extra]), 0xff);
        for &byte in tail {
            valid &= within(byte, 0x80, 0xbf);
            code = code << 6 | u32::from(byte & 0x3f);
        }
        // Longer forms than needed, surrogates, and what lies past the last plane.
        if let Some(&second) = tail.first() {
            valid &= !(is(*first, 0xe0) & within(second, 0x80, 0x9f));
            valid &= !(is(*first, 0xed) & within(second, 0xa0, 0xbf));
            valid &= !(is(*first, 0xf0) & within(second, 0x80, 0x8f));
            valid &= !(is(*first, 0xf4) & within(second, 0x90, 0xbf));
        }
        if !layout(valid) {
            return None;
        }
        if extra == 3 {
            let offset = code.wrapping_sub(0x1_0000);
            units.extend((0xd800 | (offset >> 10) as u16).to_be_bytes());
            code = 0xdc00 | offset & 0x3ff;
        }
        units.extend((code as u16).to_be_bytes());
        text = rest;
    }
    Some(units)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn conversion_agrees_with_the_standard_library() {
        let edges = [
            0, 0x41, 0x7f, 0x80, 0x8f, 0x90, 0x9f, 0xa0, 0xbf, 0xc1, 0xc2, 0xdf, 0xe0, 0xed, 0xef,
            0xf0, 0xf4, 0xf5,
        ];
        for index in 0..edges.len().pow(4) {
            let bytes =
                [0, 1, 2, 3].map(|place| edges[index / edges.len().pow(place) % edges.len()]);
            let units = |text: &str| text.encode_utf16().flat_map(u16::to_be_bytes).collect();
            let expected: Option<Vec<u8>> = str::from_utf8(&bytes).ok().map(units);
            assert_eq!(from_utf8(&bytes).as_deref(), expected.as_ref());
        }
    }
}
