//! 256 bits as two lanes, in one register or in two: what an element of GF(2²⁵⁴) fills.
//! On `avx512` a value holds two, four or eight elements, each of which behaves so.

#[cfg(x86_backends)]
mod avx512;
#[cfg(x86_backends)]
mod x86;

#[cfg(x86_backends)]
pub use avx512::{Eight, Four, Two};
#[cfg(x86_backends)]
pub use x86::{Evex, Packed, Rehearsal};

use super::{Portable, Simd};

/// Two lanes of two words, in memory. It is aligned only as a word is, since C and Python allocate
/// the keys that hold it.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Block(pub [[u64; 2]; 2]);

/// Logic on four words.
pub trait Quad: Copy {
    /// One register, or two.
    type V: Copy;

    fn load(self, block: &Block) -> Self::V;
    fn store(self, a: Self::V) -> Block;
    fn xor(self, a: Self::V, b: Self::V) -> Self::V;
    fn and(self, a: Self::V, b: Self::V) -> Self::V;
    /// All ones in each word where `a` and `b` are equal.
    fn eq(self, a: Self::V, b: Self::V) -> Self::V;
    /// Each word shifted left by `count`, which is below 64.
    fn shl(self, a: Self::V, count: usize) -> Self::V;

    /// Four copies of a word.
    #[inline(always)]
    fn repeat(self, word: u64) -> Self::V {
        self.load(&Block([[word; 2]; 2]))
    }
}

/// The words of a lane that a carry-less product takes.
#[derive(Clone, Copy)]
pub enum Factors {
    Low,
    High,
    /// The low word of the first operand, and the high word of the second.
    Cross,
}

/// How the two words of a lane are multiplied by those of another.
#[derive(Clone, Copy)]
pub enum Method {
    /// Three products, and more shuffles.
    Karatsuba,
    /// Four products.
    #[cfg_attr(not(x86_backends), allow(dead_code))]
    Schoolbook,
}

/// Carry-less arithmetic on two lanes.
pub trait Lanes: Quad {
    /// The widest registers at hand, for reading tables.
    type Reader: Quad;
    /// The methods for operands whose lanes differ, and for those whose lanes are equal.
    const METHODS: [Method; 2];
    /// Whether a value has elements that [`store`](Quad::store) does not give.
    const SEVERAL: bool = false;

    fn reader(self) -> Self::Reader;
    /// As [`Simd::kernel`].
    fn kernel<T>(self, body: impl FnOnce() -> T) -> T;
    /// Each word shifted right by `count`, which is below 64.
    fn shr(self, a: Self::V, count: usize) -> Self::V;
    /// In each lane, the high word of `low` and then the low word of `high`.
    fn middle(self, low: Self::V, high: Self::V) -> Self::V;
    /// The lanes exchanged.
    fn swap(self, a: Self::V) -> Self::V;
    /// A product in each lane. With `EQUAL`, each operand has the same value in both.
    fn clmul<const EQUAL: bool>(self, words: Factors, a: Self::V, b: Self::V) -> Self::V;
    /// The square of the high or the low word of each lane.
    fn clsqr<const HIGH: bool>(self, a: Self::V) -> Self::V;

    /// The image of a value with equal lanes under a matrix of bytes, if the registers have those.
    #[cfg(x86_backends)]
    #[inline(always)]
    fn transform(self, _blocks: &[[u64; 16]; 16], _a: Self::V) -> Option<Self::V> {
        None
    }

    /// L + Hz + (2N₁, N₀ + N₁) in each lane, given L, H and N, if the registers have a shorter way to
    /// it than the operations above. Without `CARRY`, bit 63 of H is clear.
    #[inline(always)]
    fn fold<const CARRY: bool>(self, _parts: [Self::V; 3]) -> Option<Self::V> {
        None
    }
}

/// What a register does to one lane of each of its elements. The methods are those of [`Lanes`].
pub trait Half: Copy {
    type V: Copy;
    const SEVERAL: bool = false;

    fn splat(self, words: [u64; 2]) -> Self::V;
    /// The words of the first element.
    fn words(self, a: Self::V) -> [u64; 2];
    fn xor(self, a: Self::V, b: Self::V) -> Self::V;
    fn and(self, a: Self::V, b: Self::V) -> Self::V;
    fn eq(self, a: Self::V, b: Self::V) -> Self::V;
    fn shl(self, a: Self::V, count: usize) -> Self::V;
    fn shr(self, a: Self::V, count: usize) -> Self::V;
    fn middle(self, low: Self::V, high: Self::V) -> Self::V;
    fn clmul(self, words: Factors, a: Self::V, b: Self::V) -> Self::V;
    fn clsqr<const HIGH: bool>(self, a: Self::V) -> Self::V;

    #[inline(always)]
    fn fold<const CARRY: bool>(self, _parts: [Self::V; 3]) -> Option<Self::V> {
        None
    }
}

/// Implements methods by those of the same name in [`Simd`].
macro_rules! as_simd {
    ($($name:ident($($argument:ident: $kind:ty),*) -> $result:ty;)*) => {$(
        #[inline(always)]
        fn $name(self, $($argument: $kind),*) -> $result {
            Simd::$name(self, $($argument),*)
        }
    )*};
}

impl<S: Simd> Half for S {
    type V = S::V;

    as_simd! {
        splat(words: [u64; 2]) -> S::V;
        words(a: S::V) -> [u64; 2];
        xor(a: S::V, b: S::V) -> S::V;
        and(a: S::V, b: S::V) -> S::V;
        eq(a: S::V, b: S::V) -> S::V;
        shl(a: S::V, count: usize) -> S::V;
        shr(a: S::V, count: usize) -> S::V;
        middle(low: S::V, high: S::V) -> S::V;
    }

    #[inline(always)]
    fn clmul(self, words: Factors, a: S::V, b: S::V) -> S::V {
        match words {
            Factors::Low => Simd::clmul::<false>(self, a, b),
            Factors::High => Simd::clmul::<true>(self, a, b),
            Factors::Cross => self.clmul_across(a, b),
        }
    }
    #[inline(always)]
    fn clsqr<const HIGH: bool>(self, a: S::V) -> S::V {
        Simd::clsqr::<HIGH>(self, a)
    }
}

/// A register of a back end with one lane.
type Lane<N> = <<N as Narrow>::Simd as Half>::V;

/// A back end with one lane, and what a [`Pair`] of its registers needs to know.
pub trait Narrow: Copy {
    type Simd: Half;
    type Reader: Quad;
    /// As [`Lanes::METHODS`].
    const METHODS: [Method; 2];

    fn simd(self) -> Self::Simd;
    fn reader(self) -> Self::Reader;

    /// As [`Simd::kernel`].
    fn enter<T>(self, body: impl FnOnce() -> T) -> T;
}

macro_rules! karatsuba {
    ($token:ty) => {
        impl Narrow for $token {
            type Simd = Self;
            type Reader = Pair<Self>;
            const METHODS: [Method; 2] = [Method::Karatsuba; 2];

            #[inline(always)]
            fn simd(self) -> Self {
                self
            }
            #[inline(always)]
            fn reader(self) -> Pair<Self> {
                Pair(self)
            }
            #[inline(always)]
            fn enter<T>(self, body: impl FnOnce() -> T) -> T {
                self.kernel(body)
            }
        }
    };
}

karatsuba!(Portable);
#[cfg(arm_backend)]
karatsuba!(super::Pmull);

/// Two lanes in two registers.
#[derive(Clone, Copy)]
pub struct Pair<N>(pub N);

impl<N: Narrow> Quad for Pair<N> {
    type V = [Lane<N>; 2];

    #[inline(always)]
    fn load(self, block: &Block) -> Self::V {
        let s = self.0.simd();
        [s.splat(block.0[0]), s.splat(block.0[1])]
    }
    #[inline(always)]
    fn store(self, a: Self::V) -> Block {
        let s = self.0.simd();
        Block([s.words(a[0]), s.words(a[1])])
    }
    #[inline(always)]
    fn xor(self, a: Self::V, b: Self::V) -> Self::V {
        let s = self.0.simd();
        [s.xor(a[0], b[0]), s.xor(a[1], b[1])]
    }
    #[inline(always)]
    fn and(self, a: Self::V, b: Self::V) -> Self::V {
        let s = self.0.simd();
        [s.and(a[0], b[0]), s.and(a[1], b[1])]
    }
    #[inline(always)]
    fn eq(self, a: Self::V, b: Self::V) -> Self::V {
        let s = self.0.simd();
        [s.eq(a[0], b[0]), s.eq(a[1], b[1])]
    }
    #[inline(always)]
    fn shl(self, a: Self::V, count: usize) -> Self::V {
        let s = self.0.simd();
        [s.shl(a[0], count), s.shl(a[1], count)]
    }
}

impl<N: Narrow> Lanes for Pair<N> {
    type Reader = N::Reader;
    const METHODS: [Method; 2] = N::METHODS;
    const SEVERAL: bool = N::Simd::SEVERAL;

    #[inline(always)]
    fn reader(self) -> N::Reader {
        self.0.reader()
    }
    #[inline(always)]
    fn kernel<T>(self, body: impl FnOnce() -> T) -> T {
        self.0.enter(body)
    }
    #[inline(always)]
    fn shr(self, a: Self::V, count: usize) -> Self::V {
        let s = self.0.simd();
        [s.shr(a[0], count), s.shr(a[1], count)]
    }
    #[inline(always)]
    fn middle(self, low: Self::V, high: Self::V) -> Self::V {
        let s = self.0.simd();
        [s.middle(low[0], high[0]), s.middle(low[1], high[1])]
    }
    #[inline(always)]
    fn swap(self, a: Self::V) -> Self::V {
        [a[1], a[0]]
    }
    #[inline(always)]
    fn clmul<const EQUAL: bool>(self, words: Factors, a: Self::V, b: Self::V) -> Self::V {
        let s = self.0.simd();
        let first = s.clmul(words, a[0], b[0]);
        match EQUAL {
            true => [first, first],
            false => [first, s.clmul(words, a[1], b[1])],
        }
    }
    #[inline(always)]
    fn clsqr<const HIGH: bool>(self, a: Self::V) -> Self::V {
        let s = self.0.simd();
        [s.clsqr::<HIGH>(a[0]), s.clsqr::<HIGH>(a[1])]
    }
    #[inline(always)]
    fn fold<const CARRY: bool>(self, [l, h, n]: [Self::V; 3]) -> Option<Self::V> {
        let s = self.0.simd();
        Some([
            s.fold::<CARRY>([l[0], h[0], n[0]])?,
            s.fold::<CARRY>([l[1], h[1], n[1]])?,
        ])
    }
}
