//! Binary fields and their elements.

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyTypeError, PyZeroDivisionError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyTuple};

use crate::convert::{Data, Integer, Recipe, int};
use crate::error::Result;

/// GF(2^m) in a polynomial basis. Call it with an int or with big-endian bytes for an element.
///
/// `exponents` are those of an irreducible polynomial, from m down to 0, such as (233, 74, 0).
#[pyclass(module = "bincurve", frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub struct Field(pub bincurve::Field);

#[pymethods]
impl Field {
    #[new]
    fn new(exponents: Vec<usize>) -> Result<Self> {
        Ok(Self(bincurve::Field::new(&exponents)?))
    }

    /// m.
    #[getter]
    fn degree(&self) -> usize {
        self.0.degree()
    }

    /// The exponents of the reduction polynomial, from m down to 0.
    #[getter]
    pub fn exponents<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.0.exponents().collect::<Vec<_>>())
    }

    fn __call__(&self, value: &Bound<'_, PyAny>) -> Result<FieldElement> {
        // NumPy's integers are buffers too, so the integer reading comes first.
        let element = match value.extract::<Integer>() {
            Ok(value) => self.0.element(value.unsigned("a field element")?),
            Err(_) => self.0.element(&value.extract::<Data>()?),
        };
        Ok(FieldElement(element?))
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        Ok(format!("Field({})", self.exponents(py)?))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Recipe<'py, (Bound<'py, PyTuple>,)> {
        Ok((py.get_type::<Self>().into_any(), (self.exponents(py)?,)))
    }
}

/// An element of a binary field, with the operators +, -, *, / and **.
///
/// Bit i of int(element) is its coefficient of z^i.
#[pyclass(module = "bincurve", frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub struct FieldElement(bincurve::FieldElement);

fn quotient(result: bincurve::Result<bincurve::FieldElement>) -> Result<FieldElement> {
    match result {
        Err(error @ bincurve::Error::DivisionByZero) => {
            Err(PyZeroDivisionError::new_err(error.to_string()).into())
        }
        result => Ok(FieldElement(result?)),
    }
}

#[pymethods]
impl FieldElement {
    /// The element's field.
    #[getter]
    fn field(&self) -> Field {
        Field(self.0.field().clone())
    }

    /// The square.
    fn square(&self) -> Self {
        Self(self.0.square())
    }

    /// The square root. Every element has exactly one.
    fn sqrt(&self) -> Self {
        Self(self.0.sqrt())
    }

    /// The inverse. Raises ZeroDivisionError on zero.
    fn invert(&self) -> Result<Self> {
        quotient(self.0.invert())
    }

    /// The trace to GF(2): 0 or 1.
    fn trace(&self) -> u8 {
        self.0.trace()
    }

    /// A z with z^2 + z equal to this element, or None if the trace is 1.
    fn solve_quadratic(&self) -> Option<Self> {
        self.0.solve_quadratic().map(Self)
    }

    fn __add__(&self, other: &Self) -> Result<Self> {
        Ok(Self(self.0.add(&other.0)?))
    }

    fn __sub__(&self, other: &Self) -> Result<Self> {
        self.__add__(other)
    }

    fn __neg__(&self) -> Self {
        Self(self.0.clone())
    }

    fn __mul__(&self, other: &Self) -> Result<Self> {
        Ok(Self(self.0.mul(&other.0)?))
    }

    fn __truediv__(&self, other: &Self) -> Result<Self> {
        quotient(self.0.div(&other.0))
    }

    fn __pow__(&self, exponent: Integer, modulus: Option<&Bound<'_, PyAny>>) -> Result<Self> {
        if modulus.is_some() {
            return Err(PyTypeError::new_err("a field element's power takes no modulus").into());
        }
        let power = Self(self.0.pow(&exponent.magnitude));
        if exponent.negative {
            power.invert()
        } else {
            Ok(power)
        }
    }

    fn __bool__(&self) -> bool {
        !self.0.is_zero()
    }

    fn __int__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        int(py, &self.0.to_bytes())
    }

    fn __bytes__<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        PyBytes::new(py, &self.0.to_bytes())
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        let field = self.field().__repr__(py)?;
        Ok(format!("{field}(0x{:x})", self.0.to_bytes()))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Recipe<'py, (Bound<'py, PyBytes>,)> {
        Ok((self.field().into_bound_py_any(py)?, (self.__bytes__(py),)))
    }
}
