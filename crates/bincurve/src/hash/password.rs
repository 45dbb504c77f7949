//! MACs on hashes, and the ways in which files turn a password into a key.

use alloc::string::ToString;
use alloc::vec;
use alloc::vec::Vec;

use digest::block_api::BlockSizeUser;
use digest::{Digest, FixedOutput, KeyInit, Update};
use pbkdf2::hmac::Hmac;

use super::gost::SecretGost;
use super::kmac::Kmac;
use super::kupyna::SecretKupyna256;
use crate::asn1::{ObjectIdentifier, oids};
use crate::base::bytes::Buffer;
use crate::{Hash, Result};

/// A hash that may take secrets, with its MAC and the derivations that are built on the two.
pub(crate) struct Prf {
    /// The MAC's name.
    pub name: &'static str,
    hash_oid: &'static str,
    mac_oid: &'static str,
    pub output_len: usize,
    /// From a key and a message.
    pub mac: fn(&[u8], &[u8]) -> Buffer,
    /// From a password, a salt, the rounds and the key's length.
    pub pbkdf2: fn(&[u8], &[u8], u32, usize) -> Buffer,
    /// See [`pkcs12`].
    pub pkcs12: fn(&[u8], &[u8], u32, Derived, usize) -> Buffer,
}

/// What PKCS#12's derivation is asked for.
#[derive(Clone, Copy)]
pub(crate) enum Derived {
    Key = 1,
    Iv = 2,
    MacKey = 3,
}

const fn row<D, M>(name: &'static str, hash_oid: &'static str, mac_oid: &'static str) -> Prf
where
    D: Digest + BlockSizeUser,
    M: KeyInit + Update + FixedOutput + Clone,
{
    Prf {
        name,
        hash_oid,
        mac_oid,
        output_len: <D::OutputSize as digest::typenum::Unsigned>::USIZE,
        mac: mac::<M>,
        pbkdf2: pbkdf2::<M>,
        pkcs12: pkcs12::<D>,
    }
}

macro_rules! hmac {
    ($name:literal, $hash:ty, $hash_oid:expr, $mac_oid:literal) => {
        &row::<$hash, Hmac<$hash>>($name, $hash_oid, $mac_oid)
    };
}

#[rustfmt::skip]
impl Prf {
    pub const SHA1: &Self = hmac!("hmac-sha1", sha1::Sha1, Hash::Sha1.oid(), "1.2.840.113549.2.7");
    pub const SHA256: &Self = hmac!("hmac-sha256", sha2::Sha256, Hash::Sha256.oid(), "1.2.840.113549.2.9");
    pub const GOST: &Self = hmac!("hmac-gost34311", SecretGost, Hash::Gost34311.oid(), "1.2.804.2.1.1.1.1.1.2");
    pub const KUPYNA: &Self = &row::<SecretKupyna256, Kmac>("kmac-kupyna256", Hash::Kupyna256.oid(), "1.2.804.2.1.1.1.1.2.2.4");

    const ALL: &[&Self] = &[
        Self::SHA1, Self::SHA256, Self::GOST, Self::KUPYNA,
        hmac!("hmac-md5", md5::Md5, "1.2.840.113549.2.5", "1.2.840.113549.2.6"),
        hmac!("hmac-sha224", sha2::Sha224, Hash::Sha224.oid(), "1.2.840.113549.2.8"),
        hmac!("hmac-sha384", sha2::Sha384, Hash::Sha384.oid(), "1.2.840.113549.2.10"),
        hmac!("hmac-sha512", sha2::Sha512, Hash::Sha512.oid(), "1.2.840.113549.2.11"),
        hmac!("hmac-sha512-224", sha2::Sha512_224, Hash::Sha512_224.oid(), "1.2.840.113549.2.12"),
        hmac!("hmac-sha512-256", sha2::Sha512_256, Hash::Sha512_256.oid(), "1.2.840.113549.2.13"),
    ];
}

impl Prf {
    pub fn of_hash(oid: &ObjectIdentifier) -> Result<&'static Self> {
        Self::find(oid, |row| row.hash_oid)
    }

    pub fn of_mac(oid: &ObjectIdentifier) -> Result<&'static Self> {
        Self::find(oid, |row| row.mac_oid)
    }

    fn find(oid: &ObjectIdentifier, column: fn(&Self) -> &str) -> Result<&'static Self> {
        let dotted = oid.to_string();
        let found = Self::ALL.iter().copied().find(|row| column(row) == dotted);
        found.ok_or_else(|| oids::refuse("password hash", oid))
    }

    pub fn hash_oid(&self) -> ObjectIdentifier {
        ObjectIdentifier::new_unwrap(self.hash_oid)
    }

    pub fn mac_oid(&self) -> ObjectIdentifier {
        ObjectIdentifier::new_unwrap(self.mac_oid)
    }
}

const ANY_KEY: &str = "these MACs take a key of any length";

fn mac<M: KeyInit + Update + FixedOutput>(key: &[u8], message: &[u8]) -> Buffer {
    let mac = M::new_from_slice(key).expect(ANY_KEY).chain(message);
    Buffer::new(mac.finalize_fixed().to_vec())
}

fn pbkdf2<M>(password: &[u8], salt: &[u8], rounds: u32, len: usize) -> Buffer
where
    M: KeyInit + Update + FixedOutput + Clone,
{
    let mut key = Buffer::new(vec![0; len]);
    pbkdf2::pbkdf2::<M>(password, salt, rounds, &mut key).expect(ANY_KEY);
    key
}

/// The digest of `parts`, hashed again until there have been `rounds` in all. With a password and
/// a salt, that is PBKDF1.
pub(crate) fn iterated<D: Digest>(parts: &[&[u8]], rounds: u32) -> Buffer {
    let first = parts.iter().fold(D::new(), D::chain_update).finalize();
    Buffer::new((1..rounds).fold(first, |last, _| D::digest(last)).to_vec())
}

/// The digest of `parts`, which are secret.
pub(crate) fn digest_secret(hash: Hash, parts: &[&[u8]]) -> Buffer {
    struct Parts<'a>(&'a [&'a [u8]]);

    impl super::Job for Parts<'_> {
        type Output = Buffer;

        fn run<E: super::Engine>(self) -> Buffer {
            let (mut engine, mut digest) = (E::default(), Buffer::new(vec![0; E::OUTPUT_LEN]));
            self.0.iter().for_each(|part| engine.update(part));
            engine.finish(&mut digest);
            digest
        }
    }

    hash.run_secret(Parts(parts))
}

/// OpenSSL's EVP_BytesToKey, with one round of MD5.
pub(crate) fn openssl(password: &[u8], salt: &[u8], len: usize) -> Buffer {
    let mut key = Buffer::new(Vec::with_capacity(len.next_multiple_of(16)));
    while key.len() < len {
        let last = &key[key.len().saturating_sub(16)..];
        let next = iterated::<md5::Md5>(&[last, password, salt], 1);
        key.extend_from_slice(&next);
    }
    key.truncate(len);
    key
}

/// The derivation of PKCS#12 (RFC 7292, appendix B.2). The password is in UTF-16 already.
fn pkcs12<D: Digest + BlockSizeUser>(
    password: &[u8],
    salt: &[u8],
    rounds: u32,
    what: Derived,
    len: usize,
) -> Buffer {
    let block_len = D::block_size();
    let lens = [salt, password].map(|part| part.len().next_multiple_of(block_len));
    let mut input = Buffer::new(Vec::with_capacity(lens[0] + lens[1]));
    input.extend(salt.iter().cycle().take(lens[0]));
    input.extend(password.iter().cycle().take(lens[1]));

    let mut key = Buffer::new(Vec::with_capacity(len + <D as Digest>::output_size()));
    while key.len() < len {
        let part = iterated::<D>(&[&vec![what as u8; block_len], &input], rounds);
        key.extend_from_slice(&part);
        // Each block of the input, as an integer, grows by the repeated part plus one.
        for block in input.chunks_mut(block_len) {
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

#[cfg(test)]
mod tests {
    use bincurve_testkit::hex;

    use super::*;
    use crate::cipher::tests::known_answers;

    #[test]
    fn every_known_answer_is_matched() {
        let kinds = [
            "gost-hmac",
            "gost-pbkdf2",
            "gost-p12-mac-key",
            "kupyna-kmac",
            "kupyna-pbkdf2",
        ];
        for line in known_answers(&kinds, 13) {
            let prf = if line[0].starts_with("gost") {
                Prf::GOST
            } else {
                Prf::KUPYNA
            };
            let (key, input) = (hex(&line[1]), hex(&line[2]));
            let found = match line[0].split_once('-').unwrap().1 {
                "pbkdf2" => (prf.pbkdf2)(&key, &input, line[3].parse().unwrap(), 32),
                "p12-mac-key" => {
                    let wide = [&crate::text::utf16::password(&key)[..], &[0, 0]].concat();
                    (prf.pkcs12)(&wide, &input, line[3].parse().unwrap(), Derived::MacKey, 32)
                }
                _ => (prf.mac)(&key, &input),
            };
            assert_eq!(*found, hex(line.last().unwrap()), "{line:?}");
        }
    }
}
