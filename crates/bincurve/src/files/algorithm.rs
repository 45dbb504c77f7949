//! The signature algorithms that certificates and signed messages name.

use alloc::string::String;

use super::{Key, oids};
use crate::asn1::ObjectIdentifier;
#[cfg(feature = "dstu")]
use crate::dstu::files::Scheme;
use crate::{Error, Hash, Result, Signature};

#[derive(Clone, Copy)]
pub(crate) enum SignatureAlgorithm {
    Ecdsa(Hash),
    #[cfg(feature = "dstu")]
    Dstu(Scheme),
}

impl SignatureAlgorithm {
    pub fn of(oid: &ObjectIdentifier) -> Result<Self> {
        #[cfg(feature = "dstu")]
        if let Some(scheme) = Scheme::of(oid) {
            return Ok(Self::Dstu(scheme));
        }
        let hash = oids::ecdsa_hash(oid).ok_or_else(|| oids::refuse("signature algorithm", oid));
        hash.map(Self::Ecdsa)
    }

    /// Such as `ecdsa-with-sha256`.
    pub fn name(self) -> String {
        match self {
            Self::Ecdsa(hash) => alloc::format!("ecdsa-with-{hash}"),
            #[cfg(feature = "dstu")]
            Self::Dstu(scheme) => scheme.name(),
        }
    }

    pub fn hash(self) -> Hash {
        match self {
            Self::Ecdsa(hash) => hash,
            #[cfg(feature = "dstu")]
            Self::Dstu(scheme) => scheme.hash,
        }
    }

    /// Checks a signature, encoded as X.509 and CMS have it.
    pub fn verify(self, key: &Key, digest: &[u8], signature: &[u8]) -> Result<()> {
        let (expected, found) = match (self, key.clone().into_public()) {
            (Self::Ecdsa(_), Key::Public(key)) => {
                return key.verify_digest(digest, &Signature::from_der(signature)?);
            }
            #[cfg(feature = "dstu")]
            (Self::Dstu(scheme), Key::DstuPublic(key)) => {
                return scheme.verify(&key, digest, signature);
            }
            #[cfg(feature = "dstu")]
            (Self::Dstu(_), _) => ("a DSTU 4145 key for this signature", "an ECDSA key"),
            (Self::Ecdsa(_), _) => ("an ECDSA key for this signature", "a DSTU 4145 key"),
        };
        Err(Error::WrongKind { expected, found })
    }
}
