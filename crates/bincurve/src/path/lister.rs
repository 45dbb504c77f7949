//! Whether the key that signed a CRL may speak for a certificate (RFC 5280, section 6.3.3, f and g).

use alloc::vec::Vec;

use super::question::{Authority, Moment, Question};
use super::revocation::signed_too_late;
use super::rules::{self, Use};
use super::run::{Item, Run};
use super::search::Path;
use super::{Cause, Code, Effect, Finding, Role, SKEW};
use crate::x509::{Crl, KeyUsage};
use crate::{Certificate, Error};

/// How many keys that sign lists may be validated for one another's sake.
const MAX_DEPTH: usize = 4;

/// Whether the list names this key, or none.
pub(super) fn may_have_signed(signer: &Certificate, crl: &Crl) -> bool {
    let identifiers = signer
        .subject_key_identifier()
        .zip(crl.authority_key_identifier());
    identifiers.is_none_or(|(own, named)| own == named)
}

/// A key that is not the CA's own must be certified for lists in so many words.
fn is_for_lists(certificate: &Certificate) -> bool {
    certificate.allows(KeyUsage::CRL_SIGN)
        && (certificate.is_ca() || certificate.readable().key_usage.is_some())
}

impl Run<'_, '_> {
    /// What stands for and against the list's signer. It is an error if the list is not authentic.
    pub(super) fn list_authority(
        &mut self,
        question: &Question,
        crl: &Crl,
    ) -> Result<Authority, Finding> {
        let mut authority = match self.by_the_ca(question, crl) {
            Ok(found) if found.holds() => found,
            own => match (self.by_another_key(question, crl), own) {
                (Some(other), Ok(own)) if !other.holds() => own,
                (Some(other), _) => other,
                (None, own) => own?,
            },
        };
        authority
            .findings
            .extend(crl.unknown_critical().first().map(|oid| {
                let finding = question.unusable(Cause::UnknownExtension);
                (finding.with(format_args!(
                    "the CRL has the unknown critical extension {oid}"
                )))
                .having(Effect::Indeterminate)
            }));
        Ok(authority)
    }

    /// For a list by the very key that issued the certificate.
    fn by_the_ca(&mut self, question: &Question, crl: &Crl) -> Result<Authority, Finding> {
        let ca = question.issuer();
        let is_named = crl.issuer() == ca.subject();
        let result = match is_named {
            true => self.check(Item::Crl(crl.clone()), ca),
            false => Err(Error::InvalidSignature),
        };
        result.map_err(|error| {
            let finding = match error {
                Error::InvalidSignature if is_named && may_have_signed(ca, crl) => {
                    question.unusable(Cause::BadSignature)
                }
                Error::InvalidSignature => (question.unusable(Cause::SignerUnknown))
                    .missing_is(crl.issuer())
                    .key_identifier_is(crl.authority_key_identifier()),
                error => question.finding(Code::DataUnusable).with(error),
            };
            finding.at(crl.this_update())
        })?;
        let mut authority = Authority {
            findings: self.trust.weak_signature(crl.signed(), ca),
            listers: Vec::new(),
        };
        if !self.is_anchor(ca) && !ca.allows(KeyUsage::CRL_SIGN) {
            let finding = question.unusable(Cause::MayNotSignLists);
            authority
                .findings
                .push(finding.having(Effect::Indeterminate));
        }
        signed_too_late(question, crl.this_update(), &mut authority);
        Ok(authority)
    }

    /// For a list by a separate or a newer key of the CA, or by the issuer of an indirect list.
    fn by_another_key(&mut self, question: &Question, crl: &Crl) -> Option<Authority> {
        let mut best = None;
        for signer in self.find(|pool| pool.named(crl.issuer())) {
            if signer == *question.issuer()
                || !may_have_signed(&signer, crl)
                || !(self.is_anchor(&signer) || is_for_lists(&signer))
                || self.check(Item::Crl(crl.clone()), &signer).is_err()
            {
                continue;
            }
            let Some(mut found) = self.judge_lister(question, crl, &signer) else {
                continue;
            };
            found
                .findings
                .extend(self.trust.weak_signature(crl.signed(), &signer));
            if found.holds() {
                return Some(found.within(Role::CrlIssuer));
            }
            best = best.or(Some(found.within(Role::CrlIssuer)));
        }
        best
    }

    fn judge_lister(
        &mut self,
        question: &Question,
        crl: &Crl,
        signer: &Certificate,
    ) -> Option<Authority> {
        let is_direct = crl.issuer() == question.certificate.issuer();
        if signer == question.certificate {
            // It may say that it is revoked, but that it is good only if its CA left that to it.
            let own_word = question
                .unusable(Cause::OwnWord)
                .having(Effect::Indeterminate);
            return Some(Authority {
                findings: Vec::from_iter(is_direct.then_some(own_word)),
                listers: Vec::new(),
            });
        }
        if self.listers.contains(signer)
            || self.listers.len() == MAX_DEPTH && !self.spend(usize::MAX)
        {
            return None;
        }
        let issued = crl.this_update();
        let moment = match issued > question.moment.limit {
            true => Moment::proven(issued, 0),
            false => question.moment,
        };
        self.listers.push(signer.clone());
        let mut path = self.path(signer, Use::Listing, moment);
        self.listers.pop();
        if !path.is_traced || !is_kin(&path, question, is_direct) {
            return None;
        }

        let mut findings = core::mem::take(&mut path.findings);
        findings.extend(
            rules::dates(signer, issued.plus_seconds(SKEW))
                .filter(|each| each.code() == Code::NotYetValid),
        );
        // Whoever steals such a key can date lists before the theft.
        let known = self.existence(&Item::Crl(crl.clone())).checked_time;
        let lost = path.lost_since.filter(|&since| since <= known);
        findings.extend(lost.map(|since| Finding::about(Code::Revoked, signer).at(since)));
        Some(Authority {
            findings,
            listers: [path].into(),
        })
    }
}

/// Whether a lister has the certificate's own anchor. One that bears the CA's name must also come
/// from that CA or from those above it, or any other CA could take the name (RFC 4158, section 8.2).
fn is_kin(lister: &Path, question: &Question, is_direct: bool) -> bool {
    let same_anchor = (lister.certificates.last().zip(question.above.last()))
        .is_some_and(|(a, b)| a.subject() == b.subject() && a.key_der() == b.key_der());
    let is_above =
        |each: &Certificate| (question.above.iter()).any(|ca| ca.subject() == each.subject());
    same_anchor && (!is_direct || lister.certificates.iter().all(is_above))
}
