use std::path::{Path, PathBuf};
use std::time::SystemTime;

use bincurve::zigbee::{Certificate, DIGITAL_SIGNATURE, Fields, KEY_AGREEMENT};
use bincurve::{
    Curve, Error, KeyFile, OsRandom, PointForm, PublicKey, Random, SaveOptions, Scalar,
    SecretFormat, SecretKey, Zeroizing, hex,
};
use clap::{Args, Subcommand, ValueEnum};

use crate::choices;
use crate::failure::{About, Failure, Result, warn};
use crate::input::Input;
use crate::keys::KeyOptions;
use crate::output::{self, Content, Output};
use crate::password::{Encrypt, Password, Reencrypt, protect, refuse_unused};
use crate::zigbee::{self, hex_array};

/// Request, issue, receive and read Zigbee's implicit certificates
#[derive(Args)]
pub struct Ecqv {
    #[command(subcommand)]
    step: Step,
}

#[derive(Subcommand)]
enum Step {
    Request(Request),
    Issue(Issue),
    Receive(Receive),
    Extract(Extract),
}

impl Ecqv {
    pub fn run(self) -> Result {
        match self.step {
            Step::Request(step) => step.run(),
            Step::Issue(step) => step.run(),
            Step::Receive(step) => step.run(),
            Step::Extract(step) => step.run(),
        }
    }
}

fn check_suite(curve: &Curve) -> Result {
    if [Curve::K163, Curve::K283].contains(curve) {
        return Ok(());
    }
    let failure = Failure::unusable(format!("Zigbee has no certificates on {curve}"));
    Err(failure.hint("suite 1 is on sect163k1, and suite 2 on sect283k1"))
}

/// Checks the file that [`write_both`] will get, before any prompt.
fn check_file(path: &Path, content: Content, force: bool) -> Result {
    // Otherwise a device could send its secret to the authority, along with its request.
    if output::is_stdout(path) {
        let failure = Failure::unusable("standard output takes this step's other result");
        return Err(failure.hint("give -o a file of its own"));
    }
    output::check(path, content, force)
}

/// Writes one result to a file, and the other in hex to standard output.
fn write_both(path: &Path, content: Content, force: bool, file: &[u8], printed: &[u8]) -> Result {
    output::write(path, content, force, file)?;
    output::print(output::hex_line(printed))
}

fn pkcs8(key: &SecretKey, password: Option<Password>) -> Result<Zeroizing<Vec<u8>>> {
    let options = protect(SaveOptions::new(), password.as_ref());
    Ok(key.to_pem(SecretFormat::Pkcs8, &options)?)
}

/// The device's first step: keep a fresh secret, and print the request for the authority
#[derive(Args)]
struct Request {
    /// sect163k1 for suite 1, or sect283k1 for suite 2
    #[arg(long, value_parser = choices::curve(), hide_possible_values = true)]
    curve: Curve,
    /// Write the request's secret to FILE, for `ecqv receive`
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Replace FILE if it exists
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    encrypt: Encrypt,
}

impl Request {
    fn run(self) -> Result {
        check_suite(&self.curve)?;
        check_file(&self.output, Content::PrivateKey, self.force)?;
        let key = SecretKey::generate(&self.curve)?;
        let pem = pkcs8(&key, self.encrypt.password()?)?;
        let request = key.public_key().to_bytes(PointForm::Compressed);
        write_both(
            &self.output,
            Content::PrivateKey,
            self.force,
            &pem,
            &request,
        )
    }
}

/// The authority's step: write a certificate, and print the private-key contribution
#[derive(Args)]
#[command(after_help = "The curve of the authority's key gives the suite. \
    Send the certificate and the contribution to the device. Neither is secret.")]
struct Issue {
    /// The file of the authority's private key
    #[arg(long, value_name = "KEY")]
    ca: Input,
    /// The file of the device's request
    #[arg(long, value_name = "KEY")]
    request: Input,
    /// The device's IEEE address: 8 bytes
    #[arg(long, value_name = "HEX", value_parser = hex_array::<8>)]
    subject: [u8; 8],
    /// The authority's identifier: 8 bytes
    #[arg(long, value_name = "HEX", value_parser = hex_array::<8>)]
    issuer: [u8; 8],
    /// Suite 1: the profile's attributes, 10 bytes [default: zeros]
    #[arg(long, value_name = "HEX", value_parser = hex_array::<10>)]
    attributes: Option<[u8; 10]>,
    /// Suite 2: the serial number, 8 bytes [default: random]
    #[arg(long, value_name = "HEX", value_parser = hex_array::<8>)]
    serial: Option<[u8; 8]>,
    /// Suite 2: the start of validity, in Unix time [default: now]
    #[arg(long, value_name = "SECONDS", value_parser = integer::<u64>)]
    valid_from: Option<u64>,
    /// Suite 2: how long validity lasts [default: for ever]
    #[arg(long, value_name = "SECONDS", value_parser = integer::<u32>)]
    valid_for: Option<u32>,
    /// Suite 2: what the key may do, separated by commas [default: agreement]
    #[arg(long, value_name = "USES", value_delimiter = ',', ignore_case = true)]
    key_usage: Vec<Usage>,
    /// Write the certificate to CERT, in binary
    #[arg(short, long, value_name = "CERT")]
    output: PathBuf,
    /// Replace CERT if it exists
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    keys: KeyOptions,
}

#[derive(Clone, Copy, ValueEnum)]
#[repr(u8)]
enum Usage {
    Agreement = KEY_AGREEMENT,
    Signature = DIGITAL_SIGNATURE,
}

fn integer<T: TryFrom<u64>>(text: &str) -> Result<T, &'static str> {
    let value = match text.to_ascii_lowercase().strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16),
        None => text.parse(),
    };
    let value = value.map_err(|_| "give a number of seconds, in decimal or in hex after 0x")?;
    T::try_from(value).map_err(|_| "it is too large for its field")
}

impl Issue {
    fn run(self) -> Result {
        check_file(&self.output, Content::PublicKey, self.force)?;
        let ca = self.keys.secret(&self.ca, bincurve::Purpose::Sign)?;
        check_suite(ca.curve()).about(&self.ca)?;
        let request = self.keys.peer(&self.request, ca.curve())?;
        let fields = match *ca.curve() == Curve::K163 {
            true => self.suite1()?,
            false => self.suite2()?,
        };
        let (certificate, r) = Certificate::issue(&ca, &request, &fields, &mut OsRandom)?;
        let (file, printed) = (certificate.as_bytes(), r.to_bytes());
        write_both(&self.output, Content::PublicKey, self.force, file, &printed)
    }

    fn suite1(&self) -> Result<Fields> {
        let dated = self.valid_from.is_some() || self.valid_for.is_some();
        if dated || self.serial.is_some() || !self.key_usage.is_empty() {
            return Err(Failure::unusable(
                "a certificate on sect163k1 has no --serial, --valid-from, --valid-for or --key-usage",
            ));
        }
        Ok(Fields::Suite1 {
            subject: self.subject,
            issuer: self.issuer,
            attributes: self.attributes.unwrap_or_default(),
        })
    }

    fn suite2(&self) -> Result<Fields> {
        if self.attributes.is_some() {
            let message = "a certificate on sect283k1 has no --attributes";
            return Err(Failure::unusable(message));
        }
        let mut serial = [0; 8];
        OsRandom.fill(&mut serial)?;
        let now = (SystemTime::UNIX_EPOCH.elapsed()).map_or(0, |time| time.as_secs());
        let usage = self.key_usage.iter().map(|&usage| usage as u8);
        Ok(Fields::Suite2 {
            serial: self.serial.unwrap_or(serial),
            issuer: self.issuer,
            valid_from: self.valid_from.unwrap_or(now),
            valid_for: self.valid_for.unwrap_or(u32::MAX),
            subject: self.subject,
            key_usage: usage.reduce(|a, b| a | b).unwrap_or(KEY_AGREEMENT),
        })
    }
}

/// A certificate and its authority's key.
#[derive(Args)]
struct Certified {
    /// The file of the certificate, in binary or hex; - is standard input
    #[arg(default_value = "-")]
    cert: Input,
    /// The file of the authority's public key
    #[arg(long, value_name = "KEY")]
    ca: Input,
}

impl Certified {
    fn load(&self, keys: &KeyOptions) -> Result<(Certificate, PublicKey)> {
        let certificate = zigbee::certificate(&self.cert)?;
        keys.check_curve(certificate.curve()).about(&self.cert)?;
        let ca = keys.peer(&self.ca, certificate.curve())?;
        Ok((certificate, ca))
    }
}

/// The device's last step: work out its private key, and check it against the certificate
#[derive(Args)]
struct Receive {
    #[command(flatten)]
    certified: Certified,
    /// The file of the secret that `ecqv request` wrote. If it is encrypted, so is the new key
    #[arg(long)]
    key: Input,
    /// The private-key contribution that `ecqv issue` printed
    #[arg(long, value_name = "HEX")]
    contribution: String,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    protection: Reencrypt,
    #[command(flatten)]
    keys: KeyOptions,
}

impl Receive {
    fn run(self) -> Result {
        self.output.check(Content::PrivateKey)?;
        let (certificate, ca) = self.certified.load(&self.keys)?;
        let file = self.keys.load_on(&self.key, ca.curve(), KeyFile::read)?;
        let is_encrypted = file.is_encrypted();
        let request = file.into_signing_key().about(&self.key)?;
        let request = request.as_ecdsa().about(&self.key)?;
        let contribution = hex::decode(self.contribution.as_bytes())
            .and_then(|bytes| Scalar::from_bytes(ca.curve(), &bytes))
            .about("--contribution")?;
        let key = match certificate.receive(&ca, request, &contribution) {
            Err(Error::CertificateMismatch) => {
                let failure = Failure::invalid("the certificate does not answer this request");
                return Err(failure.about(&self.certified.cert).hint(
                    "CERT and --contribution must come from one `ecqv issue`, by --ca, for --key",
                ));
            }
            key => key.about(&self.certified.cert)?,
        };
        let old = &self.keys.password;
        let password = match is_encrypted {
            true => Some(self.protection.required(old, "the new key")?),
            false => self.protection.password(old)?,
        };
        if password.is_none() {
            refuse_unused(old)?;
        }
        (self.output).write(Content::PrivateKey, &pkcs8(&key, password)?)
    }
}

/// Print a certificate's public key, as a compressed point in hex
#[derive(Args)]
#[command(after_help = "Any certificate gives some key under any authority, \
    so without --key this proves nothing.")]
struct Extract {
    #[command(flatten)]
    certified: Certified,
    /// The file of a private or public key. If it is not the certificate's, exit with status 1
    #[arg(long)]
    key: Option<Input>,
    #[command(flatten)]
    keys: KeyOptions,
}

impl Extract {
    fn run(self) -> Result {
        let (certificate, ca) = self.certified.load(&self.keys)?;
        let public = certificate.extract(&ca).about(&self.certified.cert)?;
        match &self.key {
            Some(file) => {
                let key = self.keys.load_on(file, ca.curve(), KeyFile::read)?;
                if *key.verifying_key().as_ecdsa().about(file)? != public {
                    return Err(Failure::invalid(Error::CertificateMismatch).about(file));
                }
            }
            None => warn("this does not show that the certificate is true; --key checks a key"),
        }
        output::print(output::hex_line(&public.to_bytes(PointForm::Compressed)))
    }
}
