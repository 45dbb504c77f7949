use bincurve::{Error, Inspection, Value};
use clap::Args;

use crate::failure::{About, Result};
use crate::input::{Held, Input};
use crate::keys::KeyOptions;
use crate::output;
use crate::report::{self, Record};

/// Show what a key, certificate, signature or other file holds, and whether it is valid
#[derive(Args)]
#[command(
    after_help = "No secret is shown, unless a wrong --curve makes a raw private key pass for a \
    signature. Valid means well formed and usable: to check a signature, use `verify` or \
    `verify-cert`."
)]
pub struct Inspect {
    /// The file; - is standard input
    #[arg(default_value = "-")]
    file: Input,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    keys: KeyOptions,
}

impl Inspect {
    pub fn run(self) -> Result {
        let found = match self.file.read_or_stream(bincurve::limits::MAX_CRL_LEN)? {
            Held::Message(mut file) => {
                bincurve::inspect_message(&mut file, &self.keys.load_options()).about(&self.file)?
            }
            Held::Document(file) => Ok(
                bincurve::inspect_document(file, &self.keys.load_options()).about(&self.file)?
            ),
            Held::Whole(data) => {
                let inspect = |options: &bincurve::LoadOptions| bincurve::inspect(&data, options);
                (self.keys).open(&self.file, &data, inspect, |found| {
                    found.as_ref().ok()?.problem()
                })?
            }
        };
        let found = found.about(&self.file)?;
        let fields = describe(&found);
        match self.json {
            true => {
                let add = |record: Record, (key, value)| record.with(key, report::json(&value));
                let record = fields.into_iter().fold(Record::default(), add);
                report::print_json(&record.with("problem", found.problem().map(Error::to_string)))
            }
            false => output::print(report::outline(&fields)),
        }?;
        (found.problem().cloned().map_or(Ok(()), Err)).about(&self.file)
    }
}

fn describe(found: &Inspection) -> Vec<(&'static str, Value)> {
    let kind = ("kind", Value::Text(found.kind().into()));
    let valid = ("valid", found.is_valid().map_or(Value::Null, Value::Flag));
    [&[kind], found.fields(), &[valid]].concat()
}
