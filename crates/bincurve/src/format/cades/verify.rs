//! Validating a message.

use alloc::vec::Vec;

use super::finding::tidy;
use super::report::Kind;
use super::run::Run;
use super::signer::Signature;
use super::stamping::Stamped;
use super::{Code, Finding, Message, Network, Report, Role, SignerReport, Trust, Verdict};
use crate::cms::Checker;
use crate::{Error, Time};

impl Trust {
    /// Validates each signer of a message, or a time-stamp token alone. `now` is the present.
    /// With a `network`, revocation data and missing issuers are fetched.
    pub fn verify_cms(
        &self,
        message: &Message,
        now: Time,
        network: Option<&mut Network>,
    ) -> Report {
        let mut run = Run::new(self, now, network);
        let mut report = run.report_on(message, |run, checker, signature| match &message.stamp {
            None => {
                let content = Stamped::Document(message, false);
                run.judge_signer(checker, signature, content, &message.required)
            }
            Some(Err(error)) => SignerReport::unreadable(error),
            Some(Ok(info)) => {
                let mut report = run.judge_token(&message.data, info, &message.required);
                report.level = signature.blank_report().level;
                report.findings.extend(check_stamped_data(message));
                if Verdict::of(&report.findings) == Verdict::Passed {
                    report.time_stamp = Some(info.time);
                }
                report
            }
        });
        for signer in &mut report.signers {
            signer
                .findings
                .extend(self.waiver().into_iter().chain(run.overrun()));
        }
        report.finish(true)
    }

    /// Checks the mathematics of each signature, and lists all else as not checked. The report has
    /// no verdict: anyone can put any name in a certificate. Anchors play no part.
    pub fn verify_signatures(&self, message: &Message) -> Report {
        let mut run = Run::new(self, Time::MIN, None);
        let report = run.report_on(message, |run, checker, signature| {
            let mut report = signature.blank_report();
            run.check_signature(checker, &signature.info, &message.required, &mut report);
            report
                .findings
                .splice(..0, Report::UNCHECKED.map(Finding::new));
            signature.list_unchecked(&mut report);
            if let Some(Ok(info)) = &message.stamp {
                report.findings.extend(check_stamped_data(message));
                report.time_stamp = Some(info.time);
            }
            report
        });
        report.finish(false)
    }
}

/// Compares the imprint of a token alone with the data that was given.
fn check_stamped_data(message: &Message) -> Option<Finding> {
    let info = message.stamp.as_ref()?.as_ref().ok()?;
    match message.has_stamped_data() {
        true => Some(
            Stamped::Document(message, false)
                .check(info)?
                .within(Role::TimeStamp),
        ),
        false => Some(Finding::new(Code::StampedDataNotChecked)),
    }
}

impl Run<'_, '_> {
    /// Gathers all that the message holds before `judge` sees its first signer, since any part may
    /// hold a revocation that bears on another.
    fn report_on(
        &mut self,
        message: &Message,
        mut judge: impl for<'m> FnMut(&mut Self, &mut Checker<'m>, &Signature<'m>) -> SignerReport,
    ) -> Report {
        let data = &message.data;
        let mut findings = Vec::from_iter(self.gather_message(data));
        let wrapping = data.warnings().iter();
        findings
            .extend(wrapping.map(|warning| Finding::new(Code::WrappingNotChecked).with(warning)));
        let signatures: Vec<_> =
            (data.signer_infos().map(|info| Ok(self.read_signer(info?)))).collect();

        let options = self.trust.options();
        let mut checker = data.checker(&[], &options);
        let signers = signatures.iter().map(|signature| match signature {
            Ok(signature) if message.needs_content() => {
                let mut report = signature.blank_report();
                report.certificate = self.candidates(&signature.info, &message.required).pop();
                report.result = Err(Error::malformed("message", Code::ContentMissing.text()));
                report.findings.push(Finding::new(Code::ContentMissing));
                report
            }
            Ok(signature) => judge(self, &mut checker, signature),
            Err(error) => SignerReport::unreadable(error),
        });
        let signers: Vec<_> = signers.collect();
        for required in &message.required {
            if !signers
                .iter()
                .any(|signer| signer.certificate.as_ref() == Some(required))
            {
                findings.push(Finding::about(Code::RequiredSignerAbsent, required));
            }
        }
        tidy(&mut findings);
        let kind = if message.is_time_stamp() {
            Kind::TimeStamp
        } else {
            Kind::Message
        };
        Report::new(kind, signers, findings)
    }
}
