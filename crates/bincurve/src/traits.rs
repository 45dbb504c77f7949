//! The traits of the `signature`, `pkcs8` and `spki` crates, each behind a feature that names
//! its version. Their errors cannot carry an [`Error`](crate::Error), so they say less.

#[cfg(feature = "signature-3")]
mod signing {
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
}

#[cfg(feature = "spki-0_8")]
mod public_keys {
    use der::Encode;
    use spki::{Document, EncodePublicKey, Error, SubjectPublicKeyInfoRef};

    use crate::{PublicKey, SaveOptions};

    /// This gives `DecodePublicKey`. Named curves only.
    impl TryFrom<SubjectPublicKeyInfoRef<'_>> for PublicKey {
        type Error = Error;

        fn try_from(info: SubjectPublicKeyInfoRef<'_>) -> Result<Self, Error> {
            Self::load(&info.to_der()?).map_err(|_| Error::KeyMalformed)
        }
    }

    impl EncodePublicKey for PublicKey {
        fn to_public_key_der(&self) -> Result<Document, Error> {
            let der = self.to_der(&SaveOptions::new());
            Ok(der.map_err(|_| Error::KeyMalformed)?.try_into()?)
        }
    }
}

#[cfg(feature = "pkcs8-0_11")]
mod private_keys {
    use pkcs8::{EncodePrivateKey, Error, KeyError, PrivateKeyInfoRef, SecretDocument};

    use crate::{SaveOptions, SecretFormat, SecretKey};

    /// This gives `DecodePrivateKey`. Named curves only.
    impl TryFrom<PrivateKeyInfoRef<'_>> for SecretKey {
        type Error = Error;

        fn try_from(info: PrivateKeyInfoRef<'_>) -> Result<Self, Error> {
            let der = SecretDocument::encode_msg(&info)?;
            Self::load(der.as_bytes()).map_err(|_| KeyError::Invalid.into())
        }
    }

    impl EncodePrivateKey for SecretKey {
        fn to_pkcs8_der(&self) -> Result<SecretDocument, Error> {
            let der = self.to_der(SecretFormat::Pkcs8, &SaveOptions::new());
            Ok(der.map_err(|_| Error::ParametersMalformed)?[..].try_into()?)
        }
    }
}
