//! A key as a file holds it: private or public, and of any scheme.

use crate::{Error, Result, SigningKey, VerifyingKey};

#[derive(Clone, Debug)]
pub(crate) enum Key {
    Secret(SigningKey),
    Public(VerifyingKey),
}

impl Key {
    /// The public key, of a private key too.
    pub fn verifying_key(&self) -> VerifyingKey {
        match self {
            Self::Secret(key) => key.verifying_key(),
            Self::Public(key) => key.clone(),
        }
    }

    pub fn into_signing_key(self) -> Result<SigningKey> {
        match self {
            Self::Secret(key) => Ok(key),
            public => Err(public.instead_of("a private key")),
        }
    }

    /// The error for finding this key where another kind is needed.
    pub fn instead_of(&self, expected: &'static str) -> Error {
        let found = match (self, self.verifying_key().as_ecdsa().is_ok()) {
            (Self::Secret(_), true) => "a private key",
            (Self::Public(_), true) => "a public key",
            (Self::Secret(_), false) => "a DSTU 4145 private key",
            (Self::Public(_), false) => "a DSTU 4145 public key",
        };
        Error::WrongKind { expected, found }
    }

    /// Whether the two are, or belong to, the same key pair.
    pub fn is_same_pair(&self, other: &Self) -> bool {
        self.verifying_key().to_point() == other.verifying_key().to_point()
    }
}

/// The structure that holds a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum KeyFormat {
    /// PKCS#8: `PRIVATE KEY` or `ENCRYPTED PRIVATE KEY`.
    Pkcs8,
    /// SEC 1: `EC PRIVATE KEY`.
    Sec1,
    /// SubjectPublicKeyInfo: `PUBLIC KEY`.
    Spki,
    /// An X.509 certificate.
    Certificate,
    /// A bare scalar or point.
    Raw,
    /// A PKCS#12 store: `.p12` or `.pfx`.
    Pkcs12,
    /// A Java key store.
    Jks,
    /// IIT's store, `Key-6.dat`.
    Iit,
}

impl KeyFormat {
    /// One lower-case word.
    pub fn name(self) -> &'static str {
        match self {
            Self::Pkcs8 => "pkcs8",
            Self::Sec1 => "sec1",
            Self::Spki => "spki",
            Self::Certificate => "certificate",
            Self::Raw => "raw",
            Self::Pkcs12 => "pkcs12",
            Self::Jks => "jks",
            Self::Iit => "iit",
        }
    }
}
