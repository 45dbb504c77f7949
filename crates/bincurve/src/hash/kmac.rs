//! The MAC of Kupyna-256 (DSTU 7564:2014).

use digest::common::KeySizeUser;
use digest::consts::U32;
use digest::{FixedOutput, InvalidLength, Key, KeyInit, Output, OutputSizeUser, Update};
use zeroize::Zeroizing;

use super::kupyna::SecretKupyna256;

/// The hash of the padded key, the padded message and the key's complement.
#[derive(Clone)]
pub(crate) struct Kmac {
    hash: SecretKupyna256,
    complement: Zeroizing<[u8; 32]>,
}

impl KeySizeUser for Kmac {
    type KeySize = U32;
}

impl KeyInit for Kmac {
    fn new(key: &Key<Self>) -> Self {
        let mut hash = SecretKupyna256::default();
        hash.update(key);
        hash.pad(0);
        let complement = Zeroizing::new(key.0.map(|byte| !byte));
        Self { hash, complement }
    }

    /// A key of another length is cut or filled with zeros, as key stores do with a password.
    fn new_from_slice(key: &[u8]) -> Result<Self, InvalidLength> {
        let (mut fitted, len) = (Zeroizing::new([0; 32]), key.len().min(32));
        fitted[..len].copy_from_slice(&key[..len]);
        Ok(Self::new((&*fitted).into()))
    }
}

impl OutputSizeUser for Kmac {
    type OutputSize = U32;
}

impl Update for Kmac {
    fn update(&mut self, data: &[u8]) {
        self.hash.update(data);
    }
}

impl FixedOutput for Kmac {
    fn finalize_into(mut self, out: &mut Output<Self>) {
        // The message follows the key's one block.
        self.hash.pad(64);
        self.hash.update(&*self.complement);
        self.hash.finalize_into(out);
    }
}
