//! The WebAssembly half of the npm package. Each function is one call of the library. The
//! TypeScript in `ts/` gives them their public form: options, promises and classes of errors.

mod certificates;
mod envelopes;
mod error;
mod job;
mod keys;
mod network;
mod pieces;
mod signing;
mod store;
mod trust;
mod validation;

use std::alloc::System;

use bincurve::cms::SignedData;
use bincurve::document::{self, Source};
use bincurve::pki::{Cause, Code, Format};
use bincurve::{Curve, Error, FileKind, LoadOptions, Value, Zeroizing};
use wasm_bindgen::prelude::*;
use zeroizing_alloc::ZeroAlloc;

use crate::error::Result;

/// Wipes each block as it is freed. Arguments pass through blocks that the library never owns.
#[global_allocator]
static ALLOCATOR: ZeroAlloc<System> = ZeroAlloc(System);

/// What a caller knows about a key file.
#[wasm_bindgen]
pub struct Opening {
    password: Option<Zeroizing<Vec<u8>>>,
    key_password: Option<Zeroizing<Vec<u8>>>,
    curve: Option<Curve>,
    allow_custom_curve: bool,
    entry: Option<String>,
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
        entry: Option<String>,
    ) -> Result<Opening> {
        Ok(Self {
            password: password.map(Zeroizing::new),
            key_password: key_password.map(Zeroizing::new),
            curve: parse(curve)?,
            allow_custom_curve,
            entry,
        })
    }
}

impl Opening {
    fn options(&self) -> LoadOptions<'_> {
        let options = LoadOptions::new().allow_custom_curve(self.allow_custom_curve);
        let mut options = options.entry(self.entry.as_deref());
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

/// What a file is, if its start tells that and it may be too long to inspect.
#[wasm_bindgen]
pub fn long_kind(head: Vec<u8>) -> Result<Option<String>> {
    let head = Zeroizing::new(head);
    let is_envelope = |error: Error| error.found() == Some(FileKind::Envelope);
    let kind = match document::format_of(&mut Source::bytes(&head))? {
        Format::Xades => "xml",
        Format::Pades => "pdf",
        Format::AsicS | Format::AsicE => "zip",
        _ if !bincurve::is_streamed_message(&head) => return Ok(None),
        _ if SignedData::load(&head).is_err_and(is_envelope) => "enveloped message",
        _ => "signed message",
    };
    Ok(Some(kind.into()))
}

/// The names of the curves, in JSON.
#[wasm_bindgen]
pub fn curves() -> String {
    let names = Curve::all().map(|curve| Value::Text(curve.name().into()));
    Value::List(names.collect()).to_json()
}

/// The codes of the library's errors, and of findings, in JSON.
#[wasm_bindgen]
pub fn codes() -> String {
    let text = |text: &str| Value::Text(text.into());
    let row = |code, english| Value::Record(vec![("code", text(code)), ("text", text(english))]);
    let findings = Code::ALL.iter().map(|code| row(code.name(), code.text()));
    let causes = Cause::ALL
        .iter()
        .map(|cause| row(cause.name(), cause.text()));
    let errors = Error::CODES.iter().copied().map(text);
    Value::Record(vec![
        ("errors", Value::List(errors.collect())),
        ("findings", Value::List(findings.collect())),
        ("causes", Value::List(causes.collect())),
    ])
    .to_json()
}

/// A digest part-way through its document.
#[wasm_bindgen]
pub struct Digest(bincurve::Hasher);

#[wasm_bindgen]
impl Digest {
    /// By the hash's name.
    #[wasm_bindgen(constructor)]
    pub fn new(hash: &str) -> Result<Digest> {
        Ok(Self(hash.parse::<bincurve::Hash>()?.hasher()))
    }

    /// Takes the next piece.
    pub fn update(&mut self, piece: &[u8]) {
        self.0.update(piece);
    }

    /// The digest so far.
    pub fn value(&self) -> Result<Vec<u8>> {
        Ok(self.0.clone().finalize()?.to_vec())
    }
}
