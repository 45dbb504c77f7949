//! The exceptions.

use pyo3::create_exception;
use pyo3::exceptions::{PyException, PyValueError};
use pyo3::prelude::*;

create_exception!(
    bincurve,
    InvalidSignature,
    PyException,
    "A signature or a confirmation tag is wrong. This is not an `Error`."
);
create_exception!(bincurve, Error, PyValueError, "An input cannot be used.");
create_exception!(
    bincurve,
    PasswordError,
    Error,
    "A key is encrypted, and the password is missing or wrong."
);
create_exception!(
    bincurve,
    UnsupportedError,
    Error,
    "An input is of a kind that bincurve does not handle, such as an RSA key."
);

/// An exception that `?` can make of the libraries' errors.
pub struct Raised(PyErr);

pub type Result<T> = std::result::Result<T, Raised>;

impl Raised {
    pub fn unusable(message: impl Into<String>) -> Self {
        Self(Error::new_err(message.into()))
    }

    pub fn invalid_signature(message: String) -> Self {
        Self(InvalidSignature::new_err(message))
    }

    /// Says which item of a batch is at fault.
    pub fn at_item(self, py: Python<'_>, index: usize) -> Self {
        let message = format!("item {index}: {}", self.0.value(py));
        Self(PyErr::from_type(self.0.get_type(py), message))
    }
}

impl From<bincurve::Error> for Raised {
    fn from(error: bincurve::Error) -> Self {
        use bincurve::Error::*;
        let message = error.to_string();
        Self(match error {
            InvalidSignature => return Self::invalid_signature(message),
            PasswordRequired | WrongPassword | KeyPasswordRequired | WrongKeyPassword => {
                PasswordError::new_err(message)
            }
            Unsupported { .. } | UnknownOid { .. } => UnsupportedError::new_err(message),
            EntryRequired => Error::new_err(message + " (see KeyStore.select, or entry)"),
            CustomCurve => UnsupportedError::new_err(message + " (see allow_custom_curve)"),
            _ => Error::new_err(message),
        })
    }
}

#[cfg(feature = "lab")]
impl From<bincurve_lab::Error> for Raised {
    fn from(error: bincurve_lab::Error) -> Self {
        Self::unusable(error.to_string())
    }
}

impl From<PyErr> for Raised {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl From<Raised> for PyErr {
    fn from(raised: Raised) -> Self {
        raised.0
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    let py = module.py();
    module.add("Error", py.get_type::<Error>())?;
    module.add("InvalidSignature", py.get_type::<InvalidSignature>())?;
    module.add("PasswordError", py.get_type::<PasswordError>())?;
    module.add("UnsupportedError", py.get_type::<UnsupportedError>())
}
