//! What certificates, requests, revocation lists and OCSP answers share: a signed part, an
//! algorithm and a signature.

use alloc::boxed::Box;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::ops::Range;

use once_cell::race::OnceBox;

use super::{AnyKey, SignatureAlgorithm};
use crate::asn1::{AnyOid, Reader};
use crate::{Bytes, Error, Hash, Result, VerifyingKey};

/// `SEQUENCE { tbs, AlgorithmIdentifier, BIT STRING, ... }`
pub(crate) struct Signed {
    der: Vec<u8>,
    tbs: Range<usize>,
    algorithm: Range<usize>,
    oid: Range<usize>,
    signature: Range<usize>,
    /// Kept, so that trying several issuers costs one pass over a long list.
    digest: OnceBox<Bytes>,
    /// The first digest of the whole that was asked for. Document after document names a CA by it.
    fingerprint: OnceBox<(Hash, Bytes)>,
}

/// Where `part`, which was cut from `whole`, lies in it.
pub(super) fn span(whole: &[u8], part: &[u8]) -> Range<usize> {
    let start = part.as_ptr().addr() - whole.as_ptr().addr();
    start..start + part.len()
}

/// The identifier in an AlgorithmIdentifier.
pub(super) fn algorithm_oid<'a>(der: &'a [u8], what: &'static str) -> Result<AnyOid<'a>> {
    let mut fields = Reader::whole_sequence(der, what)?;
    let oid = fields.any_oid()?;
    if !fields.is_empty() {
        fields.element()?;
    }
    fields.finish().map(|()| oid)
}

impl Signed {
    /// Reads a structure that may have more fields after its signature.
    pub fn parse(der: &[u8], what: &'static str) -> Result<Self> {
        let mut fields = Reader::whole_sequence(der, what)?;
        let (tbs, algorithm) = (fields.element()?, fields.element()?);
        Ok(Self {
            signature: span(der, fields.bit_string()?),
            tbs: span(der, tbs),
            algorithm: span(der, algorithm),
            oid: span(der, algorithm_oid(algorithm, what)?.as_bytes()),
            der: der.to_vec(),
            digest: OnceBox::new(),
            fingerprint: OnceBox::new(),
        })
    }

    /// Gives `fields` the structure. A fault in either gets its position, after `start` bytes.
    pub(super) fn read<T>(
        (der, start): (&[u8], usize),
        what: &'static str,
        fields: impl FnOnce(Self) -> Result<T>,
    ) -> Result<T> {
        let within = |part| move |error: Error| error.within(part, start as u64);
        let signed = Self::parse(der, what).map_err(within(der.as_ptr_range()))?;
        let copy = signed.der.as_ptr_range();
        fields(signed).map_err(within(copy))
    }

    /// As [`read`](Self::read), for a whole input that ends with its signature.
    pub(super) fn read_exact<T>(
        der: &[u8],
        what: &'static str,
        fields: fn(Self) -> Result<T>,
    ) -> Result<T> {
        Self::read((der, 0), what, |signed| {
            Reader::new(signed.trailer(), what).finish()?;
            fields(signed)
        })
    }

    pub fn der(&self) -> &[u8] {
        &self.der
    }

    /// The digest of the whole, unless one by another hash was asked for first.
    pub fn fingerprint(&self, hash: Hash) -> Option<&Bytes> {
        let first = || {
            hash.digest(&self.der)
                .map(|digest| Box::new((hash, digest)))
        };
        let (own, digest) = self.fingerprint.get_or_try_init(first).ok()?;
        (*own == hash).then_some(digest)
    }

    /// The element that is signed.
    pub fn tbs(&self) -> &[u8] {
        &self.der[self.tbs.clone()]
    }

    /// The fields after the signature.
    pub fn trailer(&self) -> &[u8] {
        &self.der[self.signature.end..]
    }

    pub(super) fn algorithm_der(&self) -> &[u8] {
        &self.der[self.algorithm.clone()]
    }

    pub(super) fn algorithm_oid(&self) -> AnyOid<'_> {
        AnyOid::new(&self.der[self.oid.clone()]).expect("it was checked when it was read")
    }

    pub fn algorithm(&self) -> Result<SignatureAlgorithm> {
        self.algorithm_oid().known_as("signature algorithm")?;
        SignatureAlgorithm::of(&Reader::new(self.algorithm_der(), "algorithm").algorithm()?)
    }

    /// A name such as `ecdsa-with-sha256`, or else a dotted identifier.
    pub fn algorithm_name(&self) -> String {
        (self.algorithm()).map_or_else(
            |_| self.algorithm_oid().to_string(),
            SignatureAlgorithm::name,
        )
    }

    pub fn verify(&self, key: &VerifyingKey) -> Result<()> {
        self.verify_by(&AnyKey::from(key.clone()))
    }

    pub fn verify_by(&self, key: &AnyKey) -> Result<()> {
        let algorithm = self.algorithm()?;
        let digest =
            (self.digest).get_or_try_init(|| algorithm.hash().digest(self.tbs()).map(Box::new))?;
        algorithm.verify(key, digest, &self.der[self.signature.clone()])
    }

    pub(super) fn to_pem(&self, label: &str) -> String {
        crate::text::pem::write_public(label, &self.der)
    }
}
