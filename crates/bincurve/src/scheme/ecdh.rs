//! Diffie-Hellman key agreement (SEC 1, section 3.3).

use bincurve_arith::{Words, words};

use crate::base::bytes::SecretWords;
use crate::{Curve, PublicKey, Result, SecretBytes, SecretKey};

/// The result of a key agreement: x, as wide as the field.
///
/// It is not uniformly random, so derive keys from it with a key-derivation function. It is wiped
/// on drop, hidden by `Debug` and compared in constant time.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SharedSecret(SecretBytes);

impl SharedSecret {
    pub(crate) fn new(curve: &Curve, x: &Words) -> Self {
        Self(SecretBytes::from_words(x, curve.field_len()))
    }

    /// The secret, big-endian and with its leading zeros.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }
}

impl AsRef<[u8]> for SharedSecret {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl SecretKey {
    /// Plain ECDH, as OpenSSL does it by default: x of dQ. Fails if the curves differ.
    pub fn derive(&self, peer: &PublicKey) -> Result<SharedSecret> {
        self.curve()
            .depth(peer.agreement())
            .run(|| self.agree(&self.d, peer))
    }

    /// Cofactor ECDH, as in NIST SP 800-56A: x of hdQ. Fails if the curves differ.
    pub fn derive_cofactor(&self, peer: &PublicKey) -> Result<SharedSecret> {
        self.curve()
            .depth(peer.agreement())
            .run(|| self.agree(&self.times_cofactor(), peer))
    }

    /// hd modulo n. It is not zero, since n is a prime above h.
    pub(crate) fn times_cofactor(&self) -> SecretWords {
        let mut cofactor = words::ZERO;
        cofactor[0] = self.curve().cofactor();
        SecretWords(self.curve().group().order().mul(&self.d, &cofactor))
    }

    fn agree(&self, k: &Words, peer: &PublicKey) -> Result<SharedSecret> {
        self.curve().same(peer.curve())?;
        let x = SecretWords(peer.shared_x(k));
        Ok(SharedSecret::new(self.curve(), &x))
    }
}
