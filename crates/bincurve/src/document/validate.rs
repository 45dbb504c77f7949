//! The job that validates.

use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;
use core::ops::Range;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use super::format_of;
use crate::format::source::{Shared, pass};
use crate::format::{Failure, Source, Spool};
use crate::load::armour::NOT_ARMOURED;
use crate::load::message::{EXPECTED, NOT_CMS};
use crate::path::{Code, Finding, Network, Trust, Verdict};
use crate::standing::judge::Inquiry;
use crate::standing::report::Kind;
use crate::standing::{Format, Report};
use crate::{Certificate, Error, KeyStore, Time};

/// Opens the file of this name beside the one that is validated, if there is one. The name may be a
/// stranger's text.
type Beside<'a> = dyn Fn(&str) -> io::Result<Option<Source<'static>>> + Sync + 'a;

/// A request for the verdict on a signed file of any format.
///
/// ```no_run
/// use bincurve::document::{Source, Validate};
/// # fn check(trust: &bincurve::pki::Trust) -> Result<(), Box<dyn std::error::Error>> {
/// let file = Source::file(std::fs::File::open("contract.pdf.p7s")?);
/// let now = std::time::SystemTime::now().try_into()?;
/// let validation = Validate::new(trust).run(file, None, now, None)?;
/// println!("{}", validation.report());
/// if let [document] = validation.contents() {
///     document.write_to(&mut std::fs::File::create("contract.pdf")?)?;
/// }
/// # Ok(()) }
/// ```
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Validate<'a> {
    /// With no anchor and no `signers`, nothing passes: anyone can put any name in a certificate.
    pub trust: &'a Trust,
    /// The certificates of those who must have signed. If `trust` has no anchor, they are trusted
    /// as they are: the signatures alone are checked, and there is no verdict. One of them must then
    /// have signed each document of the file, or a PDF's last revision.
    pub signers: &'a [Certificate],
    /// Checks the mathematics alone, and gives no verdict.
    pub signatures_only: bool,
    /// The present, if it is not the clock's time.
    pub at: Option<Time>,
    /// Accepts a CAdES signature over the content with CRLF for each bare LF.
    pub text: bool,
    /// Accepts a time-stamp token alone. It shows that data existed, not that anyone signed.
    pub time_stamp: bool,
    /// Reads one CMS message and nothing else: no other format, and no message inside it.
    pub cms_only: bool,
    /// Keeps the documents that the file holds, for [`Validation::contents`], as by default. A long
    /// one takes a temporary file, so turn this off if the verdict is enough.
    pub extract: bool,
    /// Opens envelopes on the way.
    pub keys: Option<&'a KeyStore>,
    /// Finds the document of a detached signature by its name, if none is given. That of
    /// `x.pdf.p7s` is `x.pdf`. [`path_beside`](Self::path_beside) finds it on a disk.
    pub beside: Option<&'a Beside<'a>>,
}

/// A report, and the documents of a file that passed.
#[derive(Clone, Debug)]
#[must_use]
pub struct Validation {
    pub(super) report: Report,
    contents: Vec<Extracted>,
}

/// The very bytes that were signed. A long document is in a temporary file, which has no name.
#[derive(Clone, Debug)]
pub struct Extracted {
    name: Option<String>,
    body: Body,
}

#[derive(Clone, Debug)]
enum Body {
    /// With its place in the spool, which a container's documents share.
    Spooled(Arc<Mutex<Spool>>, Range<u64>),
    Shared(Shared),
}

impl<'a> Validate<'a> {
    /// With every default.
    pub fn new(trust: &'a Trust) -> Self {
        Self {
            trust,
            signers: &[],
            signatures_only: false,
            at: None,
            text: false,
            time_stamp: false,
            cms_only: false,
            extract: true,
            keys: None,
            beside: None,
        }
    }

    /// Validates `file`, which is told by its content, in constant memory. `content` is the document
    /// of a detached signature; if the file holds one too, the signature must hold for both. `now`
    /// is the clock's time. With a `network`, revocation data and missing issuers are fetched.
    ///
    /// It fails only if the file cannot be read. [`unreadable`](Self::unreadable) makes a report of that.
    pub fn run(
        &self,
        mut file: Source,
        content: Option<Source>,
        now: Time,
        network: Option<&mut Network>,
    ) -> Result<Validation, Failure> {
        let format = if self.cms_only {
            Format::Cades
        } else {
            format_of(&mut file)?
        };
        match format {
            Format::Cades => match self.open_cms(file, content) {
                Err(Failure::Input(error)) if !self.cms_only => Err(of_any_format(error).into()),
                opened => Ok(self.judge(&opened?, now, network)),
            },
            #[cfg(feature = "pades")]
            Format::Pades => self.pdf(file, content, now, network),
            #[cfg(feature = "xades")]
            Format::Xades => self.xml(file, content, now, network),
            #[cfg(feature = "asic")]
            Format::AsicE => self.container(file, content, now, network),
            #[allow(unreachable_patterns, reason = "a build may leave formats out")]
            _ => Err(super::NOT_BUILT.into()),
        }
    }

    /// The report on a `file` that [`run`](Self::run) failed on. There is none for the failure of a
    /// reader, or if only one CMS message was to be read: that stays an error.
    pub fn unreadable(&self, file: Option<&str>, failure: &Failure) -> Option<Report> {
        let is_error = self.cms_only || matches!(failure, Failure::Io(_));
        (!is_error).then(|| Report::unreadable(file, failure))
    }

    /// The other file in the folder of `signature` that has this name, if there is one. The name may
    /// be a stranger's: none leads to another folder.
    pub fn path_beside(signature: &Path, name: &str) -> Option<PathBuf> {
        let is_plain = Path::new(name).file_name().is_some_and(|own| own == name);
        let found = is_plain.then(|| signature.with_file_name(name));
        found.filter(|found| found != signature && found.is_file())
    }

    /// What [`Trust::answer`] is asked.
    pub(super) fn inquiry(&self, now: Time) -> Inquiry<'a> {
        Inquiry {
            clock: now,
            preferred: self.signers,
            signatures_only: self.signatures_only,
            ..Inquiry::at(self.at.unwrap_or(now))
        }
    }

    /// The one way from a report on `file` to its contents, which are dropped unless it passed.
    pub(super) fn conclude(
        &self,
        mut report: Report,
        file: Option<&str>,
        mut contents: Vec<Extracted>,
    ) -> Validation {
        report.file = file.map(String::from);
        report.demand(self.signers);
        if !self.signatures_only && !self.trust.has_anchors() {
            report.doubt_strangers(self.signers);
        }
        contents.retain(|_| self.extract && report.outcome() == Verdict::Passed);
        Validation { report, contents }
    }
}

/// CMS is what a file is taken for when it is of no other format.
fn of_any_format(mut error: Error) -> Error {
    match &mut error {
        Error::WrongKind { expected, .. } if *expected == EXPECTED => {
            *expected = "a signed document"
        }
        error if [NOT_CMS, NOT_ARMOURED].contains(error) => {
            *error = Error::malformed("file", "it is not a CMS message, XML, a PDF or a container");
        }
        _ => {}
    }
    error
}

impl fmt::Debug for Validate<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("Validate").field("trust", self.trust)).finish_non_exhaustive()
    }
}

impl Validation {
    /// The verdict and its reasons.
    pub fn report(&self) -> &Report {
        &self.report
    }

    /// The documents that the file holds, if [`Validate::extract`] asked for them and the report's
    /// [`outcome`](Report::outcome) is passed. Of messages inside messages, it is the innermost.
    ///
    /// The document of a detached CAdES signature is never copied, so it is here only if it was
    /// [shared](Source::shared).
    pub fn contents(&self) -> &[Extracted] {
        &self.contents
    }
}

impl Extracted {
    pub(super) fn new(name: Option<String>, spool: Spool) -> Self {
        let range = 0..spool.len();
        Self::within(name, Arc::new(Mutex::new(spool)), range)
    }

    pub(super) fn within(
        name: Option<String>,
        spool: Arc<Mutex<Spool>>,
        range: Range<u64>,
    ) -> Self {
        let body = Body::Spooled(spool, range);
        Self { name, body }
    }

    pub(super) fn shared(name: Option<String>, bytes: Shared) -> Self {
        let body = Body::Shared(bytes);
        Self { name, body }
    }

    /// Its name, which may be a stranger's text: never use it as a path unchecked.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// Its length in bytes.
    pub fn size(&self) -> u64 {
        match &self.body {
            Body::Spooled(_, range) => range.end - range.start,
            Body::Shared(bytes) => bytes.as_ref().len() as u64,
        }
    }

    /// Writes all of it.
    pub fn write_to(&self, out: &mut dyn Write) -> Result<(), Failure> {
        let (spool, range) = match &self.body {
            Body::Spooled(spool, range) => (spool, range),
            Body::Shared(bytes) => return Ok(out.write_all(bytes.as_ref())?),
        };
        let mut spool = spool.lock().unwrap_or_else(PoisonError::into_inner);
        spool.seek(SeekFrom::Start(range.start))?;
        let own = &mut (&mut *spool).take(self.size());
        Ok(pass(own, Some(self.size()), &mut |piece| {
            Ok(out.write_all(piece)?)
        })
        .map(drop)?)
    }
}

impl Report {
    /// The report on a file that cannot be read: its verdict is indeterminate.
    pub fn unreadable(file: Option<&str>, why: impl fmt::Display) -> Self {
        let own = [Finding::new(Code::Unreadable).with(why)].into();
        let mut report = Self::new(Kind::Message, Vec::new(), own).finish(true);
        report.file = file.map(String::from);
        report
    }
}
