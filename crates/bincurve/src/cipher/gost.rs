//! GOST 28147-89 with any S-box, and its MAC. Keys and blocks are little-endian.

pub(crate) use bincurve_sbox::gost28147::DKE_1;
use bincurve_sbox::gost28147::{self, Key, SBox};
use zeroize::Zeroizing;

use super::block::Keyed;
use crate::base::backend::for_s_boxes;

pub(crate) struct Gost {
    s_box: SBox,
    key: Zeroizing<Key>,
}

impl Keyed for Gost {
    fn encrypt_ecb(&self, data: &mut [u8]) {
        gost28147::encrypt(
            for_s_boxes(),
            &self.s_box,
            &self.key,
            data.as_chunks_mut().0,
        );
    }

    fn decrypt_ecb(&self, data: &mut [u8]) {
        gost28147::decrypt(
            for_s_boxes(),
            &self.s_box,
            &self.key,
            data.as_chunks_mut().0,
        );
    }

    fn encrypt_cfb(&self, register: &mut [u8], data: &mut [u8]) {
        let register = &mut register.as_chunks_mut().0[0];
        gost28147::encrypt_cfb(&self.s_box, &self.key, register, data.as_chunks_mut().0);
    }
}

impl Gost {
    /// `dke` is the S-box as files pack it.
    pub fn new(dke: &[u8; 64], key: &[u8; 32]) -> Self {
        Self {
            s_box: SBox::new(dke),
            key: Zeroizing::new(gost28147::key(key)),
        }
    }

    pub fn backward(&self, mut block: [u8; 8]) -> [u8; 8] {
        self.decrypt_ecb(&mut block);
        block
    }

    /// The MAC of a message of two blocks or more. Its last block is filled with zeros.
    pub fn mac(&self, message: &[u8]) -> [u8; 4] {
        let state = message.chunks(8).fold(0, |state, piece| {
            let mut block = [0; 8];
            block[..piece.len()].copy_from_slice(piece);
            gost28147::mac_rounds(&self.s_box, &self.key, state ^ u64::from_le_bytes(block))
        });
        (state as u32).to_le_bytes()
    }
}
