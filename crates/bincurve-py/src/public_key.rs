//! Public keys.

use bincurve::{PointForm, VerifyingKey};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyType};

use crate::contents::Contents;
use crate::convert::{Data, Integer, Recipe, Text, hashing, int};
use crate::curve::{Curve, CurveOrName, Point};
use crate::error::{Raised, Result};
use crate::scheme::{self, Signing, choose, is_unreadable, load_options, save_options};

/// A public key: for ECDSA and key agreement, or for DSTU 4145.
///
/// Where a constructor takes `scheme`, it is "ecdsa" or "dstu4145". The default is "dstu4145" on
/// that standard's curves and "ecdsa" on the rest.
#[pyclass(module = "bincurve", frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub struct PublicKey(pub VerifyingKey);

impl From<bincurve::PublicKey> for PublicKey {
    fn from(key: bincurve::PublicKey) -> Self {
        Self(key.into())
    }
}

impl PublicKey {
    /// The key, if it is one for key agreement.
    pub fn ec(&self) -> Result<&bincurve::PublicKey> {
        Ok(self.0.as_ecdsa()?)
    }
}

#[pymethods]
impl PublicKey {
    /// Reads the content of a key file or a certificate, in PEM or DER.
    ///
    /// With `curve` it may be a raw point, in binary or hex, and a file on another curve is
    /// refused. Explicit parameters that match no named curve need `allow_custom_curve`.
    #[classmethod]
    #[pyo3(signature = (data, password = None, *, curve = None, allow_custom_curve = false))]
    fn load(
        class: &Bound<'_, PyType>,
        data: Contents<'_>,
        password: Option<Text<'_>>,
        curve: Option<CurveOrName>,
        allow_custom_curve: bool,
    ) -> Result<Self> {
        let options = load_options(&password, curve, allow_custom_curve);
        let load = || data.parse(|data| VerifyingKey::load(data, &options));
        let key = class.py().detach(load)?;
        crate::curve::warn_if_weak(class.py(), key.curve())?;
        Ok(Self(key))
    }

    /// Decodes a SEC 1 point, or a DSTU 4145 compressed one (little-endian by default).
    #[classmethod]
    #[pyo3(signature = (curve, data, scheme = None, *, byte_order = None))]
    fn from_bytes(
        _class: &Bound<'_, PyType>,
        curve: CurveOrName,
        data: Data<'_>,
        scheme: Option<&str>,
        byte_order: Option<&str>,
    ) -> Result<Self> {
        let scheme = choose(scheme, &curve.0)?;
        let order = scheme::byte_order(Some(scheme), byte_order)?;
        Ok(Self(VerifyingKey::from_bytes(
            scheme, &curve.0, &data, order,
        )?))
    }

    /// The key (x, y), which must be in the prime-order subgroup.
    #[classmethod]
    #[pyo3(signature = (curve, x, y, scheme = None))]
    fn from_coordinates(
        _class: &Bound<'_, PyType>,
        curve: CurveOrName,
        x: Integer,
        y: Integer,
        scheme: Option<&str>,
    ) -> Result<Self> {
        let (curve, x, y) = (&curve.0, x.unsigned("x")?, y.unsigned("y")?);
        let key = bincurve::PublicKey::from_coordinates(curve, x, y)?;
        Ok(Self(VerifyingKey::new(choose(scheme, curve)?, key)?))
    }

    /// Makes a finite point a public key. Operations on a key may leak its point.
    #[classmethod]
    #[pyo3(signature = (point, scheme = None))]
    fn from_point(_class: &Bound<'_, PyType>, point: &Point, scheme: Option<&str>) -> Result<Self> {
        let key = bincurve::PublicKey::from_point(&point.inner)?;
        Ok(Self(VerifyingKey::new(choose(scheme, key.curve())?, key)?))
    }

    /// The key's curve.
    #[getter]
    fn curve(&self) -> Curve {
        Curve(self.0.curve().clone())
    }

    /// "ecdsa" or "dstu4145".
    #[getter]
    fn scheme(&self) -> &'static str {
        self.0.scheme().name()
    }

    /// The affine x.
    #[getter]
    fn x<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        int(py, &self.0.x())
    }

    /// The affine y.
    #[getter]
    fn y<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        int(py, &self.0.y())
    }

    /// The key's point: d * G for ECDSA, and -d * G for DSTU 4145.
    fn to_point(&self) -> Point {
        Point::from(self.0.to_point())
    }

    /// An equal key with a table of its multiples, for a key that verifies or agrees many times.
    ///
    /// It verifies like this key and may stand for it in `SecretKey.derive`, up to three times as
    /// fast. The table repays its making after some tens of uses, and is not pickled.
    fn prepare(&self, py: Python<'_>) -> Self {
        Self(py.detach(|| self.0.prepare()))
    }

    /// Whether the key came from `prepare`.
    #[getter]
    fn is_prepared(&self) -> bool {
        self.0.is_prepared()
    }

    /// The encoded point. `form` is "uncompressed" (the default), "compressed" or "hybrid".
    ///
    /// A DSTU 4145 key has that standard's compressed form alone, and takes `byte_order`.
    #[pyo3(signature = (form = None, *, byte_order = None))]
    fn to_bytes<'py>(
        &self,
        py: Python<'py>,
        form: Option<&str>,
        byte_order: Option<&str>,
    ) -> Result<Bound<'py, PyBytes>> {
        let form = scheme::point_form(self.0.scheme(), form)?;
        let order = scheme::byte_order(Some(self.0.scheme()), byte_order)?;
        Ok(PyBytes::new(py, &self.0.to_bytes(form, order)))
    }

    /// A SubjectPublicKeyInfo in DER. `explicit` writes the curve's parameters in full.
    #[pyo3(signature = (*, point_form = None, explicit = false, byte_order = None))]
    fn to_der(
        &self,
        point_form: Option<&str>,
        explicit: bool,
        byte_order: Option<&str>,
    ) -> Result<Vec<u8>> {
        let options = save_options(self.0.scheme(), point_form, explicit, byte_order)?;
        Ok(self.0.to_der(&options)?)
    }

    /// As `to_der`, in PEM.
    #[pyo3(signature = (*, point_form = None, explicit = false, byte_order = None))]
    fn to_pem(
        &self,
        point_form: Option<&str>,
        explicit: bool,
        byte_order: Option<&str>,
    ) -> Result<Vec<u8>> {
        let options = save_options(self.0.scheme(), point_form, explicit, byte_order)?;
        Ok(self.0.to_pem(&options)?.into_bytes())
    }

    /// Returns None if the signature is right, and else raises `InvalidSignature`.
    ///
    /// The other arguments are those of `SecretKey.sign`. A signature that is not in the stated
    /// format is invalid.
    #[pyo3(signature = (
        signature, message, hash = None, *, prehashed = false, format = "der", byte_order = None
    ))]
    fn verify(
        &self,
        py: Python<'_>,
        signature: Data<'_>,
        message: Data<'_>,
        hash: Option<&str>,
        prehashed: bool,
        format: &str,
        byte_order: Option<&str>,
    ) -> Result<()> {
        let how = Signing::new(Some(self.0.scheme()), hash, prehashed, format, byte_order)?;
        how.check(self.0.scheme(), &message)?;
        match hashing(py, &message, || {
            self.0.verify(&message, &signature, &how.options)
        }) {
            Err(error) if is_unreadable(&error) => {
                Err(Raised::invalid_signature(error.to_string()))
            }
            verdict => Ok(verdict?),
        }
    }

    fn __repr__(&self) -> String {
        let (scheme, curve) = (self.scheme(), self.curve().0);
        let point = self.0.to_bytes(PointForm::Compressed, Default::default());
        format!("<PublicKey for {scheme} on {curve}: {point:x}>")
    }

    fn __reduce__<'py>(
        &self,
        py: Python<'py>,
    ) -> Recipe<'py, (Curve, Bound<'py, PyBytes>, &'static str)> {
        let arguments = (self.curve(), self.to_bytes(py, None, None)?, self.scheme());
        Ok((py.get_type::<Self>().getattr("from_bytes")?, arguments))
    }
}
