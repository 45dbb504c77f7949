//! How point methods are run: on which field methods, and on which random inputs.

use std::fmt;

use crate::base::error::Error;
use crate::base::method::Method;

/// The field methods that point methods run on. What is left out is the fastest that the field has.
///
/// Each is a method's name, which `:W` may follow for its window, as in `mul-comb-window:2`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Arithmetic {
    /// A multiplication. Over GF(2ᵐ) it brings a squaring and a square root of its own kind.
    pub multiplier: Option<String>,
    /// An inversion, or a division, which affine operations then use for their slopes.
    pub inverter: Option<String>,
    /// A solver of x² + x = c.
    pub solver: Option<String>,
}

/// A method with a window in its range, or 0 if it has none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Choice {
    pub method: &'static Method,
    pub window: u32,
}

impl Choice {
    /// The refusal of a method that does something other than its `role` asks.
    pub fn miscast(self, role: &str, operation: &str) -> Error {
        Error::invalid(role, format!("`{}` is not {operation}", self.method.name))
    }
}

/// Prints as `NAME` or `NAME:W`.
impl fmt::Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.method.name)?;
        if self.window != self.method.default_window() {
            write!(f, ":{}", self.window)?;
        }
        Ok(())
    }
}

/// Each choice is a field method that suits the field. The family checks that it fits its role.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Setup {
    pub multiplier: Option<Choice>,
    pub inverter: Option<Choice>,
    pub solver: Option<Choice>,
    /// Where the two-core methods divide the scalar, if not at their own defaults.
    pub split: Option<usize>,
    pub seed: u64,
}
