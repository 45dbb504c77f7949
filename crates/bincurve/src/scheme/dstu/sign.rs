//! Signing and verifying (sections 12 and 13 of the standard).
//!
//! With the digest as a field element h and a nonce e, r is h·x(eG) cut to bits(n) - 1 bits, and
//! s = e + dr. Since Q = -dG, a verifier finds eG as sG + rQ.

use bincurve_arith::{Words, ct, words};

use super::{PublicKey, SecretKey, Signature};
use crate::base::bytes::SecretWords;
use crate::base::wiping::Work;
use crate::scheme::hedged;
use crate::{Curve, Error, Hash, Random, Result};

/// The scheme's name, as its nonces hash it.
pub(crate) const NAME: &[u8] = b"DSTU 4145";

/// h: the low m bits of the digest read little-endian, or 1 if they are all zero.
pub(crate) fn digest_element(curve: &Curve, digest: &[u8]) -> Words {
    let mut h = words::ZERO;
    for (i, &byte) in digest.iter().take(curve.field_len()).enumerate() {
        h[i / 8] |= u64::from(byte) << (8 * (i % 8));
    }
    let h = words::low_bits(&h, curve.degree());
    words::select(words::is_zero(&h), &words::ONE, &h)
}

/// r, from h and the abscissa of eG.
pub(crate) fn remainder(key: &crate::PublicKey, h: &Words, x: &Words) -> Words {
    let group = key.curve().group();
    let product = group.field().mul(key.point.backend, h, x);
    words::low_bits(&product, group.order().bits() - 1)
}

fn check_digest(hash: Option<Hash>, digest: &[u8]) -> Result<()> {
    hash.map_or(Ok(()), |hash| hash.check_digest(digest))
}

impl SecretKey {
    /// Signs a message. See [`sign_prehashed_with`](Self::sign_prehashed_with) for the nonce.
    #[cfg(feature = "getrandom")]
    pub fn sign(&self, hash: Hash, message: &[u8]) -> Result<Signature> {
        self.sign_with(hash, message, &mut crate::OsRandom)
    }

    /// Signs the digest of a message, given as `hash` outputs it.
    ///
    /// A digest of another length is refused. With `None` for the hash it may have any length, and
    /// only its low m bits count.
    #[cfg(feature = "getrandom")]
    pub fn sign_prehashed(
        &self,
        hash: impl Into<Option<Hash>>,
        digest: &[u8],
    ) -> Result<Signature> {
        self.sign_prehashed_with(hash, digest, &mut crate::OsRandom)
    }

    /// Signs a message, with the caller's random generator.
    pub fn sign_with(&self, hash: Hash, message: &[u8], rng: &mut dyn Random) -> Result<Signature> {
        self.sign_prehashed_with(hash, &hash.digest(message)?, rng)
    }

    /// As [`sign_prehashed`](Self::sign_prehashed), with the caller's random generator.
    ///
    /// The nonce depends on the key, the curve, its base point and the digest as well as on `rng`,
    /// so a stuck generator does not reveal the key.
    pub fn sign_prehashed_with(
        &self,
        hash: impl Into<Option<Hash>>,
        digest: &[u8],
        rng: &mut dyn Random,
    ) -> Result<Signature> {
        self.curve().depth(Work::Sign).run(|| {
            check_digest(hash.into(), digest)?;
            let curve = self.curve();
            let h = digest_element(curve, digest);
            let data: [&[u8]; 2] = [NAME, &curve.element_bytes(&h)];
            let attempt = |e: &Words| self.sign_with_nonce(&h, e);
            hedged::derive(Hash::Sha256, curve, &self.d, &data, rng, attempt)
        })
    }

    /// The signature, unless r or s is zero.
    fn sign_with_nonce(&self, h: &Words, e: &Words) -> Option<Signature> {
        let group = self.curve().group();
        let order = group.order();
        let backend = self.public.0.point.backend;
        let r = remainder(&self.public.0, h, &group.mul_base_x(backend, e));
        let s = order.add(e, &SecretWords(order.mul(&self.d, &r)));
        let mut signature = crate::Signature { r, s };
        // Declassified: this is the signature.
        ct::declassify(&mut signature);
        (signature.check_range(order).ok()).map(|()| Signature(signature))
    }
}

impl PublicKey {
    /// Checks the signature of a message. A wrong one gives [`Error::InvalidSignature`].
    pub fn verify(&self, hash: Hash, message: &[u8], signature: &Signature) -> Result<()> {
        self.verify_digest(&hash.digest(message)?, signature)
    }

    /// As [`verify`](Self::verify), given the digest as `hash` outputs it.
    ///
    /// A digest of another length is refused. With `None` for the hash it may have any length.
    pub fn verify_prehashed(
        &self,
        hash: impl Into<Option<Hash>>,
        digest: &[u8],
        signature: &Signature,
    ) -> Result<()> {
        check_digest(hash.into(), digest)?;
        self.verify_digest(digest, signature)
    }

    pub(crate) fn verify_digest(&self, digest: &[u8], signature: &Signature) -> Result<()> {
        let (curve, crate::Signature { r, s }) = (self.curve(), &signature.0);
        signature.0.check_range(curve.group().order())?;
        // Infinity has x = 0, which gives no r in range.
        let product = (self.0.sum_x_vartime(s, r)).times(&digest_element(curve, digest));
        let valid = product.has_low_bits_vartime(r, curve.order_bits() - 1);
        valid.then_some(()).ok_or(Error::InvalidSignature)
    }
}

#[cfg(test)]
mod tests {
    use bincurve_testkit::{hex, json, on_each_backend};

    use super::*;
    use crate::base::bytes::integer;
    use crate::dstu::with_base_point;

    /// These cases give their own nonce, which the public API never takes.
    #[test]
    fn published_signatures_are_reproduced() {
        on_each_backend(crate::available_backends(), || {
            let Some(cases) = json("dstu4145/signatures.json") else {
                return;
            };
            assert_eq!(cases.as_array().unwrap().len(), 5);
            for case in cases.as_array().unwrap() {
                let get = |name: &str| hex(case[name].as_str().unwrap());
                let curve = case["curve"].as_str().unwrap().parse().unwrap();
                let curve = with_base_point(&curve, &get("gx"), &get("gy")).unwrap();
                let key = SecretKey::from_bytes(&curve, &get("d")).unwrap();
                let public = PublicKey::from_coordinates(&curve, &get("qx"), &get("qy")).unwrap();
                assert_eq!(*key.public_key(), public);

                let h = digest_element(&curve, &get("digest_bytes"));
                assert_eq!(Some(h), integer(&get("h")));
                let signature = key.sign_with_nonce(&h, &integer(&get("e")).unwrap());
                let expected = Signature::from_integers(&get("r"), &get("s")).unwrap();
                assert_eq!(signature.as_ref(), Some(&expected), "{}", case["name"]);
                (public.verify_digest(&get("digest_bytes"), &expected)).unwrap();
            }
        });
    }
}
