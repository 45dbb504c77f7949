//! Kalyna (DSTU 7624:2014) with a block and a key of 256 bits, and its CMAC.

use bincurve_sbox::kalyna;
use zeroize::Zeroizing;

use super::block::Keyed;
use super::modes::xor;
use crate::base::backend::for_s_boxes;

pub(super) struct Kalyna {
    keys: Zeroizing<kalyna::Schedule>,
}

impl Keyed for Kalyna {
    fn encrypt_ecb(&self, data: &mut [u8]) {
        kalyna::encrypt(for_s_boxes(), &self.keys, data.as_chunks_mut().0);
    }

    fn decrypt_ecb(&self, data: &mut [u8]) {
        kalyna::decrypt(for_s_boxes(), &self.keys, data.as_chunks_mut().0);
    }

    fn encrypt_cfb(&self, register: &mut [u8], data: &mut [u8]) {
        let register = &mut register.as_chunks_mut().0[0];
        kalyna::encrypt_cfb(for_s_boxes(), &self.keys, register, data.as_chunks_mut().0);
    }
}

impl Kalyna {
    pub fn new(key: &[u8; 32]) -> Self {
        let mut keys = Zeroizing::<kalyna::Schedule>::default();
        kalyna::schedule(for_s_boxes(), key, &mut keys);
        Self { keys }
    }

    fn forward(&self, mut block: [u8; 32]) -> [u8; 32] {
        self.encrypt_ecb(&mut block);
        block
    }

    /// The CMAC of whole blocks: CBC-MAC, with E(0) added to the last block and nothing doubled.
    pub fn cmac(&self, blocks: &[[u8; 32]]) -> [u8; 32] {
        let mut state = [0; 32];
        for (i, block) in blocks.iter().enumerate() {
            xor(&mut state, block);
            if i + 1 == blocks.len() {
                xor(&mut state, &self.forward([0; 32]));
            }
            state = self.forward(state);
        }
        state
    }
}
