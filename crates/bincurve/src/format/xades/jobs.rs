//! Reading, signing and extending a whole XML file.

use alloc::string::String;
use std::io::Write;

use super::beside::{Beside, most_files};
use super::canonical::Work;
use super::claims::Reading;
use super::files::{Files, Ledger, uri_of};
use super::names::ds;
use super::raise::raise;
use super::sign::{self, Over};
use super::signature::Sources;
use super::text::{Text, check_len};
use super::tree::Tree;
use crate::Error;
use crate::cms::signatory::Signatory;
use crate::format::job::Job;
use crate::format::{Failure, Source};
use crate::path::{Code, Effect, Finding};
use crate::standing::Format;
use crate::standing::claim::Claim;

fn load(source: &mut Source<'_>) -> Result<Text, Failure> {
    check_len(source.len()?.unwrap_or(0))?;
    Text::read(source.reader()?)
}

fn save(text: &Text, out: &mut dyn Write) -> Result<(), Failure> {
    let bytes = text.encode();
    // Nothing is written that could not be read again.
    check_len(bytes.len() as u64)?;
    Tree::parse(&text.string)?;
    Ok(out.write_all(&bytes)?)
}

pub(super) fn read(tree: &Tree<'_>, files: &mut dyn Files) -> Result<Ledger<'static>, Failure> {
    let (mut ledger, work) = (Ledger::new(Format::Xades), &Work::new());
    let sources = Sources { files, work };
    if (Reading {
        sources,
        ledger: &mut ledger,
    })
    .document(tree)?
        == 0
    {
        let (expected, found) = ("a signed document", "XML with no signature");
        return Err(Error::WrongKind { expected, found }.into());
    }
    Ok(ledger)
}

/// What a signed file says.
pub(crate) fn claims(
    signed: &mut Source<'_>,
    beside: &mut Beside<'_, '_>,
) -> Result<Ledger<'static>, Failure> {
    let text = load(signed)?;
    read_with(&Tree::parse(&text.string)?, beside)
}

fn read_with(tree: &Tree<'_>, beside: &mut Beside<'_, '_>) -> Result<Ledger<'static>, Failure> {
    beside.suit(tree);
    let mut ledger = read(tree, beside)?;
    // Otherwise a pass would be taken for a word on that document.
    let unused =
        || Finding::new(Code::OtherDocument).with("no reference is to the one that was given");
    ledger.claims.findings.extend(beside.is_unused.then(unused));
    Ok(ledger)
}

/// Signs `document`, or adds a signer to `earlier`, in the way that it is signed already.
pub(crate) fn sign(
    (document, earlier): (Option<Source<'_>>, Option<Source<'_>>),
    (detached, more_signers): (bool, bool),
    (signatory, job): (&Signatory, &mut Job<'_, '_>),
    out: &mut dyn Write,
) -> Result<(), Failure> {
    let lacking = || Finding::new(Code::ContentMissing);
    let (mut text, document) = match earlier {
        Some(mut earlier) => (load(&mut earlier)?, document),
        None if detached => (
            Text::new(String::new()),
            Some(document.ok_or_else(lacking)?),
        ),
        None => (load(&mut document.ok_or_else(lacking)?)?, None),
    };
    let is_new = detached && text.string.is_empty();
    let is_detached = is_new || document.is_some() && most_files(&Tree::parse(&text.string)?) > 0;
    if !is_detached && (detached || document.is_some()) {
        let (expected, found) = ("a detached XML signature", "XML that holds its document");
        return Err(Error::WrongKind { expected, found }.into());
    }
    let uri = document
        .as_ref()
        .map(|own| uri_of(own.name().unwrap_or("document")));
    let beside = &mut Beside::new(document, None);
    let files = uri.map(|uri| beside.find(Some(&uri))).transpose()?;
    let over = match is_detached {
        true => Over::Files(files.as_slice()),
        false => Over::Document { more_signers },
    };
    if !is_new {
        let tree = Tree::parse(&text.string)?;
        beside.suit(&tree);
        if !tree.top().outermost(ds("Signature")).is_empty() {
            job.check(&read(&tree, beside)?.claims, true)?;
        }
    }
    add_signer(&mut text, over, beside, (signatory, job))?;
    save(&text, out)
}

/// Adds a signature at the job's level, unless that would break one that is there.
pub(crate) fn add_signer(
    text: &mut Text,
    over: Over<'_>,
    files: &mut dyn Files,
    (signatory, job): (&Signatory, &mut Job<'_, '_>),
) -> Result<(), Failure> {
    let before = faults_if(text, files, |signatures| signatures > 0)?;
    let sources = &mut Sources {
        files,
        work: &Work::new(),
    };
    let place = sign::add(text, over, sources, (signatory, job))?;
    if before.is_some() && faults_if(text, sources.files, |_| true)? > before {
        return Err(Finding::new(Code::WouldBreak)
            .with("an earlier signature covers the whole file but itself. Sign detached or in a container, or have the first signer allow more signers")
            .into());
    }
    raise(text, place, sources, job)
}

/// Raises every signature of a file.
pub(crate) fn extend(
    signed: &mut Source<'_>,
    beside: &mut Beside<'_, '_>,
    job: &mut Job<'_, '_>,
    out: &mut dyn Write,
) -> Result<(), Failure> {
    let mut text = load(signed)?;
    job.check(
        &read_with(&Tree::parse(&text.string)?, beside)?.claims,
        true,
    )?;
    raise_all(&mut text, beside, job)?;
    save(&text, out)
}

/// Raises every signature, unless that would break one which covers another.
pub(crate) fn raise_all(
    text: &mut Text,
    files: &mut dyn Files,
    job: &mut Job<'_, '_>,
) -> Result<(), Failure> {
    let before = faults_if(text, files, |_| true)?;
    raise(
        text,
        0,
        &mut Sources {
            files,
            work: &Work::new(),
        },
        job,
    )?;
    match faults_if(text, files, |_| true)? > before {
        true => Err(Finding::new(Code::WouldBreak)
            .with("a signature covers what would be added to")
            .into()),
        false => Ok(()),
    }
}

/// How many digests and imprints do not hold, if `wanted` takes the number of signatures.
fn faults_if(
    text: &Text,
    files: &mut dyn Files,
    wanted: impl Fn(usize) -> bool,
) -> Result<Option<usize>, Failure> {
    fn faults(claim: &Claim<'_>) -> usize {
        let findings = claim
            .findings
            .iter()
            .chain(claim.stamps.iter().flat_map(|each| &each.mismatch));
        findings
            .filter(|each| each.effect() != Effect::NotChecked)
            .count()
            + claim.counters.iter().map(faults).sum::<usize>()
    }

    if text.string.is_empty() {
        return Ok(None);
    }
    let tree = Tree::parse(&text.string)?;
    let is_wanted = wanted(tree.top().outermost(ds("Signature")).len());
    let ledger = is_wanted.then(|| read(&tree, files)).transpose()?;
    Ok(ledger.map(|ledger| ledger.claims.signers.iter().map(faults).sum()))
}
