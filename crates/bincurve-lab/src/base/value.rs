//! A figure or some words, as a table shows them.

use std::fmt;

use serde::Serialize;

/// One cell. It serialises as a number, a string or null.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Value {
    /// A figure.
    Number(f64),
    /// Words, or a formula.
    Text(String),
    /// Nothing.
    Blank,
}

impl Value {
    /// The figure, if it is one.
    pub fn number(&self) -> Option<f64> {
        if let Self::Number(number) = self {
            Some(*number)
        } else {
            None
        }
    }
}

/// NaN gives a blank, for the gaps in a printed table.
impl From<f64> for Value {
    fn from(number: f64) -> Self {
        if number.is_finite() {
            Self::Number(number)
        } else {
            Self::Blank
        }
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

/// Numbers print with three significant digits, or all their whole digits.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(n) if n.fract() == 0.0 => write!(f, "{n}"),
            Self::Number(n) => {
                let decimals = (2.0 - n.abs().log10().floor()).clamp(0.0, 6.0) as usize;
                write!(f, "{n:.decimals$}")
            }
            Self::Text(text) => f.write_str(text),
            Self::Blank => f.write_str("-"),
        }
    }
}

/// Nanoseconds, in a unit that suits them.
pub(crate) fn duration(ns: f64) -> String {
    let (scale, unit) = [(1e6, "ms"), (1e3, "µs")]
        .into_iter()
        .find(|(scale, _)| ns >= *scale)
        .unwrap_or((1.0, "ns"));
    format!("{} {unit}", Value::from(ns / scale))
}
