//! The mathematics of an XML signature, and the certificate that it means.

use alloc::vec::Vec;

use super::canonical::Method;
use super::names::{self, ds};
use super::reference::Digest;
use super::signature::{Signature, Sources, properties};
use super::tree::Node;
use crate::asn1::write;
use crate::base::limits::MAX_PATH_LEN;
use crate::path::{Code, Finding};
use crate::x509::algorithm::{self, SignatureAlgorithm};
use crate::x509::proof::{Checked, Proof};
use crate::{Bytes, Certificate, Error, Hash, LoadOptions, Result};

pub(super) struct XmlProof {
    algorithm: SignatureAlgorithm,
    /// That of the canonical `SignedInfo`.
    digest: Bytes,
    value: Vec<u8>,
    /// The digests in `SigningCertificate`, which may list the issuers too.
    bound: Vec<Digest>,
    /// The certificates in `KeyInfo`, which nothing need sign.
    pub offered: Vec<Vec<u8>>,
    /// The weakest among the references.
    pub hash: Option<Hash>,
    /// Whether no reference's digest was found to differ.
    pub intact: bool,
}

impl XmlProof {
    pub fn read(signature: &Signature<'_>, sources: &Sources<'_>) -> Result<Self, Finding> {
        let method = signature.info.required(ds("SignatureMethod"))?;
        let algorithm = names::signature(method.required_attribute("Algorithm")?)?;
        let method = Method::read(signature.info.required(ds("CanonicalizationMethod"))?)?;
        let digest = (algorithm.hash()).digest(&sources.element(signature.info, &method)?);

        let own = || properties(signature.signed, "SignedSignatureProperties");
        let lists = properties(own(), "SigningCertificateV2")
            .chain(properties(own(), "SigningCertificate"));
        let bound = properties(properties(lists, "Cert"), "CertDigest");
        let data = signature.key_info.into_iter();
        let data = data.flat_map(|info| info.all(ds("X509Data")));
        let offered = data.flat_map(|data| data.all(ds("X509Certificate")));
        Ok(Self {
            algorithm,
            digest: digest.map_err(|error| Finding::unusable(&error))?,
            value: signature.value.base64()?,
            bound: few(bound, Digest::read)?,
            offered: few(offered, Node::base64)?,
            hash: None,
            intact: true,
        })
    }

    pub fn binds_certificate(&self) -> bool {
        !self.bound.is_empty()
    }

    pub fn note_hash(&mut self, hash: Hash) {
        if self.hash.is_none() || hash == Hash::Sha1 {
            self.hash = Some(hash);
        }
    }

    fn binds(&self, certificate: &Certificate) -> bool {
        (self.bound.iter()).any(|digest| digest.is_of(certificate.as_der()))
    }

    fn verify(&self, certificate: &Certificate, options: &LoadOptions) -> Result<()> {
        let key = certificate.any_key(options)?;
        if self.algorithm.method() != algorithm::Method::Ecdsa {
            return self.algorithm.verify_raw(key, &self.digest, &self.value);
        }
        // EU DSS makes both halves as wide as the longer number, and not as the curve's order.
        if self.value.is_empty() || !self.value.len().is_multiple_of(2) {
            return Err(Error::InvalidSignature);
        }
        let (r, s) = self.value.split_at(self.value.len() / 2);
        let der = write::sequence(&[&write::unsigned(r), &write::unsigned(s)]);
        self.algorithm.verify(key, &self.digest, &der)
    }

    /// Of a whole path in `KeyInfo` or in `SigningCertificate`, keeps the signer's alone.
    pub fn narrow(&mut self) {
        let read = |der: &Vec<u8>| Certificate::from_der(der).ok();
        let offered: Vec<_> = self.offered.iter().filter_map(read).collect();
        let issues = |one: &Certificate| {
            (offered.iter()).any(|other| other != one && other.issuer() == one.subject())
        };
        let leaves = offered.iter().filter(|each| !issues(each));
        let leaves: Vec<_> = leaves.collect();
        for issuer in offered.iter().filter(|each| issues(each)) {
            // If no leaf is bound, the signer is a CA, and what it issued only came along.
            if leaves.iter().any(|leaf| self.binds(leaf)) {
                self.bound.retain(|digest| !digest.is_of(issuer.as_der()));
            }
        }
        self.offered = leaves.iter().map(|leaf| leaf.as_der().to_vec()).collect();
    }
}

/// Reads a list of certificates, each of which may cost a check of the signature.
fn few<'a, T>(
    list: impl Iterator<Item = Node<'a>>,
    read: impl Fn(Node<'a>) -> Result<T, Finding>,
) -> Result<Vec<T>, Finding> {
    let list: Vec<_> = list.take(2 * MAX_PATH_LEN + 1).collect();
    if list.len() > 2 * MAX_PATH_LEN {
        return Err(Finding::new(Code::OverBudget).with("on the certificates of one signer"));
    }
    list.into_iter().map(read).collect()
}

impl Proof for XmlProof {
    fn number(&self) -> Option<&[u8]> {
        None
    }

    fn names(&self, certificate: &Certificate) -> bool {
        self.offered.iter().any(|der| der == certificate.as_der()) || self.binds(certificate)
    }

    fn check(&self, certificate: &Certificate, options: &LoadOptions) -> Checked {
        Checked::by(|checked| {
            (checked.hash, checked.signature_hash) = (self.hash, Some(self.algorithm.hash()));
            checked.require(self.intact, "what it covers was changed")?;
            self.verify(certificate, options)?;
            let is_bound = !self.binds_certificate() || self.binds(certificate);
            checked.require(is_bound, "its signed properties name another certificate")
        })
    }
}
