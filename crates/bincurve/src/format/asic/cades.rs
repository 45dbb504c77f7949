//! Signing and raising the CAdES signatures of a container, and its archive time-stamps.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;

use super::container::{Container, META};
use super::layout::Purpose;
use super::manifest::Manifest;
use super::parts::Parts;
use crate::Hash;
use crate::cms::signatory::Signatory;
use crate::cms::{Content, SignedData, Text};
use crate::format::cades::{self, embed, lacking, prepare_to_raise, signer_hashes};
use crate::format::job::{Job, stamp_hash};
use crate::format::xades::files::Files;
use crate::format::xades::names::unsupported;
use crate::format::xades::raise::archive_stamp;
use crate::format::{Digests, Failure, Source};
use crate::standing::{Format, Level};

/// The newest archive manifest has this name, and the older ones a number too.
const ARCHIVE_MANIFEST: &str = "META-INF/ASiCArchiveManifest.xml";

/// Adds a signer of `documents`.
pub(super) fn add(
    container: &mut Container<'_>,
    (format, documents): (Format, &[usize]),
    (signatory, job): (&Signatory, &mut Job<'_, '_>),
) -> Result<(), Failure> {
    let hashes = signer_hashes(signatory, job);
    // Beside a manifest, a signature that has none would no longer be found to be over anything.
    let is_bare =
        !container.all(Purpose::Cades).is_empty() && container.all(Purpose::Manifest).is_empty();
    if format == Format::AsicE && !is_bare {
        let name = container.free_name("signature", "p7s");
        let manifest = Manifest::write(container, &name, (documents, None), signatory.hash())?;
        let data = below_archive(job, |job| {
            cades::sign_detached(signatory, &mut Source::bytes(&manifest), true, job)
        })?;
        container.put(&name, data.to_detached()?);
        container.put(&container.free_name("ASiCManifest", "xml"), manifest);
        return archive(container, Some(signatory), job);
    }
    let parts = Parts::read(container)?;
    let Some(part) = parts.messages.first() else {
        let mut digests = Digests::new(&hashes, Text::No);
        container.copy(documents[0], &mut digests)?;
        let data = cades::sign_detached(signatory, &mut digests.to_source(), true, job)?;
        container.put(&[META, "signature.p7s"].concat(), data.to_detached()?);
        return Ok(());
    };
    if !parts.archives.is_empty() {
        return Err(unsupported("a second signer in ASiC-S under an archive manifest").into());
    }
    let mut data = reopen(
        container,
        (part.entry, part.over.unwrap_or(documents[0])),
        &hashes,
    )?;
    cades::sign(&mut data, signatory, true, job)?;
    container.replace(part.entry, data.to_detached()?);
    Ok(())
}

/// Raises each message, but for those that an archive manifest lists, which must stay as they are.
pub(super) fn raise_all(
    container: &mut Container<'_>,
    job: &mut Job<'_, '_>,
) -> Result<(), Failure> {
    let parts = Parts::read(container)?;
    let by_manifest = parts.format == Format::AsicE || !parts.archives.is_empty();
    let listed = parts.archives.iter().flat_map(|archive| &archive.files);
    let listed: BTreeSet<_> = listed.map(|file| file.index).collect();
    for part in parts
        .messages
        .iter()
        .filter(|part| !listed.contains(&part.entry))
    {
        let Some(over) = part.over else { continue };
        let mut data = reopen(container, (part.entry, over), &[])?;
        match by_manifest {
            true => below_archive(job, |job| cades::extend(&mut data, job))?,
            false => cades::extend(&mut data, job)?,
        }
        container.replace(part.entry, data.to_detached()?);
    }
    match by_manifest && !parts.messages.is_empty() {
        true => archive(container, None, job),
        false => Ok(()),
    }
}

/// A message with the digests of what it is over, by all that changing it needs and by `more`.
fn reopen(
    container: &mut Container<'_>,
    (entry, over): (usize, usize),
    more: &[Hash],
) -> Result<SignedData, Failure> {
    let mut data = SignedData::from_der(&container.load(entry)?)?;
    prepare_to_raise(&mut data);
    more.iter().for_each(|&hash| data.also_hash(hash));
    let mut digests = Digests::new(data.hashes(), Text::No);
    container.copy(over, &mut digests)?;
    data.supplied = Some(
        digests
            .to_source()
            .content(Content::new(&[], Text::No), None)?,
    );
    Ok(data)
}

/// In ASiC-E a message is over a manifest alone, so its own archive time-stamp would not cover the
/// documents.
fn below_archive<T>(job: &mut Job<'_, '_>, work: impl FnOnce(&mut Job<'_, '_>) -> T) -> T {
    let level = job.level;
    job.level = level.min(Level::XLong);
    let result = work(job);
    job.level = level;
    result
}

/// At the level archive, adds a manifest of the documents and of every signature that has its
/// validation data, and a time-stamp over that. `new` is the one who has just signed.
fn archive(
    container: &mut Container<'_>,
    new: Option<&Signatory>,
    job: &mut Job<'_, '_>,
) -> Result<(), Failure> {
    if job.level < Level::Archive {
        return Ok(());
    }
    let parts = Parts::read(container)?;
    let claims = parts.ledger(container, false)?.claims;
    let newest = container.index_of(ARCHIVE_MANIFEST);
    let certificate = match new {
        Some(signatory) => Some(signatory.certificate.clone()),
        None => job.check(&claims, false)?.into_iter().flatten().next(),
    };

    // What shows the newest time-stamp to be good goes into its token, which nothing covers yet.
    let last = parts.archives.iter().find(|archive| archive.over == newest);
    if let Some((entry, Ok(stamp))) = last.map(|last| (last.entry, &last.read)) {
        let mut token = SignedData::clone(&stamp.token.as_ref().map_err(Clone::clone)?.data);
        let archived = claims
            .signers
            .iter()
            .filter(|claim| claim.level == Some(Level::Archive));
        // One who only adds a signer need not have the others' anchors.
        for claim in archived.filter(|_| new.is_none()) {
            embed(
                &mut token,
                &lacking(&job.gather(&claims, claim)?, &claims.material),
            );
        }
        let info = token.small_content().unwrap_or_default();
        container.replace(entry, token.frame(Some(info.len() as u64))?.join(info));
    }
    let renamed = newest.map(|newest| {
        let bytes = container.load(newest)?;
        Ok::<_, Failure>(container.put(&container.free_name("ASiCArchiveManifest", "xml"), bytes))
    });
    let renamed = renamed.transpose()?;

    // A signature that is listed can never be raised again.
    let listed = parts.archives.iter().flat_map(|archive| &archive.files);
    let listed: BTreeSet<_> = listed.map(|file| file.index).collect();
    let lower = parts.messages.iter().filter(|part| {
        let claims = part
            .read
            .iter()
            .flat_map(|message| message.claims().signers);
        !listed.contains(&part.entry) && { claims }.any(|claim| claim.level < Some(Level::XLong))
    });
    let left_out: Vec<_> = lower.map(|part| part.entry).chain(newest).collect();
    let mut files = container.select(|entry| entry.purpose() != Purpose::Frame);
    files.retain(|index| !left_out.contains(index));

    let hash = new.map(Signatory::hash).or_else(|| hash_of(&parts));
    let hash = stamp_hash(hash.unwrap_or(Hash::Sha256));
    let name = container.free_name("timestamp", "tst");
    let manifest = Manifest::write(container, &name, (&files, renamed), hash)?;
    let token = archive_stamp(
        &claims,
        certificate.as_ref(),
        (hash, hash.digest(&manifest)?),
        job,
    )?;
    container.put(ARCHIVE_MANIFEST, manifest);
    container.put(&name, token.as_der().to_vec());
    Ok(())
}

/// The first hash of the first message.
fn hash_of(parts: &Parts) -> Option<Hash> {
    let message = parts.messages.first()?.read.as_ref().ok()?;
    message.data.hashes().first().copied()
}
