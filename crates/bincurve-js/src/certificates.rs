//! Certificates.

use bincurve::{Certificate, LoadOptions, Time, Value};
use wasm_bindgen::prelude::*;

use crate::error::Result;
use crate::keys::Public;

/// A list of certificates.
#[wasm_bindgen]
#[derive(Default)]
pub struct Certificates(pub(crate) Vec<Certificate>);

#[wasm_bindgen]
impl Certificates {
    /// An empty list.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Certificates {
        Self::default()
    }

    /// Adds every certificate of a file.
    pub fn add_all(&mut self, data: &[u8]) -> Result<()> {
        self.0.extend(Certificate::load_all(data)?);
        Ok(())
    }

    /// Adds the one certificate of a file, or the leaf of its chain.
    pub fn add_leaf(&mut self, data: &[u8]) -> Result<()> {
        self.0.push(Certificate::load(data)?);
        Ok(())
    }

    /// The facts of each certificate, in JSON.
    pub fn describe(&self) -> String {
        let text = |text: Option<&str>| text.map_or(Value::Null, |text| Value::Text(text.into()));
        let describe = |each: &Certificate| {
            let serial_number = bincurve::hex::encode(each.serial_number());
            let (start, end) = each.validity().ok().map(|dates| dates.into_inner()).unzip();
            // A date that cannot be read becomes an invalid `Date`.
            let date = |time: Option<Time>| Value::Text(time.iter().map(Time::to_string).collect());
            let usages = each.usages().into_iter().map(Value::Text).collect();
            Value::Record(vec![
                ("subject", Value::Text(each.subject().to_string())),
                ("issuer", Value::Text(each.issuer().to_string())),
                ("serialNumber", text(str::from_utf8(&serial_number).ok())),
                ("notBefore", date(start)),
                ("notAfter", date(end)),
                ("rnokpp", text(each.rnokpp())),
                ("edrpou", text(each.edrpou())),
                ("usages", Value::List(usages)),
                ("isCa", Value::Flag(each.is_ca())),
                ("isSelfIssued", Value::Flag(each.names_issuer(each))),
            ])
        };
        Value::List(self.0.iter().map(describe).collect()).to_json()
    }

    /// One certificate in DER.
    pub fn der(&self, index: usize) -> Vec<u8> {
        self.0[index].as_der().to_vec()
    }
}

/// A certificate in PEM.
#[wasm_bindgen]
pub fn certificate_pem(der: &[u8]) -> Result<String> {
    Ok(Certificate::from_der(der)?.to_pem())
}

/// A certificate's key.
#[wasm_bindgen]
pub fn certificate_key(der: &[u8], allow_custom_curve: bool) -> Result<Public> {
    let options = LoadOptions::new().allow_custom_curve(allow_custom_curve);
    Ok(Public(Certificate::from_der(der)?.verifying_key(&options)?))
}

/// Whether a certificate is that of a key.
#[wasm_bindgen]
pub fn certificate_has_key(der: &[u8], key: &Public) -> Result<bool> {
    Ok(Certificate::from_der(der)?.has_key(&key.0))
}
