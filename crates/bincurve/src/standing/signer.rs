//! Judging one signer: the signature, its time-stamps, its path and its countersignatures.

use alloc::vec::Vec;

use super::claim::{Basis, Claim, Stamp};
use super::timeline::{Archive, Timeline};
use super::{Report, SignerReport};
use crate::cms::time_stamp::TimeStamp;
use crate::path::finding::tidy;
use crate::path::question::Moment;
use crate::path::rules::Use;
use crate::path::run::Run;
use crate::path::search::Path;
use crate::path::{Code, Effect, Finding, Role, Verdict};
use crate::x509::proof::{Checked, Hint, Proof};
use crate::{Certificate, Error};

/// How many certificates that answer to a signer's identifier are tried.
const MAX_CANDIDATES: usize = 8;

impl Claim<'_> {
    /// The report, before anything is checked.
    fn blank_report(&self) -> SignerReport {
        let mut report = SignerReport::new();
        (report.level, report.signing_time) = (self.level, self.signing_time);
        report.findings.clone_from(&self.findings);
        let claim = Finding::new(Code::SigningTimeNotChecked);
        (report.findings).extend(self.signing_time.map(|time| claim.at(time)));
        report
    }

    /// Lists all that only a validation with anchors checks.
    fn list_unchecked(&self, report: &mut SignerReport) {
        (report.findings).splice(..0, Report::UNCHECKED.map(Finding::new));
        let mut list = |code, role| {
            let tokens = self.stamps_of(role).flat_map(|stamp| &stamp.token);
            let time = tokens.map(TimeStamp::time).min();
            let finding = time.into_iter().fold(Finding::new(code), Finding::at);
            (report.findings).extend(self.stamps_of(role).next().map(|_| finding));
            time
        };
        report.time_stamp = list(Code::TimeStampNotChecked, Role::TimeStamp);
        report.content_time_stamp = list(Code::ContentTimeStampNotChecked, Role::ContentTimeStamp);
        report.archive_time_stamp = list(Code::ArchiveTimeStampNotChecked, Role::ArchiveTimeStamp);
        for (code, is_there) in [
            (Code::CountersignatureNotChecked, !self.counters.is_empty()),
            (Code::ReferencesNotChecked, !self.references.is_empty()),
        ] {
            report.findings.extend(is_there.then(|| Finding::new(code)));
        }
    }
}

impl Run<'_, '_> {
    /// The certificates that a signature may mean. Any in `preferred` shut out the rest.
    fn candidates(&mut self, proof: &dyn Proof, preferred: &[Certificate]) -> Vec<Certificate> {
        let mut named = Vec::from_iter(preferred.iter().filter(|each| proof.names(each)).cloned());
        if named.is_empty() {
            named = match proof.number() {
                Some(number) => self.find(|pool| pool.numbered(number)),
                None => self.find(|pool| pool.certificates()),
            };
            named.retain(|each| proof.names(each));
        }
        // Namesakes must not crowd out the true one unnoticed.
        if named.len() > MAX_CANDIDATES && proof.number().is_some() {
            self.spend(usize::MAX);
        }
        named.truncate(MAX_CANDIDATES);
        named
    }

    /// Checks the mathematics, and returns each certificate under which it holds.
    pub(super) fn check_signature(
        &mut self,
        proof: &dyn Proof,
        preferred: &[Certificate],
        report: &mut SignerReport,
    ) -> Vec<Certificate> {
        let (mut holders, mut best) = (Vec::new(), None);
        let candidates = self.candidates(proof, preferred);
        for certificate in &candidates {
            if !self.spend_on_key(certificate) {
                break;
            }
            let checked = proof.check(certificate, &self.trust.options());
            let holds = checked.result.is_ok();
            // A namesake that cannot be used must not hide that the signature is wrong.
            let rank = |each: &Checked| {
                (
                    each.result.is_err(),
                    each.result != Err(Error::InvalidSignature),
                )
            };
            if (best.as_ref()).is_none_or(|(best, _)| rank(&checked) < rank(best)) {
                best = Some((checked, certificate));
            }
            holders.extend(holds.then(|| certificate.clone()));
        }
        match (best, self.overrun()) {
            (Some((checked, certificate)), _) => report.record(checked, Some(certificate)),
            (None, Some(overrun)) => report.findings.push(overrun),
            (None, None) => {
                report.result = Err(Error::CertificateRequired);
                let missing = Finding::new(Code::CertificateMissing);
                report.findings.push(match proof.hint() {
                    Some(Hint::Serial(issuer, serial)) => {
                        missing.issuer_is(issuer).serial_number_is(serial)
                    }
                    Some(Hint::Key(identifier)) => missing.key_identifier_is(Some(identifier)),
                    None => missing,
                });
            }
        }
        holders
    }

    /// The report on a signer whose signature cannot be checked at all.
    fn unchecked(&mut self, claim: &Claim, preferred: &[Certificate]) -> SignerReport {
        let mut report = claim.blank_report();
        match &claim.basis {
            Basis::Unreadable(error) => report.record(Checked::failed(error.clone()), None),
            Basis::NoContent(proof) => {
                report.certificate = self.candidates(&**proof, preferred).pop();
                report.result = Err(Error::malformed("message", Code::ContentMissing.text()));
                report.findings.push(Finding::new(Code::ContentMissing));
            }
            Basis::Signature(_) | Basis::Token(_) => {}
        }
        report
    }

    /// Checks a signer's mathematics, and lists all else as not checked.
    pub(super) fn check_signer(
        &mut self,
        claim: &Claim,
        preferred: &[Certificate],
    ) -> SignerReport {
        let mut report = claim.blank_report();
        match &claim.basis {
            Basis::Signature(proof) => {
                self.check_signature(&**proof, preferred, &mut report);
                claim.list_unchecked(&mut report);
            }
            Basis::Token(stamp) => {
                claim.list_unchecked(&mut report);
                match stamp
                    .token
                    .as_ref()
                    .map_err(Error::clone)
                    .and_then(TimeStamp::proof)
                {
                    Ok(proof) => drop(self.check_signature(&proof, preferred, &mut report)),
                    Err(error) => report.record(Checked::failed(error), None),
                }
                report.findings.extend(stamp.mismatch.clone());
                report.time_stamp = stamp.token.as_ref().ok().map(TimeStamp::time);
            }
            _ => return self.unchecked(claim, preferred),
        }
        report
    }

    /// Judges a signer or a countersigner in full. Its own path, and then those of its time-stamps
    /// and countersigners that pass, go to `relied_on`.
    pub(super) fn judge_signer(
        &mut self,
        claim: &Claim,
        preferred: &[Certificate],
        relied_on: &mut Vec<Path>,
    ) -> SignerReport {
        self.judge_within(claim, preferred, Vec::new(), relied_on)
    }

    /// `archives` are those of the signers whom this one countersigns.
    fn judge_within<'s, 'a>(
        &mut self,
        claim: &'s Claim<'a>,
        preferred: &[Certificate],
        mut archives: Vec<Archive<'s, 'a>>,
        relied_on: &mut Vec<Path>,
    ) -> SignerReport {
        let proof = match &claim.basis {
            Basis::Signature(proof) => proof,
            Basis::Token(stamp) => return self.judge_alone(claim, stamp, preferred, relied_on),
            _ => return self.unchecked(claim, preferred),
        };
        let mut report = claim.blank_report();
        let holders = self.check_signature(&**proof, preferred, &mut report);
        let hashes = report.hash.iter().chain(&report.signature_hash);
        (report.findings).extend(hashes.filter_map(|&hash| self.trust.weak_hash(hash)));
        report.findings.extend_from_slice(&claim.caveats);

        let mut timeline = self.judge_stamps(claim, &mut archives);
        let path = self.judge_holders(&holders, &mut timeline);
        report.content_time_stamp = timeline.earliest(Role::ContentTimeStamp);
        report.time_stamp = timeline.earliest(Role::TimeStamp);
        report.archive_time_stamp = timeline.earliest(Role::ArchiveTimeStamp);
        report.validation_time = Some(timeline.moment().map_or(self.now, |moment| moment.time));

        // A signature that is to last cannot do without a time-stamp.
        let stands = (path.as_ref())
            .is_some_and(|path| Verdict::of(&path.findings) == Verdict::Passed)
            && (!self.lasting || timeline.moment().is_some());
        if let Some(mut path) = path {
            let may_be_earlier = timeline.may_be_earlier();
            report
                .findings
                .extend(path.findings.drain(..).map(|finding| match finding.code() {
                    Code::Expired | Code::Revoked | Code::OnHold
                        if may_be_earlier && finding.effect() == Effect::Failed =>
                    {
                        finding.having(Effect::Indeterminate)
                    }
                    _ => finding,
                }));
            report.certificate = Some(path.certificates[0].clone());
            report.path.clone_from(&path.certificates);
            for references in &claim.references {
                (report.findings).extend(self.check_references(references, &path.certificates));
            }
            relied_on.push(path);
        }
        timeline.finish(stands, &mut report.findings, relied_on);

        for counter in &claim.counters {
            let counter = self.judge_within(counter, &[], archives.clone(), relied_on);
            // Only its gravest finding is repeated, or a chain of them would cost its length squared.
            let gravest =
                (counter.findings.first()).filter(|each| Verdict::of([*each]) != Verdict::Passed);
            (report.findings)
                .extend(gravest.map(|each| each.clone().within(Role::Countersignature)));
            report.countersignatures.push(counter);
        }
        report.findings.extend(self.overrun());
        tidy(&mut report.findings);
        report
    }

    /// The best path of any of `holders`, at the time that the time-stamps fix.
    fn judge_holders(&mut self, holders: &[Certificate], timeline: &mut Timeline) -> Option<Path> {
        loop {
            let moment = timeline.moment().unwrap_or(Moment::present(self.now));
            let paths = holders
                .iter()
                .map(|holder| self.path(holder, Use::Signing, moment));
            let path = paths.min_by_key(Path::rank)?;
            // Whoever has a revoked key needs only a time-stamp server's lost one beside it.
            let is_saved = Verdict::of(&path.findings) != Verdict::Failed
                && (path.revoked_since)
                    .is_some_and(|since| since <= Moment::present(self.now).limit);
            if !(is_saved && timeline.demand_checked_servers()) {
                return Some(path);
            }
        }
    }

    /// Judges a token that stands in place of a signature.
    fn judge_alone(
        &mut self,
        claim: &Claim,
        stamp: &Stamp,
        preferred: &[Certificate],
        relied_on: &mut Vec<Path>,
    ) -> SignerReport {
        // Each archive time-stamp of such a claim is over its token.
        let mut archives = Vec::new();
        let timeline = self.judge_stamps(claim, &mut archives);
        let (mut report, path) = self.judge_covered(stamp, preferred, archives.iter());
        report.level = claim.level;
        report.archive_time_stamp = timeline.earliest(Role::ArchiveTimeStamp);
        report
            .findings
            .extend(claim.findings.iter().chain(&claim.caveats).cloned());
        let stands = Verdict::of(&report.findings) == Verdict::Passed;
        if stands {
            report.time_stamp = report.validation_time;
            relied_on.extend(path);
        }
        timeline.finish(stands, &mut report.findings, relied_on);
        report
    }
}
