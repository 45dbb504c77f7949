//! The `bincurve` program. It is a library only so that the Python package can install the same
//! command: nothing here is a stable API. Use the `bincurve` crate from Rust.

#![forbid(unsafe_code)]

mod atomic;
mod byte_order;
mod certificates;
mod choices;
mod commands;
mod failure;
mod input;
mod issuing;
mod keys;
#[cfg(feature = "lab")]
mod lab;
mod message;
mod output;
mod password;
mod produce;
mod progress;
mod redact;
mod replace;
mod report;
mod signing;
mod transport;
mod trust;
mod zigbee;

use std::ffi::OsString;
use std::io::{self, Write};

use clap::error::ErrorKind;
use clap::{CommandFactory, FromArgMatches, Parser};

use crate::commands::Command;
use crate::failure::{Failure, Result};

const AFTER_HELP: &str = "\
Example:
  bincurve keygen --curve K-283 -o key.pem
  bincurve pubkey key.pem -o public.pem
  bincurve sign --key key.pem -o file.sig file
  bincurve verify --key public.pem --sig file.sig file

Exit status:
  0  done, or the verdict is passed
  1  the verdict is failed, or the signature is invalid
  2  the verdict is indeterminate, or the input or the call cannot be used";

/// Fast, constant-time elliptic-curve cryptography over binary fields
#[derive(Parser)]
#[command(name = "bincurve", bin_name = "bincurve", version)]
#[command(after_help = AFTER_HELP, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

/// Runs the program, and returns its exit status. The first argument is the program's name.
/// Call it once in a process.
#[doc(hidden)]
pub fn run(args: impl IntoIterator<Item = OsString>) -> u8 {
    let args: Vec<OsString> = args.into_iter().collect();
    if let Err(failure) = redact::refuse_pem(&args) {
        return failure.report();
    }
    let outcome = match parse(&args) {
        Ok(cli) => execute(cli.command),
        Err(usage) if usage.use_stderr() => {
            // A bad value of an option is a curve, a number or a point, and is worth quoting.
            let misplaced = usage.kind() != ErrorKind::ValueValidation;
            let _ = match redact::usage(&usage.to_string(), &args).filter(|_| misplaced) {
                Some(message) => io::stderr().write_all(message.as_bytes()),
                None => usage.print(),
            };
            return failure::UNUSABLE;
        }
        Err(help) => help.print().map_err(output::stdout_failure),
    };
    outcome.map_or_else(Failure::report, |()| 0)
}

/// Only the command that is called is built, since all of them take longer than most jobs. The list
/// of commands needs the description of each.
fn parse(args: &[OsString]) -> std::result::Result<Cli, clap::Error> {
    let mut program = Cli::command();
    if (args.get(1)).is_none_or(|name| program.find_subcommand(name).is_none()) {
        program.build();
    }
    Cli::from_arg_matches_mut(&mut program.try_get_matches_from(args)?)
}

fn execute(command: Command) -> Result {
    // Otherwise a bad BINCURVE_BACKEND would be blamed on the first file to be read.
    bincurve::backend()?;
    command.run()
}
