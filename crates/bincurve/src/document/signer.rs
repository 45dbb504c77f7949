//! Who signs: a key, here or elsewhere, and its certificate.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;
use std::io;

use crate::cms::signatory::{Key, Memo, SignDigest, Signatory};
use crate::{Certificate, Error, Hash, KeyStore, Purpose, Result, Time};

/// A key and the certificates among which its own is sought. It serves for any number of documents.
#[derive(Clone)]
pub struct Signer {
    keys: Keys,
    certificates: Vec<Certificate>,
    memo: Memo,
}

#[derive(Clone)]
enum Keys {
    Store(KeyStore),
    External(Arc<SignDigest>),
}

impl Signer {
    /// A [`SigningKey`](crate::SigningKey), or a store of them. `certificates` are the key's own,
    /// unless the store has it, and its issuers. [`KeyStore::identity`] says which pair signs.
    pub fn new(keys: impl Into<KeyStore>, certificates: &[Certificate]) -> Self {
        Self::of(Keys::Store(keys.into()), certificates)
    }

    /// A key in a token or a service. `certificates` are its own and any issuers.
    ///
    /// `sign` gets a digest and its hash, and returns r and s, raw or in DER. That is verified before
    /// it is used. A job that is run again with the same inputs does not ask again, so where signing
    /// is asynchronous, `sign` can fail, and give its answer in the next run.
    pub fn external(
        sign: impl Fn(&[u8], Hash) -> io::Result<Vec<u8>> + Send + Sync + 'static,
        certificates: &[Certificate],
    ) -> Self {
        Self::of(Keys::External(Arc::new(sign)), certificates)
    }

    fn of(keys: Keys, certificates: &[Certificate]) -> Self {
        Self {
            keys,
            certificates: certificates.to_vec(),
            memo: Memo::default(),
        }
    }

    /// `issuers` are more certificates among which its chain is sought.
    pub(super) fn signatory(
        &self,
        hash: Option<Hash>,
        issuers: &[Certificate],
        now: Time,
    ) -> Result<Signatory> {
        let (key, certificate, stored) = match &self.keys {
            Keys::Store(store) => {
                let (key, certificate) = store.identity(&self.certificates, Purpose::Sign, now)?;
                (
                    Key::Own(key.key().clone().into()),
                    certificate,
                    store.certificates(),
                )
            }
            Keys::External(_) if self.certificates.is_empty() => {
                return Err(Error::OwnCertificateRequired);
            }
            Keys::External(sign) => {
                let certificate = Certificate::leaf(&self.certificates)?;
                if !certificate.may_sign() {
                    let reason = "the certificate's key usage does not allow signing";
                    return Err(Error::UnfitCertificate { reason });
                }
                (Key::External(sign.clone()), certificate, &[][..])
            }
        };
        let known = [&self.certificates, stored, issuers].concat();
        Signatory::new(key, certificate, &known, hash, self.memo.clone())
    }
}

impl fmt::Debug for Signer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("Signer")
            .field("certificates", &self.certificates))
        .finish_non_exhaustive()
    }
}
