//! Polynomials in words of 8, 16, 32 or 64 bits, for the processors that Han (1999) has in mind.

use std::ops::{BitAnd, BitOr, BitXorAssign, Shl, Shr};

use super::Wide;

pub(crate) trait Word:
    Copy
    + Eq
    + BitXorAssign
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + Shl<usize, Output = Self>
    + Shr<usize, Output = Self>
{
    const BITS: usize;
    const ZERO: Self;
    /// As many bits as a [`Wide`].
    type Array: AsRef<[Self]> + AsMut<[Self]>;

    fn split(wide: &Wide) -> Self::Array;
    fn join(words: &[Self]) -> Wide;
    /// All ones if the top bit is set, and else zero.
    fn top_bit(self) -> Self;
}

macro_rules! word {
    ($($t:ty),*) => {$(
        impl Word for $t {
            const BITS: usize = <$t>::BITS as usize;
            const ZERO: Self = 0;
            type Array = [$t; size_of::<Wide>() / size_of::<$t>()];

            #[inline(always)]
            fn split(wide: &Wide) -> Self::Array {
                let mut words: Self::Array = bytemuck::cast(*wide);
                if cfg!(target_endian = "big") {
                    words.chunks_mut(8 / size_of::<$t>()).for_each(<[$t]>::reverse);
                }
                words
            }

            #[inline(always)]
            fn join(words: &[Self]) -> Wide {
                let mut all: Self::Array = [0; _];
                all[..words.len()].copy_from_slice(words);
                if cfg!(target_endian = "big") {
                    all.chunks_mut(8 / size_of::<$t>()).for_each(<[$t]>::reverse);
                }
                bytemuck::cast(all)
            }

            #[inline(always)]
            fn top_bit(self) -> Self {
                (self >> (<$t>::BITS - 1)).wrapping_neg()
            }
        }
    )*};
}

word!(u8, u16, u32, u64);

/// The work of a processor that shifts one word by one bit at a time.
#[derive(Clone, Copy, Default)]
pub(crate) struct Cost {
    pub shifts: u64,
    pub additions: u64,
}

impl Cost {
    /// a ← a·z.
    #[inline(always)]
    pub fn shift_left<W: Word>(&mut self, a: &mut [W]) {
        let mut carry = W::ZERO;
        for word in a {
            (*word, carry) = (*word << 1 | carry, *word >> (W::BITS - 1));
            self.shifts += 1;
        }
    }

    /// a ← a/z^bits, for fewer bits than a word has.
    #[inline(always)]
    pub fn shift_right<W: Word>(&mut self, a: &mut [W], bits: usize) {
        let mut carry = W::ZERO;
        for word in a.iter_mut().rev() {
            (*word, carry) = (*word >> bits | carry, *word << 1 << (W::BITS - 1 - bits));
            self.shifts += bits as u64;
        }
    }

    /// Adds a to the first words of c if `mask` is all ones. A branch would be mispredicted half of
    /// the time.
    #[inline(always)]
    pub fn add_if<W: Word>(&mut self, mask: W, c: &mut [W], a: &[W]) {
        for (c, &a) in c.iter_mut().zip(a) {
            *c ^= a & mask;
        }
        self.additions += u64::from(mask != W::ZERO) * a.len() as u64;
    }

    /// Adds a to the first words of c.
    #[inline(always)]
    pub fn add<W: Word>(&mut self, c: &mut [W], a: &[W]) {
        for (c, &a) in c.iter_mut().zip(a) {
            *c ^= a;
            self.additions += 1;
        }
    }
}
