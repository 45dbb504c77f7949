//! The job that signs.

use alloc::string::String;
use alloc::vec::Vec;
use std::io::Write;

use super::{Signer, cms};
use crate::cms::signatory::Signatory;
use crate::cms::{Text, Transport};
use crate::format::job::Job;
use crate::format::{Digests, Failure, Source};
use crate::path::{Effect, Finding, Network, Trust, rules};
use crate::standing::{Format, Level};
use crate::{Certificate, Error, Hash, Result, Time};

/// A request to sign.
///
/// ```no_run
/// use bincurve::document::{Sign, Signer, Source};
/// # fn sign(key: bincurve::SigningKey, certificate: bincurve::Certificate) -> Result<(), Box<dyn std::error::Error>> {
/// let signer = Signer::new(key, &[certificate]);
/// let mut sign = Sign::new(&signer);
/// sign.detached = true;
/// let document = Source::file(std::fs::File::open("contract.pdf")?);
/// let mut signature = Vec::new();
/// sign.run(&mut [document], None, &mut signature, std::time::SystemTime::now().try_into()?, None)?;
/// # Ok(()) }
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sign<'a> {
    /// Who signs.
    pub signer: &'a Signer,
    /// CAdES by default.
    pub format: Format,
    /// Leaves the document out. Adding to a detached signature always does.
    pub detached: bool,
    /// The kind of signature in a container: XAdES by default, or CAdES.
    pub signature: Option<Format>,
    /// Lets others add their signatures to an XML document later. With a DSTU 4145 key the default
    /// is the form of the state's examples, which allows only one.
    pub more_signers: bool,
    /// By default, DSTU 4145 takes Kupyna-256 if the signer's certificate was signed with Kupyna and
    /// otherwise GOST 34.311, and ECDSA the SHA-2 that is as strong as the curve. A digest
    /// that states its hash is signed with that.
    pub hash: Option<Hash>,
    /// Signs with a certificate that is out of its dates, though that can never pass.
    pub allow_expired: bool,
    /// By default BES, or T if there is a `tsa`.
    pub level: Option<Level>,
    /// The address of a time-stamp server, or `auto` for the one in the signer's certificate.
    pub tsa: Option<&'a str>,
    /// Whether a time-stamp over the content is signed too. With a `tsa` that is the default for
    /// CAdES with DSTU 4145, since Ukrainian software knows no T or X Long without one.
    pub content_time_stamp: Option<bool>,
    /// From X Long on, the new signature must pass with these anchors. Below that it may have none,
    /// and the signer's issuers among its certificates go into the file.
    pub trust: Option<&'a Trust>,
    /// Fetches the revocation data and issuers that `trust` lacks.
    pub online: bool,
    /// The present for that validation, if it is not the time of signing.
    pub at: Option<Time>,
    /// Writes CAdES as PEM.
    pub pem: bool,
    /// Why a PDF is signed.
    pub reason: Option<String>,
    /// Where a PDF is signed.
    pub location: Option<String>,
    /// Puts CAdES in the tax service's wrapper. One that is added to keeps its wrapper and
    /// its fields in any case.
    pub transport: Option<Transport>,
}

/// What came of signing or extending.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Signed {
    /// What was written.
    pub format: Format,
    /// The level that was reached.
    pub level: Level,
    /// The certificate in whose name the new signature is. Extending makes none.
    pub certificate: Option<Certificate>,
    /// Warnings, and what could not be checked. Show them to the user.
    pub findings: Vec<Finding>,
}

impl Signed {
    pub(super) fn of(format: Format, mut job: Job) -> Self {
        crate::path::finding::tidy(&mut job.findings);
        Self {
            format,
            level: job.level,
            certificate: None,
            findings: job.findings,
        }
    }

    fn by(mut self, signatory: Signatory) -> Self {
        self.certificate = Some(signatory.certificate);
        self
    }
}

/// Refuses a level that cannot be written, or not with this trust.
pub(super) fn check_level(level: Level, trust: &Trust) -> Result<()> {
    match level {
        Level::Cms | Level::C => Err(Error::option(
            "the levels that are written are bes, t, x-long and archive",
        )),
        Level::XLong | Level::Archive if !trust.has_anchors() => Err(Error::option(
            "the levels x-long and archive need trust anchors",
        )),
        Level::Bes | Level::T if trust.has_anchors() => Err(Error::option(
            "trust anchors are for the levels x-long and archive",
        )),
        _ => Ok(()),
    }
}

impl<'a> Sign<'a> {
    /// With every default.
    pub fn new(signer: &'a Signer) -> Self {
        Self {
            signer,
            format: Format::Cades,
            detached: false,
            signature: None,
            more_signers: false,
            hash: None,
            allow_expired: false,
            level: None,
            tsa: None,
            content_time_stamp: None,
            trust: None,
            online: false,
            at: None,
            pem: false,
            reason: None,
            location: None,
            transport: None,
        }
    }

    /// Signs `documents` at the time `now`, in constant memory. Only a container takes several.
    ///
    /// With `add_to`, the signer joins those of that file. If it holds its documents, none need be
    /// given. A `tsa` and `online` need the `network`. Nothing is written until every request has
    /// been answered, and there is never a lower level in silence.
    pub fn run(
        &self,
        documents: &mut [Source],
        add_to: Option<Source>,
        out: &mut dyn Write,
        now: Time,
        network: Option<&mut Network>,
    ) -> Result<Signed, Failure> {
        let nobody = Trust::new();
        let hash = self
            .hash
            .or(documents.first().and_then(Source::stated_hash));
        let (signatory, mut job) = self.start(self.trust.unwrap_or(&nobody), hash, now, network)?;
        // A container's are tried as they are packed, so that only one need be open.
        if !matches!(self.format, Format::AsicS | Format::AsicE) {
            documents
                .iter_mut()
                .try_for_each(Source::refuse_empty_stream)?;
        }
        if self.format != Format::Cades && (self.pem || self.transport.is_some()) {
            return Err(Error::option("PEM and the transport wrapper are for CAdES").into());
        }
        match self.format {
            Format::Cades => cms::sign(self, &signatory, documents, add_to, out, &mut job)?,
            #[cfg(feature = "pades")]
            Format::Pades => super::pdf::sign(self, &signatory, documents, add_to, out, &mut job)?,
            #[cfg(feature = "xades")]
            Format::Xades => super::xml::sign(self, &signatory, documents, add_to, out, &mut job)?,
            #[cfg(feature = "asic")]
            Format::AsicS | Format::AsicE => {
                let kind =
                    super::xml::sign_container(self, &signatory, documents, add_to, out, &mut job)?;
                return Ok(Signed::of(kind, job).by(signatory));
            }
            #[allow(unreachable_patterns, reason = "a build may leave formats out")]
            _ => return Err(super::NOT_BUILT.into()),
        }
        Ok(Signed::of(self.format, job).by(signatory))
    }

    /// What takes the document of a detached CAdES signature in pieces, before [`run`](Self::run).
    pub fn digests(&self, add_to: Option<Source>, now: Time) -> Result<Digests, Failure> {
        let nobody = Trust::new();
        let (signatory, job) = self.start(self.trust.unwrap_or(&nobody), self.hash, now, None)?;
        let mut hashes = crate::format::cades::signer_hashes(&signatory, &job);
        let Some(mut earlier) = add_to else {
            return Ok(Digests::new(&hashes, Text::No));
        };
        hashes.extend(cms::hashes_of(&mut earlier)?);
        Ok(Digests::new(&hashes, Text::Perhaps))
    }

    /// Settles every default, and refuses choices that do not go together.
    fn start<'j, 'n>(
        &'j self,
        trust: &'j Trust,
        hash: Option<Hash>,
        now: Time,
        network: Option<&'j mut Network<'n>>,
    ) -> Result<(Signatory, Job<'j, 'n>), Failure> {
        let has_tsa = self.tsa.is_some();
        let level = self
            .level
            .unwrap_or(if has_tsa { Level::T } else { Level::Bes });
        check_level(level, trust)?;
        let wants_content_stamp = self.content_time_stamp == Some(true);
        for (is_wrong, reason) in [
            (
                level > Level::Bes && !has_tsa,
                "this level needs a time-stamp server (tsa)",
            ),
            (
                wants_content_stamp && !has_tsa,
                "a content time-stamp needs a time-stamp server (tsa)",
            ),
            (
                level == Level::Bes && has_tsa && !wants_content_stamp,
                "the level bes has no time-stamp",
            ),
            (
                self.format != Format::Pades && (self.reason.is_some() || self.location.is_some()),
                "a reason and a location are for PDFs",
            ),
            (
                self.signature.is_some() && !matches!(self.format, Format::AsicS | Format::AsicE),
                "a kind of signature is chosen for containers",
            ),
            (
                self.pem && self.transport.is_some(),
                "a message in the transport wrapper cannot be PEM",
            ),
        ] {
            if is_wrong {
                return Err(Error::option(reason).into());
            }
        }

        // From X Long on, the chain is what validation finds.
        let issuers = match level < Level::XLong {
            true => trust.pool.certificates(),
            false => &[],
        };
        let signatory = self.signer.signatory(hash, issuers, now)?;
        let dates = rules::dates(&signatory.certificate, now);
        if let Some(dates) = dates.clone().filter(|_| !self.allow_expired) {
            // Nothing was found to be forged: the certificate only cannot be used.
            return Err(dates.having(Effect::Indeterminate).into());
        }
        let warnings = dates.into_iter().chain(trust.weak_hash(signatory.hash()));
        let is_usual = has_tsa && self.format == Format::Cades && signatory.algorithm.is_dstu();
        let job = Job {
            level,
            content_time_stamp: self.content_time_stamp.unwrap_or(is_usual),
            tsa: self.tsa,
            trust,
            online: self.online,
            now,
            at: self.at,
            network,
            certificates: [signatory.certificate.clone()].into(),
            findings: warnings.map(|each| each.having(Effect::Note)).collect(),
        };
        Ok((signatory, job))
    }
}
