//! Scalars: arithmetic modulo n, and their recoding into signed digits.

#[cfg(feature = "alloc")]
mod batch;
mod halving;
mod invert;
pub(crate) mod limbs;
pub mod recode;

use crate::{
    MAX_WORDS, Order, ParamError, Words,
    ct::Mask,
    params::int,
    words::{self, ONE, ZERO},
};

impl Order {
    /// Arithmetic modulo any odd n above 1. Variable-time.
    pub fn new(n: &Words) -> Result<Self, ParamError> {
        if n[0] % 2 == 1 && *n != ONE {
            Ok(Self::derive(n))
        } else {
            Err(ParamError::Order)
        }
    }

    /// n.
    #[inline]
    pub fn n(&self) -> &Words {
        &self.n
    }

    /// The bit length of n.
    #[inline]
    pub fn bits(&self) -> usize {
        self.bits
    }

    /// Whether `k` is below n.
    #[inline]
    pub fn contains(&self, k: &Words) -> Mask {
        words::less(k, &self.n)
    }

    /// a + b.
    pub fn add(&self, a: &Words, b: &Words) -> Words {
        let (sum, carry) = int::add(a, b);
        let (less, borrow) = int::sub(&sum, &self.n);
        words::select(Mask::from_bit(borrow & !carry), &sum, &less)
    }

    /// a − b.
    pub fn sub(&self, a: &Words, b: &Words) -> Words {
        let (difference, borrow) = int::sub(a, b);
        int::add(
            &difference,
            &words::select(Mask::from_bit(borrow), &self.n, &ZERO),
        )
        .0
    }

    /// −a.
    pub fn neg(&self, a: &Words) -> Words {
        self.sub(&ZERO, a)
    }

    /// ab.
    pub fn mul(&self, a: &Words, b: &Words) -> Words {
        self.montgomery(&self.montgomery(a, b), &self.r_squared)
    }

    /// Any value modulo n.
    pub fn reduce(&self, a: &Words) -> Words {
        self.reduce_chunks(
            a.chunks(self.words())
                .rev()
                .map(|chunk| core::array::from_fn(|i| chunk.get(i).copied().unwrap_or(0))),
        )
    }

    /// A value of at most `bits` bits modulo n: faster than [`reduce`](Self::reduce) for a field
    /// element or a digest, which is only a few bits longer than n.
    pub fn reduce_short(&self, a: &Words, bits: usize) -> Words {
        match (bits + 1).saturating_sub(self.bits) {
            excess @ 0..=4 => match bits.div_ceil(64) {
                ..=4 if MAX_WORDS > 5 => self.subtract_multiples::<4>(a, excess),
                5 if MAX_WORDS > 5 => self.subtract_multiples::<5>(a, excess),
                _ => self.subtract_multiples::<MAX_WORDS>(a, excess),
            },
            _ => self.reduce(a),
        }
    }

    /// Takes 2ⁱn from a value of W words wherever it fits, for each i below `count` from the top.
    #[inline(always)]
    fn subtract_multiples<const W: usize>(&self, a: &Words, count: usize) -> Words {
        let mut a = *a;
        for shift in (0..count).rev() {
            let (mut less, mut borrow, mut carried) = (ZERO, false, 0);
            for i in 0..W {
                let multiple = self.n[i] << shift | carried;
                carried = self.n[i] >> 1 >> (63 - shift);
                (less[i], borrow) = a[i].borrowing_sub(multiple, borrow);
            }
            let keep = Mask::from_bit(u64::from(borrow));
            for i in 0..W {
                a[i] = keep.select(a[i], less[i]);
            }
        }
        a
    }

    /// A big-endian integer of any length modulo n.
    pub fn reduce_be_bytes(&self, bytes: &[u8]) -> Words {
        self.reduce_chunks(
            bytes
                .rchunks(8 * self.words())
                .rev()
                .filter_map(words::from_be_bytes),
        )
    }

    fn words(&self) -> usize {
        self.bits.div_ceil(64)
    }

    /// Horner's rule on digits in base R, highest first, keeping the total divided by R.
    fn reduce_chunks(&self, chunks: impl Iterator<Item = Words>) -> Words {
        chunks.fold(ZERO, |total, chunk| {
            self.montgomery(
                &self.add(&total, &self.montgomery(&chunk, &ONE)),
                &self.r_squared,
            )
        })
    }

    /// ab/R, for a below R and b below n.
    fn montgomery(&self, a: &Words, b: &Words) -> Words {
        // A build of a few curves has no use for most sizes, and firmware has no room for them.
        const ANY: bool = cfg!(feature = "general");
        const SEVERAL: bool = MAX_WORDS > 5;
        match self.words() {
            1 if ANY => self.montgomery_in::<1>(a, b),
            2 if ANY => self.montgomery_in::<2>(a, b),
            3 if ANY || cfg!(f163) => self.montgomery_in::<3>(a, b),
            4 if SEVERAL || cfg!(any(f233, f251, f257, feature = "gls254")) => {
                self.montgomery_in::<4>(a, b)
            }
            5 if SEVERAL => self.montgomery_in::<5>(a, b),
            6 if ANY => self.montgomery_in::<6>(a, b),
            7 if SEVERAL => self.montgomery_in::<7>(a, b),
            8 if ANY => self.montgomery_in::<8>(a, b),
            MAX_WORDS => self.montgomery_in::<MAX_WORDS>(a, b),
            _ => unreachable!("every order in this build has one of these sizes"),
        }
    }

    /// Each round adds a word of a times b and the multiple of n that clears the low word, then drops
    /// that word. The total stays below 2n.
    #[inline(always)]
    fn montgomery_in<const W: usize>(&self, a: &Words, b: &Words) -> Words {
        let wide = u128::from;
        let (mut total, mut top) = (ZERO, 0);
        for &factor in &a[..W] {
            let low = total[0].wrapping_add(factor.wrapping_mul(b[0]));
            let clear = low.wrapping_mul(self.n_inverse).wrapping_neg();
            let (mut first, mut second) = (0, 0);
            for i in 0..W {
                first = wide(factor) * wide(b[i]) + wide(total[i]) + (first >> 64);
                second = wide(clear) * wide(self.n[i]) + wide(first as u64) + (second >> 64);
                total[i.saturating_sub(1)] = second as u64;
            }
            let carries = (first >> 64) + (second >> 64) + wide(top);
            (total[W - 1], top) = (carries as u64, (carries >> 64) as u64);
        }
        let (less, borrow) = int::sub(&total, &self.n);
        let keep = Mask::from_bit(borrow & !top);
        core::array::from_fn(|i| {
            if i < W {
                keep.select(total[i], less[i])
            } else {
                0
            }
        })
    }
}
