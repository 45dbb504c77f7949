//! What CRLs say of a certificate (RFC 5280, section 6.3), with deltas and holds.

use alloc::vec::Vec;

use super::pool::Origin;
use super::question::{Authority, Dates, Evidence, Good, Moment, Question};
use super::revocation::{Span, Word, Words};
use super::run::{Item, Run};
use super::{Cause, Finding, online};
use crate::x509::{Crl, Reason, Reasons, Revocation};
use crate::{Error, Time};

/// How many of the caller's lists are checked for damage when no verdict needs them.
const MAX_SPARE_LISTS: usize = 4;

/// A list in the name of a certificate's CA, or of one to whom that CA has left its lists.
pub(super) struct List {
    pub crl: Crl,
    pub origin: Origin,
    /// Those for which it speaks for the certificate.
    pub reasons: Reasons,
    /// Those that are about the certificate.
    pub entries: Vec<Revocation>,
}

/// What one list says of holds.
pub(super) enum Hold<'a> {
    Silent,
    /// With whether the list also says that it ended after the time of validation.
    Stands(&'a Revocation, bool),
    Removed(Time),
}

pub(super) fn dates(crl: &Crl) -> Dates {
    Dates {
        issued: crl.this_update(),
        this_update: crl.this_update(),
        next_update: crl.next_update(),
        keeps_expired_since: crl.expired_certs_on_crl(),
    }
}

impl List {
    pub fn dates(&self) -> Dates {
        dates(&self.crl)
    }

    /// Later lists sort after earlier ones.
    pub fn order(&self) -> (Time, Option<(usize, &[u8])>) {
        let number = self.crl.number().map(|number| (number.len(), number));
        (self.crl.this_update(), number)
    }

    pub fn hold(&self, moment: Moment) -> Hold<'_> {
        let with = |reason| (self.entries.iter()).filter(move |entry| entry.reason == Some(reason));
        let has_begun = |entry: &&Revocation| {
            entry.time.min(entry.invalid_since.unwrap_or(Time::MAX)) <= moment.limit
        };
        let removals = with(Reason::RemoveFromCrl).map(|entry| entry.time);
        let Some(hold) = with(Reason::Hold)
            .filter(has_begun)
            .max_by_key(|entry| entry.time)
        else {
            return removals.min().map_or(Hold::Silent, Hold::Removed);
        };
        match removals.filter(|&time| time > hold.time).min() {
            Some(time) if !moment.precedes(time) => Hold::Removed(time),
            end => Hold::Stands(hold, end.is_some()),
        }
    }
}

/// Whether a complete list, and maybe its delta, leave the certificate in force.
fn is_clear(set: &[&List], moment: Moment) -> bool {
    let mut entries = set.iter().flat_map(|list| &list.entries);
    let mut holds = set.iter().rev().map(|list| list.hold(moment));
    !entries.any(|entry| entry.is_final() && entry.time <= moment.limit)
        && !matches!(
            holds.find(|hold| !matches!(hold, Hold::Silent)),
            Some(Hold::Stands(..))
        )
}

impl Run<'_, '_> {
    /// The lists that may bear on a certificate, the newest first.
    pub(super) fn lists_on(&mut self, question: &Question) -> Vec<List> {
        let certificate = question.certificate;
        let points = certificate.readable().crl_points.iter();
        let mut issuers: Vec<_> = points.flat_map(|point| point.issuers()).collect();
        issuers.push(certificate.issuer());
        issuers.sort_unstable();
        issuers.dedup();

        let mut lists = Vec::new();
        for issuer in issuers {
            for (crl, origin) in self.find(|pool| pool.crls_of(issuer)) {
                let reasons = crl.reasons_for(certificate);
                // Whatever its scope, the key that issued a certificate may revoke it.
                let is_by_ca = issuer == certificate.issuer()
                    && !crl.is_for_attributes()
                    && super::lister::may_have_signed(question.issuer(), &crl);
                let entries = (crl.entries_for(certificate))
                    .take_while(|_| (is_by_ca || reasons != Reasons::NONE) && self.spend(1));
                let entries = entries.flatten().collect();
                lists.push(List {
                    crl,
                    origin,
                    reasons,
                    entries,
                });
            }
        }
        lists.sort_by(|a, b| (b.order(), b.origin).cmp(&(a.order(), a.origin)));
        lists
    }

    /// Complete lists that together cover every reason and do not revoke the certificate, each with
    /// its newest delta if it has one. With a `span`, those that lift a hold.
    pub(super) fn good_lists(
        &mut self,
        question: &Question,
        words: &Words,
        span: Option<Span>,
        set_aside: &mut Vec<Finding>,
    ) -> Option<Good> {
        let (deltas, bases): (Vec<_>, Vec<_>) =
            (words.lists.iter()).partition(|list| list.crl.delta_base().is_some());
        if bases.is_empty() && !deltas.is_empty() {
            set_aside.push(question.unusable(Cause::DeltaWithoutBase));
        }
        let (wanted, mut covered) = (Span::reasons(span), Reasons::NONE);
        let (mut lists, mut authority, mut lacks_delta) = (Vec::new(), Authority::default(), None);
        let mut this_update = Time::MAX;
        for base in bases {
            if base.reasons == Reasons::NONE {
                set_aside.push(question.unusable(Cause::OutOfScope));
            }
            if covered.includes(base.reasons & wanted) || !self.spend(1 + deltas.len() / 8) {
                continue;
            }
            let pairs = deltas
                .iter()
                .filter(|delta| delta.crl.is_delta_of(&base.crl));
            for delta in pairs.copied().map(Some).chain([None]) {
                let set = Vec::from_iter([base].into_iter().chain(delta));
                let newest = delta.unwrap_or(base);
                if !Span::admits(span, Word::List(newest))
                    || !self.spend(1 + base.entries.len())
                    || !is_clear(&set, question.moment)
                {
                    continue;
                }
                match self.vouch(question, &set, span.is_none()) {
                    Ok(mut found) => {
                        authority.findings.append(&mut found.findings);
                        authority.listers.append(&mut found.listers);
                    }
                    Err(mut objections) => {
                        set_aside.append(&mut objections);
                        continue;
                    }
                }
                if delta.is_none()
                    && !online::delta_urls(question.certificate, &base.crl).is_empty()
                {
                    lacks_delta = Some(base.crl.clone());
                }
                lists.extend(set.iter().map(|list| list.crl.clone()));
                this_update = this_update.min(newest.crl.this_update());
                covered = covered | base.reasons;
                break;
            }
            if covered.includes(wanted) {
                return Some(Good {
                    evidence: Evidence::Lists(lists),
                    authority,
                    this_update,
                    lacks_delta,
                });
            }
        }
        set_aside.extend((!lists.is_empty()).then(|| question.unusable(Cause::SomeReasons)));
        None
    }

    /// What goes with relying on a complete list and maybe its delta, or why they do not count.
    fn vouch(
        &mut self,
        question: &Question,
        set: &[&List],
        must_be_current: bool,
    ) -> Result<Authority, Vec<Finding>> {
        // A complete list that its delta keeps current may be stale, but not forgetful.
        for (i, list) in set.iter().rev().enumerate() {
            let item = Item::Crl(list.crl.clone());
            let source = (i == 0 && must_be_current).then_some((&item, list.origin));
            if let Some(objection) = self.objection(question, &list.dates(), source) {
                return Err([objection].into());
            }
        }
        let mut all = Authority::default();
        for list in set {
            let mut found = (self.list_authority(question, &list.crl)).map_err(|why| [why])?;
            if !found.holds() {
                return Err(found.obstacles());
            }
            all.findings.append(&mut found.findings);
            all.listers.append(&mut found.listers);
        }
        Ok(all)
    }

    /// Tells the caller of a list of theirs that is damaged, even if another settles the matter.
    pub(super) fn note_damaged_lists(
        &mut self,
        question: &Question,
        words: &Words,
        set_aside: &mut Vec<Finding>,
    ) {
        let own_key = question.issuer().subject_key_identifier();
        let given = words.lists.iter().filter(|list| {
            list.origin == Origin::Given
                && own_key.is_some()
                && list.crl.authority_key_identifier() == own_key
        });
        for list in given.take(MAX_SPARE_LISTS) {
            if self.check(Item::Crl(list.crl.clone()), question.issuer())
                == Err(Error::InvalidSignature)
            {
                set_aside.push(
                    question
                        .unusable(Cause::BadSignature)
                        .at(list.crl.this_update()),
                );
            }
        }
    }
}
