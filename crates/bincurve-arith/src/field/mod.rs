//! Arithmetic in GF(2ᵐ).
//!
//! Formulas are written once over [`Ring`], whose values hold one element or, as [`Lanes`], several.
//!
//! The portable back end has its fields in `flat`. On the others an element fills W whole words in
//! vector registers, and is reduced only modulo F = f·z^(64W − m), which needs no shift to find the
//! overflow. Since f divides F the value is right modulo f, but not unique, until [`Field::store`].
//!
//! Intrinsics inline only into a function compiled with their CPU features. So generic code is
//! `#[inline(always)]` all the way down from a [`Ring::kernel`], and holds no other closures.

/// Repeats a block for each constant `$i` below `$count`, which is at most 9. Straight-line code
/// keeps arrays in registers, and costs the compiler less than loops that it must unroll.
macro_rules! unroll {
    ($i:ident < $count:expr => $body:expr) => {
        unroll!(@each $i, $count, $body, 0 1 2 3 4 5 6 7 8)
    };
    (@each $i:ident, $count:expr, $body:expr, $($k:literal)*) => {{
        $(#[allow(unconditional_panic, clippy::out_of_bounds_indexing, reason = "never reached")]
        if const { $k < $count } {
            #[allow(non_upper_case_globals)]
            const $i: usize = $k;
            $body;
        };)*
    }};
}

#[cfg(all(f571, feature = "tables"))]
mod cover;
mod dynamic;
pub(crate) mod flat;
mod general;
mod lanes;
mod matrix;
mod modulus;
#[cfg(eight_lanes)]
pub(crate) mod octet;
mod packed;
mod power;
mod product;
mod tuned;

pub use dynamic::Dynamic;
#[cfg(any(x86_backends, arm_backend))]
pub(crate) use dynamic::with_shape;
pub use general::{Barrett, General};
pub use lanes::{Lanes, Paired, RingJob, Twin, TwoLanes};
pub use packed::{Limbs, Packed, Shape, Token};
pub use tuned::*;

use crate::{Words, ct::Mask};

/// Arithmetic on each lane of a value. `self` is a small handle, such as a CPU token.
pub trait Ring: Copy {
    /// A value. Equal elements may differ in form.
    type El: Copy;
    /// A product before reduction.
    type Wide: Copy;
    /// Whether the back end multiplies several lanes for the price of one, and so takes the
    /// algorithms that fill them.
    const FREE_LANES: bool = false;

    /// Runs `body`, an `#[inline(always)]` closure, as a function of its own that may use the back
    /// end's instructions.
    fn kernel<T>(self, body: impl FnOnce() -> T) -> T;
    /// The reduced element `a` in every lane.
    fn load(self, a: &Words) -> Self::El;
    /// a + b.
    fn add(self, a: Self::El, b: Self::El) -> Self::El;
    /// ab, not reduced.
    fn mul_wide(self, a: Self::El, b: Self::El) -> Self::Wide;
    /// a², not reduced.
    fn sqr_wide(self, a: Self::El) -> Self::Wide;
    /// a + b, not reduced.
    fn add_wide(self, a: Self::Wide, b: Self::Wide) -> Self::Wide;
    /// Reduces a product, or a sum of products.
    fn reduce(self, a: Self::Wide) -> Self::El;
    /// One of two values, without a branch.
    fn select(self, mask: Mask, if_set: Self::El, if_clear: Self::El) -> Self::El;

    /// A [`kernel`](Self::kernel) that is called from many places. See [`Simd::apart`].
    ///
    /// [`Simd::apart`]: crate::cpu::Simd::apart
    #[inline(always)]
    fn apart<T>(self, body: impl FnOnce() -> T) -> T {
        self.kernel(body)
    }
    /// 0.
    #[inline(always)]
    fn zero(self) -> Self::El {
        self.load(&crate::words::ZERO)
    }
    /// 1.
    #[inline(always)]
    fn one(self) -> Self::El {
        self.load(&crate::words::ONE)
    }
    /// ab.
    #[inline(always)]
    fn mul(self, a: Self::El, b: Self::El) -> Self::El {
        self.reduce(self.mul_wide(a, b))
    }
    /// a².
    #[inline(always)]
    fn sqr(self, a: Self::El) -> Self::El {
        self.reduce(self.sqr_wide(a))
    }
    /// a₀b₀ + a₁b₁, with one reduction.
    #[inline(always)]
    fn dot(self, a: [Self::El; 2], b: [Self::El; 2]) -> Self::El {
        self.reduce(self.add_wide(self.mul_wide(a[0], b[0]), self.mul_wide(a[1], b[1])))
    }
    /// The product by a reduced element of one word.
    #[inline(always)]
    fn mul_word(self, a: Self::El, b: u64) -> Self::El {
        self.mul(a, self.load(&crate::params::int::small(b)))
    }
    /// ab by a call, which keeps code outside the inner loops small.
    #[inline(always)]
    fn mul_cold(self, a: Self::El, b: Self::El) -> Self::El {
        self.mul(a, b)
    }
}

/// A [`Ring`] whose values are single elements.
pub trait Field: Ring {
    /// m.
    fn degree(self) -> usize;
    /// The unique reduced form.
    fn store(self, a: Self::El) -> Words;
    /// √a.
    fn sqrt(self, a: Self::El) -> Self::El;
    /// The trace: 0 or 1.
    fn trace(self, a: Self::El) -> u64;

    /// Whether `a` is zero.
    #[inline(always)]
    fn is_zero(self, a: Self::El) -> Mask {
        crate::words::is_zero(&self.store(a))
    }
    /// Two independent products, one in each lane where there are two.
    #[inline(always)]
    fn mul2(self, a: [Self::El; 2], b: [Self::El; 2]) -> [Self::El; 2] {
        [self.mul(a[0], b[0]), self.mul(a[1], b[1])]
    }
    /// `a` squared `count` times.
    #[inline(always)]
    fn sqr_n(self, a: Self::El, count: usize) -> Self::El {
        power::repeated_squaring(self, a, count)
    }
    /// 1/a, or 0 for 0.
    #[inline(always)]
    fn invert(self, a: Self::El) -> Self::El {
        power::itoh_tsujii(self, a)
    }
    /// For odd m, the z with z² + z = a + Tr(a) that is the sum of the a^(4ⁱ).
    #[inline(always)]
    fn half_trace(self, a: Self::El) -> Self::El {
        power::half_trace(self, a)
    }
}
