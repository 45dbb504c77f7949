//! What CRLs say of a certificate (RFC 5280, section 6.3), with deltas and holds.

use alloc::vec;
use alloc::vec::Vec;
use core::cmp::Reverse;

use super::revocation::{Dates, Evidence, Question, Revoked, Status};
use super::run::{Item, Run};
use super::{Code, Finding, rules};
use crate::x509::{Crl, KeyUsage, Reason, Revocation};
use crate::{Error, Time};

/// Why a list is of no use.
pub(crate) enum Fault {
    /// The CA did not sign it, as far as can be told.
    NotAuthentic(Finding),
    /// The CA's key signed it, but it may not mean what it seems to.
    NotUnderstood(Finding),
}

pub(crate) fn dates(crl: &Crl) -> Dates {
    Dates {
        issued: crl.this_update(),
        this_update: crl.this_update(),
        next_update: crl.next_update(),
        keeps_expired_since: crl.expired_certs_on_crl(),
    }
}

/// An entry, and the list that it is in.
struct Listed<'a> {
    crl: &'a Crl,
    entry: Revocation,
}

impl Listed<'_> {
    fn is_removal(&self) -> bool {
        self.entry.reason == Some(Reason::RemoveFromCrl)
    }

    /// Whether this entry had ended `hold` by `time`. A later list that is merely silent does not.
    fn lifts(&self, hold: &Listed, time: Time) -> bool {
        let is_later = match self.crl.as_der().as_ptr() == hold.crl.as_der().as_ptr() {
            true => self.entry.time > hold.entry.time,
            false => self.entry.time >= hold.entry.time && order(self.crl) > order(hold.crl),
        };
        // Some CAs keep the hold's date in the entry that ends it.
        let since = match self.entry.time > hold.entry.time {
            true => self.entry.time,
            false => self.crl.this_update(),
        };
        self.is_removal() && hold.entry.reason == Some(Reason::Hold) && is_later && since <= time
    }
}

/// Later lists sort after earlier ones.
fn order(crl: &Crl) -> (Time, Option<(usize, &[u8])>) {
    (
        crl.this_update(),
        crl.number().map(|number| (number.len(), number)),
    )
}

impl Run<'_, '_> {
    pub(crate) fn consult_lists(&mut self, question: &Question, status: &mut Status) {
        let mut lists = self.find(|pool| pool.crls_of(question.certificate.issuer_name()));
        lists.sort_by(|a, b| Reverse(order(a)).cmp(&Reverse(order(b))));

        // Only lists that name the certificate can revoke it, so the rest need no signature check.
        let mut listed = Vec::new();
        for crl in &lists {
            let mut entries = crl
                .find_all(question.certificate.serial_number())
                .peekable();
            if entries.peek().is_none() {
                continue;
            }
            match self.authenticate(crl, question) {
                Ok(()) => {
                    let entries = entries.take_while(|_| self.spend(1));
                    listed.extend(entries.map(|entry| Listed { crl, entry }));
                }
                Err(Fault::NotAuthentic(_)) => {}
                Err(Fault::NotUnderstood(why)) => {
                    let doubt = question.finding(Code::RevocationInDoubt);
                    status
                        .doubts
                        .push(doubt.with(why.detail().unwrap_or_default()));
                }
            }
        }
        let removals: Vec<_> = (listed.iter().filter(|each| each.is_removal()))
            .filter(|each| self.trust.allow_weak || self.weakness(each.crl, question).is_empty())
            .collect();
        if !self.spend(listed.len() * removals.len()) {
            return;
        }
        // The lists that hold the certificate, each with those that lift that hold.
        let mut lifted = Vec::new();
        for each in listed.iter().filter(|each| !each.is_removal()) {
            let Revocation {
                time,
                invalid_since,
                reason,
                ..
            } = each.entry;
            let lifting = removals
                .iter()
                .filter(|removal| removal.lifts(each, question.time));
            match lifting.map(|removal| removal.crl).collect::<Vec<_>>() {
                none if none.is_empty() => {
                    status.note_revoked(question, Revoked::new(time, invalid_since, reason));
                }
                lifting => lifted.push((each.crl, lifting)),
            }
        }
        if status.revoked.is_none() && status.good.is_none() {
            self.seek_good(question, &lists, &lifted, status);
        }
    }

    /// Offers each complete list, newest first, with each of its deltas and then alone.
    fn seek_good(
        &mut self,
        question: &Question,
        lists: &[Crl],
        lifted: &[(&Crl, Vec<&Crl>)],
        status: &mut Status,
    ) {
        let unusable = |why| question.finding(Code::DataUnusable).with(why);
        let (deltas, bases): (Vec<_>, Vec<_>) =
            lists.iter().partition(|crl| crl.delta_base().is_some());
        if bases.is_empty() && !deltas.is_empty() {
            (status.set_aside).push(unusable("a delta CRL needs its complete list"));
        }
        for base in bases {
            if !self.spend(1 + deltas.len()) || status.good.is_some() {
                return;
            }
            if !base.covers(question.certificate) || base.is_partial() {
                (status.set_aside).push(unusable("the CRL's scope does not cover the certificate"));
                continue;
            }
            let pairs = deltas.iter().filter(|delta| delta.is_delta_of(base));
            for set in pairs.map(|&delta| vec![base, delta]).chain([vec![base]]) {
                if !self.spend(lifted.len()) || status.good.is_some() {
                    return;
                }
                let has = |crl: &Crl| set.iter().any(|each| core::ptr::eq(*each, crl));
                let still_holds =
                    |(crl, by): &(&Crl, Vec<&Crl>)| has(crl) && !by.iter().any(|by| has(by));
                if lifted.iter().any(still_holds) {
                    continue;
                }
                match self.vouch(question, &set) {
                    Ok(findings) => {
                        status.offer(
                            Evidence::Lists(set.into_iter().cloned().collect()),
                            findings,
                        );
                    }
                    Err(objection) => status.set_aside.push(objection),
                }
            }
        }
    }

    /// What goes with relying on a complete list and maybe its delta, or why they do not count.
    fn vouch(&mut self, question: &Question, set: &[&Crl]) -> Result<Vec<Finding>, Finding> {
        if let Some(objection) = question.objection(&dates(set[set.len() - 1])) {
            return Err(objection);
        }
        // A complete list that its delta keeps current may be stale, but not forgetful.
        let of_base = question.objection(&Dates {
            next_update: Some(Time::MAX),
            ..dates(set[0])
        });
        of_base.map_or(Ok(()), Err)?;
        let mut findings = Vec::new();
        for crl in set {
            if let Err(Fault::NotAuthentic(why) | Fault::NotUnderstood(why)) =
                self.authenticate(crl, question)
            {
                return Err(why);
            }
            findings.extend(self.weakness(crl, question));
        }
        let has_deltas = !super::online::delta_urls(question.certificate, set[0]).is_empty();
        if has_deltas && set.len() == 1 && set[0].this_update() < question.time {
            findings.push(question.finding(Code::DeltaNotChecked));
        }
        Ok(findings)
    }

    fn weakness(&self, crl: &Crl, question: &Question) -> Vec<Finding> {
        self.trust.weak_signature(crl.signed(), question.issuer)
    }

    /// Checks that the very key that issued the certificate signed the list, and might.
    pub(crate) fn authenticate(&mut self, crl: &Crl, question: &Question) -> Result<(), Fault> {
        let (issuer, unusable) = (question.issuer, || question.finding(Code::DataUnusable));
        let result = match crl.issuer_name() == issuer.subject_name() {
            true => self.check(Item::Crl(crl.clone()), issuer),
            false => Err(Error::InvalidSignature),
        };
        result.map_err(|error| {
            Fault::NotAuthentic(match error {
                Error::InvalidSignature => unusable().with("the CRL's signature is not the CA's"),
                error => unusable().with(error),
            })
        })?;
        let may_sign = self.is_anchor(issuer)
            || (issuer.extensions()).is_ok_and(|all| rules::allows(all, KeyUsage::CRL_SIGN));
        let why = match crl.unknown_critical().first() {
            _ if !may_sign => unusable().with("the CA's key usage does not allow it to sign CRLs"),
            Some(oid) => unusable().with(format_args!(
                "the CRL has the unknown critical extension {oid}"
            )),
            None => return Ok(()),
        };
        Err(Fault::NotUnderstood(why))
    }
}
