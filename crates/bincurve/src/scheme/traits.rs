//! The traits of the `signature` crate. Its error cannot carry an [`Error`](crate::Error), so it
//! says less.

use ::signature::hazmat::{PrehashSigner, PrehashVerifier};
use ::signature::{Error, KeypairRef, SignatureEncoding, Signer, Verifier};

use crate::{Bytes, Hash, PublicKey, SecretKey, Signature};

/// SHA-1 or the plain SHA-2 with digests of this length, if it is built in. No other hash stands
/// in for it, or the signature would depend on the features.
fn hash_for(digest: &[u8]) -> Result<Hash, Error> {
    match digest.len() {
        #[cfg(feature = "sha1")]
        20 => Ok(Hash::Sha1),
        28 => Ok(Hash::Sha224),
        32 => Ok(Hash::Sha256),
        #[cfg(feature = "sha512")]
        48 => Ok(Hash::Sha384),
        #[cfg(feature = "sha512")]
        64 => Ok(Hash::Sha512),
        _ => Err(Error::new()),
    }
}

/// Signs with SHA-256.
impl Signer<Signature> for SecretKey {
    fn try_sign(&self, message: &[u8]) -> Result<Signature, Error> {
        SecretKey::sign(self, Hash::Sha256, message).map_err(|_| Error::new())
    }
}

/// Verifies with SHA-256.
impl Verifier<Signature> for PublicKey {
    fn verify(&self, message: &[u8], signature: &Signature) -> Result<(), Error> {
        PublicKey::verify(self, Hash::Sha256, message, signature).map_err(|_| Error::new())
    }
}

/// The nonce comes from SHA-1 or SHA-2, by the digest's length.
impl PrehashSigner<Signature> for SecretKey {
    fn sign_prehash(&self, digest: &[u8]) -> Result<Signature, Error> {
        (self.sign_prehashed(hash_for(digest)?, digest)).map_err(|_| Error::new())
    }
}

impl PrehashVerifier<Signature> for PublicKey {
    fn verify_prehash(&self, digest: &[u8], signature: &Signature) -> Result<(), Error> {
        (self.verify_prehashed(hash_for(digest)?, digest, signature)).map_err(|_| Error::new())
    }
}

impl AsRef<PublicKey> for SecretKey {
    fn as_ref(&self) -> &PublicKey {
        self.public_key()
    }
}

impl KeypairRef for SecretKey {
    type VerifyingKey = PublicKey;
}

/// The encoding is DER.
impl SignatureEncoding for Signature {
    type Repr = Bytes;
}

// Every version of `signature` must share this impl, so it names none of them.
impl TryFrom<&[u8]> for Signature {
    type Error = crate::Error;

    fn try_from(der: &[u8]) -> crate::Result<Self> {
        Self::from_der(der)
    }
}

impl From<Signature> for Bytes {
    fn from(signature: Signature) -> Self {
        signature.to_der()
    }
}
