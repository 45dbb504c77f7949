//! Checking a signer's signature (RFC 5652, sections 5.4 to 5.6 and 11.4).

use alloc::collections::btree_map::{BTreeMap, Entry};
use alloc::string::String;
use alloc::vec::Vec;

use super::content::{Content, Text};
use super::identifier::Index;
use super::signer_info::WHAT;
use super::{SignedData, SignerInfo, oids, stripped};
use crate::asn1::{self, OCTET_STRING, SET};
use crate::x509::algorithm::{SignatureAlgorithm, digest_hash};
use crate::{Bytes, Certificate, Error, Hash, LoadOptions, Result, Time};

/// The verdict on one signer.
#[derive(Clone, Debug)]
pub struct Signer {
    result: Result<()>,
    fault: Option<&'static str>,
    certificate: Option<Certificate>,
    hash: Option<Hash>,
    signature_hash: Option<Hash>,
    as_text: bool,
    signing_time: Option<Time>,
    pub(super) not_checked: Vec<String>,
}

impl Signer {
    pub(super) fn failed(error: Error) -> Self {
        Self {
            result: Err(error),
            fault: None,
            certificate: None,
            hash: None,
            signature_hash: None,
            as_text: false,
            signing_time: None,
            not_checked: Vec::new(),
        }
    }

    /// `Ok` if the key of [`certificate`](Self::certificate) signed the content, and
    /// [`Error::InvalidSignature`] if it did not. After any other error that is not known.
    pub fn result(&self) -> Result<()> {
        self.result.clone()
    }

    /// Which check gave [`Error::InvalidSignature`], in words.
    pub fn fault(&self) -> Option<&'static str> {
        self.fault
    }

    /// The signer's certificate, if it was found.
    pub fn certificate(&self) -> Option<&Certificate> {
        self.certificate.as_ref()
    }

    /// The hash of the content, if it is a known one.
    pub fn hash(&self) -> Option<Hash> {
        self.hash
    }

    /// The hash under the signature itself. A DSTU 4145 signer may use one for the content and
    /// another for the signed attributes, and the message is then as weak as the weaker.
    pub fn signature_hash(&self) -> Option<Hash> {
        self.signature_hash
    }

    /// Whether what was signed is the content with CRLF for each bare LF, and not its very bytes.
    pub fn signed_as_text(&self) -> bool {
        self.as_text && self.result.is_ok()
    }

    /// When the signer claims to have signed. Nothing proves it.
    pub fn signing_time(&self) -> Option<Time> {
        self.signing_time
    }

    /// What this signer asserts and was not checked, in words: its certificate, and attributes
    /// such as time-stamps and countersignatures.
    pub fn not_checked(&self) -> &[String] {
        &self.not_checked
    }

    fn require(&mut self, holds: bool, fault: &'static str) -> Result<()> {
        if holds {
            return Ok(());
        }
        self.fault = Some(fault);
        Err(Error::InvalidSignature)
    }
}

/// What the signers of a message share, so that no work is done again for each.
pub(crate) struct Checker<'a> {
    message: &'a SignedData,
    /// The caller's, then the message's.
    certificates: [Index<'a>; 2],
    options: &'a LoadOptions<'a>,
    /// Stands in for content that is neither attached nor given.
    empty: Content,
    /// The digests of certificates and of countersigned signatures, by where their bytes lie.
    /// `'a` and `pinned` keep those bytes in place.
    digests: BTreeMap<(*const u8, usize, &'static str), Bytes>,
    pinned: Vec<Certificate>,
}

impl<'a> Checker<'a> {
    pub(super) fn new(
        message: &'a SignedData,
        given: &'a [Certificate],
        options: &'a LoadOptions<'a>,
    ) -> Self {
        Self {
            message,
            certificates: [given, message.certificates()].map(Index::new),
            options,
            empty: Content::new(&message.hashes, Text::No),
            digests: BTreeMap::new(),
            pinned: Vec::new(),
        }
    }

    /// Checks a signer or a countersigner, whose certificate is sought among the caller's, and only
    /// then in the message.
    pub fn check(&mut self, info: &SignerInfo<'a>) -> Signer {
        let mut named = (self.certificates.iter()).map(|index| index.find(&info.identifier));
        let candidates = named.find(|list| !list.is_empty()).unwrap_or_default();
        let verdicts = (Vec::from(candidates).into_iter()).map(|each| self.check_with(info, each));
        (verdicts.min_by_key(|signer| signer.result.is_err()))
            .unwrap_or_else(|| Signer::failed(Error::CertificateRequired))
    }

    /// Checks a signer or a countersigner against this certificate.
    pub fn check_with(&mut self, info: &SignerInfo<'a>, certificate: &Certificate) -> Signer {
        let mut signer = Signer::failed(Error::InvalidSignature);
        self.pinned.push(certificate.clone());
        signer.certificate = Some(certificate.clone());
        signer.signing_time = info.signing_time().ok().flatten();
        signer.result = self.verify(info, certificate, &mut signer);
        signer
    }

    fn digest_once(&mut self, hash: Hash, bytes: &[u8]) -> Result<&Bytes> {
        let place = (bytes.as_ptr(), bytes.len(), hash.name());
        Ok(match self.digests.entry(place) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(hash.digest(bytes)?),
        })
    }

    fn verify(
        &mut self,
        info: &SignerInfo<'a>,
        certificate: &Certificate,
        out: &mut Signer,
    ) -> Result<()> {
        let hash = *out.hash.insert(digest_hash(&info.digest_algorithm.oid)?);
        let algorithm = SignatureAlgorithm::of_signer(&info.signature_algorithm, hash)?;
        let one_hash = *out.signature_hash.insert(algorithm.hash()) == hash;
        let key = certificate.any_key(self.options)?;
        let signed = |digest: &[u8]| match algorithm.verify(key, digest, info.signature) {
            Err(Error::InvalidSignature) => Ok(false),
            result => result.map(|()| true),
        };

        if info.signed.is_empty() {
            let is_data = info.countersigns.is_some() || self.message.content_type() == oids::DATA;
            if !is_data || !one_hash {
                let reason = "it lacks the signed attributes that its content type or hash needs";
                return Err(Error::malformed(WHAT, reason));
            }
            let fault = "the content is the signed attributes of another message";
            let stripped = match info.countersigns {
                Some(signature) => stripped::is_attributes(signature),
                None => self.message.contents().any(Content::is_signed_attributes),
            };
            out.require(!stripped, fault)?;
            let fault = "the signature is not that of the content under the certificate's key";
            return self.check_contents(info, hash, out, fault, signed);
        }
        // RFC 5753, section 2.1.1.
        let fault = "its signature algorithm has another hash than its digest algorithm";
        out.require(one_hash || algorithm.is_dstu(), fault)?;

        // The attributes are signed as a SET, and not under the tag that they are sent with.
        let (attributes, mut hasher) = (info.signed.as_bytes(), algorithm.hash().hasher());
        hasher.update(&asn1::header(SET, attributes.len()));
        hasher.update(attributes);
        let fault =
            "the signature is not that of the signed attributes under the certificate's key";
        out.require(signed(&hasher.finalize()?)?, fault)?;
        self.check_attributes(info, certificate, out)?;
        let expected = info.required(&oids::MESSAGE_DIGEST)?.take(OCTET_STRING)?;
        let fault = "the content is not what was signed: its digest differs";
        self.check_contents(info, hash, out, fault, |digest| Ok(digest == expected))
    }

    /// Checks what the signed attributes say of the message and of the signer.
    fn check_attributes(
        &mut self,
        info: &SignerInfo,
        certificate: &Certificate,
        out: &mut Signer,
    ) -> Result<()> {
        if info.countersigns.is_some() {
            let fault = "the countersignature has a content type, so it was made for a document";
            out.require(!info.signed.has(&oids::CONTENT_TYPE), fault)?;
        } else {
            let stated = info.required(&oids::CONTENT_TYPE)?.any_oid()?;
            let fault = "the content type is not the one that was signed";
            out.require(stated == self.message.content_type(), fault)?;
        }
        let fault = "the algorithms are not the ones that the signed attributes name";
        out.require(info.has_protected_algorithms()?, fault)?;
        for binding in info.bindings()? {
            let digest =
                self.digest_once(digest_hash(&binding.algorithm)?, certificate.as_der())?;
            let is_named = **digest == *binding.digest && binding.fits(certificate)?;
            let fault = "the certificate is not the one that the signed attributes name";
            out.require(is_named, fault)?;
        }
        Ok(())
    }

    /// The signature must hold for the attached content, and for the one that was given.
    fn check_contents(
        &mut self,
        info: &SignerInfo<'a>,
        hash: Hash,
        out: &mut Signer,
        fault: &'static str,
        is_signed: impl Fn(&[u8]) -> Result<bool>,
    ) -> Result<()> {
        if let Some(signature) = info.countersigns {
            return out.require(is_signed(self.digest_once(hash, signature)?)?, fault);
        }
        let empty = (!self.message.has_content()).then_some(&self.empty);
        for content in self.message.contents().chain(empty) {
            let digests = content.digests(hash)?;
            let verdicts = digests.iter().map(|digest| is_signed(digest));
            let verdicts = verdicts.collect::<Result<Vec<_>>>()?;
            let unlisted = Error::malformed(WHAT, "the message does not list its hash");
            out.as_text |= !verdicts.first().ok_or(unlisted)?;
            out.require(verdicts.contains(&true), fault)?;
        }
        Ok(())
    }
}
