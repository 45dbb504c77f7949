//! A key as a file holds it: private or public, and of any scheme.

#[cfg(feature = "dstu")]
use crate::scheme::dstu;
use crate::{Curve, Error, PointForm, PublicKey, SecretKey, SigningKey, VerifyingKey};

/// A key of any kind.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Key {
    /// A private key for ECDSA and ECDH.
    Secret(SecretKey),
    /// A public key for ECDSA and ECDH.
    Public(PublicKey),
    /// A private key for DSTU 4145.
    #[cfg(feature = "dstu")]
    DstuSecret(dstu::SecretKey),
    /// A public key for DSTU 4145.
    #[cfg(feature = "dstu")]
    DstuPublic(dstu::PublicKey),
}

impl Key {
    /// The key's curve.
    pub fn curve(&self) -> &Curve {
        match self {
            Self::Secret(key) => key.curve(),
            Self::Public(key) => key.curve(),
            #[cfg(feature = "dstu")]
            Self::DstuSecret(key) => key.curve(),
            #[cfg(feature = "dstu")]
            Self::DstuPublic(key) => key.curve(),
        }
    }

    /// The public key of a private one. A public key stays as it is.
    #[must_use]
    pub fn into_public(self) -> Self {
        self.verifying_key().into()
    }

    /// The private key, if this is one.
    pub fn signing_key(&self) -> Option<SigningKey> {
        match self {
            Self::Secret(key) => Some(key.clone().into()),
            #[cfg(feature = "dstu")]
            Self::DstuSecret(key) => Some(key.clone().into()),
            _ => None,
        }
    }

    /// The public key, of a private key too.
    pub fn verifying_key(&self) -> VerifyingKey {
        match self {
            Self::Secret(key) => key.public_key().clone().into(),
            Self::Public(key) => key.clone().into(),
            #[cfg(feature = "dstu")]
            Self::DstuSecret(key) => key.public_key().clone().into(),
            #[cfg(feature = "dstu")]
            Self::DstuPublic(key) => key.clone().into(),
        }
    }

    /// The public point, in this form.
    pub(crate) fn public_bytes(&self, form: PointForm) -> crate::Bytes {
        self.verifying_key().to_point().to_bytes(form)
    }

    pub(crate) fn into_signing_key(self) -> crate::Result<SigningKey> {
        (self.signing_key()).ok_or_else(|| self.instead_of("a private key"))
    }

    /// The error for finding this key where another kind is needed.
    pub(crate) fn instead_of(&self, expected: &'static str) -> Error {
        let found = match self {
            Self::Secret(_) => "a private key",
            Self::Public(_) => "a public key",
            #[cfg(feature = "dstu")]
            Self::DstuSecret(_) => "a DSTU 4145 private key",
            #[cfg(feature = "dstu")]
            Self::DstuPublic(_) => "a DSTU 4145 public key",
        };
        Error::WrongKind { expected, found }
    }

    /// Whether the two are, or belong to, the same key pair.
    pub(crate) fn is_same_pair(&self, other: &Self) -> bool {
        let form = PointForm::Uncompressed;
        self.curve() == other.curve() && self.public_bytes(form) == other.public_bytes(form)
    }
}

impl From<SigningKey> for Key {
    fn from(key: SigningKey) -> Self {
        match key {
            SigningKey::Ecdsa(key) => Self::Secret(key),
            #[cfg(feature = "dstu")]
            SigningKey::Dstu4145(key) => Self::DstuSecret(key),
        }
    }
}

impl From<VerifyingKey> for Key {
    fn from(key: VerifyingKey) -> Self {
        match key {
            VerifyingKey::Ecdsa(key) => Self::Public(key),
            #[cfg(feature = "dstu")]
            VerifyingKey::Dstu4145(key) => Self::DstuPublic(key),
        }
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
