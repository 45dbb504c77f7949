use bincurve::{Error, Explainer, Key, PublicKey, Signature};
use clap::Args;

use crate::failure::{About, Failure, Result};
use crate::input::Input;
use crate::keys::{KeyOptions, OTHER_KIND};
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
    #[command(flatten)]
    keys: KeyOptions,
}

impl Verify {
    pub fn run(self) -> Result {
        match self.keys.verifying(&self.key)? {
            Key::Public(key) => self.ecdsa(&key)?,
            _ => return Err(OTHER_KIND).about(&self.key),
        }
        output::print_line("the signature is valid")
    }

    fn ecdsa(&self, key: &PublicKey) -> Result {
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
