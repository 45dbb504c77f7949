//! Encrypting and decrypting documents.

use bincurve::OsRandom;
use bincurve::document::{Decrypt, Encrypt};
use wasm_bindgen::prelude::*;

use crate::certificates::Certificates;
use crate::error::{Result, json};
use crate::job::Job;
use crate::parse;
use crate::pieces::{Reader, Writer};
use crate::store::Store;

#[wasm_bindgen]
impl Job {
    /// Writes an envelope, and gives the warnings in JSON.
    pub fn encrypt(&self, content: &Reader, to: &Certificates, mut out: &Writer) -> Result<String> {
        let mut encrypt = Encrypt::new(&to.0);
        encrypt.cipher = parse(self.choices.text("cipher"))?;
        (encrypt.sender, encrypt.certificates) = (self.keys.as_ref(), &self.certificates);
        encrypt.transport = self.transport.clone();
        encrypt.allow_custom_curve = self.choices.flag("allowCustomCurve");
        let done = encrypt.run(content.source(), &mut out, self.now, &mut OsRandom)?;
        Ok(json(&done.warnings))
    }

    /// Writes an envelope's content.
    pub fn decrypt(&self, message: &Reader, keys: &Store, mut out: &Writer) -> Result<()> {
        let mut decrypt = Decrypt::new(&keys.0);
        decrypt.certificates = &self.certificates;
        decrypt.allow_custom_curve = self.choices.flag("allowCustomCurve");
        Ok(decrypt.run(message.source(), &mut out).map(drop)?)
    }
}
