//! Signing and extending a CMS message as a file, with its document inside or beside it.

use alloc::vec::Vec;
use std::io::{self, Write};

use super::{Extend, Sign};
use crate::cms::signatory::Signatory;
use crate::cms::{Content, SignedData, Text, Transport, to_pem};
use crate::format::job::Job;
use crate::format::{Failure, Source, Spool, cades};
use crate::path::{Code, Effect, Finding};
use crate::{Error, Hash, limits};

/// The longest DER whose PEM, even with CRLF, can be read again.
const MAX_PEM_LEN: u64 = limits::MAX_CMS_LEN as u64 / 67 * 48;

/// The hashes by which a message needs its content, now and for new time-stamps.
pub(super) fn hashes_of(file: &mut Source) -> Result<Vec<Hash>, Failure> {
    let mut data = SignedData::read(file.reader()?, &mut io::sink())??;
    cades::prepare_to_raise(&mut data);
    Ok(data.hashes().to_vec())
}

/// Reads a message that is to be changed, and any document in it. That is digested by `more` too.
fn read(
    file: &mut Source,
    more: &[Hash],
) -> Result<(SignedData, Option<Source<'static>>), Failure> {
    let mut inside = Spool::new();
    let mut data = SignedData::read(file.reader()?, &mut inside)??;
    if data.content_type() == crate::cms::oids::TST_INFO {
        return Err(Finding::new(Code::TimeStampAlone).into());
    }
    cades::prepare_to_raise(&mut data);
    more.iter().for_each(|&hash| data.also_hash(hash));
    let Some(attached) = &data.attached else {
        return Ok((data, None));
    };
    let mut inside = Source::spooled(inside);
    // The part of a mail is written as it stands, so it must have been signed as it stands.
    if attached.is_mail() || !attached.has_all(data.hashes()) {
        let text = if attached.is_mail() {
            Text::Perhaps
        } else {
            Text::No
        };
        data.attached = Some(inside.content(Content::new(data.hashes(), text), None)?);
    }
    Ok((data, Some(inside)))
}

pub(super) fn sign(
    request: &Sign,
    signatory: &Signatory,
    documents: &mut [Source],
    add_to: Option<Source>,
    out: &mut dyn Write,
    job: &mut Job,
) -> Result<(), Failure> {
    let (document, earlier) = match (documents, add_to) {
        ([document], None) => {
            if !request.detached {
                document.settle()?;
            }
            let data = cades::sign_detached(signatory, document, true, job)?;
            let attached = Some(document).filter(|_| !request.detached);
            return write(&data, attached, request.pem, request.transport.clone(), out);
        }
        (documents @ ([] | [_]), Some(earlier)) => (documents.first_mut(), earlier),
        _ => return Err(Error::option("a CAdES signature is of one document").into()),
    };
    let (mut data, mut inside) = read(&mut { earlier }, &cades::signer_hashes(signatory, job))?;
    match document {
        Some(document) => {
            let blank = Content::new(data.hashes(), Text::Perhaps);
            data.supplied = Some(document.content(blank, Some(signatory.hash()))?);
        }
        None if inside.is_none() => return Err(Finding::new(Code::ContentMissing).into()),
        None => {}
    }
    cades::sign(&mut data, signatory, true, job)?;
    let transport = match &request.transport {
        Some(new) => Some(new.over(data.wrapper.as_ref())?),
        None => kept_wrapper(&data, request.pem, job),
    };
    let attached = inside.as_mut().filter(|_| !request.detached);
    write(&data, attached, request.pem, transport, out)
}

pub(super) fn extend(
    request: &Extend,
    mut file: Source,
    content: Option<Source>,
    out: &mut dyn Write,
    job: &mut Job,
) -> Result<(), Failure> {
    let (mut data, mut inside) = read(&mut file, &[])?;
    if let Some(mut content) = content {
        let blank = Content::new(data.hashes(), Text::Perhaps);
        data.supplied = Some(content.content(blank, data.sole_hash())?);
        data.allow_text = request.text && inside.is_none();
    }
    cades::extend(&mut data, job)?;
    let transport = kept_wrapper(&data, request.pem, job);
    write(&data, inside.as_mut(), request.pem, transport, out)
}

/// The wrapper that a message came in, which it keeps. What it cannot keep gets a note.
fn kept_wrapper(data: &SignedData, pem: bool, job: &mut Job) -> Option<Transport> {
    let lost = match data.wrapper {
        Some(_) => pem.then_some("the transport wrapper is left out, as PEM has no place for it"),
        None => {
            (data.warnings.first()).map(|_| "a mail's own headers and unsigned text are left out")
        }
    };
    let note = Finding::new(Code::WrappingNotChecked).having(Effect::Note);
    job.findings.extend(lost.map(|what| note.with(what)));
    data.wrapper.clone().filter(|_| !pem)
}

fn write(
    data: &SignedData,
    mut attached: Option<&mut Source>,
    pem: bool,
    transport: Option<Transport>,
    out: &mut dyn Write,
) -> Result<(), Failure> {
    let len = attached
        .as_mut()
        .map(|document| document.len())
        .transpose()?
        .flatten();
    let [before, after] = data.frame(len)?;
    let len = len.unwrap_or(0) + (before.len() + after.len()) as u64;
    let mut write_der = |out: &mut dyn Write| {
        out.write_all(&before)?;
        if let Some(document) = &mut attached {
            document.pass(&mut |piece| Ok(out.write_all(piece)?))?;
        }
        Ok::<_, Failure>(out.write_all(&after)?)
    };
    if pem {
        Error::check_limit(
            "the size in bytes of a message that is written as PEM",
            MAX_PEM_LEN,
            len,
        )?;
        let mut der = Vec::new();
        write_der(&mut der)?;
        return Ok(out.write_all(to_pem(&der).as_bytes())?);
    }
    if let Some(transport) = transport {
        out.write_all(&transport.before_signed(len)?)?;
    }
    write_der(out)
}
