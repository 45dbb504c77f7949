//! Elements of the group.

use std::hash::{Hash, Hasher};

use bincurve::gls254::{self, Message};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use super::scalar::Factor;
use crate::convert::{Data, Recipe, hashing};
use crate::error::Result;

/// An element of GLS254, with the operators +, - and * by a Scalar, a SecretKey or an int.
///
/// The arithmetic is constant-time in elements and scalars. Python's own handling of an int is not.
/// An element prints and pickles, so for a shared secret use `SecretKey.derive`.
#[pyclass(name = "Gls254Element", module = "bincurve._native", frozen, eq, hash)]
pub struct Element {
    pub inner: gls254::Element,
    /// Whether it came from `generator`. Comparing with G would branch on a secret element.
    from_generator: bool,
}

impl From<gls254::Element> for Element {
    fn from(inner: gls254::Element) -> Self {
        Self {
            inner,
            from_generator: false,
        }
    }
}

impl PartialEq for Element {
    fn eq(&self, other: &Self) -> bool {
        self.inner == other.inner
    }
}

impl Hash for Element {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.inner.hash(state);
    }
}

#[pymethods]
impl Element {
    /// The generator. Its multiples come from a table, so they are faster than other elements'.
    #[staticmethod]
    fn generator() -> Result<Self> {
        Ok(Self {
            inner: gls254::Element::generator()?,
            from_generator: true,
        })
    }

    /// The neutral element, whose bytes are all zero.
    #[staticmethod]
    fn identity() -> Result<Self> {
        Ok(gls254::Element::identity()?.into())
    }

    /// Decodes 32 bytes. Raises `Error` unless they are an element.
    #[staticmethod]
    fn from_bytes(data: Data<'_>) -> Result<Self> {
        Ok(gls254::Element::from_bytes(&data)?.into())
    }

    /// Hashes to an element whose logarithm nobody knows. With a hash_name, data is that digest.
    ///
    /// The format has no domain tag, so begin the data with one of your protocol's own.
    #[staticmethod]
    #[pyo3(name = "hash", signature = (data, hash_name = ""))]
    fn hash_to_group(py: Python<'_>, data: Data<'_>, hash_name: &str) -> Result<Self> {
        let message = Message::new(hash_name, &data)?;
        Ok(hashing(py, &data, || gls254::Element::hash(message))?.into())
    }

    /// Whether this is the neutral element.
    #[getter]
    fn is_identity(&self) -> bool {
        self.inner.is_identity()
    }

    /// The 32 bytes.
    fn to_bytes<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        PyBytes::new(py, &self.inner.to_bytes())
    }

    fn __bytes__<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        self.to_bytes(py)
    }

    fn __add__(&self, other: &Self) -> Self {
        (self.inner + other.inner).into()
    }

    fn __sub__(&self, other: &Self) -> Self {
        (self.inner - other.inner).into()
    }

    fn __neg__(&self) -> Self {
        (-self.inner).into()
    }

    fn __mul__(&self, k: Factor) -> Result<Self> {
        Ok(match self.from_generator {
            true => gls254::Element::mul_base(&k.0)?.into(),
            false => (self.inner * &k.0).into(),
        })
    }

    fn __rmul__(&self, k: Factor) -> Result<Self> {
        self.__mul__(k)
    }

    fn __repr__(&self) -> String {
        format!("<gls254.Element {}>", super::hex(&self.inner.to_bytes()))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Recipe<'py, (Bound<'py, PyBytes>,)> {
        let decode = py.get_type::<Self>().getattr("from_bytes")?;
        Ok((decode, (self.to_bytes(py),)))
    }
}
