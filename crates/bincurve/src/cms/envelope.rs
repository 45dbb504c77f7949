//! Reading an enveloped message: EnvelopedData (RFC 5652, section 6) or AuthEnvelopedData
//! (RFC 5083).

use alloc::vec::Vec;
use core::fmt;
use std::io::{self, BufRead, ErrorKind};

use super::frame::{self, WHAT, elements};
use super::oids::{AUTH_ENVELOPED_DATA, ENVELOPED_DATA};
use super::recipient::Recipient;
use crate::asn1::ber::{self, Element, Source};
use crate::asn1::{INTEGER, OCTET_STRING, OID, Reader, SEQUENCE, SET, context};
use crate::base::wiping::Depth;
use crate::cipher::{Encryption, Gcm};
use crate::{Certificate, Error, LoadOptions, Result, SigningKey, Zeroizing, limits};

pub(super) fn check_recipients(count: usize) -> Result<()> {
    let limit = limits::MAX_CMS_RECIPIENTS as u64;
    Error::check_limit("the number of recipients", limit, count as u64)
}

/// The cipher of an envelope's content, with its parameters.
pub(crate) enum ContentCipher {
    /// It does not show a change to the content.
    Plain(Encryption),
    Gcm(Gcm),
}

impl ContentCipher {
    /// Such as `AES-256-GCM`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Plain(encryption) => encryption.name(),
            Self::Gcm(gcm) => gcm.name(),
        }
    }

    pub(super) fn key_len(&self) -> usize {
        match self {
            Self::Plain(encryption) => encryption.key_len(),
            Self::Gcm(gcm) => gcm.key_len(),
        }
    }
}

/// All of an enveloped message but its content.
#[derive(Clone, Default)]
pub(crate) struct Envelope {
    pub certificates: Vec<Certificate>,
    /// The run of RecipientInfos.
    recipients: Vec<u8>,
    algorithm: Vec<u8>,
    /// Whether it is AuthEnvelopedData.
    pub authenticated: bool,
    /// The bytes of ciphertext that have been read.
    pub len: u64,
    /// The attributes that the tag covers, as a SET. They and the tag follow the content.
    pub(super) attributes: Vec<u8>,
    pub(super) tag: Vec<u8>,
}

/// Takes each piece of the ciphertext, beside what has been read of its envelope.
pub(crate) type Ciphertext<'a> = &'a mut dyn FnMut(&Envelope, &[u8]) -> ber::Result<()>;

impl Envelope {
    pub fn read_ber(input: &mut dyn BufRead, content: Ciphertext) -> ber::Result<Self> {
        let kinds = [ENVELOPED_DATA, AUTH_ENVELOPED_DATA];
        let (source, kinds) = (
            &mut Source::new(input),
            (&kinds[..], "an enveloped message"),
        );
        frame::read_any(source, kinds, |source, body, kind| {
            let mut envelope = Self {
                authenticated: kind == AUTH_ENVELOPED_DATA,
                ..Self::default()
            };
            envelope.read_recipients(source, body)?;
            envelope.read_content(source, body, content)?;
            envelope.read_end(source, body).map(|()| envelope)
        })
    }

    fn read_recipients(&mut self, source: &mut Source, body: Element) -> ber::Result<()> {
        if !matches!(source.field(body, INTEGER)?[..], [_, 1, 0 | 2..=4]) {
            return ber::malformed("the version is unknown");
        }
        let mut next = source.next(body)?;
        if let Some(originator) = next.filter(|info| info.tag == context(0)) {
            while let Some(set) = source.next(originator)? {
                match set.tag == context(0) {
                    true => self.certificates = frame::certificates(source, set)?.0,
                    false => source.skip(set)?,
                }
            }
            next = source.next(body)?;
        }
        let Some(set) = next.filter(|set| set.tag == SET) else {
            return ber::malformed("its set of recipients is missing");
        };
        self.recipients = source.hold_children(set)?;
        let mut count = 0;
        for recipient in self.recipients() {
            count += recipient.map_or(1, |recipient| recipient.keys.len().max(1));
            check_recipients(count)?;
        }
        Ok(())
    }

    fn read_content(
        &mut self,
        source: &mut Source,
        body: Element,
        content: Ciphertext,
    ) -> ber::Result<()> {
        let info = source.expect(body, SEQUENCE)?;
        let _content_type = source.field(info, OID)?;
        self.algorithm = source.field(info, SEQUENCE)?;
        let Some(string) = source.next(info)? else {
            let what = "envelopes whose encrypted content comes apart";
            return Err(Error::Unsupported { what }.into());
        };
        source.tagged_octets(string, 0, &mut |piece| {
            self.len += piece.len() as u64;
            content(self, piece)
        })?;
        source.close(info)
    }

    fn read_end(&mut self, source: &mut Source, body: Element) -> ber::Result<()> {
        let mut next = source.next(body)?;
        if self.authenticated {
            if let Some(attributes) = next.filter(|field| field.tag == context(1)) {
                self.attributes = source.hold(attributes)?;
                self.attributes[0] = SET;
                next = source.next(body)?;
            }
            let Some(tag) = next else {
                return ber::malformed("its authentication tag is missing");
            };
            self.tag = (Reader::new(&source.hold(tag)?, WHAT).take(OCTET_STRING)?).to_vec();
            next = source.next(body)?;
        }
        if let Some(unprotected_attributes) = next {
            source.skip(unprotected_attributes)?;
            source.close(body)?;
        }
        Ok(())
    }

    pub fn recipients(&self) -> impl Iterator<Item = Result<Recipient<'_>>> {
        elements(&self.recipients).map(Recipient::parse)
    }

    pub fn cipher(&self) -> Result<ContentCipher> {
        let algorithm = Reader::new(&self.algorithm, WHAT).algorithm()?;
        let cipher = match Gcm::parse(&algorithm)? {
            Some(gcm) => ContentCipher::Gcm(gcm),
            None => ContentCipher::Plain(Encryption::parse(&algorithm)?),
        };
        let reason = match (&cipher, self.authenticated) {
            (ContentCipher::Gcm(_), false) => "it uses AES-GCM, but has no place for the tag",
            (ContentCipher::Plain(_), true) => "it claims a tag, but its cipher makes none",
            _ => return Ok(cipher),
        };
        Err(Error::malformed(WHAT, reason))
    }
}

/// An encrypted message, held in memory. `document::Decrypt` opens one of any length.
///
/// Only AES-GCM shows a change to the content. Sign what you encrypt, and verify what you decrypt.
#[derive(Clone)]
pub struct EnvelopedData {
    pub(crate) envelope: Envelope,
    encrypted: Vec<u8>,
}

impl EnvelopedData {
    /// Reads a message in DER or BER, with no armour. [`load`](Self::load) takes any form.
    pub fn from_der(mut der: &[u8]) -> Result<Self> {
        ber::in_memory(Self::read_ber(&mut der))
    }

    pub(crate) fn read_ber(input: &mut dyn BufRead) -> ber::Result<Self> {
        let mut encrypted = Vec::new();
        let envelope = Envelope::read_ber(input, &mut |_, piece| append(&mut encrypted, piece))?;
        Ok(Self {
            envelope,
            encrypted,
        })
    }

    /// The content. Each key is tried against each recipient, so the recipient's own certificate
    /// is not needed.
    ///
    /// If the sender used the key of a certificate, that is sought in `certificates` and in the
    /// message. The errors are [`Error::SenderRequired`] if it is in neither,
    /// [`Error::NotARecipient`] if no key fits, and [`Error::Altered`] if a tag is wrong.
    pub fn decrypt<'k>(
        &self,
        keys: impl IntoIterator<Item = &'k SigningKey>,
        certificates: &[Certificate],
        options: &LoadOptions,
    ) -> Result<Zeroizing<Vec<u8>>> {
        let keys: Vec<_> = keys.into_iter().collect();
        Depth::LONG.run(|| {
            let key = self.envelope.unlock(&keys, certificates, options)?;
            let mut content = Zeroizing::new(Vec::new());
            // Room for all at once, so that growing leaves no copy behind.
            ber::in_memory(reserve(&mut content, self.encrypted.len()))?;
            let replay = &mut |sink: ber::Sink| sink(&self.encrypted);
            let out = &mut |piece: &[u8]| append(&mut content, piece);
            ber::in_memory(key.open(&self.envelope, replay, out)).map(|()| content)
        })
    }
}

impl fmt::Debug for EnvelopedData {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "EnvelopedData({} bytes, ..)", self.encrypted.len())
    }
}

fn reserve(bytes: &mut Vec<u8>, more: usize) -> ber::Result<()> {
    Ok((bytes.try_reserve(more)).map_err(|_| io::Error::from(ErrorKind::OutOfMemory))?)
}

/// Running out of memory is an error here, and not the end of the program.
pub(super) fn append(bytes: &mut Vec<u8>, piece: &[u8]) -> ber::Result<()> {
    reserve(bytes, piece.len()).map(|()| bytes.extend_from_slice(piece))
}
