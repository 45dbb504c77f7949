//! The job that raises signatures to a higher level.

use alloc::vec::Vec;
use std::io::Write;

use super::sign::check_level;
use super::{Signed, cms, format_of};
use crate::cms::Text;
use crate::format::job::Job;
use crate::format::{Digests, Failure, Source};
use crate::path::{Network, Trust};
use crate::standing::{Format, Level};
use crate::{Error, Time};

/// A request to raise every signature in a file, which takes no key and touches nothing that is
/// signed. A signature that has the level already stays as it is, but at the level archive, where
/// each gets one more archive time-stamp.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Extend<'a> {
    /// T, X Long or archive.
    pub level: Level,
    /// The address of a time-stamp server, or `auto` for the one in each signer's certificate.
    pub tsa: Option<&'a str>,
    /// From X Long on, each signature must pass with these anchors. At T it may have none.
    pub trust: Option<&'a Trust>,
    /// Fetches the revocation data and issuers that `trust` lacks.
    pub online: bool,
    /// The present for that validation, if it is not the clock's time.
    pub at: Option<Time>,
    /// Accepts a CAdES signature over the document with CRLF for each bare LF.
    pub text: bool,
    /// Writes CAdES as PEM. Otherwise it is DER, in the tax service's wrapper if it came in one.
    pub pem: bool,
}

impl Extend<'_> {
    /// With every default.
    pub fn new(level: Level) -> Self {
        Self {
            level,
            tsa: None,
            trust: None,
            online: false,
            at: None,
            text: false,
            pem: false,
        }
    }

    /// Writes `file` with its signatures raised, in constant memory. A detached signature needs its
    /// `content` for the level archive. Nothing is written unless every signature reaches the level.
    pub fn run(
        &self,
        mut file: Source,
        content: Option<Source>,
        out: &mut dyn Write,
        now: Time,
        network: Option<&mut Network>,
    ) -> Result<Signed, Failure> {
        let nobody = Trust::new();
        let trust = self.trust.unwrap_or(&nobody);
        if self.level < Level::T {
            return Err(Error::option("a signature is extended to t, x-long or archive").into());
        }
        check_level(self.level, trust)?;
        let mut job = Job {
            level: self.level,
            content_time_stamp: false,
            tsa: self.tsa,
            trust,
            online: self.online,
            now,
            at: self.at,
            network,
            certificates: Vec::new(),
            findings: Vec::new(),
        };
        let format = format_of(&mut file)?;
        if format != Format::Cades && (self.pem || self.text) {
            return Err(Error::option("PEM and changed line ends are for CAdES").into());
        }
        match format {
            Format::Cades => cms::extend(self, file, content, out, &mut job)?,
            #[cfg(feature = "pades")]
            Format::Pades => super::pdf::extend(file, content, out, &mut job)?,
            #[cfg(feature = "xades")]
            Format::Xades => super::xml::extend(file, content, out, &mut job)?,
            #[cfg(feature = "asic")]
            Format::AsicE => {
                let kind = super::xml::extend_container(file, content, out, &mut job)?;
                return Ok(Signed::of(kind, job));
            }
            #[allow(unreachable_patterns, reason = "a build may leave formats out")]
            _ => return Err(super::NOT_BUILT.into()),
        }
        Ok(Signed::of(format, job))
    }

    /// What takes the document of a detached CAdES signature in pieces, before [`run`](Self::run).
    pub fn digests(&self, mut file: Source) -> Result<Digests, Failure> {
        Ok(Digests::new(&cms::hashes_of(&mut file)?, Text::Perhaps))
    }
}
