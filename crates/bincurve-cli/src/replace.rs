//! Which files `-o` must not replace unasked.

use std::fs::{File, Metadata};
use std::path::Path;

use bincurve::limits::MAX_FILE_LEN;
use bincurve::{Error, KeyFile, LoadOptions};

use crate::input;
use crate::output::{Content, is_text};

/// The lengths in bytes of the curves' scalars and points.
const RAW_KEY_LENS: std::ops::RangeInclusive<usize> = 14..=145;

/// What follows the version in a .p7b: no hashes, and no content.
const NOTHING_SIGNED: &[u8] = b"\x02\x01\x01\x31\x00\x30";

/// Why an existing file should stay.
pub fn reason_to_keep(path: &Path, old: &Metadata, content: Content) -> Option<&'static str> {
    match content {
        // As `mktemp` leaves it.
        _ if old.len() == 0 => None,
        Content::PrivateKey | Content::PublicKey => Some("the file exists"),
        _ if old.permissions().readonly() => Some("the file is read-only"),
        _ if input::is_input(path) => Some("the file is one of this command's inputs"),
        _ => match File::open(path).and_then(|file| input::read_small(file, Some(old.len()))) {
            Ok(data) => {
                holds_key(&data, content).then_some("the file holds a key or a certificate")
            }
            Err(_) => Some("the file cannot be read, so it may hold a key"),
        },
    }
}

/// Whether a file holds a key of any kind, even one that bincurve cannot use. Of a long file,
/// `data` is the start.
fn holds_key(data: &[u8], content: Content) -> bool {
    let has = |within: usize, mark: &[u8]| {
        (data[..within.min(data.len())].windows(mark.len())).any(|text| text == mark)
    };
    if has(usize::MAX, b" KEY-----") || has(usize::MAX, b"CERTIFICATE-----") {
        return true;
    }
    if data.len() > MAX_FILE_LEN {
        return has(32, NOTHING_SIGNED);
    }
    if bincurve::hex::decode(data).is_ok_and(|raw| RAW_KEY_LENS.contains(&raw.len())) {
        return true;
    }
    // Text may happen to be as long as a scalar in binary.
    if let Content::Signature(curve) = content
        && !is_text(data)
        && KeyFile::read(data, &LoadOptions::new().curve(curve.clone())).is_ok()
    {
        return true;
    }
    match bincurve::inspect(data, &LoadOptions::new()) {
        Ok(found) => ["key", "key store", "certificate", "bundle", "parameters"]
            .iter()
            .any(|word| found.kind().ends_with(word)),
        Err(error) => matches!(error, Error::Unsupported { .. }),
    }
}
