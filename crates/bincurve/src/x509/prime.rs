//! ECDSA keys on P-256, P-384 and P-521 (RFC 5480), which only check signatures.

use alloc::vec;
use alloc::vec::Vec;

use p256::ecdsa::signature::hazmat::PrehashVerifier;

use crate::asn1::{Algorithm, ObjectIdentifier, Reader, known, oids};
use crate::math::curve::names;
use crate::{Error, Result, SignatureFormat};

const P256: ObjectIdentifier = known(names::P256);
const P384: ObjectIdentifier = known(names::P384);
const P521: ObjectIdentifier = known(names::P521);

pub(crate) enum Key {
    P256(p256::ecdsa::VerifyingKey),
    P384(p384::ecdsa::VerifyingKey),
    P521(p521::ecdsa::VerifyingKey),
}

/// A big-endian integer with zeros in front, unless it is longer than `width`.
fn widen(integer: &[u8], width: usize) -> Option<Vec<u8>> {
    Some([&vec![0; width.checked_sub(integer.len())?], integer].concat())
}

impl Key {
    /// `None` if it is not a key on one of these curves, by name.
    pub fn read(algorithm: &Algorithm, point: &[u8]) -> Result<Option<Self>> {
        let curve = Reader::new(algorithm.parameters, "curve").oid();
        let key = match curve.ok().filter(|_| algorithm.oid == oids::EC_PUBLIC_KEY) {
            Some(P256) => p256::ecdsa::VerifyingKey::from_sec1_bytes(point).map(Self::P256),
            Some(P384) => p384::ecdsa::VerifyingKey::from_sec1_bytes(point).map(Self::P384),
            Some(P521) => p521::ecdsa::VerifyingKey::from_sec1_bytes(point).map(Self::P521),
            _ => return Ok(None),
        };
        key.map(Some).or(Err(Error::NotOnCurve))
    }

    /// The size of the field.
    pub fn bits(&self) -> usize {
        match self {
            Self::P256(_) => 256,
            Self::P384(_) => 384,
            Self::P521(_) => 521,
        }
    }

    pub fn verify(&self, digest: &[u8], signature: &[u8], format: SignatureFormat) -> Result<()> {
        let width = self.bits().div_ceil(8);
        let raw = match format {
            SignatureFormat::Raw => signature.to_vec(),
            SignatureFormat::Der => {
                let mut fields = Reader::whole_sequence(signature, "DER signature")?;
                let halves = [fields.unsigned()?, fields.unsigned()?].map(|n| widen(n, width));
                fields.finish()?;
                let [Some(r), Some(s)] = halves else {
                    return Err(Error::InvalidSignature);
                };
                [r, s].concat()
            }
        };
        // The crates may refuse a digest that is much shorter than the order.
        let digest = widen(digest, self.bits() / 8).unwrap_or_else(|| digest.to_vec());
        macro_rules! on {
            ($curve:ident, $key:ident) => {
                $curve::ecdsa::Signature::from_slice(&raw)
                    .and_then(|signature| $key.verify_prehash(&digest, &signature))
            };
        }
        let result = match self {
            Self::P256(key) => on!(p256, key),
            Self::P384(key) => on!(p384, key),
            Self::P521(key) => on!(p521, key),
        };
        result.or(Err(Error::InvalidSignature))
    }
}
