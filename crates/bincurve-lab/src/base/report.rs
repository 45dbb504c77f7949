//! The results of single runs.

use std::fmt;

use crate::base::counts::Counts;
use crate::base::element::{Element, Step};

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
    /// With a trace: each scalar or share as the method recoded it, lowest digit first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub digits: Option<Vec<Vec<i16>>>,
}

impl fmt::Display for MulReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, step) in self.trace.iter().flatten().enumerate() {
            writeln!(f, "{index} {step}")?;
        }
        for row in self.digits.iter().flatten() {
            let digits: Vec<_> = row.iter().rev().map(i16::to_string).collect();
            writeln!(
                f,
                "digits      {}",
                if row.is_empty() {
                    "0".into()
                } else {
                    digits.join(" ")
                }
            )?;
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
