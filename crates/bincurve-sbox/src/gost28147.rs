//! The block cipher GOST 28147-89, with any S-box and no table.
//!
//! Each output bit of an S-box is a polynomial over GF(2) in its four input bits. A word holds the
//! inputs of all eight S-boxes, and a word holds one coefficient of all 32 polynomials, so that
//! Horner's rule evaluates them together.

use core::array::from_fn;

/// The S-box that Ukraine's software uses unless told otherwise, DKE No. 1.
pub const DKE_1: [u8; 64] = crate::hex(
    "a9d6eb45f13c708280c4967b231f5eadf658eba4c037291d38d96bf025ca4e17\
     f8e9720dc615b43a28975f0bc1dea36438b564ea2c179fd0123e6db8fac57904",
);

/// What S-box `row` of a DKE makes of `input`. Row 0 acts on the lowest four bits.
pub(crate) const fn entry(dke: &[u8; 64], row: usize, input: usize) -> u8 {
    dke[8 * row + input / 2] >> (4 - input % 2 * 4) & 15
}

/// Eight S-boxes. Word i multiplies the product of the input bits that are set in i.
#[derive(Clone)]
pub struct SBox([u32; 16]);

impl SBox {
    /// From the packed form that files hold.
    pub const fn new(dke: &[u8; 64]) -> Self {
        let (mut terms, mut i) = ([0; 16], 0);
        while i < 16 * 16 * 8 {
            // The Möbius transform: a coefficient is the sum of the values at its subsets.
            let (term, input, row) = (i / 128, i / 8 % 16, i % 8);
            if input & !term == 0 {
                terms[term] ^= (entry(dke, row, input) as u32) << (4 * row);
            }
            i += 1;
        }
        Self(terms)
    }

    /// The round function of a half block to which the subkey has been added.
    #[inline(always)]
    pub(crate) fn round(&self, x: u32) -> u32 {
        let spread = |bit: u32| {
            let low = x >> bit & 0x1111_1111;
            (low << 4).wrapping_sub(low)
        };
        let (a, b, c, d, t) = (spread(0), spread(1), spread(2), spread(3), &self.0);
        let four = |i: usize| t[i] ^ a & t[i + 1] ^ b & (t[i + 2] ^ a & t[i + 3]);
        (four(0) ^ c & four(4) ^ d & (four(8) ^ c & four(12))).rotate_left(11)
    }

    /// The first `count` rounds, with the halves in the order that the next round would take them.
    #[inline(always)]
    fn rounds(&self, count: usize, subkey: impl Fn(usize) -> u32, block: u64) -> u64 {
        let (mut low, mut high) = (block as u32, (block >> 32) as u32);
        for round in 0..count {
            (low, high) = (high ^ self.round(low.wrapping_add(subkey(round))), low);
        }
        u64::from(high) << 32 | u64::from(low)
    }

    /// Encrypts a block, which is read as a little-endian word.
    pub fn encrypt(&self, key: &Key, block: u64) -> u64 {
        (self.rounds(32, |round| key[subkey(round)], block)).rotate_left(32)
    }

    /// Decrypts a block.
    pub fn decrypt(&self, key: &Key, block: u64) -> u64 {
        (self.rounds(32, |round| key[subkey(31 - round)], block)).rotate_left(32)
    }

    /// The 16 rounds that the MAC gives each block.
    pub fn mac_rounds(&self, key: &Key, block: u64) -> u64 {
        self.rounds(16, |round| key[subkey(round)], block)
    }
}

/// The subkeys.
pub type Key = [u32; 8];

/// Splits a key into its subkeys.
pub fn key(bytes: &[u8; 32]) -> Key {
    from_fn(|i| u32::from_le_bytes(bytes.as_chunks().0[i]))
}

/// The subkey that a round of encryption takes.
#[inline(always)]
pub(crate) const fn subkey(round: usize) -> usize {
    if round < 24 { round % 8 } else { 31 - round }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_polynomials_give_the_entries_of_any_s_box() {
        let mut rng = bincurve_testkit::SeededRng::new(28147);
        for _ in 0..50 {
            let dke = rng.bytes(64).try_into().unwrap();
            let s_box = SBox::new(&dke);
            for x in rng
                .bytes(400)
                .as_chunks()
                .0
                .iter()
                .map(|&x| u32::from_le_bytes(x))
            {
                let look_up = |row| u32::from(entry(&dke, row, x as usize >> (4 * row) & 15));
                let expected: u32 = (0..8).map(|row| look_up(row) << (4 * row)).sum();
                assert_eq!(s_box.round(x), expected.rotate_left(11));
            }
        }
    }
}
