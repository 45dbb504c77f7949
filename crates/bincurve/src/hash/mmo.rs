//! Zigbee's hash, the Matyas-Meyer-Oseas construction on AES-128, and its HMAC.

use aes::Aes128Enc;
use aes::cipher::{BlockCipherEncrypt, KeyInit};

use crate::base::bytes::{SecretBytes, wipe};
use crate::hash::Engine;

/// The length of a block, a digest and a key.
pub(crate) const LEN: usize = 16;

#[derive(Clone, Default)]
pub(crate) struct AesMmo {
    state: [u8; LEN],
    block: [u8; LEN],
    /// Bytes taken so far.
    len: u64,
}

impl AesMmo {
    fn filled(&self) -> usize {
        self.len as usize % LEN
    }

    /// The state becomes the block encrypted under it, plus the block.
    fn compress(&mut self) {
        let cipher = Aes128Enc::new((&self.state).into());
        cipher.encrypt_block_b2b((&self.block).into(), (&mut self.state).into());
        (self.state.iter_mut().zip(&self.block)).for_each(|(state, byte)| *state ^= byte);
    }
}

impl Engine for AesMmo {
    const BLOCK_LEN: usize = LEN;
    const OUTPUT_LEN: usize = LEN;

    fn update(&mut self, mut data: &[u8]) {
        while !data.is_empty() {
            let start = self.filled();
            let (part, rest) = data.split_at(data.len().min(LEN - start));
            self.block[start..][..part.len()].copy_from_slice(part);
            self.len += part.len() as u64;
            if self.filled() == 0 {
                self.compress();
            }
            data = rest;
        }
    }

    fn finish(mut self, out: &mut [u8]) {
        // The length in bits takes 16 bits if it fits, and otherwise 32 followed by 16 zeros.
        let [a, b, c, d] = (self.len as u32).wrapping_mul(8).to_be_bytes();
        let trailer: &[u8] = match (a, b) {
            (0, 0) => &[c, d],
            _ => &[a, b, c, d, 0, 0],
        };
        self.update(&[0x80]);
        self.update(&[0; LEN][..(2 * LEN - self.filled() - trailer.len()) % LEN]);
        self.update(trailer);
        out.copy_from_slice(&self.state);
    }

    fn overflowed(&self) -> bool {
        self.len >= 1 << (32 - 3)
    }
}

impl Drop for AesMmo {
    fn drop(&mut self) {
        wipe(&mut self.state);
        wipe(&mut self.block);
    }
}

/// The hash of `first` and then `rest`, which are short.
pub(crate) fn digest(first: &[u8], rest: &[&[u8]]) -> SecretBytes {
    let (mut hash, mut out) = (AesMmo::default(), SecretBytes::zeros(LEN));
    hash.update(first);
    rest.iter().for_each(|part| hash.update(part));
    hash.finish(out.as_mut_slice());
    out
}

/// HMAC (FIPS 198), with a key of one block.
pub(crate) fn hmac(key: &SecretBytes, message: &[&[u8]]) -> SecretBytes {
    let padded = |pad: u8| {
        let mut block = key.clone();
        (block.as_mut_slice().iter_mut()).for_each(|byte| *byte ^= pad);
        block
    };
    digest(&padded(0x5c), &[&digest(&padded(0x36), message)])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_length_must_fit_in_32_bits() {
        let mut hash = AesMmo {
            state: [0; LEN],
            block: [0; LEN],
            len: (1 << 29) - 2,
        };
        hash.update(&[0]);
        assert!(!hash.overflowed());
        hash.update(&[0]);
        assert!(hash.overflowed());
    }
}
