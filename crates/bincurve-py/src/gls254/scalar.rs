//! Secret scalars, and the arguments that stand for them.

use bincurve::gls254::SecretScalar;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use super::key::SecretKey;
use crate::convert::{Data, Integer, int};
use crate::error::Result;

/// An int, modulo the order.
pub fn reduce(
    Integer {
        negative,
        mut magnitude,
    }: Integer,
) -> SecretScalar {
    magnitude.reverse();
    let k = SecretScalar::reduce(&magnitude);
    if negative { -&k } else { k }
}

/// A `Scalar`, a `SecretKey` or an int.
pub struct Factor(pub SecretScalar);

impl<'py> FromPyObject<'_, 'py> for Factor {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        Ok(Self(if let Ok(scalar) = object.cast::<Scalar>() {
            scalar.get().0.clone()
        } else if let Ok(key) = object.cast::<SecretKey>() {
            key.get().0.as_scalar().clone()
        } else {
            reduce(object.extract()?)
        }))
    }
}

/// A secret integer modulo ORDER, with the operators +, - and *, all in constant time.
///
/// Scalar(value) takes an int, which it reduces, or a SecretKey. It neither prints nor pickles.
#[pyclass(name = "Gls254Scalar", module = "bincurve._native", frozen, eq)]
#[derive(PartialEq)]
pub struct Scalar(pub SecretScalar);

#[pymethods]
impl Scalar {
    #[new]
    fn new(value: Factor) -> Self {
        Self(value.0)
    }

    /// A random scalar other than 0.
    #[staticmethod]
    fn random() -> Result<Self> {
        Ok(Self(SecretScalar::random(&mut bincurve::OsRandom)?))
    }

    /// Reads 32 little-endian bytes, whose value must be below ORDER.
    #[staticmethod]
    fn from_bytes(data: Data<'_>) -> Result<Self> {
        Ok(Self(SecretScalar::from_bytes(&data)?))
    }

    /// Reduces little-endian bytes of any length, such as a digest.
    #[staticmethod]
    fn reduce(data: Data<'_>) -> Self {
        Self(SecretScalar::reduce(&data))
    }

    /// 32 bytes, little-endian.
    fn to_bytes<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        PyBytes::new(py, &self.0.to_bytes())
    }

    /// The inverse. Raises `Error` for 0.
    fn invert(&self) -> Result<Self> {
        Ok(Self(self.0.invert()?))
    }

    fn __int__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let mut bytes = bincurve::Zeroizing::new(self.0.to_bytes().to_vec());
        bytes.reverse();
        int(py, &bytes)
    }

    fn __add__(&self, other: Factor) -> Self {
        Self(&self.0 + &other.0)
    }

    fn __radd__(&self, other: Factor) -> Self {
        Self(&other.0 + &self.0)
    }

    fn __sub__(&self, other: Factor) -> Self {
        Self(&self.0 - &other.0)
    }

    fn __rsub__(&self, other: Factor) -> Self {
        Self(&other.0 - &self.0)
    }

    fn __mul__(&self, other: Factor) -> Self {
        Self(&self.0 * &other.0)
    }

    fn __rmul__(&self, other: Factor) -> Self {
        Self(&other.0 * &self.0)
    }

    fn __neg__(&self) -> Self {
        Self(-&self.0)
    }

    fn __repr__(&self) -> &'static str {
        "<gls254.Scalar>"
    }
}
