//! The jobs on PDFs.

use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use std::io::Write;
use std::path::Path;
use std::sync::Mutex;

use super::{Extracted, Sign, Validate, Validation, format_of};
use crate::cms::signatory::Signatory;
use crate::format::job::Job;
use crate::format::pades::{self, Pdf, Signed};
use crate::format::{Failure, Source, Spool};
use crate::path::{Code, Finding, Network, Verdict};
use crate::standing::Format;
use crate::{Error, Time};

fn refuse_content(content: Option<Source>) -> Result<(), Error> {
    let reason = "a signed PDF is its own document, so none can be given beside it";
    content.map_or(Ok(()), |_| Err(Error::option(reason)))
}

impl Validate<'_> {
    pub(super) fn pdf(
        &self,
        mut file: Source,
        content: Option<Source>,
        now: Time,
        network: Option<&mut Network>,
    ) -> Result<Validation, Failure> {
        refuse_content(content)?;
        if self.extract {
            // Its revisions are read again to be given out, and must be those that were hashed.
            file.settle()?;
        }
        let path = file.name().map(String::from);
        let pdf = Pdf::open(file.seekable()?)?;
        let signed = Signed::read(&pdf)?;
        let mut claims = signed.claims(self.time_stamp);
        let own = path
            .as_deref()
            .and_then(|path| Path::new(path).file_stem()?.to_str());
        let (own, revisions) = (own.unwrap_or("document"), signed.revisions());
        for (document, number) in claims.documents.iter_mut().zip(1..) {
            document.name = Some(match revisions.len() {
                1 => format!("{own}.pdf"),
                _ => format!("{own}.revision-{number}.pdf"),
            });
        }
        let report = self.trust.answer(&claims, &self.inquiry(now), network);

        let mut contents = Vec::new();
        if let (true, Some(&last)) = (
            self.extract && report.outcome() == Verdict::Passed,
            revisions.last(),
        ) {
            let mut spool = Spool::for_len(Some(last));
            pdf.bytes
                .stream(0..last, &mut |piece| spool.write_all(piece))?;
            let spool = Arc::new(Mutex::new(spool));
            for (document, end) in claims.documents.iter().zip(revisions) {
                contents.push(Extracted::within(
                    document.name.clone(),
                    spool.clone(),
                    0..end,
                ));
            }
        }
        Ok(self.conclude(report, path.as_deref(), contents))
    }
}

pub(super) fn sign(
    request: &Sign,
    signatory: &Signatory,
    documents: &mut [Source],
    mut add_to: Option<Source>,
    out: &mut dyn Write,
    job: &mut Job,
) -> Result<(), Failure> {
    if request.detached {
        return Err(Error::option("a PDF holds its signatures, and is never detached").into());
    }
    let why = [request.reason.as_deref(), request.location.as_deref()];
    let mut change = |pdf: &mut Pdf| pades::sign(pdf, signatory, why, job);
    match (documents, &mut add_to) {
        ([file], None) => append(file, out, change),
        ([], Some(file)) => append(file, out, |pdf| match Signed::read(pdf)?.is_empty() {
            true => Err(Finding::new(Code::NoSigner).into()),
            false => change(pdf),
        }),
        _ => Err(Error::option(
            "one PDF is signed at a time; to add a signer, sign the signed PDF",
        )
        .into()),
    }
}

pub(super) fn extend(
    mut file: Source,
    content: Option<Source>,
    out: &mut dyn Write,
    job: &mut Job,
) -> Result<(), Failure> {
    refuse_content(content)?;
    append(&mut file, out, |pdf| pades::extend(pdf, job))
}

/// Writes `file`, and the revisions that `change` appends.
fn append(
    file: &mut Source,
    out: &mut dyn Write,
    change: impl FnOnce(&mut Pdf) -> Result<(), Failure>,
) -> Result<(), Failure> {
    if format_of(file)? != Format::Pades {
        let (expected, found) = ("a PDF", "a file that does not start with %PDF-");
        return Err(Error::WrongKind { expected, found }.into());
    }
    file.settle()?;
    let mut pdf = Pdf::open(file.seekable()?)?;
    pades::harmlessly(&mut pdf, change)?;
    Ok(pdf
        .bytes
        .stream(0..pdf.bytes.len(), &mut |piece| out.write_all(piece))?)
}
