//! Chooses the code for a field: specialised for the ten of Lim and Hwang's Table 2 and a few more,
//! compiled for its n if an element fits four words, and general for any other.

use std::sync::Arc;

use num_bigint::BigUint;

use super::cubic::Cubic;
use super::extension::{Extension, Unrolled, Vector};
use super::subfield::{Multiword, Runtime, Short, Subfield, Word};
use super::{Parameters, PrimeField, p224};
use crate::cpu::prime::extension_multiplier;
use crate::prime::parameters::MAX_DEGREE;

/// The words of an element in a specialised field, and in any other that fits them.
pub const TUNED: usize = 4;
/// The words of an element in any other.
pub const GENERAL: usize = MAX_DEGREE;

pub enum AnyWidth {
    Tuned(PrimeField<TUNED>),
    General(PrimeField<GENERAL>),
}

impl AnyWidth {
    pub fn new(parameters: Parameters) -> Self {
        tuned(&parameters)
            .or_else(|| compact(&parameters))
            .map_or_else(|| Self::General(general(&parameters)), Self::Tuned)
    }
}

fn extension<S: Subfield + Send + Sync + 'static, const W: usize, const C: usize>(
    parameters: &Parameters,
    subfield: S,
    vector: Option<Vector<W>>,
) -> PrimeField<W> {
    let field = Arc::new(Extension::<S, W, C>::new(subfield, parameters, vector));
    PrimeField::new(parameters, field.clone(), field, vector.is_some())
}

fn tuned(field: &Parameters) -> Option<PrimeField<TUNED>> {
    if p224::is_field(field) {
        let (arithmetic, methods) = (p224::Arithmetic::new(), p224::Multipliers::new());
        return Some(PrimeField::new(
            field,
            Arc::new(arithmetic),
            Arc::new(methods),
            false,
        ));
    }
    let c = (BigUint::from(1u8) << field.p.bits()) - &field.p;
    let key = (
        field.p.bits(),
        c.try_into().ok()?,
        field.n,
        (&field.omega).try_into().ok()?,
    );
    macro_rules! fields {
        ($(2^$m:literal - $c:literal, $n:literal, $omega:literal: $kind:ident $types:tt;)*) => {
            match key {
                $(($m, $c, $n, $omega) => {
                    let (subfield, vector) = fields!($kind $types $m $c $n $omega);
                    Some(extension::<_, TUNED, { $n + 1 }>(field, subfield, vector))
                })*
                (57, 13, 3, 2) => {
                    let cubic = Arc::new(Cubic::new(field));
                    Some(PrimeField::new(field, cubic.clone(), cubic, false))
                }
                (_, 0u64.., _, 0u64..) => None,
            }
        };
        (vector $types:tt $m:tt $c:tt $n:tt $omega:tt) => {(
            fields!(word $types $m $c $n $omega).0,
            extension_multiplier::<{ (1 << $m) - $c }, $n, $omega>(),
        )};
        (word($el:ty, $wide:ty) $m:tt $c:tt $n:tt $omega:tt) => {
            (Word::<$el, $wide, { (1 << $m) - $c }, $n, $omega>::new(), None::<Vector<TUNED>>)
        };
        (words($el:tt, $wide:tt) $m:tt $c:tt $n:tt $omega:tt) => {
            (Multiword::<$el, $wide, $m, $c, $n, $omega>::new(), None)
        };
    }
    // p, n, ω: the sizes of a residue and of a sum of products.
    fields! {
        2^14 - 3, 13, 2: vector(u16, u64);
        2^14 - 3, 12, 2: vector(u16, u64);
        2^16 - 437, 11, 2: vector(u16, u64);
        2^16 - 165, 10, 2: vector(u16, u64);
        2^28 - 57, 7, 2: vector(u32, u64);
        2^28 - 165, 6, 2: vector(u32, u64);
        2^32 - 5, 5, 2: word(u32, u128);
        2^31 - 1, 6, 5: word(u32, u128);
        2^89 - 1, 2, 3: words(2, 3);
        2^160 - 2933, 1, 1: words(3, 5);
    }
}

/// A field whose elements fit four words, with its products compiled for its n.
#[allow(clippy::manual_range_patterns)]
fn compact(field: &Parameters) -> Option<PrimeField<TUNED>> {
    macro_rules! fields {
        ($($bits:literal, [$($n:literal)*], $capacity:literal: $subfield:ty;)*) => {
            match (field.p.bits(), field.n) {
                $((..=$bits, $($n)|*) => {
                    let mut extension = Extension::<_, TUNED, $capacity>::new(<$subfield>::new(field), field, None);
                    $(if field.n == $n {
                        extension.unrolled = Some(Unrolled::for_degree::<$n, { $n + 1 }>());
                    })*
                    let extension = Arc::new(extension);
                    Some(PrimeField::new(field, extension.clone(), extension, false))
                })*
                _ => None,
            }
        };
    }
    // The most bits of p, each n, a capacity above it, and the subfield.
    fields! {
        16, [9 10 11 12 13], 14: Short<u16, u64>;
        32, [4 5 6 7 8], 9: Short<u32, u128>;
        64, [1 2 3 4], 5: Runtime<1, 3>;
        128, [1 2], 3: Runtime<2, 5>;
        192, [1], 2: Runtime<3, 7>;
        256, [1], 2: Runtime<4, 9>;
    }
}

/// The longer p is, the smaller the limit on p^n keeps n.
pub fn general(field: &Parameters) -> PrimeField<GENERAL> {
    match field.p.bits() {
        ..=64 => {
            extension::<_, GENERAL, { MAX_DEGREE + 1 }>(field, Runtime::<1, 3>::new(field), None)
        }
        65..=128 => extension::<_, GENERAL, 9>(field, Runtime::<2, 5>::new(field), None),
        129..=256 => extension::<_, GENERAL, 5>(field, Runtime::<4, 9>::new(field), None),
        _ => extension::<_, GENERAL, 3>(field, Runtime::<9, 19>::new(field), None),
    }
}
