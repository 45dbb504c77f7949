//! The one detection of what the CPU has, and the tokens for code outside the curves.
//!
//! Code that has several forms asks the [`Backend`] in use for a token, and never the CPU, so that
//! one choice of back end holds for the curves, the hashes and the ciphers.

use super::Backend;
#[cfg(x86_backends)]
use super::{Avx2, Avx512, Pclmul};

/// What the CPU has. Each answer is cached.
#[cfg(x86_backends)]
pub(super) mod has {
    cpufeatures::new!(pclmul_, "pclmulqdq", "ssse3", "sse4.1");
    cpufeatures::new!(avx2_, "avx", "avx2", "bmi1", "bmi2");
    cpufeatures::new!(vpclmul_, "vpclmulqdq");
    cpufeatures::new!(sha_, "sha");
    cpufeatures::new!(vnni_, "avxvnni");
    cpufeatures::new!(bf16_, "avx512bf16");
    cpufeatures::new!(ternary_, "fma", "avx512f", "avx512vl");
    cpufeatures::new!(
        avx512_,
        "avx512bw",
        "avx512dq",
        "avx512ifma",
        "avx512vbmi",
        "avx512vbmi2",
        "gfni"
    );

    pub fn pclmul() -> bool {
        pclmul_::get()
    }
    pub fn avx2() -> bool {
        pclmul() && avx2_::get()
    }
    pub fn vpclmul() -> bool {
        avx2() && vpclmul_::get()
    }
    pub fn sha() -> bool {
        pclmul() && sha_::get()
    }
    pub fn vnni() -> bool {
        vnni_::get()
    }
    pub fn bf16() -> bool {
        bf16_::get()
    }
    pub fn ternary() -> bool {
        avx2() && ternary_::get()
    }
    pub fn avx512() -> bool {
        vpclmul() && ternary() && avx512_::get()
    }
}

/// What the CPU has. Each answer is cached.
#[cfg(arm_backend)]
pub(super) mod has {
    // Rust's `aes` feature stands for both AES and PMULL, and detection tests for both.
    cpufeatures::new!(pmull_, "aes");

    pub fn pmull() -> bool {
        pmull_::get()
    }
}

/// Declares a token, whose kernels are compiled with these features.
#[allow(unused_macros, reason = "some targets have no token")]
macro_rules! token {
    ($(#[$doc:meta])* $name:ident, $features:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct $name(());

        impl $name {
            /// Runs `body`, an `#[inline(always)]` closure, as a function of its own that is
            /// compiled with these instructions.
            #[inline(always)]
            pub fn kernel<T>(self, body: impl FnOnce() -> T) -> T {
                #[target_feature(enable = $features)]
                #[inline(never)]
                unsafe fn kernel<T>(body: impl FnOnce() -> T) -> T {
                    body()
                }
                // SAFETY: `self` exists, so the CPU has these instructions.
                unsafe { kernel(body) }
            }
        }
    };
}

#[cfg(x86_backends)]
token! {
    /// Proof of the SHA extensions and SSE4.1.
    Sha, "sha,sse4.1"
}
#[cfg(x86_backends)]
token! {
    /// Proof of [`Avx2`] and of AVX-512's encodings for narrow registers, which have a three-way
    /// exclusive or and 32 registers.
    Ternary, "pclmulqdq,avx2,bmi1,bmi2,avx512f,avx512vl"
}
#[cfg(arm_backend)]
token! {
    /// Proof of NEON.
    Neon, "neon"
}
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
token! {
    /// Proof of WebAssembly's SIMD. A module cannot detect that, so it is chosen by the build.
    Simd128, "simd128"
}

#[cfg(x86_backends)]
impl Backend {
    /// PCLMULQDQ and SSE4.1: every back end but the portable one.
    #[inline]
    pub fn pclmul(self) -> Option<Pclmul> {
        match self {
            Self::Twins(token) => Some(token.plain()),
            Self::Pclmul(token) => Some(token),
            _ => self.avx2().map(Avx2::plain),
        }
    }

    /// AVX2 and BMI2.
    #[inline]
    pub fn avx2(self) -> Option<Avx2> {
        match self {
            Self::Portable(_) | Self::Twins(_) | Self::Pclmul(_) => None,
            Self::Avx(token) => Some(token),
            Self::Vpclmul(token) => Some(token.avx2()),
            Self::Avx512(token) => Some(token.vpclmul().avx2()),
        }
    }

    /// The 512-bit registers, with their byte permutations, GFNI and IFMA.
    #[inline]
    pub fn avx512(self) -> Option<Avx512> {
        match self {
            Self::Avx512(token) => Some(token),
            _ => None,
        }
    }

    /// The SHA extensions, if the CPU has them and the back end is not the portable one.
    #[inline]
    pub fn sha(self) -> Option<Sha> {
        (self.pclmul().is_some() && has::sha()).then_some(Sha(()))
    }

    /// The encodings of AVX-512, if the CPU has them and the back end has AVX2.
    #[inline]
    pub fn ternary(self) -> Option<Ternary> {
        (self.avx2().is_some() && has::ternary()).then_some(Ternary(()))
    }
}

impl Backend {
    /// Whether it has vectors, on an x86 core with four integer units or fewer. No flag counts
    /// those, but the wider cores (from Zen 5 and Golden Cove on) are the ones with AVX-VNNI.
    #[inline]
    pub fn has_few_integer_units(self) -> bool {
        #[cfg(x86_backends)]
        return self.pclmul().is_some() && !has::vnni();
        #[cfg(not(x86_backends))]
        false
    }

    /// NEON, unless the portable back end was chosen over a faster one.
    #[cfg(arm_backend)]
    #[inline]
    pub fn neon(self) -> Option<Neon> {
        (matches!(self, Self::Pmull(_)) || !has::pmull()).then_some(Neon(()))
    }

    /// WebAssembly's SIMD, in a build that has it.
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    #[inline]
    pub fn simd128(self) -> Option<Simd128> {
        Some(Simd128(()))
    }
}
