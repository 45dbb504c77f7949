//! Single runs of one method.

use bincurve_lab::{Curve, Error, FieldRequest, MulRequest};
use clap::Args;
use serde_json::json;

use super::{CURVE_HELP, FIELD_HELP, Format, Running, SYNTAX, open_field};
use crate::failure::{Failure, Result};

/// Compute kP or kP + lQ by one method, and count its field operations
#[derive(Args)]
#[command(after_help = format!(
    "M, S, I, H and R count multiplications, squarings, inversions, half-traces and square roots.\n\n{SYNTAX}"
))]
pub struct Mul {
    #[arg(long, help = CURVE_HELP)]
    curve: String,
    /// The method; `bincurve lab methods --curve C` lists them
    #[arg(long)]
    method: String,
    /// The scalar k: decimal, or hex after 0x. It may be negative, and is reduced modulo n
    #[arg(long, value_name = "K", allow_hyphen_values = true)]
    scalar: String,
    /// The point P [default: the generator]
    #[arg(long, value_name = "P", allow_hyphen_values = true)]
    point: Option<String>,
    /// The scalar l, for a double-mul method
    #[arg(long, value_name = "L", allow_hyphen_values = true)]
    scalar2: Option<String>,
    /// The point Q [default: the generator]
    #[arg(
        long,
        value_name = "Q",
        requires = "scalar2",
        allow_hyphen_values = true
    )]
    point2: Option<String>,
    /// The method's window width, or its other parameter
    #[arg(long, value_name = "W")]
    window: Option<u32>,
    /// The owner's hints for P, full or short, which are checked first [default: work them out]
    #[arg(long, value_name = "HEX")]
    hints: Option<bincurve_lab::Hints>,
    /// Print the coordinates after each point operation
    #[arg(long)]
    trace: bool,
    #[command(flatten)]
    running: Running,
}

impl Mul {
    pub(super) fn run(self, format: Format) -> Result {
        let mut request = MulRequest::new(self.method, self.scalar);
        (request.point, request.scalar2, request.point2) = (self.point, self.scalar2, self.point2);
        (request.window, request.hints, request.trace) = (self.window, self.hints, self.trace);
        (request.arithmetic, request.split) = self.running.into_parts();
        format.print(&Curve::open(&self.curve)?.mul(&request)?)
    }
}

/// Run one field operation by one method; --json also gives its counts
#[derive(Args)]
#[command(after_help = SYNTAX)]
pub struct Field {
    #[arg(long, help = FIELD_HELP)]
    field: String,
    /// The method; `bincurve lab methods --field F` lists them
    #[arg(long)]
    method: String,
    /// The method's window width, word size or other parameter
    #[arg(long, value_name = "W")]
    window: Option<u32>,
    /// The operand
    a: String,
    /// The second factor, or the divisor
    b: Option<String>,
}

impl Field {
    pub(super) fn run(self, format: Format) -> Result {
        let mut request = FieldRequest::new(self.method, self.a);
        (request.b, request.window) = (self.b, self.window);
        let report = open_field(&self.field)?.run(&request);
        format.print(&report.map_err(|error| match error {
            Error::Unsuited { .. } => {
                Failure::from(error).hint("`bincurve lab methods --field F` lists those that do")
            }
            error => error.into(),
        })?)
    }
}

/// Print the hint bits that Doche's methods need for a point, or check them
#[derive(Args)]
#[command(after_help = "\
Use hints with public scalars only. They come from the point's owner, and a wrong bit can
expose a secret scalar share by share.")]
pub struct Hints {
    #[arg(long, help = CURVE_HELP)]
    curve: String,
    /// The point, as in SEC 1 and in hex [default: the generator]
    #[arg(long, value_name = "P")]
    point: Option<String>,
    /// The short form: just the bits that this method reads
    #[arg(long)]
    method: Option<String>,
    /// That method's window width, or its other parameter
    #[arg(long, value_name = "W", requires = "method")]
    window: Option<u32>,
    /// Check these hints instead, and exit with 1 if a bit is wrong
    #[arg(long, value_name = "HEX")]
    check: Option<bincurve_lab::Hints>,
}

impl Hints {
    pub(super) fn run(self, format: Format) -> Result {
        let (curve, point) = (Curve::open(&self.curve)?, self.point.as_deref());
        if let Some(hints) = &self.check {
            match &self.method {
                Some(method) => curve.check_hints_for(method, self.window, point, hints)?,
                None => curve.check_hints(point, hints)?,
            }
            return format.print_as("the hints are right", &json!({ "valid": true }));
        }
        let hints = match &self.method {
            Some(method) => curve.hints_for(method, self.window, point)?,
            None => curve.hints(point)?,
        };
        format.print_as(&hints, &json!({ "hints": hints }))
    }
}
