//! Signing, encrypting and decrypting with a store, whose certificates choose the key.

use alloc::vec::Vec;

use super::KeyStore;
use crate::cms::{EncryptOptions, EnvelopedData, SignOptions, Signing};
use crate::{Certificate, LoadOptions, Purpose, Result, Time, Zeroizing};

impl KeyStore {
    /// Starts a signature with the key whose certificate may sign. That is sought in `certificates`
    /// and in the store.
    pub fn signing(
        &self,
        certificates: &[Certificate],
        now: Time,
        options: &SignOptions,
    ) -> Result<Signing> {
        let key = self.select(None, certificates, Purpose::Sign)?.key();
        Signing::new(
            key,
            &[certificates, self.certificates()].concat(),
            now,
            options,
        )
    }

    /// Makes the key whose certificate may agree on keys the [sender](EncryptOptions::sender).
    pub fn as_sender(
        &self,
        certificates: &[Certificate],
        options: EncryptOptions,
    ) -> Result<EncryptOptions> {
        let key = self
            .select(None, certificates, Purpose::KeyAgreement)?
            .key();
        options.sender(key, &[certificates, self.certificates()].concat())
    }

    /// [Decrypts](EnvelopedData::decrypt) with whichever key fits.
    pub fn decrypt(
        &self,
        message: &EnvelopedData,
        certificates: &[Certificate],
        options: &LoadOptions,
    ) -> Result<Zeroizing<Vec<u8>>> {
        let keys = self.keys().iter().map(|stored| stored.key());
        message.decrypt(keys, &[certificates, self.certificates()].concat(), options)
    }
}
