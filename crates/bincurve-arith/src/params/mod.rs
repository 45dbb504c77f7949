//! Fields and curves as data, with every constant derived from the standard's parameters.
//!
//! The build script compiles this module too, to make the named curves; custom curves run the same
//! code at run time. It sees public values only, and is slow and variable-time.

pub mod int;
mod modulus;
pub mod tau;

use int::{ONE, Words, ZERO};
#[allow(unused_imports, reason = "the build script has no use for it")]
pub(crate) use modulus::tuned_fields;
pub use modulus::{Modulus, Tier, tuned_exponents};
use tau::Tau;

/// The width of the signed windows of a fixed-base table.
pub const WINDOW: usize = 5;
/// The width of those of the generator's table for public scalars, which is never scanned.
pub const WIDE_WINDOW: usize = 8;
/// The width of those of the generator's table for a secret scalar in each of eight lanes.
#[allow(dead_code, reason = "a build may lack batches or eight lanes")]
pub const BATCH_WINDOW: usize = 7;
/// Above this degree, a table with wider windows would fill the second-level cache.
#[allow(dead_code, reason = "a build may lack eight lanes")]
pub const LARGEST_SMALL_DEGREE: usize = 283;

/// The middle exponent of the trinomial of `field::cover`.
#[allow(dead_code, reason = "a build may lack that field")]
pub const COVER_EXPONENT: usize = 187;

/// A point (x, y) of y² + xy = x³ + ax² + b, or infinity.
///
/// `==` and `Hash` are variable-time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Affine {
    /// The abscissa, reduced.
    pub x: Words,
    /// The ordinate, reduced.
    pub y: Words,
}

/// Arithmetic modulo the odd order n of a group, on plain residues below n.
#[derive(Clone, Debug)]
pub struct Order {
    pub(crate) n: Words,
    pub(crate) bits: usize,
    /// 1/n modulo 2⁶⁴.
    pub(crate) n_inverse: u64,
    /// R² modulo n, where R is 2⁶⁴ to the number of words of n.
    pub(crate) r_squared: Words,
}

impl Order {
    pub(crate) fn derive(n: &Words) -> Self {
        let bits = int::bit_length(n);
        // Newton's iteration doubles the correct low bits, from the 3 of n itself.
        let n_inverse = (0..5).fold(n[0], |x, _| {
            x.wrapping_mul(2u64.wrapping_sub(n[0].wrapping_mul(x)))
        });
        Self {
            n: *n,
            bits,
            n_inverse,
            r_squared: int::divide(&ONE, 128 * bits.div_ceil(64), n).1,
        }
    }

    /// The windows of a fixed-base table. Unless it is `sliced`, it holds them in pairs.
    #[inline]
    pub(crate) fn base_windows(&self, width: usize, sliced: bool) -> usize {
        let count = self.bits.div_ceil(width);
        if sliced {
            count
        } else {
            count.next_multiple_of(2)
        }
    }
}

/// What multiplying by a curve coefficient takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coefficient {
    Zero,
    One,
    Other,
}

impl Coefficient {
    fn of(value: &Words) -> Self {
        match *value {
            ZERO => Self::Zero,
            ONE => Self::One,
            _ => Self::Other,
        }
    }
}

/// What the build script computes for a tuned curve. Any table may be empty.
pub struct Tables {
    /// Multiples of the generator in windows of `WINDOW` bits, laid out as `mul::base` describes.
    pub base: &'static [u8],
    /// The same in windows of `WIDE_WINDOW` bits.
    pub wide: &'static [u8],
    /// `base`, laid out as `wide::base` describes. With it come the `conjugates`, unless the curve is
    /// a Koblitz curve.
    pub sliced: &'static [u8],
    /// The same in windows of `BATCH_WINDOW` bits.
    pub batch: &'static [u8],
    /// The constants of `mul::conjugate`.
    pub conjugates: &'static [u8],
}

/// A curve y² + xy = x³ + ax² + b and its subgroup of prime order n.
#[derive(Clone)]
pub struct Group {
    pub(crate) field: Modulus,
    pub(crate) order: Order,
    pub(crate) a: Words,
    pub(crate) b: Words,
    pub(crate) generator: Affine,
    pub(crate) cofactor: u64,
    pub(crate) a_kind: Coefficient,
    pub(crate) b_kind: Coefficient,
    pub(crate) a_squared: Words,
    /// The fourth root of b.
    pub(crate) c: Words,
    pub(crate) c_squared: Words,
    /// Present on Koblitz curves.
    pub(crate) tau: Option<Tau>,
    /// Absent on the general tier.
    pub(crate) tables: Option<&'static Tables>,
    #[cfg(kept_tables)]
    pub(crate) kept: crate::kept::Home,
}

impl Group {
    pub(crate) fn derive(
        field: Modulus,
        a: &Words,
        b: &Words,
        generator: &Affine,
        order: Order,
        cofactor: u64,
    ) -> Self {
        let (a_kind, b_kind) = (Coefficient::of(a), Coefficient::of(b));
        let koblitz = a_kind != Coefficient::Other && b_kind == Coefficient::One;
        Self {
            a: *a,
            b: *b,
            generator: *generator,
            cofactor,
            a_kind,
            b_kind,
            a_squared: field.plain_mul(a, a),
            c: field.plain_sqrt(&field.plain_sqrt(b)),
            c_squared: field.plain_sqrt(b),
            tau: koblitz
                .then(|| Tau::derive(field.degree, *a == ZERO, &order.n))
                .flatten(),
            tables: None,
            #[cfg(kept_tables)]
            kept: Default::default(),
            field,
            order,
        }
    }
}
