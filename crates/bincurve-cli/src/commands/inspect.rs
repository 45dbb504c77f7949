use bincurve::{Error, Inspection, Value};
use clap::Args;

use crate::failure::{About, Result};
use crate::input::Input;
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
        let data = self.file.read_up_to(bincurve::limits::MAX_CRL_LEN)?;
        let inspect = |options: &bincurve::LoadOptions| bincurve::inspect(&data, options);
        let found = (self.keys).open(&self.file, &data, inspect, |found| {
            found.as_ref().ok()?.problem()
        })?;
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
    let valid = match found.problem() {
        // Of these, "valid" would be read as a verdict on the signatures.
        None if ["signed message", "transport"].contains(&found.kind()) => None,
        None => Some(true),
        // The key was not checked, so it may well be sound.
        Some(
            Error::PasswordRequired
            | Error::WrongPassword
            | Error::KeyPasswordRequired
            | Error::WrongKeyPassword
            | Error::UnknownEntry
            | Error::CustomCurve,
        ) => None,
        Some(_) => Some(false),
    };
    let kind = ("kind", Value::Text(found.kind().into()));
    let valid = ("valid", valid.map_or(Value::Null, Value::Flag));
    [&[kind], found.fields(), &[valid]].concat()
}
