//! Hashes and ECDSA.

use core::ffi::{c_char, c_int};

use bincurve::{Bytes, Hash, Signature};

use crate::boundary::*;
use crate::keys::{PublicKey, SecretKey};
use crate::status::*;

/// Enough for any signature, in any format.
pub const BINCURVE_MAX_SIGNATURE_LEN: usize = 160;

/// A signature format or a file encoding: strict DER.
pub const BINCURVE_DER: c_int = 10;
/// A signature format: r and s side by side, each as wide as n.
pub const BINCURVE_RAW: c_int = 11;

pub(crate) fn is_der(format: c_int) -> Result<bool> {
    choice(format, &[(BINCURVE_DER, true), (BINCURVE_RAW, false)])
}

/// What a caller gave to be signed or verified.
#[derive(Clone, Copy)]
pub(crate) enum Signed {
    Message(*const u8, usize),
    Digest(*const u8, usize),
}

impl Signed {
    /// Applies `then` to the digest.
    pub unsafe fn digest<T>(self, hash: Hash, then: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
        let (Self::Message(data, len) | Self::Digest(data, len)) = self;
        // SAFETY: the caller's promise.
        let bytes = unsafe { input(data, len) }?;
        match self {
            Self::Message(..) => then(&hash.digest(bytes)?),
            Self::Digest(..) if len == hash.output_len() => then(bytes),
            Self::Digest(..) => Err(Failure(BINCURVE_BAD_LENGTH)),
        }
    }
}

unsafe fn sign(
    key: *const SecretKey,
    hash: *const c_char,
    signed: Signed,
    format: c_int,
) -> Result<Bytes> {
    // SAFETY: the caller's promise.
    let (key, hash) = unsafe { (open(key)?.ec()?, named_hash(hash)?) };
    // SAFETY: the caller's promise.
    let signature = unsafe { signed.digest(hash, |d| Ok(key.sign_prehashed(hash, d)?)) }?;
    Ok(match is_der(format)? {
        true => signature.to_der(),
        false => signature.to_raw(key.curve())?,
    })
}

unsafe fn verify(
    key: *const PublicKey,
    hash: *const c_char,
    signed: Signed,
    format: c_int,
    signature: &[u8],
) -> Result {
    // SAFETY: the caller's promise.
    let (key, hash) = unsafe { (open(key)?.ec()?, named_hash(hash)?) };
    let signature = match is_der(format)? {
        true => Signature::from_der(signature),
        false => Signature::from_raw(key.curve(), signature),
    };
    let check = |digest: &[u8]| Ok(key.verify_prehashed(hash, digest, &readable(signature)?)?);
    // SAFETY: the caller's promise.
    unsafe { signed.digest(hash, check) }
}

/// Hashes a message.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_digest(
    hash: *const c_char,
    message: *const u8,
    message_len: usize,
    out: *mut u8,
    out_size: usize,
    out_len: *mut usize,
) -> Status {
    // SAFETY: the header's rules.
    guard(|| unsafe {
        let out = Output::new(out, out_size, out_len)?;
        out.write(&named_hash(hash)?.digest(input(message, message_len)?)?)
    })
}

/// Signs a message with ECDSA, deterministically (RFC 6979). `format` is BINCURVE_DER or
/// BINCURVE_RAW.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_sign(
    key: *const SecretKey,
    hash: *const c_char,
    message: *const u8,
    message_len: usize,
    format: c_int,
    out: *mut u8,
    out_size: usize,
    out_len: *mut usize,
) -> Status {
    let signed = Signed::Message(message, message_len);
    // SAFETY: the header's rules.
    guard(|| unsafe {
        Output::new(out, out_size, out_len)?.write(&sign(key, hash, signed, format)?)
    })
}

/// As bincurve_sign, given the digest that `hash` made.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_sign_prehashed(
    key: *const SecretKey,
    hash: *const c_char,
    digest: *const u8,
    digest_len: usize,
    format: c_int,
    out: *mut u8,
    out_size: usize,
    out_len: *mut usize,
) -> Status {
    let signed = Signed::Digest(digest, digest_len);
    // SAFETY: the header's rules.
    guard(|| unsafe {
        Output::new(out, out_size, out_len)?.write(&sign(key, hash, signed, format)?)
    })
}

/// Checks an ECDSA signature. Only BINCURVE_OK, which is 0, means that it is right. One that is
/// not in the stated format is invalid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_verify(
    key: *const PublicKey,
    hash: *const c_char,
    message: *const u8,
    message_len: usize,
    format: c_int,
    signature: *const u8,
    signature_len: usize,
) -> Status {
    let signed = Signed::Message(message, message_len);
    // SAFETY: the header's rules.
    guard(|| unsafe { verify(key, hash, signed, format, input(signature, signature_len)?) })
}

/// As bincurve_verify, given the digest that `hash` made.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_verify_prehashed(
    key: *const PublicKey,
    hash: *const c_char,
    digest: *const u8,
    digest_len: usize,
    format: c_int,
    signature: *const u8,
    signature_len: usize,
) -> Status {
    let signed = Signed::Digest(digest, digest_len);
    // SAFETY: the header's rules.
    guard(|| unsafe { verify(key, hash, signed, format, input(signature, signature_len)?) })
}
