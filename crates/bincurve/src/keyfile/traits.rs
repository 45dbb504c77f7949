//! The traits of the `pkcs8` and `spki` crates, each behind a feature that names
//! its version. Their errors cannot carry an [`Error`](crate::Error), so they say less.

#[cfg(feature = "spki-0_8")]
mod public_keys {
    use der::Encode;
    use spki::{Document, EncodePublicKey, Error, SubjectPublicKeyInfoRef};

    use crate::{LoadOptions, PublicKey, SaveOptions, VerifyingKey};

    /// This gives `DecodePublicKey`. Named curves only.
    impl TryFrom<SubjectPublicKeyInfoRef<'_>> for PublicKey {
        type Error = Error;

        fn try_from(info: SubjectPublicKeyInfoRef<'_>) -> Result<Self, Error> {
            let key = VerifyingKey::from_der(&info.to_der()?, &LoadOptions::new());
            (key.and_then(|key| key.as_ecdsa().cloned())).map_err(|_| Error::KeyMalformed)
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

    use crate::{LoadOptions, SaveOptions, SecretFormat, SecretKey, SigningKey};

    /// This gives `DecodePrivateKey`. Named curves only.
    impl TryFrom<PrivateKeyInfoRef<'_>> for SecretKey {
        type Error = Error;

        fn try_from(info: PrivateKeyInfoRef<'_>) -> Result<Self, Error> {
            let der = SecretDocument::encode_msg(&info)?;
            let key =
                SigningKey::from_der(der.as_bytes(), SecretFormat::Pkcs8, &LoadOptions::new());
            (key.and_then(|key| key.as_ecdsa().cloned())).map_err(|_| KeyError::Invalid.into())
        }
    }

    impl EncodePrivateKey for SecretKey {
        fn to_pkcs8_der(&self) -> Result<SecretDocument, Error> {
            let der = self.to_der(SecretFormat::Pkcs8, &SaveOptions::new());
            Ok(der.map_err(|_| Error::ParametersMalformed)?[..].try_into()?)
        }
    }
}
