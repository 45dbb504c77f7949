//! What describes a method to the commands, the documentation and the tests.

use std::fmt;

use serde::Serialize;

use crate::base::error::{Error, Result};

/// What a method computes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Kind {
    /// A point multiplication, kP.
    Mul,
    /// A sum of two, kP + lQ.
    DoubleMul,
    /// One field operation.
    Field,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Mul => "mul",
            Self::DoubleMul => "double-mul",
            Self::Field => "field",
        })
    }
}

/// The number that tunes a method. Requests call it the window, which it most often is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Parameter {
    /// What the number stands for.
    pub meaning: &'static str,
    /// The least value.
    pub min: u32,
    /// The greatest value.
    pub max: u32,
    /// The value when none is given.
    pub default: u32,
    /// Whether only powers of two are allowed.
    pub powers_of_two: bool,
}

impl Parameter {
    /// The values that are allowed.
    pub fn values(&self) -> impl Iterator<Item = u32> + use<> {
        let any = !self.powers_of_two;
        (self.min..=self.max).filter(move |value| any || value.is_power_of_two())
    }
}

/// Prints as `window width, 2 to 8`.
impl fmt::Display for Parameter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let restriction = if self.powers_of_two {
            "a power of two from "
        } else {
            ""
        };
        write!(
            f,
            "{}, {restriction}{} to {}",
            self.meaning, self.min, self.max
        )
    }
}

/// One published method.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Method {
    /// The name that selects it. No two methods share one.
    pub name: &'static str,
    /// What it computes.
    pub kind: Kind,
    /// The paper, and the place in it.
    pub source: &'static str,
    /// How it works, in a line.
    pub summary: &'static str,
    /// The curves or fields that it suits.
    pub suits: &'static str,
    /// How many elements a field method takes, or how many scalars a point method takes.
    pub operands: u8,
    /// Its tuning parameter, if it has one.
    pub window: Option<Parameter>,
}

impl Method {
    /// A method with no parameter. A field method takes one operand unless [`binary`](Self::binary).
    pub(crate) const fn new(
        name: &'static str,
        kind: Kind,
        source: &'static str,
        summary: &'static str,
        suits: &'static str,
    ) -> Self {
        let operands = if matches!(kind, Kind::DoubleMul) {
            2
        } else {
            1
        };
        Self {
            name,
            kind,
            source,
            summary,
            suits,
            operands,
            window: None,
        }
    }

    /// The same field method, with two operands.
    pub(crate) const fn binary(self) -> Self {
        Self {
            operands: 2,
            ..self
        }
    }

    pub(crate) const fn tuned(
        self,
        meaning: &'static str,
        min: u32,
        max: u32,
        default: u32,
    ) -> Self {
        Self {
            window: Some(Parameter {
                meaning,
                min,
                max,
                default,
                powers_of_two: false,
            }),
            ..self
        }
    }

    pub(crate) const fn in_powers_of_two(mut self) -> Self {
        if let Some(parameter) = &mut self.window {
            parameter.powers_of_two = true;
        }
        self
    }

    /// It is 0 for a method without a window.
    pub(crate) fn default_window(&self) -> u32 {
        self.window.map_or(0, |parameter| parameter.default)
    }

    /// Checks a requested window, or supplies the default.
    pub(crate) fn window_or_default(&self, asked: Option<u32>) -> Result<u32> {
        let name = self.name;
        match (self.window, asked) {
            (_, None) => Ok(self.default_window()),
            (None, Some(_)) => Err(Error::invalid("window", format!("`{name}` has none"))),
            (Some(parameter), Some(w)) if parameter.values().any(|value| value == w) => Ok(w),
            (Some(parameter), Some(w)) => Err(Error::invalid(
                format!("window {w}"),
                format!("for `{name}` it is the {parameter}"),
            )),
        }
    }
}
