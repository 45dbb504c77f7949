use std::collections::BTreeSet;

use bincurve::Time;
use bincurve::limits::MAX_CRL_LEN;
use bincurve::x509::{Crl, CrlBuilder, Reason, Revocation};
use clap::Args;

use crate::choices;
use crate::failure::{About, Failure, Result};
use crate::input::Input;
use crate::issuing::{self, Signer};
use crate::keys::KeyOptions;
use crate::output::{Content, Output};

/// Write a CA's revocation list (CRL), in PEM
#[derive(Args)]
#[command(after_help = "Example:
  bincurve make-crl --key ca.key --issuer ca.pem --revoke cert.pem -o ca.crl

Name every revoked certificate each time. Without --force, a list in the file of -o is replaced only
if none of its revocations is lost, and they keep their times and reasons.")]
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
        let earlier = self.earlier()?;
        let mut seen = BTreeSet::new();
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
            let serial_number = certificate.serial_number();
            if !seen.insert(serial_number.to_vec()) {
                continue;
            }
            let old = earlier.as_ref().and_then(|list| list.find(serial_number));
            let old = old.filter(is_final);
            let time = self.revoked_at.or(old.as_ref().map(|old| old.time));
            let reason = self.reason.or(old.and_then(|old| old.reason));
            builder = builder.revoke(serial_number, time.unwrap_or(now), reason);
        }
        let list = builder.issue(&issuer, &key)?;
        let old = earlier.iter().flat_map(Crl::entries).filter(is_final);
        let lost = old
            .filter(|old| list.find(&old.serial_number).is_none())
            .count();
        if lost > 0 {
            let message = format!(
                "the list in the file of -o has revocations that the new one lacks: {lost}"
            );
            return Err(Failure::unusable(message)
                .hint("name each with --revoke, or add --force to drop them"));
        }
        self.output.write(Content::Other, list.to_pem().as_bytes())
    }

    /// The list that this one would replace.
    fn earlier(&self) -> Result<Option<Crl>> {
        let Some(path) = self.output.replaced() else {
            return Ok(None);
        };
        let is_short = |file: std::fs::Metadata| file.len() <= MAX_CRL_LEN as u64;
        let data = path
            .metadata()
            .is_ok_and(is_short)
            .then(|| std::fs::read(path));
        let data = data.transpose().about(path.display())?;
        Ok(data.and_then(|data| Crl::load(&data).ok()))
    }
}

/// A hold is lifted by leaving it out.
fn is_final(revocation: &Revocation) -> bool {
    revocation.reason != Some(Reason::Hold)
}
