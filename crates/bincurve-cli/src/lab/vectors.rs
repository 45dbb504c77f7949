//! Vectors for a test bench.

use bincurve_lab::{Curve, Stopwatch, VectorRequest};
use clap::{Args, ValueEnum};

use super::{CURVE_HELP, Format, refuse_both_formats};
use crate::failure::Result;
use crate::{output, report};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Form {
    Json,
    Csv,
    /// For Verilog's $readmemh
    Memh,
}

/// Print inputs and results for a test bench: edge scalars first, then random scalars and points
#[derive(Args)]
pub struct Vectors {
    #[arg(long, help = CURVE_HELP)]
    curve: String,
    /// The point method that works out the results
    #[arg(long)]
    method: String,
    /// The method's window width, or its other parameter
    #[arg(long, value_name = "W")]
    window: Option<u32>,
    /// How many vectors, up to 100000
    #[arg(long, value_name = "N")]
    count: usize,
    /// Chooses the random inputs, which are the same on every machine
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// How to print them
    #[arg(long, default_value = "json")]
    format: Form,
}

impl Vectors {
    pub(super) fn run(self, format: Format) -> Result {
        refuse_both_formats(format, self.format != Form::Json)?;
        let mut request = VectorRequest::new(self.method, self.count);
        (request.seed, request.window) = (self.seed, self.window);
        let vectors = Curve::open(&self.curve)?.vectors(&request, &mut Stopwatch::default())?;
        match self.format {
            Form::Json => report::print_json(&vectors),
            Form::Csv => output::print(vectors.to_csv()),
            Form::Memh => output::print(vectors.to_memh()),
        }
    }
}
