//! What the functions that sign and verify share.

use core::ffi::{c_char, c_int};

use bincurve::{Bytes, Error, Random, Scheme, SignOptions, SignatureFormat};

use crate::boundary::*;
use crate::ecdsa::{BINCURVE_DER, BINCURVE_RAW};
use crate::keys::{PublicKey, SecretKey};
use crate::status::*;

/// What a caller gave to be signed or verified.
#[derive(Clone, Copy)]
pub(crate) enum Signed {
    Message(*const u8, usize),
    Digest(*const u8, usize),
}

/// Each function is for one scheme, and refuses the keys of another.
pub(crate) fn require(wanted: Scheme, found: Scheme) -> Result {
    (wanted == found)
        .then_some(())
        .ok_or(Failure(BINCURVE_WRONG_KIND))
}

/// The checked arguments of such a function.
pub(crate) struct Call<'a> {
    scheme: Scheme,
    message: &'a [u8],
    pub options: SignOptions,
}

impl Call<'_> {
    pub unsafe fn new(
        scheme: Scheme,
        hash: *const c_char,
        signed: Signed,
        format: c_int,
    ) -> Result<Self> {
        let (Signed::Message(data, len) | Signed::Digest(data, len)) = signed;
        // SAFETY: the caller's promise.
        let (hash, message) = unsafe { (named_hash(hash)?, input(data, len)?) };
        let formats = [
            (BINCURVE_DER, SignatureFormat::Der),
            (BINCURVE_RAW, SignatureFormat::Raw),
        ];
        let options = SignOptions::new()
            .hash(hash)
            .format(choice(format, &formats)?);
        let options = options.prehashed(matches!(signed, Signed::Digest(..)));
        Ok(Self {
            scheme,
            message,
            options,
        })
    }

    pub unsafe fn sign(&self, key: *const SecretKey, rng: &mut dyn Random) -> Result<Bytes> {
        // SAFETY: the caller's promise.
        let key = unsafe { open(key) }?;
        require(self.scheme, key.scheme())?;
        Ok(key.sign_with(self.message, &self.options, rng)?)
    }

    pub unsafe fn verify(&self, key: *const PublicKey, signature: &[u8]) -> Result {
        // SAFETY: the caller's promise.
        let key = unsafe { open(key) }?;
        require(self.scheme, key.scheme())?;
        verdict(key.verify(self.message, signature, &self.options))
    }
}

/// A signature that cannot be read is invalid.
pub(crate) fn verdict(result: bincurve::Result<()>) -> Result {
    match result {
        Err(Error::Malformed { .. } | Error::Length { .. }) => {
            Err(Failure(BINCURVE_INVALID_SIGNATURE))
        }
        verdict => Ok(verdict?),
    }
}
