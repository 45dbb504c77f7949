//! The WebAssembly half of the npm package. Each function is one call of the library. The
//! TypeScript in `ts/` gives them their public form: options, promises and classes of errors.

mod certificates;
mod error;
mod keys;
mod messages;
mod network;
mod pieces;
mod trust;

use bincurve::{Curve, Error, LoadOptions, Value, Zeroizing};
use wasm_bindgen::prelude::*;

use crate::error::Result;

/// What a caller knows about a key file.
#[wasm_bindgen]
pub struct Opening {
    password: Option<Zeroizing<Vec<u8>>>,
    key_password: Option<Zeroizing<Vec<u8>>>,
    curve: Option<Curve>,
    allow_custom_curve: bool,
}

#[wasm_bindgen]
impl Opening {
    /// Passwords are in UTF-8.
    #[wasm_bindgen(constructor)]
    pub fn new(
        password: Option<Vec<u8>>,
        key_password: Option<Vec<u8>>,
        curve: Option<String>,
        allow_custom_curve: bool,
    ) -> Result<Opening> {
        Ok(Self {
            password: password.map(Zeroizing::new),
            key_password: key_password.map(Zeroizing::new),
            curve: parse(curve)?,
            allow_custom_curve,
        })
    }
}

impl Opening {
    fn options(&self) -> LoadOptions<'_> {
        let mut options = LoadOptions::new().allow_custom_curve(self.allow_custom_curve);
        if let Some(password) = &self.password {
            options = options.password(password);
        }
        if let Some(password) = &self.key_password {
            options = options.key_password(password);
        }
        self.curve.iter().cloned().fold(options, LoadOptions::curve)
    }
}

/// An option that is given by name.
fn parse<T: std::str::FromStr<Err = Error>>(name: Option<String>) -> Result<Option<T>> {
    Ok(name.as_deref().map(str::parse).transpose()?)
}

/// What a file holds, in JSON.
#[wasm_bindgen]
pub fn inspect(data: Vec<u8>, opening: Opening) -> Result<String> {
    let found = bincurve::inspect(&Zeroizing::new(data), &opening.options())?;
    Ok(found.to_value().to_json())
}

/// The names of the curves, in JSON.
#[wasm_bindgen]
pub fn curves() -> String {
    let names = Curve::all().map(|curve| Value::Text(curve.name().into()));
    Value::List(names.collect()).to_json()
}
