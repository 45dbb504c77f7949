//! Eight residues modulo n in limbs of 52 bits, with the same limb of each in a register.

use core::{
    arch::{asm, x86_64::*},
    mem::transmute,
};

use super::Avx512;
use crate::{MAX_WORDS, Order, Words, params::int, words::ONE};

pub const LIMB_BITS: usize = 52;
pub const LANES: usize = 8;
const LIMB_MASK: u64 = (1 << LIMB_BITS) - 1;

/// Residues below n, lowest limb first.
pub type Limbs<const L: usize> = [__m512i; L];

/// Montgomery's arithmetic with R = 2^(52L), which must exceed 2n.
pub struct Ifma<const L: usize> {
    n: [u64; L],
    /// −1/n modulo 2⁶⁴.
    factor: u64,
}

#[inline]
#[target_feature(enable = "avx512f")]
fn splat(word: u64) -> __m512i {
    _mm512_set1_epi64(word as i64)
}

#[inline]
#[target_feature(enable = "avx512f")]
fn shifted(a: __m512i, left: isize) -> __m512i {
    let count = _mm_cvtsi64_si128(left.abs() as i64);
    match left {
        0.. => _mm512_sll_epi64(a, count),
        _ => _mm512_srl_epi64(a, count),
    }
}

/// Cuts numbers from pieces of `FROM` bits into pieces of `TO` bits.
#[inline]
#[target_feature(enable = "avx512f")]
fn regroup<const FROM: usize, const TO: usize>(pieces: &[__m512i], out: &mut [__m512i]) {
    for (i, out) in out.iter_mut().enumerate() {
        let mut sum = _mm512_setzero_si512();
        for j in TO * i / FROM..TO * i / FROM + 3 {
            let left = (FROM * j) as isize - (TO * i) as isize;
            if j < pieces.len() && left < TO as isize {
                sum = _mm512_or_si512(sum, shifted(pieces[j], left));
            }
        }
        *out = _mm512_and_si512(sum, splat(u64::MAX >> (64 - TO)));
    }
}

impl<const L: usize> Ifma<L> {
    const WORDS: usize = match (LIMB_BITS * L).div_ceil(64) {
        words @ ..MAX_WORDS => words,
        _ => MAX_WORDS,
    };

    /// The token is the proof that the methods need.
    pub fn new(_: Avx512, order: &Order) -> Self {
        assert!(order.bits < LIMB_BITS * L);
        Self {
            n: core::array::from_fn(|i| int::window(&order.n, LIMB_BITS * i) & LIMB_MASK),
            factor: order.n_inverse.wrapping_neg(),
        }
    }

    /// Carries between the limbs of values below 2n, and brings them below n.
    #[inline]
    #[target_feature(enable = "avx512f")]
    fn settle(&self, mut a: Limbs<L>) -> Limbs<L> {
        let (mut less, low) = (a, splat(LIMB_MASK));
        let [mut carry, mut borrow] = [_mm512_setzero_si512(); 2];
        for i in 0..L {
            let difference = _mm512_add_epi64(_mm512_sub_epi64(a[i], splat(self.n[i])), borrow);
            let sum = _mm512_add_epi64(a[i], carry);
            (less[i], a[i]) = (
                _mm512_and_si512(difference, low),
                _mm512_and_si512(sum, low),
            );
            borrow = _mm512_srai_epi64::<52>(difference);
            carry = _mm512_srli_epi64::<52>(sum);
        }
        // SAFETY: the template holds no instruction. It hides that the last borrow is a mask.
        unsafe {
            asm!("/* {0} */", inout(zmm_reg) borrow, options(pure, nomem, nostack, preserves_flags))
        };
        for i in 0..L {
            a[i] = _mm512_ternarylogic_epi64::<0xca>(borrow, a[i], less[i]);
        }
        a
    }

    #[target_feature(enable = "avx512f,avx512ifma")]
    fn product(&self, a: &Limbs<L>, b: &Limbs<L>) -> Limbs<L> {
        let zero = _mm512_setzero_si512();
        let mut total = [zero; L];
        for &limb in a {
            // The high halves belong one place up, which is where the total moves.
            let mut high = [zero; L];
            for i in 0..L {
                total[i] = _mm512_madd52lo_epu64(total[i], limb, b[i]);
                high[i] = _mm512_madd52hi_epu64(zero, limb, b[i]);
            }
            let clear = _mm512_madd52lo_epu64(zero, total[0], splat(self.factor));
            for i in 0..L {
                total[i] = _mm512_madd52lo_epu64(total[i], clear, splat(self.n[i]));
                high[i] = _mm512_madd52hi_epu64(high[i], clear, splat(self.n[i]));
            }
            high[0] = _mm512_add_epi64(high[0], _mm512_srli_epi64::<52>(total[0]));
            for i in 1..L {
                high[i - 1] = _mm512_add_epi64(high[i - 1], total[i]);
            }
            total = high;
        }
        self.settle(total)
    }

    #[target_feature(enable = "avx512f")]
    fn sum(&self, mut a: Limbs<L>, b: &Limbs<L>) -> Limbs<L> {
        for i in 0..L {
            a[i] = _mm512_add_epi64(a[i], b[i]);
        }
        self.settle(a)
    }

    #[target_feature(enable = "avx512f")]
    fn gather(values: &[Words]) -> Limbs<L> {
        let mut lanes = [&ONE; LANES];
        for (lane, value) in lanes.iter_mut().zip(values) {
            *lane = value;
        }
        let mut words = [_mm512_setzero_si512(); MAX_WORDS];
        for (i, row) in words[..Self::WORDS].iter_mut().enumerate() {
            let at = |lane: usize| lanes[lane][i] as i64;
            *row = _mm512_setr_epi64(at(0), at(1), at(2), at(3), at(4), at(5), at(6), at(7));
        }
        let mut limbs = [_mm512_setzero_si512(); L];
        regroup::<64, LIMB_BITS>(&words[..Self::WORDS], &mut limbs);
        limbs
    }

    #[target_feature(enable = "avx512f")]
    fn scatter(limbs: &Limbs<L>, out: &mut [Words]) {
        let mut words = [_mm512_setzero_si512(); MAX_WORDS];
        regroup::<LIMB_BITS, 64>(limbs, &mut words[..Self::WORDS]);
        // SAFETY: both types are plain words, and as many.
        let words = unsafe { transmute::<[__m512i; MAX_WORDS], [[u64; LANES]; MAX_WORDS]>(words) };
        for (lane, out) in out.iter_mut().enumerate().take(LANES) {
            for i in 0..MAX_WORDS {
                out[i] = if i < Self::WORDS { words[i][lane] } else { 0 };
            }
        }
    }

    /// Up to eight residues. The other lanes get 1.
    pub fn load(&self, values: &[Words]) -> Limbs<L> {
        // SAFETY: `self` was made from the token.
        unsafe { Self::gather(values) }
    }

    /// As many residues as `out` has room for.
    pub fn store(&self, a: &Limbs<L>, out: &mut [Words]) {
        // SAFETY: `self` was made from the token.
        unsafe { Self::scatter(a, out) }
    }

    /// ab/R.
    pub fn mul(&self, a: &Limbs<L>, b: &Limbs<L>) -> Limbs<L> {
        // SAFETY: `self` was made from the token.
        unsafe { self.product(a, b) }
    }

    /// a + b.
    pub fn add(&self, a: &Limbs<L>, b: &Limbs<L>) -> Limbs<L> {
        // SAFETY: `self` was made from the token.
        unsafe { self.sum(*a, b) }
    }
}
