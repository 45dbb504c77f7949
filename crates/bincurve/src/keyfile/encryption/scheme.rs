//! Encryption under a password: PBES2 and PBES1 (RFC 8018), and the schemes of PKCS#12.

use alloc::string::ToString;
use alloc::vec::Vec;

use super::kdf::{self, Kdf, Stretch};
use crate::asn1::{self, ObjectIdentifier, Reader, SEQUENCE, oids, tlv};
use crate::base::bytes::{Buffer, public};
use crate::cipher::Encryption;
use crate::hash::password::{Derived, Prf, iterated};
use crate::text::utf16;
use crate::{Cipher, Error, Random, Result, SaveOptions};

const WHAT: &str = "encryption scheme";
const PBES2: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.113549.1.5.13");

/// How an old scheme makes its key and its IV.
#[derive(Clone, Copy)]
enum Old {
    Pbkdf1(fn(&[&[u8]], u32) -> Buffer),
    Pkcs12,
}

const MD2: Old = Old::Pbkdf1(iterated::<md2::Md2>);
const MD5: Old = Old::Pbkdf1(iterated::<md5::Md5>);
const SHA1: Old = Old::Pbkdf1(iterated::<sha1::Sha1>);

/// The old schemes, by their identifiers under 1.2.840.113549.1.
const OLD: &[(&str, Old, &str)] = &[
    ("5.1", MD2, "DES-CBC"),
    ("5.3", MD5, "DES-CBC"),
    ("5.10", SHA1, "DES-CBC"),
    ("5.4", MD2, "RC2-64-CBC"),
    ("5.6", MD5, "RC2-64-CBC"),
    ("5.11", SHA1, "RC2-64-CBC"),
    ("12.1.1", Old::Pkcs12, "RC4"),
    ("12.1.2", Old::Pkcs12, "RC4-40"),
    ("12.1.3", Old::Pkcs12, "DES-EDE3-CBC"),
    ("12.1.4", Old::Pkcs12, "DES-EDE-CBC"),
    ("12.1.5", Old::Pkcs12, "RC2-CBC"),
    ("12.1.6", Old::Pkcs12, "RC2-40-CBC"),
];

/// A password in the two forms that schemes hash.
pub(crate) struct Password<'a> {
    pub bytes: &'a [u8],
    /// For the derivation of PKCS#12.
    pub wide: Buffer,
}

impl<'a> Password<'a> {
    /// The wide form is UTF-16, with a zero character at its end.
    pub fn new(bytes: &'a [u8]) -> Self {
        Self::with_units(bytes, &utf16::password(bytes))
    }

    fn with_units(bytes: &'a [u8], units: &[u8]) -> Self {
        let wide = Buffer::new([units, &[0, 0]].concat());
        Self { bytes, wide }
    }

    /// The other wide form that writers use, if there is one. An empty password may lack its zero
    /// character, and OpenSSL before 1.1 widened each byte.
    pub fn variant(&self) -> Option<Self> {
        let bytes = self.bytes;
        if bytes.is_empty() {
            return Some(Self {
                bytes,
                wide: Buffer::default(),
            });
        }
        let widened = Self::with_units(bytes, &utf16::from_latin1(bytes));
        (widened.wide.len() != self.wide.len()).then_some(widened)
    }
}

enum Derivation {
    Pbes2(Kdf),
    /// With its salt and its rounds.
    Old(Old, Vec<u8>, u32),
}

/// A ciphertext whose algorithms are known and within the limits.
pub(crate) struct Locked {
    derivation: Derivation,
    encryption: Encryption,
    data: Vec<u8>,
}

impl Locked {
    /// `algorithm` is a whole AlgorithmIdentifier.
    pub fn new(algorithm: &[u8], data: &[u8]) -> Result<Self> {
        let algorithm = public(algorithm);
        let algorithm = Reader::new(&algorithm, WHAT).algorithm()?;
        let dotted = algorithm.oid.to_string();
        let old = OLD
            .iter()
            .find(|row| dotted.strip_prefix("1.2.840.113549.1.") == Some(row.0));
        if old.is_none() && algorithm.oid != PBES2 {
            return Err(oids::refuse(WHAT, &algorithm.oid));
        }
        let mut fields = Reader::whole_sequence(algorithm.parameters, WHAT)?;
        let (derivation, encryption) = if let Some(&(_, old, cipher)) = old {
            let (salt, rounds) = (kdf::salt(&mut fields)?, kdf::rounds(&mut fields)?);
            (
                Derivation::Old(old, salt, rounds),
                Encryption::named(cipher)?,
            )
        } else {
            let (kdf, encryption) = (
                fields.algorithm()?,
                Encryption::parse(&fields.algorithm()?)?,
            );
            let (kdf, key_len) = Kdf::parse(&kdf)?;
            if key_len.is_some_and(|len| len != encryption.key_len() as u64) {
                return Err(fields.error("the key length does not suit the cipher"));
            }
            (Derivation::Pbes2(kdf), encryption)
        };
        fields.finish()?;
        encryption.check(data)?;
        let data = data.to_vec();
        Ok(Self {
            derivation,
            encryption,
            data,
        })
    }

    /// The cost of one try.
    pub fn rounds(&self) -> u64 {
        match &self.derivation {
            Derivation::Pbes2(kdf) => kdf.rounds(),
            Derivation::Old(.., rounds) => (*rounds).into(),
        }
    }

    /// The plain text. A wrong password may also give noise, which the caller must tell.
    pub fn open(&self, password: &Password) -> Result<Buffer> {
        let (key_len, iv_len) = (self.encryption.key_len(), self.encryption.iv.len());
        let decrypt = |key: &[u8], iv: &[u8]| {
            self.encryption
                .clone()
                .with_iv(iv)?
                .decrypt(key, &self.data)
        };
        match &self.derivation {
            Derivation::Pbes2(kdf) => {
                decrypt(&kdf.derive(password.bytes, key_len)?, &self.encryption.iv)
            }
            Derivation::Old(Old::Pbkdf1(hash), salt, rounds) => {
                let both = hash(&[password.bytes, salt], *rounds);
                decrypt(&both[..8], &both[8..16])
            }
            Derivation::Old(Old::Pkcs12, salt, rounds) => {
                let derive =
                    |what, len| (Prf::SHA1.pkcs12)(&password.wide, salt, *rounds, what, len);
                decrypt(&derive(Derived::Key, key_len), &derive(Derived::Iv, iv_len))
            }
        }
    }
}

/// The password of `options`, which is fit to encrypt with.
pub(crate) fn new_password<'a>(options: &SaveOptions<'a>) -> Result<&'a [u8]> {
    let password = options.password.filter(|password| !password.is_empty());
    password.ok_or(Error::malformed("password", "it is empty"))
}

/// Encrypts by PBES2, and gives the AlgorithmIdentifier and the ciphertext.
pub(crate) fn lock(
    plain: &[u8],
    cipher: Cipher,
    options: &SaveOptions,
    rng: &mut dyn Random,
) -> Result<(Buffer, Buffer)> {
    let password = new_password(options)?;
    let (stretch, encryption) = (
        Stretch::fresh(cipher, options, rng)?,
        Encryption::for_keys(cipher, rng)?,
    );
    let parameters = tlv(SEQUENCE, &[&stretch.to_der(), &encryption.to_der()]);
    let key = Kdf::Pbkdf2(stretch).derive(password, encryption.key_len())?;
    Ok((
        tlv(SEQUENCE, &[&asn1::oid(&PBES2), &parameters]),
        encryption.encrypt(&key, plain)?,
    ))
}
