use bincurve::Error;
use bincurve::cms::EnvelopedData;
use clap::Args;

use crate::failure::{About, Failure, Result};
use crate::input::Input;
use crate::keys::KeyOptions;
use crate::output::{Content, Output};

/// Decrypt a CMS envelope (which may have been changed on the way, unless its content is signed)
#[derive(Args)]
pub struct Decrypt {
    /// The message (.p7e), in DER, BER, PEM, S/MIME or a transport wrapper; - is standard input
    #[arg(default_value = "-")]
    file: Input,
    /// The file of the private key, or a key store, each of whose keys is tried
    #[arg(long)]
    key: Input,
    /// The sender's certificate, if the sender used a key of their own; may be repeated
    #[arg(long)]
    cert: Vec<Input>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    keys: KeyOptions,
}

impl Decrypt {
    pub fn run(self) -> Result {
        self.output.check(Content::Other)?;
        let certificates = crate::certificates::load_all(&self.cert)?;
        let message = self.file.consume(EnvelopedData::read)?.about(&self.file)?;
        let store = self.keys.store(&self.key)?;
        let content = store.decrypt(&message, &certificates, &self.keys.load_options());
        let content = content.map_err(|error| match error {
            Error::SenderRequired => Failure::from(error)
                .hint("give it with --cert CERT; `bincurve inspect FILE` names the sender"),
            Error::NotARecipient => {
                Failure::from(error).hint("`bincurve inspect FILE` names the recipients")
            }
            error => error.into(),
        });
        self.output
            .write(Content::Other, &content.about(&self.file)?)
    }
}
