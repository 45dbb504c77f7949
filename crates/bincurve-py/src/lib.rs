//! `bincurve._native`, which the Python package re-exports.
//!
//! The doc comments of classes and functions are their Python docstrings. Their types are in
//! `python/bincurve/_native.pyi`.

#![forbid(unsafe_code)]
// Each keyword argument in Python is a parameter here.
#![allow(clippy::too_many_arguments)]

mod batch;
mod certificate;
mod contents;
mod convert;
mod curve;
mod ecqv;
mod error;
mod field;
mod gls254;
mod issuing;
#[cfg(feature = "lab")]
mod lab;
mod messages;
mod public_key;
mod scheme;
mod secret_key;
mod store;
mod threads;
mod trust;
mod zigbee;

use std::ffi::OsString;

use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::convert::Data;
use crate::error::Result;

/// The name of the multiplier in use: "portable", "pclmul", "vpclmul" or "pmull".
#[pyfunction]
fn backend() -> Result<&'static str> {
    Ok(bincurve::backend()?)
}

/// Hashes a message. Beside SHA-1, SHA-2 and SHA-3 there are "aes-mmo", "gost34311" and
/// "kupyna256" to "kupyna512".
#[pyfunction]
#[pyo3(signature = (message, hash = "sha256"))]
fn digest<'py>(py: Python<'py>, message: Data<'_>, hash: &str) -> Result<Bound<'py, PyBytes>> {
    let hash: bincurve::Hash = hash.parse()?;
    let digest = convert::hashing(py, &message, || hash.digest(&message))?;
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
    error::register(module)?;
    gls254::register(module)?;
    issuing::register(module)?;
    #[cfg(feature = "lab")]
    lab::register(module)?;
    messages::register(module)?;
    zigbee::register(module)
}
