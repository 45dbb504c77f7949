//! Judging time-stamp tokens.

use alloc::vec::Vec;

use super::SignerReport;
use super::claim::Stamp;
use crate::cms::time_stamp::{Info, TimeStamp};
use crate::cms::{SignerInfo, oids};
use crate::path::question::Moment;
use crate::path::rules::Use;
use crate::path::run::{Existence, Run};
use crate::path::search::Path;
use crate::path::{Code, Effect, Finding, Verdict};
use crate::x509::GeneralName;
use crate::x509::proof::Checked;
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

impl Run<'_, '_> {
    /// Checks all of a token that needs neither an anchor nor the data that it stamps. Returns the
    /// certificates under which its signature holds.
    pub(super) fn check_token(
        &mut self,
        token: &TimeStamp,
        preferred: &[Certificate],
        report: &mut SignerReport,
    ) -> Vec<Certificate> {
        let (server, proof) = match token
            .server()
            .and_then(|server| Ok((server, token.proof()?)))
        {
            Ok(parts) => parts,
            Err(error) => {
                report.record(Checked::failed(error), None);
                return Vec::new();
            }
        };
        let (info, holders) = (&token.info, self.check_signature(&proof, preferred, report));
        report.signing_time = server.signing_time().ok().flatten();
        report.validation_time = Some(info.time);

        let findings = &mut report.findings;
        if let Some(name) = &info.server {
            for missing in findings
                .iter_mut()
                .filter(|each| each.code() == Code::CertificateMissing)
            {
                *missing = missing.clone().missing_is(name);
            }
            let other = holders.first().filter(|holder| !has_name(holder, name));
            findings.extend(
                other.map(|holder| Finding::about(Code::StampOtherServer, holder).with(name)),
            );
        }
        findings.extend((!server.binds_certificate()).then(|| Finding::new(Code::StampUnbound)));
        let hashes = report
            .hash
            .iter()
            .chain(&report.signature_hash)
            .chain(&info.hash);
        findings.extend(hashes.filter_map(|&hash| self.trust.weak_hash(hash)));
        let unknown = info.unknown_critical.as_ref();
        findings.extend(unknown.map(|oid| Finding::new(Code::UnknownCriticalExtension).with(oid)));
        if info.time > self.horizon() {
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
            let is_there = server.signed.has(&oid) || server.unsigned.has(&oid);
            findings.extend(is_there.then(|| Finding::new(code)));
        }
        holders
    }

    /// Judges a token that is known to have existed by then, and returns its server's path too.
    pub(super) fn judge_stamp(
        &mut self,
        stamp: &Stamp,
        preferred: &[Certificate],
        existence: Existence,
    ) -> (SignerReport, Option<Path>) {
        let token = match &stamp.token {
            Ok(token) => token,
            Err(error) => return (SignerReport::unreadable(error), None),
        };
        let mut report = SignerReport::new();
        let holders = self.check_token(token, preferred, &mut report);
        report.findings.extend(stamp.mismatch.clone());
        let paths = holders
            .iter()
            .map(|holder| self.judge_server(holder, &token.info, existence));
        let mut best = paths.min_by_key(Path::rank);
        if let Some(path) = &mut best {
            report.findings.append(&mut path.findings);
            report.certificate = Some(path.certificates[0].clone());
            report.path.clone_from(&path.certificates);
        }
        report.findings.extend(self.overrun());
        (report, best)
    }

    /// A server's path must hold at the token's time, and when the token is known to have existed:
    /// until then, whoever had its key could have made the token.
    fn judge_server(&mut self, server: &Certificate, info: &Info, existence: Existence) -> Path {
        let mut then = self.path(
            server,
            Use::TimeStamping,
            Moment::proven(info.time, info.accuracy),
        );
        if Verdict::of(&then.findings) != Verdict::Passed {
            return then;
        }
        let mut at = |time: Time| {
            let moment = match time < self.now {
                true => Moment::proven(time.max(info.time), 0),
                false => Moment::present(time.max(info.time)),
            };
            self.path(server, Use::HavingStamped, moment)
        };
        let passes = |path: &Path| Verdict::of(&path.findings) == Verdict::Passed;
        let mut since = at(existence.checked_time);
        // An archive time-stamp whose own server was not checked makes up only for expiry.
        if !passes(&since) && existence.time < existence.checked_time {
            let mut earlier = at(existence.time);
            if passes(&earlier)
                && earlier
                    .lost_since
                    .is_none_or(|lost| lost > existence.checked_time)
            {
                earlier.unchecked.get_or_insert_with(|| server.clone());
                since = earlier;
            }
        }

        (then.findings)
            .retain(|each| !matches!(each.code(), Code::RevokedLater | Code::RevocationNotChecked));
        then.findings
            .extend((!passes(&since)).then(|| Finding::about(Code::ServerLapsed, server)));
        // The token is not shown to be wrong: it can only no longer be relied on.
        then.findings.extend(
            since
                .findings
                .into_iter()
                .map(|finding| match finding.effect() {
                    Effect::Failed => finding.having(Effect::Indeterminate),
                    _ => finding,
                }),
        );
        if since.certificates == then.certificates {
            for (old, new) in then.evidence.iter_mut().zip(since.evidence) {
                *old = new.or(old.take());
            }
            then.listers.extend(since.listers);
        }
        Path {
            unchecked: since.unchecked,
            ..then
        }
    }
}

/// Whether the certificate has this name, as its subject or otherwise.
fn has_name(certificate: &Certificate, name: &GeneralName) -> bool {
    name.directory() == Some(certificate.subject())
        || (certificate.readable().alternative_names()).is_ok_and(|names| names.contains(name))
}
