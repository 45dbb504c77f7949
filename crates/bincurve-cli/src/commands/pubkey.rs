use bincurve::{Purpose, SaveOptions};
use clap::Args;

use crate::byte_order::ByteOrderOption;
use crate::failure::Result;
use crate::input::Input;
use crate::keys::KeyOptions;
use crate::output::{Content, Output};

/// Write the public key of a private key or a certificate, in PEM
#[derive(Args)]
pub struct Pubkey {
    /// The file of the key or certificate; - is standard input
    #[arg(default_value = "-")]
    key: Input,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    byte_order: ByteOrderOption,
    #[command(flatten)]
    keys: KeyOptions,
}

impl Pubkey {
    pub fn run(self) -> Result {
        self.output.check(Content::PublicKey)?;
        let file = self.keys.file(&self.key, &[], Purpose::Any)?;
        let key = file.verifying_key();
        let options = SaveOptions::new().restriction(file.restriction());
        let pem = key.to_pem(&options.byte_order(self.byte_order.get(key.scheme())?))?;
        self.output.write(Content::PublicKey, pem.as_bytes())
    }
}
