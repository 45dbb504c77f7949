//! Making revocation lists.

use alloc::vec;
use alloc::vec::Vec;

use super::issuing::{Issuer, Overrides};
use super::{Certificate, Crl, Name, Reason, SignatureAlgorithm, crl, revocation};
use crate::asn1::write;
use crate::{Error, Hash, Result, SigningKey, Time};

/// A revocation list that is still to be signed.
#[derive(Clone, Debug)]
#[must_use]
pub struct CrlBuilder {
    this_update: Time,
    next_update: Option<Time>,
    /// The DER of the entries, joined.
    entries: Vec<u8>,
    number: u64,
    delta_base: Option<u64>,
    hash: Option<Hash>,
    overrides: Overrides,
}

impl CrlBuilder {
    /// An empty list, issued at one time and to be replaced by another. Its number is
    /// `this_update` in seconds since 1970, so that a later list has a higher one.
    pub fn new(this_update: Time, next_update: Option<Time>) -> Self {
        Self {
            this_update,
            next_update,
            entries: Vec::new(),
            number: this_update.unix().try_into().unwrap_or(0),
            delta_base: None,
            hash: None,
            overrides: Overrides::default(),
        }
    }

    /// Adds an entry for a serial number, as [`Certificate::serial_number`] gives it.
    pub fn revoke(mut self, serial_number: &[u8], time: Time, reason: Option<Reason>) -> Self {
        (self.entries).extend(revocation::encode(serial_number, time, reason));
        self
    }

    /// The list's number.
    pub fn number(mut self, number: u64) -> Self {
        self.number = number;
        self
    }

    /// Makes it a delta list: the changes since the full list with this number.
    pub fn delta_of(mut self, base_number: u64) -> Self {
        self.delta_base = Some(base_number);
        self
    }

    /// The hash of the signature. The default is as for [`Request::new`](super::Request::new).
    pub fn hash(mut self, hash: Hash) -> Self {
        self.hash = Some(hash);
        self
    }

    /// Any extension, by its dotted OID and the DER of its value. It takes the place of one that
    /// the builder would make.
    pub fn extension(mut self, oid: &str, critical: bool, value: &[u8]) -> Self {
        self.overrides.set(oid, critical, Some(value));
        self
    }

    /// Signs it with the key of `issuer`.
    pub fn issue(&self, issuer: &Certificate, key: &SigningKey) -> Result<Crl> {
        if self.next_update.is_some_and(|next| next < self.this_update) {
            let reason = "the next one would be due before this one is issued";
            return Err(Error::malformed("revocation list", reason));
        }
        self.sign(&Issuer::certified(issuer, key)?)
    }

    /// Signs it in any name with any key. This is for testing verifiers.
    #[doc(hidden)]
    pub fn sign_as(&self, issuer: &Name, key: &SigningKey) -> Result<Crl> {
        self.sign(&Issuer::named(issuer, key)?)
    }

    fn sign(&self, issuer: &Issuer) -> Result<Crl> {
        let algorithm = SignatureAlgorithm::for_key(issuer.key, self.hash)?;
        let mut extensions = vec![
            issuer.authority_key_identifier(),
            (crl::NUMBER, false, write::integer(self.number)),
        ];
        extensions.extend(
            (self.delta_base).map(|base| (crl::DELTA_INDICATOR, true, write::integer(base))),
        );
        // RFC 5280 leaves out an empty SEQUENCE.
        let entries = (!self.entries.is_empty()).then(|| write::sequence(&[&self.entries]));
        let tbs = write::sequence(&[
            &write::integer(1),
            &algorithm.to_der(),
            issuer.name.as_der(),
            &write::time(self.this_update),
            &self.next_update.map(write::time).unwrap_or_default(),
            &entries.unwrap_or_default(),
            &self.overrides.encode(0, extensions)?,
        ]);
        Crl::from_der(&algorithm.sign_structure(issuer.key, &tbs)?)
    }
}
