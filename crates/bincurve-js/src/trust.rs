//! Validation.

use bincurve::pki::{Message, Network, Report, Trust};
use bincurve::{Certificate, Time};
use wasm_bindgen::prelude::*;

use crate::error::Result;
use crate::network::Exchange;
use crate::pieces::Pipe;

/// A time from the seconds since 1970.
pub fn time(seconds: f64) -> Result<Time> {
    Ok(Time::from_unix(seconds as i64)?)
}

/// A signed message, and the digests of its document.
#[wasm_bindgen]
pub struct Signed(Message);

#[wasm_bindgen]
impl Signed {
    /// Reads the message.
    #[wasm_bindgen(constructor)]
    pub fn new(pipe: &Pipe) -> Result<Signed> {
        let message = Message::read(&mut &*pipe, &mut &*pipe).expect("a pipe does not fail");
        Ok(Self(message?.allow_text(true)))
    }

    /// Whether the document is not in the message, and has not been given.
    pub fn needs_content(&self) -> bool {
        self.0.needs_content()
    }

    /// Takes the next piece of the document.
    pub fn update(&mut self, piece: &[u8]) {
        self.0.update(piece);
    }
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

    /// The report in JSON, unless a request waits.
    pub fn verify_cms(
        &self,
        message: &Signed,
        at: f64,
        online: bool,
        exchange: &mut Exchange,
    ) -> Result<Option<String>> {
        let now = time(at)?;
        Ok(report(online, exchange, |network| {
            self.0.verify_cms(&message.0, now, network)
        }))
    }

    /// Likewise for the leaf of a chain.
    pub fn verify_certificate(
        &self,
        data: &[u8],
        at: f64,
        online: bool,
        exchange: &mut Exchange,
    ) -> Result<Option<String>> {
        let (now, chain) = (time(at)?, Certificate::load_all(data)?);
        let leaf = Certificate::leaf(&chain)?;
        Ok(report(online, exchange, |network| {
            self.0.verify_certificate(leaf, &chain, now, network)
        }))
    }
}

fn report(
    online: bool,
    exchange: &mut Exchange,
    job: impl FnOnce(Option<&mut Network>) -> Report,
) -> Option<String> {
    let report = exchange.run(|network| job(online.then_some(network)));
    report.map(|report| report.to_value().to_json())
}
