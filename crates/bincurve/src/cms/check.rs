//! Checking a signer's signature (RFC 5652, sections 5.4 to 5.6 and 11.4).

use alloc::collections::btree_map::{BTreeMap, Entry};
use alloc::rc::Rc;
use alloc::vec::Vec;
use core::cell::RefCell;

use super::content::Content;
use super::signer_info::WHAT;
use super::{Identifier, SignedData, SignerInfo, oids, stripped};
use crate::asn1::{self, OCTET_STRING, SET};
use crate::x509::Name;
use crate::x509::algorithm::{SignatureAlgorithm, digest_hash};
use crate::x509::proof::{Checked, Hint, Proof};
use crate::{Bytes, Certificate, Error, Hash, LoadOptions, Result};

/// Where the bytes of a digest start and end, and its hash.
type Place = (*const u8, *const u8, &'static str);

/// What the signers of a message share, so that no work is done again for each.
pub(crate) struct Checker<'a> {
    pub message: &'a SignedData,
    /// The digests of certificates, revocation data and attributes, by where their bytes lie. `'a`
    /// and `pinned` keep those bytes in place.
    digests: RefCell<BTreeMap<Place, Bytes>>,
    pinned: RefCell<Vec<Certificate>>,
}

/// One signer's or countersigner's signature, with the issuer that it names.
pub(crate) struct SignerProof<'a>(Rc<Checker<'a>>, SignerInfo<'a>, Option<Name>);

impl Proof for SignerProof<'_> {
    fn number(&self) -> Option<&[u8]> {
        let (Identifier::Serial { serial: number, .. } | Identifier::Key(number)) =
            self.1.identifier;
        Some(number)
    }

    fn names(&self, certificate: &Certificate) -> bool {
        Identifier::of(certificate).any(|own| own == self.1.identifier)
            || matches!(self.hint(), Some(Hint::Serial(issuer, serial))
                if serial == certificate.serial_number() && issuer == *certificate.issuer())
    }

    fn hint(&self) -> Option<Hint<'_>> {
        match self.1.identifier {
            Identifier::Serial { serial, .. } => Some(Hint::Serial(self.2.clone()?, serial)),
            Identifier::Key(identifier) => Some(Hint::Key(identifier)),
        }
    }

    fn check(&self, certificate: &Certificate, options: &LoadOptions) -> Checked {
        self.0.pinned.borrow_mut().push(certificate.clone());
        Checked::by(|out| self.0.verify(&self.1, certificate, options, out))
    }
}

impl<'a> Checker<'a> {
    pub fn new(message: &'a SignedData) -> Self {
        Self {
            message,
            digests: RefCell::default(),
            pinned: RefCell::default(),
        }
    }

    pub fn proof(self: &Rc<Self>, info: SignerInfo<'a>) -> SignerProof<'a> {
        let issuer = match info.identifier {
            Identifier::Serial { issuer, .. } => Name::from_der(issuer).ok(),
            Identifier::Key(_) => None,
        };
        SignerProof(self.clone(), info, issuer)
    }

    /// The digest of `parts`, which lie in the message or in a certificate that is being checked.
    pub fn digest_once(&self, hash: Hash, parts: &[&[u8]]) -> Result<Bytes> {
        let (first, last) = (parts[0], parts[parts.len() - 1]);
        let place = (first.as_ptr(), last.as_ptr_range().end, hash.name());
        Ok(match self.digests.borrow_mut().entry(place) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(new) => {
                let mut hasher = hash.hasher();
                parts.iter().for_each(|part| hasher.update(part));
                new.insert(hasher.finalize()?).clone()
            }
        })
    }

    /// The digest of what a signer or a countersigner signed and then, if that differs, of it as
    /// text. Empty if the content went by before this hash was known to be needed.
    pub fn content_digests(&self, info: &SignerInfo<'a>, hash: Hash) -> Result<Vec<Bytes>> {
        match info.countersigns {
            Some(signature) => Ok([self.digest_once(hash, &[signature])?].into()),
            None => self.message.digests(hash),
        }
    }

    /// Whether the digest that a signer states is that of the content as text, and not as it is.
    pub fn is_signed_as_text(&self, info: &SignerInfo<'a>) -> bool {
        let as_text = |(hash, stated): (Hash, &[u8])| {
            let digests = self.content_digests(info, hash).unwrap_or_default();
            digests.get(1).is_some_and(|text| **text == *stated)
        };
        info.stated_digest().is_ok_and(as_text)
    }

    fn verify(
        &self,
        info: &SignerInfo<'a>,
        certificate: &Certificate,
        options: &LoadOptions,
        out: &mut Checked,
    ) -> Result<()> {
        let hash = *out.hash.insert(digest_hash(&info.digest_algorithm.oid)?);
        let algorithm = SignatureAlgorithm::of_signer(&info.signature_algorithm, hash)?;
        let one_hash = *out.signature_hash.insert(algorithm.hash()) == hash;
        let key = certificate.any_key(options)?;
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
        &self,
        info: &SignerInfo,
        certificate: &Certificate,
        out: &mut Checked,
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
            let hash = digest_hash(&binding.algorithm)?;
            let digest = match certificate.signed().fingerprint(hash) {
                Some(digest) => digest.clone(),
                None => self.digest_once(hash, &[certificate.as_der()])?,
            };
            let is_named = *digest == *binding.digest && binding.fits(certificate)?;
            let fault = "the certificate is not the one that the signed attributes name";
            out.require(is_named, fault)?;
        }
        Ok(())
    }

    /// The signature must hold for the attached content, and for the one that was given.
    fn check_contents(
        &self,
        info: &SignerInfo<'a>,
        hash: Hash,
        out: &mut Checked,
        fault: &'static str,
        is_signed: impl Fn(&[u8]) -> Result<bool>,
    ) -> Result<()> {
        if let Some(signature) = info.countersigns {
            return out.require(is_signed(&self.digest_once(hash, &[signature])?)?, fault);
        }
        if !self.message.has_content() {
            return Err(Error::malformed(WHAT, "its content was not given"));
        }
        for content in self.message.contents() {
            let digests = content.digests(hash)?;
            let verdicts = digests.iter().map(|digest| is_signed(digest));
            let verdicts = verdicts.collect::<Result<Vec<_>>>()?;
            let is_exact = *verdicts.first().ok_or_else(|| content.lacks_hash())?;
            let is_text = !is_exact && verdicts.contains(&true);
            out.as_text |= is_text;
            let may_be_text = self.message.allow_text || content.is_mail();
            let as_text = "the content is not what was signed, though it would match as text";
            out.require(is_exact || is_text, fault)?;
            out.require(is_exact || may_be_text, as_text)?;
        }
        Ok(())
    }
}
