//! Key stores.

use bincurve::{KeyFormat, LoadOptions, Purpose, SaveOptions};
use pyo3::exceptions::{PyTypeError, PyUserWarning};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyType};

use crate::arguments::all_certificates;
use crate::certificate::Certificate;
use crate::contents::Contents;
use crate::convert::{Items, Text, choice};
use crate::curve::CurveOrName;
use crate::error::{Raised, Result};
use crate::scheme::load_options;
use crate::secret_key::SecretKey;

/// A key's number, its name, or digits of its identifier.
pub struct Entry(String);

impl<'py> FromPyObject<'_, 'py> for Entry {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let number = object.extract::<i64>().map(|number| number.to_string());
        number.or_else(|_| object.extract()).map(Self)
    }
}

/// Adds what picks and opens a key of a store.
pub fn store_options<'a>(
    options: LoadOptions<'a>,
    entry: &'a Option<Entry>,
    key_password: &'a Option<Text<'_>>,
) -> LoadOptions<'a> {
    let options = options.entry(entry.as_ref().map(|entry| entry.0.as_str()));
    match key_password {
        Some(Text(password)) => options.key_password(password),
        None => options,
    }
}

/// Adds how a password is used.
pub fn encryption_options<'a>(
    mut options: SaveOptions<'a>,
    cipher: Option<&str>,
    rounds: Option<u32>,
) -> Result<SaveOptions<'a>> {
    if let Some(cipher) = cipher {
        options = options.cipher(cipher.parse()?);
    }
    Ok(match rounds {
        Some(rounds) => options.rounds(rounds),
        None => options,
    })
}

pub fn warn(py: Python<'_>, message: &str) -> PyResult<()> {
    let arguments = (message, py.get_type::<PyUserWarning>());
    py.import("warnings")?
        .call_method1("warn", arguments)
        .map(drop)
}

pub const NO_MAC: &str = "the store has no MAC, so its integrity cannot be checked";

/// The private keys and certificates of one file, in the file's order.
///
/// `KeyStore(keys, certificates)` makes one to write. A certificate is an object or a file's
/// contents, and `names` has a friendly name or None for each key.
#[pyclass(module = "bincurve", frozen)]
pub struct KeyStore(pub bincurve::KeyStore);

#[pymethods]
impl KeyStore {
    #[new]
    #[pyo3(signature = (keys, certificates = None, *, names = None))]
    fn new(
        keys: Items<'_>,
        certificates: Option<Items<'_>>,
        names: Option<Vec<Option<String>>>,
    ) -> Result<Self> {
        let keys = keys.instances::<SecretKey>()?;
        let names = names.unwrap_or_else(|| vec![None; keys.len()]);
        if names.len() != keys.len() {
            return Err(Raised::unusable("there must be as many names as keys"));
        }
        let mut store = bincurve::KeyStore::new();
        for (key, name) in keys.into_iter().zip(names) {
            store.add_key(key.0.clone(), name.as_deref());
        }
        for certificate in all_certificates(certificates.as_ref())? {
            store.add_certificate(certificate);
        }
        Ok(Self(store))
    }

    /// Reads PKCS#12, JKS, Key-6.dat or any file of private keys, and checks its integrity.
    ///
    /// `key_password` is for keys whose password is not the store's. With `entry`, only that key
    /// is kept. Keys of other algorithms are listed in `skipped`.
    #[classmethod]
    #[pyo3(signature = (
        data, password = None, *, key_password = None, entry = None, curve = None,
        allow_custom_curve = false
    ))]
    fn load(
        class: &Bound<'_, PyType>,
        data: Contents<'_>,
        password: Option<Text<'_>>,
        key_password: Option<Text<'_>>,
        entry: Option<Entry>,
        curve: Option<CurveOrName>,
        allow_custom_curve: bool,
    ) -> Result<Self> {
        let options = load_options(&password, curve, allow_custom_curve);
        let options = store_options(options, &entry, &key_password);
        let load = || data.parse(|data| bincurve::KeyStore::load(data, &options));
        let store = class.py().detach(load)?;
        if store.format() == Some(KeyFormat::Pkcs12) && store.integrity().is_none() {
            warn(class.py(), NO_MAC)?;
        }
        Ok(Self(store))
    }

    /// The keys that can be used.
    #[getter]
    fn keys(&self) -> Vec<SecretKey> {
        (self.0.keys().iter())
            .map(|key| SecretKey(key.key().clone()))
            .collect()
    }

    /// The friendly name or alias of each of `keys`, or None.
    #[getter]
    fn names(&self) -> Vec<Option<&str>> {
        self.0.keys().iter().map(|key| key.name()).collect()
    }

    /// The key identifier of each of `keys`.
    #[getter]
    fn key_identifiers(&self) -> Result<Vec<Vec<u8>>> {
        self.0
            .keys()
            .iter()
            .map(|key| Ok(key.identifier()?))
            .collect()
    }

    /// The entry number, the name and the reason of each key that was passed over.
    #[getter]
    fn skipped(&self) -> Vec<(usize, Option<&str>, String)> {
        let skipped = self.0.skipped().iter();
        skipped
            .map(|key| (key.entry(), key.name(), key.reason().to_string()))
            .collect()
    }

    /// The certificates, of any algorithm.
    #[getter]
    fn certificates(&self) -> Vec<Certificate> {
        self.0
            .certificates()
            .iter()
            .cloned()
            .map(Certificate)
            .collect()
    }

    /// The format that it was read from, such as "pkcs12", "jks", "iit" or "pkcs8".
    #[getter]
    fn format(&self) -> Option<&'static str> {
        self.0.format().map(KeyFormat::name)
    }

    /// The key that `entry` names: by its number (from 1), its name, or eight or more hex digits
    /// of its identifier. Otherwise it is the only key, or the one that a certificate allows the
    /// `purpose`, which is "sign", "key-agreement" or "any".
    #[pyo3(signature = (entry = None, *, certificates = None, purpose = "sign"))]
    fn select(
        &self,
        entry: Option<Entry>,
        certificates: Option<Items<'_>>,
        purpose: &str,
    ) -> Result<SecretKey> {
        let purposes = [
            ("sign", Purpose::Sign),
            ("key-agreement", Purpose::KeyAgreement),
            ("any", Purpose::Any),
        ];
        let (entry, purpose) = (
            entry.map(|entry| entry.0),
            choice("purpose", purpose, &purposes)?,
        );
        let key = self.0.select(
            entry.as_deref(),
            &all_certificates(certificates.as_ref())?,
            purpose,
        )?;
        Ok(SecretKey(key.key().clone()))
    }

    /// The store as PKCS#12. `cipher` is "aes", "gost" or "kalyna"; the default is "gost" if every
    /// key is for DSTU 4145, and otherwise "aes".
    #[pyo3(signature = (password, *, cipher = None, rounds = None, explicit = false))]
    fn to_pkcs12<'py>(
        &self,
        py: Python<'py>,
        password: Text<'_>,
        cipher: Option<&str>,
        rounds: Option<u32>,
        explicit: bool,
    ) -> Result<Bound<'py, PyBytes>> {
        let options = SaveOptions::new()
            .explicit_parameters(explicit)
            .password(&password.0);
        let options = encryption_options(options, cipher, rounds)?;
        let file = py.detach(|| self.0.to_pkcs12(&options))?;
        Ok(PyBytes::new(py, &file))
    }

    fn __repr__(&self) -> String {
        let (keys, certificates) = (self.0.keys().len(), self.0.certificates().len());
        format!("<KeyStore with keys: {keys}, certificates: {certificates}>")
    }

    fn __reduce__(&self) -> PyResult<()> {
        Err(PyTypeError::new_err(
            "a KeyStore cannot be pickled; load it where it is needed",
        ))
    }
}
