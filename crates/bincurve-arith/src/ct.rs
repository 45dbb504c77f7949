//! Masks that stand in for branches, and the marks that let Valgrind follow secrets.

use core::ops::{BitAnd, BitOr, Not};

use crate::cpu::hints;
pub use crate::cpu::hints::{MAKE_DEFINED, MAKE_UNDEFINED};

/// A value that its maker declares public. Batches that run in variable time take only these, so a
/// secret cannot reach one by a slip.
#[derive(Clone, Copy, Debug)]
pub struct Public<T>(pub T);

/// A secret condition: all ones or all zeros, in a form that the optimiser cannot see through.
#[derive(Clone, Copy)]
pub struct Mask(u64);

impl Mask {
    /// Set when the lowest bit of `bit` is.
    #[inline(always)]
    pub fn from_bit(bit: u64) -> Self {
        Self(hints::opaque((bit & 1).wrapping_neg()))
    }

    /// Set when `word` is zero.
    #[inline(always)]
    pub fn is_zero(word: u64) -> Self {
        Self::from_bit(hints::opaque(!word & word.wrapping_sub(1)) >> 63)
    }

    /// 1 or 0.
    #[inline(always)]
    pub fn bit(self) -> u64 {
        self.0 & 1
    }

    /// All ones or all zeros.
    #[inline(always)]
    pub fn word(self) -> u64 {
        self.0
    }

    /// One of two words.
    #[inline(always)]
    pub fn select(self, if_set: u64, if_clear: u64) -> u64 {
        if_clear ^ (self.0 & (if_set ^ if_clear))
    }

    /// Makes the condition public. Say why that is safe wherever this is called.
    #[inline]
    pub fn declassify(mut self) -> bool {
        declassify(&mut self);
        self.0 != 0
    }
}

impl BitAnd for Mask {
    type Output = Self;
    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Mask {
    type Output = Self;
    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Not for Mask {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

/// Under Valgrind, makes any branch on `value`, or address derived from it, an error.
#[inline]
pub fn mark_secret<T: ?Sized>(value: &mut T) {
    hints::valgrind(hints::MAKE_UNDEFINED, value);
}

/// Undoes [`mark_secret`]. Say why that is safe wherever this is called.
#[inline]
pub fn declassify<T: ?Sized>(value: &mut T) {
    hints::valgrind(hints::MAKE_DEFINED, value);
}

/// Overwrites working memory that held secrets, in a way that is not optimised out.
#[inline(always)]
pub(crate) fn wipe<T: Copy>(memory: &mut [T], blank: T) {
    memory.fill(blank);
    core::hint::black_box(memory);
}
