use std::path::PathBuf;

use bincurve::{Purpose, SignOptions, SignatureFormat};
use clap::{Args, ValueEnum};

use crate::byte_order::ByteOrderOption;
use crate::failure::{About, Failure, Result};
use crate::input::Input;
use crate::keys::KeyOptions;
use crate::message::Message;
use crate::output::{self, Content};

/// Sign a file
#[derive(Args)]
pub struct Sign {
    /// The file of the private key, or a key store
    #[arg(long)]
    key: Input,
    /// A certificate that picks the key, where the file has several
    #[arg(long, value_name = "CERT")]
    cert: Vec<Input>,
    /// Write the signature to SIG, whole or not at all; - is standard output
    #[arg(short, long, value_name = "SIG")]
    output: PathBuf,
    #[command(flatten)]
    message: Message,
    /// The signature's encoding; raw is r then s, each as wide as the order n. For DSTU 4145,
    /// der is the raw signature in an OCTET STRING
    #[arg(long, value_name = "FORMAT", default_value = "der", ignore_case = true)]
    sig_format: SigFormat,
    #[command(flatten)]
    byte_order: ByteOrderOption,
    /// Replace SIG even if it holds a key or is an input
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    keys: KeyOptions,
}

#[derive(Clone, Copy, ValueEnum)]
enum SigFormat {
    Der,
    Raw,
}

impl Sign {
    pub fn run(self) -> Result {
        let file = self.keys.file(
            &self.key,
            &crate::certificates::load_all(&self.cert)?,
            Purpose::Sign,
        )?;
        let key = file.into_signing_key().about(&self.key)?;
        let content = Content::Bytes(Some(key.curve()));
        output::check(&self.output, content, self.force)?;
        let options = SignOptions::new().hash(self.message.hash).prehashed(true);
        let options = options.byte_order(self.byte_order.get(key.scheme())?);
        let options = options.format(match self.sig_format {
            SigFormat::Der => SignatureFormat::Der,
            SigFormat::Raw => SignatureFormat::Raw,
        });
        let mut is_empty = true;
        let digest = (self.message).digest(key.scheme(), |piece| is_empty &= piece.is_empty())?;
        // As after `-o $UNSET FILE`, which would replace FILE by a signature of nothing.
        if is_empty && self.message.file.is_stdin() {
            let failure = Failure::unusable("it gave no bytes").about(&self.message.file);
            return Err(failure.hint("name the file to sign; an empty file can be signed by name"));
        }
        let signature = (key.sign(&digest, &options)).map_err(|e| self.message.failure(e))?;
        output::write(&self.output, content, self.force, &signature)
    }
}
