//! What the jobs on documents are given.

use bincurve::cms::Transport;
use bincurve::document::{Digests, Source};
use bincurve::{Certificate, Hash, KeyStore, Time};
use wasm_bindgen::prelude::*;

use crate::certificates::Certificates;
use crate::error::Result;
use crate::parse;
use crate::pieces::Reader;
use crate::store::Store;
use crate::trust::time;

#[wasm_bindgen]
extern "C" {
    /// The caller's options, whose types have been checked.
    #[wasm_bindgen(typescript_type = "object")]
    pub type Choices;

    /// An option that is a string, by its name.
    #[wasm_bindgen(method, indexing_getter)]
    pub fn text(this: &Choices, name: &str) -> Option<String>;

    /// An option that is true or false.
    #[wasm_bindgen(method, indexing_getter)]
    pub fn choice(this: &Choices, name: &str) -> Option<bool>;
}

impl Choices {
    /// An option that is off unless it is given.
    pub fn flag(&self, name: &str) -> bool {
        self.choice(name) == Some(true)
    }
}

enum Body {
    Held(Reader),
    /// A stream that gave no bytes.
    Spent,
    Digest(Option<Hash>, Vec<u8>),
    Hashed(Box<Digests>),
}

/// A document or a file, which each run of a job reads anew.
pub struct Input(Option<String>, Body);

impl Input {
    pub fn source(&self) -> Source<'static> {
        let source = match &self.1 {
            Body::Held(reader) => reader.source(),
            Body::Spent => Source::stream(std::io::empty()),
            Body::Digest(hash, digest) => Source::digest(*hash, digest),
            Body::Hashed(digests) => digests.to_source(),
        };
        (self.0.iter()).fold(source, |source, name| source.named(name))
    }
}

/// The inputs of one job. Each run of it has the same time, so that it asks the same questions.
#[wasm_bindgen]
pub struct Job {
    pub(crate) choices: Choices,
    pub(crate) now: Time,
    pub(crate) documents: Vec<Input>,
    /// The signed or encrypted file.
    pub(crate) file: Option<Input>,
    pub(crate) keys: Option<KeyStore>,
    pub(crate) certificates: Vec<Certificate>,
    pub(crate) transport: Option<Transport>,
}

#[wasm_bindgen]
impl Job {
    /// One with no inputs yet.
    #[wasm_bindgen(constructor)]
    pub fn new(choices: Choices, certificates: &Certificates, now: f64) -> Result<Job> {
        Ok(Self {
            choices,
            now: time(now)?,
            documents: Vec::new(),
            file: None,
            keys: None,
            certificates: certificates.0.clone(),
            transport: None,
        })
    }

    /// Gives the signed or encrypted file.
    pub fn set_file(&mut self, name: Option<String>, file: Reader) {
        self.file = Some(Input(name, Body::Held(file)));
    }

    /// Gives a document. With no reader, it is a stream that gave no bytes.
    pub fn add_document(&mut self, name: Option<String>, document: Option<Reader>) {
        (self.documents).push(Input(name, document.map_or(Body::Spent, Body::Held)));
    }

    /// Gives a document by its digest.
    pub fn add_digest(&mut self, digest: Vec<u8>, hash: Option<String>) -> Result<()> {
        self.documents
            .push(Input(None, Body::Digest(parse(hash)?, digest)));
        Ok(())
    }

    /// Takes the next piece of a document that is hashed as it comes.
    pub fn update(&mut self, piece: &[u8]) {
        if let Some(Input(_, Body::Hashed(digests))) = self.documents.last_mut() {
            digests.update(piece);
        }
    }

    /// Gives the keys.
    pub fn set_keys(&mut self, store: &Store) {
        self.keys = Some(store.0.clone());
    }

    /// Asks for the tax service's wrapper, with these names and values in its header.
    pub fn set_transport(&mut self, names: Vec<String>, values: Vec<String>) -> Result<()> {
        let mut fields = names.iter().zip(&values);
        let add =
            |wrapper: Transport, (name, value): (&String, &String)| wrapper.header(name, value);
        self.transport = Some(fields.try_fold(Transport::new(), add)?);
        Ok(())
    }

    /// Whether the file would be read as CMS, so that its document can come in pieces.
    pub fn is_cms(&self) -> Result<bool> {
        let format = bincurve::document::format_of(&mut self.file())?;
        Ok(format == bincurve::pki::Format::Cades)
    }
}

impl Job {
    pub(crate) fn add_hashed(&mut self, digests: Digests) {
        self.documents
            .push(Input(None, Body::Hashed(Box::new(digests))));
    }

    pub(crate) fn file(&self) -> Source<'static> {
        self.file.as_ref().map_or(Source::bytes(&[]), Input::source)
    }

    pub(crate) fn document(&self) -> Option<Source<'static>> {
        self.documents.first().map(Input::source)
    }
}
