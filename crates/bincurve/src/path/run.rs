//! The state of one validation: what it has gathered, what it has checked, and its budget.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::online::Fetched;
use super::pool::{Nonce, Origin, Pool};
use super::{Code, Finding, Network, OcspResponse, SKEW, Trust};
use crate::x509::{AnyKey, Crl, Signed};
use crate::{Bytes, Certificate, Error, Hash, Result, Time, limits};

/// A signature costs as much of the budget as looking at this many candidates.
pub(crate) const SIGNATURE: usize = 100;

/// How often a signer may have each of the caller's CRLs looked at, beside its share of the budget.
const LOOKS_PER_LIST: usize = 32;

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

/// By when something is known to have existed: the present, unless archive time-stamps show more.
#[derive(Clone, Copy)]
pub(crate) struct Existence {
    pub time: Time,
    /// The same, by time-stamps whose servers' revocation was checked too.
    pub checked_time: Time,
}

impl Existence {
    pub fn at(time: Time) -> Self {
        Self {
            time,
            checked_time: time,
        }
    }

    pub fn min(self, other: Self) -> Self {
        Self {
            time: self.time.min(other.time),
            checked_time: self.checked_time.min(other.checked_time),
        }
    }
}

pub(crate) struct Run<'a, 'n> {
    pub trust: &'a Trust,
    /// The time that is taken as the present.
    pub now: Time,
    /// What the caller's clock says, which `now` need not.
    pub clock: Time,
    /// Whether the evidence is to be kept, and so must count when it is no longer current.
    pub lasting: bool,
    pub network: Option<&'a mut Network<'n>>,
    pub fetched: Fetched,
    /// What the message holds, and what was fetched.
    pub local: Pool,
    /// The keys that sign CRLs whose paths are being judged, the innermost last.
    pub(super) listers: Vec<Certificate>,
    /// Of the revocation data that archive time-stamps cover, by address.
    existence: BTreeMap<usize, (Item, Existence)>,
    /// `None` once it has run out.
    budget: Option<usize>,
    checked: BTreeMap<(usize, usize), ([Item; 2], Result<()>)>,
    digests: BTreeMap<(usize, &'static str), (Item, Vec<Bytes>)>,
}

impl<'a, 'n> Run<'a, 'n> {
    pub fn new(trust: &'a Trust, now: Time, mut network: Option<&'a mut Network<'n>>) -> Self {
        let salt = network.as_mut().and_then(|network| network.nonce().ok());
        Self {
            trust,
            now,
            clock: now,
            lasting: false,
            network,
            fetched: Fetched::new(salt.unwrap_or_default()),
            local: Pool::default(),
            listers: Vec::new(),
            existence: BTreeMap::new(),
            budget: Some(Self::share(trust, limits::MAX_SIGNATURE_CHECKS)),
            checked: BTreeMap::new(),
            digests: BTreeMap::new(),
        }
    }

    fn share(trust: &Trust, signatures: usize) -> usize {
        signatures * SIGNATURE + LOOKS_PER_LIST * trust.pool.crls().len()
    }

    /// Adds one signer's share to the budget.
    pub fn admit_signer(&mut self) {
        let share = Self::share(self.trust, limits::MAX_SIGNATURE_CHECKS_PER_SIGNER);
        self.budget = self.budget.map(|left| left.saturating_add(share));
    }

    /// Nothing counts that is dated after this.
    pub fn horizon(&self) -> Time {
        self.now.max(self.clock).plus_seconds(SKEW)
    }

    /// Whether revocation data is fetched.
    pub(super) fn is_online(&self) -> bool {
        self.network.is_some() && self.trust.revocation
    }

    /// Notes that the document's revocation data which `covers` accepts existed by then.
    pub fn prove(&mut self, covers: &dyn Fn(&[u8]) -> bool, existence: Existence) {
        let crls = self.local.crls().iter().cloned().map(Item::Crl);
        let items: Vec<_> = crls
            .chain(self.local.responses().cloned().map(Item::Ocsp))
            .collect();
        for item in items {
            if self.spend(1 + (item.signed().der().len() >> 20)) && covers(item.signed().der()) {
                let earliest = self.existence(&item).min(existence);
                self.existence.insert(item.address(), (item, earliest));
            }
        }
    }

    pub(super) fn existence(&self, item: &Item) -> Existence {
        (self.existence.get(&item.address())).map_or(Existence::at(self.now), |known| known.1)
    }

    /// Whether the work may be done.
    pub fn spend(&mut self, cost: usize) -> bool {
        self.budget = self.budget.and_then(|left| left.checked_sub(cost));
        self.budget.is_some()
    }

    /// Whether a signature by the key of `signer` may be checked. A large key costs more.
    pub fn spend_on_key(&mut self, signer: &Certificate) -> bool {
        let options = self.trust.options();
        self.spend(SIGNATURE)
            && self.spend(SIGNATURE * signer.any_key(&options).map_or(0, |key| key.cost() - 1))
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

    pub fn add_ocsp(&mut self, response: &OcspResponse, nonce: Nonce, origin: Origin) {
        for certificate in response.certificates() {
            self.add_certificate(certificate);
        }
        self.local.add_ocsp(response, nonce, origin);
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
        if !self.spend_on_key(signer) {
            let (what, limit) = ("the number of signatures", limits::MAX_SIGNATURE_CHECKS);
            return Error::check_limit(what, limit as u64, u64::MAX);
        }
        let key = signer.any_key(&self.trust.options());
        let result = match key.and_then(|key| self.verify(&pair[0], signer, key)) {
            // A CA may have keys of several kinds under one name.
            Err(Error::WrongKind { .. }) => Err(Error::InvalidSignature),
            result => result,
        };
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
            let kept = item.signed().fingerprint(hash).cloned();
            digests.extend(kept.or_else(|| hash.digest(der).ok()));
        }
        // Signers disagree on whether the digest of an OCSP response covers its wrapper.
        if matches!(item, Item::Ocsp(_)) && digests.len() == 1 && *digests[0] != *expected {
            digests.extend(hash.digest(&super::ocsp::wrap(der)));
        }
        digests.iter().any(|digest| **digest == *expected)
    }
}
