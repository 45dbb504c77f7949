//! Signed integers in limbs of 56 bits, with room for carries. The last limb in use holds the sign;
//! the others are not negative.

use crate::{MAX_WORDS, Words, cpu::hints::opaque, params::int, words};

pub const LIMB_BITS: usize = 56;
pub const LIMB_MASK: i64 = (1 << LIMB_BITS) - 1;
pub const MAX_LIMBS: usize = 64 * MAX_WORDS / LIMB_BITS + 1;
pub type Limbs = [i64; MAX_LIMBS];

/// The first `count` limbs of a number that is not negative.
#[inline]
pub fn split(a: &[u64], count: usize) -> Limbs {
    let mut out = Limbs::default();
    for (i, limb) in out.iter_mut().enumerate() {
        if i < count {
            *limb = int::window(a, LIMB_BITS * i) as i64 & LIMB_MASK;
        }
    }
    out
}

/// The words of a number that is not negative.
#[inline]
pub fn join(a: &Limbs) -> Words {
    let mut out = words::ZERO;
    for (i, word) in out.iter_mut().enumerate() {
        let (limb, offset) = (64 * i / LIMB_BITS, 64 * i % LIMB_BITS);
        *word = (a[limb] as u64) >> offset | (a[limb + 1] as u64) << (LIMB_BITS - offset);
    }
    out
}

/// The full product of two limbs.
#[inline(always)]
pub fn times(a: i64, b: i64) -> i128 {
    i128::from(a) * i128::from(b)
}

/// Takes the low limb off a running sum, which is below 2¹¹⁹ in size.
#[inline(always)]
pub fn take(sum: &mut i128) -> i64 {
    // If the compiler sees that a limb is not negative, it makes two products of each one.
    let limb = opaque((*sum as i64 & LIMB_MASK) as u64) as i64;
    // The rest fits one word. A shift of two words, which this would become, is slow on AMD's CPUs.
    let high = opaque(((*sum >> 64) as u64) << (64 - LIMB_BITS));
    *sum = i128::from((high | *sum as u64 >> LIMB_BITS) as i64);
    limb
}
