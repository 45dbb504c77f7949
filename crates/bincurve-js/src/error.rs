//! Errors, which `ts/errors.ts` turns into instances of its classes.

use bincurve::Error;
use bincurve::pki::Refusal;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "./errors.js")]
extern "C" {
    #[wasm_bindgen(js_name = makeError)]
    fn make_error(code: &str, message: &str) -> JsValue;
}

/// What a function throws.
pub struct Thrown(pub JsValue);

pub type Result<T> = std::result::Result<T, Thrown>;

impl Thrown {
    /// For an option whose value cannot be used.
    pub fn option(message: &str) -> Self {
        Self(make_error("invalid-option", message))
    }
}

impl From<Thrown> for JsValue {
    fn from(thrown: Thrown) -> Self {
        thrown.0
    }
}

impl From<Error> for Thrown {
    fn from(error: Error) -> Self {
        Self(make_error(error.code(), &error.to_string()))
    }
}

impl From<Refusal> for Thrown {
    fn from(refusal: Refusal) -> Self {
        Self(make_error("refused", &refusal.to_string()))
    }
}
