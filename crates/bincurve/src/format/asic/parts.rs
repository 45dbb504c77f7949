//! The CMS messages and time-stamps of a container, each matched with what it is over.

use alloc::collections::BTreeMap;
use alloc::rc::Rc;
use alloc::vec::Vec;

use super::container::{Container, ambiguous};
use super::layout::Purpose;
use super::manifest::Manifest;
use crate::base::limits::{MAX_CMS_SIGNERS, MAX_TIME_STAMPS, MAX_XML_LEN};
use crate::cms::SignedData;
use crate::cms::time_stamp::TimeStamp;
use crate::format::Failure;
use crate::format::cades::SignedContent;
use crate::format::xades::claims::sort;
use crate::format::xades::evidence::stamp;
use crate::format::xades::files::{File, Files};
use crate::path::{Code, Finding, Role};
use crate::standing::Format;
use crate::standing::claim::Stamp;
use crate::{Error, Hash, asn1};

/// A signature or a time-stamp that is a file of its own.
pub(super) struct Part<T> {
    pub entry: usize,
    pub read: Result<T, Finding>,
    /// The entry that it is over: a manifest, or the one document.
    pub over: Option<usize>,
    /// The files that it stands for.
    pub files: Vec<File>,
    /// What is wrong with those.
    pub findings: Vec<Finding>,
    /// Whether its manifest has a digest by SHA-1.
    pub is_weak: bool,
}

pub(crate) struct Parts {
    pub(super) format: Format,
    pub(super) messages: Vec<Part<SignedContent>>,
    pub(super) stamps: Vec<Part<Stamp<'static>>>,
    pub(super) archives: Vec<Part<Stamp<'static>>>,
    /// The bytes of each of those entries.
    pub(super) bytes: BTreeMap<usize, Rc<[u8]>>,
    pub(super) findings: Vec<Finding>,
}

impl Parts {
    pub fn read(container: &mut Container<'_>) -> Result<Self, Failure> {
        check_limits(container)?;
        let mut parts = Self {
            format: container.format()?,
            messages: Vec::new(),
            stamps: Vec::new(),
            archives: Vec::new(),
            bytes: BTreeMap::new(),
            findings: container.ambiguities.clone(),
        };
        if container.media_type()?.is_none() {
            let detail = "mimetype, which holds something other than a media type";
            (parts.findings).push(Finding::new(Code::FileNotSigned).with(detail));
        }
        let mut manifests = parts.manifests(container)?;
        for entry in container.all(Purpose::Cades) {
            let part = parts.part(
                container,
                entry,
                manifests.remove(&entry),
                |der, over, all| {
                    let mut message = SignedContent::new(SignedData::from_der(der)?);
                    // An empty document takes one call too.
                    message.update(&[]);
                    all.copy(over, &mut message).map(|_| message)
                },
            )?;
            parts.messages.push(part);
        }
        for entry in container.all(Purpose::TimeStamp) {
            let manifest = manifests.remove(&entry);
            let purpose = manifest
                .as_ref()
                .map(|own| container.entries[own.index].purpose());
            let is_archive = purpose == Some(Purpose::ArchiveManifest);
            let role = if is_archive {
                Role::ArchiveTimeStamp
            } else {
                Role::TimeStamp
            };
            let part = parts.part(container, entry, manifest, |ber, over, all| {
                let token = TimeStamp::from_der(&asn1::to_der(ber, "time-stamp")?.0)?;
                Ok(stamp(role, Ok(token), |out| all.copy(over, out).map(drop))?)
            })?;
            match is_archive {
                true => parts.archives.push(part),
                false => parts.stamps.push(part),
            }
        }
        for stray in manifests.values() {
            let name = &container.entries[stray.index].name;
            parts
                .findings
                .push(Finding::new(Code::FileNotSigned).with(name));
        }
        Ok(parts)
    }

    /// Each manifest, by the entry of what is over it.
    fn manifests(
        &mut self,
        container: &mut Container<'_>,
    ) -> Result<BTreeMap<usize, Manifest>, Failure> {
        let mut manifests = BTreeMap::new();
        for index in [Purpose::Manifest, Purpose::ArchiveManifest]
            .map(|each| container.all(each))
            .concat()
        {
            match sort(Manifest::read(container, index))? {
                Ok(manifest) => {
                    let name = &container.entries[manifest.signature].name;
                    let other = manifests.insert(manifest.signature, manifest);
                    let twice = |_| ambiguous(format_args!("two manifests are for {name}"));
                    self.findings.extend(other.map(twice));
                }
                Err(finding) => self
                    .findings
                    .push(finding.subject_is(&container.entries[index].name)),
            }
        }
        Ok(manifests)
    }

    /// Has `read` make something of an entry's bytes and of the entry that it is over.
    fn part<T>(
        &mut self,
        container: &mut Container<'_>,
        entry: usize,
        manifest: Option<Manifest>,
        read: impl FnOnce(&[u8], usize, &mut Container<'_>) -> Result<T, Failure>,
    ) -> Result<Part<T>, Failure> {
        let is_weak = (manifest.as_ref()).is_some_and(|own| own.hashes.contains(&Hash::Sha1));
        let (over, files, findings) = match manifest {
            Some(own) => (Some(own.index), own.files, own.findings),
            None => {
                let has_manifests = !container.all(Purpose::Manifest).is_empty();
                let only = (container.entries.iter().position(|each| each.is_document()))
                    .filter(|_| self.format == Format::AsicS || !has_manifests);
                let name = |index: usize| container.entries[index].name.clone();
                let file = only.map(|index| File {
                    index,
                    name: name(index),
                });
                (only, file.into_iter().collect(), Vec::new())
            }
        };
        let read = container.load(entry).and_then(|bytes| {
            let bytes = self.bytes.entry(entry).or_insert(bytes.into());
            let absent = || Finding::new(Code::SignedPartAbsent);
            read(bytes, over.ok_or_else(absent)?, container)
        });
        Ok(Part {
            entry,
            read: sort(read)?.map_err(|finding| finding.subject_is(&container.entries[entry].name)),
            over,
            files,
            findings,
            is_weak,
        })
    }
}

/// Bounds what is held in memory, before any of it is unpacked.
pub(super) fn check_limits(container: &Container<'_>) -> Result<(), Error> {
    let held = (container.entries.iter())
        .filter(|entry| !matches!(entry.purpose(), Purpose::Document | Purpose::Unread));
    let what = "the size in bytes of a container's signatures and manifests";
    Error::check_limit(what, MAX_XML_LEN as u64, held.map(|entry| entry.size).sum())?;
    for (purpose, what, limit) in [
        (Purpose::Xades, "the number of signers", MAX_CMS_SIGNERS),
        (Purpose::Cades, "the number of signers", MAX_CMS_SIGNERS),
        (
            Purpose::Manifest,
            "the number of a container's manifests",
            MAX_CMS_SIGNERS,
        ),
        (
            Purpose::TimeStamp,
            "the number of a container's time-stamps",
            MAX_CMS_SIGNERS,
        ),
        (
            Purpose::ArchiveManifest,
            "the number of archive manifests",
            MAX_TIME_STAMPS,
        ),
    ] {
        Error::check_limit(what, limit as u64, container.all(purpose).len() as u64)?;
    }
    Ok(())
}
