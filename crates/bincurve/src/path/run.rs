//! The state of one validation: what it has gathered, what it has checked, and its budget.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::online::Fetched;
use super::pool::{Nonce, Pool};
use super::{Code, Finding, Network, OcspResponse, Trust};
use crate::x509::{AnyKey, Crl, Signed};
use crate::{Bytes, Certificate, Error, Hash, Result, Time, limits};

/// A signature costs as much of the budget as looking at this many candidates.
pub(crate) const SIGNATURE: usize = 100;

/// Something that a CA or a responder signed.
#[derive(Clone)]
pub(crate) enum Item {
    Certificate(Certificate),
    Crl(Crl),
    Ocsp(OcspResponse),
}

impl Item {
    pub fn signed(&self) -> &Signed {
        match self {
            Self::Certificate(certificate) => certificate.signed(),
            Self::Crl(crl) => crl.signed(),
            Self::Ocsp(response) => &response.fields().signed,
        }
    }

    /// The same for every clone. A map that it keys must hold the item, or another could take it.
    fn address(&self) -> usize {
        self.signed().der().as_ptr().addr()
    }
}

pub(crate) struct Run<'a, 'n> {
    pub trust: &'a Trust,
    pub now: Time,
    pub network: Option<&'a mut Network<'n>>,
    pub fetched: Fetched,
    /// What the message holds, and what was fetched.
    pub local: Pool,
    /// `None` once it has run out.
    budget: Option<usize>,
    checked: BTreeMap<(usize, usize), ([Item; 2], Result<()>)>,
    digests: BTreeMap<(usize, &'static str), (Item, Vec<Bytes>)>,
}

impl<'a, 'n> Run<'a, 'n> {
    pub fn new(trust: &'a Trust, now: Time, network: Option<&'a mut Network<'n>>) -> Self {
        Self {
            trust,
            now,
            network,
            fetched: Fetched::default(),
            local: Pool::default(),
            budget: Some(limits::MAX_SIGNATURE_CHECKS * SIGNATURE),
            checked: BTreeMap::new(),
            digests: BTreeMap::new(),
        }
    }

    /// Adds one signer's share to the budget.
    pub fn admit_signer(&mut self) {
        let share = limits::MAX_SIGNATURE_CHECKS_PER_SIGNER * SIGNATURE;
        self.budget = self.budget.map(|left| left + share);
    }

    /// Whether the work may be done.
    pub fn spend(&mut self, cost: usize) -> bool {
        self.budget = self.budget.and_then(|left| left.checked_sub(cost));
        self.budget.is_some()
    }

    /// Work that was left undone may have hidden a revocation, so no verdict may ignore this.
    pub fn overrun(&self) -> Option<Finding> {
        (self.budget.is_none()).then(|| Finding::new(Code::OverBudget))
    }

    /// What `find` gives in the anchors, the caller's data and our own, in that order.
    pub fn find<T: Clone>(&mut self, find: impl Fn(&Pool) -> &[T]) -> Vec<T> {
        let count = (self.pools().iter().map(|pool| find(pool).len())).sum();
        match self.spend(count) {
            true => self.pools().map(find).concat(),
            false => Vec::new(),
        }
    }

    fn pools(&self) -> [&Pool; 3] {
        [&self.trust.anchors, &self.trust.pool, &self.local]
    }

    /// Makes a certificate a candidate for paths, and returns the one copy that is worked on.
    pub fn add_certificate(&mut self, certificate: &Certificate) -> Certificate {
        if let Some(known) = self.pools().iter().find_map(|pool| pool.get(certificate)) {
            return known.clone();
        }
        let kept = self.trust.links.get(certificate);
        let certificate = kept.map_or_else(|| certificate.clone(), |(kept, _)| kept);
        self.local.add_certificate(certificate.clone());
        certificate
    }

    pub fn add_ocsp(&mut self, response: &OcspResponse, nonce: Nonce) {
        for certificate in response.certificates() {
            self.add_certificate(certificate);
        }
        self.local.add_ocsp(response, nonce);
    }

    pub fn is_anchor(&self, certificate: &Certificate) -> bool {
        self.trust.anchors.get(certificate).is_some()
    }

    /// Checks, once, that the key of `signer` signed `item`.
    pub fn check(&mut self, item: Item, signer: &Certificate) -> Result<()> {
        let pair = [item, Item::Certificate(signer.clone())];
        let addresses = (pair[0].address(), pair[1].address());
        if let Some((_, result)) = self.checked.get(&addresses) {
            return result.clone();
        }
        if !self.spend(SIGNATURE) {
            let (what, limit) = ("the number of signatures", limits::MAX_SIGNATURE_CHECKS);
            return Error::check_limit(what, limit as u64, u64::MAX);
        }
        let key = signer.any_key(&self.trust.options());
        let result = key.and_then(|key| self.verify(&pair[0], signer, key));
        self.checked.insert(addresses, (pair, result.clone()));
        result
    }

    fn verify(&self, item: &Item, signer: &Certificate, key: &AnyKey) -> Result<()> {
        let (Item::Certificate(certificate), links) = (item, &self.trust.links) else {
            return item.signed().verify_by(key);
        };
        if (links.get(certificate)).is_some_and(|(_, issuer)| issuer == *signer) {
            return Ok(());
        }
        certificate.signed().verify_by(key)?;
        // A stranger's own CAs must not fill the room.
        if self.is_anchor(signer) || links.get(signer).is_some() {
            links.keep(certificate, signer);
        }
        Ok(())
    }

    /// Whether `expected` is the digest of `item`. Each item is hashed once for each hash.
    pub fn has_digest(&mut self, item: Item, hash: Hash, expected: &[u8]) -> bool {
        let entry = self.digests.entry((item.address(), hash.name()));
        let (item, digests) = entry.or_insert_with(|| (item, Vec::new()));
        let der = item.signed().der();
        if digests.is_empty() {
            digests.extend(hash.digest(der));
        }
        // Signers disagree on whether the digest of an OCSP response covers its wrapper.
        if matches!(item, Item::Ocsp(_)) && digests.len() == 1 && *digests[0] != *expected {
            digests.extend(hash.digest(&super::ocsp::wrap(der)));
        }
        digests.iter().any(|digest| **digest == *expected)
    }
}
