//! The digests of what was signed.

use alloc::vec::Vec;

use super::stripped::Watch;
use crate::{Bytes, Hash, Hasher, Result};

/// Text is converted in pieces of this length, whatever the caller's are.
const PIECE_LEN: usize = 64 << 10;

/// Whether content also counts as S/MIME signs text, with CRLF for each bare LF.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Text {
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
pub(super) struct Content {
    exact: Form,
    /// `None` until the two forms differ, and once the content is known not to be text.
    canonical: Option<Form>,
    text: Text,
    last: u8,
    pub len: u64,
}

impl Content {
    pub fn new(hashes: &[Hash], text: Text) -> Self {
        let hashers = hashes.iter().map(|&hash| (hash, hash.hasher())).collect();
        let watch = Watch::default();
        Self {
            exact: Form { hashers, watch },
            canonical: None,
            text,
            last: 0,
            len: 0,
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
