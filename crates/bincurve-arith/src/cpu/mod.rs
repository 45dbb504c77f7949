//! The back ends, and all of this crate's `unsafe` code.
//!
//! A back end is a token: a value without data that only successful detection can make. Holding one
//! proves that the CPU has the instructions, so its [`Simd`] methods are safe to call.

#[cfg(arm_backend)]
mod arm;
#[cfg(x86_backends)]
mod avx512;
#[cfg(target_arch = "x86_64")]
pub(crate) mod divstep;
mod features;
pub(crate) mod hints;
#[cfg(all(x86_backends, feature = "alloc"))]
pub(crate) mod ifma;
pub(crate) mod limb;
mod portable;
mod registers;
pub mod sha256;
#[cfg(feature = "gls254")]
pub(crate) mod tower;
#[cfg(x86_backends)]
mod x86;
#[cfg(x86_backends)]
mod zmm;

#[cfg(arm_backend)]
pub use arm::Pmull;
#[cfg(x86_backends)]
pub use avx512::Avx512;
#[cfg(arm_backend)]
pub use features::Neon;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
pub use features::Simd128;
#[cfg(x86_backends)]
pub use features::{Sha, Ternary};
pub use portable::Portable;
#[cfg(x86_backends)]
pub use x86::{Avx2, HasYmm, Pclmul, Twins, Vpclmul, Ymm};
#[cfg(x86_backends)]
pub use zmm::Zmm;

/// Vectors of 128-bit lanes, each of two words. No operation crosses lanes.
pub trait Simd: Copy {
    /// A register.
    type V: Copy;
    /// The number of 128-bit lanes.
    const LANES: usize;
    /// The widest field, in words, whose products are worth inlining into point formulas.
    const INLINE_WORDS: usize;
    /// Whether the back end takes the algorithms that fill two lanes.
    const TWO_LANES: bool = false;
    /// Whether a carry-less product costs about as little as any other instruction.
    const CHEAP_CLMUL: bool = false;

    /// Runs `body` as a function of its own, compiled with this back end's instructions.
    fn kernel<T>(self, body: impl FnOnce() -> T) -> T;
    /// The same two words in every lane.
    fn splat(self, words: [u64; 2]) -> Self::V;
    /// The first `16 * LANES` bytes, as little-endian words.
    fn read(self, bytes: &[u8]) -> Self::V;
    /// The exclusive or of the lanes. With one lane, its words.
    fn words(self, a: Self::V) -> [u64; 2];
    /// Exclusive or.
    fn xor(self, a: Self::V, b: Self::V) -> Self::V;
    /// And.
    fn and(self, a: Self::V, b: Self::V) -> Self::V;
    /// All ones in each word where `a` and `b` are equal.
    fn eq(self, a: Self::V, b: Self::V) -> Self::V;
    /// Each word shifted left by `count`, which is below 64.
    fn shl(self, a: Self::V, count: usize) -> Self::V;
    /// Each word shifted right by `count`, which is below 64.
    fn shr(self, a: Self::V, count: usize) -> Self::V;
    /// The high word of `low`, then the low word of `high`.
    fn middle(self, low: Self::V, high: Self::V) -> Self::V;
    /// The carry-less product of the two high words, or of the two low words.
    fn clmul<const HIGH: bool>(self, a: Self::V, b: Self::V) -> Self::V;

    /// A [`kernel`](Self::kernel) that stays a call. The compiler ignores `#[inline(never)]` on a
    /// function with CPU features, and copies a short kernel into every caller that has them too.
    /// That is a little faster and takes far longer to build, so only two lanes are left to it.
    #[inline(always)]
    fn apart<T>(self, body: impl FnOnce() -> T) -> T {
        #[inline(never)]
        fn call<S: Simd, T>(simd: S, body: impl FnOnce() -> T) -> T {
            simd.kernel(body)
        }
        if const { Self::TWO_LANES } {
            self.kernel(body)
        } else {
            call(self, body)
        }
    }

    /// The carry-less product of the low word of `a` and the high word of `b`.
    #[inline(always)]
    fn clmul_across(self, a: Self::V, b: Self::V) -> Self::V {
        self.clmul::<false>(a, self.middle(b, b))
    }

    /// The carry-less square of the high or the low word.
    #[inline(always)]
    fn clsqr<const HIGH: bool>(self, a: Self::V) -> Self::V {
        self.clmul::<HIGH>(a, a)
    }

    /// The low word twice.
    #[inline(always)]
    fn low_twice(self, a: Self::V) -> Self::V {
        self.middle(self.middle(a, a), a)
    }

    /// All zeros.
    #[inline(always)]
    fn zero(self) -> Self::V {
        self.splat([0; 2])
    }
}

/// A back end that this CPU can run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backend {
    /// Integer multiplication only.
    Portable(Portable),
    /// 128-bit carry-less multiplication on x86-64, with the algorithms of `Vpclmul`. For tests.
    #[cfg(x86_backends)]
    Twins(Twins),
    /// 128-bit carry-less multiplication on x86-64.
    #[cfg(x86_backends)]
    Pclmul(Pclmul),
    /// The same in the AVX encodings.
    #[cfg(x86_backends)]
    Avx(Avx2),
    /// 256-bit carry-less multiplication on x86-64.
    #[cfg(x86_backends)]
    Vpclmul(Vpclmul),
    /// 512-bit carry-less multiplication and GFNI on x86-64.
    #[cfg(x86_backends)]
    Avx512(Avx512),
    /// Polynomial multiplication on 64-bit Arm.
    #[cfg(arm_backend)]
    Pmull(Pmull),
}

/// Why a name gives no back end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BackendError {
    /// No back end has this name.
    Unknown,
    /// This CPU lacks the instructions.
    Unsupported,
}

impl Backend {
    /// Every back end that this CPU has, slowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        [
            Some(Self::Portable(Portable)),
            #[cfg(x86_backends)]
            Twins::detect().map(Self::Twins),
            #[cfg(x86_backends)]
            Pclmul::detect().map(Self::Pclmul),
            #[cfg(x86_backends)]
            Avx2::detect().map(Self::Avx),
            #[cfg(x86_backends)]
            Vpclmul::detect().map(Self::Vpclmul),
            #[cfg(x86_backends)]
            Avx512::detect().map(Self::Avx512),
            #[cfg(arm_backend)]
            Pmull::detect().map(Self::Pmull),
        ]
        .into_iter()
        .flatten()
    }

    /// The fastest back end that this CPU has.
    pub fn best() -> Self {
        Self::available().last().unwrap_or(Self::Portable(Portable))
    }

    /// The fastest back end of this [`name`](Self::name), or the one of this
    /// [`variant`](Self::variant).
    pub fn named(name: &str) -> Result<Self, BackendError> {
        if !matches!(
            name,
            "portable"
                | "pclmul"
                | "pclmul-sse"
                | "pclmul-two-lanes"
                | "vpclmul"
                | "avx512"
                | "pmull"
        ) {
            return Err(BackendError::Unknown);
        }
        Self::available()
            .filter(|backend| backend.name() == name || backend.variant() == name)
            .last()
            .ok_or(BackendError::Unsupported)
    }

    /// The name of the multiplier.
    pub fn name(self) -> &'static str {
        match self {
            Self::Portable(_) => "portable",
            #[cfg(x86_backends)]
            Self::Twins(_) | Self::Pclmul(_) | Self::Avx(_) => "pclmul",
            #[cfg(x86_backends)]
            Self::Vpclmul(_) => "vpclmul",
            #[cfg(x86_backends)]
            Self::Avx512(_) => "avx512",
            #[cfg(arm_backend)]
            Self::Pmull(_) => "pmull",
        }
    }

    /// The name that picks this very code, where one multiplier has several.
    pub fn variant(self) -> &'static str {
        match self {
            #[cfg(x86_backends)]
            Self::Twins(_) => "pclmul-two-lanes",
            #[cfg(x86_backends)]
            Self::Pclmul(_) => "pclmul-sse",
            _ => self.name(),
        }
    }
}
