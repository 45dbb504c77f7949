//! Public keys.

use bincurve::{Key, Signature, dstu};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyType};

use crate::contents::Contents;
use crate::convert::{Data, Integer, Recipe, Text, hashing, int};
use crate::curve::{Curve, CurveOrName, Point};
use crate::error::{Raised, Result};
use crate::scheme::{Scheme, Signing, load_options, signs_only};

#[derive(PartialEq, Hash)]
pub enum Public {
    Ecdsa(bincurve::PublicKey),
    Dstu(dstu::PublicKey),
}

/// Evaluates one expression for a key of either scheme.
macro_rules! either {
    ($kind:ident, $value:expr, $key:ident => $body:expr) => {
        match $value {
            $kind::Ecdsa($key) => $body,
            $kind::Dstu($key) => $body,
        }
    };
}
pub(crate) use either;

/// A public key: for ECDSA and key agreement, or for DSTU 4145.
///
/// Where a constructor takes `scheme`, it is "ecdsa" or "dstu4145". The default is "dstu4145" on
/// that standard's curves and "ecdsa" on the rest.
#[pyclass(module = "bincurve", frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub struct PublicKey(pub Public);

impl From<bincurve::PublicKey> for PublicKey {
    fn from(key: bincurve::PublicKey) -> Self {
        Self(Public::Ecdsa(key))
    }
}

impl Signing {
    pub fn read(&self, curve: &bincurve::Curve, bytes: &[u8]) -> bincurve::Result<Signature> {
        match self.der {
            true => Signature::from_der(bytes),
            false => Signature::from_raw(curve, bytes),
        }
    }

    fn read_dstu(&self, bytes: &[u8]) -> bincurve::Result<dstu::Signature> {
        match self.der {
            true => dstu::Signature::from_der(bytes, self.byte_order),
            false => dstu::Signature::from_raw(bytes, self.byte_order),
        }
    }
}

impl PublicKey {
    pub fn of(key: Key) -> Result<Self> {
        match key.into_public() {
            Key::Public(key) => Ok(key.into()),
            Key::DstuPublic(key) => Ok(Self(Public::Dstu(key))),
            _ => Err(Raised::unusable("this kind of key has no class in Python")),
        }
    }

    pub fn to_key(&self) -> Key {
        match &self.0 {
            Public::Ecdsa(key) => Key::Public(key.clone()),
            Public::Dstu(key) => Key::DstuPublic(key.clone()),
        }
    }

    /// The key, if it is one for key agreement.
    pub fn ec(&self) -> Result<&bincurve::PublicKey> {
        match &self.0 {
            Public::Ecdsa(key) => Ok(key),
            Public::Dstu(_) => Err(signs_only()),
        }
    }

    pub fn kind(&self) -> Scheme {
        match self.0 {
            Public::Ecdsa(_) => Scheme::Ecdsa,
            Public::Dstu(_) => Scheme::Dstu,
        }
    }

    /// The outer error says that the signature cannot be read, and the inner one is the verdict.
    pub fn judge(
        &self,
        signature: &[u8],
        message: &[u8],
        how: Signing,
    ) -> bincurve::Result<bincurve::Result<()>> {
        Ok(match (&self.0, how.prehashed) {
            (Public::Ecdsa(key), false) => {
                key.verify(how.hash, message, &how.read(key.curve(), signature)?)
            }
            (Public::Ecdsa(key), true) => {
                key.verify_prehashed(how.hash, message, &how.read(key.curve(), signature)?)
            }
            (Public::Dstu(key), false) => key.verify(how.hash, message, &how.read_dstu(signature)?),
            (Public::Dstu(key), true) => {
                key.verify_prehashed(how.hash, message, &how.read_dstu(signature)?)
            }
        })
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
        Self::of(
            class
                .py()
                .detach(|| data.parse(|data| Key::load_public(data, &options)))?,
        )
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
        let scheme = Scheme::choose(scheme, &curve.0)?;
        let order = scheme.byte_order(byte_order)?;
        Ok(Self(match scheme {
            Scheme::Ecdsa => Public::Ecdsa(bincurve::PublicKey::from_bytes(&curve.0, &data)?),
            Scheme::Dstu => Public::Dstu(dstu::PublicKey::from_bytes(&curve.0, &data, order)?),
        }))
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
        Ok(Self(match Scheme::choose(scheme, curve)? {
            Scheme::Ecdsa => Public::Ecdsa(bincurve::PublicKey::from_coordinates(curve, x, y)?),
            Scheme::Dstu => Public::Dstu(dstu::PublicKey::from_coordinates(curve, x, y)?),
        }))
    }

    /// Makes a finite point a public key. Operations on a key may leak its point.
    #[classmethod]
    #[pyo3(signature = (point, scheme = None))]
    fn from_point(_class: &Bound<'_, PyType>, point: &Point, scheme: Option<&str>) -> Result<Self> {
        let key = bincurve::PublicKey::from_point(&point.inner)?;
        let curve = key.curve();
        Ok(Self(match Scheme::choose(scheme, curve)? {
            Scheme::Ecdsa => Public::Ecdsa(key),
            Scheme::Dstu => Public::Dstu(dstu::PublicKey::from_coordinates(
                curve,
                &key.x(),
                &key.y(),
            )?),
        }))
    }

    /// The key's curve.
    #[getter]
    fn curve(&self) -> Curve {
        Curve(either!(Public, &self.0, key => key.curve().clone()))
    }

    /// "ecdsa" or "dstu4145".
    #[getter]
    fn scheme(&self) -> &'static str {
        self.kind().name()
    }

    /// The affine x.
    #[getter]
    fn x<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        int(py, &either!(Public, &self.0, key => key.x()))
    }

    /// The affine y.
    #[getter]
    fn y<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        int(py, &either!(Public, &self.0, key => key.y()))
    }

    /// The key's point: d * G for ECDSA, and -d * G for DSTU 4145.
    fn to_point(&self) -> Result<Point> {
        Ok(Point::from(match &self.0 {
            Public::Ecdsa(key) => key.to_point(),
            Public::Dstu(key) => {
                bincurve::Point::from_coordinates(key.curve(), &key.x(), &key.y())?
            }
        }))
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
        let scheme = self.kind();
        let (form, order) = (scheme.point_form(form)?, scheme.byte_order(byte_order)?);
        let bytes = match &self.0 {
            Public::Ecdsa(key) => key.to_bytes(form),
            Public::Dstu(key) => key.to_bytes(order),
        };
        Ok(PyBytes::new(py, &bytes))
    }

    /// A SubjectPublicKeyInfo in DER. `explicit` writes the curve's parameters in full.
    #[pyo3(signature = (*, point_form = None, explicit = false, byte_order = None))]
    fn to_der(
        &self,
        point_form: Option<&str>,
        explicit: bool,
        byte_order: Option<&str>,
    ) -> Result<Vec<u8>> {
        let options = self.kind().save_options(point_form, explicit, byte_order)?;
        Ok(either!(Public, &self.0, key => key.to_der(&options))?)
    }

    /// As `to_der`, in PEM.
    #[pyo3(signature = (*, point_form = None, explicit = false, byte_order = None))]
    fn to_pem(
        &self,
        point_form: Option<&str>,
        explicit: bool,
        byte_order: Option<&str>,
    ) -> Result<Vec<u8>> {
        let options = self.kind().save_options(point_form, explicit, byte_order)?;
        Ok(either!(Public, &self.0, key => key.to_pem(&options))?.into_bytes())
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
        let how = Signing::new(self.kind(), hash, prehashed, format, byte_order)?;
        how.check(&message)?;
        let verdict = hashing(py, &message, || self.judge(&signature, &message, how));
        Ok(verdict.map_err(|unreadable| Raised::invalid_signature(unreadable.to_string()))??)
    }

    fn __repr__(&self) -> String {
        let (scheme, curve) = (self.scheme(), self.curve().0);
        let point = match &self.0 {
            Public::Ecdsa(key) => key.to_bytes(bincurve::PointForm::Compressed),
            Public::Dstu(key) => key.to_bytes(dstu::ByteOrder::Little),
        };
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
