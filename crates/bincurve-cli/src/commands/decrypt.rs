use bincurve::{Error, document};
use clap::Args;

use crate::failure::{About, Failure, Result};
use crate::input::Input;
use crate::keys::KeyOptions;
use crate::output::{Content, Output};

/// Decrypt a CMS envelope (only AES-GCM shows a change on the way: verify what comes out)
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
        let content = Content::Bytes(self.keys.curve.as_ref());
        self.output.check(content)?;
        let certificates = crate::certificates::load_all(&self.cert)?;
        let store = self.keys.store(&self.key)?;
        let mut job = document::Decrypt::new(&store);
        (job.certificates, job.allow_custom_curve) = (&certificates, self.keys.allow_custom_curve);
        self.output.produce(content, |out| {
            let done = job.run(self.file.source()?, out);
            done.map(drop).map_err(with_hint).about(&self.file)
        })
    }
}

fn with_hint(failure: document::Failure) -> Failure {
    let hint = match failure {
        document::Failure::Input(Error::SenderRequired) => {
            "if the message is for this key, give the sender's certificate with --cert CERT; \
             `bincurve inspect FILE` names the sender and the recipients"
        }
        document::Failure::Input(Error::NotARecipient) => {
            "`bincurve inspect FILE` names the recipients"
        }
        _ => return failure.into(),
    };
    Failure::from(failure).hint(hint)
}
