//! Zigbee Smart Energy: its certificates and its key establishment.

use bincurve::zigbee::{self, Fields, Role};
use bincurve::{OsRandom, Scalar};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyType};

use crate::convert::{Data, Recipe, choice};
use crate::curve::Curve;
use crate::error::{Raised, Result};
use crate::public_key::PublicKey;
use crate::secret_key::SecretKey;

/// A Zigbee implicit certificate: 48 bytes on sect163k1, or 74 on sect283k1.
#[pyclass(module = "bincurve.zigbee", frozen, eq, hash)]
#[derive(PartialEq)]
struct Certificate(zigbee::Certificate);

impl std::hash::Hash for Certificate {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.0.as_bytes().hash(state);
    }
}

fn array<const N: usize>(what: &str, bytes: &[u8]) -> Result<[u8; N]> {
    let found = bytes.len();
    (bytes.try_into())
        .map_err(|_| Raised::unusable(format!("{what} must have {N} bytes, not {found}")))
}

#[pymethods]
impl Certificate {
    #[new]
    fn new(data: Data<'_>) -> Result<Self> {
        Ok(Self(zigbee::Certificate::from_bytes(&data)?))
    }

    /// The authority's step. Returns the certificate and the contribution to the private key.
    ///
    /// `request` is the public half of a fresh key. `subject` and `issuer` have 8 bytes each. On
    /// sect163k1 there are 10 bytes of `attributes`. On sect283k1 there are 8 of `serial`,
    /// `valid_from` (seconds since 1970), `valid_for` (seconds) and `key_usage`. By default the
    /// certificate is for key agreement and never expires, and the other fields are zero.
    #[classmethod]
    #[pyo3(signature = (
        ca, request, *, subject, issuer,
        attributes = None, serial = None, valid_from = None, valid_for = None, key_usage = None
    ))]
    fn issue(
        _class: &Bound<'_, PyType>,
        ca: &SecretKey,
        request: &PublicKey,
        subject: Data<'_>,
        issuer: Data<'_>,
        attributes: Option<Data<'_>>,
        serial: Option<Data<'_>>,
        valid_from: Option<u64>,
        valid_for: Option<u32>,
        key_usage: Option<u8>,
    ) -> Result<(Self, Vec<u8>)> {
        let (ca, request) = (ca.ec()?, request.ec()?);
        let (subject, issuer) = (
            array("the subject", &subject)?,
            array("the issuer", &issuer)?,
        );
        let has_suite2_field =
            serial.is_some() || valid_from.is_some() || valid_for.is_some() || key_usage.is_some();
        let fields = match *ca.curve() == bincurve::Curve::K163 {
            true if has_suite2_field => {
                let reason = "serial, valid_from, valid_for and key_usage are for sect283k1";
                return Err(Raised::unusable(reason));
            }
            false if attributes.is_some() => {
                return Err(Raised::unusable("attributes are for sect163k1"));
            }
            true => Fields::Suite1 {
                subject,
                issuer,
                attributes: array("the attributes", attributes.as_deref().unwrap_or(&[0; 10]))?,
            },
            false => Fields::Suite2 {
                serial: array("the serial number", serial.as_deref().unwrap_or(&[0; 8]))?,
                issuer,
                valid_from: valid_from.unwrap_or(0),
                valid_for: valid_for.unwrap_or(u32::MAX),
                subject,
                key_usage: key_usage.unwrap_or(zigbee::KEY_AGREEMENT),
            },
        };
        let (certificate, r) = zigbee::Certificate::issue(ca, request, &fields, &mut OsRandom)?;
        Ok((Self(certificate), r.to_bytes().to_vec()))
    }

    /// The certificate's curve.
    #[getter]
    fn curve(&self) -> Curve {
        Curve(self.0.curve().clone())
    }

    /// The subject's 8-byte address.
    #[getter]
    fn subject(&self) -> [u8; 8] {
        self.0.subject()
    }

    /// The issuer's 8-byte identifier.
    #[getter]
    fn issuer(&self) -> [u8; 8] {
        self.0.issuer()
    }

    /// Every field but the point, as a dict of the keyword arguments of `issue`.
    fn fields<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let (dict, fields) = (PyDict::new(py), self.0.fields());
        dict.set_item("subject", self.subject())?;
        dict.set_item("issuer", self.issuer())?;
        if let Fields::Suite1 { attributes, .. } = fields {
            dict.set_item("attributes", attributes)?;
        }
        if let Fields::Suite2 {
            serial,
            valid_from,
            valid_for,
            key_usage,
            ..
        } = fields
        {
            dict.set_item("serial", serial)?;
            dict.set_item("valid_from", valid_from)?;
            dict.set_item("valid_for", valid_for)?;
            dict.set_item("key_usage", key_usage)?;
        }
        Ok(dict)
    }

    /// The subject's public key. Any certificate gives one, so alone this proves nothing.
    fn extract(&self, ca: &PublicKey) -> Result<PublicKey> {
        Ok(self.0.extract(ca.ec()?)?.into())
    }

    /// The subject's private key, checked against the certificate.
    fn receive(
        &self,
        ca: &PublicKey,
        request: &SecretKey,
        contribution: Data<'_>,
    ) -> Result<SecretKey> {
        let contribution = Scalar::from_bytes(self.0.curve(), &contribution)?;
        Ok(self
            .0
            .receive(ca.ec()?, request.ec()?, &contribution)?
            .into())
    }

    fn __bytes__(&self) -> &[u8] {
        self.0.as_bytes()
    }

    fn __repr__(&self) -> String {
        let subject = u64::from_be_bytes(self.subject());
        format!(
            "<Zigbee certificate of {subject:016x} on {}>",
            self.0.curve()
        )
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Recipe<'py, (Vec<u8>,)> {
        Ok((
            py.get_type::<Self>().into_any(),
            (self.__bytes__().to_vec(),),
        ))
    }
}

/// One side of key establishment. `key` must be the private key of `certificate`.
#[pyclass(module = "bincurve.zigbee", frozen)]
struct Device(zigbee::Device);

#[pymethods]
impl Device {
    #[new]
    fn new(ca: &PublicKey, certificate: &Certificate, key: &SecretKey) -> Result<Self> {
        let (ca, key) = (ca.ec()?.clone(), key.ec()?.clone());
        Ok(Self(zigbee::Device::new(ca, certificate.0.clone(), key)?))
    }

    /// Runs ECMQV with a peer, as the "initiator" or the "responder". `ephemeral` is a fresh key.
    fn establish(
        &self,
        role: &str,
        ephemeral: &SecretKey,
        peer: &Certificate,
        peer_ephemeral: &PublicKey,
    ) -> Result<Agreement> {
        let roles = [
            ("initiator", Role::Initiator),
            ("responder", Role::Responder),
        ];
        let role = choice("role", role, &roles)?;
        let (ephemeral, peer_ephemeral) = (ephemeral.ec()?, peer_ephemeral.ec()?);
        Ok(Agreement(self.0.establish(
            role,
            ephemeral,
            &peer.0,
            peer_ephemeral,
        )?))
    }
}

/// A link key that waits for the peer's confirmation.
#[pyclass(module = "bincurve.zigbee", frozen)]
struct Agreement(zigbee::Agreement);

#[pymethods]
impl Agreement {
    /// The tag to send: MACU for the initiator, and MACV for the responder.
    #[getter]
    fn tag(&self) -> [u8; 16] {
        self.0.tag()
    }

    /// The link key, if the peer's tag is right. Else raises `InvalidSignature`.
    fn confirm<'py>(&self, py: Python<'py>, peer_tag: Data<'_>) -> Result<Bound<'py, PyBytes>> {
        Ok(PyBytes::new(py, &self.0.confirm(&peer_tag)?))
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("ZigbeeCertificate", module.py().get_type::<Certificate>())?;
    module.add_class::<Agreement>()?;
    module.add_class::<Device>()
}
