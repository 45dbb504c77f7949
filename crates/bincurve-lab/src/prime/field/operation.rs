//! The field methods, and the fields that each of them suits.

use super::{Parameters, p224};
use crate::base::counts::Op;
use crate::cpu::prime::Sse2;
use crate::family::Suitability;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Extension(Extension),
    P224(P224),
}

/// The methods of Lim and Hwang.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extension {
    ReduceEach,
    Accumulate,
    KaratsubaWords,
    KaratsubaBlocks,
    Vector,
    Square,
    /// Takes the high and the low m bits of each coefficient as its two operands.
    Reduce,
    Ie,
    Ip,
    Im,
    Quadratic,
    Cubic,
    BaileyPaar,
    Matrix,
    SubfieldTable,
    SubfieldEuclid,
}

/// The methods for the prime of P-224.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum P224 {
    OperandScanning,
    ProductScanning,
    Karatsuba,
    Fragments,
    Moore,
    Float,
    Limbs,
    LimbsSquare,
}

/// What a method takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Domain {
    Any,
    Nonzero,
    NonzeroConstant,
    /// Coefficients twice as long as p.
    Unreduced,
}

impl Operation {
    /// What the method takes, and what it counts as.
    pub fn signature(self) -> (Domain, Op) {
        use Extension::*;
        match self {
            Self::Extension(Square) | Self::P224(P224::LimbsSquare) => (Domain::Any, Op::Sqr),
            Self::Extension(
                ReduceEach | Accumulate | KaratsubaWords | KaratsubaBlocks | Vector,
            )
            | Self::P224(_) => (Domain::Any, Op::Mul),
            Self::Extension(Reduce) => (Domain::Unreduced, Op::Other("element_reductions")),
            Self::Extension(SubfieldTable | SubfieldEuclid) => {
                (Domain::NonzeroConstant, Op::Invert)
            }
            Self::Extension(Ie | Ip | Im | Quadratic | Cubic | BaileyPaar | Matrix) => {
                (Domain::Nonzero, Op::Invert)
            }
        }
    }

    /// `vector` tells whether the field has a vector multiplier on this CPU.
    pub fn suits(self, field: &Parameters, vector: bool) -> Suitability {
        use Extension::*;
        let is_p224 = p224::is_field(field);
        let (holds, need) = match self {
            Self::P224(_) if !is_p224 => (false, "it is written for p = 2^224 - 2^96 + 1, n = 1"),
            Self::P224(P224::Fragments | P224::Moore) => {
                (Sse2::detect().is_some(), "it needs a CPU with SSE2")
            }
            Self::P224(_) | Self::Extension(SubfieldEuclid) => return Ok(()),
            Self::Extension(Accumulate | Square) => (
                !is_p224,
                "this field has multipliers of its own, named p224-...",
            ),
            Self::Extension(Vector) => (
                vector,
                "it needs AVX2, and one of the six built-in fields with p < 2^28",
            ),
            Self::Extension(Reduce) => (
                field.pseudo_mersenne_c().is_some(),
                "it needs p = 2^m - c, with c below 2^64 and at most half as long as p",
            ),
            Self::Extension(Quadratic) => (field.n == 2, "it needs n = 2"),
            Self::Extension(Cubic) => (field.n == 3, "it needs n = 3"),
            Self::Extension(SubfieldTable) => (field.p.bits() <= 16, "it needs p < 2^16"),
            Self::Extension(
                ReduceEach | KaratsubaWords | KaratsubaBlocks | Ie | Ip | Im | BaileyPaar | Matrix,
            ) => (field.n > 1, "it needs a proper extension, n > 1"),
        };
        if holds { Ok(()) } else { Err(need.into()) }
    }
}
