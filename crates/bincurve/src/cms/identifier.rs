//! How a message names the certificate of a signer, a sender or a recipient.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use crate::asn1::{INTEGER, Reader, write};
use crate::{Certificate, Result};

/// A key may have several certificates, but no honest message has many under one identifier.
const MAX_NAMESAKES: usize = 8;

/// The issuer is compared byte for byte, since it was copied from the certificate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Identifier<'a> {
    Serial { issuer: &'a [u8], serial: &'a [u8] },
    Key(&'a [u8]),
}

impl<'a> Identifier<'a> {
    /// Reads an IssuerAndSerialNumber.
    pub(super) fn read_serial(reader: &mut Reader<'a>) -> Result<Self> {
        let mut pair = reader.sequence()?;
        let (issuer, serial) = (pair.element()?, pair.take(INTEGER)?);
        pair.finish().map(|()| Self::Serial { issuer, serial })
    }

    /// A certificate's IssuerAndSerialNumber.
    pub(super) fn write_serial(certificate: &Certificate) -> Vec<u8> {
        let serial = write::element(INTEGER, &[certificate.serial_number()]);
        write::sequence(&[certificate.issuer_der(), &serial])
    }

    /// Each way to name a certificate.
    pub fn of(certificate: &'a Certificate) -> impl Iterator<Item = Self> {
        let (issuer, serial) = (certificate.issuer_der(), certificate.serial_number());
        let by_key = certificate.subject_key_identifier().map(Self::Key);
        by_key.into_iter().chain([Self::Serial { issuer, serial }])
    }
}

/// Certificates by identifier, so that many look-ups do not each cost a pass over all.
pub(crate) struct Index<'a>(BTreeMap<Identifier<'a>, Vec<&'a Certificate>>);

impl<'a> Index<'a> {
    pub fn new(certificates: impl IntoIterator<Item = &'a Certificate>) -> Self {
        let mut index = BTreeMap::<_, Vec<_>>::new();
        for certificate in certificates {
            for identifier in Identifier::of(certificate) {
                let namesakes = index.entry(identifier).or_default();
                if namesakes.len() < MAX_NAMESAKES && !namesakes.contains(&certificate) {
                    namesakes.push(certificate);
                }
            }
        }
        Self(index)
    }

    pub fn find(&self, identifier: &Identifier<'a>) -> &[&'a Certificate] {
        self.0.get(identifier).map_or(&[], Vec::as_slice)
    }
}
