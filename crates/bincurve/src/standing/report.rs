//! The outcome of a validation.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use core::str::FromStr;

use crate::path::finding::tidy;
use crate::path::{Code, Finding, Verdict};
use crate::x509::proof::Checked;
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
    /// A time-stamp over all of that, which can be renewed. It is ETSI's LTA.
    Archive,
}

impl Level {
    /// `cms`, `bes`, `t`, `c`, `x-long` or `archive`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Cms => "cms",
            Self::Bes => "bes",
            Self::T => "t",
            Self::C => "c",
            Self::XLong => "x-long",
            Self::Archive => "archive",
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
        let mut all = [
            Self::Cms,
            Self::Bes,
            Self::T,
            Self::C,
            Self::XLong,
            Self::Archive,
        ]
        .into_iter();
        (all.find(|level| level.name().eq_ignore_ascii_case(name))).ok_or(Error::malformed(
            "level",
            "it is none of cms, bes, t, c, x-long and archive",
        ))
    }
}

/// A format of signed documents.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// A CMS message.
    Cades,
    /// Signatures in XML.
    Xades,
    /// Signatures in a PDF.
    Pades,
    /// A container of one file.
    AsicS,
    /// A container of any number of files.
    AsicE,
}

impl Format {
    /// `cades`, `xades`, `pades`, `asic-s` or `asic-e`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Cades => "cades",
            Self::Xades => "xades",
            Self::Pades => "pades",
            Self::AsicS => "asic-s",
            Self::AsicE => "asic-e",
        }
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let all = [
            Self::Cades,
            Self::Xades,
            Self::Pades,
            Self::AsicS,
            Self::AsicE,
        ];
        let unknown = Error::option("the format is none of cades, xades, pades, asic-s and asic-e");
        (all.into_iter()
            .find(|format| format.name().eq_ignore_ascii_case(name)))
        .ok_or(unknown)
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Something that was signed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Document {
    /// Its name, which may be a stranger's text, and which no signature need cover.
    pub name: Option<String>,
    /// Its length in bytes, if it was at hand.
    pub size: Option<u64>,
    /// The numbers of those who signed it, from 1.
    pub signers: Vec<usize>,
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
    pub(crate) file: Option<String>,
    pub(crate) format: Option<Format>,
    pub(crate) documents: Vec<Document>,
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
            file: None,
            format: None,
            documents: Vec::new(),
            signers,
            own,
            verdict: None,
        }
    }

    pub(crate) fn finish(mut self, has_verdict: bool) -> Self {
        self.signers
            .iter_mut()
            .for_each(|signer| signer.finish(has_verdict));
        if self.signers.is_empty() && self.outcome() == Verdict::Passed {
            self.own.push(Finding::new(Code::NoSigner));
        }
        self.verdict = has_verdict.then_some(Verdict::Passed);
        self.add([]);
        self
    }

    /// Adds findings that are about no one signer.
    pub(crate) fn add(&mut self, findings: impl IntoIterator<Item = Finding>) {
        self.own.extend(findings);
        tidy(&mut self.own);
        self.verdict = self.verdict.map(|_| self.outcome());
    }

    /// Fails unless each of these is a signer's certificate.
    pub(crate) fn demand(&mut self, required: &[Certificate]) {
        let signed = |wanted| {
            self.signers
                .iter()
                .any(|each| each.certificate() == Some(wanted))
        };
        let absent = required.iter().filter(|each| !signed(each));
        let absent = absent.map(|each| Finding::about(Code::RequiredSignerAbsent, each));
        self.add(Vec::from_iter(absent));
    }

    /// The name that the file was given under.
    pub fn file(&self) -> Option<&str> {
        self.file.as_deref()
    }

    /// `None` for a certificate, and for a file that cannot be read.
    pub fn format(&self) -> Option<Format> {
        self.format
    }

    /// What was signed, and by whom.
    pub fn documents(&self) -> &[Document] {
        &self.documents
    }

    /// The worst of the signers' verdicts. `None` if only the mathematics was checked.
    pub fn verdict(&self) -> Option<Verdict> {
        self.verdict
    }

    /// Whether the verdict is passed. With no verdict it is false, whatever the signatures.
    pub fn is_valid(&self) -> bool {
        self.verdict == Some(Verdict::Passed)
    }

    /// What the checks that were asked for come to: the verdict or, if there is none, whether every
    /// signature holds and each signer that was demanded is there.
    pub fn outcome(&self) -> Verdict {
        Verdict::of(self.findings())
    }

    /// Each signer. A certificate or a time-stamp server counts as one.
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
    pub(crate) level: Option<Level>,
    pub(crate) signing_time: Option<Time>,
    pub(crate) time_stamp: Option<Time>,
    pub(crate) content_time_stamp: Option<Time>,
    pub(crate) archive_time_stamp: Option<Time>,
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
            level: None,
            signing_time: None,
            time_stamp: None,
            content_time_stamp: None,
            archive_time_stamp: None,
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
    pub(crate) fn record(&mut self, checked: Checked, certificate: Option<&Certificate>) {
        (self.result, self.fault) = (checked.result, checked.fault);
        (self.hash, self.signature_hash) = (checked.hash, checked.signature_hash);
        self.certificate = certificate.cloned();
        let as_text = match self.result {
            Ok(()) => Code::LineEndsChanged,
            Err(_) => Code::MatchesAsText,
        };
        (self.findings).extend(checked.as_text.then(|| Finding::new(as_text)));
        self.findings.extend(match &self.result {
            Ok(()) => None,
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

    /// Why the signature itself does not hold, or could not be checked.
    pub fn error(&self) -> Option<&Error> {
        self.result.as_ref().err()
    }

    /// The hash of the content, if it is a known one.
    pub fn hash(&self) -> Option<Hash> {
        self.hash
    }

    /// The hash under the signature itself. A DSTU 4145 signer may use one for the content and
    /// another for the signed attributes, and the message is then as weak as the weaker.
    pub fn signature_hash(&self) -> Option<Hash> {
        self.signature_hash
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

    /// The time of the earliest archive time-stamp that passes. With no verdict, it is unchecked.
    pub fn archive_time_stamp(&self) -> Option<Time> {
        self.archive_time_stamp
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
