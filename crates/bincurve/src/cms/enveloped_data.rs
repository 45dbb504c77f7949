//! Reading and opening an enveloped message (RFC 5652, section 6).

use alloc::vec::Vec;
use core::fmt;
use std::io::BufRead;

use super::agreement::read_originator_key;
use super::frame::{self, WHAT, elements};
use super::identifier::Index;
use super::oids;
use super::recipient::{Originator, Recipient};
use crate::asn1::ber::{self, Element, Source};
use crate::asn1::{INTEGER, OID, Reader, SEQUENCE, SET, context};
use crate::base::bytes::Buffer;
use crate::cipher::Encryption;
use crate::{Certificate, Error, LoadOptions, Result, SigningKey, VerifyingKey, Zeroizing, limits};

/// Longer than a wrap of any cipher's key.
const MAX_WRAPPED_LEN: usize = 256;

pub(super) fn check_recipients(count: usize) -> Result<()> {
    let limit = limits::MAX_CMS_RECIPIENTS as u64;
    Error::check_limit("the number of recipients", limit, count as u64)
}

pub(super) fn check_content_len(len: usize) -> Result<()> {
    let what = "the size in bytes of an envelope's content";
    Error::check_limit(what, limits::MAX_ENVELOPE_LEN as u64, len as u64)
}

/// An encrypted message, held in memory.
///
/// Its content has no integrity check: anyone on the way can change it unnoticed. Sign what you
/// encrypt, and verify what you decrypt.
#[derive(Clone)]
pub struct EnvelopedData {
    pub(crate) certificates: Vec<Certificate>,
    /// The run of RecipientInfos.
    recipients: Vec<u8>,
    algorithm: Vec<u8>,
    pub(crate) encrypted: Vec<u8>,
}

impl EnvelopedData {
    /// Reads a message in DER or BER, with no armour. [`load`](Self::load) takes any form.
    pub fn from_der(mut der: &[u8]) -> Result<Self> {
        ber::in_memory(Self::read_ber(&mut der))
    }

    pub(crate) fn read_ber(input: &mut dyn BufRead) -> ber::Result<Self> {
        let kind = (oids::ENVELOPED_DATA, "an enveloped message");
        let message = frame::read(&mut Source::new(input), kind, Self::read_fields)?;
        let mut count = 0;
        for recipient in message.recipients() {
            count += recipient.map_or(1, |recipient| recipient.keys.len().max(1));
            check_recipients(count)?;
        }
        Ok(message)
    }

    fn read_fields(source: &mut Source, body: Element) -> ber::Result<Self> {
        if !matches!(source.field(body, INTEGER)?[..], [_, 1, 0 | 2..=4]) {
            return ber::malformed("the version is unknown");
        }
        let (mut next, mut certificates) = (source.next(body)?, Vec::new());
        if let Some(originator) = next.filter(|info| info.tag == context(0)) {
            while let Some(set) = source.next(originator)? {
                match set.tag == context(0) {
                    true => certificates = frame::certificates(source, set)?.0,
                    false => source.skip(set)?,
                }
            }
            next = source.next(body)?;
        }
        let Some(set) = next.filter(|set| set.tag == SET) else {
            return ber::malformed("its set of recipients is missing");
        };
        let recipients = source.hold_children(set)?;

        let info = source.expect(body, SEQUENCE)?;
        let _content_type = source.field(info, OID)?;
        let algorithm = source.field(info, SEQUENCE)?;
        let Some(string) = source.next(info)? else {
            let what = "envelopes whose encrypted content comes apart";
            return Err(Error::Unsupported { what }.into());
        };
        let mut encrypted = Vec::new();
        source.tagged_octets(string, 0, &mut |piece| {
            // A cipher's padding adds at most a block.
            check_content_len((encrypted.len() + piece.len()).saturating_sub(32))?;
            encrypted.extend(piece);
            Ok(())
        })?;
        source.close(info)?;
        if let Some(unprotected_attributes) = source.next(body)? {
            source.skip(unprotected_attributes)?;
            source.close(body)?;
        }
        Ok(Self {
            certificates,
            recipients,
            algorithm,
            encrypted,
        })
    }

    pub(crate) fn recipients(&self) -> impl Iterator<Item = Result<Recipient<'_>>> {
        elements(&self.recipients).map(Recipient::parse)
    }

    pub(crate) fn encryption(&self) -> Result<Encryption> {
        Encryption::parse(&Reader::new(&self.algorithm, WHAT).algorithm()?)
    }

    /// The content. Each key is tried against each recipient, so the recipient's own certificate
    /// is not needed.
    ///
    /// If the sender used the key of a certificate, that is sought in `certificates` and in the
    /// message. The errors are [`Error::SenderRequired`] if it is in neither, and
    /// [`Error::NotARecipient`] if no key fits.
    pub fn decrypt<'k>(
        &self,
        keys: impl IntoIterator<Item = &'k SigningKey>,
        certificates: &[Certificate],
        options: &LoadOptions,
    ) -> Result<Zeroizing<Vec<u8>>> {
        let encryption = self.encryption()?;
        let keys: Vec<_> = keys.into_iter().collect();
        let senders = Index::new(certificates.iter().chain(&self.certificates));
        let (mut obstacle, mut any_usable) = (None, false);
        let mut unusable = None;
        for recipient in self.recipients() {
            let recipient = match recipient {
                Ok(recipient) => recipient,
                Err(error) => {
                    unusable.get_or_insert(error);
                    continue;
                }
            };
            any_usable = true;
            let scheme = recipient.agreement.scheme();
            for key in keys.iter().filter(|key| key.scheme() == scheme) {
                let peers = peers(&recipient, key, &senders, options, &mut obstacle);
                let mut opened = peers
                    .iter()
                    .filter_map(|peer| unwrap(&recipient, key, peer));
                if let Some(content_key) = opened.next() {
                    return open(&encryption, &content_key, &self.encrypted);
                }
            }
        }
        let unusable = unusable.filter(|_| !any_usable);
        Err(obstacle.or(unusable).unwrap_or(Error::NotARecipient))
    }
}

impl fmt::Debug for EnvelopedData {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "EnvelopedData({} bytes, ..)", self.encrypted.len())
    }
}

/// The public keys that the sender may have used. `obstacle` learns why one could not be had.
fn peers<'a>(
    recipient: &Recipient<'a>,
    own: &SigningKey,
    senders: &Index<'a>,
    options: &LoadOptions,
    obstacle: &mut Option<Error>,
) -> Vec<VerifyingKey> {
    let named = match &recipient.originator {
        // A point that is not on this key's curve is meant for another recipient.
        Originator::Ephemeral(key) => return read_originator_key(key, own).into_iter().collect(),
        Originator::Static(identifier) => senders.find(identifier),
    };
    if named.is_empty() {
        obstacle.get_or_insert(Error::SenderRequired);
        // A message to oneself needs no certificate.
        return Vec::from([own.verifying_key()]);
    }
    let keys = named.iter().map(|sender| sender.verifying_key(options));
    (keys.filter_map(|key| key.map_err(|error| *obstacle = Some(error)).ok())).collect()
}

/// The content key, if these two keys open any of the recipient's wraps.
fn unwrap(recipient: &Recipient, own: &SigningKey, peer: &VerifyingKey) -> Option<Buffer> {
    let agreement = recipient.agreement;
    let z = agreement.secret(own, peer).ok()?;
    agreement.keys(&z, recipient.ukm).find_map(|kek| {
        let mut wraps = (recipient.keys.iter()).filter(|key| key.1.len() <= MAX_WRAPPED_LEN);
        wraps.find_map(|(_, wrapped)| agreement.wrap.unwrap(&kek, wrapped))
    })
}

fn open(encryption: &Encryption, key: &[u8], encrypted: &[u8]) -> Result<Buffer> {
    Error::check_length("the content key", encryption.key_len(), key.len())?;
    encryption
        .decrypt(key, encrypted)
        .map_err(|error| match error {
            Error::WrongPassword => Error::malformed(WHAT, "its encrypted content is damaged"),
            error => error,
        })
}
