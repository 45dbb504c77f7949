//! Encrypting a document of any length.

use alloc::vec::Vec;
use std::io::{self, Write};

use crate::asn1::ber;
use crate::asn1::{self, OCTET_STRING};
use crate::base::wiping::Depth;
use crate::cms::{EncryptOptions, Sealer, Transport};
use crate::format::{Failure, Source, Spool};
use crate::path::{Code, Effect, Finding, Trust};
use crate::{Certificate, Cipher, Error, KeyStore, LoadOptions, Purpose, Random, Result, Time};

/// A stream of unknown length is held up to here, so that a short one is written in DER.
const MAX_HELD_LEN: u64 = 8 << 20;

/// A request to encrypt a document for the holders of certificates, which are taken on trust.
///
/// ```no_run
/// use std::{fs, fs::File, time::SystemTime};
///
/// use bincurve::document::{Encrypt, Source};
/// use bincurve::{Certificate, OsRandom};
///
/// let recipients = [Certificate::load(&fs::read("bob.crt")?)?];
/// let (letter, now) = (Source::bytes(b"a secret"), SystemTime::now().try_into()?);
/// Encrypt::new(&recipients).run(letter, &mut File::create("letter.p7e")?, now, &mut OsRandom)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Encrypt<'a> {
    /// The key of any of these opens the envelope.
    pub recipients: &'a [Certificate],
    /// By default GOST 28147 for DSTU 4145 keys, and AES-GCM for the others.
    pub cipher: Option<Cipher>,
    /// The sender's keys, one of which agrees with each recipient. By default a fresh key does.
    pub sender: Option<&'a KeyStore>,
    /// The sender's certificate for key agreement, unless the store has it. Without `sender`, it
    /// only goes in the wrapper.
    pub certificates: &'a [Certificate],
    /// The tax service's wrapper to put on.
    pub transport: Option<Transport>,
    /// Accepts a recipient whose explicit parameters match no named curve.
    pub allow_custom_curve: bool,
}

/// What came of encrypting.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Encrypted {
    /// What the sender should know, such as that a recipient's certificate has expired.
    pub warnings: Vec<Finding>,
}

impl<'a> Encrypt<'a> {
    /// With every default.
    pub fn new(recipients: &'a [Certificate]) -> Self {
        Self {
            recipients,
            cipher: None,
            sender: None,
            certificates: &[],
            transport: None,
            allow_custom_curve: false,
        }
    }

    /// Makes every check of [`run`](Self::run) that needs no document, and gives its warnings.
    pub fn check(&self, now: Time) -> Result<Vec<Finding>> {
        let (options, sender) = self.options(now)?;
        (self.recipients.iter()).try_for_each(|each| options.check_recipient(each))?;
        Ok(self.warnings(sender, now))
    }

    /// Writes the envelope, in constant memory. It is in DER, but for a stream of over 8 MiB whose
    /// length is not known: that is written as it comes, in BER, unless a wrapper needs the length.
    pub fn run(
        &self,
        mut document: Source,
        out: &mut dyn Write,
        now: Time,
        rng: &mut dyn Random,
    ) -> Result<Encrypted, Failure> {
        Depth::LONG.run(|| {
            let (options, sender) = self.options(now)?;
            let mut writer = Writer {
                sealer: Sealer::new(self.recipients, &options, rng)?,
                wrapper: self.transport.as_ref().map(|wrapper| (wrapper, sender)),
                output: Output {
                    out,
                    form: Form::Held(Spool::new()),
                },
                len: 0,
            };
            document.refuse_empty_stream()?;
            writer.write(document).and_then(|()| writer.finish())?;
            let warnings = self.warnings(sender, now);
            Ok(Encrypted { warnings })
        })
    }

    /// With the sender's certificate.
    fn options(&self, now: Time) -> Result<(EncryptOptions, Option<&'a Certificate>)> {
        let options = EncryptOptions::new().cipher(self.cipher);
        let options = options.allow_custom_curve(self.allow_custom_curve);
        if let Some(store) = self.sender {
            let (key, own) = store.identity(self.certificates, Purpose::KeyAgreement, now)?;
            return Ok((
                options.sender(key.key(), core::slice::from_ref(own))?,
                Some(own),
            ));
        }
        let mut fit = (self.certificates.iter()).filter(|each| each.may_agree() && !each.is_ca());
        let first = fit
            .next()
            .or(self.certificates.iter().find(|each| each.may_agree()));
        let reason = match first {
            _ if self.certificates.is_empty() => return Ok((options, None)),
            _ if self.transport.is_none() => {
                "certificates are the sender's, and need its key or the transport wrapper"
            }
            None => "the key usage of the sender's certificate does not allow key agreement",
            Some(_) if fit.any(|other| Some(other) != first) => {
                "the wrapper has room for one certificate of the sender's, and several were given"
            }
            Some(_) => return Ok((options, first)),
        };
        Err(Error::UnfitCertificate { reason })
    }

    fn warnings(&self, sender: Option<&Certificate>, now: Time) -> Vec<Finding> {
        let options = LoadOptions::new().allow_custom_curve(self.allow_custom_curve);
        let rules = Trust::new().allow_custom_curve(self.allow_custom_curve);
        let mut warnings = Vec::new();
        for certificate in self.recipients.iter().chain(sender) {
            let about = |code| Finding::about(code, certificate).having(Effect::Note);
            match certificate.validity().map(|dates| dates.into_inner()) {
                Ok((start, _)) if now < start => warnings.push(about(Code::NotYetValid).at(start)),
                Ok((_, end)) if now > end => warnings.push(about(Code::Expired).at(end)),
                _ => {}
            }
            let weak = rules
                .weak_key(certificate)
                .filter(|each| each.code() == Code::Weak);
            warnings.extend(weak.map(|each| each.having(Effect::Note)));
            let key = certificate.verifying_key(&options);
            let weakness = key.ok().and_then(|key| key.curve().weakness());
            warnings.extend(weakness.map(|why| about(Code::Weak).with(why)));
        }
        warnings
    }
}

/// Where the ciphertext goes.
enum Form {
    /// It waits for its length to be known.
    Held(Spool),
    /// After a start that stated this length of content.
    Der(u64),
    /// In pieces, after a start that stated no length.
    Ber,
}

struct Output<'a> {
    out: &'a mut dyn Write,
    form: Form,
}

impl Output<'_> {
    fn take(&mut self, ciphertext: &[u8]) -> ber::Result<()> {
        Ok(match &mut self.form {
            Form::Held(spool) => spool.write_all(ciphertext),
            Form::Der(_) => self.out.write_all(ciphertext),
            Form::Ber => (self
                .out
                .write_all(&asn1::header(OCTET_STRING, ciphertext.len())))
            .and_then(|()| self.out.write_all(ciphertext)),
        }?)
    }

    /// Writes the start of the message, and then what was held.
    fn begin(&mut self, start: &[u8], form: Form) -> ber::Result<()> {
        self.out.write_all(start)?;
        match core::mem::replace(&mut self.form, form) {
            Form::Held(mut spool) => spool.pass(&mut |piece| self.take(piece)),
            _ => Ok(()),
        }
    }
}

struct Writer<'a> {
    sealer: Sealer,
    wrapper: Option<(&'a Transport, Option<&'a Certificate>)>,
    output: Output<'a>,
    /// The bytes of content so far.
    len: u64,
}

impl Writer<'_> {
    /// What goes before the ciphertext of `len` bytes in DER.
    fn start(&self, len: u64) -> Result<Vec<u8>> {
        let (start, whole) = self.sealer.start(len)?;
        match self.wrapper {
            Some((wrapper, sender)) => {
                Ok([wrapper.before_enveloped(whole, sender)?, start].concat())
            }
            None => Ok(start),
        }
    }

    fn write(&mut self, mut document: Source) -> ber::Result<()> {
        // A file of the system's may state a small length that is not its own.
        if let Some(len) = document.len()?.filter(|len| *len > MAX_HELD_LEN) {
            self.output.begin(&self.start(len)?, Form::Der(len))?;
        }
        document.pass(&mut |piece| {
            self.len += piece.len() as u64;
            match self.output.form {
                Form::Der(stated) if self.len > stated => return Err(changed()),
                Form::Held(_) if self.len > MAX_HELD_LEN => match self.wrapper {
                    // Too long for the wrapper is told at once.
                    Some((wrapper, _)) => drop(wrapper.before_enveloped(self.len, None)?),
                    None => (self.output).begin(&self.sealer.start_indefinite(), Form::Ber)?,
                },
                _ => {}
            }
            (self.sealer).update(piece, &mut |ciphertext| self.output.take(ciphertext))
        })
    }

    fn finish(mut self) -> ber::Result<()> {
        match self.output.form {
            Form::Held(_) => (self.output).begin(&self.start(self.len)?, Form::Der(self.len))?,
            Form::Der(stated) if stated != self.len => return Err(changed()),
            _ => {}
        }
        let tag = self.sealer.finish(&mut |last| self.output.take(last))?;
        let end = match self.output.form {
            Form::Ber => Sealer::end_indefinite(&tag),
            _ => tag,
        };
        Ok(self.output.out.write_all(&end)?)
    }
}

fn changed() -> ber::Fault {
    io::Error::other("the document's length changed while it was read").into()
}
