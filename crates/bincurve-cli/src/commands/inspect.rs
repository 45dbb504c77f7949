use bincurve::{Error, Inspection};
use clap::Args;

use crate::failure::{About, Result};
use crate::input::Input;
use crate::keys::KeyOptions;
use crate::output;
use crate::report::{self, Record};

/// Show what a key, certificate or signature holds, and whether it is valid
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
        let data = self.file.read_up_to(bincurve::limits::MAX_BUNDLE_LEN)?;
        let inspect = |options: &bincurve::LoadOptions| bincurve::inspect(&data, options);
        let found = (self.keys).open(&self.file, &data, inspect, |found| {
            found.as_ref().ok()?.problem()
        })?;
        let found = found.about(&self.file)?;
        let record = describe(&found);
        match self.json {
            true => {
                report::print_json(&record.with("problem", found.problem().map(Error::to_string)))
            }
            false => output::print(record.to_text()),
        }?;
        (found.problem().cloned().map_or(Ok(()), Err)).about(&self.file)
    }
}

fn describe(found: &Inspection) -> Record {
    let mut record = Record::default().with("kind", found.kind());
    for (key, value) in found.fields() {
        record = record.with(key, report::json(value));
    }
    let valid = match found.problem() {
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
    record.with("valid", valid)
}
