//! The ways in which key files turn a password into a key.

use alloc::string::ToString;
use alloc::vec;
use alloc::vec::Vec;

use digest::Digest;
use pbkdf2::pbkdf2_hmac;
use zeroize::Zeroizing;

use super::WHAT;
use crate::asn1::oids;
use crate::asn1::{self, Algorithm, INTEGER, NULL, OCTET_STRING, ObjectIdentifier, Reader};
use crate::asn1::{SEQUENCE, tlv};
use crate::base::bytes::Buffer;
use crate::base::limits::{
    MAX_PBKDF2_ITERATIONS, MAX_SALT_LEN, MAX_SCRYPT_MEMORY, MAX_SCRYPT_WORK,
};
use crate::{Error, Result};

const PBKDF2: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.113549.1.5.12");
const SCRYPT: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.3.6.1.4.1.11591.4.11");
const HMAC_SHA256: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.113549.2.9");

/// PBKDF2 with one hash: password, salt, rounds and output.
type Pbkdf2 = fn(&[u8], &[u8], u32, &mut [u8]);

/// A derivation of PBES2, with its salt.
pub enum Kdf<'a> {
    Pbkdf2(&'a [u8], u32, Pbkdf2),
    Scrypt(&'a [u8], scrypt::Params),
}

impl<'a> Kdf<'a> {
    /// The derivation and its AlgorithmIdentifier.
    pub fn pbkdf2_sha256(salt: &'a [u8], rounds: u32) -> (Self, Buffer) {
        let fields: [&[u8]; 3] = [
            &tlv(OCTET_STRING, &[salt]),
            &asn1::unsigned(&rounds.to_be_bytes()),
            &tlv(SEQUENCE, &[&asn1::oid(&HMAC_SHA256), &[NULL, 0]]),
        ];
        let der = tlv(SEQUENCE, &[&asn1::oid(&PBKDF2), &tlv(SEQUENCE, &fields)]);
        (Self::Pbkdf2(salt, rounds, pbkdf2_hmac::<sha2::Sha256>), der)
    }

    pub fn parse(algorithm: &Algorithm<'a>, key_len: usize) -> Result<Self> {
        if ![PBKDF2, SCRYPT].contains(&algorithm.oid) {
            return Err(oids::refuse("password hash", &algorithm.oid));
        }
        let mut fields = Reader::whole_sequence(algorithm.parameters, WHAT)?;
        let salt = salt(&mut fields)?;
        let check_key_len = |fields: &mut Reader| {
            if fields.peek() == Some(INTEGER) && fields.small()? != key_len as u64 {
                return Err(fields.error("the key length does not suit the cipher"));
            }
            Ok(())
        };
        let kdf = if algorithm.oid == PBKDF2 {
            let rounds = rounds(&mut fields)?;
            check_key_len(&mut fields)?;
            Self::Pbkdf2(salt, rounds, read_prf(&mut fields)?)
        } else {
            let cost = scrypt_cost(fields.small()?, fields.small()?, fields.small()?)?;
            check_key_len(&mut fields)?;
            Self::Scrypt(salt, cost)
        };
        fields.finish().map(|()| kdf)
    }

    pub fn derive(&self, password: &[u8], len: usize) -> Result<Buffer> {
        let mut key = Buffer::new(vec![0; len]);
        match self {
            Self::Pbkdf2(salt, rounds, derive) => derive(password, salt, *rounds, &mut key),
            Self::Scrypt(salt, cost) => scrypt::scrypt(password, salt, cost, &mut key)
                .map_err(|_| Error::malformed(WHAT, "scrypt cannot give a key of this length"))?,
        }
        Ok(key)
    }
}

/// Reads a salt.
pub fn salt<'a>(fields: &mut Reader<'a>) -> Result<&'a [u8]> {
    let salt = fields.take(OCTET_STRING)?;
    let what = "the length in bytes of the password hash's salt";
    Error::check_limit(what, MAX_SALT_LEN as u64, salt.len() as u64).map(|()| salt)
}

/// Reads an iteration count.
pub fn rounds(fields: &mut Reader) -> Result<u32> {
    let rounds = fields.small()?;
    let what = "the password hash's iteration count";
    Error::check_limit(what, MAX_PBKDF2_ITERATIONS, rounds)?;
    if rounds == 0 {
        return Err(fields.error("the iteration count is zero"));
    }
    Ok(rounds as u32)
}

fn read_prf(fields: &mut Reader) -> Result<Pbkdf2> {
    if fields.peek().is_none() {
        return Ok(pbkdf2_hmac::<sha1::Sha1>);
    }
    let oid = fields.algorithm()?.oid;
    Ok(match oid.to_string().strip_prefix("1.2.840.113549.2.") {
        Some("7") => pbkdf2_hmac::<sha1::Sha1>,
        Some("8") => pbkdf2_hmac::<sha2::Sha224>,
        Some("9") => pbkdf2_hmac::<sha2::Sha256>,
        Some("10") => pbkdf2_hmac::<sha2::Sha384>,
        Some("11") => pbkdf2_hmac::<sha2::Sha512>,
        Some("12") => pbkdf2_hmac::<sha2::Sha512_224>,
        Some("13") => pbkdf2_hmac::<sha2::Sha512_256>,
        _ => return Err(oids::refuse("password hash", &oid)),
    })
}

fn scrypt_cost(n: u64, r: u64, p: u64) -> Result<scrypt::Params> {
    let memory = r.saturating_mul(128).saturating_mul(n.max(p));
    Error::check_limit("scrypt's memory in bytes", MAX_SCRYPT_MEMORY, memory)?;
    let work = n.saturating_mul(r).saturating_mul(p);
    Error::check_limit("scrypt's work, N r p,", MAX_SCRYPT_WORK, work)?;
    (n > 1 && n.is_power_of_two() && work > 0)
        .then(|| scrypt::Params::new(n.ilog2() as u8, r as u32, p as u32).ok())
        .flatten()
        .ok_or(Error::malformed(WHAT, "scrypt's parameters are not valid"))
}

/// OpenSSL's EVP_BytesToKey, with one round of MD5 and the start of the IV as the salt.
pub fn openssl(password: &[u8], iv: &[u8], len: usize) -> Buffer {
    let mut key = Buffer::new(Vec::with_capacity(len.next_multiple_of(16)));
    while key.len() < len {
        let last = &key[key.len().saturating_sub(16)..];
        let hash = md5::Md5::new().chain_update(last).chain_update(password);
        key.extend(hash.chain_update(&iv[..8]).finalize());
    }
    key.truncate(len);
    key
}

/// The derivation of PKCS#12 with SHA-1 (RFC 7292, appendix B.2). `purpose` is 1 for a key and
/// 2 for an IV. Turning the password into UTF-16 branches on its characters.
pub fn pkcs12(password: &[u8], salt: &[u8], rounds: u32, purpose: u8, len: usize) -> Buffer {
    const BLOCK: usize = 64;
    let mut units = Zeroizing::new(Vec::with_capacity(password.len() + 1));
    match str::from_utf8(password) {
        Ok(text) => units.extend(text.encode_utf16()),
        Err(_) => units.extend(password.iter().map(|&byte| u16::from(byte))),
    }
    units.push(0);
    let lens = [salt.len(), 2 * units.len()].map(|len| len.next_multiple_of(BLOCK));
    let mut input = Buffer::new(Vec::with_capacity(lens[0] + lens[1]));
    input.extend(salt.iter().cycle().take(lens[0]));
    input.extend((units.iter().cycle().flat_map(|unit| unit.to_be_bytes())).take(lens[1]));

    let mut key = Buffer::new(Vec::with_capacity(len.next_multiple_of(20)));
    while key.len() < len {
        let first = sha1::Sha1::new_with_prefix([purpose; BLOCK]).chain_update(&*input);
        let part = (1..rounds).fold(first.finalize(), |part, _| sha1::Sha1::digest(part));
        key.extend(part);
        // Each block of the input, as an integer, grows by the repeated part plus one.
        for block in input.chunks_mut(BLOCK) {
            let mut carry = 1;
            for (i, byte) in block.iter_mut().enumerate().rev() {
                let sum = u16::from(*byte) + u16::from(part[i % part.len()]) + carry;
                (*byte, carry) = (sum as u8, sum >> 8);
            }
        }
    }
    key.truncate(len);
    key
}
