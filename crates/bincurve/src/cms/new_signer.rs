//! Adding a signer to a message, as CAdES-BES (RFC 5126, section 5).

use alloc::rc::Rc;
use alloc::vec::Vec;

use super::signatory::Signatory;
use super::{Attributes, Checker, Identifier, Index, SignedData, oids};
use crate::asn1::{INTEGER, SET, ber, context, write};
use crate::x509::algorithm::hash_oid;
use crate::x509::proof::Proof;
use crate::{Bytes, Error, Hash, LoadOptions, Result, limits};

/// Why a new signer cannot join those of a message.
pub(crate) enum Objection {
    /// They signed another document; with the flag, this one as text.
    OtherDocument(bool),
    InvalidSignature,
    /// One has an archive time-stamp that covers the set of certificates as a whole.
    Sealed,
}

impl SignedData {
    /// The digest of the content as it is.
    pub(crate) fn exact_digest(&self, hash: Hash) -> Result<Bytes> {
        let what = "a hash by which the document was not digested";
        (self.digests(hash)?.into_iter().next()).ok_or(Error::Unsupported { what })
    }

    /// Signs the content, which the message has been given. `more` are signed attributes beside the
    /// content type, the digest and the binding of the certificate. Returns the signer's place.
    pub(crate) fn add_signer(
        &mut self,
        signatory: &Signatory,
        more: &[Vec<u8>],
    ) -> ber::Result<usize> {
        let (hash, certificate) = (signatory.hash(), &signatory.certificate);
        let place = self.signer_infos().count();
        Error::check_limit(
            "the number of signers",
            limits::MAX_CMS_SIGNERS as u64,
            place as u64 + 1,
        )?;
        self.add_hash(hash)?;
        let hash_der = write::algorithm(&hash_oid(hash)?, &[]);
        let issuer = write::sequence(&[&write::explicit(4, certificate.issuer_der())]);
        let serial = write::element(INTEGER, &[certificate.serial_number()]);
        let id = write::sequence(&[
            // DER leaves out a default.
            if hash == Hash::Sha256 { &[] } else { &hash_der },
            &write::octets(&hash.digest(certificate.as_der())?),
            &write::sequence(&[&issuer, &serial]),
        ]);
        let binding = write::sequence(&[&write::sequence(&[&id])]);
        let mut attributes = more.to_vec();
        attributes.extend([
            Attributes::write(&oids::CONTENT_TYPE, &self.content_type),
            Attributes::write(
                &oids::MESSAGE_DIGEST,
                &write::octets(&self.exact_digest(hash)?),
            ),
            Attributes::write(&oids::SIGNING_CERTIFICATE_V2, &binding),
        ]);
        let signature = signatory.sign(&hash.digest(&write::set_of(SET, &attributes))?)?;
        self.signers.extend(write::sequence(&[
            &write::integer(1),
            &Identifier::write_serial(certificate),
            &hash_der,
            &write::set_of(context(0), &attributes),
            &signatory.algorithm.to_der(),
            &write::octets(&signature),
        ]));
        Ok(place)
    }

    /// Why one more signer of the content that the message has been given should not join it. A
    /// signer whose certificate is missing, or of no use here, still states a digest.
    pub(crate) fn objection(&self) -> Result<Option<Objection>> {
        if let (Some(inside), Some(given)) = (&self.attached, &self.supplied) {
            let mut compared = false;
            for &hash in &self.hashes {
                if let ([inside, ..], [given, as_text @ ..]) =
                    (&inside.digests(hash)?[..], &given.digests(hash)?[..])
                {
                    if inside != given {
                        return Ok(Some(Objection::OtherDocument(as_text.contains(inside))));
                    }
                    compared = true;
                }
            }
            if !compared {
                return Err(given.lacks_hash());
            }
        }
        let (checker, index) = (Rc::new(Checker::new(self)), Index::new(self.certificates()));
        for info in self.signer_infos() {
            let info = info?;
            if let Ok((hash, stated)) = info.stated_digest()
                && *self.exact_digest(hash)? != *stated
            {
                return Ok(Some(Objection::OtherDocument(
                    checker.is_signed_as_text(&info),
                )));
            }
            let (proof, named) = (checker.proof(info.clone()), index.find(&info.identifier));
            let results = named
                .iter()
                .map(|each| proof.check(each, &LoadOptions::new()));
            let best = results.min_by_key(|checked| checked.result.is_err());
            if let Some(wrong) = best.filter(|best| best.result == Err(Error::InvalidSignature)) {
                return Ok(Some(match wrong.as_text {
                    true => Objection::OtherDocument(true),
                    false => Objection::InvalidSignature,
                }));
            }
        }
        Ok(self.is_sealed().then_some(Objection::Sealed))
    }

    /// Whether an archive time-stamp covers the sets of certificates and revocation data as they
    /// are, with no index that would let more be added.
    pub(crate) fn is_sealed(&self) -> bool {
        let lacks_index = |token| {
            let token = SignedData::from_der(token);
            token.is_ok_and(|token| token.archive_index().is_none())
        };
        self.signer_infos().flatten().any(|info| {
            oids::OLDER_ARCHIVE_TIME_STAMPS
                .iter()
                .any(|oid| info.unsigned.has(oid))
                || info
                    .unsigned
                    .values(&oids::ARCHIVE_TIME_STAMP)
                    .any(lacks_index)
        })
    }

    /// The index in the token of an archive time-stamp, and whether that lists whole attributes.
    pub(crate) fn archive_index(&self) -> Option<(&[u8], bool)> {
        let attributes = self.signer_infos().next()?.ok()?.unsigned;
        let value = |oid| attributes.values(oid).next();
        let older = oids::OLDER_ARCHIVE_INDEXES.iter().find_map(value);
        (value(&oids::ARCHIVE_INDEX).map(|index| (index, false)))
            .or(older.map(|index| (index, true)))
    }
}
