//! The hash GOST 34.311-95, with the default S-box and a start value of zero.

use bincurve_sbox::gost34311::{self, State};
use digest::array::Array;
use digest::block_api::{
    Block, BlockSizeUser, Buffer, BufferKindUser, Eager, FixedOutputCore, OutputSizeUser,
    UpdateCore,
};
use digest::consts::U32;
use digest::{HashMarker, Output};

use crate::base::backend::for_s_boxes;

digest::buffer_fixed!(
    /// For public messages: it may index tables by them.
    pub(crate) struct Gost34311(Core<false>);
    impl: BaseFixedTraits Default Clone HashMarker;
);

digest::buffer_fixed!(
    /// The same hash in constant time, for keys and passwords.
    pub(crate) struct SecretGost(Core<true>);
    impl: BaseFixedTraits Default Clone HashMarker;
);

#[derive(Clone, Default)]
pub(crate) struct Core<const SECRET: bool> {
    state: State,
    /// Of the blocks, modulo 2^256.
    sum: State,
    /// Whole blocks taken so far.
    count: u64,
}

impl<const SECRET: bool> Core<SECRET> {
    fn steps(&mut self, blocks: &[[u8; 32]]) {
        let backend = for_s_boxes();
        match SECRET || backend.has_few_integer_units() {
            true => gost34311::steps(backend, &mut self.state, blocks),
            false => gost34311::steps_vartime(backend, &mut self.state, blocks),
        }
    }
}

fn bytes([a, b, c, d]: State) -> [u8; 32] {
    let mut bytes = [0; 32];
    bytes.copy_from_slice(
        [
            a.to_le_bytes(),
            b.to_le_bytes(),
            c.to_le_bytes(),
            d.to_le_bytes(),
        ]
        .as_flattened(),
    );
    bytes
}

impl<const SECRET: bool> HashMarker for Core<SECRET> {}

impl<const SECRET: bool> BlockSizeUser for Core<SECRET> {
    type BlockSize = U32;
}

impl<const SECRET: bool> OutputSizeUser for Core<SECRET> {
    type OutputSize = U32;
}

impl<const SECRET: bool> BufferKindUser for Core<SECRET> {
    type BufferKind = Eager;
}

impl<const SECRET: bool> UpdateCore for Core<SECRET> {
    fn update_blocks(&mut self, blocks: &[Block<Self>]) {
        let blocks = Array::cast_slice_to_core(blocks);
        self.count += blocks.len() as u64;
        gost34311::add_blocks(&mut self.sum, blocks);
        self.steps(blocks);
    }
}

impl<const SECRET: bool> FixedOutputCore for Core<SECRET> {
    fn finalize_fixed_core(&mut self, buffer: &mut Buffer<Self>, out: &mut Output<Self>) {
        let bits = [
            self.count << 8 | (buffer.get_pos() as u64) << 3,
            self.count >> 56,
            0,
            0,
        ];
        if buffer.get_pos() > 0 {
            self.update_blocks(&[buffer.pad_with_zeros()]);
        }
        self.steps(&[bytes(bits), bytes(self.sum)]);
        *out = Array(bytes(self.state));
    }
}

#[cfg(test)]
mod tests {
    use bincurve_testkit::SeededRng;
    use gost94::{Digest, Gost94UA};

    use super::SecretGost;
    use crate::Hash;

    #[test]
    fn digests_are_those_of_the_gost94_crate() {
        let mut rng = SeededRng::new(34311);
        for len in 0..200 {
            // All ones carry through the whole sum.
            for message in [rng.bytes(len), std::vec![0xff; len]] {
                let expected = Gost94UA::digest(&message);
                let mut hasher = Hash::Gost34311.hasher();
                (message.chunks(1 + len % 45)).for_each(|piece| hasher.update(piece));
                assert_eq!(hasher.finalize().unwrap()[..], expected[..]);
                assert_eq!(SecretGost::digest(&message), expected);
            }
        }
    }
}
