//! Vector kernels for prime fields. Each can be had only where detection has found its instructions.

/// A prime 2^m − c of one word.
#[derive(Clone, Copy)]
pub struct PseudoMersenne {
    pub m: u32,
    pub c: u64,
}

impl PseudoMersenne {
    pub const fn of(p: u64) -> Self {
        let m = p.ilog2() + 1;
        PseudoMersenne { m, c: (1 << m) - p }
    }

    pub const fn mask(self) -> u64 {
        (1 << self.m) - 1
    }

    /// How often h·2^m + l must become h·c + l to bring any value up to `bound` below 2p.
    /// Lim and Hwang's two folds are too few for the 16-bit primes.
    pub const fn folds(self, mut bound: u128) -> u32 {
        let mut folds = 0;
        while bound >= 2 * ((1 << self.m) - self.c as u128) {
            bound = (bound >> self.m) * self.c as u128 + self.mask() as u128;
            folds += 1;
        }
        folds
    }
}

/// A product in GF(p^n). The coefficients are packed, lowest first and padded with zeros: in 16
/// bits each if n > 8, and otherwise in 32.
pub type Multiplier = fn(&[u64; 4], &[u64; 4]) -> [u64; 4];

#[cfg(target_arch = "x86_64")]
pub use x86::{Sse2, extension_multiplier};

#[cfg(not(target_arch = "x86_64"))]
pub use elsewhere::{Sse2, extension_multiplier};

#[cfg(not(target_arch = "x86_64"))]
mod elsewhere {
    pub fn extension_multiplier<const P: u64, const N: usize, const OMEGA: u64>()
    -> Option<super::Multiplier> {
        None
    }

    #[derive(Clone, Copy)]
    pub enum Sse2 {}

    impl Sse2 {
        pub fn detect() -> Option<Self> {
            None
        }

        pub fn scan_fragments(self, _: &[u32; 8], _: &[u32; 8]) -> [u64; 16] {
            match self {}
        }

        pub fn paired_products(self, _: &[u32; 8], _: &[u32; 8]) -> [u64; 16] {
            match self {}
        }
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use super::{Multiplier, PseudoMersenne};
    use crate::cpu::scanning::{Lane, by_columns};
    use crate::cpu::unrolled;
    use bytemuck::cast;
    use std::arch::x86_64::*;

    /// Multiplication modulo z^`N` − `OMEGA` over GF(`P`), if the CPU has AVX2.
    pub fn extension_multiplier<const P: u64, const N: usize, const OMEGA: u64>()
    -> Option<Multiplier> {
        let multiplier: Multiplier = |a, b| {
            // SAFETY: the pointer to this function is handed out only if the CPU has AVX2.
            unsafe { extension_mul::<P, N, OMEGA>(a, b) }
        };
        bincurve_arith::cpu::Avx2::detect().map(|_| multiplier)
    }

    /// The eight 32-bit lanes from `start` on, which is a constant once this is in line.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn lanes(row: &[__m256i; 5], start: usize) -> __m256i {
        let (first, next) = (row[start / 8], row[start / 8 + 1]);
        let between = _mm256_permute2x128_si256::<0x21>(first, next);
        let (low, high) = if start % 8 < 4 {
            (first, between)
        } else {
            (between, next)
        };
        match start % 4 {
            0 => low,
            1 => _mm256_alignr_epi8::<4>(high, low),
            2 => _mm256_alignr_epi8::<8>(high, low),
            _ => _mm256_alignr_epi8::<12>(high, low),
        }
    }

    /// Accumulates, then reduces, four coefficients to a register.
    ///
    /// In the row (… ωb₀ … ωbₙ₋₁, b₀ … bₙ₋₁) with b₀ at place 16, coefficient k is the sum of
    /// aᵢ·row[16 + k − i]. The multiplier takes every other 32-bit lane, so the lanes from 16 − i on
    /// serve the even k, and those from the next the odd.
    #[target_feature(enable = "avx2")]
    fn extension_mul<const P: u64, const N: usize, const OMEGA: u64>(
        a: &[u64; 4],
        b: &[u64; 4],
    ) -> [u64; 4] {
        let zero = _mm256_setzero_si256();
        let widen = |x: &[u64; 4]| {
            // Half by half, as an addition stores them: one load of both would have to wait.
            let [low, high]: [__m128i; 2] =
                [&x[..2], std::hint::black_box(&x[2..])].map(|half| cast([half[0], half[1]]));
            if N > 8 {
                [_mm256_cvtepu16_epi32(low), _mm256_cvtepu16_epi32(high)]
            } else {
                [_mm256_set_m128i(high, low), zero]
            }
        };
        let a: [i32; 16] = cast(widen(a));
        // Broadcasts from memory take no shuffle unit.
        let a = std::hint::black_box(&a);
        let b = widen(b);
        let [low, high] = b.map(|b| _mm256_mullo_epi32(b, _mm256_set1_epi32(OMEGA as i32)));
        let wrapped = [zero, zero, low, high, zero];
        let row = [lanes(&wrapped, N), lanes(&wrapped, N + 8), b[0], b[1], zero];

        let low = eight_coefficients::<P, N, OMEGA, 0>(a, &row);
        if N <= 8 {
            return cast(low);
        }
        let high = eight_coefficients::<P, N, OMEGA, 8>(a, &row);
        cast(_mm256_permute4x64_epi64::<0b11_01_10_00>(
            _mm256_packus_epi32(low, high),
        ))
    }

    /// The coefficients from `FIRST` on, and zeros from `N` on.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn eight_coefficients<const P: u64, const N: usize, const OMEGA: u64, const FIRST: usize>(
        a: &[i32; 16],
        row: &[__m256i; 5],
    ) -> __m256i {
        let form = const { PseudoMersenne::of(P) };
        let folds = const {
            let bound = (OMEGA as u128 * (N as u128 - 1) + 1) * (P as u128).pow(2);
            let form = PseudoMersenne::of(P);
            assert!(
                bound >> form.m < 1 << 32 && OMEGA * P < 1 << 31,
                "a lane would overflow"
            );
            assert!(
                N <= 8 || (N <= 13 && form.m <= 16),
                "the element does not fit a register"
            );
            form.folds(bound)
        };
        let mut sums = [_mm256_setzero_si256(); 2];
        macro_rules! terms {
            ($($i:literal)*) => {$(
                if const { $i < N } {
                    let a = _mm256_set1_epi32(a[$i]);
                    let (even, odd) = (lanes(row, 16 + FIRST - $i), lanes(row, 17 + FIRST - $i));
                    sums[0] = _mm256_add_epi64(sums[0], _mm256_mul_epu32(a, even));
                    sums[1] = _mm256_add_epi64(sums[1], _mm256_mul_epu32(a, odd));
                }
            )*};
        }
        terms!(0 1 2 3 4 5 6 7 8 9 10 11 12);

        let (m, c) = (
            _mm_cvtsi32_si128(form.m as i32),
            _mm256_set1_epi64x(form.c as i64),
        );
        let (mask, p) = (
            _mm256_set1_epi64x(form.mask() as i64),
            _mm256_set1_epi32(P as i32),
        );
        for _ in 0..folds {
            for sum in &mut sums {
                let high = _mm256_mul_epu32(_mm256_srl_epi64(*sum, m), c);
                *sum = _mm256_add_epi64(high, _mm256_and_si256(*sum, mask));
            }
        }
        let merged = _mm256_or_si256(sums[0], _mm256_slli_epi64::<32>(sums[1]));
        let reduced = _mm256_min_epu32(merged, _mm256_sub_epi32(merged, p));
        let left = _mm256_set1_epi32(N as i32 - FIRST as i32);
        let used = _mm256_cmpgt_epi32(left, _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
        _mm256_and_si256(reduced, used)
    }

    /// Proof that the CPU has SSE2.
    #[derive(Clone, Copy)]
    pub struct Sse2(());

    impl Sse2 {
        pub fn detect() -> Option<Self> {
            // Every x86-64 processor has it.
            Some(Sse2(()))
        }

        /// The 28-bit fragments of a product of 28-bit fragments, by product scanning in one lane.
        #[inline]
        pub fn scan_fragments(self, a: &[u32; 8], b: &[u32; 8]) -> [u64; 16] {
            // SAFETY: `self` shows that the CPU has SSE2.
            unsafe { scan_fragments(a, b) }
        }

        /// The columns of a product of 29-bit fragments, two products to an instruction.
        #[inline]
        pub fn paired_products(self, a: &[u32; 8], b: &[u32; 8]) -> [u64; 16] {
            // SAFETY: `self` shows that the CPU has SSE2.
            unsafe { paired_products(a, b) }
        }
    }

    #[inline]
    #[target_feature(enable = "sse2")]
    fn scan_fragments(a: &[u32; 8], b: &[u32; 8]) -> [u64; 16] {
        let load = |x: &[u32; 8]| x.map(|x| _mm_cvtsi32_si128(x as i32));
        // Opaque, or the optimiser sees that one lane is idle and moves the work out of the registers.
        let operands = [load(a), load(b)];
        let [a, b] = std::hint::black_box(&operands);
        by_columns(a, b).map(|column| _mm_cvtsi128_si32(column) as u64 & 0xfff_ffff)
    }

    impl Lane for __m128i {
        #[inline(always)]
        fn times(self, other: Self) -> Self {
            // SAFETY: every x86-64 processor has SSE2.
            unsafe { _mm_mul_epu32(self, other) }
        }

        #[inline(always)]
        fn plus(self, other: Self) -> Self {
            // SAFETY: as above.
            unsafe { _mm_add_epi64(self, other) }
        }

        #[inline(always)]
        fn shifted<const BITS: i32>(self) -> Self {
            // SAFETY: as above.
            unsafe { _mm_srli_epi64::<BITS>(self) }
        }

        #[inline(always)]
        fn low(self) -> Self {
            cast([cast::<_, [u64; 2]>(self)[0].low(), 0])
        }
    }

    #[inline]
    #[target_feature(enable = "sse2")]
    fn paired_products(a: &[u32; 8], b: &[u32; 8]) -> [u64; 16] {
        let (a, b): ([__m128i; 2], [__m128i; 2]) = (cast(*a), cast(*b));
        // Register k gathers parts of the columns k and k + 2.
        let mut sums = [_mm_setzero_si128(); 13];
        unrolled::<2>(
            #[inline(always)]
            |row| {
                let a = a[row];
                let spread = [
                    _mm_shuffle_epi32::<0x00>(a),
                    _mm_shuffle_epi32::<0x55>(a),
                    _mm_shuffle_epi32::<0xaa>(a),
                    _mm_shuffle_epi32::<0xff>(a),
                ];
                for (column, &even) in b.iter().enumerate() {
                    let odd = _mm_shuffle_epi32::<0xf5>(even);
                    for (i, &a) in spread.iter().enumerate() {
                        let k = 4 * (row + column) + i;
                        sums[k] = _mm_add_epi64(sums[k], _mm_mul_epu32(a, even));
                        sums[k + 1] = _mm_add_epi64(sums[k + 1], _mm_mul_epu32(a, odd));
                    }
                }
            },
        );
        let mut columns = [0; 16];
        for (k, &sum) in sums.iter().enumerate() {
            let [low, high]: [u64; 2] = cast(sum);
            columns[k] += low;
            columns[k + 2] += high;
        }
        columns
    }
}
