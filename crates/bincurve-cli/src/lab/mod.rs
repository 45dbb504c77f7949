//! The `lab` commands.

mod list;
mod measure;
mod run;

use std::fmt::Display;

use bincurve_lab::Error;
use clap::{Args, Subcommand};
use serde::Serialize;

use crate::failure::{Failure, Result};
use crate::{output, report};

/// Run, count and time published methods. They take variable time: give them no secret
#[derive(Args)]
pub struct Lab {
    #[command(subcommand)]
    command: Command,
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    Methods(list::Methods),
    Mul(run::Mul),
    Field(run::Field),
    Hints(run::Hints),
    Compare(measure::Compare),
    Table(measure::Table),
}

impl Lab {
    pub fn run(self) -> Result {
        let format = if self.json {
            Format::Json
        } else {
            Format::Text
        };
        match self.command {
            Command::Methods(command) => command.run(format),
            Command::Mul(command) => command.run(format),
            Command::Field(command) => command.run(format),
            Command::Hints(command) => command.run(format),
            Command::Compare(command) => command.run(format),
            Command::Table(command) => command.run(format),
        }
    }
}

const CURVE_HELP: &str =
    "A curve's name, such as K-233 or oef-160-1, or a JSON file that defines one";

#[derive(Clone, Copy)]
enum Format {
    Text,
    Json,
}

impl Format {
    fn print(self, report: &(impl Display + Serialize)) -> Result {
        self.print_as(report, report)
    }

    fn print_as(self, text: impl Display, json: &impl Serialize) -> Result {
        match self {
            Self::Text => output::print_line(text),
            Self::Json => report::print_json(json),
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let failure = Self::unusable(&error);
        match error {
            Error::WrongHint { .. } => Self::invalid(error),
            Error::Unknown { what: "method", .. } => {
                failure.hint("`bincurve lab methods` lists them")
            }
            Error::Unknown { what: "table", .. } => failure.hint("`bincurve lab table` lists them"),
            Error::Unknown { what: "curve", .. } => failure.hint(
                "`bincurve curves` lists the binary curves; a path to a JSON file also works",
            ),
            Error::Unsuited { .. } => {
                failure.hint("`bincurve lab methods --curve C` lists those that do")
            }
            _ => failure,
        }
    }
}
