use bincurve::document::Source;
use clap::Args;

use crate::failure::{About, Result};
use crate::input::Input;
use crate::signing::SigningOptions;
use crate::transport::TransportOptions;

/// Sign a document as CAdES, a CMS message
#[derive(Args)]
pub struct SignCms {
    /// The document [default: standard input, or the one inside the message of --add-to]
    file: Option<Input>,
    /// Leave the document out of the message. Adding to a detached one always does
    #[arg(long)]
    detached: bool,
    /// Sign the document that has this digest, by the signer's hash or that of --hash
    #[arg(
        long,
        value_name = "HEX",
        requires = "detached",
        conflicts_with = "file"
    )]
    digest: Option<String>,
    /// Write PEM instead of DER
    #[arg(long, conflicts_with = "transport")]
    pem: bool,
    #[command(flatten)]
    transport: TransportOptions,
    #[command(flatten)]
    signing: SigningOptions,
}

impl SignCms {
    pub fn run(self) -> Result {
        let transport = self.transport.wrapper()?;
        let adjust = |sign: &mut bincurve::document::Sign| {
            (sign.detached, sign.pem, sign.transport) = (self.detached, self.pem, transport);
        };
        match &self.digest {
            Some(hex) => {
                let digest = bincurve::hex::decode(hex.as_bytes()).about("--digest")?;
                self.signing
                    .run_on(&mut [Source::digest(None, &digest)], adjust)
            }
            None => self.signing.run(self.file.as_slice(), adjust),
        }
    }
}
