use bincurve::limits::MAX_CRL_LEN;
use bincurve::x509::Request;
use bincurve::{Certificate, Error, Issued, LoadOptions, VerifyingKey};
use clap::Args;
use serde_json::Value;

use crate::failure::{About, Failure, Result, warn};
use crate::input::Input;
use crate::keys::KeyOptions;
use crate::output;
use crate::report::{self, Record};
use crate::trust::{self, TrustOptions};

/// Check a certificate: in full with --trust, or its signature alone with --issuer
#[derive(Args)]
pub struct VerifyCert {
    /// An X.509 certificate or chain; or, without --trust, a CRL, an OCSP response or a request;
    /// - is standard input
    #[arg(default_value = "-")]
    cert: Input,
    /// The file of the issuer's certificate or public key; CERT again if it is self-signed
    #[arg(long, value_name = "CERT", conflicts_with = "trust")]
    issuer: Option<Input>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    keys: KeyOptions,
    #[command(flatten)]
    trust: TrustOptions,
}

impl VerifyCert {
    pub fn run(self) -> Result {
        self.trust.refuse_without_anchors()?;
        if self.trust.has_certificates() && !self.trust.has_anchors() {
            return Err(Failure::unusable(
                "--certs needs --trust: with --issuer no path is built",
            ));
        }
        if self.issuer.is_none() {
            self.keys.refuse_without("--issuer")?;
        }
        let data = self.cert.read_up_to(MAX_CRL_LEN)?;
        if self.trust.has_anchors() {
            return self.validate(&data);
        }
        let issued = Issued::load(&data).about(&self.cert)?;
        let options = LoadOptions::new().allow_custom_curve(self.keys.allow_custom_curve);
        let outcome = match (&self.issuer, &issued) {
            (Some(issuer), _) => self.check(&issued, issuer, &options)?,
            (None, Issued::Request(request)) => match request.verify_signature(&options) {
                Err(error @ Error::InvalidSignature) => Err(error).about(&self.cert),
                result => Ok(result.about(&self.cert)?),
            },
            (None, _) => {
                let failure = Failure::unusable("say whom to check it against");
                return Err(failure.hint(
                    "give --trust FILE for the whole path, or --issuer CERT for one signature",
                ));
            }
        };
        let (kind, not_checked) = (issued.kind(), issued.not_checked());
        if self.json {
            let reasons = Vec::from_iter(
                outcome
                    .is_err()
                    .then_some(Error::InvalidSignature.to_string()),
            );
            let record = Record::default()
                .with("kind", kind)
                .with("valid", outcome.is_ok());
            let record = record.with("verdict", Value::Null).with("reasons", reasons);
            report::print_json(&record.with("not_checked", not_checked))?;
            return outcome;
        }
        outcome?;
        let (last, others) = not_checked.split_last().unwrap_or((&"", &[]));
        let others = others.join(", ");
        output::print_line(format!(
            "the {kind}'s signature is valid\nnot checked: {others}, and {last}"
        ))
    }

    fn validate(&self, data: &[u8]) -> Result {
        let leaf = Certificate::load(data).about(&self.cert)?;
        let chain = Certificate::load_all(data).about(&self.cert)?;
        let trust = self.trust.load(self.keys.allow_custom_curve)?;
        let clock = std::time::SystemTime::now().try_into()?;
        let report = (self.trust)
            .run(|now, network| trust.verify_certificate_at(&leaf, &chain, now, clock, network))?;
        trust::print_report(&report, self.json)?;
        self.trust.outcome(&report, &self.cert)
    }

    /// The inner failure is that of a signature that was checked and is wrong.
    fn check(&self, issued: &Issued, file: &Input, options: &LoadOptions) -> Result<Result> {
        let (key, issuer) = self.keys.load(file, |data, options| {
            let key = match Request::load(data) {
                Ok(request) if matches!(issued, Issued::Request(_)) => {
                    request.verifying_key(options)
                }
                _ => VerifyingKey::load(data, options),
            };
            match (key, Certificate::load(data).ok()) {
                // The certificate may have a key that is not on a binary curve.
                (Err(Error::Unsupported { .. }), issuer @ Some(_)) => Ok((None, issuer)),
                (key, issuer) => Ok((Some(key?), issuer)),
            }
        })?;
        let result = match (&key, &issuer) {
            (None, Some(issuer)) => issued.verify_issuer(issuer, options),
            (Some(key), _) => {
                self.keys.warn_of_base_point(file, key.curve());
                issued.verify_signature(key, options)
            }
            (None, None) => Err(Error::CertificateRequired),
        };
        let names = issued
            .issuer()
            .zip(issuer.as_ref().map(Certificate::subject));
        let other_name =
            names
                .filter(|(named, subject)| named != subject)
                .map(|(named, subject)| {
                    format!(
                        "{} names its issuer as \"{named}\", but {file} is for \"{subject}\"",
                        self.cert
                    )
                });
        match result {
            Err(Error::InvalidSignature) => {
                let message = format!("the signature is invalid under the key of {file}");
                let failure = Failure::invalid(message).about(&self.cert);
                return Ok(Err(other_name.into_iter().fold(failure, Failure::hint)));
            }
            verdict => verdict.about(&self.cert)?,
        }
        other_name.into_iter().for_each(warn);
        Ok(Ok(()))
    }
}
