//! A field of any family, and single operations in it.

use std::fmt;
use std::sync::Arc;

use super::{Curve, ask, check_family};
use crate::counts::Counter;
use crate::error::{Error, Result};
use crate::family::{AnyField, Family};
use crate::registry::{Kind, Method};
use crate::report::FieldReport;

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
    /// A field by its parameters, such as the exponents `167,6,0`, or the field of any curve that
    /// [`Curve::open`] finds.
    pub fn open(description: &str) -> Result<Self> {
        match ask(|family| family.field(description)) {
            Some(found) => found.map(|(family, inner)| Self { family, inner }),
            None => Curve::open(description).map(|curve| curve.field()),
        }
    }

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
