//! Kalyna (DSTU 7624:2014) with a block and a key of 256 bits, and its CMAC.

use bincurve_sbox::{Shuffles, kalyna};
use zeroize::Zeroizing;

use super::block::block_cipher;
use super::modes::xor;
use crate::base::backend::shuffles;

pub(super) struct Kalyna {
    shuffles: Option<Shuffles>,
    keys: Zeroizing<kalyna::Schedule>,
}

block_cipher!(Kalyna, U32);

impl Kalyna {
    pub fn new(key: &[u8; 32]) -> Self {
        let shuffles = shuffles();
        let keys = Zeroizing::new(kalyna::schedule(shuffles, key));
        Self { shuffles, keys }
    }

    fn forward(&self, mut block: [u8; 32]) -> [u8; 32] {
        kalyna::encrypt(self.shuffles, &self.keys, &mut block);
        block
    }

    fn backward(&self, mut block: [u8; 32]) -> [u8; 32] {
        kalyna::decrypt(self.shuffles, &self.keys, &mut block);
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
