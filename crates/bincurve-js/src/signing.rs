//! Signing documents, and raising their signatures.

use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bincurve::Hash;
use bincurve::document::{self, Extend, Failure, Sign, Signed};
use bincurve::pki::Network;
use wasm_bindgen::prelude::*;

use crate::error::{Result, json};
use crate::job::{Input, Job};
use crate::network::Exchange;
use crate::parse;
use crate::pieces::Writer;
use crate::trust::Validator;

/// What an external key was asked to sign, and what it gave.
#[derive(Default)]
struct Asked {
    question: Option<(Vec<u8>, Hash)>,
    answer: Option<Vec<u8>>,
}

/// Who signs. An external key fails the first run, which is repeated once it has answered.
#[wasm_bindgen]
pub struct Signer {
    signer: document::Signer,
    asked: Arc<Mutex<Asked>>,
}

fn lock(asked: &Mutex<Asked>) -> MutexGuard<'_, Asked> {
    asked.lock().unwrap_or_else(PoisonError::into_inner)
}

#[wasm_bindgen]
impl Signer {
    /// The job's keys or, if it has none, an external one.
    #[wasm_bindgen(constructor)]
    pub fn new(job: &mut Job) -> Signer {
        let asked = Arc::<Mutex<Asked>>::default();
        let shared = asked.clone();
        let ask = move |digest: &[u8], hash| {
            let mut asked = lock(&shared);
            let question = Some((digest.to_vec(), hash));
            if asked.question != question {
                (asked.question, asked.answer) = (question, None);
            }
            (asked.answer.clone()).ok_or_else(|| io::Error::other("the key has not answered"))
        };
        let signer = match job.keys.take() {
            Some(keys) => document::Signer::new(keys, &job.certificates),
            None => document::Signer::external(ask, &job.certificates),
        };
        Self { signer, asked }
    }

    /// The digest that waits for a signature.
    pub fn digest(&self) -> Option<Vec<u8>> {
        let asked = lock(&self.asked);
        (asked.question.clone().filter(|_| asked.answer.is_none())).map(|(digest, _)| digest)
    }

    /// The name of its hash.
    pub fn hash(&self) -> String {
        (lock(&self.asked)
            .question
            .iter()
            .map(|(_, hash)| hash.name()))
        .collect()
    }

    /// Gives its signature.
    pub fn answer(&self, signature: Vec<u8>) {
        lock(&self.asked).answer = Some(signature);
    }
}

impl Job {
    fn with_sign<T>(
        &self,
        signer: &Signer,
        trust: &Validator,
        work: impl FnOnce(&Sign) -> Result<T>,
    ) -> Result<T> {
        let (choices, mut sign) = (&self.choices, Sign::new(&signer.signer));
        let tsa = choices.text("tsa");
        sign.format = parse(choices.text("format"))?.unwrap_or(sign.format);
        sign.signature = parse(choices.text("signature"))?;
        (sign.level, sign.hash) = (parse(choices.text("level"))?, parse(choices.text("hash"))?);
        (sign.tsa, sign.content_time_stamp) = (tsa.as_deref(), choices.choice("contentTimeStamp"));
        (sign.trust, sign.online) = (Some(&trust.0), choices.flag("online"));
        (sign.detached, sign.pem) = (choices.flag("detached"), choices.flag("pem"));
        (sign.reason, sign.location) = (choices.text("reason"), choices.text("location"));
        sign.allow_expired = choices.flag("allowExpired");
        sign.more_signers = choices.flag("moreSigners");
        sign.transport = self.transport.clone();
        work(&sign)
    }

    fn with_extend<T>(
        &self,
        trust: &Validator,
        work: impl FnOnce(&Extend) -> Result<T>,
    ) -> Result<T> {
        let (choices, tsa) = (&self.choices, self.choices.text("tsa"));
        let mut extend = Extend::new(choices.text("level").unwrap_or_default().parse()?);
        (extend.trust, extend.online) = (Some(&trust.0), choices.flag("online"));
        (extend.text, extend.pem) = (choices.flag("text"), choices.flag("pem"));
        extend.tsa = tsa.as_deref();
        work(&extend)
    }
}

/// The findings in JSON, unless a request waits.
fn run(
    exchange: &mut Exchange,
    job: impl FnOnce(&mut Network) -> std::result::Result<Signed, Failure>,
) -> Result<Option<String>> {
    Ok((exchange.run(job).transpose()?).map(|signed| json(&signed.findings)))
}

#[wasm_bindgen]
impl Job {
    /// Lets the document to sign come in pieces.
    pub fn hash_to_sign(&mut self, signer: &Signer, trust: &Validator) -> Result<()> {
        let earlier = self.file.as_ref().map(Input::source);
        let digests = self.with_sign(signer, trust, |sign| Ok(sign.digests(earlier, self.now)?))?;
        self.add_hashed(digests);
        Ok(())
    }

    /// One run of signing. It has no result if a request or the signer waits for an answer.
    pub fn sign(
        &self,
        signer: &Signer,
        trust: &Validator,
        exchange: &mut Exchange,
        mut out: &Writer,
    ) -> Result<Option<String>> {
        let mut documents: Vec<_> = self.documents.iter().map(Input::source).collect();
        let earlier = self.file.as_ref().map(Input::source);
        let outcome = self.with_sign(signer, trust, |sign| {
            run(exchange, |network| {
                sign.run(&mut documents, earlier, &mut out, self.now, Some(network))
            })
        });
        signer.digest().map_or(outcome, |_| Ok(None))
    }

    /// Lets the document of the signature to extend come in pieces.
    pub fn hash_to_extend(&mut self, trust: &Validator) -> Result<()> {
        let digests = self.with_extend(trust, |extend| Ok(extend.digests(self.file())?))?;
        self.add_hashed(digests);
        Ok(())
    }

    /// One run of extending.
    pub fn extend(
        &self,
        trust: &Validator,
        exchange: &mut Exchange,
        mut out: &Writer,
    ) -> Result<Option<String>> {
        self.with_extend(trust, |extend| {
            run(exchange, |network| {
                extend.run(
                    self.file(),
                    self.document(),
                    &mut out,
                    self.now,
                    Some(network),
                )
            })
        })
    }
}
