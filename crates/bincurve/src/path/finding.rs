//! Findings, and the verdict that follows from them.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use super::network::without_credentials;
use super::{Cause, Code, Effect};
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
    /// A key that signed a CRL in its CA's place.
    CrlIssuer,
}

impl Role {
    /// `time-stamp`, `content-time-stamp`, `archive-time-stamp`,
    /// `countersignature`, `ocsp-responder` or `crl-issuer`.
    pub fn name(self) -> &'static str {
        match self {
            Self::TimeStamp => "time-stamp",
            Self::ContentTimeStamp => "content-time-stamp",
            Self::ArchiveTimeStamp => "archive-time-stamp",
            Self::Countersignature => "countersignature",
            Self::OcspResponder => "ocsp-responder",
            Self::CrlIssuer => "crl-issuer",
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
    cause: Option<Cause>,
    lead: Option<Box<Lead>>,
}

/// What is lacking, and where it may be had.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
struct Lead {
    missing: Option<String>,
    issuer: Option<String>,
    serial_number: Option<String>,
    key_identifier: Option<String>,
    address: Option<String>,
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

    /// Which of several things its code means here.
    pub fn cause(&self) -> Option<Cause> {
        self.cause
    }

    /// The name in a certificate that is missing, if the document tells it.
    pub fn missing(&self) -> Option<&str> {
        self.lead.as_ref()?.missing.as_deref()
    }

    /// The CA that issued the certificate which is missing, or which lacks revocation data.
    pub fn issuer(&self) -> Option<&str> {
        self.lead.as_ref()?.issuer.as_deref()
    }

    /// The serial number of that certificate, in hex.
    pub fn serial_number(&self) -> Option<&str> {
        self.lead.as_ref()?.serial_number.as_deref()
    }

    /// In hex, the identifier of the key whose certificate or whose CRL is missing.
    pub fn key_identifier(&self) -> Option<&str> {
        self.lead.as_ref()?.key_identifier.as_deref()
    }

    /// Where a certificate says that what is missing may be had, or the server that failed. It is a
    /// stranger's text, and has no password.
    pub fn address(&self) -> Option<&str> {
        self.lead.as_ref()?.address.as_deref()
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
            cause: None,
            lead: None,
        }
    }

    pub(crate) fn about(code: Code, certificate: &Certificate) -> Self {
        Self::new(code).subject_is(certificate.subject())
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

    pub(crate) fn because(mut self, cause: Cause) -> Self {
        (self.cause, self.detail) = (Some(cause), Some(cause.text().into()));
        self
    }

    /// With the cause and the detail of another finding.
    pub(crate) fn explained_by(mut self, other: &Self) -> Self {
        (self.cause, self.detail) = (other.cause, other.detail.clone());
        self
    }

    pub(crate) fn missing_is(mut self, name: impl fmt::Display) -> Self {
        self.lead.get_or_insert_default().missing = Some(quote(name));
        self
    }

    pub(crate) fn issuer_is(mut self, name: impl fmt::Display) -> Self {
        self.lead.get_or_insert_default().issuer = Some(quote(name));
        self
    }

    pub(crate) fn serial_number_is(mut self, number: &[u8]) -> Self {
        self.lead.get_or_insert_default().serial_number = Some(quote(Hex(number)));
        self
    }

    pub(crate) fn key_identifier_is(mut self, identifier: Option<&[u8]>) -> Self {
        self.lead.get_or_insert_default().key_identifier = identifier.map(Hex).map(quote);
        self
    }

    pub(crate) fn address_is(mut self, url: Option<&str>) -> Self {
        self.lead.get_or_insert_default().address = url.map(without_credentials).map(quote);
        self
    }

    /// About a certificate that lacks revocation data: whose that must be, and where it is.
    pub(crate) fn lacking(code: Code, certificate: &Certificate) -> Self {
        (Self::about(code, certificate).issuer_is(certificate.issuer()))
            .serial_number_is(certificate.serial_number())
            .key_identifier_is(certificate.authority_key_identifier())
            .address_is(super::online::revocation_address(certificate))
    }

    pub(crate) fn having(mut self, effect: Effect) -> Self {
        self.effect = effect;
        self
    }

    pub(crate) fn within(mut self, role: Role) -> Self {
        // A responder's certificate is no less a responder's for serving a time-stamp's path.
        self.role = (self
            .role
            .filter(|own| matches!(own, Role::OcspResponder | Role::CrlIssuer)))
        .or(Some(role));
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
            Some(Role::CrlIssuer) => "CRL issuer: ",
        })?;
        f.write_str(self.code.text())?;
        if let Some(time) = self.time {
            let is_of_data = self.code == Code::DataUnusable;
            write!(f, "{} {time}", if is_of_data { ", dated" } else { " at" })?;
        }
        if let Some(detail) = &self.detail {
            write!(f, ": {detail}")?;
        }
        if let Some(subject) = &self.subject {
            write!(f, " ({subject})")?;
        }
        let address = self.address().filter(|_| self.address() != self.subject());
        let mut separator = "; ";
        for (label, quote, value) in [
            ("missing is", "\"", self.missing()),
            ("issued by", "\"", self.issuer()),
            ("serial number", "", self.serial_number()),
            ("key identifier", "", self.key_identifier()),
            ("see", "", address),
        ] {
            if let Some(value) = value {
                write!(f, "{separator}{label} {quote}{value}{quote}")?;
                separator = ", ";
            }
        }
        Ok(())
    }
}

struct Hex<'a>(&'a [u8]);

impl fmt::Display for Hex<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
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
    let mut seen = std::collections::HashSet::with_capacity(findings.len());
    let mut is_new = Vec::from_iter(findings.iter().map(|each| seen.insert(each))).into_iter();
    findings.retain(|_| is_new.next() == Some(true));
    findings.sort_by_key(|finding| finding.effect as u8);
}
