//! GOST 28147-89 with any S-box, and its MAC. Keys and blocks are little-endian.

pub(crate) use bincurve_sbox::gost28147::DKE_1;
use bincurve_sbox::gost28147::{self, Key, SBox};
use zeroize::Zeroizing;

use super::block::block_cipher;

pub(crate) struct Gost {
    s_box: SBox,
    key: Zeroizing<Key>,
}

block_cipher!(Gost, U8);

impl Gost {
    /// `dke` is the S-box as files pack it.
    pub fn new(dke: &[u8; 64], key: &[u8; 32]) -> Self {
        Self {
            s_box: SBox::new(dke),
            key: Zeroizing::new(gost28147::key(key)),
        }
    }

    fn forward(&self, block: [u8; 8]) -> [u8; 8] {
        (self.s_box.encrypt(&self.key, u64::from_le_bytes(block))).to_le_bytes()
    }

    pub fn backward(&self, block: [u8; 8]) -> [u8; 8] {
        (self.s_box.decrypt(&self.key, u64::from_le_bytes(block))).to_le_bytes()
    }

    /// The MAC of a message of two blocks or more. Its last block is filled with zeros.
    pub fn mac(&self, message: &[u8]) -> [u8; 4] {
        let state = message.chunks(8).fold(0, |state, piece| {
            let mut block = [0; 8];
            block[..piece.len()].copy_from_slice(piece);
            (self.s_box).mac_rounds(&self.key, state ^ u64::from_le_bytes(block))
        });
        (state as u32).to_le_bytes()
    }
}
