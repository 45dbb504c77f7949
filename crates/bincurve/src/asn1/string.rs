//! The text of ASN.1's string types, and showing it safely.

use alloc::string::String;

use super::{BMP_STRING, UTF8_STRING};

const TELETEX_STRING: u8 = 0x14;
const UNIVERSAL_STRING: u8 = 0x1c;

/// The text of a string of any type. `None` if it is no string, or is not well formed.
pub(crate) fn decode(tag: u8, content: &[u8]) -> Option<String> {
    let utf8 = || str::from_utf8(content).ok().map(String::from);
    match tag {
        // NumericString, PrintableString, IA5String and VisibleString should be ASCII, but some
        // writers put UTF-8 in them.
        UTF8_STRING | 0x12 | 0x13 | 0x16 | 0x1a => utf8(),
        // Nobody follows ISO 2022 in these, nor in VideotexString, GraphicString and GeneralString.
        TELETEX_STRING | 0x15 | 0x19 | 0x1b => {
            Some(content.iter().copied().map(char::from).collect())
        }
        BMP_STRING => match content.as_chunks() {
            (units, []) => char::decode_utf16(units.iter().copied().map(u16::from_be_bytes))
                .map(Result::ok)
                .collect(),
            _ => None,
        },
        UNIVERSAL_STRING => match content.as_chunks() {
            (units, []) => (units.iter())
                .map(|unit| char::from_u32(u32::from_be_bytes(*unit)))
                .collect(),
            _ => None,
        },
        _ => None,
    }
}

/// Whether a character can move a terminal's cursor, break the line or change the text's direction.
fn is_unsafe(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Appends a character, as `\n` or `\u{1b}` if it is not safe to show.
pub(crate) fn push_escaped(out: &mut String, c: char) {
    match c {
        '\0' | '\t' | '\n' | '\r' => out.extend(c.escape_debug()),
        _ if is_unsafe(c) => out.extend(c.escape_unicode()),
        _ => out.push(c),
    }
}

/// Text from a file, made safe to show.
#[doc(hidden)]
pub fn escape(text: &str) -> String {
    if !text.contains(is_unsafe) {
        return text.into();
    }
    let mut out = String::with_capacity(text.len());
    text.chars().for_each(|c| push_escaped(&mut out, c));
    out
}
