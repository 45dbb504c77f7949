//! Requests and revocation lists, and making them and certificates.

use bincurve::x509::{self, CertificateBuilder, CrlBuilder};
use bincurve::{LoadOptions, OsRandom};
use pyo3::prelude::*;
use pyo3::types::PyType;

use crate::certificate::{Certificate, issuer_key, signed_int};
use crate::contents::Contents;
use crate::convert::{Items, Recipe, datetime, int, time};
use crate::error::{Raised, Result};
use crate::public_key::PublicKey;
use crate::secret_key::SecretKey;

/// A request for a certificate (PKCS#10): a name and a public key, signed by that key.
#[pyclass(module = "bincurve", frozen, eq)]
#[derive(PartialEq)]
pub struct CertificateRequest(x509::Request);

#[pymethods]
impl CertificateRequest {
    /// Reads the content of a file that holds one request, in PEM or DER.
    #[classmethod]
    fn load(_class: &Bound<'_, PyType>, data: Contents<'_>) -> Result<Self> {
        Ok(Self(data.parse(x509::Request::load)?))
    }

    /// The name that it asks for, for display.
    #[getter]
    fn subject(&self) -> String {
        self.0.subject().to_string()
    }

    /// The key that it asks a certificate for.
    #[pyo3(signature = (*, allow_custom_curve = false))]
    fn public_key(&self, allow_custom_curve: bool) -> Result<PublicKey> {
        let options = LoadOptions::new().allow_custom_curve(allow_custom_curve);
        Ok(PublicKey(self.0.verifying_key(&options)?))
    }

    /// Raises `InvalidSignature` unless its own key signed it.
    #[pyo3(signature = (*, allow_custom_curve = false))]
    fn verify_signature(&self, allow_custom_curve: bool) -> Result<()> {
        Ok(self
            .0
            .verify_signature(&LoadOptions::new().allow_custom_curve(allow_custom_curve))?)
    }

    /// The request in DER.
    fn to_der(&self) -> &[u8] {
        self.0.as_der()
    }

    /// The request in PEM.
    fn to_pem(&self) -> Vec<u8> {
        self.0.to_pem().into_bytes()
    }

    fn __repr__(&self) -> String {
        format!("<CertificateRequest for {}>", self.0.subject())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Recipe<'py, (Vec<u8>,)> {
        Ok((
            py.get_type::<Self>().getattr("load")?,
            (self.to_der().to_vec(),),
        ))
    }
}

/// A revocation list (CRL). `len()` counts its entries. Nothing here checks its dates.
#[pyclass(module = "bincurve", frozen, eq)]
#[derive(PartialEq)]
pub struct RevocationList(pub x509::Crl);

type Entry<'py> = (Bound<'py, PyAny>, Bound<'py, PyAny>, Option<&'static str>);

fn entry(py: Python<'_>, entry: x509::Revocation) -> PyResult<Entry<'_>> {
    let reason = entry.reason.map(x509::Reason::name);
    Ok((
        signed_int(py, &entry.serial_number)?,
        datetime(py, entry.time)?,
        reason,
    ))
}

#[pymethods]
impl RevocationList {
    /// Reads the content of a file that holds one list, in PEM or DER.
    #[classmethod]
    fn load(class: &Bound<'_, PyType>, data: Contents<'_>) -> Result<Self> {
        Ok(Self(class.py().detach(|| data.parse(x509::Crl::load))?))
    }

    /// The issuer's name, for display.
    #[getter]
    fn issuer(&self) -> String {
        self.0.issuer().to_string()
    }

    /// When it was issued.
    #[getter]
    fn this_update<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        datetime(py, self.0.this_update())
    }

    /// By when the next one is due.
    #[getter]
    fn next_update<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        self.0
            .next_update()
            .map(|time| datetime(py, time))
            .transpose()
    }

    /// Its number.
    #[getter]
    fn number<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        self.0.number().map(|number| int(py, number)).transpose()
    }

    /// Every entry, as (serial number, time, reason or None).
    fn entries<'py>(&self, py: Python<'py>) -> PyResult<Vec<Entry<'py>>> {
        self.0
            .entries()
            .map(|each| py.check_signals().and_then(|()| entry(py, each)))
            .collect()
    }

    /// The entry that decides this certificate's status, or None. Raises if it has another issuer.
    fn find<'py>(&self, py: Python<'py>, certificate: &Certificate) -> Result<Option<Entry<'py>>> {
        check_issuer(&certificate.0, self.0.issuer())?;
        let found = self.0.find(certificate.0.serial_number());
        Ok(found.map(|found| entry(py, found)).transpose()?)
    }

    /// Raises `InvalidSignature` unless `issuer`, a certificate or a key, signed this list.
    fn verify_signature(&self, issuer: &Bound<'_, PyAny>) -> Result<()> {
        let key = issuer_key(issuer)?;
        Ok(issuer.py().detach(|| self.0.verify_signature(&key))?)
    }

    /// The list in DER.
    fn to_der(&self) -> &[u8] {
        self.0.as_der()
    }

    /// The list in PEM.
    fn to_pem(&self) -> Vec<u8> {
        self.0.to_pem().into_bytes()
    }

    fn __len__(&self) -> usize {
        self.0.len()
    }

    fn __repr__(&self) -> String {
        format!(
            "<RevocationList of {} at {}>",
            self.0.issuer(),
            self.0.this_update()
        )
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Recipe<'py, (Vec<u8>,)> {
        Ok((
            py.get_type::<Self>().getattr("load")?,
            (self.to_der().to_vec(),),
        ))
    }
}

/// A serial number means something only with its issuer.
fn check_issuer(certificate: &bincurve::Certificate, issuer: &x509::Name) -> Result<()> {
    let named = certificate.issuer();
    match named == issuer {
        true => Ok(()),
        false => Err(Raised::unusable(format!(
            "the certificate's issuer is \"{named}\", not \"{issuer}\""
        ))),
    }
}

/// A request for a certificate. `subject` is such as "C=UA, CN=Example".
#[pyfunction]
#[pyo3(signature = (key, subject, *, hash = None))]
fn make_request(key: &SecretKey, subject: &str, hash: Option<&str>) -> Result<CertificateRequest> {
    let hash = hash.map(str::parse).transpose()?;
    Ok(CertificateRequest(x509::Request::new(
        &subject.parse()?,
        &key.0,
        hash,
    )?))
}

/// A certificate that `key` signs: its own, for `subject`, or as `issuer` for a `request`.
///
/// It is valid from `not_before`, or now, until `not_after`, or for `days`, or for a year.
/// `usages` lists "sign", "key-agreement", "time-stamping" or "ocsp". Only the name and the key
/// are taken from a request, and `subject` replaces that name.
#[pyfunction]
#[pyo3(signature = (
    key, subject = None, *, request = None, issuer = None, days = None, not_before = None,
    not_after = None, ca = false, path_length = None, usages = None, crl_url = None,
    ocsp_url = None, issuer_url = None, rnokpp = None, edrpou = None, hash = None,
    allow_custom_curve = false
))]
fn make_cert(
    key: &SecretKey,
    subject: Option<&str>,
    request: Option<&CertificateRequest>,
    issuer: Option<&Certificate>,
    days: Option<u32>,
    not_before: Option<&Bound<'_, PyAny>>,
    not_after: Option<&Bound<'_, PyAny>>,
    ca: bool,
    path_length: Option<u32>,
    usages: Option<Items<'_>>,
    crl_url: Option<&str>,
    ocsp_url: Option<&str>,
    issuer_url: Option<&str>,
    rnokpp: Option<&str>,
    edrpou: Option<&str>,
    hash: Option<&str>,
    allow_custom_curve: bool,
) -> Result<Certificate> {
    let start = time(not_before)?;
    let end = match (not_after, days) {
        (Some(_), Some(_)) => return Err(Raised::unusable("give days or not_after, not both")),
        (Some(_), None) => time(not_after)?,
        (None, days) => start.plus_days(days.unwrap_or(365).into()),
    };
    let subject: Option<x509::Name> = subject.map(str::parse).transpose()?;
    let mut builder = match (&subject, request, issuer) {
        (Some(subject), None, None) => {
            CertificateBuilder::new(subject, &key.0.verifying_key(), start..=end)
        }
        (_, Some(request), Some(_)) => {
            let options = LoadOptions::new().allow_custom_curve(allow_custom_curve);
            let builder = CertificateBuilder::for_request(&request.0, &options, start..=end)?;
            subject.iter().fold(builder, CertificateBuilder::subject)
        }
        _ => {
            return Err(Raised::unusable(
                "give a subject alone, or a request and an issuer",
            ));
        }
    };
    match (ca, path_length) {
        (true, _) => builder = builder.ca(path_length),
        (false, Some(_)) => return Err(Raised::unusable("path_length needs ca=True")),
        (false, None) => {}
    }
    if let Some(usages) = usages {
        let usages = usages.each(|usage| Ok(usage.extract::<&str>()?.parse()?))?;
        builder = usages.into_iter().fold(builder, CertificateBuilder::usage);
    }
    builder = crl_url
        .into_iter()
        .fold(builder, CertificateBuilder::crl_url);
    builder = ocsp_url
        .into_iter()
        .fold(builder, CertificateBuilder::ocsp_url);
    builder = issuer_url
        .into_iter()
        .fold(builder, CertificateBuilder::issuer_url);
    builder = rnokpp.into_iter().fold(builder, CertificateBuilder::rnokpp);
    builder = edrpou.into_iter().fold(builder, CertificateBuilder::edrpou);
    if let Some(hash) = hash {
        builder = builder.hash(hash.parse()?);
    }
    Ok(Certificate(match issuer {
        Some(issuer) => builder.issue(&issuer.0, &key.0, &mut OsRandom)?,
        None => builder.self_signed(&key.0, &mut OsRandom)?,
    }))
}

/// The revocation list of `issuer`, whose key is `key`, with the certificates in `revoke`.
///
/// It is issued at `this_update`, or now, and the next is due in `days`. `reason` is such as
/// "key-compromise" or "hold". The default `number` is its time, in seconds since 1970.
#[pyfunction]
#[pyo3(signature = (
    key, issuer, revoke = None, *, days = 30, this_update = None, revoked_at = None, reason = None,
    number = None, hash = None
))]
fn make_crl(
    key: &SecretKey,
    issuer: &Certificate,
    revoke: Option<Items<'_>>,
    days: u32,
    this_update: Option<&Bound<'_, PyAny>>,
    revoked_at: Option<&Bound<'_, PyAny>>,
    reason: Option<&str>,
    number: Option<u64>,
    hash: Option<&str>,
) -> Result<RevocationList> {
    let now = time(this_update)?;
    let since = revoked_at.map_or(Ok(now), |at| time(Some(at)))?;
    let reason = reason.map(str::parse).transpose()?;
    let mut builder = CrlBuilder::new(now, Some(now.plus_days(days.into())));
    builder = number.into_iter().fold(builder, CrlBuilder::number);
    if let Some(hash) = hash {
        builder = builder.hash(hash.parse()?);
    }
    for certificate in revoke
        .as_ref()
        .map_or(Ok(Vec::new()), Items::instances::<Certificate>)?
    {
        check_issuer(&certificate.0, issuer.0.subject())?;
        builder = builder.revoke(certificate.0.serial_number(), since, reason);
    }
    Ok(RevocationList(builder.issue(&issuer.0, &key.0)?))
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<CertificateRequest>()?;
    module.add_class::<RevocationList>()?;
    module.add_function(wrap_pyfunction!(make_request, module)?)?;
    module.add_function(wrap_pyfunction!(make_cert, module)?)?;
    module.add_function(wrap_pyfunction!(make_crl, module)?)
}
