//! The outcome of a validation.

use alloc::vec::Vec;
use core::fmt;
use core::str::FromStr;

use crate::cms::Signer;
use crate::path::finding::tidy;
use crate::path::{Code, Finding, Verdict};
use crate::{Certificate, Error, Hash, Result, Time};

/// How much a signature carries with it. Each level includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Level {
    /// Plain CMS.
    Cms,
    /// CAdES-BES: the signature covers the signer's certificate.
    Bes,
    /// CAdES-T: a time-stamp over the signature.
    T,
    /// CAdES-C: references to the path and its revocation data.
    C,
    /// CAdES-X Long: the path and its revocation data themselves.
    XLong,
}

impl Level {
    /// `cms`, `bes`, `t`, `c` or `x-long`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Cms => "cms",
            Self::Bes => "bes",
            Self::T => "t",
            Self::C => "c",
            Self::XLong => "x-long",
        }
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Level {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let mut all = [Self::Cms, Self::Bes, Self::T, Self::C, Self::XLong].into_iter();
        (all.find(|level| level.name().eq_ignore_ascii_case(name))).ok_or(Error::malformed(
            "level",
            "it is none of cms, bes, t, c and x-long",
        ))
    }
}

/// What a report is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Message,
    TimeStamp,
    Certificate,
}

/// A verdict and its reasons. It displays as text for a person, and holds no document.
#[derive(Clone, Debug)]
#[must_use]
pub struct Report {
    pub(crate) kind: Kind,
    pub(crate) signers: Vec<SignerReport>,
    /// Those that are about no one signer.
    pub(crate) own: Vec<Finding>,
    verdict: Option<Verdict>,
}

impl Report {
    /// What is left when only a signature's mathematics is checked.
    pub(crate) const UNCHECKED: [Code; 4] = [
        Code::PathNotChecked,
        Code::DatesNotChecked,
        Code::UsageNotChecked,
        Code::RevocationNotChecked,
    ];

    pub(crate) fn new(kind: Kind, signers: Vec<SignerReport>, own: Vec<Finding>) -> Self {
        Self {
            kind,
            signers,
            own,
            verdict: None,
        }
    }

    pub(crate) fn finish(mut self, has_verdict: bool) -> Self {
        self.signers
            .iter_mut()
            .for_each(|signer| signer.finish(has_verdict));
        self.verdict = has_verdict.then(|| Verdict::of(self.findings()));
        self
    }

    /// The worst of the signers' verdicts. `None` if only the mathematics was checked.
    pub fn verdict(&self) -> Option<Verdict> {
        self.verdict
    }

    /// Whether the verdict is passed or, if there is none, every signature holds.
    pub fn is_valid(&self) -> bool {
        Verdict::of(self.findings()) == Verdict::Passed
    }

    /// Each signer, of whom there is at least one. A certificate or a time-stamp server counts as one.
    pub fn signers(&self) -> &[SignerReport] {
        &self.signers
    }

    /// Every reason, and everything that was not checked: each signer's, then the message's own.
    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.signers
            .iter()
            .flat_map(|signer| &signer.findings)
            .chain(&self.own)
    }
}

/// The part of a [`Report`] that is about one signer. Unless it passed, its facts are only claims.
#[derive(Clone, Debug)]
pub struct SignerReport {
    verdict: Option<Verdict>,
    pub(crate) result: Result<()>,
    pub(crate) fault: Option<&'static str>,
    pub(crate) certificate: Option<Certificate>,
    pub(crate) hash: Option<Hash>,
    pub(crate) signature_hash: Option<Hash>,
    pub(crate) as_text: bool,
    pub(crate) level: Option<Level>,
    pub(crate) signing_time: Option<Time>,
    pub(crate) time_stamp: Option<Time>,
    pub(crate) content_time_stamp: Option<Time>,
    pub(crate) validation_time: Option<Time>,
    pub(crate) path: Vec<Certificate>,
    pub(crate) findings: Vec<Finding>,
    pub(crate) countersignatures: Vec<SignerReport>,
}

impl SignerReport {
    pub(crate) fn new() -> Self {
        Self {
            verdict: None,
            result: Ok(()),
            fault: None,
            certificate: None,
            hash: None,
            signature_hash: None,
            as_text: false,
            level: None,
            signing_time: None,
            time_stamp: None,
            content_time_stamp: None,
            validation_time: None,
            path: Vec::new(),
            findings: Vec::new(),
            countersignatures: Vec::new(),
        }
    }

    pub(crate) fn unreadable(error: &Error) -> Self {
        Self {
            result: Err(error.clone()),
            findings: [Finding::unusable(error)].into(),
            ..Self::new()
        }
    }

    /// Takes in the check of the signature's mathematics.
    pub(crate) fn record(&mut self, signer: &Signer) {
        (self.result, self.fault) = (signer.result(), signer.fault());
        (self.hash, self.signature_hash) = (signer.hash(), signer.signature_hash());
        (self.certificate, self.as_text) = (signer.certificate().cloned(), signer.signed_as_text());
        self.findings.extend(match &self.result {
            Ok(()) => self.as_text.then(|| Finding::new(Code::LineEndsChanged)),
            Err(Error::InvalidSignature) => {
                Some((self.fault.iter()).fold(Finding::new(Code::SignatureInvalid), Finding::with))
            }
            Err(error) => Some(Finding::unusable(error)),
        });
    }

    fn finish(&mut self, has_verdict: bool) {
        tidy(&mut self.findings);
        self.verdict = has_verdict.then(|| Verdict::of(&self.findings));
        (self.countersignatures.iter_mut()).for_each(|counter| counter.finish(has_verdict));
    }

    /// `None` if only the mathematics was checked.
    pub fn verdict(&self) -> Option<Verdict> {
        self.verdict
    }

    /// The reasons, the weightiest first, and then what was not checked.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// The signer's certificate, if it was found.
    pub fn certificate(&self) -> Option<&Certificate> {
        self.certificate.as_ref()
    }

    /// The level that the signature's attributes claim.
    pub fn level(&self) -> Option<Level> {
        self.level
    }

    /// When the signer claims to have signed.
    pub fn signing_time(&self) -> Option<Time> {
        self.signing_time
    }

    /// The time of the earliest signature time-stamp that passes. With no verdict, it is unchecked.
    pub fn time_stamp(&self) -> Option<Time> {
        self.time_stamp
    }

    /// The time at which the path was judged: that of the time-stamp, or else the present.
    pub fn validation_time(&self) -> Option<Time> {
        self.validation_time
    }

    /// From the signer's certificate to the anchor, or that certificate alone if it has no path.
    pub fn path(&self) -> &[Certificate] {
        &self.path
    }

    /// Those who signed this signature. It passes only if they do.
    pub fn countersignatures(&self) -> &[SignerReport] {
        &self.countersignatures
    }
}
