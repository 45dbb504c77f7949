//! The digests of what was signed.

use alloc::vec::Vec;

use super::stripped::Watch;
use crate::{Bytes, Error, Hash, Hasher, Result};

/// Text is converted in pieces of this length, whatever the caller's are.
const PIECE_LEN: usize = 64 << 10;

/// Whether content also counts as S/MIME signs text, with CRLF for each bare LF.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Text {
    No,
    /// Unless it has a zero byte, which marks it as binary.
    Perhaps,
    Yes,
}

/// One form of the content.
#[derive(Clone, Debug)]
struct Form {
    hashers: Vec<(Hash, Hasher)>,
    watch: Watch,
}

impl Form {
    fn update(&mut self, data: &[u8]) {
        (self.hashers.iter_mut()).for_each(|(_, hasher)| hasher.update(data));
        self.watch.update(data);
    }
}

/// Content, hashed as it comes: as it is, and as text.
#[derive(Clone, Debug)]
pub(crate) struct Content {
    exact: Form,
    /// `None` until the two forms differ, and once the content is known not to be text.
    canonical: Option<Form>,
    text: Text,
    last: u8,
    pub len: u64,
    /// Digests that stand for content which is not at hand.
    known: Vec<(Hash, Bytes)>,
}

impl Content {
    pub fn new(hashes: &[Hash], text: Text) -> Self {
        let once = (hashes.iter().enumerate()).filter(|&(i, hash)| !hashes[..i].contains(hash));
        let hashers = once.map(|(_, &hash)| (hash, hash.hasher())).collect();
        let watch = Watch::default();
        Self {
            exact: Form { hashers, watch },
            canonical: None,
            text,
            last: 0,
            len: 0,
            known: Vec::new(),
        }
    }

    /// Content that is known only by its digests.
    pub fn of_digests(known: Vec<(Hash, Bytes)>) -> Self {
        Self {
            known,
            ..Self::new(&[], Text::No)
        }
    }

    /// Its length, unless only its digests are known.
    pub fn size(&self) -> Option<u64> {
        self.known.is_empty().then_some(self.len)
    }

    /// Whether it is the signed part of a mail, which is text by its format.
    pub fn is_mail(&self) -> bool {
        self.text == Text::Yes
    }

    /// Whether it is digested by each of these.
    pub fn has_all(&self, hashes: &[Hash]) -> bool {
        (hashes.iter()).all(|hash| self.exact.hashers.iter().any(|(own, _)| own == hash))
    }

    /// Why [`digests`](Self::digests) gave none.
    pub fn lacks_hash(&self) -> Error {
        match self.known.is_empty() {
            true => Error::malformed("CMS signer", "the message does not list its hash"),
            false => Error::WrongKind {
                expected: "the document, or its digest by this signer's hash",
                found: "a digest by another hash",
            },
        }
    }

    pub fn update(&mut self, data: &[u8]) {
        if self.text == Text::Perhaps && data.contains(&0) {
            (self.text, self.canonical) = (Text::No, None);
        }
        for piece in data.chunks(PIECE_LEN) {
            if self.text != Text::No {
                self.update_canonical(piece);
            }
            self.exact.update(piece);
        }
        self.len += data.len() as u64;
    }

    fn update_canonical(&mut self, piece: &[u8]) {
        let mut text = Vec::with_capacity(piece.len());
        for &byte in piece {
            if byte == b'\n' && self.last != b'\r' {
                text.push(b'\r');
            }
            text.push(byte);
            self.last = byte;
        }
        if text.len() != piece.len() || self.canonical.is_some() {
            (self.canonical.get_or_insert_with(|| self.exact.clone())).update(&text);
        }
    }

    fn forms(&self) -> impl Iterator<Item = &Form> {
        [&self.exact].into_iter().chain(&self.canonical)
    }

    /// The digest of the content as it is and, if that differs, as text. Empty if the message did
    /// not announce the hash.
    pub fn digests(&self, hash: Hash) -> Result<Vec<Bytes>> {
        if let Some((_, digest)) = self.known.iter().find(|(each, _)| *each == hash) {
            return Ok([digest.clone()].into());
        }
        let hashers = self.forms().flat_map(|form| &form.hashers);
        (hashers.filter(|(each, _)| *each == hash))
            .map(|(_, hasher)| hasher.clone().finalize())
            .collect()
    }

    /// Whether the content, in either form, is the signed attributes of a message.
    pub fn is_signed_attributes(&self) -> bool {
        self.forms().any(|form| form.watch.saw_attributes())
    }
}
