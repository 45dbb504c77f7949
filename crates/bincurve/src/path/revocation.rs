//! The status of one certificate, from everything that CRLs and OCSP answers say of it.

use alloc::vec::Vec;

use super::run::Run;
use super::{Code, Effect, Finding, OcspResponse, SKEW, Verdict};
use crate::x509::{Crl, Reason};
use crate::{Certificate, Time};

/// Was this certificate good at this time? Its issuer has been traced to an anchor.
pub(crate) struct Question<'a> {
    pub certificate: &'a Certificate,
    pub issuer: &'a Certificate,
    pub time: Time,
    /// The status of a responder's own responder is not asked, which ends the recursion.
    pub is_responder: bool,
}

impl Question<'_> {
    pub fn finding(&self, code: Code) -> Finding {
        Finding::about(code, self.certificate)
    }

    /// Why a "good" with these dates does not count, if it does not.
    pub fn objection(&self, dates: &Dates) -> Option<Finding> {
        let is_current = dates.this_update >= self.time.plus_seconds(-SKEW)
            || dates.next_update.is_some_and(|next| self.time < next);
        if !is_current {
            return Some(self.finding(Code::DataStale).at(dates.this_update));
        }
        // A CA may forget a revocation once the certificate has expired.
        let expiry = (self.certificate.validity()).map_or(Time::MIN, |dates| *dates.end());
        let issued = dates.issued.max(dates.this_update);
        let is_kept = dates
            .keeps_expired_since
            .is_some_and(|since| since <= expiry);
        (issued > expiry && !is_kept).then(|| self.finding(Code::DataAfterExpiry).at(issued))
    }
}

/// The dates of a CRL or of an OCSP answer.
pub(crate) struct Dates {
    pub issued: Time,
    pub this_update: Time,
    pub next_update: Option<Time>,
    pub keeps_expired_since: Option<Time>,
}

/// Whether a lack of revocation data stops a pass.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Need {
    Required,
    Wanted,
}

/// What shows a certificate to be good.
#[derive(Clone)]
pub(crate) enum Evidence {
    /// A complete list, and maybe its delta.
    Lists(Vec<Crl>),
    /// A response, and the certificate that signed it.
    Answer(OcspResponse, Certificate),
}

/// An authentic "revoked".
#[derive(Clone, Copy)]
pub(crate) struct Revoked {
    pub since: Time,
    pub reason: Option<Reason>,
}

impl Revoked {
    /// A key may be known to have been lost before the CA acted.
    pub fn new(time: Time, invalid_since: Option<Time>, reason: Option<Reason>) -> Self {
        let since = invalid_since.map_or(time, |since| since.min(time));
        Self { since, reason }
    }

    pub fn finding(self, question: &Question) -> Finding {
        let finding = match self.reason {
            Some(Reason::Hold) => question.finding(Code::OnHold),
            Some(reason) => question.finding(Code::Revoked).with(reason.name()),
            None => question.finding(Code::Revoked),
        };
        finding.at(self.since)
    }
}

#[derive(Default)]
pub(crate) struct Status {
    /// Dated by the time of validation. It wins over `good`.
    pub revoked: Option<Revoked>,
    /// Dated after it.
    pub later: Vec<Revoked>,
    /// With the notes that go with relying on it.
    pub good: Option<(Evidence, Vec<Finding>)>,
    /// Reasons not to pass even with `good`.
    pub doubts: Vec<Finding>,
    /// Why other data did not count.
    pub set_aside: Vec<Finding>,
    /// Servers that failed.
    pub failures: Vec<Finding>,
}

impl Status {
    pub fn note_revoked(&mut self, question: &Question, revoked: Revoked) {
        if revoked.since > question.time {
            self.later.push(revoked);
        } else if (self.revoked).is_none_or(|known| known.reason == Some(Reason::Hold)) {
            self.revoked = Some(revoked);
        }
    }

    /// Takes `evidence` as good, unless one of `findings` stands in the way.
    pub fn offer(&mut self, evidence: Evidence, findings: Vec<Finding>) {
        match Verdict::of(&findings) {
            Verdict::Passed => self.good = self.good.take().or(Some((evidence, findings))),
            _ => self.set_aside.extend(findings),
        }
    }
}

impl Run<'_, '_> {
    /// From the data at hand and, if the caller allowed it, from the certificate's servers.
    pub(crate) fn status(&mut self, question: &Question) -> Status {
        let status = self.status_at_hand(question);
        let is_exempt = question.is_responder
            && (question.certificate.extensions()).is_ok_and(|all| all.ocsp_no_check);
        let may_fetch = self.network.is_some() && self.trust.revocation && !is_exempt;
        match may_fetch && status.revoked.is_none() {
            true => self.status_online(question),
            false => status,
        }
    }

    pub(crate) fn status_at_hand(&mut self, question: &Question) -> Status {
        let mut status = Status::default();
        self.consult_answers(question, &mut status);
        self.consult_lists(question, &mut status);
        status
    }

    /// Turns a status into findings. A waiver excuses a lack of data, and no known revocation.
    pub(crate) fn conclude(
        &self,
        question: &Question,
        status: Status,
        need: Need,
        out: &mut Vec<Finding>,
    ) -> Option<Evidence> {
        if let Some(revoked) = status.revoked {
            out.push(revoked.finding(question));
            return None;
        }
        let later = status.later.iter().map(|revoked| revoked.since).min();
        out.extend(later.map(|since| question.finding(Code::RevokedLater).at(since)));
        out.extend(status.doubts.into_iter().map(|doubt| match doubt.code() {
            Code::DeltaUnavailable if need == Need::Wanted => doubt.having(Effect::NotChecked),
            _ => doubt,
        }));
        let as_note = |finding: Finding| finding.having(Effect::Note);
        out.extend(status.failures.into_iter().map(as_note));
        if let Some((evidence, notes)) = status.good {
            out.extend(notes);
            return Some(evidence);
        }
        if need == Need::Required && self.trust.revocation {
            out.push(question.finding(Code::NoRevocationData));
            out.extend(status.set_aside.into_iter().take(4).map(as_note));
        } else {
            out.push(question.finding(Code::RevocationNotChecked));
        }
        None
    }
}
