//! Writing key files.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use zeroize::Zeroizing;

use super::{encryption, parameters, sec1};
use crate::asn1::{self, OCTET_STRING, SEQUENCE, oids, tlv};
use crate::base::bytes::Buffer;
use crate::base::wiping::Depth;
use crate::text::pem;
use crate::{
    Curve, Error, PointForm, PublicKey, Random, Result, SecretKey, SigningKey, VerifyingKey,
};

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
    pub(crate) restriction: Option<crate::Restriction>,
    #[cfg(feature = "ciphers")]
    pub(crate) cipher: Option<crate::Cipher>,
    #[cfg(feature = "ciphers")]
    pub(crate) rounds: Option<u32>,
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

    /// Labels an ECDSA key as being for key agreement alone. SEC 1 has no place for the label.
    #[must_use]
    pub fn restriction(mut self, restriction: Option<crate::Restriction>) -> Self {
        self.restriction = restriction;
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

    /// Encrypts a private key with AES-256-CBC by default. Public keys are never encrypted.
    ///
    /// PKCS#8 hashes the password with 600,000 rounds of PBKDF2-HMAC-SHA256. SEC 1 can be
    /// encrypted only in PEM, where the format allows a single round of MD5: prefer PKCS#8.
    #[must_use]
    pub fn password(mut self, password: &'a [u8]) -> Self {
        self.password = Some(password);
        self
    }

    /// The cipher that the password is used with, in PKCS#8 and PKCS#12. Ukrainian software reads
    /// GOST and Kalyna.
    #[cfg(feature = "ciphers")]
    #[must_use]
    pub fn cipher(mut self, cipher: crate::Cipher) -> Self {
        self.cipher = Some(cipher);
        self
    }

    /// The rounds of the password's hash, in PKCS#8 and PKCS#12. The default is 600,000 with AES,
    /// and 10,000, as in IIT's software, with GOST and Kalyna.
    #[cfg(feature = "ciphers")]
    #[must_use]
    pub fn rounds(mut self, rounds: u32) -> Self {
        self.rounds = Some(rounds);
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

/// A PrivateKeyInfo.
pub(crate) fn pkcs8(algorithm: &[u8], octets: &[u8]) -> Buffer {
    let private = tlv(OCTET_STRING, &[octets]);
    tlv(SEQUENCE, &[&asn1::unsigned(&[0]), algorithm, &private])
}

/// The generator of the calls that take none. Only encryption calls it.
#[cfg_attr(not(feature = "getrandom"), allow(unused_variables))]
fn system_random(out: &mut [u8]) -> Result<()> {
    #[cfg(feature = "getrandom")]
    return crate::OsRandom.fill(out);
    #[cfg(not(feature = "getrandom"))]
    Err(Error::Unsupported {
        what: "encrypting without the `getrandom` feature or the caller's random generator",
    })
}

pub(crate) fn spki(algorithm: &[u8], key: &[u8]) -> Vec<u8> {
    tlv(SEQUENCE, &[algorithm, &asn1::bit_string(key)]).to_vec()
}

fn ec_algorithm(curve: &Curve, options: &SaveOptions) -> Result<Buffer> {
    let parameters = parameters::write(curve, options)?;
    let oid = (options.restriction).map_or(oids::EC_PUBLIC_KEY, crate::Restriction::oid);
    Ok(tlv(SEQUENCE, &[&asn1::oid(&oid), &parameters]))
}

impl SecretKey {
    /// The DER, before any encryption.
    fn encode(&self, format: SecretFormat, options: &SaveOptions) -> Result<Buffer> {
        Ok(match format {
            SecretFormat::Pkcs8 => {
                let inner = sec1::write(self, None, options.point_form);
                pkcs8(&ec_algorithm(self.curve(), options)?, &inner)
            }
            SecretFormat::Sec1 => {
                let parameters = parameters::write(self.curve(), options)?;
                sec1::write(self, Some(&parameters), options.point_form)
            }
        })
    }

    /// The key in DER, with its public key.
    pub fn to_der(
        &self,
        format: SecretFormat,
        options: &SaveOptions,
    ) -> Result<Zeroizing<Vec<u8>>> {
        SigningKey::from(self.clone()).to_der(format, options)
    }

    /// The key in PEM, as ASCII bytes, since checking them for a `String` would branch on them.
    pub fn to_pem(
        &self,
        format: SecretFormat,
        options: &SaveOptions,
    ) -> Result<Zeroizing<Vec<u8>>> {
        SigningKey::from(self.clone()).to_pem(format, options)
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
    /// The DER, before any encryption.
    fn encode(&self, format: SecretFormat, options: &SaveOptions) -> Result<Buffer> {
        match self {
            Self::Ecdsa(key) => key.encode(format, options),
            #[cfg(feature = "dstu")]
            Self::Dstu4145(key) => {
                super::dstu::check_format(format).and_then(|()| key.encode(options))
            }
        }
    }

    /// The key in DER. Only an ECDSA key can be written as SEC 1.
    pub fn to_der(
        &self,
        format: SecretFormat,
        options: &SaveOptions,
    ) -> Result<Zeroizing<Vec<u8>>> {
        self.to_der_with(format, options, &mut system_random)
    }

    /// As [`to_der`](Self::to_der), with the caller's random generator for encryption.
    pub fn to_der_with(
        &self,
        format: SecretFormat,
        options: &SaveOptions,
        rng: &mut dyn Random,
    ) -> Result<Zeroizing<Vec<u8>>> {
        Depth::LONG.run(|| {
            let der = self.encode(format, options)?;
            match (format, options.password) {
                (_, None) => Ok(der),
                (SecretFormat::Pkcs8, Some(_)) => encryption::encrypt_pkcs8(&der, options, rng),
                (SecretFormat::Sec1, Some(_)) => Err(NO_ENCRYPTED_SEC1),
            }
        })
    }

    /// [`to_der`](Self::to_der) in PEM, as ASCII bytes.
    pub fn to_pem(
        &self,
        format: SecretFormat,
        options: &SaveOptions,
    ) -> Result<Zeroizing<Vec<u8>>> {
        self.to_pem_with(format, options, &mut system_random)
    }

    /// As [`to_pem`](Self::to_pem), with the caller's random generator for encryption.
    pub fn to_pem_with(
        &self,
        format: SecretFormat,
        options: &SaveOptions,
        rng: &mut dyn Random,
    ) -> Result<Zeroizing<Vec<u8>>> {
        Depth::LONG.run(|| {
            const SEC1: &str = "EC PRIVATE KEY";
            let label = match (format, options.password) {
                (SecretFormat::Pkcs8, None) => "PRIVATE KEY",
                (SecretFormat::Pkcs8, Some(_)) => "ENCRYPTED PRIVATE KEY",
                (SecretFormat::Sec1, None) => SEC1,
                (SecretFormat::Sec1, Some(_)) => {
                    let (headers, encrypted) =
                        encryption::encrypt_pem(&self.encode(format, options)?, options, rng)?;
                    return Ok(pem::write_with_headers(SEC1, &headers, &encrypted));
                }
            };
            Ok(pem::write(label, &self.to_der_with(format, options, rng)?))
        })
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
