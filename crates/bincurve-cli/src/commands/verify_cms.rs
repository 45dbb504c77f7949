use std::io::{self, Write};
use std::path::PathBuf;

use bincurve::limits::MAX_BUNDLE_LEN;
use bincurve::pki::{Code, Effect, Finding, Message, Report};
use bincurve::{Certificate, Error};
use clap::Args;

use crate::failure::{About, Failure, Result, warn};
use crate::input::Input;
use crate::output::{self, Content};
use crate::trust::{self, TrustOptions};

/// Check a CMS message or a time-stamp: in full with --trust, and otherwise its signatures alone
#[derive(Args)]
pub struct VerifyCms {
    /// The message (.p7s, .p7m) or time-stamp, in DER, BER, PEM or S/MIME; - is standard input
    #[arg(default_value = "-")]
    file: Input,
    /// The signed document, if the signature is detached; or the data that a time-stamp is over
    #[arg(long, value_name = "FILE")]
    content: Option<Input>,
    /// The certificate of one who must have signed, used before the message's; may be repeated
    #[arg(long)]
    cert: Vec<Input>,
    /// Do not accept a signature over text in --content with its line ends changed to CRLF
    #[arg(long, requires = "content")]
    binary: bool,
    /// Write the attached document to FILE, if the message is valid
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Replace FILE even if it holds a key
    #[arg(long, requires = "output")]
    force: bool,
    /// Accept explicit parameters that match no named curve, if they pass validation
    #[arg(long)]
    allow_custom_curve: bool,
    /// Print JSON, with a verdict on each signer
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    trust: TrustOptions,
}

impl VerifyCms {
    pub fn run(self) -> Result {
        let to_stdout = self.output.as_deref().is_some_and(output::names_stdout);
        if to_stdout && self.json {
            let message = "the document and the JSON cannot both go to standard output";
            return Err(Failure::unusable(message));
        }
        let certificates = (self.cert.iter())
            .map(|file| Certificate::load(&file.read_up_to(MAX_BUNDLE_LEN)?).about(file))
            .collect::<Result<Vec<_>>>()?;
        let trust = self.trust.load(self.allow_custom_curve)?;
        let mut document = Vec::new();
        let mut message = self.message(&mut document)?;
        for certificate in &certificates {
            message.require_signer(certificate.clone());
        }

        let has_anchors = self.trust.has_anchors();
        let report = match has_anchors {
            true => (self.trust).run(|now, network| trust.verify_cms(&message, now, network))?,
            false => trust.verify_signatures(&message),
        };
        let outcome = match has_anchors {
            true => self.trust.outcome(&report, &self.file),
            false => self.validity(&report, &certificates),
        };
        if let (Ok(()), Some(path)) = (&outcome, &self.output) {
            output::write(path, Content::Other, self.force, &document)?;
        }
        if !to_stdout && (self.json || has_anchors || outcome.is_ok()) {
            trust::print_report(&report, self.json)?;
        }
        outcome?;
        warn_of(&report, to_stdout || self.json && !has_anchors);
        Ok(())
    }

    /// Reads the message and its content. Attached content is kept only for `-o`.
    fn message(&self, document: &mut Vec<u8>) -> Result<Message> {
        let keep: &mut dyn Write = match self.output {
            Some(_) => document,
            None => &mut io::sink(),
        };
        let message = self.file.consume(|reader| Message::read(reader, keep))?;
        let message = message.map_err(|error| match error {
            Error::Malformed { what: "file", .. } => Failure::from(error)
                .hint("give the signature (.p7s, .p7m), and a separate document with --content"),
            error => error.into(),
        });
        let mut message = message.about(&self.file)?.allow_text(!self.binary);
        if message.needs_content() && (self.content.is_none() || self.output.is_some()) {
            let failure = Failure::unusable("the signature is detached: the document is not in it");
            return Err(failure.about(&self.file).hint(match self.output {
                Some(_) => "leave out -o, and give the document with --content FILE",
                None => "give the document with --content FILE",
            }));
        }
        if let Some(content) = &self.content {
            // An empty file is content too.
            message.update(&[]);
            content.stream(|piece| message.update(piece))?;
        }
        Ok(message)
    }

    /// The outcome with no anchors. An invalid signature outranks one that could not be checked.
    fn validity(&self, report: &Report, certificates: &[Certificate]) -> Result {
        for effect in [Effect::Failed, Effect::Indeterminate] {
            for (signer, number) in report.signers().iter().zip(1..) {
                let Some(finding) = signer
                    .findings()
                    .iter()
                    .find(|each| each.effect() == effect)
                else {
                    continue;
                };
                let failure = match (effect, finding.code()) {
                    (Effect::Failed, _) => Failure::invalid(finding),
                    (_, Code::CertificateMissing) => Failure::unusable(finding)
                        .hint("give the signer's certificate with --cert CERT"),
                    _ => self
                        .trust
                        .hint(Failure::unusable(finding), [finding].into_iter()),
                };
                let who = (signer.certificate().map(Certificate::subject))
                    .map_or(String::new(), |subject| format!(" ({subject})"));
                return Err(failure.about(format!("{}: signer {number}{who}", self.file)));
            }
        }
        let signed =
            |given| (report.signers().iter()).any(|each| each.certificate() == Some(given));
        match (self.cert.iter().zip(certificates)).find(|(_, given)| !signed(given)) {
            Some((file, _)) => {
                let message = format!("no signer of {} has this certificate", self.file);
                Err(Failure::invalid(message).about(file))
            }
            None => Ok(()),
        }
    }
}

/// Tells of what could mislead a reader of the document and, with `all`, of all that is unchecked.
fn warn_of(report: &Report, all: bool) {
    let mut said = std::collections::BTreeSet::new();
    let mut is_new = |finding: &&Finding| said.insert(finding.to_string());
    let mut unchecked = Vec::new();
    for finding in report.findings().filter(&mut is_new) {
        match finding.code() {
            Code::LineEndsChanged => warn(finding),
            Code::WrappingNotChecked => warn(finding.detail().unwrap_or_default()),
            _ if all && finding.effect() == Effect::NotChecked => {
                unchecked.push(finding.to_string())
            }
            _ => {}
        }
    }
    if !unchecked.is_empty() {
        warn(format_args!("not checked: {}", unchecked.join("; ")));
    }
}
