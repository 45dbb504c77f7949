//! Key stores.

use core::ffi::c_char;

use bincurve::{Certificate, KeyStore, LoadOptions, Purpose, SigningKey};

use crate::boundary::*;
use crate::files::optional;
use crate::keys::SecretKey;
use crate::status::*;

fn with_password(password: Option<&[u8]>) -> LoadOptions<'_> {
    password.map_or_else(LoadOptions::new, |p| LoadOptions::new().password(p))
}

/// Reads one key of a PKCS#12, JKS, Key-6.dat or PKCS#8 file, and checks the file's integrity.
///
/// `entry` is the key's number from "1", its name, or eight or more hex digits of its identifier.
/// Past the last number the status is BINCURVE_UNKNOWN_ENTRY. If `entry` is null, it is the only
/// key, or the one that the store's certificates allow to sign. `key_password` is null unless it
/// differs from `password`, which may be null too. Not in firmware.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_store_key(
    key: *mut SecretKey,
    file: *const u8,
    file_len: usize,
    password: *const u8,
    password_len: usize,
    key_password: *const u8,
    key_password_len: usize,
    entry: *const c_char,
) -> Status {
    let make = || {
        // SAFETY: the header's rules.
        let (file, password, key_password, entry) = unsafe {
            (
                input(file, file_len)?,
                optional(password, password_len)?,
                optional(key_password, key_password_len)?,
                (!entry.is_null()).then(|| name(entry)).transpose()?,
            )
        };
        let mut options = with_password(password).entry(entry).purpose(Purpose::Sign);
        if let Some(password) = key_password {
            options = options.key_password(password);
        }
        let key = Some(SigningKey::load(file, &options)?);
        (key.filter(|key| !key.curve().is_custom())).ok_or(Failure(BINCURVE_UNSUPPORTED))
    };
    // SAFETY: the header's rules.
    unsafe { fill(key, make) }
}

/// Writes the certificates of a store or a bundle in PEM, with no zero byte after them. There may
/// be none. `password` may be null. Not in firmware.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_store_certificates(
    file: *const u8,
    file_len: usize,
    password: *const u8,
    password_len: usize,
    out: *mut u8,
    out_size: usize,
    out_len: *mut usize,
) -> Status {
    guard(|| {
        // SAFETY: the header's rules.
        let (out, file, password) = unsafe {
            (
                Output::new(out, out_size, out_len)?,
                input(file, file_len)?,
                optional(password, password_len)?,
            )
        };
        let certificates = KeyStore::load_certificates(file, &with_password(password))?;
        let pem: String = certificates.iter().map(Certificate::to_pem).collect();
        out.write(pem.as_bytes())
    })
}
