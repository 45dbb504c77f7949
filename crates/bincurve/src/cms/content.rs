//! The digests of what was signed.

use alloc::vec::Vec;

use crate::asn1::{Reader, SET};
use crate::base::limits::MAX_FILE_LEN;
use crate::{Bytes, Hash, Hasher, Result};

type Hashers = Vec<(Hash, Hasher)>;

fn feed(hashers: &mut Hashers, data: &[u8]) {
    (hashers.iter_mut()).for_each(|(_, hasher)| hasher.update(data));
}

/// Content, hashed as it comes: as it is, and as S/MIME signs text, with CRLF for each bare LF.
#[derive(Clone, Debug)]
pub(super) struct Content {
    exact: Hashers,
    /// `None` until the two forms differ, and once the content is known not to be text.
    canonical: Option<Hashers>,
    may_be_text: bool,
    last: u8,
    /// The content's first bytes: more than one only if it starts as a SET does.
    head: Vec<u8>,
}

impl Content {
    pub fn new(hashes: &[Hash], may_be_text: bool) -> Self {
        Self {
            exact: hashes.iter().map(|&hash| (hash, hash.hasher())).collect(),
            canonical: None,
            may_be_text,
            last: 0,
            head: Vec::new(),
        }
    }

    /// The whole content, if it is a SET and no longer than signed attributes could be.
    pub fn as_set(&self) -> Option<&[u8]> {
        let mut reader = Reader::new(&self.head, "content");
        (reader.take(SET).ok()).filter(|_| reader.finish().is_ok())
    }

    pub fn update(&mut self, data: &[u8]) {
        let room = match self.head.first().or(data.first()) {
            Some(&SET) => MAX_FILE_LEN,
            _ => 1,
        };
        self.head.extend(data.iter().take(room - self.head.len()));

        let is_text = |byte: &u8| *byte >= b' ' || byte.is_ascii_whitespace();
        self.may_be_text = self.may_be_text && data.iter().all(is_text);
        if self.may_be_text {
            let mut text = Vec::with_capacity(data.len());
            for &byte in data {
                if byte == b'\n' && self.last != b'\r' {
                    text.push(b'\r');
                }
                text.push(byte);
                self.last = byte;
            }
            if text.len() != data.len() || self.canonical.is_some() {
                let canonical = self.canonical.get_or_insert_with(|| self.exact.clone());
                feed(canonical, &text);
            }
        } else {
            self.canonical = None;
        }
        feed(&mut self.exact, data);
    }

    /// The digest of the content as it is and, if that differs, as text. Empty if the message did
    /// not announce the hash.
    pub fn digests(&self, hash: Hash) -> Result<Vec<Bytes>> {
        let forms = self.exact.iter().chain(self.canonical.iter().flatten());
        (forms.filter(|(each, _)| *each == hash))
            .map(|(_, hasher)| hasher.clone().finalize())
            .collect()
    }
}
