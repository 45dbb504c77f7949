//! The hash Kupyna (DSTU 7564:2014).

use core::marker::PhantomData;

use bincurve_sbox::kupyna::{self, Block};
use digest::array::ArraySize;
use digest::block_api::BlockSizeUser;
use digest::consts::{U32, U48, U64, U128};
use digest::{FixedOutput, HashMarker, Output, OutputSizeUser, Update};

use crate::base::backend::for_s_boxes;

/// For public messages: they may index tables.
pub(crate) type Kupyna256 = Kupyna<U32, 1, false>;
pub(crate) type Kupyna384 = Kupyna<U48, 2, false>;
pub(crate) type Kupyna512 = Kupyna<U64, 2, false>;

/// The same hashes in constant time, for keys and passwords.
pub(crate) type SecretKupyna256 = Kupyna<U32, 1, true>;
pub(crate) type SecretKupyna384 = Kupyna<U48, 2, true>;
pub(crate) type SecretKupyna512 = Kupyna<U64, 2, true>;

/// With a digest of `Size` bytes, and a block of `N` times 64.
#[derive(Clone)]
pub(crate) struct Kupyna<Size, const N: usize, const SECRET: bool> {
    state: Block<N>,
    /// The bytes that follow the last whole block.
    buffer: Block<N>,
    /// Bytes taken so far.
    len: u64,
    size: PhantomData<Size>,
}

impl<Size, const N: usize, const SECRET: bool> Kupyna<Size, N, SECRET> {
    fn absorb(state: &mut Block<N>, blocks: &[u8], finish: bool) {
        match SECRET {
            true => kupyna::absorb(for_s_boxes(), state, blocks, finish),
            false => kupyna::absorb_vartime(for_s_boxes(), state, blocks, finish),
        }
    }

    fn buffered(&self) -> usize {
        (self.len % (64 * N as u64)) as usize
    }

    /// Pads to a whole block, as for a message that began at byte `start`, itself a block's start.
    pub fn pad(&mut self, start: u64) {
        let bits = (u128::from(self.len - start) << 3).to_le_bytes();
        let zeros = (2 * 64 * N - 13 - self.buffered()) % (64 * N);
        self.update(&[0x80]);
        self.update(&[0; 128][..zeros]);
        self.update(&bits[..12]);
    }
}

impl<Size, const N: usize, const SECRET: bool> Default for Kupyna<Size, N, SECRET> {
    fn default() -> Self {
        Self {
            state: kupyna::start(),
            buffer: [[0; 64]; N],
            len: 0,
            size: PhantomData,
        }
    }
}

impl<Size, const N: usize, const SECRET: bool> HashMarker for Kupyna<Size, N, SECRET> {}

impl<Size, const SECRET: bool> BlockSizeUser for Kupyna<Size, 1, SECRET> {
    type BlockSize = U64;
}

impl<Size, const SECRET: bool> BlockSizeUser for Kupyna<Size, 2, SECRET> {
    type BlockSize = U128;
}

impl<Size: ArraySize, const N: usize, const SECRET: bool> OutputSizeUser
    for Kupyna<Size, N, SECRET>
{
    type OutputSize = Size;
}

impl<Size, const N: usize, const SECRET: bool> Update for Kupyna<Size, N, SECRET> {
    fn update(&mut self, mut data: &[u8]) {
        let buffered = self.buffered();
        self.len += data.len() as u64;
        let buffer = self.buffer.as_flattened_mut();
        if buffered > 0 {
            let Some((head, rest)) = data.split_at_checked(64 * N - buffered) else {
                return buffer[buffered..][..data.len()].copy_from_slice(data);
            };
            buffer[buffered..].copy_from_slice(head);
            Self::absorb(&mut self.state, buffer, false);
            data = rest;
        }
        let (blocks, tail) = data.split_at(data.len() - data.len() % (64 * N));
        if !blocks.is_empty() {
            Self::absorb(&mut self.state, blocks, false);
        }
        buffer[..tail.len()].copy_from_slice(tail);
    }
}

impl<Size: ArraySize, const N: usize, const SECRET: bool> FixedOutput for Kupyna<Size, N, SECRET> {
    fn finalize_into(mut self, out: &mut Output<Self>) {
        self.pad(0);
        Self::absorb(&mut self.state, &[], true);
        out.copy_from_slice(&self.state.as_flattened()[64 * N - Size::USIZE..]);
    }
}

#[cfg(test)]
mod tests {
    use digest::Digest;

    use super::*;

    fn check<Theirs: Digest, Public: Digest, Secret: Digest>() {
        let bytes = bincurve_testkit::SeededRng::new(7564).bytes(400);
        for message in (0..400).map(|len| &bytes[..len]) {
            let expected = Theirs::digest(message);
            let pieces = message.chunks(1 + message.len() * 37 % 150);
            let public = pieces.fold(Public::new(), Public::chain_update);
            assert_eq!(public.finalize()[..], expected[..]);
            assert_eq!(Secret::digest(message)[..], expected[..]);
        }
    }

    #[test]
    fn digests_are_those_of_the_kupyna_crate() {
        check::<::kupyna::Kupyna256, Kupyna256, SecretKupyna256>();
        check::<::kupyna::Kupyna384, Kupyna384, SecretKupyna384>();
        check::<::kupyna::Kupyna512, Kupyna512, SecretKupyna512>();
    }
}
