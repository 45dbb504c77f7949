//! The references and values of CAdES-C and X Long (RFC 5126, sections 6.2 and 6.3), both ways.
//!
//! Nobody signs these attributes. Values are only candidates, and a reference can stop a pass but
//! never help one.

use alloc::vec::Vec;

use super::ocsp::Responder;
use super::pool::{Nonce, Pool};
use super::revocation::Evidence;
use super::run::{Item, Run};
use super::{Code, Finding, OcspResponse};
use crate::asn1::{INTEGER, OCTET_STRING, ObjectIdentifier, Reader, SEQUENCE, context, write};
use crate::cms::{SignedData, SignerInfo, oids};
use crate::x509::algorithm::{digest_hash, hash_oid};
use crate::x509::{Crl, Name};
use crate::{Certificate, Hash, Result};

const WHAT: &str = "CAdES reference or value";

/// Lists a signer's references, if it has any, as not checked.
pub(crate) fn unchecked(info: &SignerInfo) -> Option<Finding> {
    let has_any =
        info.unsigned.has(&oids::CERTIFICATE_REFS) || info.unsigned.has(&oids::REVOCATION_REFS);
    has_any.then(|| Finding::new(Code::ReferencesNotChecked))
}

/// Calls `take` with each element of a SEQUENCE OF, and returns its first error after the last.
fn each<'a>(list: &'a [u8], mut take: impl FnMut(&'a [u8]) -> Result<()>) -> Result<()> {
    let (mut list, mut result) = (Reader::whole_sequence(list, WHAT)?, Ok(()));
    while !list.is_empty() {
        result = result.and(take(list.element()?));
    }
    result
}

/// An OtherHash.
fn other_hash<'a>(fields: &mut Reader<'a>) -> Result<(Hash, &'a [u8])> {
    if let Some(digest) = fields.optional(OCTET_STRING)? {
        return Ok((Hash::Sha1, digest));
    }
    let mut pair = fields.sequence()?;
    Ok((
        digest_hash(&pair.algorithm()?.oid)?,
        pair.take(OCTET_STRING)?,
    ))
}

fn unreadable(result: Result<()>) -> Option<Finding> {
    result
        .err()
        .map(|error| Finding::new(Code::ValueNotChecked).with(error))
}

impl Run<'_, '_> {
    /// Takes in the certificates and revocation data of a message or a token.
    pub(crate) fn gather_message(&mut self, data: &SignedData) -> Option<Finding> {
        for certificate in data.certificates() {
            self.add_certificate(certificate);
        }
        let mut result = Ok(());
        for der in data.crls() {
            result = result.and(self.gather_crl(der));
        }
        for der in data.ocsp_responses() {
            result = result.and(self.gather_ocsp(der));
        }
        unreadable(result)
    }

    /// Takes in a signer's values.
    pub(crate) fn gather_values(&mut self, info: &SignerInfo) -> Option<Finding> {
        let mut result = Ok(());
        for list in info.unsigned.values(&oids::CERTIFICATE_VALUES) {
            let take =
                |der| Certificate::from_der(der).map(|found| drop(self.add_certificate(&found)));
            result = result.and(each(list, take));
        }
        for value in info.unsigned.values(&oids::REVOCATION_VALUES) {
            result = result.and(self.gather_revocation_values(value));
        }
        unreadable(result)
    }

    fn gather_revocation_values(&mut self, value: &[u8]) -> Result<()> {
        let mut fields = Reader::whole_sequence(value, WHAT)?;
        let (crls, responses) = (fields.optional(context(0))?, fields.optional(context(1))?);
        let crls = crls.map_or(Ok(()), |list| each(list, |der| self.gather_crl(der)));
        let responses = responses.map_or(Ok(()), |list| each(list, |der| self.gather_ocsp(der)));
        crls.and(responses).and(fields.finish())
    }

    fn gather_crl(&mut self, der: &[u8]) -> Result<()> {
        Crl::from_der(der).map(|crl| self.local.add_crl(crl))
    }

    fn gather_ocsp(&mut self, der: &[u8]) -> Result<()> {
        OcspResponse::from_der(der).map(|response| self.add_ocsp(&response, Nonce::Sound))
    }

    /// Compares each reference with what it refers to.
    pub(crate) fn check_references(
        &mut self,
        info: &SignerInfo,
        path: &[Certificate],
    ) -> Vec<Finding> {
        let mut findings = Vec::new();
        for (references, values, what) in [
            (
                oids::CERTIFICATE_REFS,
                oids::CERTIFICATE_VALUES,
                "a certificate",
            ),
            (
                oids::REVOCATION_REFS,
                oids::REVOCATION_VALUES,
                "a CRL or an OCSP answer",
            ),
        ] {
            let (mut all_found, mut wrong) = (true, None);
            let result = info.unsigned.values(&references).try_for_each(|list| {
                each(list, |reference| {
                    all_found &= match references == oids::CERTIFICATE_REFS {
                        true => self.find_certificate(reference, path, &mut wrong)?,
                        false => self.find_revocation_data(reference)?,
                    };
                    Ok(())
                })
            });
            findings.extend(result.err().map(|error| Finding::unusable(&error)));
            findings.extend(match wrong {
                Some(certificate) => Some(Finding::about(Code::ReferenceMismatch, &certificate)),
                None if all_found => None,
                None if info.unsigned.has(&values) => {
                    Some(Finding::new(Code::ReferenceUnmatched).with(what))
                }
                None => Some(
                    Finding::new(Code::ReferencesNotChecked)
                        .with(format_args!("{what} is not at hand")),
                ),
            });
        }
        findings
    }

    /// Whether an OtherCertID has its certificate. One that it names and misses goes to `wrong`.
    fn find_certificate(
        &mut self,
        reference: &[u8],
        path: &[Certificate],
        wrong: &mut Option<Certificate>,
    ) -> Result<bool> {
        let mut fields = Reader::whole_sequence(reference, WHAT)?;
        let (hash, digest) = other_hash(&mut fields)?;
        let has_digest = |run: &mut Self, each: &Certificate| {
            run.has_digest(Item::Certificate(each.clone()), hash, digest)
        };
        if fields.is_empty() {
            let local = self.local.certificates().len();
            let all = self
                .spend(path.len() + local)
                .then(|| [path, self.local.certificates()].concat());
            return Ok(all.iter().flatten().any(|each| has_digest(self, each)));
        }
        let mut pair = fields.sequence()?;
        let issuer = Name::from_der(pair.sequence()?.take(context(4))?)?;
        let serial = pair.take(INTEGER)?;
        let mut named = self.find(|pool| pool.numbered(serial));
        named.retain(|each| each.serial_number() == serial && *each.issuer_name() == issuer);
        let is_found = named.iter().any(|each| has_digest(self, each));
        if !is_found && wrong.is_none() {
            *wrong = named.pop();
        }
        Ok(is_found)
    }

    /// Whether all that a CrlOcspRef names is at hand. It may name nothing.
    fn find_revocation_data(&mut self, reference: &[u8]) -> Result<bool> {
        let (mut fields, mut all_found) = (Reader::whole_sequence(reference, WHAT)?, true);
        if let Some(mut lists) = fields.explicit(0)? {
            each(lists.sequence()?.element()?, |id| {
                let (hash, digest) = other_hash(&mut Reader::whole_sequence(id, WHAT)?)?;
                let mut crls = self.find(Pool::crls).into_iter().rev();
                all_found &= crls.any(|crl| self.has_digest(Item::Crl(crl), hash, digest));
                Ok(())
            })?;
        }
        if let Some(mut responses) = fields.explicit(1)? {
            each(responses.sequence()?.element()?, |id| {
                let mut fields = Reader::whole_sequence(id, WHAT)?;
                let mut identifier = fields.sequence()?;
                let (_responder, time) = (identifier.element()?, identifier.time()?);
                let digest = (!fields.is_empty())
                    .then(|| other_hash(&mut fields))
                    .transpose()?;
                all_found &= self
                    .find(|pool| pool.responses_at(time))
                    .into_iter()
                    .any(|each| {
                        digest.is_none_or(|(hash, digest)| {
                            self.has_digest(Item::Ocsp(each), hash, digest)
                        })
                    });
                Ok(())
            })?;
        }
        Ok(all_found && fields.is_empty())
    }
}

/// The four attributes of X Long. `evidence` is that of each certificate of `path` but the anchor,
/// and `others` are embedded too.
pub(crate) fn write(
    path: &[Certificate],
    evidence: &[Evidence],
    others: &[Certificate],
    hash: Hash,
) -> Result<[(ObjectIdentifier, Vec<u8>); 4]> {
    let algorithm = write::algorithm(&hash_oid(hash)?, &[]);
    let other_hash = |der| {
        Ok(write::sequence(&[
            &algorithm,
            &write::octets(&hash.digest(der)?),
        ]))
    };
    let certificate_id = |certificate: &Certificate| -> Result<_> {
        let issuer = write::sequence(&[&write::explicit(4, certificate.issuer_name().as_der())]);
        let serial = write::element(INTEGER, &[certificate.serial_number()]);
        let digest = write::octets(&hash.digest(certificate.as_der())?);
        Ok(write::sequence(&[
            &write::sequence(&[&algorithm, &digest]),
            &write::sequence(&[&issuer, &serial]),
        ]))
    };
    let certificate_refs = path[1..]
        .iter()
        .map(certificate_id)
        .collect::<Result<Vec<_>>>()?;

    let (mut revocation_refs, mut crls, mut responses) = (Vec::new(), Vec::new(), Vec::new());
    for evidence in evidence {
        let (number, ids): (_, Result<Vec<_>>) = match evidence {
            Evidence::Lists(lists) => {
                crls.extend(lists.iter().map(Crl::as_der));
                let ids = lists.iter().map(|crl| {
                    let number = crl.number().map(write::unsigned).unwrap_or_default();
                    let time = write::time(crl.this_update());
                    let identifier = write::sequence(&[crl.issuer_name().as_der(), &time, &number]);
                    other_hash(crl.as_der()).map(|digest| write::sequence(&[&digest, &identifier]))
                });
                (0, ids.collect())
            }
            Evidence::Answer(response, _) => {
                responses.push(response.as_der());
                let responder = match &response.fields().responder {
                    Responder::Name(name) => write::explicit(1, name.as_der()),
                    Responder::KeyHash(hash) => write::explicit(2, &write::octets(hash)),
                };
                let identifier = write::sequence(&[
                    &responder,
                    &write::generalized_time(response.produced_at()),
                ]);
                let id = other_hash(response.as_der())
                    .map(|digest| write::sequence(&[&identifier, &digest]));
                (1, id.map(|id| [id].into()))
            }
        };
        let list = write::sequence(&[&write::sequence_of(ids?)]);
        revocation_refs.push(write::sequence(&[&write::explicit(number, &list)]));
    }
    // The anchor's entry is empty.
    revocation_refs.push([SEQUENCE, 0].into());

    let values = [(0, crls), (1, responses)]
        .into_iter()
        .filter(|(_, list)| !list.is_empty());
    let values = values.map(|(number, list)| write::explicit(number, &write::sequence_of(list)));
    let certificates = path[1..].iter().chain(others).map(Certificate::as_der);
    Ok([
        (oids::CERTIFICATE_REFS, write::sequence_of(certificate_refs)),
        (oids::REVOCATION_REFS, write::sequence_of(revocation_refs)),
        (oids::CERTIFICATE_VALUES, write::sequence_of(certificates)),
        (oids::REVOCATION_VALUES, write::sequence_of(values)),
    ])
}
