//! UTF-8 or UTF-16, as editors and shells save text.

use super::chars::{is, strip_prefix};
use crate::base::bytes::Buffer;

/// The text of a file as one byte for each character, without a byte-order mark, if it passes
/// `accept` as UTF-8 or as UTF-16 in either byte order.
pub(crate) fn narrow(data: &[u8], accept: impl Fn(&[u8]) -> bool) -> Option<Buffer> {
    let plain = strip_prefix(data, b"\xef\xbb\xbf").unwrap_or(data);
    if accept(plain) {
        return Some(Buffer::new(plain.to_vec()));
    }
    [(b"\xff\xfe", 0), (b"\xfe\xff", 1)]
        .into_iter()
        .find_map(|(mark, low)| {
            let (units, odd) = strip_prefix(data, mark).unwrap_or(data).as_chunks::<2>();
            // A character beyond Latin-1 becomes 0xff, which no format gives a meaning.
            let narrow = units.iter().map(|unit| unit[low] | !is(unit[1 - low], 0));
            Some(Buffer::new(narrow.collect())).filter(|text| odd.is_empty() && accept(text))
        })
}
