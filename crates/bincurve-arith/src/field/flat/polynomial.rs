//! Products and squares of polynomials that are held in words, before reduction.

use super::karatsuba;
use crate::{
    MAX_WORDS,
    cpu::limb::{self, Limb},
    ct::Mask,
};

/// A product, lowest word first.
pub type Double = [u64; 2 * MAX_WORDS];

/// Repeats a block for each constant `$i` below `$count`, which is at most 18.
macro_rules! each_limb {
    ($i:ident < $count:expr => $body:expr) => {
        unroll!(@each $i, $count, $body, 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17)
    };
}

/// The limbs that [`product`] takes for a field of this degree. A single bit beyond whole words is
/// not worth another limb.
pub const fn limbs(degree: usize) -> usize {
    (degree - (degree % 64 == 1) as usize).div_ceil(limb_bits(degree))
}

/// The size of those limbs.
pub const fn limb_bits(degree: usize) -> usize {
    limb::limb_bits(degree - (degree % 64 == 1) as usize)
}

/// Adds `value`, of at most `bits` bits, times z to the public power `at`.
#[inline(always)]
pub fn add_at(sum: &mut Double, at: usize, value: u64, bits: usize) {
    sum[at / 64] ^= value << (at % 64);
    if at % 64 + bits > 64 && at / 64 + 1 < sum.len() {
        sum[at / 64 + 1] ^= value >> (64 - at % 64);
    }
}

#[inline(always)]
fn to_limbs<const BITS: usize, const N: usize>(a: &[u64]) -> [Limb; N] {
    let mut limbs = [0; N];
    each_limb!(i < N => {
        let (word, offset) = (BITS * i / 64, BITS * i % 64);
        let mut bits = a[word] >> offset;
        if offset + BITS > 64 {
            bits |= a[word + 1] << (64 - offset);
        }
        limbs[i] = (bits & u64::MAX >> (64 - BITS)) as Limb;
    });
    limbs
}

/// The product of the first `N` limbs of `BITS` bits in each operand.
#[inline(always)]
#[allow(clippy::useless_conversion, reason = "a limb may be narrower")]
pub fn product<const BITS: usize, const N: usize>(a: &[u64], b: &[u64]) -> Double {
    let [low, high] =
        karatsuba::product::<BITS, N>(&to_limbs::<BITS, N>(a), &to_limbs::<BITS, N>(b));
    let mut product = [0; _];
    each_limb!(i < N => {
        add_at(&mut product, BITS * i, low[i].into(), BITS);
        add_at(&mut product, BITS * (N + i), high[i].into(), BITS);
    });
    product
}

/// Completes a [`product`] whose operands have one more bit, at the bottom of word `top`.
#[inline(always)]
pub fn add_top_bits(product: &mut Double, a: &[u64], b: &[u64], top: usize) {
    let (a_top, b_top) = (Mask::from_bit(a[top]).word(), Mask::from_bit(b[top]).word());
    for i in 0..top {
        product[top + i] ^= (a[i] & b_top) ^ (b[i] & a_top);
    }
    product[2 * top] = a[top] & b[top];
}

/// The square of a polynomial of `BITS` bits.
#[inline(always)]
pub fn square<const BITS: usize>(a: &[u64]) -> Double {
    let mut square = [0; _];
    if const { limb::VECTORISES } {
        let mut bytes = [[0; 8]; MAX_WORDS];
        unroll!(i < BITS.div_ceil(64) => bytes[i] = a[i].to_le_bytes());
        let mut spread = [[0; 8]; 2 * MAX_WORDS];
        let bytes = &bytes.as_flattened()[..8 * BITS.div_ceil(64)];
        limb::square_bytes(bytes, spread.as_flattened_mut().as_chunks_mut().0);
        each_limb!(i < BITS.div_ceil(32) => square[i] = u64::from_le_bytes(spread[i]));
    } else {
        each_limb!(i < BITS.div_ceil(32) => {
            let half = (a[i / 2] >> (32 * (i % 2))) as u32;
            square[i] = if 32 * i + 1 == BITS { half.into() } else { limb::square(half) };
        });
    }
    square
}
