use clap::Args;

use crate::failure::{About, Result};
use crate::input::Input;
use crate::keys::KeyOptions;
use crate::output;

/// Agree on a secret by ECDH, and print it in hex
#[derive(Args)]
#[command(
    after_help = "The secret is the x coordinate of the shared point, as wide as the field. \
    Pass it through a key derivation function before using it as a key."
)]
pub struct Derive {
    /// The file of your private key
    #[arg(long)]
    key: Input,
    /// The file of the other party's public key or certificate
    #[arg(long, value_name = "KEY")]
    peer: Input,
    /// Multiply by the cofactor too, as NIST SP 800-56A does
    #[arg(long)]
    cofactor: bool,
    #[command(flatten)]
    keys: KeyOptions,
}

impl Derive {
    pub fn run(self) -> Result {
        let key = self
            .keys
            .secret(&self.key, bincurve::Purpose::KeyAgreement)?;
        let peer = self.keys.peer(&self.peer, key.curve())?;
        let secret = match self.cofactor {
            true => key.derive_cofactor(&peer),
            false => key.derive(&peer),
        };
        output::print(output::hex_line(secret.about(&self.peer)?.as_bytes()))
    }
}
