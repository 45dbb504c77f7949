//! ECDSA (SEC 1, section 4.1), with the nonces of RFC 6979.

use bincurve_arith::{Group, Order, Words, ct, words};

use crate::base::bytes::SecretWords;
use crate::base::wiping::Work;
use crate::scheme::nonce;
use crate::{Error, Hash, PublicKey, Result, SecretKey, Signature};

impl SecretKey {
    /// Signs a message. The same key, hash and message always give the same signature.
    ///
    /// The nonce does not depend on the curve, so a scalar that signs on two curves can be recovered.
    pub fn sign(&self, hash: Hash, message: &[u8]) -> Result<Signature> {
        self.sign_prehashed(hash, &hash.digest(message)?)
    }

    /// Signs the digest of a message. `hash` must be the one that made it: the nonce depends on
    /// the hash, and a digest of another length is refused.
    pub fn sign_prehashed(&self, hash: Hash, digest: &[u8]) -> Result<Signature> {
        self.curve().depth(Work::Sign).run(|| {
            hash.check_digest(digest)?;
            let order = self.curve().group().order();
            let e = nonce::digest_scalar(order, digest);
            let attempt = |k: &Words| self.sign_with_nonce(&e, k);
            Ok(nonce::derive(hash, order, &self.d, &e, &[], attempt))
        })
    }

    /// r = x(kG) and s = (e + dr)/k, unless either is zero.
    fn sign_with_nonce(&self, e: &Words, k: &Words) -> Option<Signature> {
        let group = self.curve().group();
        let order = group.order();
        let r = x_scalar(group, &group.mul_base_x(self.public.point.backend, k));
        let product = SecretWords(order.mul(&self.d, &r));
        let sum = SecretWords(order.add(e, &product));
        let s = order.divide(&sum, k);
        let mut signature = Signature { r, s };
        // Declassified: this is the signature.
        ct::declassify(&mut signature);
        (signature.r != words::ZERO && signature.s != words::ZERO).then_some(signature)
    }
}

impl PublicKey {
    /// Checks the signature of a message. A wrong one gives [`Error::InvalidSignature`].
    pub fn verify(&self, hash: Hash, message: &[u8], signature: &Signature) -> Result<()> {
        self.verify_digest(&hash.digest(message)?, signature)
    }

    /// As [`verify`](Self::verify), given the digest, which must be as long as `hash` makes it.
    pub fn verify_prehashed(&self, hash: Hash, digest: &[u8], signature: &Signature) -> Result<()> {
        hash.check_digest(digest)?;
        self.verify_digest(digest, signature)
    }

    pub(crate) fn verify_digest(&self, digest: &[u8], signature: &Signature) -> Result<()> {
        let order = self.curve().group().order();
        signature.check_range(order)?;
        let e = nonce::digest_scalar(order, digest);
        let [u, v] = order.divide_both_vartime([&e, &signature.r], &signature.s);
        // Infinity has x = 0, which no r in range equals.
        let x = self.sum_x_vartime(&u, &v);
        verdict(x.is_modulo_n_vartime(&signature.r))
    }
}

impl Signature {
    /// Checks that r and s are from 1 to n - 1.
    pub(crate) fn check_range(&self, order: &Order) -> Result<()> {
        let in_range = |value| order.contains(value) & !words::is_zero(value);
        // Declassified: a signature is public.
        verdict((in_range(&self.r) & in_range(&self.s)).declassify())
    }
}

/// A coordinate as an integer modulo n.
pub(super) fn x_scalar(group: &Group, x: &Words) -> Words {
    group.order().reduce_short(x, group.field().degree())
}

fn verdict(valid: bool) -> Result<()> {
    valid.then_some(()).ok_or(Error::InvalidSignature)
}

#[cfg(test)]
mod tests {
    use bincurve_testkit::{cavp, on_each_backend, read};

    use super::*;
    use crate::base::bytes::integer;

    /// These cases give their own k, which the public API never takes.
    #[test]
    fn cavp_signature_generation() {
        on_each_backend(crate::available_backends(), || {
            let Some(text) = read("nist-cavp/SigGen.txt") else {
                return;
            };
            let mut cases = cavp::parse(&text);
            cases.retain(|case| !case.section.starts_with('P'));
            assert_eq!(cases.len(), 750);
            for case in cases {
                let (curve, hash) = case.section.split_once(',').unwrap();
                let key = SecretKey::from_bytes(&curve.parse().unwrap(), &case.bytes("d")).unwrap();
                let digest = hash.parse::<Hash>().unwrap().digest(&case.bytes("Msg"));
                let e = nonce::digest_scalar(key.curve().group().order(), &digest.unwrap());
                let signature = key.sign_with_nonce(&e, &integer(&case.bytes("k")).unwrap());
                let expected = Signature::from_integers(&case.bytes("R"), &case.bytes("S"));
                assert_eq!(signature, Some(expected.unwrap()), "{case:?}");
            }
        });
    }
}
