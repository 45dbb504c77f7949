//! What OCSP answers say of a certificate, and whether their signer may say it.

use alloc::vec::Vec;
use core::cmp::Reverse;

use super::pool::{Entry, Nonce};
use super::question::{Authority, Dates, Evidence, Good, Moment, Question, Subject};
use super::revocation::{Span, Word, Words, signed_too_late};
use super::rules::{self, Use};
use super::run::{Item, Run};
use super::{Cause, Code, Effect, Finding, OcspResponse, Role, ocsp};
use crate::{Certificate, Error};

impl Entry {
    fn dates(&self) -> Dates {
        let answer = self.answer();
        Dates {
            issued: self.response.produced_at(),
            this_update: answer.this_update,
            next_update: answer.next_update,
            keeps_expired_since: answer.archive_cutoff,
        }
    }
}

impl Run<'_, '_> {
    /// The answers about a certificate: the newest first, and of two as new the one that was fetched.
    pub(super) fn answers_on(&mut self, question: &Question) -> Vec<Entry> {
        let mut entries = self.find(|pool| pool.answers_on(question.certificate.serial_number()));
        // Matching hashes the issuer's name, which a stranger may have made long.
        let cost = 1 + question.certificate.issuer().as_der().len() / 256;
        entries.retain(|entry| {
            self.spend(cost)
                && entry
                    .answer()
                    .is_about(question.certificate, question.issuer())
        });
        entries.sort_by_key(|entry| Reverse((entry.answer().this_update, entry.origin)));
        entries
    }

    /// The newest answer that shows the certificate to be good or, with a `span`, lifts a hold.
    pub(super) fn good_answer(
        &mut self,
        question: &Question,
        words: &Words,
        span: Option<Span>,
        set_aside: &mut Vec<Finding>,
    ) -> Option<Good> {
        for entry in &words.answers {
            if !Span::admits(span, Word::Answer(entry)) {
                continue;
            }
            let (item, dates) = (Item::Ocsp(entry.response.clone()), entry.dates());
            let objection = match entry.answer().status {
                // One that dates a revocation later shows that there was none before.
                ocsp::Status::Revoked { time, .. } if time <= question.moment.limit => continue,
                ocsp::Status::Unknown => Some(question.unusable(Cause::StatusUnknown)),
                _ if entry.nonce == Nonce::Wrong => Some(question.unusable(Cause::WrongNonce)),
                // Two readings of one clock may fall either side of a second.
                _ if dates.this_update > dates.issued.plus_seconds(1) => {
                    Some(question.unusable(Cause::DatesOutOfOrder).at(dates.issued))
                }
                _ => self.objection(
                    question,
                    &dates,
                    span.is_none().then_some((&item, entry.origin)),
                ),
            };
            match objection.map_or_else(|| self.answer_authority(question, entry), Err) {
                Err(objection) => set_aside.push(objection),
                Ok((signer, _))
                    if signer.key_der() == question.certificate.key_der()
                        && signer != *question.issuer() =>
                {
                    set_aside.push(question.unusable(Cause::OwnWord));
                }
                Ok((_, authority)) if !authority.holds() => set_aside.extend(authority.obstacles()),
                Ok((signer, mut authority)) => {
                    let lacks_nonce = entry.nonce == Nonce::Absent;
                    (authority.findings)
                        .extend(lacks_nonce.then(|| question.finding(Code::NonceAbsent)));
                    return Some(Good {
                        evidence: Evidence::Answer(entry.response.clone(), signer),
                        authority,
                        this_update: dates.this_update,
                        lacks_delta: None,
                    });
                }
            }
        }
        None
    }

    /// The CA or its delegate that signed an answer, with what is known for and against it. It is an
    /// error if the answer is not authentic.
    pub(super) fn answer_authority(
        &mut self,
        question: &Question,
        entry: &Entry,
    ) -> Result<(Certificate, Authority), Finding> {
        let (response, fields, ca) = (&entry.response, entry.response.fields(), question.issuer());
        let mut objection = question.unusable(Cause::NotAResponder);
        let may_be_ca = match &fields.responder {
            ocsp::Responder::Name(name) => name == ca.subject(),
            ocsp::Responder::KeyHash(_) => true,
        };
        let mut delegates = self.find(|pool| pool.responders_of(ca.subject()));
        delegates.retain(|each| {
            ca.may_have_issued(each)
                && (fields.certificates.contains(each) && may_be_ca || fields.responder.names(each))
        });
        if delegates.is_empty() && !may_be_ca && fields.certificates.is_empty() {
            objection = question.unusable(Cause::SignerUnknown);
            if let ocsp::Responder::Name(name) = &fields.responder {
                objection = objection.missing_is(name);
            }
        }

        let mut best = None;
        // A delegate that bears the name is the likelier signer.
        for signer in delegates.iter().chain(may_be_ca.then_some(ca)) {
            let is_ca = core::ptr::eq(signer, ca);
            if !is_ca && self.check(Item::Certificate(signer.clone()), ca).is_err() {
                continue;
            }
            match self.check(Item::Ocsp(response.clone()), signer) {
                Ok(()) => {}
                Err(Error::InvalidSignature) if is_ca && !fields.responder.names(ca) => continue,
                Err(Error::InvalidSignature) => {
                    objection = question
                        .unusable(Cause::BadSignature)
                        .at(fields.produced_at);
                    continue;
                }
                Err(error) => {
                    let why = format_args!("in the OCSP answer, {error}");
                    objection = question.finding(Code::DataUnusable).with(why);
                    continue;
                }
            }
            let mut authority = Authority {
                findings: self.trust.weak_signature(&fields.signed, signer),
                listers: Vec::new(),
            };
            if !is_ca {
                if let Some(lapse) = rules::dates(signer, fields.produced_at) {
                    objection = lapse.within(Role::OcspResponder).having(Effect::Note);
                    continue;
                }
                self.judge_delegate(question, signer, response, &mut authority.findings);
            }
            let unknown = fields
                .unknown_critical
                .as_ref()
                .or(entry.answer().unknown_critical.as_ref());
            (authority.findings).extend(
                unknown.map(|oid| Finding::about(Code::UnknownCriticalExtension, signer).with(oid)),
            );
            let mut authority = authority.within(Role::OcspResponder);
            signed_too_late(question, fields.produced_at, &mut authority);
            if authority.holds() {
                return Ok((signer.clone(), authority));
            }
            best = best.or(Some((signer.clone(), authority)));
        }
        best.ok_or(objection)
    }

    fn judge_delegate(
        &mut self,
        question: &Question,
        responder: &Certificate,
        response: &OcspResponse,
        out: &mut Vec<Finding>,
    ) {
        let time = question.moment.time.max(response.produced_at());
        rules::end_entity(responder, Use::Answering, out);
        // Or else an expired responder could answer for ever, by dating its answers back.
        out.extend(rules::dates(responder, time));
        out.extend(
            self.trust
                .weak_signature(responder.signed(), question.issuer()),
        );
        if question.subject == Subject::Responder {
            return;
        }
        let question = Question {
            certificate: responder,
            moment: match time > question.moment.limit {
                true => Moment::proven(time, 0),
                false => question.moment,
            },
            subject: Subject::Responder,
            ..*question
        };
        let mut status = self.status(&question);
        // Whoever steals a responder's key can date answers before the theft.
        let known = self.existence(&Item::Ocsp(response.clone())).checked_time;
        status.revoked = (status.revoked).or(status.lost_later.filter(|lost| lost.since <= known));
        self.conclude(&question, status, out);
    }
}
