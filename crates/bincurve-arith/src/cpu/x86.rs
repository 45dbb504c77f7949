//! The PCLMULQDQ and VPCLMULQDQ back ends.

use core::arch::{asm, x86_64::*};

use super::{Simd, features::has};

/// Proof of PCLMULQDQ and SSE4.1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pclmul(());

/// The same proof, for code that runs the two-lane algorithms on pairs of registers. It lets them be
/// tested where VPCLMULQDQ cannot run: on older CPUs, and under Valgrind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Twins(());

/// Proof of PCLMULQDQ, AVX2 and BMI2. Products have one lane, in encodings that spare the copies
/// between registers. Tables are read through [`Ymm`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Avx2(());

/// Proof of VPCLMULQDQ, AVX2 and BMI2. As a [`Simd`] it has one lane; [`Ymm`] has two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Vpclmul(());

/// The two-lane registers of a back end with AVX2.
#[derive(Clone, Copy, Debug)]
pub struct Ymm<T = Vpclmul>(T);

impl Pclmul {
    /// The token, if this CPU has the instructions.
    pub fn detect() -> Option<Self> {
        has::pclmul().then_some(Self(()))
    }
}

impl Twins {
    /// The token, if this CPU has the instructions.
    pub fn detect() -> Option<Self> {
        has::pclmul().then_some(Self(()))
    }

    /// The same proof, for the one-lane algorithms.
    #[inline(always)]
    pub fn plain(self) -> Pclmul {
        Pclmul(())
    }
}

impl Avx2 {
    /// The token, if this CPU has the instructions.
    pub fn detect() -> Option<Self> {
        has::avx2().then_some(Self(()))
    }

    /// The same proof, for the older encodings.
    #[inline(always)]
    pub fn plain(self) -> Pclmul {
        Pclmul(())
    }

    /// The same proof, for two lanes.
    #[inline(always)]
    pub fn wide(self) -> Ymm<Self> {
        Ymm(self)
    }
}

impl Vpclmul {
    /// The token, if this CPU has the instructions.
    pub fn detect() -> Option<Self> {
        has::vpclmul().then_some(Self(()))
    }

    /// The same proof, without the wide multiplier.
    #[inline(always)]
    pub fn avx2(self) -> Avx2 {
        Avx2(())
    }

    /// The same proof, for two lanes.
    #[inline(always)]
    pub fn wide(self) -> Ymm {
        Ymm(self)
    }
}

// The compiler splits its work by module, and nearly all of this crate's code ends up in these
// functions. Apart, they build in parallel.
mod sse {
    #[target_feature(enable = "pclmulqdq,sse4.1")]
    #[inline(never)]
    pub fn kernel<T>(body: impl FnOnce() -> T) -> T {
        body()
    }
}

mod avx {
    #[target_feature(enable = "pclmulqdq,avx2,bmi1,bmi2")]
    #[inline(never)]
    pub fn kernel<T>(body: impl FnOnce() -> T) -> T {
        body()
    }
}

mod vpclmul {
    #[target_feature(enable = "pclmulqdq,avx2,vpclmulqdq")]
    #[inline(never)]
    pub fn kernel<T>(body: impl FnOnce() -> T) -> T {
        super::align_stack::<super::__m256i>();
        body()
    }
}

/// Aligns the caller's stack frame as a `V`. The compiler does that for a variable, but not for
/// spilled registers alone. Those would straddle cache lines, and in some processes a page.
#[inline(always)]
pub(super) fn align_stack<V>() {
    let anchor = core::mem::MaybeUninit::<V>::uninit();
    // SAFETY: the template holds no instruction.
    unsafe {
        asm!("/* {0} */", in(reg) anchor.as_ptr(), options(readonly, nostack, preserves_flags))
    };
}

/// Hides that a value is a mask. Otherwise the optimiser may turn its uses into masked stores.
#[inline(always)]
fn opaque(mut mask: __m128i) -> __m128i {
    // SAFETY: the template holds no instruction.
    unsafe {
        asm!("/* {0} */", inout(xmm_reg) mask, options(pure, nomem, nostack, preserves_flags))
    };
    mask
}

#[inline]
#[target_feature(enable = "avx")]
pub(super) fn opaque_wide(mut mask: __m256i) -> __m256i {
    // SAFETY: the template holds no instruction.
    unsafe {
        asm!("/* {0} */", inout(ymm_reg) mask, options(pure, nomem, nostack, preserves_flags))
    };
    mask
}

/// For this the compiler would choose `vpermq`, which takes twice as long on AMD's CPUs.
#[inline]
#[target_feature(enable = "avx2")]
fn exchange_lanes(a: __m256i) -> __m256i {
    let exchanged;
    // SAFETY: the instruction writes only its first operand.
    unsafe {
        asm!(
            "vperm2i128 {0}, {1}, {1}, 1", lateout(ymm_reg) exchanged, in(ymm_reg) a,
            options(pure, nomem, nostack, preserves_flags),
        )
    };
    exchanged
}

/// Evaluates intrinsics inside a method of a token.
macro_rules! proven {
    ($intrinsics:expr) => {
        // SAFETY: `self` exists, so detection found these instructions. The only pointers are to
        // slices just cut to the width that is read, and the loads need no alignment.
        unsafe { $intrinsics }
    };
}

macro_rules! one_lane {
    ($token:ty, $features:ident, $($properties:item)*) => {
        impl Simd for $token {
            type V = __m128i;
            const LANES: usize = 1;
            $($properties)*

            #[inline(always)]
            fn kernel<T>(self, body: impl FnOnce() -> T) -> T {
                proven!($features::kernel(body))
            }
            #[inline(always)]
            fn splat(self, words: [u64; 2]) -> __m128i {
                proven!(core::mem::transmute::<[u64; 2], __m128i>(words))
            }
            #[inline(always)]
            fn read(self, bytes: &[u8]) -> __m128i {
                proven!(_mm_loadu_si128(bytes[..16].as_ptr().cast()))
            }
            #[inline(always)]
            fn words(self, a: __m128i) -> [u64; 2] {
                proven!(core::mem::transmute::<__m128i, [u64; 2]>(a))
            }
            #[inline(always)]
            fn xor(self, a: __m128i, b: __m128i) -> __m128i {
                proven!(_mm_xor_si128(a, b))
            }
            #[inline(always)]
            fn and(self, a: __m128i, b: __m128i) -> __m128i {
                proven!(_mm_and_si128(a, b))
            }
            #[inline(always)]
            fn eq(self, a: __m128i, b: __m128i) -> __m128i {
                opaque(proven!(_mm_cmpeq_epi64(a, b)))
            }
            #[inline(always)]
            fn shl(self, a: __m128i, count: usize) -> __m128i {
                proven!(_mm_sll_epi64(a, self.splat([count as u64, 0])))
            }
            #[inline(always)]
            fn shr(self, a: __m128i, count: usize) -> __m128i {
                proven!(_mm_srl_epi64(a, self.splat([count as u64, 0])))
            }
            #[inline(always)]
            fn middle(self, low: __m128i, high: __m128i) -> __m128i {
                proven!(_mm_alignr_epi8::<8>(high, low))
            }
            #[inline(always)]
            fn clmul<const HIGH: bool>(self, a: __m128i, b: __m128i) -> __m128i {
                if HIGH {
                    proven!(_mm_clmulepi64_si128::<0x11>(a, b))
                } else {
                    proven!(_mm_clmulepi64_si128::<0x00>(a, b))
                }
            }
            #[inline(always)]
            fn clmul_across(self, a: __m128i, b: __m128i) -> __m128i {
                proven!(_mm_clmulepi64_si128::<0x10>(a, b))
            }
        }
    };
}

one_lane! { Pclmul, sse,
    const INLINE_WORDS: usize = 4;
}
one_lane! { Twins, sse,
    const INLINE_WORDS: usize = 1;
    const TWO_LANES: bool = true;
}
one_lane! { Avx2, avx,
    const INLINE_WORDS: usize = 5;
    const CHEAP_CLMUL: bool = true;
}
one_lane! { Vpclmul, vpclmul,
    const INLINE_WORDS: usize = 4;
    const TWO_LANES: bool = true;
}

/// A token that proves AVX2. Only this module can make a [`Ymm`], and only from [`Avx2`] or
/// [`Vpclmul`].
pub trait HasYmm: Simd<V = __m128i> {
    /// The same proof, for two lanes.
    fn ymm(self) -> Ymm<Self>;
    /// [`Simd::clmul`] in both lanes.
    fn clmul_lanes<const HIGH: bool>(self, a: __m256i, b: __m256i) -> __m256i;

    /// [`Simd::clmul_across`] in both lanes.
    #[inline(always)]
    fn clmul_across_lanes(self, a: __m256i, b: __m256i) -> __m256i {
        self.clmul_lanes::<false>(a, self.ymm().middle(b, b))
    }
}

impl HasYmm for Avx2 {
    #[inline(always)]
    fn ymm(self) -> Ymm<Self> {
        Ymm(self)
    }
    #[inline(always)]
    fn clmul_lanes<const HIGH: bool>(self, a: __m256i, b: __m256i) -> __m256i {
        let wide = Ymm(self);
        wide.join(
            self.clmul::<HIGH>(wide.lane::<0>(a), wide.lane::<0>(b)),
            self.clmul::<HIGH>(wide.lane::<1>(a), wide.lane::<1>(b)),
        )
    }
}

impl HasYmm for Vpclmul {
    #[inline(always)]
    fn ymm(self) -> Ymm {
        Ymm(self)
    }
    #[inline(always)]
    fn clmul_lanes<const HIGH: bool>(self, a: __m256i, b: __m256i) -> __m256i {
        if HIGH {
            proven!(_mm256_clmulepi64_epi128::<0x11>(a, b))
        } else {
            proven!(_mm256_clmulepi64_epi128::<0x00>(a, b))
        }
    }
    #[inline(always)]
    fn clmul_across_lanes(self, a: __m256i, b: __m256i) -> __m256i {
        proven!(_mm256_clmulepi64_epi128::<0x10>(a, b))
    }
}

impl<T: HasYmm> Simd for Ymm<T> {
    type V = __m256i;
    const LANES: usize = 2;
    // Nine words gain no speed. As calls, they make the time of K-571 vary by a few nanoseconds.
    const INLINE_WORDS: usize = 9;
    const TWO_LANES: bool = T::TWO_LANES;
    const CHEAP_CLMUL: bool = true;

    #[inline(always)]
    fn kernel<R>(self, body: impl FnOnce() -> R) -> R {
        self.0.kernel(body)
    }
    #[inline(always)]
    fn splat(self, [low, high]: [u64; 2]) -> __m256i {
        proven!(core::mem::transmute::<[u64; 4], __m256i>([
            low, high, low, high
        ]))
    }
    #[inline(always)]
    fn read(self, bytes: &[u8]) -> __m256i {
        proven!(_mm256_loadu_si256(bytes[..32].as_ptr().cast()))
    }
    #[inline(always)]
    fn words(self, a: __m256i) -> [u64; 2] {
        let narrow = self.0;
        narrow.words(narrow.xor(self.lane::<0>(a), self.lane::<1>(a)))
    }
    #[inline(always)]
    fn xor(self, a: __m256i, b: __m256i) -> __m256i {
        proven!(_mm256_xor_si256(a, b))
    }
    #[inline(always)]
    fn and(self, a: __m256i, b: __m256i) -> __m256i {
        proven!(_mm256_and_si256(a, b))
    }
    #[inline(always)]
    fn eq(self, a: __m256i, b: __m256i) -> __m256i {
        proven!(opaque_wide(_mm256_cmpeq_epi64(a, b)))
    }
    #[inline(always)]
    fn shl(self, a: __m256i, count: usize) -> __m256i {
        proven!(_mm256_sll_epi64(a, self.0.splat([count as u64, 0])))
    }
    #[inline(always)]
    fn shr(self, a: __m256i, count: usize) -> __m256i {
        proven!(_mm256_srl_epi64(a, self.0.splat([count as u64, 0])))
    }
    #[inline(always)]
    fn middle(self, low: __m256i, high: __m256i) -> __m256i {
        proven!(_mm256_alignr_epi8::<8>(high, low))
    }
    #[inline(always)]
    fn clmul<const HIGH: bool>(self, a: __m256i, b: __m256i) -> __m256i {
        self.0.clmul_lanes::<HIGH>(a, b)
    }
    #[inline(always)]
    fn clmul_across(self, a: __m256i, b: __m256i) -> __m256i {
        self.0.clmul_across_lanes(a, b)
    }
}

impl<T: HasYmm> Ymm<T> {
    /// Two lanes in one register.
    #[inline(always)]
    pub fn join(self, first: __m128i, second: __m128i) -> __m256i {
        proven!(_mm256_set_m128i(second, first))
    }

    /// Lane 0 or 1.
    #[inline(always)]
    pub fn lane<const I: usize>(self, a: __m256i) -> __m128i {
        if I == 0 {
            proven!(_mm256_castsi256_si128(a))
        } else {
            proven!(_mm256_extracti128_si256::<1>(a))
        }
    }

    /// Lane 0 of `a` and lane 1 of `b`.
    #[inline(always)]
    pub fn blend(self, a: __m256i, b: __m256i) -> __m256i {
        proven!(_mm256_blend_epi32::<0xf0>(a, b))
    }

    /// The lanes exchanged.
    #[inline(always)]
    pub fn swap(self, a: __m256i) -> __m256i {
        proven!(exchange_lanes(a))
    }
}
