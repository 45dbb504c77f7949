//! The compression function on sixteen messages, with the same word of each in a register.

use crate::cpu::Backend;

/// The number of messages.
pub const LANES: usize = 16;

/// Eight words of each message: a state, a digest or half of a block.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Rows(pub [[u32; LANES]; 8]);

impl Rows {
    /// The same words in every lane.
    pub const fn repeat(words: [u32; 8]) -> Self {
        let (mut rows, mut i) = ([[0; LANES]; 8], 0);
        while i < words.len() {
            rows[i] = [words[i]; LANES];
            i += 1;
        }
        Self(rows)
    }

    /// The words of one lane.
    #[inline]
    pub fn get(&self, lane: usize) -> [u32; 8] {
        core::array::from_fn(|i| self.0[i][lane])
    }

    /// Replaces the words of one lane.
    #[inline]
    pub fn set(&mut self, lane: usize, words: [u32; 8]) {
        for (row, word) in self.0.iter_mut().zip(words) {
            row[lane] = word;
        }
    }

    /// Replaces them by big-endian words.
    #[inline]
    pub fn read(&mut self, lane: usize, bytes: &[u8; 32]) {
        let words = bytes.as_chunks().0;
        self.set(lane, core::array::from_fn(|i| u32::from_be_bytes(words[i])));
    }
}

/// The code of a back end that has lanes.
#[derive(Clone, Copy)]
pub struct Lanes {
    backend: Backend,
    fewest: usize,
}

impl Lanes {
    /// The lanes of a back end, if it has any.
    pub fn new(backend: Backend) -> Option<Self> {
        #[cfg(x86_backends)]
        let fewest = match (backend.avx512(), backend.avx2(), backend.sha()) {
            (None, Some(_), Some(_)) => Some(13),
            (_, Some(_), _) => Some(6),
            _ => None,
        };
        #[cfg(not(x86_backends))]
        let fewest = None;
        fewest.map(|fewest| Self { backend, fewest })
    }

    /// Fewer messages than this are hashed faster one by one.
    #[inline]
    pub fn fewest(self) -> usize {
        self.fewest
    }

    /// The states after the blocks, each of which comes in two halves.
    #[inline]
    pub fn compress(self, state: &Rows, block: [&Rows; 2]) -> Rows {
        #[cfg(x86_backends)]
        match (self.backend.avx512(), self.backend.avx2()) {
            (Some(token), _) => return x86::on_512_bits(token, state, block),
            (_, Some(token)) => return x86::on_256_bits(token, state, block),
            _ => {}
        }
        unreachable!("{} has no lanes", self.backend.name())
    }
}

#[cfg(x86_backends)]
mod x86 {
    use core::arch::{asm, x86_64::*};

    use super::{LANES, Rows};
    use crate::cpu::{Avx2, Avx512, Simd, sha256::CONSTANTS};

    /// Arithmetic on 32-bit words. The compiler finds the rotations and the three-way logic.
    trait Vectors: Copy {
        type V: Copy;
        const WORDS: usize;

        fn load(self, words: &[u32]) -> Self::V;
        fn store(self, a: Self::V, words: &mut [u32]);
        fn splat(self, word: u32) -> Self::V;
        fn add(self, a: Self::V, b: Self::V) -> Self::V;
        fn xor(self, a: Self::V, b: Self::V) -> Self::V;
        fn and(self, a: Self::V, b: Self::V) -> Self::V;
        fn shr(self, a: Self::V, count: u32) -> Self::V;
        fn rotate(self, a: Self::V, count: u32) -> Self::V;
        /// Keeps the compiler from taking a sum apart, and adding its early terms last.
        fn fix(self, a: Self::V) -> Self::V;

        /// The sum of two rotations of `a`, and of `third`.
        #[inline(always)]
        fn sigma(self, a: Self::V, [i, j]: [u32; 2], third: Self::V) -> Self::V {
            self.xor(self.xor(self.rotate(a, i), self.rotate(a, j)), third)
        }

        /// One round, given the sum of its word and its constant.
        #[inline(always)]
        fn round(self, [a, b, c, d, e, f, g, h]: [Self::V; 8], input: Self::V) -> [Self::V; 8] {
            let choice = self.xor(g, self.and(e, self.xor(f, g)));
            let majority = self.xor(b, self.and(self.xor(a, b), self.xor(b, c)));
            let sum1 = self.sigma(e, [6, 11], self.rotate(e, 25));
            let sum0 = self.sigma(a, [2, 13], self.rotate(a, 22));
            let early = self.fix(self.add(self.fix(self.add(h, input)), choice));
            let t = self.add(early, sum1);
            let next = self.add(self.fix(self.add(sum0, majority)), t);
            [next, a, b, c, self.add(d, t), e, f, g]
        }

        /// The word of the schedule that replaces word `i` of the last sixteen.
        #[inline(always)]
        fn next_word(self, w: &[Self::V; 16], i: usize) -> Self::V {
            let (early, late) = (w[(i + 1) % 16], w[(i + 14) % 16]);
            let sigma0 = self.sigma(early, [7, 18], self.shr(early, 3));
            let sigma1 = self.sigma(late, [17, 19], self.shr(late, 10));
            self.add(self.add(self.add(w[i], w[(i + 9) % 16]), sigma0), sigma1)
        }

        #[inline(always)]
        fn compress(self, state: &Rows, block: [&Rows; 2]) -> Rows {
            let mut out = Rows::default();
            for lane in (0..LANES).step_by(Self::WORDS) {
                let (mut s, mut w) = ([self.splat(0); 8], [self.splat(0); 16]);
                for i in 0..8 {
                    s[i] = self.load(&state.0[i][lane..]);
                    w[i] = self.load(&block[0].0[i][lane..]);
                    w[8 + i] = self.load(&block[1].0[i][lane..]);
                }
                let (quarters, _) = CONSTANTS.as_flattened().as_chunks::<16>();
                macro_rules! rounds {
                    ($constants:expr, $schedule:literal) => {
                        rounds!($constants, $schedule: 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)
                    };
                    ($constants:expr, $schedule:literal: $($i:literal)*) => {{$(
                        s = self.round(s, self.add(w[$i], self.splat($constants[$i])));
                        if $schedule {
                            w[$i] = self.next_word(&w, $i);
                        }
                    )*}};
                }
                for constants in &quarters[..3] {
                    rounds!(constants, true);
                }
                rounds!(quarters[3], false);
                for (i, row) in out.0.iter_mut().enumerate() {
                    let sum = self.add(s[i], self.load(&state.0[i][lane..]));
                    self.store(sum, &mut row[lane..]);
                }
            }
            out
        }
    }

    macro_rules! proven {
        ($intrinsics:expr) => {
            // SAFETY: the token exists, so the CPU has these instructions. The only pointers are to
            // slices just cut to the width of a register, and they need no alignment.
            unsafe { $intrinsics }
        };
    }

    macro_rules! vectors {
        ($function:ident, $token:ty, $vector:ty, $words:literal, $feature:literal, $class:ident: $load:ident $store:ident $splat:ident
            $add:ident $xor:ident $and:ident $or:ident $shl:ident $shr:ident) => {
            impl Vectors for $token {
                type V = $vector;
                const WORDS: usize = $words;

                #[inline(always)]
                fn load(self, words: &[u32]) -> $vector {
                    proven!($load(words[..$words].as_ptr().cast()))
                }
                #[inline(always)]
                fn store(self, a: $vector, words: &mut [u32]) {
                    proven!($store(words[..$words].as_mut_ptr().cast(), a))
                }
                #[inline(always)]
                fn splat(self, word: u32) -> $vector {
                    proven!($splat(word as i32))
                }
                #[inline(always)]
                fn add(self, a: $vector, b: $vector) -> $vector {
                    proven!($add(a, b))
                }
                #[inline(always)]
                fn xor(self, a: $vector, b: $vector) -> $vector {
                    proven!($xor(a, b))
                }
                #[inline(always)]
                fn and(self, a: $vector, b: $vector) -> $vector {
                    proven!($and(a, b))
                }
                #[inline(always)]
                fn shr(self, a: $vector, count: u32) -> $vector {
                    proven!($shr(a, _mm_cvtsi32_si128(count as i32)))
                }
                #[inline(always)]
                fn rotate(self, a: $vector, count: u32) -> $vector {
                    let right = Vectors::shr(self, a, count);
                    proven!($or(right, $shl(a, _mm_cvtsi32_si128(32 - count as i32))))
                }
                #[inline(always)]
                fn fix(self, a: $vector) -> $vector {
                    #[inline]
                    #[target_feature(enable = $feature)]
                    unsafe fn hide(mut a: $vector) -> $vector {
                        proven!(asm!(
                            "/* {0} */", inout($class) a, options(pure, nomem, nostack, preserves_flags),
                        ));
                        a
                    }
                    proven!(hide(a))
                }
            }

            pub fn $function(token: $token, state: &Rows, block: [&Rows; 2]) -> Rows {
                token.kernel(
                    #[inline(always)]
                    move || token.compress(state, block),
                )
            }
        };
    }

    vectors!(on_256_bits, Avx2, __m256i, 8, "avx", ymm_reg: _mm256_loadu_si256 _mm256_storeu_si256 _mm256_set1_epi32
        _mm256_add_epi32 _mm256_xor_si256 _mm256_and_si256 _mm256_or_si256 _mm256_sll_epi32
        _mm256_srl_epi32);
    vectors!(on_512_bits, Avx512, __m512i, 16, "avx512f", zmm_reg: _mm512_loadu_si512 _mm512_storeu_si512 _mm512_set1_epi32
        _mm512_add_epi32 _mm512_xor_si512 _mm512_and_si512 _mm512_or_si512 _mm512_sll_epi32
        _mm512_srl_epi32);
}
