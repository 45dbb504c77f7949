//! Batches of keys, signatures and key agreements.

use core::ffi::{c_char, c_void};

use bincurve::gls254::{self, Message};

use super::keys::{Gls254PublicKey, Gls254SecretKey};
use super::{BINCURVE_GLS254_LEN, BINCURVE_GLS254_SIGNATURE_LEN, read_name};
use crate::batch::{fill_many, item, run};
use crate::boundary::*;
use crate::status::*;

/// An item of bincurve_gls254_sign_many. The caller sets the first three fields.
#[repr(C)]
pub struct Gls254SignItem {
    pub key: *const Gls254SecretKey,
    pub data: *const u8,
    pub data_len: usize,
    pub signature: [u8; BINCURVE_GLS254_SIGNATURE_LEN],
    pub status: Status,
}

/// An item of bincurve_gls254_verify_many. The call sets the status, and the caller the rest.
#[repr(C)]
pub struct Gls254VerifyItem {
    pub key: *const Gls254PublicKey,
    pub data: *const u8,
    pub data_len: usize,
    pub signature: *const u8,
    pub signature_len: usize,
    pub status: Status,
}

/// An item of bincurve_gls254_derive_many. The caller sets the keys, and wipes the secret after use.
#[repr(C)]
pub struct Gls254DeriveItem {
    pub key: *const Gls254SecretKey,
    pub peer: *const Gls254PublicKey,
    pub secret: [u8; BINCURVE_GLS254_LEN],
    pub status: Status,
}

item!(Gls254SignItem, signature);
item!(Gls254VerifyItem);
item!(Gls254DeriveItem, secret);

/// As bincurve_gls254_secret_key_generate, for an array of `count` keys. Not in firmware builds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_gls254_secret_key_generate_many(
    keys: *mut Gls254SecretKey,
    count: usize,
    random: RandomFn,
    random_context: *mut c_void,
) -> Status {
    // SAFETY: the header's rules.
    unsafe {
        fill_many(keys, count, || {
            let rng = &mut generator(random, random_context)?;
            Ok(gls254::SecretKey::generate_many_with(count, rng)?)
        })
    }
}

/// As bincurve_gls254_sign with no seed, for each item. See bincurve_sign_many.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_gls254_sign_many(
    items: *mut Gls254SignItem,
    count: usize,
    hash_name: *const c_char,
) -> Status {
    // SAFETY: the header's rules.
    unsafe {
        let read = |item: *const Gls254SignItem| {
            let data = input((*item).data, (*item).data_len)?;
            Ok((
                open((*item).key)?,
                Message::new(read_name(hash_name)?, data)?,
            ))
        };
        run(items, count, read, |inputs| {
            Ok(gls254::sign_many(inputs).into_iter().map(Ok).collect())
        })
    }
}

/// As bincurve_gls254_verify for each item. See bincurve_sign_many.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_gls254_verify_many(
    items: *mut Gls254VerifyItem,
    count: usize,
    hash_name: *const c_char,
) -> Status {
    // SAFETY: the header's rules.
    unsafe {
        let read = |item: *const Gls254VerifyItem| {
            let data = input((*item).data, (*item).data_len)?;
            let signature = input((*item).signature, (*item).signature_len)?;
            Ok((
                open((*item).key)?,
                Message::new(read_name(hash_name)?, data)?,
                signature,
            ))
        };
        run(items, count, read, |inputs| {
            let verdicts = gls254::verify_many(inputs).into_iter();
            Ok(verdicts
                .map(|v| crate::signing::verdict(v).map(|()| []))
                .collect())
        })
    }
}

/// As bincurve_gls254_derive for each item. See bincurve_sign_many.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_gls254_derive_many(
    items: *mut Gls254DeriveItem,
    count: usize,
) -> Status {
    // SAFETY: the header's rules.
    unsafe {
        let read = |item: *const Gls254DeriveItem| Ok((open((*item).key)?, open((*item).peer)?));
        run(items, count, read, |pairs| {
            // Moving them out would leave them in memory that is freed.
            Ok(gls254::derive_many(pairs).iter().cloned().map(Ok).collect())
        })
    }
}
