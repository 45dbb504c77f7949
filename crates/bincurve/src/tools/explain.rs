//! Finding the usual mistake behind a signature that fails.

use alloc::vec::Vec;
use core::fmt;

use bincurve_arith::{Words, words};

use crate::text::hex;
use crate::{Bytes, Hash, Hasher, Result, Signature, SignatureFile};

/// Room for the longest digest in hex with separators, in UTF-16.
const HEAD_LEN: usize = 512;

/// A way in which the signer may have seen the message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Reading {
    AsStated,
    OtherHash(Hash),
    /// The input is stated to be a digest, but is the message.
    NotADigest(Hash),
    Digest,
    HexDigest,
    HashedTwice,
    HashedHex,
    ReversedDigest,
    Lf,
    Crlf,
    NoLastNewline,
    LastNewline,
}

/// A way in which the signature may have been written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Layout {
    AsStated,
    Swapped,
    LittleEndian,
    Reversed,
}

/// A mistake that accounts for a failed signature. It displays as a sentence.
///
/// It is help for a person. The signature is still invalid.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Explanation(Reading, Layout);

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("it would verify")?;
        match self.0 {
            Reading::AsStated => Ok(()),
            Reading::OtherHash(hash) => write!(f, " with the hash {hash}"),
            Reading::NotADigest(hash) => {
                write!(
                    f,
                    " with the input hashed by {hash}: it is the message, not its digest"
                )
            }
            Reading::Digest => {
                f.write_str(" as prehashed: the input is the digest, not the message")
            }
            Reading::HexDigest => {
                f.write_str(" as prehashed, once decoded: the input is the digest in hex")
            }
            Reading::HashedTwice => {
                f.write_str(" if hashed twice: the signer gave the digest as the message")
            }
            Reading::HashedHex => {
                f.write_str(" if hashed twice: the signer gave the digest, in hex, as the message")
            }
            Reading::ReversedDigest => f.write_str(" with the digest's byte order reversed"),
            Reading::Lf => f.write_str(" with LF line endings in place of CRLF"),
            Reading::Crlf => f.write_str(" with CRLF line endings in place of LF"),
            Reading::NoLastNewline => {
                f.write_str(" without the message's last line ending (newline)")
            }
            Reading::LastNewline => f.write_str(" with a line ending (newline) after the message"),
        }?;
        if self.0 != Reading::AsStated && self.1 != Layout::AsStated {
            f.write_str(", and")?;
        }
        f.write_str(match self.1 {
            Layout::AsStated => "",
            Layout::Swapped => " with r and s swapped",
            Layout::LittleEndian => " with the byte order of r and of s reversed (little-endian)",
            Layout::Reversed => " with the byte order of the whole signature reversed",
        })
    }
}

/// Reads a message once, in constant memory, and then tries the usual mistakes on a signature:
/// another hash, a digest mixed up with the message, changed line endings, r and s swapped, and
/// reversed byte order.
///
/// It runs every hash over the message, so it is much slower than verifying.
#[derive(Clone, Debug)]
pub struct Explainer {
    hash: Hash,
    prehashed: bool,
    /// One for each of `Hash::ALL`.
    hashers: Vec<Hasher>,
    /// The start of the input. It is the whole of it while shorter than `HEAD_LEN`.
    head: Vec<u8>,
    /// The input but for its last two bytes, which are in `tail`.
    lagging: Hasher,
    tail: Vec<u8>,
    lf: Hasher,
    crlf: Hasher,
    /// Whether a CR is held back from those two, in case LF follows.
    held_cr: bool,
}

impl Explainer {
    /// `hash` is the stated hash, and `prehashed` says whether the input is stated to be a digest.
    pub fn new(hash: Hash, prehashed: bool) -> Self {
        Self {
            hash,
            prehashed,
            hashers: Hash::ALL.iter().map(|hash| hash.hasher()).collect(),
            head: Vec::new(),
            lagging: hash.hasher(),
            tail: Vec::new(),
            lf: hash.hasher(),
            crlf: hash.hasher(),
            held_cr: false,
        }
    }

    /// Takes the next piece of the input.
    pub fn update(&mut self, data: &[u8]) {
        self.hashers
            .iter_mut()
            .for_each(|hasher| hasher.update(data));
        self.head
            .extend(data.iter().take(HEAD_LEN - self.head.len()));

        let (body, end) = data.split_at(data.len().saturating_sub(2));
        let due = (self.tail.len() + end.len()).saturating_sub(2);
        self.lagging.update(self.tail.drain(..due).as_slice());
        self.lagging.update(body);
        self.tail.extend(end);

        for line in data.split_inclusive(|&byte| byte == b'\n') {
            if core::mem::take(&mut self.held_cr) && line != b"\n" {
                self.update_lines(b"\r");
            }
            let text = line.strip_suffix(b"\n").unwrap_or(line);
            self.update_lines(text.strip_suffix(b"\r").unwrap_or(text));
            if text.len() < line.len() {
                self.lf.update(b"\n");
                self.crlf.update(b"\r\n");
            } else {
                self.held_cr = text.ends_with(b"\r");
            }
        }
    }

    fn update_lines(&mut self, text: &[u8]) {
        self.lf.update(text);
        self.crlf.update(text);
    }

    /// The mistake without which the signature would verify, if it is one of those tried. A
    /// signature that verifies as it is has no explanation.
    pub fn explain(self, file: &SignatureFile) -> Option<Explanation> {
        let (key, first) = (&file.key, &file.readings[0]);
        let stated = file
            .readings
            .iter()
            .map(|each| (Layout::AsStated, each.r, each.s));
        let swapped = stated.clone().map(|(_, r, s)| (Layout::Swapped, s, r));
        let mut layouts: Vec<_> = stated.chain(swapped).collect();
        // The readings of a scheme with two byte orders have both already.
        if !key.scheme().has_byte_order() && first.to_raw(key.curve()).is_ok() {
            let [r, s] = [&first.r, &first.s].map(|value| {
                let bytes = reversed(&Bytes::from_words(value, key.curve().order_len()));
                words::from_be_bytes(&bytes).unwrap_or_default()
            });
            layouts.extend([(Layout::LittleEndian, r, s), (Layout::Reversed, s, r)]);
        }
        self.search(&layouts, |digest, signature| {
            key.verify_digest(digest, &signature)
        })
    }

    /// Tries each digest with each r and s.
    fn search(
        self,
        layouts: &[(Layout, Words, Words)],
        verify: impl Fn(&[u8], Signature) -> Result<()>,
    ) -> Option<Explanation> {
        let digests = self.digests();
        let found = layouts.iter().find_map(|&(layout, r, s)| {
            let verifies = |digest| verify(digest, Signature { r, s }).is_ok();
            let (reading, _) = digests.iter().find(|(_, digest)| verifies(digest))?;
            Some(Explanation(*reading, layout))
        });
        found.filter(|found| *found != Explanation(Reading::AsStated, Layout::AsStated))
    }

    /// The digest under each reading, the stated one first.
    fn digests(mut self) -> Vec<(Reading, Bytes)> {
        if self.held_cr {
            self.update_lines(b"\r");
        }
        let mut found = Vec::new();
        let mut add = |reading, digest: Result<Bytes>| found.extend(digest.map(|d| (reading, d)));
        let as_digest = |bytes: &[u8]| {
            let plausible = (1..=crate::hash::MAX_OUTPUT_LEN).contains(&bytes.len());
            (plausible.then(|| Bytes::from_slice(bytes))).ok_or(crate::Error::MessageTooLong)
        };
        let ended = |ending: &[u8]| {
            let mut hasher = self.lagging.clone();
            hasher.update(ending);
            hasher.finalize()
        };
        let stated = match self.prehashed {
            true => as_digest(&self.head),
            false => ended(&self.tail),
        };
        add(Reading::AsStated, stated.clone());
        for (&hash, hasher) in Hash::ALL.iter().zip(self.hashers) {
            let reading = match self.prehashed {
                true => Reading::NotADigest(hash),
                false => Reading::OtherHash(hash),
            };
            add(reading, hasher.finalize());
        }
        add(Reading::Digest, as_digest(&self.head));
        // As `sha256sum` writes it, a file's name may follow the digest.
        let first_word = self.head.split(u8::is_ascii_whitespace).next();
        for text in [&self.head[..], first_word.unwrap_or_default()] {
            add(
                Reading::HexDigest,
                crate::load::hex::decode(text).and_then(|bytes| as_digest(&bytes)),
            );
        }
        if let Ok(digest) = stated {
            add(Reading::HashedTwice, self.hash.digest(&digest));
            add(Reading::HashedHex, self.hash.digest(&hex::encode(&digest)));
            add(Reading::ReversedDigest, Ok(reversed(&digest)));
        }
        if !self.prehashed {
            add(Reading::Lf, self.lf.finalize());
            add(Reading::Crlf, self.crlf.finalize());
            for newline in [&b"\n"[..], b"\r\n"] {
                if let Some(rest) = self.tail.strip_suffix(newline) {
                    add(Reading::NoLastNewline, ended(rest));
                }
                add(Reading::LastNewline, ended(&[&self.tail, newline].concat()));
            }
        }
        found
    }
}

crate::hash::write_by_update!(Explainer);

fn reversed(bytes: &[u8]) -> Bytes {
    let mut out = Bytes::new();
    bytes.iter().rev().for_each(|&byte| out.push(&[byte]));
    out
}
