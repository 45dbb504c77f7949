//! Writing a signed message.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;

use super::frame::{Frame, elements};
use super::{Attributes, SignedData, oids};
use crate::asn1::{OCTET_STRING, ObjectIdentifier, Reader, SEQUENCE, SET, context, write};
use crate::{Certificate, Error, Hash, Result};

/// A message that is signed and not yet written, so that a time-stamp can still be added. It holds
/// no content.
#[derive(Clone, Debug)]
pub struct Draft {
    pub(super) earlier: Option<SignedData>,
    pub(super) content_type: Vec<u8>,
    pub(super) content_len: u64,
    pub(super) hash: Hash,
    pub(super) certificate: Certificate,
    pub(super) embedded: Vec<Certificate>,
    /// Those of the new SignerInfo, as far as its signature.
    pub(super) fields: [Vec<u8>; 6],
    pub(super) signature: Vec<u8>,
    pub(super) unsigned: Vec<Vec<u8>>,
}

impl Draft {
    /// The new signature's value, which is what a time-stamp or a countersignature covers.
    pub fn signature(&self) -> &[u8] {
        &self.signature
    }

    /// The new signer's hash.
    pub fn hash(&self) -> Hash {
        self.hash
    }

    /// The new signer's certificate.
    pub fn certificate(&self) -> &Certificate {
        &self.certificate
    }

    /// Gives the new signer an unsigned attribute, by its dotted OID and its one value in DER.
    pub fn add_unsigned_attribute(&mut self, oid: &str, value: &[u8]) -> Result<()> {
        let mut reader = Reader::new(value, "attribute value");
        reader.element()?;
        reader.finish()?;
        let values = write::element(SET, &[value]);
        (self.unsigned).push(write::sequence(&[&write::dotted(oid)?, &values]));
        Ok(())
    }

    pub(crate) fn add_unsigned(&mut self, oid: &ObjectIdentifier, value: &[u8]) {
        self.unsigned.push(Attributes::write(oid, value));
    }

    /// The message without the document, in DER.
    pub fn to_detached(&self) -> Vec<u8> {
        self.around(Frame::gap(0)).fill(&[])
    }

    /// The message with the document that was signed, in DER.
    pub fn to_attached(&self, content: &[u8]) -> Result<Vec<u8>> {
        let signed = usize::try_from(self.content_len).unwrap_or(usize::MAX);
        Error::check_length("the document that was signed", signed, content.len())?;
        let [before, after] = self.frame();
        Ok([&before, content, &after].concat())
    }

    /// What goes before and after the document to make [`to_attached`](Self::to_attached), for a
    /// document that does not fit in memory.
    pub fn frame(&self) -> [Vec<u8>; 2] {
        let octets = Frame::gap(self.content_len).within(OCTET_STRING, &[], &[]);
        let frame = self.around(octets.within(context(0), &[], &[]));
        [frame.before, frame.after]
    }

    fn around(&self, content: Frame) -> Frame {
        let earlier = self.earlier.as_ref();
        let kept = |field: fn(&SignedData) -> &[u8]| elements(earlier.map_or(&[], field));

        let is_data = self.content_type == write::oid(&oids::DATA);
        let least = if is_data { 1 } else { 3 };
        let version = earlier.map_or(least, |earlier| earlier.version.max(least));
        // The hash may be there already, with a NULL parameter.
        let ours = &self.fields[2][..];
        let others = kept(|earlier| &earlier.digest_algorithms)
            .filter(|other| !other[2..].starts_with(&ours[2..]));
        let hashes = write::set_of(SET, others.chain([ours]));

        let certificates = (earlier.iter().flat_map(|earlier| &earlier.certificates))
            .chain(&self.embedded)
            .map(Certificate::as_der)
            .chain(kept(|earlier| &earlier.unread_certificates));
        let certificates = set(context(0), certificates);
        let revocation = set(context(1), kept(|earlier| &earlier.revocation));
        let unsigned = match self.unsigned.is_empty() {
            true => Vec::new(),
            false => write::set_of(context(1), &self.unsigned),
        };
        let signer = write::sequence(&[&self.fields.concat(), &unsigned]);
        let signers = set(SET, kept(|earlier| &earlier.signers).chain([&signer[..]]));

        let before: [&[u8]; 2] = [&write::integer(version.into()), &hashes];
        (content.within(SEQUENCE, &[&self.content_type], &[]))
            .within(SEQUENCE, &before, &[&certificates, &revocation, &signers])
            .content_info(&oids::SIGNED_DATA)
    }
}

/// A SET without repeats, or nothing if it is empty.
///
/// It keeps its order, where DER would sort it: no signature covers that order, and jkurwa takes
/// the first certificate for the first signer's.
fn set<'a>(tag: u8, members: impl Iterator<Item = &'a [u8]>) -> Vec<u8> {
    let mut seen = BTreeSet::new();
    let members: Vec<_> = members.filter(|member| seen.insert(*member)).collect();
    match members.is_empty() {
        true => Vec::new(),
        false => write::element(tag, &members),
    }
}
