//! Encrypting and decrypting documents. `_documents.py` has the public functions.

use bincurve::OsRandom;
use bincurve::document::{Decrypt, Encrypt};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arguments::{Keys, all_certificates, leaves, parsed, wrapper};
use crate::call::Call;
use crate::convert::{Items, time};
use crate::error::Result;
use crate::report::{Outcome, findings};
use crate::streams::{Document, Message, Output};

/// Makes an envelope.
#[pyfunction]
fn encrypt<'py>(
    py: Python<'py>,
    content: Document,
    recipients: Items<'py>,
    cipher: Option<&str>,
    key: Option<Keys>,
    certificates: Option<Items<'py>>,
    transport: Option<Bound<'py, PyDict>>,
    allow_custom_curve: bool,
    out: Option<Bound<'py, PyAny>>,
) -> Result<Outcome<'py>> {
    let (recipients, certificates) = (
        leaves(&recipients)?,
        all_certificates(certificates.as_ref())?,
    );
    let mut job = Encrypt::new(&recipients);
    (job.cipher, job.transport) = (parsed(cipher)?, wrapper(transport)?);
    (job.sender, job.certificates) = (key.as_ref().map(|keys| &keys.0), &certificates);
    job.allow_custom_curve = allow_custom_curve;

    let (call, now) = (Call::new(), time(None)?);
    let mut out = Output::new(&call, out)?;
    let done = call.run(py, || {
        Ok(job.run(content.source(&call), &mut out, now, &mut OsRandom)?)
    })?;
    Ok((out.finish(py)?, findings(py, &done.warnings)?))
}

/// Opens an envelope.
#[pyfunction]
fn decrypt<'py>(
    py: Python<'py>,
    message: Message,
    key: Keys,
    certificates: Option<Items<'py>>,
    allow_custom_curve: bool,
    out: Option<Bound<'py, PyAny>>,
) -> Result<Option<Bound<'py, PyAny>>> {
    let (certificates, call) = (all_certificates(certificates.as_ref())?, Call::new());
    let mut job = Decrypt::new(&key.0);
    (job.certificates, job.allow_custom_curve) = (&certificates, allow_custom_curve);
    let mut out = Output::new(&call, out)?;
    call.run(py, || {
        (job.run(message.source(&call), &mut out)).map_err(|failure| message.blame(failure))
    })?;
    out.finish(py)
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(encrypt, module)?)?;
    module.add_function(wrap_pyfunction!(decrypt, module)?)
}
