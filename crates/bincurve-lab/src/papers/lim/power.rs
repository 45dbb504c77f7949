//! Modular exponentiation with a 1024-bit modulus, tuned as the curves that it races are.
//!
//! It is Montgomery's multiplication by columns, in straight-line code, with its own squaring and a
//! sliding window.

use num_bigint::BigUint;

use crate::base::clock::{MANY_INPUTS, Workload, rotating};
use crate::base::limbs::{self, Residue};
use crate::base::random::Random;
use crate::cpu::column::Column;
use crate::cpu::unrolled;

const L: usize = 16;
type Number = [u64; L];

struct Montgomery {
    modulus: Number,
    minus_inverse: u64,
    r_squared: Number,
}

impl Montgomery {
    /// For an odd modulus of 1024 bits.
    fn new(modulus: &BigUint) -> Self {
        let low = u64::from_big(modulus);
        // Each of Newton's steps doubles the number of right bits, from three.
        let newton = |x: u64, _| x.wrapping_mul(2u64.wrapping_sub(low.wrapping_mul(x)));
        Self {
            modulus: Residue::from_big(modulus),
            minus_inverse: (0..5).fold(low, newton).wrapping_neg(),
            r_squared: Residue::from_big(&((BigUint::from(1u8) << (128 * L)) % modulus)),
        }
    }

    /// ab/R modulo the modulus. For a `SQUARE` b is a.
    #[inline(never)]
    fn mul<const SQUARE: bool>(&self, a: &Number, b: &Number) -> Number {
        let (mut sum, mut quotient, mut out) = (Column::default(), [0; L], [0; L]);
        unrolled::<2>(
            #[inline(always)]
            |half| {
                unrolled::<L>(
                    #[inline(always)]
                    |at| {
                        let (k, mut own) = (half * L + at, Column::default());
                        let first = (k + 1).saturating_sub(L);
                        for i in first..if SQUARE { k.div_ceil(2) } else { L.min(k + 1) } {
                            own.add_product(a[i], b[k - i]);
                        }
                        if SQUARE {
                            own.add(own);
                            if k % 2 == 0 {
                                own.add_product(a[k / 2], a[k / 2]);
                            }
                        }
                        #[allow(clippy::needless_range_loop)]
                        for i in first..L.min(k) {
                            own.add_product(quotient[i], self.modulus[k - i]);
                        }
                        sum.add(own);
                        if half == 0 {
                            quotient[k] = sum.0[0].wrapping_mul(self.minus_inverse);
                            sum.add_product(quotient[k], self.modulus[0]);
                        }
                        out[at] = sum.take_word();
                    },
                );
            },
        );
        let (less, borrow) = limbs::sub(out, self.modulus);
        *std::hint::select_unpredictable(borrow && sum.0[0] == 0, &out, &less)
    }

    /// A base below the modulus to a power above 0.
    fn power(&self, base: &Number, exponent: &BigUint) -> Number {
        let mut odd = [self.mul::<false>(base, &self.r_squared); 8];
        let square = self.mul::<true>(&odd[0], &odd[0]);
        for i in 1..odd.len() {
            odd[i] = self.mul::<false>(&odd[i - 1], &square);
        }
        let (mut left, mut power) = (exponent.bits(), None);
        while left > 0 {
            let lowest = (left.saturating_sub(4)..left).find(|&i| exponent.bit(i));
            let lowest = lowest
                .filter(|_| exponent.bit(left - 1))
                .unwrap_or(left - 1);
            let mut window = 0;
            for i in (lowest..left).rev() {
                window = 2 * window + usize::from(exponent.bit(i));
                power = power.map(|x| self.mul::<true>(&x, &x));
            }
            if window != 0 {
                let factor = &odd[window / 2];
                power = Some(power.map_or(*factor, |x| self.mul::<false>(&x, factor)));
            }
            left = lowest;
        }
        self.mul::<false>(&power.unwrap_or_default(), &limbs::resize(&[1]))
    }
}

/// An exponentiation with a 160-bit exponent, as in DSA.
pub(crate) fn workload() -> Workload<'static> {
    let (mut random, power) = (Random::new(6), |bits: u32| BigUint::from(1u8) << bits);
    // The time depends on the size of an odd modulus, and no more.
    let modulus = (random.below(&power(1023)) + power(1023)) | power(0);
    let base = Residue::from_big(&random.below(&modulus));
    let exponents = (0..MANY_INPUTS).map(|_| random.below(&power(159)) + power(159));
    let arithmetic = Montgomery::new(&modulus);
    rotating(exponents.collect(), move |exponent| {
        arithmetic.power(&base, exponent)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn powers_are_those_of_big_integers() {
        let (mut random, top) = (Random::new(1), BigUint::from(1u8) << 1023u32);
        for modulus in [
            &top + 1u8,
            &top * 2u8 - 1u8,
            &top + random.below(&(&top >> 1u8)) * 2u8 + 1u8,
        ] {
            for base in [&modulus - 1u8, 2u8.into(), random.below(&modulus)] {
                for exponent in [
                    1u8.into(),
                    16u8.into(),
                    255u8.into(),
                    random.below(&(&top >> 863u32)),
                ] {
                    let power =
                        Montgomery::new(&modulus).power(&Residue::from_big(&base), &exponent);
                    assert_eq!(power.to_big(), base.modpow(&exponent, &modulus));
                }
            }
        }
    }
}
