//! Which files `-o` must not replace unasked.

use std::fs::{File, Metadata};
use std::path::Path;

use bincurve::limits::{MAX_BUNDLE_LEN, MAX_FILE_LEN};
use bincurve::{Certificate, Curve, Error, KeyFile, KeyStore, LoadOptions, Zeroizing};

use crate::input;
use crate::output::{Content, is_text};

/// The lengths in bytes of the curves' scalars and points.
const RAW_KEY_LENS: std::ops::RangeInclusive<usize> = 14..=145;

/// What follows the version in a .p7b: no hashes, and no content.
const NOTHING_SIGNED: &[u8] = b"\x02\x01\x01\x31\x00\x30";

const ARMOUR: [&str; 3] = [" KEY-----", " KEY BLOCK-----", "CERTIFICATE-----"];

/// Why an existing file should stay.
pub fn reason_to_keep(path: &Path, old: &Metadata, content: Content) -> Option<&'static str> {
    match content {
        // As `mktemp` leaves it.
        _ if old.len() == 0 => None,
        Content::PrivateKey | Content::PublicKey => Some("the file exists"),
        _ if old.permissions().readonly() => Some("the file is read-only"),
        _ if input::is_input(path) => Some("the file is one of this command's inputs"),
        _ => match File::open(path).and_then(|file| input::read_small(file, Some(old.len()))) {
            Ok(data) => (holds_key(&data, content) || is_long_bundle(path, old, &data))
                .then_some("the file holds a key or a certificate"),
            Err(_) => Some("the file cannot be read, so it may hold a key"),
        },
    }
}

/// Whether a file holds a key of any kind, even one that bincurve cannot use. Of a long file,
/// `data` is the start.
fn holds_key(data: &[u8], content: Content) -> bool {
    // Without its zero bytes, armour in UTF-16 is the same.
    let mut text = Zeroizing::new(data.to_vec());
    text.retain(|&byte| byte != 0);
    if ARMOUR.iter().any(|mark| has(&text, mark.as_bytes())) {
        return true;
    }
    if data.len() > MAX_FILE_LEN {
        return has(&data[..32], NOTHING_SIGNED) || KeyStore::detect(&data[..1024]).is_some();
    }
    if bincurve::hex::decode(data).is_ok_and(|raw| RAW_KEY_LENS.contains(&raw.len())) {
        return true;
    }
    let is_on =
        |curve: &Curve| KeyFile::read(data, &LoadOptions::new().curve(curve.clone())).is_ok();
    // Text may happen to be as long as a scalar in binary.
    let may_be_raw = RAW_KEY_LENS.contains(&data.len()) && !is_text(data);
    match (bincurve::inspect(data, &LoadOptions::new()), content) {
        (Ok(found), _) => ["key", "key store", "certificate", "bundle", "parameters"]
            .iter()
            .any(|word| found.kind().ends_with(word)),
        (Err(Error::Unsupported { .. }), _) => true,
        (_, Content::Bytes(curve)) => may_be_raw && curve.is_some_and(is_on),
        _ => may_be_raw && Curve::all().any(|curve| is_on(&curve)),
    }
}

/// Whether it is a long .p7b in PEM, which has the label of a signed message, or certificates in DER
/// that were joined.
fn is_long_bundle(path: &Path, old: &Metadata, start: &[u8]) -> bool {
    (MAX_FILE_LEN as u64 + 1..=MAX_BUNDLE_LEN as u64).contains(&old.len())
        && (start.starts_with(b"\x30\x82") || has(start, b"BEGIN PKCS7-----"))
        && std::fs::read(path).is_ok_and(|all| Certificate::load_all(&all).is_ok())
}

fn has(data: &[u8], mark: &[u8]) -> bool {
    data.windows(mark.len()).any(|text| text == mark)
}
