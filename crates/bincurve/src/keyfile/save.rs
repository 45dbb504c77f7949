//! Writing key files.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use zeroize::Zeroizing;

use super::{encryption, parameters, sec1};
use crate::asn1::{self, OCTET_STRING, SEQUENCE, oids, tlv};
use crate::base::bytes::Buffer;
use crate::text::pem;
use crate::{Curve, Error, PointForm, PublicKey, Result, SecretKey, SigningKey, VerifyingKey};

pub(super) const NO_ENCRYPTED_SEC1: Error = Error::Unsupported {
    what: "encrypted SEC 1 in DER, as no such format exists; use PKCS#8 or PEM",
};

/// The structure to write a private key in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SecretFormat {
    /// PKCS#8: `PRIVATE KEY` or `ENCRYPTED PRIVATE KEY`.
    #[default]
    Pkcs8,
    /// SEC 1: `EC PRIVATE KEY`.
    Sec1,
}

/// How to write a key. The default is OpenSSL's: a named curve and an uncompressed point.
#[derive(Clone, Default)]
pub struct SaveOptions<'a> {
    pub(crate) point_form: PointForm,
    pub(crate) explicit_parameters: bool,
    pub(crate) password: Option<&'a [u8]>,
    pub(crate) byte_order: crate::ByteOrder,
}

impl<'a> SaveOptions<'a> {
    /// The default.
    pub fn new() -> Self {
        Self::default()
    }

    /// The form of the public key, and of the generator in explicit parameters.
    #[must_use]
    pub fn point_form(mut self, form: PointForm) -> Self {
        self.point_form = form;
        self
    }

    /// Whether to write the curve in full. A curve with no OID is always written so.
    #[must_use]
    pub fn explicit_parameters(mut self, explicit: bool) -> Self {
        self.explicit_parameters = explicit;
        self
    }

    /// The byte order of a DSTU 4145 key, little-endian by default. Other keys have no choice.
    #[must_use]
    pub fn byte_order(mut self, order: crate::ByteOrder) -> Self {
        self.byte_order = order;
        self
    }

    /// Encrypts a private key with AES-256-CBC. Public keys are never encrypted.
    ///
    /// PKCS#8 hashes the password with 600,000 rounds of PBKDF2-HMAC-SHA256. SEC 1 can be
    /// encrypted only in PEM, where the format allows a single round of MD5: prefer PKCS#8.
    #[must_use]
    pub fn password(mut self, password: &'a [u8]) -> Self {
        self.password = Some(password);
        self
    }
}

impl fmt::Debug for SaveOptions<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SaveOptions")
            .field("point_form", &self.point_form)
            .field("explicit_parameters", &self.explicit_parameters)
            .finish_non_exhaustive()
    }
}

/// The PEM label and the DER of a PKCS#8 key, encrypted if the options say so.
pub(crate) fn pkcs8(
    algorithm: &[u8],
    octets: &[u8],
    options: &SaveOptions,
) -> Result<(&'static str, Buffer)> {
    let private = tlv(OCTET_STRING, &[octets]);
    let der = tlv(SEQUENCE, &[&asn1::unsigned(&[0]), algorithm, &private]);
    Ok(match options.password {
        Some(password) => (
            "ENCRYPTED PRIVATE KEY",
            encryption::encrypt_pkcs8(&der, password)?,
        ),
        None => ("PRIVATE KEY", der),
    })
}

pub(crate) fn spki(algorithm: &[u8], key: &[u8]) -> Vec<u8> {
    tlv(SEQUENCE, &[algorithm, &asn1::bit_string(key)]).to_vec()
}

fn ec_algorithm(curve: &Curve, options: &SaveOptions) -> Result<Buffer> {
    let parameters = parameters::write(curve, options)?;
    Ok(tlv(
        SEQUENCE,
        &[&asn1::oid(&oids::EC_PUBLIC_KEY), &parameters],
    ))
}

impl SecretKey {
    /// The PEM label and the DER. Only PKCS#8 is encrypted at this level.
    fn encode(&self, format: SecretFormat, options: &SaveOptions) -> Result<(&str, Buffer)> {
        match format {
            SecretFormat::Pkcs8 => {
                let inner = sec1::write(self, None, options.point_form);
                pkcs8(&ec_algorithm(self.curve(), options)?, &inner, options)
            }
            SecretFormat::Sec1 => {
                let parameters = parameters::write(self.curve(), options)?;
                let der = sec1::write(self, Some(&parameters), options.point_form);
                Ok(("EC PRIVATE KEY", der))
            }
        }
    }

    /// The key in DER, with its public key.
    pub fn to_der(
        &self,
        format: SecretFormat,
        options: &SaveOptions,
    ) -> Result<Zeroizing<Vec<u8>>> {
        if format == SecretFormat::Sec1 && options.password.is_some() {
            return Err(NO_ENCRYPTED_SEC1);
        }
        Ok(self.encode(format, options)?.1)
    }

    /// The key in PEM, as ASCII bytes, since checking them for a `String` would branch on them.
    pub fn to_pem(
        &self,
        format: SecretFormat,
        options: &SaveOptions,
    ) -> Result<Zeroizing<Vec<u8>>> {
        let (label, der) = self.encode(format, options)?;
        Ok(match options.password {
            Some(password) if format == SecretFormat::Sec1 => {
                let (headers, encrypted) = encryption::encrypt_pem(&der, password)?;
                pem::write_with_headers(label, &headers, &encrypted)
            }
            _ => pem::write(label, &der),
        })
    }
}

impl PublicKey {
    /// The key as a SubjectPublicKeyInfo in DER.
    pub fn to_der(&self, options: &SaveOptions) -> Result<Vec<u8>> {
        let algorithm = ec_algorithm(self.curve(), options)?;
        Ok(spki(&algorithm, &self.to_bytes(options.point_form)))
    }

    /// The key as a SubjectPublicKeyInfo in PEM.
    pub fn to_pem(&self, options: &SaveOptions) -> Result<String> {
        Ok(pem::write_public("PUBLIC KEY", &self.to_der(options)?))
    }
}

impl SigningKey {
    /// The key in DER. Only an ECDSA key can be written as SEC 1.
    pub fn to_der(
        &self,
        format: SecretFormat,
        options: &SaveOptions,
    ) -> Result<Zeroizing<Vec<u8>>> {
        match self {
            Self::Ecdsa(key) => key.to_der(format, options),
            #[cfg(feature = "dstu")]
            Self::Dstu4145(key) => {
                super::dstu::check_format(format).and_then(|()| key.to_der(options))
            }
        }
    }

    /// [`to_der`](Self::to_der) in PEM, as ASCII bytes.
    pub fn to_pem(
        &self,
        format: SecretFormat,
        options: &SaveOptions,
    ) -> Result<Zeroizing<Vec<u8>>> {
        match self {
            Self::Ecdsa(key) => key.to_pem(format, options),
            #[cfg(feature = "dstu")]
            Self::Dstu4145(key) => {
                super::dstu::check_format(format).and_then(|()| key.to_pem(options))
            }
        }
    }
}

impl VerifyingKey {
    /// The key as a SubjectPublicKeyInfo in DER.
    pub fn to_der(&self, options: &SaveOptions) -> Result<Vec<u8>> {
        match self {
            Self::Ecdsa(key) => key.to_der(options),
            #[cfg(feature = "dstu")]
            Self::Dstu4145(key) => key.to_der(options),
        }
    }

    /// The key as a SubjectPublicKeyInfo in PEM.
    pub fn to_pem(&self, options: &SaveOptions) -> Result<String> {
        Ok(pem::write_public("PUBLIC KEY", &self.to_der(options)?))
    }
}
