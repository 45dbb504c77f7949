//! The parameters of a password hash, and the limits on its cost.

use alloc::vec;
use alloc::vec::Vec;

use crate::asn1::{
    self, Algorithm, INTEGER, NULL, OCTET_STRING, ObjectIdentifier, Reader, SEQUENCE, oids, tlv,
};
use crate::base::bytes::Buffer;
use crate::base::limits::{
    MAX_PBKDF2_ITERATIONS, MAX_SALT_LEN, MAX_SCRYPT_MEMORY, MAX_SCRYPT_WORK,
};
use crate::hash::password::Prf;
use crate::{Cipher, Error, Random, Result, SaveOptions};

const WHAT: &str = "password hash";
const PBKDF2: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.113549.1.5.12");
const SCRYPT: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.3.6.1.4.1.11591.4.11");

/// What a password is hashed with, and how often.
pub(crate) struct Stretch {
    pub prf: &'static Prf,
    pub salt: Vec<u8>,
    pub rounds: u32,
}

impl Stretch {
    /// The hash that goes with a cipher, its default rounds, and the length of its salt.
    ///
    /// AES gets OWASP's figure for PBKDF2-HMAC-SHA256. The others get what IIT's software writes,
    /// and jkurwa takes no other length of salt.
    fn defaults(cipher: Cipher) -> (&'static Prf, u32, usize) {
        match cipher {
            Cipher::Aes | Cipher::AesCbc => (Prf::SHA256, 600_000, 16),
            Cipher::Gost => (Prf::GOST, 10_000, 32),
            Cipher::Kalyna => (Prf::KUPYNA, 10_000, 32),
        }
    }

    /// The rounds that `options` ask for.
    pub fn rounds(cipher: Cipher, options: &SaveOptions) -> Result<u32> {
        check_rounds(options.rounds.unwrap_or(Self::defaults(cipher).1).into())
    }

    /// With a new salt.
    pub fn fresh(cipher: Cipher, options: &SaveOptions, rng: &mut dyn Random) -> Result<Self> {
        let ((prf, _, len), rounds) = (Self::defaults(cipher), Self::rounds(cipher, options)?);
        let mut salt = vec![0; len];
        rng.fill(&mut salt).map(|()| Self { prf, salt, rounds })
    }

    /// The AlgorithmIdentifier of PBKDF2.
    pub fn to_der(&self) -> Buffer {
        let fields: [&[u8]; 3] = [
            &tlv(OCTET_STRING, &[&self.salt]),
            &asn1::unsigned(&self.rounds.to_be_bytes()),
            &tlv(SEQUENCE, &[&asn1::oid(&self.prf.mac_oid()), &[NULL, 0]]),
        ];
        tlv(SEQUENCE, &[&asn1::oid(&PBKDF2), &tlv(SEQUENCE, &fields)])
    }
}

/// A derivation of PBES2 or PBMAC1.
pub(crate) enum Kdf {
    Pbkdf2(Stretch),
    /// With its salt and its work.
    Scrypt(scrypt::Params, Vec<u8>, u64),
}

impl Kdf {
    /// The derivation, and the key's length if it is stated.
    pub fn parse(algorithm: &Algorithm) -> Result<(Self, Option<u64>)> {
        if ![PBKDF2, SCRYPT].contains(&algorithm.oid) {
            return Err(oids::refuse("password hash", &algorithm.oid));
        }
        let mut fields = Reader::whole_sequence(algorithm.parameters, WHAT)?;
        let salt = salt(&mut fields)?;
        let key_len = |fields: &mut Reader| {
            (fields.peek() == Some(INTEGER))
                .then(|| fields.small())
                .transpose()
        };
        let parsed = if algorithm.oid == PBKDF2 {
            let (rounds, key_len) = (rounds(&mut fields)?, key_len(&mut fields)?);
            let prf = match fields.peek() {
                None => Prf::SHA1,
                Some(_) => Prf::of_mac(&fields.algorithm()?.oid)?,
            };
            (Self::Pbkdf2(Stretch { prf, salt, rounds }), key_len)
        } else {
            let kdf = Self::scrypt(salt, fields.small()?, fields.small()?, fields.small()?)?;
            (kdf, key_len(&mut fields)?)
        };
        fields.finish().map(|()| parsed)
    }

    fn scrypt(salt: Vec<u8>, n: u64, r: u64, p: u64) -> Result<Self> {
        // The table of N blocks, the p blocks that are mixed, and one to work in.
        let memory = (r.saturating_mul(128)).saturating_mul(n.saturating_add(p).saturating_add(1));
        Error::check_limit("scrypt's memory in bytes", MAX_SCRYPT_MEMORY, memory)?;
        let mixing = n.saturating_mul(r).saturating_mul(p);
        Error::check_limit("scrypt's work, N r p,", MAX_SCRYPT_WORK, mixing)?;
        // Each 128 bytes of the p blocks come from four HMACs of the salt, and are hashed once more.
        let hashing = (r * p) * (4 * (salt.len() as u64 / 64 + 3) + 2);
        Error::check_limit(
            "scrypt's work in blocks of SHA-256",
            MAX_SCRYPT_WORK,
            hashing,
        )?;
        let parameters = (n > 1 && n.is_power_of_two() && mixing > 0)
            .then(|| scrypt::Params::new(n.ilog2() as u8, r as u32, p as u32).ok())
            .flatten()
            .ok_or(Error::malformed(WHAT, "scrypt's parameters are not valid"))?;
        Ok(Self::Scrypt(parameters, salt, mixing + hashing))
    }

    /// The cost, in rounds. A unit of scrypt's work counts as one.
    pub fn rounds(&self) -> u64 {
        match self {
            Self::Pbkdf2(stretch) => stretch.rounds.into(),
            Self::Scrypt(.., work) => *work,
        }
    }

    pub fn derive(&self, password: &[u8], len: usize) -> Result<Buffer> {
        match self {
            Self::Pbkdf2(Stretch { prf, salt, rounds }) => {
                Ok((prf.pbkdf2)(password, salt, *rounds, len))
            }
            Self::Scrypt(parameters, salt, _) => {
                let mut key = Buffer::new(vec![0; len]);
                scrypt::scrypt(password, salt, parameters, &mut key).map_err(|_| {
                    Error::malformed(WHAT, "scrypt cannot give a key of this length")
                })?;
                Ok(key)
            }
        }
    }
}

/// Reads a salt.
pub(crate) fn salt(fields: &mut Reader) -> Result<Vec<u8>> {
    let salt = fields.take(OCTET_STRING)?;
    let what = "the length in bytes of the password hash's salt";
    Error::check_limit(what, MAX_SALT_LEN as u64, salt.len() as u64).map(|()| salt.to_vec())
}

/// Reads an iteration count.
pub(crate) fn rounds(fields: &mut Reader) -> Result<u32> {
    check_rounds(fields.small()?)
}

fn check_rounds(rounds: u64) -> Result<u32> {
    let what = "the password hash's iteration count";
    Error::check_limit(what, MAX_PBKDF2_ITERATIONS, rounds)?;
    if rounds == 0 {
        return Err(Error::malformed(WHAT, "the iteration count is zero"));
    }
    Ok(rounds as u32)
}
