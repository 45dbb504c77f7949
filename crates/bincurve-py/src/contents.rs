//! Arguments that hold a file's contents, which people mix up with its name.

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::convert::{Data, Text};
use crate::error::{Raised, Result};

const HINT: &str = "this takes a file's contents, not its name: use Path(name).read_bytes()";

/// A file's contents: bytes-like, or a `str` if the file is text.
pub struct Contents<'a>(Data<'a>);

impl<'a, 'py> FromPyObject<'a, 'py> for Contents<'a> {
    type Error = PyErr;

    fn extract(object: Borrowed<'a, 'py, PyAny>) -> PyResult<Self> {
        let data = match object.extract() {
            Ok(Text(data)) => data,
            Err(_) if object.hasattr("__fspath__")? => return Err(PyTypeError::new_err(HINT)),
            Err(error) => return Err(error),
        };
        // The library takes what is not text for binary, so a name in another alphabet could pass
        // for a raw private key of its length.
        if object.is_instance_of::<PyString>() && !is_ascii_text(&data) && !has_armour(&data) {
            let message = format!("the text is not PEM, hex or base64; {HINT}");
            return Err(Raised::unusable(message).into());
        }
        Ok(Self(data))
    }
}

impl Contents<'_> {
    /// Parses the contents. If that fails on what may be a file's name, the error says so.
    pub fn parse<T>(&self, parse: impl FnOnce(&[u8]) -> bincurve::Result<T>) -> Result<T> {
        parse(&self.0).map_err(|error| blame(error, &self.0))
    }
}

/// The exception for contents that cannot be parsed.
pub fn blame(error: bincurve::Error, data: &[u8]) -> Raised {
    use bincurve::Error::{CurveRequired, Malformed};
    match error {
        Malformed { .. } | CurveRequired if may_be_name(data) => {
            Raised::hinted(error, &format!("; {HINT}"))
        }
        error => error.into(),
    }
}

/// Whether all is printable or white space, after any byte-order mark. It may be a key, so there
/// is no branch on a character.
fn is_ascii_text(data: &[u8]) -> bool {
    let text = data.strip_prefix("\u{feff}".as_bytes()).unwrap_or(data);
    let is_text = |byte: &u8| (byte.wrapping_sub(b' ') < 95) | (byte.wrapping_sub(b'\t') < 5);
    text.iter().fold(true, |all, byte| all & is_text(byte))
}

fn has_armour(data: &[u8]) -> bool {
    data.windows(5).any(|part| part == b"-----")
}

/// One short line of text that is not PEM.
pub fn may_be_name(data: &[u8]) -> bool {
    let is_line = |text: &str| !text.contains(char::is_control);
    (1..=1024).contains(&data.len()) && str::from_utf8(data).is_ok_and(is_line) && !has_armour(data)
}
