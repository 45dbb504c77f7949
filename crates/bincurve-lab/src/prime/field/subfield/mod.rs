//! The subfield GF(p) of GF(p^n) = GF(p)[z]/(z^n − ω).
//!
//! Products and their reduction are separate steps, since most of Lim and Hwang's methods differ
//! only in how seldom they reduce.

mod counting;
mod multiword;
mod of_degree;
mod runtime;
mod short;
mod word;

pub use counting::{COUNTS, Counting};
pub use multiword::{Inverter, Multiword};
pub use of_degree::OfDegree;
pub use runtime::Runtime;
pub use short::Short;
pub use word::Word;

use crate::base::limbs::Residue;
use bytemuck::Zeroable;

/// Arithmetic modulo p, together with the constants n and ω of the extension.
pub trait Subfield {
    /// A residue in [0, p). Zero is all zero bits.
    type El: Residue;
    /// An unreduced sum of products. It wraps, so partial sums may be negative.
    type Wide: Copy + Zeroable;

    /// Whether p, n and ω are compiled in.
    const CONSTANT: bool = false;

    /// The degree n of the extension.
    fn degree(&self) -> usize;
    fn one(&self) -> Self::El;
    fn omega(&self) -> Self::El;
    fn add(&self, a: Self::El, b: Self::El) -> Self::El;
    fn sub(&self, a: Self::El, b: Self::El) -> Self::El;

    fn widen(&self, a: Self::El) -> Self::Wide;
    /// `high`·2^m + `low`, where p has m bits.
    fn join(&self, high: Self::El, low: Self::El) -> Self::Wide;
    fn mul_wide(&self, a: Self::El, b: Self::El) -> Self::Wide;
    fn add_wide(&self, a: Self::Wide, b: Self::Wide) -> Self::Wide;
    fn sub_wide(&self, a: Self::Wide, b: Self::Wide) -> Self::Wide;
    /// A value congruent to ω·`a`, for `a` ≥ 0.
    fn times_omega(&self, a: Self::Wide) -> Self::Wide;
    /// `count`·p²: added first, it keeps a sum positive from which `count` products are taken.
    fn headroom(&self, count: usize) -> Self::Wide;
    /// The residue of a value in [0, 4nωp²].
    fn reduce(&self, a: Self::Wide) -> Self::El;

    /// The same without a call, for the few products that are worth the code.
    #[inline(always)]
    fn reduce_in_line(&self, a: Self::Wide) -> Self::El {
        self.reduce(a)
    }

    /// The inverse of a nonzero residue, by a form of Euclid's algorithm.
    fn invert_by_euclid(&self, a: Self::El) -> Self::El;

    /// The inverse of a nonzero residue, from a table if p < 2^16.
    #[inline]
    fn invert(&self, a: Self::El) -> Self::El {
        self.invert_by_euclid(a)
    }

    /// Calls `body` with 0 to n − 1.
    #[inline(always)]
    fn for_each_index(&self, body: impl FnMut(usize)) {
        (0..self.degree()).for_each(body);
    }

    #[inline(always)]
    fn neg(&self, a: Self::El) -> Self::El {
        self.sub(Self::El::zeroed(), a)
    }

    #[inline(always)]
    fn mul(&self, a: Self::El, b: Self::El) -> Self::El {
        self.reduce(self.mul_wide(a, b))
    }

    /// `sum` + a·b.
    #[inline(always)]
    fn mul_add(&self, sum: Self::Wide, a: Self::El, b: Self::El) -> Self::Wide {
        self.add_wide(sum, self.mul_wide(a, b))
    }

    /// The residue of `plus` − a·b.
    #[inline(always)]
    fn mul_sub(&self, plus: Self::Wide, a: Self::El, b: Self::El) -> Self::El {
        self.reduce(self.mul_add(plus, self.neg(a), b))
    }
}
