use bincurve::Time;
use bincurve::x509::{CrlBuilder, Reason};
use clap::Args;

use crate::choices;
use crate::failure::{Failure, Result};
use crate::input::Input;
use crate::issuing::{self, Signer};
use crate::keys::KeyOptions;
use crate::output::{Content, Output};

/// Write a CA's revocation list (CRL), in PEM
#[derive(Args)]
#[command(after_help = "Example:
  bincurve make-crl --key ca.key --issuer ca.pem --revoke cert.pem -o ca.crl

Nothing is remembered between runs: name every revoked certificate each time.")]
pub struct MakeCrl {
    #[command(flatten)]
    signer: Signer,
    /// The file of KEY's own certificate
    #[arg(long, value_name = "CERT")]
    issuer: Input,
    /// The file of a certificate to revoke. It may be repeated
    #[arg(long, value_name = "CERT")]
    revoke: Vec<Input>,
    /// Why they are revoked
    #[arg(long, value_parser = choices::reason(), requires = "revoke")]
    reason: Option<Reason>,
    /// Since when they are revoked, in RFC 3339 or as a date [default: the list's time]
    #[arg(long, value_name = "TIME", requires = "revoke")]
    revoked_at: Option<Time>,
    /// When the list is issued [default: now]
    #[arg(long, value_name = "TIME")]
    this_update: Option<Time>,
    /// In how many days the next list is due
    #[arg(long, value_name = "N", default_value_t = 30)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    days: u32,
    /// The list's number [default: its time, in seconds since 1970]
    #[arg(long, value_name = "N")]
    number: Option<u64>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    keys: KeyOptions,
}

impl MakeCrl {
    pub fn run(self) -> Result {
        if self.reason == Some(Reason::RemoveFromCrl) {
            let failure =
                Failure::unusable("remove-from-crl is for delta lists, and this is a full one");
            return Err(failure.hint("to lift a hold, leave the certificate out of --revoke"));
        }
        self.output.check(Content::Other)?;
        let (issuer, key) = self.signer.issuer(&self.issuer, "sign-crls", &self.keys)?;
        let now = issuing::time_or_now(self.this_update)?;
        let mut builder = CrlBuilder::new(now, Some(now.plus_days(self.days.into())));
        builder = self.number.into_iter().fold(builder, CrlBuilder::number);
        builder = self.signer.hash.into_iter().fold(builder, CrlBuilder::hash);
        for file in &self.revoke {
            let certificate = issuing::certificate(file)?;
            // A serial number means something only with its issuer.
            if !certificate.names_issuer(&issuer) {
                let (named, subject) = (certificate.issuer(), issuer.subject());
                let message = format!(
                    "its issuer is \"{named}\", but {} is for \"{subject}\"",
                    self.issuer
                );
                return Err(Failure::unusable(message).about(file));
            }
            let time = self.revoked_at.unwrap_or(now);
            builder = builder.revoke(certificate.serial_number(), time, self.reason);
        }
        self.output.write(
            Content::Other,
            builder.issue(&issuer, &key)?.to_pem().as_bytes(),
        )
    }
}
