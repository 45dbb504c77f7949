//! Writing a file: one plain part of encrypted keys, as IIT's software lays it out, and then one
//! encrypted part of certificates if there are any.

use alloc::vec::Vec;

use super::bags::Budget;
use super::{
    CERTIFICATE_BAG, DATA, ENCRYPTED_DATA, FRIENDLY_NAME, JAVA_TRUST, LOCAL_KEY_ID, SECRET_BAG,
    SHROUDED_KEY_BAG, X509_CERTIFICATE, integrity,
};
use crate::asn1::write::{element, explicit, integer, octets, oid, sequence, sequence_of, set_of};
use crate::asn1::{BMP_STRING, ObjectIdentifier, SET};
use crate::base::limits::check_file_len;
use crate::base::wiping::Depth;
use crate::keyfile::encryption::encrypt_pkcs8;
use crate::keyfile::encryption::kdf::Stretch;
use crate::keyfile::encryption::scheme::{Password, lock, new_password};
use crate::{
    Cipher, Error, KeyStore, Random, Result, SaveOptions, Scheme, SecretFormat, SkippedKey,
    StoredKey,
};

const LOST_KEY: Error = Error::Unsupported {
    what: "writing one of the file's keys to PKCS#12; convert that key to PKCS#8 first, or pick \
           the entry to write",
};

impl KeyStore {
    /// The store as PKCS#12, under the password of `options`, which must have one.
    ///
    /// Without [`SaveOptions::cipher`], it takes GOST if every key is for DSTU 4145, and otherwise
    /// AES. Names, Java's marks of trust and the keys' labels are kept, and so are the
    /// [skipped](Self::skipped) keys. It fails if one of those has no form in PKCS#12.
    #[cfg(feature = "getrandom")]
    pub fn to_pkcs12(&self, options: &SaveOptions) -> Result<Vec<u8>> {
        self.to_pkcs12_with(options, &mut crate::OsRandom)
    }

    /// As `to_pkcs12`, with the caller's random generator.
    pub fn to_pkcs12_with(&self, options: &SaveOptions, rng: &mut dyn Random) -> Result<Vec<u8>> {
        Depth::LONG.run(|| {
            let password = Password::new(new_password(options)?);
            let cipher = options.cipher.unwrap_or(self.usual_cipher());
            let options = &options.clone().cipher(cipher);
            let attributes = self.key_attributes()?;
            let bags = self.public_bags(&attributes);
            self.check_limits(Stretch::rounds(cipher, options)?, bags.len())?;
            self.check_names()?;
            if self.kept().count() < self.skipped.len() {
                return Err(LOST_KEY);
            }

            let mut keys = Vec::new();
            for (key, attributes) in self.keys.iter().zip(&attributes) {
                let options = options
                    .clone()
                    .restriction(options.restriction.or(key.restriction));
                let shrouded = key.key.to_der_with(SecretFormat::Pkcs8, &options, rng)?;
                keys.push((key.entry, bag(&SHROUDED_KEY_BAG, &shrouded, attributes)));
            }
            for ((key, der), attributes) in self.kept().zip(&attributes[self.keys.len()..]) {
                let shrouded = encrypt_pkcs8(der, options, rng)?;
                let secret = content_info(&SHROUDED_KEY_BAG, &octets(&shrouded));
                let bag = match key.symmetric {
                    true => bag(&SECRET_BAG, &secret, attributes),
                    false => bag(&SHROUDED_KEY_BAG, &shrouded, attributes),
                };
                keys.push((key.entry, bag));
            }
            keys.sort_by_key(|(entry, _)| *entry);
            let keys: Vec<_> = keys.into_iter().map(|(_, bag)| bag).collect();
            let mut parts = Vec::from([content_info(&DATA, &octets(&sequence_of(keys)))]);
            if !bags.is_empty() {
                let (algorithm, encrypted) = lock(&sequence_of(bags), cipher, options, rng)?;
                let info = sequence(&[&oid(&DATA), &algorithm, &element(0x80, &[&encrypted])]);
                parts.push(content_info(
                    &ENCRYPTED_DATA,
                    &sequence(&[&integer(0), &info]),
                ));
            }
            let content = sequence_of(parts);
            let mac = integrity::write(&Stretch::fresh(cipher, options, rng)?, &password, &content);
            let file = sequence(&[&integer(3), &content_info(&DATA, &octets(&content)), &mac]);
            check_file_len(&file).map(|()| file)
        })
    }

    /// The skipped keys that are written, each with its PrivateKeyInfo.
    fn kept(&self) -> impl Iterator<Item = (&SkippedKey, &[u8])> {
        (self.skipped.iter()).filter_map(|key| Some((key, &key.der.as_ref()?[..])))
    }

    fn usual_cipher(&self) -> Cipher {
        let is_dstu = |key: &StoredKey| key.key.scheme() == Scheme::Dstu4145;
        match !self.keys.is_empty() && self.keys.iter().all(is_dstu) {
            true => Cipher::Gost,
            false => Cipher::Aes,
        }
    }

    /// Refuses to write what could not be read again, with so many public `bags`.
    fn check_limits(&self, rounds: u32, bags: usize) -> Result<()> {
        let (mut budget, part) = (Budget::default(), usize::from(bags > 0));
        let keys = self.keys.len() + self.kept().count();
        (0..keys + part + bags).try_for_each(|_| budget.count_entry())?;
        budget.spend(u64::from(rounds) * (keys + part + 1) as u64)
    }

    /// Java takes a name in any case as one alias, and keeps only the last entry that has it.
    fn check_names(&self) -> Result<()> {
        let trusted = self.aliases.iter().filter(|alias| alias.trust.is_some());
        let trusted = trusted.filter_map(|alias| alias.name.as_deref());
        let others = trusted.chain(self.kept().filter_map(|(key, _)| key.name()));
        let others: Vec<_> = others.map(str::to_lowercase).collect();
        let mut names = self.keys.iter().filter_map(StoredKey::name);
        match names.any(|name| others.contains(&name.to_lowercase())) {
            true => Err(Error::malformed(
                "key store",
                "a key has the name of a trusted certificate, or of a key of another kind",
            )),
            false => Ok(()),
        }
    }

    /// The attributes of each key and then of each kept one, by which readers pair it with its
    /// certificate.
    fn key_attributes(&self) -> Result<Vec<Vec<Vec<u8>>>> {
        let (mut taken, mut all) = (Vec::new(), Vec::new());
        let usable = (self.keys.iter()).map(|key| (key.entry, key.name(), key.identifier()));
        let kept = self
            .kept()
            .map(|(key, _)| (key.entry, key.name(), Ok(Vec::new())));
        for (entry, alias, identifier) in usable.chain(kept) {
            let mut identifier = identifier?;
            if identifier.is_empty() || taken.contains(&identifier) {
                identifier.extend((entry as u32).to_be_bytes());
            }
            let pairing = attribute(&LOCAL_KEY_ID, &octets(&identifier));
            all.push([pairing].into_iter().chain(alias.map(name)).collect());
            taken.push(identifier);
        }
        Ok(all)
    }

    /// A bag for each entry that has a certificate, and for each certificate that none has.
    fn public_bags(&self, of_keys: &[Vec<Vec<u8>>]) -> Vec<Vec<u8>> {
        let own = (self.keys.iter())
            .map(|key| (key.certificate.as_ref()).or_else(|| key.newest_in(&self.certificates)));
        let own = own.chain(self.kept().map(|(key, _)| key.certificate.as_ref()));
        let own: Vec<_> = own.zip(of_keys).collect();
        let mut bags = Vec::new();
        for certificate in &self.certificates {
            let keys = own.iter().filter(|(own, _)| *own == Some(certificate));
            let mut labels: Vec<_> = keys.map(|(_, label)| (*label).clone()).collect();
            for alias in self
                .aliases
                .iter()
                .filter(|each| each.certificate == *certificate)
            {
                let trust = (alias.trust.as_ref()).map(|trust| attribute(&JAVA_TRUST, trust));
                labels.push(
                    alias
                        .name
                        .as_deref()
                        .map(name)
                        .into_iter()
                        .chain(trust)
                        .collect(),
                );
            }
            labels.resize(labels.len().max(1), Vec::new());
            let value = content_info(&X509_CERTIFICATE, &octets(certificate.as_der()));
            bags.extend(
                labels
                    .iter()
                    .map(|label| bag(&CERTIFICATE_BAG, &value, label)),
            );
        }
        [bags, self.other_bags.clone()].concat()
    }
}

/// An identifier and the value that it describes.
fn content_info(kind: &ObjectIdentifier, value: &[u8]) -> Vec<u8> {
    sequence(&[&oid(kind), &explicit(0, value)])
}

fn attribute(kind: &ObjectIdentifier, values: &[u8]) -> Vec<u8> {
    sequence(&[&oid(kind), &element(SET, &[values])])
}

fn name(name: &str) -> Vec<u8> {
    let units: Vec<u8> = name.encode_utf16().flat_map(u16::to_be_bytes).collect();
    attribute(&FRIENDLY_NAME, &element(BMP_STRING, &[&units]))
}

/// A SafeBag.
fn bag(kind: &ObjectIdentifier, value: &[u8], attributes: &[Vec<u8>]) -> Vec<u8> {
    match attributes {
        [] => content_info(kind, value),
        _ => sequence(&[
            &oid(kind),
            &explicit(0, value),
            &set_of(SET, attributes.to_vec()),
        ]),
    }
}
