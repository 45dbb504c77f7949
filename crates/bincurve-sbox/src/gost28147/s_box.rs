//! GOST's eight S-boxes of 4 bits, and the round function on one word.

use crate::cpu::pin;
use crate::table;

/// The S-box that Ukraine's software uses unless told otherwise, DKE No. 1.
pub const DKE_1: [u8; 64] = crate::hex(
    "a9d6eb45f13c708280c4967b231f5eadf658eba4c037291d38d96bf025ca4e17\
     f8e9720dc615b43a28975f0bc1dea36438b564ea2c179fd0123e6db8fac57904",
);

/// What S-box `row` of a DKE makes of `input`. Row 0 acts on the lowest four bits.
pub const fn entry(dke: &[u8; 64], row: usize, input: usize) -> u8 {
    dke[8 * row + input / 2] >> (4 - input % 2 * 4) & 15
}

/// Eight S-boxes, in the form that each way of computing them takes.
#[derive(Clone)]
pub struct SBox {
    /// Those of the low and of the high nibble of each byte, with their entries in that nibble.
    #[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
    pub(crate) in_place: [[[u8; 16]; 4]; 2],
    /// Rows 4 and 0, 6 and 2, 1 and 5, and 3 and 7, in the low and the high nibble. Each is less its
    /// value at 0, so that an index that is masked away adds nothing.
    pub(crate) pairs: [[u8; 16]; 4],
    /// The round function of zero, which `pairs` leaves out.
    pub(crate) at_zero: u32,
    /// Each half of word i multiplies the product of the input bits that are set in i.
    terms: [u64; 16],
    /// Each S-box as 16 nibbles, rotated so that its entry for 0 is in its place in a half block.
    rows: [u64; 8],
}

impl SBox {
    /// From the packed form that files hold.
    pub const fn new(dke: &[u8; 64]) -> Self {
        let (mut terms, mut rows, mut i) = ([0; 16], [0; 8], 0);
        while i < 8 * 16 {
            let (row, input) = (i / 16, i % 16);
            terms[input] |= (entry(dke, row, input) as u64 * 0x1_0000_0001) << (4 * row);
            rows[row] |= (entry(dke, row, input) as u64) << (4 * (row + input) % 64);
            i += 1;
        }
        let at_zero = (terms[0] as u32).rotate_left(11);
        // The Möbius transform: a coefficient is the sum of the values at its subsets.
        i = 0;
        while i < 4 * 16 {
            let (bit, input) = (1 << (i / 16), i % 16);
            if input & bit != 0 {
                terms[input] ^= terms[input ^ bit];
            }
            i += 1;
        }
        let in_place = table![[[0; 16]; 4]; 2; |high| table![[0; 16]; 4; |place| {
            table![0; 16; |input| entry(dke, 2 * place + high, input) << (4 * high)]
        }]];
        let pairs = table![[0; 16]; 4; |pair| table![0; 16; |input| {
            let (low, high) = [(4, 0), (6, 2), (1, 5), (3, 7)][pair];
            let zero = entry(dke, low, 0) | entry(dke, high, 0) << 4;
            zero ^ (entry(dke, low, input) | entry(dke, high, input) << 4)
        }]];
        Self {
            in_place,
            pairs,
            at_zero,
            terms,
            rows,
        }
    }

    /// The round function of two half blocks, to which the subkeys have been added.
    ///
    /// Each output bit of an S-box is a polynomial over GF(2) in its four input bits. A word holds
    /// one coefficient of all the polynomials, so that Horner's rule evaluates them together.
    #[inline(always)]
    pub(crate) fn round_of_two(&self, [first, second]: [u32; 2]) -> [u32; 2] {
        let x = u64::from(second) << 32 | u64::from(first);
        let spread = |bit: u32| {
            let low = x >> bit & 0x1111_1111_1111_1111;
            (low << 4).wrapping_sub(low)
        };
        let (a, b, c, d, t) = (spread(0), spread(1), spread(2), spread(3), &self.terms);
        let four = |i: usize| t[i] ^ a & t[i + 1] ^ b & (t[i + 2] ^ a & t[i + 3]);
        let y = four(0) ^ c & four(4) ^ d & (four(8) ^ c & four(12));
        [
            (y as u32).rotate_left(11),
            ((y >> 32) as u32).rotate_left(11),
        ]
    }

    /// The same of one half block. Where a rotation of 64 bits is one instruction, whose time does not
    /// depend on its count, the chain is shorter if each nibble turns a register that holds its S-box.
    #[inline(always)]
    pub(crate) fn round_soon(&self, x: u32) -> u32 {
        if !cfg!(any(target_arch = "x86_64", target_arch = "aarch64")) {
            return self.round_of_two([x, 0])[0];
        }
        let counts = [pin(x << 2 & 0x3c3c_3c3c), pin(x >> 2 & 0x3c3c_3c3c)];
        let nibble = |row: usize| {
            let turned = self.rows[row].rotate_right(counts[row % 2] >> (row / 2 * 8));
            turned as u32 & 15 << (4 * row)
        };
        let byte = |place: usize| pin(nibble(2 * place) | nibble(2 * place + 1));
        (pin(byte(0) | byte(1)) | pin(byte(2) | byte(3))).rotate_left(11)
    }
}
