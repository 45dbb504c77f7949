//! Batches of keys, signatures and key agreements. Each item has a status of its own.

use core::ffi::{c_char, c_int, c_void};
use core::ptr;

use bincurve::{Error, Random, Scheme, SignOptions, SigningKey, VerifyingKey};

use crate::boundary::*;
use crate::ecdsa::BINCURVE_MAX_SIGNATURE_LEN;
use crate::keys::{BINCURVE_MAX_SECRET_LEN, PublicKey, SecretKey};
use crate::signing::{Call, Signed, require};
use crate::status::*;

/// An item of bincurve_sign_many. The caller sets the first three fields, and the call the rest.
#[repr(C)]
pub struct SignItem {
    pub key: *const SecretKey,
    pub message: *const u8,
    pub message_len: usize,
    pub signature: [u8; BINCURVE_MAX_SIGNATURE_LEN],
    pub signature_len: usize,
    pub status: Status,
}

/// An item of bincurve_verify_many. The call sets the status, and the caller the rest.
#[repr(C)]
pub struct VerifyItem {
    pub key: *const PublicKey,
    pub message: *const u8,
    pub message_len: usize,
    pub signature: *const u8,
    pub signature_len: usize,
    pub status: Status,
}

/// An item of bincurve_derive_many. The caller sets the keys, and wipes the secret after use.
#[repr(C)]
pub struct DeriveItem {
    pub key: *const SecretKey,
    pub peer: *const PublicKey,
    pub secret: [u8; BINCURVE_MAX_SECRET_LEN],
    pub secret_len: usize,
    pub status: Status,
}

/// An item whose results a batch writes.
pub(crate) trait Item {
    /// A failed item has no bytes.
    unsafe fn set(this: *mut Self, status: Status, bytes: &[u8]);
}

/// Implements [`Item`] for a struct with a status, and perhaps a buffer and its length.
macro_rules! item {
    ($type:ty $(, $buffer:ident $(, $len:ident)?)?) => {
        impl $crate::batch::Item for $type {
            unsafe fn set(this: *mut Self, status: Status, _bytes: &[u8]) {
                // SAFETY: the caller's promise. The fields are written, and never read.
                unsafe {
                    (*this).status = status;
                    $((*this).$buffer = [0; _];
                    (&mut (*this).$buffer)[.._bytes.len()].copy_from_slice(_bytes);
                    $((*this).$len = _bytes.len();)?)?
                }
            }
        }
    };
}

#[cfg(feature = "gls254")]
pub(crate) use item;

item!(SignItem, signature, signature_len);
item!(VerifyItem);
item!(DeriveItem, secret, secret_len);

fn check_array<T>(items: *const T, count: usize) -> Result {
    if count > isize::MAX as usize / size_of::<T>() {
        return Err(Failure(BINCURVE_BAD_ARGUMENT));
    }
    if count == 0 { Ok(()) } else { check(items) }
}

/// Gives `work` the items that `read` can read, and sets each one's result. If `work` itself fails,
/// they all do. Returns the first status that is not BINCURVE_OK.
pub(crate) unsafe fn run<I: Item, In, Out: AsRef<[u8]>>(
    items: *mut I,
    count: usize,
    read: impl Fn(*const I) -> Result<In>,
    work: impl FnOnce(&[In]) -> Result<Vec<Result<Out>>>,
) -> Status {
    guard_secret(|| {
        check_array(items, count)?;
        let (mut inputs, mut readings) = (Vec::with_capacity(count), Vec::with_capacity(count));
        for i in 0..count {
            // SAFETY: the pointer is not null, so it is valid for this count.
            readings.push(read(unsafe { items.add(i) }).map(|input| inputs.push(input)));
        }
        let results = work(&inputs);
        let mut made = results.iter().flatten();
        let mut first = results.as_ref().map(drop).map_err(|failure| failure.0);
        for (i, reading) in readings.iter().enumerate() {
            let result = match (&results, reading) {
                (Err(failure), _) | (_, Err(failure)) => Err(failure),
                _ => made.next().expect("each input has a result").as_ref(),
            };
            let result = result.map(AsRef::as_ref).map_err(|failure| failure.0);
            let status = result.err().unwrap_or(BINCURVE_OK);
            // SAFETY: as above, and nothing reads the inputs any more.
            unsafe { I::set(items.add(i), status, result.unwrap_or(&[])) };
            first = first.and(result.map(drop));
        }
        first.map_err(Failure)
    })
}

/// Makes each of `count` keys, or clears them all.
pub(crate) unsafe fn fill_many<S: Opaque<Value: Clone>>(
    keys: *mut S,
    count: usize,
    make: impl FnOnce() -> Result<Vec<S::Value>>,
) -> Status {
    guard(|| {
        check_array(keys, count)?;
        let made = make();
        for i in 0..count {
            let key = || Ok(made.as_ref().map_err(|failure| Failure(failure.0))?[i].clone());
            // SAFETY: the pointer is not null, so it is valid for this count.
            unsafe { fill(keys.add(i), key) };
        }
        made.map(drop)
    })
}

/// As bincurve_secret_key_generate, for an array of `count` keys. Not in firmware builds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_secret_key_generate_many(
    keys: *mut SecretKey,
    count: usize,
    curve: *const c_char,
    random: RandomFn,
    random_context: *mut c_void,
) -> Status {
    // SAFETY: the header's rules.
    unsafe {
        fill_many(keys, count, || {
            let (curve, mut rng) = (named_curve(curve)?, generator(random, random_context)?);
            let scheme = Scheme::for_curve(&curve);
            Ok(SigningKey::generate_many_with(
                scheme, &curve, count, &mut rng,
            )?)
        })
    }
}

unsafe fn options(hash: *const c_char, prehashed: c_int, format: c_int) -> Result<SignOptions> {
    let nothing = Signed::Message(ptr::null(), 0);
    // SAFETY: the caller's promise.
    let call = unsafe { Call::new(Scheme::Ecdsa, hash, nothing, format) }?;
    Ok(call.options.prehashed(prehashed != 0))
}

unsafe fn sign_many(
    scheme: Scheme,
    (items, count): (*mut SignItem, usize),
    options: impl FnOnce() -> Result<SignOptions>,
    rng: Result<impl Random>,
) -> Status {
    // SAFETY: the caller's promise.
    unsafe {
        let read = |item: *const SignItem| {
            let key = open((*item).key)?;
            require(scheme, key.scheme())?;
            Ok((key, input((*item).message, (*item).message_len)?))
        };
        run(items, count, read, |inputs| {
            let made = SigningKey::sign_many_with(inputs, &options()?, &mut rng?);
            Ok(made.into_iter().map(|made| Ok(made?)).collect())
        })
    }
}

unsafe fn verify_many(
    scheme: Scheme,
    (items, count): (*mut VerifyItem, usize),
    options: impl FnOnce() -> Result<SignOptions>,
) -> Status {
    // SAFETY: the caller's promise.
    unsafe {
        let read = |item: *const VerifyItem| {
            let key = open((*item).key)?;
            require(scheme, key.scheme())?;
            let message = input((*item).message, (*item).message_len)?;
            Ok((
                key,
                message,
                input((*item).signature, (*item).signature_len)?,
            ))
        };
        run(items, count, read, |inputs| {
            let verdicts = VerifyingKey::verify_many(inputs, &options()?).into_iter();
            Ok(verdicts
                .map(|v| crate::signing::verdict(v).map(|()| []))
                .collect())
        })
    }
}

/// As bincurve_sign for each of `count` items, and faster. The keys may differ, and be on different
/// curves. If `prehashed` is not 0, the messages are digests.
///
/// Like every batch of items, it sets the status of each, and returns the first that is not
/// BINCURVE_OK. A bad item spoils no other. Not in firmware builds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_sign_many(
    items: *mut SignItem,
    count: usize,
    hash: *const c_char,
    prehashed: c_int,
    format: c_int,
) -> Status {
    let unused = Ok(|_: &mut [u8]| Err(Error::Random));
    // SAFETY: the header's rules.
    unsafe {
        sign_many(
            Scheme::Ecdsa,
            (items, count),
            || options(hash, prehashed, format),
            unused,
        )
    }
}

/// As bincurve_verify for each item. See bincurve_sign_many. Only BINCURVE_OK means that all are right.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_verify_many(
    items: *mut VerifyItem,
    count: usize,
    hash: *const c_char,
    prehashed: c_int,
    format: c_int,
) -> Status {
    // SAFETY: the header's rules.
    unsafe {
        verify_many(Scheme::Ecdsa, (items, count), || {
            options(hash, prehashed, format)
        })
    }
}

/// As bincurve_dstu_sign for each item. See bincurve_sign_many.
#[cfg(feature = "dstu")]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_dstu_sign_many(
    items: *mut SignItem,
    count: usize,
    hash: *const c_char,
    prehashed: c_int,
    format: c_int,
    byte_order: c_int,
    random: RandomFn,
    random_context: *mut c_void,
) -> Status {
    // SAFETY: the header's rules.
    unsafe {
        let how =
            || Ok(options(hash, prehashed, format)?.byte_order(crate::dstu::order(byte_order)?));
        sign_many(
            Scheme::Dstu4145,
            (items, count),
            how,
            generator(random, random_context),
        )
    }
}

/// As bincurve_dstu_verify for each item. See bincurve_sign_many.
#[cfg(feature = "dstu")]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_dstu_verify_many(
    items: *mut VerifyItem,
    count: usize,
    hash: *const c_char,
    prehashed: c_int,
    format: c_int,
    byte_order: c_int,
) -> Status {
    // SAFETY: the header's rules.
    unsafe {
        let how =
            || Ok(options(hash, prehashed, format)?.byte_order(crate::dstu::order(byte_order)?));
        verify_many(Scheme::Dstu4145, (items, count), how)
    }
}

/// As bincurve_derive for each item or, if `cofactor` is not 0, as bincurve_derive_cofactor. See
/// bincurve_sign_many.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_derive_many(
    items: *mut DeriveItem,
    count: usize,
    cofactor: c_int,
) -> Status {
    // SAFETY: the header's rules.
    unsafe {
        let read = |item: *const DeriveItem| {
            Ok((
                open((*item).key)?.as_ecdsa()?,
                open((*item).peer)?.as_ecdsa()?,
            ))
        };
        run(items, count, read, |pairs| {
            let secrets = match cofactor {
                0 => bincurve::derive_many(pairs),
                _ => bincurve::derive_many_cofactor(pairs),
            };
            // Moving them out would leave them in memory that is freed.
            Ok(secrets.iter().map(|secret| Ok(secret.clone()?)).collect())
        })
    }
}
