//! Preparing text for comparison, as RFC 4518 does for RFC 5280.
//!
//! Characters that RFC 4518 prohibits are kept, so a name with one still equals itself.

use alloc::string::String;

use unicode_normalization::UnicodeNormalization;

/// Whether section 2.2 maps the character to nothing: controls and invisible formatting.
fn is_ignored(c: char) -> bool {
    c.is_control() && !c.is_whitespace()
        || matches!(c,
            '\u{ad}' | '\u{34f}' | '\u{6dd}' | '\u{70f}' | '\u{1806}' | '\u{180b}'..='\u{180e}'
            | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2063}'
            | '\u{206a}'..='\u{206f}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' | '\u{fff9}'..='\u{fffc}'
            | '\u{1d173}'..='\u{1d17a}' | '\u{e0001}' | '\u{e0020}'..='\u{e007f}')
}

/// Full case folding. Passing through upper case turns ß into ss and ς into σ, but would also put
/// a dot on ı.
fn fold(c: char) -> impl Iterator<Item = char> {
    let dotless = (c == 'ı').then_some(c);
    let lower = c.to_lowercase().filter(move |_| dotless.is_none());
    (lower
        .flat_map(char::to_uppercase)
        .flat_map(char::to_lowercase))
    .chain(dotless)
}

/// The folding of ASCII and common Cyrillic, which need no other step. Looking each of them up in
/// Unicode's tables would be most of the time that a bundle takes to load.
fn fold_plain(c: char) -> Option<char> {
    match c {
        ' '..='~' => Some(c.to_ascii_lowercase()),
        'Ѐ'..='Џ' => char::from_u32(u32::from(c) + 0x50),
        'А'..='Я' => char::from_u32(u32::from(c) + 0x20),
        'а'..='џ' => Some(c),
        _ => None,
    }
}

/// Without spaces at the ends, and with one for each run of them.
fn squeeze(characters: impl Iterator<Item = char>, capacity: usize) -> String {
    let (mut out, mut gap) = (String::with_capacity(capacity), false);
    for c in characters {
        if !c.is_whitespace() {
            if gap && !out.is_empty() {
                out.push(' ');
            }
            out.push(c);
        }
        gap = c.is_whitespace();
    }
    out
}

fn prepare_any(text: &str) -> String {
    let kept = text.chars().filter(|&c| !is_ignored(c));
    squeeze(kept.nfkc().flat_map(fold).nfkc(), text.len())
}

/// The same string for any two that match.
pub(super) fn prepare(text: &str) -> String {
    match text.chars().all(|c| fold_plain(c).is_some()) {
        true => squeeze(text.chars().filter_map(fold_plain), text.len()),
        false => prepare_any(text),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_short_way_agrees_with_the_long_one() {
        let plain: String = ('\0'..'\u{1000}')
            .filter(|&c| fold_plain(c).is_some())
            .collect();
        assert_eq!(prepare(&plain), prepare_any(&plain));
    }
}
