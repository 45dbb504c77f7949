//! The library's requests, which JavaScript answers between runs of a job.

use bincurve::OsRandom;
use bincurve::pki::{FetchRequest, Network, Replay};
use wasm_bindgen::prelude::*;

use crate::error::Result;

/// The answers so far, and the request that waits for one.
#[wasm_bindgen]
pub struct Exchange {
    replay: Replay,
    pending: Option<FetchRequest>,
}

impl Exchange {
    /// `None` if the job has a request.
    pub fn run<T>(&mut self, job: impl FnOnce(&mut Network) -> T) -> Option<T> {
        let outcome = self.replay.run(job);
        outcome.map_err(|request| self.pending = Some(request)).ok()
    }
}

/// A request, as the caller's function gets it.
#[wasm_bindgen(getter_with_clone)]
pub struct Question {
    /// `time-stamp`, `ocsp`, `crl` or `issuer`.
    pub purpose: String,
    /// The address.
    pub url: String,
    /// Whether the address is from a certificate.
    pub from_certificate: bool,
    /// What to POST.
    pub body: Option<Vec<u8>>,
    /// The body's media type.
    pub content_type: Option<String>,
    /// The longest answer.
    pub max_length: usize,
}

#[wasm_bindgen]
impl Exchange {
    /// Draws the nonces.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Result<Exchange> {
        let (replay, pending) = (Replay::new(&mut OsRandom)?, None);
        Ok(Self { replay, pending })
    }

    /// The request that waits.
    pub fn question(&self) -> Option<Question> {
        self.pending.as_ref().map(|request| Question {
            purpose: request.purpose().name().into(),
            url: request.url().into(),
            from_certificate: request.is_from_certificate(),
            body: request.body().map(Vec::from),
            content_type: request.content_type().map(String::from),
            max_length: request.max_len(),
        })
    }

    /// Gives the response's body, or else says why there is none.
    pub fn answer(&mut self, body: Option<Vec<u8>>, failure: String) {
        if let Some(request) = self.pending.take() {
            self.replay.answer(request, body.ok_or(failure));
        }
    }
}
