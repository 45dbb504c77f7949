use std::io::Read;
use std::path::PathBuf;
use std::time::SystemTime;

use bincurve::cms::{self, EncryptOptions};
use bincurve::limits::{MAX_BUNDLE_LEN, MAX_ENVELOPE_LEN};
use bincurve::{Certificate, Cipher, OsRandom, Purpose, Time, Zeroizing};
use clap::Args;

use crate::choices;
use crate::failure::{About, Result, warn};
use crate::input::Input;
use crate::keys::KeyOptions;
use crate::output::{self, Content};
use crate::transport::TransportOptions;

/// Encrypt a document for certificates, as a CMS envelope (which does not protect its integrity)
#[derive(Args)]
pub struct Encrypt {
    /// The document; - is standard input
    #[arg(default_value = "-")]
    file: Input,
    /// A recipient's certificate for key agreement, which is taken on trust; may be repeated
    #[arg(long, value_name = "CERT", required = true)]
    to: Vec<Input>,
    /// The cipher [default: gost for DSTU 4145 keys, which also take kalyna; aes for the others]
    #[arg(long, value_parser = choices::cipher())]
    cipher: Option<Cipher>,
    /// Agree on the key with the sender's own private key, in place of a fresh one
    #[arg(long)]
    key: Option<Input>,
    /// The certificate of --key, unless the store has it
    #[arg(long, requires = "key")]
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
        let transport = self.transport.wrapper()?;
        output::check(&self.output, Content::Other, self.force)?;
        let options = self.options()?;
        let recipients = self.to.iter().map(|file| recipient(file, &options));
        let recipients = recipients.collect::<Result<Vec<_>>>()?;

        let mut content = Zeroizing::new(Vec::new());
        // One byte more is enough for the library to refuse it.
        let most = MAX_ENVELOPE_LEN as u64 + 1;
        (self.file).consume(|reader| reader.take(most).read_to_end(&mut content))?;
        let der = cms::encrypt(&content, &recipients, &options, &mut OsRandom).about(&self.file)?;
        let wrapper = match transport {
            Some(wrap) => wrap.before_enveloped(der.len() as u64, options.sender_certificate())?,
            None => Vec::new(),
        };
        let all = &mut wrapper.chain(&der[..]);
        output::copy(&self.output, Content::Other, self.force, all, || false)
    }

    fn options(&self) -> Result<EncryptOptions> {
        let options = EncryptOptions::new().cipher(self.cipher);
        let options = options.allow_custom_curve(self.keys.allow_custom_curve);
        let Some(file) = &self.key else {
            return Ok(options);
        };
        let mut certificates = crate::certificates::load_all(&self.cert)?;
        let (key, stored) = self.keys.pick(file, &certificates, Purpose::KeyAgreement)?;
        certificates.extend(stored);
        let hint = "give this key's certificate for key agreement with --cert CERT";
        (options.sender(&key, &certificates).about(file)).map_err(|failure| failure.hint(hint))
    }
}

fn recipient(file: &Input, options: &EncryptOptions) -> Result<Certificate> {
    let certificate = Certificate::load(&file.read_up_to(MAX_BUNDLE_LEN)?).about(file)?;
    options.check_recipient(&certificate).about(file)?;
    if let Ok(dates) = certificate.validity()
        && !dates.contains(&Time::try_from(SystemTime::now())?)
    {
        let (start, end) = dates.into_inner();
        warn(format!(
            "{file}: the certificate is valid only from {start} to {end}"
        ));
    }
    Ok(certificate)
}
