//! AES-GCM (NIST SP 800-38D, RFC 5084), as its two halves.
//!
//! The `aes-gcm` crate wants the whole message in memory. Here the counter mode and GHASH, from the
//! crates that it is made of, each take a stream, so a tag can be checked before any decryption.

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;

use ctr::cipher::consts::U16;
use ctr::cipher::{BlockCipherEncrypt, KeyInit, KeyIvInit, StreamCipher};
use ghash::GHash;
use ghash::universal_hash::UniversalHash;
use zeroize::Zeroizing;

use super::block::Primitive;
use super::modes::{Direction, xor};
use super::stream::{Mode, Stream};
use crate::asn1::{Algorithm, OCTET_STRING, ObjectIdentifier, Reader, known, write};
use crate::text::chars;
use crate::{Error, Random, Result};

type Block = [u8; 16];
type Row = (&'static str, ObjectIdentifier, Primitive);

/// The last is the one that is written.
#[rustfmt::skip]
const KINDS: [Row; 3] = [
    ("AES-128-GCM", known("2.16.840.1.101.3.4.1.6"), Primitive::Aes128),
    ("AES-192-GCM", known("2.16.840.1.101.3.4.1.26"), Primitive::Aes192),
    ("AES-256-GCM", known("2.16.840.1.101.3.4.1.46"), Primitive::Aes256),
];
const NONCE_LEN: usize = 12;

/// AES-GCM with its nonce and the length of its tag.
#[derive(Clone)]
pub(crate) struct Gcm {
    kind: Row,
    nonce: Vec<u8>,
    pub tag_len: usize,
}

impl Gcm {
    /// Past this the counter would repeat.
    pub fn check_len(len: u64) -> Result<()> {
        let what = "the size in bytes of a document under AES-GCM";
        Error::check_limit(what, (1 << 36) - 32, len)
    }

    /// AES-256 with a fresh nonce and a whole tag.
    pub fn fresh(rng: &mut dyn Random) -> Result<Self> {
        let (kind, mut nonce, tag_len) = (KINDS[2], vec![0; NONCE_LEN], 16);
        rng.fill(&mut nonce)?;
        Ok(Self {
            kind,
            nonce,
            tag_len,
        })
    }

    /// `None` if the algorithm is another.
    pub fn parse(algorithm: &Algorithm) -> Result<Option<Self>> {
        let Some(kind) = KINDS.into_iter().find(|row| row.1 == algorithm.oid) else {
            return Ok(None);
        };
        let mut fields = Reader::new(algorithm.parameters, "cipher parameters").sequence()?;
        let nonce = fields.take(OCTET_STRING)?.to_vec();
        let tag_len = if fields.is_empty() {
            12
        } else {
            fields.small()?
        };
        if nonce.is_empty() || !(12..=16).contains(&tag_len) {
            return Err(fields.error("AES-GCM needs a nonce, and a tag of 12 to 16 bytes"));
        }
        fields.finish()?;
        Ok(Some(Self {
            kind,
            nonce,
            tag_len: tag_len as usize,
        }))
    }

    pub fn to_der(&self) -> Vec<u8> {
        let tag_len = write::integer(self.tag_len as u64);
        let parameters = write::sequence(&[&write::octets(&self.nonce), &tag_len]);
        write::algorithm(&self.kind.1, &parameters)
    }

    pub fn name(&self) -> &'static str {
        self.kind.0
    }

    pub fn key_len(&self) -> usize {
        self.kind.2.key_len()
    }

    /// The cipher, and the authenticator of its ciphertext and of the `associated` data.
    pub fn keyed(&self, key: &[u8], associated: &[u8]) -> Result<(Stream, Authenticator)> {
        let mut hash_key = Zeroizing::new(Block::default());
        self.kind.2.keyed(key)?.encrypt_ecb(&mut *hash_key);
        let mut hash = GHash::new((&*hash_key).into());

        let mut start = Zeroizing::new(Block::default());
        if self.nonce.len() == NONCE_LEN {
            start[..NONCE_LEN].copy_from_slice(&self.nonce);
            start[15] = 1;
        } else {
            let mut hash = hash.clone();
            hash.update_padded(&self.nonce);
            *start = end(hash, 0, self.nonce.len() as u64);
        }
        let mut mode = match self.kind.2 {
            Primitive::Aes128 => counter::<aes::Aes128>(key, &start),
            Primitive::Aes192 => counter::<aes::Aes192>(key, &start),
            _ => counter::<aes::Aes256>(key, &start),
        };
        // The first block of the keystream hides the tag.
        let mut mask = Zeroizing::new(Block::default());
        mode(&mut *mask);

        hash.update_padded(associated);
        let authenticator = Authenticator {
            hash,
            mask,
            rest: Vec::new(),
            associated_len: associated.len() as u64,
            len: 0,
        };
        Ok((Stream::new(mode, Direction::Encrypt, None), authenticator))
    }
}

fn counter<C: BlockCipherEncrypt<BlockSize = U16> + KeyInit + 'static>(
    key: &[u8],
    start: &Block,
) -> Mode {
    let mut mode = ctr::Ctr32BE::<C>::new_from_slices(key, start).expect("the length is checked");
    Box::new(move |data| mode.apply_keystream(data))
}

/// Ends a hash with the block that gives two lengths in bits.
fn end(mut hash: GHash, first: u64, second: u64) -> Block {
    hash.update_padded(
        [first, second]
            .map(|len| (8 * len).to_be_bytes())
            .as_flattened(),
    );
    hash.finalize().into()
}

/// The tag of a ciphertext that comes in pieces.
pub(crate) struct Authenticator {
    hash: GHash,
    mask: Zeroizing<Block>,
    /// The start of a block.
    rest: Vec<u8>,
    associated_len: u64,
    len: u64,
}

impl Authenticator {
    pub fn update(&mut self, mut ciphertext: &[u8]) -> Result<()> {
        self.len += ciphertext.len() as u64;
        Gcm::check_len(self.len)?;
        if !self.rest.is_empty() {
            let taken;
            (taken, ciphertext) = ciphertext.split_at(ciphertext.len().min(16 - self.rest.len()));
            self.rest.extend(taken);
            if self.rest.len() == 16 {
                self.hash.update_padded(&core::mem::take(&mut self.rest));
            }
        }
        let (blocks, rest) = ciphertext.as_chunks::<16>();
        self.hash.update_padded(blocks.as_flattened());
        self.rest.extend(rest);
        Ok(())
    }

    pub fn tag(mut self) -> Block {
        self.hash.update_padded(&self.rest);
        let mut tag = end(self.hash, self.associated_len, self.len);
        xor(&mut tag, &*self.mask);
        tag
    }

    /// Whether the tag starts with `stated`. The time does not tell how much of it is right.
    pub fn holds(self, stated: &[u8]) -> bool {
        let mut difference = Zeroizing::new(self.tag());
        xor(&mut *difference, stated);
        chars::all(&difference[..stated.len()], |byte| chars::is(byte, 0))
    }
}
