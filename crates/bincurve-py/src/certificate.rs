//! X.509 certificates, and the description of files.

use bincurve::LoadOptions;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyType};

use crate::contents::Contents;
use crate::convert::{Recipe, Text, datetime, int, wrong_type};
use crate::curve::CurveOrName;
use crate::error::Result;
use crate::public_key::PublicKey;
use crate::scheme::load_options;

/// An X.509 certificate. Nothing here checks dates, extensions, chains or revocation.
#[pyclass(module = "bincurve", frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub struct Certificate(pub bincurve::Certificate);

/// The `int` of an INTEGER's content.
pub fn signed_int<'py>(py: Python<'py>, bytes: &[u8]) -> PyResult<Bound<'py, PyAny>> {
    let unsigned = int(py, bytes)?;
    match bytes.first() {
        Some(0x80..) => unsigned.sub(int(py, &[1])?.lshift(8 * bytes.len())?),
        _ => Ok(unsigned),
    }
}

/// The key of a `Certificate` or a `PublicKey`.
pub fn issuer_key(issuer: &Bound<'_, PyAny>) -> Result<bincurve::VerifyingKey> {
    match (issuer.cast::<Certificate>(), issuer.cast::<PublicKey>()) {
        (Ok(certificate), _) => Ok(certificate.get().public_key(false)?.0),
        (_, Ok(key)) => Ok(key.get().0.clone()),
        _ => Err(wrong_type("a Certificate or a PublicKey", issuer).into()),
    }
}

#[pymethods]
impl Certificate {
    /// Reads the content of a file that holds a certificate, in PEM or DER. Of a chain or a
    /// .p7b it is the one that issued none of the others.
    #[classmethod]
    fn load(_class: &Bound<'_, PyType>, data: Contents<'_>) -> Result<Self> {
        Ok(Self(data.parse(bincurve::Certificate::load)?))
    }

    /// Reads every certificate of a chain, a .p7b or a signed message, whatever their keys.
    #[classmethod]
    fn load_all(class: &Bound<'_, PyType>, data: Contents<'_>) -> Result<Vec<Self>> {
        let all = class
            .py()
            .detach(|| data.parse(bincurve::Certificate::load_all))?;
        Ok(all.into_iter().map(Self).collect())
    }

    /// The subject's name, for display.
    #[getter]
    fn subject(&self) -> String {
        self.0.subject().to_string()
    }

    /// The issuer's name, for display.
    #[getter]
    fn issuer(&self) -> String {
        self.0.issuer().to_string()
    }

    /// The serial number. Some old certificates have a negative one.
    #[getter]
    fn serial_number<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        signed_int(py, self.0.serial_number())
    }

    /// The common name in the subject's name, or None.
    #[getter]
    fn common_name(&self) -> Option<&str> {
        self.0.subject().get("CN")
    }

    /// The surname in the subject's name, or None.
    #[getter]
    fn surname(&self) -> Option<&str> {
        self.0.subject().get("SN")
    }

    /// The given name in the subject's name, or None.
    #[getter]
    fn given_name(&self) -> Option<&str> {
        self.0.subject().get("GN")
    }

    /// The organisation in the subject's name, or None.
    #[getter]
    fn organization(&self) -> Option<&str> {
        self.0.subject().get("O")
    }

    /// The title in the subject's name, or None.
    #[getter]
    fn title(&self) -> Option<&str> {
        self.0.subject().get("title")
    }

    /// Whether it claims to be a qualified certificate. Anyone can write that into one.
    #[getter]
    fn qualified(&self) -> bool {
        self.0.is_qualified()
    }

    /// The first second of validity, in UTC.
    #[getter]
    fn not_before<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyAny>> {
        Ok(datetime(py, *self.0.validity()?.start())?)
    }

    /// The last second of validity, in UTC.
    #[getter]
    fn not_after<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyAny>> {
        Ok(datetime(py, *self.0.validity()?.end())?)
    }

    /// `not_before` and `not_after`.
    #[getter]
    fn validity<'py>(&self, py: Python<'py>) -> Result<(Bound<'py, PyAny>, Bound<'py, PyAny>)> {
        let (start, end) = self.0.validity()?.into_inner();
        Ok((datetime(py, start)?, datetime(py, end)?))
    }

    /// A person's Ukrainian tax number, or None.
    #[getter]
    fn rnokpp(&self) -> Option<&str> {
        self.0.rnokpp()
    }

    /// An organisation's Ukrainian code, or None.
    #[getter]
    fn edrpou(&self) -> Option<&str> {
        self.0.edrpou()
    }

    /// What its key usage and extended key usage list, such as "sign" and "key-agreement".
    #[getter]
    fn usages(&self) -> Vec<String> {
        self.0.usages()
    }

    /// Whether its basic constraints make it a certification authority.
    #[getter]
    fn is_ca(&self) -> bool {
        self.0.is_ca()
    }

    /// The subject's key.
    #[pyo3(signature = (*, allow_custom_curve = false))]
    fn public_key(&self, allow_custom_curve: bool) -> Result<PublicKey> {
        let options = LoadOptions::new().allow_custom_curve(allow_custom_curve);
        Ok(PublicKey(self.0.verifying_key(&options)?))
    }

    /// Raises `InvalidSignature` unless `issuer`, a certificate or a key, signed this certificate.
    fn verify_signature(&self, issuer: &Bound<'_, PyAny>) -> Result<()> {
        Ok(self.0.verify_signature(&issuer_key(issuer)?)?)
    }

    /// The certificate in PEM.
    fn to_pem(&self) -> Vec<u8> {
        self.0.to_pem().into_bytes()
    }

    /// The certificate in DER.
    fn to_der(&self) -> &[u8] {
        self.0.as_der()
    }

    fn __repr__(&self) -> String {
        format!("<Certificate of {}>", self.0.subject())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Recipe<'py, (Vec<u8>,)> {
        let load = py.get_type::<Self>().getattr("load")?;
        Ok((load, (self.to_der().to_vec(),)))
    }
}

/// What a key, certificate or signature file holds, as a dict with no secret in it.
///
/// "kind" says which it is, and "problem" is None or why it cannot be used.
#[pyfunction]
#[pyo3(signature = (data, password = None, *, curve = None, allow_custom_curve = false))]
fn inspect<'py>(
    py: Python<'py>,
    data: Contents<'_>,
    password: Option<Text<'_>>,
    curve: Option<CurveOrName>,
    allow_custom_curve: bool,
) -> Result<Bound<'py, PyDict>> {
    let options = load_options(&password, curve, allow_custom_curve);
    let inspection = py.detach(|| data.parse(|data| bincurve::inspect(data, &options)))?;
    let fields = PyDict::new(py);
    fields.set_item("kind", inspection.kind())?;
    let loads = py.import("json")?.getattr("loads")?;
    for (key, value) in inspection.fields() {
        fields.set_item(key, loads.call1((value.to_json(),))?)?;
    }
    fields.set_item("problem", inspection.problem().map(ToString::to_string))?;
    Ok(fields)
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Certificate>()?;
    module.add_function(wrap_pyfunction!(inspect, module)?)
}
