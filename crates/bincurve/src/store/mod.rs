//! Files with several keys: PKCS#12, JKS, Key-6.dat, and PKCS#8 that hides a second key.

mod identity;
pub(crate) mod iit;
pub(crate) mod jks;
pub(crate) mod pkcs12;
mod select;

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use crate::base::bytes::Buffer;
use crate::base::limits::MAX_STORE_ENTRIES;
use crate::keyfile::read::{PrivateKeyInfo, pkcs8};
use crate::text::chars;
use crate::{
    Certificate, Error, KeyFormat, LoadOptions, Restriction, Result, SigningKey, asn1, x509,
};

/// PKCS#12 and JKS may have one password for a key and another for the whole, so the password that
/// decrypts a key does not quite prove damage.
const DAMAGED: Error = Error::malformed(
    "key store",
    "the password decrypts a part of it, but its integrity check fails: it is damaged or has been \
     altered, unless that password is only a key's and the store has another",
);

/// The private keys and the certificates of one file, in the file's order.
///
/// ```
/// use bincurve::{Curve, KeyStore, LoadOptions, Purpose, SaveOptions, SecretKey};
///
/// let mut store = KeyStore::new();
/// store.add_key(SecretKey::generate(&Curve::K283)?.into(), Some("first"));
/// store.add_key(SecretKey::generate(&Curve::B233)?.into(), Some("second"));
/// let file = store.to_pkcs12(&SaveOptions::new().password(b"secret").rounds(1000))?;
///
/// let store = KeyStore::load(&file, &LoadOptions::new().password(b"secret"))?;
/// let key = store.select(Some("second"), &[], Purpose::Sign)?.key();
/// assert_eq!(key.curve(), &Curve::B233);
/// # Ok::<(), bincurve::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct KeyStore {
    pub(crate) format: Option<KeyFormat>,
    pub(crate) integrity: Option<String>,
    /// Whether a key of the file was under a password.
    pub(crate) encrypted: bool,
    keys: Vec<StoredKey>,
    skipped: Vec<SkippedKey>,
    certificates: Vec<Certificate>,
    aliases: Vec<Alias>,
    /// PKCS#12 bags with neither a key nor a certificate, such as CRLs, to be written as they were.
    other_bags: Vec<Vec<u8>>,
    /// The number of the last key, whether it is usable or not.
    pub(crate) entries: usize,
}

/// A certificate that is an entry of its own, as those are that Java trusts.
#[derive(Clone, Debug)]
struct Alias {
    certificate: Certificate,
    name: Option<String>,
    /// What Java trusts it for, as the content of a SET of identifiers.
    trust: Option<Vec<u8>>,
}

/// A key of a [`KeyStore`].
#[derive(Clone, Debug)]
pub struct StoredKey {
    entry: usize,
    name: Option<String>,
    key: SigningKey,
    /// The one that the file pairs with this entry. Another entry may have the same key.
    certificate: Option<Certificate>,
    restriction: Option<Restriction>,
    /// Whether it was in the attributes of the key before it.
    hidden: bool,
}

/// A key of a [`KeyStore`] that cannot be used, such as one for RSA.
#[derive(Clone)]
pub struct SkippedKey {
    entry: usize,
    name: Option<String>,
    reason: Error,
    hidden: bool,
    /// Its PrivateKeyInfo, to be written again as it is.
    der: Option<Buffer>,
    /// Whether it is a secret key, which Java wraps in a PrivateKeyInfo too.
    symmetric: bool,
    certificate: Option<Certificate>,
}

impl KeyStore {
    /// An empty store.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a key, as the next entry.
    pub fn add_key(&mut self, key: SigningKey, name: Option<&str>) {
        self.push(Ok(key), name.map(String::from), false);
    }

    /// Adds a certificate, unless the store has it.
    pub fn add_certificate(&mut self, certificate: Certificate) {
        if !self.certificates.contains(&certificate) {
            self.certificates.push(certificate);
        }
    }

    /// Adds certificates, and makes each that is for a key of the store that key's own, as after a
    /// renewal. The certificate that the key had stays in the store.
    ///
    /// Fails, and changes nothing, if they are someone else's, or if several entries have the key.
    pub fn certify(&mut self, certificates: &[Certificate]) -> Result<()> {
        self.check_given(certificates)?;
        let mut keys = self.keys.iter().map(|key| key.newest_in(certificates));
        let own: Vec<_> = keys.by_ref().map(Option::<&Certificate>::cloned).collect();
        let mut earlier = own.iter().enumerate();
        if earlier.any(|(at, each)| each.is_some() && own[..at].contains(each)) {
            return Err(Error::EntryRequired);
        }
        for (key, own) in self.keys.iter_mut().zip(own) {
            key.certificate = own.or(key.certificate.take());
        }
        (certificates.iter()).for_each(|each| self.add_certificate(each.clone()));
        Ok(())
    }

    /// Gives the store's one key a friendly name. With several, it is [`Error::EntryRequired`].
    pub fn rename(&mut self, name: &str) -> Result<()> {
        let [key] = &mut self.keys[..] else {
            return Err(Error::EntryRequired);
        };
        key.name = Some(name.into());
        Ok(())
    }

    /// The keys that can be used.
    pub fn keys(&self) -> &[StoredKey] {
        &self.keys
    }

    /// The keys that were passed over.
    pub fn skipped(&self) -> &[SkippedKey] {
        &self.skipped
    }

    /// The certificates, of any algorithm.
    pub fn certificates(&self) -> &[Certificate] {
        &self.certificates
    }

    /// The format of the file that it was read from.
    pub fn format(&self) -> Option<KeyFormat> {
        self.format
    }

    /// The name of the integrity check that the file passed, such as `hmac-sha256`. Key files have
    /// none, and nor has a PKCS#12 file that was written without a MAC.
    pub fn integrity(&self) -> Option<&str> {
        self.integrity.as_deref()
    }

    pub(crate) fn of(format: KeyFormat) -> Self {
        let format = Some(format);
        Self {
            format,
            ..Self::default()
        }
    }

    pub(crate) fn push(&mut self, key: Result<SigningKey>, name: Option<String>, hidden: bool) {
        self.entries += 1;
        let entry = self.entries;
        match key {
            Ok(key) => self.keys.push(StoredKey {
                entry,
                name,
                key,
                certificate: None,
                restriction: None,
                hidden,
            }),
            Err(reason) => self.skipped.push(SkippedKey {
                entry,
                name,
                reason,
                hidden,
                der: None,
                symmetric: false,
                certificate: None,
            }),
        }
    }

    /// Keeps the PrivateKeyInfo of the last entry, if that was skipped.
    pub(crate) fn keep(&mut self, der: &Buffer, symmetric: bool) {
        if let Some(last) = (self.skipped.last_mut()).filter(|last| last.entry == self.entries) {
            (last.der, last.symmetric) = (Some(der.clone()), symmetric);
        }
    }

    /// Makes `certificate` that of the entry with this number, if it is the first for its key.
    fn pair(&mut self, entry: usize, certificate: &Certificate) {
        let usable =
            (self.keys.iter_mut()).find(|key| key.entry == entry && key.is_in(certificate));
        let skipped = self.skipped.iter_mut().find(|key| key.entry == entry);
        let place = usable.map(|key| &mut key.certificate);
        if let Some(place) = place.or(skipped.map(|key| &mut key.certificate)) {
            place.get_or_insert_with(|| certificate.clone());
        }
    }

    /// Adds the key of a PrivateKeyInfo, and any that hides in its attributes.
    pub(crate) fn push_pkcs8(
        &mut self,
        der: Result<Buffer>,
        name: Option<String>,
        options: &LoadOptions,
    ) {
        let key = (der.as_ref().map_err(Clone::clone))
            .and_then(|der| pkcs8(der, options)?.into_signing_key());
        self.push(key, name, false);
        if let Ok(der) = der {
            self.keep(&der, false);
            self.push_hidden(&der, options);
        }
    }

    /// Adds what else the PrivateKeyInfo of the last entry holds: its label, and a hidden key.
    pub(crate) fn push_hidden(&mut self, der: &[u8], options: &LoadOptions) {
        if let Some(last) = (self.keys.last_mut()).filter(|last| last.entry == self.entries) {
            last.restriction = Restriction::of_pkcs8(der);
        }
        if let Some(key) = iit::second_key(der, options) {
            self.push(key, None, true);
        }
    }
}

impl From<SigningKey> for KeyStore {
    fn from(key: SigningKey) -> Self {
        let mut store = Self::new();
        store.add_key(key, None);
        store
    }
}

impl StoredKey {
    /// Its number among the file's keys, from 1.
    pub fn entry(&self) -> usize {
        self.entry
    }

    /// What its file labels it as being only for.
    pub fn restriction(&self) -> Option<Restriction> {
        self.restriction
    }

    /// Its friendly name or alias, as the file has it. Escape it before it goes to a terminal.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The key.
    pub fn key(&self) -> &SigningKey {
        &self.key
    }

    /// The key identifier that its certificates usually have: the hash of its public key, by
    /// GOST 34.311 for DSTU 4145 and by SHA-1 for the others.
    pub fn identifier(&self) -> Result<Vec<u8>> {
        x509::key_identifier(&self.key.verifying_key())
    }
}

impl SkippedKey {
    /// Its number among the file's keys, from 1.
    pub fn entry(&self) -> usize {
        self.entry
    }

    /// Its friendly name or alias, as the file has it.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// Why it cannot be used.
    pub fn reason(&self) -> &Error {
        &self.reason
    }
}

impl fmt::Debug for SkippedKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SkippedKey")
            .field("entry", &self.entry)
            .field("name", &self.name)
            .field("reason", &self.reason)
            .finish_non_exhaustive()
    }
}

/// The DER of a PrivateKeyInfo in BER, after which there may be zeros.
fn key_info(plain: &[u8]) -> Result<Buffer> {
    let (der, rest) = asn1::to_der(plain, "PKCS#8 private key")?;
    PrivateKeyInfo::parse(&der)?;
    check_end(rest).map(|()| der)
}

/// Checks that only padding or a line end follows a structure.
fn check_end(rest: &[u8]) -> Result<()> {
    let is_padding = chars::all(rest, |byte| chars::is(byte, 0) | chars::is_space(byte));
    is_padding.then_some(()).ok_or(Error::malformed(
        "key store",
        "it has extra data at its end",
    ))
}

fn check_entries(count: usize) -> Result<()> {
    let what = "the number of keys and certificates in a key store";
    Error::check_limit(what, MAX_STORE_ENTRIES as u64, count as u64)
}

/// The error for a password that fails a store's own check.
fn wrong_password(options: &LoadOptions) -> Error {
    match options.password {
        Some(_) => Error::WrongPassword,
        None => Error::PasswordRequired,
    }
}

/// The error for a key that stays locked, in a store whose own password is right.
fn wrong_key_password(options: &LoadOptions) -> Error {
    match options.key_password {
        Some(_) => Error::WrongKeyPassword,
        None => Error::KeyPasswordRequired,
    }
}
