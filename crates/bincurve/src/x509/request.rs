//! Certificate requests: PKCS#10 (RFC 2986).

use alloc::string::String;
use alloc::sync::Arc;
use core::fmt;
use core::ops::Range;

use super::signed::span;
use super::{Name, SignatureAlgorithm, Signed};
use crate::asn1::{Reader, context, write};
use crate::keyfile::read::spki;
use crate::{Error, Hash, LoadOptions, Result, SaveOptions, SigningKey, VerifyingKey, limits};

const WHAT: &str = "certificate request";

/// A name and a public key, signed by that key. Its attributes, such as the extensions that it
/// asks for, are not read: what a certificate allows is its issuer's choice.
#[derive(Clone)]
pub struct Request {
    signed: Arc<Signed>,
    subject: Name,
    key: Range<usize>,
}

impl Request {
    /// Makes a request. The default hash is GOST 34.311 for DSTU 4145, and otherwise the SHA-2
    /// that suits the curve. The subject may be empty, for an authority that fills it in.
    pub fn new(subject: &Name, key: &SigningKey, hash: Option<Hash>) -> Result<Self> {
        let public = key.verifying_key().to_der(&SaveOptions::new())?;
        let attributes = write::element(context(0), &[]);
        let info = write::sequence(&[&write::integer(0), subject.as_der(), &public, &attributes]);
        Self::from_der(&SignatureAlgorithm::for_key(key, hash)?.sign_structure(key, &info)?)
    }

    /// Reads a request in DER, with nothing after it.
    pub fn from_der(der: &[u8]) -> Result<Self> {
        let what = "the request's size in bytes";
        Error::check_limit(what, limits::MAX_FILE_LEN as u64, der.len() as u64)?;
        Signed::read_exact(der, WHAT, Self::of)
    }

    fn of(signed: Signed) -> Result<Self> {
        let mut fields = Reader::whole_sequence(signed.tbs(), WHAT)?;
        if fields.small()? != 0 {
            return Err(fields.error("the version is unknown"));
        }
        let subject = Name::read(fields.element()?, WHAT)?;
        let key = span(signed.der(), fields.element()?);
        let _attributes = fields.optional(context(0))?;
        fields.finish()?;
        Ok(Self {
            signed: Arc::new(signed),
            subject,
            key,
        })
    }

    /// The request in DER.
    pub fn as_der(&self) -> &[u8] {
        self.signed.der()
    }

    /// The request in PEM.
    pub fn to_pem(&self) -> String {
        self.signed.to_pem("CERTIFICATE REQUEST")
    }

    /// The name that it asks for.
    pub fn subject(&self) -> &Name {
        &self.subject
    }

    /// The key that it asks a certificate for.
    pub fn verifying_key(&self, options: &LoadOptions) -> Result<VerifyingKey> {
        Ok(spki(self.key_der(), options)?.verifying_key())
    }

    /// The signature algorithm: a name such as `ecdsa-with-sha256`, or else a dotted OID.
    pub fn signature_algorithm(&self) -> String {
        self.signed.algorithm_name()
    }

    /// Checks that its own key signed it.
    pub fn verify_signature(&self, options: &LoadOptions) -> Result<()> {
        self.signed.verify(&self.verifying_key(options)?)
    }

    pub(crate) fn signed(&self) -> &Signed {
        &self.signed
    }

    /// The SubjectPublicKeyInfo.
    pub(crate) fn key_der(&self) -> &[u8] {
        &self.as_der()[self.key.clone()]
    }
}

impl PartialEq for Request {
    fn eq(&self, other: &Self) -> bool {
        self.as_der() == other.as_der()
    }
}

impl Eq for Request {}

impl fmt::Debug for Request {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Request({})", self.subject)
    }
}
