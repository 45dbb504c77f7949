//! What the builders of certificates and of revocation lists share.

use alloc::string::String;
use alloc::vec::Vec;

use super::extensions::{self, AUTHORITY_KEY_IDENTIFIER};
use super::{Certificate, Name, key_identifier};
use crate::asn1::{ObjectIdentifier, write};
use crate::{Error, Result, SigningKey};

/// An extension that a builder makes: its identifier, whether it is critical, and its value.
pub(super) type Standard = (ObjectIdentifier, bool, Vec<u8>);

/// Who signs.
pub(super) struct Issuer<'a> {
    pub name: &'a Name,
    pub key: &'a SigningKey,
    key_identifier: Vec<u8>,
}

impl<'a> Issuer<'a> {
    pub fn named(name: &'a Name, key: &'a SigningKey) -> Result<Self> {
        Ok(Self {
            name,
            key,
            key_identifier: key_identifier(&key.verifying_key())?,
        })
    }

    /// The subject of a certificate, whose key this must be.
    pub fn certified(certificate: &'a Certificate, key: &'a SigningKey) -> Result<Self> {
        if !certificate.has_key(&key.verifying_key()) {
            return Err(Error::WrongKind {
                expected: "the private key of the issuer's certificate",
                found: "another key",
            });
        }
        let mut issuer = Self::named(certificate.subject(), key)?;
        if let Some(stated) = certificate.subject_key_identifier() {
            issuer.key_identifier = stated.to_vec();
        }
        Ok(issuer)
    }

    pub fn authority_key_identifier(&self) -> Standard {
        let value = write::sequence(&[&write::element(0x80, &[&self.key_identifier])]);
        (AUTHORITY_KEY_IDENTIFIER, false, value)
    }
}

/// The caller's own extensions, by dotted identifier. One without a value is left out.
#[derive(Clone, Debug, Default)]
pub(super) struct Overrides(Vec<(String, bool, Option<Vec<u8>>)>);

impl Overrides {
    pub fn set(&mut self, oid: &str, critical: bool, value: Option<&[u8]>) {
        self.0.retain(|each| each.0 != oid);
        self.0
            .push((oid.into(), critical, value.map(<[u8]>::to_vec)));
    }

    /// The field `[number]` with the standard extensions as overridden, or nothing if none is left.
    pub fn encode(&self, number: u8, standard: Vec<Standard>) -> Result<Vec<u8>> {
        let written = |(oid, critical, value)| (write::oid(&oid), critical, value);
        let mut all: Vec<_> = standard.into_iter().map(written).collect();
        for (dotted, critical, value) in &self.0 {
            let oid = write::dotted(dotted)?;
            all.retain(|each| each.0 != oid);
            all.extend(value.clone().map(|value| (oid, *critical, value)));
        }
        let encoded =
            (all.iter()).map(|(oid, critical, value)| extensions::encode(oid, *critical, value));
        Ok(match all.is_empty() {
            true => Vec::new(),
            false => write::explicit(number, &write::sequence_of(encoded)),
        })
    }
}
