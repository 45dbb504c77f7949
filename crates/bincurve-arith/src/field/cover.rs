//! GF(2⁵⁷¹) as a quotient of the ring modulo z⁵⁷⁶ + z¹⁸⁷ + 1, which reduces with two shifts for each
//! register and no product.
//!
//! That trinomial has an irreducible factor of degree 571, and so a root θ in the field. Sending z to θ
//! respects sums and products. A long computation can therefore start from any preimages, run in the
//! ring and map its results back, at the price of one matrix for each value.

use super::{
    F571, Ring, RingJob, matrix,
    packed::{El, Packed, Shape, Token, Wide},
    product::{add_at, half, words_at},
};
use crate::{Modulus, Words, cpu::Simd, params::COVER_EXPONENT};

mod generated {
    include!(concat!(env!("OUT_DIR"), "/cover.rs"));
}

/// The shape of the ring. Its values may be added and multiplied; they have no roots or inverses.
#[derive(Clone, Copy)]
struct Cover;

impl Shape for Cover {
    const WORDS: usize = F571::WORDS;
    const DEGREE: usize = F571::DEGREE;
    type El<V: Copy> = <F571 as Shape>::El<V>;
    type Wide<V: Copy> = <F571 as Shape>::Wide<V>;
    type Sliced<V: Copy> = <F571 as Shape>::Sliced<V>;

    #[inline(always)]
    fn modulus(&self) -> &Modulus {
        F571.modulus()
    }
    /// Folds from the top, as `tuned` does.
    #[inline(always)]
    fn reduce<S: Simd, const SQUARE: bool>(self, s: S, mut wide: Wide<S, Self>) -> El<S, Self> {
        let (words, bits) = (COVER_EXPONENT / 64, COVER_EXPONENT % 64);
        unroll!(k < Self::VECTORS => {
            let to = 2 * Self::VECTORS.saturating_sub(k + 1);
            let high = words_at::<S, Self>(s, &wide, Self::WORDS + to);
            add_at::<S, Self>(s, &mut wide, to, high);
            add_at::<S, Self>(s, &mut wide, to + words, s.shl(high, bits));
            add_at::<S, Self>(s, &mut wide, to + words + 1, s.shr(high, 64 - bits));
        });
        half::<S, Self>(s, &wide, 0)
    }
    #[inline(always)]
    fn store<S: Simd>(f: Packed<S, Self>, a: El<S, Self>) -> Words {
        matrix::apply::<S, Self>(f.simd, generated::DOWN, &f.raw(a))
    }
}

/// Runs a job in the ring. `f` must be the tuned field of degree 571.
#[inline(always)]
pub fn run<B: Token, M: Shape>(
    f: Packed<B, M>,
    [a, b]: [El<B, M>; 2],
    job: impl RingJob,
) -> [[El<B, M>; 2]; 2] {
    let ring = Packed {
        simd: f.simd,
        shape: Cover,
    };
    f.kernel(
        #[inline(always)]
        move || {
            let mut inputs = [ring.zero(); 2];
            for (input, a) in inputs.iter_mut().zip([a, b]) {
                *input = ring.load(&f.raw(f.transform(generated::UP, a)));
            }
            let (results, mut out) = (job.run(ring, inputs), [[f.zero(); 2]; 2]);
            for (out, &a) in out
                .as_flattened_mut()
                .iter_mut()
                .zip(results.as_flattened())
            {
                *out = f.transform(generated::DOWN, f.load(&ring.raw(a)));
            }
            out
        },
    )
}
