//! Keys and signatures of DSTU 4145, as people save them.

use alloc::vec::Vec;

use super::item::{Kind, items};
use super::signature::signature_bytes;
use crate::keyfile::dstu::both_forms;
use crate::scheme::dstu::{ByteOrder, PublicKey, SecretKey, Signature};
use crate::{Encoding, Error, KeyFile, KeyFormat, LoadOptions, Result, SigningKey, VerifyingKey};

const OTHER_SCHEME: Error = Error::WrongKind {
    expected: "a DSTU 4145 key",
    found: "an ECDSA or ECDH key",
};

impl SecretKey {
    /// Reads a PKCS#8 key in PEM, DER, base64 or hex. It may hold a bare scalar or, as Bouncy
    /// Castle writes it, a SEC 1 key.
    pub fn load(data: &[u8]) -> Result<Self> {
        Self::load_with(data, &LoadOptions::new())
    }

    /// As [`load`](Self::load), for keys that are encrypted, on a custom curve, or a raw
    /// big-endian scalar.
    pub fn load_with(data: &[u8], options: &LoadOptions) -> Result<Self> {
        let file = KeyFile::read(data, options)?;
        match (file.format(), file.into_signing_key()?) {
            (_, SigningKey::Dstu4145(key)) => Ok(key),
            (KeyFormat::Raw, SigningKey::Ecdsa(pair)) => Self::from_pair(pair),
            _ => Err(OTHER_SCHEME),
        }
    }
}

impl PublicKey {
    /// Reads a SubjectPublicKeyInfo, or takes the public key of a certificate or a private key.
    /// The file may be PEM, DER, base64 or hex.
    pub fn load(data: &[u8]) -> Result<Self> {
        Self::load_with(data, &LoadOptions::new())
    }

    /// As [`load`](Self::load), for keys that are encrypted, on a custom curve, or raw. A raw key
    /// is a SEC 1 point, or the standard's compressed form in little-endian order.
    pub fn load_with(data: &[u8], options: &LoadOptions) -> Result<Self> {
        let file = KeyFile::read_public(data, options)?;
        match (file.format(), file.verifying_key()) {
            (_, VerifyingKey::Dstu4145(key)) => Ok(key),
            (KeyFormat::Raw, VerifyingKey::Ecdsa(key)) => Self::new(key),
            _ => Err(OTHER_SCHEME),
        }
    }
}

impl Signature {
    /// Every way to read a signature file: wrapped or bare, in binary, hex or base64, and in both
    /// byte orders unless one is given. There is at least one.
    pub(super) fn readings(file: &[u8], order: Option<ByteOrder>) -> Result<Vec<Self>> {
        let (bytes, encoding) = signature_bytes(file)?;
        if let Ok(items) = items(file, None) {
            return Err(match &items[0].kind {
                Kind::Signature => Error::WrongKind {
                    expected: "a DSTU 4145 signature",
                    found: "an ECDSA signature",
                },
                kind => kind.instead_of("a signature"),
            });
        }
        // An editor or `echo` may have ended a binary file with a newline.
        let endings: [&[u8]; 3] = [b"", b"\n", b"\r\n"];
        let count = if encoding == Encoding::Binary { 3 } else { 1 };
        let mut readings = Vec::new();
        for bytes in (endings[..count].iter()).filter_map(|end| bytes.strip_suffix(*end)) {
            for each in ByteOrder::BOTH {
                readings
                    .extend(both_forms(bytes, each).filter(|_| order.is_none_or(|o| o == each)));
            }
        }
        if readings.is_empty() {
            readings.push(Self::from_raw(&bytes, order.unwrap_or_default())?);
        }
        Ok(readings)
    }
}
