//! Making a container, adding a signer to one, and raising its signatures.

use alloc::collections::BTreeSet;
use alloc::string::String;
use alloc::vec::Vec;
use std::io::Write;

use super::cades;
use super::container::{Container, META, MIMETYPE, check_count, is_inside, key};
use super::layout::{EXTENDED, Purpose, SIMPLE};
use super::manifest::{LISTING, listing};
use super::pack::pack;
use super::parts::Parts;
use crate::cms::signatory::Signatory;
use crate::format::job::Job;
use crate::format::xades::files::{File, Files, uri_of};
use crate::format::xades::names::unsupported;
use crate::format::xades::sign::{Over, holder};
use crate::format::xades::text::Text;
use crate::format::xades::{add_signer, raise_all};
use crate::format::{Failure, Source, Spool};
use crate::path::{Code, Finding};
use crate::standing::Format;
use crate::{Error, Time};

/// Makes a container of documents, with XAdES or else CAdES.
pub(crate) fn sign(
    documents: &mut [Source<'_>],
    (format, is_xades): (Format, bool),
    (signatory, job): (&Signatory, &mut Job<'_, '_>),
    out: &mut dyn Write,
) -> Result<(), Failure> {
    check_names(documents, format)?;
    let mut spool = Spool::new();
    pack(documents, job.now, &mut spool)?;
    let container = &mut Container::open(&mut spool)?;
    let media_type = if format == Format::AsicS {
        SIMPLE
    } else {
        EXTENDED
    };
    if is_xades && format == Format::AsicE {
        let names = container.entries.iter().map(|entry| entry.name.as_str());
        container.put(LISTING, listing(media_type, names));
    }
    container.put(MIMETYPE, media_type.into());
    add(container, (format, is_xades), (signatory, job))?;
    finish(container, job.now, out)
}

fn check_names(documents: &[Source<'_>], format: Format) -> Result<(), Failure> {
    let refuse = |reason| Err(Error::option(reason).into());
    match (documents.len(), format) {
        (0, _) => return refuse("a container needs a document"),
        (2.., Format::AsicS) => return refuse("ASiC-S holds one document, and ASiC-E several"),
        (count, _) => check_count(count)?,
    }
    let mut seen = BTreeSet::new();
    for document in documents {
        let Some(name) = document.name() else {
            return refuse("each document of a container needs a name");
        };
        let is_kept = name == MIMETYPE
            || (String::from(name) + "/")
                .to_ascii_uppercase()
                .starts_with(META);
        let why = match () {
            () if is_kept => "that name is the container's own",
            () if !is_inside(name) || name.ends_with('/') || name.contains('\\') => {
                "that is no name of a file inside a folder"
            }
            () if name.contains(is_not_xml) => "a name cannot have a control character",
            () if format == Format::AsicS && name.contains('/') => "ASiC-S has no folders",
            () if !seen.insert(key(name)) => "two documents have that name",
            () => continue,
        };
        return Err(Finding::new(Code::UnfitName)
            .with(why)
            .subject_is(name)
            .into());
    }
    Ok(())
}

/// Whether XML has no way to write it.
fn is_not_xml(c: char) -> bool {
    (c < ' ' && !matches!(c, '\t' | '\n' | '\r')) || matches!(c, '\u{fffe}' | '\u{ffff}')
}

/// Adds a signer of all its documents to a container, with the kind of signature that it has.
pub(crate) fn add_to(
    signed: &mut Source<'_>,
    (wanted, wants_xades): (Format, Option<bool>),
    (signatory, job): (&Signatory, &mut Job<'_, '_>),
    out: &mut dyn Write,
) -> Result<Format, Failure> {
    let container = &mut Container::open(signed.seekable()?)?;
    let format = check(container, job)?;
    let is_xades = !container.all(Purpose::Xades).is_empty();
    // ASiC-E is the default, and so asks for nothing.
    if wanted == Format::AsicS && format != wanted {
        return Err(Error::option("the container is ASiC-E, and cannot become ASiC-S").into());
    }
    if wants_xades.is_some_and(|wanted| wanted != is_xades) {
        return Err(Error::option(
            "the container has the other kind of signature, and cannot have both",
        )
        .into());
    }
    add(container, (format, is_xades), (signatory, job))?;
    finish(container, job.now, out).map(|()| format)
}

/// Raises every signature of a container.
pub(crate) fn extend(
    signed: &mut Source<'_>,
    job: &mut Job<'_, '_>,
    out: &mut dyn Write,
) -> Result<Format, Failure> {
    let container = &mut Container::open(signed.seekable()?)?;
    let format = check(container, job)?;
    for entry in container.all(Purpose::Xades) {
        let mut text = Text::decode(&container.load(entry)?)?;
        raise_all(&mut text, container, job)?;
        container.replace(entry, text.encode().into());
    }
    cades::raise_all(container, job)?;
    finish(container, job.now, out).map(|()| format)
}

/// Refuses a container that has no signature, or anything wrong. Returns its kind.
fn check(container: &mut Container<'_>, job: &Job<'_, '_>) -> Result<Format, Failure> {
    let parts = Parts::read(container)?;
    job.check(&parts.ledger(container, false)?.claims, true)?;
    // Such a manifest would go on to say that the signatures were changed.
    if !parts.archives.is_empty() && !container.all(Purpose::Xades).is_empty() {
        return Err(unsupported("changing XAdES under an archive manifest").into());
    }
    Ok(parts.format)
}

fn add(
    container: &mut Container<'_>,
    (format, is_xades): (Format, bool),
    (signatory, job): (&Signatory, &mut Job<'_, '_>),
) -> Result<(), Failure> {
    let documents = container.all(Purpose::Document);
    if documents.is_empty() {
        let finding = Finding::new(Code::NothingSigned);
        return Err(finding.with("the container has no document").into());
    }
    for &index in &documents {
        // A reference is tried as written first, and would lead to that other file.
        let name = &container.entries[index].name;
        if container
            .index_of(&uri_of(name))
            .is_some_and(|other| other != index)
        {
            let why = "another document has this name, percent-encoded";
            return Err(Finding::new(Code::UnfitName)
                .with(why)
                .subject_is(name)
                .into());
        }
    }
    if !is_xades {
        return cades::add(container, (format, &documents), (signatory, job));
    }
    let name = |index: usize| container.entries[index].name.clone();
    let files: Vec<_> = (documents.into_iter().map(|index| File {
        index,
        name: name(index),
    }))
    .collect();
    let (name, mut text) = match (format, container.all(Purpose::Xades).first()) {
        (Format::AsicS, Some(&entry)) => (name(entry), Text::decode(&container.load(entry)?)?),
        (Format::AsicS, None) => ([META, "signatures.xml"].concat(), holder()),
        _ => (container.free_name("signatures", "xml"), holder()),
    };
    add_signer(&mut text, Over::Files(&files), container, (signatory, job))?;
    container.put(&name, text.encode().into());
    Ok(())
}

/// Writes the container, unless it has grown past what can be read.
fn finish(container: &mut Container<'_>, now: Time, out: &mut dyn Write) -> Result<(), Failure> {
    check_count(container.entries.len())?;
    super::parts::check_limits(container)?;
    container.write(now, out)
}
