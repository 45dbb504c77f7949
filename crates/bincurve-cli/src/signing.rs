//! The options that every command has which signs a document or extends a signature.

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::SystemTime;

use bincurve::document::{self, Sign, Signed, Source};
use bincurve::pki::{Code, Effect, Level, Network};
use bincurve::{Error, Hash, Time};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::choices;
use crate::failure::{Failure, Result, say, warn};
use crate::input::Input;
use crate::keys::KeyOptions;
use crate::output::{self, Content};
use crate::produce::produce;
use crate::trust::TrustOptions;

/// Takes the name of one of these levels.
pub fn level(names: &'static [&'static str]) -> impl TypedValueParser<Value = Level> {
    PossibleValuesParser::new(names).try_map(|name| name.parse::<Level>())
}

#[derive(Args)]
pub struct SigningOptions {
    /// The file of the private key, or a key store
    #[arg(long)]
    key: Input,
    /// The key's certificate, unless the store has it, and its issuers; may be repeated
    #[arg(long)]
    cert: Vec<Input>,
    /// The hash [default: for a DSTU 4145 key, kupyna256 if its certificate was signed with Kupyna
    /// and otherwise gost34311; for ECDSA, the SHA-2 that suits the curve]
    #[arg(long, value_parser = choices::hash(), hide_possible_values = true)]
    hash: Option<Hash>,
    /// Add a signer to those of the signed file SIG
    #[arg(long, value_name = "SIG")]
    pub add_to: Option<Input>,
    /// Sign with a certificate that is out of its dates, though that can never pass
    #[arg(long)]
    allow_expired: bool,
    /// t adds a time-stamp, x-long the path and its revocation data too, and archive a time-stamp
    /// over all that [default: bes, or t with --tsa]
    #[arg(long, value_parser = level(&["bes", "t", "x-long", "archive"]))]
    level: Option<Level>,
    /// The address of an RFC 3161 time-stamp server (TSA), or `auto` for the one in the certificate
    #[arg(long, value_name = "URL")]
    tsa: Option<String>,
    /// With --tsa, sign a time-stamp over the content too [default for CAdES with DSTU 4145 keys]
    #[arg(long, overrides_with = "no_content_time_stamp")]
    content_time_stamp: bool,
    /// Do not, though Ukrainian software then takes the signature for BES
    #[arg(long)]
    no_content_time_stamp: bool,
    /// Write the result to OUT, whole or not at all; - is standard output
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Replace OUT even if it holds a key or is an input
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    keys: KeyOptions,
    #[command(flatten)]
    trust: TrustOptions,
}

impl SigningOptions {
    /// Signs `files`. `adjust` makes the choices that are the command's own.
    pub fn run(&self, files: &[Input], adjust: impl FnOnce(&mut Sign)) -> Result {
        let stdin = [Input::from(OsString::from("-"))];
        match (files, &self.add_to) {
            ([], None) => self.sign(&stdin, &[], adjust),
            ([], Some(_)) => self.sign(&[], &stdin, adjust),
            _ => self.sign(files, &[], adjust),
        }
    }

    /// As [`run`](Self::run), for a command that has made its documents itself.
    pub fn run_on(&self, documents: &mut [Source], adjust: impl FnOnce(&mut Sign)) -> Result {
        self.with_request(adjust, None, |run| run(documents))
    }

    /// `spare` is signed if the file of `--add-to` proves to hold no document.
    fn sign(&self, files: &[Input], spare: &[Input], adjust: impl FnOnce(&mut Sign)) -> Result {
        let open = |files: &[Input]| {
            files
                .iter()
                .map(Input::document)
                .collect::<Result<Vec<_>>>()
        };
        let only = if let [file] = files { Some(file) } else { None };
        self.with_request(adjust, only, |run| match run(&mut open(files)?)? {
            Err(failure) if !spare.is_empty() && has(&failure, Code::ContentMissing) => {
                run(&mut open(spare)?)
            }
            outcome => Ok(outcome),
        })
    }

    fn with_request(
        &self,
        adjust: impl FnOnce(&mut Sign),
        file: Option<&Input>,
        job: impl FnOnce(&mut dyn FnMut(&mut [Source]) -> Result<Outcome>) -> Result<Outcome>,
    ) -> Result {
        output::check(&self.output, Content::Other, self.force)?;
        let trust = self.trust.load(self.keys.allow_custom_curve)?;
        let now = Time::try_from(SystemTime::now())?;
        let given = crate::certificates::load_all(&self.cert)?;
        let signer = self.keys.signer(&self.key, &given, now)?;
        let mut sign = Sign::new(&signer);
        (sign.hash, sign.allow_expired) = (self.hash, self.allow_expired);
        (sign.level, sign.tsa) = (self.level, self.tsa.as_deref());
        sign.content_time_stamp = (self.content_time_stamp || self.no_content_time_stamp)
            .then_some(self.content_time_stamp);
        (sign.trust, sign.online, sign.at) = (Some(&trust), self.trust.online, self.trust.at);
        adjust(&mut sign);
        let mut used = None;
        produce(&self.output, Content::Other, self.force, |out| {
            let outcome = job(&mut |documents| {
                let add_to = self.add_to.as_ref().map(Input::document).transpose()?;
                let run =
                    |network: &mut Network| sign.run(documents, add_to, out, now, Some(network));
                self.trust.connect(run)
            })?;
            let is_about_file =
                |failure: &_| has(failure, Code::EmptyStream) || self.add_to.is_none();
            let blamed = match &outcome {
                Err(failure) if is_about_file(failure) => file,
                _ => self.add_to.as_ref(),
            };
            used = outcome
                .as_ref()
                .ok()
                .and_then(|own| own.certificate.clone());
            conclude(outcome, blamed, &self.trust)
        })?;
        // A script that named the certificate knows it.
        if let Some(used) = used.filter(|own| io::stderr().is_terminal() || !given.contains(own)) {
            say("signed as", used.subject());
        }
        Ok(())
    }
}

type Outcome = Result<Signed, document::Failure>;

fn has(failure: &document::Failure, code: Code) -> bool {
    matches!(failure, document::Failure::Refused(refusal)
        if refusal.findings().iter().any(|each| each.code() == code))
}

/// Shows a job's warnings, or gives its failure a status and the way out.
pub fn conclude(outcome: Outcome, file: Option<&Input>, trust: &TrustOptions) -> Result {
    let failure = match outcome {
        Ok(signed) => {
            for finding in signed.findings {
                match finding.effect() {
                    Effect::NotChecked => warn(format_args!("not checked: {finding}")),
                    _ => warn(finding),
                }
            }
            return Ok(());
        }
        Err(document::Failure::Refused(refusal)) => {
            let (message, findings) =
                (format!("nothing is written: {refusal}"), refusal.findings());
            let failure = match findings.iter().any(|each| each.effect() == Effect::Failed) {
                true => Failure::invalid(message),
                false => Failure::unusable(message),
            };
            let hint = findings.iter().find_map(|each| match each.code() {
                Code::Expired | Code::NotYetValid if findings == [each.clone()] && each.effect() != Effect::Failed => {
                    Some("give a current certificate with --cert; --allow-expired signs all the same")
                }
                Code::MatchesAsText => Some(
                    "the earlier signature is of the text with CRLF line ends: give that very file, or to `extend` add --text",
                ),
                Code::EmptyStream => Some("name the document; no FILE means standard input"),
                Code::ContentMissing => Some("give the document too: to `extend`, with --content FILE"),
                Code::NoSigner => Some("the first signer gives the document as FILE, with no --add-to"),
                Code::NoTimeStampServer => Some("give its address with --tsa URL"),
                _ => None,
            });
            hint.into_iter()
                .fold(trust.hint(failure, findings.iter()), Failure::hint)
        }
        Err(document::Failure::Input(error @ Error::InvalidOption { reason, .. })) => {
            let hint = "every --level above bes takes --tsa URL, and only x-long and archive take --trust FILE";
            let is_of_level = reason.contains("level") || reason.contains("(tsa)");
            return Err((is_of_level.then_some(hint).into_iter()).fold(error.into(), Failure::hint));
        }
        Err(failure @ document::Failure::Io(_)) => return Err(failure.into()),
        Err(failure) => failure.into(),
    };
    Err(file.into_iter().fold(failure, Failure::about))
}
