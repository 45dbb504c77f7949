//! The message that `sign` and `verify` read.

use bincurve::{Error, Hash, Scheme};
use clap::Args;

use crate::choices;
use crate::failure::{About, Failure, Result};
use crate::input::Input;

#[derive(Args)]
pub struct Message {
    /// The message, of any length; - is standard input
    #[arg(default_value = "-")]
    pub file: Input,
    /// The hash [default: sha256, or gost34311 for a DSTU 4145 key]
    #[arg(long, value_parser = choices::hash())]
    pub hash: Option<Hash>,
    /// FILE is the message's digest, in binary or hex
    #[arg(long)]
    pub prehashed: bool,
}

impl Message {
    /// The stated hash, or else the scheme's own.
    pub fn hash(&self, scheme: Scheme) -> Hash {
        self.hash.unwrap_or(scheme.default_hash())
    }

    /// The message's digest. `observe` is shown the input on the way. The length of a digest
    /// that was given is not checked.
    pub fn digest(&self, scheme: Scheme, mut observe: impl FnMut(&[u8])) -> Result<Vec<u8>> {
        if self.prehashed {
            let data = self.file.read()?;
            let digest = bincurve::hex::decode_or_binary(&data).about(&self.file)?;
            observe(&digest);
            return Ok(digest.to_vec());
        }
        let mut hasher = self.hash(scheme).hasher();
        self.file.stream(|piece| {
            hasher.update(piece);
            observe(piece);
        })?;
        Ok(hasher.finalize().about(&self.file)?.to_vec())
    }

    /// Blames an error from signing or verifying on the message.
    pub fn failure(&self, error: Error) -> Failure {
        let failure = Failure::from(error.clone()).about(&self.file);
        let Error::DigestLength { found, .. } = error else {
            return failure;
        };
        match Hash::ALL.iter().find(|hash| hash.output_len() == found) {
            Some(hash) => failure.hint(format!("name the digest's hash, such as --hash {hash}")),
            None => failure.hint(
                "with --prehashed the input is the digest alone, in binary or hex, with no file \
                 name after it; for a message, leave out --prehashed",
            ),
        }
    }
}
