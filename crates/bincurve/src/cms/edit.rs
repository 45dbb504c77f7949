//! Changing a signed message, and writing it. Nothing that is signed is touched.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;

use super::frame::{Frame, elements};
use super::{SignedData, SignerInfo, oids};
use crate::asn1::{OCTET_STRING, ObjectIdentifier, Reader, SEQUENCE, SET, context, write};
use crate::x509::algorithm::hash_oid;
use crate::{Certificate, Error, Hash, Result, limits};

impl SignedData {
    /// Lists a hash, unless it is there already, maybe with a NULL parameter.
    pub(crate) fn add_hash(&mut self, hash: Hash) -> Result<()> {
        let ours = write::algorithm(&hash_oid(hash)?, &[]);
        if !elements(&self.digest_algorithms).any(|other| other[2..].starts_with(&ours[2..])) {
            self.digest_algorithms.extend(ours);
        }
        self.also_hash(hash);
        Ok(())
    }

    pub(crate) fn add_certificate(&mut self, certificate: &Certificate) {
        if !self.certificates.contains(certificate) {
            self.certificates.push(certificate.clone());
        }
        self.own_certificates = self.certificates.len();
    }

    /// Adds a RevocationInfoChoice.
    pub(crate) fn add_choice(&mut self, choice: &[u8]) {
        if !self.revocation_choices().any(|known| known == choice) {
            self.revocation.extend_from_slice(choice);
            // RFC 5652, section 5.1.
            self.version = if choice[0] == SEQUENCE {
                self.version
            } else {
                5
            };
        }
    }

    /// The signer at `place`, from 0.
    pub(crate) fn signer_info(&self, place: usize) -> Result<SignerInfo<'_>> {
        (self.signer_infos().nth(place)).expect("the caller counted the signers")
    }

    /// Gives the signer at `place` an unsigned attribute. With `replaces`, those of that type go.
    pub(crate) fn add_unsigned(
        &mut self,
        place: usize,
        attribute: &[u8],
        replaces: Option<&ObjectIdentifier>,
    ) -> Result<()> {
        let info = self.signer_info(place)?;
        let stays = |der: &&[u8]| {
            let kind = Reader::whole_sequence(der, "CMS attribute").and_then(|mut each| each.oid());
            replaces.is_none_or(|replaced| kind != Ok(*replaced))
        };
        let unsigned = info.unsigned.each().filter(stays).chain([attribute]);
        let changed = write::sequence(&[info.fields, &write::set_of(context(1), unsigned)]);
        let mut signers: Vec<_> = elements(&self.signers).collect();
        signers[place] = &changed;
        self.signers = signers.concat();
        Ok(())
    }

    /// What goes before and after attached content of `len` bytes to make the message in DER. With
    /// `None` it is detached. Fails if it could not be read again.
    pub(crate) fn frame(&self, len: Option<u64>) -> Result<[Vec<u8>; 2]> {
        self.check_limits()?;
        let frame = self.around(len);
        let what = "the size in bytes of the message's certificates and signatures";
        let held = frame[0].len() + frame[1].len();
        Error::check_limit(what, limits::MAX_CMS_LEN as u64, held as u64).map(|()| frame)
    }

    pub(super) fn around(&self, len: Option<u64>) -> [Vec<u8>; 2] {
        let content = len.map_or(Frame::gap(0), |len| {
            (Frame::gap(len).within(OCTET_STRING, &[], &[])).within(context(0), &[], &[])
        });
        let certificates = (self.certificates.iter().map(Certificate::as_der))
            .chain(elements(&self.unread_certificates));
        let certificates = set(context(0), certificates);
        let revocation = set(context(1), self.revocation_choices());
        let signers = set(SET, elements(&self.signers));
        let hashes = write::set_of(SET, elements(&self.digest_algorithms));
        let before: [&[u8]; 2] = [&write::integer(self.version.into()), &hashes];
        let frame = (content.within(SEQUENCE, &[&self.content_type], &[]))
            .within(SEQUENCE, &before, &[&certificates, &revocation, &signers])
            .content_info(&oids::SIGNED_DATA);
        [frame.before, frame.after]
    }

    /// The message without its content, in DER.
    pub(crate) fn to_detached(&self) -> Result<Vec<u8>> {
        Ok(self.frame(None)?.concat())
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
