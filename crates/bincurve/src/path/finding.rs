//! Findings, and the verdict that follows from them.

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

use super::{Code, Effect};
use crate::asn1::string::escape;
use crate::{Certificate, Error, Time};

/// The characters of a name or a detail that a finding keeps. Many findings may quote one name.
const MAX_QUOTE: usize = 400;

/// The outcome of a validation, from best to worst. The names are those of ETSI EN 319 102-1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Verdict {
    /// Every signature, path, date, key usage, revocation status and time-stamp holds.
    Passed,
    /// Nothing failed, but something could not be checked, or is weak.
    Indeterminate,
    /// Something was checked, and is wrong.
    Failed,
}

impl Verdict {
    /// `passed`, `indeterminate` or `failed`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Indeterminate => "indeterminate",
            Self::Failed => "failed",
        }
    }

    /// The one place where findings become a verdict.
    pub(crate) fn of<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> Self {
        let verdicts = findings.into_iter().map(|finding| match finding.effect {
            Effect::Failed => Self::Failed,
            Effect::Indeterminate => Self::Indeterminate,
            Effect::Note | Effect::NotChecked => Self::Passed,
        });
        verdicts.max().unwrap_or(Self::Passed)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The part of a signature that a finding is about, if it is not the signer's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Role {
    /// A time-stamp over the signature.
    TimeStamp,
    /// A time-stamp over the content.
    ContentTimeStamp,
    /// A time-stamp over the content, the signature and its evidence.
    ArchiveTimeStamp,
    /// A signature over the signature.
    Countersignature,
    /// The server that signed an OCSP answer.
    OcspResponder,
}

impl Role {
    /// `time-stamp`, `content-time-stamp`, `archive-time-stamp`,
    /// `countersignature` or `ocsp-responder`.
    pub fn name(self) -> &'static str {
        match self {
            Self::TimeStamp => "time-stamp",
            Self::ContentTimeStamp => "content-time-stamp",
            Self::ArchiveTimeStamp => "archive-time-stamp",
            Self::Countersignature => "countersignature",
            Self::OcspResponder => "ocsp-responder",
        }
    }
}

/// One reason for a verdict, or one thing that was not checked. It displays in English.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Finding {
    code: Code,
    effect: Effect,
    role: Option<Role>,
    subject: Option<String>,
    time: Option<Time>,
    detail: Option<String>,
}

impl Finding {
    /// The cause.
    pub fn code(&self) -> Code {
        self.code
    }

    /// What it does to the verdict.
    pub fn effect(&self) -> Effect {
        self.effect
    }

    /// The part of the signature that it is about.
    pub fn role(&self) -> Option<Role> {
        self.role
    }

    /// The name in the certificate that it is about, or the address of the server.
    pub fn subject(&self) -> Option<&str> {
        self.subject.as_deref()
    }

    /// When the certificate expired or was revoked, or the like.
    pub fn time(&self) -> Option<Time> {
        self.time
    }

    /// An OID, a name, or more about the cause in English.
    pub fn detail(&self) -> Option<&str> {
        self.detail.as_deref()
    }

    /// What would settle the matter, in English, if it stands in the way of a pass.
    pub fn remedy(&self) -> Option<&'static str> {
        self.code
            .remedy()
            .filter(|_| self.effect == Effect::Indeterminate)
    }

    pub(crate) fn new(code: Code) -> Self {
        Self {
            code,
            effect: code.effect(),
            role: None,
            subject: None,
            time: None,
            detail: None,
        }
    }

    pub(crate) fn about(code: Code, certificate: &Certificate) -> Self {
        Self::new(code).subject_is(certificate.subject_name())
    }

    /// For an input that cannot be used.
    pub(crate) fn unusable(error: &Error) -> Self {
        let code = match error {
            Error::CertificateRequired => return Self::new(Code::CertificateMissing),
            Error::CustomCurve => return Self::new(Code::CustomCurve),
            Error::Unsupported { .. }
            | Error::UnknownOid { .. }
            | Error::CurveNotBuilt { .. }
            | Error::LimitExceeded { .. } => Code::Unsupported,
            _ => Code::Malformed,
        };
        Self::new(code).with(error)
    }

    pub(crate) fn subject_is(mut self, subject: impl fmt::Display) -> Self {
        self.subject = Some(quote(subject));
        self
    }

    pub(crate) fn at(mut self, time: Time) -> Self {
        self.time = Some(time);
        self
    }

    pub(crate) fn with(mut self, detail: impl fmt::Display) -> Self {
        self.detail = Some(quote(detail));
        self
    }

    pub(crate) fn having(mut self, effect: Effect) -> Self {
        self.effect = effect;
        self
    }

    pub(crate) fn within(mut self, role: Role) -> Self {
        // A responder's certificate is no less a responder's for serving a time-stamp's path.
        self.role = (self.role.filter(|own| *own == Role::OcspResponder)).or(Some(role));
        self
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.role {
            None => "",
            Some(Role::TimeStamp) => "time-stamp: ",
            Some(Role::ContentTimeStamp) => "content time-stamp: ",
            Some(Role::ArchiveTimeStamp) => "archive time-stamp: ",
            Some(Role::Countersignature) => "countersignature: ",
            Some(Role::OcspResponder) => "OCSP responder: ",
        })?;
        f.write_str(self.code.text())?;
        if let Some(time) = self.time {
            write!(f, " at {time}")?;
        }
        if let Some(detail) = &self.detail {
            write!(f, ": {detail}")?;
        }
        match &self.subject {
            Some(subject) => write!(f, " ({subject})"),
            None => Ok(()),
        }
    }
}

/// Text from a file or a server, made short and safe for a terminal.
pub(crate) fn quote(text: impl fmt::Display) -> String {
    /// Refuses what does not fit, which ends the formatting.
    struct Clipped(String, usize);

    impl fmt::Write for Clipped {
        fn write_str(&mut self, piece: &str) -> fmt::Result {
            // No piece has more characters than bytes.
            let cut = (piece.len() > self.1).then(|| piece.char_indices().nth(self.1));
            let kept = cut.flatten().map_or(piece, |(end, _)| &piece[..end]);
            self.0.push_str(kept);
            self.1 -= kept.chars().count();
            (kept.len() == piece.len()).then_some(()).ok_or(fmt::Error)
        }
    }

    let mut clipped = Clipped(String::new(), MAX_QUOTE);
    if fmt::write(&mut clipped, format_args!("{text}")).is_err() {
        clipped.0.push('…');
    }
    escape(&clipped.0)
}

/// Drops repeats, and puts the weightiest first.
pub(crate) fn tidy(findings: &mut Vec<Finding>) {
    let mut seen = alloc::collections::BTreeSet::new();
    findings.retain(|finding| seen.insert((finding.effect as u8, finding.to_string())));
    findings.sort_by_key(|finding| finding.effect as u8);
}
