//! `bincurve._native`, which the Python package re-exports.
//!
//! The doc comments of classes and functions are their Python docstrings. Their types are in
//! `python/bincurve/_native.pyi`.

#![forbid(unsafe_code)]
// Each keyword argument in Python is a parameter here.
#![allow(clippy::too_many_arguments)]

mod arguments;
mod batch;
mod call;
mod certificate;
mod contents;
mod convert;
mod curve;
mod ecqv;
mod envelopes;
mod error;
mod field;
mod gls254;
mod issuing;
#[cfg(feature = "lab")]
mod lab;
mod public_key;
mod report;
mod scheme;
mod secret_key;
mod signing;
mod store;
mod streams;
mod threads;
mod trust;
mod validation;
mod zigbee;

use std::ffi::OsString;

use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::call::Call;
use crate::error::Result;
use crate::streams::Document;

/// The name of the multiplier in use: "portable", "pclmul", "vpclmul" or "pmull".
#[pyfunction]
fn backend() -> Result<&'static str> {
    Ok(bincurve::backend()?)
}

/// Hashes bytes, a binary file or the file at a `Path`. Beside SHA-1, SHA-2 and SHA-3 there are
/// "aes-mmo", "gost34311" and "kupyna256" to "kupyna512".
#[pyfunction]
#[pyo3(signature = (message, hash = "sha256"))]
fn digest<'py>(message: Bound<'py, PyAny>, hash: &str) -> Result<Bound<'py, PyBytes>> {
    let (py, hash) = (message.py(), hash.parse::<bincurve::Hash>()?);
    let digest = match message.extract::<&[u8]>() {
        Ok(short) if short.len() < 1 << 20 => convert::hashing(py, short, || hash.digest(short))?,
        _ => {
            let (call, document) = (Call::new(), message.extract::<Document>()?);
            call.run(py, || Ok(document.source(&call).hash(hash)?))?
        }
    };
    Ok(PyBytes::new(py, &digest))
}

/// Runs the `bincurve` command, and returns its exit status.
#[pyfunction]
fn run_command(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| bincurve_cli::run(arguments))
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_function(wrap_pyfunction!(backend, module)?)?;
    module.add_function(wrap_pyfunction!(digest, module)?)?;
    module.add_function(wrap_pyfunction!(run_command, module)?)?;
    module.add_class::<field::Field>()?;
    module.add_class::<field::FieldElement>()?;
    module.add_class::<public_key::PublicKey>()?;
    module.add_class::<secret_key::SecretKey>()?;
    module.add_class::<store::KeyStore>()?;
    module.add_class::<trust::Trust>()?;
    batch::register(module)?;
    certificate::register(module)?;
    curve::register(module)?;
    ecqv::register(module)?;
    envelopes::register(module)?;
    error::register(module)?;
    gls254::register(module)?;
    issuing::register(module)?;
    #[cfg(feature = "lab")]
    lab::register(module)?;
    signing::register(module)?;
    validation::register(module)?;
    zigbee::register(module)
}
