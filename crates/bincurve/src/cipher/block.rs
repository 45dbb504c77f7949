//! Every block cipher behind one interface, so that a mode is written once.

use alloc::boxed::Box;

use cbc::cipher::{
    Array, BlockCipherDecrypt, BlockCipherEncrypt, BlockModeDecrypt, BlockModeEncrypt, InnerIvInit,
    KeyInit,
};

use super::bulk;
use super::gost::Gost;
use super::kalyna::Kalyna;
use super::legacy::{Desx, Seed};
use crate::{Error, Result};

/// A block cipher with the length of its key. All but AES, GOST and Kalyna are only ever read, and
/// look up tables by the key.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Primitive {
    Aes128,
    Aes192,
    Aes256,
    /// With its S-box.
    Gost([u8; 64]),
    Kalyna,
    Des,
    Desx,
    TwoKeyDes,
    TripleDes,
    /// With the length of its key, all of which counts.
    Rc2(u8),
    Blowfish,
    Cast5,
    Idea,
    Seed,
}

impl Primitive {
    pub fn key_len(&self) -> usize {
        match self {
            Self::Des => 8,
            Self::Aes128
            | Self::TwoKeyDes
            | Self::Blowfish
            | Self::Cast5
            | Self::Idea
            | Self::Seed => 16,
            Self::Aes192 | Self::Desx | Self::TripleDes => 24,
            Self::Aes256 | Self::Gost(_) | Self::Kalyna => 32,
            Self::Rc2(len) => usize::from(*len),
        }
    }

    pub fn block_len(&self) -> usize {
        match self {
            Self::Aes128 | Self::Aes192 | Self::Aes256 | Self::Seed => 16,
            Self::Kalyna => 32,
            Self::Gost(_) | Self::Des | Self::Desx | Self::TwoKeyDes | Self::TripleDes => 8,
            Self::Rc2(_) | Self::Blowfish | Self::Cast5 | Self::Idea => 8,
        }
    }

    pub fn keyed(&self, key: &[u8]) -> Result<Box<dyn Keyed>> {
        fn boxed<C: KeyInit + Keyed + 'static>(key: &[u8]) -> Box<dyn Keyed> {
            Box::new(C::new_from_slice(key).expect("the length is checked"))
        }

        Error::check_length("the cipher's key", self.key_len(), key.len())?;
        Ok(match self {
            Self::Aes128 => boxed::<aes::Aes128>(key),
            Self::Aes192 => boxed::<aes::Aes192>(key),
            Self::Aes256 => boxed::<aes::Aes256>(key),
            Self::Gost(dke) => Box::new(Gost::new(dke, &key.as_chunks().0[0])),
            Self::Kalyna => Box::new(Kalyna::new(&key.as_chunks().0[0])),
            Self::Des => boxed::<des::Des>(key),
            Self::Desx => Box::new(Desx::new(key.as_chunks().0)),
            Self::TwoKeyDes => boxed::<des::TdesEde2>(key),
            Self::TripleDes => boxed::<des::TdesEde3>(key),
            Self::Rc2(_) => boxed::<rc2::Rc2>(key),
            Self::Blowfish => boxed::<blowfish::Blowfish>(key),
            Self::Cast5 => boxed::<cast5::Cast5>(key),
            Self::Idea => boxed::<idea::Idea>(key),
            Self::Seed => Box::new(Seed::new(&key.as_chunks().0[0])),
        })
    }
}

/// A block cipher under a key. The data is whole blocks, and an IV is one.
pub(super) trait Keyed {
    fn encrypt_ecb(&self, data: &mut [u8]);
    fn decrypt_ecb(&self, data: &mut [u8]);

    fn encrypt_cbc(&self, iv: &[u8], data: &mut [u8]) {
        bulk::encrypt_cbc(self, iv, data);
    }

    fn decrypt_cbc(&self, iv: &[u8], data: &mut [u8]) {
        bulk::decrypt_cbc(self, iv, data);
    }

    /// `register` is the IV, and becomes the last block of the ciphertext.
    fn encrypt_cfb(&self, register: &mut [u8], data: &mut [u8]) {
        bulk::encrypt_cfb(self, register, data);
    }
}

impl<C: BlockCipherEncrypt + BlockCipherDecrypt> Keyed for C {
    fn encrypt_ecb(&self, data: &mut [u8]) {
        self.encrypt_blocks(Array::slice_as_chunks_mut(data).0);
    }

    fn decrypt_ecb(&self, data: &mut [u8]) {
        self.decrypt_blocks(Array::slice_as_chunks_mut(data).0);
    }

    fn encrypt_cbc(&self, iv: &[u8], data: &mut [u8]) {
        let mut mode = cbc::Encryptor::inner_iv_init(self, &Array::slice_as_chunks(iv).0[0]);
        mode.encrypt_blocks(Array::slice_as_chunks_mut(data).0);
    }

    fn decrypt_cbc(&self, iv: &[u8], data: &mut [u8]) {
        let mut mode = cbc::Decryptor::inner_iv_init(self, &Array::slice_as_chunks(iv).0[0]);
        mode.decrypt_blocks(Array::slice_as_chunks_mut(data).0);
    }
}

/// Gives the `cipher` crate's traits to a type whose methods `forward` and `backward` take a block.
macro_rules! block_cipher {
    ($type:ty, $size:ident) => {
        const _: () = {
            use cbc::cipher::consts::{U1, $size};
            use cbc::cipher::*;

            impl BlockSizeUser for $type {
                type BlockSize = $size;
            }

            impl ParBlocksSizeUser for $type {
                type ParBlocksSize = U1;
            }

            impl BlockCipherEncBackend for $type {
                fn encrypt_block(&self, mut block: InOut<'_, '_, Block<Self>>) {
                    *block.get_out() = Array(self.forward(block.get_in().0));
                }
            }

            impl BlockCipherDecBackend for $type {
                fn decrypt_block(&self, mut block: InOut<'_, '_, Block<Self>>) {
                    *block.get_out() = Array(self.backward(block.get_in().0));
                }
            }

            impl BlockCipherEncrypt for $type {
                fn encrypt_with_backend(&self, f: impl BlockCipherEncClosure<BlockSize = $size>) {
                    f.call(self);
                }
            }

            impl BlockCipherDecrypt for $type {
                fn decrypt_with_backend(&self, f: impl BlockCipherDecClosure<BlockSize = $size>) {
                    f.call(self);
                }
            }
        };
    };
}

pub(super) use block_cipher;
