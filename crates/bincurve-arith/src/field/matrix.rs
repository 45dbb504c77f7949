//! Linear maps, such as multi-squaring, as matrix products. Every row is read and masked, so it is
//! safe for secrets.
//!
//! Row i is the image of zⁱ, for i below 64W. Rows are stored four at a time: the first word of each
//! of the four, then the second, and so on. Each word of a register then serves a row of its own,
//! and one comparison makes the masks of four rows.

use super::packed::{Limbs, Shape, Wide};
use crate::{Words, cpu::Simd, words};

/// The words 1, 2, 4, …, 2⁶³.
static BITS: [[u8; 8]; 64] = {
    let mut bits = [[0; 8]; 64];
    let mut i = 0;
    while i < 64 {
        bits[i] = (1u64 << i).to_le_bytes();
        i += 1;
    }
    bits
};

#[inline(always)]
pub fn apply<S: Simd, M: Shape>(s: S, rows: &[u8], a: &Words) -> Words {
    const {
        assert!(
            S::LANES <= 2,
            "a register must fit the four rows that are stored together"
        )
    };
    let mut sums = Wide::<S, M>::filled([s.zero(); 2]);
    for (&word, rows) in a[..M::WORDS]
        .iter()
        .zip(rows.chunks_exact(16 * 32 * M::WORDS))
    {
        let word = s.splat([word; 2]);
        for (bits, four) in BITS
            .as_flattened()
            .chunks_exact(32)
            .zip(rows.chunks_exact(32 * M::WORDS))
        {
            unroll!(part < 2 / S::LANES => {
                let bits = s.read(&bits[16 * part..]);
                let mask = s.eq(s.and(word, bits), bits);
                unroll!(i < M::WORDS => {
                    sums[i][0] = s.xor(sums[i][0], s.and(mask, s.read(&four[32 * i + 16 * part..])));
                });
            });
        }
    }
    let mut out = words::ZERO;
    unroll!(i < M::WORDS => {
        let [low, high] = s.words(sums[i][0]);
        out[i] = low ^ high;
    });
    out
}
