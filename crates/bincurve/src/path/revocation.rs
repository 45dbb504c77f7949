//! The status of one certificate, from everything that CRLs and OCSP answers say of it.
//!
//! What the data says is read first, and signatures are checked only until the matter is settled.

use alloc::vec::Vec;
use core::cmp::Reverse;

use super::crl::{Hold, List};
use super::pool::{Entry, Origin};
use super::question::{Authority, Dates, Good, Moment, Question, Revoked, Status, Subject};
use super::run::{Item, Run};
use super::{Cause, Code, Effect, Finding, ocsp, online};
use crate::Time;
use crate::x509::{Reason, Reasons};

/// How many reasons for setting data aside a certificate's status gives.
const MAX_SET_ASIDE: usize = 4;

/// All that is at hand about a certificate, the newest first. None of it has been authenticated.
pub(super) struct Words {
    pub lists: Vec<List>,
    pub answers: Vec<Entry>,
}

#[derive(Clone, Copy)]
pub(super) enum Word<'a> {
    List(&'a List),
    Answer(&'a Entry),
}

impl Word<'_> {
    fn this_update(self) -> Time {
        match self {
            Self::List(list) => list.crl.this_update(),
            Self::Answer(entry) => entry.answer().this_update,
        }
    }

    /// Numbers tell apart two lists of the same second.
    pub fn is_newer_than(self, other: Word) -> bool {
        match (self, other) {
            (Self::List(own), Word::List(other)) => own.order() > other.order(),
            _ => self.this_update() > other.this_update(),
        }
    }
}

/// A word's "revoked".
#[derive(Clone, Copy)]
pub(super) struct Claim<'a> {
    pub word: Word<'a>,
    pub revoked: Revoked,
    /// Whether it shows a hold to have lasted past the time of validation, which nothing then undoes.
    lasted: bool,
}

impl Words {
    fn claims(&self, moment: Moment) -> Vec<Claim<'_>> {
        let mut claims = Vec::new();
        let mut add = |word, origin, time: Time, invalid_since: Option<Time>, reason, lasted| {
            let revoked = Revoked {
                // A key may be known to have been lost before the CA acted.
                since: invalid_since.map_or(time, |since| since.min(time)),
                reason,
                is_fetched: origin == Origin::Fetched,
            };
            let lasted = lasted || moment.precedes(Word::this_update(word));
            claims.push(Claim {
                word,
                revoked,
                lasted,
            });
        };
        for entry in &self.answers {
            if let ocsp::Status::Revoked {
                time,
                reason,
                invalid_since,
            } = entry.answer().status
                && reason != Some(Reason::RemoveFromCrl)
            {
                add(
                    Word::Answer(entry),
                    entry.origin,
                    time,
                    invalid_since,
                    reason,
                    false,
                );
            }
        }
        for list in &self.lists {
            let hold = match list.hold(moment) {
                Hold::Stands(entry, lasted) => Some((entry, lasted)),
                _ => None,
            };
            let lasting = list.entries.iter().filter(|entry| entry.is_final());
            for (entry, lasted) in lasting.map(|entry| (entry, false)).chain(hold) {
                add(
                    Word::List(list),
                    list.origin,
                    entry.time,
                    entry.invalid_since,
                    entry.reason,
                    lasted,
                );
            }
        }
        // Lasting revocations, the earliest first, and then holds, the newest word first.
        claims.sort_by_key(|claim| match claim.revoked.is_hold() {
            false => (false, false, Some(claim.revoked.since), Reverse(Time::MIN)),
            true => (true, !claim.lasted, None, Reverse(claim.word.this_update())),
        });
        claims
    }
}

impl Run<'_, '_> {
    /// From the data at hand and, if that does not settle it and the caller allowed it, from the
    /// certificate's servers.
    pub(super) fn status(&mut self, question: &Question) -> Status {
        let status = self.status_at_hand(question);
        let is_exempt = question.subject == Subject::Responder
            && (question.certificate.extensions()).is_ok_and(|all| all.ocsp_no_check);
        match self.is_online() && !is_exempt {
            true => self.status_online(question, status),
            false => status,
        }
    }

    pub(super) fn status_at_hand(&mut self, question: &Question) -> Status {
        let words = self.words(question);
        let mut status = self.revocations(question, &words);
        if status.revoked.is_none() && status.retired.is_none() {
            status.good = (self.good_answer(question, &words, None, &mut status.set_aside))
                .or_else(|| self.good_lists(question, &words, None, &mut status.set_aside));
            self.note_damaged_lists(question, &words, &mut status.set_aside);
        }
        status
    }

    pub(super) fn words(&mut self, question: &Question) -> Words {
        Words {
            lists: self.lists_on(question),
            answers: self.answers_on(question),
        }
    }

    /// The status, but for whether anything says "good".
    pub(super) fn revocations(&mut self, question: &Question, words: &Words) -> Status {
        let (mut status, limit) = (Status::default(), question.moment.limit);
        let may_retire = question.subject == Subject::ClockSince;
        let excused = |each: &Revoked| may_retire && question.is_orderly(each);
        let counts = |each: &Revoked| each.since <= limit && !excused(each);
        status.revoked = self.first_revocation(question, words, counts, &mut status);
        if status.revoked.is_some() {
            return status;
        }
        let is_retired = |each: &Revoked| each.since <= limit && excused(each);
        status.retired = self.first_revocation(question, words, is_retired, &mut status);

        let mut ever = *question;
        (ever.moment.limit, ever.moment.is_present) = (Time::MAX, true);
        let mut rest = Status::default();
        status.later = self.first_revocation(&ever, words, |each| each.since > limit, &mut rest);
        let is_lost = |each: &Revoked| each.since > limit && !question.is_orderly(each);
        status.lost_later = match status.later {
            Some(later) if !is_lost(&later) => {
                self.first_revocation(&ever, words, is_lost, &mut rest)
            }
            later => later,
        };
        status.set_aside.append(&mut rest.set_aside);
        status
    }

    /// The first authentic revocation that `counts`, or else such a hold if it has not been lifted.
    fn first_revocation(
        &mut self,
        question: &Question,
        words: &Words,
        counts: impl Fn(&Revoked) -> bool,
        status: &mut Status,
    ) -> Option<Revoked> {
        let mut lifter: Option<Word> = None;
        for claim in words.claims(question.moment) {
            if !counts(&claim.revoked) || !self.spend(1) {
                continue;
            }
            let may_be_lifted = claim.revoked.is_hold() && !claim.lasted;
            // What lifts one hold lifts all that are older.
            if may_be_lifted && lifter.is_some_and(|lifted| lifted.is_newer_than(claim.word)) {
                continue;
            }
            let authority = match claim.word {
                Word::List(list) => self.list_authority(question, &list.crl),
                Word::Answer(entry) => self.answer_authority(question, entry).map(|found| found.1),
            };
            let authority = match authority {
                Ok(authority) => authority,
                Err(why) => {
                    status.set_aside.push(why);
                    continue;
                }
            };
            if may_be_lifted && self.is_lifted(question, words, &claim) {
                lifter = Some(claim.word);
                continue;
            }
            let doubt = || question.finding(Code::RevocationInDoubt);
            match authority.obstacle() {
                None => return Some(claim.revoked),
                Some(why) if why.code() == Code::DataUnusable => {
                    status.doubts.push(doubt().explained_by(why))
                }
                Some(why) => status.doubts.push(doubt().with(why)),
            }
        }
        None
    }

    /// Whether a newer authentic word no longer holds the certificate. That word need not be current.
    fn is_lifted(&mut self, question: &Question, words: &Words, hold: &Claim) -> bool {
        // A list may tell that the hold ended only after the time of validation.
        let mut before = Time::MAX;
        for list in words
            .lists
            .iter()
            .filter(|list| Word::List(list).is_newer_than(hold.word))
        {
            let Hold::Removed(time) = list.hold(question.moment) else {
                continue;
            };
            if time < hold.revoked.since || self.objection(question, &list.dates(), None).is_some()
            {
                continue;
            }
            if (self.list_authority(question, &list.crl)).is_ok_and(|found| found.holds()) {
                // Some CAs keep the hold's date in the entry that ends it.
                match time > hold.revoked.since && question.moment.precedes(time) {
                    true => before = before.min(time),
                    false if list.crl.this_update() < before || before == Time::MAX => return true,
                    false => {}
                }
            }
        }
        let (span, mut ignored) = (
            Some(Span {
                hold: hold.word,
                before,
            }),
            Vec::new(),
        );
        self.good_answer(question, words, span, &mut ignored)
            .is_some()
            || self
                .good_lists(question, words, span, &mut ignored)
                .is_some()
    }

    /// Why a "good" with these dates does not count, if it does not. It must be current too, unless
    /// `source` is `None`.
    pub(super) fn objection(
        &self,
        question: &Question,
        dates: &Dates,
        source: Option<(&Item, Origin)>,
    ) -> Option<Finding> {
        let issued = dates.issued.max(dates.this_update);
        if issued > self.horizon() {
            return Some(question.unusable(Cause::InFuture).at(issued));
        }
        if let Some((item, origin)) = source {
            let time = question.moment.time;
            // A signer may have been revoked just before signing, which a later list would show.
            let due = match question.subject {
                Subject::Signer if self.lasting => Time::MAX,
                Subject::Signer => time.max(self.existence(item).time),
                _ => time,
            };
            let is_fresh = question.is_fresh(dates.this_update);
            if !is_fresh && dates.next_update.is_none_or(|next| next <= due) {
                return Some(question.finding(Code::DataStale).at(dates.this_update));
            }
            // What counts only for being current today is the bearer's choice, as at the present.
            let is_of_today = question.moment.is_present
                || question.subject == Subject::Signer
                    && !is_fresh
                    && dates.next_update > Some(self.now);
            if origin == Origin::Message && is_of_today && self.must_ask(question) {
                return Some(question.unusable(Cause::NotFetched));
            }
        }
        // A CA may forget a revocation once the certificate has expired.
        let expiry = question.certificate.expiry();
        let is_kept = (dates.keeps_expired_since).is_some_and(|since| since <= expiry);
        (issued > expiry && !is_kept).then(|| question.finding(Code::DataAfterExpiry).at(issued))
    }

    /// Whether the signer's own choice of data would stand in for a server that can be asked.
    fn must_ask(&self, question: &Question) -> bool {
        self.is_online()
            && match question.subject {
                Subject::Signer => true,
                Subject::Authority => online::revocation_address(question.certificate).is_some(),
                _ => false,
            }
    }

    /// Turns a status into findings. A waiver excuses a lack of data, and no known revocation.
    pub(super) fn conclude(
        &self,
        question: &Question,
        mut status: Status,
        out: &mut Vec<Finding>,
    ) -> Option<Good> {
        out.extend(status.take_revocations(question));
        if status.revoked.is_some() {
            return None;
        }
        let is_lacking = status.good.is_none() && question.needs_answer() && self.trust.revocation;
        if is_lacking {
            let mut stale = status
                .set_aside
                .iter()
                .filter(|each| each.code() == Code::DataStale);
            let is_early =
                self.lasting && question.subject == Subject::Signer && stale.next().is_some();
            let code = if is_early {
                Code::DataTooOld
            } else {
                Code::NoRevocationData
            };
            out.push(Finding::lacking(code, question.certificate));
        } else {
            // Data on other certificates, or for other times, is no fault.
            (status.set_aside).retain(|each| {
                !matches!(each.code(), Code::DataStale | Code::DataAfterExpiry)
                    && !matches!(
                        each.cause(),
                        Some(Cause::OutOfScope | Cause::NotFetched | Cause::OwnWord)
                    )
            });
        }
        super::finding::tidy(&mut status.set_aside);
        let notes = status.set_aside.into_iter().take(MAX_SET_ASIDE);
        out.extend(
            (status.failures.into_iter().chain(notes)).map(|each| each.having(Effect::Note)),
        );

        match &mut status.good {
            Some(good) => {
                out.append(&mut good.authority.findings);
                let base = good
                    .lacks_delta
                    .as_ref()
                    .filter(|base| base.this_update() < question.moment.time);
                out.extend(base.map(|base| {
                    let address = online::delta_urls(question.certificate, base)
                        .first()
                        .copied();
                    question.finding(Code::DeltaNotChecked).address_is(address)
                }));
            }
            None if is_lacking || status.retired.is_some() => {}
            None => out.push(question.finding(Code::RevocationNotChecked)),
        }
        status.good
    }
}

/// When a word must be dated to lift a hold.
#[derive(Clone, Copy)]
pub(super) struct Span<'a> {
    hold: Word<'a>,
    before: Time,
}

impl Span<'_> {
    /// The reasons that lists must cover.
    pub fn reasons(span: Option<Self>) -> Reasons {
        span.map_or(Reasons::ALL, |_| Reasons::HOLD)
    }

    pub fn admits(span: Option<Self>, word: Word) -> bool {
        span.is_none_or(|span| word.is_newer_than(span.hold) && word.this_update() < span.before)
    }
}

/// The note on data that was signed when a certificate above its signer was no longer good.
pub(super) fn signed_too_late(question: &Question, issued: Time, authority: &mut Authority) {
    if issued > question.issuer_until {
        let finding = question.unusable(Cause::SignerNotGood).at(issued);
        authority
            .findings
            .push(finding.having(Effect::Indeterminate));
    }
}
