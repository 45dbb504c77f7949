//! Opening an envelope: finding its content key, and then its content.

use alloc::vec::Vec;
use core::cell::OnceCell;

use super::agreement::read_originator_key;
use super::envelope::{ContentCipher, Envelope};
use super::frame::WHAT;
use super::identifier::{Identifier, Index};
use super::recipient::{Originator, Recipient};
use crate::asn1::ber::{self, Sink};
use crate::base::bytes::Buffer;
use crate::cipher::Stream;
use crate::keyfile::read::split_spki;
use crate::{
    Certificate, Error, Hash, LoadOptions, Result, SaveOptions, Scheme, SigningKey, VerifyingKey,
};

/// Longer than a wrap of any cipher's key.
const MAX_WRAPPED_LEN: usize = 256;
const DAMAGED: Error = Error::malformed(WHAT, "its encrypted content is damaged");

/// The key of an envelope's content.
pub(crate) struct ContentKey {
    cipher: ContentCipher,
    key: Buffer,
}

/// Gives a sink the whole ciphertext, as often as it is called.
pub(crate) type Replay<'a> = &'a mut dyn FnMut(Sink) -> ber::Result<()>;

impl Envelope {
    /// Tries each key against each recipient. A sender's certificate is sought in `certificates`
    /// and in the message.
    pub fn unlock(
        &self,
        keys: &[&SigningKey],
        certificates: &[Certificate],
        options: &LoadOptions,
    ) -> Result<ContentKey> {
        let cipher = self.cipher()?;
        let known = Known {
            index: Index::new(certificates.iter().chain(&self.certificates)),
            given: certificates,
            keys,
            has_own: OnceCell::new(),
        };
        let (mut obstacle, mut unusable, mut any_usable) = (None, None, false);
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
            for own in keys.iter().filter(|key| key.scheme() == scheme) {
                let peers = known.peers(&recipient, own, options, &mut obstacle);
                if let Some(key) = peers.iter().find_map(|peer| unwrap(&recipient, own, peer)) {
                    Error::check_length("the content key", cipher.key_len(), key.len())?;
                    return Ok(ContentKey { cipher, key });
                }
            }
        }
        let unusable = unusable.filter(|_| !any_usable);
        Err(obstacle.or(unusable).unwrap_or(Error::NotARecipient))
    }
}

/// The certificates at hand, of senders and of recipients.
struct Known<'a> {
    index: Index<'a>,
    given: &'a [Certificate],
    keys: &'a [&'a SigningKey],
    /// Whether the caller gave the certificate for key agreement of one of the keys.
    has_own: OnceCell<bool>,
}

impl<'a> Known<'a> {
    /// The public keys that the sender may have used. `obstacle` learns why one could not be had.
    fn peers(
        &self,
        recipient: &Recipient<'a>,
        own: &SigningKey,
        options: &LoadOptions,
        obstacle: &mut Option<Error>,
    ) -> Vec<VerifyingKey> {
        let named = match &recipient.originator {
            // A point that is not on this key's curve is meant for another recipient.
            Originator::Ephemeral(key) => return Vec::from_iter(read_originator_key(key, own)),
            Originator::Static(identifier) => self.index.find(identifier),
        };
        if named.is_empty() {
            let public = own.verifying_key();
            if obstacle.is_none()
                && recipient
                    .keys
                    .iter()
                    .any(|to| self.may_name(&to.0, &public))
            {
                *obstacle = Some(Error::SenderRequired);
            }
            // A message to oneself needs no certificate.
            return Vec::from([public]);
        }
        let keys = named.iter().map(|sender| sender.verifying_key(options));
        (keys.filter_map(|key| key.map_err(|error| *obstacle = Some(error)).ok())).collect()
    }

    /// False if a recipient is evidently someone else, so that the sender's certificate would not
    /// help: its certificate or its identifier is another key's, or our own certificate is another.
    fn may_name(&self, recipient: &Identifier<'a>, own: &VerifyingKey) -> bool {
        match (self.index.find(recipient), recipient) {
            // Only Ukraine's profile says how a key's identifier is made.
            ([], Identifier::Key(stated)) if own.scheme() == Scheme::Dstu4145 => {
                is_identifier(stated, own).unwrap_or(true)
            }
            ([], _) => !self.has_own.get_or_init(|| {
                let keys: Vec<_> = self.keys.iter().map(|key| key.verifying_key()).collect();
                let mut agreeing = self.given.iter().filter(|each| each.may_agree());
                agreeing.any(|each| keys.iter().any(|key| each.has_key(key)))
            }),
            (named, _) => named.iter().any(|certificate| certificate.has_key(own)),
        }
    }
}

/// Whether `stated` is the digest of a DSTU 4145 key, by either hash.
fn is_identifier(stated: &[u8], key: &VerifyingKey) -> Result<bool> {
    let der = key.to_der(&SaveOptions::new())?;
    let (_, point) = split_spki(&der)?;
    Ok(*Hash::Gost34311.digest(point)? == *stated || *Hash::Kupyna256.digest(point)? == *stated)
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

impl ContentKey {
    /// Decrypts as the ciphertext comes. `None` if there is a tag to check first.
    pub fn stream(&self) -> Result<Option<Stream>> {
        match &self.cipher {
            ContentCipher::Plain(encryption) => encryption.decrypting(&self.key).map(Some),
            ContentCipher::Gcm(_) => Ok(None),
        }
    }

    /// Decrypts a message that has been read to its end. `out` gets nothing unless the tag or the
    /// padding, if there is one, is right.
    pub fn open(&self, envelope: &Envelope, ciphertext: Replay, out: Sink) -> ber::Result<()> {
        let stream = match &self.cipher {
            ContentCipher::Plain(encryption) => {
                if encryption.padding().is_some() {
                    let trial = encryption.decrypting(&self.key)?;
                    pass(trial, ciphertext, &mut |_| Ok(()))?;
                }
                encryption.decrypting(&self.key)?
            }
            ContentCipher::Gcm(gcm) => {
                Error::check_length("the envelope's tag", gcm.tag_len, envelope.tag.len())?;
                let (stream, mut authenticator) = gcm.keyed(&self.key, &envelope.attributes)?;
                ciphertext(&mut |piece| Ok(authenticator.update(piece)?))?;
                if !authenticator.holds(&envelope.tag) {
                    return Err(Error::Altered.into());
                }
                stream
            }
        };
        pass(stream, ciphertext, out)
    }
}

fn pass(mut stream: Stream, ciphertext: Replay, out: Sink) -> ber::Result<()> {
    ciphertext(&mut |piece| stream.update(piece, out))?;
    finish(stream, out)
}

/// Gives out the last piece of a decryption.
pub(crate) fn finish(stream: Stream, out: Sink) -> ber::Result<()> {
    out(&stream.finish().ok_or(DAMAGED)?)
}
