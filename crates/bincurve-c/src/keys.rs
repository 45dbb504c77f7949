//! Keys, and their raw encodings.

use core::ffi::{c_char, c_int, c_void};

use bincurve::{PointForm, Scheme, SigningKey, VerifyingKey};

use crate::boundary::*;
use crate::status::*;

/// Enough for any private scalar, shared secret, digest or ECQV contribution.
pub const BINCURVE_MAX_SECRET_LEN: usize = 72;
/// Enough for any encoded point.
pub const BINCURVE_MAX_POINT_LEN: usize = 145;

/// A point form: 04, x and y.
pub const BINCURVE_UNCOMPRESSED: c_int = 4;
/// A point form: 02 or 03, and x.
pub const BINCURVE_COMPRESSED: c_int = 2;
/// A point form: 06 or 07, x and y.
pub const BINCURVE_HYBRID: c_int = 6;

/// A private key. Clear it, and each copy of it, after use.
#[repr(C)]
pub struct SecretKey {
    opaque: [u64; 48],
}

/// A public key, which has passed every check. Its bytes are no file format.
#[repr(C)]
pub struct PublicKey {
    opaque: [u64; 32],
}

/// cbindgen:ignore
impl Opaque for SecretKey {
    /// On a named curve. A custom curve would own memory.
    type Value = SigningKey;
    const TAG: u64 = u64::from_be_bytes(*b"bcSECRET");
    const IS_SECRET: bool = true;

    fn settle(key: &mut Self::Value) {
        key.move_in_place();
    }
}

/// cbindgen:ignore
impl Opaque for PublicKey {
    /// On a named curve, as above. Only `prepared` puts a key with a table here.
    type Value = VerifyingKey;
    const TAG: u64 = u64::from_be_bytes(*b"bcPUBLIC");
    const IS_SECRET: bool = false;
}

/// Makes a random key. On a curve of DSTU 4145 it is a key for that standard's signatures.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_secret_key_generate(
    key: *mut SecretKey,
    curve: *const c_char,
    random: RandomFn,
    random_context: *mut c_void,
) -> Status {
    let make = || {
        // SAFETY: the header's rules.
        let (curve, mut rng) = unsafe { (named_curve(curve)?, generator(random, random_context)?) };
        Ok(SigningKey::generate_with(
            Scheme::for_curve(&curve),
            &curve,
            &mut rng,
        )?)
    };
    // SAFETY: the header's rules.
    unsafe { fill(key, make) }
}

/// Reads a big-endian scalar from 1 to n - 1. On a curve of DSTU 4145 it is a key for that
/// standard's signatures.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_secret_key_from_bytes(
    key: *mut SecretKey,
    curve: *const c_char,
    scalar: *const u8,
    scalar_len: usize,
) -> Status {
    let make = || {
        // SAFETY: the header's rules.
        let (curve, scalar) = unsafe { (named_curve(curve)?, input(scalar, scalar_len)?) };
        Ok(SigningKey::from_bytes(
            Scheme::for_curve(&curve),
            &curve,
            scalar,
        )?)
    };
    // SAFETY: the header's rules.
    unsafe { fill(key, make) }
}

/// Writes the scalar, big-endian and as wide as n.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_secret_key_to_bytes(
    key: *const SecretKey,
    out: *mut u8,
    out_size: usize,
    out_len: *mut usize,
) -> Status {
    guard_secret(|| {
        // SAFETY: the header's rules.
        let (out, key) = unsafe { (Output::new(out, out_size, out_len)?, open(key)?) };
        out.write(&key.to_bytes())
    })
}

/// Wipes a private key. Does nothing to null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_secret_key_clear(key: *mut SecretKey) {
    // SAFETY: the header's rules.
    unsafe { clear(key) }
}

/// The public key of a private one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_public_key_from_secret(
    key: *mut PublicKey,
    secret: *const SecretKey,
) -> Status {
    // SAFETY: the header's rules.
    let make = || Ok(unsafe { open(secret) }?.verifying_key());
    // SAFETY: the header's rules.
    unsafe { fill(key, make) }
}

/// Reads a SEC 1 point in any form, as a key for ECDSA and key agreement.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_public_key_from_bytes(
    key: *mut PublicKey,
    curve: *const c_char,
    point: *const u8,
    point_len: usize,
) -> Status {
    let make = || {
        // SAFETY: the header's rules.
        let (curve, point) = unsafe { (named_curve(curve)?, input(point, point_len)?) };
        Ok(bincurve::PublicKey::from_bytes(&curve, point)?.into())
    };
    // SAFETY: the header's rules.
    unsafe { fill(key, make) }
}

/// Writes a SEC 1 point. `form` is BINCURVE_UNCOMPRESSED, BINCURVE_COMPRESSED or BINCURVE_HYBRID.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_public_key_to_bytes(
    key: *const PublicKey,
    form: c_int,
    out: *mut u8,
    out_size: usize,
    out_len: *mut usize,
) -> Status {
    let forms = [
        (BINCURVE_UNCOMPRESSED, PointForm::Uncompressed),
        (BINCURVE_COMPRESSED, PointForm::Compressed),
        (BINCURVE_HYBRID, PointForm::Hybrid),
    ];
    guard(|| {
        // SAFETY: the header's rules.
        let (out, key) = unsafe { (Output::new(out, out_size, out_len)?, open(key)?) };
        out.write(&key.as_ecdsa()?.to_bytes(choice(form, &forms)?))
    })
}

/// Writes the name of the key's curve, such as "sect283k1", as a string. The length counts its
/// zero byte, and is at most 32.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_public_key_curve(
    key: *const PublicKey,
    out: *mut c_char,
    out_size: usize,
    out_len: *mut usize,
) -> Status {
    guard(|| {
        // SAFETY: the header's rules.
        let (out, key) = unsafe { (Output::new(out.cast(), out_size, out_len)?, open(key)?) };
        let (name, mut string) = (key.curve().name().as_bytes(), [0; 32]);
        string[..name.len()].copy_from_slice(name);
        out.write(&string[..=name.len()])
    })
}
