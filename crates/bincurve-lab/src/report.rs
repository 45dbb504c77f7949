//! The results of single runs.

use std::fmt;

use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::counts::Counts;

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

/// One point operation of a trace. It serialises as one flat map: `op`, then each coordinate.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// The operation, such as `double`.
    pub op: &'static str,
    /// The named coordinates of its result, as the method holds them. None at infinity.
    pub coordinates: Vec<(&'static str, Element)>,
}

impl Serialize for Step {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(1 + self.coordinates.len()))?;
        map.serialize_entry("op", self.op)?;
        for (name, value) in &self.coordinates {
            map.serialize_entry(name, value)?;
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
        self.coordinates
            .iter()
            .try_for_each(|(name, value)| write!(f, " {name}={value}"))
    }
}

/// The result and the cost of one point multiplication.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct MulReport {
    /// The curve's name.
    pub curve: String,
    /// The method's name.
    pub method: &'static str,
    /// The parameter that was used, if the method has one.
    pub window: Option<u32>,
    /// Where the scalar was divided between two cores, if it was.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub split: Option<usize>,
    /// The field methods that it ran on, if the request chose any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arithmetic: Option<String>,
    /// The affine x of the result, or `None` at infinity.
    pub x: Option<Element>,
    /// The affine y of the result, or `None` at infinity.
    pub y: Option<Element>,
    /// The sum of `precompute` and `main`.
    pub counts: Counts,
    /// The cost of the tables of multiples.
    pub precompute: Counts,
    /// The cost of the rest, down to affine coordinates.
    pub main: Counts,
    /// What the hint bits cost the point's owner, if the method worked them out. Not in `counts`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hints: Option<Counts>,
    /// Each point operation in turn, if the request asked for them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trace: Option<Vec<Step>>,
}

impl fmt::Display for MulReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, step) in self.trace.iter().flatten().enumerate() {
            writeln!(f, "{index} {step}")?;
        }
        match (&self.x, &self.y) {
            (Some(x), Some(y)) => writeln!(f, "x           {x}\ny           {y}")?,
            _ => writeln!(f, "point       infinity")?,
        }
        if let Some(split) = self.split {
            writeln!(f, "split       {split}")?;
        }
        if let Some(arithmetic) = &self.arithmetic {
            writeln!(f, "arithmetic  {arithmetic}")?;
        }
        writeln!(f, "counts      {}", self.counts)?;
        writeln!(f, "precompute  {}", self.precompute)?;
        write!(f, "main        {}", self.main)?;
        self.hints
            .iter()
            .try_for_each(|hints| write!(f, "\nhints       {hints}"))
    }
}

/// The result and the cost of one field operation. It prints as the result alone.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct FieldReport {
    /// The field's name.
    pub field: String,
    /// The method's name.
    pub method: &'static str,
    /// The parameter that was used, if the method has one.
    pub window: Option<u32>,
    /// The result.
    pub result: Element,
    /// The operations that the method is made of.
    pub counts: Counts,
}

impl fmt::Display for FieldReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.result.fmt(f)
    }
}
