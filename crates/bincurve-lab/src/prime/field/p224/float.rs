//! Multiplication modulo p₂₂₄ in floating point, after Bernstein.
//!
//! He had 64-bit mantissas and eight values of 28 bits. `f64` has 53, so an element here is
//! Σ xᵢ·2^(24i) over ten signed integers, of about 23 bits each, and every operation is exact.

use super::words::{self, Words};
use crate::base::limbs;
use crate::cpu::unrolled;

/// Limbs with |xᵢ| ≤ 2^24.
pub type Floats = [f64; 10];

const RADIX: f64 = (1 << 24) as f64;

pub fn from_words(a: &[u64; 4]) -> Floats {
    std::array::from_fn(|i| (limbs::window(a, 24 * i as isize) as u32 & 0xff_ffff).into())
}

pub fn to_words(a: &Floats) -> Words {
    words::from_limbs::<24, 10>(a.map(|x| x as i64))
}

/// Takes from `x` the nearest multiple of the power of two `unit`, and returns the multiplier.
#[inline(always)]
fn split_off(x: &mut f64, unit: f64) -> f64 {
    // A sum this large has no bits below `unit`, so the addition rounds them away.
    let large = (3u64 << 51) as f64 * unit;
    let high = (*x + large) - large;
    *x -= high;
    high * (1.0 / unit)
}

/// Moves the top of each of the columns `FROM..TO` to the next, all at once. A column below 2^52
/// ends below 2^29.
#[inline(always)]
fn carry<const FROM: usize, const TO: usize>(c: &mut [f64; 20]) {
    for k in (FROM..TO).rev() {
        c[k + 1] += split_off(&mut c[k], RADIX);
    }
}

/// Replaces the carried columns `FROM..TO` by way of 2^240 ≡ 2^16·(2^96 − 1).
#[inline(always)]
fn fold<const FROM: usize, const TO: usize>(c: &mut [f64; 20]) {
    for k in FROM..TO {
        let x = std::mem::take(&mut c[k]) * 65536.0;
        c[k - 6] += x;
        c[k - 10] -= x;
    }
}

/// The product, partly reduced: fit to be multiplied again, but not unique.
pub fn mul(a: &Floats, b: &Floats) -> Floats {
    // Each column is at most 10·2^48, and the folds add less than 2^47.
    let mut c = [0.0; 20];
    unrolled::<19>(
        #[inline(always)]
        |k| {
            let first = k.saturating_sub(9);
            c[k] = a[first] * b[k - first];
            for i in first + 1..10.min(k + 1) {
                c[k] += a[i] * b[k - i];
            }
        },
    );
    carry::<14, 19>(&mut c);
    fold::<14, 20>(&mut c);
    carry::<9, 14>(&mut c);
    fold::<10, 15>(&mut c);
    carry::<0, 9>(&mut c);
    // Limb 9 starts at bit 216.
    let excess = split_off(&mut c[9], 256.0);
    c[4] += excess;
    c[0] -= excess;
    carry::<0, 9>(&mut c);
    std::array::from_fn(|i| c[i])
}
