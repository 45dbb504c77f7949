use std::path::PathBuf;
use std::time::SystemTime;

use bincurve::document::{self, Source, Validate, Validation};
use bincurve::limits::MAX_BUNDLE_LEN;
use bincurve::pki::{Code, Effect, Finding, Report, Trust, Verdict};
use bincurve::{Certificate, Error, Hash, Time};
use clap::Args;

use crate::choices;
use crate::failure::{About, Failure, Result, warn};
use crate::input::Input;
use crate::output::{self, Content};
use crate::produce::produce;
use crate::trust::{self, TrustOptions};

/// Give the verdict on one CMS message
///
/// It needs --trust, or --cert: anyone can put any name in a certificate. The exit status is 0 if
/// the message passed, 1 if it failed, and 2 if that could not be told.
#[derive(Args)]
pub struct VerifyCms {
    /// The message (.p7s, .p7m) or time-stamp, in DER, BER, PEM or S/MIME; - is standard input
    #[arg(default_value = "-")]
    file: Input,
    /// The signed document, if the signature is detached; or the data that a time-stamp is over
    #[arg(long, value_name = "FILE")]
    content: Option<Input>,
    /// The digest of the signed document, in place of --content
    #[arg(long, value_name = "HEX", conflicts_with = "content")]
    digest: Option<String>,
    /// The hash of --digest [default: the signer's]
    #[arg(long, value_parser = choices::hash(), hide_possible_values = true, requires = "digest")]
    hash: Option<Hash>,
    /// The certificate of one who must have signed; with no --trust, it is trusted as it is. May be
    /// repeated
    #[arg(long)]
    cert: Vec<Input>,
    /// Check only that the signatures hold, whoever made them, and give no verdict
    #[arg(long, conflicts_with = "trust")]
    signatures_only: bool,
    /// Accept a signature over the text in --content with its line ends changed to CRLF
    #[arg(long, requires = "content", overrides_with = "binary")]
    text: bool,
    /// Take --content byte for byte [default]
    #[arg(long, requires = "content")]
    binary: bool,
    /// Accept a time-stamp token alone, which shows that data existed, not that anyone signed it
    #[arg(long)]
    time_stamp: bool,
    /// Write the attached document to FILE, if the message passes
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
        self.trust.refuse_without_anchors()?;
        let certificates = (self.cert.iter())
            .map(|file| Certificate::load(&file.read_up_to(MAX_BUNDLE_LEN)?).about(file))
            .collect::<Result<Vec<_>>>()?;
        let trust = self.trust.load(self.allow_custom_curve)?;
        let validation = match self.validate(&trust, &certificates) {
            Err(failure) if self.json => {
                let name = self.file.name();
                trust::print_report(
                    &Report::unreadable(name.as_deref(), failure.message()),
                    true,
                )?;
                return Err(failure);
            }
            validation => validation?,
        };

        let report = validation.report();
        let has_verdict = report.verdict().is_some();
        let outcome = match has_verdict {
            true => self.trust.outcome(report, &self.file),
            false => self.validity(report, &certificates),
        };
        if let (Ok(()), Some(path)) = (&outcome, &self.output) {
            let [document] = validation.contents() else {
                let failure =
                    Failure::unusable("the signature is detached: the document is not in it");
                return Err(failure.about(&self.file).hint("leave out -o"));
            };
            produce(path, Content::Bytes(None), self.force, |out| {
                Ok(document.write_to(out)?)
            })?;
        }
        if !to_stdout && (self.json || has_verdict || outcome.is_ok()) {
            trust::print_report(report, self.json)?;
        }
        outcome.map_err(|failure| {
            trust::hint(report, &self.trust)
                .into_iter()
                .fold(failure, Failure::hint)
        })?;
        warn_of(report, to_stdout || self.json && !has_verdict);
        Ok(())
    }

    fn validate(&self, trust: &Trust, signers: &[Certificate]) -> Result<Validation> {
        if let Some(path) = &self.output {
            output::check(path, Content::Bytes(None), self.force)?;
        }
        let mut validate = Validate::new(trust);
        (validate.signers, validate.signatures_only) = (signers, self.signatures_only);
        (validate.text, validate.time_stamp) = (self.text, self.time_stamp);
        (validate.cms_only, validate.extract) = (true, self.output.is_some());
        validate.at = self.trust.at;
        let file = self.file.document()?;
        let content = match (&self.content, &self.digest) {
            (Some(content), _) => Some(content.document()?),
            (None, Some(hex)) => {
                let digest = bincurve::hex::decode(hex.as_bytes()).about("--digest")?;
                Some(Source::digest(self.hash, &digest))
            }
            (None, None) => None,
        };
        let now = Time::try_from(SystemTime::now())?;
        let validation = self
            .trust
            .run(|_, network| validate.run(file, content, now, network))?;
        validation.map_err(|failure| match failure {
            document::Failure::Input(error @ Error::Malformed { what: "file", .. }) => {
                (Failure::from(error).about(&self.file))
                    .hint("give the signature (.p7s, .p7m), and a separate document with --content")
            }
            document::Failure::Input(error) => Failure::from(error).about(&self.file),
            other => other.into(),
        })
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
            None if report.outcome() == Verdict::Passed => Ok(()),
            None => self.trust.outcome(report, &self.file),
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
            Code::LineEndsChanged | Code::NestedNotChecked => warn(finding),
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
