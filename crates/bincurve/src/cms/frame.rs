//! What every kind of message shares: the ContentInfo around it, and its certificates.

use alloc::string::String;
use alloc::vec::Vec;

use super::oids::{AUTH_ENVELOPED_DATA, ENVELOPED_DATA, KINDS, SIGNED_DATA};
use crate::asn1::ber::{self, Element, Source};
use crate::asn1::{OID, ObjectIdentifier, Reader, SEQUENCE, context, write};
use crate::{Certificate, Error};

pub(super) const WHAT: &str = "CMS message";

/// Whether the bytes open a SEQUENCE whose first field is an OBJECT IDENTIFIER.
pub(crate) fn starts_as_ber(bytes: &[u8]) -> bool {
    matches!(*bytes, [SEQUENCE, length, ref rest @ ..]
        if rest.get(usize::from(length.saturating_sub(0x80))) == Some(&OID))
}

/// Reads a whole input that is a ContentInfo of this kind. `fields` reads the structure inside.
pub(super) fn read<T>(
    source: &mut Source,
    (kind, expected): (ObjectIdentifier, &'static str),
    fields: impl FnOnce(&mut Source, Element) -> ber::Result<T>,
) -> ber::Result<T> {
    read_any(source, (&[kind], expected), |source, body, _| {
        fields(source, body)
    })
}

/// As [`read`], for any of several kinds. `fields` is told which it is.
pub(super) fn read_any<T>(
    source: &mut Source,
    (kinds, expected): (&[ObjectIdentifier], &'static str),
    fields: impl FnOnce(&mut Source, Element, ObjectIdentifier) -> ber::Result<T>,
) -> ber::Result<T> {
    content_info(source, (kinds, expected), fields).map_err(|fault| source.locate(fault))
}

fn content_info<T>(
    source: &mut Source,
    (kinds, expected): (&[ObjectIdentifier], &'static str),
    fields: impl FnOnce(&mut Source, Element, ObjectIdentifier) -> ber::Result<T>,
) -> ber::Result<T> {
    let info = source.expect(Element::ROOT, SEQUENCE)?;
    let stated = Reader::new(&source.field(info, OID)?, WHAT).oid()?;
    if !kinds.contains(&stated) {
        return Err(match KINDS.iter().find(|row| row.0 == stated) {
            Some(&(SIGNED_DATA | ENVELOPED_DATA | AUTH_ENVELOPED_DATA, found)) => {
                Error::WrongKind { expected, found }
            }
            Some(&(_, what)) => Error::Unsupported { what },
            None => Error::unknown_oid("kind of CMS content", &stated),
        }
        .into());
    }
    let wrapper = source.expect(info, context(0))?;
    let body = source.expect(wrapper, SEQUENCE)?;
    let message = fields(source, body, stated)?;
    source.close(wrapper)?;
    source.close(info)?;
    source.finish().map(|()| message)
}

/// Reads a CertificateSet. It may hold other kinds, and one that cannot be read matters only if
/// it is needed, so those are returned as they are, one after another.
pub(super) fn certificates(
    source: &mut Source,
    set: Element,
) -> ber::Result<(Vec<Certificate>, Vec<u8>)> {
    let (mut read, mut unread) = (Vec::new(), Vec::new());
    while let Some(choice) = source.next(set)? {
        let der = source.hold(choice)?;
        match Certificate::from_der(&der) {
            Ok(certificate) => read.push(certificate),
            Err(_) => unread.extend(der),
        }
    }
    Ok((read, unread))
}

/// The elements of a run that has been read once, and so is well formed.
pub(crate) fn elements(run: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut reader = Reader::new(run, WHAT);
    core::iter::from_fn(move || reader.peek().and_then(|_| reader.element().ok()))
}

/// DER with a gap for content that is not at hand. It is built from the inside out.
pub(super) struct Frame {
    pub before: Vec<u8>,
    gap: u64,
    pub after: Vec<u8>,
}

impl Frame {
    pub fn gap(gap: u64) -> Self {
        let (before, after) = (Vec::new(), Vec::new());
        Self { before, gap, after }
    }

    /// Puts all this into an element, between the fields `before` and `after`.
    pub fn within(mut self, tag: u8, before: &[&[u8]], after: &[&[u8]]) -> Self {
        self.after.extend(after.concat());
        let before = [&before.concat()[..], &self.before].concat();
        // The content may be longer than the address space.
        let len = self.gap + (before.len() + self.after.len()) as u64;
        let digits = &len.to_be_bytes()[len.leading_zeros() as usize / 8..];
        self.before = match len {
            0..0x80 => [&[tag, len as u8], &before[..]].concat(),
            _ => [&[tag, 0x80 | digits.len() as u8], digits, &before].concat(),
        };
        self
    }

    /// Puts a SignedData or an EnvelopedData into its ContentInfo.
    pub fn content_info(self, kind: &ObjectIdentifier) -> Self {
        (self.within(context(0), &[], &[])).within(SEQUENCE, &[&write::oid(kind)], &[])
    }
}

/// A message in DER as PEM, with the label `CMS`.
pub fn to_pem(der: &[u8]) -> String {
    crate::text::pem::write_public("CMS", der)
}
