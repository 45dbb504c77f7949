//! Judging one signer: the signature, its time-stamps, its path and its countersignatures.

use alloc::vec::Vec;

use super::claim::{Basis, Claim, Stamp};
use super::{Report, SignerReport};
use crate::cms::time_stamp::TimeStamp;
use crate::path::finding::tidy;
use crate::path::rules::Use;
use crate::path::run::{Run, SIGNATURE};
use crate::path::search::Path;
use crate::path::{Code, Effect, Finding, Role, Verdict};
use crate::x509::proof::{Checked, Proof};
use crate::{Certificate, Error, Time};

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
        let named = |list: &[Certificate]| {
            let named = list.iter().filter(|each| proof.names(each));
            named.take(MAX_CANDIDATES).cloned().collect::<Vec<_>>()
        };
        match (named(preferred), proof.number()) {
            (given, _) if !given.is_empty() => given,
            (_, Some(number)) => named(&self.find(|pool| pool.numbered(number))),
            (_, None) => named(&self.find(|pool| pool.certificates())),
        }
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
            if !self.spend(SIGNATURE) {
                break;
            }
            let checked = proof.check(certificate, &self.trust.options());
            let holds = checked.result.is_ok();
            if best.is_none() || holds && holders.is_empty() {
                best = Some((checked, certificate));
            }
            holders.extend(holds.then(|| certificate.clone()));
        }
        match (best, self.overrun()) {
            (Some((checked, certificate)), _) => report.record(checked, Some(certificate)),
            (None, Some(overrun)) => report.findings.push(overrun),
            (None, None) => report.record(Checked::failed(Error::CertificateRequired), None),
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

        let [content, signature, archive] = [
            Role::ContentTimeStamp,
            Role::TimeStamp,
            Role::ArchiveTimeStamp,
        ]
        .map(|role| self.judge_stamps(claim.stamps_of(role)));
        report.content_time_stamp = content.earliest;
        report.time_stamp = signature.earliest;
        report.archive_time_stamp = archive.earliest;
        let time: Time = signature.earliest.unwrap_or(self.now);
        report.validation_time = Some(time);

        let paths = holders
            .iter()
            .map(|holder| self.path(holder, Use::Signing, time));
        if let Some(path) = paths.min_by_key(|path| Verdict::of(&path.findings)) {
            // A time-stamp that could not be checked might have shown the signature to be in time.
            let may_be_earlier = (signature.unsettled)
                .is_some_and(|claim| signature.earliest.is_none_or(|time| claim < time));
            let soften = |finding: Finding| match finding.code() {
                Code::Expired | Code::Revoked | Code::OnHold
                    if may_be_earlier && finding.effect() == Effect::Failed =>
                {
                    finding.having(Effect::Indeterminate)
                }
                _ => finding,
            };
            report
                .findings
                .extend(path.findings.iter().cloned().map(soften));
            report.certificate = Some(path.certificates[0].clone());
            report.path.clone_from(&path.certificates);
            for references in &claim.references {
                (report.findings).extend(self.check_references(references, &path.certificates));
            }
            relied_on.push(path);
        }
        for stamps in [content, signature, archive] {
            report.findings.extend(stamps.findings);
            relied_on.extend(stamps.paths);
        }

        for counter in &claim.counters {
            let counter = self.judge_signer(counter, &[], relied_on);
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

    /// Judges a token that stands in place of a signature.
    fn judge_alone(
        &mut self,
        claim: &Claim,
        stamp: &Stamp,
        preferred: &[Certificate],
        relied_on: &mut Vec<Path>,
    ) -> SignerReport {
        let (mut report, path) = self.judge_stamp(stamp, preferred);
        report.level = claim.level;
        report
            .findings
            .extend(claim.findings.iter().chain(&claim.caveats).cloned());
        if Verdict::of(&report.findings) == Verdict::Passed {
            report.time_stamp = report.validation_time;
            relied_on.extend(path);
        }
        report
    }
}
