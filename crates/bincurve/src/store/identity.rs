//! Choosing the key and the certificate that a document is signed or encrypted under.

use alloc::vec::Vec;

use super::{KeyStore, StoredKey};
use crate::{Certificate, Error, Purpose, Result, Time};

type Pair<'a> = (&'a StoredKey, &'a Certificate);

/// When a certificate starts, which orders renewals.
pub(super) fn start(certificate: &Certificate) -> Option<Time> {
    certificate.validity().ok().map(|dates| *dates.start())
}

impl KeyStore {
    /// The key, and the certificate in whose name it acts for `purpose`.
    ///
    /// The certificate is one of `given` or, if those are only issuers, one of the store's. Of
    /// several it is the one that is in date at `now`, and of one holder's renewals the last.
    ///
    /// It never guesses. The errors are [`Error::OwnCertificateRequired`] with no certificate,
    /// [`Error::ForeignCertificate`] if someone else's is given, [`Error::UnfitCertificate`] with
    /// one for another use, and [`Error::EntryRequired`] if several keys or names would do.
    pub fn identity<'a>(
        &'a self,
        given: &'a [Certificate],
        purpose: Purpose,
        now: Time,
    ) -> Result<(&'a StoredKey, &'a Certificate)> {
        if self.keys.is_empty() {
            self.select(None, given, purpose)?;
        }
        self.check_given(given)?;
        let mut pairs = self.pairs(given);
        if pairs.is_empty() {
            pairs = self.pairs(&self.certificates);
            // A certificate that the file gives to one entry is no other's, whatever its key.
            let is_own = |(key, each): &Pair| key.certificate.as_ref() == Some(each);
            let own: Vec<_> = pairs.iter().copied().filter(is_own).collect();
            pairs.retain(|pair| {
                let is_renewal = |own: &Certificate| own.subject() == pair.1.subject();
                let is_free = !own.iter().any(|(_, taken)| *taken == pair.1);
                is_own(pair) || is_free && pair.0.certificate.as_ref().is_none_or(is_renewal)
            });
        }
        if pairs.is_empty() {
            return Err(Error::OwnCertificateRequired);
        }
        pairs.retain(|(_, certificate)| purpose.is_allowed_by(certificate));
        let is_current = |(_, each): &Pair| each.validity().is_ok_and(|dates| dates.contains(&now));
        if pairs.iter().any(is_current) {
            pairs.retain(is_current);
        }
        let last = pairs.iter().rev().max_by_key(|(_, each)| start(each));
        let &(key, certificate) = last.ok_or(unfit(purpose))?;
        let is_same =
            |(_, other): &Pair| key.is_in(other) && other.subject() == certificate.subject();
        (pairs.iter().all(is_same))
            .then_some((key, certificate))
            .ok_or(Error::EntryRequired)
    }

    /// Refuses certificates of which none is for a key of the store, unless they are issuers of
    /// the store's own.
    pub(super) fn check_given(&self, given: &[Certificate]) -> Result<()> {
        if given.is_empty() || !self.pairs(given).is_empty() {
            return Ok(());
        }
        let own = self.pairs(&self.certificates);
        let issues = |issuer: &Certificate| {
            let mut held = self.certificates.iter();
            issuer.is_ca() && held.any(|each| each.issuer() == issuer.subject())
        };
        (!own.is_empty()
            && given.iter().any(issues)
            && Certificate::leaf(given).map_or(true, Certificate::is_ca))
        .then_some(())
        .ok_or(Error::ForeignCertificate)
    }

    fn pairs<'a>(&'a self, certificates: &'a [Certificate]) -> Vec<Pair<'a>> {
        let of_key = |key: &'a StoredKey| {
            let public = key.key.verifying_key();
            let own = certificates
                .iter()
                .filter(move |each| each.has_key(&public));
            own.map(move |each| (key, each))
        };
        self.keys.iter().flat_map(of_key).collect()
    }
}

fn unfit(purpose: Purpose) -> Error {
    let reason = match purpose {
        Purpose::KeyAgreement => {
            "the key's certificate does not allow key agreement; give the one for encryption, \
             which the provider issues beside the one for signing"
        }
        _ => {
            "the key's certificate does not allow signing; give the one for signing, which the \
             provider issues beside the one for key agreement (encryption)"
        }
    };
    Error::UnfitCertificate { reason }
}
