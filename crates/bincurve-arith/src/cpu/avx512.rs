//! The 512-bit back end.

use super::{Vpclmul, features::has};

/// Proof of AVX-512 F, VL, BW, DQ, IFMA, VBMI and VBMI2, of GFNI, and of all that [`Vpclmul`] proves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Avx512(Vpclmul);

#[target_feature(enable = "pclmulqdq,avx2,bmi1,bmi2,vpclmulqdq,gfni")]
#[target_feature(enable = "avx512f,avx512vl,avx512bw,avx512dq,avx512ifma,avx512vbmi,avx512vbmi2")]
#[inline(never)]
fn kernel<T>(body: impl FnOnce() -> T) -> T {
    super::x86::align_stack::<core::arch::x86_64::__m512i>();
    body()
}

#[target_feature(enable = "pclmulqdq,avx2,bmi1,bmi2,vpclmulqdq,gfni")]
#[target_feature(enable = "avx512f,avx512vl,avx512bw,avx512dq,avx512ifma,avx512vbmi,avx512vbmi2")]
fn operation<A>(a: &A, b: &A, body: impl FnOnce(&A, &A) -> A) -> A {
    body(a, b)
}

impl Avx512 {
    /// A kernel that stays a call, as `Simd::apart` makes. Its operands are arguments, which the
    /// compiler need not copy as it does what a closure captures.
    #[cfg_attr(not(eight_lanes), allow(dead_code))]
    #[inline(never)]
    pub(crate) fn operation<A>(self, a: &A, b: &A, body: impl FnOnce(&A, &A) -> A) -> A {
        // SAFETY: `self` exists, so detection found these instructions.
        unsafe { operation(a, b, body) }
    }

    pub(super) fn detect() -> Option<Self> {
        // Unoptimised, one kernel's frame can be larger than a thread's whole stack.
        let is_usable = cfg!(optimised) && has::avx512();
        Vpclmul::detect().filter(|_| is_usable).map(Self)
    }

    /// Whether the CPU runs each instruction as two halves, so that four lanes cost twice as much as
    /// two. That is Zen 4, which alone of those with this back end has BF16 and no AVX-VNNI.
    #[inline]
    pub(crate) fn runs_in_halves(self) -> bool {
        has::bf16() && !has::vnni()
    }

    /// The same proof, for registers of 256 bits.
    #[inline(always)]
    pub fn vpclmul(self) -> Vpclmul {
        self.0
    }

    /// Runs `body`, an `#[inline(always)]` closure, as a function of its own that is compiled with
    /// these instructions.
    #[inline(always)]
    pub fn kernel<T>(self, body: impl FnOnce() -> T) -> T {
        // SAFETY: `self` exists, so detection found these instructions.
        unsafe { kernel(body) }
    }
}
