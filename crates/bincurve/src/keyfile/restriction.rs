//! The labels of RFC 5480 for keys that are meant for one kind of key agreement alone.

use core::fmt;

use crate::asn1::{ObjectIdentifier, oids};

/// What a key's file says that the key is only for. It is a label: nothing enforces it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Restriction {
    /// ECDH, by the OID 1.3.132.1.12.
    Ecdh,
    /// ECMQV, by the OID 1.3.132.1.13.
    Ecmqv,
}

impl Restriction {
    pub(crate) fn oid(self) -> ObjectIdentifier {
        match self {
            Self::Ecdh => oids::EC_DH,
            Self::Ecmqv => oids::EC_MQV,
        }
    }

    fn of(oid: ObjectIdentifier) -> Option<Self> {
        [Self::Ecdh, Self::Ecmqv]
            .into_iter()
            .find(|each| each.oid() == oid)
    }

    pub(crate) fn of_pkcs8(der: &[u8]) -> Option<Self> {
        Self::of(
            super::read::PrivateKeyInfo::parse(der)
                .ok()?
                .algorithm()
                .ok()?
                .oid,
        )
    }

    pub(crate) fn of_spki(der: &[u8]) -> Option<Self> {
        Self::of(super::read::split_spki(der).ok()?.0.oid)
    }
}

impl fmt::Display for Restriction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Ecdh => "ECDH",
            Self::Ecmqv => "ECMQV",
        })
    }
}
