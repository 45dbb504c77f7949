//! The references and values of CAdES-C and X Long (RFC 5126, sections 6.2 and 6.3), both ways.

use alloc::vec::Vec;

use crate::asn1::{INTEGER, OCTET_STRING, ObjectIdentifier, Reader, context, write};
use crate::cms::{SignerInfo, elements, oids};
use crate::path::Finding;
use crate::path::question::Evidence;
use crate::standing::claim::{Claim, Digest, Reference, References};
use crate::standing::gather::Gathered;
use crate::x509::algorithm::{digest_hash, hash_oid};
use crate::x509::ocsp::{OcspResponse, Responder};
use crate::x509::{Crl, Name};
use crate::{Certificate, Hash, Result};

const WHAT: &str = "CAdES reference";

type Read = for<'a> fn(&'a [u8], &mut Vec<Reference<'a>>) -> Result<()>;

/// Gives `claim` the references of its signer.
pub(super) fn read<'a>(info: &SignerInfo<'a>, claim: &mut Claim<'a>) {
    let kinds: [(_, _, _, Read); 2] = [
        (
            oids::CERTIFICATE_REFS,
            oids::CERTIFICATE_VALUES,
            "a certificate",
            certificate,
        ),
        (
            oids::REVOCATION_REFS,
            oids::REVOCATION_VALUES,
            "a CRL or an OCSP answer",
            revocation,
        ),
    ];
    for (oid, values, what, read) in kinds.into_iter().filter(|kind| info.unsigned.has(&kind.0)) {
        let mut list = Vec::new();
        let result = (info.unsigned.values(&oid))
            .try_for_each(|value| members(value)?.try_for_each(|each| read(each, &mut list)));
        claim
            .caveats
            .extend(result.err().map(|error| Finding::unusable(&error)));
        let has_values = info.unsigned.has(&values);
        claim.references.push(References {
            what,
            list,
            has_values,
        });
    }
}

/// Those of a SEQUENCE OF.
fn members(list: &[u8]) -> Result<impl Iterator<Item = &[u8]>> {
    Ok(elements(Reader::whole_sequence(list, WHAT)?.rest()))
}

/// An OtherHash.
fn other_hash<'a>(fields: &mut Reader<'a>) -> Result<Digest<'a>> {
    if let Some(digest) = fields.optional(OCTET_STRING)? {
        return Ok((Hash::Sha1, digest));
    }
    let mut pair = fields.sequence()?;
    Ok((
        digest_hash(&pair.algorithm()?.oid)?,
        pair.take(OCTET_STRING)?,
    ))
}

/// An OtherCertID.
fn certificate<'a>(der: &'a [u8], out: &mut Vec<Reference<'a>>) -> Result<()> {
    let mut fields = Reader::whole_sequence(der, WHAT)?;
    let (digest, mut name) = (other_hash(&mut fields)?, None);
    if !fields.is_empty() {
        let mut pair = fields.sequence()?;
        // UAPKI gives the issuer as a bare name, where GeneralNames should be.
        let names = pair.element()?;
        let issuer = Reader::whole_sequence(names, WHAT)?.optional(context(4))?;
        name = Some((
            Name::from_der(issuer.unwrap_or(names))?,
            pair.take(INTEGER)?,
        ));
    }
    out.push(Reference::Certificate(digest, name));
    Ok(())
}

/// A CrlOcspRef. It may name nothing.
fn revocation<'a>(der: &'a [u8], out: &mut Vec<Reference<'a>>) -> Result<()> {
    let mut fields = Reader::whole_sequence(der, WHAT)?;
    if let Some(mut lists) = fields.explicit(0)? {
        for id in members(lists.sequence()?.element()?)? {
            out.push(Reference::Crl(other_hash(&mut Reader::whole_sequence(
                id, WHAT,
            )?)?));
        }
    }
    if let Some(mut responses) = fields.explicit(1)? {
        for id in members(responses.sequence()?.element()?)? {
            let mut fields = Reader::whole_sequence(id, WHAT)?;
            let mut identifier = fields.sequence()?;
            let (_responder, time) = (identifier.element()?, identifier.time()?);
            let digest = (!fields.is_empty()).then(|| other_hash(&mut fields));
            out.push(Reference::Response(time, digest.transpose()?));
        }
    }
    out.extend((!fields.is_empty()).then_some(Reference::Other));
    Ok(())
}

fn write_hash(hash: Hash, der: &[u8]) -> Result<Vec<u8>> {
    let algorithm = write::algorithm(&hash_oid(hash)?, &[]);
    Ok(write::sequence(&[
        &algorithm,
        &write::octets(&hash.digest(der)?),
    ]))
}

fn certificate_id(hash: Hash, certificate: &Certificate) -> Result<Vec<u8>> {
    let issuer = write::sequence(&[&write::explicit(4, certificate.issuer().as_der())]);
    let serial = write::element(INTEGER, &[certificate.serial_number()]);
    let digest = write_hash(hash, certificate.as_der())?;
    Ok(write::sequence(&[
        &digest,
        &write::sequence(&[&issuer, &serial]),
    ]))
}

fn crl_id(hash: Hash, crl: &Crl) -> Result<Vec<u8>> {
    let number = crl.number().map(write::unsigned).unwrap_or_default();
    let time = write::time(crl.this_update());
    let identifier = write::sequence(&[crl.issuer().as_der(), &time, &number]);
    Ok(write::sequence(&[
        &write_hash(hash, crl.as_der())?,
        &identifier,
    ]))
}

fn response_id(hash: Hash, response: &OcspResponse) -> Result<Vec<u8>> {
    let responder = match &response.fields().responder {
        Responder::Name(name) => write::explicit(1, name.as_der()),
        Responder::KeyHash(hash) => write::explicit(2, &write::octets(hash)),
    };
    let time = write::generalized_time(response.produced_at());
    let identifier = write::sequence(&[&responder, &time]);
    Ok(write::sequence(&[
        &identifier,
        &write_hash(hash, response.as_der())?,
    ]))
}

/// The four attributes of X Long, as UAPKI lays them out: every certificate, the signer's first,
/// and for each one entry of references to revocation data, which may be empty. A CRL that
/// `is_there` in the message already is only referred to.
pub(super) fn write(
    gathered: &Gathered,
    hash: Hash,
    is_there: impl Fn(&Crl) -> bool,
) -> Result<[(ObjectIdentifier, Vec<u8>); 4]> {
    let (mut certificate_refs, mut revocation_refs) = (Vec::new(), Vec::new());
    for (certificate, evidence) in &gathered.0 {
        certificate_refs.push(certificate_id(hash, certificate)?);
        let under = |number, ids: Vec<Vec<u8>>| {
            write::explicit(number, &write::sequence(&[&write::sequence_of(ids)]))
        };
        revocation_refs.push(write::sequence(&[&match evidence {
            Some(Evidence::Lists(lists)) => under(
                0,
                (lists.iter().map(|crl| crl_id(hash, crl))).collect::<Result<_>>()?,
            ),
            Some(Evidence::Answer(response, _)) => under(1, [response_id(hash, response)?].into()),
            None => Vec::new(),
        }]));
    }
    let material = gathered.material();
    let crls = material
        .crls
        .iter()
        .filter(|crl| !is_there(crl))
        .map(Crl::as_der);
    let responses = material.responses.iter().map(OcspResponse::as_der);
    let values = [(0, Vec::from_iter(crls)), (1, responses.collect())].into_iter();
    let values = (values.filter(|(_, list)| !list.is_empty()))
        .map(|(number, list)| write::explicit(number, &write::sequence_of(list)));
    let certificates = material.certificates.iter().map(Certificate::as_der);
    Ok([
        (oids::CERTIFICATE_REFS, write::sequence_of(certificate_refs)),
        (oids::REVOCATION_REFS, write::sequence_of(revocation_refs)),
        (oids::CERTIFICATE_VALUES, write::sequence_of(certificates)),
        (oids::REVOCATION_VALUES, write::sequence_of(values)),
    ])
}
