//! Reading PKCS#8, SEC 1 and SubjectPublicKeyInfo. Each input has one reading.

use alloc::vec::Vec;

#[cfg(feature = "dstu")]
use super::dstu::Suite;
use super::key::Key;
use super::{encryption, parameters, sec1};
use crate::asn1::{Algorithm, OCTET_STRING, Reader, context, oids};
use crate::base::bytes::public;
use crate::base::limits::check_file_len;
use crate::base::wiping::Depth;
use crate::text::pem;
use crate::{
    Error, LoadOptions, PointForm, PublicKey, Result, SecretFormat, SecretKey, SigningKey,
    VerifyingKey,
};

impl SigningKey {
    /// Reads a key in DER of the stated format, with nothing after it.
    ///
    /// With a password in `options`, the key must be encrypted PKCS#8.
    pub fn from_der(der: &[u8], format: SecretFormat, options: &LoadOptions) -> Result<Self> {
        Depth::LONG.run(|| {
            check_file_len(der)?;
            let key = match (format, options.password) {
                (SecretFormat::Pkcs8, None) => pkcs8(der, options)?,
                (SecretFormat::Pkcs8, Some(_)) => encrypted_pkcs8(der, options)?,
                (SecretFormat::Sec1, None) => Key::Secret(ec_secret_key(&[], der, options)?.into()),
                (SecretFormat::Sec1, Some(_)) => return Err(super::save::NO_ENCRYPTED_SEC1),
            };
            key.into_signing_key()
        })
    }

    /// Reads one PEM block with no text around it and no headers. Its label, `PRIVATE KEY`,
    /// `ENCRYPTED PRIVATE KEY` or `EC PRIVATE KEY`, must be that of its content.
    pub fn from_pem(text: &[u8], options: &LoadOptions) -> Result<Self> {
        Depth::LONG.run(|| {
            check_file_len(text)?;
            let (label, der) = pem::read(text)?;
            let key = match label.as_str() {
                "PRIVATE KEY" => pkcs8(&der, options)?,
                "ENCRYPTED PRIVATE KEY" => encrypted_pkcs8(&der, options)?,
                "EC PRIVATE KEY" => Key::Secret(ec_secret_key(&[], &der, options)?.into()),
                _ => {
                    return Err(Error::malformed(
                        "PEM",
                        "its label is not that of a private key",
                    ));
                }
            };
            key.into_signing_key()
        })
    }
}

impl VerifyingKey {
    /// Reads a SubjectPublicKeyInfo in DER, with nothing after it.
    pub fn from_der(der: &[u8], options: &LoadOptions) -> Result<Self> {
        check_file_len(der)?;
        Ok(spki(der, options)?.verifying_key())
    }

    /// Reads one `PUBLIC KEY` block of PEM, with no text around it.
    pub fn from_pem(text: &[u8], options: &LoadOptions) -> Result<Self> {
        check_file_len(text)?;
        match pem::read(text)? {
            (label, der) if label == "PUBLIC KEY" => Self::from_der(&der, options),
            _ => Err(Error::malformed("PEM", "its label is not PUBLIC KEY")),
        }
    }
}

fn encrypted_pkcs8(der: &[u8], options: &LoadOptions) -> Result<Key> {
    let plain = encryption::decrypt_pkcs8(der, options.password)?;
    // One wrong password in 256 gives valid padding, and then noise.
    PrivateKeyInfo::parse(&plain).map_err(|_| Error::WrongPassword)?;
    pkcs8(&plain, options)
}

/// The fields of a PKCS#8 key (RFC 5958).
pub(crate) struct PrivateKeyInfo<'a> {
    algorithm: Vec<u8>,
    pub private: &'a [u8],
    /// One after another. They may be secret.
    pub attributes: &'a [u8],
    pub public: Option<Vec<u8>>,
}

impl<'a> PrivateKeyInfo<'a> {
    const WHAT: &'static str = "PKCS#8 private key";

    pub fn parse(der: &'a [u8]) -> Result<Self> {
        let mut fields = Reader::whole_sequence(der, Self::WHAT)?;
        if fields.small()? > 1 {
            return Err(fields.error("the version is unknown"));
        }
        let algorithm = public(fields.element()?);
        let private = fields.take(OCTET_STRING)?;
        let attributes = fields.optional(context(0))?.unwrap_or_default();
        // [1] IMPLICIT BIT STRING, whose first byte counts the unused bits.
        let public = (fields.optional(0x81)?).map(|bits| public(bits.get(1..).unwrap_or_default()));
        fields.finish()?;
        Ok(Self {
            algorithm,
            private,
            attributes,
            public,
        })
    }

    pub fn algorithm(&self) -> Result<Algorithm<'_>> {
        Reader::new(&self.algorithm, Self::WHAT).algorithm()
    }
}

pub(crate) fn pkcs8(der: &[u8], options: &LoadOptions) -> Result<Key> {
    let info = PrivateKeyInfo::parse(der)?;
    let key = secret_key(&info.algorithm()?, info.private, options)?;
    if let Some(stored) = &info.public {
        let stored = public_key(&info.algorithm()?, stored, options);
        if !stored.is_ok_and(|stored| key.is_same_pair(&stored)) {
            return Err(Error::KeyMismatch);
        }
    }
    Ok(key)
}

/// The algorithm and the key of a SubjectPublicKeyInfo.
pub(crate) fn split_spki(der: &[u8]) -> Result<(Algorithm<'_>, &[u8])> {
    let mut fields = Reader::whole_sequence(der, "public key")?;
    let parts = (fields.algorithm()?, fields.bit_string()?);
    fields.finish().map(|()| parts)
}

pub(crate) fn spki(der: &[u8], options: &LoadOptions) -> Result<Key> {
    let (algorithm, bits) = split_spki(der)?;
    public_key(&algorithm, bits, options)
}

pub(crate) fn is_ec(algorithm: &Algorithm) -> bool {
    [oids::EC_PUBLIC_KEY, oids::EC_DH, oids::EC_MQV].contains(&algorithm.oid)
}

/// The key in the OCTET STRING of PKCS#8.
fn secret_key(algorithm: &Algorithm, octets: &[u8], options: &LoadOptions) -> Result<Key> {
    if is_ec(algorithm) {
        return ec_secret_key(algorithm.parameters, octets, options)
            .map(|key| Key::Secret(key.into()));
    }
    #[cfg(feature = "dstu")]
    if let Some(suite) = Suite::of(&algorithm.oid) {
        return suite.secret_key(algorithm.parameters, octets, options);
    }
    Err(oids::refuse("key algorithm", &algorithm.oid))
}

/// The key in the BIT STRING of a SubjectPublicKeyInfo.
fn public_key(algorithm: &Algorithm, bits: &[u8], options: &LoadOptions) -> Result<Key> {
    if is_ec(algorithm) {
        let curve = options.settle(parameters::read(algorithm.parameters, options)?)?;
        return PublicKey::from_bytes(&curve, bits).map(|key| Key::Public(key.into()));
    }
    #[cfg(feature = "dstu")]
    if let Some(suite) = Suite::of(&algorithm.oid) {
        return suite.public_key(algorithm.parameters, bits, options);
    }
    Err(oids::refuse("key algorithm", &algorithm.oid))
}

/// An ECPrivateKey. `outer` holds the parameters that PKCS#8 put around it, if any.
pub(crate) fn ec_secret_key(outer: &[u8], der: &[u8], options: &LoadOptions) -> Result<SecretKey> {
    let mut named = parameters::read(outer, options)?;
    let fields = sec1::parse(der)?;
    if fields.parameters != outer
        && let Some(inner) = parameters::read(&fields.parameters, options)?
    {
        named.get_or_insert(inner.clone()).same(&inner)?;
    }
    let key = SecretKey::from_bytes(&options.settle(named)?, fields.scalar)?;
    let is_right = |stored: Vec<u8>| {
        PointForm::of(&stored).is_some_and(|form| *key.public.to_bytes(form) == stored)
    };
    if !fields.public.is_none_or(is_right) {
        return Err(Error::KeyMismatch);
    }
    Ok(key)
}
