//! Naming files that hold no key, so that a sound one is not called malformed.

use crate::text::chars::{strip_prefix, trim};
use crate::text::pem::find;
use crate::text::unicode::narrow;

/// How much of a file's start is searched.
const HEAD_LEN: usize = 4096;

const TRANSPORT_LABELS: [&[u8]; 4] = [
    b"TRANSPORTABLE\0",
    b"UA1_SIGN\0",
    b"UA1_CRYPT\0",
    b"CERTCRYPT\0",
];

fn is_xml(text: &[u8]) -> bool {
    // Trimming looks at single bytes, so it comes only after a test that no key passes.
    (find(text, b"<?xml").or_else(|| find(text, b"xmlns"))).is_some()
        && strip_prefix(trim(text), b"<").is_some()
}

/// What a file is, if its start tells. It may be a raw key, of which nothing more is revealed.
pub(crate) fn name(data: &[u8]) -> Option<&'static str> {
    let head = &data[..data.len().min(HEAD_LEN)];
    let starts = |prefix: &[u8]| strip_prefix(head, prefix).is_some();
    Some(if starts(b"PK\x03\x04") {
        // Checking a signature from inside one would not do: in ASiC-E it covers only a manifest.
        match find(head, b"vnd.etsi.asic") {
            Some(_) => "an ASiC container, which `validate` reads",
            None => "a ZIP archive; `validate` reads ASiC containers",
        }
    } else if starts(b"%PDF-") {
        "a PDF document; `validate` reads PAdES signatures"
    } else if TRANSPORT_LABELS.into_iter().any(starts) {
        "a message in the tax service's transport wrapper"
    } else {
        narrow(head, is_xml)?;
        "an XML document; `validate` reads XAdES and other XML signatures"
    })
}
