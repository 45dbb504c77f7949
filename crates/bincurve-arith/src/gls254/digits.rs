//! Scalars as Gaussian integers, and their digits.
//!
//! ψ² = −1, so k₀ + k₁i stands for the scalar k₀ + k₁μ. Modulo π = e + fi, whose norm is n, each
//! scalar has a form with halves of 127 bits whose sum is odd. Its product by 1 + i has two odd halves,
//! and so has digits a + bi in base 2ʷ with both a and b odd. No digit is zero. Up to the units ±1 and
//! ±i there are 4ʷ⁻¹ of them, and a table has the multiple (a + bi)/(1 + i) for each with a, b > 0.

use super::constants::{LATTICE, RECIPROCALS};
use crate::{Words, ct, ct::Mask, params::int};

/// The width of a digit in a variable point's multiple. A table of 16 costs more than it saves.
pub const WIDTH: usize = 2;
/// The digits of a whole scalar at that width.
pub const STEPS: usize = 128 / WIDTH;

/// ±ψᵗ of one entry of a table.
#[derive(Clone, Copy)]
pub struct Digit {
    /// 2ʷ⁻¹⌊a/2⌋ + ⌊b/2⌋.
    pub index: u64,
    pub turn: Mask,
    pub negate: Mask,
}

/// (K − 1)/2 for each half K of (k₀ + k₁i)(1 + i). Wiped on drop.
#[derive(Default)]
pub struct Digits([i128; 2]);

impl Digits {
    /// The digits of k₀ + k₁i, where k₀ + k₁ is odd.
    pub fn of_halves(k0: i128, k1: i128) -> Self {
        Self([(k0 >> 1) - (k1 >> 1) - (k1 & 1), (k0 >> 1) + (k1 >> 1)])
    }

    /// The digits of a scalar below n.
    ///
    /// The quotient k/π is (ke − kfi)/n, and each part is estimated to within 1/8. One is rounded to the
    /// nearest integer, and the other down or up, whichever leaves an odd sum. The remainder is then
    /// below |9/8 + 5i/8|·√n < 2¹²⁷ in size, so it can be computed modulo 2¹²⁸.
    pub fn of(k: &Words) -> Self {
        let whole = |words: &[u64]| u128::from(words[0]) | u128::from(words[1]) << 64;
        let [(floor, _), (down, half)] = RECIPROCALS.map(|reciprocal| {
            let mut product = [0; 6];
            int::add_product(&mut product, &reciprocal, &k[..4]);
            (whole(&product[4..]), u128::from(product[3] >> 63))
        });
        let (k, [e, f]) = (whole(k), LATTICE);
        let p = down.wrapping_add(half);
        let q = floor.wrapping_add(!(k ^ floor ^ p) & 1);
        let k0 = k
            .wrapping_sub(q.wrapping_mul(e))
            .wrapping_sub(p.wrapping_mul(f));
        let k1 = p.wrapping_mul(e).wrapping_sub(q.wrapping_mul(f));
        Self::of_halves(k0 as i128, k1 as i128)
    }

    /// For each half, 64 bits of the groups from `place` up, of `count` that are `width` bits wide.
    ///
    /// With m bits in all, K = Σ (2g + 1 − 2ʷ)·2ʷʲ for the groups g of (K − 1)/2 + 2ᵐ⁻¹.
    #[inline(always)]
    pub fn groups(&self, width: usize, place: usize, count: usize) -> [u64; 2] {
        let bias = 1u64.unbounded_shl((width * (count - place) - 1) as u32);
        let [first, second] = self.0;
        let shift = width * place;
        [
            (first >> shift) as u64 ^ bias,
            (second >> shift) as u64 ^ bias,
        ]
    }

    /// The digit of the first of those groups.
    #[inline(always)]
    pub fn get(&self, width: usize, place: usize, count: usize) -> Digit {
        let (groups, top) = (self.groups(width, place, count), width - 1);
        let read = |group: u64| {
            let negative = Mask::from_bit(!group >> top);
            (negative, (group ^ negative.word()) & ((1 << top) - 1))
        };
        let ((left, a), (below, b)) = (read(groups[0]), read(groups[1]));
        let turn = Mask::from_bit(left.word() ^ below.word());
        Digit {
            index: turn.select(b << top | a, a << top | b),
            turn,
            negate: below,
        }
    }
}

impl Drop for Digits {
    fn drop(&mut self) {
        ct::wipe(&mut self.0, 0);
    }
}
