//! The certificates and revocation data that a document carries.

use alloc::vec::Vec;

use super::Crl;
use super::ocsp::OcspResponse;
use crate::{Certificate, Error, Result};

/// Certificates and revocation data. Nobody vouches for them: they are only candidates.
#[derive(Clone, Debug, Default)]
pub(crate) struct Material {
    pub certificates: Vec<Certificate>,
    pub crls: Vec<Crl>,
    pub responses: Vec<OcspResponse>,
    /// Why the first that was left out cannot be read.
    pub unread: Option<Error>,
}

impl Material {
    /// Notes a part that cannot be read, which matters only if it is needed.
    pub fn note<T>(&mut self, read: Result<T>) -> Option<T> {
        read.map_err(|error| self.unread.get_or_insert(error)).ok()
    }

    pub fn add_certificate(&mut self, der: &[u8]) {
        let read = self.note(Certificate::from_der(der));
        self.certificates.extend(read);
    }

    pub fn add_crl(&mut self, der: &[u8]) {
        let read = self.note(Crl::from_der(der));
        self.crls.extend(read);
    }

    /// Takes an OCSPResponse or a BasicOCSPResponse.
    pub fn add_response(&mut self, der: &[u8]) {
        let read = self.note(OcspResponse::from_der(der));
        self.responses.extend(read);
    }

    pub fn is_empty(&self) -> bool {
        self.certificates.is_empty() && self.crls.is_empty() && self.responses.is_empty()
    }

    pub fn append(&mut self, other: Self) {
        self.certificates.extend(other.certificates);
        self.crls.extend(other.crls);
        self.responses.extend(other.responses);
        self.unread = self.unread.take().or(other.unread);
    }
}
