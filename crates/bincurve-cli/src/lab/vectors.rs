//! Vectors for a test bench.

use bincurve_lab::{Curve, FieldVectors, Kind, Method, Stopwatch, VectorRequest};
use clap::{Args, ValueEnum};
use serde::Serialize;

use super::{CURVE_HELP, FIELD_HELP, Format, open_field, refuse_both_formats};
use crate::failure::Result;
use crate::{output, report};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Form {
    Json,
    Csv,
    /// For Verilog's $readmemh
    Memh,
}

/// Print inputs and results for a test bench: edge cases first, then random inputs
#[derive(Args)]
pub struct Vectors {
    #[arg(long, help = CURVE_HELP, required_unless_present = "field")]
    curve: Option<String>,
    #[arg(long, help = format!("For a field method. {FIELD_HELP}"), conflicts_with = "curve")]
    field: Option<String>,
    /// The method that works out the results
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
        let (is_field, stopwatch) = (
            Method::named(&request.method)?.kind == Kind::Field,
            &mut Stopwatch::default(),
        );
        let field = match (&self.curve, &self.field) {
            (Some(curve), _) if is_field => Curve::open(curve)?.field(),
            (Some(curve), _) => {
                let vectors = Curve::open(curve)?.vectors(&request, stopwatch)?;
                return self.format.print(
                    &vectors,
                    [
                        bincurve_lab::Vectors::to_csv,
                        bincurve_lab::Vectors::to_memh,
                    ],
                );
            }
            (None, field) => open_field(field.as_deref().unwrap_or_default())?,
        };
        self.format.print(
            &field.vectors(&request, stopwatch)?,
            [FieldVectors::to_csv, FieldVectors::to_memh],
        )
    }
}

impl Form {
    fn print<V: Serialize>(self, vectors: &V, [csv, memh]: [fn(&V) -> String; 2]) -> Result {
        match self {
            Self::Json => report::print_json(vectors),
            Self::Csv => output::print(csv(vectors)),
            Self::Memh => output::print(memh(vectors)),
        }
    }
}
