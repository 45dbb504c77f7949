//! A field of any family, and single operations in it.

use std::fmt;
use std::sync::Arc;

use super::registry::check_family;
use crate::base::clock::Stopwatch;
use crate::base::counts::Counter;
use crate::base::element::Element;
use crate::base::error::{Error, Result};
use crate::base::method::{Kind, Method};
use crate::base::report::FieldReport;
use crate::family::{
    AnyField, Arithmetic, Calculator, Choice, Definition, Family, Operator, Setup, Wanted,
};

/// A request for one field operation.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FieldRequest {
    /// The method's name.
    pub method: String,
    /// The first operand, written as an [`Element`](crate::Element) prints.
    pub a: String,
    /// The second operand, if the method takes two.
    pub b: Option<String>,
    /// The method's parameter, if not its default.
    pub window: Option<u32>,
}

impl FieldRequest {
    /// A request with one operand.
    pub fn new(method: impl Into<String>, a: impl Into<String>) -> Self {
        Self {
            method: method.into(),
            a: a.into(),
            ..Self::default()
        }
    }
}

/// A finite field that the lab can work in.
#[derive(Clone)]
pub struct Field {
    pub(super) family: &'static dyn Family,
    pub(crate) inner: Arc<dyn AnyField>,
}

impl fmt::Debug for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Field({})", self.name())
    }
}

impl Field {
    /// The field's name.
    pub fn name(&self) -> &str {
        self.inner.name()
    }

    /// The field methods that suit the field.
    pub fn methods(&self) -> Vec<&'static Method> {
        self.family
            .methods()
            .into_iter()
            .filter(|method| self.check(method).is_ok())
            .collect()
    }

    /// Says why a method does not suit the field with its default window, if it does not.
    pub fn check(&self, method: &Method) -> Result<()> {
        self.check_window(method, method.default_window())
    }

    pub(crate) fn check_window(&self, method: &Method, window: u32) -> Result<()> {
        if method.kind != Kind::Field {
            let reason = format!(
                "`{}` is a point multiplication, not a field operation",
                method.name
            );
            return Err(Error::invalid("method", reason));
        }
        check_family(self.family, method, self.name())?;
        self.inner
            .suits_window(method, window)
            .map_err(|why| Error::unsuited(method.name, self.name(), why))
    }

    /// The field's characteristic p, in decimal, and its degree over GF(p).
    pub fn dimensions(&self) -> Result<(String, usize)> {
        let f = self.calculator()?;
        Ok((f.characteristic().to_string(), f.degree()))
    }

    /// The exponents of the reduction polynomial of GF(2ᵐ), descending. Any other field has none.
    pub fn exponents(&self) -> Vec<usize> {
        self.inner.exponents()
    }

    pub(crate) fn calculator(&self) -> Result<&dyn Calculator> {
        let reason = "modulo a polynomial that is no binomial the lab has only inversions";
        self.inner
            .calculator()
            .ok_or_else(|| Error::invalid("field", reason))
    }

    /// One operation by the field's own arithmetic, on elements written as they print. A unary one
    /// ignores `b`. The result is `None` if there is no such inverse or root.
    pub fn evaluate(&self, operator: Operator, a: &str, b: &str) -> Result<Option<Element>> {
        let f = self.calculator()?;
        f.offers(operator)
            .map_err(|why| Error::invalid("operation", why))?;
        let result = f.apply(
            operator,
            &f.read("operand", a)?,
            &f.read("second operand", b)?,
        );
        Ok(result.map(|result| f.write(&result)))
    }

    /// Counts the points of y² + xy = x³ + ax² + b over GF(2ᵐ), and finds a generator of its large
    /// subgroup. a and b are in hex.
    pub fn curve(&self, a: &str, b: &str) -> Result<Definition> {
        self.inner
            .define(Wanted::Given([a, b]), &mut Stopwatch::default())
    }

    /// Searches for such a curve whose number of points is `cofactor` times a prime. The same seed
    /// gives the same curve. The stopwatch times nothing, but can stop the work.
    pub fn find_curve(
        &self,
        cofactor: u64,
        seed: u64,
        stopwatch: &mut Stopwatch<'_>,
    ) -> Result<Definition> {
        self.inner
            .define(Wanted::Search { cofactor, seed }, stopwatch)
    }

    /// Runs one field operation, and counts its parts.
    pub fn run(&self, request: &FieldRequest) -> Result<FieldReport> {
        let method = Method::named(&request.method)?;
        let window = method.window_or_default(request.window)?;
        self.check_window(method, window)?;
        let operands: Vec<&str> = [&request.a]
            .into_iter()
            .chain(&request.b)
            .map(String::as_str)
            .collect();
        if operands.len() != usize::from(method.operands) {
            let reason = format!(
                "`{}` takes {}, not {}",
                method.name,
                method.operands,
                operands.len()
            );
            return Err(Error::invalid("operands", reason));
        }
        let counter = Counter::default();
        let result = self.inner.run(method, window, &operands, &counter)?;
        Ok(FieldReport {
            field: self.name().into(),
            method: method.name,
            window: method.window.map(|_| window),
            result,
            counts: counter.take().online(),
        })
    }
}

impl Setup {
    pub fn new(field: &Field, arithmetic: &Arithmetic, split: Option<usize>) -> Result<Self> {
        let choose = |text: &Option<String>| {
            let choice = text.as_deref().map(Choice::parse).transpose()?;
            choice
                .map(|choice| field.check_window(choice.method, choice.window))
                .transpose()?;
            Ok(choice)
        };
        Ok(Self {
            multiplier: choose(&arithmetic.multiplier)?,
            inverter: choose(&arithmetic.inverter)?,
            solver: choose(&arithmetic.solver)?,
            split,
            seed: 0,
        })
    }
}
