//! Signing a PDF, and raising its signatures to a level.

use alloc::vec::Vec;

use super::changes::{self, Change};
use super::fields;
use super::pdf::{Pdf, Result};
use super::read::Signed;
use super::write::{self, TOKEN_ROOM};
use crate::cms::signatory::Signatory;
use crate::cms::{Content, SignedData, oids};
use crate::format::cades;
use crate::format::job::{Job, stamp_hash};
use crate::path::{Code, Finding};
use crate::standing::Level;
use crate::x509::material::Material;
use crate::{Certificate, Error, Hash};

/// Runs a job, and refuses if a signer would then be doubted who was not, or who is new. Behind
/// a damaged object, for one, nobody can tell what a later revision changes.
pub(crate) fn harmlessly(pdf: &mut Pdf, job: impl FnOnce(&mut Pdf) -> Result<()>) -> Result<()> {
    let doubts = |pdf: &Pdf| -> Result<Vec<_>> {
        let fields = fields::signed(pdf)?;
        let changes = changes::after_each(pdf, &fields)?.into_iter().zip(fields);
        let doubt = |(change, field): (_, fields::Field)| match change {
            Change::Unclear(how) | Change::Altered(how) => field.cover.map(|_| how),
            Change::Allowed | Change::Drawn => None,
        };
        Ok(changes.filter_map(doubt).collect())
    };
    let before = doubts(pdf)?.len();
    job(pdf)?;
    let new = doubts(pdf)?.get(before).copied();
    new.map_or(Ok(()), |how| {
        Err(Finding::new(Code::WouldBreak).with(how).into())
    })
}

/// Appends a signature at the job's level. `why` is its reason and its location.
pub(crate) fn sign(
    pdf: &mut Pdf,
    signatory: &Signatory,
    why: [Option<&str>; 2],
    job: &mut Job,
) -> Result<()> {
    let level = job.level;
    // The message takes the time-stamp. What comes after that level goes in the PDF around it.
    job.level = level.min(Level::T);
    let certificates = [&signatory.certificate].into_iter().chain(&signatory.chain);
    let tokens = usize::from(level >= Level::T) + usize::from(job.content_time_stamp);
    let room = 2048
        + certificates
            .map(|each| 2 * each.as_der().len())
            .sum::<usize>()
        + tokens * TOKEN_ROOM;
    let (dict, hashes) = (
        write::signature(job.now, why[0], why[1]),
        cades::signer_hashes(signatory, job),
    );
    write::add_field(pdf, dict, (&hashes, room), |digests| {
        let mut data = SignedData::blank(crate::asn1::write::oid(&oids::DATA));
        data.supplied = Some(Content::of_digests(digests));
        cades::sign(&mut data, signatory, false, job)?;
        Ok(data.to_detached()?)
    })?;
    job.level = level;
    if level >= Level::XLong {
        add_evidence(pdf, true, job)?;
    }
    if level == Level::Archive {
        add_archive_stamp(
            pdf,
            Some(&signatory.certificate),
            stamp_hash(signatory.hash()),
            job,
        )?;
    }
    Ok(())
}

/// Raises every signature to the job's level. A signed revision cannot take a time-stamp, so one
/// document time-stamp serves all that lack one.
pub(crate) fn extend(pdf: &mut Pdf, job: &mut Job) -> Result<()> {
    let signed = Signed::read(pdf)?;
    if signed.is_empty() {
        return Err(Finding::new(Code::NoSigner).into());
    }
    let claims = signed.claims(false);
    let certificates = job.check(&claims, false)?;
    if claims
        .signers
        .iter()
        .any(|claim| claim.level == Some(Level::Cms))
    {
        let what = "extending a PDF signature that does not cover its certificate as PAdES does";
        return Err(Error::Unsupported { what }.into());
    }
    let (signer, hash) = (
        certificates.iter().flatten().last(),
        stamp_hash(signed.last_hash()),
    );
    if claims
        .signers
        .iter()
        .any(|claim| claim.level == Some(Level::Bes))
    {
        add_stamp(pdf, signer, hash, job)?;
    }
    if job.level >= Level::XLong {
        add_evidence(pdf, false, job)?;
    }
    if job.level == Level::Archive {
        add_archive_stamp(pdf, signer, hash, job)?;
    }
    Ok(())
}

fn add_stamp(pdf: &mut Pdf, signer: Option<&Certificate>, hash: Hash, job: &mut Job) -> Result<()> {
    write::add_field(pdf, write::time_stamp(), (&[hash], TOKEN_ROOM), |digests| {
        Ok(job.stamp(signer, hash, &digests[0].1)?.as_der().to_vec())
    })
}

fn add_archive_stamp(
    pdf: &mut Pdf,
    signer: Option<&Certificate>,
    hash: Hash,
    job: &mut Job,
) -> Result<()> {
    add_stamp(pdf, signer, hash, job)?;
    let signed = Signed::read(pdf)?;
    let stamp = signed.last_stamp().expect("it was just added");
    job.check_stamp(signed.claims(true), stamp)
}

/// Stores what validating each signer takes, or only the last.
fn add_evidence(pdf: &mut Pdf, only_last: bool, job: &mut Job) -> Result<()> {
    let signed = Signed::read(pdf)?;
    let (claims, mut material) = (signed.claims(false), Material::default());
    let signers = Vec::from_iter(&claims.signers);
    for signer in &signers[if only_last {
        signers.len().saturating_sub(1)
    } else {
        0
    }..]
    {
        material.append(job.gather(&claims, signer)?.material());
    }
    write::add_material(pdf, &signed, &material)
}
