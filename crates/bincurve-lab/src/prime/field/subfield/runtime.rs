//! Any odd prime, given at run time.

use super::Subfield;
use super::multiword::{Inverter, word_array_methods};
use super::word::{InverseTable, euclid};
use crate::prime::field::Parameters;
use crate::prime::field::limbs::{self, Residue};
use num_bigint::BigUint;

/// GF(p) for p < 2^(64 `L`). Sums of products take `D` = 2`L` + 1 words.
pub struct Runtime<const L: usize, const D: usize> {
    p: [u64; L],
    bits: usize,
    degree: usize,
    omega: [u64; L],
    /// ω, if it is small enough to multiply a sum of products without a reduction.
    small_omega: Option<u64>,
    reduction: Reduction<L>,
    inverses: InverseTable,
    inverter: Inverter,
}

enum Reduction<const L: usize> {
    /// p = 2^m − c.
    PseudoMersenne { c: u64 },
    /// Montgomery's reduction divides by R = 2^(64(L + 1)); a second one, of the product by R²,
    /// undoes that. Residues so stay plain, and one code serves both kinds of prime.
    Montgomery {
        minus_inverse: u64,
        r_squared: [u64; L],
    },
}

impl<const L: usize, const D: usize> Runtime<L, D> {
    pub fn new(parameters: &Parameters) -> Self {
        let p = &parameters.p;
        let reduction = match parameters.pseudo_mersenne_c() {
            Some(c) => Reduction::PseudoMersenne { c },
            None => {
                let low = u64::from_big(p);
                // Each of Newton's steps doubles the number of right bits, from three.
                let newton = |x: u64, _| x.wrapping_mul(2u64.wrapping_sub(low.wrapping_mul(x)));
                let r_squared = (BigUint::from(1u8) << (128 * (L + 1))) % p;
                Reduction::Montgomery {
                    minus_inverse: (0..5).fold(low, newton).wrapping_neg(),
                    r_squared: Residue::from_big(&r_squared),
                }
            }
        };
        Runtime {
            p: Residue::from_big(p),
            bits: p.bits() as usize,
            degree: parameters.n,
            omega: Residue::from_big(&parameters.omega),
            small_omega: u32::try_from(&parameters.omega).ok().map(u64::from),
            reduction,
            inverses: InverseTable::new(u64::try_from(p).unwrap_or(u64::MAX)),
            inverter: Inverter::new(p),
        }
    }

    #[inline(always)]
    fn p(&self) -> [u64; L] {
        self.p
    }

    fn bits(&self) -> usize {
        self.bits
    }

    /// x/R modulo p, for x < pR.
    #[inline(never)]
    fn montgomery(&self, mut x: [u64; D], minus_inverse: u64) -> [u64; L] {
        let p = self.widen(self.p);
        for _ in 0..=L {
            let q = x[0].wrapping_mul(minus_inverse);
            let carry = limbs::add_multiple(&mut x, &p, q);
            x = limbs::resize(&x[1..]);
            x[D - 1] = carry;
        }
        self.finish(x)
    }

    /// The residue of x < 2p.
    fn finish(&self, x: [u64; D]) -> [u64; L] {
        let p = self.widen(self.p);
        limbs::resize(&limbs::sub_mod(x, p, p))
    }
}

impl<const L: usize, const D: usize> Subfield for Runtime<L, D> {
    word_array_methods!();

    fn degree(&self) -> usize {
        self.degree
    }

    fn omega(&self) -> [u64; L] {
        self.omega
    }

    #[inline(never)]
    fn times_omega(&self, a: [u64; D]) -> [u64; D] {
        match self.small_omega {
            Some(omega) => limbs::scale(a, omega),
            None => self.mul_wide(self.reduce(a), self.omega),
        }
    }

    #[inline(never)]
    fn reduce(&self, mut a: [u64; D]) -> [u64; L] {
        match self.reduction {
            Reduction::PseudoMersenne { c } => {
                while limbs::shifted::<D>(&a, self.bits as isize) != [0; D] {
                    a = limbs::fold(&a, self.bits, c);
                }
                self.finish(a)
            }
            Reduction::Montgomery {
                minus_inverse,
                r_squared,
            } => {
                let quotient = self.montgomery(a, minus_inverse);
                self.montgomery(self.mul_wide(quotient, r_squared), minus_inverse)
            }
        }
    }

    fn invert_by_euclid(&self, a: [u64; L]) -> [u64; L] {
        if self.bits <= 64 {
            limbs::resize(&[euclid(a[0], self.p[0])])
        } else {
            self.inverter.invert(a)
        }
    }

    fn invert(&self, a: [u64; L]) -> [u64; L] {
        match self.inverses.get(a[0]) {
            Some(inverse) => limbs::resize(&[inverse]),
            None => self.invert_by_euclid(a),
        }
    }
}
