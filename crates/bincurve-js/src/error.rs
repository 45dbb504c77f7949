//! Errors, which `ts/errors.ts` turns into instances of its classes.

use std::io;

use bincurve::document::Failure;
use bincurve::pki::Finding;
use bincurve::{Error, Value};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "./errors.js")]
extern "C" {
    #[wasm_bindgen(js_name = makeError)]
    fn make_error(code: &str, message: &str, position: Option<f64>) -> JsValue;

    #[wasm_bindgen(js_name = makeRefusal)]
    fn make_refusal(message: &str, findings: &str) -> JsValue;
}

/// What a function throws.
pub struct Thrown(pub JsValue);

pub type Result<T> = std::result::Result<T, Thrown>;

impl Thrown {
    /// For an option whose value cannot be used.
    pub fn option(message: &str) -> Self {
        Self(make_error("invalid-option", message, None))
    }
}

impl From<Thrown> for JsValue {
    fn from(thrown: Thrown) -> Self {
        thrown.0
    }
}

impl From<Error> for Thrown {
    fn from(error: Error) -> Self {
        let position = error.position().map(|position| position as f64);
        Self(make_error(error.code(), &error.to_string(), position))
    }
}

impl From<io::Error> for Thrown {
    fn from(error: io::Error) -> Self {
        Self(match error.kind() {
            io::ErrorKind::OutOfMemory => {
                let message = "the document must be held, and does not fit in WebAssembly's memory";
                make_error("limit-exceeded", message, None)
            }
            _ => make_error("io", &error.to_string(), None),
        })
    }
}

impl From<Failure> for Thrown {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Input(error) => error.into(),
            Failure::Io(error) => error.into(),
            Failure::Refused(refusal) => Self(make_refusal(
                &refusal.to_string(),
                &json(refusal.findings()),
            )),
        }
    }
}

/// Findings, as a report has them.
pub fn json(findings: &[Finding]) -> String {
    Value::List(findings.iter().map(Finding::to_value).collect()).to_json()
}
