//! A file that one key signed, whichever kind it is.

use super::certificates::named;
use super::item::{CRL, OCSP, REQUEST, bundle_items};
use crate::x509::ocsp::OcspResponse;
use crate::x509::{AnyKey, Crl, Name, Request};
use crate::{Certificate, Error, LoadOptions, Result, VerifyingKey, limits};

/// What `bincurve verify-cert` checks the signature of.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[doc(hidden)]
pub enum Issued {
    /// A certificate, or the leaf of a chain.
    Certificate(Certificate),
    /// A revocation list.
    Crl(Crl),
    /// An OCSP response.
    Ocsp(OcspResponse),
    /// A certificate request.
    Request(Request),
}

impl Issued {
    /// Reads a file in PEM, DER, base64 or hex, and tells its kind by its content.
    pub fn load(data: &[u8]) -> Result<Self> {
        let items = named(
            bundle_items(data, limits::MAX_CRL_LEN),
            "it is not an X.509 certificate",
        )?;
        match &items[0].kind {
            kind if *kind == CRL => Crl::load(data).map(Self::Crl),
            kind if *kind == OCSP => OcspResponse::load(data).map(Self::Ocsp),
            kind if *kind == REQUEST => Request::load(data).map(Self::Request),
            _ => Certificate::load(data).map(Self::Certificate),
        }
    }

    /// `certificate`, `revocation list`, `ocsp response` or `certificate request`.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Certificate(_) => "certificate",
            Self::Crl(_) => "revocation list",
            Self::Ocsp(_) => "ocsp response",
            Self::Request(_) => "certificate request",
        }
    }

    /// The issuer that a certificate or a revocation list names.
    pub fn issuer(&self) -> Option<&Name> {
        match self {
            Self::Certificate(certificate) => Some(certificate.issuer()),
            Self::Crl(crl) => Some(crl.issuer()),
            Self::Ocsp(_) | Self::Request(_) => None,
        }
    }

    /// What [`verify_signature`](Self::verify_signature) leaves unchecked, in English.
    pub fn not_checked(&self) -> &'static [&'static str] {
        const CHAIN: &str = "the chain to a trusted root";
        match self {
            Self::Certificate(_) => &["dates", "revocation", "extensions", CHAIN],
            Self::Crl(_) => &["dates", "extensions", CHAIN],
            Self::Ocsp(_) => &[
                "dates",
                "whose certificates it is about",
                "the responder's revocation",
                CHAIN,
            ],
            Self::Request(_) => &[
                "whether the key's holder has that name",
                "the extensions that it asks for",
            ],
        }
    }

    /// Checks that `key` signed it or, for an OCSP response, a responder to which `key` gave the
    /// usage OCSPSigning. A request must be for that very key.
    pub fn verify_signature(&self, key: &VerifyingKey, options: &LoadOptions) -> Result<()> {
        self.verify_by(&key.clone().into(), options)
    }

    /// The same by the key of a certificate, which may be an RSA key or one on a prime curve.
    pub fn verify_issuer(&self, issuer: &Certificate, options: &LoadOptions) -> Result<()> {
        self.verify_by(issuer.any_key(options)?, options)
    }

    fn verify_by(&self, key: &AnyKey, options: &LoadOptions) -> Result<()> {
        match self {
            Self::Certificate(certificate) => certificate.signed().verify_by(key),
            Self::Crl(crl) => crl.signed().verify_by(key),
            Self::Ocsp(response) => response.verify_issuer(key, options),
            Self::Request(request) if key.binary() == Some(&request.verifying_key(options)?) => {
                request.verify_signature(options)
            }
            Self::Request(_) => Err(Error::InvalidSignature),
        }
    }
}
