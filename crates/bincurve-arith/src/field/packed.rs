//! Fields whose elements sit in vector registers: a back end and a [`Shape`].

use core::ops::IndexMut;

use super::{
    Field, Paired, Ring, TwoLanes, matrix, power,
    product::{product, square},
};
use crate::{Modulus, Words, cpu::Simd, ct::Mask, words};

/// An array of any length.
pub trait Limbs<T>: Copy + IndexMut<usize, Output = T> + AsMut<[T]> {
    /// Every item the same.
    fn filled(item: T) -> Self;
}

impl<T: Copy, const K: usize> Limbs<T> for [T; K] {
    #[inline(always)]
    fn filled(item: T) -> Self {
        [item; K]
    }
}

pub type El<S, M> = <M as Shape>::El<<S as Simd>::V>;
pub type Wide<S, M> = <M as Shape>::Wide<<S as Simd>::V>;

/// The size of a field, and its way to reduce.
pub trait Shape: Copy {
    /// W.
    const WORDS: usize;
    /// The registers of an element.
    const VECTORS: usize = Self::WORDS.div_ceil(2);
    /// m, if the modulus is a constant, or else 0.
    const DEGREE: usize;
    /// Whether the modulus is a constant.
    const TUNED: bool = Self::DEGREE > 0;
    /// Whether the last word holds just one bit. Products then handle it by masks, and elements are
    /// fully reduced.
    const TOP_BIT: bool = Self::DEGREE % 64 == 1;
    /// The words that go through the multiplier.
    const FACTOR_WORDS: usize = Self::WORDS - Self::TOP_BIT as usize;
    /// Two words to a register. When W is odd, the last high word is unspecified and never used.
    type El<V: Copy>: Limbs<V>;
    /// A product as overlapping terms: `[i][j]` is to be added at words 2i + j and 2i + j + 1.
    /// Aligning them once, during reduction, saves shuffles.
    type Wide<V: Copy>: Limbs<[V; 2]>;

    /// One item for each word.
    type Sliced<V: Copy>: Limbs<V>;

    /// The field's constants.
    fn modulus(&self) -> &Modulus;
    /// The multi-squaring matrices with their counts, longest first.
    #[inline(always)]
    fn matrices(self) -> &'static [(usize, &'static [u8])] {
        &[]
    }
    /// The same for eight lanes.
    #[inline(always)]
    fn byte_matrices(self) -> &'static [(usize, &'static [u8])] {
        &[]
    }
    /// The matrix of the half-trace, or nothing.
    #[inline(always)]
    fn half_traces(self) -> &'static [u8] {
        &[]
    }
    /// Reduces modulo F. A `SQUARE` has left the multiplier busy and the shifters idle.
    fn reduce<S: Simd, const SQUARE: bool>(self, s: S, wide: Wide<S, Self>) -> El<S, Self>;
    /// Reduces modulo f.
    fn store<S: Simd>(f: Packed<S, Self>, a: El<S, Self>) -> Words;
}

/// A back end's token, which knows how the back end holds two elements.
pub trait Token: Simd {
    /// Its widest registers.
    type Widest: Simd;
    /// Its two-lane arithmetic.
    type Pair<M: Shape>: TwoLanes<Single = Packed<Self, M>>;
    /// Its two lanes in the widest registers.
    type Mover<M: Shape>: TwoLanes<Single = Packed<Self, M>>;
    /// The same proof, for the widest registers.
    fn widest(self) -> Self::Widest;
}

#[cfg(any(x86_backends, arm_backend))]
macro_rules! one_lane {
    ($token:ty) => {
        impl Token for $token {
            type Widest = Self;
            type Pair<M: Shape> = super::Twin<Packed<Self, M>>;
            type Mover<M: Shape> = super::Twin<Packed<Self, M>>;
            #[inline(always)]
            fn widest(self) -> Self {
                self
            }
        }
    };
}

#[cfg(x86_backends)]
one_lane!(crate::cpu::Pclmul);
#[cfg(x86_backends)]
one_lane!(crate::cpu::Twins);
#[cfg(arm_backend)]
one_lane!(crate::cpu::Pmull);

#[cfg(x86_backends)]
impl Token for crate::cpu::Avx2 {
    type Widest = crate::cpu::Ymm<Self>;
    type Pair<M: Shape> = super::Twin<Packed<Self, M>>;
    type Mover<M: Shape> = Packed<crate::cpu::Ymm<Self>, M>;
    #[inline(always)]
    fn widest(self) -> crate::cpu::Ymm<Self> {
        self.wide()
    }
}

#[cfg(x86_backends)]
impl Token for crate::cpu::Vpclmul {
    type Widest = crate::cpu::Ymm;
    type Pair<M: Shape> = Packed<crate::cpu::Ymm, M>;
    type Mover<M: Shape> = Packed<crate::cpu::Ymm, M>;
    #[inline(always)]
    fn widest(self) -> crate::cpu::Ymm {
        self.wide()
    }
}

/// A field of shape `M` in the registers of `S`.
#[derive(Clone, Copy)]
pub struct Packed<S, M> {
    pub(crate) simd: S,
    pub(crate) shape: M,
}

impl<S: Simd, M: Shape> Packed<S, M> {
    const INLINE: bool = M::TUNED && M::WORDS <= S::INLINE_WORDS;

    /// The W words of a one-lane value as they are.
    #[inline(always)]
    pub(crate) fn raw(self, a: El<S, M>) -> Words {
        let mut out = words::ZERO;
        unroll!(i < M::WORDS => out[i] = self.simd.words(a[i / 2])[i % 2]);
        out
    }

    #[inline(always)]
    pub(crate) fn and(self, mask: S::V, mut a: El<S, M>) -> El<S, M> {
        unroll!(i < M::VECTORS => a[i] = self.simd.and(a[i], mask));
        a
    }

    /// ab by a kernel, which the compiler may inline unless it is `cold`.
    #[inline(always)]
    fn mul_in_kernel(self, a: El<S, M>, b: El<S, M>, cold: bool) -> El<S, M> {
        #[inline(always)]
        fn run<S: Simd, T>(s: S, cold: bool, body: impl FnOnce() -> T) -> T {
            if cold { s.apart(body) } else { s.kernel(body) }
        }
        run(
            self.simd,
            cold,
            #[inline(always)]
            || self.reduce(self.mul_wide(a, b)),
        )
    }

    /// One register from the start of each 32 bytes.
    #[inline(always)]
    pub(crate) fn read_blocks(self, bytes: &[u8]) -> El<S, M> {
        let mut out = self.zero();
        unroll!(i < M::VECTORS => out[i] = self.simd.read(&bytes[32 * i..]));
        out
    }
}

impl<S: Simd, M: Shape> Ring for Packed<S, M> {
    type El = El<S, M>;
    type Wide = Wide<S, M>;
    const FREE_LANES: bool = S::TWO_LANES;

    #[inline(always)]
    fn kernel<T>(self, body: impl FnOnce() -> T) -> T {
        self.simd.kernel(body)
    }
    #[inline(always)]
    fn apart<T>(self, body: impl FnOnce() -> T) -> T {
        self.simd.apart(body)
    }
    #[inline(always)]
    fn zero(self) -> Self::El {
        Limbs::filled(self.simd.zero())
    }
    #[inline(always)]
    fn load(self, a: &Words) -> Self::El {
        let mut out = self.zero();
        unroll!(i < M::WORDS / 2 => out[i] = self.simd.splat([a[2 * i], a[2 * i + 1]]));
        if const { M::WORDS % 2 == 1 } {
            out[M::WORDS / 2] = self.simd.splat([a[M::WORDS - 1]; 2]);
        }
        out
    }
    #[inline(always)]
    fn add(self, mut a: Self::El, b: Self::El) -> Self::El {
        unroll!(i < M::VECTORS => a[i] = self.simd.xor(a[i], b[i]));
        a
    }
    #[inline(always)]
    fn mul_wide(self, a: Self::El, b: Self::El) -> Self::Wide {
        product::<S, M>(self.simd, a, b)
    }
    #[inline(always)]
    fn sqr_wide(self, a: Self::El) -> Self::Wide {
        square::<S, M>(self.simd, a)
    }
    #[inline(always)]
    fn add_wide(self, mut a: Self::Wide, b: Self::Wide) -> Self::Wide {
        let s = self.simd;
        unroll!(i < M::WORDS => a[i] = [s.xor(a[i][0], b[i][0]), s.xor(a[i][1], b[i][1])]);
        a
    }
    #[inline(always)]
    fn reduce(self, a: Self::Wide) -> Self::El {
        self.shape.reduce::<S, false>(self.simd, a)
    }
    #[inline(always)]
    fn select(self, mask: Mask, if_set: Self::El, if_clear: Self::El) -> Self::El {
        let mask = self.simd.splat([mask.word(); 2]);
        self.add(if_clear, self.and(mask, self.add(if_set, if_clear)))
    }
    #[inline(always)]
    fn mul(self, a: Self::El, b: Self::El) -> Self::El {
        if const { Self::INLINE } {
            self.reduce(self.mul_wide(a, b))
        } else {
            self.mul_in_kernel(a, b, false)
        }
    }
    #[inline(always)]
    fn mul_cold(self, a: Self::El, b: Self::El) -> Self::El {
        self.mul_in_kernel(a, b, true)
    }
    #[inline(always)]
    fn mul_word(self, a: Self::El, b: u64) -> Self::El {
        let (s, b) = (self.simd, self.simd.splat([b; 2]));
        let mut wide = Self::Wide::filled([s.zero(); 2]);
        unroll!(i < M::VECTORS => wide[i][0] = s.clmul::<false>(a[i], b));
        unroll!(i < M::WORDS / 2 => wide[i][1] = s.clmul::<true>(a[i], b));
        self.reduce(wide)
    }
    #[inline(always)]
    fn sqr(self, a: Self::El) -> Self::El {
        if const { M::TUNED } {
            self.shape.reduce::<S, true>(self.simd, self.sqr_wide(a))
        } else {
            self.kernel(
                #[inline(always)]
                || self.shape.reduce::<S, true>(self.simd, self.sqr_wide(a)),
            )
        }
    }
    #[inline(always)]
    fn dot(self, a: [Self::El; 2], b: [Self::El; 2]) -> Self::El {
        if const { Self::INLINE } {
            self.reduce(self.add_wide(self.mul_wide(a[0], b[0]), self.mul_wide(a[1], b[1])))
        } else {
            self.add(self.mul(a[0], b[0]), self.mul(a[1], b[1]))
        }
    }
}

impl<B: Token, M: Shape> Field for Packed<B, M> {
    #[inline(always)]
    fn degree(self) -> usize {
        self.shape.modulus().degree
    }
    #[inline(always)]
    fn store(self, a: Self::El) -> Words {
        M::store(self, a)
    }
    #[inline(always)]
    fn sqrt(self, a: Self::El) -> Self::El {
        // a = e(z²) + z·o(z²) has the root e + √z·o, whether a is reduced or not.
        let raw = self.raw(a);
        let (mut even, mut odd) = (words::ZERO, words::ZERO);
        unroll!(i < M::WORDS => {
            even[i / 2] |= power::even_bits(raw[i]) << (32 * (i % 2));
            odd[i / 2] |= power::even_bits(raw[i] >> 1) << (32 * (i % 2));
        });
        let root_z = self.load(&self.shape.modulus().root_z);
        self.add(self.load(&even), self.mul(self.load(&odd), root_z))
    }
    #[inline(always)]
    fn trace(self, a: Self::El) -> u64 {
        self.shape.modulus().trace(&self.store(a))
    }
    #[inline(always)]
    fn mul2(self, a: [Self::El; 2], b: [Self::El; 2]) -> [Self::El; 2] {
        let pair = self.pair();
        pair.split(pair.mul(pair.join(a), pair.join(b)))
    }
    #[inline(always)]
    fn sqr_n(self, a: Self::El, count: usize) -> Self::El {
        self.apart(
            #[inline(always)]
            move || {
                let (mut a, mut count) = (a, count);
                if const { M::TUNED && cfg!(feature = "table-code") } {
                    for &(step, rows) in self.shape.matrices() {
                        while count >= step {
                            a = self.transform(rows, a);
                            count -= step;
                        }
                    }
                }
                for _ in 0..count {
                    a = self.sqr(a);
                }
                a
            },
        )
    }
    #[inline(always)]
    fn half_trace(self, a: Self::El) -> Self::El {
        if const { M::TUNED && cfg!(feature = "table-code") }
            && !self.shape.half_traces().is_empty()
        {
            self.transform(self.shape.half_traces(), a)
        } else {
            power::half_trace(self, a)
        }
    }
}

impl<B: Token, M: Shape> Packed<B, M> {
    /// The image of `a` under the linear map of a matrix.
    #[inline(always)]
    pub(crate) fn transform(self, rows: &[u8], a: El<B, M>) -> El<B, M> {
        self.apart(
            #[inline(always)]
            move || {
                self.load(&matrix::apply::<_, M>(
                    self.simd.widest(),
                    rows,
                    &self.raw(a),
                ))
            },
        )
    }
}

impl<B: Token, M: Shape> Paired for Packed<B, M> {
    type Pair = B::Pair<M>;
    type Mover = B::Mover<M>;
    const PRODUCT_WORDS: usize = M::FACTOR_WORDS;

    #[inline(always)]
    fn entry_bytes(self) -> usize {
        32 * M::VECTORS
    }
    #[inline(always)]
    fn read_lane(self, entry: &[u8], lane: usize) -> Self::El {
        self.read_blocks(&entry[16 * lane..])
    }
    #[cfg(all(f571, feature = "tables"))]
    #[inline(always)]
    fn run_long(self, inputs: [Self::El; 2], job: impl super::RingJob) -> [[Self::El; 2]; 2] {
        if const { M::TUNED && M::WORDS == super::F571::WORDS } {
            super::cover::run(self, inputs, job)
        } else {
            job.run(self, inputs)
        }
    }
}
