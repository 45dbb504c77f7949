use std::path::PathBuf;
use std::time::SystemTime;

use bincurve::limits::MAX_BUNDLE_LEN;
use bincurve::{Certificate, Cipher, OsRandom, Time, document};
use clap::Args;

use crate::choices;
use crate::failure::{About, Result, warn};
use crate::input::Input;
use crate::keys::KeyOptions;
use crate::output::{self, Content};
use crate::produce::produce;
use crate::transport::TransportOptions;

/// Encrypt a document for certificates, as a CMS envelope (which does not show who wrote it)
#[derive(Args)]
pub struct Encrypt {
    /// The document, of any length; - is standard input
    #[arg(default_value = "-")]
    file: Input,
    /// A recipient's certificate for key agreement, which is taken on trust; may be repeated
    #[arg(long, value_name = "CERT", required = true)]
    to: Vec<Input>,
    /// The cipher [default: gost for DSTU 4145 keys, which also take kalyna; aes, in GCM, for the
    /// others, which also take aes-cbc]
    #[arg(long, value_parser = choices::cipher())]
    cipher: Option<Cipher>,
    /// Agree on the key with the sender's own private key, in place of a fresh one
    #[arg(long)]
    key: Option<Input>,
    /// The certificate of --key, unless the store has it; without --key, one for the wrapper to carry
    #[arg(long)]
    cert: Vec<Input>,
    #[command(flatten)]
    transport: TransportOptions,
    /// Write the message to OUT, whole or not at all; - is standard output
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Replace OUT even if it holds a key or is an input
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    keys: KeyOptions,
}

impl Encrypt {
    pub fn run(self) -> Result {
        if self.key.is_none() {
            self.keys.refuse_without("--key")?;
        }
        let transport = self.transport.wrapper()?;
        output::check(&self.output, Content::Other, self.force)?;
        let now = Time::try_from(SystemTime::now())?;
        let load = |file: &Input| Certificate::load(&file.read_up_to(MAX_BUNDLE_LEN)?).about(file);
        let recipients = self.to.iter().map(load).collect::<Result<Vec<_>>>()?;
        let certificates = crate::certificates::load_all(&self.cert)?;
        let sender = (self.key.as_ref().map(|file| self.keys.store(file))).transpose()?;

        let mut job = document::Encrypt::new(&[]);
        (job.cipher, job.transport) = (self.cipher, transport);
        (job.sender, job.certificates) = (sender.as_ref(), &certificates);
        job.allow_custom_curve = self.keys.allow_custom_curve;
        // The sender alone and then each recipient, so that a refusal names its file.
        job.check(now)
            .about(self.key.as_ref().map_or("--cert".into(), Input::to_string))?;
        for (file, recipient) in self.to.iter().zip(recipients.chunks(1)) {
            job.recipients = recipient;
            job.check(now).about(file)?;
        }
        job.recipients = &recipients;

        produce(&self.output, Content::Other, self.force, |out| {
            let done = job.run(self.file.source()?, out, now, &mut OsRandom);
            done.about(&self.file)?.warnings.iter().for_each(warn);
            Ok(())
        })
    }
}
