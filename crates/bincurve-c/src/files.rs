//! Key files.

use core::ffi::c_int;

use bincurve::{LoadOptions, SaveOptions, SecretFormat, SigningKey, VerifyingKey};

use crate::boundary::*;
use crate::ecdsa::BINCURVE_DER;
use crate::keys::{PublicKey, SecretKey};
use crate::status::*;

/// A file encoding: PEM, with no zero byte after it.
pub const BINCURVE_PEM: c_int = 12;

fn is_pem(encoding: c_int) -> Result<bool> {
    choice(encoding, &[(BINCURVE_PEM, true), (BINCURVE_DER, false)])
}

pub(crate) unsafe fn optional<'a>(password: *const u8, len: usize) -> Result<Option<&'a [u8]>> {
    // SAFETY: the caller's promise.
    let bytes = unsafe { input(password, len) }?;
    Ok((!password.is_null()).then_some(bytes))
}

/// Reads a PKCS#8 or SEC 1 key on a named curve, in PEM or DER. `password` may be null.
/// Not in firmware.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_secret_key_load(
    key: *mut SecretKey,
    file: *const u8,
    file_len: usize,
    password: *const u8,
    password_len: usize,
) -> Status {
    let make = || {
        // SAFETY: the header's rules.
        let (file, password) =
            unsafe { (input(file, file_len)?, optional(password, password_len)?) };
        let options = password.map_or_else(LoadOptions::new, |p| LoadOptions::new().password(p));
        let key = Some(SigningKey::load(file, &options)?);
        (key.filter(|key| !key.curve().is_custom())).ok_or(Failure(BINCURVE_UNSUPPORTED))
    };
    // SAFETY: the header's rules.
    unsafe { fill(key, make) }
}

/// Reads a SubjectPublicKeyInfo on a named curve, in PEM or DER, or takes the public key of a
/// certificate, which is not checked. Not in firmware.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_public_key_load(
    key: *mut PublicKey,
    file: *const u8,
    file_len: usize,
) -> Status {
    let make = || {
        // SAFETY: the header's rules.
        let file = unsafe { input(file, file_len) }?;
        let key = Some(VerifyingKey::load(file, &LoadOptions::new())?);
        (key.filter(|key| !key.curve().is_custom())).ok_or(Failure(BINCURVE_UNSUPPORTED))
    };
    // SAFETY: the header's rules.
    unsafe { fill(key, make) }
}

/// Writes a PKCS#8 key as BINCURVE_PEM or BINCURVE_DER, encrypted unless `password` is null.
/// Not in firmware.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_secret_key_save(
    key: *const SecretKey,
    encoding: c_int,
    password: *const u8,
    password_len: usize,
    out: *mut u8,
    out_size: usize,
    out_len: *mut usize,
) -> Status {
    guard(|| {
        // SAFETY: the header's rules.
        let (out, key, password) = unsafe {
            (
                Output::new(out, out_size, out_len)?,
                open(key)?,
                optional(password, password_len)?,
            )
        };
        let options = password.map_or_else(SaveOptions::new, |p| SaveOptions::new().password(p));
        out.write(&match is_pem(encoding)? {
            true => key.to_pem(SecretFormat::Pkcs8, &options),
            false => key.to_der(SecretFormat::Pkcs8, &options),
        }?)
    })
}

/// Writes a SubjectPublicKeyInfo as BINCURVE_PEM or BINCURVE_DER. Not in firmware.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_public_key_save(
    key: *const PublicKey,
    encoding: c_int,
    out: *mut u8,
    out_size: usize,
    out_len: *mut usize,
) -> Status {
    guard(|| {
        // SAFETY: the header's rules.
        let (out, key) = unsafe { (Output::new(out, out_size, out_len)?, open(key)?) };
        let options = SaveOptions::new();
        out.write(&match is_pem(encoding)? {
            true => key.to_pem(&options).map(String::into_bytes),
            false => key.to_der(&options),
        }?)
    })
}
