//! Arithmetic modulo p₂₂₄ on the 64-bit multiplier.
//!
//! An element is Σ xᵢ·2^(56i) over four signed limbs with |xᵢ| < 2^56 + 2^48. The spare bits let columns
//! and sums grow without carry chains, and the signs spare subtraction a multiple of p.

use super::words::{self, Words};
use crate::base::limbs;

/// Limbs in two's complement.
pub type Limbs = [u64; 4];

const MASK: i64 = (1 << 56) - 1;

#[inline(always)]
pub fn from_words(a: &[u64; 4]) -> Limbs {
    std::array::from_fn(|i| limbs::window(a, 56 * i as isize) & MASK as u64)
}

#[inline(always)]
pub fn to_words(a: &Limbs) -> Words {
    words::from_limbs::<56, 4>(a.map(|x| x as i64))
}

/// Brings limbs below 2^62 back into range, with every carry made at once.
#[inline(always)]
fn carry(x: [i64; 4]) -> Limbs {
    let excess = x[3] >> 56;
    [
        ((x[0] & MASK) - excess) as u64,
        ((x[1] & MASK) + (x[0] >> 56) + (excess << 40)) as u64,
        ((x[2] & MASK) + (x[1] >> 56)) as u64,
        ((x[3] & MASK) + (x[2] >> 56)) as u64,
    ]
}

#[inline(always)]
pub fn add(a: &Limbs, b: &Limbs) -> Limbs {
    carry(std::array::from_fn(|i| a[i] as i64 + b[i] as i64))
}

#[inline(always)]
pub fn sub(a: &Limbs, b: &Limbs) -> Limbs {
    carry(std::array::from_fn(|i| a[i] as i64 - b[i] as i64))
}

/// 2^8·ab, so that the high word of a column is its carry and needs no double-word shift.
#[inline(always)]
fn product(a: u64, b: u64) -> i128 {
    i128::from((a << 4) as i64) * i128::from((b << 4) as i64)
}

#[inline(never)]
pub fn mul(a: &Limbs, b: &Limbs) -> Limbs {
    let mut c = [0; 7];
    for i in 0..4 {
        for j in 0..4 {
            c[i + j] += product(a[i], b[j]);
        }
    }
    reduce(c)
}

#[inline(never)]
pub fn square(a: &Limbs) -> Limbs {
    let mut c = [0; 7];
    for i in 0..4 {
        c[2 * i] += product(a[i], a[i]);
        for j in i + 1..4 {
            c[i + j] += product(a[i] << 1, a[j]);
        }
    }
    reduce(c)
}

/// Reduces seven columns of [`product`]s, by 2^224 ≡ 2^40·2^56 − 1.
#[inline(always)]
fn reduce(columns: [i128; 7]) -> Limbs {
    // Once the columns are cut into limbs, all the rest is in single words below 2^62.
    let mut x = [0; 8];
    for (k, column) in columns.into_iter().enumerate() {
        x[k] += (column as u64 >> 8) as i64;
        x[k + 1] = (column >> 64) as i64;
    }
    for k in [7, 6, 5, 4] {
        // A whole limb times 2^40 would overflow, so its top goes one place further up.
        x[k - 2] += x[k] >> 16;
        x[k - 3] += (x[k] & 0xffff) << 40;
        x[k - 4] -= x[k];
    }
    carry([x[0], x[1], x[2], x[3]])
}
