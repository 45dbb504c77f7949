//! Signatures and key agreement.

use bincurve::gls254::{self, Message};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use super::element::Element;
use crate::convert::{Data, Recipe, hashing};
use crate::error::{Raised, Result};

/// A `PublicKey`, or its bytes.
pub struct Peer(pub gls254::PublicKey);

impl<'py> FromPyObject<'_, 'py> for Peer {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        Ok(Self(match object.cast::<PublicKey>() {
            Ok(key) => key.get().0.clone(),
            Err(_) => PublicKey::from_bytes(object.extract()?)?.0,
        }))
    }
}

/// A private key on GLS254. It neither prints nor pickles.
#[pyclass(name = "Gls254SecretKey", module = "bincurve._native", frozen)]
pub struct SecretKey(pub gls254::SecretKey);

#[pymethods]
impl SecretKey {
    /// Makes a key from the operating system's random generator.
    #[staticmethod]
    fn generate() -> Result<Self> {
        Ok(Self(gls254::SecretKey::generate()?))
    }

    /// Makes `count` keys, faster than one by one. Releases the GIL, and uses every core.
    #[staticmethod]
    fn generate_many(py: Python<'_>, count: i64) -> Result<Vec<Self>> {
        let keys = crate::batch::generate_many(py, count, gls254::SecretKey::generate_many)?;
        Ok(keys.into_iter().map(Self).collect())
    }

    /// Reads 32 little-endian bytes, whose value must be from 1 to ORDER - 1.
    #[staticmethod]
    fn from_bytes(data: Data<'_>) -> Result<Self> {
        Ok(Self(gls254::SecretKey::from_bytes(&data)?))
    }

    /// The scalar in 32 bytes, little-endian.
    fn to_bytes<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        bincurve::wiping(|| PyBytes::new(py, &self.0.to_bytes()))
    }

    /// The public key.
    fn public_key(&self) -> PublicKey {
        PublicKey(self.0.public_key().clone())
    }

    /// A Schnorr signature of 48 bytes. With a hash_name, data is that digest.
    ///
    /// It is deterministic but for `seed`, and any seed is safe.
    #[pyo3(
        signature = (data, hash_name = "", seed = Data::Borrowed(&[])),
        text_signature = "($self, data, hash_name='', seed=b'')"
    )]
    fn sign<'py>(
        &self,
        py: Python<'py>,
        data: Data<'_>,
        hash_name: &str,
        seed: Data<'_>,
    ) -> Result<Bound<'py, PyBytes>> {
        let message = Message::new(hash_name, &data)?;
        let signature = hashing(py, &data, || self.0.sign_seeded(message, &seed));
        Ok(PyBytes::new(py, &signature))
    }

    /// Key agreement with a PublicKey or its bytes: 32 bytes that are fit to be a key.
    ///
    /// Raises `Error` for bytes that are no public key.
    fn derive<'py>(&self, py: Python<'py>, peer: Peer) -> Bound<'py, PyBytes> {
        bincurve::wiping(|| PyBytes::new(py, &self.0.derive(&peer.0)))
    }

    fn __repr__(&self) -> &'static str {
        "<gls254.SecretKey>"
    }
}

/// A public key on GLS254: an element other than the identity.
#[pyclass(
    name = "Gls254PublicKey",
    module = "bincurve._native",
    frozen,
    eq,
    hash
)]
#[derive(PartialEq, Hash)]
pub struct PublicKey(gls254::PublicKey);

#[pymethods]
impl PublicKey {
    /// Decodes 32 bytes. Raises `Error` unless they are an element other than the identity.
    #[staticmethod]
    fn from_bytes(data: Data<'_>) -> Result<Self> {
        Ok(Self(gls254::PublicKey::from_bytes(&data)?))
    }

    /// The element.
    #[getter]
    fn element(&self) -> Element {
        (*self.0.as_element()).into()
    }

    /// The 32 bytes.
    fn to_bytes<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        PyBytes::new(py, &self.0.to_bytes())
    }

    /// Raises `InvalidSignature` unless the signature is right. With a hash_name, data is that digest.
    #[pyo3(signature = (signature, data, hash_name = ""))]
    fn verify(
        &self,
        py: Python<'_>,
        signature: Data<'_>,
        data: Data<'_>,
        hash_name: &str,
    ) -> Result<()> {
        let message = Message::new(hash_name, &data)?;
        hashing(py, &data, || self.0.verify(message, &signature))
            .map_err(|error| Raised::invalid_signature(error.to_string()))
    }

    fn __bytes__<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        self.to_bytes(py)
    }

    fn __repr__(&self) -> String {
        format!("<gls254.PublicKey {}>", super::hex(&self.0.to_bytes()))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Recipe<'py, (Bound<'py, PyBytes>,)> {
        let decode = py.get_type::<Self>().getattr("from_bytes")?;
        Ok((decode, (self.to_bytes(py),)))
    }
}
