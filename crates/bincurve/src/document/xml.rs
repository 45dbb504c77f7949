//! The jobs on XML signatures and on containers.

use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use std::io::Write;
use std::sync::Mutex;

use super::{Extracted, Sign, Validate, Validation};
use crate::cms::signatory::Signatory;
#[cfg(feature = "asic")]
use crate::format::asic::{self, Container, Parts};
use crate::format::job::Job;
use crate::format::xades::beside::{Beside, own_name};
use crate::format::xades::files::{Content, Files, Ledger};
use crate::format::{Failure, Source, Spool, xades};
use crate::path::{Network, Verdict};
#[cfg(feature = "asic")]
use crate::standing::Format;
use crate::{Error, Time};

impl Validate<'_> {
    pub(super) fn xml(
        &self,
        mut file: Source,
        content: Option<Source>,
        now: Time,
        network: Option<&mut Network>,
    ) -> Result<Validation, Failure> {
        let beside = &mut Beside::new(content, self.beside.map(|beside| beside as _));
        let mut ledger = xades::claims(&mut file, beside)?;
        let own = own_name(&file);
        for document in &mut ledger.claims.documents {
            document.name = document.name.take().or(own.map(Into::into));
        }
        self.judge_ledger(&ledger, (file.name(), None), now, network)
    }

    #[cfg(feature = "asic")]
    pub(super) fn container(
        &self,
        mut file: Source,
        content: Option<Source>,
        now: Time,
        network: Option<&mut Network>,
    ) -> Result<Validation, Failure> {
        refuse_content(content.is_some())?;
        if self.extract {
            // Its documents are read again to be given out, and must be those that were hashed.
            file.settle()?;
        }
        let name = file.name().map(String::from);
        let container = &mut Container::open(file.seekable()?)?;
        let parts = Parts::read(container)?;
        let ledger = parts.ledger(container, self.time_stamp)?;
        self.judge_ledger(&ledger, (name.as_deref(), Some(container)), now, network)
    }

    /// `files` are those that the file itself holds.
    fn judge_ledger(
        &self,
        ledger: &Ledger,
        (file, mut files): (Option<&str>, Option<&mut dyn Files>),
        now: Time,
        network: Option<&mut Network>,
    ) -> Result<Validation, Failure> {
        let report = self
            .trust
            .answer(&ledger.claims, &self.inquiry(now), network);
        let is_wanted = self.extract && report.outcome() == Verdict::Passed;
        // One spool for all, however many there are.
        let (mut spool, mut places) = (Spool::new(), Vec::new());
        let documents = ledger.claims.documents.iter().zip(&ledger.contents);
        for (document, content) in documents.filter(|_| is_wanted) {
            let start = spool.len();
            match (content, &mut files) {
                (Content::Made(bytes), _) => spool.write_all(bytes)?,
                (Content::File(index), Some(files)) => drop(files.copy(*index, &mut spool)?),
                (Content::File(_), None) => continue,
            }
            places.push((document.name.clone(), start..spool.len()));
        }
        let spool = Arc::new(Mutex::new(spool));
        let within = |(name, range)| Extracted::within(name, spool.clone(), range);
        Ok(self.conclude(report, file, places.into_iter().map(within).collect()))
    }
}

#[cfg(feature = "asic")]
fn refuse_content(is_given: bool) -> Result<(), Error> {
    match is_given {
        true => Err(Error::option(
            "a container holds its documents, so none can be given beside it",
        )),
        false => Ok(()),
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
    if let Some(earlier) = &mut add_to {
        // This refuses XML with no signature, which may have been stripped of the one to be joined.
        earlier.settle()?;
        xades::claims(earlier, &mut Beside::new(None, None))?;
    }
    let document = match documents {
        [] if add_to.is_some() => None,
        [document] => {
            let name = String::from(own_name(document).unwrap_or("document"));
            Some(Source::file(document.seekable()?).named(&name))
        }
        _ => return Err(Error::option("an XML signature is of one document").into()),
    };
    let choices = (request.detached, request.more_signers);
    xades::sign((document, add_to), choices, (signatory, job), out)
}

pub(super) fn extend(
    mut file: Source,
    content: Option<Source>,
    out: &mut dyn Write,
    job: &mut Job,
) -> Result<(), Failure> {
    xades::extend(&mut file, &mut Beside::new(content, None), job, out)
}

/// Returns the kind of container that was written.
#[cfg(feature = "asic")]
pub(super) fn extend_container(
    mut file: Source,
    content: Option<Source>,
    out: &mut dyn Write,
    job: &mut Job,
) -> Result<Format, Failure> {
    refuse_content(content.is_some())?;
    asic::extend(&mut file, job, out)
}

/// Returns the kind of container that was written.
#[cfg(feature = "asic")]
pub(super) fn sign_container(
    request: &Sign,
    signatory: &Signatory,
    documents: &mut [Source],
    add_to: Option<Source>,
    out: &mut dyn Write,
    job: &mut Job,
) -> Result<Format, Failure> {
    if request.detached {
        return Err(Error::option("a container holds its documents, and is never detached").into());
    }
    let is_xades = match request.signature {
        None => None,
        Some(Format::Xades) => Some(true),
        Some(Format::Cades) => Some(false),
        Some(_) => return Err(Error::option("a container's signature is xades or cades").into()),
    };
    match add_to {
        Some(mut earlier) => {
            refuse_content(!documents.is_empty())?;
            asic::add_to(
                &mut earlier,
                (request.format, is_xades),
                (signatory, job),
                out,
            )
        }
        None => {
            let kind = (request.format, is_xades.unwrap_or(true));
            asic::sign(documents, kind, (signatory, job), out).map(|()| request.format)
        }
    }
}
