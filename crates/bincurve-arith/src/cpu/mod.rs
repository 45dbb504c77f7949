//! The back ends, and all of this crate's `unsafe` code.
//!
//! A back end is a token: a value without data that only successful detection can make. Holding one
//! proves that the CPU has the instructions, so its [`Simd`] methods are safe to call.

#[cfg(arm_backend)]
mod arm;
pub(crate) mod hints;
pub(crate) mod limb;
mod portable;
#[cfg(feature = "gls254")]
pub(crate) mod tower;
#[cfg(x86_backends)]
mod x86;

#[cfg(arm_backend)]
pub use arm::Pmull;
pub use portable::Portable;
#[cfg(x86_backends)]
pub use x86::{Pclmul, Vpclmul, Ymm};

/// Vectors of one or two 128-bit lanes, each of two words. No operation crosses lanes.
pub trait Simd: Copy {
    /// A register.
    type V: Copy;
    /// The number of 128-bit lanes.
    const LANES: usize;
    /// The widest field, in words, whose products are worth inlining into point formulas.
    const INLINE_WORDS: usize;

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

    /// The carry-less square of the high or the low word.
    #[inline(always)]
    fn clsqr<const HIGH: bool>(self, a: Self::V) -> Self::V {
        self.clmul::<HIGH>(a, a)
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
    /// 128-bit carry-less multiplication on x86-64.
    #[cfg(x86_backends)]
    Pclmul(Pclmul),
    /// 256-bit carry-less multiplication on x86-64.
    #[cfg(x86_backends)]
    Vpclmul(Vpclmul),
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
            Pclmul::detect().map(Self::Pclmul),
            #[cfg(x86_backends)]
            Vpclmul::detect().map(Self::Vpclmul),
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

    /// The back end of this name.
    pub fn named(name: &str) -> Result<Self, BackendError> {
        if !matches!(name, "portable" | "pclmul" | "vpclmul" | "pmull") {
            return Err(BackendError::Unknown);
        }
        Self::available()
            .find(|backend| backend.name() == name)
            .ok_or(BackendError::Unsupported)
    }

    /// The name that [`named`](Self::named) takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Portable(_) => "portable",
            #[cfg(x86_backends)]
            Self::Pclmul(_) => "pclmul",
            #[cfg(x86_backends)]
            Self::Vpclmul(_) => "vpclmul",
            #[cfg(arm_backend)]
            Self::Pmull(_) => "pmull",
        }
    }
}
