use clap::Args;

use crate::failure::{About, Result};
use crate::input::Input;
use crate::keys::KeyOptions;
use crate::output;

/// Agree on a secret by ECMQV, and print it in hex
#[derive(Args)]
#[command(
    after_help = "For one-pass MQV, the responder's static key stands in for its ephemeral one: \
    the initiator gives it as --peer and --peer-ephemeral, and the responder as --key and \
    --ephemeral. Pass the secret through a key derivation function before using it as a key."
)]
pub struct Mqv {
    /// The file of your static private key
    #[arg(long)]
    key: Input,
    /// The file of your ephemeral private key
    #[arg(long, value_name = "KEY")]
    ephemeral: Input,
    /// The file of the other party's static public key or certificate
    #[arg(long, value_name = "KEY")]
    peer: Input,
    /// The file of the other party's ephemeral public key
    #[arg(long, value_name = "KEY")]
    peer_ephemeral: Input,
    #[command(flatten)]
    keys: KeyOptions,
}

impl Mqv {
    pub fn run(self) -> Result {
        let key = self
            .keys
            .secret(&self.key, bincurve::Purpose::KeyAgreement)?;
        let ephemeral = self.keys.secret_on(&self.ephemeral, key.curve())?;
        let peer = self.keys.peer(&self.peer, key.curve())?;
        let peer_ephemeral = self.keys.peer(&self.peer_ephemeral, key.curve())?;
        let secret = bincurve::mqv::derive(&key, &ephemeral, &peer, &peer_ephemeral);
        let secret = secret.about(&self.peer_ephemeral)?;
        output::print(output::hex_line(secret.as_bytes()))
    }
}
