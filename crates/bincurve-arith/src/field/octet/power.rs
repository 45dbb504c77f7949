//! Runs of squarings by GFNI, and inversion.
//!
//! A matrix is cut into blocks of 8 × 8 bits. For each byte of the input it has a register for each
//! word of the output, which holds the blocks of that word's eight bytes.

use super::{El, Octet};
use crate::{
    cpu::{Backend, Simd, hints::prefetch},
    field::{Dynamic, Field, Ring, Shape, packed::Limbs},
    params::LARGEST_SMALL_DEGREE,
};

impl<M: Shape> Octet<M> {
    /// The image of each lane under a linear map.
    #[inline(always)]
    fn transform(self, matrix: &[u8], a: &El<M>) -> El<M> {
        let s = self.simd;
        // Each word holds one byte of all eight elements.
        let mut bytes = M::Sliced::<[u64; 8]>::filled([0; 8]);
        unroll!(i < M::WORDS => bytes[i] = a[i].transpose().to_array());
        let pairs = bytes.as_mut().as_flattened().as_chunks().0;
        let mut sum = self.zero();
        for (&[first, second], blocks) in pairs.iter().zip(matrix.chunks_exact(128 * M::WORDS)) {
            unroll!(i < M::WORDS => sum[i] = sum[i].xor3(
                s.all(first).map_bytes(s.read(&blocks[64 * i..])),
                s.all(second).map_bytes(s.read(&blocks[64 * (M::WORDS + i)..])),
            ));
        }
        unroll!(i < M::WORDS => sum[i] = sum[i].transpose());
        sum
    }

    #[inline(always)]
    fn matrix(self, count: usize) -> Option<&'static [u8]> {
        let mut matrices = self.shape.byte_matrices().iter();
        Some(matrices.find(|&&(step, _)| step == count)?.1)
    }

    #[inline(always)]
    fn prefetch(self, count: usize) {
        let lines = self.matrix(count).unwrap_or_default().as_chunks::<512>().0;
        for i in 0..lines.len() {
            prefetch(lines, i);
        }
    }

    /// Each lane squared `count` times.
    #[inline(always)]
    pub fn sqr_n(self, a: &El<M>, count: usize) -> El<M> {
        self.apart(
            #[inline(always)]
            move || {
                if let Some(matrix) = self.matrix(count) {
                    return self.transform(matrix, a);
                }
                let mut a = *a;
                for _ in 0..count {
                    a = self.sqr(a);
                }
                a
            },
        )
    }

    /// The inverse of lane 0, or 0 for 0, in every lane.
    #[inline(always)]
    pub fn invert_first(self, a: &El<M>) -> El<M> {
        self.apart(
            #[inline(always)]
            move || {
                if const { M::TUNED && M::DEGREE <= LARGEST_SMALL_DEGREE } {
                    self.itoh_tsujii(a)
                } else {
                    // The matrices of a large field would outgrow the cache.
                    let narrow = Backend::Vpclmul(self.simd.vpclmul());
                    let f = Dynamic::new(narrow, self.shape.modulus());
                    self.load(&f.invert(self.raw(a, 0)))
                }
            },
        )
    }

    /// With b = a², step j has b^(2ᵏ − 1) in lane 0 for k = 2ʲ, and in lane 2 for k = m − 1 modulo 2ʲ.
    /// One run of 2ʲ squarings and one product advance both.
    #[inline(always)]
    fn itoh_tsujii(self, a: &El<M>) -> El<M> {
        let (f, last) = (self.half(), M::DEGREE - 1);
        let mut powers = self.with(self.spread(0, self.sqr(*a)), 1 << 2, self.one());
        for j in 0..=last.ilog2() {
            let first = self.spread(0, powers);
            if last == 1 << j {
                return first;
            }
            // The first steps leave the cache idle, and a table has often just pushed the matrices out.
            let mut raised = powers;
            if j < 4 {
                for _ in 0..1 << j {
                    raised = self.sqr(raised);
                }
                self.prefetch(16 << j);
            } else {
                raised = self.sqr_n(&{ powers }, 1 << j);
            }
            let product = f.mul(raised, first);
            powers = self.with(product, (!(last >> j) as u8 & 1) << 2, powers);
        }
        self.spread(2, powers)
    }

    /// The inverses of eight elements, none of them zero, with one inversion.
    #[cfg(feature = "alloc")]
    #[inline(always)]
    pub fn invert(self, a: &El<M>) -> El<M> {
        self.apart(
            #[inline(always)]
            move || {
                let (mut all, mut others) = (*a, self.one());
                for level in 0..3 {
                    let partner = self.pick(self.numbers() ^ self.simd.all(1 << level), all);
                    (all, others) = (self.mul_cold(all, partner), self.mul_cold(others, partner));
                }
                self.mul_cold(others, self.invert_first(&all))
            },
        )
    }
}
