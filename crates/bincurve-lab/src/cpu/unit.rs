//! Sums of table entries and the packing of bits: on any CPU, and with AVX2 and BMI2.

/// Four words of a table, which never straddle a cache line.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(crate) struct Line(pub [u64; 4]);

const EVEN: u64 = u64::MAX / 3;

/// The instructions that a piece of code may use.
pub(crate) trait Unit: Copy + Send + Sync + 'static {
    /// A [`Line`] in registers.
    type Block: Copy;

    /// Compiles `body`, which must be inlined all the way down, for these instructions.
    fn kernel<T>(self, body: impl FnOnce() -> T) -> T;
    fn read(self, line: &Line) -> Self::Block;
    fn words(self, block: Self::Block) -> [u64; 4];
    /// a + b, in the order in which it is written, so that separate sums stay separate.
    fn xor(self, a: Self::Block, b: Self::Block) -> Self::Block;
    /// The bits of `word` that `mask` has, packed together.
    fn extract(self, word: u64, mask: u64) -> u64;
    /// The 32 bits in even places, packed together.
    fn even_bits(self, word: u64) -> u64;
    /// The same for the odd places.
    #[inline(always)]
    fn odd_bits(self, word: u64) -> u64 {
        self.even_bits(word >> 1)
    }
    /// The square of the low 32 bits.
    fn spread(self, word: u64) -> u64;
}

/// What every CPU has.
#[derive(Clone, Copy)]
pub(crate) struct Basic;

impl Unit for Basic {
    type Block = [u64; 4];

    #[inline(always)]
    fn kernel<T>(self, body: impl FnOnce() -> T) -> T {
        body()
    }

    #[inline(always)]
    fn read(self, line: &Line) -> [u64; 4] {
        line.0
    }

    #[inline(always)]
    fn words(self, block: [u64; 4]) -> [u64; 4] {
        block
    }

    #[inline(always)]
    fn xor(self, a: [u64; 4], b: [u64; 4]) -> [u64; 4] {
        [a[0] ^ b[0], a[1] ^ b[1], a[2] ^ b[2], a[3] ^ b[3]]
    }

    #[inline(always)]
    fn extract(self, word: u64, mut mask: u64) -> u64 {
        let mut packed = 0;
        for i in 0..mask.count_ones() {
            packed |= (word >> mask.trailing_zeros() & 1) << i;
            mask &= mask - 1;
        }
        packed
    }

    #[inline(always)]
    fn even_bits(self, word: u64) -> u64 {
        let x = word & EVEN;
        let x = (x | x >> 1) & 0x3333_3333_3333_3333;
        let x = (x | x >> 2) & 0x0f0f_0f0f_0f0f_0f0f;
        let x = (x | x >> 4) & 0x00ff_00ff_00ff_00ff;
        let x = (x | x >> 8) & 0x0000_ffff_0000_ffff;
        (x | x >> 16) & 0xffff_ffff
    }

    #[inline(always)]
    fn spread(self, word: u64) -> u64 {
        let x = word & 0xffff_ffff;
        let x = (x | x << 16) & 0x0000_ffff_0000_ffff;
        let x = (x | x << 8) & 0x00ff_00ff_00ff_00ff;
        let x = (x | x << 4) & 0x0f0f_0f0f_0f0f_0f0f;
        let x = (x | x << 2) & 0x3333_3333_3333_3333;
        (x | x << 1) & EVEN
    }
}

#[cfg(target_arch = "x86_64")]
#[cfg_attr(debug_assertions, allow(unused_imports))]
pub(crate) use x86::{Best, best};

/// Other architectures have nothing to add.
#[cfg(not(target_arch = "x86_64"))]
pub(crate) type Best = Basic;

#[cfg(not(target_arch = "x86_64"))]
pub(crate) fn best() -> Option<Best> {
    Some(Basic)
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::asm;
    use std::arch::x86_64::*;

    use bincurve_arith::cpu::Avx2;
    use bytemuck::cast;

    use super::{EVEN, Line, Unit};

    /// Proof of PCLMULQDQ, AVX2 and BMI2.
    #[derive(Clone, Copy)]
    pub(crate) struct Best(Avx2);

    pub(crate) fn best() -> Option<Best> {
        Avx2::detect().map(Best)
    }

    /// Left alone, the optimiser joins all the sums of a look-up into one long chain.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn xor(a: __m256i, b: __m256i) -> __m256i {
        let mut sum = _mm256_xor_si256(a, b);
        // SAFETY: the template holds no instruction.
        unsafe {
            asm!("/* {0} */", inout(ymm_reg) sum, options(pure, nomem, nostack, preserves_flags))
        };
        sum
    }

    impl Unit for Best {
        type Block = __m256i;

        #[inline(always)]
        fn kernel<T>(self, body: impl FnOnce() -> T) -> T {
            #[target_feature(enable = "pclmulqdq,avx2,bmi1,bmi2")]
            fn enabled<T>(body: impl FnOnce() -> T) -> T {
                body()
            }
            // SAFETY: the token proves these features.
            unsafe { enabled(body) }
        }

        #[inline(always)]
        fn read(self, line: &Line) -> __m256i {
            cast(line.0)
        }

        #[inline(always)]
        fn words(self, block: __m256i) -> [u64; 4] {
            cast(block)
        }

        #[inline(always)]
        fn xor(self, a: __m256i, b: __m256i) -> __m256i {
            // SAFETY: the token proves AVX2.
            unsafe { xor(a, b) }
        }

        #[inline(always)]
        fn extract(self, word: u64, mask: u64) -> u64 {
            // SAFETY: the token proves BMI2.
            unsafe { _pext_u64(word, mask) }
        }

        #[inline(always)]
        fn even_bits(self, word: u64) -> u64 {
            self.extract(word, EVEN)
        }

        #[inline(always)]
        fn spread(self, word: u64) -> u64 {
            // SAFETY: the token proves BMI2.
            unsafe { _pdep_u64(word, EVEN) }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Basic, Unit, best};

    #[test]
    fn both_units_move_the_same_bits() {
        fn moved(unit: impl Unit) -> [u64; 3] {
            let word = 0xc000_0001_8000_0036;
            [
                unit.extract(word, 0x8000_0000_0000_00fc),
                unit.even_bits(word),
                unit.spread(word),
            ]
        }
        let expected = [0b100_1101, 0x8001_0006, 0x4000_0000_0000_0514];
        assert_eq!(moved(Basic), expected);
        assert!(best().is_none_or(|unit| moved(unit) == expected));
    }
}
