//! The signature algorithms that certificates and signed messages name.

use alloc::string::{String, ToString};

use crate::asn1::{ObjectIdentifier, oids};
#[cfg(feature = "dstu")]
use crate::keyfile::dstu::Suite;
use crate::{Error, Hash, Key, Result, Signature};

/// The hashes that ECDSA has an identifier with.
const ECDSA: &[(&str, &str)] = &[
    ("sha1", "1.2.840.10045.4.1"),
    ("sha224", "1.2.840.10045.4.3.1"),
    ("sha256", "1.2.840.10045.4.3.2"),
    ("sha384", "1.2.840.10045.4.3.3"),
    ("sha512", "1.2.840.10045.4.3.4"),
    ("sha3-224", "2.16.840.1.101.3.4.3.9"),
    ("sha3-256", "2.16.840.1.101.3.4.3.10"),
    ("sha3-384", "2.16.840.1.101.3.4.3.11"),
    ("sha3-512", "2.16.840.1.101.3.4.3.12"),
];

fn ecdsa_hash(oid: &ObjectIdentifier) -> Option<Hash> {
    let dotted = oid.to_string();
    ECDSA.iter().find(|row| row.1 == dotted)?.0.parse().ok()
}

#[derive(Clone, Copy)]
pub(crate) enum SignatureAlgorithm {
    Ecdsa(Hash),
    #[cfg(feature = "dstu")]
    Dstu(Suite),
}

impl SignatureAlgorithm {
    pub fn of(oid: &ObjectIdentifier) -> Result<Self> {
        #[cfg(feature = "dstu")]
        if let Some(suite) = Suite::of(oid) {
            return Ok(Self::Dstu(suite));
        }
        let hash = ecdsa_hash(oid).ok_or_else(|| oids::refuse("signature algorithm", oid));
        hash.map(Self::Ecdsa)
    }

    /// Such as `ecdsa-with-sha256`.
    pub fn name(self) -> String {
        match self {
            Self::Ecdsa(hash) => alloc::format!("ecdsa-with-{hash}"),
            #[cfg(feature = "dstu")]
            Self::Dstu(suite) => suite.name(),
        }
    }

    pub fn hash(self) -> Hash {
        match self {
            Self::Ecdsa(hash) => hash,
            #[cfg(feature = "dstu")]
            Self::Dstu(suite) => suite.hash,
        }
    }

    /// Checks a signature, encoded as X.509 and CMS have it.
    pub fn verify(self, key: &Key, digest: &[u8], signature: &[u8]) -> Result<()> {
        let (expected, found) = match (self, key.clone().into_public()) {
            (Self::Ecdsa(_), Key::Public(key)) => {
                return key.verify_digest(digest, &Signature::from_der(signature)?);
            }
            #[cfg(feature = "dstu")]
            (Self::Dstu(suite), Key::DstuPublic(key)) => {
                return suite.verify(&key, digest, signature);
            }
            #[cfg(feature = "dstu")]
            (Self::Dstu(_), _) => ("a DSTU 4145 key for this signature", "an ECDSA key"),
            (Self::Ecdsa(_), _) => ("an ECDSA key for this signature", "a DSTU 4145 key"),
        };
        Err(Error::WrongKind { expected, found })
    }
}
