//! Scalars as signed digits, in base 2ʷ or in base σ⁴. The number of digits depends on n alone.

use super::limbs::{self, LIMB_BITS, Limbs, take, times};
use crate::{
    MAX_WORDS, Order, Words,
    cpu::hints::opaque,
    ct::Mask,
    params::{
        int,
        tau::{GUARD_BITS, HALF_WORDS, Tau},
    },
    words,
};

/// Entry `size` of a table, negated if `negative` is 1. Size 0 is the neutral point.
#[derive(Clone, Copy)]
pub struct Digit {
    pub size: u64,
    pub negative: u64,
}

impl Digit {
    #[inline(always)]
    pub fn new(value: i64) -> Self {
        let sign = value >> 63;
        Self {
            size: ((value ^ sign).wrapping_sub(sign)) as u64,
            negative: sign as u64 & 1,
        }
    }
}

/// The digits of `k` in base 2^`width`, lowest first and without end. Their size is at most
/// 2^(width − 1) (Booth 1951): each is its window read as signed, plus the top bit of the one below.
#[cfg(feature = "alloc")]
#[inline(always)]
pub fn booth(k: &Words, width: usize) -> impl Iterator<Item = i64> {
    let (mut next, mut bits, mut held, mut carry) = (0, 0, 0, 0);
    core::iter::repeat_with(move || {
        if held < width {
            (bits, held) = (int::window(k, next), 64);
        }
        let signed = (bits << (64 - width)) as i64 >> (64 - width);
        (bits, held, next) = (bits >> width, held - width, next + width);
        signed - core::mem::replace(&mut carry, signed >> 63)
    })
}

/// The Frobenius maps between two digits.
pub const TAU_WINDOW: usize = 4;
/// The digits 1 to 8 as α₀ + α₁σ: the element of least norm in each class modulo σ⁴. They are
/// 1, 2, σ² − 1, σ², σ − 1, σ, σ + 1 and σ³, so a table of them takes only three additions.
const ALPHA: [[i64; 2]; 8] = [
    [1, 0],
    [2, 0],
    [-3, 1],
    [-2, 1],
    [-1, 1],
    [0, 1],
    [1, 1],
    [-2, -1],
];
/// The points in a table of τ-adic digits.
pub const TAU_POINTS: usize = ALPHA.len();
/// σ modulo σ⁴, as an integer modulo 16.
const SIGMA_MOD_16: i64 = 6;
/// The digits that one limb determines.
const PER_LIMB: usize = LIMB_BITS / TAU_WINDOW;

/// Takes a digit off a + bσ, which is held as t = a + 6b and b. With t = 16h + `class`, that leaves
/// t + h − 6b and 3h − b, plus these two numbers.
pub const fn correction(class: usize) -> [i64; 2] {
    let [d0, d1] = match class {
        0 => [0; 2],
        1..=8 => ALPHA[class - 1],
        _ => [-ALPHA[15 - class][0], -ALPHA[15 - class][1]],
    };
    let [a, b] = times_conjugate([class as i64 - d0, -d1]);
    [(a + SIGMA_MOD_16 * b) / 16 - class as i64, b / 16]
}

/// `scale` times one of each class's [`correction`], plus `offset`, in four bits. Shifting a word is a
/// look-up that touches no memory.
const fn packed_corrections(which: usize, scale: i64, offset: i64) -> u64 {
    let (mut packed, mut class) = (0, 0);
    while class < 16 {
        let value = scale * correction(class)[which] + offset;
        assert!(0 <= value && value < 16);
        packed |= (value as u64) << (4 * class);
        class += 1;
    }
    packed
}

/// Multiplies by 16/σ⁴ = 3σ − 1.
#[inline(always)]
const fn times_conjugate([r0, r1]: [i64; 2]) -> [i64; 2] {
    [-r0 - 6 * r1, 3 * r0 + 2 * r1]
}

/// 16/σ⁴ to the power `count`.
pub const fn conjugate_power(count: usize) -> [i64; 2] {
    let (mut power, mut i) = ([1, 0], 0);
    while i < count {
        power = times_conjugate(power);
        i += 1;
    }
    power
}

/// Room for the digits of any scalar, in eight equal parts.
pub const MOST_DIGITS: usize = (limbs::MAX_LIMBS * PER_LIMB).next_multiple_of(8);

/// The digits of a scalar, lowest first, with zeros after them. Wiped on drop.
pub struct Digits(pub [i8; MOST_DIGITS]);

impl Drop for Digits {
    fn drop(&mut self) {
        crate::ct::wipe(&mut self.0, 0);
    }
}

impl Order {
    /// The number of τ-adic digits.
    ///
    /// Rounding each coordinate of k/δ leaves |ρ| ≤ 1.02√n. A step takes |ρ| to at most (|ρ| + √8)/4,
    /// so after j steps |ρ| ≤ 1.02√n/4ʲ + 0.95. With 4j ≥ bits − 1 that is below √7, and every element
    /// of norm below 7 is a digit. A `padded` ρ is at most 2.02√n, which takes two more bits.
    pub(crate) fn tau_digits(&self, padded: bool) -> usize {
        (self.bits - 1 + 2 * usize::from(padded)).div_ceil(TAU_WINDOW) + 1
    }

    /// Whichever of k + n and k + 2n is one bit longer than n. That bit is lost if n fills every word.
    pub(crate) fn padded(&self, k: &Words) -> Words {
        let (once, carry) = int::add(k, &self.n);
        let long_enough = Mask::from_bit(carry | int::bit(&once, self.bits));
        words::select(long_enough, &once, &int::add(&once, &self.n).0)
    }

    /// The signed windows of a scalar, whose top one is not negative.
    #[cfg(feature = "alloc")]
    pub(crate) fn windows(&self, width: usize) -> usize {
        (self.bits + 1).div_ceil(width)
    }

    /// `k` in base 2^`width`, which is at least 4.
    #[cfg(feature = "alloc")]
    #[inline]
    pub(crate) fn window_digits(&self, k: &Words, width: usize) -> Digits {
        let mut digits = Digits([0; _]);
        for (place, digit) in digits.0[..self.windows(width)]
            .iter_mut()
            .zip(booth(k, width))
        {
            *place = digit as i8;
        }
        digits
    }

    /// `k` as `count` odd digits of `width` bits, which is at most 8 (Joye and Tunstall 2009).
    #[cfg(feature = "table-code")]
    #[inline]
    pub(crate) fn odd_digits(&self, k: &Words, width: usize, count: usize) -> OddDigits {
        let even = !Mask::from_bit(k[0]);
        let odd = words::select(even, &int::sub(&self.n, k).0, k);
        let mut bits: [u64; MAX_WORDS + 1] =
            core::array::from_fn(|i| int::window(&odd, 64 * i + 1) ^ even.word());
        let top = width * count - 1;
        bits[top / 64] ^= 1 << (top % 64);
        OddDigits { bits, width }
    }
}

/// A scalar whose digits are all odd. Wiped on drop.
///
/// An odd k below 2ᴸ is the sum of (2bᵢ − 1)·2ⁱ, where the bᵢ are the bits of ⌊k/2⌋ + 2ᴸ⁻¹. For an
/// even k, the digits are those of n − k, negated.
#[cfg(feature = "table-code")]
pub struct OddDigits {
    bits: [u64; MAX_WORDS + 1],
    width: usize,
}

#[cfg(feature = "table-code")]
impl OddDigits {
    /// The 64 bᵢ from `first` up.
    #[inline(always)]
    pub fn bits(&self, first: usize) -> u64 {
        int::window(&self.bits, first)
    }

    /// Digits 2i and 2i + 1. A digit 2j + 1 is given as j, so that a negative one is the complement
    /// of its place in a table.
    #[inline(always)]
    pub fn pair(&self, i: usize) -> [i64; 2] {
        let (bits, half) = (self.bits(2 * self.width * i), 1 << (self.width - 1));
        let digit = |bits: u64| (bits & (2 * half - 1)).wrapping_sub(half) as i64;
        [digit(bits), digit(bits >> self.width)]
    }
}

#[cfg(feature = "table-code")]
impl Drop for OddDigits {
    #[inline]
    fn drop(&mut self) {
        crate::ct::wipe(&mut self.bits, 0);
    }
}

impl Tau {
    /// The coordinates of ρ = k − qδ, in `count` limbs. `H` words hold them with their signs.
    #[inline(always)]
    fn reduce<const H: usize>(
        &self,
        bits: usize,
        k: &Words,
        count: usize,
        padded: bool,
    ) -> [Limbs; 2] {
        let mut rho = [core::array::from_fn::<_, H, _>(|i| k[i]), [0; H]];
        for (coordinate, delta) in rho.iter_mut().zip(&self.steps[0]) {
            int::add_product(coordinate, &[padded.into()], delta);
        }
        for (reciprocal, steps) in self.reciprocal.iter().zip(&self.steps) {
            let (k, point) = (&k[..MAX_WORDS.min(2 * H)], bits + GUARD_BITS);
            let mut product = [0; MAX_WORDS + HALF_WORDS];
            product[(point - 1) / 64] = 1 << ((point - 1) % 64);
            int::add_product(&mut product[..k.len() + H], &reciprocal[..H], k);
            let q: [u64; H] = core::array::from_fn(|i| int::window(&product, point + 64 * i));
            for (coordinate, step) in rho.iter_mut().zip(steps) {
                int::add_product(coordinate, &q, step);
            }
        }
        rho.map(|coordinate| {
            let sign = coordinate[H - 1] as i64 >> 63;
            let extended: [u64; HALF_WORDS + 1] =
                core::array::from_fn(|i| if i < H { coordinate[i] } else { sign as u64 });
            let mut out = limbs::split(&extended, count);
            out[count - 1] |= sign << LIMB_BITS;
            out
        })
    }

    /// The coordinates of a short ρ that acts on the subgroup as `k` does, and their number of limbs.
    ///
    /// If `padded`, ρ is moved by ±δ, so that a short k has as many digits as any other.
    pub(crate) fn remainder(&self, order: &Order, k: &Words, padded: bool) -> ([Limbs; 2], usize) {
        let half_bits = order.bits / 2 + GUARD_BITS + 3;
        let count = half_bits.div_ceil(LIMB_BITS);
        let rho = match half_bits.div_ceil(64) {
            ..=2 if const { HALF_WORDS > 2 && cfg!(any(feature = "general", f163, f233)) } => {
                self.reduce::<2>(order.bits, k, count, padded)
            }
            3 if const { HALF_WORDS > 3 } => self.reduce::<3>(order.bits, k, count, padded),
            _ => self.reduce::<HALF_WORDS>(order.bits, k, count, padded),
        };
        (rho, count)
    }

    /// The digits of the [`remainder`](Self::remainder) in base σ⁴.
    pub(crate) fn digits(&self, order: &Order, k: &Words, padded: bool) -> Digits {
        let ([mut r0, mut r1], count) = self.remainder(order, k, padded);

        // Write ρ = low + 2⁵⁶·high. Since σ⁵⁶ divides 2⁵⁶, the next 14 digits come from `low` alone.
        let mut digits = Digits([0; _]);
        for block in digits.0[..order.tau_digits(padded)].chunks_mut(PER_LIMB) {
            // With w = −3b − 4 in place of b, each step waits for little but its look-ups.
            let (mut t, mut w) = (r0[0] + SIGMA_MOD_16 * r1[0], -3 * r1[0] - 4);
            for digit in block {
                *digit = (((t + 7) & 15) - 7) as i8;
                let (place, h) = ((t << 2) as u32, t >> TAU_WINDOW);
                let of_class = |packed: u64| (packed.wrapping_shr(place) & 15) as i64;
                let early = |sum: i64| opaque(sum as u64) as i64;
                t = early(t + h + 2 * w) + of_class(const { packed_corrections(0, 1, 8) });
                w = early(early(-17 - w) - 9 * h)
                    + of_class(const { packed_corrections(1, -3, 9) });
            }
            // An exact division by 3, as a product modulo 2⁶⁴.
            let low = [t + 2 * w + 8, (w + 4).wrapping_mul((u64::MAX / 3) as i64)];
            let [e0, e1] = const { conjugate_power(PER_LIMB) };
            let mut sums = low.map(i128::from);
            for i in 1..count {
                sums[0] += times(e0, r0[i]) + times(-2 * e1, r1[i]);
                sums[1] += times(e1, r0[i]) + times(e0 + e1, r1[i]);
                (r0[i - 1], r1[i - 1]) = (take(&mut sums[0]), take(&mut sums[1]));
            }
            (r0[count - 1], r1[count - 1]) = (sums[0] as i64, sums[1] as i64);
        }
        digits
    }
}
