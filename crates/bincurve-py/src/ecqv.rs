//! Implicit certificates (SEC 4) in any layout.

use bincurve::ecqv::Layout;
use bincurve::{OsRandom, Scalar};
use pyo3::prelude::*;

use crate::convert::Data;
use crate::error::Result;
use crate::public_key::PublicKey;
use crate::secret_key::SecretKey;

/// Where the compressed point stands in an implicit certificate, and the hash of the whole.
#[pyclass(module = "bincurve", frozen)]
struct EcqvLayout(Layout);

#[pymethods]
impl EcqvLayout {
    #[new]
    #[pyo3(signature = (point_offset, hash = "sha256"))]
    fn new(point_offset: usize, hash: &str) -> Result<Self> {
        Ok(Self(Layout::new(hash.parse()?, point_offset)))
    }

    /// The authority's step. Returns the certificate and the contribution to the private key.
    ///
    /// `request` is the public half of a fresh key. `template` is the certificate with any bytes
    /// where the point goes.
    fn issue(
        &self,
        ca: &SecretKey,
        request: &PublicKey,
        template: Data<'_>,
    ) -> Result<(Vec<u8>, Vec<u8>)> {
        let mut certificate = template.to_vec();
        let contribution =
            (self.0).issue(ca.ec()?, request.ec()?, &mut certificate, &mut OsRandom)?;
        Ok((certificate, contribution.to_bytes().to_vec()))
    }

    /// The subject's public key. Any certificate gives one, so alone this proves nothing.
    fn extract(&self, ca: &PublicKey, certificate: Data<'_>) -> Result<PublicKey> {
        Ok(self.0.extract(ca.ec()?, &certificate)?.into())
    }

    /// The subject's private key, checked against the certificate.
    fn receive(
        &self,
        ca: &PublicKey,
        certificate: Data<'_>,
        request: &SecretKey,
        contribution: Data<'_>,
    ) -> Result<SecretKey> {
        let (ca, request) = (ca.ec()?, request.ec()?);
        let contribution = Scalar::from_bytes(ca.curve(), &contribution)?;
        Ok(self
            .0
            .receive(ca, &certificate, request, &contribution)?
            .into())
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<EcqvLayout>()
}
