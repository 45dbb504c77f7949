use std::ops::RangeInclusive;

use bincurve::x509::{CertificateBuilder, Name, Request, Usage};
use bincurve::{Certificate, Error, OsRandom, Time};
use clap::Args;

use crate::choices;
use crate::failure::{About, Failure, Result};
use crate::input::Input;
use crate::issuing::{self, Signer};
use crate::keys::KeyOptions;
use crate::output::{Content, Output};

/// Write a self-signed certificate, or issue one for a request, in PEM
#[derive(Args)]
#[command(after_help = "Example:
  bincurve make-cert --key ca.key --subject 'CN=Test CA' --ca -o ca.pem
  bincurve make-cert --key ca.key --issuer ca.pem --request request.pem -o cert.pem

Only the name and the key are taken from a request, never the extensions that it asks for.")]
pub struct MakeCert {
    #[command(flatten)]
    signer: Signer,
    /// The subject, such as 'C=UA, CN=Example'. With --request, it replaces the request's
    #[arg(long, value_name = "NAME", required_unless_present = "request")]
    subject: Option<Name>,
    /// The file of the request to issue a certificate for
    #[arg(long, value_name = "FILE", requires = "issuer")]
    request: Option<Input>,
    /// The file of KEY's own certificate
    #[arg(long, value_name = "CERT", requires = "request")]
    issuer: Option<Input>,
    /// For how many days it is valid
    #[arg(
        long,
        value_name = "N",
        default_value_t = 365,
        conflicts_with = "not_after"
    )]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    days: u32,
    /// The start of validity, in RFC 3339 or as a date [default: now]
    #[arg(long, value_name = "TIME")]
    not_before: Option<Time>,
    /// The end of validity. A date means its first second in UTC
    #[arg(long, value_name = "TIME")]
    not_after: Option<Time>,
    /// Make a CA, which signs certificates and revocation lists
    #[arg(long)]
    ca: bool,
    /// The most CAs that may stand below this one
    #[arg(long, value_name = "N", requires = "ca")]
    path_length: Option<u32>,
    /// What the key is for [default: sign, unless it is a CA's]
    #[arg(long, value_name = "U,...", value_delimiter = ',', value_parser = choices::usage())]
    usage: Vec<Usage>,
    /// The address of the issuer's revocation list
    #[arg(long, value_name = "URL")]
    crl_url: Vec<String>,
    /// The address of the issuer's OCSP server
    #[arg(long, value_name = "URL")]
    ocsp_url: Vec<String>,
    /// The address of the issuer's certificate
    #[arg(long, value_name = "URL")]
    issuer_url: Vec<String>,
    /// A person's Ukrainian tax number (РНОКПП)
    #[arg(long, value_name = "CODE")]
    rnokpp: Option<String>,
    /// An organisation's Ukrainian code (ЄДРПОУ)
    #[arg(long, value_name = "CODE")]
    edrpou: Option<String>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    keys: KeyOptions,
}

impl MakeCert {
    pub fn run(self) -> Result {
        self.output.check(Content::PublicKey)?;
        let certificate = match (&self.request, &self.issuer, &self.subject) {
            (Some(request), Some(issuer), _) => self.issue(request, issuer)?,
            (.., subject) => {
                let subject = subject.as_ref().expect("it is required without a request");
                let key = self.signer.key(&self.keys)?;
                let builder =
                    CertificateBuilder::new(subject, &key.verifying_key(), self.validity()?);
                self.configure(builder).self_signed(&key, &mut OsRandom)?
            }
        };
        self.output
            .write(Content::PublicKey, certificate.to_pem().as_bytes())
    }

    fn issue(&self, file: &Input, issuer: &Input) -> Result<Certificate> {
        let request = Request::load(&file.read()?).about(file)?;
        if request.subject().is_empty() && self.subject.is_none() {
            let failure = Failure::unusable("the request has no subject").about(file);
            return Err(failure.hint("give one with --subject"));
        }
        // --curve is about KEY, and the subject may be on any curve.
        let options = self.keys.custom_curve_options();
        let builder = match CertificateBuilder::for_request(&request, &options, self.validity()?) {
            Err(Error::InvalidSignature) => {
                let message =
                    "the request's signature is invalid, so its sender may not have the key";
                return Err(Failure::invalid(message).about(file));
            }
            builder => builder.about(file)?,
        };
        let (issuer, key) = self
            .signer
            .issuer(issuer, "sign-certificates", &self.keys)?;
        Ok(self
            .configure(builder)
            .issue(&issuer, &key, &mut OsRandom)?)
    }

    fn validity(&self) -> Result<RangeInclusive<Time>> {
        let start = issuing::time_or_now(self.not_before)?;
        Ok(start..=self.not_after.unwrap_or(start.plus_days(self.days.into())))
    }

    fn configure(&self, mut builder: CertificateBuilder) -> CertificateBuilder {
        type Setter = fn(CertificateBuilder, &str) -> CertificateBuilder;
        let texts: [(&[String], Setter); 5] = [
            (&self.crl_url, CertificateBuilder::crl_url),
            (&self.ocsp_url, CertificateBuilder::ocsp_url),
            (&self.issuer_url, CertificateBuilder::issuer_url),
            (self.rnokpp.as_slice(), CertificateBuilder::rnokpp),
            (self.edrpou.as_slice(), CertificateBuilder::edrpou),
        ];
        for (values, set) in texts {
            builder = values.iter().map(String::as_str).fold(builder, set);
        }
        if self.ca {
            builder = builder.ca(self.path_length);
        }
        builder = self
            .subject
            .iter()
            .fold(builder, CertificateBuilder::subject);
        builder = self
            .signer
            .hash
            .into_iter()
            .fold(builder, CertificateBuilder::hash);
        self.usage
            .iter()
            .copied()
            .fold(builder, CertificateBuilder::usage)
    }
}
