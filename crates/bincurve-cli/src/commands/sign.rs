use std::path::PathBuf;

use bincurve::{Bytes, Key, KeyFile, SecretKey, dstu};
use clap::{Args, ValueEnum};

use crate::dstu::ByteOrderOption;
use crate::failure::{About, Result};
use crate::input::Input;
use crate::keys::{self, KeyOptions};
use crate::message::Message;
use crate::output::{self, Content};

/// Sign a file
#[derive(Args)]
pub struct Sign {
    /// The file of the private key
    #[arg(long)]
    key: Input,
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
        let file = self.keys.load(&self.key, KeyFile::read)?;
        let content = Content::Signature(file.key().curve());
        output::check(&self.output, content, self.force)?;
        let signature = match file.key() {
            Key::Secret(key) => self.ecdsa(key)?,
            Key::DstuSecret(key) => self.dstu(key)?,
            _ => return Err(keys::not_private(&file)).about(&self.key),
        };
        output::write(&self.output, content, self.force, &signature)
    }

    fn dstu(&self, key: &dstu::SecretKey) -> Result<Bytes> {
        let digest = self.message.dstu_digest(|_| ())?;
        let signature = key.sign_prehashed(self.message.hash, &digest)?;
        Ok(match self.sig_format {
            SigFormat::Der => signature.to_der(key.curve(), self.byte_order.get()),
            SigFormat::Raw => signature.to_raw(key.curve(), self.byte_order.get()),
        }?)
    }

    fn ecdsa(&self, key: &SecretKey) -> Result<Bytes> {
        self.byte_order.refuse()?;
        let hash = self.message.ecdsa_hash();
        let digest = self.message.digest(hash, |_| ())?;
        let signature = key.sign_prehashed(hash, &digest);
        let signature = signature.map_err(|error| self.message.failure(error))?;
        Ok(match self.sig_format {
            SigFormat::Der => signature.to_der(),
            SigFormat::Raw => signature.to_raw(key.curve())?,
        })
    }
}
