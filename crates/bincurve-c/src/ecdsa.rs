//! Hashes and ECDSA.

use core::ffi::{c_char, c_int};

use bincurve::Scheme;

use crate::boundary::*;
use crate::keys::{PublicKey, SecretKey};
use crate::signing::{Call, Signed};
use crate::status::*;

/// Enough for any signature, in any format.
pub const BINCURVE_MAX_SIGNATURE_LEN: usize = 160;

/// A signature format or a file encoding: strict DER.
pub const BINCURVE_DER: c_int = 10;
/// A signature format: r and s side by side, each as wide as n.
pub const BINCURVE_RAW: c_int = 11;

/// ECDSA is deterministic.
fn no_random(_: &mut [u8]) -> bincurve::Result<()> {
    Err(bincurve::Error::Random)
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
        let out = Output::new(out, out_size, out_len)?;
        out.write(&Call::new(Scheme::Ecdsa, hash, signed, format)?.sign(key, &mut no_random)?)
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
        let out = Output::new(out, out_size, out_len)?;
        out.write(&Call::new(Scheme::Ecdsa, hash, signed, format)?.sign(key, &mut no_random)?)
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
    guard(|| unsafe {
        Call::new(Scheme::Ecdsa, hash, signed, format)?
            .verify(key, input(signature, signature_len)?)
    })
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
    guard(|| unsafe {
        Call::new(Scheme::Ecdsa, hash, signed, format)?
            .verify(key, input(signature, signature_len)?)
    })
}
