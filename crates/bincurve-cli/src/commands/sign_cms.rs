use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::time::SystemTime;

use bincurve::cms::{self, Draft, SignOptions, SignedData, Signing, Transport};
use bincurve::limits::MAX_CMS_LEN;
use bincurve::{Error, Hash, Purpose, Time};
use clap::Args;

use crate::atomic::Source;
use crate::choices;
use crate::failure::{About, Failure, Result, warn};
use crate::input::Input;
use crate::keys::KeyOptions;
use crate::level::LevelOptions;
use crate::output::{self, Content};
use crate::spool::Spool;
use crate::transport::TransportOptions;

/// The longest DER whose PEM, even with CRLF, can be read again.
const MAX_PEM_LEN: u64 = MAX_CMS_LEN as u64 / 67 * 48;

/// Sign a document as CAdES, a CMS message
#[derive(Args)]
pub struct SignCms {
    /// The document [default: standard input, or the one inside the message of --add-to]
    file: Option<Input>,
    /// The file of the private key, or a key store
    #[arg(long)]
    key: Input,
    /// The key's certificate, unless the store has it, and its issuers; may be repeated
    #[arg(long)]
    cert: Vec<Input>,
    /// Leave the document out of the message
    #[arg(long)]
    detached: bool,
    /// The hash [default: gost34311 for a DSTU 4145 key, or else the SHA-2 that suits the curve]
    #[arg(long, value_parser = choices::hash(), hide_possible_values = true)]
    hash: Option<Hash>,
    /// Add a signer to the message in SIG. If that is detached, so is the result
    #[arg(long, value_name = "SIG")]
    add_to: Option<Input>,
    /// Write PEM instead of DER
    #[arg(long, conflicts_with = "transport")]
    pem: bool,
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
    #[command(flatten)]
    level: LevelOptions,
}

impl SignCms {
    pub fn run(self) -> Result {
        let transport = self.transport.wrapper()?;
        output::check(&self.output, Content::Other, self.force)?;
        let trust = self.level.prepare(self.keys.allow_custom_curve)?;
        let (signing, mut document) = self.take_document(self.start()?)?;
        let mut draft = signing
            .finish()
            .map_err(|error| self.cannot_finish(error))?;
        self.level.raise(&mut draft, trust.as_ref())?;
        self.write(&draft, document.as_mut(), transport)
    }

    fn start(&self) -> Result<Signing> {
        let mut certificates = crate::certificates::load_all(&self.cert)?;
        let (key, stored) = self.keys.pick(&self.key, &certificates, Purpose::Sign)?;
        certificates.extend(stored);
        let options = (self.hash.into_iter()).fold(SignOptions::new(), SignOptions::hash);
        let signing = Signing::new(
            &key,
            &certificates,
            Time::try_from(SystemTime::now())?,
            &options,
        );
        let signing = signing.map_err(|error| match error {
            Error::UnfitCertificate { .. } => Failure::from(error)
                .hint("give this key's certificate for signing with --cert CERT"),
            error => error.into(),
        });
        let signing = signing.about(&self.key)?;
        signing.warnings().into_iter().for_each(warn);
        Ok(signing)
    }

    /// Hashes the document, and keeps it if it is to be attached.
    fn take_document(&self, mut signing: Signing) -> Result<(Signing, Option<Spool>)> {
        let mut kept = (!self.detached).then(Spool::new);
        if let Some(file) = &self.add_to {
            let mut inside = Spool::new();
            let message = file.consume(|reader| SignedData::read(reader, &mut inside))?;
            let message = message.about(file)?;
            let is_detached = message.is_detached();
            signing = signing.add_to(message).about(file)?;
            if is_detached {
                kept = None;
            } else if self.file.is_none() {
                inside.replay()?.1.write_to(&mut signing)?;
                return Ok((signing, kept.and(Some(inside))));
            }
        }
        let stdin = Input::from(std::ffi::OsString::from("-"));
        self.file.as_ref().unwrap_or(&stdin).consume(|reader| {
            let mut both = Both(&mut signing, kept.as_mut());
            io::copy(
                &mut io::BufReader::with_capacity(64 << 10, reader),
                &mut both,
            )
        })?;
        Ok((signing, kept))
    }

    fn cannot_finish(&self, error: Error) -> Failure {
        match (&self.add_to, error) {
            (Some(file), Error::InvalidSignature) => {
                Failure::invalid("a signature in it is invalid, or is not of this very document")
                    .about(file)
                    .hint("`bincurve verify-cms` says which; a detached one needs its document")
            }
            (Some(file), error) => Failure::from(error).about(file),
            (None, error) => error.into(),
        }
    }

    fn write(
        &self,
        draft: &Draft,
        document: Option<&mut Spool>,
        wrap: Option<Transport>,
    ) -> Result {
        let [before, after] = match document {
            Some(_) => draft.frame(),
            None => [draft.to_detached(), Vec::new()],
        };
        let mut nothing = Spool::new();
        let (len, document) = document.unwrap_or(&mut nothing).replay()?;
        let len = len + (before.len() + after.len()) as u64;
        let mut der = before.chain(document).chain(&after[..]);
        if self.pem {
            if len > MAX_PEM_LEN {
                let message = format!("a message in PEM is over the limit of {MAX_PEM_LEN} bytes");
                return Err(Failure::unusable(message).hint("leave out --pem, or add --detached"));
            }
            let mut whole = Vec::new();
            der.read_to_end(&mut whole)?;
            let pem = cms::to_pem(&whole);
            return output::write(&self.output, Content::Other, self.force, pem.as_bytes());
        }
        let wrapper = wrap.map_or(Ok(Vec::new()), |wrap| wrap.before_signed(len))?;
        let all = &mut wrapper.chain(der);
        output::copy(&self.output, Content::Other, self.force, all, || false)
    }
}

/// Gives each piece of the document to the signature, and to the spool if there is one.
struct Both<'a>(&'a mut Signing, Option<&'a mut Spool>);

impl Write for Both<'_> {
    fn write(&mut self, piece: &[u8]) -> io::Result<usize> {
        self.0.update(piece);
        (self.1.iter_mut()).try_for_each(|spool| spool.write_all(piece))?;
        Ok(piece.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
