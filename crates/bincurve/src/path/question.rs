//! Was this certificate good at this time? What is asked, and what may come of it.

use alloc::vec::Vec;

use super::search::Path;
use super::{Cause, Code, Effect, Finding, OcspResponse, Role, SKEW, Verdict};
use crate::x509::{Crl, Reason};
use crate::{Certificate, Time};

/// A time of validation.
#[derive(Clone, Copy)]
pub(crate) struct Moment {
    pub time: Time,
    /// A revocation counts if it is dated no later than this.
    pub limit: Time,
    /// Whether it is the present, and not a time that a time-stamp proves.
    pub is_present: bool,
}

impl Moment {
    pub fn present(time: Time) -> Self {
        Self {
            is_present: true,
            ..Self::proven(time, 0)
        }
    }

    /// The time of a token that may be wrong by `accuracy` seconds.
    pub fn proven(time: Time, accuracy: i64) -> Self {
        Self {
            time,
            limit: time.plus_seconds(accuracy.max(SKEW)),
            is_present: false,
        }
    }

    /// Whether something dated `time` clearly came afterwards.
    pub(super) fn precedes(self, time: Time) -> bool {
        time > if self.is_present {
            self.limit
        } else {
            self.time
        }
    }
}

/// Whose certificate is asked about.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Subject {
    /// A signer's own, or one that is checked alone.
    Signer,
    /// A CA's above that, or one that signs its lists.
    Authority,
    /// A time-stamp server's, or a CA's above it.
    Clock,
    /// The same, after the token's time: one that closed in good order keeps its tokens.
    ClockSince,
    /// The status of a responder's own responder is not asked, which ends the recursion.
    Responder,
}

#[derive(Clone, Copy)]
pub(super) struct Question<'a> {
    pub certificate: &'a Certificate,
    /// From its issuer up to the anchor.
    pub above: &'a [Certificate],
    /// The last second at which all of those were good.
    pub issuer_until: Time,
    pub moment: Moment,
    pub subject: Subject,
}

impl<'a> Question<'a> {
    pub fn issuer(&self) -> &'a Certificate {
        &self.above[0]
    }

    pub fn finding(&self, code: Code) -> Finding {
        Finding::about(code, self.certificate)
    }

    pub fn unusable(&self, cause: Cause) -> Finding {
        self.finding(Code::DataUnusable).because(cause)
    }

    /// Whether data of this date is as good as any later, about the time of validation.
    pub fn is_fresh(&self, this_update: Time) -> bool {
        this_update >= self.moment.time.plus_seconds(-SKEW)
    }

    /// Whether a lack of revocation data stops a pass.
    pub fn needs_answer(&self) -> bool {
        matches!(self.subject, Subject::Signer | Subject::Authority)
    }

    /// Whether the certificate was given up with its key still safe. For a time-stamp server an
    /// explicit "unspecified" says so too (RFC 3161, section 4).
    pub fn is_orderly(&self, revoked: &Revoked) -> bool {
        use Reason::{AffiliationChanged, CessationOfOperation, Superseded, Unspecified};
        match revoked.reason {
            Some(AffiliationChanged | CessationOfOperation | Superseded) => true,
            Some(Unspecified) => self.subject == Subject::ClockSince && !self.certificate.is_ca(),
            _ => false,
        }
    }
}

/// The dates of a CRL or of an OCSP answer.
#[derive(Clone, Copy)]
pub(super) struct Dates {
    pub issued: Time,
    pub this_update: Time,
    pub next_update: Option<Time>,
    pub keeps_expired_since: Option<Time>,
}

/// What shows a certificate to be good.
#[derive(Clone)]
pub(crate) enum Evidence {
    /// Complete lists that cover every reason, each maybe followed by its delta.
    Lists(Vec<Crl>),
    /// A response, and the certificate that signed it.
    Answer(OcspResponse, Certificate),
}

/// A "revoked".
#[derive(Clone, Copy)]
pub(crate) struct Revoked {
    pub since: Time,
    pub reason: Option<Reason>,
    /// Whether a server has just said so.
    pub is_fetched: bool,
}

impl Revoked {
    pub(super) fn is_hold(&self) -> bool {
        self.reason == Some(Reason::Hold)
    }

    pub(super) fn finding(self, question: &Question) -> Finding {
        let finding = match self.reason {
            Some(Reason::Hold) => question.finding(Code::OnHold),
            Some(reason) => question.finding(Code::Revoked).with(reason.name()),
            None => question.finding(Code::Revoked),
        };
        finding.at(self.since)
    }
}

/// What is known for and against the one who signed a list or an answer, and might.
#[derive(Default)]
pub(super) struct Authority {
    pub findings: Vec<Finding>,
    /// The path of each key that signed a list in the CA's place.
    pub listers: Vec<Path>,
}

impl Authority {
    pub fn holds(&self) -> bool {
        Verdict::of(&self.findings) == Verdict::Passed
    }

    /// Why even its "revoked" cannot be relied on. A weak signature, or a signer whose own status
    /// is unknown, may hide a revocation, but hardly invents one.
    pub fn obstacle(&self) -> Option<&Finding> {
        self.findings.iter().find(|each| {
            Verdict::of([*each]) != Verdict::Passed
                && !matches!(each.code(), Code::Weak | Code::NoRevocationData)
                && each.cause() != Some(Cause::OwnWord)
        })
    }

    /// Why its "good" cannot be relied on.
    pub fn obstacles(mut self) -> Vec<Finding> {
        (self.findings).retain(|each| Verdict::of([each]) != Verdict::Passed);
        self.findings
    }

    pub fn within(mut self, role: Role) -> Self {
        self.findings = (self.findings.into_iter().map(|each| each.within(role))).collect();
        self
    }
}

/// A "good" that counts.
pub(super) struct Good {
    pub evidence: Evidence,
    pub authority: Authority,
    /// The date of its oldest word.
    pub this_update: Time,
    /// A complete list that is relied on without the delta that it is said to have.
    pub lacks_delta: Option<Crl>,
}

#[derive(Default)]
pub(super) struct Status {
    /// Dated by the time of validation. It wins over `good`.
    pub revoked: Option<Revoked>,
    /// The same, where [`Subject::ClockSince`] excuses it.
    pub retired: Option<Revoked>,
    /// The earliest that is dated after it.
    pub later: Option<Revoked>,
    /// The earliest of those that is not orderly.
    pub lost_later: Option<Revoked>,
    pub good: Option<Good>,
    /// Reasons not to pass even with `good`.
    pub doubts: Vec<Finding>,
    /// Why other data did not count.
    pub set_aside: Vec<Finding>,
    /// Servers that failed.
    pub failures: Vec<Finding>,
}

impl Status {
    /// The findings on every revocation that is known or in doubt.
    pub fn take_revocations(&mut self, question: &Question) -> Vec<Finding> {
        if let Some(revoked) = self.revoked {
            return [revoked.finding(question)].into();
        }
        let notes = [
            (Code::RevokedLater, self.later),
            (Code::ServerRetired, self.retired),
        ];
        let notes = (notes.into_iter())
            .filter_map(|(code, revoked)| Some(question.finding(code).at(revoked?.since)));
        let doubts = self.doubts.drain(..).map(|doubt| match doubt.code() {
            Code::DeltaUnavailable if !question.needs_answer() => doubt.having(Effect::NotChecked),
            _ => doubt,
        });
        notes.chain(doubts).collect()
    }
}
