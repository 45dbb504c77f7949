//! Keys, signatures and key agreement.

use core::ffi::{c_char, c_void};

use bincurve::gls254;

use super::read_message;
use crate::boundary::*;
use crate::status::*;

/// A private key on GLS254. Clear it, and each copy of it, after use.
#[repr(C)]
pub struct Gls254SecretKey {
    opaque: [u64; 48],
}

/// A public key on GLS254, which has passed every check. Its bytes are no file format.
#[repr(C)]
pub struct Gls254PublicKey {
    opaque: [u64; 32],
}

/// cbindgen:ignore
impl Opaque for Gls254SecretKey {
    type Value = gls254::SecretKey;
    const TAG: u64 = u64::from_be_bytes(*b"bcGLSSEC");
    const IS_SECRET: bool = true;

    fn settle(key: &mut Self::Value) {
        key.move_in_place();
    }
}

/// cbindgen:ignore
impl Opaque for Gls254PublicKey {
    type Value = gls254::PublicKey;
    const TAG: u64 = u64::from_be_bytes(*b"bcGLSPUB");
    const IS_SECRET: bool = false;
}

/// Makes a random GLS254 key.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_gls254_secret_key_generate(
    key: *mut Gls254SecretKey,
    random: RandomFn,
    random_context: *mut c_void,
) -> Status {
    // SAFETY: the header's rules.
    unsafe {
        fill(key, || {
            Ok(gls254::SecretKey::generate_with(&mut generator(
                random,
                random_context,
            )?)?)
        })
    }
}

/// Reads a scalar from 1 to n - 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_gls254_secret_key_from_bytes(
    key: *mut Gls254SecretKey,
    scalar: *const u8,
    scalar_len: usize,
) -> Status {
    // SAFETY: the header's rules.
    unsafe {
        fill(key, || {
            Ok(gls254::SecretKey::from_bytes(input(scalar, scalar_len)?)?)
        })
    }
}

/// Writes the scalar.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_gls254_secret_key_to_bytes(
    key: *const Gls254SecretKey,
    out: *mut u8,
    out_size: usize,
    out_len: *mut usize,
) -> Status {
    // SAFETY: the header's rules.
    guard_secret(|| unsafe {
        let out = Output::new(out, out_size, out_len)?;
        out.write(&open(key)?.to_bytes())
    })
}

/// Wipes a private key. Does nothing to null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_gls254_secret_key_clear(key: *mut Gls254SecretKey) {
    // SAFETY: the header's rules.
    unsafe { clear(key) }
}

/// The public key of a private key.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_gls254_public_key_from_secret(
    key: *mut Gls254PublicKey,
    secret: *const Gls254SecretKey,
) -> Status {
    // SAFETY: the header's rules.
    unsafe { fill(key, || Ok(open(secret)?.public_key().clone())) }
}

/// Reads an element other than the identity.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_gls254_public_key_from_bytes(
    key: *mut Gls254PublicKey,
    element: *const u8,
    element_len: usize,
) -> Status {
    // SAFETY: the header's rules.
    unsafe {
        fill(key, || {
            Ok(gls254::PublicKey::from_bytes(input(element, element_len)?)?)
        })
    }
}

/// Writes the element.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_gls254_public_key_to_bytes(
    key: *const Gls254PublicKey,
    out: *mut u8,
    out_size: usize,
    out_len: *mut usize,
) -> Status {
    // SAFETY: the header's rules.
    guard(|| unsafe {
        let out = Output::new(out, out_size, out_len)?;
        out.write(&open(key)?.to_bytes())
    })
}

/// Makes a Schnorr signature. `hash_name` is "" for the data themselves, or such as "sha256" if they
/// are a digest. The result is deterministic but for `seed`, which may be empty; any seed is safe.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_gls254_sign(
    key: *const Gls254SecretKey,
    hash_name: *const c_char,
    data: *const u8,
    data_len: usize,
    seed: *const u8,
    seed_len: usize,
    out: *mut u8,
    out_size: usize,
    out_len: *mut usize,
) -> Status {
    // SAFETY: the header's rules.
    guard(|| unsafe {
        let out = Output::new(out, out_size, out_len)?;
        let message = read_message(hash_name, data, data_len)?;
        out.write(&open(key)?.sign_seeded(message, input(seed, seed_len)?))
    })
}

/// Checks a signature. One of the wrong length is BINCURVE_INVALID_SIGNATURE too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_gls254_verify(
    key: *const Gls254PublicKey,
    hash_name: *const c_char,
    data: *const u8,
    data_len: usize,
    signature: *const u8,
    signature_len: usize,
) -> Status {
    // SAFETY: the header's rules.
    guard(|| unsafe {
        let message = read_message(hash_name, data, data_len)?;
        let verdict = open(key)?.verify(message, input(signature, signature_len)?);
        verdict.map_err(|_| Failure(BINCURVE_INVALID_SIGNATURE))
    })
}

/// Key agreement: writes 32 bytes that are fit to be a key.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_gls254_derive(
    key: *const Gls254SecretKey,
    peer: *const Gls254PublicKey,
    out: *mut u8,
    out_size: usize,
    out_len: *mut usize,
) -> Status {
    // SAFETY: the header's rules.
    guard_secret(|| unsafe {
        let out = Output::new(out, out_size, out_len)?;
        out.write(&open(key)?.derive(open(peer)?))
    })
}
