//! The exceptions.

use bincurve::document::Failure;
use bincurve::pki::Code;
use pyo3::create_exception;
use pyo3::exceptions::{PyException, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

create_exception!(
    bincurve,
    InvalidSignature,
    PyException,
    "A signature or a confirmation tag is wrong. This is not an `Error`."
);
create_exception!(
    bincurve,
    Error,
    PyValueError,
    "An input cannot be used. `code` names the cause, and is stable; the message is not. \
     `position` is the offset of the fault in a malformed file, where that is known."
);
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
create_exception!(
    bincurve,
    RefusedError,
    Error,
    "The inputs are sound, and the job was not done with them. `findings` says why."
);

/// An exception that `?` can make of the libraries' errors.
pub struct Raised(PyErr);

pub type Result<T> = std::result::Result<T, Raised>;

impl Raised {
    /// For an argument that cannot be used. Its code is the class's own.
    pub fn unusable(message: impl Into<String>) -> Self {
        Self(Error::new_err(message.into()))
    }

    pub fn invalid_signature(message: String) -> Self {
        Self(InvalidSignature::new_err(message))
    }

    /// The library's error, with the way out after its message.
    pub fn hinted(error: bincurve::Error, hint: &str) -> Self {
        use bincurve::Error::*;
        let message = format!("{error}{hint}");
        let raised = match error {
            InvalidSignature => return Self::invalid_signature(message),
            PasswordRequired | WrongPassword | KeyPasswordRequired | WrongKeyPassword => {
                PasswordError::new_err(message)
            }
            Unsupported { .. } | UnknownOid { .. } | CustomCurve => {
                UnsupportedError::new_err(message)
            }
            _ => Error::new_err(message),
        };
        Self::with(raised, |value| {
            value.setattr("code", error.code())?;
            (error.position()).map_or(Ok(()), |position| value.setattr("position", position))
        })
    }

    fn with(raised: PyErr, adjust: impl FnOnce(&Bound<'_, PyAny>) -> PyResult<()>) -> Self {
        Self(Python::attach(|py| adjust(raised.value(py)).err()).unwrap_or(raised))
    }

    /// Says which item of a batch is at fault.
    pub fn at_item(self, py: Python<'_>, index: usize) -> Self {
        let message = format!("item {index}: {}", self.0.value(py));
        Self::with(self.0, |value| value.setattr("args", (message,)))
    }
}

impl From<bincurve::Error> for Raised {
    fn from(error: bincurve::Error) -> Self {
        let hint = match error {
            bincurve::Error::EntryRequired => " (see KeyStore.select, or entry)",
            bincurve::Error::CustomCurve => " (see allow_custom_curve)",
            _ => "",
        };
        Self::hinted(error, hint)
    }
}

impl From<Failure> for Raised {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Input(error) => error.into(),
            Failure::Io(error) => error.into(),
            Failure::Refused(refusal) => {
                let raised = match refusal.findings()[0].code() {
                    Code::SignatureInvalid | Code::OtherDocument => {
                        InvalidSignature::new_err(refusal.to_string())
                    }
                    _ => RefusedError::new_err(refusal.to_string()),
                };
                Self::with(raised, |value| {
                    value.setattr("code", "refused")?;
                    let findings = crate::report::findings(value.py(), refusal.findings())?;
                    value.setattr("findings", findings)
                })
            }
        }
    }
}

/// An `OSError`, or a `MemoryError`.
impl From<std::io::Error> for Raised {
    fn from(error: std::io::Error) -> Self {
        Self(error.into())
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
    py.get_type::<Error>().setattr("position", py.None())?;
    for (class, code) in [
        (py.get_type::<Error>(), "invalid-option"),
        (py.get_type::<InvalidSignature>(), "invalid-signature"),
        (py.get_type::<PasswordError>(), "wrong-password"),
        (py.get_type::<RefusedError>(), "refused"),
        (py.get_type::<UnsupportedError>(), "unsupported"),
    ] {
        class.setattr("code", code)?;
        class.setattr("findings", PyTuple::empty(py))?;
        module.add(class.name()?, class)?;
    }
    Ok(())
}
