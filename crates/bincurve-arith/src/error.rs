//! Why a field or a curve cannot be built.

use core::fmt;

/// A fault in the parameters of a field or a curve.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParamError {
    /// The degree is below 2 or above [`MAX_DEGREE`](crate::MAX_DEGREE).
    Degree,
    /// The exponents do not descend strictly to 0.
    Exponents,
    /// The polynomial has a factor.
    Reducible,
    /// The field needs a feature that this build lacks.
    NotBuilt,
    /// A coefficient or a coordinate has more bits than the field.
    OutOfRange,
    /// b is zero.
    Singular,
    /// n is even or below 3.
    Order,
    /// No curve with this a over this field has n·h points.
    PointCount,
    /// The base point does not satisfy the curve equation.
    BaseOffCurve,
    /// n times the base point is not infinity.
    BaseOrder,
}

impl fmt::Display for ParamError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Degree => "the field degree must be from 2 to 576",
            Self::Exponents => "the polynomial's exponents must descend and end in 0",
            Self::Reducible => "the field polynomial is not irreducible",
            Self::NotBuilt => "this build leaves out fields given at run time",
            Self::OutOfRange => "a coefficient or coordinate is wider than the field",
            Self::Singular => "the curve is singular (b = 0)",
            Self::Order => "the order must be odd and at least 3",
            Self::PointCount => "order times cofactor is not a possible number of points",
            Self::BaseOffCurve => "the base point is not on the curve",
            Self::BaseOrder => "the base point does not have the stated order",
        })
    }
}

impl core::error::Error for ParamError {}
