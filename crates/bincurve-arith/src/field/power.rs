//! Functions built from chains of squarings.

use super::Field;

#[inline(always)]
pub fn repeated_squaring<F: Field>(f: F, a: F::El, count: usize) -> F::El {
    f.kernel(
        #[inline(always)]
        move || {
            let mut a = a;
            for _ in 0..count {
                a = f.sqr(a);
            }
            a
        },
    )
}

/// a^(2ᵐ − 2) (Itoh and Tsujii 1988). `power` is a^(2ᵏ − 1) as k grows to m − 1 bit by bit.
#[inline(always)]
pub fn itoh_tsujii<F: Field>(f: F, a: F::El) -> F::El {
    f.kernel(
        #[inline(always)]
        move || {
            let last = f.degree() - 1;
            let mut power = a;
            for i in (0..last.ilog2()).rev() {
                power = f.mul_cold(f.sqr_n(power, last >> (i + 1)), power);
                if last >> i & 1 == 1 {
                    power = f.mul_cold(f.sqr_n(power, 1), a);
                }
            }
            f.sqr_n(power, 1)
        },
    )
}

/// The sum of a^(4ⁱ) for i up to (m − 1)/2. `sum` has k terms as k grows bit by bit.
#[inline(always)]
pub fn half_trace<F: Field>(f: F, a: F::El) -> F::El {
    f.kernel(
        #[inline(always)]
        move || {
            let terms = f.degree().div_ceil(2);
            let mut sum = a;
            for i in (0..terms.ilog2()).rev() {
                sum = f.add(f.sqr_n(sum, 2 * (terms >> (i + 1))), sum);
                if terms >> i & 1 == 1 {
                    sum = f.add(f.sqr_n(sum, 2), a);
                }
            }
            sum
        },
    )
}

/// Bits 0, 2, 4, … of a word, moved together.
#[inline(always)]
pub fn even_bits(word: u64) -> u64 {
    let mut x = word & (u64::MAX / 3);
    for gap in [1, 2, 4, 8, 16] {
        x = (x | x >> gap) & (u128::MAX / ((1 << (2 * gap)) + 1)) as u64;
    }
    x
}
