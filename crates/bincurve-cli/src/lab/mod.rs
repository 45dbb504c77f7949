//! The `lab` commands.

mod curve;
mod list;
mod measure;
mod run;
mod vectors;

use std::fmt::Display;

use bincurve_lab::{Arithmetic, Error, Field};
use clap::{Args, Subcommand};
use serde::Serialize;

use crate::failure::{Failure, Result};
use crate::{output, report};

/// Run, count and time published methods. They take variable time: give them no secret
#[derive(Args)]
#[command(after_help = SYNTAX)]
pub struct Lab {
    #[command(subcommand)]
    command: Command,
    /// Print JSON
    #[arg(long, global = true, display_order = 100)]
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
    Conclusions(measure::Conclusions),
    Formula(measure::Formula),
    Curve(curve::Curve),
    Vectors(vectors::Vectors),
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
            Command::Conclusions(command) => command.run(format),
            Command::Formula(command) => command.run(format),
            Command::Curve(command) => command.run(format),
            Command::Vectors(command) => command.run(format),
        }
    }
}

const SYNTAX: &str = "\
Over GF(2^m):
  field    a curve, or the polynomial's exponents: 167,6,0
  element  hex, where bit i is the coefficient of z^i: 1f
  point    hex as in SEC 1, in any form; 00 is infinity
Over GF(p^n) = GF(p)[z]/(z^n - omega), as on oef-28-6, oef-57-3, oef-160-1 and P-224:
  field    a curve, or p=2^31-1,n=6,omega=5; p=7 alone is a prime field, and
           p=7,modulus=z^3+z+1 one for the Euclidean inversions
  element  coefficients, lowest degree first: 5,0,1 is z^2 + 5. Each is decimal or 0x hex, and
           may be negative; put -- before an operand that starts with a minus sign
  point    two elements as X:Y, such as 6,4,4:4,6,6; 00 is infinity. For n = 1, also an
           uncompressed SEC 1 point in hex";

const FIELD_HELP: &str =
    "A curve, a polynomial's exponents such as 167,6,0, or p=2^31-1,n=6,omega=5";

/// The field that `--field` describes.
fn open_field(description: &str) -> Result<Field> {
    Field::open(description).map_err(|error| match error {
        Error::Unknown { .. } => Failure::from(error).hint(format!("--field: {FIELD_HELP}")),
        error => error.into(),
    })
}

const CURVE_HELP: &str =
    "A curve's name, such as K-233 or oef-160-1, or a JSON file that defines one";

/// What the point methods run on.
#[derive(Args)]
struct Running {
    /// Multiply by this field method, such as mul-comb-window; NAME:W also sets its window
    #[arg(long, value_name = "M")]
    multiplier: Option<String>,
    /// Invert by this field method, such as inv-euclid, or divide by one such as div-binary
    #[arg(long, value_name = "M")]
    inverter: Option<String>,
    /// Solve x^2 + x = c by this field method, such as solve-small-table:30
    #[arg(long, value_name = "M")]
    solver: Option<String>,
    /// Where a two-core method divides the scalar, in digits from the lowest
    #[arg(long, value_name = "N")]
    split: Option<usize>,
}

impl Running {
    fn into_parts(self) -> (Arithmetic, Option<usize>) {
        let mut arithmetic = Arithmetic::default();
        (arithmetic.multiplier, arithmetic.inverter) = (self.multiplier, self.inverter);
        arithmetic.solver = self.solver;
        (arithmetic, self.split)
    }
}

/// `--json` may come before the command, where clap cannot see it conflict with `--format`.
fn refuse_both_formats(format: Format, other_format: bool) -> Result {
    if matches!(format, Format::Json) && other_format {
        return Err(
            Failure::unusable("--json and --format ask for different things").hint("leave one out"),
        );
    }
    Ok(())
}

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
            Error::WrongHint { .. } | Error::WrongFormula { .. } => Self::invalid(error),
            Error::NoGenerator { .. } => Self::invalid(error)
                .hint("`bincurve lab curve --field F --search` finds a curve that has one"),
            Error::Unknown { what: "method", .. } => {
                failure.hint("`bincurve lab methods` lists them")
            }
            Error::Unknown { what: "table", .. } => failure.hint("`bincurve lab table` lists them"),
            Error::Unknown { what: "curve", .. } => failure.hint(
                "`bincurve curves` lists the binary curves, and `bincurve lab --help` some others; \
                 a path to a JSON file also works",
            ),
            Error::Unsuited { .. } => {
                failure.hint("`bincurve lab methods --curve C` lists those that do")
            }
            _ => failure,
        }
    }
}
