//! Judging time-stamp tokens.

use alloc::vec::Vec;

use super::SignerReport;
use super::claim::Stamp;
use crate::cms::time_stamp::TimeStamp;
use crate::cms::{SignerInfo, oids};
use crate::path::rules::Use;
use crate::path::run::Run;
use crate::path::search::Path;
use crate::path::{Code, Effect, Finding, SKEW, Verdict};
use crate::{Certificate, Time};

/// Names the attributes of a CMS signer that nothing checks.
pub(crate) fn other_attributes(info: &SignerInfo) -> impl Iterator<Item = Finding> + use<> {
    let names = info.not_checked(&[
        oids::SIGNING_TIME,
        oids::CONTENT_TIME_STAMP,
        oids::COUNTERSIGNATURE,
        oids::SIGNATURE_TIME_STAMP,
        oids::ARCHIVE_TIME_STAMP,
        oids::CERTIFICATE_REFS,
        oids::REVOCATION_REFS,
        oids::CERTIFICATE_VALUES,
        oids::REVOCATION_VALUES,
        oids::ARCHIVE_INDEX,
    ]);
    (names.into_iter()).map(|name| Finding::new(Code::AttributeNotChecked).with(name))
}

/// What a signer's tokens of one kind come to.
#[derive(Default)]
pub(super) struct Stamps {
    /// Of those that pass.
    pub earliest: Option<Time>,
    /// The earliest time that one which neither passes nor fails may have.
    pub unsettled: Option<Time>,
    pub findings: Vec<Finding>,
    /// Of the servers of those that pass.
    pub paths: Vec<Path>,
}

impl Run<'_, '_> {
    pub(super) fn judge_stamps<'s, 'c: 's>(
        &mut self,
        list: impl Iterator<Item = &'s Stamp<'c>>,
    ) -> Stamps {
        let mut stamps = Stamps::default();
        for stamp in list {
            let (report, path) = self.judge_stamp(stamp, &[]);
            let time = stamp.token.as_ref().map_or(Time::MIN, TimeStamp::time);
            let earlier = |known: Option<Time>| Some(known.map_or(time, |known| known.min(time)));
            match Verdict::of(&report.findings) {
                Verdict::Passed => {
                    stamps.earliest = earlier(stamps.earliest);
                    stamps.paths.extend(path);
                }
                Verdict::Indeterminate => stamps.unsettled = earlier(stamps.unsettled),
                Verdict::Failed => {}
            }
            (stamps.findings).extend(
                report
                    .findings
                    .into_iter()
                    .map(|each| each.within(stamp.role)),
            );
        }
        stamps
    }

    /// Judges a token, and returns its server's path too.
    pub(super) fn judge_stamp(
        &mut self,
        stamp: &Stamp,
        preferred: &[Certificate],
    ) -> (SignerReport, Option<Path>) {
        let token = stamp.token.as_ref().map_err(Clone::clone);
        let (info, server, proof) =
            match token.and_then(|token| Ok((&token.info, token.server()?, token.proof()?))) {
                Ok(parts) => parts,
                Err(error) => return (SignerReport::unreadable(&error), None),
            };
        let mut report = SignerReport::new();
        let holders = self.check_signature(&proof, preferred, &mut report);
        report.signing_time = server.signing_time().ok().flatten();
        report.validation_time = Some(info.time);
        report.findings.extend(stamp.mismatch.clone());

        let findings = &mut report.findings;
        let hashes = report
            .hash
            .iter()
            .chain(&report.signature_hash)
            .chain(&info.hash);
        findings.extend(hashes.filter_map(|&hash| self.trust.weak_hash(hash)));
        let unknown = info.unknown_critical.as_ref();
        findings.extend(unknown.map(|oid| Finding::new(Code::UnknownCriticalExtension).with(oid)));
        if info.time > self.now.plus_seconds(SKEW) {
            findings.push(Finding::new(Code::StampInFuture).at(info.time));
        }
        findings.extend(other_attributes(&server));
        for (oid, code) in [
            (oids::COUNTERSIGNATURE, Code::CountersignatureNotChecked),
            (oids::CERTIFICATE_REFS, Code::ReferencesNotChecked),
            (oids::REVOCATION_REFS, Code::ReferencesNotChecked),
            (oids::SIGNATURE_TIME_STAMP, Code::TimeStampNotChecked),
            (oids::CONTENT_TIME_STAMP, Code::ContentTimeStampNotChecked),
        ] {
            findings.extend(
                (server.signed.has(&oid) || server.unsigned.has(&oid)).then(|| Finding::new(code)),
            );
        }

        let paths = holders
            .iter()
            .map(|holder| self.judge_server(holder, info.time));
        let best = paths.min_by_key(|path| Verdict::of(&path.findings));
        if let Some(best) = &best {
            let path = &best.certificates;
            findings.extend_from_slice(&best.findings);
            if (info.server.as_ref())
                .is_some_and(|name| name.as_ref() != Some(path[0].subject_name()))
            {
                let finding = Finding::new(Code::AttributeNotChecked);
                findings.push(
                    finding.with("the server's name in the token, which is not its certificate's"),
                );
            }
            (report.certificate, report.path) = (Some(path[0].clone()), path.clone());
        }
        findings.extend(self.overrun());
        (report, best)
    }

    /// A server's path must hold at the token's time, and at present.
    fn judge_server(&mut self, server: &Certificate, time: Time) -> Path {
        let mut then = self.path(server, Use::TimeStamping, time);
        let findings = &mut then.findings;
        if Verdict::of(&*findings) == Verdict::Passed {
            let now = self.path(server, Use::TimeStamping, self.now).findings;
            if Verdict::of(&now) != Verdict::Passed {
                findings.retain(|finding| finding.code() != Code::RevokedLater);
                findings.push(Finding::about(Code::ServerLapsed, server));
            }
            // The token is not shown to be wrong: it can only no longer be relied on.
            findings.extend(now.into_iter().map(|finding| match finding.effect() {
                Effect::Failed => finding.having(Effect::Indeterminate),
                _ => finding,
            }));
        }
        then
    }
}
