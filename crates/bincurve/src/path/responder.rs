//! What OCSP answers say of a certificate, and whether their signer may say it.

use alloc::vec::Vec;
use core::cmp::Reverse;

use super::ocsp::{self, Responder};
use super::pool::{Entry, Nonce};
use super::revocation::{Dates, Evidence, Need, Question, Revoked, Status};
use super::rules::{self, Use};
use super::run::{Item, Run};
use super::{Code, Effect, Finding, OcspResponse, Role, Verdict};
use crate::x509::Reason;
use crate::{Certificate, Error};

impl Run<'_, '_> {
    pub(crate) fn consult_answers(&mut self, question: &Question, status: &mut Status) {
        let mut entries = self.find(|pool| pool.answers_on(question.certificate.serial_number()));
        // The newest is relied on, and of two as new the one that was fetched.
        entries.reverse();
        entries.sort_by_key(|entry| Reverse(entry.response.produced_at()));
        for entry in &entries {
            let answer = &entry.response.fields().answers[entry.index];
            let is_needed = match answer.status {
                ocsp::Status::Revoked { .. } => status.revoked.is_none(),
                _ => status.revoked.is_none() && status.good.is_none(),
            };
            // Matching hashes the issuer's name, which a stranger may have made long.
            let cost = 1 + question.certificate.issuer_name().as_der().len() / 64;
            if is_needed
                && self.spend(cost)
                && answer.is_about(question.certificate, question.issuer)
            {
                self.consult_answer(question, entry, status);
            }
        }
    }

    fn consult_answer(&mut self, question: &Question, entry: &Entry, status: &mut Status) {
        let (response, fields) = (&entry.response, entry.response.fields());
        let answer = &fields.answers[entry.index];
        let unusable = |why| question.finding(Code::DataUnusable).with(why);
        let (signer, mut findings) = match self.authority(response, question) {
            Ok(found) => found,
            Err(objection) => return status.set_aside.push(objection),
        };
        let unknown = fields
            .unknown_critical
            .iter()
            .chain(&answer.unknown_critical)
            .next();
        findings.extend(unknown.map(|oid| {
            let finding = Finding::about(Code::UnknownCriticalExtension, &signer);
            finding.with(oid).within(Role::OcspResponder)
        }));

        match answer.status {
            ocsp::Status::Good => {}
            ocsp::Status::Unknown => {
                return (status.set_aside)
                    .push(unusable("the responder does not know the certificate"));
            }
            ocsp::Status::Revoked {
                time,
                reason,
                invalid_since,
            } => {
                let revoked = Revoked::new(time, invalid_since, reason);
                // Weak signatures and wrong nonces may hide a revocation, but hardly invent one.
                let bars = |each: &&Finding| Verdict::of([*each]) != Verdict::Passed;
                let mut obstacles = findings.iter().filter(bars);
                match obstacles.find(|each| each.code() != Code::Weak) {
                    None => status.note_revoked(question, revoked),
                    Some(_) if revoked.since > question.time => {}
                    Some(why) => {
                        (status.doubts).push(question.finding(Code::RevocationInDoubt).with(why))
                    }
                }
                if revoked.since <= question.time {
                    return;
                }
            }
        }
        let dates = Dates {
            issued: fields.produced_at,
            this_update: answer.this_update,
            next_update: answer.next_update,
            keeps_expired_since: answer.archive_cutoff,
        };
        let objection = match entry.nonce {
            Nonce::Wrong => Some(unusable("the answer has another request's nonce")),
            _ if question.is_responder && signer.key_der() == question.certificate.key_der() => {
                Some(unusable("a responder cannot vouch for itself"))
            }
            _ => question.objection(&dates),
        };
        findings
            .extend((entry.nonce == Nonce::Absent).then(|| question.finding(Code::NonceAbsent)));
        match objection {
            Some(objection) => status.set_aside.push(objection),
            None => status.offer(Evidence::Answer(response.clone(), signer), findings),
        }
    }

    /// The CA or its delegate that signed `response`, with what is known for and against it.
    fn authority(
        &mut self,
        response: &OcspResponse,
        question: &Question,
    ) -> Result<(Certificate, Vec<Finding>), Finding> {
        let (fields, ca) = (response.fields(), question.issuer);
        let unusable = || question.finding(Code::DataUnusable);
        let mut objection = unusable().with(
            "the OCSP answer's signer is neither the CA nor a responder that it gave the usage OCSPSigning",
        );
        let (mut candidates, may_be_ca) = match &fields.responder {
            Responder::Name(name) => (
                self.find(|pool| pool.named(name)),
                name == ca.subject_name(),
            ),
            Responder::KeyHash(hash) => (self.find(|pool| pool.numbered(hash)), true),
        };
        if matches!(fields.responder, Responder::KeyHash(_))
            && self.spend(fields.certificates.len())
        {
            candidates.extend(
                fields
                    .certificates
                    .iter()
                    .map(|each| self.add_certificate(each)),
            );
        }
        candidates.retain(|each| ca.may_have_issued(each) && ocsp::may_answer(each));

        let mut best: Option<(Certificate, Vec<Finding>)> = None;
        for signer in may_be_ca.then_some(ca).into_iter().chain(&candidates) {
            let is_ca = core::ptr::eq(signer, ca);
            if !is_ca && self.check(Item::Certificate(signer.clone()), ca).is_err() {
                continue;
            }
            match self.check(Item::Ocsp(response.clone()), signer) {
                Ok(()) => {}
                Err(Error::InvalidSignature) if is_ca => continue,
                Err(error) => {
                    objection = unusable().with(format_args!("in the OCSP answer, {error}"));
                    continue;
                }
            }
            let mut findings = self.trust.weak_signature(&fields.signed, signer);
            if !is_ca {
                if let Some(lapse) = rules::dates(signer, fields.produced_at) {
                    objection = lapse.within(Role::OcspResponder).having(Effect::Note);
                    continue;
                }
                self.judge_delegate(signer, response, question, &mut findings);
            }
            let findings: Vec<_> = (findings
                .into_iter()
                .map(|each| each.within(Role::OcspResponder)))
            .collect();
            if Verdict::of(&findings) == Verdict::Passed {
                return Ok((signer.clone(), findings));
            }
            best = best.or(Some((signer.clone(), findings)));
        }
        best.ok_or(objection)
    }

    fn judge_delegate(
        &mut self,
        responder: &Certificate,
        response: &OcspResponse,
        question: &Question,
        out: &mut Vec<Finding>,
    ) {
        rules::end_entity(responder, Use::Signing, out);
        out.extend(
            self.trust
                .weak_signature(responder.signed(), question.issuer),
        );
        if question.is_responder {
            return;
        }
        let question = Question {
            certificate: responder,
            issuer: question.issuer,
            time: question.time.max(response.produced_at()),
            is_responder: true,
        };
        let mut status = self.status(&question);
        // Whoever steals a responder's key can date answers before the theft.
        let is_lost = |revoked: &&Revoked| {
            use Reason::{AffiliationChanged, CessationOfOperation, Superseded};
            !matches!(
                revoked.reason,
                Some(AffiliationChanged | CessationOfOperation | Superseded)
            )
        };
        let mut by_now = status
            .later
            .iter()
            .filter(|revoked| revoked.since <= self.now);
        status.revoked = status.revoked.or(by_now.find(is_lost).copied());
        self.conclude(&question, status, Need::Wanted, out);
    }
}
