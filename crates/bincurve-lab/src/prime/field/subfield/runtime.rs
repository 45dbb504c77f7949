//! Any odd prime, given at run time.

use super::Subfield;
use super::multiword::{Inverter, word_array_methods};
use super::word::{InverseTable, euclid};
use crate::base::limbs::{self, Residue};
use crate::prime::field::Parameters;
use num_bigint::BigUint;

/// GF(p) for p < 2^(64 `L`). Sums of products take `D` = 2`L` + 1 words.
pub struct Runtime<const L: usize, const D: usize> {
    p: [u64; L],
    bits: usize,
    degree: usize,
    omega: [u64; L],
    /// ω, if it is small enough to multiply a sum of products without a reduction.
    small_omega: Option<u64>,
    /// ⌊2^(64(L + 1) + bits − 2)/p⌋, in L + 1 words.
    reciprocal: [u64; D],
    /// c, if p = 2^m − c fills the last word in part or whole, and two folds leave less than 2p.
    fold_by: Option<u64>,
    inverses: InverseTable,
    inverter: Inverter,
}

impl<const L: usize, const D: usize> Runtime<L, D> {
    pub fn new(parameters: &Parameters) -> Self {
        let p = &parameters.p;
        let small_omega = u32::try_from(&parameters.omega).ok().map(u64::from);
        let headroom = BigUint::from(small_omega.unwrap_or(1)) * parameters.n * 8u8;
        let settles =
            |&c: &u64| (&headroom * c).bits() <= 64 && (&headroom * c * c).bits() < p.bits();
        let fills = p.bits().div_ceil(64) == L as u64;
        Runtime {
            fold_by: parameters
                .pseudo_mersenne_c()
                .filter(|c| fills && settles(c)),
            p: Residue::from_big(p),
            bits: p.bits() as usize,
            degree: parameters.n,
            omega: Residue::from_big(&parameters.omega),
            small_omega,
            reciprocal: Residue::from_big(
                &((BigUint::from(1u8) << (64 * (L as u64 + 1) + p.bits() - 2)) / p),
            ),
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

    /// Barrett's method. The estimate of the quotient is short by at most one.
    #[inline(always)]
    fn by_quotient(&self, a: [u64; D]) -> [u64; L] {
        let (start, shift) = ((self.bits - 2) / 64, (self.bits - 2) % 64);
        let a_words = &a[if L == 1 { 0 } else { start }..][..L + 2];
        // Only the columns from L − 1 on can reach the quotient.
        let mut columns = [[0; D]; 2];
        let columns = columns.as_flattened_mut();
        for i in 0..=L {
            let high = a_words[i] >> shift | a_words[i + 1] << 1 << (63 - shift);
            let from = (L - 1).saturating_sub(i);
            columns[i + L + 1] =
                limbs::add_multiple(&mut columns[i + from..], &self.reciprocal[from..=L], high);
        }
        let (p, mut multiple) = (self.widen(self.p), [0; D]);
        for i in 0..=L {
            limbs::add_multiple(&mut multiple[i..=L], &p, columns[L + 1 + i]);
        }
        let rest = limbs::sub(a, multiple).0;
        let (reduced, borrow) = limbs::sub(limbs::resize(&rest), self.p);
        let keep = borrow & (rest[L] == 0);
        std::array::from_fn(|i| std::hint::select_unpredictable(keep, rest[i], reduced[i]))
    }

    /// h·2^m + l becomes h·c + l, twice.
    #[inline(always)]
    fn by_folds(&self, mut a: [u64; D], c: u64) -> [u64; L] {
        let top = (self.bits - 1) % 64;
        for words in [L + 1, 1] {
            let mut high = [0; D];
            for i in 0..words {
                high[i] = a[L - 1 + i] >> top >> 1 | a[L + i] << (63 - top);
            }
            a = limbs::resize(&a[..L]);
            a[L - 1] &= u64::MAX >> (63 - top);
            limbs::add_multiple(&mut a[..L + 2], &high, c);
        }
        // This branch is almost never taken.
        match limbs::sub(limbs::resize(&a), self.p) {
            (_, true) if a[L] == 0 => limbs::resize(&a),
            (reduced, _) => reduced,
        }
    }

    #[inline(never)]
    fn times_long_omega(&self, a: [u64; D]) -> [u64; D] {
        self.mul_wide(self.reduce(a), self.omega)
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

    #[inline]
    fn times_omega(&self, a: [u64; D]) -> [u64; D] {
        match self.small_omega {
            Some(omega) => limbs::scale(a, omega),
            None => self.times_long_omega(a),
        }
    }

    #[inline(never)]
    fn reduce(&self, a: [u64; D]) -> [u64; L] {
        self.reduce_in_line(a)
    }

    #[inline(always)]
    fn reduce_in_line(&self, a: [u64; D]) -> [u64; L] {
        match self.fold_by {
            Some(c) if L > 1 => self.by_folds(a, c),
            _ => self.by_quotient(a),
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
