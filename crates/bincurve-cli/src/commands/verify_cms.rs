use std::io::{self, Write};
use std::path::PathBuf;

use bincurve::cms::{SignedData, Signer};
use bincurve::{Certificate, Error, LoadOptions};
use clap::Args;

use crate::failure::{About, Failure, Result, warn};
use crate::input::Input;
use crate::output::{self, Content};
use crate::report::{self, Record};

const NOT_CHECKED: &str = "not checked: the chain to a trusted root, dates, time-stamps and \
    revocation, so anyone may have made a certificate that --cert did not give";

/// Check each signer of a CMS message (not chains, time-stamps or revocation)
#[derive(Args)]
pub struct VerifyCms {
    /// The message (.p7s, .p7m), in DER, BER, PEM or S/MIME; - is standard input
    #[arg(default_value = "-")]
    file: Input,
    /// The signed document, if the signature is detached
    #[arg(long, value_name = "FILE")]
    content: Option<Input>,
    /// The certificate of one who must have signed, used before the message's; may be repeated
    #[arg(long)]
    cert: Vec<Input>,
    /// Do not accept a signature over text in --content with its line ends changed to CRLF
    #[arg(long, requires = "content")]
    binary: bool,
    /// Write the attached document to FILE, if every signature is valid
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
}

impl VerifyCms {
    pub fn run(self) -> Result {
        let to_stdout = self.output.as_deref().is_some_and(output::names_stdout);
        if to_stdout && self.json {
            let message = "the document and the JSON cannot both go to standard output";
            return Err(Failure::unusable(message));
        }
        let certificates = (self.cert.iter())
            .map(|file| Certificate::load(&file.read()?).about(file))
            .collect::<Result<Vec<_>>>()?;
        let mut document = Vec::new();
        let message = self.message(&mut document)?;
        let options = LoadOptions::new().allow_custom_curve(self.allow_custom_curve);
        let signers = message.verify(&certificates, &options);

        let verdict = self.verdict(&signers, &certificates);
        let records: Vec<_> = signers.iter().map(describe).collect();
        if self.json {
            let rows = serde_json::to_value(&records).map_err(Failure::unusable)?;
            let record = Record::default().with("valid", verdict.is_ok());
            report::print_json(&record.with("signers", rows))?;
        }
        verdict?;
        if signers.iter().any(Signer::signed_as_text) {
            warn("what was signed is the text with CRLF for each LF, as S/MIME has it");
        }
        if let Some(path) = &self.output {
            output::write(path, Content::Other, self.force, &document)?;
        }
        if self.json || to_stdout {
            warn(NOT_CHECKED);
            return Ok(());
        }
        let summary = match signers.len() {
            1 => "the signature is valid".into(),
            count => format!("all {count} signatures are valid"),
        };
        let records: Vec<_> = records.iter().map(Record::to_text).collect();
        output::print_line(format!("{}\n{summary}\n{NOT_CHECKED}", records.join("\n")))
    }

    /// Reads the message and its content. Attached content is kept only for `-o`.
    fn message(&self, document: &mut Vec<u8>) -> Result<SignedData> {
        let keep: &mut dyn Write = match self.output {
            Some(_) => document,
            None => &mut io::sink(),
        };
        let message = self.file.consume(|reader| SignedData::read(reader, keep))?;
        let message = message.map_err(|error| match error {
            Error::Malformed { what: "file", .. } => Failure::from(error).hint(
                "give the signature (.p7s, .p7m), and a separate document with --content; \
                 unzip an ASiC container first. A signature inside a PDF or XML is not read",
            ),
            error => error.into(),
        });
        let mut message = message.about(&self.file)?.allow_text(!self.binary);
        if message.is_detached() && (self.content.is_none() || self.output.is_some()) {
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

    /// An invalid signature outranks one that could not be checked.
    fn verdict(&self, signers: &[Signer], certificates: &[Certificate]) -> Result {
        let failed = (signers.iter().enumerate())
            .filter_map(|(i, signer)| Some((i, signer, signer.result().err()?)))
            .min_by_key(|(_, _, error)| *error != Error::InvalidSignature);
        if let Some((i, signer, error)) = failed {
            let failure = match signer.fault() {
                Some(fault) => Failure::invalid(format!("{error}: {fault}")),
                None if error == Error::CertificateRequired => {
                    Failure::from(error).hint("give the signer's certificate with --cert CERT")
                }
                None => error.into(),
            };
            let who = (signer.certificate().map(Certificate::subject))
                .map_or(String::new(), |subject| format!(" ({subject})"));
            return Err(failure.about(format!("{}: signer {}{who}", self.file, i + 1)));
        }
        let signed = |given| signers.iter().any(|each| each.certificate() == Some(given));
        match (self.cert.iter().zip(certificates)).find(|(_, given)| !signed(given)) {
            Some((file, _)) => {
                let message = format!("no signer of {} has this certificate", self.file);
                Err(Failure::invalid(message).about(file))
            }
            None => Ok(()),
        }
    }
}

fn describe(signer: &Signer) -> Record {
    let certificate = signer.certificate();
    let serial = |certificate: &Certificate| {
        String::from_utf8_lossy(&bincurve::hex::encode(certificate.serial_number())).into_owned()
    };
    let problem = signer.result().err();
    let valid = match problem {
        None => Some(true),
        Some(Error::InvalidSignature) => Some(false),
        Some(_) => None,
    };
    let problem = (signer.fault().map(String::from)).or(problem.map(|error| error.to_string()));
    Record::default()
        .with("subject", certificate.map(Certificate::subject))
        .with("issuer", certificate.map(Certificate::issuer))
        .with("serial_number", certificate.map(serial))
        .with("hash", signer.hash().map(|hash| hash.name()))
        .with("valid", valid)
        .with("problem", problem)
}
