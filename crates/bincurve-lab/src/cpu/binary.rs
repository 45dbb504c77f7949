//! 128-bit vector registers, with byte shuffles and the carry-less multiplier.

#[cfg(target_arch = "aarch64")]
use std::arch::aarch64::*;
#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;
use std::mem::transmute;

#[cfg(target_arch = "x86_64")]
pub(crate) use bincurve_arith::cpu::Pclmul as Token;
#[cfg(target_arch = "aarch64")]
pub(crate) use bincurve_arith::cpu::Pmull as Token;

#[cfg(target_arch = "x86_64")]
type Register = __m128i;
#[cfg(target_arch = "aarch64")]
type Register = uint8x16_t;

/// Proof that the CPU has the instructions that [`Vector`] uses.
#[derive(Clone, Copy)]
pub(crate) struct Simd(#[cfg_attr(debug_assertions, allow(dead_code))] Token);

/// Two 64-bit words, or sixteen bytes, low first. Only a [`Simd`] can make one.
#[derive(Clone, Copy)]
pub(crate) struct Vector(Register);

impl Simd {
    pub fn detect() -> Option<Self> {
        Token::detect().map(Self)
    }

    #[cfg(any(test, not(debug_assertions)))]
    #[inline(always)]
    pub fn token(self) -> Token {
        self.0
    }

    /// Compiles `body`, which must be inlined all the way down, for those instructions.
    pub fn kernel<T>(self, body: impl FnOnce() -> T) -> T {
        #[cfg_attr(target_arch = "x86_64", target_feature(enable = "sse4.1,pclmulqdq"))]
        #[cfg_attr(target_arch = "aarch64", target_feature(enable = "neon,aes"))]
        fn enabled<T>(body: impl FnOnce() -> T) -> T {
            body()
        }
        // SAFETY: the token proves these features.
        unsafe { enabled(body) }
    }

    #[inline(always)]
    pub fn vector(self, words: [u64; 2]) -> Vector {
        // SAFETY: both types are 16 bytes, and any bits are a value of either.
        Vector(unsafe { transmute::<[u64; 2], Register>(words) })
    }
}

/// Defines each operation from its x86-64 and its AArch64 form.
macro_rules! operations {
    ($($(#[$doc:meta])* fn $name:ident $(<const $n:ident>)? ($a:ident $(, $b:ident: $t:ty)?) { $x86:expr, $arm:expr })*) => {
        impl Vector {$(
            $(#[$doc])*
            #[inline(always)]
            pub fn $name $(<const $n: i32>)? (self $(, $b: $t)?) -> Self {
                let $a = self.0;
                // SAFETY: a vector proves that the CPU has these instructions. None touches memory.
                unsafe {
                    #[cfg(target_arch = "x86_64")]
                    return Self($x86);
                    #[cfg(target_arch = "aarch64")]
                    return Self($arm);
                }
            }
        )*}
    };
}

operations! {
    fn xor(a, b: Self) { _mm_xor_si128(a, b.0), veorq_u8(a, b.0) }
    fn and(a, b: Self) { _mm_and_si128(a, b.0), vandq_u8(a, b.0) }
    /// The difference of each word.
    #[cfg(any(test, not(debug_assertions)))]
    fn minus(a, b: Self) {
        _mm_sub_epi64(a, b.0),
        vreinterpretq_u8_u64(vsubq_u64(vreinterpretq_u64_u8(a), vreinterpretq_u64_u8(b.0)))
    }
    /// Shifts each word left by at most 64 bits.
    fn shift_left(a, bits: usize) {
        _mm_sll_epi64(a, _mm_cvtsi64_si128(bits as i64)),
        vreinterpretq_u8_u64(vshlq_u64(vreinterpretq_u64_u8(a), vdupq_n_s64(bits as i64)))
    }
    /// Shifts each word right by at most 64 bits.
    fn shift_right(a, bits: usize) {
        _mm_srl_epi64(a, _mm_cvtsi64_si128(bits as i64)),
        vreinterpretq_u8_u64(vshlq_u64(vreinterpretq_u64_u8(a), vdupq_n_s64(-(bits as i64))))
    }
    /// The sixteen bytes from byte `FROM` on, of `low` followed by `self`.
    fn after<const FROM>(a, low: Self) { _mm_alignr_epi8::<FROM>(a, low.0), vextq_u8::<FROM>(low.0, a) }
    /// Sixteen look-ups in `self` at once. Each index is below 16.
    fn look_up(a, indices: Self) { _mm_shuffle_epi8(a, indices.0), vqtbl1q_u8(a, indices.0) }
    /// The bytes of the two low words, alternating.
    fn zip_low(a, b: Self) { _mm_unpacklo_epi8(a, b.0), vzip1q_u8(a, b.0) }
    /// The bytes of the two high words, alternating.
    fn zip_high(a, b: Self) { _mm_unpackhi_epi8(a, b.0), vzip2q_u8(a, b.0) }
    /// The carry-less product of the two low words.
    fn mul_low(a, b: Self) {
        _mm_clmulepi64_si128::<0x00>(a, b.0),
        vreinterpretq_u8_p128(vmull_p64(Self(a).words()[0], b.words()[0]))
    }
    /// The carry-less product of the two high words.
    fn mul_high(a, b: Self) {
        _mm_clmulepi64_si128::<0x11>(a, b.0),
        vreinterpretq_u8_p128(vmull_high_p64(vreinterpretq_p64_u8(a), vreinterpretq_p64_u8(b.0)))
    }
}

impl Vector {
    /// Another vector, for which this one is the proof.
    #[inline(always)]
    pub fn with_words(self, words: [u64; 2]) -> Self {
        // SAFETY: both types are 16 bytes, and any bits are a value of either.
        Self(unsafe { transmute::<[u64; 2], Register>(words) })
    }

    #[inline(always)]
    pub fn words(self) -> [u64; 2] {
        // SAFETY: both types are 16 bytes, and any bits are a value of either.
        unsafe { transmute::<Register, [u64; 2]>(self.0) }
    }
}
