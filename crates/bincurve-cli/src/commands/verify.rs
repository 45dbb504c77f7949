use bincurve::{ByteOrder, Error, Explainer, SignatureFile};
use clap::Args;

use crate::failure::{About, Failure, Result};
use crate::input::Input;
use crate::keys::KeyOptions;
use crate::message::Message;
use crate::{byte_order, choices, output};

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
    byte_order: Option<ByteOrder>,
    #[command(flatten)]
    keys: KeyOptions,
}

impl Verify {
    pub fn run(self) -> Result {
        let key = self.keys.verifying(&self.key)?;
        let (scheme, message) = (key.scheme(), &self.message);
        let order = byte_order::check(self.byte_order, scheme)?;
        let signature = SignatureFile::read(&self.sig.read()?, &key, order).about(&self.sig)?;
        let mut explainer =
            (self.explain).then(|| Explainer::new(message.hash(scheme), message.prehashed));
        let digest = message.digest(scheme, |piece| {
            if let Some(explainer) = &mut explainer {
                explainer.update(piece);
            }
        })?;
        let failure = match signature.verify_prehashed(message.hash, &digest) {
            Ok(()) => return output::print_line("the signature is valid"),
            Err(Error::InvalidSignature) => self.invalid(),
            Err(error) => message.failure(error),
        };
        let explanation = explainer.and_then(|explainer| explainer.explain(&signature));
        Err(explanation.into_iter().fold(failure, Failure::hint))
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
