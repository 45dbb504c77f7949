//! Two elements side by side. They share one 256-bit register where the back end has those, and
//! are otherwise a [`Twin`].

use super::{Field, Ring};
use crate::{Words, ct::Mask};

/// A field that can also work on two elements at once.
pub trait Paired: Field {
    /// The two-lane arithmetic.
    type Pair: TwoLanes<Single = Self>;
    /// Two lanes for scanning tables, which may have wider registers than products do.
    type Mover: TwoLanes<Single = Self>;

    /// The words whose products a multiplication takes, at most.
    const PRODUCT_WORDS: usize = size_of::<Self::El>() / 8;

    /// The size of two elements in a table, where they take turns to give 16 bytes.
    fn entry_bytes(self) -> usize;
    /// One of the two elements at the start of `entry`.
    fn read_lane(self, entry: &[u8], lane: usize) -> Self::El;

    /// The two-lane arithmetic.
    #[inline(always)]
    fn pair(self) -> Self::Pair {
        Self::Pair::new(self)
    }
    /// Runs a job here, or in a ring with cheaper products that has this field as a quotient.
    #[inline(always)]
    fn run_long(self, inputs: [Self::El; 2], job: impl RingJob) -> [[Self::El; 2]; 2] {
        job.run(self, inputs)
    }
}

/// A long computation that only adds, multiplies and selects, and whose only constants are 0 and 1.
pub trait RingJob {
    /// Its results, from its inputs.
    fn run<F: Paired>(self, f: F, inputs: [F::El; 2]) -> [[F::El; 2]; 2];
}

/// A [`Ring`] whose values hold independent elements.
pub trait Lanes: Ring {
    /// A secret condition for each lane.
    type Choice: Copy;

    /// `a` in the chosen lanes, and zero in the others.
    fn keep(self, choice: Self::Choice, a: Self::El) -> Self::El;

    /// `if_set` in the chosen lanes, and `if_clear` in the others.
    #[inline(always)]
    fn choose(self, choice: Self::Choice, if_set: Self::El, if_clear: Self::El) -> Self::El {
        self.add(if_clear, self.keep(choice, self.add(if_set, if_clear)))
    }
}

/// Two lanes, which can be exchanged.
pub trait TwoLanes: Lanes {
    /// The one-lane field.
    type Single: Paired;

    /// The two-lane form of a field.
    fn new(single: Self::Single) -> Self;
    /// Puts two elements side by side.
    fn join(self, lanes: [<Self::Single as Ring>::El; 2]) -> Self::El;
    /// Takes them apart.
    fn split(self, a: Self::El) -> [<Self::Single as Ring>::El; 2];
    /// Lane 0 of `a` and lane 1 of `b`.
    fn blend(self, a: Self::El, b: Self::El) -> Self::El;
    /// The lanes exchanged.
    fn swap(self, a: Self::El) -> Self::El;
    /// The two elements at the start of a table entry.
    fn read(self, entry: &[u8]) -> Self::El;
    /// In which lanes `values` equals `wanted`.
    fn matches(self, values: [u64; 2], wanted: u64) -> Self::Choice;

    /// One of the two elements.
    #[inline(always)]
    fn lane(self, a: &Self::El, lane: usize) -> <Self::Single as Ring>::El {
        self.split(*a)[lane]
    }
}

/// Two lanes made by doing everything twice.
#[derive(Clone, Copy)]
pub struct Twin<F>(F);

impl<F: Ring> Ring for Twin<F> {
    type El = [F::El; 2];
    type Wide = [F::Wide; 2];
    const FREE_LANES: bool = F::FREE_LANES;

    #[inline(always)]
    fn kernel<T>(self, body: impl FnOnce() -> T) -> T {
        self.0.kernel(body)
    }
    #[inline(always)]
    fn apart<T>(self, body: impl FnOnce() -> T) -> T {
        self.0.apart(body)
    }
    #[inline(always)]
    fn load(self, a: &Words) -> Self::El {
        [self.0.load(a); 2]
    }
    #[inline(always)]
    fn zero(self) -> Self::El {
        [self.0.zero(); 2]
    }
    #[inline(always)]
    fn add(self, a: Self::El, b: Self::El) -> Self::El {
        [self.0.add(a[0], b[0]), self.0.add(a[1], b[1])]
    }
    #[inline(always)]
    fn mul_wide(self, a: Self::El, b: Self::El) -> Self::Wide {
        [self.0.mul_wide(a[0], b[0]), self.0.mul_wide(a[1], b[1])]
    }
    #[inline(always)]
    fn sqr_wide(self, a: Self::El) -> Self::Wide {
        [self.0.sqr_wide(a[0]), self.0.sqr_wide(a[1])]
    }
    #[inline(always)]
    fn add_wide(self, a: Self::Wide, b: Self::Wide) -> Self::Wide {
        [self.0.add_wide(a[0], b[0]), self.0.add_wide(a[1], b[1])]
    }
    #[inline(always)]
    fn reduce(self, a: Self::Wide) -> Self::El {
        [self.0.reduce(a[0]), self.0.reduce(a[1])]
    }
    #[inline(always)]
    fn select(self, mask: Mask, a: Self::El, b: Self::El) -> Self::El {
        [
            self.0.select(mask, a[0], b[0]),
            self.0.select(mask, a[1], b[1]),
        ]
    }
    /// One call for both lanes. Inlined, these would be half of the time that the crate takes to build.
    #[inline(always)]
    fn mul(self, a: Self::El, b: Self::El) -> Self::El {
        self.apart(
            #[inline(always)]
            || [self.0.mul(a[0], b[0]), self.0.mul(a[1], b[1])],
        )
    }
    #[inline(always)]
    fn mul_cold(self, a: Self::El, b: Self::El) -> Self::El {
        [self.0.mul_cold(a[0], b[0]), self.0.mul_cold(a[1], b[1])]
    }
    #[inline(always)]
    fn sqr(self, a: Self::El) -> Self::El {
        [self.0.sqr(a[0]), self.0.sqr(a[1])]
    }
    #[inline(always)]
    fn dot(self, [a, b]: [Self::El; 2], [c, d]: [Self::El; 2]) -> Self::El {
        [
            self.0.dot([a[0], b[0]], [c[0], d[0]]),
            self.0.dot([a[1], b[1]], [c[1], d[1]]),
        ]
    }
}

impl<F: Paired> TwoLanes for Twin<F> {
    type Single = F;

    #[inline(always)]
    fn new(single: F) -> Self {
        Self(single)
    }
    #[inline(always)]
    fn join(self, lanes: [F::El; 2]) -> Self::El {
        lanes
    }
    #[inline(always)]
    fn split(self, a: Self::El) -> [F::El; 2] {
        a
    }
    #[inline(always)]
    fn blend(self, a: Self::El, b: Self::El) -> Self::El {
        [a[0], b[1]]
    }
    #[inline(always)]
    fn swap(self, a: Self::El) -> Self::El {
        [a[1], a[0]]
    }
    #[inline(always)]
    fn read(self, entry: &[u8]) -> Self::El {
        [self.0.read_lane(entry, 0), self.0.read_lane(entry, 1)]
    }
    #[inline(always)]
    fn matches(self, values: [u64; 2], wanted: u64) -> [Mask; 2] {
        [
            Mask::is_zero(values[0] ^ wanted),
            Mask::is_zero(values[1] ^ wanted),
        ]
    }
}

impl<F: Ring> Lanes for Twin<F> {
    type Choice = [Mask; 2];

    #[inline(always)]
    fn keep(self, choice: [Mask; 2], a: Self::El) -> Self::El {
        let f = self.0;
        [
            f.select(choice[0], a[0], f.zero()),
            f.select(choice[1], a[1], f.zero()),
        ]
    }
}

#[cfg(x86_backends)]
mod ymm {
    use super::{Lanes, Ring, TwoLanes};
    use crate::{
        cpu::{HasYmm, Simd, Ymm},
        field::packed::{El, Limbs, Packed, Shape, Token},
    };

    impl<B: HasYmm + Token, M: Shape> TwoLanes for Packed<Ymm<B>, M> {
        type Single = Packed<B, M>;

        #[inline(always)]
        fn new(single: Self::Single) -> Self {
            Self {
                simd: single.simd.ymm(),
                shape: single.shape,
            }
        }
        #[inline(always)]
        fn join(self, [a, b]: [El<B, M>; 2]) -> Self::El {
            let mut out = self.zero();
            unroll!(i < M::VECTORS => out[i] = self.simd.join(a[i], b[i]));
            out
        }
        #[inline(always)]
        fn split(self, a: Self::El) -> [El<B, M>; 2] {
            let mut out = [El::<B, M>::filled(self.simd.lane::<0>(a[0])); 2];
            unroll!(i < M::VECTORS => {
                out[0][i] = self.simd.lane::<0>(a[i]);
                out[1][i] = self.simd.lane::<1>(a[i]);
            });
            out
        }
        #[inline(always)]
        fn blend(self, mut a: Self::El, b: Self::El) -> Self::El {
            unroll!(i < M::VECTORS => a[i] = self.simd.blend(a[i], b[i]));
            a
        }
        #[inline(always)]
        fn swap(self, mut a: Self::El) -> Self::El {
            unroll!(i < M::VECTORS => a[i] = self.simd.swap(a[i]));
            a
        }
        #[inline(always)]
        fn read(self, entry: &[u8]) -> Self::El {
            self.read_blocks(entry)
        }
        #[inline(always)]
        fn matches(self, [first, second]: [u64; 2], wanted: u64) -> Self::Choice {
            let s = self.simd;
            s.eq(
                s.blend(s.splat([first; 2]), s.splat([second; 2])),
                s.splat([wanted; 2]),
            )
        }
    }

    impl<B: HasYmm, M: Shape> Lanes for Packed<Ymm<B>, M> {
        type Choice = <Ymm<B> as Simd>::V;

        #[inline(always)]
        fn keep(self, choice: Self::Choice, a: Self::El) -> Self::El {
            self.and(choice, a)
        }
    }
}
