//! Constant-time tests on bytes of text that may spell a secret.
//!
//! A test gives a mask: 0xff for yes and 0 for no. The layout of a text (where its digits are, and
//! whether it is well formed) is public. The values of its digits are not.

use bincurve_arith::ct;

/// Whether `low <= byte <= high`.
pub(crate) fn within(byte: u8, low: u8, high: u8) -> u8 {
    let [byte, low, high] = [byte, low, high].map(i16::from);
    !((byte.wrapping_sub(low) | high.wrapping_sub(byte)) >> 8) as u8
}

pub(crate) fn is(byte: u8, other: u8) -> u8 {
    within(byte, other, other)
}

pub(crate) fn is_space(byte: u8) -> u8 {
    is(byte, b' ') | within(byte, b'\t', b'\r')
}

/// The value of a hex digit in either case, and whether it is one.
pub(crate) fn hex_value(byte: u8) -> (u8, u8) {
    let lower = byte | 0x20;
    let (digit, letter) = (within(byte, b'0', b'9'), within(lower, b'a', b'f'));
    let value = digit & byte.wrapping_sub(b'0') | letter & lower.wrapping_sub(b'a' - 10);
    (value, digit | letter)
}

/// Turns a mask that describes layout into a branch condition.
pub(crate) fn layout(mut mask: u8) -> bool {
    // Declassified: callers ask about the layout of an input, never about the value of a digit.
    ct::declassify(&mut mask);
    mask != 0
}

/// Whether every byte passes. Only that answer is revealed.
pub(crate) fn all(bytes: &[u8], test: impl Fn(u8) -> u8) -> bool {
    layout(bytes.iter().fold(0xff, |mask, &byte| mask & test(byte)))
}

/// Whether `bytes` starts with `prefix`, as a mask.
pub(crate) fn prefix_mask(bytes: &[u8], prefix: &[u8]) -> u8 {
    let difference = (bytes.iter().zip(prefix)).fold(0, |sum, (a, b)| sum | (a ^ b));
    is(difference | u8::from(bytes.len() < prefix.len()), 0)
}

/// Removes `prefix`. Only whether it was there is revealed.
pub(crate) fn strip_prefix<'a>(bytes: &'a [u8], prefix: &[u8]) -> Option<&'a [u8]> {
    layout(prefix_mask(bytes, prefix)).then(|| &bytes[prefix.len()..])
}

/// Removes `0x` or `0X`.
pub(crate) fn strip_0x(bytes: &[u8]) -> Option<&[u8]> {
    strip_prefix(bytes, b"0x").or_else(|| strip_prefix(bytes, b"0X"))
}

/// Whether two strings are equal. Only that answer is revealed.
pub(crate) fn equal(a: &[u8], b: &[u8]) -> bool {
    strip_prefix(a, b).is_some_and(<[u8]>::is_empty)
}

/// Removes white space from both ends.
pub(crate) fn trim(bytes: &[u8]) -> &[u8] {
    let solid = |&byte: &u8| !layout(is_space(byte));
    let start = bytes.iter().position(solid).unwrap_or(0);
    &bytes[start..bytes.iter().rposition(solid).map_or(0, |last| last + 1)]
}

/// A public name without the white space around it. Firmware has no room for Unicode's.
pub(crate) fn trim_name(name: &str) -> &str {
    if cfg!(feature = "alloc") {
        name.trim()
    } else {
        name.trim_ascii()
    }
}

/// The characters of a public name that matter: lower case, without separators.
pub(crate) fn name_key(name: &str) -> impl Iterator<Item = u8> + Clone {
    (trim_name(name).bytes())
        .filter(|byte| !b"-_/ ".contains(byte))
        .map(|byte| byte.to_ascii_lowercase())
}

/// Whether two public names differ only in case and separators.
pub(crate) fn same_name(a: &str, b: &str) -> bool {
    name_key(a).eq(name_key(b))
}

/// Whether the bytes are all printable ASCII or white space.
pub(crate) fn is_plain_text(bytes: &[u8]) -> bool {
    all(bytes, |byte| within(byte, b' ', b'~') | is_space(byte))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn masks_agree_with_the_standard_library() {
        for byte in 0..=255u8 {
            let expected = char::from(byte).to_digit(16);
            let expected = expected.map_or((0, 0), |value| (value as u8, 0xff));
            assert_eq!(hex_value(byte), expected);
            let space = byte.is_ascii() && char::from(byte).is_whitespace();
            assert_eq!(is_space(byte), if space { 0xff } else { 0 });
        }
    }
}
