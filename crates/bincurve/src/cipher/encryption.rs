//! A cipher with its mode and IV, as one AlgorithmIdentifier or `DEK-Info` header gives them.

use alloc::boxed::Box;
use alloc::string::ToString;
use alloc::vec;
use alloc::vec::Vec;

use rc4::{KeyInit, Rc4, StreamCipher};

use super::Cipher;
use super::block::Primitive::{self, *};
use super::gost::DKE_1;
use super::modes::{self, Direction, Tail};
use super::stream::{self, Stream};
use crate::asn1::{
    self, Algorithm, INTEGER, OCTET_STRING, ObjectIdentifier, Reader, SEQUENCE, oids, tlv,
};
use crate::base::bytes::Buffer;
use crate::{Error, Random, Result};

const WHAT: &str = "encrypted data";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Ecb,
    Cbc,
    Cfb,
    Ofb,
    GostCounter,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Method {
    Block(Primitive, Mode),
    /// With the length of its key.
    Rc4(u8),
}

use self::Method::Block;
use self::Mode::*;

/// A name in OpenSSL's style, the identifier if there is one, and the method.
type Row = (&'static str, &'static str, Method);

const AES: Row = ("AES-256-CBC", "2.16.840.1.101.3.4.1.42", Block(Aes256, Cbc));
const GOST: Row = (
    "GOST28147-CFB",
    "1.2.804.2.1.1.1.1.1.1.3",
    Block(Gost(DKE_1), Cfb),
);
const KALYNA_CFB: Row = (
    "KALYNA-256-CFB",
    "1.2.804.2.1.1.1.1.1.3.3.2",
    Block(Kalyna, Cfb),
);
const KALYNA_CBC: Row = (
    "KALYNA-256-CBC",
    "1.2.804.2.1.1.1.1.1.3.5.2",
    Block(Kalyna, Cbc),
);

#[rustfmt::skip]
static METHODS: &[Row] = &[
    AES, GOST, KALYNA_CFB, KALYNA_CBC,
    ("AES-128-CBC", "2.16.840.1.101.3.4.1.2", Block(Aes128, Cbc)),
    ("AES-192-CBC", "2.16.840.1.101.3.4.1.22", Block(Aes192, Cbc)),
    ("GOST28147-CTR", "1.2.804.2.1.1.1.1.1.1.2", Block(Gost(DKE_1), GostCounter)),
    ("DES-EDE3-CBC", "1.2.840.113549.3.7", Block(TripleDes, Cbc)),
    ("DES-EDE3-CFB", "", Block(TripleDes, Cfb)),
    ("DES-EDE3-OFB", "", Block(TripleDes, Ofb)),
    ("DES-EDE", "1.3.14.3.2.17", Block(TwoKeyDes, Ecb)),
    ("DES-EDE-CBC", "", Block(TwoKeyDes, Cbc)),
    ("DES-EDE-CFB", "", Block(TwoKeyDes, Cfb)),
    ("DES-EDE-OFB", "", Block(TwoKeyDes, Ofb)),
    ("DES-ECB", "1.3.14.3.2.6", Block(Des, Ecb)),
    ("DES-CBC", "1.3.14.3.2.7", Block(Des, Cbc)),
    ("DES-OFB", "1.3.14.3.2.8", Block(Des, Ofb)),
    ("DES-CFB", "1.3.14.3.2.9", Block(Des, Cfb)),
    ("DESX-CBC", "", Block(Desx, Cbc)),
    ("RC2-CBC", "1.2.840.113549.3.2", Block(Rc2(16), Cbc)),
    ("RC2-64-CBC", "", Block(Rc2(8), Cbc)),
    ("RC2-40-CBC", "", Block(Rc2(5), Cbc)),
    ("RC2-CFB", "", Block(Rc2(16), Cfb)),
    ("RC2-OFB", "", Block(Rc2(16), Ofb)),
    ("RC4", "1.2.840.113549.3.4", Method::Rc4(16)),
    ("RC4-40", "", Method::Rc4(5)),
    ("BF-CBC", "1.3.6.1.4.1.3029.1.2", Block(Blowfish, Cbc)),
    ("BF-CFB", "", Block(Blowfish, Cfb)),
    ("BF-OFB", "", Block(Blowfish, Ofb)),
    ("CAST5-CBC", "1.2.840.113533.7.66.10", Block(Cast5, Cbc)),
    ("CAST5-CFB", "", Block(Cast5, Cfb)),
    ("CAST5-OFB", "", Block(Cast5, Ofb)),
    ("IDEA-CBC", "1.3.6.1.4.1.188.7.1.1.2", Block(Idea, Cbc)),
    ("IDEA-CFB", "", Block(Idea, Cfb)),
    ("IDEA-OFB", "", Block(Idea, Ofb)),
    ("SEED-ECB", "1.2.410.200004.1.3", Block(Seed, Ecb)),
    ("SEED-CBC", "1.2.410.200004.1.4", Block(Seed, Cbc)),
    ("SEED-CFB", "1.2.410.200004.1.5", Block(Seed, Cfb)),
    ("SEED-OFB", "1.2.410.200004.1.6", Block(Seed, Ofb)),
];

/// Ciphers that are refused, by how their names start.
const FOREIGN: &[(&str, &str)] = &[
    ("AES", "AES in a mode other than CBC"),
    ("ARIA", "the cipher ARIA"),
    ("CAMELLIA", "the cipher Camellia"),
    ("DES", "DES or triple DES in this mode"),
    ("SM4", "the cipher SM4"),
    ("", "the cipher that the DEK-Info line names"),
];

#[derive(Clone)]
pub(crate) struct Encryption {
    name: &'static str,
    oid: &'static str,
    method: Method,
    pub iv: Vec<u8>,
}

impl Encryption {
    /// With an IV of zeros.
    fn of((name, oid, method): Row) -> Self {
        let iv = match method {
            Block(_, Ecb) | Method::Rc4(_) => Vec::new(),
            Block(primitive, _) => vec![0; primitive.block_len()],
        };
        Self {
            name,
            oid,
            method,
            iv,
        }
    }

    /// The cipher and mode of this name, with an IV of zeros.
    pub fn named(name: &str) -> Result<Self> {
        let name = name.trim().to_uppercase();
        let found = METHODS.iter().find(|row| row.0 == name);
        found.copied().map(Self::of).ok_or_else(|| {
            let row = FOREIGN.iter().find(|row| name.starts_with(row.0));
            let what = row.expect("the last row matches every name").1;
            Error::Unsupported { what }
        })
    }

    pub fn with_iv(mut self, iv: &[u8]) -> Result<Self> {
        Error::check_length("the cipher's IV", self.iv.len(), iv.len())?;
        self.iv.copy_from_slice(iv);
        Ok(self)
    }

    /// With a fresh IV, in the mode that envelopes without a tag use.
    pub fn for_content(cipher: Cipher, rng: &mut dyn Random) -> Result<Self> {
        Self::fresh(cipher, KALYNA_CFB, rng)
    }

    /// With a fresh IV, in the mode that key files use.
    pub fn for_keys(cipher: Cipher, rng: &mut dyn Random) -> Result<Self> {
        Self::fresh(cipher, KALYNA_CBC, rng)
    }

    fn fresh(cipher: Cipher, kalyna: Row, rng: &mut dyn Random) -> Result<Self> {
        let mut fresh = Self::of(match cipher {
            Cipher::Aes | Cipher::AesCbc => AES,
            Cipher::Gost => GOST,
            Cipher::Kalyna => kalyna,
        });
        rng.fill(&mut fresh.iv).map(|()| fresh)
    }

    pub fn parse(algorithm: &Algorithm) -> Result<Self> {
        let dotted = algorithm.oid.to_string();
        let row = METHODS.iter().find(|row| row.1 == dotted);
        let mut found = Self::of(*row.ok_or_else(|| oids::refuse("cipher", &algorithm.oid))?);
        let mut parameters = Reader::new(algorithm.parameters, "cipher parameters");
        if found.iv.is_empty() {
            return Ok(found);
        }
        let Block(primitive @ (Gost(_) | Kalyna | Rc2(_)), _) = &mut found.method else {
            return found.with_iv(parameters.take(OCTET_STRING)?);
        };
        let mut fields = parameters.sequence()?;
        if let Rc2(key_len) = primitive {
            // RFC 8018 gives the key's length by a code.
            let code = (fields.peek() == Some(INTEGER)).then(|| fields.small());
            *key_len = match code.transpose()? {
                None => 4,
                Some(160) => 5,
                Some(120) => 8,
                Some(58) => 16,
                Some(_) => {
                    return Err(Error::Unsupported {
                        what: "RC2 with a key of this length",
                    });
                }
            };
        }
        let mut iv = fields.take(OCTET_STRING)?;
        if let Gost(dke) = primitive {
            if let Some(stated) = fields.optional(OCTET_STRING)? {
                Error::check_length("the cipher's S-box (DKE)", dke.len(), stated.len())?;
                dke.copy_from_slice(stated);
            }
            // jkurwa may write 32 bytes, and uses the first 8.
            iv = if iv.len() == 32 { &iv[..8] } else { iv };
        }
        fields.finish()?;
        found.with_iv(iv)
    }

    /// The AlgorithmIdentifier of an encryption from `for_content` or `for_keys`.
    pub fn to_der(&self) -> Buffer {
        let iv = tlv(OCTET_STRING, &[&self.iv]);
        let parameters = match &self.method {
            Block(Gost(dke), _) => tlv(SEQUENCE, &[&iv, &tlv(OCTET_STRING, &[dke])]),
            Block(Kalyna, _) => tlv(SEQUENCE, &[&iv]),
            _ => iv,
        };
        let oid = asn1::oid(&ObjectIdentifier::new_unwrap(self.oid));
        tlv(SEQUENCE, &[&oid, &parameters])
    }

    /// Such as `AES-256-CBC`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    pub fn key_len(&self) -> usize {
        match self.method {
            Block(primitive, _) => primitive.key_len(),
            Method::Rc4(len) => len.into(),
        }
    }

    /// The block's length, in a mode that pads.
    pub fn padding(&self) -> Option<usize> {
        match self.method {
            Block(primitive, Ecb | Cbc) => Some(primitive.block_len()),
            _ => None,
        }
    }

    /// Checks that `data` could be a ciphertext.
    pub fn check(&self, data: &[u8]) -> Result<()> {
        match self.padding() {
            Some(len) if data.is_empty() || !data.len().is_multiple_of(len) => {
                Err(Error::malformed(WHAT, "it is not a whole number of blocks"))
            }
            _ => Ok(()),
        }
    }

    pub fn encrypt(&self, key: &[u8], plain: &[u8]) -> Result<Buffer> {
        let mut data = match self.padding() {
            Some(len) => modes::padded(plain, len),
            None => Buffer::new(plain.to_vec()),
        };
        self.apply(key, Direction::Encrypt, &mut data)
            .map(|()| data)
    }

    /// Bad padding gives [`Error::WrongPassword`]. A mode without padding cannot tell a wrong key.
    pub fn decrypt(&self, key: &[u8], data: &[u8]) -> Result<Buffer> {
        self.check(data)?;
        let mut plain = Buffer::new(data.to_vec());
        self.apply(key, Direction::Decrypt, &mut plain)?;
        match self.padding() {
            Some(len) => modes::unpadded(plain, len).ok_or(Error::WrongPassword),
            None => Ok(plain),
        }
    }

    /// For content in pieces.
    pub fn encrypting(&self, key: &[u8]) -> Result<Stream> {
        self.stream(key, Direction::Encrypt)
    }

    /// For a ciphertext in pieces.
    pub fn decrypting(&self, key: &[u8]) -> Result<Stream> {
        self.stream(key, Direction::Decrypt)
    }

    fn stream(&self, key: &[u8], direction: Direction) -> Result<Stream> {
        let mode = self.keyed(key, direction)?;
        Ok(Stream::new(mode, direction, self.padding()))
    }

    fn apply(&self, key: &[u8], direction: Direction, data: &mut [u8]) -> Result<()> {
        self.keyed(key, direction).map(|mut mode| mode(data))
    }

    /// The mode under a key. It carries its register from one call to the next.
    fn keyed(&self, key: &[u8], direction: Direction) -> Result<stream::Mode> {
        let Block(primitive, mode) = self.method else {
            Error::check_length("the cipher's key", self.key_len(), key.len())?;
            let mut cipher = Rc4::new_from_slice(key).expect("the length is checked");
            return Ok(Box::new(move |data| cipher.apply_keystream(data)));
        };
        let (cipher, mut iv) = (primitive.keyed(key)?, Buffer::new(self.iv.clone()));
        let tail = if primitive == Kalyna {
            Tail::Last
        } else {
            Tail::First
        };
        Ok(Box::new(move |data| {
            let last = data.len().saturating_sub(iv.len())..;
            let mut next = Buffer::new(data[last.clone()].to_vec());
            match (mode, direction) {
                (Ecb, Direction::Encrypt) => cipher.encrypt_ecb(data),
                (Ecb, Direction::Decrypt) => cipher.decrypt_ecb(data),
                (Cbc, Direction::Encrypt) => cipher.encrypt_cbc(&iv, data),
                (Cbc, Direction::Decrypt) => cipher.decrypt_cbc(&iv, data),
                (Cfb, _) => modes::cfb(&*cipher, &iv, tail, direction, data),
                (Ofb, _) => modes::ofb(&*cipher, &iv, data),
                (GostCounter, _) => {
                    modes::gost_counter(&*cipher, &iv, data);
                    return modes::advance_gost_counter(&*cipher, &mut iv, data.len() / 8);
                }
            }
            // What is fed back is the last block of the keystream, or of the ciphertext.
            match (mode, direction) {
                (Ofb, _) => modes::xor(&mut next, &data[last]),
                (_, Direction::Encrypt) => next.copy_from_slice(&data[last]),
                (_, Direction::Decrypt) => {}
            }
            iv = next;
        }))
    }
}
