//! DSTU 4145.

use core::ffi::{c_char, c_int, c_void};

use bincurve::{ByteOrder, PointForm, Scheme, VerifyingKey};

use crate::boundary::*;
use crate::keys::{PublicKey, SecretKey};
use crate::signing::{Call, Signed, require};
use crate::status::*;

/// A byte order of DSTU 4145: that of Ukraine's certificates.
pub const BINCURVE_LITTLE_ENDIAN: c_int = 20;
/// A byte order of DSTU 4145.
pub const BINCURVE_BIG_ENDIAN: c_int = 21;

pub(crate) fn order(byte_order: c_int) -> Result<ByteOrder> {
    let orders = [
        (BINCURVE_LITTLE_ENDIAN, ByteOrder::Little),
        (BINCURVE_BIG_ENDIAN, ByteOrder::Big),
    ];
    choice(byte_order, &orders)
}

unsafe fn call<'a>(
    hash: *const c_char,
    signed: Signed,
    format: c_int,
    byte_order: c_int,
) -> Result<Call<'a>> {
    // SAFETY: the caller's promise.
    let mut call = unsafe { Call::new(Scheme::Dstu4145, hash, signed, format) }?;
    call.options = call.options.byte_order(order(byte_order)?);
    Ok(call)
}

/// Reads a DSTU 4145 key in that standard's compressed form. `byte_order` is
/// BINCURVE_LITTLE_ENDIAN or BINCURVE_BIG_ENDIAN.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_dstu_public_key_from_bytes(
    key: *mut PublicKey,
    curve: *const c_char,
    byte_order: c_int,
    point: *const u8,
    point_len: usize,
) -> Status {
    // SAFETY: the header's rules.
    unsafe {
        fill(key, || {
            let (curve, point) = (named_curve(curve)?, input(point, point_len)?);
            Ok(VerifyingKey::from_bytes(
                Scheme::Dstu4145,
                &curve,
                point,
                order(byte_order)?,
            )?)
        })
    }
}

/// Writes a DSTU 4145 key in that standard's compressed form.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_dstu_public_key_to_bytes(
    key: *const PublicKey,
    byte_order: c_int,
    out: *mut u8,
    out_size: usize,
    out_len: *mut usize,
) -> Status {
    // SAFETY: the header's rules.
    guard(|| unsafe {
        let (out, key) = (Output::new(out, out_size, out_len)?, open(key)?);
        require(Scheme::Dstu4145, key.scheme())?;
        out.write(&key.to_bytes(PointForm::Compressed, order(byte_order)?))
    })
}

/// Signs a message with DSTU 4145. The usual hash is "gost34311". `format` is BINCURVE_RAW, or
/// BINCURVE_DER for those bytes in an OCTET STRING.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_dstu_sign(
    key: *const SecretKey,
    hash: *const c_char,
    message: *const u8,
    message_len: usize,
    format: c_int,
    byte_order: c_int,
    random: RandomFn,
    random_context: *mut c_void,
    out: *mut u8,
    out_size: usize,
    out_len: *mut usize,
) -> Status {
    let signed = Signed::Message(message, message_len);
    // SAFETY: the header's rules.
    guard(|| unsafe {
        let out = Output::new(out, out_size, out_len)?;
        let mut rng = generator(random, random_context)?;
        out.write(&call(hash, signed, format, byte_order)?.sign(key, &mut rng)?)
    })
}

/// As bincurve_dstu_sign, given the digest that `hash` made.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_dstu_sign_prehashed(
    key: *const SecretKey,
    hash: *const c_char,
    digest: *const u8,
    digest_len: usize,
    format: c_int,
    byte_order: c_int,
    random: RandomFn,
    random_context: *mut c_void,
    out: *mut u8,
    out_size: usize,
    out_len: *mut usize,
) -> Status {
    let signed = Signed::Digest(digest, digest_len);
    // SAFETY: the header's rules.
    guard(|| unsafe {
        let out = Output::new(out, out_size, out_len)?;
        let mut rng = generator(random, random_context)?;
        out.write(&call(hash, signed, format, byte_order)?.sign(key, &mut rng)?)
    })
}

/// Checks a DSTU 4145 signature. Only BINCURVE_OK, which is 0, means that it is right.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_dstu_verify(
    key: *const PublicKey,
    hash: *const c_char,
    message: *const u8,
    message_len: usize,
    format: c_int,
    byte_order: c_int,
    signature: *const u8,
    signature_len: usize,
) -> Status {
    let signed = Signed::Message(message, message_len);
    // SAFETY: the header's rules.
    guard(|| unsafe {
        call(hash, signed, format, byte_order)?.verify(key, input(signature, signature_len)?)
    })
}

/// As bincurve_dstu_verify, given the digest that `hash` made.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_dstu_verify_prehashed(
    key: *const PublicKey,
    hash: *const c_char,
    digest: *const u8,
    digest_len: usize,
    format: c_int,
    byte_order: c_int,
    signature: *const u8,
    signature_len: usize,
) -> Status {
    let signed = Signed::Digest(digest, digest_len);
    // SAFETY: the header's rules.
    guard(|| unsafe {
        call(hash, signed, format, byte_order)?.verify(key, input(signature, signature_len)?)
    })
}
