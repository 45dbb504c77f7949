//! Java's own key store, JKS. Its integers are big-endian, and its password is in UTF-16.

use alloc::string::String;
use alloc::vec::Vec;

use sha1::Sha1;

use super::{
    Alias, DAMAGED, KeyStore, check_end, check_entries, key_info, pkcs12, wrong_key_password,
    wrong_password,
};
use crate::asn1::{OCTET_STRING, ObjectIdentifier, Reader, oids};
use crate::base::bytes::{Buffer, public};
use crate::hash::password::iterated;
use crate::text::{chars, utf16};
use crate::{Certificate, Error, KeyFormat, LoadOptions, Result};

const WHAT: &str = "Java key store";
pub(crate) const MAGIC: &[u8] = b"\xfe\xed\xfe\xed";
const PROTECTOR: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.3.6.1.4.1.42.2.17.1.1");
/// Of SHA-1, and so of the salt, the key's check and the file's.
const DIGEST_LEN: usize = 20;

/// What has not been read.
struct Cursor<'a>(&'a [u8]);

impl<'a> Cursor<'a> {
    fn take(&mut self, len: usize) -> Result<&'a [u8]> {
        let taken = self.0.split_off(..len);
        taken.ok_or(Error::malformed(WHAT, "it is cut short"))
    }

    fn number(&mut self, width: usize) -> Result<usize> {
        Ok((public(self.take(width)?).iter())
            .fold(0, |value, &byte| value << 8 | usize::from(byte)))
    }

    /// Bytes that follow their length, which has `width` bytes.
    fn counted(&mut self, width: usize) -> Result<&'a [u8]> {
        let len = self.number(width)?;
        self.take(len)
    }
}

/// A key under Sun's key protector.
struct Protected<'a> {
    alias: String,
    salt: &'a [u8],
    data: &'a [u8],
    check: &'a [u8],
}

impl<'a> Protected<'a> {
    fn parse(alias: String, der: &'a [u8]) -> Result<Self> {
        let mut fields = Reader::whole_sequence(der, WHAT)?;
        let oid = fields.algorithm()?.oid;
        if oid != PROTECTOR {
            return Err(oids::refuse("encryption scheme", &oid));
        }
        let mut cursor = Cursor(fields.take(OCTET_STRING)?);
        fields.finish()?;
        Ok(Self {
            alias,
            salt: cursor.take(DIGEST_LEN)?,
            data: cursor.take(cursor.0.len().saturating_sub(DIGEST_LEN))?,
            check: cursor.take(DIGEST_LEN)?,
        })
    }

    /// Each block of the keystream is the hash of the password and the block before.
    fn decrypt(&self, password: &[u8]) -> Buffer {
        let (mut plain, mut stream) = (
            Buffer::new(self.data.to_vec()),
            Buffer::new(self.salt.to_vec()),
        );
        for block in plain.chunks_mut(DIGEST_LEN) {
            stream = iterated::<Sha1>(&[password, &stream], 1);
            (block.iter_mut().zip(&*stream)).for_each(|(byte, mask)| *byte ^= mask);
        }
        plain
    }

    fn open(&self, password: &[u8]) -> Option<Buffer> {
        let plain = self.decrypt(password);
        chars::equal(&iterated::<Sha1>(&[password, &plain], 1), self.check).then_some(plain)
    }
}

/// What a certificate is there for.
enum Role {
    /// It is in the chain of the key at this place.
    Chain(usize),
    Trusted(String),
}

/// The keys and the certificates, up to the file's digest.
type Entries<'a> = (Vec<Protected<'a>>, Vec<(&'a [u8], Role)>);

fn entries<'a>(cursor: &mut Cursor<'a>) -> Result<Entries<'a>> {
    cursor.take(MAGIC.len())?;
    let version = cursor.number(4)?;
    if !(1..=2).contains(&version) {
        return Err(Error::malformed(WHAT, "the version is unknown"));
    }
    let (mut keys, mut certificates) = (Vec::new(), Vec::new());
    let count = cursor.number(4)?;
    check_entries(count)?;
    for _ in 0..count {
        let (tag, alias, _time) = (cursor.number(4)?, cursor.counted(2)?, cursor.take(8)?);
        let alias = String::from(String::from_utf8_lossy(&public(alias)));
        let chain_len = match tag {
            1 => {
                keys.push(Protected::parse(alias.clone(), cursor.counted(4)?)?);
                cursor.number(4)?
            }
            2 => 1,
            _ => {
                return Err(Error::malformed(
                    WHAT,
                    "an entry is neither a key nor a certificate",
                ));
            }
        };
        check_entries(chain_len.saturating_add(keys.len() + certificates.len()))?;
        for _ in 0..chain_len {
            // The name of the type, which is `X.509` or `X509`.
            if version == 2 {
                cursor.counted(2)?;
            }
            let role = match tag {
                1 => Role::Chain(keys.len() - 1),
                _ => Role::Trusted(alias.clone()),
            };
            certificates.push((cursor.counted(4)?, role));
        }
    }
    Ok((keys, certificates))
}

pub(crate) fn read(file: &[u8], options: &LoadOptions) -> Result<KeyStore> {
    let mut cursor = Cursor(file);
    let (keys, certificates) = entries(&mut cursor)?;
    let covered = &file[..file.len() - cursor.0.len()];
    let digest = cursor.take(DIGEST_LEN)?;
    check_end(cursor.0)?;

    let password = utf16::password(options.password.unwrap_or_default());
    let key_password = options.key_password.map(utf16::password);
    if !chars::equal(
        &iterated::<Sha1>(&[&password, b"Mighty Aphrodite", covered], 1),
        digest,
    ) {
        // With a password for the keys, one that opens them may have been given for both.
        let decrypts = |key: &Protected| key_info(&key.decrypt(&password)).is_ok();
        let is_damaged = key_password.is_none() && keys.iter().any(decrypts);
        return Err(if is_damaged {
            DAMAGED
        } else {
            wrong_password(options)
        });
    }

    let mut store = KeyStore::of(KeyFormat::Jks);
    (store.integrity, store.encrypted) = (Some("sha1".into()), true);
    let mut numbers = Vec::new();
    for key in keys {
        numbers.push(store.entries + 1);
        let plain = key_password
            .iter()
            .chain([&password])
            .find_map(|password| key.open(password));
        let der = plain
            .ok_or(wrong_key_password(options))
            .and_then(|plain| key_info(&plain));
        store.push_pkcs8(der, Some(key.alias), options);
    }
    for (der, role) in certificates {
        let certificate = Certificate::from_der(&public(der))?;
        match role {
            Role::Chain(key) => store.pair(numbers[key], &certificate),
            Role::Trusted(name) => store.aliases.push(Alias {
                certificate: certificate.clone(),
                name: Some(name),
                trust: Some(pkcs12::any_purpose()),
            }),
        }
        store.add_certificate(certificate);
    }
    Ok(store)
}
