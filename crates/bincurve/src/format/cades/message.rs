//! A signed message together with the document that it is checked against.

use alloc::vec::Vec;

use super::TimeStamp;
use super::time_stamp::Info;
use crate::cms::{SignedData, oids};
use crate::{Bytes, Certificate, Hash, Hasher, Result, limits};

/// A signed message or a time-stamp token, with the digests of its document.
#[derive(Clone, Debug)]
pub struct Message {
    pub(crate) data: SignedData,
    pub(crate) required: Vec<Certificate>,
    /// If the message is a time-stamp token alone.
    pub(crate) stamp: Option<Result<Info>>,
    /// For the hashes that time-stamps use and the message's signers do not.
    hashers: Vec<(Hash, Hasher)>,
    /// The attached document's digests by those hashes, if it was kept.
    attached: Vec<(Hash, Bytes)>,
    /// The start of what `update` was given: enough to tell a token's own TSTInfo.
    given: Option<Vec<u8>>,
}

impl Message {
    /// Give the document to [`update`](Self::update), and not to `data` beforehand.
    pub fn new(data: SignedData) -> Self {
        let stamp = (data.content_type() == oids::TST_INFO).then(|| Info::of(&data));
        let mut hashes = Vec::new();
        match &stamp {
            Some(Ok(info)) => hashes.extend(info.hash.clone()),
            _ => {
                for signer in data.signer_infos().flatten() {
                    let tokens = signer.signed.values(&oids::CONTENT_TIME_STAMP);
                    let stamps = tokens
                        .take(limits::MAX_TIME_STAMPS)
                        .flat_map(TimeStamp::from_token);
                    for hash in stamps.flat_map(|stamp| stamp.info.hash) {
                        if !hashes.contains(&hash) && !data.lists_hash(hash) {
                            hashes.push(hash);
                        }
                    }
                }
            }
        }
        Self {
            data,
            required: Vec::new(),
            stamp,
            hashers: hashes
                .into_iter()
                .map(|hash| (hash, hash.hasher()))
                .collect(),
            attached: Vec::new(),
            given: None,
        }
    }

    /// Demands a signer with this very certificate, which is used before any other.
    pub fn require_signer(&mut self, certificate: Certificate) {
        self.required.push(certificate);
    }

    /// Whether the signature is detached, and the document has not been given yet.
    pub fn needs_content(&self) -> bool {
        !self.data.has_content()
    }

    /// Whether this is a time-stamp token alone. It shows that data existed, not that anyone signed.
    pub fn is_time_stamp(&self) -> bool {
        self.stamp.is_some()
    }

    /// As [`SignedData::allow_text`]. Call it before [`update`](Self::update).
    #[must_use]
    pub fn allow_text(mut self, allow: bool) -> Self {
        self.data = self.data.allow_text(allow);
        self
    }

    /// Hashes the attached document again, for content time-stamps that have a hash of their own.
    pub(crate) fn rehash(&mut self, document: &[u8]) {
        let hashes = self.hashers.iter().filter(|_| self.stamp.is_none());
        let digests = hashes.filter_map(|&(hash, _)| Some((hash, hash.digest(document).ok()?)));
        self.attached = digests.collect();
    }

    /// Takes the next piece of the document, as `io::Write` does too. If the message holds a
    /// document, each signature must then hold for both. For a time-stamp token this is the data
    /// that it stamps, or its own TSTInfo.
    ///
    /// An empty document takes one call with no bytes.
    pub fn update(&mut self, piece: &[u8]) {
        let head = self.given.get_or_insert_default();
        match (&self.stamp, self.data.small_content()) {
            (Some(Ok(_)), Some(own)) => head.extend(piece.iter().take(own.len() + 1 - head.len())),
            _ => self.data.update(piece),
        }
        (self.hashers.iter_mut()).for_each(|(_, hasher)| hasher.update(piece));
    }

    /// Whether a token alone was given data other than its own TSTInfo.
    pub(crate) fn has_stamped_data(&self) -> bool {
        (self.given.as_deref()).is_some_and(|head| Some(head) != self.data.small_content())
    }

    /// The document's digest and then, if that differs, the digest of it as text. Empty if the
    /// document went by before this hash was known to be needed.
    pub(crate) fn digests(&self, hash: Hash) -> Result<Vec<Bytes>> {
        match self.hashers.iter().find(|(each, _)| *each == hash) {
            Some((_, hasher)) if self.given.is_some() => Ok([hasher.clone().finalize()?].into()),
            Some(_) => {
                let kept = self.attached.iter().filter(|(each, _)| *each == hash);
                Ok(kept.map(|(_, digest)| digest.clone()).collect())
            }
            None => self.data.digests(hash),
        }
    }
}

impl std::io::Write for Message {
    fn write(&mut self, piece: &[u8]) -> std::io::Result<usize> {
        self.update(piece);
        Ok(piece.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}
