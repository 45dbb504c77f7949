//! Primes p = 2^m − c of several words, fixed at compile time.

use super::Subfield;
use crate::base::limbs::{self, Residue};
use crate::cpu::unrolled;
use bincurve_arith::Order;
use num_bigint::BigUint;

/// The methods of [`Subfield`] that depend only on the widths `L` and `D`, given `p()` and `bits()`.
macro_rules! word_array_methods {
    () => {
        type El = [u64; L];
        type Wide = [u64; D];

        fn one(&self) -> [u64; L] {
            limbs::resize(&[1])
        }

        #[inline(always)]
        fn add(&self, a: [u64; L], b: [u64; L]) -> [u64; L] {
            limbs::add_mod(a, b, self.p())
        }

        #[inline(always)]
        fn sub(&self, a: [u64; L], b: [u64; L]) -> [u64; L] {
            limbs::sub_mod(a, b, self.p())
        }

        #[inline(always)]
        fn widen(&self, a: [u64; L]) -> [u64; D] {
            limbs::resize(&a)
        }

        fn join(&self, high: [u64; L], low: [u64; L]) -> [u64; D] {
            self.add_wide(
                limbs::shifted(&high, -(self.bits() as isize)),
                self.widen(low),
            )
        }

        #[inline]
        fn mul_wide(&self, a: [u64; L], b: [u64; L]) -> [u64; D] {
            limbs::mul(a, b)
        }

        #[inline(always)]
        fn add_wide(&self, a: [u64; D], b: [u64; D]) -> [u64; D] {
            limbs::add(a, b).0
        }

        #[inline(always)]
        fn sub_wide(&self, a: [u64; D], b: [u64; D]) -> [u64; D] {
            limbs::sub(a, b).0
        }

        #[inline]
        fn headroom(&self, count: usize) -> [u64; D] {
            limbs::scale(limbs::mul(self.p(), self.p()), count as u64)
        }
    };
}
pub(super) use word_array_methods;

/// Inversion modulo an odd prime of up to 576 bits.
pub struct Inverter(Order);

impl Inverter {
    pub fn new(p: &BigUint) -> Self {
        Inverter(Order::new(&Residue::from_big(p)).expect("p is an odd prime"))
    }

    pub fn invert<const L: usize>(&self, a: [u64; L]) -> [u64; L] {
        limbs::resize(&self.0.invert_vartime(&limbs::resize(&a)))
    }
}

/// GF(2^`M` − `C`) under its extension of degree `N`, with residues of `L` words and sums of
/// products of `D` words. The top word of a residue must have room for 4nωc.
pub struct Multiword<
    const L: usize,
    const D: usize,
    const M: usize,
    const C: u64,
    const N: usize,
    const OMEGA: u64,
>(Inverter);

impl<const L: usize, const D: usize, const M: usize, const C: u64, const N: usize, const OMEGA: u64>
    Multiword<L, D, M, C, N, OMEGA>
{
    const P: [u64; L] = {
        let mut p = [u64::MAX; L];
        p[0] -= C - 1;
        p[L - 1] >>= 64 * L - M;
        p
    };

    pub fn new() -> Self {
        Multiword(Inverter::new(&Self::P.to_big()))
    }

    #[inline(always)]
    fn p(&self) -> [u64; L] {
        Self::P
    }

    #[inline(always)]
    fn bits(&self) -> usize {
        M
    }
}

impl<const L: usize, const D: usize, const M: usize, const C: u64, const N: usize, const OMEGA: u64>
    Subfield for Multiword<L, D, M, C, N, OMEGA>
{
    word_array_methods!();
    const CONSTANT: bool = true;

    #[inline(always)]
    fn degree(&self) -> usize {
        N
    }

    #[inline(always)]
    fn for_each_index(&self, body: impl FnMut(usize)) {
        unrolled::<N>(body);
    }

    fn omega(&self) -> [u64; L] {
        limbs::resize(&[OMEGA])
    }

    #[inline(always)]
    fn times_omega(&self, a: [u64; D]) -> [u64; D] {
        limbs::scale(a, OMEGA)
    }

    #[inline(always)]
    fn reduce(&self, a: [u64; D]) -> [u64; L] {
        let once: [u64; L] = limbs::fold(&a, M, C);
        let twice = limbs::fold(&once, M, C);
        // Two folds leave less than 2^M + 4nωc², so this branch is almost never taken.
        match limbs::sub(twice, Self::P) {
            (reduced, false) => reduced,
            (_, true) => twice,
        }
    }

    fn invert_by_euclid(&self, a: [u64; L]) -> [u64; L] {
        self.0.invert(a)
    }
}
