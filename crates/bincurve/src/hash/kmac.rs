//! Kupyna-256 for keys and passwords, and its MAC (DSTU 7564:2014).
//!
//! The `kupyna` crate, which hashes messages, always indexes tables. This is constant-time where
//! the CPU has byte shuffles.

use bincurve_sbox::kupyna::{self, START, State};
use digest::array::Array;
use digest::block_api::{BlockSizeUser, Buffer, BufferKindUser, Eager};
use digest::common::KeySizeUser;
use digest::consts::{U32, U64};
use digest::{
    FixedOutput, HashMarker, InvalidLength, Key, KeyInit, Output, OutputSizeUser, Update,
};
use zeroize::Zeroizing;

use crate::base::backend::shuffles;

#[derive(Clone)]
pub(crate) struct SecretKupyna {
    state: State,
    buffer: Buffer<Self>,
    /// Bytes taken so far.
    len: u64,
}

impl SecretKupyna {
    /// Pads to a whole block, as for a message that began at byte `start`, itself a block's start.
    fn pad(&mut self, start: u64) {
        let Self { state, buffer, len } = self;
        let bits = (u128::from(*len - start) << 3).to_le_bytes();
        *len = (*len + 13).next_multiple_of(64);
        buffer.digest_pad(0x80, &bits[..12], |block| {
            kupyna::compress(shuffles(), state, &block.0)
        });
    }
}

impl Default for SecretKupyna {
    fn default() -> Self {
        Self {
            state: START,
            buffer: Default::default(),
            len: 0,
        }
    }
}

impl HashMarker for SecretKupyna {}

impl BlockSizeUser for SecretKupyna {
    type BlockSize = U64;
}

impl BufferKindUser for SecretKupyna {
    type BufferKind = Eager;
}

impl OutputSizeUser for SecretKupyna {
    type OutputSize = U32;
}

impl Update for SecretKupyna {
    fn update(&mut self, data: &[u8]) {
        self.len += data.len() as u64;
        self.buffer.digest_blocks(data, |blocks| {
            for block in blocks {
                kupyna::compress(shuffles(), &mut self.state, &block.0);
            }
        });
    }
}

impl FixedOutput for SecretKupyna {
    fn finalize_into(mut self, out: &mut Output<Self>) {
        self.pad(0);
        *out = Array(kupyna::output(shuffles(), &self.state));
    }
}

/// The hash of the padded key, the padded message and the key's complement.
#[derive(Clone)]
pub(crate) struct Kmac {
    hash: SecretKupyna,
    complement: Zeroizing<[u8; 32]>,
}

impl KeySizeUser for Kmac {
    type KeySize = U32;
}

impl KeyInit for Kmac {
    fn new(key: &Key<Self>) -> Self {
        let mut hash = SecretKupyna::default();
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

#[cfg(test)]
mod tests {
    use digest::Digest;

    use super::SecretKupyna;

    #[test]
    fn digests_are_those_of_the_kupyna_crate() {
        let bytes = bincurve_testkit::SeededRng::new(7564).bytes(200);
        for message in (0..200).map(|len| &bytes[..len]) {
            assert_eq!(
                SecretKupyna::digest(message),
                kupyna::Kupyna256::digest(message)
            );
        }
    }
}
