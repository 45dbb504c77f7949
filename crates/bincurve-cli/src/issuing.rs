//! What the commands that make certificates, requests and revocation lists share.

use std::time::SystemTime;

use bincurve::limits::MAX_BUNDLE_LEN;
use bincurve::{Certificate, Hash, Purpose, SigningKey, Time};
use clap::Args;

use crate::choices;
use crate::failure::{About, Failure, Result, warn};
use crate::input::Input;
use crate::keys::KeyOptions;

/// The key that signs, and its hash.
#[derive(Args)]
pub struct Signer {
    /// The file of the private key that signs
    #[arg(long)]
    key: Input,
    /// The hash [default: gost34311 for DSTU 4145, or else the SHA-2 that suits the curve]
    #[arg(long, value_parser = choices::hash(), hide_possible_values = true)]
    pub hash: Option<Hash>,
}

impl Signer {
    /// The key, where no certificate says which of a store's it is.
    pub fn key(&self, keys: &KeyOptions) -> Result<SigningKey> {
        Ok(keys.pick(&self.key, &[], Purpose::Sign)?.0)
    }

    /// The certificate in `file`, and its key. A test may need what no verifier would accept, so a
    /// certificate that does not list `usage` is only warned of.
    pub fn issuer(
        &self,
        file: &Input,
        usage: &str,
        keys: &KeyOptions,
    ) -> Result<(Certificate, SigningKey)> {
        let issuer = certificate(file)?;
        let (key, _) = keys.pick(&self.key, std::slice::from_ref(&issuer), Purpose::Any)?;
        if !issuer.has_key(&key.verifying_key()) {
            let message = format!(
                "it is not the private key of {file}, which is for \"{}\"",
                issuer.subject()
            );
            return Err(Failure::unusable(message).about(&self.key));
        }
        let usages = issuer.usages();
        if !issuer.is_ca() || !(usages.is_empty() || usages.iter().any(|each| each == usage)) {
            warn(format!(
                "{file}: it is not the certificate of a CA with the usage {usage}, so verifiers \
                 will refuse what it issues; `bincurve make-cert --ca` makes one"
            ));
        }
        Ok((issuer, key))
    }
}

/// The certificate in a file, or the leaf of its chain.
pub fn certificate(file: &Input) -> Result<Certificate> {
    Certificate::load(&file.read_up_to(MAX_BUNDLE_LEN)?).about(file)
}

/// The stated time, or else the present.
pub fn time_or_now(stated: Option<Time>) -> Result<Time> {
    Ok(stated.map_or_else(|| Time::try_from(SystemTime::now()), Ok)?)
}
