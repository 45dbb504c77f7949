//! Key wraps: AES's (RFC 3394), that of triple DES (RFC 3217), and the two of Ukraine's envelopes.
//!
//! Those two encrypt the key and its MAC by CFB under a random IV, reverse the IV and the result,
//! and encrypt again under a fixed IV.

use alloc::vec;
use alloc::vec::Vec;

use aes_kw::{AesKw, KeyInit};
use cbc::cipher::consts::U16;
use cbc::cipher::{BlockCipherDecrypt, BlockCipherEncrypt};
use sha1::{Digest, Sha1};

use super::block::{Keyed, Primitive};
use super::gost::{DKE_1, Gost};
use super::kalyna::Kalyna;
use super::modes::{Direction, Tail, cfb};
use crate::asn1::{ObjectIdentifier, oids};
use crate::base::bytes::{Buffer, public};
use crate::text::chars;
use crate::{Error, Random, Result};

/// The fixed IV of the wraps whose block has 8 bytes.
const SHORT_IV: &[u8] = b"\x4a\xdd\xa2\x2c\x79\xe8\x21\x05";
const KALYNA_IV: &[u8] = b"\x69\x73\x27\x1d\x6e\x61\x1d\x06\x61\x67\x15\x04\x6c\x65\x50\x4c\
                           \x20\x20\x00\x4f\x6d\x68\x01\x1f\x65\x61\x0c\x0c\x73\x73\x47\x14";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum KeyWrap {
    Aes128,
    Aes192,
    Aes256,
    /// Only ever unwrapped.
    TripleDes,
    Gost,
    Kalyna,
}

impl KeyWrap {
    pub fn from_oid(oid: &ObjectIdentifier) -> Result<Self> {
        [
            Self::Aes128,
            Self::Aes192,
            Self::Aes256,
            Self::TripleDes,
            Self::Gost,
            Self::Kalyna,
        ]
        .into_iter()
        .find(|wrap| wrap.oid() == *oid)
        .ok_or_else(|| oids::refuse("key wrap", oid))
    }

    pub fn oid(self) -> ObjectIdentifier {
        ObjectIdentifier::new_unwrap(match self {
            Self::Aes128 => "2.16.840.1.101.3.4.1.5",
            Self::Aes192 => "2.16.840.1.101.3.4.1.25",
            Self::Aes256 => "2.16.840.1.101.3.4.1.45",
            Self::TripleDes => "1.2.840.113549.1.9.16.3.6",
            Self::Gost => "1.2.804.2.1.1.1.1.1.1.5",
            Self::Kalyna => "1.2.804.2.1.1.1.1.1.3.11",
        })
    }

    pub fn kek_len(self) -> usize {
        match self {
            Self::Aes128 => 16,
            Self::Aes192 | Self::TripleDes => 24,
            Self::Aes256 | Self::Gost | Self::Kalyna => 32,
        }
    }

    pub fn wrap(self, kek: &[u8], key: &[u8], rng: &mut dyn Random) -> Result<Vec<u8>> {
        Error::check_length("the key that wraps", self.kek_len(), kek.len())?;
        let wrapped = match self {
            Self::Aes128 => aes_wrap::<aes::Aes128>(kek, key),
            Self::Aes192 => aes_wrap::<aes::Aes192>(kek, key),
            Self::Aes256 => aes_wrap::<aes::Aes256>(kek, key),
            Self::TripleDes => Err(Error::Unsupported {
                what: "wrapping a key with triple DES",
            }),
            Self::Gost => wrap(&Gost::new(&DKE_1, &kek.as_chunks().0[0]), key, rng),
            Self::Kalyna => wrap(&Kalyna::new(&kek.as_chunks().0[0]), key, rng),
        };
        Ok(public(&wrapped?))
    }

    /// `None` if the KEK is wrong or the wrapped key is damaged.
    pub fn unwrap(self, kek: &[u8], wrapped: &[u8]) -> Option<Buffer> {
        match self {
            _ if kek.len() != self.kek_len() => None,
            Self::Aes128 => aes_unwrap::<aes::Aes128>(kek, wrapped),
            Self::Aes192 => aes_unwrap::<aes::Aes192>(kek, wrapped),
            Self::Aes256 => aes_unwrap::<aes::Aes256>(kek, wrapped),
            Self::TripleDes => des_unwrap(kek, wrapped),
            Self::Gost => unwrap(&Gost::new(&DKE_1, &kek.as_chunks().0[0]), wrapped),
            Self::Kalyna => unwrap(&Kalyna::new(&kek.as_chunks().0[0]), wrapped),
        }
    }
}

fn aes_wrap<C: KeyInit + BlockCipherEncrypt<BlockSize = U16>>(
    kek: &[u8],
    key: &[u8],
) -> Result<Buffer> {
    let mut wrapped = Buffer::new(vec![0; key.len() + 8]);
    let cipher = AesKw::<C>::new_from_slice(kek).expect("the length is checked");
    let unfit = Error::malformed("key to wrap", "it is not a whole number of 8-byte blocks");
    cipher.wrap_key(key, &mut wrapped).map_err(|_| unfit)?;
    Ok(wrapped)
}

fn aes_unwrap<C: KeyInit + BlockCipherDecrypt<BlockSize = U16>>(
    kek: &[u8],
    wrapped: &[u8],
) -> Option<Buffer> {
    // RFC 3394 wraps 16 bytes or more. With none, the check would pass under any KEK.
    let mut key = Buffer::new(vec![
        0;
        wrapped.len().checked_sub(8).filter(|&len| len >= 16)?
    ]);
    let cipher = AesKw::<C>::new_from_slice(kek).ok()?;
    cipher.unwrap_key(wrapped, &mut key).ok()?;
    Some(key)
}

/// The GOST wrap's model: CBC in place of CFB, and SHA-1 in place of the MAC.
fn des_unwrap(kek: &[u8], wrapped: &[u8]) -> Option<Buffer> {
    if wrapped.len() < 32 || !wrapped.len().is_multiple_of(8) {
        return None;
    }
    let (cipher, mut data) = (
        Primitive::TripleDes.keyed(kek).ok()?,
        Buffer::new(wrapped.to_vec()),
    );
    cipher.decrypt_cbc(SHORT_IV, &mut data);
    data.reverse();
    let (iv, rest) = data.split_at_mut(8);
    cipher.decrypt_cbc(iv, rest);
    let (key, tag) = rest.split_at(rest.len() - 8);
    chars::equal(tag, &Sha1::digest(key)[..8]).then(|| Buffer::new(key.to_vec()))
}

/// A cipher of the Ukrainian wraps.
trait Wrapping: Keyed + Sized {
    const FIXED_IV: &[u8];
    const TAIL: Tail;

    fn tag(&self, key: &[u8; 32]) -> Buffer;

    fn cfb(&self, iv: &[u8], direction: Direction, data: &mut [u8]) {
        cfb(self, iv, Self::TAIL, direction, data);
    }
}

impl Wrapping for Gost {
    const FIXED_IV: &[u8] = SHORT_IV;
    const TAIL: Tail = Tail::First;

    fn tag(&self, key: &[u8; 32]) -> Buffer {
        Buffer::new(self.mac(key).to_vec())
    }
}

impl Wrapping for Kalyna {
    const FIXED_IV: &[u8] = KALYNA_IV;
    const TAIL: Tail = Tail::Last;

    fn tag(&self, key: &[u8; 32]) -> Buffer {
        Buffer::new(self.cmac(core::slice::from_ref(key)).to_vec())
    }
}

fn wrap<C: Wrapping>(cipher: &C, key: &[u8], rng: &mut dyn Random) -> Result<Buffer> {
    Error::check_length("the key to wrap", 32, key.len())?;
    let tag = cipher.tag(&key.as_chunks().0[0]);
    let mut data = Buffer::new([C::FIXED_IV, key, &tag].concat());
    let (iv, rest) = data.split_at_mut(C::FIXED_IV.len());
    rng.fill(iv)?;
    cipher.cfb(iv, Direction::Encrypt, rest);
    data.reverse();
    cipher.cfb(C::FIXED_IV, Direction::Encrypt, &mut data);
    Ok(data)
}

fn unwrap<C: Wrapping>(cipher: &C, wrapped: &[u8]) -> Option<Buffer> {
    let mut data = Buffer::new(wrapped.to_vec());
    cipher.cfb(C::FIXED_IV, Direction::Decrypt, &mut data);
    data.reverse();
    let (iv, rest) = data.split_at_mut_checked(C::FIXED_IV.len())?;
    cipher.cfb(iv, Direction::Decrypt, rest);
    let (key, tag) = rest.split_first_chunk()?;
    chars::equal(tag, &cipher.tag(key)).then(|| Buffer::new(key.to_vec()))
}
