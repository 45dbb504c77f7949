//! Signing as CAdES, and raising signatures to the levels T, X Long and archive.

use alloc::vec::Vec;

use super::claims::claims;
use super::{archive, references};
use crate::asn1::write;
use crate::cms::new_signer::Objection;
use crate::cms::signatory::Signatory;
use crate::cms::values::response_choice;
use crate::cms::{Attributes, Checker, Content, SignedData, Text, oids};
use crate::format::job::{Job, stamp_hash};
use crate::format::{Failure, Refusal, Source};
use crate::path::{Code, Finding, Role};
use crate::standing::Level;
use crate::standing::gather::Gathered;
use crate::x509::algorithm::digest_hash;
use crate::x509::material::Material;
use crate::x509::{Crl, SignatureAlgorithm};
use crate::{Certificate, Error, Hash, Result};

/// The hashes by which a new signer needs the content.
pub(crate) fn signer_hashes(signatory: &Signatory, job: &Job) -> Vec<Hash> {
    let (own, stamps) = (signatory.hash(), stamp_hash(signatory.hash()));
    let needs_both = own != stamps && (job.content_time_stamp || job.level == Level::Archive);
    [own]
        .into_iter()
        .chain(needs_both.then_some(stamps))
        .collect()
}

/// A new detached message, at the job's level. Without `with_time` it claims no signing time.
pub(crate) fn sign_detached(
    signatory: &Signatory,
    document: &mut Source,
    with_time: bool,
    job: &mut Job,
) -> Result<SignedData, Failure> {
    let mut data = SignedData::blank(write::oid(&oids::DATA));
    let blank = Content::new(&signer_hashes(signatory, job), Text::No);
    data.supplied = Some(document.content(blank, Some(signatory.hash()))?);
    sign(&mut data, signatory, with_time, job).map(|()| data)
}

/// Adds a signer at the job's level to a message that has been given its content.
pub(crate) fn sign(
    data: &mut SignedData,
    signatory: &Signatory,
    with_time: bool,
    job: &mut Job,
) -> Result<(), Failure> {
    if let Some(objection) = data.objection()? {
        return Err(Refusal(match objection {
            Objection::OtherDocument(as_text) => {
                let codes = [Code::OtherDocument]
                    .into_iter()
                    .chain(as_text.then_some(Code::MatchesAsText));
                codes.map(Finding::new).collect()
            }
            Objection::InvalidSignature => {
                [Finding::new(Code::SignatureInvalid).with("that of an earlier signer")].into()
            }
            Objection::Sealed => [sealed()].into(),
        })
        .into());
    }
    let time = Attributes::write(&oids::SIGNING_TIME, &write::time(job.now));
    let mut more = Vec::from_iter(with_time.then_some(time));
    if job.content_time_stamp {
        let hash = content_hash(data, signatory.hash());
        let token = job.stamp(
            Some(&signatory.certificate),
            hash,
            &data.exact_digest(hash)?,
        )?;
        more.push(Attributes::write(&oids::CONTENT_TIME_STAMP, token.as_der()));
        data.add_hash(hash)?;
    }
    let place = data.add_signer(signatory, &more)?;
    signatory
        .chain
        .iter()
        .for_each(|each| data.add_certificate(each));
    raise_signer(data, place, Some(&signatory.certificate), job)
}

/// Raises every signer of a message to the job's level. Unless that is archive, a detached message
/// need not have been given its content.
pub(crate) fn extend(data: &mut SignedData, job: &mut Job) -> Result<(), Failure> {
    if !data.has_content() {
        let stated = data.signer_infos().flatten().map(|info| {
            let (hash, digest) = info.stated_digest().ok()?;
            hash.check_digest(digest)
                .ok()
                .map(|()| (hash, crate::Bytes::from_slice(digest)))
        });
        let stated = stated
            .collect::<Option<_>>()
            .filter(|_| job.level < Level::Archive);
        data.supplied = Some(Content::of_digests(
            stated.ok_or(Finding::new(Code::ContentMissing))?,
        ));
    }
    let certificates = job.check(&claims(data), false)?;
    for (place, certificate) in certificates.iter().enumerate() {
        let info = data.signer_info(place)?;
        if !info.binds_certificate() {
            let what =
                "extending plain CMS, whose signature does not cover its certificate as CAdES does";
            return Err(Error::Unsupported { what }.into());
        }
        if is_ukrainian(data, place) && !info.signed.has(&oids::CONTENT_TIME_STAMP) {
            job.findings.push(Finding::new(Code::NoContentTimeStamp));
        }
        raise_signer(data, place, certificate.as_ref(), job)?;
    }
    Ok(())
}

fn sealed() -> Finding {
    Finding::new(Code::WouldBreak).with(
        "an archive time-stamp with no index, which covers the message's certificates as a whole",
    )
}

/// The hash for a time-stamp over the content: the usual one, if the content is known by it.
fn content_hash(data: &SignedData, signers: Hash) -> Hash {
    Some(stamp_hash(signers))
        .filter(|&hash| data.exact_digest(hash).is_ok())
        .unwrap_or(signers)
}

fn is_ukrainian(data: &SignedData, place: usize) -> bool {
    let algorithm = data.signer_info(place).and_then(|info| {
        SignatureAlgorithm::of_signer(
            &info.signature_algorithm,
            digest_hash(&info.digest_algorithm.oid)?,
        )
    });
    algorithm.is_ok_and(SignatureAlgorithm::is_dstu)
}

fn raise_signer(
    data: &mut SignedData,
    place: usize,
    certificate: Option<&Certificate>,
    job: &mut Job,
) -> Result<(), Failure> {
    if job.level < Level::T {
        return Ok(());
    }
    let info = data.signer_info(place)?;
    let own_hash = digest_hash(&info.digest_algorithm.oid)?;
    let (hash, is_archived) = (
        stamp_hash(own_hash),
        info.unsigned.has(&oids::ARCHIVE_TIME_STAMP),
    );
    let has_values = info.unsigned.has(&oids::REVOCATION_VALUES);
    if !is_archived && !info.unsigned.has(&oids::SIGNATURE_TIME_STAMP) {
        let token = job.stamp(certificate, hash, &hash.digest(info.signature)?)?;
        let attribute = Attributes::write(&oids::SIGNATURE_TIME_STAMP, token.as_der());
        data.add_unsigned(place, &attribute, None)?;
    }
    if job.level < Level::XLong {
        return Ok(());
    }

    let (gathered, held, has_references) = {
        let claims = claims(data);
        let signer = &claims.signers[place];
        // One that has the level, and passes with no more than it holds, stays as it is.
        if job.level == Level::XLong
            && signer.level >= Some(Level::XLong)
            && let Ok(gathered) = job.offline(|job| job.gather(&claims, signer))
            && (has_values || is_archived || lacking(&gathered, &claims.material).is_empty())
        {
            return Ok(());
        }
        (
            job.gather(&claims, signer)?,
            claims.material.clone(),
            !signer.references.is_empty(),
        )
    };
    let mut left_over = Material::default();
    if !is_archived && !has_values && (has_references || is_ukrainian(data, place)) {
        let is_there = |crl: &Crl| held.crls.iter().any(|each| each.as_der() == crl.as_der());
        for (oid, value) in references::write(&gathered, hash, is_there)? {
            data.add_unsigned(place, &Attributes::write(&oid, &value), Some(&oid))?;
        }
    } else if job.level == Level::Archive || !is_archived && !has_values {
        // ETSI's baseline has the data beside the signers, and so has any message once archived.
        let new = lacking(&gathered, &held);
        match (data.is_sealed(), job.level) {
            (false, _) => embed(data, &new),
            (true, Level::Archive) => left_over = new,
            (true, _) => return Err(sealed().into()),
        }
    }
    match job.level {
        Level::Archive => add_archive_stamp(data, place, (certificate, own_hash), &left_over, job),
        _ => Ok(()),
    }
}

/// What was gathered, and is not held already.
pub(crate) fn lacking(gathered: &Gathered, held: &Material) -> Material {
    let mut new = gathered.material();
    new.certificates
        .retain(|each| !held.certificates.contains(each));
    (new.crls).retain(|each| held.crls.iter().all(|own| own.as_der() != each.as_der()));
    (new.responses).retain(|each| {
        held.responses
            .iter()
            .all(|own| own.as_der() != each.as_der())
    });
    new
}

pub(crate) fn embed(data: &mut SignedData, material: &Material) {
    material
        .certificates
        .iter()
        .for_each(|each| data.add_certificate(each));
    material
        .crls
        .iter()
        .for_each(|each| data.add_choice(each.as_der()));
    (material.responses.iter()).for_each(|each| data.add_choice(&response_choice(each)));
}

/// `left_over` has no room in the message, and goes into the token.
fn add_archive_stamp(
    data: &mut SignedData,
    place: usize,
    (certificate, own_hash): (Option<&Certificate>, Hash),
    left_over: &Material,
    job: &mut Job,
) -> Result<(), Failure> {
    let hash = content_hash(data, own_hash);
    let (index, digest) = archive::prepare(&Checker::new(data), &data.signer_info(place)?, hash)?;
    let token = job.stamp(
        certificate,
        hash,
        &digest.ok_or(Finding::new(Code::ContentMissing))?,
    )?;
    let mut token = SignedData::clone(&token.data);
    token.add_unsigned(0, &Attributes::write(&oids::ARCHIVE_INDEX, &index), None)?;
    embed(&mut token, left_over);
    let info = token.small_content().unwrap_or_default();
    let token = token.frame(Some(info.len() as u64))?.join(info);
    data.add_hash(hash)?;
    data.add_unsigned(
        place,
        &Attributes::write(&oids::ARCHIVE_TIME_STAMP, &token),
        None,
    )?;

    // A time-stamp that does not pass by itself would protect nothing.
    let mut claims = claims(data);
    let mut stamps = core::mem::take(&mut claims.signers[place].stamps).into_iter();
    let new = stamps.find(|each| each.token.as_ref().is_ok_and(|each| each.as_der() == token));
    let limit = crate::limits::MAX_TIME_STAMPS as u64;
    let count = data
        .signer_info(place)?
        .unsigned
        .values(&oids::ARCHIVE_TIME_STAMP)
        .count();
    Error::check_limit("the number of a signer's time-stamps", limit, count as u64)?;
    let new = new.filter(|each| each.role == Role::ArchiveTimeStamp);
    job.check_stamp(claims, new.expect("it was just added"))
}
