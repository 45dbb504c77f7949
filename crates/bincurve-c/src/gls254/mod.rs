//! The group GLS254. Elements and scalars cross the boundary as bytes; keys are structs.

#[cfg(feature = "hosted")]
mod batch;
mod group;
#[cfg(feature = "hosted")]
mod key_batch;
mod keys;

use core::ffi::{CStr, c_char};

use bincurve::gls254::{Element, Message, SecretScalar};

use crate::boundary::*;
use crate::status::*;

/// The bytes of an element, a public key, a scalar, a secret key or a shared key of GLS254. Its
/// formats are those of the Rust crate crrl, and its scalars are little-endian.
pub const BINCURVE_GLS254_LEN: usize = 32;
/// The bytes of a GLS254 signature.
pub const BINCURVE_GLS254_SIGNATURE_LEN: usize = 48;

unsafe fn read_element(bytes: *const u8, len: usize) -> Result<Element> {
    // SAFETY: the caller's promise.
    Ok(Element::from_bytes(unsafe { input(bytes, len) }?)?)
}

unsafe fn read_scalar(bytes: *const u8, len: usize) -> Result<SecretScalar> {
    // SAFETY: the caller's promise.
    Ok(SecretScalar::from_bytes(unsafe { input(bytes, len) }?)?)
}

/// Any name is hashed as it stands, so one that is not UTF-8 must not be replaced.
unsafe fn read_name<'a>(hash_name: *const c_char) -> Result<&'a str> {
    check(hash_name)?;
    // SAFETY: the pointer is not null, so it is a string.
    let name = unsafe { CStr::from_ptr(hash_name) }.to_str();
    name.map_err(|_| Failure(BINCURVE_MALFORMED))
}

unsafe fn read_message<'a>(
    hash_name: *const c_char,
    data: *const u8,
    len: usize,
) -> Result<Message<'a>> {
    // SAFETY: the caller's promise.
    Ok(unsafe { Message::new(read_name(hash_name)?, input(data, len)?) }?)
}
