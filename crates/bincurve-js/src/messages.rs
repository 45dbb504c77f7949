//! Signing, encrypting and decrypting documents.

use bincurve::cms::{self, Draft, EncryptOptions, EnvelopedData, SignOptions, SignedData, Signing};
use bincurve::{LoadOptions, OsRandom, Zeroizing, pki};
use wasm_bindgen::prelude::*;

use crate::certificates::Certificates;
use crate::error::Result;
use crate::keys::{Copied, Store};
use crate::network::Exchange;
use crate::parse;
use crate::trust::{Validator, time};

/// A signature part-way through its document.
#[wasm_bindgen]
pub struct Signer(Signing, bool);

#[wasm_bindgen]
impl Signer {
    /// The certificates choose the key. `add_to` is a message to add this signer to.
    #[wasm_bindgen(constructor)]
    pub fn new(
        store: &Store,
        certificates: &Certificates,
        now: f64,
        hash: Option<String>,
        add_to: Option<Vec<u8>>,
    ) -> Result<Signer> {
        let options = parse(hash)?
            .into_iter()
            .fold(SignOptions::new(), SignOptions::hash);
        let signing = store.0.signing(&certificates.0, time(now)?, &options)?;
        let Some(earlier) = add_to.as_deref().map(SignedData::load).transpose()? else {
            return Ok(Self(signing, false));
        };
        let detached = earlier.is_detached();
        Ok(Self(signing.add_to(earlier)?, detached))
    }

    /// Whether the message that this signer joins is detached, and so must stay.
    pub fn joins_detached(&self) -> bool {
        self.1
    }

    /// What the signer should know, such as that the certificate has expired.
    pub fn warnings(&self) -> Vec<String> {
        self.0.warnings()
    }

    /// Takes the next piece of the document.
    pub fn update(&mut self, piece: &[u8]) {
        self.0.update(piece);
    }

    /// Signs.
    pub fn finish(self) -> Result<Unwritten> {
        Ok(Unwritten(self.0.finish()?))
    }
}

/// A message that is signed, and can still be raised to a higher level.
#[wasm_bindgen]
pub struct Unwritten(Draft);

#[wasm_bindgen]
impl Unwritten {
    /// Adds a time-stamp, and gives its warnings, unless a request waits.
    pub fn add_time_stamp(
        &mut self,
        url: &str,
        exchange: &mut Exchange,
    ) -> Result<Option<Vec<String>>> {
        let mut draft = self.0.clone();
        let Some(outcome) = exchange.run(|network| pki::add_time_stamp(&mut draft, url, network))
        else {
            return Ok(None);
        };
        let warnings = outcome?.iter().map(ToString::to_string).collect();
        self.0 = draft;
        Ok(Some(warnings))
    }

    /// Adds the path and its revocation data. False if a request waits.
    pub fn extend(
        &mut self,
        trust: &Validator,
        now: f64,
        online: bool,
        exchange: &mut Exchange,
    ) -> Result<bool> {
        let (mut draft, now) = (self.0.clone(), time(now)?);
        let job = |network: &mut pki::Network| {
            trust
                .0
                .extend_to_x_long(&mut draft, now, online.then_some(network))
        };
        let done = exchange.run(job).transpose()?.is_some();
        if done {
            self.0 = draft;
        }
        Ok(done)
    }

    /// The message without its document.
    pub fn detached(&self) -> Vec<u8> {
        self.0.to_detached()
    }

    /// What goes before the document in an attached message, or after it.
    pub fn frame(&self, after: bool) -> Vec<u8> {
        std::mem::take(&mut self.0.frame()[usize::from(after)])
    }
}

/// Chooses the cipher and the sender of an envelope.
#[wasm_bindgen]
pub struct Sealer(EncryptOptions);

#[wasm_bindgen]
impl Sealer {
    /// With an ephemeral key.
    #[wasm_bindgen(constructor)]
    pub fn new(cipher: Option<String>) -> Result<Sealer> {
        Ok(Self(EncryptOptions::new().cipher(parse(cipher)?)))
    }

    /// Uses the sender's own key in its place.
    pub fn sender(&mut self, store: &Store, certificates: &Certificates) -> Result<()> {
        self.0 = store.0.as_sender(&certificates.0, self.0.clone())?;
        Ok(())
    }

    /// EnvelopedData.
    pub fn encrypt(&self, content: Vec<u8>, recipients: &Certificates) -> Result<Vec<u8>> {
        Ok(cms::encrypt(
            &Zeroizing::new(content),
            &recipients.0,
            &self.0,
            &mut OsRandom,
        )?)
    }
}

/// Tries each key against each recipient.
#[wasm_bindgen]
pub fn decrypt(message: &[u8], store: &Store, certificates: &Certificates) -> Result<Copied> {
    let message = EnvelopedData::load(message)?;
    let content = store
        .0
        .decrypt(&message, &certificates.0, &LoadOptions::new())?;
    Ok(Copied::new(&content))
}
