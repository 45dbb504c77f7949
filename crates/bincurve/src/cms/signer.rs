//! Checking one SignerInfo (RFC 5652, sections 5.3 to 5.6).

use alloc::vec::Vec;

use super::content::Content;
use crate::asn1::oids;
use crate::asn1::{
    INTEGER, OCTET_STRING, OID, ObjectIdentifier, Reader, SEQUENCE, SET, context, tlv,
};
use crate::x509::algorithm::SignatureAlgorithm;
use crate::{Bytes, Certificate, Error, Hash, LoadOptions, Result};

const WHAT: &str = "CMS signer";

const fn oid(dotted: &str) -> ObjectIdentifier {
    ObjectIdentifier::new_unwrap(dotted)
}

const DATA: ObjectIdentifier = oid("1.2.840.113549.1.7.1");
const CONTENT_TYPE: ObjectIdentifier = oid("1.2.840.113549.1.9.3");
const MESSAGE_DIGEST: ObjectIdentifier = oid("1.2.840.113549.1.9.4");
/// The two attributes that bind the signer's certificate (RFC 5035), each with its default hash.
const SIGNING_CERTIFICATE: [(ObjectIdentifier, ObjectIdentifier); 2] = [
    (oid("1.2.840.113549.1.9.16.2.12"), oid("1.3.14.3.2.26")),
    (
        oid("1.2.840.113549.1.9.16.2.47"),
        oid("2.16.840.1.101.3.4.2.1"),
    ),
];

/// The verdict on one signer.
#[derive(Clone, Debug)]
pub struct Signer {
    result: Result<()>,
    fault: Option<&'static str>,
    certificate: Option<Certificate>,
    hash: Option<Hash>,
    as_text: bool,
}

impl Signer {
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

    /// Whether what was signed is the content with CRLF for each bare LF, and not its very bytes.
    pub fn signed_as_text(&self) -> bool {
        self.as_text && self.result.is_ok()
    }

    fn require(&mut self, holds: bool, fault: &'static str) -> Result<()> {
        if holds {
            return Ok(());
        }
        self.fault = Some(fault);
        Err(Error::InvalidSignature)
    }
}

/// How a signer names its certificate.
enum Identifier<'a> {
    Serial { issuer: &'a [u8], serial: &'a [u8] },
    Key(&'a [u8]),
}

impl Identifier<'_> {
    fn names(&self, certificate: &Certificate) -> bool {
        match *self {
            Self::Serial { issuer, serial } => {
                (certificate.issuer_der(), certificate.serial_number()) == (issuer, serial)
            }
            Self::Key(id) => certificate.subject_key_identifier() == Some(id),
        }
    }
}

struct SignerInfo<'a> {
    identifier: Identifier<'a>,
    digest_algorithm: ObjectIdentifier,
    /// The content of the SET of signed attributes.
    attributes: Option<&'a [u8]>,
    signature_algorithm: ObjectIdentifier,
    signature: &'a [u8],
}

impl<'a> SignerInfo<'a> {
    fn parse(der: &'a [u8]) -> Result<Self> {
        let mut fields = Reader::whole_sequence(der, WHAT)?;
        let identifier = match (fields.small()?, fields.peek()) {
            (1, Some(SEQUENCE)) => {
                let mut pair = fields.sequence()?;
                let (issuer, serial) = (pair.element()?, pair.take(INTEGER)?);
                pair.finish()?;
                Identifier::Serial { issuer, serial }
            }
            (3, Some(tag @ 0x80)) => Identifier::Key(fields.take(tag)?),
            _ => return Err(fields.error("its version does not go with its identifier")),
        };
        let info = Self {
            identifier,
            digest_algorithm: fields.algorithm()?.oid,
            attributes: fields.optional(context(0))?,
            signature_algorithm: fields.algorithm()?.oid,
            signature: fields.take(OCTET_STRING)?,
        };
        let _unsigned_attributes = fields.optional(context(1))?;
        fields.finish().map(|()| info)
    }

    fn attribute(&self, wanted: &ObjectIdentifier) -> Result<Option<Reader<'a>>> {
        attribute(self.attributes.unwrap_or_default(), wanted)
    }

    fn required(&self, wanted: &ObjectIdentifier) -> Result<Reader<'a>> {
        let reason = "its signed attributes lack the content type or the message digest";
        (self.attribute(wanted)?).ok_or(Error::malformed(WHAT, reason))
    }

    /// Whether the signed attributes, if they say which certificate signed, say this one.
    fn allows(&self, certificate: &Certificate) -> Result<bool> {
        for (attribute, default) in SIGNING_CERTIFICATE {
            let Some(mut value) = self.attribute(&attribute)? else {
                continue;
            };
            let mut first = value.sequence()?.sequence()?.sequence()?;
            let algorithm = match first.peek() {
                Some(SEQUENCE) => first.algorithm()?.oid,
                _ => default,
            };
            if *hash(&algorithm)?.digest(certificate.as_der())? != *first.take(OCTET_STRING)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// The value of an attribute that may have only one.
fn attribute<'a>(set: &'a [u8], wanted: &ObjectIdentifier) -> Result<Option<Reader<'a>>> {
    let (mut attributes, mut found) = (Reader::new(set, WHAT), None);
    while attributes.peek().is_some() {
        let mut attribute = attributes.sequence()?;
        if attribute.take(OID)? == wanted.as_bytes() {
            let mut values = attribute.nested(SET)?;
            let value = Reader::new(values.element()?, WHAT);
            if found.replace(value).is_some() || values.finish().is_err() {
                return Err(values.error("a signed attribute has several values"));
            }
        }
    }
    Ok(found)
}

/// Anyone can take the signed attributes out of a message and present them as its content: the
/// signature holds for them, though the signer meant another document.
fn is_signed_attributes(content: &Content) -> bool {
    let has = |set, wanted| matches!(attribute(set, wanted), Ok(Some(_)));
    (content.as_set()).is_some_and(|set| has(set, &CONTENT_TYPE) && has(set, &MESSAGE_DIGEST))
}

fn hash(oid: &ObjectIdentifier) -> Result<Hash> {
    Hash::from_oid(oid).ok_or_else(|| oids::refuse("hash", oid))
}

/// What the signers of a message share.
pub(super) struct Context<'a> {
    pub content_type: ObjectIdentifier,
    /// The signature must hold for each. There is at least one.
    pub contents: Vec<&'a Content>,
    /// The caller's, then the message's.
    pub certificates: [&'a [Certificate]; 2],
    pub options: &'a LoadOptions<'a>,
}

impl Context<'_> {
    pub fn check(&self, der: &[u8]) -> Signer {
        let blank = |error| Signer {
            result: Err(error),
            fault: None,
            certificate: None,
            hash: None,
            as_text: false,
        };
        let info = match SignerInfo::parse(der) {
            Ok(info) => info,
            Err(error) => return blank(error),
        };
        let named = self.certificates.map(|list| {
            let named = list.iter().filter(|each| info.identifier.names(each));
            // A key may have several certificates, but no honest message has many.
            named.take(8).collect::<Vec<_>>()
        });
        let candidates = named.into_iter().find(|list| !list.is_empty());
        let verdicts = candidates.into_iter().flatten().map(|certificate| {
            let mut signer = blank(Error::InvalidSignature);
            signer.certificate = Some(certificate.clone());
            signer.result = self.verify(&info, certificate, &mut signer);
            signer
        });
        (verdicts.min_by_key(|signer| signer.result.is_err()))
            .unwrap_or_else(|| blank(Error::CertificateRequired))
    }

    fn verify(&self, info: &SignerInfo, certificate: &Certificate, out: &mut Signer) -> Result<()> {
        let hash = *out.hash.insert(hash(&info.digest_algorithm)?);
        let algorithm = match info.signature_algorithm {
            // Older signers name only the kind of key.
            oids::EC_PUBLIC_KEY => SignatureAlgorithm::Ecdsa(hash),
            oid => SignatureAlgorithm::of(&oid)?,
        };
        let key = certificate.public_key(self.options)?;
        let signed = |digest: &[u8]| match algorithm.verify(&key, digest, info.signature) {
            Err(Error::InvalidSignature) => Ok(false),
            result => result.map(|()| true),
        };

        let Some(attributes) = info.attributes else {
            if self.content_type != DATA || algorithm.hash() != hash {
                let reason = "it lacks the signed attributes that its content type or hash needs";
                return Err(Error::malformed(WHAT, reason));
            }
            let stripped = self.contents.iter().copied().any(is_signed_attributes);
            let fault = "the content is the signed attributes of another message";
            out.require(!stripped, fault)?;
            let fault = "the signature is not that of the content under the certificate's key";
            return self.check_contents(hash, out, fault, |digest| signed(digest));
        };
        // The attributes are signed as a SET, and not under the tag that they are sent with.
        let digest = algorithm.hash().digest(&tlv(SET, &[attributes]))?;
        let fault =
            "the signature is not that of the signed attributes under the certificate's key";
        out.require(signed(&digest)?, fault)?;
        let same_type = info.required(&CONTENT_TYPE)?.oid()? == self.content_type;
        out.require(same_type, "the content type is not the one that was signed")?;
        let fault = "the certificate is not the one that the signed attributes name";
        out.require(info.allows(certificate)?, fault)?;
        let expected = info.required(&MESSAGE_DIGEST)?.take(OCTET_STRING)?;
        let fault = "the content is not what was signed: its digest differs";
        self.check_contents(hash, out, fault, |digest| Ok(**digest == *expected))
    }

    fn check_contents(
        &self,
        hash: Hash,
        out: &mut Signer,
        fault: &'static str,
        is_signed: impl Fn(&Bytes) -> Result<bool>,
    ) -> Result<()> {
        for content in &self.contents {
            let digests = content.digests(hash)?;
            let verdicts = digests.iter().map(&is_signed).collect::<Result<Vec<_>>>()?;
            let unlisted = Error::malformed(WHAT, "the message does not list its hash");
            out.as_text |= !verdicts.first().ok_or(unlisted)?;
            out.require(verdicts.contains(&true), fault)?;
        }
        Ok(())
    }
}
