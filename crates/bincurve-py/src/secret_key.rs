//! Private keys.

use bincurve::{KeyFile, KeyFormat, SecretFormat, SigningKey, mqv};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyType};

use crate::contents::Contents;
use crate::convert::{Data, Integer, Text, choice, hashing, int};
use crate::curve::{Curve, CurveOrName};
use crate::error::{Raised, Result};
use crate::public_key::PublicKey;
use crate::scheme::{Signing, choose, load_options, save_options};
use crate::store::{Entry, NO_MAC, encryption_options, store_options, warn};

/// A private key: for ECDSA and key agreement, or for DSTU 4145.
///
/// It never prints, cannot be pickled, and is wiped when it is freed. Where a constructor takes
/// `scheme`, it is "ecdsa" or "dstu4145". The default is "dstu4145" on that standard's curves and
/// "ecdsa" on the rest.
#[pyclass(module = "bincurve", frozen)]
pub struct SecretKey(pub SigningKey);

impl From<bincurve::SecretKey> for SecretKey {
    fn from(key: bincurve::SecretKey) -> Self {
        Self(key.into())
    }
}

impl SecretKey {
    /// The key, if it is one for key agreement.
    pub fn ec(&self) -> Result<&bincurve::SecretKey> {
        Ok(self.0.as_ecdsa()?)
    }

    fn read(curve: &bincurve::Curve, bytes: &[u8], scheme: Option<&str>) -> Result<Self> {
        Ok(Self(SigningKey::from_bytes(
            choose(scheme, curve)?,
            curve,
            bytes,
        )?))
    }

    fn save<'py>(
        &self,
        py: Python<'py>,
        pem: bool,
        format: &str,
        password: Option<Text<'_>>,
        mut options: bincurve::SaveOptions<'_>,
        (cipher, rounds): (Option<&str>, Option<u32>),
    ) -> Result<Bound<'py, PyBytes>> {
        if password.is_none() && (cipher.is_some() || rounds.is_some()) {
            return Err(Raised::unusable("cipher and rounds need a password"));
        }
        options = encryption_options(options, cipher, rounds)?;
        let formats = [("pkcs8", SecretFormat::Pkcs8), ("sec1", SecretFormat::Sec1)];
        let format = choice("key format", format, &formats)?;
        let options = match &password {
            Some(Text(password)) => std::mem::take(&mut options).password(password),
            None => options,
        };
        let file = py.detach(|| match pem {
            true => self.0.to_pem(format, &options),
            false => self.0.to_der(format, &options),
        })?;
        Ok(PyBytes::new(py, &file))
    }
}

#[pymethods]
impl SecretKey {
    /// Makes a key from the operating system's random generator.
    #[classmethod]
    #[pyo3(signature = (curve, scheme = None))]
    fn generate(
        _class: &Bound<'_, PyType>,
        curve: CurveOrName,
        scheme: Option<&str>,
    ) -> Result<Self> {
        Ok(Self(SigningKey::generate(
            choose(scheme, &curve.0)?,
            &curve.0,
        )?))
    }

    /// Makes `count` keys, faster than one by one. Releases the GIL, and uses every core.
    #[classmethod]
    #[pyo3(signature = (curve, count, scheme = None))]
    fn generate_many(
        class: &Bound<'_, PyType>,
        curve: CurveOrName,
        count: i64,
        scheme: Option<&str>,
    ) -> Result<Vec<Self>> {
        let scheme = choose(scheme, &curve.0)?;
        let make = |count| SigningKey::generate_many(scheme, &curve.0, count);
        let keys = crate::batch::generate_many(class.py(), count, make)?;
        Ok(keys.into_iter().map(Self).collect())
    }

    /// Reads the content of a PKCS#8 or SEC 1 key file, in PEM or DER, or one key of a store.
    /// `entry` and `key_password` are as in `KeyStore.load`.
    ///
    /// With `curve` it may be a raw scalar, in binary or hex, and a file on another curve is
    /// refused. Explicit parameters that match no named curve need `allow_custom_curve`.
    #[classmethod]
    #[pyo3(signature = (
        data, password = None, *, curve = None, allow_custom_curve = false,
        entry = None, key_password = None
    ))]
    fn load(
        class: &Bound<'_, PyType>,
        data: Contents<'_>,
        password: Option<Text<'_>>,
        curve: Option<CurveOrName>,
        allow_custom_curve: bool,
        entry: Option<Entry>,
        key_password: Option<Text<'_>>,
    ) -> Result<Self> {
        let (py, options) = (
            class.py(),
            load_options(&password, curve, allow_custom_curve),
        );
        let options = store_options(options, &entry, &key_password);
        let file = py.detach(|| data.parse(|data| KeyFile::read(data, &options)))?;
        crate::curve::warn_if_weak(py, file.verifying_key().curve())?;
        if file.format() == KeyFormat::Pkcs8 && file.other_keys() > 0 && entry.is_none() {
            warn(
                py,
                "the file hides a second key, which entry=2 or KeyStore.load gives",
            )?;
        }
        if file.is_unchecked() {
            warn(py, NO_MAC)?;
        }
        Ok(Self(file.into_signing_key()?))
    }

    /// The key whose scalar, from 1 to n - 1, has these big-endian bytes.
    #[classmethod]
    #[pyo3(signature = (curve, data, scheme = None))]
    fn from_bytes(
        _class: &Bound<'_, PyType>,
        curve: CurveOrName,
        data: Data<'_>,
        scheme: Option<&str>,
    ) -> Result<Self> {
        Self::read(&curve.0, &data, scheme)
    }

    /// The key with this scalar, from 1 to n - 1.
    #[classmethod]
    #[pyo3(signature = (curve, value, scheme = None))]
    fn from_int(
        _class: &Bound<'_, PyType>,
        curve: CurveOrName,
        value: Integer,
        scheme: Option<&str>,
    ) -> Result<Self> {
        Self::read(&curve.0, value.unsigned("a private key")?, scheme)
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

    /// The public key.
    fn public_key(&self) -> PublicKey {
        PublicKey(self.0.verifying_key())
    }

    /// The scalar, big-endian and as wide as n.
    fn to_bytes<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        bincurve::wiping(|| PyBytes::new(py, &self.0.to_bytes()))
    }

    /// The scalar.
    fn to_int<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        bincurve::wiping(|| int(py, &self.0.to_bytes()))
    }

    /// The key in DER, as "pkcs8" or "sec1", and encrypted if there is a password.
    ///
    /// For PKCS#8, `cipher` is "aes" (the default), "gost" or "kalyna".
    #[pyo3(signature = (
        *, password = None, format = "pkcs8", point_form = None, explicit = false, byte_order = None,
        cipher = None, rounds = None
    ))]
    fn to_der<'py>(
        &self,
        py: Python<'py>,
        password: Option<Text<'_>>,
        format: &str,
        point_form: Option<&str>,
        explicit: bool,
        byte_order: Option<&str>,
        cipher: Option<&str>,
        rounds: Option<u32>,
    ) -> Result<Bound<'py, PyBytes>> {
        let options = save_options(self.0.scheme(), point_form, explicit, byte_order)?;
        self.save(py, false, format, password, options, (cipher, rounds))
    }

    /// As `to_der`, in PEM.
    #[pyo3(signature = (
        *, password = None, format = "pkcs8", point_form = None, explicit = false, byte_order = None,
        cipher = None, rounds = None
    ))]
    fn to_pem<'py>(
        &self,
        py: Python<'py>,
        password: Option<Text<'_>>,
        format: &str,
        point_form: Option<&str>,
        explicit: bool,
        byte_order: Option<&str>,
        cipher: Option<&str>,
        rounds: Option<u32>,
    ) -> Result<Bound<'py, PyBytes>> {
        let options = save_options(self.0.scheme(), point_form, explicit, byte_order)?;
        self.save(py, true, format, password, options, (cipher, rounds))
    }

    /// Signs a message, or with `prehashed` its digest.
    ///
    /// `hash` is "sha256" by default, or "gost34311" for DSTU 4145. `format` is "der", or "raw"
    /// for r and s side by side. `byte_order` is for DSTU 4145: "little" (the default) or "big".
    /// ECDSA signatures are deterministic (RFC 6979).
    #[pyo3(signature = (
        message, hash = None, *, prehashed = false, format = "der", byte_order = None
    ))]
    fn sign<'py>(
        &self,
        py: Python<'py>,
        message: Data<'_>,
        hash: Option<&str>,
        prehashed: bool,
        format: &str,
        byte_order: Option<&str>,
    ) -> Result<Bound<'py, PyBytes>> {
        let how = Signing::new(Some(self.0.scheme()), hash, prehashed, format, byte_order)?;
        how.check(self.0.scheme(), &message)?;
        let signature = hashing(py, &message, || self.0.sign(&message, &how.options))?;
        Ok(PyBytes::new(py, &signature))
    }

    /// ECDH: x of the shared point, as wide as the field. Pass it through a key-derivation function.
    ///
    /// The default is OpenSSL's. `cofactor` gives the variant of NIST SP 800-56A.
    #[pyo3(signature = (peer, *, cofactor = false))]
    fn derive<'py>(
        &self,
        py: Python<'py>,
        peer: &PublicKey,
        cofactor: bool,
    ) -> Result<Bound<'py, PyBytes>> {
        bincurve::wiping(|| {
            let secret = match cofactor {
                true => self.ec()?.derive_cofactor(peer.ec()?)?,
                false => self.ec()?.derive(peer.ec()?)?,
            };
            Ok(PyBytes::new(py, secret.as_bytes()))
        })
    }

    /// ECMQV (NIST SP 800-56A), with this as the static key.
    ///
    /// In the one-pass scheme, both sides give the responder's static key as its ephemeral one.
    fn derive_mqv<'py>(
        &self,
        py: Python<'py>,
        ephemeral: &Self,
        peer: &PublicKey,
        peer_ephemeral: &PublicKey,
    ) -> Result<Bound<'py, PyBytes>> {
        bincurve::wiping(|| {
            let secret = mqv::derive(
                self.ec()?,
                ephemeral.ec()?,
                peer.ec()?,
                peer_ephemeral.ec()?,
            )?;
            Ok(PyBytes::new(py, secret.as_bytes()))
        })
    }

    fn __repr__(&self) -> String {
        format!("<SecretKey for {} on {}>", self.scheme(), self.curve().0)
    }

    fn __reduce__(&self) -> PyResult<()> {
        let message = "a SecretKey cannot be pickled; load it where it is needed";
        Err(PyTypeError::new_err(message))
    }

    fn __copy__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __deepcopy__(this: Py<Self>, _memo: &Bound<'_, PyAny>) -> Py<Self> {
        this
    }
}
