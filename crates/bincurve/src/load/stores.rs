//! Reading every key and certificate of a file, whether it is a key store or a key file.

use alloc::vec::Vec;

use super::item::{Item, Kind, items};
use super::keys::{KeyFile, load};
use crate::asn1::{INTEGER, OCTET_STRING, Reader, SEQUENCE, tlv, write};
use crate::base::bytes::Buffer;
use crate::base::wiping::Depth;
use crate::store::{iit, jks, pkcs12};
use crate::text::chars::strip_prefix;
use crate::x509::algorithm::RSA;
use crate::{Certificate, Error, KeyFormat, KeyStore, LoadOptions, Result};

/// The format of the store that these bytes start, if they start one.
pub(super) fn format(bytes: &[u8]) -> Option<KeyFormat> {
    if strip_prefix(bytes, jks::MAGIC).is_some() {
        return Some(KeyFormat::Jks);
    }
    let pkcs12 = pkcs12::is_store(bytes).then_some(KeyFormat::Pkcs12);
    pkcs12.or_else(|| iit::is_store(bytes).then_some(KeyFormat::Iit))
}

impl KeyStore {
    /// Reads PKCS#12, JKS, Key-6.dat or any file of private keys, and checks its integrity if it
    /// has a check. With [`LoadOptions::entry`], only that key is kept.
    ///
    /// Keys of other algorithms are [skipped](Self::skipped). A key that is locked or broken is an
    /// error.
    pub fn load(data: &[u8], options: &LoadOptions) -> Result<Self> {
        Depth::LONG.run(|| {
            Self::of_items(&mut items(data, options.curve.as_ref())?, options)?
                .narrowed(options.entry)
        })
    }

    /// The certificates of a store, which need no key's password, or of any file that
    /// [`Certificate::load_all`] reads.
    pub fn load_certificates(data: &[u8], options: &LoadOptions) -> Result<Vec<Certificate>> {
        Depth::LONG.run(|| match Self::detect(data) {
            Some(_) => Ok(Self::of_items(&mut items(data, None)?, options)?
                .certificates()
                .to_vec()),
            None => Certificate::load_all(data),
        })
    }

    /// The file's format, if it is PKCS#12, JKS or Key-6.dat. It needs no password.
    pub fn detect(data: &[u8]) -> Option<KeyFormat> {
        match items(data, None).ok()?[0].kind {
            Kind::Store(format) => Some(format),
            _ => None,
        }
    }

    /// Every key, with those that are locked or broken among the skipped ones.
    pub(crate) fn of_items(items: &mut [Item], options: &LoadOptions) -> Result<Self> {
        let mut store = match items[0].kind {
            Kind::Store(_) if items.len() > 1 => return Err(Error::SeveralKeys),
            Kind::Store(format) => {
                let read = match format {
                    KeyFormat::Jks => jks::read,
                    KeyFormat::Iit => iit::read,
                    _ => pkcs12::read,
                };
                return read(&items[0].bytes, options).map_err(|error| items[0].locate(error));
            }
            _ => match KeyFile::sole(items, options) {
                Ok(file) => Self::of_one(file, &items[0], options)?,
                Err(Error::SeveralKeys) => Self::of_several(items, options)?,
                Err(error) => return Err(error),
            },
        };
        store.encrypted = items.iter().any(|item| item.was_encrypted);
        for item in items.iter().filter(|item| item.kind == Kind::Certificate) {
            store.add_certificate(Certificate::from_der(&item.bytes)?);
        }
        Ok(store)
    }

    fn of_one(file: KeyFile, item: &Item, options: &LoadOptions) -> Result<Self> {
        let mut store = Self::of(file.format());
        store.add_key(file.into_signing_key()?, None);
        if item.kind == Kind::Pkcs8 {
            store.push_hidden(&item.bytes, options);
        }
        Ok(store)
    }

    /// Key files that were joined into one. Those of other algorithms count last.
    fn of_several(items: &mut [Item], options: &LoadOptions) -> Result<Self> {
        let count = |test: fn(&Kind) -> bool| items.iter().filter(|item| test(&item.kind)).count();
        let keys = count(|kind| kind.is_secret() || matches!(kind, Kind::ForeignKey(_)));
        // Nothing else bounds the sum of their password hashes.
        let is_costly = count(Kind::is_locked) > 2;
        let format = KeyFormat::of(&items[0].kind).filter(|_| items[0].kind.is_secret());
        let mut store = Self::of(
            format
                .filter(|_| keys > 1 && !is_costly)
                .ok_or(Error::SeveralKeys)?,
        );
        for item in items {
            match item.unlock(options).map(|()| &item.kind) {
                Ok(Kind::Pkcs8) => store.push_pkcs8(Ok(item.bytes.clone()), None, options),
                Ok(Kind::Sec1 | Kind::ForeignKey(_) | Kind::Store(_)) => {
                    store.push(
                        load(item, options).and_then(|key| key.into_signing_key()),
                        None,
                        false,
                    );
                    if let Ok(der) = rsa_key_info(&item.bytes) {
                        store.keep(&der, false);
                    }
                }
                Ok(_) => {}
                Err(error) => store.push(Err(error), None, false),
            }
        }
        Ok(store)
    }
}

/// The PrivateKeyInfo of an RSA key in the form of PKCS #1, which has nine integers.
fn rsa_key_info(der: &[u8]) -> Result<Buffer> {
    let mut fields = Reader::whole_sequence(der, "RSA key")?;
    (0..9).try_for_each(|_| fields.take(INTEGER).map(drop))?;
    let (algorithm, key) = (
        write::algorithm(&RSA, write::NULL),
        tlv(OCTET_STRING, &[der]),
    );
    Ok(tlv(SEQUENCE, &[&write::integer(0), &algorithm, &key]))
}
