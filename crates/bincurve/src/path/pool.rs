//! Certificates and revocation data, indexed. Being here vouches for nothing.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;
use core::cmp::Ordering;

use super::{OcspResponse, ocsp};
use crate::x509::{Crl, Name};
use crate::{Certificate, Time};

/// How an OCSP response answered our nonce.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Nonce {
    /// It has the right one, or we did not ask for this response.
    Sound,
    Absent,
    Wrong,
}

/// Where revocation data came from, the least to be believed first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Origin {
    /// The document, whose signer or bearer chose it.
    Message,
    /// The caller.
    Given,
    Fetched,
}

/// One answer of an OCSP response.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub response: OcspResponse,
    pub index: usize,
    pub nonce: Nonce,
    pub origin: Origin,
}

impl Entry {
    pub fn answer(&self) -> &ocsp::Answer {
        &self.response.fields().answers[self.index]
    }
}

/// A certificate that sorts by its encoding.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ByDer(pub Certificate);

impl Ord for ByDer {
    fn cmp(&self, other: &Self) -> Ordering {
        let (a, b) = (self.0.as_der(), other.0.as_der());
        if core::ptr::eq(a, b) {
            Ordering::Equal
        } else {
            a.cmp(b)
        }
    }
}

impl PartialOrd for ByDer {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Pool {
    known: BTreeSet<ByDer>,
    certificates: Vec<Certificate>,
    by_subject: BTreeMap<Name, Vec<Certificate>>,
    /// By serial number, and by key identifier too.
    by_number: BTreeMap<Vec<u8>, Vec<Certificate>>,
    /// Those with the usage OCSPSigning, by issuer.
    responders: BTreeMap<Name, Vec<Certificate>>,
    crls: Vec<Crl>,
    by_issuer: BTreeMap<Name, Vec<(Crl, Origin)>>,
    by_time: BTreeMap<Time, Vec<OcspResponse>>,
    by_serial: BTreeMap<Vec<u8>, Vec<Entry>>,
}

fn list<T>(found: Option<&Vec<T>>) -> &[T] {
    found.map_or(&[], Vec::as_slice)
}

impl Pool {
    /// Whether the certificate was new.
    pub fn add_certificate(&mut self, certificate: Certificate) -> bool {
        if !self.known.insert(ByDer(certificate.clone())) {
            return false;
        }
        let (serial, key) = (
            certificate.serial_number(),
            certificate.subject_key_identifier(),
        );
        for number in [serial].into_iter().chain(key.filter(|key| *key != serial)) {
            (self.by_number.entry(number.to_vec()).or_default()).push(certificate.clone());
        }
        let subject = certificate.subject().clone();
        (self.by_subject.entry(subject).or_default()).push(certificate.clone());
        if ocsp::may_answer(&certificate) {
            let issuer = certificate.issuer().clone();
            (self.responders.entry(issuer).or_default()).push(certificate.clone());
        }
        self.certificates.push(certificate);
        true
    }

    pub fn add_crl(&mut self, crl: Crl, origin: Origin) {
        (self.by_issuer.entry(crl.issuer().clone()).or_default()).push((crl.clone(), origin));
        self.crls.push(crl);
    }

    /// Leaves the response's certificates to the caller.
    pub fn add_ocsp(&mut self, response: &OcspResponse, nonce: Nonce, origin: Origin) {
        let same_time = self.by_time.entry(response.produced_at()).or_default();
        // Each signer of a message tends to bring the same answer about their CA.
        let repeats = |other: &OcspResponse| other.as_der() == response.as_der();
        if origin != Origin::Fetched && same_time.iter().take(8).any(repeats) {
            return;
        }
        same_time.push(response.clone());
        for (index, answer) in response.fields().answers.iter().enumerate() {
            let response = response.clone();
            (self
                .by_serial
                .entry(answer.serial_number.clone())
                .or_default())
            .push(Entry {
                response,
                index,
                nonce,
                origin,
            });
        }
    }

    /// The pool's own copy, whose key may be decoded already.
    pub fn get(&self, certificate: &Certificate) -> Option<&Certificate> {
        Some(&self.known.get(&ByDer(certificate.clone()))?.0)
    }

    pub fn certificates(&self) -> &[Certificate] {
        &self.certificates
    }

    pub fn named(&self, subject: &Name) -> &[Certificate] {
        list(self.by_subject.get(subject))
    }

    pub fn numbered(&self, serial_or_key_identifier: &[u8]) -> &[Certificate] {
        list(self.by_number.get(serial_or_key_identifier))
    }

    pub fn responders_of(&self, issuer: &Name) -> &[Certificate] {
        list(self.responders.get(issuer))
    }

    pub fn responses(&self) -> impl Iterator<Item = &OcspResponse> {
        self.by_time.values().flatten()
    }

    pub fn crls(&self) -> &[Crl] {
        &self.crls
    }

    pub fn crls_of(&self, issuer: &Name) -> &[(Crl, Origin)] {
        list(self.by_issuer.get(issuer))
    }

    pub fn responses_at(&self, time: Time) -> &[OcspResponse] {
        list(self.by_time.get(&time))
    }

    pub fn answers_on(&self, serial: &[u8]) -> &[Entry] {
        list(self.by_serial.get(serial))
    }
}
