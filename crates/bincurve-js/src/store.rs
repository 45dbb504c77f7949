//! Key stores.

use bincurve::{KeyStore, Purpose, Value, Zeroizing};
use wasm_bindgen::prelude::*;

use crate::Opening;
use crate::certificates::Certificates;
use crate::error::Result;
use crate::keys::Secret;
use crate::trust::time;

/// The keys and certificates of a file.
#[wasm_bindgen]
pub struct Store(pub(crate) KeyStore);

#[wasm_bindgen]
impl Store {
    /// Opens a key store, or any file of private keys.
    pub fn load(data: Vec<u8>, opening: Opening) -> Result<Store> {
        Ok(Self(KeyStore::load(
            &Zeroizing::new(data),
            &opening.options(),
        )?))
    }

    /// A store of one key.
    pub fn of(key: &Secret) -> Store {
        Self(key.0.clone().into())
    }

    /// The keys, in the file's order.
    pub fn keys(&self) -> Vec<Secret> {
        (self.0.keys().iter().map(|each| Secret(each.key().clone()))).collect()
    }

    /// The file's format, what it says of each key, and why any was passed over, in JSON.
    pub fn describe(&self) -> Result<String> {
        let text = |text: Option<&str>| text.map_or(Value::Null, |text| Value::Text(text.into()));
        let labels =
            |entry: usize, name| vec![("entry", Value::Number(entry as u64)), ("name", text(name))];
        let (mut usable, mut unusable) = (Vec::new(), Vec::new());
        for key in self.0.keys() {
            let identifier = bincurve::hex::encode(&key.identifier()?);
            let mut fields = labels(key.entry(), key.name());
            fields.push(("identifier", text(str::from_utf8(&identifier).ok())));
            usable.push(Value::Record(fields));
        }
        for key in self.0.skipped() {
            let mut fields = labels(key.entry(), key.name());
            fields.push(("code", text(Some(key.reason().code()))));
            fields.push(("message", Value::Text(key.reason().to_string())));
            unusable.push(Value::Record(fields));
        }
        Ok(Value::Record(vec![
            ("format", text(self.0.format().map(|format| format.name()))),
            ("integrity", text(self.0.integrity())),
            ("entries", Value::List(usable)),
            ("unusable", Value::List(unusable)),
        ])
        .to_json())
    }

    /// The certificates, in the file's order.
    pub fn certificates(&self) -> Certificates {
        Certificates(self.0.certificates().to_vec())
    }

    /// The one certificate under which the store would sign, or agree on a key.
    pub fn identity(&self, given: &Certificates, signs: bool, now: f64) -> Result<Certificates> {
        let purpose = if signs {
            Purpose::Sign
        } else {
            Purpose::KeyAgreement
        };
        let (_, certificate) = self.0.identity(&given.0, purpose, time(now)?)?;
        Ok(Certificates(vec![certificate.clone()]))
    }
}
