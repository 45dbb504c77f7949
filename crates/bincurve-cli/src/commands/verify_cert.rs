use bincurve::{Certificate, Error, Key};
use clap::Args;

use crate::failure::{About, Failure, Result, warn};
use crate::input::Input;
use crate::keys::KeyOptions;
use crate::output;

/// Check one certificate's signature (not its dates, and not a chain)
#[derive(Args)]
pub struct VerifyCert {
    /// The file of the X.509 certificate; - is standard input
    #[arg(default_value = "-")]
    cert: Input,
    /// The file of the issuer's certificate or public key; CERT again if it is self-signed
    #[arg(long, value_name = "CERT")]
    issuer: Input,
    #[command(flatten)]
    keys: KeyOptions,
}

impl VerifyCert {
    pub fn run(self) -> Result {
        let certificate = Certificate::load(&self.cert.read()?).about(&self.cert)?;
        let (key, issuer) = self.keys.load(&self.issuer, |data, options| {
            Ok((
                Key::load_public(data, options)?,
                Certificate::load(data).ok(),
            ))
        })?;
        self.keys.warn_of_base_point(&self.issuer, key.curve());
        let other_name = issuer.filter(|issuer| !certificate.names_issuer(issuer));
        let other_name = other_name.map(|issuer| {
            let (named, subject) = (certificate.issuer(), issuer.subject());
            let (cert, issuer) = (&self.cert, &self.issuer);
            format!("{cert} names its issuer as \"{named}\", but {issuer} is for \"{subject}\"")
        });
        match certificate.verify_signature(&key) {
            Err(Error::InvalidSignature) => {
                let message = format!("the signature is invalid under the key of {}", self.issuer);
                let failure = Failure::invalid(message).about(&self.cert);
                return Err(other_name.into_iter().fold(failure, Failure::hint));
            }
            verdict => verdict.about(&self.cert)?,
        }
        if let Some(other_name) = other_name {
            warn(other_name);
        }
        output::print_line(
            "the certificate's signature is valid\n\
             not checked: dates, revocation, extensions, and the chain to a trusted root",
        )
    }
}
