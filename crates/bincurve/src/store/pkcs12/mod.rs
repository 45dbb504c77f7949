//! PKCS#12 (RFC 7292), under a password.
//!
//! A file is parts, each plain or encrypted, and a MAC over them all. A part is a list of bags, and
//! a key's bag is usually encrypted by itself.

mod bags;
mod integrity;
mod write;

use alloc::vec::Vec;

use self::bags::{Bag, Budget, Label};
use self::integrity::Integrity;
use super::{Alias, DAMAGED, KeyStore, check_end, key_info, wrong_key_password, wrong_password};
use crate::asn1::oids::{DATA, ENCRYPTED_DATA};
use crate::asn1::{self, INTEGER, OID, ObjectIdentifier, Reader, SEQUENCE, known};
use crate::base::bytes::Buffer;
use crate::keyfile::encryption::scheme::{Locked, Password};
use crate::text::chars::{layout, prefix_mask};
use crate::{Certificate, Error, KeyFormat, LoadOptions, Result};

const WHAT: &str = "PKCS#12 file";

const KEY_BAG: ObjectIdentifier = known("1.2.840.113549.1.12.10.1.1");
const SHROUDED_KEY_BAG: ObjectIdentifier = known("1.2.840.113549.1.12.10.1.2");
const CERTIFICATE_BAG: ObjectIdentifier = known("1.2.840.113549.1.12.10.1.3");
const SECRET_BAG: ObjectIdentifier = known("1.2.840.113549.1.12.10.1.5");
const NESTED_BAGS: ObjectIdentifier = known("1.2.840.113549.1.12.10.1.6");
const X509_CERTIFICATE: ObjectIdentifier = known("1.2.840.113549.1.9.22.1");
const FRIENDLY_NAME: ObjectIdentifier = known("1.2.840.113549.1.9.20");
const LOCAL_KEY_ID: ObjectIdentifier = known("1.2.840.113549.1.9.21");
/// Java's mark on a certificate that it trusts.
const JAVA_TRUST: ObjectIdentifier = known("2.16.840.1.113894.746875.1.1");

/// The value of [`JAVA_TRUST`] that trusts a certificate for anything.
pub(super) fn any_purpose() -> Vec<u8> {
    asn1::write::oid(&known("2.5.29.37.0"))
}

/// Whether the bytes start with version 3 and a content type, whatever the form of the two lengths
/// around them. Only that answer is revealed.
pub(crate) fn is_store(bytes: &[u8]) -> bool {
    let at = |at: usize, prefix: &[u8]| prefix_mask(bytes.get(at..).unwrap_or_default(), prefix);
    let content_type = [&[OID, 9], &DATA.as_bytes()[..8]].concat();
    let mut found = 0;
    for version in 2..=6 {
        for second_length in 1..=5 {
            let start = at(version, &[INTEGER, 1, 3, SEQUENCE]);
            found |= start & at(version + 4 + second_length, &content_type);
        }
    }
    layout(found & at(0, &[SEQUENCE]))
}

pub(crate) fn read(file: &[u8], options: &LoadOptions) -> Result<KeyStore> {
    let (der, rest) = asn1::to_der(file, WHAT)?;
    check_end(rest)?;
    let mut fields = Reader::whole_sequence(&der, WHAT)?;
    let _version = fields.small()?;
    let content = bags::authenticated(fields.sequence()?)?;
    let integrity = (fields.peek().map(|_| Integrity::parse(fields.element()?))).transpose()?;
    fields.finish()?;

    // All that shows is counted before any password is hashed.
    let mut budget = Budget::default();
    budget.spend(integrity.as_ref().map_or(0, Integrity::rounds))?;
    let bags = bags::parts(content, &mut budget)?;

    // No password stands for the empty one, which files are often written with.
    let mut password = Password::new(options.password.unwrap_or_default());
    if let Some(integrity) = &integrity
        && !integrity.holds(&password, content)?
    {
        password = match password.variant() {
            Some(variant) if integrity.holds(&variant, content)? => variant,
            _ if options.password.is_some() && decrypts(&bags, &password) => return Err(DAMAGED),
            _ => return Err(wrong_password(options)),
        };
    }
    let mut opener = Opener {
        store: KeyStore::of(KeyFormat::Pkcs12),
        passwords: options
            .key_password
            .map(Password::new)
            .into_iter()
            .chain([password])
            .collect(),
        budget,
        options,
        keys: Vec::new(),
        certificates: Vec::new(),
    };
    opener.store.integrity = integrity.map(|integrity| integrity.name());
    opener.add(bags).map(|()| opener.finish())
}

/// Whether the password decrypts one of the first two things that are encrypted. One of them may
/// be what is damaged.
fn decrypts(bags: &[Bag], password: &Password) -> bool {
    let locked = bags.iter().filter_map(|bag| match bag {
        Bag::LockedKey(locked, _) | Bag::LockedPart(locked) => Some(locked),
        _ => None,
    });
    locked
        .take(2)
        .any(|locked| open(locked, password).is_some())
}

/// Decrypts a key or a part, and tells it from the noise that a wrong password gives: either is
/// a SEQUENCE that is well formed throughout.
fn open(locked: &Locked, password: &Password) -> Option<Buffer> {
    let plain = locked.open(password).ok()?;
    let (der, rest) = asn1::to_der(&plain, WHAT).ok()?;
    (Reader::whole_sequence(&der, WHAT).is_ok() && check_end(rest).is_ok()).then_some(der)
}

/// Decrypts bags into a store.
struct Opener<'a> {
    store: KeyStore,
    /// The keys' password if there is one, and the store's.
    passwords: Vec<Password<'a>>,
    budget: Budget,
    options: &'a LoadOptions<'a>,
    /// The number and the label of each key.
    keys: Vec<(usize, Label)>,
    certificates: Vec<(Certificate, Label)>,
}

impl Opener<'_> {
    fn add(&mut self, bags: Vec<Bag>) -> Result<()> {
        for bag in bags {
            match bag {
                Bag::Key(der, label) => self.add_key(Ok(der), label),
                Bag::LockedKey(locked, label) => {
                    let der = self.unlock(&locked, self.passwords.iter());
                    self.store.encrypted = true;
                    self.add_key(der.and_then(|der| key_info(&der)), label);
                }
                Bag::LockedPart(locked) => {
                    let der = self.unlock(&locked, self.passwords.iter().rev())?;
                    let (mut inner, had) = (Vec::new(), self.store.entries);
                    bags::list(&der, 1, &mut self.budget, &mut inner)?;
                    self.add(inner)?;
                    self.store.encrypted |= self.store.entries > had;
                }
                Bag::Certificate(der, label) => {
                    self.certificates
                        .push((Certificate::from_der(&der)?, label));
                }
                Bag::Other(bag) => self.store.other_bags.push(bag),
                Bag::Secret(locked, label) => {
                    let what = "symmetric keys and other secrets in a key store";
                    self.store
                        .push(Err(Error::Unsupported { what }), label.name, false);
                    if let Some(Ok(der)) =
                        locked.map(|own| self.unlock(&own, self.passwords.iter()))
                    {
                        self.store.keep(&der, true);
                    }
                }
            }
        }
        Ok(())
    }

    fn add_key(&mut self, der: Result<Buffer>, label: Label) {
        let number = self.store.entries + 1;
        self.store.push_pkcs8(der, label.name.clone(), self.options);
        self.keys.push((number, label));
    }

    /// Pairs the certificates with their keys, which may come before or after them.
    fn finish(mut self) -> KeyStore {
        for (certificate, label) in self.certificates {
            let mut is_paired = false;
            for (number, _) in self.keys.iter().filter(|key| key.1.pairs_with(&label)) {
                self.store.pair(*number, &certificate);
                is_paired = true;
            }
            if label.trust.is_some() || label.name.is_some() && !is_paired {
                self.store.aliases.push(Alias {
                    certificate: certificate.clone(),
                    name: label.name,
                    trust: label.trust,
                });
            }
            self.store.add_certificate(certificate);
        }
        self.store
    }

    fn unlock<'p>(
        &self,
        locked: &Locked,
        mut passwords: impl Iterator<Item = &'p Password<'p>>,
    ) -> Result<Buffer> {
        passwords
            .find_map(|password| open(locked, password))
            .ok_or_else(|| {
                match self.store.integrity.is_some() || self.options.key_password.is_some() {
                    true => wrong_key_password(self.options),
                    false => wrong_password(self.options),
                }
            })
    }
}
