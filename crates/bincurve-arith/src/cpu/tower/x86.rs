//! The two lanes on x86-64.

use core::arch::x86_64::*;

use super::{Block, Factors, Lanes, Method, Narrow, Pair, Quad};
use crate::cpu::{Avx2, Pclmul, Simd, Ternary, Vpclmul, Ymm, x86::opaque_wide};

/// The logic of AVX2, which reads tables two lanes at a time and needs no wide multiplier.
#[derive(Clone, Copy)]
pub struct Reader(#[allow(dead_code, reason = "it is the proof")] pub(super) Avx2);

/// One lane in the encodings of AVX-512, which have a three-way exclusive or and 32 registers.
#[derive(Clone, Copy)]
pub struct Evex(pub Ternary, pub Avx2);

/// Both lanes in one register of the [`Vpclmul`] back end.
#[derive(Clone, Copy)]
pub struct Packed(Ymm, Reader);

/// The methods of [`Packed`] on 128-bit registers, where any CPU and Valgrind can check them.
#[derive(Clone, Copy)]
pub struct Rehearsal(pub Pclmul);

impl Packed {
    pub fn new(token: Vpclmul) -> Self {
        Self(token.wide(), Reader(token.avx2()))
    }
}

/// Evaluates intrinsics inside a method of a token.
macro_rules! proven {
    ($intrinsics:expr) => {
        // SAFETY: `self` exists, so detection found these instructions. Transmutations are between
        // plain words and vectors of the same size.
        unsafe { $intrinsics }
    };
}

/// On Intel's CPUs a shuffle takes the multiplier's port, so Karatsuba's method saves nothing.
const NARROW_METHODS: [Method; 2] = [Method::Schoolbook; 2];

macro_rules! narrow {
    ($token:ty, $methods:expr, |$this:ident| $simd:expr, $reader:expr => $kind:ty, $kernel:expr) => {
        impl Narrow for $token {
            type Simd = Pclmul;
            type Reader = $kind;
            const METHODS: [Method; 2] = $methods;

            #[inline(always)]
            fn simd(self) -> Pclmul {
                let $this = self;
                $simd
            }
            #[inline(always)]
            fn reader(self) -> $kind {
                let $this = self;
                $reader
            }
            #[inline(always)]
            fn enter<T>(self, body: impl FnOnce() -> T) -> T {
                let $this = self;
                $kernel.kernel(body)
            }
        }
    };
}

narrow!(Pclmul, NARROW_METHODS, |t| t, Pair(t) => Pair<Pclmul>, t);
narrow!(Rehearsal, Packed::METHODS, |t| t.0, Pair(t.0) => Pair<Pclmul>, t.0);
// AMD's CPUs, and Intel's first with AVX2, take two cycles for each multiply.
narrow!(Avx2, [Method::Karatsuba; 2], |t| t.plain(), Reader(t) => Reader, t);
narrow!(Evex, NARROW_METHODS, |t| t.1.plain(), Reader(t.1) => Reader, t.0);

impl Quad for Reader {
    type V = __m256i;

    #[inline(always)]
    fn load(self, block: &Block) -> __m256i {
        proven!(core::mem::transmute::<Block, __m256i>(*block))
    }
    #[inline(always)]
    fn store(self, a: __m256i) -> Block {
        proven!(core::mem::transmute::<__m256i, Block>(a))
    }
    #[inline(always)]
    fn xor(self, a: __m256i, b: __m256i) -> __m256i {
        proven!(_mm256_xor_si256(a, b))
    }
    #[inline(always)]
    fn and(self, a: __m256i, b: __m256i) -> __m256i {
        proven!(_mm256_and_si256(a, b))
    }
    #[inline(always)]
    fn eq(self, a: __m256i, b: __m256i) -> __m256i {
        proven!(opaque_wide(_mm256_cmpeq_epi64(a, b)))
    }
    #[inline(always)]
    fn shl(self, a: __m256i, count: usize) -> __m256i {
        proven!(_mm256_sll_epi64(a, _mm_set_epi64x(0, count as i64)))
    }
}

/// A register, and the same with its lanes exchanged. The compiler drops the second where nothing
/// reads it, and two exchanges in a row cost nothing.
#[derive(Clone, Copy)]
pub struct BothWays(__m256i, __m256i);

impl Packed {
    #[inline(always)]
    fn both_ways(self, a: __m256i) -> BothWays {
        BothWays(a, self.0.swap(a))
    }
}

impl Quad for Packed {
    type V = BothWays;

    #[inline(always)]
    fn load(self, block: &Block) -> BothWays {
        self.both_ways(self.1.load(block))
    }
    #[inline(always)]
    fn store(self, a: BothWays) -> Block {
        self.1.store(a.0)
    }
    #[inline(always)]
    fn xor(self, a: BothWays, b: BothWays) -> BothWays {
        self.both_ways(self.0.xor(a.0, b.0))
    }
    #[inline(always)]
    fn and(self, a: BothWays, b: BothWays) -> BothWays {
        self.both_ways(self.0.and(a.0, b.0))
    }
    #[inline(always)]
    fn eq(self, a: BothWays, b: BothWays) -> BothWays {
        self.both_ways(self.0.eq(a.0, b.0))
    }
    #[inline(always)]
    fn shl(self, a: BothWays, count: usize) -> BothWays {
        self.both_ways(self.0.shl(a.0, count))
    }
}

impl Lanes for Packed {
    type Reader = Reader;
    const METHODS: [Method; 2] = [Method::Karatsuba; 2];

    #[inline(always)]
    fn reader(self) -> Reader {
        self.1
    }
    #[inline(always)]
    fn kernel<T>(self, body: impl FnOnce() -> T) -> T {
        self.0.kernel(body)
    }
    #[inline(always)]
    fn shr(self, a: BothWays, count: usize) -> BothWays {
        self.both_ways(self.0.shr(a.0, count))
    }
    #[inline(always)]
    fn middle(self, low: BothWays, high: BothWays) -> BothWays {
        self.both_ways(self.0.middle(low.0, high.0))
    }
    #[inline(always)]
    fn swap(self, a: BothWays) -> BothWays {
        BothWays(a.1, a.0)
    }
    #[inline(always)]
    fn clmul<const EQUAL: bool>(self, words: Factors, a: BothWays, b: BothWays) -> BothWays {
        self.both_ways(match words {
            Factors::Low => self.0.clmul::<false>(a.0, b.0),
            Factors::High => self.0.clmul::<true>(a.0, b.0),
            Factors::Cross => self.0.clmul_across(a.0, b.0),
        })
    }
    #[inline(always)]
    fn clsqr<const HIGH: bool>(self, a: BothWays) -> BothWays {
        self.both_ways(self.0.clsqr::<HIGH>(a.0))
    }
}
