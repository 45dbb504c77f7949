use bincurve::{Error, Explainer, Key, PublicKey, Signature, dstu};
use clap::Args;

use crate::choices;
use crate::dstu::refuse_byte_order;
use crate::failure::{About, Failure, Result};
use crate::input::Input;
use crate::keys::{KeyOptions, other_kind};
use crate::message::Message;
use crate::output;

/// Check a file's signature
#[derive(Args)]
pub struct Verify {
    /// The file of the signer's public key, certificate or private key
    #[arg(long)]
    key: Input,
    /// The file of the signature: DER or raw, in binary, hex or base64
    #[arg(long)]
    sig: Input,
    #[command(flatten)]
    message: Message,
    /// If the signature fails, try the usual mistakes and name the one that would make it pass
    #[arg(long)]
    explain: bool,
    /// For DSTU 4145: the signature's byte order, little or big [default: try both]
    #[arg(long, value_name = "ORDER", value_parser = choices::byte_order())]
    #[arg(hide_possible_values = true)]
    byte_order: Option<dstu::ByteOrder>,
    #[command(flatten)]
    keys: KeyOptions,
}

impl Verify {
    pub fn run(self) -> Result {
        match self.keys.verifying(&self.key)? {
            Key::Public(key) => self.ecdsa(&key)?,
            Key::DstuPublic(key) => self.dstu(&key)?,
            _ => return Err(other_kind()).about(&self.key),
        }
        output::print_line("the signature is valid")
    }

    fn dstu(&self, key: &dstu::PublicKey) -> Result {
        let readings =
            dstu::Signature::readings(&self.sig.read()?, self.byte_order).about(&self.sig)?;
        let mut explainer = (self.explain)
            .then(|| Explainer::new(self.message.dstu_hash(), self.message.prehashed));
        let digest = self.message.dstu_digest(|piece| {
            explainer
                .iter_mut()
                .for_each(|explainer| explainer.update(piece));
        })?;
        if readings
            .iter()
            .any(|signature| key.verify_prehashed(None, &digest, signature).is_ok())
        {
            return Ok(());
        }
        let explanation = explainer.and_then(|explainer| explainer.explain_dstu(key, &readings));
        Err(explanation.into_iter().fold(self.invalid(), Failure::hint))
    }

    fn ecdsa(&self, key: &PublicKey) -> Result {
        refuse_byte_order(self.byte_order)?;
        let (signature, _) = Signature::detect(key.curve(), &self.sig.read()?).about(&self.sig)?;
        let hash = self.message.ecdsa_hash();
        let mut explainer = (self.explain).then(|| Explainer::new(hash, self.message.prehashed));
        let digest = self.message.digest(hash, |piece| {
            if let Some(explainer) = &mut explainer {
                explainer.update(piece);
            }
        })?;
        let Err(error) = key.verify_prehashed(hash, &digest, &signature) else {
            return Ok(());
        };
        let explanation = explainer.and_then(|explainer| explainer.explain(key, &signature));
        let failure = match error {
            Error::InvalidSignature => self.invalid(),
            error => self.message.failure(error),
        };
        Err(match explanation {
            Some(explanation) => failure.hint(explanation),
            None => failure,
        })
    }

    fn invalid(&self) -> Failure {
        let message = format!("the signature is invalid for {}", self.message.file);
        let failure = Failure::invalid(message).about(&self.sig);
        failure.hint(match self.explain {
            true => "none of the usual mistakes explains it: check the message and the key",
            false => "--explain tries the usual mistakes, such as another hash",
        })
    }
}
