//! Decrypting an envelope of any length.

use alloc::vec::Vec;
use std::io::Write;

use crate::asn1::ber::{self, Sink};
use crate::base::wiping::Depth;
use crate::cipher::Stream;
use crate::cms::Envelope;
use crate::cms::decrypt::{ContentKey, finish};
use crate::format::{Failure, Source, Spool};
use crate::load::message::read_envelope;
use crate::{Certificate, Error, KeyStore, LoadOptions, Result};

/// A ciphertext of up to this length is read to its end before any content is given out.
const MAX_HELD_LEN: u64 = 8 << 20;

/// A request to open an envelope, in any form that a signed message may have.
///
/// ```no_run
/// use bincurve::document::{Decrypt, Source};
/// use bincurve::{KeyStore, LoadOptions};
///
/// let keys = KeyStore::load(&std::fs::read("bob.key")?, &LoadOptions::new())?;
/// let (envelope, mut letter) = (std::fs::read("letter.p7e")?, Vec::new());
/// Decrypt::new(&keys).run(Source::bytes(&envelope), &mut letter)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Decrypt<'a> {
    /// Each is tried against each recipient, so the recipient's own certificate is not needed.
    pub keys: &'a KeyStore,
    /// The sender's certificate, if the sender used a key of their own and the message lacks it.
    pub certificates: &'a [Certificate],
    /// Accepts a sender whose explicit parameters match no named curve.
    pub allow_custom_curve: bool,
}

/// What came of decrypting.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Decrypted {
    /// The content's cipher, such as `AES-256-GCM`.
    pub cipher: &'static str,
    /// Whether a tag showed that the content is unchanged. It does not show who wrote it.
    pub authenticated: bool,
}

/// How far a long ciphertext has come.
enum Stage {
    Held,
    /// It is held to its end: for its tag, or for a sender's certificate that may follow it.
    Waiting(Option<ContentKey>),
    Flowing(Stream),
}

impl<'a> Decrypt<'a> {
    /// With every default.
    pub fn new(keys: &'a KeyStore) -> Self {
        Self {
            keys,
            certificates: &[],
            allow_custom_curve: false,
        }
    }

    /// Writes the content, in constant memory.
    ///
    /// Under AES-GCM nothing is written until the tag holds: a long ciphertext waits in a temporary
    /// file. The other ciphers have no tag, and content of over 8 MiB is written as it comes, so a
    /// message that is cut short fails after some has been written.
    pub fn run(&self, mut message: Source, out: &mut dyn Write) -> Result<Decrypted, Failure> {
        Depth::LONG.run(|| {
            let out = &mut |piece: &[u8]| Ok(out.write_all(piece)?);
            let (mut held, mut stage) = (Spool::new(), Stage::Held);
            let envelope = read_envelope(message.reader()?, &mut |envelope, beside, piece| {
                if matches!(stage, Stage::Held) && envelope.len > MAX_HELD_LEN {
                    stage = self.release(envelope, beside, &mut held, out)?;
                }
                match &mut stage {
                    Stage::Flowing(stream) => stream.update(piece, out),
                    _ => Ok(held.write_all(piece)?),
                }
            })?;
            let mut open = |key: ContentKey| key.open(&envelope, &mut |sink| held.pass(sink), out);
            match stage {
                Stage::Held | Stage::Waiting(None) => open(self.unlock(&envelope, &[])?),
                Stage::Waiting(Some(key)) => open(key),
                Stage::Flowing(stream) => finish(stream, out),
            }?;
            Ok(Decrypted {
                cipher: envelope.cipher()?.name(),
                authenticated: envelope.authenticated,
            })
        })
    }

    /// Starts on a ciphertext that has proved long, if its cipher allows.
    fn release(
        &self,
        envelope: &Envelope,
        beside: Option<&[Certificate]>,
        held: &mut Spool,
        out: Sink,
    ) -> ber::Result<Stage> {
        let key = match self.unlock(envelope, beside.unwrap_or_default()) {
            // A wrapper's sections may come in any order.
            Err(Error::SenderRequired) if beside.is_some() => return Ok(Stage::Waiting(None)),
            key => key?,
        };
        let Some(mut stream) = key.stream()? else {
            return Ok(Stage::Waiting(Some(key)));
        };
        core::mem::replace(held, Spool::new()).pass(&mut |piece| stream.update(piece, out))?;
        Ok(Stage::Flowing(stream))
    }

    fn unlock(&self, envelope: &Envelope, beside: &[Certificate]) -> Result<ContentKey> {
        let keys: Vec<_> = self.keys.keys().iter().map(|each| each.key()).collect();
        if keys.is_empty() {
            // This says why the store has none.
            self.keys.select(None, &[], crate::Purpose::KeyAgreement)?;
        }
        let certificates = [self.certificates, self.keys.certificates(), beside].concat();
        let options = LoadOptions::new().allow_custom_curve(self.allow_custom_curve);
        envelope.unlock(&keys, &certificates, &options)
    }
}
