//! Block ciphers in CBC mode with PKCS#7 padding.

use alloc::vec::Vec;

use cbc::cipher::{
    Array, BlockCipherDecrypt, BlockModeDecrypt, BlockModeEncrypt, KeyInit, KeyIvInit,
};

use super::WHAT;
use crate::asn1::ObjectIdentifier;
use crate::asn1::oids;
use crate::base::bytes::Buffer;
use crate::base::bytes::public;
use crate::text::chars;
use crate::{Error, Result};

const AES128_CBC: ObjectIdentifier = ObjectIdentifier::new_unwrap("2.16.840.1.101.3.4.1.2");
const AES192_CBC: ObjectIdentifier = ObjectIdentifier::new_unwrap("2.16.840.1.101.3.4.1.22");
pub const AES256_CBC: ObjectIdentifier = ObjectIdentifier::new_unwrap("2.16.840.1.101.3.4.1.42");
const DES_EDE3_CBC: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.113549.3.7");

/// Ciphers that are refused, by how their names start in a `DEK-Info` header.
const FOREIGN: &[(&str, &str)] = &[
    ("AES", "AES in a mode other than CBC"),
    ("ARIA", "the cipher ARIA"),
    ("BF", "the cipher Blowfish"),
    ("CAMELLIA", "the cipher Camellia"),
    ("CAST", "the cipher CAST5"),
    ("DES-EDE3", "triple DES in a mode other than CBC"),
    ("DES-EDE", "two-key triple DES"),
    ("DES", "the cipher DES"),
    ("IDEA", "the cipher IDEA"),
    ("RC2", "the cipher RC2"),
    ("RC4", "the cipher RC4"),
    ("SEED", "the cipher SEED"),
    ("SM4", "the cipher SM4"),
    ("", "the cipher that the DEK-Info line names"),
];

#[derive(Clone, Copy)]
pub enum Cipher {
    Aes128,
    Aes192,
    Aes256,
    /// Its S-boxes are tables, so it alone is not constant-time. It is never written.
    TripleDes,
}

impl Cipher {
    pub fn from_oid(oid: &ObjectIdentifier) -> Result<Self> {
        match *oid {
            AES128_CBC => Ok(Self::Aes128),
            AES192_CBC => Ok(Self::Aes192),
            AES256_CBC => Ok(Self::Aes256),
            DES_EDE3_CBC => Ok(Self::TripleDes),
            _ => Err(oids::refuse("cipher", oid)),
        }
    }

    pub fn from_name(name: &str) -> Result<Self> {
        match name.trim().to_uppercase().as_str() {
            "AES-128-CBC" => Ok(Self::Aes128),
            "AES-192-CBC" => Ok(Self::Aes192),
            "AES-256-CBC" => Ok(Self::Aes256),
            "DES-EDE3-CBC" => Ok(Self::TripleDes),
            name => {
                let row = FOREIGN.iter().find(|row| name.starts_with(row.0));
                let what = row.expect("the last row matches every name").1;
                Err(Error::Unsupported { what })
            }
        }
    }

    pub fn key_len(self) -> usize {
        match self {
            Self::Aes128 => 16,
            Self::Aes192 | Self::TripleDes => 24,
            Self::Aes256 => 32,
        }
    }

    pub fn block_len(self) -> usize {
        match self {
            Self::TripleDes => 8,
            _ => 16,
        }
    }

    /// Checks the lengths that [`decrypt`](Self::decrypt) relies on.
    pub fn check(self, iv_len: usize, data: &[u8]) -> Result<()> {
        Error::check_length("the cipher's IV", self.block_len(), iv_len)?;
        if data.is_empty() || !data.len().is_multiple_of(self.block_len()) {
            return Err(Error::malformed(WHAT, "it is not a whole number of blocks"));
        }
        Ok(())
    }

    pub fn decrypt(self, key: &[u8], iv: &[u8], data: &[u8]) -> Result<Buffer> {
        let mut plain = Buffer::new(data.to_vec());
        match self {
            Self::Aes128 => decrypt_blocks::<aes::Aes128Dec>(key, iv, &mut plain),
            Self::Aes192 => decrypt_blocks::<aes::Aes192Dec>(key, iv, &mut plain),
            Self::Aes256 => decrypt_blocks::<aes::Aes256Dec>(key, iv, &mut plain),
            Self::TripleDes => decrypt_blocks::<des::TdesEde3>(key, iv, &mut plain),
        }
        // The padding gives the length of the key's DER, which is public.
        let padding = public(&plain[data.len() - 1..])[0];
        if !(1..=self.block_len()).contains(&padding.into()) {
            return Err(Error::WrongPassword);
        }
        let len = data.len() - usize::from(padding);
        if !chars::all(&plain[len..], |byte| chars::is(byte, padding)) {
            return Err(Error::WrongPassword);
        }
        plain.truncate(len);
        Ok(plain)
    }
}

fn decrypt_blocks<C: BlockCipherDecrypt + KeyInit>(key: &[u8], iv: &[u8], data: &mut [u8]) {
    let mut mode = cbc::Decryptor::<C>::new_from_slices(key, iv).expect("the lengths are checked");
    for block in Array::slice_as_chunks_mut(data).0 {
        mode.decrypt_block(block);
    }
}

pub fn encrypt_aes256(key: &[u8], iv: &[u8], plain: &[u8]) -> Buffer {
    let padding = 16 - plain.len() % 16;
    let mut data = Buffer::new(Vec::with_capacity(plain.len() + padding));
    data.extend(plain);
    data.resize(plain.len() + padding, padding as u8);
    let mode = cbc::Encryptor::<aes::Aes256Enc>::new_from_slices(key, iv);
    (mode.expect("the lengths are fixed")).encrypt_blocks(Array::slice_as_chunks_mut(&mut data).0);
    data
}
