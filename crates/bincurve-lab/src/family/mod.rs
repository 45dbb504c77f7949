//! What a family of curves gives the lab: its methods, curves and fields.
//!
//! The facade checks whatever is the same for all families before it calls one: that the method
//! is the family's own, of the right kind and suited, the window, and the number of operands.

mod calculator;
mod definition;
mod setup;

pub use calculator::Operator;
pub(crate) use calculator::{Calculator, Instruction, Law, Point, Register, ZERO};
pub use definition::Definition;
pub(crate) use definition::Wanted;
pub use setup::Arithmetic;
pub(crate) use setup::{Choice, Setup};

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};

use crate::base::clock::{Stopwatch, Workload};
use crate::base::counts::{Counter, Runs};
use crate::base::element::Element;
use crate::base::error::{Error, Result};
use crate::base::hints::Hints;
use crate::base::method::Method;

/// `Err` says what the method needs and the subject lacks, in words that follow a colon.
pub(crate) type Suitability = std::result::Result<(), String>;

pub(crate) type Operands<'a> = Box<dyn Iterator<Item = Vec<(String, String)>> + 'a>;

/// Each edge case alone, or each pair of them.
pub(crate) fn edge_rows<T: Clone>(edges: &[T], operands: usize) -> Vec<Vec<T>> {
    let pairs = |a: &T| {
        edges
            .iter()
            .map(|b| vec![a.clone(), b.clone()])
            .collect::<Vec<_>>()
    };
    match operands {
        1 => edges.iter().map(|a| vec![a.clone()]).collect(),
        _ => edges.iter().flat_map(pairs).collect(),
    }
}

/// A look-up is `None` when the input is not meant for this family.
pub(crate) trait Family: Sync {
    /// The kind of field, as in "it is a method for {}".
    fn name(&self) -> &'static str;
    fn methods(&self) -> Vec<&'static Method>;
    /// The name of one of its curves that is close to an unknown one.
    fn similar_curve(&self, name: &str) -> Option<String>;
    fn curve(&self, name: &str) -> Option<Result<Arc<dyn AnyCurve>>>;
    /// A curve that a JSON object defines.
    fn curve_from_json(&self, json: &serde_json::Value) -> Option<Result<Arc<dyn AnyCurve>>>;
    /// A field given by its parameters. The facade tries curve names and files itself.
    fn field(&self, parameters: &str) -> Option<Result<Arc<dyn AnyField>>>;
}

/// One product of a sum kP + lQ.
pub(crate) struct Term<'a> {
    /// Below the order.
    pub scalar: BigUint,
    /// The point as the user wrote it. `None` is the generator.
    pub point: Option<&'a str>,
}

/// A checked request for a point multiplication.
pub(crate) struct Job<'a> {
    pub method: &'static Method,
    /// In the method's range, or 0 if it has no parameter.
    pub window: u32,
    /// As many as the method has operands.
    pub terms: Vec<Term<'a>>,
    /// The hints of the first point, already checked, if the user gave them.
    pub hints: Option<&'a Hints>,
}

/// What a method needs besides time.
#[derive(Default)]
pub(crate) struct Footprint {
    /// Field elements, beyond the inputs and one accumulator.
    pub storage: usize,
    /// What is worked out in advance, and so is neither counted nor timed in a comparison.
    pub untimed: Option<&'static str>,
}

pub(crate) trait AnyCurve: Send + Sync {
    fn name(&self) -> &str;
    /// The order of the generator.
    fn order(&self) -> BigUint;
    fn field(&self) -> Arc<dyn AnyField>;
    /// Its group law, on its field's [`Calculator`].
    fn law(&self) -> Law<'_>;
    /// A point that is written as in a [`Term`].
    fn read_point(&self, what: &str, text: Option<&str>) -> Result<Point>;
    /// The trace of the map (x^p, y^p), if that is a map of the curve.
    fn frobenius_trace(&self) -> Option<BigInt>;
    /// The x that belongs to an abscissa of its Montgomery form, if it has one.
    fn abscissa_of_ladder(&self, _u: &Register) -> Option<Register> {
        None
    }
    /// The same curve on other field methods, or with other random inputs.
    fn varied(&self, setup: &Setup) -> Result<Arc<dyn AnyCurve>>;
    /// Whether one of this family's point methods suits the curve.
    fn suits(&self, method: &Method) -> Suitability;
    /// The same for a given window, where that can matter.
    fn suits_window(&self, method: &Method, _window: u32) -> Suitability {
        self.suits(method)
    }
    /// Doche's hint bits for a point, written as in a [`Term`]: all, or those of one method.
    fn hints(&self, _point: Option<&str>, _method: Option<Choice>) -> Result<Hints> {
        let reason = format!(
            "hints serve only binary curves, and {} is not one",
            self.name()
        );
        Err(Error::invalid("curve", reason))
    }
    /// Where a method divides the scalar between two cores, if it does.
    fn split(&self, _method: &Method) -> Option<usize> {
        None
    }
    /// The code that the workloads run on, if there is a choice.
    fn arithmetic(&self) -> Option<String>;
    fn footprint(&self, method: &'static Method, window: u32) -> Result<Footprint>;
    /// Runs the job over the counting field. Returns x and y, or `None` at infinity.
    fn mul(&self, job: &Job<'_>, counter: &Counter) -> Result<Option<[Element; 2]>>;
    /// The method on the real back end, over inputs that change from call to call.
    fn workload(&self, method: &'static Method, window: u32) -> Result<Workload<'_>>;
    /// The constant-time kP of the library proper, if that has such curves, and its back end.
    fn library(&self) -> Option<(&'static str, Workload<'_>)> {
        None
    }
    fn runs(&self, method: &'static Method, window: u32) -> Result<Runs<'_>>;
}

pub(crate) trait AnyField: Send + Sync {
    fn name(&self) -> &str;
    /// Whether one of this family's field methods suits the field.
    fn suits(&self, method: &Method) -> Suitability;
    /// The same for a given window, where that can matter.
    fn suits_window(&self, method: &Method, _window: u32) -> Suitability {
        self.suits(method)
    }
    /// The code behind the methods that are built from others, if there is a choice.
    fn arithmetic(&self) -> Option<String> {
        None
    }
    fn exponents(&self) -> Vec<usize> {
        vec![]
    }
    /// Its arithmetic, if it has more than inversions.
    fn calculator(&self) -> Option<&dyn Calculator> {
        None
    }
    /// Counts the points of a curve over it, or searches for one.
    fn define(&self, _wanted: Wanted<'_>, _stopwatch: &mut Stopwatch<'_>) -> Result<Definition> {
        let reason = format!(
            "points are counted only over GF(2^m), and this is {}",
            self.name()
        );
        Err(Error::invalid("field", reason))
    }
    /// An element in hex, as wide as any.
    fn hex(&self, element: &Element) -> String;
    /// Operands for a method's test vectors, without end: edge cases, then seeded random ones. Each
    /// comes as [`run`](Self::run) reads it, and in hex of one width.
    fn operands(&self, method: &'static Method, seed: u64) -> Result<Operands<'_>>;
    /// Runs a method on as many operands as it takes, each as the user wrote it.
    fn run(
        &self,
        method: &'static Method,
        window: u32,
        operands: &[&str],
        counter: &Counter,
    ) -> Result<Element>;
    /// The method, over inputs that change from call to call.
    fn workload(&self, method: &'static Method, window: u32, seed: u64) -> Result<Workload<'_>>;
    fn runs(&self, method: &'static Method, window: u32, seed: u64) -> Result<Runs<'_>>;
}
