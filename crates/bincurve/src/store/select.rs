//! Choosing one of a store's keys.

use alloc::string::String;
use alloc::vec::Vec;

use super::{KeyStore, SkippedKey, StoredKey};
use crate::text::hex;
use crate::{Certificate, Error, KeyFormat, Purpose, Result};

/// The fewest hex digits of a key identifier that pick a key.
const MIN_DIGITS: usize = 8;

impl Purpose {
    pub(super) fn is_allowed_by(self, certificate: &Certificate) -> bool {
        match self {
            Self::Any => true,
            Self::Sign => certificate.may_sign(),
            Self::KeyAgreement => certificate.may_agree(),
        }
    }
}

impl SkippedKey {
    /// Whether it is a sound key of another kind, and not one that is locked or broken.
    fn is_foreign(&self) -> bool {
        matches!(
            self.reason,
            Error::Unsupported { .. }
                | Error::UnknownOid { .. }
                | Error::UnusableCurve { .. }
                | Error::CurveNotBuilt { .. }
                | Error::CurveMismatch { .. }
        )
    }
}

impl StoredKey {
    pub(super) fn is_in(&self, certificate: &Certificate) -> bool {
        certificate.has_key(&self.key.verifying_key())
    }

    /// The certificate for this key that was issued last.
    pub(super) fn newest_in<'a>(&self, certificates: &'a [Certificate]) -> Option<&'a Certificate> {
        let own = certificates.iter().rev().filter(|each| self.is_in(each));
        own.max_by_key(|each| super::identity::start(each))
    }

    fn certificate_in<'a>(
        &self,
        certificates: &'a [Certificate],
        purpose: Purpose,
    ) -> Option<&'a Certificate> {
        let public = self.key.verifying_key();
        (certificates.iter()).find(|found| purpose.is_allowed_by(found) && found.has_key(&public))
    }
}

impl KeyStore {
    /// The key that `entry` names, by its number; failing that, by its name, or by eight or more
    /// hex digits from the start of its [identifier](StoredKey::identifier).
    ///
    /// Among several keys, it is the one that has a certificate for `purpose`: one of
    /// `certificates` or, failing that, one of the store's own. If that does not settle it, the
    /// error is [`Error::EntryRequired`], or [`Error::ForeignCertificate`] if `certificates` are someone
    /// else's. But a PKCS#8 file that hides a second key gives its first.
    pub fn select(
        &self,
        entry: Option<&str>,
        certificates: &[Certificate],
        purpose: Purpose,
    ) -> Result<&StoredKey> {
        let named = entry.map(|entry| self.named(entry)).transpose()?;
        let is_named = |entry: usize| named.as_ref().is_none_or(|named| named.contains(&entry));
        let keys: Vec<_> = self.keys.iter().filter(|key| is_named(key.entry)).collect();
        if keys.is_empty() {
            let skipped = self.skipped.iter().find(|key| is_named(key.entry));
            let (expected, found) = ("a private key", "a key store that holds none");
            return Err(skipped.map_or(Error::WrongKind { expected, found }, |key| {
                key.reason.clone()
            }));
        }
        let certified = |certificates: &[Certificate]| -> Vec<_> {
            let has_one = |key: &&StoredKey| key.certificate_in(certificates, purpose).is_some();
            keys.iter().copied().filter(has_one).collect()
        };
        let mut chosen = certified(certificates);
        if chosen.is_empty() {
            chosen = certified(&self.certificates);
        }
        if chosen.is_empty() {
            chosen = keys;
        }
        let (first, is_pkcs8) = (chosen[0], self.format == Some(KeyFormat::Pkcs8));
        let public = first.key.verifying_key();
        let yields = |key: &&StoredKey| is_pkcs8 && key.hidden || key.key.verifying_key() == public;
        if chosen.iter().all(yields) {
            return Ok(first);
        }
        self.check_given(certificates)?;
        Err(Error::EntryRequired)
    }

    /// The certificate that allows `key` this purpose: from `certificates`, or else its entry's
    /// own, or else another of the store's.
    pub fn certificate_of<'a>(
        &'a self,
        key: &StoredKey,
        certificates: &'a [Certificate],
        purpose: Purpose,
    ) -> Option<&'a Certificate> {
        let own = (self.certificates.iter()).find(|each| Some(*each) == key.certificate.as_ref());
        (key.certificate_in(certificates, purpose))
            .or(own.filter(|own| purpose.is_allowed_by(own)))
            .or_else(|| key.certificate_in(&self.certificates, purpose))
    }

    /// The numbers of the entries that `text` names. There is at least one.
    fn named(&self, text: &str) -> Result<Vec<usize>> {
        if let Ok(number) = text.parse()
            && (1..=self.entries).contains(&number)
        {
            return Ok([number].into());
        }
        let by_name = |same: &dyn Fn(&str) -> bool| -> Vec<usize> {
            let usable = self.keys.iter().map(|key| (key.entry, key.name()));
            let all = usable.chain(self.skipped.iter().map(|key| (key.entry, key.name())));
            all.filter(|(_, name)| name.is_some_and(same))
                .map(|(entry, _)| entry)
                .collect()
        };
        // Java puts an alias in lower case.
        let (mut found, lower) = (by_name(&|name| name == text), text.to_lowercase());
        if found.is_empty() {
            found = by_name(&|name| name.to_lowercase() == lower);
        }
        let digits: String = lower.chars().filter(|c| !matches!(c, ':' | ' ')).collect();
        if found.is_empty() && digits.len() >= MIN_DIGITS {
            for key in &self.keys {
                if hex::encode(&key.identifier()?).starts_with(digits.as_bytes()) {
                    found.push(key.entry);
                }
            }
        }
        (!found.is_empty())
            .then_some(found)
            .ok_or(Error::UnknownEntry)
    }

    /// Keeps only what `entry` names, and fails if a key that is kept is locked or broken.
    pub(crate) fn narrowed(mut self, entry: Option<&str>) -> Result<Self> {
        if let Some(entry) = entry {
            // A locked key has no identifier yet, and may hide another.
            let locked = self.faults().next().map(|key| key.reason.clone());
            let named = self
                .named(entry)
                .map_err(|unknown| locked.unwrap_or(unknown))?;
            let (kept, others): (Vec<_>, Vec<_>) =
                (self.keys.into_iter()).partition(|key| named.contains(&key.entry));
            // Another entry's certificate for the same key would sign in that entry's name.
            let is_of = |keys: &[StoredKey], each: &Certificate| {
                (keys.iter()).any(|key| key.certificate.as_ref() == Some(each))
            };
            self.certificates.retain(|each| {
                is_of(&kept, each)
                    || !is_of(&others, each)
                    || !kept.iter().any(|key| key.is_in(each))
            });
            self.keys = kept;
            self.skipped.retain(|key| named.contains(&key.entry));
        }
        // A PKCS#8 file gives its first key, whatever its attributes hold.
        let is_spared = |key: &SkippedKey| {
            key.hidden && entry.is_none() && self.format == Some(KeyFormat::Pkcs8)
        };
        let fault = self.faults().find(|key| !is_spared(key));
        (fault.map(|key| key.reason.clone())).map_or(Ok(self), Err)
    }

    /// The keys that are locked or broken.
    pub(crate) fn faults(&self) -> impl Iterator<Item = &SkippedKey> {
        self.skipped.iter().filter(|key| !key.is_foreign())
    }
}
