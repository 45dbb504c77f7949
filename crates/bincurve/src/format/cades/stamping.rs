//! Judging time-stamp tokens.

use alloc::vec;
use alloc::vec::Vec;

use super::rules::Use;
use super::run::Run;
use super::time_stamp::Info;
use super::{Code, Effect, Finding, Message, Role, SKEW, SignerReport, TimeStamp, Verdict};
use super::{references, signer};
use crate::cms::{SignedData, oids};
use crate::{Certificate, Result, Time};

/// What a token should be over.
#[derive(Clone, Copy)]
pub(crate) enum Stamped<'a> {
    Bytes(&'a [u8]),
    /// A message's document; with the flag, also as text with CRLF.
    Document(&'a Message, bool),
}

impl Stamped<'_> {
    pub fn as_text(self, as_text: bool) -> Self {
        match self {
            Self::Document(message, _) => Self::Document(message, as_text),
            bytes => bytes,
        }
    }

    /// What is wrong with the token's imprint.
    pub fn check(self, info: &Info) -> Option<Finding> {
        let digests = info.hash.clone().and_then(|hash| match self {
            Self::Bytes(bytes) => Ok(vec![hash.digest(bytes)?]),
            Self::Document(message, as_text) => {
                let digests = message.digests(hash)?.into_iter();
                Ok(digests.take(1 + usize::from(as_text)).collect())
            }
        });
        match digests {
            Ok(digests) if digests.iter().any(|digest| **digest == *info.imprint) => None,
            Ok(digests) if digests.is_empty() => Some(Finding::new(Code::SecondPassNeeded)),
            Ok(digests) if digests.len() == 1 && matches!(self, Self::Document(_, true)) => {
                let why = "a hash of its own over text whose line ends were changed";
                Some(Finding::new(Code::Unsupported).with(why))
            }
            Ok(_) => Some(Finding::new(Code::ImprintMismatch)),
            Err(error) => Some(Finding::unusable(&error)),
        }
    }
}

/// What a signer's tokens of one kind come to.
#[derive(Default)]
pub(crate) struct Stamps {
    /// Of those that pass.
    pub earliest: Option<Time>,
    /// The earliest time that one which neither passes nor fails may have.
    pub unsettled: Option<Time>,
    pub findings: Vec<Finding>,
    /// Of the paths of those that pass.
    pub certificates: Vec<Certificate>,
}

impl Run<'_, '_> {
    pub(crate) fn judge_stamps(
        &mut self,
        tokens: &[Result<TimeStamp>],
        stamped: Stamped,
        role: Role,
    ) -> Stamps {
        let mut stamps = Stamps::default();
        for token in tokens {
            let (time, report) = match token {
                Ok(token) => {
                    let mut report = self.judge_token(&token.data, &token.info, &[]);
                    report.findings.extend(stamped.check(&token.info));
                    (token.time(), report)
                }
                Err(error) => (Time::MIN, SignerReport::unreadable(error)),
            };
            let earlier = |known: Option<Time>| Some(known.map_or(time, |known| known.min(time)));
            match Verdict::of(&report.findings) {
                Verdict::Passed => {
                    stamps.earliest = earlier(stamps.earliest);
                    stamps.certificates.extend(report.path);
                }
                Verdict::Indeterminate => stamps.unsettled = earlier(stamps.unsettled),
                Verdict::Failed => {}
            }
            (stamps.findings).extend(report.findings.into_iter().map(|each| each.within(role)));
        }
        stamps
    }

    /// Judges everything about a token but its imprint.
    pub(crate) fn judge_token(
        &mut self,
        token: &SignedData,
        info: &Info,
        required: &[Certificate],
    ) -> SignerReport {
        let mut servers = token.signer_infos();
        let server = match (servers.next(), servers.next()) {
            (Some(Ok(server)), None) => server,
            (Some(Err(error)), _) => return SignerReport::unreadable(&error),
            _ => {
                let error = crate::Error::malformed("time-stamp", "it must have one signer");
                return SignerReport::unreadable(&error);
            }
        };
        let (options, mut report) = (self.trust.options(), SignerReport::new());
        let holders = self.check_signature(
            &mut token.checker(&[], &options),
            &server,
            required,
            &mut report,
        );
        report.signing_time = server.signing_time().ok().flatten();
        report.validation_time = Some(info.time);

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
        findings.extend(references::unchecked(&server));
        findings.extend(signer::other_attributes(&server));
        for (oid, code) in [
            (oids::COUNTERSIGNATURE, Code::CountersignatureNotChecked),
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
        if let Some((path, found)) = paths.min_by_key(|(_, found)| Verdict::of(found)) {
            findings.extend(found);
            if (info.server.as_ref())
                .is_some_and(|name| name.as_ref() != Some(path[0].subject_name()))
            {
                let finding = Finding::new(Code::AttributeNotChecked);
                findings.push(
                    finding.with("the server's name in the token, which is not its certificate's"),
                );
            }
            (report.certificate, report.path) = (Some(path[0].clone()), path);
        }
        findings.extend(self.overrun());
        report
    }

    /// A server's path must hold at the token's time, and at present.
    fn judge_server(
        &mut self,
        server: &Certificate,
        time: Time,
    ) -> (Vec<Certificate>, Vec<Finding>) {
        let then = self.path(server, Use::TimeStamping, time);
        let mut findings = then.findings;
        if Verdict::of(&findings) == Verdict::Passed {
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
        (then.certificates, findings)
    }
}
