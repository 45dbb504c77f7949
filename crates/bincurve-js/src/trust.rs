//! Anchors, and the validation of certificates.

use bincurve::pki::Trust;
use bincurve::{Certificate, Time};
use wasm_bindgen::prelude::*;

use crate::error::Result;
use crate::network::Exchange;

/// A time from the seconds since 1970.
pub fn time(seconds: f64) -> Result<Time> {
    Ok(Time::from_unix(seconds as i64)?)
}

/// Anchors, other certificates and revocation data.
#[wasm_bindgen]
pub struct Validator(pub(crate) Trust);

#[wasm_bindgen]
impl Validator {
    /// One that trusts nothing yet.
    #[wasm_bindgen(constructor)]
    pub fn new(revocation: bool, allow_weak: bool, allow_custom_curve: bool) -> Validator {
        let trust = Trust::new().revocation(revocation).allow_weak(allow_weak);
        Self(trust.allow_custom_curve(allow_custom_curve))
    }

    /// Trusts the certificates of a file.
    pub fn add_anchors(&mut self, data: &[u8]) -> Result<()> {
        Ok(self.0.load_anchors(data)?)
    }

    /// Keeps the certificates of a file for paths.
    pub fn add_certificates(&mut self, data: &[u8]) -> Result<()> {
        Ok(self.0.load_certificates(data)?)
    }

    /// Keeps the CRLs of a file.
    pub fn add_crls(&mut self, data: &[u8]) -> Result<()> {
        Ok(self.0.load_crls(data)?)
    }

    /// Keeps the OCSP answer of a file.
    pub fn add_ocsp(&mut self, data: &[u8]) -> Result<()> {
        Ok(self.0.load_ocsp(data)?)
    }

    /// The report on the leaf of a chain in JSON, unless a request waits.
    pub fn verify_certificate(
        &self,
        data: &[u8],
        at: f64,
        clock: f64,
        online: bool,
        exchange: &mut Exchange,
    ) -> Result<Option<String>> {
        let (at, clock, chain) = (time(at)?, time(clock)?, Certificate::load_all(data)?);
        let leaf = Certificate::leaf(&chain)?;
        let report = exchange.run(|network| {
            (self.0).verify_certificate_at(leaf, &chain, at, clock, online.then_some(network))
        });
        Ok(report.map(|report| report.to_value().to_json()))
    }
}
