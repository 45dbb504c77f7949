//! A key together with the certificate in whose name it signs. Every format signs through this.

use alloc::sync::Arc;
use alloc::vec::Vec;
use std::io;
use std::sync::{Mutex, PoisonError};

use crate::asn1::ber;
use crate::x509::SignatureAlgorithm;
use crate::{
    ByteOrder, Certificate, Error, Hash, LoadOptions, Result, SignOptions, Signature,
    SignatureFormat, SigningKey, VerifyingKey,
};

/// No real path is longer.
const MAX_ISSUERS: usize = 8;

/// Signs a digest that was made with this hash.
pub(crate) type SignDigest = dyn Fn(&[u8], Hash) -> io::Result<Vec<u8>> + Send + Sync;

#[derive(Clone)]
pub(crate) enum Key {
    Own(Arc<SigningKey>),
    External(Arc<SignDigest>),
}

/// The last digest that was signed, and its signature. A job that is replayed must sign as before,
/// or it would ask for another time-stamp each time, and a token for its PIN.
pub(crate) type Memo = Arc<Mutex<Option<(Vec<u8>, Signature)>>>;

#[derive(Clone)]
pub(crate) struct Signatory {
    key: Key,
    public: VerifyingKey,
    memo: Memo,
    pub algorithm: SignatureAlgorithm,
    pub certificate: Certificate,
    /// The certificate and those above it, short of a root: a verifier must have that already.
    pub chain: Vec<Certificate>,
}

impl Signatory {
    /// Issuers are sought in `known`. With no `hash`, DSTU 4145 takes Kupyna-256 if the certificate
    /// was signed with Kupyna and otherwise GOST 34.311, and ECDSA the SHA-2 that suits the curve.
    pub fn new(
        key: Key,
        certificate: &Certificate,
        known: &[Certificate],
        hash: Option<Hash>,
        memo: Memo,
    ) -> Result<Self> {
        let public = match &key {
            Key::Own(key) => key.verifying_key(),
            Key::External(_) => certificate.verifying_key(&LoadOptions::new())?,
        };
        let hash = hash.or(suggested_hash(certificate).filter(|_| public.as_ecdsa().is_err()));
        Ok(Self {
            algorithm: SignatureAlgorithm::for_curve(public.scheme(), public.curve(), hash)?,
            chain: with_issuers(certificate, known),
            certificate: certificate.clone(),
            key,
            public,
            memo,
        })
    }

    pub fn hash(&self) -> Hash {
        self.algorithm.hash()
    }

    /// The signature of a digest, as a CMS signer has it.
    pub fn sign(&self, digest: &[u8]) -> ber::Result<Vec<u8>> {
        match self.algorithm.is_dstu() {
            true => self.sign_raw(digest),
            false => Ok(self.signature(digest)?.to_der().to_vec()),
        }
    }

    /// The signature of a digest as r and then s, of one width: big-endian for ECDSA, and
    /// little-endian for DSTU 4145.
    pub fn sign_raw(&self, digest: &[u8]) -> ber::Result<Vec<u8>> {
        let (signature, curve) = (self.signature(digest)?, self.public.curve());
        #[cfg(feature = "dstu")]
        if self.algorithm.is_dstu() {
            let signature = crate::dstu::Signature(signature);
            return Ok(signature.to_raw(curve, ByteOrder::Little)?.to_vec());
        }
        Ok(signature.to_raw(curve)?.to_vec())
    }

    fn signature(&self, digest: &[u8]) -> ber::Result<Signature> {
        let memo = || self.memo.lock().unwrap_or_else(PoisonError::into_inner);
        // A store may have several keys, and each has its own certificate.
        let asked = [digest, self.certificate.as_der()].concat();
        if let Some((_, signature)) = memo().as_ref().filter(|(known, _)| *known == asked) {
            return Ok(signature.clone());
        }
        let signature = match &self.key {
            Key::Own(key) => {
                let format = match self.algorithm.is_dstu() {
                    true => SignatureFormat::Raw,
                    false => SignatureFormat::Der,
                };
                let encoded = self.algorithm.sign(key, digest)?;
                self.public
                    .decode(&encoded, &SignOptions::new().format(format))?
            }
            Key::External(sign) => self.read_external(digest, &sign(digest, self.hash())?)?,
        };
        *memo() = Some((asked, signature.clone()));
        Ok(signature)
    }

    /// Tokens differ in how they write r and s, so the reading that verifies is the one.
    fn read_external(&self, digest: &[u8], bytes: &[u8]) -> Result<Signature> {
        let formats = [SignatureFormat::Der, SignatureFormat::Raw];
        let options = (formats
            .into_iter()
            .map(|format| SignOptions::new().format(format)))
        .flat_map(|options| ByteOrder::BOTH.map(|order| options.byte_order(order)));
        let readings = options.map(|options| self.public.decode(bytes, &options));
        (readings.chain([Signature::from_der(bytes)]).flatten())
            .find(|signature| self.public.verify_digest(digest, signature).is_ok())
            .ok_or(Error::UnfitCertificate {
                reason: "what the external key gave is no signature of the digest under the \
                         certificate's key, raw or in DER",
            })
    }
}

/// Kupyna-256, if the certificate was signed with any Kupyna.
fn suggested_hash(certificate: &Certificate) -> Option<Hash> {
    let name = certificate.signed().algorithm().ok()?.hash().name();
    name.starts_with("kupyna")
        .then(|| "kupyna256".parse().ok())?
}

fn with_issuers(certificate: &Certificate, known: &[Certificate]) -> Vec<Certificate> {
    let mut chain = alloc::vec![certificate.clone()];
    for place in 0..MAX_ISSUERS {
        let is_next = |each: &&Certificate| {
            each.may_have_issued(&chain[place]) && !each.is_self_issued() && !chain.contains(each)
        };
        let Some(issuer) = known.iter().find(is_next) else {
            break;
        };
        chain.push(issuer.clone());
    }
    chain
}
