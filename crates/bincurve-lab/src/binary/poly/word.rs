//! Polynomials in words of 8, 16, 32 or 64 bits, for the processors that Han (1999) has in mind.

use std::ops::{BitAnd, BitOr, BitXorAssign, Shl, Shr};

use super::Wide;

pub(in crate::binary) trait Word:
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

    fn top_bit(self) -> bool {
        self >> (Self::BITS - 1) != Self::ZERO
    }
}

macro_rules! word {
    ($($t:ty),*) => {$(
        impl Word for $t {
            const BITS: usize = <$t>::BITS as usize;
            const ZERO: Self = 0;
            type Array = [$t; size_of::<Wide>() / size_of::<$t>()];

            fn split(wide: &Wide) -> Self::Array {
                let bits = <Self as Word>::BITS;
                std::array::from_fn(|i| (wide[i * bits / 64] >> (i * bits % 64)) as $t)
            }

            fn join(words: &[Self]) -> Wide {
                let (mut wide, bits) = (Wide::default(), <Self as Word>::BITS);
                for (i, &word) in words.iter().enumerate() {
                    wide[i * bits / 64] |= u64::from(word) << (i * bits % 64);
                }
                wide
            }
        }
    )*};
}

word!(u8, u16, u32, u64);

/// The work of a processor that shifts one word by one bit at a time.
#[derive(Clone, Copy, Default)]
pub(in crate::binary) struct Cost {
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

    /// Adds a to the first words of c.
    #[inline(always)]
    pub fn add<W: Word>(&mut self, c: &mut [W], a: &[W]) {
        for (c, &a) in c.iter_mut().zip(a) {
            *c ^= a;
            self.additions += 1;
        }
    }
}
