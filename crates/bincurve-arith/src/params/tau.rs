//! The constants that reduce a scalar on a Koblitz curve (Solinas 2000).
//!
//! The Frobenius map τ satisfies τ² = μτ − 2, with μ = 1 for a = 1 and μ = −1 for a = 0. In terms of
//! σ = μτ both families have σ² = σ − 2, so everything is written in ℤ\[σ\]. The element
//! δ = 1 + τ + … + τ^(m−1) has norm n and sends the subgroup to infinity.

use super::int::{self, MAX_WORDS, ONE, Words, ZERO};

/// The words of a number about as large as √n, with a sign and guard bits.
pub const HALF_WORDS: usize = MAX_WORDS / 2 + 1;
/// A number of [`HALF_WORDS`] words.
pub type Half = [u64; HALF_WORDS];

/// How many bits the estimates of k/δ carry beyond those of n.
pub const GUARD_BITS: usize = 8;

/// What turns k into ρ = k − qδ, where q is k/δ rounded.
#[derive(Clone, Debug)]
pub struct Tau {
    /// Whether μ = −1.
    pub(crate) negative: bool,
    /// The sizes of the two coordinates of 1/δ, times 2^(bits of n + [`GUARD_BITS`]).
    pub(crate) reciprocal: [Half; 2],
    /// What one unit in the size of each coordinate of q adds to ρ, in two's complement.
    pub(crate) steps: [[Half; 2]; 2],
}

fn neg(a: &Words) -> Words {
    int::sub(&ZERO, a).0
}

/// −a or a.
fn signed(negate: bool, a: &[Words; 2]) -> [Words; 2] {
    if negate { [neg(&a[0]), neg(&a[1])] } else { *a }
}

fn times_sigma([a0, a1]: &[Words; 2]) -> [Words; 2] {
    [neg(&int::add(a1, a1).0), int::add(a0, a1).0]
}

impl Tau {
    /// `None` if n is not the norm of δ, as when the curve has a larger cofactor.
    pub(crate) fn derive(degree: usize, negative: bool, n: &Words) -> Option<Self> {
        let delta = (0..degree).fold([ZERO; 2], |sum, _| {
            let [a0, a1] = signed(negative, &times_sigma(&sum));
            [int::add(&a0, &ONE).0, a1]
        });
        let conjugate = [int::add(&delta[0], &delta[1]).0, neg(&delta[1])];
        let multiples = [delta, times_sigma(&delta)];

        let mut norm = ZERO;
        for (coordinate, multiple) in conjugate.iter().zip(&multiples) {
            int::add_product(&mut norm, coordinate, &multiple[0]);
        }
        if norm != *n {
            return None;
        }

        // 1/δ is the conjugate over n.
        let half = |a: Words| -> Half { core::array::from_fn(|i| a[i]) };
        let below_zero = conjugate.map(|a| a[MAX_WORDS - 1] >> 63 == 1);
        let reciprocal = [0, 1].map(|i| {
            let size = if below_zero[i] {
                neg(&conjugate[i])
            } else {
                conjugate[i]
            };
            half(int::divide(&size, int::bit_length(n) + GUARD_BITS, n).0)
        });
        let steps = [0, 1].map(|i| signed(!below_zero[i], &multiples[i]).map(half));
        Some(Self {
            negative,
            reciprocal,
            steps,
        })
    }
}
