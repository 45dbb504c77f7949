//! Writing a file: one plain part of encrypted keys, as IIT's software lays it out, and then one
//! encrypted part of certificates if there are any.

use alloc::vec::Vec;

use super::bags::Budget;
use super::{
    CERTIFICATE_BAG, DATA, ENCRYPTED_DATA, FRIENDLY_NAME, LOCAL_KEY_ID, SHROUDED_KEY_BAG,
    X509_CERTIFICATE, integrity,
};
use crate::asn1::write::{element, explicit, integer, octets, oid, sequence, sequence_of, set_of};
use crate::asn1::{BMP_STRING, ObjectIdentifier, SET};
use crate::base::limits::check_file_len;
use crate::keyfile::encryption::kdf::Stretch;
use crate::keyfile::encryption::scheme::{Password, lock, new_password};
use crate::{
    Certificate, Cipher, KeyStore, Random, Result, SaveOptions, Scheme, SecretFormat, StoredKey,
};

impl KeyStore {
    /// The store as PKCS#12, under the password of `options`, which must have one.
    ///
    /// Without [`SaveOptions::cipher`], it takes GOST if every key is for DSTU 4145, and otherwise
    /// AES. The [skipped](Self::skipped) keys are not written.
    #[cfg(feature = "getrandom")]
    pub fn to_pkcs12(&self, options: &SaveOptions) -> Result<Vec<u8>> {
        self.to_pkcs12_with(options, &mut crate::OsRandom)
    }

    /// As `to_pkcs12`, with the caller's random generator.
    pub fn to_pkcs12_with(&self, options: &SaveOptions, rng: &mut dyn Random) -> Result<Vec<u8>> {
        let password = Password::new(new_password(options)?);
        let cipher = options.cipher.unwrap_or(self.usual_cipher());
        let options = &options.clone().cipher(cipher);
        self.check_limits(Stretch::rounds(cipher, options)?)?;

        let mut keys = Vec::new();
        for key in &self.keys {
            let shrouded = key.key.to_der_with(SecretFormat::Pkcs8, options, rng)?;
            keys.push(bag(&SHROUDED_KEY_BAG, &shrouded, Some(key))?);
        }
        let mut parts = Vec::from([content_info(&DATA, &octets(&sequence_of(keys)))]);
        if !self.certificates.is_empty() {
            let bags = self
                .certificates
                .iter()
                .map(|certificate| self.certificate_bag(certificate));
            let bags = sequence_of(bags.collect::<Result<Vec<_>>>()?);
            let (algorithm, encrypted) = lock(&bags, cipher, options, rng)?;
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
    }

    fn usual_cipher(&self) -> Cipher {
        let is_dstu = |key: &StoredKey| key.key.scheme() == Scheme::Dstu4145;
        match !self.keys.is_empty() && self.keys.iter().all(is_dstu) {
            true => Cipher::Gost,
            false => Cipher::Aes,
        }
    }

    /// Refuses to write what could not be read again.
    fn check_limits(&self, rounds: u32) -> Result<()> {
        let (mut budget, part) = (
            Budget::default(),
            usize::from(!self.certificates.is_empty()),
        );
        (0..self.keys.len() + part + self.certificates.len())
            .try_for_each(|_| budget.count_entry())?;
        budget.spend(u64::from(rounds) * (self.keys.len() + part + 1) as u64)
    }

    fn certificate_bag(&self, certificate: &Certificate) -> Result<Vec<u8>> {
        let owner = self
            .keys
            .iter()
            .find(|key| certificate.has_key(&key.key.verifying_key()));
        bag(
            &CERTIFICATE_BAG,
            &content_info(&X509_CERTIFICATE, &octets(certificate.as_der())),
            owner,
        )
    }
}

/// An identifier and the value that it describes.
fn content_info(kind: &ObjectIdentifier, value: &[u8]) -> Vec<u8> {
    sequence(&[&oid(kind), &explicit(0, value)])
}

/// A SafeBag. The attributes of its key are what readers pair a key and a certificate by.
fn bag(kind: &ObjectIdentifier, value: &[u8], key: Option<&StoredKey>) -> Result<Vec<u8>> {
    let Some(key) = key else {
        return Ok(content_info(kind, value));
    };
    let attribute = |kind, value: Vec<u8>| sequence(&[&oid(kind), &set_of(SET, [value])]);
    let mut attributes = Vec::from([attribute(&LOCAL_KEY_ID, octets(&key.identifier()?))]);
    if let Some(name) = key.name() {
        let units: Vec<u8> = name.encode_utf16().flat_map(u16::to_be_bytes).collect();
        attributes.push(attribute(&FRIENDLY_NAME, element(BMP_STRING, &[&units])));
    }
    Ok(sequence(&[
        &oid(kind),
        &explicit(0, value),
        &set_of(SET, attributes),
    ]))
}
