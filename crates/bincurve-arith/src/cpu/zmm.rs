//! A 512-bit register as eight words.
//!
//! A secret condition is a register of whole-word masks that the optimiser cannot see through, and
//! never a mask register: the compiler would fold that into a load or a store.

use core::{
    arch::{asm, x86_64::*},
    mem::transmute,
    ops::{Add, BitAnd, BitOr, BitXor, Mul, Not, Sub},
};

use super::{Avx512, Simd};

/// Eight words. Only an [`Avx512`] can make one, so it is the same proof.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Zmm(__m512i);

/// Evaluates intrinsics that give a register.
macro_rules! proven {
    ($intrinsics:expr) => {
        // SAFETY: `self` exists, so detection found these instructions. The only pointers are to
        // slices just cut to the width that is read, and the loads need no alignment.
        Zmm(unsafe { $intrinsics })
    };
}

#[inline]
#[target_feature(enable = "avx512f")]
fn opaque(mut value: __m512i) -> __m512i {
    // SAFETY: the template holds no instruction.
    unsafe {
        asm!("/* {0} */", inout(zmm_reg) value, options(pure, nomem, nostack, preserves_flags))
    };
    value
}

impl Avx512 {
    /// These words.
    #[inline(always)]
    pub fn lanes(self, words: [u64; 8]) -> Zmm {
        proven!(transmute::<[u64; 8], __m512i>(words))
    }

    /// The same word eight times.
    #[inline(always)]
    pub fn all(self, word: u64) -> Zmm {
        proven!(_mm512_set1_epi64(word as i64))
    }

    /// Bytes, each extended by its sign.
    #[inline(always)]
    pub fn widen(self, bytes: &[i8; 8]) -> Zmm {
        proven!(_mm512_cvtepi8_epi64(_mm_loadl_epi64(bytes.as_ptr().cast())))
    }

    /// The first 16 bytes of each slice.
    #[inline(always)]
    pub fn quarters(self, [a, b, c, d]: [&[u8]; 4]) -> Zmm {
        let s = self.vpclmul();
        proven!({
            let two = _mm512_inserti32x4::<1>(_mm512_castsi128_si512(s.read(a)), s.read(b));
            _mm512_inserti32x4::<3>(_mm512_inserti32x4::<2>(two, s.read(c)), s.read(d))
        })
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident $intrinsic:ident)*) => {$(
        impl $operator for Zmm {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                proven!($intrinsic(self.0, other.0))
            }
        }
    )*};
}

operators! {
    BitXor bitxor _mm512_xor_si512
    BitAnd bitand _mm512_and_si512
    BitOr bitor _mm512_or_si512
    Add add _mm512_add_epi64
    Sub sub _mm512_sub_epi64
    Mul mul _mm512_mullo_epi64
}

impl Not for Zmm {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        proven!(_mm512_xor_si512(self.0, _mm512_set1_epi64(-1)))
    }
}

impl Zmm {
    /// The words.
    #[inline(always)]
    pub fn to_array(self) -> [u64; 8] {
        // SAFETY: both types are 64 plain bytes.
        unsafe { transmute::<__m512i, [u64; 8]>(self.0) }
    }

    /// The low byte of each word.
    #[inline(always)]
    pub fn narrow(self) -> [i8; 8] {
        // SAFETY: `self` proves the instructions, and both types are 8 plain bytes.
        unsafe { transmute::<i64, [i8; 8]>(_mm_cvtsi128_si64(_mm512_cvtepi64_epi8(self.0))) }
    }

    /// The same words, hidden from the optimiser.
    #[inline(always)]
    pub fn opaque(self) -> Self {
        proven!(opaque(self.0))
    }

    /// The exclusive or of three, as one instruction that the optimiser does not regroup.
    #[inline(always)]
    pub fn xor3(self, b: Self, c: Self) -> Self {
        proven!(_mm512_ternarylogic_epi64::<0x96>(self.0, b.0, c.0))
    }

    /// Each word shifted left.
    #[inline(always)]
    pub fn left(self, count: usize) -> Self {
        proven!(_mm512_sllv_epi64(self.0, _mm512_set1_epi64(count as i64)))
    }

    /// Each word shifted right.
    #[inline(always)]
    pub fn right(self, count: usize) -> Self {
        self.right_each(proven!(_mm512_set1_epi64(count as i64)))
    }

    /// Each word shifted right by its own count.
    #[inline(always)]
    pub fn right_each(self, counts: Self) -> Self {
        proven!(_mm512_srlv_epi64(self.0, counts.0))
    }

    /// Each word shifted right as a signed number.
    #[inline(always)]
    pub fn right_signed(self, count: usize) -> Self {
        proven!(_mm512_srav_epi64(self.0, _mm512_set1_epi64(count as i64)))
    }

    /// Each word shifted left by less than 64, and filled from the top of the one `below`.
    #[inline(always)]
    pub fn left_from(self, below: Self, count: usize) -> Self {
        proven!(_mm512_shldv_epi64(
            self.0,
            below.0,
            _mm512_set1_epi64(count as i64)
        ))
    }

    /// Each word shifted right by less than 64, and filled from the bottom of the one `above`.
    #[inline(always)]
    pub fn right_from(self, above: Self, count: usize) -> Self {
        proven!(_mm512_shrdv_epi64(
            self.0,
            above.0,
            _mm512_set1_epi64(count as i64)
        ))
    }

    /// The mask of the words that have this bit set.
    #[inline(always)]
    pub fn has_bit(self, bit: usize) -> Self {
        self.left(63 - bit).right_signed(63).opaque()
    }

    /// The mask of the words that are zero.
    #[inline(always)]
    pub fn is_zero(self) -> Self {
        (!self & (self + proven!(_mm512_set1_epi64(-1)))).has_bit(63)
    }

    /// One of two words in each lane, by this mask.
    #[inline(always)]
    pub fn select(self, if_set: Self, if_clear: Self) -> Self {
        proven!(_mm512_ternarylogic_epi64::<0xe4>(
            if_set.0, if_clear.0, self.0
        ))
    }

    /// The words of `other` in the public set of `lanes`, and its own elsewhere.
    #[inline(always)]
    pub fn with(self, lanes: u8, other: Self) -> Self {
        proven!(_mm512_mask_blend_epi64(lanes, self.0, other.0))
    }

    /// The words of `table` at these places, modulo 8.
    #[inline(always)]
    pub fn pick(self, table: Self) -> Self {
        proven!(_mm512_permutexvar_epi64(self.0, table.0))
    }

    /// The words of `table` at these places, modulo 16.
    #[inline(always)]
    pub fn pick_of_two(self, [low, high]: [Self; 2]) -> Self {
        proven!(_mm512_permutex2var_epi64(low.0, self.0, high.0))
    }

    /// [`pick_of_two`](Self::pick_of_two) in the public set of `lanes`. The others stay as they are.
    #[inline(always)]
    pub fn pick_in(self, lanes: u8, [low, high]: [Self; 2]) -> Self {
        proven!(_mm512_mask2_permutex2var_epi64(
            low.0, self.0, lanes, high.0
        ))
    }

    /// Its even words, each followed by that of `other`.
    #[inline(always)]
    pub fn evens(self, other: Self) -> Self {
        proven!(_mm512_unpacklo_epi64(self.0, other.0))
    }

    /// Its odd words, each followed by that of `other`.
    #[inline(always)]
    pub fn odds(self, other: Self) -> Self {
        proven!(_mm512_unpackhi_epi64(self.0, other.0))
    }

    /// The carry-less square of the low or the high half of each word. Each byte takes a nibble, and
    /// a matrix spreads its bits.
    #[inline(always)]
    pub fn square<const HIGH: bool>(self) -> Self {
        let starts = i64::from_le_bytes([0, 4, 8, 12, 16, 20, 24, 28]);
        let half = i64::from_le_bytes([if HIGH { 32 } else { 0 }; 8]);
        let spread = i64::from_be_bytes([1, 0, 2, 0, 4, 0, 8, 0]);
        proven!(_mm512_gf2p8affine_epi64_epi8::<0>(
            _mm512_multishift_epi64_epi8(_mm512_set1_epi64(starts + half), self.0),
            _mm512_set1_epi64(spread),
        ))
    }

    /// Each byte times the 8 × 8 matrix in its word of `matrices`.
    #[inline(always)]
    pub fn map_bytes(self, matrices: Self) -> Self {
        proven!(_mm512_gf2p8affine_epi64_epi8::<0>(self.0, matrices.0))
    }

    /// Byte j of word i as byte i of word j.
    #[inline(always)]
    pub fn transpose(self) -> Self {
        const PLACES: [u8; 64] = {
            let (mut places, mut i) = ([0; 64], 0);
            while i < 64 {
                places[i as usize] = i % 8 * 8 + i / 8;
                i += 1;
            }
            places
        };
        proven!(_mm512_permutexvar_epi8(
            transmute::<[u8; 64], __m512i>(PLACES),
            self.0
        ))
    }
}

impl Simd for Avx512 {
    type V = Zmm;
    const LANES: usize = 4;
    const INLINE_WORDS: usize = 5;

    #[inline(always)]
    fn kernel<T>(self, body: impl FnOnce() -> T) -> T {
        Self::kernel(self, body)
    }
    #[inline(always)]
    fn splat(self, [low, high]: [u64; 2]) -> Zmm {
        self.all(low).evens(self.all(high))
    }
    #[inline(always)]
    fn read(self, bytes: &[u8]) -> Zmm {
        proven!(_mm512_loadu_si512(bytes[..64].as_ptr().cast()))
    }
    #[inline(always)]
    fn words(self, a: Zmm) -> [u64; 2] {
        let w = a.to_array();
        [w[0] ^ w[2] ^ w[4] ^ w[6], w[1] ^ w[3] ^ w[5] ^ w[7]]
    }
    #[inline(always)]
    fn xor(self, a: Zmm, b: Zmm) -> Zmm {
        a ^ b
    }
    #[inline(always)]
    fn and(self, a: Zmm, b: Zmm) -> Zmm {
        a & b
    }
    #[inline(always)]
    fn eq(self, a: Zmm, b: Zmm) -> Zmm {
        (a ^ b).is_zero()
    }
    #[inline(always)]
    fn shl(self, a: Zmm, count: usize) -> Zmm {
        a.left(count)
    }
    #[inline(always)]
    fn shr(self, a: Zmm, count: usize) -> Zmm {
        a.right(count)
    }
    #[inline(always)]
    fn middle(self, low: Zmm, high: Zmm) -> Zmm {
        proven!(_mm512_alignr_epi8::<8>(high.0, low.0))
    }
    #[inline(always)]
    fn clmul<const HIGH: bool>(self, a: Zmm, b: Zmm) -> Zmm {
        if HIGH {
            proven!(_mm512_clmulepi64_epi128::<0x11>(a.0, b.0))
        } else {
            proven!(_mm512_clmulepi64_epi128::<0x00>(a.0, b.0))
        }
    }
}
