//! Telling the format of a signed file by its first bytes.

use crate::format::{Failure, Source};
use crate::standing::Format;

/// The format in which a job would read a file, by its first bytes.
///
/// What is no container, PDF or XML is taken for CMS, whose reader names what else it may be. A
/// container is `AsicE` here: only its reader can tell the two kinds apart.
#[doc(hidden)]
pub fn format_of(file: &mut Source) -> Result<Format, Failure> {
    let head = file.head(1024)?;
    let text = head.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&head);
    let is_cms = crate::cms::starts_as_ber(&head) || crate::cms::transport::starts(&head);
    Ok(match text.trim_ascii_start() {
        _ if is_cms => Format::Cades,
        [b'P', b'K', 3, 4, ..] => Format::AsicE,
        [b'<', ..] | [0xff, 0xfe, b'<', 0, ..] | [0xfe, 0xff, 0, b'<', ..] => Format::Xades,
        [b'%', b'P', b'D', b'F', b'-', ..] => Format::Pades,
        _ => Format::Cades,
    })
}
