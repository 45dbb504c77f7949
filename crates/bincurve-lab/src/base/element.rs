//! Field elements and the steps of a trace, as text.

use std::fmt;

use serde::ser::{Serialize, SerializeMap, Serializer};

/// A field element, as text.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Element {
    /// Big-endian hex, as wide as the field.
    Hex(String),
    /// The decimal coefficients of an element of GF(pⁿ), lowest degree first.
    Coefficients(Vec<String>),
}

impl fmt::Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Hex(hex) => f.write_str(hex),
            Self::Coefficients(list) => f.write_str(&list.join(",")),
        }
    }
}

/// One point operation of a trace. It serialises as one flat map: `op`, each coordinate,
/// `multiple` and perhaps `multiple2`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// The operation, such as `double`.
    pub op: &'static str,
    /// The named coordinates of its result, as the method holds them. None at infinity.
    pub coordinates: Vec<(&'static str, Element)>,
    /// Which multiple of P the result is, in decimal and below the order, and for kP + lQ which of Q.
    /// It is empty if that could not be told. A result without a y may also be the negative.
    pub multiples: Vec<String>,
}

impl Step {
    pub(crate) fn new(op: &'static str, coordinates: Vec<(&'static str, Element)>) -> Self {
        Self {
            op,
            coordinates,
            multiples: vec![],
        }
    }
}

impl Serialize for Step {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("op", self.op)?;
        for (name, value) in &self.coordinates {
            map.serialize_entry(name, value)?;
        }
        for (key, multiple) in ["multiple", "multiple2"].iter().zip(&self.multiples) {
            map.serialize_entry(key, multiple)?;
        }
        map.end()
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.op)?;
        if self.coordinates.is_empty() {
            return f.write_str(" infinity");
        }
        for (name, value) in &self.coordinates {
            write!(f, " {name}={value}")?;
        }
        let terms = self
            .multiples
            .iter()
            .zip(["P", "Q"])
            .filter(|(k, _)| *k != "0");
        let terms: Vec<_> = terms.map(|(k, point)| format!("{k}{point}")).collect();
        if terms.is_empty() {
            return Ok(());
        }
        write!(f, " is {}", terms.join(" + "))
    }
}
