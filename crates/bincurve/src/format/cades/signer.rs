//! Judging one signer: the signature, its time-stamps, its path and its countersignatures.

use alloc::vec::Vec;

use super::finding::tidy;
use super::rules::Use;
use super::run::{Run, SIGNATURE};
use super::search::Path;
use super::stamping::Stamped;
use super::{Code, Effect, Finding, Level, Role, SignerReport, TimeStamp, Verdict, references};
use crate::asn1::{ObjectIdentifier, known};
use crate::cms::{Checker, Identifier, SignerInfo, oids};
use crate::{Certificate, Error, Result, Time, limits};

/// Time-stamps of the levels above X Long, which are not checked, and so must stop a pass.
const OTHER_TIME_STAMPS: [ObjectIdentifier; 6] = [
    known("1.2.840.113549.1.9.16.2.25"),
    known("1.2.840.113549.1.9.16.2.26"),
    known("1.2.840.113549.1.9.16.2.27"),
    known("1.2.840.113549.1.9.16.2.48"),
    known("0.4.0.1733.2.2"),
    known("0.4.0.1733.2.4"),
];

/// How many certificates that answer to a signer's identifier are tried.
const MAX_CANDIDATES: usize = 8;

/// A signer, with the tokens and signers that are inside it.
pub(crate) struct Signature<'m> {
    pub info: SignerInfo<'m>,
    pub stamps: Vec<Result<TimeStamp>>,
    pub content_stamps: Vec<Result<TimeStamp>>,
    counters: Vec<Result<Signature<'m>>>,
    /// What was found while reading it.
    findings: Vec<Finding>,
}

impl Signature<'_> {
    /// The level that its attributes claim.
    fn level(&self) -> Level {
        let has = |oids: [ObjectIdentifier; 2]| oids.iter().all(|oid| self.info.unsigned.has(oid));
        match () {
            () if !self.info.binds_certificate() => Level::Cms,
            () if self.stamps.is_empty() => Level::Bes,
            () if !has([oids::CERTIFICATE_REFS, oids::REVOCATION_REFS]) => Level::T,
            () if !has([oids::CERTIFICATE_VALUES, oids::REVOCATION_VALUES]) => Level::C,
            () => Level::XLong,
        }
    }

    /// The report, before anything is checked.
    pub fn blank_report(&self) -> SignerReport {
        let mut report = SignerReport::new();
        report.level = Some(self.level());
        report.findings.clone_from(&self.findings);
        report.findings.extend(other_attributes(&self.info));
        let claim = Finding::new(Code::SigningTimeNotChecked);
        match self.info.signing_time() {
            Ok(time) => {
                report.signing_time = time;
                report.findings.extend(time.map(|time| claim.at(time)));
            }
            Err(error) => report.findings.push(claim.with(error)),
        }
        report
    }

    /// Lists all that only a validation with anchors checks.
    pub fn list_unchecked(&self, report: &mut SignerReport) {
        let mut list = |code, stamps: &[Result<TimeStamp>]| {
            let time = stamps.iter().flatten().map(TimeStamp::time).min();
            let finding = time.into_iter().fold(Finding::new(code), Finding::at);
            report
                .findings
                .extend((!stamps.is_empty()).then_some(finding));
            time
        };
        report.time_stamp = list(Code::TimeStampNotChecked, &self.stamps);
        report.content_time_stamp = list(Code::ContentTimeStampNotChecked, &self.content_stamps);
        if !self.counters.is_empty() {
            (report.findings).push(Finding::new(Code::CountersignatureNotChecked));
        }
        report.findings.extend(references::unchecked(&self.info));
    }
}

/// Names the attributes that nothing checks.
pub(crate) fn other_attributes(info: &SignerInfo) -> impl Iterator<Item = Finding> + use<> {
    let names = info.not_checked(&[
        oids::SIGNING_TIME,
        oids::CONTENT_TIME_STAMP,
        oids::COUNTERSIGNATURE,
        oids::SIGNATURE_TIME_STAMP,
        oids::CERTIFICATE_REFS,
        oids::REVOCATION_REFS,
        oids::CERTIFICATE_VALUES,
        oids::REVOCATION_VALUES,
    ]);
    (names.into_iter()).map(|name| Finding::new(Code::AttributeNotChecked).with(name))
}

impl Run<'_, '_> {
    /// Reads what is inside a signer, and gathers its certificates and revocation data.
    pub(crate) fn read_signer<'m>(&mut self, info: SignerInfo<'m>) -> Signature<'m> {
        self.admit_signer();
        let mut findings = Vec::from_iter(self.gather_values(&info));
        let stamps = self.read_stamps(
            info.unsigned.values(&oids::SIGNATURE_TIME_STAMP),
            &mut findings,
        );
        let content_stamps =
            self.read_stamps(info.signed.values(&oids::CONTENT_TIME_STAMP), &mut findings);
        let counters = info.countersignatures();
        let counters = (counters.map(|each| each.map(|info| self.read_signer(info)))).collect();
        Signature {
            info,
            stamps,
            content_stamps,
            counters,
            findings,
        }
    }

    fn read_stamps<'m>(
        &mut self,
        tokens: impl Iterator<Item = &'m [u8]>,
        findings: &mut Vec<Finding>,
    ) -> Vec<Result<TimeStamp>> {
        let (what, limit) = (
            "the number of a signer's time-stamps",
            limits::MAX_TIME_STAMPS,
        );
        let tokens = tokens.take(limit + 1).zip(1..);
        let read = |(token, count)| {
            Error::check_limit(what, limit as u64, count)?;
            let stamp = TimeStamp::from_token(token)?;
            findings.extend(self.gather_message(&stamp.data));
            for server in stamp.data.signer_infos().flatten() {
                findings.extend(self.gather_values(&server));
            }
            Ok(stamp)
        };
        tokens.map(read).collect()
    }

    /// The certificates that a signer may mean. Any in `required` shut out the rest.
    pub(crate) fn candidates(
        &mut self,
        info: &SignerInfo,
        required: &[Certificate],
    ) -> Vec<Certificate> {
        let (Identifier::Serial { serial: number, .. } | Identifier::Key(number)) = info.identifier;
        let named = |list: &[Certificate]| {
            let named = list
                .iter()
                .filter(|each| Identifier::of(each).any(|own| own == info.identifier));
            named.take(MAX_CANDIDATES).cloned().collect::<Vec<_>>()
        };
        match named(required) {
            none if none.is_empty() => named(&self.find(|pool| pool.numbered(number))),
            given => given,
        }
    }

    /// Checks the mathematics, and returns each certificate under which it holds.
    pub(crate) fn check_signature<'m>(
        &mut self,
        checker: &mut Checker<'m>,
        info: &SignerInfo<'m>,
        required: &[Certificate],
        report: &mut SignerReport,
    ) -> Vec<Certificate> {
        let (mut holders, mut best) = (Vec::new(), None);
        for certificate in self.candidates(info, required) {
            if !self.spend(SIGNATURE) {
                break;
            }
            let signer = checker.check_with(info, &certificate);
            if best.is_none() || signer.result().is_ok() && holders.is_empty() {
                best = Some(signer.clone());
            }
            holders.extend(signer.result().is_ok().then_some(certificate));
        }
        // With no certificate at all, this says so, and still names the hash.
        report.record(&best.unwrap_or_else(|| checker.check(info)));
        if report.result.is_ok() && holders.is_empty() {
            report.findings.push(Finding::new(Code::OverBudget));
        }
        holders
    }

    /// Judges a signer or a countersigner in full. `content` is what it signed.
    pub(crate) fn judge_signer<'m>(
        &mut self,
        checker: &mut Checker<'m>,
        signature: &Signature<'m>,
        content: Stamped,
        required: &[Certificate],
    ) -> SignerReport {
        let (info, mut report) = (&signature.info, signature.blank_report());
        let holders = self.check_signature(checker, info, required, &mut report);
        let hashes = report.hash.iter().chain(&report.signature_hash);
        (report.findings).extend(hashes.filter_map(|&hash| self.trust.weak_hash(hash)));

        let content = content.as_text(report.as_text);
        let stamps = self.judge_stamps(&signature.content_stamps, content, Role::ContentTimeStamp);
        report.content_time_stamp = stamps.earliest;
        report.findings.extend(stamps.findings);
        if let Some((path, _)) = self.judge_standing(signature, &holders, &mut report) {
            report
                .findings
                .extend(self.check_references(info, &path.certificates));
        }
        let is_there = |oid: &&ObjectIdentifier| info.unsigned.has(oid) || info.signed.has(oid);
        report
            .findings
            .extend(OTHER_TIME_STAMPS.iter().find(is_there).map(|oid| {
                let finding = Finding::new(Code::Unsupported).within(Role::TimeStamp);
                finding.with(format_args!("the attribute {oid}, of a level above X Long"))
            }));

        for counter in &signature.counters {
            let counter = match counter {
                Ok(counter) => {
                    self.judge_signer(checker, counter, Stamped::Bytes(info.signature), &[])
                }
                Err(error) => SignerReport::unreadable(error),
            };
            // Only its gravest finding is repeated, or a chain of them would cost its length squared.
            let gravest = counter
                .findings
                .first()
                .filter(|each| Verdict::of([*each]) != Verdict::Passed);
            report
                .findings
                .extend(gravest.map(|each| each.clone().within(Role::Countersignature)));
            report.countersignatures.push(counter);
        }
        report.findings.extend(self.overrun());
        tidy(&mut report.findings);
        report
    }

    /// Fixes the time of validation by the signature time-stamps, and judges the best of `holders`
    /// at that time. Returns its path, and the certificates of the time-stamps' paths.
    pub(crate) fn judge_standing(
        &mut self,
        signature: &Signature,
        holders: &[Certificate],
        report: &mut SignerReport,
    ) -> Option<(Path, Vec<Certificate>)> {
        let signed = Stamped::Bytes(signature.info.signature);
        let stamps = self.judge_stamps(&signature.stamps, signed, Role::TimeStamp);
        let time: Time = stamps.earliest.unwrap_or(self.now);
        (report.time_stamp, report.validation_time) = (stamps.earliest, Some(time));
        report.findings.extend(stamps.findings);

        let paths = holders
            .iter()
            .map(|holder| self.path(holder, Use::Signing, time));
        let path = paths.min_by_key(|path| Verdict::of(&path.findings))?;
        // A time-stamp that could not be checked might have shown the signature to be in time.
        let may_be_earlier = stamps
            .unsettled
            .is_some_and(|claim| stamps.earliest.is_none_or(|time| claim < time));
        report.findings.extend(
            path.findings
                .iter()
                .cloned()
                .map(|finding| match finding.code() {
                    Code::Expired | Code::Revoked | Code::OnHold
                        if may_be_earlier && finding.effect() == Effect::Failed =>
                    {
                        finding.having(Effect::Indeterminate)
                    }
                    _ => finding,
                }),
        );
        report.certificate = Some(path.certificates[0].clone());
        report.path.clone_from(&path.certificates);
        Some((path, stamps.certificates))
    }
}
