//! Elements of GF(2²⁵⁴) in memory: what needs no multiplier, and what is made of a few kernels.
//!
//! Bytes and traces speak of x₀ + x₁u, which in the basis of `field` is (x₀ + x₁, x₀).

use core::ops::Add;

use super::{CHUNK, Encoding, constants::HALF_TRACE, kernels::Kernels};
use crate::{cpu::tower::Block, ct::Mask};

/// The most values that share an inversion: the strings of a chunk that is mapped to points.
const MAX_SHARED: usize = 2 * CHUNK;

const fn words(x: u128) -> [u64; 2] {
    [x as u64, (x >> 64) as u64]
}

const fn whole([low, high]: [u64; 2]) -> u128 {
    low as u128 | (high as u128) << 64
}

/// The bits of even position in the low half, and the others in the high half. Each round exchanges the
/// two middle quarters of every group of 4, 8, ... 64 bits.
#[inline(always)]
fn unshuffle(mut word: u64) -> u64 {
    for round in 0..5 {
        let gap = 1 << round;
        let second_quarters = (u64::MAX / (u64::MAX >> (64 - 4 * gap))) * (((1 << gap) - 1) << gap);
        let change = (word ^ word >> gap) & second_quarters;
        word ^= change ^ change << gap;
    }
    word
}

/// The square root in the small field: even(x) + odd(x)·√z, where √z = z⁶⁴ + z³².
#[inline(always)]
fn small_sqrt([low, high]: [u64; 2]) -> [u64; 2] {
    let (low, high) = (unshuffle(low), unshuffle(high));
    let odd = low >> 32 | high >> 32 << 32;
    [low ^ high << 32, odd ^ odd >> 32]
}

/// The reduced form of an element of the small field.
#[inline(always)]
fn canonical([low, high]: [u64; 2]) -> u128 {
    let top = high >> 63;
    whole([low ^ top ^ top << 63, high ^ top << 63])
}

/// The trace in the small field. Of the powers of z up to 127, only the first and the last have one.
fn small_trace(x: u128) -> u128 {
    (x ^ x >> 127) & 1
}

impl Block {
    pub(super) const ZERO: Self = Self::new(0, 0);
    pub(super) const ONE: Self = Self::new(1, 0);
    /// u, which is also the curve's a.
    pub(super) const U: Self = Self::new(0, 1);
    /// The square root of the curve's constant term.
    pub(super) const B: Self = Self::new(1 | 1 << 54, 0);

    /// x₀ + x₁u.
    pub(super) const fn new(x0: u128, x1: u128) -> Self {
        Self([words(x0 ^ x1), words(x0)])
    }

    /// x₀ and x₁, fully reduced.
    #[inline]
    pub(super) fn parts(self) -> [u128; 2] {
        let (first, second) = (canonical(self.0[0]), canonical(self.0[1]));
        [second, first ^ second]
    }

    #[inline]
    pub(super) fn to_bytes(self) -> Encoding {
        let mut out = [0; 32];
        for (half, part) in out.as_chunks_mut().0.iter_mut().zip(self.parts()) {
            *half = part.to_le_bytes();
        }
        out
    }

    #[inline]
    pub(super) fn is_zero(self) -> Mask {
        let [x0, x1] = self.parts();
        let [low, high] = words(x0 | x1);
        Mask::is_zero(low | high)
    }

    #[inline]
    pub(super) fn trace(self) -> Mask {
        Mask::from_bit(small_trace(whole(self.0[0]) ^ whole(self.0[1])) as u64)
    }

    #[inline]
    pub(super) fn sqrt(self) -> Self {
        Self([small_sqrt(self.0[1]), small_sqrt(self.0[0])])
    }

    /// Itself if the mask is set, and otherwise zero.
    #[inline]
    pub(super) fn only_if(self, mask: Mask) -> Self {
        let (Self([[a, b], [c, d]]), mask) = (self, mask.word());
        Self([[a & mask, b & mask], [c & mask, d & mask]])
    }

    #[inline]
    pub(super) fn select(mask: Mask, if_set: Self, if_clear: Self) -> Self {
        if_clear + (if_set + if_clear).only_if(mask)
    }
}

impl Add for Block {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        let (Self([[a, b], [c, d]]), Self([[e, f], [g, h]])) = (self, other);
        Self([[a ^ e, b ^ f], [c ^ g, d ^ h]])
    }
}

impl dyn Kernels + '_ {
    /// A root of v² + v = c, if c has trace 0.
    ///
    /// v₁² + v₁ = c₁ and v₀² + v₀ = c₀ + v₁², where v₁ is the root that gives the latter trace 0.
    /// The other root only adds 1 there, which the half-trace ignores.
    pub fn solve(&self, c: Block) -> Block {
        let half_trace = |x| whole(self.apply(&HALF_TRACE.0, words(x)));
        let [c0, c1] = c.parts();
        let v1 = half_trace(c1);
        let rest = c0 ^ c1 ^ v1;
        Block::new(half_trace(rest), v1 ^ small_trace(rest))
    }

    /// Inverts up to [`MAX_SHARED`] values, none of them zero, with one inversion.
    pub fn invert_all(&self, values: &mut [Block]) {
        if let [value] = values {
            *value = self.invert(value);
        } else {
            let scratch = &mut [Block::ZERO; MAX_SHARED];
            crate::inverses::invert_all(values, scratch, |a, b| self.mul(a, b), |a| self.invert(a));
        }
    }
}
