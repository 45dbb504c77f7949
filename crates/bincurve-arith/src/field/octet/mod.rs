//! Eight elements in 512-bit registers, with word i of each in register i.

mod power;
mod product;

use super::{Field, Lanes, Packed, Ring, Shape, packed::Limbs};
use crate::{
    Words,
    cpu::{Avx512, Simd, Zmm},
    ct::Mask,
    params::int,
    words,
};

/// Eight elements.
pub type El<M> = <M as Shape>::Sliced<Zmm>;

/// A field of shape `M` in eight lanes. With `HALF` its products, which then cost about half, are
/// right in the even lanes only.
#[derive(Clone, Copy)]
pub struct Octet<M, const HALF: bool = false> {
    pub simd: Avx512,
    pub shape: M,
}

impl<M: Shape, const HALF: bool> Octet<M, HALF> {
    const INLINE: bool = M::TUNED && (HALF || M::WORDS <= Avx512::INLINE_WORDS);
}

impl<M: Shape, const HALF: bool> Ring for Octet<M, HALF> {
    type El = El<M>;
    type Wide = product::Double<M>;
    const FREE_LANES: bool = !HALF || M::WORDS <= Avx512::INLINE_WORDS;

    /// Points are too large to pass through memory, so the caller chooses what is a call, by `apart`.
    #[inline(always)]
    fn kernel<T>(self, body: impl FnOnce() -> T) -> T {
        body()
    }
    #[inline(always)]
    fn apart<T>(self, body: impl FnOnce() -> T) -> T {
        self.simd.apart(body)
    }
    #[inline(always)]
    fn zero(self) -> El<M> {
        Limbs::filled(self.simd.all(0))
    }
    #[inline(always)]
    fn load(self, a: &Words) -> El<M> {
        let mut out = self.zero();
        unroll!(i < M::WORDS => out[i] = self.simd.all(a[i]));
        out
    }
    #[inline(always)]
    fn add(self, mut a: El<M>, b: El<M>) -> El<M> {
        unroll!(i < M::WORDS => a[i] = a[i] ^ b[i]);
        a
    }
    #[inline(always)]
    fn mul_wide(self, a: El<M>, b: El<M>) -> Self::Wide {
        product::products::<M, HALF, 1>(self.simd, [a], [b])
    }
    #[inline(always)]
    fn sqr_wide(self, a: El<M>) -> Self::Wide {
        product::square::<M>(self.simd, a)
    }
    #[inline(always)]
    fn add_wide(self, a: Self::Wide, b: Self::Wide) -> Self::Wide {
        product::add::<M>(a, b)
    }
    #[inline(always)]
    fn reduce(self, a: Self::Wide) -> El<M> {
        product::reduce::<M, HALF>(self.simd, self.shape, a)
    }
    #[inline(always)]
    fn select(self, mask: Mask, if_set: El<M>, if_clear: El<M>) -> El<M> {
        self.choose(self.simd.all(mask.word()), if_set, if_clear)
    }
    #[inline(always)]
    fn mul(self, a: El<M>, b: El<M>) -> El<M> {
        if const { Self::INLINE } {
            self.reduce(self.mul_wide(a, b))
        } else {
            self.mul_cold(a, b)
        }
    }
    #[inline(always)]
    fn mul_cold(self, a: El<M>, b: El<M>) -> El<M> {
        self.simd.operation(
            &a,
            &b,
            #[inline(always)]
            move |a, b| self.reduce(self.mul_wide(*a, *b)),
        )
    }
    #[inline(always)]
    fn sqr(self, a: El<M>) -> El<M> {
        if const { M::TUNED } {
            self.reduce(self.sqr_wide(a))
        } else {
            self.mul_cold(a, a)
        }
    }
    #[inline(always)]
    fn dot(self, a: [El<M>; 2], b: [El<M>; 2]) -> El<M> {
        if const { Self::INLINE } {
            self.reduce(product::products::<M, HALF, 2>(self.simd, a, b))
        } else {
            self.add(self.mul(a[0], b[0]), self.mul(a[1], b[1]))
        }
    }
}

impl<M: Shape, const HALF: bool> Lanes for Octet<M, HALF> {
    type Choice = Zmm;

    #[inline(always)]
    fn keep(self, choice: Zmm, mut a: El<M>) -> El<M> {
        unroll!(i < M::WORDS => a[i] = a[i] & choice);
        a
    }
    #[inline(always)]
    fn choose(self, choice: Zmm, mut if_set: El<M>, if_clear: El<M>) -> El<M> {
        unroll!(i < M::WORDS => if_set[i] = choice.select(if_set[i], if_clear[i]));
        if_set
    }
}

impl<M: Shape> Octet<M> {
    /// The same field, for the even lanes.
    #[inline(always)]
    pub fn half(self) -> Octet<M, true> {
        Octet {
            simd: self.simd,
            shape: self.shape,
        }
    }

    /// The number of each lane.
    #[inline(always)]
    pub fn numbers(self) -> Zmm {
        self.simd.lanes([0, 1, 2, 3, 4, 5, 6, 7])
    }

    /// The lanes of `a` at these places, which may be secret.
    #[inline(always)]
    pub fn pick(self, places: Zmm, mut a: El<M>) -> El<M> {
        // The compiler would turn some constant places into two slower shuffles.
        let places = places.opaque();
        unroll!(i < M::WORDS => a[i] = places.pick(a[i]));
        a
    }

    /// The same, where `b` has the places from 8 up.
    #[inline(always)]
    pub fn pick_of_two(self, places: Zmm, mut a: El<M>, b: El<M>) -> El<M> {
        let places = places.opaque();
        unroll!(i < M::WORDS => a[i] = places.pick_of_two([a[i], b[i]]));
        a
    }

    /// One lane of `a` in all of them.
    #[inline(always)]
    pub fn spread(self, lane: usize, a: El<M>) -> El<M> {
        self.pick(self.simd.all(lane as u64), a)
    }

    /// `a`, but `b` in the public set of `lanes`.
    #[inline(always)]
    pub fn with(self, mut a: El<M>, lanes: u8, b: El<M>) -> El<M> {
        unroll!(i < M::WORDS => a[i] = a[i].with(lanes, b[i]));
        a
    }

    /// Eight elements side by side.
    #[cfg(feature = "alloc")]
    #[inline(always)]
    pub fn gather<'a>(self, element: impl Fn(usize) -> &'a Words) -> El<M> {
        let (mut words, mut out) = (M::Sliced::<[u64; 8]>::filled([0; 8]), self.zero());
        for lane in 0..8 {
            let element = element(lane);
            unroll!(i < M::WORDS => words[i][lane] = element[i]);
        }
        unroll!(i < M::WORDS => out[i] = self.simd.lanes(words[i]));
        out
    }

    /// The W words of a lane as they are.
    #[inline(always)]
    fn raw(self, a: &El<M>, lane: usize) -> Words {
        let mut out = words::ZERO;
        unroll!(i < M::WORDS => out[i] = a[i].to_array()[lane]);
        out
    }

    /// The unique reduced form of a lane.
    #[inline(always)]
    pub fn store(self, a: &El<M>, lane: usize) -> Words {
        let f = Packed {
            simd: self.simd.vpclmul(),
            shape: self.shape,
        };
        f.store(f.load(&self.raw(a, lane)))
    }

    /// The lanes that are zero. With F = f·zˢ, those are the lanes that zˢ sends to 0 modulo F.
    #[inline(always)]
    pub fn is_zero(self, a: El<M>) -> Zmm {
        let spare = 64 * M::WORDS - self.shape.modulus().degree;
        let raised = self.mul_cold(a, self.load(&int::power(spare)));
        let mut any = raised[0];
        unroll!(i < M::WORDS => any = any | raised[i]);
        any.is_zero()
    }
}
