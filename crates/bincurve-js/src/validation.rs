//! Validating signed files.

use bincurve::document::{Validate, Validation};
use bincurve::pki::{Message, Report};
use wasm_bindgen::prelude::*;

use crate::error::Result;
use crate::job::Job;
use crate::network::Exchange;
use crate::pieces::Writer;
use crate::trust::{Validator, time};

/// One validation. A CMS message is read once, however many requests its verdict takes.
#[wasm_bindgen]
pub struct Inquiry {
    at: Option<f64>,
    opened: Option<Message>,
    outcome: Option<Validation>,
}

#[wasm_bindgen]
impl Inquiry {
    /// `at` stands for the present.
    #[wasm_bindgen(constructor)]
    pub fn new(at: Option<f64>) -> Inquiry {
        let (opened, outcome) = (None, None);
        Self {
            at,
            opened,
            outcome,
        }
    }

    /// Reads the file as a CMS message.
    pub fn open_cms(&mut self, job: &Job, trust: &Validator) -> Result<()> {
        self.opened = Some(
            self.request(job, trust)?
                .open_cms(job.file(), job.document())?,
        );
        Ok(())
    }

    /// Takes the next piece of that message's document.
    pub fn update(&mut self, piece: &[u8]) {
        self.opened
            .iter_mut()
            .for_each(|opened| opened.update(piece));
    }

    /// The report in JSON, unless a request waits.
    pub fn judge(
        &mut self,
        job: &Job,
        trust: &Validator,
        exchange: &mut Exchange,
    ) -> Result<Option<String>> {
        let (request, online) = (self.request(job, trust)?, job.choices.flag("online"));
        let outcome = exchange.run(|network| {
            let network = online.then_some(network);
            match &self.opened {
                Some(opened) => Ok(request.judge(opened, job.now, network)),
                None => request.run(job.file(), job.document(), job.now, network),
            }
        });
        self.outcome = outcome.transpose()?;
        Ok((self.outcome.as_ref()).map(|outcome| outcome.report().to_value().to_json()))
    }

    /// How many documents the library gave out.
    pub fn count(&self) -> usize {
        self.contents().len()
    }

    /// Writes one of them, and gives its name.
    pub fn extract(&self, index: usize, mut out: &Writer) -> Result<Option<String>> {
        let document = &self.contents()[index];
        document.write_to(&mut out)?;
        Ok(document.name().map(String::from))
    }
}

impl Inquiry {
    fn contents(&self) -> &[bincurve::document::Extracted] {
        self.outcome.as_ref().map_or(&[], Validation::contents)
    }

    fn request<'a>(&self, job: &'a Job, trust: &'a Validator) -> Result<Validate<'a>> {
        let (choices, mut request) = (&job.choices, Validate::new(&trust.0));
        (request.signers, request.keys) = (&job.certificates, job.keys.as_ref());
        request.at = self.at.map(time).transpose()?;
        (request.text, request.time_stamp) = (choices.flag("text"), choices.flag("timeStamp"));
        request.cms_only = choices.flag("cmsOnly");
        request.extract = choices.choice("extract").unwrap_or(request.extract);
        request.signatures_only = choices.flag("signaturesOnly");
        Ok(request)
    }
}

/// The report on a file that cannot be read, in JSON.
#[wasm_bindgen]
pub fn unreadable(name: Option<String>, why: &str) -> String {
    Report::unreadable(name.as_deref(), why)
        .to_value()
        .to_json()
}
